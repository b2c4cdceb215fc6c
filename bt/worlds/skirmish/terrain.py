"""The map: a base at each end behind a ridge, and a river between them.

Ridges and river run from top to bottom and are crossed only at gateways, so the ground between them is
open and a route is a few straight lines. Each half is the other turned round, to be fair to both seats.
"""

from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise, product
from math import dist, isqrt
from random import Random

from bt.worlds.rts.queries import BESIDE, Point, offsets
from bt.worlds.rts.snapshot import Thing

WIDTH, HEIGHT = 65, 31
RIDGE, RIVER = 15, WIDTH // 2
BARRIERS = (RIDGE, RIVER, WIDTH - 1 - RIDGE)
BASE_WELLS = 4
MAX_WELLS = 20


def turned(point: Point) -> Point:
    return WIDTH - 1 - point[0], HEIGHT - 1 - point[1]


def from_seat(places: list[Thing], seat: int) -> list[Thing]:
    """Places listed from that seat's own end, so that ties break alike for both."""
    return places[::-1] if seat else places


def on_map(x: float, y: float) -> bool:
    return 0 <= x <= WIDTH - 1 and 0 <= y <= HEIGHT - 1


def length(points: Iterable[Point]) -> float:
    return sum(dist(a, b) for a, b in pairwise(points))


def tile_bit(x: float, y: float) -> int:
    return round(y) * WIDTH + round(x)


@cache
def disc(tile: int, radius: int) -> int:
    """The tiles within a radius, one bit each: a side's whole sight is then a few dozen `or`s."""
    y, x = divmod(tile, WIDTH)
    bits = 0
    for row in range(max(0, y - radius), min(HEIGHT, y + radius + 1)):
        half = isqrt(radius**2 - (row - y) ** 2)
        left, right = max(0, x - half), min(WIDTH - 1, x + half)
        bits |= (2 ** (right - left + 1) - 1) << tile_bit(left, row)
    return bits


BASE_PLOTS = offsets(12, 2)
PLOTS_BESIDE = [offset for offset in offsets(3) if 0 < dist(offset, (0, 0)) <= BESIDE]


class Terrain:
    def __init__(self, seed: int, wells: int) -> None:
        """`wells` is the number in each half."""
        random = Random(f"land {seed}")
        home = (6, random.randint(9, HEIGHT - 10))
        passes = [(RIDGE, random.randint(3, 11)), (RIDGE, random.randint(19, HEIGHT - 4))]
        ford = (RIVER, random.randint(3, 11))
        fields: list[Point] = [(x, y) for x in range(RIDGE + 3, RIVER - 1, 3) for y in range(1, HEIGHT, 4)]
        yard: list[Point] = [(x, y) for x in (1, 11) for y in range(home[1] - 7, home[1] + 8, 2)]
        oil = random.sample(yard, BASE_WELLS) + random.sample(fields, wells - BASE_WELLS)

        self.starts = _both_halves("start", [home])
        self.oil = _both_halves("oil", oil)
        self.gateways = _both_halves("gateway", [*passes, ford])
        self.sectors = _both_halves("sector", list(product(range(4, RIVER, 8), range(3, HEIGHT, 8))))
        self._gaps = {x: [gate.y for gate in self.gateways if gate.x == x] for x in BARRIERS}
        self._reserved = {(well.x, well.y) for well in self.oil}

    def rows(self) -> list[str]:
        def tile(x: int, y: int) -> str:
            if x not in BARRIERS:
                return " "
            return ":" if self.is_open(x, y) else "~" if x == RIVER else "#"

        return ["".join(tile(x, y) for x in range(WIDTH)) for y in range(HEIGHT)]

    def is_open(self, x: float, y: float) -> bool:
        if not on_map(x, y):
            return False
        return round(x) not in self._gaps or any(abs(y - gap) < 1.5 for gap in self._gaps[round(x)])

    def plots(self, centre: Thing, steps: Iterable[Point], seat: int) -> Iterator[Point]:
        """Ground that can be built on, in the same order for each seat as seen from its own end."""
        sign = -1 if seat else 1
        for dx, dy in steps:
            x, y = round(centre.x) + sign * dx, round(centre.y) + sign * dy
            if x not in BARRIERS and self.is_open(x, y) and (x, y) not in self._reserved:
                yield x, y

    def route(self, start: Point, goal: Point) -> list[Point]:
        """The corners of the shortest way over the ground, ending at the goal or, if blocked, beside it."""
        if not self.is_open(*goal):
            goal = _off_barrier(goal, start)
        first, last = _off_barrier(start, goal), _off_barrier(goal, start)
        zones = bisect(BARRIERS, first[0]), bisect(BARRIERS, last[0])
        if zones[0] == zones[1] or round(start[0]) == round(goal[0]):
            return [first, last, goal]
        step = 1 if zones[0] < zones[1] else -1
        crossed = BARRIERS[min(zones) : max(zones)][::step]
        ways = product(*([(x, y) for y in self._gaps[x][::step]] for x in crossed))
        way = min(ways, key=lambda gates: length((first, *gates, last)))
        return [first, *((x + side, y) for x, y in way for side in (-step, step)), last, goal]

    def travel(self, start: Point, goal: Point) -> float:
        return length((start, *self.route(start, goal)))


def _both_halves(kind: str, points: list[Point]) -> list[Thing]:
    both = [*points, *map(turned, reversed(points))]
    return [Thing(f"{kind}-{number}", kind, x, y) for number, (x, y) in enumerate(both, 1)]


def _off_barrier(point: Point, towards: Point) -> Point:
    """The point itself or, from a gateway, a ridge or the river, the first open ground on the way."""
    x = round(point[0])
    if x not in BARRIERS:
        return point
    return x + (1 if towards[0] > x else -1), point[1]
