"""`order`, `obey`, `report` and `reports`."""

import gc
import json
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bt

TYPES = """
types:
  March: {x: int, haste: bool or none}
  Status: {health: number}
"""
OFFICER = """
inputs: {men: "list[text]", x: int, divisor: int}
blackboard: {healths: []}
root:
  reports: {squad: Status}
  sequence:
    - {name: Give the order, order: March, to: men, with: {x: x}}
    - set:
        healths: "[[man.sender, man.health] for man in squad]"
    - check: 1 / divisor > 0
"""
SOLDIER = """
constants: {REACTION: 0}
inputs: {health: number}
root:
  memory: false
  sequence:
    - {report: Status, to: "'boss'", with: {health: health}}
    - name: March
      obey: March
      after: REACTION
      then:
        say: Marching for {order.sender}
        command: move
        with: {x: order.x}
        until: done
"""


class Squad:
    def __init__(self, write, engine, reaction=0):
        self.team = bt.Team()
        self.officer = bt.load(write(TYPES + OFFICER, "officer.yaml"), engine=engine)
        self.soldier = bt.load(write(TYPES + SOLDIER, "soldier.yaml"), engine=engine, constants={"REACTION": reaction})
        self.boss, self.man = self.officer.agent("boss", self.team), self.soldier.agent("man", self.team)

    def order(self, x, men=("man",), divisor=1, by=None):
        return (by or self.boss).tick({"men": list(men), "x": x, "divisor": divisor})

    def march(self, health=1, **options):
        plan = self.man.tick({"health": health}, **options)
        moves = [*(f"-{one.args['x']}" for one in plan.cancelled), *(f"+{one.args['x']}" for one in plan.commands)]
        return " ".join([plan.status.value, *moves])

    def reopen(self):
        """Go on from saves that have been through JSON."""
        team, boss, man = json.loads(json.dumps([self.team.save(), self.boss.save(), self.man.save()]))
        self.team = bt.Team.restore(team)
        self.boss, self.man = self.officer.restore(boss, self.team), self.soldier.restore(man, self.team)


@pytest.fixture
def squad(write, engine):
    return Squad(write, engine)


def test_obey_fails_without_an_order_and_runs_with_one(squad):
    assert squad.march() == "FAILURE"
    squad.order(3)
    assert squad.march() == "RUNNING +3"
    assert squad.man.plan.says == "Marching for boss"
    assert squad.march(results={1: "done"}) == "SUCCESS"
    assert squad.march() == "RUNNING +3", "the order still stands"
    assert squad.march(results={2: "failed"}) == "FAILURE"


def test_a_new_order_restarts_the_branch_and_the_same_one_does_not(squad):
    moves = []
    for x in (3, 3, 4, 4):
        squad.order(x)
        moves.append(squad.march())
    assert moves == ["RUNNING +3", "RUNNING", "RUNNING -3 +4", "RUNNING"]


def test_why_names_the_order_that_interrupted_a_step(load):
    agent = load(
        TYPES
        + """
inputs: {x: int}
root:
  memory: false
  sequence:
    - {order: March, to: agent, with: {x: x}}
    - obey: March
      then:
        sequence: [{wait: 1}, {name: Dig in, wait: 9}]
"""
    ).agent("me")
    for x in (1, 1, 1, 2, 2):
        agent.tick({"x": x})
    assert "interrupted by a new order" in agent.why("Dig in")
    assert "follows me's order March(x=2" in agent.why("Dig in")


def test_the_old_order_holds_while_the_agent_reacts(write, engine):
    squad, moves = Squad(write, engine, reaction=2), []
    for x in (3, 3, 3, 4, 4, 4):
        squad.order(x)
        moves.append(squad.march())
    assert moves == ["FAILURE", "FAILURE", "RUNNING +3", "RUNNING", "RUNNING", "RUNNING -3 +4"]
    assert "boss's order March(x=3, haste=none) takes effect in 1" in squad.man.why("March", tick=1)
    assert "still follows boss's order March(x=3, haste=none); boss's order March(x=4" in str(squad.man.report(3))


def test_an_order_that_changes_every_tick_is_still_followed(write, engine):
    squad, moves = Squad(write, engine, reaction=2), []
    for x in range(6):
        squad.order(x)
        moves.append(squad.march())
    assert moves == ["FAILURE", "FAILURE", "RUNNING +2", "RUNNING", "RUNNING", "RUNNING -2 +5"]


def test_the_last_officer_to_change_an_order_is_obeyed_until_he_is_closed(squad):
    other = squad.officer.agent("other", squad.team)
    squad.order(1)
    squad.order(2, by=other)
    squad.order(1)
    assert squad.march() == "RUNNING +2"
    squad.order(5)
    assert squad.march() == "RUNNING -2 +5"
    squad.boss.close()
    assert squad.march() == "RUNNING -5 +2"
    other.close()
    assert squad.march() == "FAILURE -2"
    assert "it has no March order" in squad.man.why("March")


def test_reports_are_the_latest_of_each_living_sender_in_a_steady_order(squad):
    second = squad.soldier.agent("second", squad.team)
    squad.march(1)
    second.tick({"health": 0.5})
    squad.march(0.25)
    squad.order(0)
    assert squad.boss.blackboard["healths"] == [["man", 0.25], ["second", 0.5]]
    squad.man.close()
    squad.order(0, men=[])
    assert squad.boss.blackboard["healths"] == [["second", 0.5]]
    assert "has 2 Status reports, from man, second" in str(squad.boss.report(0))


def test_a_tick_that_goes_wrong_sends_nothing(squad):
    with pytest.raises(bt.TickError, match="zero"):
        squad.order(3, divisor=0)
    assert squad.march() == "FAILURE"


