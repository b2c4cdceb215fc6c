"""Shared state costs what changes, and the record of it stays true."""

import contextlib
import gc
import json
import random
from copy import deepcopy

import pytest

import bt
from tests.conftest import memory_held

TABLE = """
inputs: {key: int, deed: int}
blackboard: {copy: {}}
team: {seen: {}}
root:
  sequence:
    - {if: deed == 1, set: {copy: seen}, result: success}
    - {if: deed > 1, set: {'seen[key]': now, 'seen[key + 1]': 'seen[key] + len(seen)'}, result: success}
    - {if: deed == 3, set: {copy: seen}, result: success}
    - {if: deed == 4, check: 1 / 0 > 1, result: success}
    - {if: deed == 5, set: {seen: copy, 'seen[0]': -1}, result: success}
    - {if: deed == 6, check: nest(), result: success}
    - {command: c, with: {all: '[[k, seen[k]] for k in seen]', has: key in seen, one: 'get(seen, 3)'}}
"""


@pytest.mark.parametrize("seed", range(4))
def test_a_team_table_behaves_as_if_it_were_copied_at_each_write(load, tmp_path, seed):
    draw, side, lived, model = random.Random(seed), bt.Team(), {n: [] for n in range(3)}, {}
    reader = load("team: {seen: {}}\nroot: {command: c, with: {n: len(seen)}}").agent("reader", side)
    tree = load(TABLE, functions={"nest": lambda: reader.tick().commands[0].args["n"] == len(model) or 1 / 0})
    agents, copies = [tree.agent(n, side, history=999) for n in lived], [{}, {}, {}]
    with bt.start_recording(tmp_path / "game.btr") as recorder:
        for now in range(500):
            n, key, deed = draw.randrange(3), draw.randrange(9), draw.choice([0, 1, 3, 4, 5, 6, *[2] * 30 * seed])
            before = dict(model)
            with contextlib.suppress(bt.TickError):
                agents[n].tick({"key": key, "deed": deed}, now)
            if deed > 1 and deed != 4:
                model[key] = now
                model[key + 1] = now + len(model)
            copies[n] = dict(model) if deed in (1, 3) else copies[n]
            model = copies[n] | {0: -1} if deed == 5 else model
            assert deed == 4 or agents[n].plan.commands[0].args["all"] == list(map(list, model.items()))
            lived[n].append(deepcopy((before, model, copies[n])))
            if draw.random() < 0.02:
                recorder.flush()
                side.blackboard["seen"][key] = model[key] = 0.5
    recording = bt.Recording(tmp_path / "game.btr")
    for n, agent in enumerate(agents):
        for history in (agent.history, recording.agent(n)):
            assert [(t.team_before["seen"], t.team["seen"], t.memory["copy"]) for t in history.replay()] == lived[n]


@pytest.mark.parametrize("root", ["{command: idle}", "{check: count >= 0}", "{check: len(seen) >= 0}"])
def test_history_shows_team_memory_whether_or_not_the_tree_uses_it(load, root):
    side, head = bt.Team(), "team: {seen: {}, count: 0}\nroot: "
    writer = load(head + "{set: {'seen[now]': now, count: count + 1}}").agent("writer", side)
    other = load(head + root).agent("other", side)
    for _ in range(5):
        other.tick(), writer.tick()
    expected = [{"seen": {n: n for n in range(count)}, "count": count} for count in range(5)]
    assert [tick.team for tick in other.history.replay()] == expected


def note(context):
    context.team["seen"][context.agent] = context.now
    context.team["seen"].pop(context.agent - 1, None)


THINGS = [{"id": n, "x": random.Random(n).random()} for n in range(200)]
HEAD = "types: {T: {id: int, x: number}}\ninputs: {things: 'list[T]'}\nteam: {seen: {}}\nroot: "


@pytest.mark.parametrize(
    "root",
    [
        "{check: len(things) + len(seen) > 0}",
        "{set: {'seen[agent]': now}}",
        "{claim: agent, check: 'count(free(t.id) for t in things) > 1', repeat: forever}",
        "{claim: 1, limit: 100, wait: 99}",
        "{do: note}",
    ],
)
def test_neither_memory_nor_a_recording_grows_with_what_all_share(write, tmp_path, root):
    side, tree = bt.Team(), bt.load(write(HEAD + root), engine="fused", actions={"note": note})
    agents = [tree.agent(n, side, history=8) for n in range(150)]
    side.blackboard["seen"] = {f"cell {n}": n for n in range(1000)}
    with bt.start_recording(tmp_path / "game.btr") as recorder, memory_held() as held:
        for _ in range(8):
            for agent in agents:
                agent.tick({"things": THINGS})
        recorder.flush()  # or its thread may be in the middle of a write
        assert held() / len(agents) < 15_000
    assert (tmp_path / "game.btr").stat().st_size < 60_000
    assert bt.Recording(tmp_path / "game.btr").agent(140).tick().inputs == {"things": THINGS}


