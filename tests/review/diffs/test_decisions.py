import pytest

import bt
from bt.worlds import start_match

TRUCK = """
constants: {LOW: 250}
inputs: {power: number}
blackboard: {mood: 0}
root:
  selector:
    - {name: Oil, if: power < LOW, command: oil, until: done}
    - {name: Lab, command: lab}
"""


@pytest.fixture
def replay(write, tmp_path):
    """Record `play(tree)`, then compare the tree with an edit of it."""

    def replay(text, play, old, new, **options):
        assert old in text
        with bt.start_recording(tmp_path / "game.btr"):
            play(bt.load(path := write(text, "old.yaml"), **options))
        return bt.diff(path, write(text.replace(old, new), "new.yaml"), on=tmp_path / "game.btr")

    return replay


def three_trucks(tree):
    for name, powers in {"a": [900, 900, 300, 300], "b": [900] * 4, "c": [100] * 4}.items():
        agent = tree.agent(name)
        for power in powers:
            agent.tick({"power": power})


def test_it_names_the_unit_the_first_tick_and_the_cause(replay):
    result = replay(TRUCK, three_trucks, "250", "400")
    [one] = result.decisions.changed
    assert (one.agent, one.tick, one.ticks, one.old, one.new) == ("a", 2, 2, "Lab: issues lab()", "Oil: issues oil()")
    assert one.because == ["Oil, if: power (300) < LOW (250): no", "Oil, if: power (300) < LOW (400): yes"]
    assert "Decisions change for 1 of 3 agents, 12 ticks replayed" in str(result)
    assert "played with the old behaviour" in str(result)
    assert result.to_dict()["decisions"]["changed"][0]["tick"] == 2


def test_a_new_name_changes_no_decision(replay):
    decisions = replay(TRUCK, three_trucks, "name: Oil", "name: Crude").decisions
    assert (decisions.changed, decisions.unfaithful) == ([], 0)


def test_writes_are_decisions_and_an_error_is_one(replay):
    [a, _] = replay(
        TRUCK, three_trucks, "command: lab", "sequence: [{command: lab}, {set: {mood: 1}}]"
    ).decisions.changed
    assert (a.old, a.new) == ("Lab: issues lab(), mood = 0", "Lab: issues lab(), mood = 1")
    [c] = replay(TRUCK, three_trucks, "power < LOW", "power < LOW + 1 / (power - 100)").decisions.changed
    assert c.new.startswith("error: ")


def test_only_the_writes_that_differ_are_told(replay):
    text = """
inputs: {power: number}
blackboard: {spent: {a: 0, b: 0, c: 0, d: 0, e: 0, f: 0, g: 0, h: 0}}
team: {core: 0, goal: 0}
root: {name: Strike, set: {core: power, goal: 1, "spent['g']": 1}}
"""
    [one, *_] = replay(text, three_trucks, "1, \"spent['g']", "2, \"spent['h']").decisions.changed
    assert one.old == "Strike: spent[g] = 1, spent[h] = 0, goal = 1"
    assert one.new == "Strike: spent[g] = 0, spent[h] = 1, goal = 2"


def test_answers_reach_the_same_command_under_another_id(replay):
    def play(tree):
        agent = tree.agent()
        agent.tick({"power": 900})
        [command] = agent.tick({"power": 0}).commands
        agent.tick({"power": 0}, results={command.id: "done"})
        agent.tick({"power": 0})

    result = replay(TRUCK, play, "command: lab", "sequence: [{command: lab}, {command: cheer}]")
    assert [(one.tick, one.ticks) for one in result.decisions.changed] == [(0, 1)]


