"""Agents of any tree, put through what recorded agents saw."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from bt.errors import Error, TickError
from bt.language.declarations import Home
from bt.language.definition import Definition
from bt.language.types import Type
from bt.plan import Command, Plan
from bt.recording import RecordedAgent
from bt.replay.tick import Tick
from bt.runtime.agent import Agent
from bt.runtime.tree import Bundle, Tree
from bt.state.mailboxes import Mailboxes, Message
from bt.state.team import Team
from bt.state.team_view import TeamView
from bt.text import listing

_MOST_VIEWS = 64


class ShadowTick(NamedTuple):
    agent: Agent
    plan: Plan
    error: str
    memory: dict[str, Any]
    team_writes: dict[str, Any]
    messages: list[Message]


class _Mailboxes(Mailboxes):
    def __init__(self) -> None:
        super().__init__()
        self.latest: list[Message] = []

    def deliver(self, messages: Iterable[Message]) -> None:
        self.latest += (messages := list(messages))
        super().deliver(messages)


class _Side(Team):
    def __init__(self) -> None:
        super().__init__()
        self.outbox = _Mailboxes()
        self.as_recorded: dict[str, Any] = {}

    @property
    def mailboxes(self) -> Mailboxes:
        return self.outbox


class _ShadowAgent(Agent):
    def __init__(self, tree: Tree, side: _Side, first: Tick) -> None:
        super().__init__(tree, first.agent, side, first.seed, history=1)
        self.side, self.draws = side, first.draws
        self._as_recorded = _starting(first.definition, "blackboard")
        self._awaited: dict[int, str] = {}  # the recorded agent's commands
        self._ids: dict[str, int] = {}  # of its own latest command of each wording
        self._told: dict[Callable[..., Any], dict[str, Any]] = {}
        side.as_recorded = _starting(first.definition, "team") | side.as_recorded

    def play(self, tick: Tick, team_view: TeamView | None) -> ShadowTick:
        side, self.team_view = self.side, team_view
        own = {name: value for name, value in tick.inputs.items() if name not in tick.from_team}
        if tick.memory_before != self._as_recorded:
            _write_from_outside(self.blackboard, self._as_recorded, tick.memory_before)
        if tick.team_before != side.as_recorded:
            _write_from_outside(side.blackboard, side.as_recorded, tick.team_before)
        self.last_played = tick.number
        self._as_recorded, side.as_recorded, side.outbox.latest = tick.memory, tick.team, []
        self._told = {}
        for question, arguments, answer in tick.asked:
            self._told.setdefault(question, {}).setdefault(repr(arguments), answer)
        results = None
        if tick.results:
            answered = ((self._awaited.pop(id, ""), result) for id, result in tick.results.items())
            results = {self._ids[wording]: result for wording, result in answered if wording in self._ids}
        team_before = side.values.snapshot() if side.values else {}
        try:
            assert self.tree.fused
            plan, error = self.tree.fused(self, own, tick.now, results), ""
        except TickError as failure:
            plan, error = failure.plan, failure.message
        for command in tick.plan.commands:
            self._awaited[command.id] = _wording(command)
        for command in plan.commands:
            self._ids[_wording(command)] = command.id
        writes = {}
        if side.values:
            writes = {name: value for name, value in side.values.snapshot().items() if value != team_before.get(name)}
        memory = self.blackboard.copy() if self.tree.memory_types else {}
        return ShadowTick(self, plan, error, memory, writes, side.outbox.latest)

    def ask(self, question: Callable[..., Any], *arguments: Any) -> Any:
        return super().ask(lambda _: self._as_told(question, arguments))

    def ask_often(self, question: Callable[..., Any], *arguments: Any) -> Any:
        return super().ask_often(lambda _: tuple(self._as_told(question, arguments)))

    def _as_told(self, question: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Who holds a claim, or what orders have come, is as the recorded agent was told, if it asked too."""
        if question not in self._told or (told := self._told[question].get(repr(arguments))) is None:
            return question(self, *arguments)
        if not told:
            question(self, *arguments)  # a claim that was free is taken here too
        return told


class ShadowAgents:
    """One tree's shadow agents, one for each recorded agent."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self._trees: dict[Definition, Tree] = {}
        self._agents: dict[RecordedAgent, _ShadowAgent] = {}
        self._sides: defaultdict[object, _Side] = defaultdict(_Side)
        self._views: dict[tuple[object, ...], TeamView] = {}

    def play(self, recorded: RecordedAgent, tick: Tick) -> ShadowTick:
        if (agent := self._agents.get(recorded)) and agent.last_played != tick.number - 1:
            with suppress(TickError):  # what it did in between is unknown
                self._agents.pop(recorded).close()
        if recorded not in self._agents:
            side = self._sides[recorded.side or recorded]
            self._agents[recorded] = _ShadowAgent(self._tree(tick.definition), side, tick)
        return self._agents[recorded].play(tick, self._view_at(tick) if tick.from_team else None)

    def _view_at(self, tick: Tick) -> TeamView:
        """What a team saw is read once for all its agents, as it was in the game."""
        seen = {name: tick.inputs[name] for name in tick.from_team}
        if (key := (*seen, *map(id, seen.values()))) not in self._views:
            if len(self._views) == _MOST_VIEWS:
                self._views.clear()
            self._views[key] = TeamView()
            self._views[key].replace(seen)
        return self._views[key]

    def retire(self, recorded: RecordedAgent) -> None:
        agent = self._agents.pop(recorded)
        if recorded.closed:
            with suppress(TickError):
                agent.close()

    def _tree(self, recorded: Definition) -> Tree:
        """With the constants that the recorded game set, and the game's own actions and functions."""
        if recorded not in self._trees:
            declared = self.definition.declarations
            if missing := list(_unrecorded(_inputs(self.definition), _inputs(recorded))):
                name, inputs = self.definition.files[-1].source.name, listing(sorted(missing))
                raise Error(f"{name} reads {inputs}, which the recording does not hold; record a game with it first")
            bundle, known = Bundle.of(self.definition), declared.living_in("constants")
            given = {name: value for name, value in recorded.overrides.items() if name in known}
            playable = replace(bundle, constants=given | bundle.constants).definition(trusting=False)
            self._trees[recorded] = Tree(playable, "fused")
        return self._trees[recorded]


def _inputs(definition: Definition) -> Type:
    return Type("table", fields={name: one.type for name, one in definition.declarations.living_in("inputs").items()})


def _unrecorded(wanted: Type, held: Type, path: str = "") -> Iterator[str]:
    """Inputs, and fields of their records, as in `enemies.speed`. What was declared without fields is held whole."""
    if wanted.item and held.item:
        yield from _unrecorded(wanted.item, held.item, path)
    elif wanted.fields and held.fields is not None and not held.item:
        for name, kind in wanted.fields.items():
            yield from _unrecorded(kind, held.fields[name], f"{path}{name}.") if name in held.fields else [path + name]


def _starting(definition: Definition, home: Home) -> dict[str, Any]:
    return {name: variable.value for name, variable in definition.declarations.living_in(home).items()}


def _write_from_outside(memory: MutableMapping[str, Any], left: dict[str, Any], found: dict[str, Any]) -> None:
    """What changed between two recorded ticks was the work of the game or of another tree."""
    for name, value in found.items():
        if value != left.get(name) and name in memory:
            with suppress(Error):  # its type has been edited
                memory[name] = value


def _wording(command: Command) -> str:
    return repr((command.name, sorted(command.args.items()))) if command.args else command.name
