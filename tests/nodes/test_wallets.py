import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bt
from tests.conftest import spell

TREE = """
inputs: {money: number, alarm: bool, fault: int}
blackboard: {ships: 0, yards: 0}
root:
  selector:
    - {if: alarm, command: flee}
    - split: money
      among:
        - {wallet: ships, share: 3, buy: a fighter, price: 60, then: {command: fighter}}
        - wallet: yards
          share: 1
          name: Shipyard
          buy: a shipyard
          price: 400 + 0 / (1 - fault)
          then: {command: shipyard, until: done}
"""
PRICES = {"fighter": 60, "shipyard": 400}


def view(money, alarm=False, fault=0):
    return {"money": money, "alarm": alarm, "fault": fault}


def test_one_wallet_saves_while_another_spends(load):
    agent = load(TREE).agent()
    plan = agent.tick(view(480))
    assert (spell(plan), plan.says) == ("RUNNING +fighter", "saving for a shipyard: 120 of 400")
    assert spell(agent.tick(view(420))) == "RUNNING +fighter"
    assert agent.blackboard == {"ships": 240, "yards": 120}
    assert "saved 120 of 400 in the wallet 'yards'" in str(agent.report())
    assert "saved 120 of 400" in str(agent.why("Shipyard"))
    assert "480 in hand, 480 new; the shares are ships 3 and yards 1" in str(agent.report(tick=0))


def test_a_rejected_purchase_goes_back_to_its_own_wallet_before_income_is_shared(load):
    agent = load(TREE).agent()
    [fighter] = agent.tick(view(80)).commands
    plan = agent.tick(view(84), results={fighter.id: "failed: no room"})
    assert (spell(plan), agent.blackboard) == ("RUNNING +fighter", {"ships": 3, "yards": 21})
    assert "refunding 60 to ships" in str(agent.report())


def test_a_rejection_counts_although_another_branch_ran_when_it_came(load):
    agent = load(TREE).agent()
    [fighter] = agent.tick(view(80)).commands
    agent.tick(view(80, alarm=True), results={fighter.id: "failed"})
    assert spell(agent.tick(view(80))) == "RUNNING +fighter"


