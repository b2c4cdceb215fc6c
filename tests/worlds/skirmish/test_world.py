"""The rules, played by direct orders as a human would give them."""

import json
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bt.matches.world import Answer, Mapped, Measured, Rejected, Saveable, Stale
from bt.plan import Command
from bt.worlds.rts.snapshot import STRUCTURES
from bt.worlds.skirmish import Skirmish, rules

TANK = {"unit": "tank", "bodies": ["Body1REC"], "propulsions": ["wheeled01"], "turrets": ["MG1Mk1"]}
TRUCK = "blue-truck-1"


class Game:
    def __init__(self, **settings):
        self.world = Skirmish(["blue", "red"], seed=1, **settings)
        self.ids = count(1)

    def view(self, actor):
        return next(each.view for each in self.world.actors(side_of(actor)) if each.id == actor)

    def order(self, actor, name, **args):
        command = Command(name, args, next(self.ids))
        self.world.order(side_of(actor), actor, command)
        return command

    def finish(self, command):
        for _ in range(200):
            for answer in self.world.end_turn():
                if answer.command == command.id:
                    return answer.result
        raise AssertionError(f"{command} never ended")

    def do(self, actor, name, **args):
        """Carry out an order, and return the seconds that it took."""
        start = self.world.now
        assert self.finish(self.order(actor, name, **args)) == "done"
        return self.world.now - start

    def income(self):
        before = self.view(TRUCK).power
        self.world.end_turn()
        return (self.view(TRUCK).power - before) / rules.TURN - rules.BASIC_INCOME

    def research(self, topic):
        while topic not in self.view(TRUCK).researched:
            self.do("blue-lab-1", "research", topics=[topic])

    def send_tank(self, order="move"):
        """Make a blue tank and take it to the red base."""
        self.do("blue-factory-1", "produce", **TANK)
        start = self.view(TRUCK).enemy_starts[0]
        return self.order("blue-tank-1", order, x=start.x, y=start.y)


def side_of(actor):
    return actor.split("-")[0]


@pytest.fixture
def game():
    return Game(bases="advanced")


def test_it_can_be_drawn_measured_and_saved(game):
    assert all(isinstance(game.world, protocol) for protocol in (Mapped, Measured, Saveable))
    assert set("".join(game.world.terrain())) == set(" #~:")
    assert {piece.symbol for piece in game.world.pieces()} == set("*tDFGHL")
    assert game.world.metrics("red")["derricks"] == 4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sides": ["a", "b", "c"]}, "two sides"),
        ({"sides": ["a", "a"]}, "different names"),
        ({"power": -1}, "power must be"),
        ({"power": float("nan")}, "power must be"),
        ({"wells": 500}, "from 4 to 20"),
    ],
)
def test_bad_settings_are_named(changes, message):
    with pytest.raises(ValueError, match=message):
        Skirmish(**{"sides": ["a", "b"]} | changes)


def test_building_costs_power_and_takes_time():
    game = Game()
    command = game.order(TRUCK, "build", structure="factory")
    assert game.view("blue-truck-2").power == 1200
    assert game.finish(command) == "done"
    assert game.world.now == rules.STRUCTURES["factory"].seconds
    assert game.view(TRUCK).power == 1200 + rules.BASIC_INCOME * game.world.now


def test_a_helper_speeds_the_work():
    game = Game()
    game.order(TRUCK, "build", structure="factory")
    game.world.end_turn()
    assert game.do("blue-truck-2", "help", target="blue-factory-1") <= rules.STRUCTURES["factory"].seconds / 2


def test_a_helper_on_its_way_is_released_when_the_building_is_finished():
    game = Game()
    game.do("blue-truck-2", "move", x=60, y=0)
    game.order(TRUCK, "build", structure="factory")
    game.world.end_turn()
    assert game.do("blue-truck-2", "help", target="blue-factory-1") <= rules.STRUCTURES["factory"].seconds


def test_work_waits_for_power():
    game = Game(power=0)
    assert game.do(TRUCK, "build", structure="generator") > 50 / rules.BASIC_INCOME


