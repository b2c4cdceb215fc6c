"""Declared memory as the game sees it."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import AbstractContextManager, nullcontext
from sys import getrefcount
from typing import Any

from bt.errors import Error
from bt.hints import suggest
from bt.language.types import ANY, Type
from bt.language.values import MISSING, Misfit, convert, convert_key
from bt.state.changes import Path, path_name, with_entry
from bt.state.tables import TABLES, Pending, whole, writes_between
from bt.state.tracked import Tracked, TrackedTable, Views, detach, is_edited, settle, tracked
from bt.text import brief

NO_LOCK: AbstractContextManager[Any] = nullcontext()


class UnknownKeyError(Error, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Memory(MutableMapping[str, Any]):
    """Values are checked against their types and copied, since the record shares them. A change to a list or a
    table that was read from here is written back."""

    table = TrackedTable
    notes_reads = False
    lock = NO_LOCK
    """A team's, so that no other thread comes between the reading and the writing of an edit."""
    _team: Any = None
    """The team whose memory this is, if any."""

    def __init__(
        self, types: Mapping[str, Type], read: Callable[[str], Any], write: Callable[[str, Any], None], views: Views
    ) -> None:
        self._types, self._read, self._write, self.views = types, read, write, views

    def __getitem__(self, key: str) -> Any:
        self._type(key)
        with self.lock:
            if type(value := Memory.stored(self, key)) in TABLES and (team := self._team):
                return self._team_table(team, key, value)
            return tracked(self, None, key, value)

    def _team_table(self, team: Any, key: str, value: Any) -> Any:
        """A table is handed out as a shallow copy. The last is used again if the game has let go of it."""
        pending = Pending.over(value)
        if pending.table is not team.values.get(key):
            return tracked(self, None, key, value)
        now = team.values.edited.get(key, pending.table)
        view, then = team.spare_tables.pop(key, (None, None))
        unshared = object()
        is_spare = type(view) is self.table and getrefcount(view) == getrefcount(unshared)
        writes = writes_between(then, now) if is_spare else None
        if writes is None or not view.catch_up(self, value, writes + pending.writes()):
            del view  # so that `tracked` finds it only if the game holds it
            view = tracked(self, None, key, value)
        team.spare_tables[key], view._ahead = (view, now), pending
        return view

    def __setitem__(self, key: str, value: Any) -> None:
        if self.views:
            self.settle()
            if is_edited(self.views, key, value):
                return
        self.store(key, self.checked((key,), value))
        if self.views:
            detach(self.views, key)

    def stored(self, key: str) -> Any:
        """The value itself, which must not be changed."""
        if self.views:
            self.settle()
        self.saw(None, key)
        return self.peek(key)

    def peek(self, key: str) -> Any:
        """`stored`, without counting as a read."""
        return self._read(key)

    def saw(self, holder: Tracked | None, *path: Any) -> None:
        """A key, or a part of its value, has been read."""

    def store(self, key: str, value: Any, path: Path = (), relative: bool | None = None) -> None:
        """Keep a checked value at that path into the key. See `Change`; by default it is `relative` if it was read."""
        self._write(key, with_entry(self._read(key), path, value) if path else value)

    def settle(self) -> None:
        settle(self.views)

    def checked(self, path: Path, value: Any) -> Any:
        """A copy of the value that fits at that path, whose first step is a key."""
        try:
            return convert(value, self._type_at(path), "", len(path) - 1)
        except Misfit as misfit:
            raise Error(str(Misfit(misfit.complaint, path_name(path) + misfit.path))) from None

    def checked_entry(self, path: Path, key: Any, value: Any) -> tuple[Any, Any]:
        """The same for an entry of the table at that path, and its key. `MISSING` removes it."""
        kind = self._type_at(path)
        is_record = kind.fields and not kind.item
        if is_record and key not in (kind.fields or ()):
            raise Error(f"{path_name(path)} has no field '{brief(key)}'")
        try:
            key = convert_key(key, kind.key or ANY)
        except Misfit as misfit:
            raise Error(f"{path_name(path)} {misfit.complaint}") from None
        return key, self.checked((*path, key), value) if is_record or value is not MISSING else value

    def __delitem__(self, key: str) -> None:
        raise Error(f"'{key}' is declared by the tree, so it cannot be removed")

    def __contains__(self, key: object) -> bool:
        return key in self._types

    def __iter__(self) -> Iterator[str]:
        return iter(self._types)

    def __len__(self) -> int:
        return len(self._types)

    def __repr__(self) -> str:
        return repr(self.copy())

    def copy(self) -> dict[str, Any]:
        return {key: convert(self.stored(key)) for key in self._types}

    def _type_at(self, path: Path) -> Type:
        kind = self._type(path[0])
        for key in path[1:]:
            kind = kind.item or (kind.fields or {}).get(key, ANY)
        return kind

    def _type(self, key: str) -> Type:
        if key not in self._types:
            raise UnknownKeyError(
                f"there is no memory called '{key}'; {suggest(str(key), self._types) or 'declare it'}"
            )
        return self._types[key]


class TeamMemory(Memory):
    """While an action runs, the keys of its tree are as its tick has them."""

    notes_reads = True

    def __init__(self, team: Any, types: Mapping[str, Type]) -> None:
        self._team, self._types, self.views, self.lock = team, types, team.views, team.lock
        self._values = team.values

    def _ticking(self, key: str) -> Memory | None:
        memory = self._team.acting and self._team.acting.memory("team")
        return memory if memory and key in memory else None

    def peek(self, key: str) -> Any:
        with self.lock:
            return memory.peek(key) if (memory := self._ticking(key)) else self._values[key]

    def stored(self, key: str) -> Any:
        with self.lock:
            return self._values.keep(key, super().stored(key))

    def saw(self, holder: Tracked | None, *path: Any) -> None:
        if self._team.acting:
            with self.lock:  # it may be another thread's action
                if acting := self._team.acting:
                    acting.memory("team").saw(holder, *path)

    def store(self, key: str, value: Any, path: Path = (), relative: bool | None = None) -> None:
        with self.lock:
            if memory := self._ticking(key):
                memory.store(key, whole(value), path, relative)
            elif path and type(table := self._values[key]) is dict:
                self._values.store(key, with_entry(Pending(table), path, value))
            else:
                self._values.store(key, with_entry(self.peek(key), path, value))


def with_new_entries(value: Any, old_start: Any, new_start: Any) -> Any:
    """A table's value, with the entries that an edit has added to its starting value; itself if there are none."""
    if not all(isinstance(one, dict) for one in (value, old_start, new_start)):
        return value
    changed = {}
    for key, start in new_start.items():
        if key not in value:
            if key not in old_start:
                changed[key] = start
        elif (item := with_new_entries(value[key], old_start.get(key), start)) is not value[key]:
            changed[key] = item
    return value | changed if changed else value
