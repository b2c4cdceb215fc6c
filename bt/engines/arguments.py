"""Checking what a game passes to `tick`: the view, the time and the results."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from typing import Any

from bt.hints import nearest
from bt.language.types import INT, NUMBER, TEXT
from bt.language.values import MISSING, Misfit, convert, convert_key, field_of
from bt.text import brief, listing

_LAST_ID = 10**18 - 1


class _IsMapping(dict[type, bool]):
    def __missing__(self, sort: type) -> bool:
        if len(self) > 1000:
            self.clear()
        return self.setdefault(sort, issubclass(sort, Mapping))


IS_MAPPING = _IsMapping()
_class_has: Callable[[type, str], bool] = lru_cache(1000)(hasattr)  # a class is slow to say no


def has_field(view: Any, name: str) -> bool:
    if IS_MAPPING[type(view)]:
        return name in view
    return _class_has(type(view), name) or hasattr(view, name)  # so that a property is not called for this


def fields_of(view: Any, names: Iterable[str]) -> list[Any]:
    """The view's values for these inputs, unchecked. Raises `Misfit` if it lacks any."""
    values = {name: field_of(view, name) for name in names}
    if missing := [name for name, value in values.items() if value is MISSING]:
        others = [str(key) for key in (view if isinstance(view, Mapping) else dir(view)) if key not in values]
        close = [other for name in missing for other in nearest(name, others, 1)]
        hint = f"; the view has '{close[0]}'" if close else ""
        are = "inputs {} are" if missing[1:] else "input {} is"
        raise Misfit(f"missing from the view{hint}", "the " + are.format(listing(f"'{name}'" for name in missing)))
    return list(values.values())


def check_now(now: Any) -> Any:
    return convert(now, NUMBER, "now")


def check_results(results: Any) -> dict[int, str]:
    """A copy of the game's answers. Ids may come as text, as they do in JSON."""
    if type(results) is not dict and not isinstance(results, Mapping):
        raise Misfit("should map command ids to 'done' or 'failed'", "results")
    checked = {}
    for number, result in results.items():
        key = number if type(number) is int and abs(number) <= _LAST_ID else _command_id(number)
        checked[key] = result if type(result) is str and result == "done" else _result(result, number)
    return checked


def _command_id(number: Any) -> int:
    with suppress(ValueError):
        if abs(whole := int(convert_key(number, INT))) <= _LAST_ID:
            return whole
    raise Misfit(f"has the key '{brief(number)}', which is no command id", "results")


def _result(result: Any, number: Any) -> str:
    text: str = convert(result, TEXT, "results") if isinstance(result, str | Enum) else ""
    if text != "done" and text.partition(":")[0] != "failed":
        raise Misfit(f"is '{brief(result)}', not 'done', 'failed' or 'failed: reason'", f"results[{number!r}]")
    return text
