"""Copying a game's values into plain data of a declared type.

Inside a tree every value is plain data and is never changed in place, so the record can keep it by reference.
"""

import enum
import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

from bt.language import limits
from bt.language.types import ANY, Type
from bt.text import brief, suggest

MISSING: Any = object()
_LARGEST = 1e308
WHOLE = 2**63
"""Whole numbers past this lose their last digits, as they would in any game."""


class Misfit(ValueError):
    """A value is not of the type declared for it."""

    def __init__(self, complaint: str, path: str = "") -> None:
        super().__init__(complaint, path)
        self.complaint, self.path = complaint, path

    def __str__(self) -> str:
        return f"{self.path.lstrip('.') or 'the value'} {self.complaint}"


def convert(value: Any, wanted: Type = ANY, name: str = "") -> Any:
    """A checked copy of the value, holding only the declared fields. Raises `Misfit`."""
    return _Copier().copy(value, wanted, name, 0)


def copied(value: Any) -> Any:
    """`convert`, quick for the usual single values."""
    sort = value.__class__
    if sort is str or sort is bool or value is None or (sort in (int, float) and -WHOLE < value < WHOLE):
        return value
    return convert(value)


def field_of(holder: Any, name: str) -> Any:
    """A mapping's entry or an object's attribute, or `MISSING`."""
    try:
        return holder[name] if isinstance(holder, Mapping) else getattr(holder, name)
    except KeyError:
        return MISSING
    except AttributeError as error:
        if error.name not in (name, None):
            raise  # a fault inside the game's property, not an absent field
        return MISSING


class _Copier:
    def __init__(self) -> None:
        self.room = limits.VALUE_SIZE

    def copy(self, value: Any, wanted: Type, step: str, depth: int) -> Any:
        try:
            self.room -= 1
            if self.room < 0:
                raise Misfit(f"is past the limit of {limits.VALUE_SIZE:,} items in one value")
            if depth > limits.VALUE_DEPTH:
                raise Misfit(f"is nested deeper than the limit of {limits.VALUE_DEPTH} levels")
            if value is MISSING:
                raise Misfit("is missing")
            if value is None and (wanted.optional or wanted.form in ("any", "none")):
                return None
            form = _form_of(value) if wanted.form == "any" else wanted.form
            if form in ("list", "table"):
                return self.collection(value, form, wanted, depth + 1)
            return _scalar(value, form, wanted)
        except Misfit as misfit:
            raise Misfit(misfit.complaint, step + misfit.path) from None

    def collection(self, value: Any, form: str, wanted: Type, depth: int) -> Any:
        item = wanted.item or ANY
        if form == "list" and isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
            items = [self.copy(one, item, f"[{index}]", depth) for index, one in enumerate(value)]
            # A set's order differs between processes, and decisions must not.
            return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
        if form == "table" and wanted.item is None and wanted.fields is not None:
            if value is None or isinstance(value, str | numbers.Number | list):
                raise _wrong(value, wanted)
            return {
                name: self.copy(field_of(value, name), field, f".{name}", depth)
                for name, field in wanted.fields.items()
            }
        if form == "table" and isinstance(value, Mapping):
            return {
                self.key(key, wanted.key or ANY): self.copy(one, item, f"[{key}]", depth) for key, one in value.items()
            }
        raise _wrong(value, wanted)

    def key(self, key: Any, wanted: Type) -> Any:
        if wanted.form == "int" and isinstance(key, str) and key.removeprefix("-").isdecimal():
            key = int(key)  # JSON has only text for keys
        return _scalar(key, _form_of(key) if wanted.form == "any" else wanted.form, wanted)


def _form_of(value: Any) -> str:
    if isinstance(value, str | enum.Enum):
        return "text"
    if isinstance(value, bool):
        return "bool"
    if isinstance(value, numbers.Number):
        return "number"
    if isinstance(value, Mapping):
        return "table"
    return "list" if isinstance(value, Iterable) else "bool"


def _scalar(value: Any, form: str, wanted: Type) -> Any:
    if form == "text" and isinstance(value, enum.Enum):
        value = value.value if isinstance(value.value, str) else value.name
    if form == "text" and isinstance(value, str):
        if wanted.name and wanted.members and value not in wanted.members:
            raise Misfit(
                f"is '{brief(value)}', which is no {wanted.name}; {suggest(value, wanted.members)}".rstrip("; ")
            )
        return str(value)
    if form == "bool" and not isinstance(value, Iterable) and value in (0, 1):
        return bool(value)
    if form in ("int", "number") and isinstance(value, numbers.Number) and not isinstance(value, complex):
        return _number(value, wanted)
    raise _wrong(value, wanted)


def _number(value: Any, wanted: Type) -> float:
    number = int(value) if isinstance(value, numbers.Integral) else float(value)
    if not -_LARGEST < number < _LARGEST:
        raise Misfit(f"is {number if isinstance(number, float) else 'too large'}, not a finite number")
    if isinstance(number, int) and not -WHOLE <= number < 2 * WHOLE:
        if wanted.form == "int":
            raise Misfit("is too large a whole number: the limit is 64 bits")
        number = float(number)
    low = -math.inf if wanted.low is None else wanted.low
    high = math.inf if wanted.high is None else wanted.high
    if not low <= number <= high or (wanted.form == "int" and number % 1):
        raise _wrong(number, wanted)
    return int(number) if wanted.form == "int" else number


def _wrong(value: Any, wanted: Type) -> Misfit:
    if isinstance(value, str):
        shown = f"the text '{brief(value)}'"
    else:
        shown = brief(value) if value is None or isinstance(value, int | float) else f"a {type(value).__name__}"
    return Misfit(f"should be {'plain data' if wanted.form == 'any' else wanted}, but is {shown}")
