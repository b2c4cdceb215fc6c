"""The trees that play beside semperfi."""

import pytest

import bt

HOME = {"x": 5, "y": 5}
AT_EASE = HOME | {"home": HOME, "home_distance": 0, "health": 100}
AT_EASE |= {"threat_distance": 99, "support": 0, "danger": 0, "in_reach": []}


def place(id, x, **fields):
    return {"id": id, "kind": "factory", "x": x, "y": 5, "home_distance": x - 5, "unseen_for": 0} | fields


def briefing(soldiers=0, **changes):
    return {
        "home": HOME,
        "units": [{"kind": "tank", "armed": True, "home_distance": 1}] * soldiers,
        "enemies": [],
        "enemy_buildings": [],
        "enemy_starts": [place("start", 60, unseen_for=500)],
        "sectors": [place("fresh", 20), place("stale", 30, unseen_for=90)],
    } | changes


class Army:
    def __init__(self):
        self.team = bt.Team()
        self.commander = bt.load("rts/commander").agent("commander", team=self.team)
        self.now = 0

    def recruit(self, id):
        return bt.load("rts/soldier").agent(id, team=self.team)

    def heading(self, soldier, view):
        """Where the soldier, standing at home, is last sent over a few turns."""
        commands = []
        for _ in range(3):
            self.now += 1
            self.commander.tick(view, now=self.now)
            commands += soldier.tick(AT_EASE, now=self.now).commands
        return commands[-1].args["x"] if commands else None


@pytest.mark.parametrize(
    ("known", "target"),
    [
        ({}, 60),
        ({"enemy_buildings": [place("far", 55), place("near", 40)]}, 40),
        ({"enemy_starts": [place("start", 60)]}, 30),
    ],
)
def test_a_wave_goes_for_known_buildings_or_the_base_and_then_searches(known, target):
    army = Army()
    soldier = army.recruit("first")
    assert army.heading(soldier, briefing(9, **known)) is None
    assert army.heading(soldier, briefing(10, **known)) == target
    assert soldier.blackboard["group"] == "assault"


def test_a_latecomer_waits_for_the_next_wave_and_repels_intruders():
    army = Army()
    first, late = army.recruit("first"), army.recruit("late")
    army.heading(first, briefing(0))
    army.heading(first, briefing(10))
    assert army.heading(late, briefing(10, enemies=[place("distant", 50)])) is None
    assert army.heading(late, briefing(1, enemies=[place("intruder", 15)])) == 15
    assert late.blackboard["group"] == "reserve"


def test_a_lab_turns_to_any_open_topic_after_its_list_and_rests_when_there_is_none():
    lab = bt.load("rts/lab", constants={"RESEARCH_ORDER": ["first"]})
    plan = lab.agent("a").tick({"making": None, "open_topics": ["other"]})
    assert list(plan.commands[0].args["topics"]) == ["first", "other"]
    assert not lab.agent("b").tick({"making": None, "open_topics": []}).commands
