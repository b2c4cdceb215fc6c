import enum
import pickle
import sys
from collections import namedtuple
from decimal import Decimal
from itertools import pairwise
from types import MappingProxyType, SimpleNamespace

import py_trees
import pytest

import bt
from tests.conftest import memory_held, spell

ECHO = """
    enums: {Kind: [lab, factory]}
    types: {Site: {id: int, kind: Kind}}
    inputs:
      power: number from 0
      count: int
      sites: list[Site]
      owned: table[Kind, int]
      name: text or none
    root: {command: tell, with: {all: "[power, count, sites, owned, name]"}}
"""
VIEW = {"power": 1.5, "count": 2, "sites": [{"id": 1, "kind": "lab"}], "owned": {"lab": 1}, "name": None}
Kind = enum.Enum("Kind", ["lab"])
FRAGILE = """
    inputs: {x: int}
    blackboard: {n: 0}
    team: {total: 0}
    root:
      selector:
        - parallel:
            - {claim: 1, command: old, until: done}
            - sequence:
                - wait: 1
                - set: {n: n + 1, total: total + 1}
                - {once: true, command: fresh}
                - check: 1 / x > 0
        - command: fallback
"""


@pytest.mark.parametrize(
    "view",
    [
        VIEW,
        MappingProxyType(VIEW),
        SimpleNamespace(**VIEW, undeclared=object()),
        namedtuple("View", VIEW)(**VIEW),
        VIEW | {"power": Decimal("1.5"), "count": 2.0, "owned": {Kind.lab: 1}},
        VIEW | {"sites": (SimpleNamespace(id=1, kind=Kind.lab, secret=7) for _ in "x")},
    ],
)
def test_a_view_is_a_mapping_or_any_object(write, view):
    told = bt.load(write(ECHO), engine="fused").agent().tick(view).commands[0].args["all"]
    assert repr(told) == repr(list(VIEW.values()))


@pytest.mark.parametrize(
    ("change", "line", "words"),
    [
        ({"power": float("nan")}, 4, "power is nan, not a finite number"),
        ({"power": float("inf")}, 4, "not a finite number"),
        ({"power": -1}, 4, "should be number from 0, but is -1"),
        ({"count": "2"}, 5, "count should be int, but is the text '2'"),
        ({"count": 2.5}, 5, "should be int, but is 2.5"),
        ({"count": None}, 5, "but is none"),
        ({"count": 10**30}, 5, "too large"),
        ({"sites": [{"id": 1}]}, 6, "sites[0].kind is missing"),
        ({"sites": [{"id": 1, "kind": "lob"}]}, 6, "did you mean 'lab'?"),
        ({"sites": [{"id": 10**30, "kind": "lab"}]}, 6, "too large"),
        ({"sites": "abc"}, 6, "should be list[Site]"),
        ({"owned": {"lab": "one"}}, 7, "owned[lab] should be int"),
        ({"name": "\ud800"}, 8, "not valid Unicode"),
    ],
)
def test_a_bad_input_is_named(load, change, line, words):
    agent = load(ECHO).agent()
    with pytest.raises(bt.TickError) as caught:
        agent.tick(VIEW | change)
    assert (caught.value.place.line, words in str(caught.value)) == (line, True), caught.value
    assert agent.tick(VIEW).commands
    assert [tick.error is None for tick in agent.history.replay()] == [False, True]


def test_a_missing_input_names_the_near_miss(load):
    with pytest.raises(bt.TickError, match=r"tree.yaml:1:10: the input 'power' is missing .* has 'Power'"):
        load("inputs: {power: int}\nroot: {wait: 1}").agent().tick({"Power": 1})


@pytest.mark.parametrize(
    "given", [{"now": "soon"}, {"now": float("nan")}, {"now": 10**400}, {"results": {1: "ok"}}, {"results": ["done"]}]
)
def test_bad_time_or_results_are_named(load, given):
    with pytest.raises(bt.TickError, match=next(iter(given))):
        load("root: {wait: 1}").agent().tick({}, **given)


