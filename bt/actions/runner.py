"""An agent's actions under way, and the calls by which generated code drives them."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from py_trees.common import Status

from bt.actions.action import Action
from bt.actions.context import ActingAgent, Effect
from bt.actions.journal import Journal
from bt.actions.tasks import Task
from bt.errors import SaveError
from bt.language.declarations import Declarations
from bt.language.definition import Node
from bt.language.types import Type
from bt.language.values import MISSING, Misfit, convert
from bt.lowering.code import STATUSES
from bt.lowering.events import Cancelled, Issued, Wrote
from bt.lowering.program import MemoryLayout
from bt.lowering.shapes import Shape, Slot
from bt.lowering.takeover import taken
from bt.plan import Command, cancel
from bt.state.agent_state import AgentState
from bt.state.changes import entry, path_name, with_entry
from bt.state.tables import Pending
from bt.state.tracked import settle

_RUNNING = STATUSES.index(Status.RUNNING)


class ActionError(Exception):
    """A game's action or function has raised; the cause is chained."""


Answer = tuple[int, int, tuple[Effect, ...], int, bool, int]
"""All that one call of an action did, as plain data for the record: its status, the number of its run, its effects, the
agent's draws so far, whether it was halted, and the id of the last command of its earlier calls."""


@dataclass(frozen=True, eq=False)
class ActionNode:
    """A `do` node."""

    action: Action
    node: Node
    memory: MemoryLayout
    shape_of: Callable[[Node], Shape]

    @cached_property
    def declarations(self) -> Declarations:
        return self.memory.declarations

    @cached_property
    def slots(self) -> dict[str, Mapping[str, Slot]]:
        return {"blackboard": self.memory.blackboard, "team": self.memory.team}

    @cached_property
    def types(self) -> dict[str, dict[str, Type]]:
        variables = self.declarations.variables
        return {home: {name: variables[name].type for name in slots} for home, slots in self.slots.items()}

    def index(self, name: str) -> int:
        """Of a key of memory, in an agent's `kept`."""
        return (self.memory.blackboard.get(name) or self.memory.team[name]).index

    def save(self, agent: AgentState, held: int) -> Any:
        return self.saved(agent.runner.running[held])

    def restore(self, agent: AgentState, saved: Any) -> int:
        runner = runner_of(agent)
        return runner.add_running(self.restored(runner, saved, running=True))

    def saved(self, task: Task) -> Any:
        try:
            return task.save()
        except SaveError as error:
            raise SaveError(f"{self.node.place}: the action '{self.action.name}' cannot be saved: {error}") from None

    def restored(self, runner: "ActionRunner", saved: Any, *, running: bool) -> Task:
        try:
            runner.task(self).restore(saved, running=running)
        except Exception as error:  # it runs the game's own code
            cause = f"{type(error).__name__}: {error}"
            raise SaveError(f"{self.node.place}: the action '{self.action.name}' cannot go on: {cause}") from error
        return runner.task(self)


class ActionRunner:
    def __init__(self, agent: AgentState) -> None:
        self.acting, self.journal = ActingAgent(agent), Journal()
        self.running: dict[int, Task] = {}
        """By the number of the run, which its node's slot holds."""
        self.to_cancel: list[Command] = []
        """Commands awaited by an action that has raised, for the tick's error to cancel."""
        self._tasks: dict[ActionNode, Task] = {}
        self._runs = 0

    def observe(self, view: Any, inputs: Mapping[str, Any], now: float, results: Mapping[int, str] | None) -> None:
        acting = self.acting
        acting.view, acting.inputs, acting.now, acting.results = view, inputs, now, results

    def task(self, job: ActionNode) -> Task:
        acting = self.acting
        acting.declarations, acting.slots, acting.types = job.declarations, job.slots, job.types
        if job not in self._tasks:
            self._tasks[job] = Task(job.action, acting)
        return self._tasks[job]

    def add_running(self, task: Task) -> int:
        self._runs += 1
        self.running[self._runs] = task
        return self._runs

    def current_journal(self) -> Journal:
        if self.journal.tick != (tick := self.acting.agent().next_tick):
            self.journal.clear()
            self.journal.tick = tick
        return self.journal

    def call(
        self, agent: AgentState, job: ActionNode, run: int, *, is_new: bool = False, halting: bool = False
    ) -> Answer:
        acting, task, team = self.acting, self.running[run], agent.team
        context = task.context
        effects: list[Effect] = []
        acting.declarations, acting.slots, acting.types = job.declarations, job.slots, job.types
        acting.effects, acting.run, acting.kept, acting.handled = effects, run, agent.kept, id(sys.exception())
        acting.reads.clear()
        if run in self.journal.undone:
            acting.values = self.journal.undone_values(run, lambda name: agent.kept[job.index(name)])
        elif halting:
            acting.taken = partial(taken, agent, job.shape_of, job.node)
        due, agent.page_due = agent.page_due, 0  # so that a tick from inside the action is noticed
        outer, team.acting, last_issued = team.acting, acting, context.last_issued
        try:
            try:
                if context.views:
                    settle(context.views)
                status = task.halt() if halting else task.step()
            finally:
                if context.views or acting.views or team.views:
                    for views in (context.views, acting.views, team.views):
                        settle(views)
            code = STATUSES.index(status)
            if acting.writes:
                self._log(effects, is_ending=code != _RUNNING and not is_new)
        except BaseException as error:
            self._log_error(agent, job, halting=halting)
            if not isinstance(error, Exception):
                raise
            raise ActionError(f"the action '{job.action.name}' raised {type(error).__name__}: {error}") from error
        finally:
            acting.effects, acting.taken, agent.page_due, team.acting = None, None, due, outer
            acting.values.clear()
            acting.writes.clear()
        if code != _RUNNING:
            del self.running[run]
        return code, run, tuple(effects), agent.draws, halting, last_issued

    def _log(self, effects: list[Effect], *, is_ending: bool) -> None:
        journal = self.current_journal()
        journal.writes += self.acting.writes
        for run, name, _, change, _ in self.acting.writes:
            effects.append(("wrote", name, tuple(change.parts)))  # a `finally` yields to these, in a replay too
            if is_ending:
                journal.endings.add((run, name))

    def _log_error(self, agent: AgentState, job: ActionNode, *, halting: bool) -> None:
        acting, journal = self.acting, self.current_journal()
        journal.writes += acting.writes
        journal.undone.add(acting.run)
        for run, name, _, _, unwinding in acting.writes:
            if halting or unwinding:
                journal.endings.add((run, name))
            if halting and name in acting.values:  # other actions are still to be halted, and must see it
                agent.kept[job.index(name)] = acting.values[name]

    def save(self, keys: Mapping[Node, tuple[str, ...]]) -> Any:
        """What Behaviours keep between their runs: their own Blackboard keys, and what idle ones save."""
        if not self._tasks:
            return None
        declared = {f"/{name}" for name in self.acting.declarations.variables}
        declared.update(f"/{name}" for task in self._tasks.values() for name in task.arguments)
        try:
            own = {key: value for key, value in self.acting.namespace.own.items() if key not in declared}
            board = convert(own, name="the py_trees Blackboard's ")
        except Misfit as misfit:
            raise SaveError(f"{self.acting.id} cannot be saved: {misfit}") from None
        idle = [
            [keys[job.node], job.saved(task)]
            for job, task in self._tasks.items()
            if task.can_save_behaviour and task not in self.running.values() and job.node in keys
        ]
        return [board, idle] if board or idle else None

    def restore(self, saved: Any, jobs: Mapping[tuple[str, ...], ActionNode]) -> None:
        board, idle = saved
        self.acting.namespace.own.update(board)
        for key, task in idle:
            if job := jobs.get(tuple(key)):
                job.restored(self, task, running=False)

    def shut_down_idle(self) -> None:
        """Shut down the Behaviours that are not running."""
        for job, task in list(self._tasks.items()):
            if task not in self.running.values():
                self._tasks.pop(job).shut_down()


