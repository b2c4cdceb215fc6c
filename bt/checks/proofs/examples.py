"""From a solver's answer to real ticks, and to the command that plays them again."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from bt.checks.proofs import values
from bt.checks.proofs.expressions import NOW
from bt.checks.proofs.logic import Formula, Solver, all_of, any_of, negated
from bt.checks.proofs.model import Model
from bt.checks.proofs.values import Value
from bt.errors import Error
from bt.language.declarations import Variable
from bt.language.definition import Definition
from bt.language.source import name_from
from bt.language.types import ANY, NUMBER, TEXT, Type
from bt.matches.changes import literal
from bt.runtime.agent import Agent
from bt.runtime.tree import Tree
from bt.shell import join_command

_EFFORT = 1_500_000


@dataclass
class Step:
    """What one tick is given."""

    given: dict[Variable, Any]
    """The inputs, the time, and any memory to set."""
    results: dict[int, str] = field(default_factory=dict)


@dataclass
class Example:
    """A new agent that has really ticked through these steps, without an error."""

    steps: list[Step]
    agent: Agent

    @property
    def command(self) -> str:
        words, known, names = list[str](), {NOW: 0}, dict[str, int]()
        for step, tick in zip(self.steps, self.agent.history.replay(), strict=True):
            words += ["then"] if tick.number else []
            changed = {one: value for one, value in step.given.items() if one not in known or known[one] != value}
            words += [f"{one.name}={_typed(value, one.type)}" for one, value in changed.items()]
            named = {number: name for name, number in names.items() if name.isidentifier()}
            words += [f"results.{named.get(number, number)}={result}" for number, result in step.results.items()]
            known |= step.given | {NOW: step.given[NOW] + 1}
            names |= {command.name: command.id for command in tick.plan.commands}
        return join_command(["bt", "tick", _tree_name(self.agent.tree.definition), *words])


class Examples:
    def __init__(self, model: Model) -> None:
        self._model = model

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self._model.definition, "fused")

    def of(self, wanted: Formula) -> Iterator[Example]:
        """First ticks in which the model expects that to hold. The caller sees whether it really does."""
        return self.opening(all_of(wanted, *self._model.theory.newcomer))

    def opening(self, wanted: Formula) -> Iterator[Example]:
        """As `of`, but the caller says how like a new agent the model must be. The plainest come first."""
        model = self._model
        lists = [model.before[one].number for one in model.inputs if one.type.form == "list"]
        short = [length <= most for length in lists for most in (0, 1)]
        for start in [self.starting(model.memory), True] if model.memory else [True]:
            for solver in self.solutions(all_of(wanted, start), short):
                with suppress(Error, OverflowError):
                    changed = [one for one in model.memory if not solver.holds(self.starting([one]))]
                    yield self.play([Step(self.read(solver, model.inputs + changed))])

    def solutions(self, wanted: Formula, wishes: Sequence[Formula]) -> Iterator[Solver]:
        """Solvers that have found such a tick, granting what wishes they could; those likeliest to be real first."""
        model, theory = self._model, self._model.theory
        real = all_of(wanted, *theory.facts, negated(any_of(*model.evaluator.faults)))
        ideal, rounding = all_of(*theory.unrounded, *theory.ideal), all_of(*theory.rounding)
        tidy, products = all_of(*theory.tidy), all_of(*theory.products)
        if Solver(theory.budget, real, rounding, effort=_EFFORT).refutes():
            return
        guesses = [(ideal, tidy), (ideal, tidy, products), (ideal, products), (ideal,), (rounding, products)]
        for guess in dict.fromkeys(tuple(part for part in guess if part is not True) for guess in guesses):
            if (solver := Solver(theory.budget, real, *guess, effort=_EFFORT)).prefers(wishes):
                yield solver

    def read(self, solver: Solver, variables: Iterable[Variable]) -> dict[Variable, Any]:
        """Their values before the tick, in the solver's answer."""
        return {one: self._read(solver, self._model.before[one], one.type, like=one.value) for one in variables}

    def play(self, steps: list[Step]) -> Example:
        agent = self._tree.agent(self._tree.name)
        for step in steps:
            for one in step.given.keys() - self._model.inputs:
                (agent.team if one.home == "team" else agent).blackboard[one.name] = step.given[one]
            agent.tick({one.name: step.given[one] for one in self._model.inputs}, step.given[NOW], step.results)
        return Example(steps, agent)

    def starting(self, memory: list[Variable]) -> Formula:
        return all_of(*(self.equal(self._model.before[one], one.value) for one in memory))

    def equal(self, value: Value, plain: Any) -> Formula:
        parts = [values.same(value, self._model.evaluator.known(plain))]
        entries = plain.items() if isinstance(plain, dict) else enumerate(plain) if isinstance(plain, list) else ()
        for key, item in list(entries)[: values.LONGEST_FOLLOWED]:
            if inner := value.at and value.at(self._model.evaluator.known(key)):
                parts.append(self.equal(inner, item))
        return all_of(*parts)

    def _read(self, solver: Solver, value: Value | None, kind: Type, like: Any = None) -> Any:
        """A value that no formula mentions may come back as anything, so each is brought within its type."""
        value = value or self._model.evaluator.unknown(kind)
        sort, number = solver.number(value.sort), solver.number(value.number)
        if kind.form == "any":
            kind = {values.NUMBER: NUMBER, values.TEXT: TEXT}.get(int(sort), ANY)
        if sort == values.NONE or kind.form == "any":
            return None
        if kind.form == "bool":
            return bool(number)
        if kind.numeric:
            number = max(number, number if kind.low is None else kind.low)
            number = min(number, number if kind.high is None else kind.high)
            return int(number) if kind.form == "int" or (number % 1 == 0 and abs(number) < 1e15) else float(number)
        if kind.form == "text":
            text = next((text for text, code in self._model.theory.texts.items() if code == number), f"text{number}")
            return text if not kind.members or text in kind.members else kind.members[0]

        def entry(key: Any, item: Type | None) -> Any:
            return self._read(solver, value.at(self._model.evaluator.known(key)) if value.at else None, item or ANY)

        if kind.form == "list":
            return [entry(position, kind.item) for position in range(min(int(number), values.LONGEST_FOLLOWED))]
        keys = kind.fields or kind.element.members or like or ()
        return {key: entry(key, (kind.fields or {}).get(key, kind.item)) for key in keys}


def _typed(value: Any, kind: Type) -> str:
    """As `bt tick` reads it back."""
    return value if isinstance(value, str) and kind.form == "text" else literal(value)


def _tree_name(definition: Definition) -> str:
    source = definition.files[-1].source
    return name_from(Path(), source.path) if source.path and not Path(source.name).exists() else source.name
