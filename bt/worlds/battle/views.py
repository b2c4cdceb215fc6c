"""What each actor may know. A commander sees no ship at all: it has only its subordinates' reports."""

from collections import defaultdict
from functools import cached_property
from math import ceil, hypot
from typing import Any

from msgspec.structs import asdict

from bt.worlds.battle import rules
from bt.worlds.battle.sensors import Sensors
from bt.worlds.battle.state import Commander, State, Unit

Record = dict[str, Any]


def commander_view(state: State, side: str, commander: Commander) -> Record:
    fleet = state.fleets[side]
    return {
        **asdict(commander.traits),
        "superior": commander.superior,
        "home": asdict(fleet.planet),
        "enemy_planet": asdict(state.enemy_of(side).planet),
        "garrison": fleet.garrison / rules.GARRISON,
    }


class Exchanges(dict[tuple[int, int], list[Record]]):
    """For two ships' serial numbers, what each can do to the other."""

    def __init__(self, state: State) -> None:
        self._units = state.units

    def __missing__(self, pair: tuple[int, int]) -> list[Record]:
        one, other = self._units[pair[0]], self._units[pair[1]]
        self[pair] = kills = [
            {"attacker": attacker.serial, "target": victim.serial, "pct": share}
            for attacker, victim in ((one, other), (other, one))
            if (share := attacker.share_killed(victim))
        ]
        return kills


class FleetIndex:
    """Look-ups for one side in one turn, which its units' views share."""

    def __init__(self, state: State, side: str) -> None:
        self.state = state
        self.units = [unit for unit in state.units.values() if unit.side == side]
        self.friends = Sensors(unit for unit in self.units if unit.is_ship)
        self.foes = Sensors(unit for unit in state.units.values() if unit.side != side)
        self.exchanges = Exchanges(state)
        self.shooters = {unit.superior for unit in self.units if unit.kind == "missile"}
        self.subordinates: defaultdict[str, list[str]] = defaultdict(list)
        for unit in self.units:
            self.subordinates[unit.superior].append(unit.id)


class UnitView:
    """Its own state and its nearest contacts, also in the terms of `retreat` and `target_choice`."""

    is_colony = guards_colony = auto_resolve = can_teleport = colony_pact = False
    ai_controlled = can_move = can_retreat = can_change_target = wants_war = True
    colony = "none"

    def __init__(self, fleet: FleetIndex, unit: Unit) -> None:
        self._fleet, self._unit, state, stats = fleet, unit, fleet.state, unit.stats
        vars(self).update(asdict(unit.traits))
        self.serial, self.kind, self.x, self.y = unit.serial, unit.kind, unit.x, unit.y
        self.superior, self.wing = unit.superior, fleet.subordinates.get(unit.id, [])
        self.mother = unit.mother if unit.mother in state.units else None
        self.hull, self.health = unit.hull, unit.hull / stats.hull
        self.missiles, self.fighters = unit.missiles, unit.fighters
        self.is_armed, self.max_move = stats.damage > 0, ceil(stats.speed)
        self.grudge, self.under_fire = unit.grudge, unit.last_hit == state.turn - 1
        self.current_target = unit.gun.target if unit.gun else -1
        self.in_orbit = unit.distance_to(state.enemy_of(unit.side).planet) <= rules.ORBIT
        self.friendly_system = unit.distance_to(state.fleets[unit.side].planet) <= rules.HOME_RANGE
        self.missiles_in_flight = unit.id in fleet.shooters

        helm, self.ward, self._protected = unit.helm, "none", unit
        if helm and helm.anchor and not helm.within and hypot(helm.x, helm.y) <= rules.WARD_DISTANCE:
            self.ward = "present" if helm.anchor in state.units else "gone"
            self._protected = state.units.get(helm.anchor, unit)

    @cached_property
    def _foes(self) -> list[Unit]:
        seen = self._fleet.foes.seen_by(self._unit)
        ships, craft = [one for one in seen if one.is_ship], [one for one in seen if not one.is_ship]
        return ships[: rules.SHIPS_TRACKED] + craft[: rules.CRAFT_TRACKED]

    @cached_property
    def contacts(self) -> list[Record]:
        unit = self._unit
        return [
            {
                "id": foe.serial,
                "name": foe.id,
                "is_ship": foe.is_ship,
                "x": foe.x,
                "y": foe.y,
                "distance": (distance := unit.distance_to(foe)),
                "health": foe.hull / foe.stats.hull,
                "in_range": distance <= unit.stats.range,
                "can_damage": unit.share_killed(foe) > 0,
                "has_me_in_range": distance <= foe.stats.range and foe.share_killed(unit) > 0,
            }
            for foe in self._foes
        ]

    @property
    def can_be_targeted(self) -> bool:
        return any(foe.share_killed(self._unit) for foe in self._foes)

    @property
    def targets(self) -> list[Record]:
        unit, protected = self._unit, self._protected
        return [
            {
                "id": foe.serial,
                "hostile": True,
                "in_stasis": False,
                "can_teleport": False,
                "max_move": ceil(foe.stats.speed),
                "distance": ceil(foe.distance_to(protected)),
                "path_length": ceil(max(0, unit.distance_to(foe) - unit.stats.range)),
                "kill_pct": unit.share_killed(foe),
                "pop_kill_pct": 0,
                "threat_pct": foe.share_killed(protected),
                "pop_threat_pct": 0,
            }
            for foe in self._foes
        ]

    @cached_property
    def _sides(self) -> tuple[list[Unit], list[Unit]]:
        """The ships that it tracks on each side, nearest first. With no enemy about, there is only itself."""
        foes = [foe for foe in self._foes if foe.is_ship]
        allies = [one for one in self._fleet.friends.seen_by(self._unit) if one is not self._unit] if foes else []
        return [self._unit, *allies][: rules.SHIPS_TRACKED], foes

    @property
    def stacks(self) -> list[Record]:
        unit, (friends, foes) = self._unit, self._sides
        return [
            {
                "id": ship.serial,
                "side": "self" if ship is unit else "ally" if ship.side == unit.side else "enemy",
                "armed": ship.stats.damage > 0,
                "count": 1,
                "cost": ship.stats.cost,
            }
            for ship in friends + foes
        ]

    @property
    def kills(self) -> list[Record]:
        (friends, foes), exchanges = self._sides, self._fleet.exchanges
        return [kill for friend in friends for foe in foes for kill in exchanges[friend.serial, foe.serial]]
