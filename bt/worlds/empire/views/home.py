"""The views of the scientist, the treasurer and the governors."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from bt.worlds.empire import economy, rules
from bt.worlds.empire.cabinet import Cabinet, View
from bt.worlds.empire.forecast import forecast
from bt.worlds.empire.state import bases

_WAR_FACTOR = {"computer": 2, "construction": 3, "force_field": 2, "propulsion": 1.5, "weapon": 2}
_EXPANSION_FACTOR = {"planetology": 3, "propulsion": 3}
_NO_FUTURE_TECHS = {f"future_{field}": False for field in rules.FIELDS}
_BORDER = 6


def scientist(side: Cabinet) -> Iterator[tuple[None, View]]:
    """The techs on offer are those of the first field that has nothing to study."""
    realm = side.realm
    field = next((field for field in rules.FIELDS if field not in realm.studying), None)
    known = int(realm.tech[field]) if field else 0
    techs = [
        {
            "id": level - known - 1,
            "level": level,
            "tier": level,
            "cost": economy.tech_cost(side.galaxy, realm, field, level),
            "base_value": 10 * (level - known),
            "war_factor": _WAR_FACTOR.get(field, 1),
            "expansion_factor": _EXPANSION_FACTOR.get(field, 1),
            "obsolete": False,
        }
        for level in range(known + 1, known + 1 + rules.LONGEST_LEAP)
        if field
    ]
    view = {"idle_field": field, "techs": techs, "known_tier": known, "current_tier": -1}
    yield None, {**view, **_NO_FUTURE_TECHS, "range_level": int(realm.tech["propulsion"])}


def treasurer(side: Cabinet) -> Iterator[tuple[None, View]]:
    realm, colonies = side.realm, list[View]()
    for star, colony in side.colonies:
        most, sliders = economy.room(realm, star), colony.sliders
        colonies.append(
            {
                "id": len(colonies),
                "resources": star.resources,
                "artifact": star.artifact,
                "rebelling": False,
                "has_project": False,
                "rush_defense": colony.rush == "defenses",
                "rush_ships": colony.rush == "shipbuilding",
                "production": economy.production(realm.output, colony.population, colony.factories),
                "max_production": economy.production(realm.output, most, most),
                "held": colony.held,
                "industry_need": economy.needs(realm, star, colony, []).industry,
                "population_full": colony.population > most - 1,
                "factories_full": colony.factories > most - 1,
                "industry": sliders.industry,
                "ecology": sliders.ecology,
                "research": sliders.research,
            }
        )
    view = {
        "colonies": colonies,
        "colony_names": [star.id for star, _ in side.colonies],
        "total_production": sum(one["production"] for one in colonies),
        "reserve": realm.minerals * rules.MINERAL,
        "minerals": realm.minerals,
        "mineral_income": sum(colony.mines for _, colony in side.colonies),
        "free_sites": sum(economy.free_sites(*pair) for pair in side.colonies),
        "shipyards": realm.shipyards,
        "prices": {item: rules.price(item, realm.shipyards) for item in get_args(rules.Item)},
    }
    yield None, view


def governors(side: Cabinet) -> Iterator[tuple[str, View]]:
    realm, overhead = side.realm, economy.overhead(side.galaxy, side.realm)
    foreign = [(side.galaxy.stars[star], realm.embassies.get(seen.owner or "")) for star, seen in realm.seen.items()]
    for star, colony in side.colonies:
        most, needs = economy.room(realm, star), economy.needs(realm, star, colony, side.orbits[star.id])
        made = economy.production(realm.output, colony.population, colony.factories)
        neighbours = [embassy for other, embassy in foreign if embassy and star.distance(other) <= _BORDER]
        view = {
            "income": economy.income(realm, colony, overhead),
            "waste_cost": economy.waste(realm.output, colony.population, colony.factories),
            "production": made,
            "capacity_used": made / economy.production(realm.output, most, most),
            "has_project": False,
            "rush_defense": colony.rush == "defenses",
            "rush_ships": colony.rush == "shipbuilding",
            "ship_need": needs.ship,
            "defense_need": needs.defense,
            "industry_need": needs.industry,
            "ecology_need": needs.ecology,
            "desired_ships": colony.ships_wanted,
            "design_obsolete": False,
            "prev_ship_ticks": colony.sliders.ship,
            "prev_research_ticks": colony.sliders.research,
            "factories": colony.factories,
            "max_usable_factories": colony.population,
            "factory_cost": rules.FACTORY_COST / rules.BUILDING[star.resources],
            "bases": bases(side.orbits[star.id]),
            "prev_max_bases": colony.sliders.max_bases,
            "has_contacts": bool(realm.embassies),
            "attack_target": any(embassy.hostile for embassy in neighbours),
            "border_system": bool(neighbours),
            "inner_system": not neighbours,
            "resources": star.resources,
            "artifacts": "artifact" if star.artifact else "none",
            "population": colony.population,
            "room": most,
            "output": realm.output,
        }
        yield star.id, {**view, "forecast": partial(forecast, view)}
