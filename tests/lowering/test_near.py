"""A loop over `near` decides as one over the same items, found by testing each."""

import random

import pytest

import bt

HEAD = """
types: {Foe: {id: int, x: number, y: number, health: int}}
inputs: {x: number, y: number, reach: number, post: Foe, foes: "list[Foe]"}
define:
  gap(foe): hypot(foe.x - x, foe.y - y)
  between(a, b): hypot(a.x - b.x, a.y - b.y)
  close: AROUND
"""
ATTACK = "then: {command: attack, with: {id: f.id, gap: gap(f)}}"
ROOTS = [
    f"{{pick: 'f in AROUND', {ATTACK}}}",
    f"{{pick: 'f in AROUND', where: f.health > 3 and gap(f) < 4, best: -gap(f), {ATTACK}}}",
    f"{{pick: f in close, lowest: 'hypot(x - f.x, y - f.y)', {ATTACK}}}",
    f"{{pick: f in close, best: [f.health, gap(f)], claim: f.id, hold: 1, {ATTACK}}}",
    f"{{pick: f in close, lowest: 'hypot(f.x - y, f.y - x)', {ATTACK}}}",
    f"{{pick: f in close, lowest: 'hypot(f.x - x, post.y - y)', {ATTACK}}}",
    f"{{pick: f in close, lowest: 'hypot(f.x + x, f.y - y)', {ATTACK}}}",
    f"{{pick: f in close, lowest: 'between(f, post)', {ATTACK}}}",
    f"{{pick: f in close, best: 'sum(between(f, g) + gap(g) - gap(f) for g in close)', {ATTACK}}}",
    "{pick: f in close, lowest: gap(f), keep: gap(f) < 4, then: {command: go, with: {id: f.id}, until: done}}",
    "{pick: f in close, lowest: gap(f), avoid: 2, then: {sequence: [{command: go, with: {id: f.id}}, check: x < 0]}}",
    f"{{for_each: f in close, lowest: gap(f), {ATTACK}}}",
    *(
        f"{{command: tell, with: {{it: '{value}'}}}}"
        for value in [
            "close",
            "count(gap(f) < 4 for f in AROUND)",
            "[any(f.health > 7 for f in close), len(close)]",
            "first(f.id for f in close if gap(f) > 2)",
            "best(f in AROUND, -gap(f), where=f.health > 3)",
            "[[gap(f), gap(g)] for f in close for g in [post, f]]",
            "[gap(f) + gap(post) for f in [post, post] if any(gap(f) > 1 for f in close)]",
            "sum(between(post, f) + gap(f) for f in POST)",
        ]
    ),
]


def story(tree, seed):
    draw, sides = random.Random(seed), [bt.Team(), bt.Team()]
    agents, plans = [tree.agent(number, sides[number % 3 % 2]) for number in range(6)], []

    def place(size):  # whole numbers make ties, and items just on the edge
        return {name: draw.choice([draw.randint(0, size), draw.uniform(0, size)]) for name in "xy"}

    for many, size in [(0, 9), (5, 9), (60, 30), (60, 30), (14, 3), (4200, 250)]:
        for side in sides:
            side.see({"foes": [{"id": id, **place(size), "health": draw.randint(0, 9)} for id in range(many)]})
        for agent in agents:
            view = {
                **place(size),
                "reach": draw.choice([-1, 0, 2.5, 5, 5 if many > 99 else 999]),
                "post": {"id": 0, **place(size), "health": 1},
            }
            plans.append(agent.tick(view))
    return plans, agents[0]


@pytest.mark.parametrize("radius", ["5", "reach"])
@pytest.mark.parametrize("root", ROOTS)
def test_it_decides_as_a_scan_does(load, root, radius):
    def played(way):
        text = f"{HEAD}root: {root}".replace("AROUND", way.format("foes", "x", "y", radius))
        text = text.replace("POST", way.format("foes", "post.x", "post.y", radius))
        return story(load(text.replace("close: [", "close: >-\n    [")), ROOTS.index(root))

    plans, agent = played("near({0}, {1}, {2}, {3})")
    assert plans == played("[one for one in {0} if hypot(one.x - {1}, one.y - {2}) <= {3}]")[0]
    assert any(plan.commands for plan in plans)
    assert [agent.history.tick(number).plan for number in range(6)] == plans[::6]


def test_a_centre_that_is_drawn_is_not_taken_for_another(load):
    gaps = "[hypot(f.x - random(0, 1), f.y - y) for f in near(foes, random(0, 1), y, 5)]"
    agent = load(f"{HEAD.replace('AROUND', 'foes')}root: {{command: tell, with: {{it: '{gaps}'}}}}").agent()
    foe = {"id": 1, "x": 0, "y": 0, "health": 1}
    plan = agent.tick({"x": 0, "y": 0, "reach": 0, "post": foe, "foes": [foe] * 3})
    assert len({*plan.commands[0].args["it"]}) == 3


@pytest.mark.parametrize(("x", "cause"), [(None, "none"), ("west", "west")])
def test_a_centre_that_is_no_number_is_an_error_of_the_tick(load, x, cause):
    agent = load("inputs: {x: any, foes: any}\nroot: {pick: 'f in near(foes, x, 0, 5)', then: {command: go}}").agent()
    agent.team.see({"foes": [{"x": n, "y": n} for n in range(50)]})
    assert agent.tick({"x": 3}).commands
    with pytest.raises(bt.TickError, match=cause):
        agent.tick({"x": x})
