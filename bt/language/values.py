"""Copying a game's values into plain data of a declared type.

Inside a tree every value is plain data and is never changed in place, so the record can keep it by reference.
"""

import enum
import math
import numbers
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import count, islice, repeat
from operator import attrgetter, itemgetter
from typing import Any

from bt.hints import suggest
from bt.language import limits
from bt.language.types import ANY, Type
from bt.text import brief, exact, is_unicode

MISSING: Any = object()
SCALARS = frozenset({type(None), bool, int, float, str})
_FORMS = {str: "text", bool: "bool", int: "number", float: "number", list: "list", dict: "table"}
_LARGEST = sys.float_info.max
WHOLE = 2**63
"""Whole numbers past this lose their last digits, as they would in any game."""


class Misfit(ValueError):
    """A value is not of the type declared for it."""

    def __init__(self, complaint: str, path: str = "") -> None:
        super().__init__(complaint, path)
        self.complaint, self.path = complaint, path

    def __str__(self) -> str:
        return f"{self.path.lstrip('.') or 'the value'} {self.complaint}"


def convert(value: Any, wanted: Type = ANY, name: str = "", depth: int = 0) -> Any:
    """A checked copy of the value, holding only the declared fields. Raises `Misfit`."""
    if _is_usual(value, wanted):
        return value
    if (single := _simple(value, wanted)) is not MISSING:
        return single
    try:
        return _Copier().copy(value, wanted, depth)
    except Misfit as misfit:
        raise Misfit(misfit.complaint, name + misfit.path) from None


def _is_usual(value: Any, wanted: Type = ANY) -> bool:
    """A quick test that it is a single value, and just as `convert` would leave it."""
    if (sort := type(value)) is int or sort is float:
        low, high = wanted.usual_numbers[sort is float]
        return low <= value <= high  # type: ignore[no-any-return]
    if sort is str:
        return value in wanted.member_set if wanted.members else wanted.form in ("text", "any") and value.isascii()
    if sort is bool:
        return wanted.form in ("bool", "any")
    return value is None and (wanted.optional or wanted.form == "any")


@lru_cache(1000)
def simplifier(sort: type, form: str) -> Callable[[Any], Any] | None:
    """What makes plain a single value of that class, such as an enum's member or a NumPy number. It checks nothing."""
    if form == "text" and issubclass(sort, enum.Enum):
        texts = {id(member): _text_of(member) for member in sort}  # a member is slow to hash, and to read
        return lambda member: texts.get(id(member)) or _text_of(member)
    if form in ("int", "number") and issubclass(sort, numbers.Real):
        return int if issubclass(sort, numbers.Integral) else float if form == "number" else _whole
    return unwrapped if form in ("text", "bool") and hasattr(sort, "tolist") else None


def _simple(value: Any, wanted: Type) -> Any:
    """The single value, if it is usual once it is simplified; or else `MISSING`."""
    try:
        simplify = simplifier(type(value), wanted.form)  # type: ignore[arg-type]
        return value if simplify and _is_usual(value := simplify(value), wanted) else MISSING
    except (ArithmeticError, TypeError):
        return MISSING


def _whole(number: Any) -> float:
    return int(real) if (real := float(number)).is_integer() else real


def _flat_copy(value: Any, wanted: Type) -> Any:
    """A quick copy of a list, record or table that holds only such values; or else none."""
    if (sort := type(value)) is list and wanted.form in ("list", "any"):
        return value[:] if all(map(_is_usual, value, repeat(wanted.item or ANY))) else None
    if sort is not dict:
        return None
    if wanted.form == "any" or (wanted.form == "table" and wanted.item):
        plain = all(map(_is_usual, value.values(), repeat(wanted.item or ANY))) and None not in value
        return value.copy() if plain and all(map(_is_usual, value, repeat(wanted.key or ANY))) else None
    if wanted.item or not (fields := wanted.fields):
        return None
    record = {name: value.get(name, MISSING) for name in fields}
    return record if all(map(_is_usual, record.values(), fields.values())) else None


def field_of(holder: Any, name: str) -> Any:
    """A mapping's entry or an object's attribute, or `MISSING`."""
    if type(holder) is dict:
        return holder.get(name, MISSING)
    try:
        return holder[name] if isinstance(holder, Mapping) else getattr(holder, name)
    except KeyError:
        return MISSING
    except AttributeError as error:
        if error.name not in (name, None):
            raise  # a fault inside the game's property, not an absent field
        return MISSING


def field_getter(sort: type) -> Any:
    """`field_of` for many holders of one class: given names, it makes a function of a holder, which may raise."""
    return itemgetter if issubclass(sort, Mapping) else attrgetter


def unwrapped(value: Any) -> Any:
    """Python's own value for a NumPy scalar, or for an array with no dimensions. Anything else is left as it is."""
    return value.tolist() if hasattr(type(value), "tolist") and getattr(value, "shape", None) == () else value


