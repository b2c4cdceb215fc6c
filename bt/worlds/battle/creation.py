"""A new battle: each side's ships and commanders."""

from math import cos, sin, tau
from random import Random
from typing import Any, get_args

from msgspec.structs import asdict

from bt.worlds.battle import rules
from bt.worlds.battle.state import Commander, FixedTraits, Fleet, Personality, Point, State, Style, Traits

_AGENDAS = ["duty"] * 8 + ["survival", "revenge"]
_START_RADIUS = 3


def add_fleet(state: State, side: str, given: FixedTraits, screen: list[str], *, led: bool) -> None:
    """Add a fleet: the first on the left, the second on the right. Forming it up is left to its officers."""
    random, mirrored = Random(f"{state.seed} fleet {len(state.fleets)}"), bool(state.fleets)

    def place(x: float, y: float) -> Point:
        return Point(rules.WIDTH - 1 - x if mirrored else x, y)

    def add_commander(title: str, role: str, superior: str | None) -> str:
        fleet.commanders.append(Commander(f"{side}-{title}", role, superior, _traits(random, given)))
        return fleet.commanders[-1].id

    fleet = state.fleets[side] = Fleet(place(rules.PLANET_INSET, state.height / 2), [])
    admiral = add_commander("admiral", "admiral", add_commander("leader", "leader", None) if led else None)
    for lane in range(state.height // rules.LANE):
        commodore = add_commander(f"commodore-{lane + 1}", "commodore", admiral)
        kinds = [*rules.CORES[lane % len(rules.CORES)], *screen]
        for number, kind in enumerate(kinds):
            angle, radius = tau * number / len(kinds), _START_RADIUS if number else 0
            at = place(rules.START_INSET + radius * cos(angle), (lane + 0.5) * rules.LANE + radius * sin(angle))
            state.add_unit(side, kind, at, commodore, _traits(random, given))


def _traits(random: Random, given: FixedTraits) -> Traits:
    # All are drawn, even those given, so that fixing one trait changes no other.
    drawn: dict[str, Any] = {
        "style": random.choice(get_args(Style)),
        "ability": round(random.uniform(0.2, 1), 2),
        "experience": round(random.uniform(0.2, 1), 2),
        "agenda": random.choice(_AGENDAS),
        "personality": random.choice(get_args(Personality)),
    }
    return Traits(**drawn | {name: value for name, value in asdict(given).items() if value is not None})
