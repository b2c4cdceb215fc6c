from bisect import bisect
from functools import reduce

import pytest

import bt
from bt.language import limits


def doubling(section, entry, levels=40):
    return f"{section}:\n" + "".join(f"  s{n}: {entry.replace('NEXT', f's{n + 1}')}\n" for n in range(levels))


@pytest.mark.parametrize(
    "text",
    [
        "about: " + "x" * limits.FILE_BYTES,
        "root: " + "[" * 30_000,
        "root: " + "{selector: [" * 70 + "{wait: 1}" + "]}" * 70,
        "constants:\n  a0: &a0 [1, 1]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
        doubling("subtrees", "{sequence: [{use: NEXT}, {use: NEXT}]}", 25) + "  s25: {wait: 1}\nroot: {use: s0}",
        doubling("subtrees", "{use: NEXT}", 2000) + "  s2000: {wait: 1}\nroot: {use: s0}",
        doubling("define", "NEXT + NEXT", 25) + "  s25: 1\nroot: {wait: s0}",
        doubling("define", "NEXT", 2000) + "  s2000: 1\nroot: {wait: s0}",
        doubling("types", "{x: NEXT}", 2000) + "  s2000: {x: int}\nroot: {wait: 1}",
        "root: {wait: " + "1 + " * 600 + "1}",
        "root: {wait: " + "1+" * 900 + "1}",
        "root: {wait: " + "-" * 1900 + "1}",
    ],
    ids=lambda text: text[:24],
)
def test_what_is_past_a_limit_is_refused(write, text):
    with pytest.raises(bt.TreeError, match="limit of"):
        bt.load(write(text))


@pytest.mark.parametrize("kind", ["selector", "sequence", "parallel", "ladder", "random", "utility"])
def test_the_deepest_tree_runs_halts_and_reports(load, kind):
    modifiers = (
        "say: hi, result: success, if: true, while: now < 2, cooldown: 0, chance: 1, claim: 1, timeout: 9, retry: 2"
    )
    levels = limits.NODE_DEPTH - 1
    text = f"{{{modifiers}, {kind}: [" * levels + "{command: go, until: done}" + "]}" * levels
    if kind == "utility":
        text = text.replace("[{", "[{score: 1, ")
    agent = load(f"root: {text}").agent()
    assert [(len(plan.commands), len(plan.cancelled)) for plan in map(agent.tick, [{}] * 3)] == [(1, 0), (0, 0), (0, 1)]
    assert len(agent.report(1).path) == limits.NODE_DEPTH
    assert "interrupted" in str(agent.why("command go"))


@pytest.mark.parametrize("kind", ["selector", "utility"])
def test_a_wide_tree_runs(play, kind):
    score = "score: 1, " * (kind == "utility")
    rungs = "".join(f"  - {{{score}while: x == {n}, command: c{n}, until: done}}\n" for n in range(900))
    plans = play(f"inputs: {{x: int}}\nroot:\n  {kind}:\n{rungs}", {"x": 599}, {"x": 3})
    assert plans == ["RUNNING +c599", "RUNNING -c599 +c3"]


def test_the_deepest_expression_runs(load):
    depth = limits.EXPRESSION_DEPTH - 2
    agent = load(f"inputs: {{x: any}}\nroot: {{check: {'x * (' * depth}x{')' * depth} == 1}}").agent()
    assert (agent.tick({"x": 1}).status.value, agent.report().tests[0].passed) == ("SUCCESS", True)


@pytest.mark.parametrize(
    ("start", "step"),
    [
        ("2", "x * x"),
        ("9", "9 ** x"),
        ("[]", "[x, x]"),
        ("[]", "[one for one in [x, x]]"),
        ("[]", "[x for one in [1, 2]]"),
        ("[1]", "x + x"),
        ("ab", "x + x"),
        ("ab", "text([x, x])"),
        ("ab", "text({a: x, b: x})"),
    ],
)
def test_nothing_grows_without_end(write, start, step):
    agent = bt.load(write(f"blackboard:\n  x: {start}\nroot:\n  set:\n    x: '{step}'")).agent()
    with pytest.raises(bt.TickError, match=r"too large|limit of"):
        for _ in range(30):
            agent.tick()


def test_a_tick_cannot_loop_without_end(load):
    agent = load(
        "root: {check: any(a + b + c < 0 for a in range(3000) for b in range(3000) for c in range(3000))}"
    ).agent()
    with pytest.raises(bt.TickError, match="limit of 5,000,000 steps"):
        agent.tick()


@pytest.mark.parametrize("kind", ["list[int]", "any"])
@pytest.mark.parametrize(
    "vast",
    [
        "[square for i in row]",
        "{i: square for i in row}",
        "[[square] for i in row]",
        "[square, square, square, square, square]",
        "{a: square, b: square, c: square, d: square, e: square}",
        "square + square + square + square + square",
    ],
)
def test_a_value_built_from_shared_parts_meets_the_limit(load, kind, vast):
    values = f"{{square: '[row for i in row]', vast: '{vast}'}}"
    agent = load(f"inputs: {{row: '{kind}'}}\nroot: {{let: {values}, say: '{{vast}}', command: go}}").agent()
    assert agent.tick({"row": [1, 2]}).commands
    with pytest.raises(bt.TickError, match="past the limit of 1,000,000 items"):
        agent.tick({"row": [*range(500)]})
    assert "past the limit" in str(agent.report())


def test_items_that_are_only_counted_make_no_value(load):
    agent = load("inputs: {row: 'list[int]'}\nroot: {check: count(row for i in row) == 2000}").agent()
    assert (agent.tick({"row": [*range(2000)]}).status.value, agent.report().tests[0].passed) == ("SUCCESS", True)


def test_many_pairs_can_be_compared(load):
    agent = load("root: {check: 'min([a, b] for a in range(600) for b in range(600)) == [0, 0]'}").agent()
    assert agent.tick().status.value == "SUCCESS"


def test_a_long_text_cannot_be_said_without_end(load):
    agent = load("inputs: {word: text}\nroot: {say: '{[word for i in range(900)]}', command: go}").agent()
    assert len(agent.tick({"word": "ab"}).says) == 3600
    with pytest.raises(bt.TickError, match="past the limit of 1,000,000 characters"):
        agent.tick({"word": "ab" * 1000})


@pytest.mark.parametrize("node", ["{check: '%s'}", "{for_each: i in a0, then: {check: '%s'}}"])
@pytest.mark.parametrize("step", ["{} + {}", "sorted({} + {})", "[len({}) * len({}) / 1]", "same({} + {})"])
def test_an_expression_at_the_limit_on_depth_runs_and_is_explained(load, node, step):
    def tree(count):
        names = [f"a{n}" for n in range(count)]
        inputs = ", ".join(f"{name}: 'list[list[int]]'" for name in names)
        root = node % f"len({reduce(step.format, names)}) > 0"
        return load(f"inputs: {{{inputs}}}\ndefine: {{same(v): v}}\nroot: {root}")

    def is_refused(count):
        try:
            tree(count)
        except bt.TreeError:
            return True
        return False

    count = bisect(range(99), False, 1, key=is_refused) - 1
    agent = tree(count).agent()
    assert agent.tick({f"a{n}": [[1]] for n in range(count)}).status.name == "SUCCESS"
    assert count > 2
    assert agent.report().tests[0].passed
