import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bt
from bt.language.loader import define
from bt.language.source import Source
from bt.runtime.registry import vocabulary

TREE = """
constants:
  RATES: {poor: 0.5, rich: 2}
  ROWS: [{a: 1}, {a: 2}]
enums:
  Wealth: [poor, rich, none, max]
types:
  Site: {id: int, size: number}
inputs: {wealth: Wealth, sites: "list[Site]", target: Site or none, count: int, rich: bool}
define:
  double(x): x * 2
  total: sum(double(s.size) for s in sites)
root:
  command: tell
  with:
    value: |
      EXPRESSION
"""
VIEW = {
    "wealth": "poor",
    "sites": [{"id": 0, "size": 3}, {"id": 1, "size": 1.5}],
    "target": None,
    "count": 4,
    "rich": True,
}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("[7 / 2, 7 // 2, -7 // 2, 7 % 4, 2 ** 3, 4 ** 0.5, -2 ** 2]", [3.5, 3, -4, 3, 8, 2, -4]),
        (
            "[abs(-1), ceil(-1.4), floor(1.9), round(2.6), round(1.26, 1), sqrt(9), clamp(9, 0, 5)]",
            [1, -1, 1, 3, 1.3, 3, 5],
        ),
        ("[RATES[wealth], RATES.rich, ROWS[1].a, get(RATES, 'other', 9), wealth in RATES]", [0.5, 2, 2, 9, True]),
        ("[total, double(count + 1), double(double(count))]", [9, 10, 16]),
        ("[min(1, 2), max(s.size for s in sites), min([], default=7), len(sites)]", [1, 3, 7, 2]),
        ("[any(s.size > 2 for s in sites), all(s.size > 2 for s in sites), all([])]", [True, False, True]),
        ("[count(s.size > 2 for s in sites), count(s.id for s in sites), count(s for s in sites if s.id)]", [1, 2, 1]),
        ("sorted([s.size for s in sites]) + sorted(range(3), reverse=true)[:2]", [1.5, 3, 2, 1]),
        ("[[a * b for a in range(b)] for b in range(1, 3)]", [[0], [0, 2]]),
        ("[first(s.id for s in sites if s.size < 2), first([])]", [1, None]),
        ("[target == none, target is None, target != none and target.id > 0, not target]", [True, True, False, True]),
        ("[wealth, Wealth.none, max, wealth in [poor, Wealth.rich], len(Wealth)]", ["poor", "none", "max", True, 4]),
        ("[1 if rich else 0, inputs.rich, 30 * rich]", [1, True, 30]),
        ("text([clamp(rich, 0, 2), clamp(5, 0, rich), clamp(-5, not rich, 2)])", "[1, 1, 0]"),
        ("[0 < count <= 4, now, elapsed, agent]", [True, 0, 0, "me"]),
        ("'size ' + text(sites[1].size)", "size 1.5"),
        ("{x: 1, 'a b': sites[0]}", {"x": 1, "a b": {"id": 0, "size": 3}}),
        ("[hypot(3, 4), cos(pi), atan2(0, 1), log(8, 2), exp(0), sin(0)]", [5, -1, 0, 3, 1, 0]),
        ("\"$now \\n'''); import os #\"", "$now \n'''); import os #"),
    ],
)
def test_values(load, expression, value):
    agent = load(TREE.replace("EXPRESSION", expression)).agent("me")
    assert agent.tick(VIEW).commands[0].args["value"] == value
    assert agent.report().commands[0].args["value"] == value


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("1 / (count - 4)", "division by zero, in '1 / (count - 4)', with count = 4"),
        ("target.id", "'target' is none"),
        ("RATES[Wealth.max if count else wealth]", "there is no entry 'max'"),
        ("sites[count]", "no item at that position"),
        ("min(s.size for s in sites if s.id > 5)", "min of an empty list"),
        ("sqrt(-count)", "negative"),
        ("(-8) ** 0.5", "not a number"),
        ("9 ** 9 ** 9", "too large"),
        ("count * 1e307 * 100 > 0", "too large"),
        ("get({a: 'text', b: 1}, 'a') * 100000000", "not a number"),
    ],
)
def test_mistakes_while_ticking(load, expression, words):
    with pytest.raises(bt.TickError) as caught:
        load(TREE.replace("EXPRESSION", expression)).agent().tick(VIEW)
    assert words in str(caught.value)
    assert caught.value.place.line == 16


sums = st.recursive(
    st.sampled_from(["a", "b", "0", "2", "0.5", "-3"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "/", "//", "%"]), inner),
        st.builds("{} {} {}".format, inner, st.sampled_from(["+", "-", "*"]), inner),
        st.builds("({} if {} < {} else {})".format, inner, inner, inner, inner),
        st.builds("max({}, {})".format, inner, inner),
    ),
    max_leaves=10,
)


@settings(max_examples=150)
@given(sums, st.integers(-9, 9), st.floats(-9, 9).map(lambda b: round(b, 2)))
def test_arithmetic_is_pythons(expression, a, b):
    text = f"inputs: {{a: int, b: number}}\nroot: {{command: tell, with: {{value: '{expression}'}}}}"
    agent = bt.Tree(define(Source("t.yaml", text), None, vocabulary(), {}), "fused").agent()
    try:
        expected = eval(expression)
    except ZeroDivisionError:
        with pytest.raises(bt.TickError, match="division by zero"):
            agent.tick({"a": a, "b": b})
    else:
        assert math.isclose(agent.tick({"a": a, "b": b}).commands[0].args["value"], expected)
