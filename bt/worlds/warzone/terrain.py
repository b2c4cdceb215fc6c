"""Static knowledge of the map: where a truck can go, and how far it is over the ground."""

from collections.abc import Iterator
from functools import lru_cache
from math import dist

from bt.worlds.rts.queries import FAR, Point, offsets
from bt.worlds.rts.snapshot import Thing
from bt.worlds.warzone.messages import Map, Tile

SIGHT = 8
"""How far a unit sees, in tiles."""


class Terrain:
    def __init__(self, map: Map) -> None:
        self.rows = map.terrain
        self._open = {(x, y) for y, row in enumerate(self.rows) for x, tile in enumerate(row) if tile == " "}
        self._steps_to = lru_cache(maxsize=512)(self._flood)
        self.home = Thing("start-home", "start", *map.home)
        self.enemy_start = Thing("start-enemy", "start", *map.enemy_start)
        self.oil = self._places("oil", map.oil)
        self.gateways = self._places("gateway", map.gateways)
        self.sectors = self._places("sector", list(self._sectors()))

    def open_tile(self, x: float, y: float, within: int = 2) -> Tile | None:
        """The nearest tile to a point that can be reached, if there is one close by."""
        return next((tile for tile in around(round(x), round(y), within) if tile in self._open), None)

    def travel(self, start: Point, goal: Point) -> float:
        first, last = self.open_tile(*start), self.open_tile(*goal)
        if first is None or last is None:
            return dist(start, goal)
        if start == (self.home.x, self.home.y):
            first, last = last, first  # One flood then serves every journey from home.
        return max(self._steps_to(last).get(first, FAR), dist(start, goal))

    def _flood(self, goal: Tile) -> dict[Tile, int]:
        steps, edge, count = {goal: 0}, {goal}, 0
        unseen = self._open - edge
        while edge:
            count += 1
            # Diagonal steps in every other ring make the rings octagons, which are nearly round.
            moves = _MOVES[: 4 if count % 2 else 8]
            edge = {(x + dx, y + dy) for x, y in edge for dx, dy in moves} & unseen
            unseen -= edge
            steps |= dict.fromkeys(edge, count)
        return steps

    def _places(self, kind: str, tiles: list[Tile]) -> list[Thing]:
        reachable = [tile for tile in dict.fromkeys(tiles) if self.open_tile(*tile, within=1)]
        return [Thing(f"{kind}-{number}", kind, x, y) for number, (x, y) in enumerate(reachable, 1)]

    def _sectors(self) -> Iterator[Tile]:
        for y in range(SIGHT // 2, len(self.rows), SIGHT):
            for x in range(SIGHT // 2, len(self.rows[0]), SIGHT):
                if tile := self.open_tile(x, y, within=SIGHT // 2):
                    yield tile


_MOVES = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))


def around(x: int, y: int, within: int, step: int = 1) -> Iterator[Tile]:
    """The tiles of a square about a point, nearest first."""
    return ((x + dx, y + dy) for dx, dy in offsets(within, step))
