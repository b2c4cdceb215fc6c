"""Replaying a recording's views through two trees, to see where they decide differently.

Both trees are played the same way, so what the replay cannot reproduce is never blamed on the edit.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import repeat, zip_longest
from typing import Any, NamedTuple

from msgspec.structs import replace

from bt.errors import Error, TickError
from bt.explain.steps import spoken
from bt.language.definition import Definition
from bt.plan import Command, Plan
from bt.record.tick import Tick
from bt.recording import RecordedAgent
from bt.review.pictures.footage import Footage
from bt.runtime.agent import Agent
from bt.runtime.tree import Tree
from bt.state.team import Team
from bt.text import brief, listing


@dataclass
class Divergence:
    """How one agent's decisions change. `old` and `new` are of the first tick that differs."""

    agent: str
    tick: int
    now: float | None
    old: str
    new: str
    because: list[str]
    """The first test that came out differently, in each tree."""
    ticks: int = 0
    """How many differ in all."""


@dataclass
class Decisions:
    agents: int
    ticks: int = 0
    changed: list[Divergence] = field(default_factory=list)
    unfaithful: int = 0
    """The ticks in which the old tree did not issue what the recording has."""
    constants: list[str] = field(default_factory=list)
    """Those that the recorded game set from outside the files, and so are set in both trees."""


def compare_decisions(old: Definition, new: Definition, footage: Footage) -> Decisions:
    casts, result = (_Cast(old), _Cast(new)), Decisions(len(footage.agents))
    found: dict[RecordedAgent, Divergence] = {}
    for recorded, tick in _in_order_of_play(footage):
        was, now = (cast.play(recorded, tick) for cast in casts)
        result.ticks += 1
        result.unfaithful += _orders(was.plan.commands) != _orders(tick.plan.commands)
        if differences := _differences(was, now):
            if recorded not in found:
                words = (_words(*side) for side in zip((was, now), differences, strict=True))
                found[recorded] = Divergence(recorded.name, tick.number, tick.now, *words, because=_cause(was, now))
            found[recorded].ticks += 1
        if tick.number == recorded.ticks[-1]:
            for cast in casts:
                cast.retire(recorded)
    result.changed = list(found.values())
    result.constants = sorted({name for tree in footage.trees for name in tree.overrides})
    return result


def _in_order_of_play(footage: Footage) -> Iterator[tuple[RecordedAgent, Tick]]:
    """Together, since agents contend for claims."""

    def time(pair: tuple[RecordedAgent, Tick]) -> float:
        return pair[1].now or 0

    return heapq.merge(*(zip(repeat(agent), footage.ticks(agent)) for agent in footage.agents), key=time)


class _Outcome(NamedTuple):
    agent: Agent
    plan: Plan
    error: str
    memory: dict[str, Any]
    team_writes: dict[str, Any]


@dataclass
class _Player:
    agent: Agent
    memory: dict[str, Any]
    """As the recorded agent left it."""
    issued: dict[int, Command] = field(default_factory=dict)
    """By the recorded agent, and not yet answered."""
    ids: dict[str, int] = field(default_factory=dict)
    """Of this agent's latest command of each wording."""


