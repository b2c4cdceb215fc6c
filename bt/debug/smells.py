"""Behaviour in a recording that a designer would want to look at."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from py_trees.common import Status

from bt.explain.branches import current_branch
from bt.explain.reasons.context import CHOOSING, matters
from bt.explain.steps import spoken
from bt.language.definition import Node
from bt.lowering.events import Awaiting, Issued
from bt.plan import Command
from bt.recording import RecordedAgent, Recording
from bt.replay.outlines import MOST_OUTLINES, Outline, OutlinedTick
from bt.replay.survey import Survey, in_groups
from bt.text import counted, listing

Kind = Literal["broken", "dithering", "idle", "rejected", "stuck"]

_BRIEF_STAY = 5
"""A branch that is kept for more ticks than this was a decision, not a dither."""
_BRANCHES = 3
_NOTHING = ""  # ends the branch of a tick that failed, since no node has it for a name
_REJECTION_GAP = 100
_COMMANDS_REMEMBERED = 1000


@dataclass(frozen=True)
class Limits:
    switches: int = 6
    rejections: int = 3
    stuck: int = 100
    idle: int = 10


@dataclass
class Smell:
    kind: Kind
    agent: str
    tick: int
    """The one to open."""
    last_tick: int
    count: int
    """Of errors, switches, rejections or ticks."""
    node: str
    """The one to ask about."""
    text: str = ""


def find_smells(recording: Recording, limits: Limits = Limits(), survey: Survey | None = None) -> list[Smell]:
    """The worst of each kind first. Without a survey to note them, ticks that cannot be replayed are an error."""
    own = survey or Survey()
    smells = worst_first(smell for step in sniff([*recording.agents.values()], limits, own) for smell in step)
    if own.errors and not survey:
        raise own.errors[0]
    return smells


def worst_first(smells: Iterable[Smell]) -> list[Smell]:
    return sorted(smells, key=lambda smell: (smell.kind, -smell.count))


def sniff(agents: Sequence[RecordedAgent], limits: Limits, survey: Survey) -> Iterator[list[Smell]]:
    """Goes through the agents' ticks, a step for each page. Some of the steps have what was found."""
    survey.expect(agents)
    for group in in_groups(agents):
        found: dict[RecordedAgent, list[list[_Detector]]] = {agent: [] for agent in group}
        stops: dict[RecordedAgent, int] = {}
        for agent, ticks in survey.outlines(group):
            if ticks[0].number != stops.get(agent):  # no run goes on across ticks that are left out
                found[agent].append([sort(agent.name, least) for sort, least in _detectors(limits).items()])
            stops[agent], facts = ticks[-1].number + 1, [_facts(tick.outline) for tick in ticks]
            for detector in found[agent][-1]:
                detector.take(zip(ticks, facts, strict=True))
            yield []
        yield [smell for agent in group for some in found[agent] for detector in some for smell in detector.smells()]


def _detectors(limits: Limits) -> "dict[type[_Detector], int]":
    return {
        _Errors: 1,
        _Dithering: limits.switches,
        _Rejections: limits.rejections,
        _Stuck: limits.stuck,
        _Idle: limits.idle,
    }


class _Facts:
    """What the ticks with one outline have in common."""

    def __init__(self, outline: Outline) -> None:
        status = Status.FAILURE if outline.error else outline.visits[0].status
        self.doing, self.path = outline.doing, tuple(one.node for one in outline.path)
        self.branch = (*current_branch(outline), _NOTHING) if status is Status.FAILURE else current_branch(outline)
        self.timed = any(part.shuts == "for a time" for node in self.path for part in node.parts)
        actions = [one for one in outline.visits if not one.node.children]
        self.resumed = [one for one in actions if not one.fresh]
        self.finished = any(one.own_status is Status.SUCCESS for one in self.resumed)
        # Python actions and messages reach the game or the team in other ways than by commands.
        done = [one.node.kind for one in actions if one.own_status is Status.SUCCESS]
        acted = any(kind.runs_actions or (kind.flow == "instant" and not kind.writes) for kind in done)
        self.may_idle = not (outline.error or status is Status.RUNNING or acted) and _gives_commands(self.path[0])
        lasting = [one for one in actions if one.own_status is Status.RUNNING and not one.node.kind.idles]
        self.running = [] if outline.error else [(one, one in self.resumed) for one in lasting]


