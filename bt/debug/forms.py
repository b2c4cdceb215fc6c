"""Values that are filled in by hand, part by part, as their types allow."""

import math
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from bt.errors import Error
from bt.language.data import parse_value
from bt.language.types import Type
from bt.language.values import MISSING, Misfit, convert

Path = Sequence[str | int]
Change = Callable[[Any, Type, str], Any]
"""From a part's value, type and name, its new value."""


def is_record(kind: Type) -> bool:
    return kind.fields is not None and kind.item is None


def blank(kind: Type) -> Any:
    """The plainest value of the type, other than none."""
    if is_record(kind):
        return completed({}, kind)
    if kind.numeric:
        low, high = -math.inf if kind.low is None else kind.low, math.inf if kind.high is None else kind.high
        number = min(max(0, low), high)
        return number if kind.form == "number" else math.ceil(number) if number > 0 else math.floor(number)
    plain = {"bool": False, "text": kind.members[0] if kind.members else "", "list": [], "table": {}, "any": 0}
    return plain.get(kind.form)


def completed(value: Any, kind: Type) -> Any:
    """What fits of the value, and blanks for the rest. Other fields stay, as an edit may bring them back."""
    if is_record(kind) and isinstance(value, dict):
        return value | {name: completed(value.get(name, MISSING), one) for name, one in (kind.fields or {}).items()}
    if kind.form == "list" and isinstance(value, list):
        return [completed(item, kind.element) for item in value]
    try:
        return convert(value, kind)
    except Misfit:
        return None if kind.optional else blank(kind)


def changed(value: Any, kind: Type, name: str, path: Path, change: Change) -> Any:
    """A copy in which the part at the end of the path has been changed."""
    if not path:
        return change(value, kind, name)
    step, *rest = path
    if isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value):
        return [*value[:step], changed(value[step], kind.element, f"{name}[{step}]", rest, change), *value[step + 1 :]]
    if isinstance(value, dict) and kind.fields and isinstance(step, str) and step in kind.fields.keys() & value:
        return value | {step: changed(value[step], kind.fields[step], f"{name}.{step}", rest, change)}
    raise Error(f"{name} no longer has {step!r}")


def typed(text: str) -> Change:
    """Text is taken as it stands; anything else is read as in a tree."""

    def change(_: Any, kind: Type, name: str) -> Any:
        return convert(text if kind.form == "text" else parse_value(text, kind, name), kind, name)

    return change


def toggled(value: Any, kind: Type, name: str) -> Any:
    """None becomes a blank, and anything else none."""
    return blank(kind) if value is None else convert(None, kind, name)


def appended(value: Any, kind: Type, name: str) -> list[Any]:
    """With one more item, like the last but for its id."""
    if not isinstance(value, list):
        raise Error(f"{name} is not a list")
    item = value[-1] if value else blank(kind.element)
    id_type = (kind.element.fields or {}).get("id")
    if id_type and isinstance(item, dict) and not id_type.members and id_type.low is id_type.high is None:
        taken, stem = [one["id"] for one in value if one], (kind.element.name or "item").lower()
        ids = (f"{stem}-{number}" if id_type.form == "text" else number for number in count(len(value) + 1))
        item = item | {"id": completed(next(id for id in ids if id not in taken), replace(id_type, optional=False))}
    return [*value, item]


def without(index: int) -> Change:
    def change(value: Any, _: Type, name: str) -> list[Any]:
        if not isinstance(value, list):
            raise Error(f"{name} is not a list")
        return [item for position, item in enumerate(value) if position != index]

    return change
