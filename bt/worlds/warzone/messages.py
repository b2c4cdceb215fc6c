"""What the scripts inside the game send to Python."""

from typing import Any

from msgspec import Struct

Tile = tuple[int, int]


class Map(Struct, tag=True):
    """Static knowledge, sent once."""

    terrain: list[str]
    """Rows of tiles: ` ` for land that can be reached from home, `~` for water, `#` for the rest."""
    home: Tile
    enemy_start: Tile
    oil: list[Tile]
    gateways: list[Tile]
    limits: dict[str, int]


class Sighting(Struct, array_like=True, gc=False):
    """A unit or a building."""

    id: int
    kind: str
    """A unit's kind, or the game's id for a building's type."""
    x: int
    y: int
    health: float
    cost: float
    reach: float
    """The range of its weapon against the ground, in tiles; 0 if it has none."""
    weapon: str | None
    busy: bool
    finished: bool = True
    modules: int = 0


class Report(Struct, tag=True):
    """What comes of letting the game run."""

    time: float


class Turn(Report):
    """What the player sees now. The game waits for the reply."""

    power: float
    units: list[Sighting]
    buildings: list[Sighting]
    enemies: list[Sighting]
    enemy_buildings: list[Sighting]
    available: list[str]
    open_topics: list[str]
    selected: list[int]
    parts: list[str] | None = None
    """This and `researched` are sent only when they have changed."""
    researched: list[str] | None = None


class Result(Struct, tag=True):
    """What the last call returned, or `None` if the game refused it."""

    value: Any


class Verdict(Report):
    won: bool


class Fault(Struct, tag=True):
    cause: str


Message = Map | Turn | Result | Verdict | Fault
