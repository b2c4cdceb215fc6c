"""What is shown of a value never contradicts a verdict, nor makes two different values look alike."""

import random
import re
from fractions import Fraction

import pytest

import bt
from bt.debug.blackboard import Blackboard
from bt.text import apart, brief

LONG = list(range(40))


@pytest.mark.parametrize(
    ("condition", "a", "b", "shown"),
    [
        ("a < b", 1 / 3, 2 / 3, "a (0.333333) < b (0.666667): yes"),
        ("a < b", 1.0000001, 1.0000002, "a (1.0000001) < b (1.0000002): yes"),
        ("a >= 250", 249.9999999, 0, "a (249.9999999) >= 250: no"),
        ("a > 123456", 123456.4, 0, "a (123456.4) > 123456: yes"),
        ("a - b > 0.5", 1000.5001, 1000, "a (1000.5001) - b (1000) > 0.5: yes"),
        ("a + b > 0.3", 0.1, 0.2, "a (0.1) + b (0.2) (= 0.30000000000000004) > 0.3: yes"),
        ("floor(a) == 2", 2.9999999, 0, "floor(a (2.9999999)) (2) == 2: yes"),
        ("min(a, max(b, 3)) > 2", 1, 4, "min(a (1), max(b (4), 3)) (1) > 2: no"),
        ("a in [1, 2]", 1.0000001, 0, "a (1.0000001) in [1, 2]: no"),
        ("1 < a < b", 1, 2, "1 < a (1) < b: no"),
        ("not any(n > 5 for n in [1, 2])", 1, 0, "not any(n > 5 for n in [1, 2]) (any(...) is false): yes"),
        ("not risky(a)", 1, 0, "not risky(a) (risky(a) is false): yes"),
        ("not a and b > 1", 0, 0, "not a (a is 0) and b (0) > 1: no"),
    ],
)
def test_a_test_reads_as_it_came_out(load, condition, a, b, shown):
    agent = load(f"inputs: {{a: number, b: number}}\ndefine: {{risky(x): x > 5}}\nroot:\n  check: {condition}").agent()
    agent.tick({"a": a, "b": b})
    assert agent.report().tests[0].text == shown


def test_working_out_the_numbers_shown_gives_the_verdict(write):
    chance = random.Random(1)
    agent = bt.load(write("inputs: {a: number, b: number, c: number}\nroot: {check: a * b - 1 > c}")).agent()
    for _ in range(300):
        a, b = (chance.uniform(1, 10) * 10 ** chance.randint(-3, 6) for _ in "ab")
        agent.tick({"a": a, "b": b, "c": (a * b - 1) * (1 + chance.choice([-1, 0, 1]) * 10 ** -chance.randint(3, 16))})
        [test] = agent.report().tests
        a, b, *total, c = map(Fraction, re.findall(r"\((?:= )?(.*?)\)", test.text))
        assert ((total[0] if total else a * b - 1) > c) is test.passed


@pytest.mark.parametrize(
    "values",
    [(0.1 + 0.2, 0.3), (1, "1"), (None, "none"), ([*LONG, 1, *LONG], [*LONG, 2, *LONG]), ("x" * 200, "x" * 201)],
)
def test_different_values_look_different_wherever_they_meet(load, values):
    old, new = values
    assert brief(old) == brief(new)
    agent = load("""
        inputs: {a: any}
        blackboard: {x: none}
        root: {name: N, result: success, sequence: [{plan: {set: {x: a}}, signals: {s: a}}, {check: x != x}]}
    """).agent()
    agent.tick({"a": old})
    agent.tick({"a": new})
    before, after = apart(old, new)
    assert before != after
    assert len(after) < 120
    assert f"writes x: {before} -> {after}" in agent.report()
    assert f"changed from {before} to {after}" in agent.report()
    rows = Blackboard().rows(agent.history.tick(), agent.history.tick(0))
    assert any(f"x {after}" in str(row.line) for row in rows)


def test_the_blackboard_counts_a_long_table(load):
    agent = load("inputs: {spent: 'table[text, int]'}\nroot: {check: true}").agent()
    for last in (1, 2):
        agent.tick({"spent": {f"oil-{n}": last if n == 7 else 0 for n in range(8)}})
    rows = Blackboard().rows(agent.history.tick(), agent.history.tick(0))
    assert any("spent 8 items" in str(row.line) for row in rows)


def test_long_lists_that_differ_are_not_just_counted(load):
    agent = load("inputs: {a: 'list[text]', b: 'list[text]'}\nroot: {check: a == b}").agent()
    agent.tick({"a": ["factory"] * 8 + ["lab"], "b": ["factory"] * 8 + ["wall"]})
    assert re.search(r"lab\]\) == .*wall\]\): no", agent.report().tests[0].text)


def test_only_a_tie_looks_like_one(load):
    agent = load("""
        inputs: {a: number, b: number}
        root:
          utility:
            - {name: A, score: a, command: a, until: done}
            - {name: B, score: b, command: b, until: done}
    """).agent()
    agent.tick({"a": 0.5, "b": 0.50000001})
    assert "was outscored by 'B', 0.50000001 to 0.5" in agent.why("A")
    assert "B: b = 0.50000001" in agent.report()
    agent.tick({"a": 0.5, "b": 0.5})
    assert "interrupted by 'A', which tied with it and is written first" in agent.why("B")


@pytest.mark.parametrize(
    ("node", "shown"),
    [
        ("wait: 100", "waited 99.99999 of 100"),
        ("timeout: 100, wait: 200", "timeout: 99.99999 of 100 has passed"),
        ("cooldown: 100, command: go", "shut for 1e-05 more"),
    ],
)
def test_a_timer_that_has_not_run_out_does_not_look_as_if_it_had(load, node, shown):
    agent = load(f"root: {{{node}}}").agent()
    agent.tick(now=0)
    agent.tick(now=99.99999)
    assert shown in agent.report()


def test_a_draw_just_below_its_chance_looks_so(load):
    tree = load("inputs: {p: number}\nroot: {chance: p, command: go}")
    drawn = tree.agent().draw()
    for needed in (drawn, drawn + 1e-9):
        (agent := tree.agent()).tick({"p": needed})
        [test] = agent.report().tests
        draw, limit = map(float, re.findall(r"0\.\d+", test.text))
        assert (draw < limit) is test.passed is (needed > drawn)


def test_a_command_is_told_from_the_one_that_it_replaces(load):
    agent = load("""
        inputs: {x: number}
        root:
          selector:
            - {if: x > 1, command: go, with: {x: x}}
            - {command: go, with: {x: x}, until: done}
    """).agent()
    agent.tick({"x": 1})
    agent.tick({"x": 1.00000001})
    assert "Commands: go(x=1.00000001)\nCancelled: go(x=1)" in agent.report()


def test_a_diff_shows_where_long_values_part(write, tmp_path):
    old, new = (
        write(f"blackboard: {{x: {LONG}}}\nroot: {{command: go, with: {{path: 'x + [{end}] + x'}}}}", f"{end}/t.yaml")
        for end in (888, 999)
    )
    with bt.start_recording(tmp_path / "game.btr"):
        bt.load(old).agent("a").tick()
    [change] = bt.diff(old, new, on=tmp_path / "game.btr").decisions.changed
    assert "888" in change.old
    assert "999" in change.new


def test_a_diff_tells_a_number_from_a_text(write):
    old, new = (write(f"constants: {{K: {k}}}\nroot: {{wait: 1}}", f"{n}/t.yaml") for n, k in enumerate(["1", "'1'"]))
    assert "K: 1 -> '1'" in bt.diff(old, new)
