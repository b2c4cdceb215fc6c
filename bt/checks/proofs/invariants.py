"""Conditions that a designer claims hold after every tick."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from bt.checks.proofs.examples import Example, Examples
from bt.checks.proofs.expressions import Where
from bt.checks.proofs.logic import Formula, Solver, all_of, any_of, negated
from bt.checks.proofs.model import Model
from bt.checks.proofs.sequences import LongExamples
from bt.errors import Error, Problem
from bt.language.declarations import Variable
from bt.language.expressions.terms import Term
from bt.language.findings import ProofResult
from bt.lowering.standalone import as_function
from bt.replay.tick import Tick
from bt.runtime.agent import Agent
from bt.text import brief, listing

_FEW = 20


class Invariants:
    """By induction: memory is as it starts, or as an earlier tick left it, after which the invariants held."""

    def __init__(self, model: Model) -> None:
        self._model, self._examples, self._terms = model, Examples(model), model.definition.invariants
        # Other agents may have written the team's memory since.
        carried = [one for one in model.memory if one.home == "blackboard"]
        earlier = {one: model.before[one] if one in carried else model.anything_for(one) for one in model.before}
        self._starting = self._examples.starting(carried)
        self._held = {name: self._holds(term, Where(earlier)) for name, term in self._terms.items()}
        self._broken = {name: negated(self._holds(term, model.where(True))) for name, term in self._terms.items()}

    def _holds(self, term: Term, where: Where) -> Formula:
        evaluator = self._model.evaluator
        with evaluator.apart() as faults:
            return all_of(evaluator.truth(term, where), negated(any_of(*faults)))

    def settle(self, name: str) -> Iterator[Problem | ProofResult]:
        term, question = self._terms[name], f"the invariant '{name}'"
        if name in self.proved:
            yield ProofResult(term.place, "proved", question)
            return
        for example in self._attempts(self._assuming(list(self._terms)), self._broken[name]):
            agent = example.agent
            if self._began_validly(agent, agent.history.tick(0)) and (
                wrong := complaint(term, agent, agent.history.tick())
            ):
                yield Problem(term.place, f"{question} {wrong}", f"see: {example.command}")
                return
        yield ProofResult(
            term.place, "not decided", question, "there is no proof, but no tick was found that breaks it"
        )

    def _attempts(self, start: Formula, broken: Formula) -> Iterator[Example]:
        yield from self._examples.of(all_of(start, broken))
        yield from LongExamples(self._model, self._examples).of(start, broken)

    def _began_validly(self, agent: Agent, tick: Tick) -> bool:
        """Whether the tick began with a new agent's memory, or with memory that no invariant rules out."""
        new = all(tick.memory_before[one.name] == one.value for one in self._model.memory if one.home == "blackboard")
        on_memory = (term for term in self._terms.values() if all(one.home == "blackboard" for one in _variables(term)))
        return new or not any(complaint(term, agent, replace(tick, memory=tick.memory_before)) for term in on_memory)

    @cached_property
    def proved(self) -> list[str]:
        proved = list(self._terms)
        while len(standing := [name for name in proved if self._follows(name, proved)]) < len(proved):
            proved = standing  # a proof may have leant on one that fell
        return proved

    def _assuming(self, names: list[str]) -> Formula:
        return any_of(self._starting, all_of(*(self._held[name] for name in names)))

    def _follows(self, name: str, assumed: list[str]) -> bool:
        theory, faults = self._model.theory, self._model.evaluator.faults
        # A Python action may write anything, even between ticks, when the game halts it.
        before = bool(self._model.foreign) or self._assuming(assumed)
        given = (*theory.facts, *theory.wholes, negated(any_of(*faults)), before, self._broken[name])
        # A proof from fewer facts is as good, and far quicker. The earliest are those that the rest depend on.
        for more, effort in (
            (theory.fractions[:_FEW], 2_000_000),
            (theory.fractions, 4_000_000),
            (theory.fractions + theory.products, 1_000_000),
        ):
            if Solver(theory.budget, *given, *more, effort=effort).refutes():
                return True
        return False


def _variables(term: Term) -> list[Variable]:
    names = dict.fromkeys(one.value for one in term.walk() if one.op == "name")
    return [one for one in names if one.home in ("inputs", "blackboard", "team")]


def complaint(term: Term, agent: Agent, tick: Tick) -> str | None:
    """What is wrong with the invariant after a real tick, worked out by the tree's own code."""
    known = tick.inputs | tick.memory | tick.team
    values = {one: known[one.name] for one in _variables(term)}
    shown = f", with {listing(f'{one.name} = {brief(value)}' for one, value in values.items())}" if values else ""
    after = f"after {tick.number + 1} ticks" if tick.number else "after a tick"
    try:
        holds = as_function(term)(agent, tick.now, known)
    except (Error, ArithmeticError, LookupError, TypeError, ValueError) as error:
        return f"cannot be worked out {after}{shown}: {error}"
    return None if holds else f"is false {after}{shown}"
