"""Declared types as msgspec sees them. It copies the usual values several times as fast as `convert`."""

import math
import sys
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from gc import is_tracked
from itertools import chain
from numbers import Number
from operator import length_hint
from typing import Annotated, Any, Literal

import msgspec

from bt.language import limits
from bt.language.rebuilding import Rebuilder
from bt.language.types import NUMBER, Type
from bt.language.values import SCALARS, WHOLE, convert, field_getter

_LISTS = frozenset({list, tuple})
_TABLES = frozenset({dict, defaultdict, Counter})
_records: set[type] = set()
"""Classes lately found to be usual for a record."""


class _Unusual:
    """No value is one, so all are left to `convert`."""


class Schema:
    """What msgspec needs to copy values of a type, and a check for those that it would copy unlike `convert`."""

    def __init__(self, kind: Type, depth: int = 0, made: "dict[tuple[Type, int], Schema] | None" = None) -> None:
        made = {} if made is None else made

        def inner(part: Type) -> Schema:
            if (part, depth) not in made:
                made[part, depth] = Schema(part, depth + 1, made)
            return made[part, depth]

        self._kind = kind
        self._item: Schema | None = None
        self._nested: list[tuple[str, Schema]] = []
        self._width = len(kind.fields or ())
        annotation: Any
        if kind.scalar or kind.form == "any":
            annotation = _scalar(kind)
        elif depth == limits.VALUE_DEPTH or (kind.key and (kind.key.optional or kind.key.form not in ("text", "int"))):
            annotation = _Unusual
        elif kind.item:
            item = inner(kind.item)
            self._item = None if kind.item.scalar else item
            annotation = dict[_scalar(kind.key), item.annotation] if kind.key else list[item.annotation]  # type: ignore[misc, name-defined]
        else:
            fields = {name: inner(field) for name, field in (kind.fields or {}).items()}
            self._nested = [(name, field) for name, field in fields.items() if not field._kind.scalar]
            annotation = msgspec.defstruct("Record", [(name, one.annotation) for name, one in fields.items()], gc=False)
        inside = [self._item] if self._item else [field for _, field in self._nested]
        self.has_keys: bool = bool(kind.key) or any(one.has_keys for one in inside)
        rows = self._item if kind.form == "list" else None
        self.row_width: int = rows._width if rows and not rows._nested else 0
        """If it is a list of records that hold only single values, how many each holds."""
        self.is_flat = not inside or bool(self.row_width)
        """Whether it is such a list, or itself holds only single values."""
        self.annotation: Any = annotation | None if kind.optional else annotation
        self._classes = {"any": SCALARS, "list": _LISTS}.get(kind.form, _TABLES if kind.item else _records)

    def flatness_test(self) -> Callable[[Any], object]:
        """For a flat type: a test that gives `False`, or raises, for any value that may nest deeper than is declared.

        For a list's type it must be given a list. The collector tracks any dict that holds more than single values;
        from Python 3.14, it tracks them all.
        """
        if self._kind.form != "list":
            return lambda value: not is_tracked(value)
        if self.row_width:
            return lambda rows: not any(map(is_tracked, rows))
        if self._kind.is_texts:
            return ",".join
        return lambda singles: SCALARS.issuperset(map(type, singles))

    def _room_after(self, values: Sequence[Any], room: int) -> int:
        """Counts their items, nested ones included. It raises if they are too many, or one is of an unusual class.

        msgspec would leave a set unsorted, say, and would go round a mapping's own `__getitem__`.
        """
        kind = self._kind
        if kind.optional:
            values = [value for value in values if value is not None]
        if not self._classes.issuperset(map(type, values)):
            if self._classes is not _records:
                raise TypeError
            _admit({*map(type, values)})
        room -= sum(map(len, values)) if kind.item else len(values) * self._width
        if room < 0:
            raise OverflowError
        if self._item:
            items = chain.from_iterable(map(dict.values, values) if kind.key else values)
            return self._item._room_after([*items], room)
        for name, field in self._nested if values else ():
            get = field_getter(type(values[0]))
            room = field._room_after([*map(get(name), values)], room)
        return room

    @cached_property
    def _holder(self) -> Any:
        """msgspec works an annotation out on every call, but a Struct's only once."""
        return msgspec.defstruct("Holder", [("value", self.annotation)], array_like=True, gc=False)

    def copier(self) -> Callable[[Any], Any]:
        """A function that makes a checked copy, with Structs for records. It raises on anything unusual.

        Enum members that are text, and whole numbers past 64 bits, are still in the copy: encoding deals with those.
        """
        convert, holder, classes, rows = msgspec.convert, self._holder, self._classes, self._item
        most, are_records = limits.VALUE_SIZE // (1 + self.row_width), _records.issuperset

        def copy_any(value: Any) -> Any:
            self._room_after((value,), limits.VALUE_SIZE)
            return convert((value,), holder, from_attributes=True).value

        def copy_rows(value: Any) -> Any:
            usual = type(value) is list and len(value) <= most and are_records(map(type, value))
            return convert((value,), holder, from_attributes=True).value if usual else copy_any(value)

        def copy_singles(value: Any) -> Any:
            usual = type(value) in classes and len(value) <= most
            return convert((value,), holder).value if usual else copy_any(value)

        def copy_record(value: Any) -> Any:
            return convert((value,), holder, from_attributes=True).value if type(value) in _records else copy_any(value)

        # The commonest shapes need no walk.
        if self.row_width:
            return copy_rows
        if self._kind.item and not rows:
            return copy_singles
        return copy_record if self._width and not self._kind.item and not self._nested else copy_any

    @cached_property
    def _rebuilder(self) -> Rebuilder:
        return Rebuilder(self._kind)

    def copy_unusual(self, value: Any) -> Any:
        """A slower copier, which takes more sorts of value."""
        return msgspec.convert((self._rebuilder.rebuilt(value),), self._holder, from_attributes=True).value


