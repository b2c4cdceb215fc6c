"""The battle as the runner sees it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bt.matches.world import Actor, Answer, Piece, Rejected
from bt.plan import Command
from bt.worlds.battle import commands, rules
from bt.worlds.battle.creation import add_fleet
from bt.worlds.battle.state import FixedTraits, Point, State, Unit
from bt.worlds.battle.turn import Turn
from bt.worlds.battle.views import FleetIndex, UnitView, commander_view
from bt.worlds.commands import read_command
from bt.worlds.saving import as_data, from_data


class Battle:
    """Two fleets, each with a planet. A side is beaten when its garrison falls or its last ship is gone."""

    ROLES = {
        "leader": "roles/battle/admiral",
        "admiral": "roles/battle/admiral",
        "commodore": "roles/battle/commodore",
        "captain": "roles/battle/captain",
        "fighter": "roles/battle/craft",
        "missile": "roles/battle/craft",
    }

    def __init__(
        self,
        sides: Sequence[str],
        seed: int = 0,
        *,
        task_forces: int = 2,
        escorts: int = 4,
        pickets: int = 4,
        roles: Mapping[str, Sequence[str]] | None = None,
        side_settings: dict[str, FixedTraits] | None = None,
    ) -> None:
        if len(sides) != 2:
            raise ValueError(f"a battle needs two sides, not {len(sides)}")
        _check_count("task_forces", task_forces, 1, rules.MOST_FORCES)
        _check_count("escorts", escorts, 0, rules.MOST_IN_A_RING)
        _check_count("pickets", pickets, 0, rules.MOST_IN_A_RING)
        self._state = State(seed, task_forces * rules.LANE)
        for side in sides:
            given, led = (side_settings or {}).get(side, FixedTraits()), "leader" in (roles or {}).get(side, ())
            add_fleet(self._state, side, given, ["destroyer"] * escorts + ["frigate"] * pickets, led=led)
        self._index()

    @property
    def now(self) -> float:
        return self._state.turn

    @property
    def over(self) -> bool:
        return len(self._standing) < 2

    @property
    def winner(self) -> str | None:
        return self._standing[0] if len(self._standing) == 1 else None

    def actors(self, side: str) -> Iterator[Actor]:
        """From the top down, so that an order can pass along the whole chain in one turn."""
        fleet = FleetIndex(self._state, side)
        for commander in self._state.fleets[side].commanders:
            if commander.role != "commodore" or commander.id in fleet.subordinates:
                yield Actor(commander.id, commander.role, commander_view(self._state, side, commander))
        for unit in fleet.units:
            yield Actor(unit.id, "captain" if unit.is_ship else unit.kind, UnitView(fleet, unit))

    def order(self, side: str, actor: str, command: Command) -> None:
        if actor not in self._units:
            raise Rejected("a commander has no ship; it works through `order`")
        unit = self._units[actor]
        read_command(command, unit.kind, commands.COMMANDS).give(self._state, unit, command.id)

    def cancel(self, side: str, actor: str, command: Command) -> None:
        if actor in self._units:
            commands.withdraw(self._units[actor], command.id)

    def end_turn(self) -> list[Answer]:
        answers = Turn(self._state).play()
        self._index()
        return answers

    def terrain(self) -> Sequence[str]:
        """Open space, with each planet's orbit marked."""
        planets = [fleet.planet for fleet in self._state.fleets.values()]
        return [
            "".join(
                ":" if any(Point(x, y).distance_to(planet) <= rules.ORBIT for planet in planets) else " "
                for x in range(rules.WIDTH)
            )
            for y in range(self._state.height)
        ]

    def pieces(self) -> Iterator[Piece]:
        for side, fleet in self._state.fleets.items():
            yield Piece(f"{side}-planet", side, "planet", "O", fleet.planet.x, fleet.planet.y)
        for unit in self._state.units.values():
            yield Piece(unit.id, unit.side, unit.kind, unit.stats.symbol, unit.x, unit.y)

    def metrics(self, side: str) -> dict[str, float]:
        fleet, ships = self._state.fleets[side], self._ships(side)
        return {
            "ships": len(ships),
            "hull": round(sum(ship.hull for ship in ships)),
            "lost": fleet.lost,
            "withdrawn": fleet.withdrawn,
            "garrison": round(fleet.garrison),
        }

    def save(self) -> Any:
        return as_data(self._state)

    def restore(self, saved: Any) -> None:
        self._state = from_data(saved, State, "battle")
        self._index()

    def _ships(self, side: str) -> list[Unit]:
        return [unit for unit in self._state.units.values() if unit.side == side and unit.is_ship]

    def _index(self) -> None:
        self._units = {unit.id: unit for unit in self._state.units.values()}
        self._standing = [side for side, fleet in self._state.fleets.items() if fleet.garrison and self._ships(side)]


def _check_count(name: str, count: int, least: int, most: int) -> None:
    if not least <= count <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {count}")
