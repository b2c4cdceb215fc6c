"""Agents that have the same list share what is worked out from it, and each still decides as it would alone."""

import random
from math import hypot

import pytest

import bt
from bt.language import limits
from tests.conftest import memory_held
from tests.language.test_repeats import HEAD, as_python, number

FOES = "types: {Foe: {id: int, x: number, y: number}}\ninputs: {x: number, wanted: int, foes: 'list[Foe]'}\n"


def said(plan):
    return [value for command in plan.commands for value in command.args.values()]


@pytest.mark.parametrize("seed", range(30))
def test_a_drawn_expression_is_each_agents_own(load, seed):
    draw, side = random.Random(seed), bt.Team()
    expression = number(draw, ["now", "agent", "own", "given", "level"], 3)
    tree = load(
        f"{HEAD}blackboard: {{own: 0}}\nteam: {{level: 0}}\nroot: {{use: work, with: {{given: k + 1}}}}\n"
        f"subtrees:\n  work(given): {{command: c, with: {{value: '{expression.replace('agent', 'len(agent)')}'}}}}"
    )
    agents = [tree.agent("a" * n, side) for n in (1, 2, 3)]
    for now in range(12):
        if now % 4 == 0:
            side.see(
                seen := {name: [draw.randint(-2, 4) for _ in range(draw.choice([3, 13]))] for name in ("xs", "ys")}
            )
        for agent in agents:
            k, agent.blackboard["own"], side.blackboard["level"] = (draw.randint(1, 2) for _ in range(3))
            names = {"k": k, "now": now, "agent": len(agent.id), "given": k + 1, **agent.blackboard, **side.blackboard}
            try:
                wanted = as_python(expression, seen | names)
            except ZeroDivisionError:
                with pytest.raises(bt.TickError, match="division by zero"):
                    agent.tick({"k": k}, now)
            else:
                assert said(agent.tick({"k": k}, now)) == [pytest.approx(wanted)]
    assert all(len([*agent.history.replay()]) == 12 for agent in agents)


def test_equal_numbers_of_different_sorts_are_told_apart(load):
    agent = load("inputs: {n: number, xs: 'list[int]'}\nroot: {command: c, with: {all: '[x * n for x in xs]'}}").agent()
    agent.team.see({"xs": [2] * 20})
    assert [repr(said(agent.tick({"n": n}))[0][0]) for n in (0, 0.0, -0.0)] == ["0", "0.0", "-0.0"]


def test_a_team_table_is_read_again_after_each_write(load):
    tree = load(
        """
        team: {load: {}}
        root:
          sequence:
            - set: {"load[agent]": 2}
            - {command: c, with: {total: "sum(load[one] for one in load)"}}
        """
    )
    side = bt.Team()
    assert [said(tree.agent(n, side).tick()) for n in range(4)] == [[2], [4], [6], [8]]


def test_a_game_may_change_what_it_is_given(load):
    tree = load("inputs: {xs: 'list[int]'}\nroot: {command: c, with: {all: 'sorted(xs)'}}")
    for _ in range(3):
        [given] = said(tree.agent().tick({"xs": [2, 1] * 10}))
        assert given == [1] * 10 + [2] * 10
        given.clear()


@pytest.mark.parametrize(
    "node",
    [
        "{let: {east: '[foe for foe in foes if foe.x >= 0]'}, wait: 9}",
        "{let: {east: '[foe for foe in foes if foe.id != wanted]'}, wait: 9}",
        "{let: {all: foes + foes}, wait: 9}",
        "{for_each: foe in foes, then: {wait: 9}}",
    ],
)
def test_a_crowd_keeps_one_list(load, node):
    tree, sides = load(f"{FOES}root: {node}"), [bt.Team(), bt.Team()]
    for x, side in enumerate(sides):
        side.see({"foes": [{"id": n, "x": x, "y": 0} for n in range(2000)]})
    agents = [tree.agent(n, sides[n % 2]) for n in range(100)]
    with memory_held() as held:
        for agent in agents:
            agent.tick({"x": 0, "wanted": 7})
        assert held() < 100 * 2000 * 8 / 2


@pytest.mark.parametrize(
    "node",
    [
        "{check: 'count(a > b for a in xs for b in xs) + count(a > b + now for a in xs for b in xs)'}",
        "{pick: a in xs, where: 'count(b > a for b in xs) + count(b < a for b in xs)', best: a, then: {wait: 0}}",
        "{pick: a in xs, best: 'best(b in xs, b - a) + best(b in xs, b + a)', then: {wait: 0}}",
    ],
)
def test_steps_count_alike_for_every_agent_and_in_the_replay(load, monkeypatch, node):
    tree = load(f"inputs: {{xs: 'list[int]'}}\nroot: {node}")
    for spare in (0, -1, 0):
        monkeypatch.setattr(limits, "STEPS", 2 * 20 * 20 + spare)
        agent = tree.agent()
        if spare < 0:
            with pytest.raises(bt.TickError, match=r"limit of 799 steps, in '.*xs"):
                agent.tick({"xs": [*range(20)]})
        else:
            assert agent.tick({"xs": [*range(20)]}) == agent.history.tick().plan