class _Cast:
    """One tree's stand-ins for the recorded agents."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.trees: dict[Definition, Tree] = {}
        self.players: dict[RecordedAgent, _Player] = {}
        self.teams: defaultdict[object, Team] = defaultdict(Team)
        self.team_memory: dict[object, dict[str, Any]] = {}

    def play(self, recorded: RecordedAgent, tick: Tick) -> _Outcome:
        side = recorded if recorded.side is None else recorded.side
        if recorded not in self.players:
            agent = self._tree(tick.definition).agent(recorded.id, self.teams[side], tick.seed, history=1)
            agent.draws = tick.draws
            self.players[recorded] = _Player(agent, _starting(tick.definition, "blackboard"))
            self.team_memory.setdefault(side, _starting(tick.definition, "team"))
        player = self.players[recorded]
        agent = player.agent
        _write_from_outside(agent.blackboard, player.memory, tick.memory_before)
        _write_from_outside(agent.team.blackboard, self.team_memory[side], tick.team_before)
        player.memory, self.team_memory[side] = tick.memory, tick.team
        answered = {_order(one): result for id, result in tick.results.items() if (one := player.issued.pop(id, None))}
        results = {player.ids[order]: result for order, result in answered.items() if order in player.ids}
        team_before = dict(agent.team.values)
        try:
            plan, error = agent.tick(tick.inputs, tick.now, results), ""
        except TickError as failure:
            plan, error = failure.plan, failure.message
        player.issued |= {command.id: command for command in tick.plan.commands}
        player.ids |= {_order(command): command.id for command in plan.commands}
        writes = {name: value for name, value in agent.team.values.items() if value != team_before.get(name)}
        return _Outcome(agent, plan, error, agent.blackboard.copy(), writes)

    def retire(self, recorded: RecordedAgent) -> None:
        agent = self.players.pop(recorded).agent
        if recorded.closed:
            with suppress(TickError):
                agent.close()

    def _tree(self, recorded: Definition) -> Tree:
        if recorded not in self.trees:
            declared = self.definition.declarations
            if missing := declared.living_in("inputs").keys() - recorded.declarations.living_in("inputs").keys():
                name, inputs = self.definition.files[-1].source.name, listing(sorted(missing))
                raise Error(f"{name} reads {inputs}, which the recording does not hold; record a game with it first")
            bundle = Tree(self.definition, "fused").bundle()
            given = {
                name: value for name, value in recorded.overrides.items() if name in declared.living_in("constants")
            }
            playable = replace(bundle, constants=given | bundle.constants).definition(trusting=False)
            self.trees[recorded] = Tree(playable, "fused")
        return self.trees[recorded]


def _starting(definition: Definition, home: Any) -> dict[str, Any]:
    return {name: variable.value for name, variable in definition.declarations.living_in(home).items()}


def _write_from_outside(memory: MutableMapping[str, Any], left: dict[str, Any], found: dict[str, Any]) -> None:
    """What changed between two recorded ticks was the work of the game or of another tree."""
    for name, value in found.items():
        if value != left.get(name) and name in memory:
            with suppress(Error):  # its type has been edited
                memory[name] = value


def _order(command: Command) -> str:
    return repr((command.name, sorted(command.args.items())))


def _orders(commands: tuple[Command, ...]) -> list[tuple[str, dict[str, Any]]]:
    return [(command.name, command.args) for command in commands]


def _differences(old: _Outcome, new: _Outcome) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """None if the decisions are the same; else the memory in which they differ, if any, in each."""
    keys = [key for key in old.memory if key in new.memory and old.memory[key] != new.memory[key]]
    teams = old.team_writes != new.team_writes
    was, now = ((_orders(one.plan.commands), _orders(one.plan.cancelled), one.error) for one in (old, new))
    if was == now and not keys and not teams:
        return None
    before, after = ({key: one.memory[key] for key in keys} | (one.team_writes if teams else {}) for one in (old, new))
    return before, after


def _words(outcome: _Outcome, memory: dict[str, Any]) -> str:
    if outcome.error:
        return f"error: {outcome.error}"
    deeds = [f"cancels {spoken(command)}" for command in outcome.plan.cancelled]
    deeds += map(spoken, outcome.plan.commands)
    deeds += [f"{name} = {brief(value)}" for name, value in memory.items()]
    doing = " > ".join(node.label for node in outcome.agent.history.tick().doing)
    return f"{doing}: {', '.join(deeds) or 'no new command'}"


def _cause(old: _Outcome, new: _Outcome) -> list[str]:
    for was, now in zip_longest(old.agent.report().tests, new.agent.report().tests):
        if not was or not now or (was.node, was.key) != (now.node, now.key):
            break
        if was.passed != now.passed:
            return [f"{test.node}, {test}" for test in (was, now)]
    return []
