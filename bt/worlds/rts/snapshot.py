"""What one side knows at one moment. Distances are in tiles and times in game seconds."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

STRUCTURES = (
    "derrick",
    "generator",
    "factory",
    "cyborg_factory",
    "vtol_factory",
    "lab",
    "command_centre",
    "repair_bay",
    "vtol_pad",
    "tower",
    "hardpoint",
    "sensor",
    "artillery",
    "anti_air",
    "wall",
)
UNITS = ("truck", "tank", "cyborg", "vtol")
SYMBOLS = dict(zip((*STRUCTURES, *UNITS, "oil"), "DGFCVLHRQTPSAYW" + "tkcv" + "*", strict=True))
"""On a map: capitals for structures, small letters for units."""

ROLES = {
    "commander": "commander",
    "truck": "truck",
    "factory": "factory",
    "cyborg_factory": "factory",
    "vtol_factory": "factory",
    "lab": "lab",
    "tank": "soldier",
    "cyborg": "soldier",
    "vtol": "soldier",
}
"""The role played by each kind of thing that decides."""


class Thing(Struct, gc=False):
    """A unit, a building or a place on the map."""

    id: str
    """Unique in the match, such as `truck-12` or `oil-3`."""
    kind: str
    """One of `STRUCTURES` or `UNITS`; or `oil`, `gateway`, `start`, `sector` or `commander`."""
    x: float
    y: float
    health: float = 100
    """Per cent."""
    armed: bool = False
    cost: float = 0
    """The power that it took to make: a measure of its strength."""
    finished: bool = True
    """False while a building, or a module on it, is going up."""
    modules: int = 0
    """Counting one that is going up."""
    upgradable: bool = False
    """A module can be started on it now."""
    busy: bool = False
    """It is carrying out an order."""
    making: str | None = None
    """What it was told to make and is not there yet: a structure (until begun), a unit or a topic."""
    reach: float = 0
    """How far its weapon shoots, in worlds where weapons differ."""
    weapon: str | None = None
    """The id of that weapon."""


class Snapshot(Struct, kw_only=True):
    """A side's knowledge. A world must put nothing here that the fog hides."""

    now: float
    power: float
    """In the bank, less what orders already given have yet to pay."""
    home: Thing
    """The side's start position."""
    units: Sequence[Thing]
    buildings: Sequence[Thing]
    enemies: Sequence[Thing] = ()
    """Enemy units in sight."""
    enemy_buildings: Sequence[Thing] = ()
    """In sight, or as last seen."""
    enemy_starts: Sequence[Thing] = ()
    oil: Sequence[Thing] = ()
    """Every known well that a truck can reach, with or without a derrick on it."""
    gateways: Sequence[Thing] = ()
    sectors: Sequence[Thing] = ()
    """Reachable points that cover the map, about a sight's range apart."""
    last_seen: Mapping[str, float] = {}
    """When each place or enemy building was last in sight, by id; absent if never."""
    available: Sequence[str] = ()
    """The structures that may be started: researched, and under their limit."""
    prices: Mapping[str, float] = {}
    """Of structures."""
    parts: Sequence[str] = ()
    """The bodies, propulsions and turrets that factories can use."""
    researched: Sequence[str] = ()
    open_topics: Sequence[str] = ()
    """Topics that a lab could start now."""