def test_a_generator_serves_four_derricks_and_a_module_raises_their_yield(game):
    assert game.income() == 4 * rules.DERRICK_INCOME
    well = next(well for well in game.view(TRUCK).oil if not well.taken)
    assert game.do(TRUCK, "build", structure="derrick", site=well.id) > well.home_distance
    assert game.income() == 4 * rules.DERRICK_INCOME
    game.do(TRUCK, "build", structure="generator")
    assert game.income() == 5 * rules.DERRICK_INCOME
    game.research("R-Struc-PowerModuleMk1")
    game.do(TRUCK, "upgrade", target="blue-generator-2")
    assert game.income() == 7 * rules.DERRICK_INCOME


def test_research_begins_with_what_a_topic_needs_and_labs_do_not_repeat_each_other(game):
    game.do(TRUCK, "build", structure="lab")
    game.order("blue-lab-1", "research", topics=["R-Not-In-This-Game", "R-Wpn-MG3Mk1"])
    assert game.view("blue-lab-1").making == "R-Wpn-MG-Damage02"
    with pytest.raises(Rejected, match="none of these topics"):
        game.order("blue-lab-2", "research", topics=["R-Wpn-MG3Mk1"])


def test_a_design_takes_the_first_researched_part_that_fits(game):
    game.do("blue-factory-1", "produce", **TANK | {"turrets": ["MG3Mk1", "Spade1Mk1", "Laser", "MG1Mk1"]})
    assert game.view("blue-tank-1").cost == 60
    with pytest.raises(Rejected, match=r"no turret among \[MG3Mk1\]"):
        game.order("blue-factory-1", "produce", **TANK | {"turrets": ["MG3Mk1"]})


def test_cancelled_production_is_refunded_and_never_answered(game):
    idle = Game(bases="advanced")
    command = game.order("blue-factory-1", "produce", **TANK)
    game.world.end_turn()
    game.world.cancel("blue", "blue-factory-1", command)
    assert not any(game.world.end_turn() for _ in range(9))
    for _ in range(10):
        idle.world.end_turn()
    assert game.view(TRUCK).power == idle.view(TRUCK).power


def test_a_later_order_replaces_an_earlier_but_a_rejected_one_does_not(game):
    first = game.order(TRUCK, "move", x=30, y=0)
    second = game.order(TRUCK, "move", x=0, y=0)
    game.world.cancel("blue", TRUCK, first)
    with pytest.raises(Rejected, match="off the map"):
        game.order(TRUCK, "move", x=-1, y=0)
    assert game.world.end_turn() == [Answer(TRUCK, first.id, "failed: replaced by a later order")]
    assert game.finish(second) == "done"


def test_a_unit_sent_onto_a_ridge_stops_at_its_foot(game):
    game.do(TRUCK, "move", x=15, y=15)
    assert game.view(TRUCK).x == 14


def test_limits_count_orders_given_in_the_same_turn(game):
    game.order(TRUCK, "build", structure="factory")
    with pytest.raises(Rejected, match="limit of 3"):
        game.order("blue-truck-2", "build", structure="factory")


def test_the_fog_hides_enemy_derricks_until_a_truck_gets_there(game):
    view = game.view(TRUCK)
    assert (view.enemies, view.enemy_buildings) == ([], [])
    with pytest.raises(Stale):
        game.order(TRUCK, "build", structure="tower", site="red-factory-1")
    theirs = view.oil[-1]
    assert game.finish(game.order(TRUCK, "build", structure="derrick", site=theirs.id)) == (
        "failed: the ground is taken"
    )
    assert game.view(TRUCK).oil[-1].taken


def test_buildings_are_remembered_and_units_are_not(game):
    game.finish(game.send_tank())
    assert game.view(TRUCK).enemies
    game.do("blue-tank-1", "retreat")
    view = game.view(TRUCK)
    assert not view.enemies
    assert "red-factory-1" in [building.id for building in view.enemy_buildings]


