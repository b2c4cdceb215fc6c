"""One turn of the battle. Both sides move at once and then fire at once, so neither has the first shot."""

from random import Random

from bt.matches.world import Answer
from bt.worlds.battle import rules
from bt.worlds.battle.state import Point, State, Unit


class Turn:
    def __init__(self, state: State) -> None:
        self.state, self.units = state, list(state.units.values())
        self.random = Random(f"{state.seed} turn {state.turn}")
        self.answers: list[Answer] = []

    def play(self) -> list[Answer]:
        for unit, place in [(unit, self._steer(unit)) for unit in self.units]:
            unit.x, unit.y = min(max(place.x, 0), rules.WIDTH - 1), min(max(place.y, 0), self.state.height - 1)
        spent = {unit.serial for unit in self.units if self._shoot(unit) and unit.kind == "missile"}
        for unit in self.units:
            burnt_out = unit.kind == "missile" and self.state.turn - unit.born >= rules.MISSILE_FUEL
            if unit.hull <= 0 or unit.serial in spent or burnt_out:
                self._destroy(unit)
            else:
                self._do_instant_commands(unit)
        for unit in self.units:
            self._check_gun(unit)
        self.state.turn += 1
        return self.answers

    def _steer(self, unit: Unit) -> Point:
        if not (helm := unit.helm):
            return unit
        origin = Point(0, 0) if helm.anchor is None else self.state.units.get(helm.anchor)
        if not origin or (helm.within and unit.distance_to(origin) > unit.stats.sensors):
            self._answer(unit, helm.command, "failed: it has gone")
            helm.command = None
            return unit
        goal = Point(origin.x + helm.x, origin.y + helm.y)
        distance = unit.distance_to(goal)
        left = max(0, distance - helm.within)
        step = min(left, unit.stats.speed, left if helm.speed is None else helm.speed)
        if step == left:
            self._answer(unit, helm.command, "done")
            helm.command = None
        share = step and step / distance
        return Point(unit.x + (goal.x - unit.x) * share, unit.y + (goal.y - unit.y) * share)

    def _shoot(self, unit: Unit) -> bool:
        """Whether it had its target in range."""
        target = self.state.units[unit.gun.target] if unit.gun else None
        if not target or unit.distance_to(target) > unit.stats.range:
            return False
        if self.random.random() < rules.GREEN_AIM + (rules.VETERAN_AIM - rules.GREEN_AIM) * unit.traits.experience:
            target.hull -= rules.HARM[unit.kind][target.kind]
            target.last_hit, target.grudge = self.state.turn, unit.mother or unit.serial
        return True

    def _destroy(self, unit: Unit) -> None:
        del self.state.units[unit.serial]
        self.state.fleets[unit.side].lost += unit.is_ship

    def _do_instant_commands(self, unit: Unit) -> None:
        state = self.state
        for name, number in unit.instant_commands.items():
            if name == "besiege":
                enemy = state.enemy_of(unit.side)
                enemy.garrison = max(0, enemy.garrison - unit.stats.siege)
            elif name == "jump":
                del state.units[unit.serial]
                state.fleets[unit.side].withdrawn += 1
            else:
                unit.missiles -= name == "missile"
                unit.fighters -= name == "fighter"
                state.add_unit(unit.side, name, unit, unit.id, unit.traits).mother = unit.serial
            self._answer(unit, number, "done")
        unit.instant_commands = {}

    def _check_gun(self, unit: Unit) -> None:
        if gun := unit.gun:
            target = self.state.units.get(gun.target)
            if not target or unit.distance_to(target) > unit.stats.sensors:
                self._answer(unit, gun.command, "failed: it is out of sight" if target else "done")
                unit.gun = None

    def _answer(self, unit: Unit, command: int | None, result: str) -> None:
        if command is not None:
            self.answers.append(Answer(unit.id, command, result))
