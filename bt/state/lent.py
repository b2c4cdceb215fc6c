"""Lists and tables lent to the game, which tell when they are changed in place."""

from collections.abc import Callable
from typing import Any

_CHANGES = {
    list: "__setitem__ __delitem__ __iadd__ __imul__ append extend insert pop remove clear sort reverse",
    dict: "__setitem__ __delitem__ __ior__ update setdefault pop popitem clear",
}


def _watched(base: Any) -> type:
    def telling(method: Callable[..., Any]) -> Callable[..., Any]:
        def change(self: Any, *arguments: Any, **options: Any) -> Any:
            result = method(self, *arguments, **options)
            self.changed()
            return result

        return change

    methods = {name: telling(getattr(base, name)) for name in _CHANGES[base].split()}
    # Copies and pickles are plain again.
    return type(base.__name__, (base,), {**methods, "__reduce_ex__": lambda self, _: (base, (base(self),))})


_List, _Table = _watched(list), _watched(dict)


def lend(value: Any, changed: Callable[[], None]) -> Any:
    """A copy of plain data that calls `changed` after any change to it, at any depth."""
    if isinstance(value, list):
        copy = _List(lend(item, changed) for item in value)
    elif isinstance(value, dict):
        copy = _Table((key, lend(item, changed)) for key, item in value.items())
    else:
        return value
    copy.changed = changed
    return copy