def test_the_game_reads_and_writes_a_team_table_between_ticks(load):
    draw, side, model, held = random.Random(1), bt.Team(), {}, []
    agent = load("team: {seen: {}}\nroot: {set: {'seen[now % 7]': [now]}}").agent("a", side, history=999)
    lived = []
    for now in range(900):
        match draw.randrange(6), draw.randrange(9):
            case 0, key:
                side.blackboard["seen"][key] = model[key] = [-now]
            case 1, key:
                assert side.blackboard["seen"].pop(key, None) == model.pop(key, None)
            case 2, key if key in model:
                side.blackboard["seen"][key].append(0), model[key].append(0)
            case 3, 0:
                held = [(side.blackboard["seen"], deepcopy(model))]
            case _:
                held = []
        assert json.dumps(side.blackboard["seen"]) == json.dumps(model) and all(old == was for old, was in held)
        lived.append(json.dumps(model))
        agent.tick(now=now)
        model[now % 7] = [now]
        assert all(old == was for old, was in held)
        held = []
    assert [json.dumps(tick.team_before["seen"]) for tick in agent.history.replay()] == lived


def test_why_names_a_few_of_many_holders(load):
    side, tree = bt.Team(), load("root: {name: Join, claim: 1, limit: 20, wait: 9}")
    agents = [tree.agent(n, side) for n in range(21)]
    for agent in agents:
        agent.tick()
    assert "held by 0, 1, 2, 3, 4, 5, 6, 7 and 12 more" in agents[-1].why("Join")


def test_a_recorder_keeps_nothing_for_closed_agents(load, tmp_path):
    tree = load("root: {command: c}")

    def held_after(names):
        for name in names:
            (agent := tree.agent(name)).tick()
            agent.close()
        recorder.flush()
        gc.collect()
        return len(gc.get_objects())

    with bt.start_recording(tmp_path / "game.btr") as recorder:
        assert -held_after(range(10)) + held_after(range(10, 600)) < 100


def test_an_agent_that_is_closed_and_restored_goes_on_under_its_name(load, tmp_path):
    tree = load("root: {command: c}")
    with bt.start_recording(tmp_path / "game.btr") as recorder:
        agent = tree.agent("a")
        for flushing in (False, True, False):
            agent.tick()
            saved, _ = agent.save(), agent.close()
            if flushing:
                recorder.flush()
            agent = tree.restore(saved)
        agent.tick()
    [life] = bt.Recording(tmp_path / "game.btr").agents.values()
    assert [tick.plan.commands[0].id for tick in life.replay()] == [1, 2, 3, 4] and not life.closed


@pytest.mark.parametrize("how", ["made", "reloaded", "restored"])
def test_an_agent_that_joins_makes_no_copy_of_a_team_table(load, how):
    trees, side = [load("team: {seen: {}}\nroot: {set: {'seen[agent]': now}}") for _ in range(2)], bt.Team()
    agents = [trees[0].agent(n, side) for n in range(40)]
    side.blackboard["seen"] = dict.fromkeys(range(5000), 0)
    saves = [agent.save() for agent in agents]
    with memory_held() as held:
        for n, tree in enumerate(trees * 20):
            if how == "reloaded":
                agents[n].reload(tree)
            else:
                agents[n] = tree.agent(n, side) if how == "made" else tree.restore(saves[n], side)
            agents[n].tick(now=1)
        assert held() < 40 * 40_000
    assert sum(side.blackboard["seen"].values()) == 40


@pytest.mark.parametrize("start", ["none", "word"])
def test_a_tree_that_cannot_use_team_memory_is_refused_and_nothing_is_lost(load, start):
    side, counter = bt.Team(), load("team: {aim: 0}\nroot: {check: aim > 0}")
    writer = load(f"team: {{aim: {start}}}\nroot: {{set: {{aim: \"'north'\"}}}}").agent("writer", side)
    writer.tick()
    with pytest.raises(bt.Error, match="the team's 'aim' should be number or none, but is the text 'north'"):
        counter.agent("counter", side)
    assert side.blackboard == {"aim": "north"}


def test_a_reload_notices_what_a_tree_of_a_wider_type_has_written_since(load):
    side, loose = bt.Team(), load("team: {aim: none}\nroot: {set: {aim: \"'north'\"}}")
    first, second = (loose.agent(n, side) for n in range(2))
    strict = load("team: {aim: 0}\nroot: {check: aim >= 0}")
    assert not first.reload(strict)
    second.tick()
    assert second.reload(strict).forgotten == ["team aim"]
    assert first.tick().status.name == "SUCCESS"
