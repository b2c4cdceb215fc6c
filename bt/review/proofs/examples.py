"""From a solver's answer to a real tick, and to the command that plays it again."""

import json
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bt.errors import Error
from bt.language.declarations import Variable
from bt.language.definition import Definition
from bt.language.source import name_from
from bt.language.types import ANY, NUMBER, TEXT, Type
from bt.review.proofs import values
from bt.review.proofs.expressions import NOW
from bt.review.proofs.logic import Formula, Solver, all_of, any_of, negated
from bt.review.proofs.model import Model
from bt.review.proofs.values import Value
from bt.runtime.agent import Agent
from bt.runtime.tree import Tree

_EFFORT = 1_500_000


@dataclass
class Example:
    """A new agent that has been given these values, and has ticked once without an error."""

    given: dict[Variable, Any]
    """The inputs, the time, and any memory that is not at its starting value."""
    agent: Agent

    @property
    def command(self) -> str:
        words = [
            f"{one.name}={_typed(value, one.type)}" for one, value in self.given.items() if one is not NOW or value
        ]
        return shlex.join(["bt", "tick", _tree_name(self.agent.tree.definition), *words])


class Examples:
    def __init__(self, model: Model) -> None:
        self._model = model

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self._model.definition, "fused")

    def of(self, wanted: Formula) -> Iterator[Example]:
        """Ticks in which the model expects that to hold, plainest first. The caller sees whether it really does."""
        model, theory = self._model, self._model.theory
        starts = [self.starting(model.memory), *[True] * bool(model.memory)]
        real = all_of(wanted, *theory.facts, *theory.newcomer, negated(any_of(*model.evaluator.faults)))
        ideal, rounding = all_of(*theory.unrounded, *theory.ideal), all_of(*theory.rounding)
        tidy, products = all_of(*theory.tidy), all_of(*theory.products)
        wishes = [(ideal, tidy), (ideal, tidy, products), (ideal, products), (ideal,), (rounding, products)]
        for start in starts:
            if Solver(theory.budget, real, start, rounding, effort=_EFFORT).refutes():
                continue
            for wish in dict.fromkeys(tuple(part for part in wish if part is not True) for wish in wishes):
                if (solver := Solver(theory.budget, real, start, *wish, effort=_EFFORT)).possible():
                    with suppress(Error, OverflowError):
                        yield self._tick(solver)

    def starting(self, memory: list[Variable]) -> Formula:
        return all_of(*(self.equal(self._model.before[one], one.value) for one in memory))

    def equal(self, value: Value, plain: Any) -> Formula:
        parts = [values.same(value, self._model.evaluator.known(plain))]
        entries = plain.items() if isinstance(plain, dict) else enumerate(plain) if isinstance(plain, list) else ()
        for key, item in list(entries)[: values.LONGEST_FOLLOWED]:
            if inner := value.at and value.at(self._model.evaluator.known(key)):
                parts.append(self.equal(inner, item))
        return all_of(*parts)

    def _tick(self, solver: Solver) -> Example:
        model, agent = self._model, self._tree.agent(self._tree.name)
        given = {one: self._read(solver, model.before[one], one.type) for one in model.inputs}
        for one in model.memory:
            if not solver.holds(self.starting([one])):
                given[one] = self._read(solver, model.before[one], one.type, like=one.value)
                (agent.team if one.home == "team" else agent).blackboard[one.name] = given[one]
        agent.tick({one.name: given[one] for one in model.inputs}, given[NOW])
        return Example(given, agent)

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
    return value if isinstance(value, str) and kind.form == "text" else _flow(value, kind)


def _flow(value: Any, kind: Type) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_flow(item, kind.element) for item in value)}]"
    if isinstance(value, dict):
        fields = kind.fields or {}
        entries = (
            f"{key if str(key).isidentifier() else json.dumps(key)}: {_flow(item, fields.get(key) or kind.item or ANY)}"
            for key, item in value.items()
        )
        return f"{{{', '.join(entries)}}}"
    bare = isinstance(value, str) and value.isidentifier() and value in (kind.members or ())
    return "none" if value is None else value if bare else json.dumps(value, ensure_ascii=False)


def _tree_name(definition: Definition) -> str:
    source = definition.files[-1].source
    return name_from(Path(), source.path) if source.path and not Path(source.name).exists() else source.name
