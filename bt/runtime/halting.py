"""Halting an agent outside a tick, or after a tick that raised an error."""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

from py_trees.common import Status

from bt.errors import TickError
from bt.explain.faults import diagnose
from bt.lowering.program import values_of
from bt.lowering.shapes import Slot, Wrapper
from bt.plan import Command, Plan
from bt.replay.page import Fault, Page
from bt.runtime.compiled import CompiledTree
from bt.state.agent_state import AgentState
from bt.state.mailboxes import Message
from bt.state.tables import whole


def halt_running(
    agent: AgentState,
    tree: CompiledTree,
    issued: list[Command],
    cancelled: list[Command],
    spare: Container[Slot] = (),
    *,
    failed: bool = False,
    standing: Mapping[str, Any] = {},
) -> Exception | None:
    """Halt all but the `spare` slots, adding to the two lists. Gives the error of a clean-up that failed.

    `standing` is memory that the tick which `failed` leaves as it wrote it.
    """
    agent.outbox, agent.steps = [one for one in agent.from_finally if isinstance(one, Message)], 0
    agent.answers, agent.writes = [], []  # what halting asks is no part of any tick
    agent.end_page()
    with agent.team.lock, _team_memory(agent, tree):
        slots = tree.program.blackboard | tree.program.team if failed else {}
        for name, value in standing.items():
            agent.kept[slots[name].index] = value
        if agent.runner and failed:
            journal = agent.runner.current_journal()
            journal.writes = [one for one in journal.writes if one.name not in standing or one.run in journal.undone]
            for name, value in journal.roll_back(_memory(tree, agent.kept).get).items():
                agent.kept[slots[name].index] = value
        error = tree.halter(agent, issued, cancelled, spare)
        if agent.outbox:
            agent.team.mailboxes.deliver(agent.outbox)
    agent.from_finally, agent.batch = (), ()
    if agent.runner:
        cancelled += [command for command in agent.runner.to_cancel if command not in issued]
        agent.runner.to_cancel = []
        agent.runner.journal.clear()
    agent.progress = tree.program.idle[:]
    return error


def abort(
    agent: AgentState,
    tree: CompiledTree,
    page: Page,
    error: BaseException,
    issued: list[Command],
    cancelled: list[Command],
    kept: list[Any],
) -> NoReturn:
    """Put memory back to `kept`, halt the agent, note the fault on its page, and raise it in the tree's terms."""
    number = agent.next_tick
    agent.end_batch()
    standing = _standing(agent, tree, kept)
    agent.kept, before = kept, _memory(tree, kept)
    # The page's first tick may have been handed commands from before; those are not this tick's to drop.
    owed = [command for command in page.issued if number == page.first]
    earlier = list(issued)
    spared = [one for n, one in enumerate(issued) if n < agent.clean_up_commands or one in agent.from_finally]
    halt_running(agent, tree, issued, cancelled, failed=True, standing=standing)
    changed = {name: whole(value) for name, value in _memory(tree, kept).items() if value is not before[name]}
    clean_up_commands = [*owed, *(one for one in spared if one not in owed)]
    clean_up_commands += [command for command in issued if command not in earlier]
    agent.latest = plan = Plan(Status.FAILURE, (), tuple(cancelled))
    page.fault = Fault(number, "interrupted", plan.cancelled, changed)
    if not isinstance(error, Exception):
        agent.next_tick += 1
        agent.owed = tuple(clean_up_commands), plan.cancelled
        raise error
    agent.owed = tuple(clean_up_commands), ()
    replayer, so_far = tree.replayer, page.up_to(number + 1)
    tick = replayer.finish(agent.id, so_far, replayer.skim(agent.id, so_far, checked=False)[-1])
    place, message, values = diagnose(error, tick)
    failure = TickError(message, plan, place, values)
    page.fault.message = str(failure)
    agent.next_tick += 1
    try:
        raise failure from error.__cause__ or error
    finally:
        del failure  # or its traceback would keep the agent in a cycle


def _standing(agent: AgentState, tree: CompiledTree, kept: list[Any]) -> dict[str, Any]:
    """A `finally` runs once, error or not. So a key that it writes keeps all the tick's writes, and counts add up."""
    before, program = _memory(tree, kept), tree.program
    written = {name: value for name, value in _memory(tree, agent.kept).items() if value is not before[name]}
    if not (written and program.routines):
        return {}
    names = {path[0] for node, path in agent.writes if path and node.cleans_up_for}
    for shape in program.shapes:
        if isinstance(shape, Wrapper) and shape.hold and agent.progress[shape.hold.index] and shape.hold.node:
            due = (node for one in shape.hold.node.attached for node in one.walk())
            names.update(variable.name for node in due for part in node.parts for variable in part.writes)
    return {name: value for name, value in written.items() if name in names}


@contextmanager
def _team_memory(agent: AgentState, tree: CompiledTree) -> Iterator[None]:
    """As a tick does, take a working copy of it, and give back what changed."""
    team, slots = agent.team.blackboard, tree.program.team if agent.runner or tree.program.routines else {}
    before = {name: team.stored(name) for name in slots}
    for name, slot in slots.items():
        agent.kept[slot.index] = before[name]
    yield
    for name, slot in slots.items():
        if agent.kept[slot.index] is not before[name]:
            team.store(name, agent.kept[slot.index])


def _memory(tree: CompiledTree, kept: list[Any]) -> dict[str, Any]:
    return values_of(tree.program.blackboard | tree.program.team, kept)
