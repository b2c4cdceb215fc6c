"""The game's structures, under the names that trees know them by."""

from typing import NamedTuple


class Structure(NamedTuple):
    id: str
    price: float
    size: int
    """The side of its square, in tiles."""
    module: str | None = None
    most_modules: int = 0


STRUCTURES = {
    "derrick": Structure("A0ResourceExtractor", 0, 1),
    "generator": Structure("A0PowerGenerator", 50, 2, "A0PowMod1", 1),
    "factory": Structure("A0LightFactory", 100, 3, "A0FacMod1", 2),
    "cyborg_factory": Structure("A0CyborgFactory", 100, 2),
    "vtol_factory": Structure("A0VTolFactory1", 100, 3, "A0FacMod1", 2),
    "lab": Structure("A0ResearchFacility", 100, 2, "A0ResearchModule1", 1),
    "command_centre": Structure("A0CommandCentre", 100, 2),
    "repair_bay": Structure("A0RepairCentre3", 100, 1),
    "vtol_pad": Structure("A0VtolPad", 100, 1),
    "tower": Structure("GuardTower1", 100, 1),
    "hardpoint": Structure("WallTower01", 100, 1),
    "sensor": Structure("Sys-SensoTower02", 100, 1),
    "artillery": Structure("Emplacement-MortarPit01", 100, 1),
    "anti_air": Structure("P0-AASite-Sunburst", 200, 1),
    "wall": Structure("A0HardcreteMk1Wall", 25, 1),
}
PRICES = {kind: structure.price for kind, structure in STRUCTURES.items()}
BUILDABLE = sorted({id for one in STRUCTURES.values() for id in (one.id, one.module) if id})

_KINDS = {structure.id: kind for kind, structure in STRUCTURES.items()}
_ARTILLERY_REACH = 14


def kind_of(id: str, reach: float) -> str:
    """The game has hundreds of defences; those not listed above go by what they can do."""
    if id in _KINDS:
        return _KINDS[id]
    if reach:
        return "artillery" if reach >= _ARTILLERY_REACH else "hardpoint"
    return "wall" if any(word in id for word in ("Wall", "Gate", "TankTrap")) else "sensor"
