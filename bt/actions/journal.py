"""What actions write in a tick, and how much of that stands if the tick fails.

An error undoes a tick, but not Python's progress: an action that has ended will not clean up again. So a key that
its ending wrote keeps all that the action wrote to it in the tick, made again on the value from before the tick.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from bt.language.types import Type
from bt.language.values import Misfit, convert
from bt.state.changes import Change, with_entry
from bt.state.tables import whole


class Write(NamedTuple):
    run: int
    """The number of the action's run."""
    name: str
    type: Type
    change: Change
    """As the action meant it, even if it yielded to a branch that took over."""
    unwinding: bool
    """Whether the action was handling an exception."""


class Journal:
    def __init__(self) -> None:
        self.tick = -1
        self.writes: list[Write] = []
        self.endings: set[tuple[int, str]] = set()
        """Each run that has ended, with each key that its ending wrote."""
        self.undone: set[int] = set()
        """The runs whose writes an error has kept out of memory."""

    def clear(self) -> None:
        self.writes.clear()
        self.endings.clear()
        self.undone.clear()

    def undone_values(self, run: int, read: Callable[[str], Any]) -> dict[str, Any]:
        """An action that is halted by an error still sees what it wrote."""
        return _redone((write for write in self.writes if write.run == run), read)

    def roll_back(self, read: Callable[[str], Any]) -> dict[str, Any]:
        """The values that stand, given those from before the tick."""
        values = _redone((write for write in self.writes if write[:2] in self.endings), read)
        self.undone.update(write.run for write in self.writes)
        self.writes = [write for write in self.writes if write[:2] not in self.endings]
        return values


def _redone(writes: Iterable[Write], read: Callable[[str], Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for _, name, kind, change, _ in writes:
        value = values[name] if name in values else whole(read(name))
        try:
            values[name] = convert(change.onto(value), kind)
        except Misfit:  # a difference took a number out of its range
            values[name] = with_entry(value, change.path, change.after)
    return values
