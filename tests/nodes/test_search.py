import json
from typing import NamedTuple

import pytest

import bt
from tests.conftest import spell

TREE = """
    constants: {BUDGET: 200}
    inputs: {can_invest: bool, days: int}
    root:
      name: Decide
      model: forecast
      with: {days: days}
      value: outcome.gold
      budget: BUDGET
      search:
        - {name: Harvest, command: harvest, until: done}
        - {name: Invest, if: can_invest, command: invest, with: {factor: 3}}
        - {name: Gamble, command: gamble}
        - {name: Steal, command: steal}
"""


class Farm(NamedTuple):
    days: int
    crop: int = 10
    gold: float = 0

    def after(self, command, args, random):
        if not self.days or command == "steal":
            return None
        gain = {"harvest": self.crop, "gamble": random.choice([-20, 20])}.get(command, 0)
        return Farm(self.days - 1, self.crop * args.get("factor", 1), self.gold + gain)

    def outcome(self):
        return {"gold": self.gold}


def view(days, can_invest=True):
    return {"days": days, "can_invest": can_invest, "forecast": Farm}


@pytest.mark.parametrize(
    ("seen", "plan"),
    [
        (view(1), "RUNNING +harvest"),
        (view(3), "SUCCESS +invest:3"),
        (view(3, can_invest=False), "RUNNING +harvest"),
        (view(0), "FAILURE"),
    ],
)
def test_it_looks_past_the_best_first_move(play, seen, plan):
    assert play(TREE, seen) == [plan]


def test_without_a_budget_it_keeps_the_written_order_and_needs_no_model(play):
    assert play(TREE, {"days": 3, "can_invest": True}, constants={"BUDGET": 0}) == ["RUNNING +harvest"]


def test_it_does_not_search_again_while_its_choice_runs_even_after_a_save(load):
    tree = load(TREE)
    (agent := tree.agent()).tick(view(1))
    agent = tree.restore(json.loads(json.dumps(agent.save())))
    assert spell(agent.tick({"days": 3, "can_invest": True})) == "RUNNING"


def test_the_record_has_visits_and_values_without_asking_the_model_again(load):
    built = []
    agent = load(TREE).agent()
    agent.tick({**view(3), "forecast": lambda days: built.append(days) or Farm(days)})
    rows = {row.label: row for row in agent.report().scores[0].rows}
    assert sum(int(row.text.split()[0]) for row in rows.values() if row.rank) == 200
    assert rows["Invest"].rank == 1 and 60 < rows["Invest"].score <= 90
    assert rows["Steal"].text == "the model does not allow it"
    assert "of 200 visits, mean value" in str(agent.why("Harvest"))
    assert built == [3]


def test_the_seed_settles_it_on_both_engines(write):
    def table(engine, seed):
        agent = bt.load(write(TREE), engine=engine).agent(seed=seed)
        agent.tick(view(5))
        return agent.report().scores

    assert table("py_trees", 1) == table("fused", 1) != table("fused", 2)


def test_a_value_that_asks_outside_the_tree_leaves_the_record_whole(load):
    agent = load(TREE.replace("outcome.gold", "outcome.gold if free(1) else 0")).agent()
    for _ in range(2):
        agent.tick(view(3))
    assert agent.report().commands[0].name == "invest"


@pytest.mark.parametrize(
    ("tree", "seen", "message"),
    [
        (TREE, {"days": 1, "can_invest": True}, "the view has no function 'forecast'"),
        (TREE, {**view(1), "forecast": lambda: None}, "the forward model raised TypeError"),
        (TREE.replace("outcome.gold", "outcome.gould"), view(1), "no entry 'gould'.*the outcome is {gold: 10}"),
        (TREE.replace("200", "9000000"), view(1), "past the limit"),
    ],
)
def test_a_fault_is_a_tick_error(load, tree, seen, message):
    with pytest.raises(bt.TickError, match=message):
        load(tree).agent().tick(seen)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("{wait: 1}", "needs one command, but this has 0"),
        ("{sequence: [{command: a}, {command: b}]}", "this has 2"),
        ("{let: {n: 1}, command: a, with: {n: n}}", "'n' has no value until this option runs"),
        ("{if: outcome, command: a}", "unknown name 'outcome'"),
    ],
)
def test_mistakes_are_named(write, option, message):
    with pytest.raises(bt.TreeError, match=message):
        bt.load(write(f"root: {{search: [{option}], model: m, value: outcome.x, budget: 1}}"))
