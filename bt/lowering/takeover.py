"""Clean-up does not undo the branch that took over.

A new branch runs before the old one is halted. So a tree that can have clean-up logs each tick's writes in
`$agent.writes`, for the clean-up to yield to. A branch that fails has taken over from nothing, and logs that as a
write of no key.
"""

from collections.abc import Callable
from typing import Any

from bt.language.definition import Node
from bt.lowering.shapes import Loop, OneAtATime, Sequence, Shape, Wrapper
from bt.state.agent_state import AgentState
from bt.state.changes import Change, Path, entry, with_entry
from bt.state.tables import whole


def taken(agent: AgentState, shape_of: Callable[[Node], Shape], halted: Node, name: str) -> list[Path]:
    """The parts of that key which were written, in this tick, by a branch that is taking over from the node."""
    failed = {node: position for position, (node, path) in enumerate(agent.writes) if not path}

    def took_over(writer: Node, position: int) -> bool:
        new, old = next(
            (pair for pair in zip(writer.path, halted.path, strict=False) if pair[0] != pair[1]), (None, None)
        )
        if not (new and new.parent):
            return False
        shape = shape_of(new.parent)
        while isinstance(shape, Wrapper | Loop) and not shape.child.node:
            shape = shape.child
        if isinstance(shape, Sequence):  # its earlier steps only lead up to the halted one, unless one runs again
            running = (shape_of(step).running for step in new.parent.children if step is not old)
            return any(slot and agent.progress[slot.index] for slot in running)
        return isinstance(shape, OneAtATime) and position > failed.get(new, -1)

    writes = enumerate(agent.writes)
    return [path[1:] for position, (node, path) in writes if path[:1] == (name,) and took_over(node, position)]


def yielding(change: Change, paths: list[Path]) -> Any:
    """What a clean-up's change leaves at its path, given the parts that are `taken`."""
    value, depth = change.after, len(change.path)
    for path in () if change.relative else paths:
        if path[:depth] == change.path[: len(path)]:
            value = with_entry(value, rest := path[depth:], new := entry(change.before, rest))
            if entry(value, rest) is not new:  # the table that held it is gone
                return change.before
    return value


def assigned(agent: AgentState, shape_of: Callable[[Node], Shape], halted: Node, name: str, change: Change) -> Any:
    """What a plain assignment by the node's `finally` leaves at its path."""
    return yielding(change._replace(before=whole(change.before)), taken(agent, shape_of, halted, name))
