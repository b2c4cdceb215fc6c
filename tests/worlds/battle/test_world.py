import json
from pathlib import Path

import pytest

from bt.matches.world import Mapped, Measured, Rejected, Saveable, Stale
from bt.plan import Command
from bt.worlds.battle import Battle

BATTLESHIP, FRIGATE, RED_BATTLESHIP = 1, 5, 6


class Field:
    """A small battle, with units put where a test wants them."""

    def __init__(self):
        self.world = Battle(["blue", "red"], task_forces=1, escorts=0, pickets=1)

    def unit(self, serial):
        return self.world.save()["units"].get(str(serial))

    def change(self, serial, **fields):
        saved = self.world.save()
        saved["units"][str(serial)] |= fields
        self.world.restore(saved)

    def order(self, serial, name, **args):
        unit, command = self.unit(serial), Command(name, args, 1)
        self.world.order(unit["side"], unit["id"], command)
        return command

    def turns(self, count):
        return [answer.result for _ in range(count) for answer in self.world.end_turn()]

    def view(self, serial):
        unit = self.unit(serial)
        return next(actor.view for actor in self.world.actors(unit["side"]) if actor.id == unit["id"])


@pytest.fixture
def field():
    return Field()


def test_it_is_seeded_and_meets_the_protocols():
    one, same, other = (Battle(["a", "b"], seed) for seed in (1, 1, 2))
    assert one.save() == same.save() != other.save()
    assert all(isinstance(one, protocol) for protocol in (Mapped, Measured, Saveable))
    rows = one.terrain()
    assert all(0 <= piece.y < len(rows) and 0 <= piece.x < len(rows[0]) for piece in one.pieces())


def test_a_unit_sees_only_within_its_sensors_and_a_commander_sees_nothing(field):
    field.change(FRIGATE, x=18, y=13)
    field.change(RED_BATTLESHIP, x=34, y=13)
    assert [contact["id"] for contact in field.view(FRIGATE).contacts] == [RED_BATTLESHIP]
    assert field.view(BATTLESHIP).contacts == []
    with pytest.raises(Stale, match="not in sight"):
        field.order(BATTLESHIP, "fire", target=RED_BATTLESHIP)
    assert "red-battleship" not in str(next(field.world.actors("blue")).view)


def test_a_captain_is_shown_every_ship_that_it_tracks_nearest_first(field):
    for serial in range(6, 11):
        field.change(serial, x=34 - serial, y=13)
    stacks = field.view(BATTLESHIP).stacks
    assert [stack["side"] for stack in stacks] == ["self"] + ["ally"] * 4 + ["enemy"] * 5
    assert [stack["id"] for stack in stacks[5:]] == [10, 9, 8, 7, 6]


def test_a_move_goes_at_the_ships_speed_and_is_answered_once(field):
    field.order(BATTLESHIP, "move", x=21, y=13, speed=9)
    assert field.turns(4) == []
    assert field.unit(BATTLESHIP)["x"] == pytest.approx(20.4)
    assert field.turns(4) == ["done"]


def test_a_cancelled_move_stops(field):
    field.world.cancel("blue", "blue-battleship-1", field.order(BATTLESHIP, "move", x=50, y=13))
    field.turns(2)
    assert field.unit(BATTLESHIP)["x"] == 18


def test_both_sides_fire_at_once(field):
    field.change(RED_BATTLESHIP, x=22, y=13)
    field.order(BATTLESHIP, "fire", target=RED_BATTLESHIP)
    field.order(RED_BATTLESHIP, "fire", target=BATTLESHIP)
    both_died = set()
    for turn in range(20):
        trial = Field()
        trial.world.restore(field.world.save() | {"turn": turn})
        trial.change(BATTLESHIP, hull=1)
        trial.change(RED_BATTLESHIP, hull=1)
        trial.turns(1)
        both_died.add((trial.unit(BATTLESHIP), trial.unit(RED_BATTLESHIP)) == (None, None))
    assert both_died == {True, False}, "each can destroy the other in one turn, and each can miss"


def test_a_missile_is_its_captains_until_it_burns_out(field):
    field.order(BATTLESHIP, "launch", craft="missile")
    assert field.turns(1) == ["done"]
    view = field.view(BATTLESHIP)
    assert (view.wing, view.missiles, view.missiles_in_flight) == (["blue-missile-11"], 3, True)
    field.turns(10)
    assert field.view(BATTLESHIP).wing == []


def test_a_side_loses_with_its_garrison(field):
    field.change(BATTLESHIP, x=88)
    for _ in range(200):
        assert not field.world.over
        field.order(BATTLESHIP, "besiege")
        field.turns(1)
    assert field.world.winner == "blue"


def test_a_side_loses_with_its_last_ship_and_its_commodore_goes_with_it(field):
    for ship in range(1, 6):
        field.order(ship, "jump")
    field.turns(1)
    assert field.world.winner == "red"
    assert [actor.role for actor in field.world.actors("blue")] == ["admiral"]
    assert field.world.metrics("blue")["withdrawn"] == 5


@pytest.mark.parametrize(
    ("name", "args", "reason"),
    [
        ("fire", {"target": RED_BATTLESHIP}, "a frigate cannot damage a battleship"),
        ("fire", {"target": BATTLESHIP}, "one of ours"),
        ("keep_station", {"guide": RED_BATTLESHIP, "x": 0, "y": 0}, "of our side"),
        ("keep_station", {"guide": 99, "x": 0, "y": 0}, "has gone"),
        ("launch", {"craft": "fighter"}, "no fighter left"),
        ("besiege", {}, "in orbit"),
        ("move", {"x": "far", "y": 0}, "bad arguments"),
        ("fier", {}, "cannot fier; its commands are: move"),
    ],
)
def test_commands_against_the_rules_are_rejected(field, name, args, reason):
    field.change(RED_BATTLESHIP, x=20, y=13)
    with pytest.raises(Rejected, match=reason):
        field.order(FRIGATE, name, **args)


@pytest.mark.parametrize("settings", [{"task_forces": 0}, {"escorts": -1}, {"pickets": 1000}])
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Battle(["a", "b"], **settings)


def test_a_stored_save_still_opens_and_a_foreign_one_does_not(field):
    field.world.restore(json.loads(Path(__file__).with_name("saved-1.json").read_text(encoding="utf-8")))
    field.turns(1)
    assert field.world.now == 2
    assert field.view(BATTLESHIP).wing == ["blue-missile-11"]
    with pytest.raises(ValueError, match="not a saved battle"):
        field.world.restore({"turn": 1})
