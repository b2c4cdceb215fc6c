"""Working out once, for all agents, an expression that goes through a list which they have in common.

Inside a tree no value changes in place, so the same objects give the same result.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from bt.language.declarations import Variable
from bt.lowering.code import Constants
from bt.lowering.repeats import Facts

_FEW = 12
"""A list of so few items is quicker to go through again."""
_MOST_RESULTS = 8
"""Of one expression: enough for a few sides whose agents take turns."""


class _Results(dict[tuple[int, ...], tuple[Any, int, tuple[Any, ...]]]):
    """By the `id` of each value that was read: the result, its steps, and the values, which thus keep their `id`."""

    __slots__ = ()

    def keep(self, key: tuple[int, ...], read: tuple[Any, ...], result: Any, steps: int) -> Any:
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

    def once(
        self, form: Hashable, code: str, homes: dict[Variable, str], spare: Callable[[], str], *, spends: bool
    ) -> str:
        """The code, unless its result is known. Its steps count either way. `spare` gives new names."""
        results, known, key, value = self._constant(self._results[form]), spare(), spare(), spare()
        result, steps = f"{known}[0]", "0"
        if spends:
            result = f"({result}, $agent.spend({self._constant(range)}({known}[1])))[0]"
            code, steps = f"({known} := $agent.steps, {code})[1]", f"$agent.steps - {known}"
        ids = "(" + "".join(f"{self._constant(id)}({home}), " for home in homes.values()) + ")"
        large = [(one.type, home) for one, home in homes.items() if not one.type.scalar]
        if all(kind.form == "list" and kind.levels == 1 and not kind.optional for kind, _ in large):
            ids = "(" + " or ".join(f"{self._constant(len)}({home}) > {_FEW}" for _, home in large) + f") and {ids}"
        keep = f"{results}.keep({key}, ({', '.join(homes.values())},), {value}, {steps})"
        fresh = f"{value} if ({value} := {code}) is ... or not {key} else {keep}"
        return f"({result} if ({key} := {ids}) and ({known} := {results}.get({key})) else {fresh})"