def test_draws_outside_writes_and_other_trees_claims_are_as_recorded(replay, write):
    text = """
        blackboard: {mood: 0}
        root:
          selector:
            - {name: Gate, claim: "'gate'", command: hold}
            - {chance: 0.5, command: roll, with: {mood: mood}}
    """

    def play(tree):
        side = bt.Team()
        guard = bt.load(write("root: {claim: \"'gate'\", wait: 10}", "guard.yaml")).agent("guard", side)
        agent = tree.agent("truck", side, seed=4)
        guard.tick(now=0)
        for now in range(20):
            agent.blackboard["mood"] = now
            if now == 15:
                guard.close()
            agent.tick(now=now)

    decisions = replay(text, play, "command: hold", "command: stand").decisions
    assert decisions.unfaithful == 0
    assert [(one.agent, one.tick, one.ticks) for one in decisions.changed] == [("truck", 15, 5)]


def test_orders_are_decisions(replay):
    text = "types: {Go: {x: int}}\nroot: {order: Go, to: \"'b'\", with: {x: 1}}"
    [one] = replay(text, lambda tree: tree.agent("a").tick(), "x: 1", "x: 2").decisions.changed
    assert one.new.endswith("order Go(x=2) to b")


def test_an_edit_to_an_orders_type_is_no_other_decision(replay):
    text = "types: {Go: {x: int}}\nroot: {order: Go, to: \"'b'\", with: {x: 1}}"
    assert replay(text, lambda tree: tree.agent("a").tick(), "x: int", "x: int from 0").decisions.changed == []


def test_constants_that_the_game_set_still_rule(replay):
    result = replay(TRUCK, three_trucks, "250", "400", constants={"LOW": 200})
    assert (result.decisions.changed, result.decisions.unfaithful) == ([], 0)
    assert "The recorded game set LOW" in str(result)


def test_an_old_tree_that_is_not_the_recorded_one_is_pointed_out(replay, write, tmp_path):
    replay(TRUCK, three_trucks, "250", "400")
    assert "In 2 ticks the old tree did not repeat" in str(
        bt.diff(tmp_path / "new.yaml", tmp_path / "new.yaml", on=tmp_path / "game.btr")
    )


def test_an_agent_that_the_game_halted_is_halted_in_both_trees(replay):
    def stunned(tree):
        agent = tree.agent("a")
        agent.tick({"power": 100})
        agent.halt()
        agent.tick({"power": 300})

    decisions = replay(TRUCK, stunned, "250", "400").decisions
    assert decisions.unfaithful == 0
    assert [(one.tick, one.old, one.new) for one in decisions.changed] == [
        (1, "Lab: issues lab()", "Oil: issues oil()")
    ]


@pytest.mark.parametrize("halted", [True, False])
@pytest.mark.parametrize("errors", [1, 2])
def test_a_clean_up_left_by_an_error_goes_with_the_games_halt_or_else_with_the_next_tick(replay, halted, errors):
    text = """
    inputs: {power: number}
    root:
      name: Dig
      while: 100 / power > 0
      command: dig
      until: done
      finally: {command: stow}
    """

    def broken(tree):
        agent = tree.agent("a")
        agent.tick({"power": 1})
        for _ in range(errors):
            with pytest.raises(bt.TickError):
                agent.tick({"power": 0})
        if halted:
            agent.halt()
        assert [one.name for one in agent.tick({"power": 1}).commands] == (["dig"] if halted else ["stow", "dig"])

    assert replay(text, broken, "100", "200").decisions.unfaithful == 0


STOWING = """
inputs: {}
team: {stowed: 0}
root:
  name: Dig
  command: dig
  until: done
  finally:
    sequence:
      - set: {stowed: stowed + 1}
      - {command: stow, with: {count: stowed, speed: 5}}
"""


def test_an_edit_to_a_clean_up_shows_where_the_game_halts_or_closes(replay):
    def stunned(tree):
        halted, closed = tree.agent("halted"), tree.agent("closed")
        halted.tick(), halted.halt(), halted.tick()
        closed.tick(), closed.close()

    changed = replay(STOWING, stunned, "speed: 5", "speed: 6").decisions.changed
    assert sorted((one.agent, one.tick, one.ticks, one.new) for one in changed) == [
        ("closed", 0, 1, "closed after this tick: cancels dig(), issues stow(count=1, speed=6)"),
        ("halted", 1, 1, "halted before this tick: cancels dig(), issues stow(count=1, speed=6)"),
    ]


