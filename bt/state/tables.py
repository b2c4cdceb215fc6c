"""Team tables whose entries are written one at a time, at the cost of the entry."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import is_
from typing import Any

from msgspec import Struct

Table = dict[Any, Any]
Write = Sequence[Any]
"""A key and its value; or only the key, of an entry that is removed."""


def apply_writes(table: Table, writes: Iterable[Write]) -> Table:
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
        table, writes = self.base.copy(), self.writes[: self.count]
        try:
            table.update(writes)  # type: ignore[arg-type]
        except ValueError:  # one is a removal
            return apply_writes(table, writes)
        return table


class Pending(Mapping[Any, Any]):
    """A table as a tick has it, with the entries that it has written and the team has yet to take."""

    __slots__ = ("entries", "table")

    def __init__(self, table: Table) -> None:
        self.table, self.entries = table, Table()

    def __getitem__(self, key: Any) -> Any:
        return self.entries[key] if key in self.entries else self.table[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.entries[key] = value

    def __iter__(self) -> Iterator[Any]:
        return iter(self.whole())

    def __len__(self) -> int:
        return len(self.table) + sum(key not in self.table for key in self.entries)

    def whole(self) -> Table:
        return self.table | self.entries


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
            return value.whole()
        self._private.discard(name)
        return value

    def snapshot(self) -> dict[str, Any]:
        self._private.clear()
        return dict(self)

    def store(self, name: str, value: Any, keys: Sequence[Any] = ()) -> None:
        """Given the `keys` in which a table is thought to differ from the last, the record keeps only those."""
        old = self.get(name)
        if type(value) is Pending and value.table is old:
            self.write(name, [*value.entries.items()])
        elif keys and (writes := _writes_between(old, value, keys)):
            self.write(name, writes)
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


def _writes_between(old: Any, new: Any, keys: Sequence[Any]) -> list[Write]:
    """Writes to those keys that turn one table into the other, order and all; none if there are no such."""
    if type(old) is not dict or type(new) is not dict:
        return []
    writes: list[Write] = [(key, new[key]) if key in new else (key,) for key in keys]
    table = apply_writes(old.copy(), writes)
    return writes if list(table) == list(new) and all(map(is_, table.values(), new.values())) else []
