"""Working out once, for all agents, an expression that goes through a list which they have in common.

Inside a tree no value changes in place, so the same objects give the same result.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from bt.language.declarations import Variable
from bt.lowering.code import Constants
from bt.lowering.repeats import Facts

_MOST_RESULTS = 8
"""Of one expression: enough for a few sides whose agents take turns."""


class _Results(dict[tuple[int, ...], tuple[Any, int, tuple[Any, ...]]]):
    """By the `id` of each value that was read: the result, its steps, and the values, which thus keep their `id`."""

    __slots__ = ()

    def keep(self, key: tuple[int, ...], read: tuple[Any, ...], result: Any, steps: int = 0) -> Any:
        if len(self) >= _MOST_RESULTS:
            self.clear()
        self[key] = result, steps, read
        return result


class Sharing:
    def __init__(self, constant: Constants) -> None:
        self.variables: set[Variable] = set()
        """Those in which many agents may have the very same value."""
        self.open: list[list[Variable]] = []
        """What each of the shared expressions whose code is being made reads."""
        self._constant = constant
        self._results: defaultdict[Hashable, _Results] = defaultdict(_Results)

    def reads(self, facts: Facts) -> list[Variable]:
        """The variables that settle an expression's value, if it is worth sharing."""
        reads = sorted((one for one in facts.reads if one.home != "constants"), key=lambda one: one.name)
        is_new = reads not in self.open and not all(one.type.scalar for one in reads)
        return reads if facts.pure and facts.timeless and is_new and self.variables.issuperset(reads) else []

    def once(self, form: Hashable, code: str, homes: list[str], known: str, key: str, *, spends: bool) -> str:
        """The code, unless its result is known. Its steps count either way. `known` and `key` are spare names."""
        results, result = self._constant(self._results[form]), f"{known}[0]"
        if spends:
            result = f"({result}, $agent.spend({self._constant(range)}({known}[1])))[0]"
            code = f"({known} := $agent.steps, {code})[1], $agent.steps - {known}"
        ids = "".join(f"{self._constant(id)}({home}), " for home in homes)
        keep = f"{results}.keep({key}, ({', '.join(homes)},), {code})"
        return f"({result} if ({known} := {results}.get({key} := ({ids}))) else {keep})"
