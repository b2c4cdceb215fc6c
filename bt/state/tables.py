"""Team tables whose entries are written one at a time, at the cost of the entry."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

Table = dict[Any, Any]
Write = Sequence[Any]
"""A key and its value; or only the key, of an entry that is removed."""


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


class Edited(Struct, gc=False):
    """A table at one moment, for the record: an earlier table, and the first `count` of the writes to it since."""

    base: Table
    writes: list[Write]
    """Later moments add to this list."""
    count: int

    def table(self) -> Table:
        return apply_writes(self.base.copy(), self.writes[: self.count])

    def writes_since(self, earlier: "Edited") -> list[Write] | None:
        """None if that is no earlier moment of this table."""
        is_earlier = earlier.base is self.base and (earlier.writes is self.writes or not earlier.count)
        return self.writes[earlier.count : self.count] if is_earlier else None


class Pending(Mapping[Any, Any]):
    """A table as a tick has it, with the writes that the team has yet to take. Its holder changes it in place."""

    __slots__ = ("entries", "removed", "table")

    def __init__(self, table: Table) -> None:
        self.table = table
        self.entries: Table = {}
        self.removed: Table = {}
        """Its keys were removed before any of the `entries` were written."""

    @staticmethod
    def over(table: "Table | Pending") -> "Pending":
        """One that can be written without changing the table."""
        if not isinstance(table, Pending):
            return Pending(table)
        copy = Pending(table.table)
        copy.entries, copy.removed = table.entries.copy(), table.removed.copy()
        return copy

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
    """The value, with a plain table in place of a `Pending`."""
    return value.whole() if type(value) is Pending else value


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
        self._private.discard(name)
        return value

    def snapshot(self) -> dict[str, Any]:
        self._private.clear()
        return dict(self)

    def store(self, name: str, value: Any) -> None:
        if type(value) is Pending and value.table is self.get(name):
            self.write(name, value.writes())
        else:
            self[name] = self.keep(name, value)
            self._private.discard(name)
            self.edited.pop(name, None)

    def write(self, name: str, writes: list[Write]) -> None:
        last = self.edited.get(name)
        # A new base for as many writes as it has entries keeps both the writes and a replay cheap.
        if last is None or last.count > len(last.base) + 64:
            last = Edited(self.keep(name, self[name]), [], 0)
        if self.ticks or name not in self._private:
            self[name] = self[name].copy()
            self._private.add(name)
        apply_writes(self[name], writes)
        last.writes += writes
        self.edited[name] = Edited(last.base, last.writes, last.count + len(writes))
