"""What a team sees, and `near`."""

import gc
import operator
import random
from dataclasses import dataclass
from itertools import count
from math import hypot
from types import MappingProxyType, SimpleNamespace

import py_trees
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bt
from bt.lowering.syntax import collector_paused

FOES = "types: {Foe: {id: int, x: number, y: number}}\n"
ECHO = (
    FOES + "inputs: {x: int, power: int, foes: 'list[Foe]'}\nroot: {command: c, with: {x: x, p: power, n: len(foes)}}"
)
NEAR = (
    FOES + "inputs: {x: number, y: number, r: number, foes: 'list[Foe]'}\n"
    "root: {command: c, with: {ids: '[f.id for f in near(foes, x, y, r)]'}}"
)
FOE = {"id": 1, "x": 0, "y": 0}
HOLDERS = [dict, lambda **fields: SimpleNamespace(**fields), lambda **fields: MappingProxyType(fields)]


def said(plan):
    return tuple(plan.commands[0].args.values())


@pytest.mark.parametrize("own", HOLDERS)
@pytest.mark.parametrize("shared", HOLDERS)
def test_an_input_that_the_view_lacks_comes_from_the_team(load, own, shared, tmp_path):
    side, tree = bt.Team(), load(ECHO)
    early = tree.agent("early", side)
    side.see(shared(power=900, foes=[FOE], unused=object()))
    late = tree.agent("late", side)
    with bt.start_recording(tmp_path / "game.btr"):
        for agent in (early, late):
            assert said(agent.tick(own(x=3))) == (3, 900, 1)
            assert said(agent.tick(own(x=4, power=5))) == (4, 5, 1)
            assert said(agent.tick(own(x=5, power=6, foes=[]))) == (5, 6, 0)
        side.see(shared(x=1, power=2, foes=[FOE, FOE]))
        assert said(early.tick()) == (1, 2, 2)
    for history in (early.history, bt.Recording(tmp_path / "game.btr").agent("early")):
        assert [tick.inputs for tick in history.replay()] == [
            {"x": 3, "power": 900, "foes": [FOE]},
            {"x": 4, "power": 5, "foes": [FOE]},
            {"x": 5, "power": 6, "foes": []},
            {"x": 1, "power": 2, "foes": [FOE, FOE]},
        ]


def test_the_view_is_read_once_as_it_is_given_and_replaced_whole(load):
    class View:
        reads, foes = 0, [dict(FOE)]

        @property
        def power(self):
            self.reads += 1
            return 7

    side, view = bt.Team(), View()
    agents = [load(ECHO).agent(n, side) for n in range(3)]
    side.see(view)
    view.foes.clear()
    assert [said(agent.tick({"x": 0})) for agent in agents * 2] == [(0, 7, 1)] * 6 and view.reads == 1
    side.see({"foes": []})
    with pytest.raises(bt.TickError, match="the input 'power' is missing"):
        agents[0].tick({"x": 0})


def test_a_bad_value_is_an_error_of_each_tick_that_needs_it(load):
    side = bt.Team()
    agent = load(ECHO).agent("a", side)
    side.see({"power": 1, "foes": [{"id": 1, "x": "far", "y": 0}]})
    for _ in range(2):
        with pytest.raises(bt.TickError, match=r"tree.yaml:2:.*foes\[0\].x should be number"):
            agent.tick({"x": 0})
    assert said(agent.tick({"x": 0, "foes": []})) == (0, 1, 0)


def test_the_view_reaches_a_reloaded_and_a_restored_agent(load):
    side = bt.Team()
    agent = load("root: {wait: 1}").agent("a", side)
    side.see({"x": 1, "power": 2, "foes": []})
    agent.reload(tree := load(ECHO))
    assert said(agent.tick()) == said(tree.restore(agent.save(), side).tick()) == (1, 2, 0)


def test_a_view_is_no_longer_read_for_trees_that_were_replaced(load):
    side, reads = bt.Team(), []

    class View:
        def __getattr__(self, name):
            return reads.append(name) or 1

    steady, edited = (load(f"inputs: {{{name}: int}}\nroot: {{check: {name} > 0}}").agent(name, side) for name in "ab")
    for name in "cde":
        edited.reload(load(f"inputs: {{{name}: int}}\nroot: {{check: {name} > 0}}"))
        reads.clear()
        side.see(View())
        assert sorted(reads) == ["a", name]
        assert steady.tick().status is edited.tick().status is py_trees.common.Status.SUCCESS


@pytest.mark.parametrize("leaves", ["closed", "reloaded", "dropped"])
def test_a_view_is_read_for_a_tree_until_its_last_agent_leaves(load, leaves):
    side, reads = bt.Team(), []

    class View:
        def __getattr__(self, name):
            return reads.append(name) or 1

    old, new = (load(f"inputs: {{{name}: int}}\nroot: {{check: {name} > 0}}") for name in "ab")
    _steady, agents = new.agent(0, side), [old.agent(1, side), old.agent(2, side)]
    side.see(View())
    for number, read in ((1, ["a", "b"]), (0, ["b"])):
        if leaves == "dropped":
            del agents[number]
        else:
            agents[number].close() if leaves == "closed" else agents[number].reload(new)
        reads.clear()
        side.see(View())
        assert sorted(reads) == read


