import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bt.balance.statistics import beyond_chance, mean, rate
from bt.language.data import parse_value
from bt.matches.changes import literal


@pytest.mark.parametrize(("wins", "played", "low", "high"), [(0, 10, 0, 0.2775), (50, 100, 0.4038, 0.5962)])
def test_wilsons_interval(wins, played, low, high):
    assert rate(wins, played) == pytest.approx((wins / played, low, high), abs=1e-4)


@pytest.mark.parametrize(("count", "quantile"), [(2, 12.706), (6, 2.571), (10, 2.262), (30, 2.045)])
def test_students_interval(count, quantile):
    assert mean([-1, 1] * (count // 2)).high == pytest.approx(quantile / (count - 1) ** 0.5, rel=1e-3)


@pytest.mark.parametrize("seeds", [4, 10, 100])
def test_equal_sides_seldom_seem_to_differ(seeds):
    coin = random.Random(1).getrandbits
    assert sum(beyond_chance([coin(1) - coin(1) for _ in range(seeds)]) for _ in range(1000)) < 70


scalars = st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.floats(-1e9, 1e9) | st.text()
values = st.recursive(
    scalars, lambda one: st.lists(one) | st.dictionaries(st.text() | st.integers(0, 9), one), max_leaves=5
)


@given(values)
def test_a_value_in_a_replay_command_reads_back_the_same(value):
    assert parse_value(literal(value)) == value