@pytest.mark.parametrize("seen", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_near_on_a_list_that_is_made_or_kept_by_the_tree(load, seed, seen):
    tree = load(
        f"""{FOES}
define: {{even: "[foe for foe in foes if foe.id % 2 == 0]"}}
root:
  let: {{first_seen: foes}}
  repeat: forever
  command: c
  with:
    even: "[foe.id for foe in near(even, x, 0, 9)]"
    first: "[foe.id for foe in near(first_seen, x, 0, 9)]"
"""
    )
    draw, side, frames = random.Random(seed), bt.Team(), []
    agents = [tree.agent(n, side) for n in range(20)]
    for _ in range(3):
        frames.append(foes := [{"id": n, "x": draw.uniform(0, 99), "y": draw.uniform(-9, 9)} for n in range(100)])
        side.see({"foes": foes} if seen else {})
        for agent in agents:
            view = {"x": (x := draw.uniform(0, 99)), "wanted": 0} | ({} if seen else {"foes": foes})
            wanted = [
                [one["id"] for one in some if hypot(one["x"] - x, one["y"]) <= 9] for some in (foes[::2], frames[0])
            ]
            assert said(agent.tick(view)) == wanted


@pytest.mark.parametrize("name", [int, str, lambda n: [n]])
def test_a_crowd_finds_its_picked_items_again(load, name):
    tree = load(
        """
        inputs: {wanted: int, jobs: "list[any]"}
        root:
          pick: job in jobs
          where: job.number == wanted
          then: {repeat: forever, command: work, with: {pay: job.pay}}
        """
    )
    side = bt.Team()
    agents = [tree.agent(n, side) for n in range(50)]

    def pay(*rounds):
        side.see({"jobs": [{"id": name(n), "number": n, "pay": pay + n} for pay, numbers in rounds for n in numbers]})
        return [said(agent.tick({"wanted": agent.id})) for agent in agents]

    assert pay((0, range(50))) == [[n] for n in range(50)]
    assert pay((100, range(49, -1, -1)), (200, range(50))) == [[100 + n] for n in range(50)]
    assert pay((300, range(40))) == [[300 + n] for n in range(40)] + [[]] * 10


@pytest.mark.parametrize("value", ["sum(one.x == 1 for one in outcome.units)", "len(near(outcome.units, 1, 0, 0))"])
def test_a_forward_model_may_use_its_outcome_again(load, value):
    outcome = {"units": [{"x": 0, "y": 0} for _ in range(40)]}

    class Model:
        def __init__(self, x=0):
            self.x = x

        def after(self, command, args, random):
            return Model(args["x"])

        def outcome(self):
            outcome["units"][0]["x"] = self.x
            return outcome

    options = "[{command: go, with: {x: 3}}, {command: go, with: {x: 5}}, {command: go, with: {x: k}}]"
    agent = load(f"inputs: {{k: int}}\nroot: {{model: m, value: '{value}', budget: 30, depth: 1, search: {options}}}")
    agent = agent.agent()
    assert [said(agent.tick({"m": Model, "k": k})) for k in (9, 1)] == [[3], [1]]


@pytest.mark.parametrize(
    "rows", [[1, 1.0, True, None, "é"], [{"a": 1}, [2], {}], [{1: 2}], [{"a": [1]}], [2**63, 1e300]]
)
def test_a_command_and_a_function_get_exact_copies(load, rows):
    def spoil(given):
        assert repr(given) == repr(rows)
        for row in [*given, given]:
            if type(row) in (list, dict):
                row.clear()
        return True

    agent = load(
        "inputs: {rows: any}\nroot: {if: spoil(rows), command: c, with: {a: rows}}", functions={"spoil": spoil}
    )
    agent = agent.agent()
    agent.team.see({"rows": rows})
    assert all(spoil(*said(agent.tick())) for _ in range(2))


def test_a_command_gets_no_infinite_number(load):
    agent = load("inputs: {xs: 'list[number]'}\nroot: {command: c, with: {a: '[x + x for x in xs]'}}").agent()
    with pytest.raises(bt.TickError, match="not a finite number"):
        agent.tick({"xs": [1, 1.7e308]})


@pytest.mark.parametrize(
    ("sort", "values"),
    [("int", range(90)), ("number", [n / 2 for n in range(60)] + [*range(30)]), ("text", [f"n{n}" for n in range(90)])],
)
def test_in_finds_the_same_in_a_list_that_is_often_asked(load, sort, values):
    tree = load(
        f"inputs: {{asked: 'list[{sort}]', taken: 'list[{sort}]'}}\n"
        "root: {command: c, with: {yes: '[n for n in asked if n in taken]', no: '[n not in taken for n in asked]'}}"
    )
    draw, agent = random.Random(1), tree.agent()
    for many in (0, 31, 32, 60, 60, 5000):
        taken = draw.choices(values[::2], k=many)
        agent.team.see({"taken": taken} if many % 20 else {})
        plan = agent.tick({"asked": values} | ({} if many % 20 else {"taken": taken}))
        assert said(plan) == [[n for n in values if n in taken], [n not in taken for n in values]]
        assert agent.history.tick().plan == plan


def test_a_command_gets_no_list_of_texts_past_the_limit(load):
    agent = load("inputs: {xs: 'list[text]'}\nroot: {command: c, with: {a: '[x for x in xs for y in xs]'}}").agent()
    with pytest.raises(bt.TickError, match="past the limit of 1,000,000 items"):
        agent.tick({"xs": ["n"] * 1001})