def test_teams_do_not_hear_each_other(squad):
    squad.order(3, by=squad.officer.agent("boss", bt.Team()))
    assert squad.march() == "FAILURE"


def test_explaining_an_old_tick_sends_nothing_again(squad):
    squad.order(3)
    squad.order(4)
    assert "sent the order March(x=3, haste=none) to man" in squad.boss.why("Give the order", tick=0)
    assert "sends the order March(x=3, haste=none) to man" in str(squad.boss.report(0))
    assert squad.march() == "RUNNING +4"


def test_closing_an_agent_that_a_restore_has_replaced_keeps_its_orders(squad):
    squad.order(3)
    old, squad.man = squad.man, squad.soldier.restore(squad.man.save(), squad.team)
    old.close()
    assert squad.march() == "RUNNING +3"


def test_closed_agents_leave_nothing_in_the_team(squad):
    squad.order(3)
    squad.march()
    man = weakref.ref(squad.man)
    squad.man.close()
    del squad.man
    gc.collect()
    assert list(squad.team.mailboxes) == []
    assert man() is None


@pytest.mark.parametrize("reaction", [0, 2])
def test_engines_saves_and_replays_agree(write, reaction):
    @settings(max_examples=20)
    @given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=12))
    def check(steps):
        steady, saved = Squad(write, "py_trees", reaction), Squad(write, "fused", reaction)
        for x, answer in steps:
            results = {steady.man.last_command: "done"} if answer else None
            steady.order(x)
            saved.order(x)
            saved.reopen()
            assert steady.march(x, results=results) == saved.march(x, results=results)
            assert steady.boss.blackboard["healths"] == saved.boss.blackboard["healths"]
            assert steady.man.history.tick(None).plan == steady.man.plan

    check()


def test_a_soldiers_record_does_not_grow_with_the_army(write, tmp_path):
    def bytes_each(count):
        squad, path = Squad(write, "fused"), tmp_path / f"{count}.btr"
        men = [squad.soldier.agent(f"man-{number:04}", squad.team) for number in range(count)]
        with bt.start_recording(path):
            for x in range(4):
                squad.order(x, [man.id for man in men])
                for man in men:
                    man.tick({"health": 1})
        assert "follows boss's order March(x=2" in bt.Recording(path).agent("man-0007").why("March", 2)
        return path.stat().st_size / count

    assert bytes_each(300) <= bytes_each(30)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("{order: Marsh, to: agent}", "did you mean 'March'"),
        ("{order: March, to: agent}", "missing its argument 'x'"),
        ("{order: March, with: {x: 1}}", "needs 'to'"),
        ("{order: March, to: true, with: {x: 1}}", "takes an agent's id"),
        ("{report: Status, to: agent, with: {health: true}}", "number"),
        ("{obey: March, as: it, then: {check: it.y > 0}}", "'y'"),
        ("{obey: March, after: -1, then: {check: true}}", "cannot be negative"),
        ("{reports: {all_of: Statuses}, check: true}", "did you mean 'Status'"),
        ("{obey: Signed, then: {check: true}}", "filled in for you"),
        ("{obey: Plain, then: {check: true}}", "has no fields"),
    ],
)
def test_mistakes_are_found_at_load(write, node, message):
    with pytest.raises(bt.TreeError, match=message):
        bt.load(write(f"{TYPES}  Signed: {{sender: text}}\n  Plain: int\nroot: {node}\n"))


def test_an_order_without_a_field_that_the_reader_needs_is_an_error(squad, load):
    reader = load("types: {March: {y: int}}\nroot: {obey: March, then: {check: order.y > 0}}").agent("man", squad.team)
    squad.order(3)
    with pytest.raises(bt.TickError, match="the March order from boss has no 'y'"):
        reader.tick()


def test_an_order_whose_field_has_another_type_for_the_reader_is_an_error(squad, load):
    reader = load("types: {March: {x: text}}\nroot: {obey: March, then: {check: true}}").agent("man", squad.team)
    squad.order(3)
    with pytest.raises(bt.TickError, match="in the March order from boss, x should be text, but is 3"):
        reader.tick()


@pytest.mark.parametrize("restored", [False, True])
def test_a_reader_with_a_narrower_type_checks_an_order_that_another_has_read(squad, load, restored):
    narrow = load("types: {March: {x: int up to 5}}\nroot: {obey: March, then: {command: go, with: {x: order.x}}}")
    squad.order(3, ["man", "new"])
    assert squad.march() == "RUNNING +3"
    assert narrow.agent("new", squad.team).tick().commands[0].args == {"x": 3}
    squad.order(7, ["man", "other"])
    assert squad.march() == "RUNNING -3 +7"
    team = bt.Team.restore(squad.team.save()) if restored else squad.team
    with pytest.raises(bt.TickError, match="x should be int up to 5, but is 7"):
        narrow.agent("other", team).tick()


def test_an_order_with_a_key_of_another_type_is_an_error_for_its_sender(load):
    tree = load("""
        types: {Make: {counts: "table[int, int]"}}
        inputs: {counts: "table[text, int]"}
        root: {order: Make, to: agent, with: {counts: counts}}
    """)
    with pytest.raises(bt.TickError, match="has a key that should be int, but is the text 'tank'"):
        tree.agent().tick({"counts": {"tank": 1}})


def test_an_address_must_be_an_id(load):
    agent = load(TYPES + "root: {order: March, to: 1 / 2, with: {x: 1}}").agent()
    with pytest.raises(bt.TickError, match=r"0\.5 is not an agent's id"):
        agent.tick()
