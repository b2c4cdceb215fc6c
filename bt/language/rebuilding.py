"""Rebuilding a game's values for msgspec, which refuses enums, NumPy's numbers, sets, vectors and named tuples."""

import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set, ValuesView
from functools import cached_property
from numbers import Number
from operator import call, countOf, getitem
from typing import Any

import msgspec

from bt.language import limits
from bt.language.types import Type
from bt.language.values import SCALARS, field_getter, is_like_list, simplifier

_SINGLES = SCALARS - {type(None)}
_FEWEST_ROWS = 8
"""From so many records on, it is quicker to go a field at a time."""
_this_value = threading.local()
"""Its `room` is how many more items there may be."""


class Rebuilder(dict[type, Callable[[Any], Any]]):
    """For one declared type, the function for each class of value. It raises on what only `convert` can judge."""

    def __init__(self, kind: Type) -> None:
        self._kind = kind
        self._names = [] if kind.item else list(kind.fields or ())

    def rebuilt(self, value: Any) -> Any:
        _this_value.room = limits.VALUE_SIZE
        _take_room(self._kind.fixed_size)
        return self[type(value)](value)

    def __missing__(self, sort: type) -> Callable[[Any], Any]:
        if len(self) > 1000:
            self.clear()
        return self.setdefault(sort, self._function(sort))

    def _function(self, sort: type) -> Callable[[Any], Any]:
        kind = self._kind
        if kind.scalar or sort is type(None):
            return simplifier(sort, kind.form) or (sort if sort in _SINGLES else lambda value: value)
        if self._names and not issubclass(sort, str | Number | list):
            row, parts, names = self._row, self._parts, self._names
            get = field_getter(sort)(*names, *([] if names[1:] else names))  # for a lone name it gives no tuple
            return lambda value: row(*map(call, map(getitem, parts, map(type, given := get(value))), given))
        if kind.key and issubclass(sort, Mapping):
            return self._table
        can_be_read_again = issubclass(sort, Sequence | Set | ValuesView) or hasattr(sort, "tolist")
        if kind.form == "list" and is_like_list(sort) and can_be_read_again:
            return self._set if issubclass(sort, set | frozenset) else self._list
        raise TypeError

    @cached_property
    def _row(self) -> Any:
        return msgspec.defstruct("Row", self._names, gc=False)

    @cached_property
    def _parts(self) -> "list[Rebuilder]":
        kind = self._kind
        inside = (kind.key, kind.item) if kind.item else (kind.fields or {}).values()
        return [Rebuilder(one) for one in inside if one]

    def _each(self, values: Collection[Any]) -> Iterator[Any]:
        if len(values) < _FEWEST_ROWS or countOf(map(type, values), sort := type(next(iter(values)))) < len(values):
            return map(call, map(self.__getitem__, map(type, values)), values)
        function = self[sort]
        if not self._names or sort is type(None):
            return map(function, values)
        columns = ([*map(get, values)] for get in map(field_getter(sort), self._names))
        return map(self._row, *map(Rebuilder._each, self._parts, columns))

    def _list(self, items: Collection[Any]) -> list[Any]:
        part = self._parts[-1]
        _take_room(len(items) * (1 + part._kind.fixed_size))
        return [*part._each(items)]

    def _table(self, table: Any) -> dict[Any, Any]:
        keys, items = zip(*type(table).items(table), strict=True) if table else ((), ())
        return dict(zip(self._parts[0]._each(keys), self._list(items), strict=True))

    def _set(self, items: Collection[Any]) -> list[Any]:
        if not _SINGLES.issuperset(map(type, items := self._list(items))):
            raise TypeError
        return sorted(items, key=repr)


def _take_room(items: int) -> None:
    _this_value.room -= items
    if _this_value.room < 0:
        raise OverflowError
