"""A lighter replay, for going through a whole recording: it gives each tick's visits, and no expression's value.

A tick leaves a flat trace, and ticks with equal traces share one `Outline`.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from bt.language.definition import Definition, Node, Part
from bt.language.expressions.terms import Term
from bt.lowering.builder import Builder
from bt.lowering.code import STATUSES
from bt.lowering.emitter import Emitter
from bt.lowering.events import Again, Attempt, Awaiting, Gate, Issued, Overruled, Restart
from bt.lowering.program import Program
from bt.lowering.shapes import Shape
from bt.replay.state import ReplayState
from bt.replay.tick import E, Halted, Reading, Tick, Visit, Visited

MOST_OUTLINES = 2_000
_IN_OUTLINE = Attempt, Again, Overruled, Restart
"""The events that say how a visit went. Of any other, an outline has only the class."""


@dataclass(eq=False, slots=True)
class _Entry:
    node: Node
    started: bool


class Outline(Visited):
    """Its visits' other events are blank, and their only readings are failed tests under a `result`."""

    def __init__(self, trace: list[Any], error: str | None) -> None:
        self.visits, self.error = [], error
        self.noted: defaultdict[type, list[tuple[Visit, int]]] = defaultdict(list)
        """For each class of event: the visits that have one, with its position in a tick's `notes`."""
        visit: Any = None
        notes = 0
        for step in trace:
            if type(step) is int:
                visit.status, visit = STATUSES[step], visit.parent
            elif type(step) is _Entry:
                self.visits.append(visit := Visit(step.node, visit, step.started))
                if visit.parent:
                    visit.parent.steps.append(visit)
            elif isinstance(step, type):
                visit.steps.append(object.__new__(step))
                self.noted[step].append((visit, notes))
                notes += 1
            else:
                visit.steps.append(Halted(step) if type(step) is Node else step)


@dataclass(eq=False, slots=True)
class OutlinedTick(Tick):
    """Its `events` are its own, and include all that are `Issued` or `Awaiting`."""

    outline: Outline = field(default_factory=lambda: Outline([], None))
    notes: Any = ()

    def events(self, sort: type[E]) -> list[tuple[Visit, E]]:
        if noted := self.outline.noted.get(sort):
            return [(visit, self.notes[position]) for visit, position in noted]
        return [] if sort in (Issued, Awaiting) else Tick.events(self, sort)


class OutlineState(ReplayState):
    trace: list[Any]
    notes: list[object]

    def forget(self) -> None:
        self.trace, self.notes = [], []

    def keep(self, event: object) -> None:
        if type(event) in _IN_OUTLINE:
            self.trace.append(event)
        else:
            self.trace.append(type(event))
            self.notes.append(event)

    def gate(self, gate: Gate) -> bool:
        if not gate.passed:
            self.trace.append(Gate(gate.key, False, ""))
        return gate.passed


class OutlineBuilder(Builder):
    """Only under a node that overrides its result is more reported, since only that tells whether the node ran."""

    def _begin(self, definition: Definition, traced: bool) -> tuple[Program, Emitter]:
        program = Program(definition, traced=True)
        self._failed = cache(lambda key, term: Reading(key, term, True, value=False, finished=True))
        return program, Emitter(program.compiler, self._context)

    def _turn_to(self, node: Node, part: Part) -> None:
        super()._turn_to(node, part)
        self.traced = any(one.having("override") for one in node.path)

    def _outermost(self, shape: Shape, node: Node) -> Shape:
        entries = (_Entry(node, True), _Entry(node, False), node)
        enter, refresh, halted = (f"$agent.trace.append({self.constant(entry)})" for entry in entries)
        return self.wrap(shape, enter=enter, refresh=refresh, after="$agent.trace.append(r)", halted=halted)

    def _reading(self, term: Term, key: str, code: str, is_test: bool) -> str:
        if not (self.traced and is_test):
            return code
        return f"({code} or $agent.trace.append({self.constant(self._failed(key or self._keys[term], term))}) or False)"

    def note(self, event: Any, *arguments: object) -> str:
        sort = getattr(event, "__annotations__", {}).get("return", event)  # it may be a function that makes one
        wanted = self.traced or sort in (*_IN_OUTLINE, Issued, Awaiting)
        return f"$agent.note({self.call(event, *map(str, arguments))})" if wanted else ""
