"""The commands that a unit takes, and the rules for taking them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from bt.matches.world import Rejected, Stale
from bt.worlds.battle import rules
from bt.worlds.battle.state import Gun, Helm, State, Unit
from bt.worlds.commands import by_name


class BattleCommand(Struct, forbid_unknown_fields=True):
    def give(self, state: State, unit: Unit, number: int) -> None:
        raise NotImplementedError


class Move(BattleCommand):
    x: float
    y: float
    speed: Annotated[float, Meta(ge=0)] | None = None

    def give(self, state: State, unit: Unit, number: int) -> None:
        unit.helm = Helm(number, self.x, self.y, speed=self.speed)


class KeepStation(BattleCommand):
    guide: int
    x: float
    y: float

    def give(self, state: State, unit: Unit, number: int) -> None:
        guide = _living(state, self.guide)
        if guide.side != unit.side or guide is unit:
            raise Rejected("a guide must be another unit of our side")
        unit.helm = Helm(number, self.x, self.y, guide.serial)


class CloseOn(BattleCommand):
    target: int

    def give(self, state: State, unit: Unit, number: int) -> None:
        # Well inside the range, since the target moves too; an unarmed ship stops just short.
        unit.helm = Helm(number, anchor=_sighted(state, unit, self.target).serial, within=unit.stats.range / 2 or 1)


class Fire(BattleCommand):
    target: int

    def give(self, state: State, unit: Unit, number: int) -> None:
        target = _sighted(state, unit, self.target)
        if not unit.share_killed(target):
            raise Rejected(f"a {unit.kind} cannot damage a {target.kind}")
        unit.gun = Gun(number, target.serial)


class Launch(BattleCommand):
    craft: Literal["missile", "fighter"]

    def give(self, state: State, unit: Unit, number: int) -> None:
        if not (unit.missiles if self.craft == "missile" else unit.fighters):
            raise Rejected(f"it has no {self.craft} left")
        unit.instant_commands[self.craft] = number


class Besiege(BattleCommand):
    def give(self, state: State, unit: Unit, number: int) -> None:
        if not unit.is_ship or unit.distance_to(state.enemy_of(unit.side).planet) > rules.ORBIT:
            raise Rejected("only a ship in orbit of the enemy's planet can besiege it")
        unit.instant_commands["besiege"] = number


class Jump(BattleCommand):
    def give(self, state: State, unit: Unit, number: int) -> None:
        if not unit.is_ship:
            raise Rejected(f"a {unit.kind} has no jump drive")
        unit.instant_commands["jump"] = number


COMMANDS = by_name(BattleCommand.__subclasses__())


def withdraw(unit: Unit, number: int) -> None:
    if unit.helm and unit.helm.command == number:
        unit.helm = None
    if unit.gun and unit.gun.command == number:
        unit.gun = None


def _living(state: State, serial: int) -> Unit:
    if serial not in state.units:
        raise Stale(f"unit {serial} has gone")
    return state.units[serial]


def _sighted(state: State, unit: Unit, serial: int) -> Unit:
    target = state.units.get(serial)
    # One answer for the dead and the unseen, so that a command is no way to look through the fog.
    if not target or unit.distance_to(target) > unit.stats.sensors:
        raise Stale(f"unit {serial} is not in sight")
    if target.side == unit.side:
        raise Rejected(f"{target.id} is one of ours")
    return target
