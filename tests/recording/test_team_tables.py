"""Whatever reads a recording finds a team's table as it was, and does not keep a copy of it for each tick."""

import contextlib
import json
import random

import pytest

import bt
from bt.debug.smells import find_smells
from bt.profiling.playing import profile_recording
from bt.replay.survey import Survey
from tests.conftest import memory_held

TREE = """
inputs: {key: int, fails: bool}
team: {seen: {}}
root:
  finally: {if: key == 3, set: {"seen[-1]": len(seen)}}
  sequence:
    - {if: key % 3, set: {"seen[key]": "get(seen, key, 0) + 1"}, result: success}
    - {if: key % 4 == 0, do: forget, result: success}
    - check: not fails or 1 / 0
    - {if: key in seen, command: tell, with: {count: "seen[key]", size: len(seen)}, result: success}
    - {if: key == 5 and seen, command: all, with: {table: seen}, result: success}
"""


def forget(context):
    context.team["seen"].pop(context.now % 7, None)


@pytest.mark.parametrize("size", [0, 40])
@pytest.mark.parametrize("seed", range(3))
def test_every_reader_finds_the_table_as_it_was(write, tmp_path, seed, size):
    draw, side, lived = random.Random(seed), bt.Team(), {0: [], 1: [], 2: []}
    tree = bt.load(write(TREE), actions={"forget": forget})
    with bt.start_recording(file := tmp_path / "game.btr") as recorder:
        agents = [tree.agent(n, side) for n in lived]
        side.blackboard["seen"] = dict.fromkeys(range(100, 100 + size), 0)
        for now in range(400):
            agent, before = draw.choice(agents), json.dumps(side.blackboard.copy())
            with contextlib.suppress(bt.TickError):
                agent.tick({"key": draw.randrange(7), "fails": draw.random() < 0.03}, now)
            lived[agent.id].append((before, json.dumps(side.blackboard.copy())))
            if draw.random() < 0.1:
                side.blackboard["seen"].pop(draw.randrange(7), None)
            if draw.random() < 0.03:
                recorder.flush()
    for agent in bt.Recording(file).agents.values():
        for detail in ("full", "outline", "plain"):
            ticks = [tick for _, _, ticks in Survey().pages(agent, detail) for tick in ticks]
            assert [(json.dumps(one.team_before), json.dumps(one.team)) for one in ticks] == lived[agent.id]
    same = bt.diff(tree, tree, on=file).decisions
    assert (same.ticks, same.unfaithful, same.changed) == (400, 0, [])
    other = write(TREE.replace('"seen[-1]": len(seen)', '"seen[-1]": 999'), "new.yaml")
    edited = bt.diff(tree, bt.load(other, actions={"forget": forget}), on=file)
    assert len(edited.decisions.changed) == 3
    assert [one for one in edited.decisions.changed if "999" not in one.new or "999" in one.old] == []


@pytest.mark.parametrize(
    "read",
    [
        lambda tree, file: find_smells(bt.Recording(file)),
        lambda tree, file: bt.diff(tree, tree, on=file),
        lambda tree, file: profile_recording(bt.Recording(file)),
    ],
    ids=["smells", "diff", "profile"],
)
def test_no_reader_keeps_a_table_for_each_tick(write, tmp_path, read):
    path, peaks = write("team: {seen: {}}\nroot: {if: agent in seen, set: {'seen[agent]': now}}"), []
    for number, size in enumerate((20, 20, 5_000)):  # the first has the imports
        side, tree = bt.Team(), bt.load(path, engine="fused")
        with bt.start_recording(file := tmp_path / f"{number}.btr"):
            agents = [tree.agent(n, side) for n in range(20)]
            side.blackboard["seen"] = dict.fromkeys(range(size), 0)
            for agent in agents * 20:
                agent.tick()
        with memory_held() as held:
            read(path, file)
            peaks.append(held(peak=True))
    assert peaks[2] - peaks[1] < 5_000 * 400


def test_a_crowd_with_long_lists_is_read_a_tick_at_a_time(write, tmp_path):
    path = write("blackboard: {been: {}}\nroot: {sequence: [{set: {'been[now]': 1}}, {command: go}]}")
    tree, side = bt.load(path, engine="fused"), bt.Team()
    with bt.start_recording(file := tmp_path / "game.btr"):
        agents = [tree.agent(n, side) for n in range(70)]
        for agent in agents:
            agent.blackboard["been"] = dict.fromkeys(range(100, 1100), 0)
        for agent in agents * 30:
            agent.tick()
    bt.diff(path, path, on=file)
    with memory_held() as held:
        same = bt.diff(path, path, on=file).decisions
        assert held(peak=True) < 70 * 15 * 36_000  # half of what a table for each tick would take
    assert (same.ticks, same.unfaithful, same.changed) == (70 * 30, 0, [])
