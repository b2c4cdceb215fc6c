"""Comparing a tick with what was expected of it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bt.errors import Place
from bt.explain.conditions import Condition
from bt.explain.steps import doing
from bt.explain.values import unfolded, worked_out
from bt.explain.why import why
from bt.language.values import MISSING
from bt.lowering.events import Sent
from bt.plan import Command, Plan
from bt.replay.history import History
from bt.replay.tick import Tick
from bt.scenarios.suite import Call, Expectation, Spot, Step, spot_of
from bt.scenarios.values import dotted, entry_at
from bt.text import exact, printable

_ROUTES_SHOWN = 4


@dataclass
class Mismatch:
    place: Place
    subject: str
    expected: str
    actual: str
    explanation: str = ""

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.subject}", f"  expected: {self.expected}", f"  actual:   {self.actual}"]
        return "\n".join(map(printable, lines + [f"  {line}" for line in self.explanation.splitlines()]))


@dataclass
class TickOutput:
    """What the agent itself gave back from a tick."""

    plan: Plan
    blackboard: dict[str, Any]
    team: dict[str, Any]
    claims: list[Any]
    error: str | None


@dataclass
class TickComparer:
    seen: TickOutput
    tick: Tick
    ran: set[Spot]
    history: History
    tolerance: float

    def mismatches(self, step: Step) -> Iterator[Mismatch]:
        if self.seen.error and not any(one.what == "error" for one in step.expect):
            yield Mismatch(step.place, "the tick went wrong", "no error", self.seen.error)
            return
        for expectation in step.expect:
            if expectation.what in ("ran", "not_ran"):
                yield from self._nodes(expectation)
            elif difference := self._difference(expectation):
                subject = f"{expectation.what} {dotted(expectation.key)}".strip()
                yield Mismatch(expectation.place, subject, *difference)

    def _nodes(self, expectation: Expectation) -> Iterator[Mismatch]:
        name, wanted = expectation.value, expectation.what == "ran"
        if any(spot_of(node) in self.ran for node in self.tick.definition.find(name)) is not wanted:
            answer = why(self.history, name, self.tick.number)
            routes = sorted(answer.routes, key=lambda route: route.outcome not in ("running", "succeeded"))
            explanation = str(replace(answer, routes=routes[:_ROUTES_SHOWN])).partition("\n")[2]
            actual = f"it did not; the tick ended at {doing(self.tick)}" if wanted else "it ran"
            expected = f"'{name}' {'runs' if wanted else 'does not run'}"
            yield Mismatch(expectation.place, expectation.what, expected, actual, explanation)

    def _difference(self, expectation: Expectation) -> tuple[str, str] | None:
        """The expected and the actual in words, if they differ."""
        what, expected, seen = expectation.what, expectation.value, self.seen
        if what in ("commands", "cancelled"):
            actual = getattr(seen.plan, what)
            if len(actual) == len(expected) and all(map(self._fits, expected, actual)):
                return None
            return _commands(expected), _commands(actual)
        if what == "condition":
            reading = Condition(expected, self.tick.definition).read(self.tick)
            told = [worked_out(reading), *unfolded(reading.term, reading.values)]
            return None if reading.value else (reading.term.text, "; ".join(told))
        if what == "sent":
            return self._unsent(expected)
        if what == "error":
            holds = seen.error is not None and expected in seen.error
            return None if holds else (f"an error with '{expected}'", seen.error or "no error")
        if what == "claims":
            expected, actual = sorted(expected, key=str), sorted(seen.claims, key=str)
        elif what in ("blackboard", "team"):
            actual = entry_at(getattr(seen, what), expectation.key)
        else:
            actual = seen.plan.says if what == "says" else seen.plan.status.name.lower()
        if self._same(expected, actual):
            return None
        return exact(expected), "no such entry" if actual is MISSING else exact(actual)

    def _unsent(self, expected: list[Call]) -> tuple[str, str] | None:
        messages = [] if self.seen.error else [one for _, sent in self.tick.events(Sent) for one in sent.messages]
        actual = [Call(message.subject, {"to": message.to, **message.content}) for message in messages]
        for call in expected:
            if not any(self._fits(call, one) for one in actual):
                return _commands([call]), _commands([one for one in actual if one.name == call.name])
        return ("none", _commands(actual)) if actual and not expected else None

    def _fits(self, call: Call, command: Command | Call) -> bool:
        same = (self._same(value, command.args.get(name)) for name, value in call.args.items())
        return call.name == command.name and all(same)

    def _same(self, expected: Any, actual: Any) -> bool:
        if isinstance(expected, dict) and isinstance(actual, dict):
            expected, actual = ({str(key): one for key, one in table.items()} for table in (expected, actual))
            return expected.keys() == actual.keys() and all(self._same(expected[k], actual[k]) for k in expected)
        if isinstance(expected, list) and isinstance(actual, list | tuple):
            return len(expected) == len(actual) and all(map(self._same, expected, actual))
        if type(expected) is type(actual) is int:
            return bool(abs(expected - actual) <= self.tolerance)
        if type(expected) in (int, float) and type(actual) in (int, float) and abs(expected) < 1e308:
            return math.isclose(expected, actual, rel_tol=1e-12, abs_tol=self.tolerance)
        return type(expected) is type(actual) and expected == actual


def _commands(commands: list[Call] | tuple[Command, ...]) -> str:
    return ", ".join(f"{one.name} {exact(one.args)}" if one.args else one.name for one in commands) or "none"
