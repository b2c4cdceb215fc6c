import json

import pytest

import bt
from tests.conftest import spell

TREE = """
    inputs: {at_war: bool, score: number}
    blackboard: {goal: 0}
    root:
      sequence:
        - name: Strategy
          signals: {war: at_war}
          interval: 10
          plan: {name: Choose, if: score > 0, set: {goal: 12 / (score - 9)}}
        - {command: pursue, with: {goal: goal}}
"""


def tick(agent, now, score, at_war=False):
    return spell(agent.tick({"at_war": at_war, "score": score}, now=now))


def test_a_plan_is_kept_until_a_signal_changes_or_the_interval_passes(load):
    agent = load(TREE).agent()
    plans = [tick(agent, *turn) for turn in [(0, 10), (4, 11), (5, 12, True), (14, 13, True), (15, 15, True)]]
    assert plans == [f"SUCCESS +pursue:{goal}" for goal in (12.0, 12.0, 4.0, 4.0, 2.0)]
    for number, words in enumerate(
        [
            "planning, as there is no plan yet",
            "keeping the plan made at 0, with no change in 'war' and 6 left of the interval",
            "planning again, as 'war' changed from false to true",
            "keeping the plan made at 5",
            "planning again, as the interval of 10 has passed since 5",
        ]
    ):
        assert words in str(agent.report(tick=number))
        assert words in str(agent.why("Choose", tick=number))
        assert words in str(agent.why("Strategy", tick=number))


def test_a_failure_leaves_no_plan(load):
    agent = load(TREE).agent()
    assert [tick(agent, 0, 10), tick(agent, 1, 0, True), tick(agent, 2, 11)][1:] == ["FAILURE", "SUCCESS +pursue:6.0"]


def test_the_plan_outlives_an_error_and_a_save(load):
    tree = load(TREE)
    tick(agent := tree.agent(), 0, 10)
    with pytest.raises(bt.TickError):
        tick(agent, 1, 9, True)
    agent = tree.restore(json.loads(json.dumps(agent.save())))
    assert [tick(agent, 2, 11), tick(agent, 3, 11, True)] == ["SUCCESS +pursue:12.0", "SUCCESS +pursue:6.0"]


def test_planning_may_take_time_and_is_not_upset_by_its_own_writes(play):
    tree = """
        blackboard: {made: 0}
        root:
          signals: {made: made}
          plan: {sequence: [{command: scout, until: true}, {set: {made: made + 1}}]}
    """
    assert play(tree, ticks=4) == ["RUNNING +scout", "SUCCESS", "SUCCESS", "SUCCESS"]


def test_a_plan_needs_a_way_to_end(load):
    with pytest.raises(bt.TreeError, match="never be made again"):
        load("root: {plan: {wait: 1}}")
