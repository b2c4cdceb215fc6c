"""The inputs that one `see` gave a tree."""

from collections.abc import Callable
from copy import copy
from types import FunctionType
from typing import Any

from bt.engines.arguments import has_field
from bt.language.cache import Packed
from bt.state.team_view import Take


class SeenInputs:
    """It is in no cycle, so its lists go at the next `see`, without the collector."""

    def __init__(self, function: Callable[[tuple[str, ...]], Any], values: dict[str, Packed | Exception]) -> None:
        self._function, self._values = function, values
        self._errors = [value for value in values.values() if isinstance(value, Exception)]
        self._fewer: dict[tuple[str, ...], Take] = {}

    def whole(self) -> tuple[Any, ...] | None:
        """What a page keeps of them, and then each value; None if one could not be read."""
        if self._errors:
            return None
        values, packed = zip(*self._values.values(), strict=True) if self._values else ((), ())
        return ((*self._values,), *packed), *values

    def take(self) -> Take:
        if not (whole := self.whole()):
            return self.take_fewer
        function = self._function((*self._values,))
        # As defaults, these cost a tick next to nothing.
        return FunctionType(function.__code__, function.__globals__, None, (self.take_fewer, *whole))

    def take_fewer(self, agent: Any, tape: Any, view: Any, *arguments: Any) -> tuple[Any, ...]:
        """For an agent whose own view has some of them."""
        rest = {name: value for name, value in self._values.items() if not has_field(view, name)}
        if self._errors and len(rest) == len(self._values):
            raise copy(self._errors[0]) from self._errors[0].__cause__
        if (names := tuple(rest)) not in self._fewer:
            self._fewer[names] = SeenInputs(self._function, rest).take()
        return self._fewer[names](agent, tape, view, *arguments)
