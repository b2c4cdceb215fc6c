"""The debug blackboard of one tick, as a replay rebuilds it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from py_trees.common import Status

from bt.language.definition import Definition, Node
from bt.language.expressions.terms import Term
from bt.plan import Plan
from bt.state.team import AgentId

E = TypeVar("E")
Asked = tuple[Callable[..., Any], tuple[Any, ...], Any]
"""A call outside the tree: the function, its arguments and its answer."""


@dataclass(eq=False, slots=True)
class Reading:
    """One working-out of an expression."""

    key: str
    """Where the node has it: `if`, or `with site`."""
    term: Term
    is_test: bool
    values: dict[Term, Any] = field(default_factory=dict)
    """Of each term that was reached, outside comprehensions."""
    value: Any = None
    finished: bool = False


@dataclass(frozen=True, slots=True)
class Halted:
    """A running node was halted. The visit whose steps hold this did it."""

    node: Node


@dataclass(eq=False, slots=True)
class Visit:
    """One node's turn. In a `for_each`, a node can have several in a tick."""

    node: Node
    parent: "Visit | None"
    started: bool
    """False if it was running from an earlier tick."""
    status: Status = Status.INVALID
    """INVALID if an error cut it short."""
    steps: list[object] = field(default_factory=list)
    """In order: Readings, the Visits of its children, Halted, and the events of `bt.lowering.events`."""

    def of(self, sort: type[E]) -> list[E]:
        return [step for step in self.steps if isinstance(step, sort)]

    @property
    def children(self) -> "list[Visit]":
        return self.of(Visit)

    def within(self, sort: type[E]) -> "Iterator[tuple[Visit, E]]":
        """The steps of that sort here and below, in the order in which they happened, each with its visit."""
        for step in self.steps:
            if isinstance(step, sort):
                yield self, step
            if isinstance(step, Visit):
                yield from step.within(sort)


@dataclass(eq=False, slots=True)
class Tick:
    definition: Definition
    agent: AgentId
    number: int
    now: float | None
    seed: int
    draws: int
    """How many numbers the agent had drawn before."""
    inputs: dict[str, Any]
    results: dict[int, str]
    memory_before: dict[str, Any]
    memory: dict[str, Any]
    team_before: dict[str, Any]
    team: dict[str, Any]
    asked: list[Asked]
    visits: list[Visit]
    """In the order entered; empty if the inputs could not be read."""
    plan: Plan
    error: str | None = None

    def events(self, sort: type[E]) -> list[tuple[Visit, E]]:
        return list(self.visits[0].within(sort)) if self.visits else []

    @property
    def statuses(self) -> dict[Node, Status]:
        """How each visited node ended the tick; INVALID for one that was halted."""
        statuses = {visit.node: visit.status for visit in self.visits[:1]}
        for _, step in self.events(object):
            if isinstance(step, Visit | Halted):
                statuses[step.node] = step.status if isinstance(step, Visit) else Status.INVALID
        return statuses

    @property
    def path(self) -> list[Visit]:
        """From the root to what the agent is doing: the running node or, if none, the one that settled the tick."""
        path = self.visits[:1]
        while path and (children := path[-1].children):
            alike = [child for child in children if child.status is path[-1].status]
            if not alike and path[-1].status is not Status.RUNNING:
                break
            if path[-1].status is Status.FAILURE and len(alike) > 1:
                break  # every option failed, so none of them is what it is doing
            path.append(alike[0] if alike and alike[0].status is Status.RUNNING else (alike or children)[-1])
        return path

    @property
    def doing(self) -> list[Node]:
        """The named nodes on the path or, if none has a name, its last. A change in this is a change of mind."""
        nodes = [visit.node for visit in self.path]
        return [node for node in nodes if node.name] or nodes[-1:]
