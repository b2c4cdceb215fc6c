"""Threads take turns on a team."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

import bt

A_WHILE = 0.05
"""What should wait is given so long to run ahead. On a slow machine a fault may be missed, but none is invented."""


def test_ticks_lose_no_write(load):
    side = bt.Team()
    tree = load("team: {n: 0}\nroot: {set: {n: n + slowly()}}", functions={"slowly": lambda: time.sleep(0.001) or 1})
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda agent: [agent.tick() for _ in range(25)], [tree.agent(n, side) for n in range(4)]))
    assert side.blackboard["n"] == 100


def meanwhile(pool, work, started):
    wait([work := pool.submit(work)], A_WHILE)
    started.append(work)
    return 1


@pytest.mark.parametrize("joining", ["new", "restored", "reloaded"])
def test_an_agent_that_joins_during_see_gets_one_whole_view(load, joining):
    tree = load("inputs: {a: int, b: int}\nroot: {command: c, with: {a: a, b: b}}")
    side, saved, started = bt.Team(), tree.agent(team=bt.Team()).save(), []
    other = load("root: {command: c}").agent("other", side)

    class View:
        a = 1
        b = property(lambda _: meanwhile(pool, lambda: side.see({"a": 2, "b": 2}), started))

    side.see(View())
    join = {
        "new": lambda: tree.agent(team=side),
        "restored": lambda: tree.restore(saved, team=side),
        "reloaded": lambda: (other.reload(tree), other)[1],
    }
    with ThreadPoolExecutor(1) as pool:
        agent = join[joining]()
    started[0].result()
    assert agent.tick().commands[0].args == {"a": 2, "b": 2}


@pytest.mark.parametrize("read", [lambda side: side.claims, bt.Team.save], ids=["claims", "save"])
def test_a_team_is_never_read_in_the_middle_of_a_tick(load, read):
    side, started = bt.Team(), []
    text = "team: {n: 0}\nroot: {claim: '1', set: {n: pause()}}"
    with ThreadPoolExecutor(1) as pool:
        agent = load(text, functions={"pause": lambda: meanwhile(pool, lambda: read(side), started)}).agent(1, side)
        agent.tick()
    assert started[0].result() == read(side)


def test_a_team_is_restored_between_ticks(load):
    side, started = bt.Team(), []
    functions = {"pause": lambda: meanwhile(pool, lambda: side.restore(saved), started)}
    agent = load("team: {n: 0}\nroot: {set: {n: pause()}}", functions=functions).agent(1, side)
    saved = side.save()
    with ThreadPoolExecutor(1) as pool:
        agent.tick()
    assert started[0].result().blackboard["n"] == 0


def test_a_recording_gives_each_agent_its_own_ticks(load, tmp_path):
    tree, usual = load("inputs: {me: int}\nroot: {command: c}"), sys.getswitchinterval()
    agents = [tree.agent(number) for number in range(1500)]
    sys.setswitchinterval(1e-6)
    try:
        with bt.start_recording(tmp_path / "game.btr"), ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda agent: agent.tick({"me": agent.id}), agents))
    finally:
        sys.setswitchinterval(usual)
    recording = bt.Recording(tmp_path / "game.btr")
    assert [recording.agent(agent.id).tick(0).inputs["me"] for agent in agents] == list(range(1500))
