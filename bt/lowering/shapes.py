"""The core shapes: all that an engine needs to know."""

from collections.abc import Callable, Iterator
from collections.abc import Sequence as Many
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from bt.language.definition import Node
from bt.language.types import Type
from bt.lowering.code import RUNNING, block, branch, lines
from bt.state.agent_state import AgentState

AboutChildren = Literal["status", "order", "last"]
"""One child's status, a list of children's positions, or one position."""


class Resource(Protocol):
    """Something outside the agent that a slot stands for, which a save must carry too."""

    def save(self, agent: AgentState, held: Any) -> Any: ...

    def restore(self, agent: AgentState, saved: Any) -> Any:
        """What the slot should hold, or `None` if it cannot be had again."""


@dataclass(frozen=True, eq=False)
class Slot:
    """One value of an agent's state. It formats as the code that reads or writes it."""

    index: int
    kept: bool
    node: Node | None
    name: str
    start: Any = 0
    """If it is true, it also serves a running node when an edit adds this slot."""
    resource: Resource | None = None
    type: Type | None = None
    """What a value must still fit to be carried into a tree with other types."""
    holds: Any = None
    """The Python type of what it holds when it is true, where other code must find it or a recording rebuild it."""
    bookmark: bool = False
    """It keeps the place at which its node goes on after a halt."""
    cleans_up: bool = False
    """While it is true, a halt runs a clean-up of its node."""
    about: AboutChildren | None = None
    stem: str = ""
    """If it is `about` children, its name without their keys."""

    @property
    def full_name(self) -> str:
        """Unique in its tree."""
        return f"{self.node.index} {self.name}" if self.node else self.name

    def __str__(self) -> str:
        return f"${'m' if self.kept else 's'}[{self.index}]"


@dataclass(eq=False, kw_only=True)
class Shape:
    running: Slot | None = None
    """True while the shape is running; `None` if it always finishes in the tick that starts it."""
    name: str = ""
    """What py_trees' displays call it."""
    line: int = 1
    """Of the tree's main file: where its part is written, or the `use` that leads there."""
    node: Node | None = None
    """Set on the outermost shape of each node that the designer wrote."""

    @property
    def inner(self) -> "Many[Shape]":
        return ()

    def lasting_leaves(self) -> "Iterator[Leaf]":
        waiting = [self]
        while waiting:
            if (shape := waiting.pop()).running and isinstance(shape, Leaf):
                yield shape
            waiting += reversed(shape.inner)

    @property
    def holding(self) -> Slot | None:
        """A slot of its own, true between a start and the finish or halt that pairs with it."""
        return self.running

    def release(self) -> str:
        """Code for its own part in a halt, after that of the shapes inside it."""
        return f"{self.holding} = 0" if self.holding else ""


@dataclass(eq=False)
class Routine:
    """A shape that cannot last, as a function that any hook may call, even while halting."""

    shape: Shape
    before: str
    after: str
    """Code around the shape. `before` sets the `$` names that halting lacks."""
    function: Callable[..., None] = field(init=False)
    """Made by the engine."""


@dataclass(eq=False, kw_only=True)
class Leaf(Shape):
    """`start` and `resume` set `r`. One that returns RUNNING from `start` has made its `running` slot true."""

    before: str = ""
    start: str
    resume: str = ""
    halt: str = ""
    """Finds what the `running` slot had in `held`."""
    test: str = ""
    """If all that it does is test this, an engine may use it in place of `start`."""
    answered: str = "False"
    """A test, while it runs, that the game's answer is among the `$results`."""
    ended: Callable[[str], str] = lambda deadline: "True"
    """Gives a test, while it runs, that it may have ended by a time now past. By default only ticking it can tell."""

    def tick(self) -> str:
        if self.running is None:
            return lines(self.before, self.start)
        resume = lines(self.resume, f"if r != {RUNNING}: {self.running} = 0")
        return lines(self.before, branch(f"{self.running}", resume, self.start))

    def release(self) -> str:
        return lines(self.halt and f"held = {self.running}", super().release(), self.halt)


@dataclass(eq=False, kw_only=True)
class Wrapper(Shape):
    """Hooks around one child. If `admit`, `keep` or `stay` is false, the child is halted and the wrapper fails."""

    child: Shape
    enter: str = ""
    admit: str = ""
    """A test on entry, after `enter`."""
    refresh: str = ""
    keep: str = ""
    """A test on each later tick, after `refresh`."""
    before: str = ""
    after: str = ""
    """May change `r`; to RUNNING only if the wrapper has a `hold`."""
    stay: str = ""
    """A test after `after`, if `r` is RUNNING. It must hold in the tick of entry."""
    hold: Slot | None = None
    """Is given `held` on admission, and cleared when the wrapper finishes or is halted."""
    held: str = "1"
    leave: str = ""
    """Runs at that finish or halt, and finds what `hold` had in `held`."""
    halted: str = ""
    """Runs at a halt, before the child's."""

    @property
    def inner(self) -> Many[Shape]:
        return (self.child,)

    @property
    def holding(self) -> Slot | None:
        return self.hold

    def preamble(self) -> str:
        return branch(f"{self.running}", self.refresh, self.enter) if self.running else self.enter

    def test(self) -> str:
        if self.running is None or self.admit == self.keep:
            return self.admit
        if not self.keep:
            return f"{self.running} or {self.admit}"
        return f"{self.keep} if {self.running} else {self.admit or True}"

    def opening(self) -> str:
        return lines(f"if not {self.hold}: {self.hold} = {self.held}" if self.hold else "", self.before)

    def closing(self, halt: str) -> str:
        """`halt` is the engine's code that halts this shape, and leaves `r` at FAILURE."""
        finish = block(f"if r != {RUNNING}", self.release())
        if self.stay and self.running:
            finish = branch(f"r == {RUNNING} and not ({self.stay})", halt, finish)
        return lines(self.after, finish)

    def release(self) -> str:
        return lines(self.leave and f"held = {self.hold}", super().release(), self.leave)


@dataclass(eq=False, kw_only=True)
class Loop(Shape):
    """Runs its child again, in the same tick, while `more` holds; succeeds at the end."""

    child: Shape
    more: str
    advance: str

    @property
    def inner(self) -> Many[Shape]:
        return (self.child,)

    @property
    def holding(self) -> None:
        return None


@dataclass(eq=False, kw_only=True)
class Composite(Shape):
    children: Many[Shape]

    @property
    def inner(self) -> Many[Shape]:
        return self.children


@dataclass(eq=False, kw_only=True)
class OneAtATime(Composite):
    """Its `running` slot holds the position of the running child, from 1."""


@dataclass(eq=False, kw_only=True)
class Selector(OneAtATime):
    memory: bool


@dataclass(eq=False, kw_only=True)
class Sequence(OneAtATime):
    memory: bool


@dataclass(eq=False, kw_only=True)
class Choice(OneAtATime):
    """A selector whose order is worked out each tick: the hook sets `order` to a list of positions."""

    order: str


@dataclass(eq=False, kw_only=True)
class Parallel(Composite):
    """Ticks each child whose mark is RUNNING; then `verdict` sets `r`, and on a finish the rest are halted."""

    marks: Many[Slot] = field(default_factory=list)
    verdict: str

    def opening(self) -> str:
        reset = lines(*(f"{mark} = {RUNNING}" for mark in self.marks))
        return block(f"if not {self.running}", reset, f"{self.running} = 1") if self.running else reset