def listed(value: Any) -> Any:
    """A list in place of anything else whose items have an order, such as a dict's values."""
    is_ordered = is_like_list(value.__class__) and not isinstance(value, set | frozenset) and unwrapped(value) is value
    return [*islice(value, limits.VALUE_SIZE + 1)] if is_ordered else value


def is_like_list(sort: type) -> bool:
    return sort in (list, tuple) or (issubclass(sort, Iterable) and not issubclass(sort, str | bytes | Mapping))


class _Copier:
    def __init__(self) -> None:
        self.room = limits.VALUE_SIZE

    def copy(self, value: Any, wanted: Type, depth: int) -> Any:
        if _is_usual(value, wanted):
            return value
        if (single := _simple(value, wanted)) is not MISSING:
            return single
        if depth < limits.VALUE_DEPTH and (flat := _flat_copy(value, wanted)) is not None and len(flat) <= self.room:
            self.room -= len(flat)
            return flat
        if value is MISSING:
            raise Misfit("is missing")
        if type(value) not in _FORMS and wanted.fields is None:
            value = unwrapped(value)
        if value is None and (wanted.optional or wanted.form in ("any", "none")):
            return None
        form = (_FORMS.get(type(value)) or _form_of(value)) if wanted.form == "any" else wanted.form
        if form not in ("list", "table"):
            return _scalar(value, form, wanted)
        if depth >= limits.VALUE_DEPTH:
            raise Misfit(f"is nested deeper than the limit of {limits.VALUE_DEPTH} levels")
        copies, step = {}, "[{}]" if wanted.item or wanted.form == "any" else ".{}"
        for key, item, kind in self.parts(value, form, wanted):
            self.room -= 1
            if self.room < 0:
                raise Misfit(f"is past the limit of {limits.VALUE_SIZE:,} items in one value")
            try:
                copies[key] = self.copy(item, kind, depth + 1)
            except Misfit as misfit:
                raise Misfit(misfit.complaint, step.format(key) + misfit.path) from None
        if form == "table":
            return copies
        # A set's order differs between processes, and decisions must not.
        return sorted(copies.values(), key=repr) if isinstance(value, set | frozenset) else list(copies.values())

    def parts(self, value: Any, form: str, wanted: Type) -> Iterable[tuple[Any, Any, Type]]:
        """What a list, record or table holds: each key, item and type."""
        item = wanted.item or ANY
        if form == "list":
            if is_like_list(value.__class__):
                return zip(count(), value, repeat(item))
        elif wanted.item is None and wanted.fields is not None:
            if type(value) is dict or not (value is None or isinstance(value, str | numbers.Number | list)):
                return ((name, field_of(value, name), field) for name, field in wanted.fields.items())
        elif type(value) is dict or isinstance(value, Mapping):
            entries = type(value).items(value)  # a record's field may be called `items`
            return ((convert_key(key, wanted.key or ANY), one, item) for key, one in entries)
        raise _wrong(value, wanted)


def convert_key(key: Any, wanted: Type) -> Any:
    key = unwrapped(key)
    if wanted.form == "int" and isinstance(key, str) and key.removeprefix("-").isdecimal():
        key = int(key)  # JSON has only text for keys
    try:
        return _scalar(key, _form_of(key) if wanted.form == "any" else wanted.form, wanted)
    except Misfit as misfit:
        raise Misfit(f"has a key that {misfit.complaint}") from None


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
    if type(value) is bool and form == "bool":
        return value
    if type(value) in (int, float) and form in ("int", "number"):
        return _number(value, wanted)
    if form == "text" and isinstance(value, enum.Enum):
        value = _text_of(value)
    if form == "text" and isinstance(value, str):
        value = str.__str__(value)  # a subclass may print as something else
        if wanted.name and wanted.members and value not in wanted.member_set:
            raise Misfit(
                f"is '{brief(value)}', which is no {wanted.name}; {suggest(value, wanted.members)}".rstrip("; ")
            )
        if not is_unicode(value):
            raise Misfit("is not valid Unicode")
        return value
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        if form in ("int", "number"):
            return _number(_real(value), wanted)
        if form == "bool" and (number := _real(value)) in (0, 1):
            return bool(number)
    raise _wrong(value, wanted)


def _text_of(member: enum.Enum) -> str:
    if isinstance(member.value, str):
        return member.value
    return member.name or str(member.value or "")  # flags that are empty, or all undeclared, have no name


def _real(number: Any) -> float:
    try:
        return int(number) if isinstance(number, numbers.Integral) else float(number)
    except OverflowError:
        return math.inf
    except ValueError:  # a Decimal's signalling NaN
        return math.nan


def _number(number: float, wanted: Type) -> float:
    if not -_LARGEST <= number <= _LARGEST:
        raise Misfit(f"is {number if isinstance(number, float) else 'too large'}, not a finite number")
    if not -WHOLE <= number < 2 * WHOLE:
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
        shown = exact(value) if value is None or isinstance(value, int | float) else f"a {type(value).__name__}"
    return Misfit(f"should be {'plain data' if wanted.form == 'any' else wanted}, but is {shown}")
