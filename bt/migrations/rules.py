"""Version 1 of the rules, wherever it differs from today's."""

import math
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from bt.language.expressions.functions import ADDED_LATER
from bt.language.vocabulary import Vocabulary
from bt.lowering.builder import Builder
from bt.lowering.shapes import Shape, Slot
from bt.nodes.kinds.command import Command, withdrawal
from bt.nodes.kinds.split import Split
from bt.nodes.kinds.utility import Utility
from bt.nodes.modifiers.claim import holders_of, is_free
from bt.nodes.modifiers.repeat import Repeat
from bt.nodes.modifiers.retry import Retry
from bt.state.agent_state import AgentState


class Sums:
    """Adds as Python 3.11 did, or as later releases do. Version 1 used Python's own `sum`, and did not say which."""

    def __init__(self, *, compensated: bool) -> None:
        self.compensated, self.differed = compensated, False

    def __call__(self, numbers: Iterable[float]) -> float:
        plain: float = 0
        lost = 0.0
        for number in numbers:
            before, plain = plain, plain + number
            if type(number) is float and type(before) is float:
                larger, smaller = (before, number) if abs(before) >= abs(number) else (number, before)
                lost += (larger - plain) + smaller
        exact = plain + lost if lost and math.isfinite(lost) else plain
        self.differed = self.differed or exact != plain
        return exact if self.compensated else plain


sums: ContextVar[Sums] = ContextVar("sums")


def _sum(numbers: Iterable[float]) -> float:
    return sums.get(Sums(compensated=False))(numbers)


def _clamp(value: float, low: float, high: float) -> float:
    """A bool stayed one."""
    return max(low, min(value, high))


def _free(agent: AgentState, key: Any, limit: int | None = None) -> bool:
    """Its answers were stored one by one."""
    return is_free(agent, key, agent.ask(holders_of, key, limit))


class Builder1(Builder):
    def since(self, start: object, duration: object, now: str = "$now") -> str:
        """Timers took a clock of floats as it was."""
        return f"({now} - {start})"

    def answered(self, shape: Shape) -> str:
        """A `pick` that lost its item halted at once."""
        return "False"

    def ended(self, shape: Shape, deadline: str) -> str:
        """So did a `timeout`."""
        return "False"

    def drop_answered_cancellations(self) -> None:
        """A command was cancelled even if the game had answered it."""


class _Command(Command):
    def cancelling(self, b: Builder, awaited: Slot) -> tuple[Slot | None, str]:
        return None, withdrawal(b)


class _Split(Split):
    total = staticmethod(_sum)


class _Utility(Utility):
    lapses = "not r"  # an option that had succeeded kept its stickiness


class _Repeat(Repeat):
    follows_at_once = False


class _Retry(Retry):
    follows_at_once = False


def vocabulary(today: Vocabulary) -> Vocabulary:
    kinds = {**today.kinds, **{kind.key: kind for kind in (_Command, _Split, _Utility)}}
    functions = {name: function for name, function in today.functions.items() if name not in ADDED_LATER}
    changed: dict[str, Callable[..., Any]] = {"sum": _sum, "clamp": _clamp, "free": _free}
    functions |= {name: replace(functions[name], run=run) for name, run in changed.items()}
    modifiers = {**today.modifiers, **{one.key: one for one in (_Repeat, _Retry)}}
    return replace(today, kinds=kinds, modifiers=modifiers, functions=functions, checks_keys=False)
