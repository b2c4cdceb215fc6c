import pytest

from bt import Command, TickError
from tests.conftest import spell


def test_set_writes_in_order_and_into_tables(load):
    agent = load("""
        enums: {Wallet: [ships, mines]}
        blackboard: {a: 1, b: 0, wallet: {ships: 0, mines: 5}}
        root:
          for_each: w in Wallet
          then:
            set:
              a: a + 1
              b: a * 10
              wallet[w]: wallet[w] + b
    """).agent()
    agent.tick()
    assert agent.blackboard == {"a": 3, "b": 30, "wallet": {"ships": 20, "mines": 35}}


def test_agents_do_not_share_starting_values(load):
    tree = load("blackboard: {seen: {}, log: []}\nroot:\n  set:\n    seen[agent]: 1\n    log: log + [agent]")
    first, second = tree.agent("a"), tree.agent("b")
    first.tick()
    first.blackboard["log"].append("b")
    assert (first.blackboard, second.blackboard) == ({"seen": {"a": 1}, "log": ["a", "b"]}, {"seen": {}, "log": []})
    assert first.report().memory["log"] == ["a"]


def test_a_key_that_could_not_be_saved_is_an_error(load):
    agent = load("blackboard: {seen: {}, target: null}\nroot:\n  set:\n    seen[target]: 1").agent()
    with pytest.raises(TickError, match="a key must be text or a number, but is none"):
        agent.tick()


def test_a_command_carries_plain_arguments_and_an_id(load):
    agent = load("""
        enums: {Kind: [lab]}
        root: {command: build, with: {kind: lab, note: "'hello'", sum: "1 + 2", at: {x: 1, y: [2]}}}
    """).agent()
    args = {"kind": "lab", "note": "hello", "sum": 3, "at": {"x": 1, "y": [2]}}
    agent.tick().commands[0].args["at"]["y"].append("changed by the game")
    assert agent.tick().commands == (Command("build", args, 2),)


def test_until_is_first_tested_on_the_next_tick(play):
    assert play("root: {command: go, until: true}", ticks=3) == ["RUNNING +go", "SUCCESS", "RUNNING +go"]


@pytest.mark.parametrize(("result", "plan"), [("done", "SUCCESS"), ("failed", "FAILURE"), ("failed: why", "FAILURE")])
def test_the_game_answers(load, result, plan):
    agent = load("root: {command: go, until: done}").agent()
    agent.tick()
    assert spell(agent.tick(results={99: result})) == "RUNNING"
    assert spell(agent.tick(results={"1": result})) == plan


def test_done_stays_true_for_that_command_only(load):
    agent = load("root: {command: go, until: done and now % 3 == 2}").agent()
    plans = [spell(agent.tick(results={1: "done"} if now == 1 else None)) for now in range(6)]
    assert plans == ["RUNNING +go", "RUNNING", "SUCCESS", "RUNNING +go", "RUNNING", "RUNNING"]


def test_wait_counts_game_time_or_else_ticks(load, play):
    agent = load("root: {wait: 2}").agent()
    assert [spell(agent.tick(now=now)) for now in (10, 10, 11.9, 12)] == ["RUNNING"] * 3 + ["SUCCESS"]
    assert play("root: {wait: 2}", ticks=3) == ["RUNNING", "RUNNING", "SUCCESS"]
    assert play("root: {wait: 0}", ticks=1) == ["SUCCESS"]


def test_a_call_has_its_own_arguments_and_gates(play):
    text = """
        inputs: {x: int}
        root:
          sequence:
            - {use: later, with: {n: x}}
            - {use: later}
        subtrees:
          later(n=7):
            cooldown: 100
            sequence: [{wait: 1}, {command: go, with: {n: n}}]
    """
    assert play(text, *({"x": x} for x in range(4))) == ["RUNNING", "RUNNING +go:0", "SUCCESS +go:7", "FAILURE"]
