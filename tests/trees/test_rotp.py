"""The ladders of Remnants of the Precursors. Their scenarios try each case on a new agent."""

import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bt
from bt.language.source import SHIPPED

CASES = {
    path.stem: [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    for path in sorted((SHIPPED / "rotp/cases").glob("*.jsonl"))
}
SLIDERS = ("ship", "defense", "industry", "ecology", "research")
AMOUNTS = st.floats(0, 2000)


def name_of(ladder):
    return ladder if ladder in ("governor", "retreat") else f"rotp/{ladder}"


@cache
def fused(ladder):
    return bt.load(name_of(ladder), engine="fused")


def decide(ladder, **inputs):
    agent = fused(ladder).agent()
    agent.tick(CASES[ladder][0]["inputs"] | inputs)
    return agent.blackboard


@pytest.mark.parametrize("ladder", CASES)
def test_one_agent_gets_each_case_right_whatever_it_decided_before(ladder, engine):
    tree, cases = bt.load(name_of(ladder), engine=engine), CASES[ladder]
    assert tree.definition.declarations.living_in("inputs").keys() == cases[0]["inputs"].keys()
    agent = tree.agent()
    for case in cases + cases[::-1] + cases[::2]:
        assert agent.tick(case["inputs"]).status.name == "SUCCESS"
        assert {key: agent.blackboard[key] for key in case["outputs"]} == case["outputs"]


def test_a_game_extends_a_ladder_to_act_on_it(load):
    tree = load("""
        extends: retreat
        root:
          sequence:
            - use: base.root
            - {if: retreat, command: jump}
    """)
    for case in CASES["retreat"]:
        assert bool(tree.agent().tick(case["inputs"]).commands) == case["outputs"]["retreat"]


@settings(max_examples=60)
@given(st.sampled_from(CASES["governor"]), st.floats(1, 2000), AMOUNTS, AMOUNTS, AMOUNTS, AMOUNTS)
def test_the_governor_spends_exactly_fifty_ticks(case, income, waste, industry, defense, growth):
    needs = {"waste_cost": waste, "industry_need": industry, "defense_need": defense, "ecology_need": waste + growth}
    sliders = decide("governor", **case["inputs"] | needs | {"income": income})
    assert sum(sliders[name] for name in SLIDERS) == 50
    assert min(sliders[name] for name in SLIDERS) >= 0


@settings(max_examples=60)
@given(st.sampled_from(CASES["treasurer"]), AMOUNTS)
def test_the_treasurer_neither_makes_nor_loses_money_or_ticks(case, reserve):
    colonies = case["inputs"]["colonies"]
    books = decide("treasurer", **case["inputs"] | {"reserve": reserve})

    def total(accounts, *keys):
        return sum(account[key] for account in accounts for key in keys)

    assert books["reserve_after"] >= 0
    after = books["colonies_after"]
    assert books["reserve_after"] + total(after, "held") == pytest.approx(reserve + total(colonies, "held"))
    assert total(after, *SLIDERS[2:]) == total(colonies, *SLIDERS[2:])