def _admit(classes: set[type]) -> None:
    for sort in classes - _TABLES - {OrderedDict}:
        if hasattr(sort, "__getitem__") or issubclass(sort, Mapping | Number | None):
            raise TypeError
    if len(_records) > 1000:
        _records.clear()
    _records.update(classes)


def _scalar(kind: Type) -> Any:
    if kind.form == "any":
        return _scalar(NUMBER) | bool | str | None
    if kind.form == "text":
        return Literal[kind.members] if kind.members else str
    if not kind.numeric:
        return bool
    low, high = kind.low, kind.high
    whole: Any = int
    if low is not None or high is not None:
        whole = Annotated[
            int, msgspec.Meta(ge=None if low is None else math.ceil(low), le=None if high is None else math.floor(high))
        ]
    if kind.form == "int":
        return whole
    largest = sys.float_info.max
    finite = msgspec.Meta(ge=-largest if low is None else low, le=largest if high is None else high)
    return whole | Annotated[float, finite]


_Single: Any = Annotated[int, msgspec.Meta(ge=-WHOLE, le=WHOLE - 1)] | Annotated[float, msgspec.Meta(ge=-9e18, le=9e18)]
_Single |= bool | str | None
_Rows = msgspec.defstruct("Rows", [("value", list[_Single | list[_Single] | dict[str, _Single]])], array_like=True)


def copy_texts(texts: list[str]) -> Any:
    return texts[:] if len(texts) <= limits.VALUE_SIZE else convert(texts)


def copy_for_game(value: Any) -> Any:
    """`convert` for a value from inside a tree, which is plain data already."""
    if type(value) is list and value:
        with suppress(msgspec.ValidationError):
            if len(value) + sum(map(length_hint, value)) <= limits.VALUE_SIZE:
                return msgspec.convert((value,), _Rows).value  # type: ignore[attr-defined]
    return convert(value)