def test_a_retreat_without_a_repair_bay_goes_to_the_trees_point(game):
    game.do(TRUCK, "retreat", x=10, y=3)
    assert (game.view(TRUCK).x, game.view(TRUCK).y) == (10, 3)
    game.do(TRUCK, "retreat")
    assert game.view(TRUCK).home_distance == 0
    for point, reason in (({"x": 10}, "both x and y"), ({"x": -5, "y": 3}, "off the map")):
        with pytest.raises(Rejected, match=reason):
            game.order(TRUCK, "retreat", **point)


def test_seeing_all_is_a_setting():
    assert len(Game(fog=False).view(TRUCK).enemies) == 2


def test_a_side_that_loses_its_last_factory_is_beaten(game):
    game.finish(game.send_tank())
    with pytest.raises(Rejected, match="not an enemy"):
        game.order("blue-tank-1", "attack", target=TRUCK)
    game.do("blue-tank-1", "attack", target="red-factory-1")
    assert not game.world.over
    with pytest.raises(Stale):
        game.order("red-factory-1", "produce", **TANK)
    game.do("blue-tank-1", "attack", target="red-factory-2")
    assert (game.world.over, game.world.winner) == (True, "blue")


def test_an_advance_stops_to_fight_and_the_wounded_can_be_mended(game):
    game.research("R-Struc-RepairFacility")
    game.do(TRUCK, "build", structure="repair_bay")
    game.do("red-truck-1", "build", structure="tower", site="oil-10")
    game.do("blue-factory-1", "produce", **TANK)
    tower = next(piece for piece in game.world.pieces() if piece.kind == "tower")
    game.order("blue-tank-1", "advance", x=tower.x, y=tower.y)
    while not game.view(TRUCK).enemy_buildings or game.view(TRUCK).enemy_buildings[0].health == 100:
        game.world.end_turn()
    gap = game.view("blue-tank-1").threat_distance
    game.world.end_turn()
    assert game.view("blue-tank-1").threat_distance == gap
    assert game.view("blue-tank-1").health < 100
    game.do("blue-tank-1", "retreat")
    assert game.view("blue-tank-1").health == 100


def test_a_save_that_is_not_one_is_refused_and_changes_nothing(game):
    before = game.world.save()
    with pytest.raises(ValueError, match="not a saved skirmish"):
        game.world.restore({"seed": "one"})
    with pytest.raises(ValueError, match="unknown to the rules"):
        game.world.restore(json.loads(json.dumps(before).replace('"kind": "lab"', '"kind": "zoo"')))
    assert game.world.save() == before


def test_a_save_from_the_first_release_plays_on(game):
    game.world.restore(json.loads(Path(__file__).with_name("saved-1.json").read_text()))
    assert game.finish(Command("build", {}, 1)) == "done"
    assert game.view(TRUCK).standing["factory"] == 1


ids = st.sampled_from(["oil-5", "oil-9", "gateway-1", "start-2", "red-truck-1", "blue-lab-2", "blue-generator-1"])
spots = st.fixed_dictionaries({"x": st.floats(-2, 66), "y": st.floats(-2, 32)})
orders = st.one_of(
    st.tuples(
        st.just("build"),
        st.fixed_dictionaries({"structure": st.sampled_from(STRUCTURES), "site": st.none() | ids}),
    ),
    st.tuples(st.sampled_from(["help", "upgrade", "repair", "attack"]), st.fixed_dictionaries({"target": ids})),
    st.tuples(st.sampled_from(["move", "advance"]), spots),
    st.sampled_from([("retreat", {}), ("produce", TANK), ("research", {"topics": list(rules.TOPICS)})]),
)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(orders, min_size=10, max_size=25))
def test_any_orders_are_taken_or_rejected_and_a_restored_match_goes_on_alike(script):
    original, restored = Skirmish(["blue", "red"], 3, bases="advanced"), Skirmish(["blue", "red"], 4)
    for number, (name, args) in enumerate(script):
        restored.restore(json.loads(json.dumps(original.save())))
        outcomes = []
        for world in (original, restored):
            refusals = []
            for actor in world.actors("blue"):
                try:
                    world.order("blue", actor.id, Command(name, args, number))
                except Rejected as refusal:
                    refusals.append(str(refusal))
            outcomes.append((refusals, [world.end_turn() for _ in range(4)], world.save()))
        assert outcomes[0] == outcomes[1]
