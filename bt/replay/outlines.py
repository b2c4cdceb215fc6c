"""Lighter replays, for going through a whole recording: a plain one, and one with visits but no expression's value.

A tick leaves a flat trace, and ticks with equal traces share one `Outline`.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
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
_IN_NOTES = Issued, Awaiting
"""Those that each tick keeps as well."""


@dataclass(eq=False, slots=True)
class _Entry:
    node: Node
    started: bool


class Outline(Visited):
    """Its visits' other events are blank, and their only readings are failed tests under a `result`."""

    def __init__(self, trace: list[Any], error: str | None) -> None:
        self.visits, self.error = [], error
        self.noted: defaultdict[type, list[tuple[Visit, int]]] = defaultdict(list)
        """For each of `_IN_NOTES`: the visits that have one, with its position in a tick's `notes`."""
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
                if step in _IN_NOTES:
                    self.noted[step].append((visit, notes))
                    notes += 1
            else:
                visit.steps.append(Halted(step) if type(step) is Node else step)

    @cached_property
    def path(self) -> list[Visit]:
        return super().path


@dataclass(eq=False, slots=True)
class OutlinedTick(Tick):
    """Of its `events`, those that are `Issued` or `Awaiting` are its own, and the others its outline's."""

    outline: Outline = field(default_factory=lambda: Outline([], None))
    notes: Any = ()

    @property
    def path(self) -> list[Visit]:
        return self.outline.path

    def events(self, sort: type[E]) -> list[tuple[Visit, E]]:
        if sort in _IN_NOTES:
            return [(visit, self.notes[position]) for visit, position in self.outline.noted[sort]]
        return self.outline.events(sort)


class OutlineState(ReplayState):
    trace: list[Any]
    notes: list[object]

    def forget(self) -> None:
        self.trace, self.notes = [], []

    def keep(self, event: object) -> None:
        self.trace.append(event if type(event) in _IN_OUTLINE else type(event))
        if type(event) in _IN_NOTES:
            self.notes.append(event)


class PlainBuilder(Builder):
    """Its program takes its inputs as a replay does, and reports nothing."""

    def _begin(self, definition: Definition, traced: bool) -> tuple[Program, Emitter]:
        program = Program(definition, traced=True)
        return program, Emitter(program.compiler, self._context)

    def turn_to(self, node: Node, part: Part) -> None:
        super().turn_to(node, part)
        self.traced = False


class OutlineBuilder(PlainBuilder):
    """Only under a node that overrides its result is more reported, since only that tells whether the node ran."""

    def turn_to(self, node: Node, part: Part) -> None:
        super().turn_to(node, part)
        self.traced = any(one.having("override") for one in node.path)

    def outermost(self, shape: Shape, node: Node) -> Shape:
        enter, refresh, halted = map(self._tracing, (_Entry(node, True), _Entry(node, False), node))
        return self.wrap(shape, enter=enter, refresh=refresh, after="$agent.trace.append(r)", halted=halted)

    def _reading(self, term: Term, key: str, code: str, is_test: bool) -> str:
        if not (self.traced and is_test):
            return code
        return self._if_false(code, Reading(key or self._keys[term], term, True, value=False, finished=True))

    def gate(self, test: str, words: Any, *arguments: object) -> str:
        return self._if_false(test, Gate(self._part.key, False, "")) if self.traced else f"({test})"

    def note(self, event: Any, *arguments: object) -> str:
        sort = getattr(event, "__annotations__", {}).get("return", event)  # it may be a function that makes one
        made = self.call(event, *map(str, arguments))
        if sort in _IN_OUTLINE:
            return f"$agent.trace.append({made})"
        if sort in _IN_NOTES:
            return f"{self._tracing(sort)}; $agent.notes.append({made})"
        if not self.traced:
            return ""
        return self._tracing(sort) if isinstance(sort, type) else f"$agent.note({made})"

    def _tracing(self, step: object) -> str:
        return f"$agent.trace.append({self.constant(step)})"

    def _if_false(self, test: str, step: object) -> str:
        return f"(({test}) or {self._tracing(step)} or False)"
