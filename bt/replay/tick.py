"""The debug blackboard of one tick, as a replay rebuilds it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import pairwise
from typing import Any, TypeVar

from py_trees.common import Status

from bt.language.definition import Definition, Node
from bt.language.expressions.terms import Term
from bt.lowering.events import Again, Attempt, Overruled, Restart
from bt.plan import Plan
from bt.state.tables import whole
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
    known: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    """What has been worked out from its steps. A scan leaves thousands, and a tick's reasons ask again and again."""

    def of(self, sort: type[E], *others: type[Any]) -> Sequence[E]:
        if (sorts := (sort, *others)) not in self.known:
            self.known[sorts] = tuple([step for step in self.steps if isinstance(step, sorts)])
        return self.known[sorts]  # type: ignore[no-any-return]

    @property
    def children(self) -> "list[Visit]":
        return [visit for visit in self.of(Visit) if not visit.node.held_by]

    @property
    def fresh(self) -> bool:
        """Whether its work began here, as it started or as another attempt did."""
        return self.started or any(attempt.started for attempt in self.of(Attempt)) or bool(self.of(Restart))

    @property
    def latest(self) -> "Visit":
        """The visit without the steps of an attempt that another has followed in this tick."""
        if not self.of(Attempt):
            return self
        marks = [n for n, step in enumerate(self.steps) if isinstance(step, Attempt | Again)]
        for end, start in pairwise(marks):
            if isinstance(self.steps[end], Again) and isinstance(self.steps[start], Attempt):
                return replace(self, steps=self.steps[: marks[0]] + self.steps[start:])
        return self

    @property
    def own_status(self) -> Status:
        """How its work ended, before `repeat`, `retry` or `result` had a say."""
        for step in self.latest.of(Again, Overruled) if self.status is not Status.INVALID else ():
            return Status.SUCCESS if step.succeeded else Status.FAILURE
        return self.status

    def within(self, sort: type[E], *others: type[Any]) -> "Iterator[tuple[Visit, E]]":
        """The steps of those sorts here and below, in the order in which they happened, each with its visit."""
        for step in self.of(sort, *others, Visit):
            if isinstance(step, (sort, *others)):
                yield self, step
            if isinstance(step, Visit):
                yield from step.within(sort, *others)


def per_visit(work_out: Callable[[Visit], E]) -> Callable[[Visit], E]:
    """Keeps each result on its visit. A cache of its own would keep whole ticks alive."""

    @wraps(work_out)
    def once(visit: Visit) -> Any:
        if work_out not in visit.known:
            visit.known[work_out] = work_out(visit)
        return visit.known[work_out]

    return once


class Visited:
    """What a tick's visits tell."""

    __slots__ = ()
    visits: list[Visit]
    error: str | None

    def events(self, sort: type[E]) -> list[tuple[Visit, E]]:
        return list(self.visits[0].within(sort)) if self.visits else []

    @property
    def statuses(self) -> dict[Node, Status]:
        """How each visited node ended the tick; INVALID for one that was halted."""
        statuses = {visit.node: visit.status for visit in self.visits[:1]}
        for _, step in self.visits[0].within(Visit, Halted) if self.visits else ():
            statuses[step.node] = step.status if isinstance(step, Visit) else Status.INVALID
        return statuses

    @property
    def path(self) -> list[Visit]:
        """From the root to what the agent is doing: the running node or, if none, the one that settled the tick."""
        path = self.visits[:1]
        while path and (child := _deciding_child(path[-1])):
            path.append(child)
        return path

    @property
    def doing(self) -> list[Node]:
        """The named nodes on the path or, if none has a name, its last. A change in this is a change of mind."""
        nodes = [visit.node for visit in self.path]
        return [node for node in nodes if node.name] or nodes[-1:]


@dataclass(eq=False, slots=True)
class Tick(Visited):
    definition: Definition
    agent: AgentId
    number: int
    now: float | None
    seed: int
    draws: int
    """How many numbers the agent had drawn before."""
    inputs: dict[str, Any]
    from_team: Sequence[str]
    """The inputs that the team's view gave."""
    results: dict[int, str]
    memory_before: dict[str, Any]
    memory: dict[str, Any]
    team_found: dict[str, Any]
    team_left: dict[str, Any]
    """These two hold tables unbuilt, as in `bt.state.tables`, so that a tick takes no room for them."""
    asked: list[Asked]
    visits: list[Visit]
    """In the order entered; empty if the inputs could not be read."""
    plan: Plan
    resumes: bool
    """Whether anything was running as it began."""
    after_halt: bool
    """Whether the game had halted the agent since the tick before."""
    error: str | None = None
    doubt: str = ""
    """Why this may not be what happened. Only a recording of version 1, which has no digests, leaves any."""

    @property
    def team_before(self) -> dict[str, Any]:
        return {name: whole(value) for name, value in self.team_found.items()}

    @property
    def team(self) -> dict[str, Any]:
        return {name: whole(value) for name, value in self.team_left.items()}


def _deciding_child(visit: Visit) -> Visit | None:
    status = visit.own_status
    if status is not visit.status and Status.FAILURE in (status, visit.status):
        return None  # what happened inside it is not what came of it
    alike = [child for child in visit.latest.children if child.status is status]
    if status is Status.RUNNING:
        return next(iter(alike or [one for one in visit.children[-1:] if one.status is Status.SUCCESS]), None)
    if status is Status.FAILURE and len(alike) > 1:
        return None  # every option failed, so none of them is what it is doing
    return alike[-1] if alike else None