@dataclass
class Foe:
    id: int
    x: float
    y: float


def test_near_is_the_same_with_an_index(load):
    tree = load(NEAR)

    @settings(max_examples=40)
    @given(st.integers(0, 999), st.sampled_from([1e-4, 1, 30, 1e5, 1e14]), st.booleans(), st.sampled_from([0, -1e9]))
    def check(seed, size, whole, origin):
        draw, side = random.Random(seed), bt.Team()
        agent, alone = tree.agent(1, side), tree.agent(2)

        def number(start=origin):
            return start + (draw.randint(-13, 13) * size if whole else draw.uniform(-13, 13) * size)

        for _ in range(3):
            foes = [Foe(n, number(), number()) for n in range(draw.choice([0, 5, 80, 700]))]
            side.see({"foes": foes})
            for _ in range(15):
                view = {"x": number(), "y": number(), "r": draw.choice([number(0), 5 * size, 0, 1e300])}
                wanted = [foe.id for foe in foes if hypot(foe.x - view["x"], foe.y - view["y"]) <= view["r"]]
                assert said(agent.tick(view)) == said(alone.tick(view | {"foes": foes})) == (wanted,)
        assert said(agent.history.tick().plan) == (wanted,)

    check()


def test_near_says_what_its_items_lack(load):
    with pytest.raises(bt.TreeError, match="'near' needs items with a number called 'y', but these are Site"):
        load("types: {Site: {x: int}}\ninputs: {all: 'list[Site]'}\nroot: {check: 'near(all, 0, 0, 1)'}")
    agent = load("inputs: {all: any}\nroot: {check: 'near(all, 0, 0, 1)'}").agent()
    agent.team.see({"all": [{"x": 1}] * 50})
    with pytest.raises(bt.TickError, match="there is no entry 'y'"):
        agent.tick()


def test_a_game_keeps_its_own_function_called_near(load, tmp_path):
    agent = load("root: {command: c, with: {n: 'near(2)'}}", functions={"near": lambda n: n * 2}).agent("a")
    with bt.start_recording(tmp_path / "game.btr"):
        assert said(agent.tick()) == (4,)
    assert said(bt.Recording(tmp_path / "game.btr").agent("a").tick().plan) == (4,)


def test_a_behaviour_finds_what_the_team_sees(load):
    test = py_trees.common.ComparisonExpression("power", 5, operator.gt)
    actions = {"rich": py_trees.behaviours.CheckBlackboardVariableValue("Rich", test)}
    agent = load("inputs: {power: int}\nroot: {do: rich}", actions=actions).agent()
    agent.team.see({"power": 9})
    assert [agent.tick(view).status.name for view in ({}, {"power": 1})] == ["SUCCESS", "FAILURE"]


COUNTING = "inputs: {foes: 'list[int]'}\nroot: {command: tell, with: {foes: foes}}"


@pytest.mark.parametrize("sort", [dict, SimpleNamespace])
@pytest.mark.parametrize("giving", [iter, lambda foes: foes])
def test_every_tree_gets_the_list_as_it_was_seen(load, sort, giving):
    side, foes = bt.Team(), [1, 2, 3]
    agents = [load(COUNTING).agent(n, side) for n in range(2)]
    side.see(sort(foes=giving(foes)))
    foes.clear()
    agents.append(load(COUNTING).agent("late", side))
    assert [agent.tick({}).commands[0].args["foes"] for agent in agents] == [[1, 2, 3]] * 3


def test_the_first_tree_may_join_after_the_game_has_used_its_view_again(load):
    side, view = bt.Team(), {"foes": [1, 2, 3]}
    side.see(view)
    view.pop("foes").clear()
    assert load(COUNTING).agent(team=side).tick({}).commands[0].args["foes"] == [1, 2, 3]


_ids = count()


def test_frames_leave_nothing_for_the_collector(load):
    side = bt.Team()
    agent = load(NEAR).agent(team=side)

    def play(frames):
        for _ in range(frames):
            side.see({"r": 5, "foes": [FOE | {"id": next(_ids), "x": x} for x in range(20)]})
            agent.tick({"x": 0, "y": 0}), agent.tick({"x": 0, "y": 0, "r": 1})

    play(30)  # of lists never met before, as msgspec leaves a cycle when it first checks a type in each way
    with collector_paused():
        gc.freeze()  # what other tests have left may be let go at any time, and is not the frames'
        try:
            play(98)
            assert gc.collect() == 0
        finally:
            gc.unfreeze()


def test_trees_that_declare_an_input_alike_share_its_reading(load):
    reads = []

    class Watched:
        id, y = 1, 0
        x = property(lambda self: reads.append(self) or 2)

    side, tell = bt.Team(), "inputs: {foes: 'list[Foe]'}\nroot: {command: tell, with: {foes: foes}}"
    texts = [FOES + tell, (FOES + tell).replace("Foe", "Enemy"), "types: {Foe: {id: int}}\n" + tell]
    agents = [load(text).agent(n, side) for n, text in enumerate(texts)]
    side.see({"foes": [Watched()]})
    assert [said(agent.tick()) for agent in agents] == [([{"id": 1, "x": 2, "y": 0}],)] * 2 + [([{"id": 1}],)]
    assert len(reads) == 1
