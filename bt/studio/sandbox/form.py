"""A value and its type, as the controls that `static/sandbox/form.js` draws."""

from typing import Any

from msgspec.structs import replace

from bt.debug.forms import is_record
from bt.debug.sandbox import Home, Member
from bt.language.types import ANY, Type
from bt.review.web.model import Json
from bt.text import exact, printable


def controls(member: Member, home: Home) -> list[Json]:
    values, variables = member.values(home), member.agent.tree.definition.declarations.variables
    found = []
    for name, kind in member.types(home).items():
        if home in ("blackboard", "team"):  # any memory may be none, but it seldom is
            kind = ANY if not kind.scalar or values[name] is None else replace(kind, optional=False)
        found.append(control(name, values[name], kind, "" if home in ("order", "report") else variables[name].about))
    return found


def control(name: str | int, value: Any, kind: Type, about: str = "") -> Json:
    model: Json = {"name": name, "type": str(kind), "about": about, "optional": kind.optional}
    if value is None and kind.optional:
        return model | {"form": "none"}
    if is_record(kind):
        fields, notes = (kind.fields or {}).items(), kind.about or {}
        return model | {"form": "record", "parts": [control(n, value[n], one, notes.get(n, "")) for n, one in fields]}
    if kind.form == "list":
        return model | {"form": "list", "parts": [control(n, item, kind.element) for n, item in enumerate(value)]}
    if kind.form == "text":
        return model | {"form": "text", "text": printable(value), "members": kind.name and kind.members}
    if kind.form == "bool":
        return model | {"form": "bool", "on": value}
    return model | {"form": kind.form, "text": exact(value), "low": kind.low, "high": kind.high}
