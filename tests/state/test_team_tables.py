"""Whoever writes a team table's entries, it costs those entries, and everyone reads the same table."""

import contextlib
import json
import random

import py_trees
import pytest

import bt
from tests.conftest import memory_held

TREE = """
inputs: {key: int, rests: bool, fails: bool}
team: {seen: START}
root:
  selector:
    - {if: rests, wait: 99, finally: {set: {"seen[-agent]": len(seen)}}}
    - sequence:
        - {if: seen and key in seen, set: {"seen[key]": now}, result: success}
        - do: edit
        - set: {"seen[key + 1]": len(seen)}
        - do: edit
        - check: not fails or 1 / 0
        - {command: tell, with: {seen: seen}}
"""


@pytest.mark.parametrize("start", ["{}", "none"])
@pytest.mark.parametrize("seed", range(6))
def test_trees_actions_and_the_game_edit_one_table(load, seed, start):
    draw, side, model, held = random.Random(seed), bt.Team(), {}, []

    def edit(memory):
        for _ in range(draw.randrange(4)):
            table, key, deed = memory["seen"], draw.randrange(7), draw.randrange(6)
            assert json.dumps(table) == json.dumps(model)
            held[:] = [table] if draw.random() < 0.1 else []
            for one in (table, model):
                if deed in (0, 1):
                    one.pop(key, None)
                if deed in (1, 2):
                    one[key] = {"count": 0}
                if deed == 3 and isinstance(one.get(key), dict):
                    one[key]["count"] += 1
                if deed == 4:
                    one.setdefault(key + 1, key)
            del table

    def action(context):
        if steps.pop(0):
            model[key + 1] = len(model)
        elif key in model:
            model[key] = now
        edit(draw.choice([context.team, side.blackboard]))

    tree = load(TREE.replace("START", start), actions={"edit": action})
    agents, lived = [tree.agent(n, side, history=999) for n in (1, 2, 3)], {1: [], 2: [], 3: []}
    side.blackboard["seen"] = {}
    for now in range(150):
        agent, key, steps, before = draw.choice(agents), draw.randrange(7), [False, True], json.dumps(model)
        saved, fails = {name: item.copy() if type(item) is dict else item for name, item in model.items()}, now % 9 == 8
        with contextlib.suppress(bt.TickError):
            [told] = agent.tick({"key": key, "rests": False, "fails": fails}, now).commands
            assert json.dumps(told.args["seen"]) == json.dumps(model)
        assert (agent.plan.status.name == "FAILURE") == fails
        if fails:
            model.clear()
            model.update(saved)
        lived[agent.id].append((before, json.dumps(model)))
        if draw.random() < 0.2:
            agent.tick({"key": key, "rests": True, "fails": False}, now)
            lived[agent.id].append((json.dumps(model),) * 2)
            agent.halt()
            model[-agent.id] = len(model)
        edit(side.blackboard)
    for agent in agents:
        ticks = agent.history.replay()
        assert [(json.dumps(one.team_before["seen"]), json.dumps(one.team["seen"])) for one in ticks] == lived[agent.id]


def note(context):
    context.team["seen"][context.agent] = context.team["seen"].get(context.agent, 0) + 1
    context.team["seen"].pop(context.agent + 100)
    context.team["seen"][context.agent + 100] = 0


class Count(py_trees.behaviour.Behaviour):
    def __init__(self):
        super().__init__("count")
        self.board = self.attach_blackboard_client()
        self.board.register_key("seen", py_trees.common.Access.WRITE)

    def update(self):
        self.board.seen[0] += 1
        return py_trees.common.Status.SUCCESS


def test_py_trees_displays_show_a_team_table_as_it_is(load):
    agent = load("team: {seen: {}}\nroot: {do: count}", actions={"count": Count}).agent("counter")
    agent.team.blackboard["seen"] = {0: 0, 1: [2]}
    agent.tick()
    shown = py_trees.blackboard.Blackboard.get("/bt/counter/seen")
    shown[1].clear()
    assert shown == {0: 1, 1: [2]} == agent.team.blackboard["seen"]
    assert "{0: 1, 1: [2]}" in py_trees.display.unicode_blackboard()


BOUND = """
inputs: {key: int, rests: bool}
team: {seen: {}}
root:
  sequence:
    - {if: key % 2, set: {"seen[key]": -now}, result: success}
    - {use: note, with: {table: seen}}
subtrees:
  note(table):
    let: {own: table}
    say: "{len(own)}"
    sequence:
      - set: {"seen[key + 1]": now, "own[99]": len(table)}
      - {if: rests, wait: 3, result: success}
      - {command: tell, with: {table: table, own: own, total: "sum(table[one] for one in table)"}}
"""


@pytest.mark.parametrize("seed", range(3))
def test_a_team_table_that_is_given_to_a_node_is_fixed_on_entry(load, seed):
    draw, side, tree, model, given = random.Random(seed), bt.Team(), load(BOUND), {}, {}
    agents = [tree.agent(n, side, history=999) for n in range(3)]
    for now in range(200):
        agent, key = draw.choice(agents), draw.randrange(7)
        if agent.id not in given:
            model |= {key: -now} if key % 2 else {}
            given[agent.id], model[key + 1] = model.copy(), now
        for told in agent.tick({"key": key, "rests": draw.random() < 0.3}, now).commands:
            table = given.pop(agent.id)
            assert agent.plan.says == f"{len(table) + 1}"
            assert told.args == {"table": table, "own": table | {99: len(table)}, "total": sum(table.values())}
    assert side.blackboard["seen"] == model
    assert all(agent.history.replay() for agent in agents)


@pytest.mark.parametrize("start", ["{}", "none"])
@pytest.mark.parametrize(
    "root",
    [
        "{if: seen and seen != none, set: {'seen[agent]': now}}",
        "{finally: {set: {'seen[agent]': 0}}, set: {'seen[agent]': now}}",
        "{sequence: [{set: {'seen[agent]': now}}, {do: note}]}",
        "{sequence: [{set: {'seen[agent]': now}}, {do: count}]}",
        "{let: {table: seen}, if: agent in table, set: {'seen[agent]': now}}",
        "{use: note, with: {table: seen}}\nsubtrees:\n  note(table): {if: len(table), set: {'seen[agent]': now}}",
    ],
)
def test_writing_an_entry_copies_no_table(load, start, root):
    side, tree = bt.Team(), load(f"team: {{seen: {start}}}\nroot: {root}", actions={"note": note, "count": Count})
    agents = [tree.agent(n, side) for n in range(10)]
    side.blackboard["seen"] = dict.fromkeys(range(20_000), 0)
    for agent in agents:
        agent.tick()
    with memory_held() as held:
        for agent in agents * 3:
            assert agent.tick().status.name == "SUCCESS"
        assert held(peak=True) < 20_000 * 8


def test_a_table_that_is_put_back_is_read_as_it_was(load):
    tree = "inputs: {step: int}\nblackboard: {old: {}}\nteam: {seen: {a: 1}}\nroot:\n  selector:\n"
    tree += "  - {if: step == 0, set: {old: seen}}\n  - {if: step == 1, set: {seen.b: 2}}\n  - {set: {seen: old}}"
    agent, read = load(tree).agent(), []
    for step in range(3):
        agent.tick({"step": step})
        read.append(dict(agent.team.blackboard["seen"]))
    assert read == [{"a": 1}, {"a": 1, "b": 2}, {"a": 1}]