_facts = lru_cache(MOST_OUTLINES)(_Facts)


@lru_cache(MOST_OUTLINES)
def _handle(node: Node) -> str:
    """What `why` finds it by: the nearest name or, without one, its line."""
    named = next((one for one in reversed(node.path) if one.name and one.parent), node)
    return named.name or f"{node.place.file}:{node.place.line}"


_Ticks = Iterable[tuple[OutlinedTick, _Facts]]


@dataclass(slots=True)
class _Run:
    """Ticks that may add up to a smell."""

    tick: int
    detail: Any = None
    """What it is told by."""
    last_tick: int = 0
    count: int = 0


class _Detector(ABC):
    kind: Kind

    def __init__(self, agent: str, least: int) -> None:
        self._agent, self._least, self._found = agent, least, list[_Run]()
        self._runs: dict[object, _Run] = {}
        self._run: _Run | None = None

    @abstractmethod
    def take(self, ticks: _Ticks) -> None: ...

    @abstractmethod
    def told(self, run: _Run) -> tuple[Node, str]: ...

    def smells(self) -> Iterator[Smell]:
        for run in sorted(self._found, key=lambda run: run.tick):
            node, text = self.told(run)
            yield Smell(self.kind, self._agent, run.tick, run.last_tick, run.count, _handle(node), text)

    def _add(self, run: _Run, tick: int) -> None:
        run.count, run.last_tick = run.count + 1, tick
        if run.count == self._least:
            self._found.append(run)


class _Errors(_Detector):
    """The ticks that go wrong, by the node at which they do."""

    kind = "broken"

    def take(self, ticks: _Ticks) -> None:
        for tick, facts in ticks:
            if tick.error:
                node = (facts.doing or [tick.definition.root])[-1]
                self._add(self._runs.setdefault(node, _Run(tick.number, (node, tick.error))), tick.number)

    def told(self, run: _Run) -> tuple[Node, str]:
        node, error = run.detail
        return node, f"went wrong in {counted(run.count, 'tick')}, first with {error}"


class _Dithering(_Detector):
    """A run of quick switches among a few branches, none of them because an action had run its course."""

    kind = "dithering"
    _last: _Facts | None = None

    def take(self, ticks: _Ticks) -> None:
        for tick, facts in ticks:
            last, self._last = self._last, facts
            if tick.error or facts.finished or (tick.results and _was_answered(tick, facts)):
                self._run = None
            elif last and last.branch != facts.branch and _is_choice(last.path, facts.path):
                self._switch(tick.number, facts, last.branch)

    def _switch(self, tick: int, facts: _Facts, before: tuple[str, ...]) -> None:
        run = self._run
        too_many = run and len(run.detail[0]) == _BRANCHES and facts.branch not in run.detail[0]
        # A branch behind a timer is meant to come and go.
        if not run or facts.timed or too_many or tick - run.last_tick > _BRIEF_STAY:
            run = self._run = _Run(tick, ({before: None}, facts.doing))
        run.detail[0][facts.branch] = None
        self._add(run, tick)

    def told(self, run: _Run) -> tuple[Node, str]:
        seen, doing = run.detail
        before, first, *_ = seen
        names = ("doing nothing" if _NOTHING in one else f"'{one[_parting(one, seen)]}'" for one in seen)
        times = f"{run.count} times in {counted(run.last_tick - run.tick + 1, 'tick')}"
        node = doing[min(_parting(first, [before]), len(doing) - 1)]
        return node, f"switched between {listing(dict.fromkeys(names))} {times}"


@lru_cache(MOST_OUTLINES)
def _is_choice(left: tuple[Node, ...], taken: tuple[Node, ...]) -> bool:
    """Going on to the next step of a sequence, or to a loop's next item, is no change of mind."""
    shared = [node.kind for node in taken if node in left]
    return bool(shared) and shared[-1].flow in CHOOSING and not any(kind.loops for kind in shared)


