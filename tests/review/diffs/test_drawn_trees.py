"""A diff of drawn trees finds the tick in which playing the edited one would really have gone otherwise."""

import random
import re

import pytest
import yaml

import bt
from tests.engines.random_trees import Game, TreeGenerator


def play(tree, seed):
    """What it decides in each tick. The game answers late, and also what has been cancelled."""
    generator, agent, unanswered, decided = TreeGenerator(random.Random(seed)), tree.agent("x", seed=3), [], []
    for now in range(14):
        view, answers = generator.view(), [generator.random.choice(["done", "failed", None, None]) for _ in range(3)]
        results = {number: answer for number, answer in zip(unanswered[-3:], answers, strict=False) if answer}
        try:
            plan, error = agent.tick(view, now, results), None
        except bt.TickError as failure:
            plan, error = failure.plan, failure.message
        unanswered = [number for number in unanswered if number not in results] + [one.id for one in plan.commands]
        commands = [[(one.name, one.args) for one in some] for some in (plan.commands, plan.cancelled)]
        decided.append((commands, error, agent.blackboard.copy(), agent.team.blackboard.copy()))
    return decided


def check(seed, folder):
    draw, game, text = random.Random(seed), Game(), "search"
    while re.search("search|order:|report:", text):  # it needs the game; an edit would change the messages that came
        text = yaml.dump(TreeGenerator(draw, simple=True).tree(), sort_keys=False, width=1000)
    (path := folder / "old.yaml").write_text(text)
    try:
        old, new = (
            bt.load(path, engine="fused", actions=game.actions, functions=game.functions, constants=constants)
            for constants in ({}, {"LIMIT": 1, "TABLE": {"low": 2, "high": 0}})
        )
    except bt.TreeError:
        return
    with bt.start_recording(folder / "game.btr"):
        recorded = play(old, seed)
    first = [tick for tick, (one, other) in enumerate(zip(recorded, play(new, seed), strict=True)) if one != other][:1]
    decisions = bt.diff(old, new, on=folder / "game.btr").decisions
    assert (decisions.unfaithful, [one.tick for one in decisions.changed]) == (0, first), text
    assert all(one.old != one.new for one in decisions.changed), text


@pytest.mark.parametrize("seed", [*range(40), 2690])
def test_the_first_tick_that_differs(seed, tmp_path):
    check(seed, tmp_path)