def test_an_error_issues_nothing_undoes_writes_and_halts(load):
    agent = load(FRAGILE).agent("a", team := bt.Team())
    agent.tick({"x": 0})
    with pytest.raises(bt.TickError, match=r"tree.yaml:12:22: division by zero, in '1 / x', with x = 0") as caught:
        agent.tick({"x": 0})
    assert (spell(caught.value.plan), caught.value.values) == ("FAILURE -old", {"x": 0})
    assert (agent.blackboard, team.blackboard, team.claims) == ({"n": 0}, {"total": 0}, {})
    assert [spell(agent.tick({"x": 1})) for _ in "12"] == ["RUNNING +old", "RUNNING +fresh"]
    assert pickle.loads(pickle.dumps(caught.value)).plan == caught.value.plan


def test_after_ctrl_c_the_next_plan_carries_the_cancellations(load):
    def interrupt(now):
        if now == 1:
            raise KeyboardInterrupt
        return True

    agent = load("root: {while: going(now), command: go, until: done}", functions={"going": interrupt}).agent()
    agent.tick()
    with pytest.raises(KeyboardInterrupt):
        agent.tick()
    assert spell(agent.tick()) == "RUNNING -go +go"


def test_memory_is_checked_when_the_game_writes_it(load):
    agent = load("blackboard: {n: 0}\nteam: {t: 0}\nroot: {command: tell, with: {n: n + t}}").agent()
    agent.blackboard["n"], agent.team.blackboard["t"] = 1, 10
    assert spell(agent.tick()) == "SUCCESS +tell:11"
    with pytest.raises(bt.Error, match="should be number"):
        agent.blackboard["n"] = "text"
    with pytest.raises(KeyError, match="no memory called 'm'"):
        agent.blackboard["m"] = 1


def test_close_gives_the_last_cancellations_once(load):
    agent = load("root: {command: go, until: done}").agent()
    agent.tick()
    assert [spell(agent.close()), spell(agent.close()), agent.report().path] == [
        "INVALID -go",
        "INVALID",
        ["command go"],
    ]
    with pytest.raises(bt.Error, match="closed"):
        agent.tick()


def test_closed_agents_leave_nothing_behind(load):
    # py_trees writes through setattr, which interns the key. Unless it is held, each write adds it to Python's table of
    # interned strings anew, until that is rebuilt: megabytes that tracemalloc sees allocated, but never saw freed.
    key = sys.intern("/seen")
    actions = {"mark": py_trees.behaviours.SetBlackboardVariable("mark", key, 1, overwrite=True)}
    tree = load("root: {claim: agent, sequence: [{do: mark}, {command: go, until: done}]}", actions=actions)
    team = bt.Team()

    def churn(count):
        for number in range(count):
            agent = tree.agent(number, team)
            agent.tick()
            agent.close()
        return held()

    with memory_held() as held:
        sizes = [churn(count) for count in (50, 500, 500, 500)]
    # A leak shows in every round. A table from before the count, such as that of `weakref.finalize`, is rebuilt once.
    assert min(after - before for before, after in pairwise(sizes)) < 1000


def test_a_game_can_add_a_kind_and_a_function(load):
    class Shout(bt.Kind):
        """Succeeds if the words are loud enough."""

        fields = {"shout": bt.Field("expression", "The volume.")}

        def read(self, node):
            self.volume = node.number("shout")

        def lower(self, b, children):
            return b.check(f"{b.value(self.volume)} > 10")

    agent = load("root: {shout: twice(now)}", kinds=[Shout], functions={"twice": lambda x: 2 * x}).agent()
    assert [spell(agent.tick(now=now)) for now in (5, 6)] == ["FAILURE", "SUCCESS"]
    assert "shout: twice(now (6)) = 12" in str(agent.report())
