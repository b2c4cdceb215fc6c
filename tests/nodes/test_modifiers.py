import subprocess
import sys

import pytest

import bt
from tests.conftest import spell

ON, OFF = {"on": True}, {"on": False}


def test_if_is_tested_on_entry_and_while_on_every_tick(play):
    text = "inputs: {on: bool}\nroot: {GUARD: inputs.on, command: go, until: done}"
    assert play(text.replace("GUARD", "if"), OFF, ON, OFF) == ["FAILURE", "RUNNING +go", "RUNNING"]
    assert play(text.replace("GUARD", "while"), OFF, ON, OFF) == ["FAILURE", "RUNNING +go", "FAILURE -go"]


@pytest.mark.parametrize(
    ("node", "statuses"),
    [
        ("{result: invert, wait: 1}", "RF"),
        ("{result: invert, if: false, wait: 1}", "S"),
        ("{result: success, check: false}", "S"),
        ("{result: failure, check: true}", "F"),
        ("{cooldown: 3, wait: 1}", "RSFFRS"),
        ("{cooldown: 3, check: now > 1}", "FFSFFS"),
        ("{every: 3, wait: 1}", "RSFRSF"),
        ("{every: 3, check: now > 1}", "FFFSFF"),
        ("{once: true, check: now > 0}", "FSFF"),
        ("{once: false, check: true}", "SS"),
        ("{chance: 0, check: true}", "FFFF"),
        ("{chance: 1, check: true}", "SSSS"),
        ("{timeout: 2, wait: 2}", "RRS"),
        ("{timeout: 2, wait: 3}", "RRF"),
        ("{timeout: 2, wait: 1}", "RS"),
        ("{repeat: 3, check: true}", "RRSR"),
        ("{repeat: 3, check: now != 1}", "RFRRS"),
        ("{repeat: 2, wait: 1}", "RRS"),
        ("{repeat: forever, while: elapsed < 3, check: true}", "RRRF"),
        ("{retry: 3, check: false}", "RRFR"),
        ("{retry: forever, check: now == 2}", "RRS"),
        ("{repeat: 2, retry: 2, check: now % 2 == 1}", "RRRS"),
        ("{repeat: 1, check: true}", "SS"),
    ],
)
def test_statuses(play, node, statuses):
    assert "".join(plan[0] for plan in play(f"root: {node}", ticks=len(statuses))) == statuses


@pytest.mark.parametrize("gate", ["cooldown: 9", "every: 9", "once: true"])
def test_gates_survive_leaving_the_branch(play, gate):
    text = f"inputs: {{on: bool}}\nroot: {{while: inputs.on, sequence: [{{{gate}, command: go}}, {{wait: 9}}]}}"
    assert play(text, ON, OFF, ON) == ["RUNNING +go", "FAILURE", "FAILURE"]


def test_let_is_set_on_entry_and_writable_inside(play):
    text = """
        root:
          let: {start: now, count: start + 1}
          sequence: [{wait: 1}, {set: {count: count * 10}}, {command: go, with: {a: start, b: count}}]
    """
    assert play(text, ticks=4)[1::2] == ["SUCCESS +go:0:10", "SUCCESS +go:2:30"]


def test_only_what_does_not_fail_speaks_outermost_first(load):
    tree = load("""
        root:
          say: Working
          selector:
            - {say: "Never {1 / 0}", check: false}
            - sequence: [{say: Taken back, check: true}, {check: false}]
            - {let: {left: 2.5}, say: "{{{left}}} to go, {true}", wait: 1}
    """)
    assert tree.agent().tick().says == "Working; {2.5} to go, true"


def test_a_rung_that_speaks_and_fails_at_its_guard_lets_the_next_one_run(load):
    tree = load("""
        root:
          sequence:
            - command: first
            - selector:
                - {say: Never, sequence: [{check: now < 0}, {command: second}]}
                - command: third
    """)
    assert [command.name for command in tree.agent().tick().commands] == ["first", "third"]


def test_draws_are_fixed_by_seed_and_id_in_every_process(write):
    path = write("root: {chance: 0.5, check: true}")
    code = "[''.join(a.tick().status.value[0] for _ in range(40)) for a in (tree.agent(i, seed=s) for i, s in cases)]"
    names = {"tree": bt.load(path), "cases": [("a", 1), ("b", 1), ("a", 2)]}
    script = f"import bt; tree = bt.load({str(path)!r}, engine='fused'); cases = {names['cases']}; print({code})"
    elsewhere = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert elsewhere.strip() == str(here := eval(code, names))
    assert len(set(here)) == 3


CLAIMER = "inputs: {on: bool}\nroot: {while: inputs.on, claim: 7, limit: LIMIT, command: go, until: done}"


@pytest.mark.parametrize(
    "free",
    [lambda agent: agent.tick(ON, results={1: "done"}), lambda agent: agent.tick(OFF), lambda agent: agent.close()],
)
def test_a_claim_is_freed_on_finish_halt_or_close(load, free):
    tree, team = load(CLAIMER.replace("LIMIT", "2")), bt.Team()
    a, b, c = (tree.agent(id, team) for id in "abc")
    assert [spell(agent.tick(ON)) for agent in (a, b, c)] == ["RUNNING +go", "RUNNING +go", "FAILURE"]
    assert spell(tree.agent("stranger", bt.Team()).tick(ON)) == "RUNNING +go"
    free(a)
    assert (spell(c.tick(ON)), team.claims) == ("RUNNING +go", {7: ["b", "c"]})


def test_an_agents_own_claim_never_blocks_it(load):
    tree = load("root: {claim: 1, sequence: [{check: free(1)}, {claim: 1, wait: 1}, {wait: 1}]}")
    agent = tree.agent("a", team := bt.Team())
    assert [(spell(agent.tick()), team.claims) for _ in range(3)] == [("RUNNING", {1: ["a"]})] * 2 + [("SUCCESS", {})]


def test_free_goes_by_the_holders_limit(load):
    holder, team = load(CLAIMER.replace("LIMIT", "2")), bt.Team()
    asker = load("root: {command: tell, with: {a: free(7), b: 'free(7, 1)'}}").agent("asker", team)
    first, second = holder.agent("a", team), holder.agent("b", team)
    first.tick(ON)
    assert spell(asker.tick()) == "SUCCESS +tell:True:False"
    second.tick(ON)
    assert spell(asker.tick()) == "SUCCESS +tell:False:False"


def test_two_agents_with_one_id_do_not_share_a_claim(load):
    tree, team = load(CLAIMER.replace("LIMIT", "1")), bt.Team()
    agents = [tree.agent(team=team) for _ in "12"]
    assert [spell(agent.tick(ON)) for agent in agents] == ["RUNNING +go", "FAILURE"]