def _parting(branch: tuple[str, ...], branches: Iterable[tuple[str, ...]]) -> int:
    """The position of its first name that tells it from the others. They may well end in the same subtree."""
    others = [other for other in branches if other != branch]
    apart = (n for n in range(len(branch)) if all(other[: n + 1] != branch[: n + 1] for other in others))
    return next(apart, -1)


def _was_answered(tick: OutlinedTick, facts: _Facts) -> bool:
    """Whether the game has ended an action that took time."""
    if any(tick.results.get(command.id) == "done" for command in tick.plan.cancelled):
        return True  # as when a picked enemy dies, which halts the attack before it hears the answer
    return any(one.result and visit in facts.resumed for visit, one in tick.events(Awaiting))


class _Rejections(_Detector):
    """Commands of one name that fail, with none of that name done in between."""

    kind = "rejected"

    def __init__(self, agent: str, least: int) -> None:
        super().__init__(agent, least)
        self._issued: OrderedDict[int, tuple[int, Node, Command]] = OrderedDict()

    def take(self, ticks: _Ticks) -> None:
        waiting = self._issued
        for tick, _ in ticks:
            for number, result in tick.results.items():
                if number in waiting:
                    self._answered(tick, result, *waiting.pop(number))
            for visit, issued in tick.events(Issued) if tick.plan.commands else ():
                waiting[issued.command.id] = tick.number, visit.node, issued.command
                if len(waiting) > _COMMANDS_REMEMBERED:
                    waiting.popitem(last=False)

    def _answered(self, tick: OutlinedTick, result: str, then: int, node: Node, command: Command) -> None:
        if result == "done":
            self._runs.pop(command.name, None)
        elif matters(tick, command, node, then):
            if not (run := self._runs.get(command.name)) or then - run.last_tick > _REJECTION_GAP:
                run = self._runs[command.name] = _Run(tick.number, (node,))
            run.detail = run.detail[0], command, result
            self._add(run, tick.number)

    def told(self, run: _Run) -> tuple[Node, str]:
        node, command, result = run.detail
        text = f"had {command.name} rejected {run.count} times running, last {spoken(command)}"
        return node, f"{text}: {cause}" if (cause := result.partition(":")[2].strip()) else text


class _Stuck(_Detector):
    """One action that goes on running. A `wait` is meant to."""

    kind = "stuck"

    def take(self, ticks: _Ticks) -> None:
        for tick, facts in ticks:
            earlier, self._runs = self._runs, {}
            for visit, resumed in facts.running:
                run = self._runs[visit.node] = (resumed and earlier.get(visit.node)) or _Run(tick.number)
                self._add(run, tick.number)
                if run.count >= self._least:
                    run.detail = visit, tick.events(Awaiting)

    def told(self, run: _Run) -> tuple[Node, str]:
        visit, awaited = run.detail
        action = next((spoken(one.command) for by, one in awaited if by is visit), visit.node.label)
        return visit.node, f"spent {counted(run.count, 'tick')} on {action}, in '{_handle(visit.node)}'"


class _Idle(_Detector):
    """Ticks, close together, that end with nothing running and nothing issued."""

    kind = "idle"

    def take(self, ticks: _Ticks) -> None:
        for tick, facts in ticks:
            if facts.may_idle and not tick.plan.commands:
                if not self._run or tick.number - self._run.last_tick > _BRIEF_STAY:
                    self._run = _Run(tick.number, facts.doing[-1])
                self._add(self._run, tick.number)

    def told(self, run: _Run) -> tuple[Node, str]:
        span = run.last_tick - run.tick + 1
        return run.detail, f"ended {run.count} of {span} ticks with nothing running and nothing issued"


@lru_cache(MOST_OUTLINES)
def _gives_commands(root: Node) -> bool:
    """A tree that gives none answers through its memory."""
    return any(node.kind.issues for node in root.walk())