def test_a_halts_write_to_team_memory_counts_once_though_a_team_mate_ticks_first(replay):
    def stunned(tree):
        team = bt.Team()
        first, second = tree.agent("a", team=team), tree.agent("b", team=team)
        [order], _ = first.tick(now=0).commands, second.tick(now=0)
        second.halt()
        first.tick(now=1), second.tick(now=1)
        assert first.tick(now=2, results={order.id: "done"}).commands[0].args["count"] == 2

    decisions = replay(STOWING, stunned, "name: Dig", "name: Mine").decisions
    assert (decisions.unfaithful, decisions.changed) == (0, [])


def test_a_late_answer_to_a_cancelled_command_does_not_end_the_next_one_like_it(replay):
    text = TRUCK.replace("if: power", "while: power")

    def interrupted(tree):
        agent = tree.agent("a")
        for power, results in [(100, {}), (900, {}), (100, {}), (100, {1: "failed: cancelled"}), (100, {3: "done"})]:
            agent.tick({"power": power}, results=results)
        assert agent.plan.status.name == "SUCCESS"

    decisions = replay(text, interrupted, "250", "251").decisions
    assert (decisions.unfaithful, decisions.changed) == (0, [])


def test_a_new_input_cannot_be_replayed(replay):
    with pytest.raises(bt.Error, match="reads danger, which the recording does not hold"):
        replay(TRUCK, three_trucks, "power: number", "power: number, danger: bool")


def test_a_new_field_of_an_input_cannot_be_replayed(replay):
    text = "types: {Foe: {x: number}}\ninputs: {foes: 'list[Foe]'}\nroot: {check: any(foe.x > 1 for foe in foes)}"
    with pytest.raises(bt.Error, match=r"reads foes\.speed, which the recording does not hold"):
        replay(text, lambda tree: tree.agent().tick({"foes": [{"x": 2}]}), "x: number", "x: number, speed: number")


def test_a_tree_that_needs_more_of_the_game_than_its_inputs_is_refused(tmp_path):
    with start_match("search", engine="fused") as match, bt.start_recording(tmp_path / "game.btr", match):
        match.play(10)
    with pytest.raises(bt.Error, match="cannot be replayed"):
        bt.diff("search", "search", on=tmp_path / "game.btr")


def test_a_real_match_replays_faithfully(tmp_path):
    with start_match("skirmish", engine="fused") as match, bt.start_recording(tmp_path / "game.btr", match):
        match.play(100)
    richer = bt.load("semperfi", constants={"LOW_POWER": 600})
    decisions = bt.diff("semperfi", richer, on=tmp_path / "game.btr").decisions
    assert decisions.ticks > 200
    assert decisions.unfaithful == 0
    assert decisions.changed


def test_what_a_team_saw_is_replayed_for_each_frame_and_team(replay):
    text = """
    types: {Foe: {id: int, x: number, y: number}}
    inputs: {x: number, foes: "list[Foe]"}
    root: {pick: "foe in near(foes, x, 0, 2)", then: {command: hit, with: {id: foe.id}}}
    """

    def play(tree):
        teams = {offset: bt.Team() for offset in (0, 1000)}
        agents = [tree.agent(offset + n, team) for offset, team in teams.items() for n in range(12)]
        for frame in range(3):
            for offset, team in teams.items():
                team.see({"foes": [{"id": n, "x": offset + 10 * n + frame, "y": 0} for n in range(20)]})
            for agent in agents:
                agent.tick({"x": agent.id * 10 % 10_000})

    decisions = replay(text, play, "0, 2)", "0, 1)").decisions
    assert [(one.agent, one.tick, one.ticks) for one in decisions.changed] == [(str(n), 2, 1) for n in range(12)]
    assert decisions.unfaithful == 0
