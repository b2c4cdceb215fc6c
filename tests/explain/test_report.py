import io
import json
import pickle

import pytest
from rich.console import Console

import bt

TREE = """
    constants: {LOW: 250}
    types: {Site: {id: int, distance: number}}
    inputs: {power: number, factories: int, oil: "list[Site]"}
    blackboard: {built: 0}
    define: {reserve: factories * LOW}
    root:
      selector:
        - name: Expand
          if: power >= reserve
          sequence:
            - set: {built: built + 1}
            - {command: build, with: {kind: "'lab'"}, until: done}
        - name: "Take [bold]oil[/unit] :smile: \\e[2J"
          pick: site in oil
          where: site.distance < 20
          best: -site.distance
          then: {say: "Driving to {site.id}", wait: 9}
"""


def view(power=786):
    return {"power": power, "factories": 7, "oil": [{"id": id, "distance": far} for id, far in enumerate([9, 30, 4])]}


def test_a_report_holds_every_test_with_its_values(load):
    agent = load(TREE).agent("truck-3")
    agent.tick(view(), now=12.5)
    report = agent.report()
    assert (report.says, report.tests[0].text) == ("Driving to 2", "power (786) >= reserve (1750): no")
    assert report.tests[0].unfolded == ["reserve is factories (7) * LOW (250) = 1750"]
    assert [(row.score, row.rank) for row in report.scores[0].rows] == [(-9, None), (None, None), (-4, 1)]
    assert "site 1 is ruled out: site.distance (30) < 20 is false" in str(report)
    assert json.loads(json.dumps(report.to_dict()))["inputs"] == view()


def test_a_report_holds_writes_commands_and_why_a_running_node_started(load):
    agent = load(TREE).agent()
    for power in (2000, 5):
        agent.tick(view(power))
    first = agent.report(0)
    assert (first.path, first.commands[0].name) == (["selector", "Expand", "command build"], "build")
    assert [(write.key, write.old, write.new) for write in first.writes] == [("built", 0, 1)]
    assert "at the start, if: power (2000) >= reserve (1750): yes" in str(agent.report())


def test_names_show_as_typed_in_text_and_in_rich(load):
    agent = load(TREE).agent()
    agent.tick(view())
    console = Console(file=io.StringIO(), width=200)
    console.print(agent.report())
    assert console.file.getvalue().rstrip("\n") == str(agent.report())
    assert r"Take [bold]oil[/unit] :smile: \x1b[2J" in str(agent.report())


def test_later_changes_to_the_games_objects_do_not_alter_the_record(load):
    agent, seen = load(TREE).agent(), view()
    agent.tick(seen)
    seen["oil"][2]["distance"] = 99
    agent.report().inputs["oil"].clear()
    agent.tick(seen)
    assert [agent.report(tick).inputs["oil"][2]["distance"] for tick in (0, 1)] == [4, 99]


@pytest.mark.parametrize("history", [1, 5, 32, 100])
def test_exactly_the_last_ticks_are_kept(load, history):
    agent = load("blackboard: {n: 0}\nroot: {set: {n: n + 1}}").agent(history=history)
    with pytest.raises(bt.NotFoundError, match="no tick on record"):
        agent.report()
    for tick in range(150):
        if tick % 41 == 0:
            agent.blackboard["n"] = tick
        agent.tick()
        oldest = max(0, tick - history + 1)
        assert agent.history.ticks == range(oldest, tick + 1)
        assert agent.history.tick(oldest).memory == {"n": oldest + 1}
    with pytest.raises(bt.NotFoundError, match=f"the nearest is {oldest}"):
        agent.report(oldest - 1)


def test_results_name_their_commands(load):
    tree = """
        inputs: {full: bool}
        root:
          selector:
            - {if: full, command: deliver}
            - {command: gather, with: {flower: 1}, until: done}
    """
    agent = load(tree).agent()
    for full in (False, False, True):
        agent.tick({"full": full}, results={1: "done"} if full else None)
    assert "Results: gather(flower=1) done" in str(agent.report())
    agent.tick({"full": True}, results={2: "failed: no room", 99: "done"})
    assert "Results: deliver() failed: no room, command 99 done" in str(agent.report())


def test_a_report_with_scores_can_be_pickled(load):
    agent = load("root: {pick: n in range(3), best: n * 2, then: {command: go}}").agent()
    agent.tick()
    copy = pickle.loads(pickle.dumps(agent.report()))
    assert [str(row) for row in copy.scores[0].rows] == [f"n {n}: n ({n}) * 2 = {2 * n}" for n in range(3)]
    assert copy.to_dict() == agent.report().to_dict()
