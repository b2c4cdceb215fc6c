"""What colonies make, and what their sliders turn it into."""

from typing import NamedTuple

from bt.worlds.empire import rules
from bt.worlds.empire.rules import Field
from bt.worlds.empire.state import Colony, Galaxy, Realm, Stack, Star, bases


class Needs(NamedTuple):
    """The BC that would finish each slider's work."""

    ship: float
    defense: float
    industry: float
    ecology: float


def room(realm: Realm, star: Star) -> float:
    """The most people, and so the most factories, that the planet can hold."""
    return star.size * (1 + rules.ROOM_PER_LEVEL * (realm.tech["planetology"] - 1))


def production(output: float, population: float, factories: float) -> float:
    """`output` is the difficulty's multiplier. Each factory needs a worker."""
    return output * (rules.WORKER_OUTPUT * population + min(factories, population))


def waste(output: float, population: float, factories: float) -> float:
    return min(1, output) * rules.WASTE * min(factories, population)


def grown(population: float, room: float, surplus: float) -> float:
    """Next turn's population. `surplus` is the spending on ecology less the waste."""
    births = rules.GROWTH * population * (1 - population / room) + surplus / rules.POPULATION_COST
    return min(room, max(1, population + births))


def overhead(galaxy: Galaxy, realm: Realm) -> float:
    """The part of production that goes on spies, security and the fleet's upkeep."""
    total = sum(production(realm.output, one.population, one.factories) for _, one in galaxy.colonies(realm.name))
    ticks = realm.security + sum(embassy.spy_ticks for embassy in realm.embassies.values())
    return min(rules.MOST_OVERHEAD, ticks * rules.SPY_TICK + galaxy.fleet(realm.name) * rules.UPKEEP / (total or 1))


def income(realm: Realm, colony: Colony, overhead: float) -> float:
    made = production(realm.output, colony.population, colony.factories)
    return made * (1 - overhead) + min(colony.held, made)


def needs(realm: Realm, star: Star, colony: Colony, orbit: list[Stack]) -> Needs:
    skill, most = rules.BUILDING[star.resources], room(realm, star)
    ships = colony.ships_wanted * rules.HULLS[colony.ship].cost - colony.ship_progress
    defenses = (colony.sliders.max_bases - bases(orbit)) * rules.HULLS["base"].cost - colony.base_progress
    return Needs(
        max(0, ships) / skill / rules.shipbuilding(realm.shipyards),
        max(0, defenses) / skill,
        max(0, most - colony.factories) * rules.FACTORY_COST / skill,
        waste(realm.output, colony.population, colony.factories)
        + max(0, most - colony.population) * rules.POPULATION_COST,
    )


def work(galaxy: Galaxy, realm: Realm, orbits: dict[str, list[Stack]]) -> None:
    """One turn of every colony. What a slider cannot use goes to research."""
    lost = overhead(galaxy, realm)
    for star, colony in galaxy.colonies(realm.name):
        money, sliders, skill = income(realm, colony, lost), colony.sliders, rules.BUILDING[star.resources]
        ticks = sliders.ship, sliders.defense, sliders.industry, sliders.ecology
        wanted = needs(realm, star, colony, orbits[star.id])
        spent = Needs(*(min(need, money * n / rules.TICKS) for need, n in zip(wanted, ticks, strict=True)))
        colony.held -= min(colony.held, production(realm.output, colony.population, colony.factories))
        surplus = spent.ecology - waste(realm.output, colony.population, colony.factories)
        colony.population = grown(colony.population, room(realm, star), surplus)
        colony.factories += spent.industry * skill / rules.FACTORY_COST
        colony.ship_progress += spent.ship * skill * rules.shipbuilding(realm.shipyards)
        colony.base_progress += spent.defense * skill
        _deliver(galaxy, realm, star, colony)
        fund(realm, (money - sum(spent)) * (rules.ARTIFACT_RESEARCH if star.artifact else 1))
        realm.minerals += colony.mines
        colony.rush = "none"
    for field, level in list(realm.studying.items()):
        if realm.research[field] >= (cost := tech_cost(galaxy, realm, field, level)):
            realm.research[field] -= cost
            realm.tech[field] = max(realm.tech[field], level)
            del realm.studying[field]


def _deliver(galaxy: Galaxy, realm: Realm, star: Star, colony: Colony) -> None:
    ship, base, rounding = rules.HULLS[colony.ship].cost, rules.HULLS["base"].cost, 1e-6
    if built := min(colony.ships_wanted, int(colony.ship_progress / ship + rounding)):
        galaxy.launch(realm, star, colony.ship, built)
        colony.ships_wanted -= built
        colony.ship_progress -= built * ship
    if built := int(colony.base_progress / base + rounding):
        galaxy.launch(realm, star, "base", built)
        colony.base_progress -= built * base


def fund(realm: Realm, research: float) -> None:
    for field, ticks in realm.funding.items():
        realm.research[field] += research * ticks / rules.RESEARCH_TICKS


def tech_cost(galaxy: Galaxy, realm: Realm, field: Field, level: int) -> float:
    """From the realm's level to that one. Some levels are bargains, the same for all, so a leap can pay."""
    usual = sum(rules.LEVEL_COST * step**2 for step in range(int(realm.tech[field]) + 1, level + 1))
    return usual * (0.6, 1, 1.4)[(galaxy.seed + rules.FIELDS.index(field) + level) % 3]


def free_sites(star: Star, colony: Colony) -> int:
    return star.size // rules.SIZE_PER_MINE - colony.mines
