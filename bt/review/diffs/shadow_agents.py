"""Agents of any tree, put through what recorded agents saw."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from py_trees.common import Status

from bt.actions.runner import ActionNode
from bt.errors import Error, TickError
from bt.language.declarations import Home
from bt.language.definition import Definition
from bt.language.types import Type
from bt.lowering.program import values_of
from bt.plan import Command, Plan
from bt.replay.tick import Tick
from bt.review.diffs.shadow_trees import ShadowTree
from bt.runtime.agent import Agent
from bt.state.changes import changed_entries
from bt.state.encoding import encode
from bt.state.mailboxes import Mailboxes, Message
from bt.state.memory import Memory
from bt.state.tables import TABLES, Edited, Pending, whole
from bt.state.team import Team
from bt.text import BRIEF_ITEMS, as_name

_described = lru_cache(1024)(repr)
_TABLES = {*TABLES, Edited}
_RUNNING = Status.RUNNING
_PAGE_TICKS = 8
"""Few, since to explain a tick is to replay its page."""


class Outcome(Struct, gc=False):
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
        super().deliver(messages := list(messages))
        self.latest += [replace(one, fits="") for one in messages]  # an edit to a type is no other decision


class _Team(Team):
    def __init__(self) -> None:
        super().__init__()
        self.outbox = _Mailboxes()

    @property
    def mailboxes(self) -> Mailboxes:
        return self.outbox


class ShadowSide:
    """A recorded side, with a team for each of the two trees."""

    def __init__(self) -> None:
        self.teams = _Team(), _Team()
        self.as_recorded: dict[str, Any] = {}


class ShadowPair:
    """The old tree's agent and the new one's, in the place of one recorded agent."""

    def __init__(self, trees: Iterable[ShadowTree], side: ShadowSide, first: Tick) -> None:
        self.agents = [_ShadowAgent(tree, team, first) for tree, team in zip(trees, side.teams, strict=True)]
        self.next_tick, self._side, self._status = first.number, side, Status.INVALID
        self._as_recorded = _starting(first.definition, "blackboard")
        self._awaited: dict[int, object] = {}  # the wordings of the recorded agent's commands
        side.as_recorded = _starting(first.definition, "team") | side.as_recorded

    def was_halted(self, tick: Tick) -> bool:
        """After a reload, or in a recording of version 1, the only sign is that its running work is gone."""
        return tick.after_halt or (self._status is _RUNNING and not tick.resumes)

    def stop(self, how: Callable[[Agent], Plan]) -> tuple[Outcome, Outcome]:
        """Halt or close both. What the old one's clean-up writes is then not taken for the game's work."""
        old, new = self.agents
        memory, shared = values_of(old.tree.program.blackboard, old.kept), old.team.values.recorded()
        was, now = old.outcome(how), new.outcome(how)
        self._as_recorded = self._as_recorded | _changed(memory, was.memory)
        self._side.as_recorded = self._side.as_recorded | _changed(shared, old.team.values.recorded())
        return was, now

    def play(self, tick: Tick) -> tuple[Outcome, Outcome]:
        side, (old, new), awaited = self._side, self.agents, self._awaited
        self._status = tick.plan.status
        if tick.team_found or tick.memory_before != self._as_recorded:
            # What changed between two recorded ticks was the work of the game or of another tree.
            own, shared = _changed(self._as_recorded, tick.memory_before), _changed(side.as_recorded, tick.team_found)
            for agent in self.agents if own or shared else ():
                agent.take_up(agent.blackboard, own, tick)
                agent.take_up(agent.team.blackboard, shared, tick)
        self.next_tick, self._as_recorded, side.as_recorded = tick.number + 1, tick.memory, tick.team_left
        answered = {id: awaited.pop(id, "") for id in tick.results} if tick.results else None
        issued: dict[object, list[int]] = {}
        for command in tick.plan.commands:
            awaited[command.id] = wording = _wording(command)
            issued.setdefault(wording, []).append(command.id)
        return old.play(tick, answered, issued), new.play(tick, answered, issued)


class _ShadowAgent(Agent):
    def __init__(self, tree: ShadowTree, team: _Team, first: Tick) -> None:
        super().__init__(tree, first.agent, team, first.seed, history=1)
        assert tree.fused
        self.draws, self._outbox, self._tick = first.draws, team.outbox, tree.fused
        self._told: dict[object, Any] = {}
        self._twins: dict[int, int] = {}
        """By a recorded command's id, that of its own which was worded alike in the same tick."""
        self._latest: dict[object, tuple[int, int]] = {}
        """By wording, the id of its own latest command, and that of the latest recorded one to have a twin."""

    def play(self, tick: Tick, answered: dict[int, object] | None, issued: dict[object, list[int]]) -> Outcome:
        """The last two are of the recorded agent's commands: wordings by id, and ids by wording."""
        self._asked, self._asks, self._told = tick.asked, 0, {}
        results = self._results(tick.results, answered) if answered else None
        outcome = self.outcome(self._tick, tick.inputs, tick.now, results)
        for command in outcome.plan.commands:
            _, last = self._latest.get(wording := _wording(command), (0, 0))
            for twin in issued.get(wording, ()):
                if twin > last:
                    self._twins[twin] = command.id
                    break
            else:
                twin = last
            self._latest[wording] = command.id, twin
        return outcome

    def outcome(self, method: Callable[..., Plan], *arguments: Any) -> Outcome:
        values, slots = self.team.values, self.tree.program.blackboard
        self._outbox.latest = messages = list[Message]()
        before = values.recorded() if values else {}
        try:
            plan, error = method(self, *arguments), ""
        except TickError as failure:
            plan, error = failure.plan, failure.message
        writes = _written(before, values.recorded()) if values else {}
        memory = values_of(slots, self.kept) if slots else {}
        return Outcome(plan, error, memory, writes, messages)

    def _results(self, recorded: dict[int, str], wordings: dict[int, object]) -> dict[int, str]:
        """An answer is for a command's twin, and for the latest like it unless that stands for a later one."""
        results = {}
        for id, result in recorded.items():
            latest, twin = self._latest.get(wordings[id], (0, 0))
            results[self._twins.pop(id, 0)] = results[latest if twin <= id else 0] = result
        results.pop(0, None)
        return results

    def take_up(self, memory: Memory, values: dict[str, Any], tick: Tick) -> None:
        """Recorded values never change, so they need no copy."""
        for name in values.keys() & memory.keys():
            ours, recorded = (one.declarations.variables.get(name) for one in (self.tree.definition, tick.definition))
            if ours and recorded and ours.type.structure == recorded.type.structure:
                memory.store(name, values[name])
            else:
                with suppress(Error):  # its type has been edited
                    memory[name] = whole(values[name])

    def turn_page(self, issued: list[Command], cancelled: list[Command]) -> None:
        """No recorder is told of it."""
        self._recent.turn(self, self.tree, issued, cancelled)
        self.page_due = self.next_tick + _PAGE_TICKS

    def ask(self, question: Callable[..., Any], *arguments: Any) -> Any:
        # A claim that was free is taken here too.
        if not (told := self._as_told(question, arguments)):
            own = question(self, *arguments)
            told = own if told is None else told
        self.answers.append(told)
        return told

    def ask_often(self, question: Callable[..., Any], key: Any, limit: Any) -> Any:
        told = self._as_told(question, (key, limit))
        return super().ask_often(question if told is None else lambda *_: tuple(told), key, limit)

    def _as_told(self, question: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Who holds a claim, or what orders have come, is as the recorded agent was told, if it asked too."""
        self._asks += 1
        for asked, given, answer in self._asked[self._asks - 1 : self._asks]:
            if asked is question and given == arguments:
                return answer
        self._told = self._told or {_key(asked, given): answer for asked, given, answer in reversed(self._asked)}
        return self._told.get(_key(question, arguments))


def _key(question: Callable[..., Any], arguments: tuple[Any, ...]) -> object:
    return question, *[_described(one) if type(one) in (Type, ActionNode) else repr(one) for one in arguments]


def _starting(definition: Definition, home: Home) -> dict[str, Any]:
    return {name: variable.value for name, variable in definition.declarations.living_in(home).items()}


def _written(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """What a tick changed. Of a table too long to show, only the entries."""
    found: dict[str, Any] = {}
    for name, value in _changed(before, after).items():
        if {type(value), type(before.get(name))} <= _TABLES and len(value) > BRIEF_ITEMS:
            table = Pending.over(value)
            found |= {f"{name}[{as_name(key)}]": table.get(key) for key in changed_entries(before[name], value)}
        else:
            found[name] = whole(value)
    return found


def _changed(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {name: new for name, new in after.items() if new is not (old := before.get(name)) and _differ(old, new)}


def _differ(old: Any, new: Any) -> bool:
    if type(old) in _TABLES and type(new) in _TABLES:
        return any(True for _ in changed_entries(old, new))
    return bool(old != new)


def _wording(command: Command) -> object:
    return encode((command.name, sorted(command.args.items()))) if command.args else command.name
