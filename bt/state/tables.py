"""Team tables whose entries are written one at a time, at the cost of the entry."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from threading import Lock
from typing import Any

from msgspec import Struct

Table = dict[Any, Any]
Write = Sequence[Any]
"""A key and its value; or only the key, of an entry that is removed."""
_FEW = 64
_INDEXING = Lock()


def apply_writes(table: Table, writes: list[Write]) -> Table:
    try:
        dict.update(table, writes)  # type: ignore[arg-type]
    except ValueError:  # one is a removal; making those before it again changes nothing
        for write in writes:
            if len(write) == 2:
                dict.__setitem__(table, *write)
            else:
                dict.pop(table, write[0], None)
    return table


class Log:
    """A table, and the writes to it since."""

    __slots__ = ("__weakref__", "_positions", "_sizes", "base", "writes")

    def __init__(self, base: Table, writes: list[Write]) -> None:
        self.base, self.writes = base, writes
        self._positions: dict[Any, list[int]] = {}
        self._sizes = [len(base)]
        """How many entries there were after each number of writes, as far as anyone has asked."""

    def size(self, count: int) -> int:
        if count >= len(self._sizes):
            with _INDEXING:
                for position in range(len(self._sizes) - 1, count):
                    write = self.writes[position]
                    earlier = self._positions.setdefault(write[0], [])
                    was_there = len(self.writes[earlier[-1]]) == 2 if earlier else write[0] in self.base
                    earlier.append(position)
                    self._sizes.append(self._sizes[-1] + (len(write) == 2) - was_there)
        return self._sizes[count]

    def entry(self, key: Any, count: int) -> Any:
        self.size(count)
        if not (earlier := bisect_left(positions := self._positions.get(key, ()), count)):
            return self.base[key]
        if len(write := self.writes[positions[earlier - 1]]) == 1:
            raise KeyError(key)
        return write[1]


class Edited(Struct, gc=False):
    """A table at one moment, for the record: as it was after so many writes. It can be read without being built."""

    log: Log
    count: int

    def __getitem__(self, key: Any) -> Any:
        return self.log.entry(key, self.count)

    def __len__(self) -> int:
        return self.log.size(self.count)

    def copy(self) -> Table:
        return apply_writes(self.log.base.copy(), self.log.writes[: self.count])

    def __contains__(self, key: object) -> bool:
        return key in Pending(self)


class Pending(Mapping[Any, Any]):
    """A table as a tick has it, with the writes that the team has yet to take. Its holder changes it in place."""

    __slots__ = ("entries", "frozen", "removed", "table")

    def __init__(self, table: Table | Edited) -> None:
        self.table, self.frozen = table, False
        self.entries: Table = {}
        self.removed: Table = {}
        """Its keys were removed before any of the `entries` were written."""

    @staticmethod
    def over(table: "Table | Edited | Pending") -> "Pending":
        """One that can be written without changing the table."""
        if not isinstance(table, Pending):
            return Pending(table)
        copy = Pending(table.table)
        copy.entries, copy.removed = table.entries.copy(), table.removed.copy()
        return copy

    def writable(self) -> "Pending":
        """Itself, unless it is `frozen` because a team holds it, as in a replay."""
        return Pending.over(self) if self.frozen else self

    def __getitem__(self, key: Any) -> Any:
        return (self.entries if key in self.entries or key in self.removed else self.table)[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.entries[key] = value

    def __delitem__(self, key: Any) -> None:
        self.entries.pop(key, None)
        self.removed[key] = None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.whole())

    def __len__(self) -> int:
        return len(self.table) + sum((key in self.entries) - (key in self.table) for key in self.entries | self.removed)

    def whole(self) -> Table:
        return apply_writes(self.table.copy(), self.writes())

    def writes(self) -> list[Write]:
        return [*zip(self.removed), *self.entries.items()] if self.removed else [*self.entries.items()]


TABLES = frozenset({dict, Pending})


def whole(value: Any) -> Any:
    """The value, with a plain table in place of a `Pending` or an `Edited`."""
    return value.whole() if type(value) is Pending else value.copy() if type(value) is Edited else value


def borrow(value: Any) -> Any:
    """A team's value, as one that will not change in this tick."""
    return Pending.over(value) if type(value) is Pending else value


def writes_between(earlier: Any, later: Any) -> list[Write] | None:
    """What makes the one value the other; None unless that is known to be these entries of a table."""
    if earlier is later:
        return []
    if type(later) is not Edited:
        return None
    if earlier is later.log.base:
        return later.log.writes[: later.count]
    is_earlier = type(earlier) is Edited and earlier.log is later.log and earlier.count <= later.count
    return later.log.writes[earlier.count : later.count] if is_earlier else None


class Values(dict[str, Any]):
    """A team's memory. A value never changes in place, except for a table that nobody else has been let keep."""

    __slots__ = ("_private", "edited", "ticks")

    def __init__(self, *values: Any) -> None:
        super().__init__(*values)
        self.edited: dict[str, Edited] = {}
        """What a record keeps in place of each table that has been written by entry."""
        self._private: set[str] = set()
        self.ticks = 0
        """How many are under way, and so are looking at the tables."""

    def keep(self, name: str, value: Any) -> Any:
        """What the key holds, or a tick's copy of that, as a value that will not change."""
        if type(value) is Pending:
            return whole(value)
        if value is self.get(name):
            self._private.discard(name)
        return value

    def built(self, name: str) -> Any:
        """The same for a tick that cannot use a `Pending`."""
        self[name] = value = self.keep(name, self[name])
        return value

    def recorded(self) -> dict[str, Any]:
        """A snapshot that costs no table a copy."""
        return self | self.edited

    def snapshot(self) -> dict[str, Any]:
        self._private.clear()
        return dict(self)

    def store(self, name: str, value: Any) -> None:
        if type(value) is Pending and value.table is self.get(name):
            self.write(name, value.writes())
            return
        value = Pending(value) if type(value) is Edited else value
        if type(value) is Pending and type(value.table) is Edited and len(value.entries) + len(value.removed) < _FEW:
            self[name], value.frozen = value, True  # it is from a record, and need never be built
        else:
            self[name] = whole(value)
        self._private.discard(name)
        self.edited.pop(name, None)

    def take_up(self, recorded: dict[str, Any]) -> None:
        """Be as a recorded tick found it."""
        self._private.clear()
        self.update(recorded)
        for name, value in recorded.items():
            if type(value) is Edited:
                self.store(name, value)

    def write(self, name: str, writes: list[Write]) -> None:
        last = self.edited.get(name)
        # A new base for as many writes as it has entries keeps both the writes and a replay cheap.
        if last is None or last.count > len(last.log.base) + _FEW:
            last = Edited(Log(self.keep(name, self[name]), []), 0)
        if self.ticks or name not in self._private:
            self[name] = self[name].copy()
            self._private.add(name)
        apply_writes(self[name], writes)
        last.log.writes += writes
        self.edited[name] = Edited(last.log, last.count + len(writes))
