import random
from contextlib import suppress

import pytest
from msgspec import msgpack
from msgspec.structs import replace

import bt
from bt.explain.report import report
from tests.conftest import memory_held


@pytest.mark.parametrize("answers", [[], [0], [0, 7]], ids=["no team memory", "no answer", "holders not a list"])
def test_a_page_with_damaged_answers_is_a_clear_error(load, answers):
    agent = load("team: {n: 0}\nroot: {check: free(n)}").agent()
    agent.tick()
    replayer, page = agent.history.page_at(0)
    with pytest.raises(bt.Error, match="cannot be replayed"):
        list(replayer.replay(agent.id, replace(page, answers=answers)))


BOARD = """
types: {Cell: {id: int, worth: number}}
inputs: {cells: "list[Cell]", share: number}
blackboard: {turns: 0}
team: {seen: {}}
root:
  sequence:
    - set: {turns: turns + 1, "seen[turns % 5]": "random(0, 1)"}
    - do: look
    - name: Choose
      pick: cell in cells
      claim: cell.id
      best: cell.worth / share
      then: {command: go, with: {to: cell.id}, until: elapsed >= 2}
"""


def board(turn):
    return {"cells": [{"id": n, "worth": n * (turn + 1) % 97} for n in range(60)], "share": 2 if turn < 44 else 0}


def look(context):
    context.blackboard["turns"] += context.now % 2


def test_any_tick_of_a_costly_page_is_told_as_it_was_when_it_was_the_last(load):
    tree, team, told = load(BOARD, actions={"look": look}), bt.Team(), []
    agent, rival = tree.agent("agent", team, history=60), tree.agent("rival", team)
    for turn in range(60):
        rival.tick(board(0))
        with suppress(bt.TickError):
            agent.tick(board(turn))
        told.append(agent.report().to_dict())
    history, whole = agent.history, list(agent.history.replay())
    assert any("division by zero" in (tick.error or "") for tick in whole)
    for number in random.Random(1).sample(range(60), 60):
        tick, same = history.tick(number), whole[number]
        assert (tick.plan, tick.memory, tick.team, tick.error) == (same.plan, same.memory, same.team, same.error)
        assert [len(visit.steps) for visit in tick.visits] == [len(visit.steps) for visit in same.visits]
        assert report(history, number).to_dict() == told[number]


def test_a_report_holds_one_tick_of_a_costly_page_in_full_and_not_all(load):
    agent = load("root: {pick: n in range(1000), best: n * now % 97, then: {command: go}}").agent()

    def peak():
        with memory_held() as held:
            assert "go" in agent.report()
            return held(peak=True)

    agent.tick()
    peak()  # compiles the replay
    first = peak()
    for _ in range(30):
        agent.tick()
    assert peak() < 2 * first


def test_a_tick_of_a_costly_page_is_refused_if_another_differs(load):
    agent = load("blackboard: {n: 0}\nroot: {for_each: i in range(200), then: {set: {n: n + i}}}").agent()
    for _ in range(9):
        agent.tick()
    replayer, page = agent.history.page_at(0)
    with pytest.raises(bt.Error, match="the replay differs"):
        replayer.skim(agent.id, replace(page, digest=[0, 0]))


def test_explaining_every_tick_keeps_none_of_them(load):
    agent = load("root: {name: Go, pick: n in range(300), best: n * now % 97, then: {command: go}}").agent()

    def explain(ticks):
        for _ in range(ticks):
            agent.tick()
            assert "go" in agent.report() and "go" in agent.why("Go")

    explain(3)
    with memory_held() as held:
        explain(1)
        one_tick = held(peak=True)
        explain(20)
        assert held() < 2 * one_tick


def test_a_report_shows_an_input_that_damage_has_made_other_than_plain_data(load):
    agent = load("inputs: {ids: 'list[int]'}\nroot: {check: len(ids) > 0}").agent()
    agent.tick({"ids": [1]})
    replayer, page = (history := agent.history).page_at(0)
    history.page_at = lambda tick: (replayer, replace(page, answers=[msgpack.encode([msgpack.Ext(3, b"x")])]))
    assert "Ext" in str(report(history).to_dict()["inputs"])
