"""The types of values, and which fit which."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property, reduce
from math import ceil, floor
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bt.language import limits
from bt.text import fingerprint, listing, show

Form = Literal["any", "none", "bool", "int", "number", "text", "list", "table"]


class Type(Struct, frozen=True, eq=False, dict=True):
    form: Form
    name: str = ""
    """Of a declared enum or record type."""
    optional: bool = False
    members: tuple[str, ...] | None = None
    """The texts that it can be, where known."""
    item: "Type | None" = None
    """Of a list, or of a table's values. A table with `fields` and no `item` is a record."""
    key: "Type | None" = None
    fields: "Mapping[str, Type] | None" = None
    low: float | None = None
    high: float | None = None
    about: Mapping[str, str] | None = None
    """A line about each of a declared record's fields."""

    def __str__(self) -> str:
        if self.name:
            text = self.name
        elif self.form == "list":
            text = f"list[{self.item}]"
        elif self.form == "table" and self.item is None:
            text = f"a record of {listing(self.fields or ())}"
        else:
            text = self.form
        if self.low is not None:
            text += f" from {show(self.low)}"
        if self.high is not None:
            text += f"{' up' if self.low is None else ''} to {show(self.high)}"
        return f"{text} or none" if self.optional else text

    @property
    def numeric(self) -> bool:
        return self.form in ("int", "number")

    @property
    def scalar(self) -> bool:
        return self.form not in ("any", "list", "table")

    @property
    def is_texts(self) -> bool:
        """Whether it is surely a list that holds only text."""
        return self.form == "list" and self.element.form == "text" and not (self.optional or self.element.optional)

    @cached_property
    def member_set(self) -> frozenset[str]:
        return frozenset(self.members or ())

    @cached_property
    def usual_numbers(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """Bounds within which a whole number, and a float, surely fit. Each is of the sort that compares quickest."""
        low = -9e18 if self.low is None else max(-9e18, min(self.low, 9.1e18))
        high = 9e18 if self.high is None else min(9e18, max(self.high, -9.1e18))
        wholes = (ceil(low), floor(high)) if self.form in ("int", "number", "any") else (1, 0)
        return wholes, (low, high) if self.form in ("number", "any") else (1, 0)

    @cached_property
    def structure(self) -> str:
        """The same for types that are declared alike, in any tree and under any name."""
        parts = [("", self.key), ("", self.item), *(self.fields or {}).items()]
        inner = [(name, part.structure) for name, part in parts if part]
        return fingerprint(self.form, self.optional, self.name and self.members, self.low, self.high, inner)

    @cached_property
    def open(self) -> bool:
        """Whether some part of it could be anything."""
        parts = [self.item] if self.item else (self.fields or {}).values()
        return self.form == "any" or any(part.open for part in parts)

    @cached_property
    def fixed_size(self) -> int:
        """For a record, its fields and those of the records inside it."""
        return 0 if self.item else sum(1 + field.fixed_size for field in (self.fields or {}).values())

    @cached_property
    def levels(self) -> int:
        """How deep its lists and tables may nest. A record of single values does not count, as its size is fixed."""
        if self.form == "any":
            return limits.VALUE_DEPTH + 1
        parts = [self.item] if self.item else [one for one in (self.fields or {}).values() if not one.scalar]
        return max((1 + part.levels for part in parts), default=0)

    @property
    def element(self) -> "Type":
        """What a loop over it yields: a list's items, or a table's keys."""
        return (self.key if self.form == "table" else self.item) or ANY

    def or_none(self) -> "Type":
        return self if self.form in ("any", "none") else replace(self, optional=True)

    def accepts(self, other: "Type", *, surely: bool = False, keys: bool = True) -> bool:
        """Whether a value of the other type can fit this one, or `surely` does; a table's `keys` count only then."""
        if self.form == "any" or self is other:
            return True
        if other.form == "any":
            return not surely
        if other.form == "none":
            return self.optional or self.form == "none"
        if surely and other.optional and not self.optional:
            return False
        if self.numeric and other.numeric:
            bounded = self.low is not None or self.high is not None
            return not surely or not (bounded or (self.form, other.form) == ("int", "number"))
        if self.form != other.form:
            return False
        if self.members is not None and self.name:
            if other.members is None:
                return not surely
            return (all if surely else any)(member in self.member_set for member in other.members)
        if self.form == "table" and self.item is None:
            return self._accepts_record(other, surely)
        if surely and keys and self.key:
            given = other.key or Type("text", members=tuple(other.fields or ()))
            if not self.key.accepts(given, surely=True):
                return False
        inner = [other.item] if other.item else (other.fields or {}).values()
        return self.item is None or all(self.item.accepts(item, surely=surely, keys=keys) for item in inner)

    def _accepts_record(self, other: "Type", surely: bool) -> bool:
        if other.fields is self.fields or other.fields is None or self.fields is None:
            return other.fields is self.fields or not surely
        return not surely and all(
            name in other.fields and field.accepts(other.fields[name]) for name, field in self.fields.items()
        )


ANY, NONE, BOOL, INT, NUMBER, TEXT = map(Type, ("any", "none", "bool", "int", "number", "text"))  # type: ignore[arg-type]
LIST, TABLE = Type("list", item=ANY), Type("table", item=ANY, key=ANY)


def list_of(item: Type) -> Type:
    return Type("list", item=item)


def table_of(fields: Mapping[object, Type]) -> Type:
    """A table whose keys are known."""
    keys = join(map(type_of, fields))
    named = {key: field for key, field in fields.items() if isinstance(key, str)}
    return Type("table", item=join(fields.values()), key=keys, fields=named or None)


def type_of(value: object) -> Type:
    match value:
        case None:
            return NONE
        case bool():
            return BOOL
        case int():
            return INT
        case float():
            return NUMBER
        case str():
            return Type("text", members=(value,))
        case list():
            return list_of(join(map(type_of, value)))
        case dict():
            return table_of({key: type_of(item) for key, item in value.items()})
    return ANY


def join(types: Iterable[Type]) -> Type:
    """The narrowest type that holds them all."""
    return reduce(_either, list(types) or [ANY])


def _either(one: Type, other: Type) -> Type:
    if one is other:
        return one
    if "none" in (one.form, other.form):
        return (other if one.form == "none" else one).or_none()
    optional = one.optional or other.optional
    if one.form != other.form:
        return replace(NUMBER, optional=optional) if one.numeric and other.numeric else ANY
    name = one.name if one.name == other.name else ""
    members = None
    if one.members and other.members and len(one.members) < 200:
        members = tuple(dict.fromkeys(one.members + other.members))
    fields = one.fields if one.fields is other.fields else None
    if one.fields and other.fields and not fields and one.fields.keys() == other.fields.keys():
        fields = {key: _either(field, other.fields[key]) for key, field in one.fields.items()}
    item = _either(one.item, other.item) if one.item and other.item else None
    key = _either(one.key, other.key) if one.key and other.key else None
    if one.form == "table" and not fields and not item:
        item = ANY
    return Type(one.form, name if members or fields else "", optional, members, item, key, fields)


def widen(start: Type, enums: Iterable[Type], *, keep_items: bool = False) -> Type:
    """The type of a variable, from that of its first value."""
    if start.name or (start.form == "table" and start.item is None):
        return start.or_none()
    if start.form == "list" and keep_items and start.item and not start.item.scalar:
        return _with_any_keys(start).or_none()
    if start.form in ("list", "table"):
        # Lists and tables grow, so only what every item plainly is carries over.
        item = start.item or ANY
        item = item if item.name else NUMBER.or_none() if item.numeric else ANY
        return Type(start.form, optional=True, item=item, key=ANY)
    if start.members:
        homes = [enum for enum in enums if start.member_set <= enum.member_set]
        if homes:
            return replace(join(homes), name=" or ".join(enum.name for enum in homes), optional=True)
    return {"none": ANY, "int": NUMBER}.get(start.form, Type(start.form)).or_none()


def _with_any_keys(start: Type) -> Type:
    """The keys that a variable's tables start with say nothing of those that they may be given."""

    @cache  # a table's `item` is often one of its `fields`, which would double the work at each level
    def freed(kind: Type) -> Type:
        if kind.item is None:
            return kind
        fields = kind.fields and {name: freed(field) for name, field in kind.fields.items()}
        return replace(kind, item=freed(kind.item), key=kind.key and ANY, fields=fields)

    return freed(start)
