"""A lowered tree: its shapes, its slots, and what a tick must do around them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from bt.language.declarations import Declarations
from bt.language.definition import Definition, Node
from bt.lowering.code import Constants
from bt.lowering.shapes import Routine, Shape, Slot
from bt.lowering.syntax import Compiler


class MemoryLayout(NamedTuple):
    """A tree's declared memory, and the slots that hold it."""

    declarations: Declarations
    blackboard: dict[str, Slot]
    team: dict[str, Slot]
    edited_in_place: set[Slot]


@dataclass(eq=False)
class Program:
    definition: Definition
    traced: bool = False
    constant: Constants = field(default_factory=Constants)
    shapes: list[Shape] = field(default_factory=list)
    """Children before parents."""
    outermost: dict[Node, Shape] = field(default_factory=dict)
    routines: list[Routine] = field(default_factory=list)
    progress: list[Slot] = field(default_factory=list)
    kept: list[Slot] = field(default_factory=list)
    blackboard: dict[str, Slot] = field(default_factory=dict)
    team: dict[str, Slot] = field(default_factory=dict)
    prologue: dict[str, None] = field(default_factory=dict)
    """Statements that each tick starts with."""
    epilogue: dict[str, None] = field(default_factory=dict)
    """Statements that each tick without an error ends with."""
    temporaries: set[str] = field(default_factory=set)
    """The `$` names that one shape keeps to itself."""
    used: set[Slot] = field(default_factory=set)
    written: set[Slot] = field(default_factory=set)
    """The keys of team memory that it may use at all, and may write. Trees often include many more than they need."""
    edited_in_place: set[Slot] = field(default_factory=set)
    """The team tables that it can use while their entries are written in place; see `bt.state.tables`."""
    calls_out: bool = False
    """Whether an expression calls a function whose answer comes from outside the tree."""
    decides: bool = False
    decides_often: bool = False
    """Whether anything adds to `$decided`, and whether in a loop."""
    logs_writes: bool = False
    """Whether it has clean-up, and so keeps `$agent.writes`."""
    speaks: bool = False
    has_own_parts: bool = False
    """Whether it has a game's own kind or modifier, which may add to the plan without a word to the digest."""

    @property
    def root(self) -> Shape:
        return self.outermost[self.definition.root]

    def compiler(self, holder: str = "") -> Compiler:
        path = self.definition.files[-1].source.path
        return Compiler(self.constant, str(path or "<bt>"), holder)

    @cached_property
    def idle(self) -> list[Any]:
        """`progress` when nothing runs."""
        return [slot.start for slot in self.progress]

    @cached_property
    def fresh(self) -> list[Any]:
        """`kept` for a new agent."""
        return [slot.start for slot in self.kept]


def values_of(slots: dict[str, Slot], kept: list[Any]) -> dict[str, Any]:
    return {name: kept[slot.index] for name, slot in slots.items()}
