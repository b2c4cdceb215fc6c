"""A diff of drawn trees finds the tick in which playing the edited one would really have gone otherwise."""

import random
import re

import pytest
import yaml

import bt
from tests.engines.random_trees import Game, TreeGenerator


def outcome(agent, call, *arguments):
    try:
        plan, error = call(*arguments), None
    except bt.TickError as failure:
        plan, error = failure.plan, failure.message
    commands = [[(one.name, one.args) for one in some] for some in (plan.commands, plan.cancelled)]
    return plan, (commands, error, agent.blackboard.copy(), agent.team.blackboard.copy())


def play(tree, seed):
    """What it decides in each tick. The game answers late, also what has been cancelled, and halts it now and then."""
    generator, agent, unanswered, decided = TreeGenerator(random.Random(seed)), tree.agent("x", seed=3), [], []
    halts = random.Random(seed).sample(range(1, 14), seed % 4)
    for now in range(14):
        view, answers = generator.view(), [generator.random.choice(["done", "failed", None, None]) for _ in range(3)]
        results = {number: answer for number, answer in zip(unanswered[-3:], answers, strict=False) if answer}
        decided.append([outcome(agent, agent.halt)[1]] if now in halts else [])
        plan, done = outcome(agent, agent.tick, view, now, results)
        unanswered = [number for number in unanswered if number not in results] + [one.id for one in plan.commands]
        decided[-1].append(done)
    decided[-1].append(outcome(agent, agent.close)[1])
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


@pytest.mark.parametrize("seed", [*range(40), 458, 1582, 2675, 2690, 2835])
def test_the_first_tick_that_differs(seed, tmp_path):
    check(seed, tmp_path)
