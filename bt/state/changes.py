"""A change to plain data, and making it again on a value that has moved on. Only a `Pending` changes in place."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from bt.language.values import MISSING
from bt.state.tables import TABLES, Edited, Pending, whole, writes_between
from bt.text import brief

Path = tuple[Any, ...]
"""Keys and positions that lead into a value."""


class Change(NamedTuple):
    path: Path
    """The part that was written."""
    before: Any
    after: Any
    """What that part held, or `MISSING`."""
    relative: bool
    """Whether it was worked out from what was there, unlike a plain assignment."""

    @property
    def parts(self) -> list[Path]:
        """What it wrote. A table that was worked out from the old one counts as the entries that differ."""
        before, after = self.before, self.after
        if self.relative and isinstance(before, dict) and isinstance(after, dict):
            return [(*self.path, key) for key in changed_keys(before, after)]
        return [self.path]

    def onto(self, value: Any) -> Any:
        new = rebased(self.before, self.after, entry(value, self.path)) if self.relative else self.after
        return with_entry(value, self.path, new)


def entry(value: Any, path: Path) -> Any:
    """What the path leads to, or `MISSING`."""
    for key in path:
        if type(value) in TABLES:
            value = value.get(key, MISSING)
        else:
            value = value[key] if _has_position(value, key) else MISSING
    return value


def with_entry(value: Any, path: Path, new: Any) -> Any:
    """A copy with that entry replaced, or removed if `new` is `MISSING`. A path that leads nowhere changes nothing.

    A `Pending` is not copied, but written.
    """
    if not path:
        return new
    if not (type(value) in TABLES or _has_position(value, path[0])):
        return value
    copy = value.writable() if type(value) is Pending else value.copy()
    copy[path[0]] = item = with_entry(entry(value, path[:1]), path[1:], new)
    if item is MISSING:
        del copy[path[0]]
    return copy


def path_name(path: Path) -> str:
    """A key of memory and the path into it, as in `stock[wood]`."""
    return f"{path[0]}{''.join(f'[{brief(key)}]' for key in path[1:])}"


def changed_keys(before: dict[Any, Any], after: dict[Any, Any]) -> list[Any]:
    return [key for key in before | after if before.get(key, MISSING) != after.get(key, MISSING)]


def changed_entries(before: Any, after: Any) -> Iterator[Any]:
    """`changed_keys` for tables in any form, at the cost of the writes where those are known. A key may come twice."""
    old, new = Pending.over(before), Pending.over(after)
    writes = known = writes_between(old.table, new.table)
    if writes is None:  # one key is often all that is wanted, and the latest write is likely to give it
        writes = new.table.log.writes[new.table.count - 1 : new.table.count] if type(new.table) is Edited else []
    for key, *_ in chain(old.writes(), new.writes(), writes):
        if old.get(key, MISSING) != new.get(key, MISSING):
            yield key
    if known is None and (before := whole(before)) != (after := whole(after)):
        yield from changed_keys(before, after)


def rebased(before: Any, after: Any, value: Any) -> Any:
    """The value, changed as `before` was: numbers by difference, tables by entry, lists by items added and removed."""
    if value == before:
        return after
    if after == before:
        return value
    sorts = {type(before), type(after), type(value)}
    if sorts <= {int, float}:
        return value + (after - before)
    if sorts == {dict}:
        entries = {
            key: rebased(*(one.get(key, MISSING) for one in (before, after, value)))
            for key in changed_keys(before, after)
        }
        return {key: item for key, item in (value | entries).items() if item is not MISSING}
    if sorts == {list}:
        added, kept = after[:], value[:]
        for item in before:
            if item in added:
                added.remove(item)
            elif item in kept:
                kept.remove(item)
        return kept + added
    return after


def _has_position(value: Any, key: Any) -> bool:
    return isinstance(value, list) and isinstance(key, int) and -len(value) <= key < len(value)
