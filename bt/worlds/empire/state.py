"""Everything that a saved game holds, and simple questions about it."""

from collections.abc import Iterable
from math import hypot
from random import Random
from typing import Annotated, Literal

from msgspec import Meta, Struct

from bt.worlds.empire import rules
from bt.worlds.empire.rules import Field, Ship

_IN_BOUNDS = Meta(ge=0, le=100_000)  # far beyond any game; a forged save could otherwise stall a turn
Tech = dict[Field, Annotated[float, _IN_BOUNDS]]


class Sliders(Struct, frozen=True, forbid_unknown_fields=True):
    ship: int = 0
    defense: int = 0
    industry: int = 0
    ecology: int = 0
    research: int = 0
    max_bases: int = 0


class Colony(Struct):
    owner: str
    population: float
    factories: float = 0
    mines: int = 0
    held: float = 0
    """BC from the treasury. Each turn it can at most double the colony's production."""
    sliders: Sliders = Sliders()
    ship: Ship = "fighter"
    ships_wanted: int = 0
    ship_progress: float = 0
    base_progress: float = 0
    rush: Literal["none", "shipbuilding", "defenses"] = "none"


class Star(Struct):
    id: str
    x: float
    y: float
    size: int
    resources: rules.Resources
    artifact: bool
    colony: Colony | None = None

    def distance(self, other: "Star") -> float:
        return hypot(self.x - other.x, self.y - other.y)


class Stack(Struct):
    """Ships of one kind that move together, or a colony's bases."""

    id: int
    owner: str
    ship: Ship
    count: float
    """A fraction is a damaged ship."""
    tech: Tech
    star: str
    """Where it is, or is bound."""
    origin: str = ""
    departed: int = 0
    arrives: int = 0
    order: int | Literal["retreat"] | None = None
    """For this turn of a battle: a stack to fire at, or to leave."""

    @property
    def cost(self) -> float:
        return self.count * rules.HULLS[self.ship].cost

    @property
    def armed(self) -> bool:
        return self.ship != "settler"


class Sighting(Struct, frozen=True):
    """A star as an empire last saw it."""

    owner: str | None = None
    population: float = 0
    factories: int = 0
    bases: int = 0
    ships: dict[str, float] = {}
    """The cost of each empire's warships in orbit."""


class Report(Struct, frozen=True):
    """What spies last learnt of a rival."""

    turn: int
    fleet: float
    population: float
    enemies: int
    tech: Tech


class Mark(Struct, frozen=True):
    mission: Literal["bomb", "invade"]
    priority: float


class Embassy(Struct):
    """One empire's dealings with another."""

    treaty: rules.Treaty = "none"
    signed: int = -1
    relations: float = 0
    preparing: bool = False
    offer: rules.Treaty | None = None
    spies: float = 0
    spy_ticks: int = 0
    mission: Literal["hide", "espionage", "sabotage"] = "hide"
    sabotage: Literal["bases", "factories", "rebellion", "none"] = "none"
    report: Report | None = None
    caught: list[int] = []
    """The last two turns in which the rival caught one of our spies."""
    had: dict[str, float] = {}
    lost: dict[str, float] = {}
    """Population, factories and fleet: when the war began, and since."""

    @property
    def hostile(self) -> bool:
        return self.preparing or self.treaty == "war"


class Realm(Struct):
    name: str
    personality: rules.Personality
    objective: rules.Objective
    output: float
    tech: Tech
    designs: dict[Ship, Tech]
    funding: dict[Field, int]
    research: dict[Field, float]
    """BC put into each field and not yet used."""
    studying: dict[Field, Annotated[int, _IN_BOUNDS]] = {}
    """The level that each field is working towards."""
    minerals: float = rules.STARTING_MINERALS
    shipyards: int = 1
    security: int = 0
    embassies: dict[str, Embassy] = {}
    """Only with empires that it has met."""
    seen: dict[str, Sighting] = {}
    marks: dict[str, Mark] = {}
    conquests: int = 0

    @property
    def enemies(self) -> int:
        return sum(embassy.hostile for embassy in self.embassies.values())

    def fights(self, other: str | None) -> bool:
        return other in self.embassies and self.embassies[other].treaty == "war"


class Galaxy(Struct):
    seed: int
    last_turn: int
    width: Annotated[int, Meta(ge=1, le=1000)]
    stars: dict[str, Star]
    realms: dict[str, Realm]
    stacks: list[Stack] = []
    last_stack: int = 0
    turn: int = 0

    def random(self, purpose: str) -> Random:
        return Random(f"{self.seed} {purpose}")

    def colonies(self, owner: str) -> list[tuple[Star, Colony]]:
        return [(star, star.colony) for star in self.stars.values() if star.colony and star.colony.owner == owner]

    def population(self, owner: str) -> float:
        return sum(colony.population for _, colony in self.colonies(owner))

    def fleet(self, owner: str) -> float:
        return strength(stack for stack in self.stacks if stack.owner == owner)

    def orbits(self) -> dict[str, list[Stack]]:
        orbits: dict[str, list[Stack]] = {star: [] for star in self.stars}
        for stack in self.stacks:
            if stack.arrives <= self.turn:
                orbits[stack.star].append(stack)
        return orbits

    def launch(self, realm: Realm, star: Star, ship: Ship, count: float) -> None:
        self._add(realm.name, ship, count, realm.designs.get(ship, realm.tech), star.id)

    def detach(self, stack: Stack, count: int) -> Stack:
        """That many of its ships as a stack of their own or, if no whole one would be left, all of it."""
        if count > stack.count - 1:
            return stack
        stack.count -= count
        return self._add(stack.owner, stack.ship, count, stack.tech, stack.star)

    def _add(self, owner: str, ship: Ship, count: float, tech: Tech, star: str) -> Stack:
        self.last_stack += 1
        self.stacks.append(Stack(self.last_stack, owner, ship, count, dict(tech), star))
        return self.stacks[-1]


def strength(stacks: Iterable[Stack]) -> float:
    """What the warships among them cost."""
    return sum(stack.cost for stack in stacks if stack.ship in rules.WARSHIPS)


def bases(stacks: Iterable[Stack]) -> int:
    return round(sum(stack.count for stack in stacks if stack.ship == "base"))


def average(tech: Tech) -> float:
    return sum(tech.values()) / len(tech)
