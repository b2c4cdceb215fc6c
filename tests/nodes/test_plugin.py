"""A game's own parts get all that the shipped ones do, from what they declare."""

import pytest

import bt
from bt.checks.proofs.logic import Budget
from bt.checks.proofs.prover import answers
from bt.checks.warnings import warnings_of
from bt.debug.smells import Limits, sniff
from bt.replay.survey import Survey
from bt.review.pictures.rows import rows_of
from tests.nodes.plugin import PARTS

GUARD = """
inputs: {energy: int}
root:
  priorities:
    - {name: Chase, stamina: energy, command: chase, until: done}
    - {name: Rest, command: rest, until: done}
"""


@pytest.fixture
def tree(tmp_path):
    def load(text):
        (path := tmp_path / "tree.yaml").write_text(text)
        return bt.load(path, kinds=PARTS)

    return load


def warned(tree):
    return [problem.warning for problem in warnings_of(tree.definition)]


def proved(tree):
    return [answer.code for answer in answers(tree.definition, Budget(30))]


def test_warnings(tree):
    assert warned(tree(GUARD)) == []
    assert warned(tree("root: {priorities: [{command: a}, {command: b}]}")) == ["unreachable"]
    assert warned(tree(GUARD.replace("chase, until: done", "chase"))) == ["interrupts"]


def test_proofs(tree):
    rungs = "[{if: n > 1, command: a}, {if: n > 2, stamina: n, command: b}, {command: c}]"
    assert proved(tree(f"inputs: {{n: int}}\nroot: {{priorities: {rungs}}}")) == ["dead-rung"]
    assert proved(tree(GUARD)) == []


def test_whys(tree):
    agent = tree(GUARD).agent()
    agent.tick({"energy": 3})
    assert "'Chase' did not run, because it has only 3 stamina" in agent.why("Chase")
    agent.tick({"energy": 12})
    assert "'Chase' had 12 stamina" in agent.why("Chase")
    assert "interrupted by a higher rung, 'Chase'" in agent.why("Rest")


def test_pictures(tree):
    root = tree(GUARD).definition.root
    assert [row[:2] for row in (rows_of(root)[0], rows_of(root.children[0])[0])] == [
        ("fallback", "priorities"),
        ("test", "stamina"),
    ]


def test_smells(tree):
    agent = tree(GUARD.replace("chase, until: done", "chase")).agent()
    for tick in range(12):
        agent.tick({"energy": 20 * (tick % 2)})
    recorded = agent.history
    recorded.name = "guard"
    assert [smell.kind for step in sniff([recorded], Limits(), Survey()) for smell in step] == ["dithering"]


def test_reloads(tree):
    text = "inputs: {energy: int}\nroot: {stamina: energy, priorities: [{name: Go, command: go, until: done}]}"
    agent = tree(text).agent()
    agent.tick({"energy": 12})
    assert not tree(text.replace("stamina: energy", "stamina: energy + 1")).restore(agent.save()).carry_over


def test_a_part_that_declares_nothing_is_not_misjudged(tree):
    loaded = tree("root: {backwards: [{name: Last, command: a}, {name: First, command: b}]}")
    assert warned(loaded) == proved(loaded) == []
    agent = loaded.agent()
    agent.tick()
    assert "did not try it, and last tried 'First'" in agent.why("Last")


def test_whether_a_part_lasts_is_found_from_its_shapes(tree):
    text = "types: {Spot: {x: int}}\ninputs: {spots: 'list[Spot]'}\nroot: {pick: s in spots, then: {hold_until: s.x}}"
    with pytest.raises(bt.TreeError, match="Spot has no 'id'"):
        tree(text)


def test_a_rung_below_a_split_that_never_fails_is_unreachable(tree):
    split = "{split: money, among: [{wallet: army, share: 1, buy: a tank, price: 5, then: {command: build}}]}"
    text = f"inputs: {{money: int}}\nblackboard: {{army: 0}}\nroot: {{selector: [{split}, {{command: idle}}]}}"
    assert warned(tree(text)) == ["unreachable"]
