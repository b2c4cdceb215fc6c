from collections import Counter

import pytest

RUNGS = """
    inputs: {alarm: bool}
    root:
      memory: MEMORY
      selector:
        - {if: alarm, command: flee}
        - {command: work, until: done}
"""
STEPS = """
    inputs: {ready: bool}
    root:
      memory: MEMORY
      sequence:
        - check: ready
        - {command: work, until: elapsed >= 2}
        - command: rest
"""
CALM, ALARM = {"alarm": False}, {"alarm": True}


def test_a_higher_rung_that_succeeds_at_once_halts_the_running_one(play):
    plans = play(RUNGS.replace("MEMORY", "false"), CALM, CALM, ALARM, CALM)
    assert plans == ["RUNNING +work", "RUNNING", "SUCCESS -work +flee", "RUNNING +work"]


def test_a_selector_with_memory_does_not_look_up(play):
    assert play(RUNGS.replace("MEMORY", "true"), CALM, ALARM) == ["RUNNING +work", "RUNNING"]


@pytest.mark.parametrize(
    ("memory", "later"), [("true", ["RUNNING", "SUCCESS +rest"]), ("false", ["FAILURE -work", "FAILURE"])]
)
def test_a_sequence_resumes_unless_it_has_no_memory(play, memory, later):
    plans = play(STEPS.replace("MEMORY", memory), {"ready": True}, {"ready": False}, {"ready": False})
    assert plans == ["RUNNING +work", *later]


def test_commands_and_writes_stand_when_their_branch_fails(load):
    tree = load("blackboard: {n: 0}\nroot: {sequence: [{command: go}, {set: {n: 1}}, {check: false}]}")
    plan = (agent := tree.agent()).tick()
    assert (plan.status.value, [one.name for one in plan.commands], agent.blackboard["n"]) == ("FAILURE", ["go"], 1)


@pytest.mark.parametrize(
    ("succeed", "first", "plans"),
    [
        ("all", "{command: once}", ["RUNNING +once +slow", "RUNNING", "SUCCESS"]),
        ("all", "{wait: 1, result: failure}", ["RUNNING +slow", "FAILURE -slow"]),
        ("all", "{check: false}", ["FAILURE"]),  # started and halted in one tick: in neither list
        ("any", "{check: false}", ["RUNNING +slow", "RUNNING", "SUCCESS"]),
        ("any", "{wait: 1}", ["RUNNING +slow", "SUCCESS -slow"]),
    ],
)
def test_parallel(play, succeed, first, plans):
    text = f"root: {{succeed: {succeed}, parallel: [{first}, {{command: slow, until: elapsed >= 2}}]}}"
    assert play(text, ticks=len(plans)) == plans


def test_parallel_any_fails_when_all_have(play):
    text = "root: {succeed: any, parallel: [{check: false}, {wait: 1, result: invert}]}"
    assert play(text, ticks=2) == ["RUNNING", "FAILURE"]


def test_a_ladder_goes_on_past_failures_until_its_goal_holds(play):
    text = """
        inputs: {goal: int}
        root:
          let: {n: 0}
          until: n >= goal
          ladder:
            - check: false
            - sequence: [{set: {n: 1}}, {command: a}]
            - wait: 1
            - {command: b, result: failure}
    """
    assert play(text, {"goal": 0}, {"goal": 1}) == ["SUCCESS", "SUCCESS +a"]
    assert play(text, {"goal": 9}, {"goal": 9}) == ["RUNNING +a", "SUCCESS +b"]


def test_utility_tries_by_score_and_sticks(play):
    text = """
        inputs: {a: number, b: number}
        root:
          stickiness: 2
          utility:
            - {score: 99, check: false}
            - {score: a, command: a, until: done}
            - {score: b, command: b, until: done}
    """
    plans = play(text, *({"a": a, "b": b} for a, b in [(1, 1), (1, 2.5), (1, 3.5), (5, 3.5)]))
    assert plans == ["RUNNING +a", "RUNNING", "RUNNING -a +b", "RUNNING"]


def test_random_draws_by_weight_and_falls_through(play):
    text = "root: {random: [{command: a, weight: 3}, {command: b}, {command: c, weight: 0}, {check: false, weight: 9}]}"
    counts = Counter(play(text, ticks=2000))
    assert counts.keys() == {"SUCCESS +a", "SUCCESS +b"}
    assert counts["SUCCESS +a"] == pytest.approx(1500, abs=70)


def test_random_keeps_to_the_running_child(play):
    plans = play("root: {random: [{command: a, until: done}, {command: b, until: done}]}", ticks=20)
    assert plans[1:] == ["RUNNING"] * 19
