"""A new galaxy: one random sector, turned once for each empire, so that all start alike."""

from cmath import rect
from collections.abc import Mapping, Sequence
from itertools import product
from math import ceil, sqrt, tau
from typing import get_args

from msgspec import Struct

from bt.worlds.empire import rules
from bt.worlds.empire.state import Colony, Galaxy, Realm, Star, Tech

_SPACE_PER_STAR = 6  # light years squared, over pi
_SPACING = 2.5
_NAMES = [
    start + end
    for end, start in product(
        ("ra", "nis", "dor", "lux", "mar", "tis", "von", "xa", "gol", "phi"),
        ("Al", "Be", "Cy", "De", "El", "Fo", "Ga", "Hy", "Io", "Ka", "Lu", "Mi", "No", "Or", "Py", "Ri"),
    )
]
MOST_EMPIRES, MOST_STARS = 8, 20


class Leader(Struct, frozen=True, forbid_unknown_fields=True):
    """A side's own settings. Traits that are left out are drawn by seed and seat."""

    personality: rules.Personality | None = None
    objective: rules.Objective | None = None
    difficulty: rules.Difficulty = "normal"


def create(sides: Sequence[str], seed: int, stars: int, turns: int, leaders: Mapping[str, Leader]) -> Galaxy:
    radius = sqrt(_SPACE_PER_STAR * stars * len(sides))
    galaxy = Galaxy(seed, turns, 2 * ceil(radius) + 1, {}, {})
    random, names = galaxy.random("stars"), iter(_NAMES)
    turnings = [rect(1, tau * seat / len(sides)) for seat in range(len(sides))]
    places = [complex(-0.7 * radius)]
    while len(places) < stars:
        place = rect(radius * sqrt(random.random()), random.uniform(0, tau))
        others = [other * turning for other in (*places, place) for turning in turnings]
        if sum(abs(place - other) < _SPACING for other in others) == 1:
            places.append(place)
    for number, place in enumerate(places):
        size = random.randrange(25, 75, 5) if number else 60
        resources: rules.Resources = (
            random.choices(get_args(rules.Resources), (1, 3, 12, 3, 1))[0] if number else "normal"
        )
        artifact = bool(number) and random.random() < 0.1
        for side, turning in zip(sides, turnings, strict=True):
            spot = place * turning + complex(1, 1) * ceil(radius)
            star = Star(next(names), round(spot.real, 3), round(spot.imag, 3), size, resources, artifact)
            galaxy.stars[star.id] = star
            if not number:
                _found(galaxy, side, star, leaders.get(side, Leader()))
    return galaxy


def _found(galaxy: Galaxy, name: str, home: Star, leader: Leader) -> None:
    random = galaxy.random(f"leader {len(galaxy.realms)}")
    personality, objective = (random.choice(get_args(trait)) for trait in (rules.Personality, rules.Objective))
    tech: Tech = dict.fromkeys(rules.FIELDS, 1.0)
    galaxy.realms[name] = realm = Realm(
        name,
        leader.personality or personality,
        leader.objective or objective,
        rules.OUTPUT[leader.difficulty],
        tech,
        designs={ship: dict(tech) for ship in rules.WARSHIPS},
        funding=dict.fromkeys(rules.FIELDS, rules.RESEARCH_TICKS // len(rules.FIELDS)),
        research=dict.fromkeys(rules.FIELDS, 0.0),
    )
    home.colony = Colony(name, population=35, factories=25, mines=rules.STARTING_MINES)
    galaxy.launch(realm, home, "settler", 1)