def runner_of(agent: AgentState) -> ActionRunner:
    agent.runner = agent.runner or ActionRunner(agent)
    runner: ActionRunner = agent.runner
    return runner


def start(agent: AgentState, job: ActionNode, arguments: dict[str, Any], *observed: Any) -> Answer:
    if not (runner := agent.runner):  # otherwise the start of the tick has told it
        (runner := runner_of(agent)).observe(*observed)
    task = runner.task(job)
    task.begin(arguments)
    number = runner.add_running(task)
    try:
        return runner.call(agent, job, number, is_new=True)  # type: ignore[no-any-return]
    except BaseException:
        # No slot holds the task yet, so the tick's own halting would miss it.
        with suppress(ActionError):
            runner.call(agent, job, number, halting=True)
        runner.running.pop(number, None)
        raise


def resume(agent: AgentState, job: ActionNode, number: int) -> Answer:
    runner = runner_of(agent)
    awaited = dict(runner.running[number].context.awaited)
    try:
        return runner.call(agent, job, number)
    except BaseException:
        runner.running[number].context.awaited = awaited  # what this call issued or cancelled is void
        raise


def is_answered(agent: AgentState, number: int) -> bool:
    """Whether this tick has the game's answer to one of a running action's commands."""
    context = runner_of(agent).running[number].context
    return any(id in (agent.results or ()) for id in (*context.awaited, context.last_issued))


def halt(agent: AgentState, job: ActionNode, number: int) -> Answer:
    runner = runner_of(agent)
    awaited = list(runner.running[number].context.awaited.values())
    try:
        return runner.call(agent, job, number, halting=True)
    except BaseException:
        del runner.running[number]
        runner.to_cancel += awaited
        raise


def apply(
    agent: AgentState, answer: Any, job: ActionNode, issued: list[Command], cancelled: list[Command]
) -> tuple[int, int]:
    """Carry out what an action did, in a live tick or a replay. Gives its status and what its slot should hold."""
    status, number, effects, agent.draws, halted, issued_before = answer
    # What it issues while being halted goes first, but never ahead of its own commands from this tick.
    is_clean_up = halted and not any(command.id == issued_before for command in issued[agent.clean_up_commands :])
    for verb, name, value, *rest in effects:
        if verb == "issue":
            command = Command(name, convert(value), rest[0])
            agent.last_command = max(agent.last_command, command.id)
            issued.insert(agent.clean_up_commands if is_clean_up else len(issued), command)
            agent.clean_up_commands += is_clean_up
            agent.note(Issued(command))
        elif verb == "cancel":
            cancel(command := Command(name, convert({**value}), rest[0]), issued, cancelled)
            agent.note(Cancelled(command))
        elif verb == "wrote":
            agent.writes += [(job.node, (name, *path)) for path in value]
        elif rest:  # one entry, by its path
            home, value = (value, MISSING) if verb == "remove" else (verb, value)
            index, path = (slot := job.slots[home][name]).index, tuple(rest)
            if slot in job.memory.edited_in_place and type(agent.kept[index]) is dict:
                agent.kept[index] = Pending(agent.kept[index])
            old, new = (None if one is MISSING else one for one in (entry(agent.kept[index], path), value))
            agent.note(Wrote(home, path_name((name, *path)), old, new))
            agent.kept[index] = with_entry(agent.kept[index], path, value)
        else:
            index = job.slots[verb][name].index
            agent.note(Wrote(verb, name, agent.kept[index], value))
            agent.kept[index] = value
    return status, number if status == _RUNNING else 0
