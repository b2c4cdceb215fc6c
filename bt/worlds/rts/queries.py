"""Facts that follow from a snapshot, each worked out at most once a turn for the whole side."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import compress, product, repeat
from math import dist

from bt.worlds.rts.snapshot import STRUCTURES, UNITS, Snapshot, Thing

Point = tuple[float, float]
Travel = Callable[[Point, Point], float]

FAR = 999.0
"""The distance to something that is not there: inputs must be finite."""
BESIDE = 3.0
"""A structure this close to a place stands beside it."""
SUPPORT_RANGE = 8.0
DANGER_RANGE = 12.0
"""Longer than a weapon's range, so that danger is felt before it can fire."""


@cache
def offsets(within: int, step: int = 1) -> list[tuple[int, int]]:
    """From a tile to those of a square about it, nearest first."""
    span = range(-within, within + 1, step)
    return sorted(product(span, span), key=lambda offset: dist(offset, (0, 0)))


class Nearest(dict[Point, float]):
    """For any point, the distance to the nearest of some things."""

    def __init__(self, things: Iterable[Thing]) -> None:
        self._points = [(thing.x, thing.y) for thing in things]

    def __missing__(self, point: Point) -> float:
        self[point] = distance = min(map(dist, repeat(point), self._points), default=FAR)
        return distance


class Beside(dict[Point, int]):
    """For any point, how many of some things stand beside it."""

    def __init__(self, things: Iterable[Thing]) -> None:
        self._points = [(thing.x, thing.y) for thing in things]

    def __missing__(self, point: Point) -> int:
        self[point] = count = sum(map(BESIDE.__ge__, map(dist, repeat(point), self._points)))
        return count


class Strength(dict[Point, float]):
    """For any point, the worth of the armed things within reach: their cost, less their damage."""

    def __init__(self, things: Iterable[Thing], reach: float) -> None:
        armed = [thing for thing in things if thing.armed and thing.finished]
        self._points = [(thing.x, thing.y) for thing in armed]
        self._worths = [thing.cost * thing.health / 100 for thing in armed]
        self._reach = reach

    def __missing__(self, point: Point) -> float:
        near = map(self._reach.__ge__, map(dist, repeat(point), self._points))
        self[point] = worth = round(sum(compress(self._worths, near)))
        return worth


class Queries:
    def __init__(self, snapshot: Snapshot, travel: Travel) -> None:
        self.snapshot = snapshot
        self.travel = travel
        self.power = snapshot.power
        own = (*snapshot.units, *snapshot.buildings)
        counts = Counter([thing.kind for thing in own] + [thing.making for thing in own])
        self.owned = {kind: counts[kind] for kind in STRUCTURES}
        self.forces = {kind: counts[kind] for kind in UNITS}

    def expect(self, kind: str | None, change: int) -> None:
        """Count an order given (1) or withdrawn (-1) since the snapshot, so that later actors know of it."""
        if kind in self.owned:
            self.owned[kind] += change
            self.power -= change * self.snapshot.prices.get(kind, 0)
        elif kind in self.forces:
            self.forces[kind] += change

    @cached_property
    def standing(self) -> dict[str, int]:
        counts = Counter(b.kind for b in self.snapshot.buildings if b.finished or b.modules)
        return {kind: counts[kind] for kind in STRUCTURES}

    @cached_property
    def threats(self) -> Nearest:
        return Nearest(t for t in (*self.snapshot.enemies, *self.snapshot.enemy_buildings) if t.armed)

    @cached_property
    def enemy_starts(self) -> Nearest:
        return Nearest(self.snapshot.enemy_starts)

    @cached_property
    def buildings(self) -> Nearest:
        return Nearest(self.snapshot.buildings)

    @cached_property
    def derricks(self) -> Nearest:
        known = (*self.snapshot.buildings, *self.snapshot.enemy_buildings)
        return Nearest(building for building in known if building.kind == "derrick")

    @cached_property
    def defences(self) -> Beside:
        return Beside(building for building in self.snapshot.buildings if building.armed)

    @cached_property
    def support(self) -> Strength:
        return Strength((*self.snapshot.units, *self.snapshot.buildings), SUPPORT_RANGE)

    @cached_property
    def danger(self) -> Strength:
        return Strength((*self.snapshot.enemies, *self.snapshot.enemy_buildings), DANGER_RANGE)

    def taken(self, well: Thing) -> bool:
        return self.derricks[well.x, well.y] < 0.9  # wells can be on neighbouring tiles
