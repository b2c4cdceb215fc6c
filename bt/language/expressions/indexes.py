"""Finding items by place or by id, without going through a list that a team sees or that is often asked about.

In the grid, a set of items is a whole number with a bit for each, the first item's highest. For each cell along an
axis, the grid has the set of the items before it. Four such sets give the items in a square of any size, in the list's
order. The cells wrap round, so places far apart may share one, which only costs time.
"""

from collections import deque
from collections.abc import Container
from functools import cache, cached_property
from itertools import accumulate
from math import floor, hypot, sqrt
from operator import itemgetter, sub, xor
from statistics import median_low
from typing import Any
from weakref import WeakValueDictionary, finalize

_FEWEST_ITEMS = 12
MOST_ITEMS = 4096
"""Working on a set takes longer the longer the list, so one past this is indexed in parts."""
_LARGEST = 1e12
_SAMPLE, _FINENESS = 24, 5
LONG, _OFTEN = 32, 6
"""Any list of so many items gets an index once it has been scanned so often, which costs as much as making one."""
_MOST_COUNTED, _MOST_HELD = 32, 8


@cache
def _bits() -> list[int]:
    """Each at its `bit_length`."""
    return [0, *(1 << position for position in range(MOST_ITEMS))]


def _axis(places: list[float], scale: float, cells: int) -> list[int]:
    """Twice round, since the second time takes each item out again."""
    own, last = [0] * cells, cells - 1
    for place, bit in zip(places, _bits(), strict=False):
        own[floor(place * scale) & last] |= bit
    return list(accumulate(own + own, xor, initial=0))


def _spread(places: list[float]) -> float:
    """Their extent, but for outliers and for the gaps between crowds."""
    some = sorted({*places[:: len(places) // _SAMPLE + 1]})
    return median_low(map(sub, some[1:], some)) * len(some) if some[1:] else 0.0


_Grid = tuple[float, int, list[int], list[int], list[float], list[float], list[Any], list[int]]
"""The cells to a unit of distance, the last cell, the two axes, and four lists that go by bit."""


class Index:
    """While anyone holds it, it is used for that very list."""

    def __init__(self, items: list[Any]) -> None:
        starts = range(0, len(items), MOST_ITEMS) if len(items) > MOST_ITEMS else ()
        self.items, self.parts = items, [Index(items[start : start + MOST_ITEMS]) for start in starts]
        _indexes[id(items)] = self

    @staticmethod
    def of(items: list[Any]) -> "Index | None":
        return (_indexes.get(id(items)) or Index(items)) if len(items) >= _FEWEST_ITEMS else None

    @cached_property
    def grid(self) -> _Grid | None:
        """None if a place is odd, or so far out that floats are too coarse."""
        by_bit = [self.items[0], *self.items[::-1]]
        try:
            xs, ys = (list(map(itemgetter(name), by_bit)) for name in "xy")
            extent = hypot(*xs, *ys)
        except (LookupError, TypeError):
            return None
        if not extent < _LARGEST:
            return None
        cells = 1 << int(_FINENESS * sqrt(len(by_bit))).bit_length()
        scale = cells / max(2 * _spread(xs), 2 * _spread(ys), (1 + extent) * cells / _LARGEST)
        return scale, cells - 1, _axis(xs, scale, cells), _axis(ys, scale, cells), xs, ys, by_bit, _bits()

    @cached_property
    def by_id(self) -> dict[Any, Any] | None:
        """The first item of each `identity`; none if one of those is a list or a record."""
        try:
            return {identity(item): item for item in reversed(self.items)}
        except TypeError:
            return None


_indexes: WeakValueDictionary[int, Index] = WeakValueDictionary()
grids: dict[int, _Grid] = {}
_scans: dict[int, tuple[int, list[Any]]] = {}
"""All are by the `id` of a list. A count of scans holds its list, so that no other gets that `id`."""
_held: deque[Index] = deque(maxlen=_MOST_HELD)


def _index_for(items: list[Any]) -> Index | None:
    """If it gives none, a scan is counted."""
    if (index := _indexes.get(id(items))) or len(items) < LONG or type(items) is not list:
        return index
    if (scans := _scans.pop(id(items), (0,))[0]) == _OFTEN:
        _held.append(index := Index(items))
    else:
        if len(_scans) >= _MOST_COUNTED:
            _scans.clear()
        _scans[id(items)] = scans + 1, items
    return index


def identity(item: Any) -> Any:
    return item.get("id", item) if isinstance(item, dict) else item


def find_again(items: Any, item: Any) -> list[Any] | None:
    """A list of the first of a list's items, or of a table's keys, that has the same `identity`."""
    wanted = identity(item)
    if len(items) >= LONG and (index := _index_for(items)) and (by_id := index.by_id):
        return [by_id[wanted]] if type(wanted) not in (list, dict) and wanted in by_id else None
    for other in items:
        if (other.get("id", other) if type(other) is dict else other) == wanted:  # `identity`, without a call
            return [other]
    return None


def members(singles: list[Any]) -> Container[Any]:
    """What to test `in` against, for a list of single values."""
    return ((index := _index_for(singles)) and index.by_id) or singles


def grid_for(items: list[Any]) -> _Grid | None:
    """For a list that is not yet in `grids`."""
    if len(items) >= _FEWEST_ITEMS and (index := _index_for(items)) and not index.parts and index.grid:
        finalize(index, grids.pop, id(items), None)
        return grids.setdefault(id(items), index.grid)
    return None


def parts_of(items: list[Any]) -> list[Index]:
    return index.parts if (index := _indexes.get(id(items))) else []


def near(items: list[Any], x: float, y: float, radius: float) -> list[Any]:
    """By a scan. `bt.lowering.near` goes through the grid where there is one."""
    return [item for item in items if hypot(item["x"] - x, item["y"] - y) <= radius]