@pytest.mark.parametrize(("returned", "yards"), [(400, 0), (100, 100), (0, 0)])
def test_a_halted_purchase_gets_back_what_the_game_returns(load, returned, yards):
    agent = load(TREE).agent()
    agent.blackboard["yards"] = 400
    assert spell(agent.tick(view(400))) == "RUNNING +shipyard"
    assert spell(agent.tick(view(0, alarm=True))) == "SUCCESS -shipyard +flee"
    plan = agent.tick(view(returned))
    assert (agent.blackboard, len(plan.commands)) == ({"ships": 0, "yards": yards}, returned // 400)


def test_a_loss_comes_from_each_wallet_in_proportion(load):
    agent = load(TREE).agent()
    agent.blackboard.update(ships=10, yards=90)
    agent.tick(view(50))
    assert agent.blackboard == {"ships": 5, "yards": 45}
    agent.tick(view(-5))
    assert agent.blackboard == {"ships": 0, "yards": 0}


def test_an_error_undoes_the_payment(load):
    agent = load(TREE).agent()
    agent.tick(view(40))
    with pytest.raises(bt.TickError, match="division by zero"):
        agent.tick(view(80, fault=1))
    assert agent.blackboard == {"ships": 30, "yards": 10}
    assert (spell(agent.tick(view(80))), agent.blackboard) == ("RUNNING +fighter", {"ships": 0, "yards": 20})


def test_an_order_that_cannot_start_costs_nothing(load):
    agent = load("""
        blackboard: {pot: 0}
        root:
          split: 10
          among:
            - wallet: pot
              share: 1
              selector:
                - {buy: this, price: 10, then: {if: false, command: this}}
                - {buy: that, price: 10, then: {command: that}}
    """).agent()
    assert spell(agent.tick()) == "SUCCESS +that"


def test_tenths_add_up_and_a_wallet_can_be_the_teams(load):
    agent = load("""
        inputs: {money: int}
        blackboard: {rest: 0}
        team: {tithe: 0}
        root:
          split: money
          among:
            - {wallet: tithe, share: 0.1, buy: a candle, price: 1, then: {command: candle}}
            - {wallet: rest, share: 0.9, check: false}
    """).agent()
    plans = [agent.tick({"money": money}) for money in range(1, 11)]
    assert [spell(plan) for plan in plans[-2:]] == ["RUNNING", "SUCCESS +candle"]
    assert plans[0].says == "saving for a candle: 0.1 of 1"


TURNS = st.tuples(
    st.integers(-100, 700), st.sampled_from(["accept", "accept", "reject", "alarm", "fault", "save", "silent"])
)


@pytest.fixture(scope="module")
def trees(tmp_path_factory):
    path = tmp_path_factory.mktemp("wallets") / "tree.yaml"
    path.write_text(TREE)
    return [bt.load(path, engine=engine) for engine in ("py_trees", "fused")]


@given(turns=st.lists(TURNS, max_size=25))
def test_no_money_is_made_or_lost(trees, turns):
    agents, money, results = [tree.agent() for tree in trees], 0, {}
    for income, event in turns:
        money = max(0, money + income / 7)
        if event == "save":
            saves = [json.loads(json.dumps(agent.save())) for agent in agents]
            agents = [tree.restore(saved) for tree, saved in zip(trees, reversed(saves), strict=True)]
        plans = []
        for agent in agents:
            try:
                plans.append(agent.tick(view(money, event == "alarm", int(event == "fault")), results=results))
            except bt.TickError as error:
                plans.append(error.plan)
        assert plans[0] == plans[1] and agents[0].blackboard == agents[1].blackboard
        bought = [command for command in plans[0].commands if command.name in PRICES]
        cost = sum(PRICES[command.name] for command in bought)
        assert min(agents[0].blackboard.values()) >= 0
        assert agents[0].report().memory == agents[0].blackboard
        if event not in ("alarm", "fault"):
            assert sum(agents[0].blackboard.values()) == pytest.approx(money - cost, abs=1e-5)
        money += sum(PRICES[command.name] for command in plans[0].cancelled) - cost * (event != "reject")
        results = {one.id: "failed" if event == "reject" else "done" for one in bought if event != "silent"}


@pytest.mark.parametrize(
    ("root", "message"),
    [
        ("{buy: x, price: 1, then: {command: x}}", "no wallet to pay from"),
        ("{wallet: pot, share: 1, command: x}", "only on a child of 'split'"),
        ("{split: 1, among: [{command: x}]}", "needs a 'wallet' and a 'share'"),
        ("{split: 1, among: [{wallet: pot, share: 1, buy: , price: 1, then: {wait: 1}}]}", "needs words"),
        ("{split: 1}", "needs 'among'"),
        ("{split: 1, among: [{wallet: pot, command: x}]}", "needs 'share'"),
        ("{split: 1, among: [{wallet: pott, share: 1, command: x}]}", "did you mean 'pot'"),
        ("{split: 1, among: [{wallet: word, share: 1, command: x}]}", "must start as a number"),
        ("{split: 1, among: [{wallet: pot, share: -1, command: x}]}", "'share' must be"),
        ("{split: 1, among: [&w {wallet: pot, share: 1, command: x}, *w]}", "listed twice"),
        ("{split: 1, among: [{wallet: pot, share: 1, split: 2, among: []}]}", "inside another 'split'"),
        ("{split: 1, among: [{wallet: pot, share: 1, buy: x, then: {command: x}}]}", "needs 'price'"),
        (
            "{split: 1, among: [{wallet: pot, share: 1, buy: x, price: 1, then: {buy: y, price: 1, then: {wait: 1}}}]}",
            "inside another 'buy'",
        ),
    ],
)
def test_mistakes_are_named(write, root, message):
    with pytest.raises(bt.TreeError, match=message):
        bt.load(write(f"blackboard: {{pot: 0, word: false}}\nroot: {root}"))
