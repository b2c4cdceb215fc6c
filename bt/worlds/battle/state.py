"""Everything that a saved battle holds."""

from math import hypot
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from bt.worlds.battle import rules

Share = Annotated[float, Meta(ge=0, le=1)]
Style = Literal["bold", "daring", "provocative", "balanced", "deliberate", "conservative", "cautious"]
Agenda = Literal["duty", "survival", "revenge"]
Personality = Literal["erratic", "pacifist", "honorable", "ruthless", "aggressive", "xenophobic"]


class Point(Struct):
    x: float
    y: float

    def distance_to(self, other: "Point") -> float:
        return hypot(other.x - self.x, other.y - self.y)


class Traits(Struct, frozen=True):
    """An officer's character, and the experience of the crew."""

    style: Style
    ability: Share
    experience: Share
    agenda: Agenda
    personality: Personality


class FixedTraits(Struct, frozen=True, forbid_unknown_fields=True):
    """A side's settings: traits that all its officers share. The rest are drawn for each."""

    style: Style | None = None
    ability: Share | None = None
    experience: Share | None = None
    agenda: Agenda | None = None
    personality: Personality | None = None


class Commander(Struct):
    """A leader, admiral or commodore, who has no ship."""

    id: str
    role: str
    superior: str | None
    traits: Traits


class Helm(Struct):
    """Where a unit is heading: for a point on the map or, with an anchor, for one measured from that unit."""

    command: int | None
    """Until it has been answered."""
    x: float = 0
    y: float = 0
    anchor: int | None = None
    within: float = 0
    speed: float | None = None


class Gun(Struct):
    command: int
    target: int


class Unit(Point):
    """A ship, a fighter or a missile."""

    serial: int
    """What commands and views know it by."""
    id: str
    side: str
    kind: str
    superior: str
    traits: Traits
    hull: float
    missiles: int
    fighters: int
    born: int
    mother: int | None = None
    helm: Helm | None = None
    gun: Gun | None = None
    instant_commands: dict[str, int] = field(default={}, name="chores")
    """The commands that take just this turn, by name."""
    grudge: int | None = None
    """The ship that last hit it."""
    last_hit: int | None = None

    @property
    def stats(self) -> rules.Kind:
        return rules.KINDS[self.kind]

    @property
    def is_ship(self) -> bool:
        return self.kind not in rules.CRAFT

    def share_killed(self, victim: "Unit") -> float:
        """The share of the victim's hull that one hit would take."""
        return rules.HARM[self.kind][victim.kind] / victim.hull


class Fleet(Struct):
    planet: Point
    commanders: list[Commander] = field(name="offices")
    garrison: float = rules.GARRISON
    lost: int = 0
    withdrawn: int = 0


class State(Struct):
    seed: int
    height: Annotated[int, Meta(ge=1, le=rules.MOST_FORCES * rules.LANE)]
    fleets: dict[str, Fleet] = {}
    units: dict[int, Unit] = {}
    turn: int = 0
    serials: int = 0

    def add_unit(self, side: str, kind: str, at: Point, superior: str, traits: Traits) -> Unit:
        self.serials += 1
        serial, stats = self.serials, rules.KINDS[kind]
        identity = serial, f"{side}-{kind}-{serial}", side, kind, superior, traits
        unit = Unit(at.x, at.y, *identity, float(stats.hull), stats.missiles, stats.fighters, self.turn)
        self.units[serial] = unit
        return unit

    def enemy_of(self, side: str) -> Fleet:
        return next(fleet for name, fleet in self.fleets.items() if name != side)
