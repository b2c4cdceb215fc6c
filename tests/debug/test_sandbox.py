from contextlib import closing

import pytest

from bt.debug.forms import appended, toggled, typed, without
from bt.debug.sandbox import Sandbox
from bt.errors import Error
from bt.language.file_kinds import sort_of, yaml_files
from bt.language.source import SHIPPED
from bt.scenarios.capture import passing_scenario
from bt.scenarios.reading import read_suite
from bt.scenarios.running import Runner

GUARD = """\
enums: {Mood: [calm, angry]}
types:
  Foe: {id: int, health: number from 1 to 10}
  March: {x: int}
inputs:
  foes: list[Foe]
  mood: Mood
  target: Foe or none
blackboard: {wins: 0}
root:
  selector:
    - name: Fight
      pick: foe in foes
      claim: foe.id
      then:
        sequence:
          - {command: hit, with: {foe: foe.id}, until: done}
          - set: {wins: wins + 1}
    - name: March
      obey: March
      then: {command: go, with: {x: order.x}, until: done}
    - {name: Rest, wait: 100}
"""
CHIEF = "types: {March: {x: int}}\nroot: {order: March, to: \"'ada'\", with: {x: 9}}\n"


@pytest.fixture
def box(tmp_path):
    (tmp_path / "guard.yaml").write_text(GUARD)
    with closing(Sandbox(tmp_path / "sandbox.btr")) as box:
        box.add(tmp_path / "guard.yaml", "ada")
        yield box


def doing(box, name="ada", **options):
    assert not box.step(**options)
    return box.recording.agent(name).report().doing


def waiting(box, name="ada"):
    return [(command.name, command.args) for command, _ in box.member(name).waiting.values()]


def test_inputs_start_blank_and_are_filled_in_part_by_part(box):
    assert box.member("ada").values("inputs") == {"foes": [], "mood": "calm", "target": None}
    for path, change in [(["foes"], appended)] * 3 + [(["foes"], without(0)), (["target"], toggled)]:
        box.change("ada", "inputs", path, change)
    box.change("ada", "inputs", ["foes", 1, "health"], typed("2.5"))
    foes, target = [{"id": 2, "health": 1}, {"id": 3, "health": 2.5}], {"id": 0, "health": 1}
    assert box.member("ada").values("inputs") == {"foes": foes, "mood": "calm", "target": target}


@pytest.mark.parametrize(
    ("path", "change", "words"),
    [
        (["foes", 0, "health"], typed("11"), r"foes\[0\].health"),
        (["foes", 0, "id"], typed("many"), r"foes\[0\].id"),
        (["foes", 4, "id"], typed("1"), "no longer"),
        (["mood"], typed("sad"), "mood"),
        (["mood"], toggled, "mood"),
        (["mood"], appended, "not a list"),
        (["nothing"], toggled, "no longer"),
    ],
)
def test_a_value_that_does_not_fit_is_refused_and_changes_nothing(box, path, change, words):
    box.change("ada", "inputs", ["foes"], appended)
    before = box.member("ada").values("inputs")
    with pytest.raises(Error, match=words):
        box.change("ada", "inputs", path, change)
    assert box.member("ada").values("inputs") == before


def test_commands_wait_for_an_answer_or_end_by_themselves(box):
    box.change("ada", "inputs", ["foes"], appended)
    assert (doing(box), doing(box), waiting(box)) == ("Fight", "Fight", [("hit", {"foe": 1})])
    box.answer("ada", 1, "failed: too far")
    assert (doing(box), waiting(box)) == ("Rest", [])
    for _ in range(4):
        box.step(done_after=3)
    assert box.member("ada").values("blackboard") == {"wins": 1}


def test_a_second_agent_shares_claims_and_another_tree_gives_orders(box, tmp_path):
    box.change("ada", "inputs", ["foes"], appended)
    box.add(tmp_path / "guard.yaml")
    assert doing(box, "guard-1") == "Rest"
    box.remove("ada")
    assert doing(box, "guard-1") == "Fight"
    with pytest.raises(Error, match="taken"):
        box.add(tmp_path / "guard.yaml", "ada")


def test_orders_come_from_the_form_or_from_another_tree(box, tmp_path):
    box.change("ada", "order", ["March"], toggled)
    box.change("ada", "order", ["March", "x"], typed("4"))
    assert (doing(box), waiting(box)) == ("March", [("go", {"x": 4})])
    box.change("ada", "order", ["March"], toggled)
    assert (doing(box), waiting(box)) == ("Rest", [])
    (tmp_path / "chief.yaml").write_text(CHIEF)
    box.add(tmp_path / "chief.yaml")
    box.step()
    assert (doing(box), waiting(box)) == ("March", [("go", {"x": 9})])


def test_an_edit_is_taken_up_with_its_new_input_and_a_broken_one_is_not(box, tmp_path):
    path = tmp_path / "guard.yaml"
    box.step()
    path.write_text("root: [")
    assert not box.reload().changed
    assert "guard.yaml" in box.broken[0]
    assert doing(box) == "Rest"
    hide = "  selector:\n    - {name: Hide, if: not brave, wait: 1}\n"
    path.write_text(GUARD.replace("inputs:\n", "inputs:\n  brave: bool\n").replace("  selector:\n", hide))
    assert (box.reload().changed, box.broken, doing(box)) == (["guard"], [], "Hide")


def test_an_action_that_no_game_has_registered_is_answered_like_a_command(box, tmp_path):
    (tmp_path / "robot.yaml").write_text("root: {sequence: [{do: sweep, with: {room: 2}}, {name: Nap, wait: 9}]}")
    box.add(tmp_path / "robot.yaml", "robot")
    box.step()
    box.step()
    assert waiting(box, "robot") == [("sweep", {"room": 2})]
    box.answer("robot", 1, "done")
    assert (doing(box, "robot"), waiting(box, "robot")) == ("Nap", [])


def test_what_happened_becomes_a_scenario_that_notices_an_edit(box, tmp_path):
    for _ in range(20):
        box.step()
    box.change("ada", "inputs", ["foes"], appended)
    box.step(0.5)
    box.answer("ada", 1, "done")
    box.step()
    path = tmp_path / "guard.test.yaml"
    path.write_text(passing_scenario(box.recording.agent("ada"), "guard.yaml", "Rests, then fights"))

    def passes():
        runner = Runner(read_suite(path))
        return runner.run(runner.suite.scenarios[0]).passed

    assert [step.repeat for step in read_suite(path).scenarios[0].steps] == [20, 1, 1]
    assert passes()
    (tmp_path / "guard.yaml").write_text(GUARD.replace("command: hit", "command: kick"))
    assert not passes()


@pytest.mark.parametrize("steps", [1, 3])
@pytest.mark.parametrize(
    "edit", [("name: Rest", "name: Nap"), ("command: hit", "command: kick"), ("inputs:", "inputs:\n  z: int")]
)
def test_what_happened_is_kept_though_the_tree_was_edited_in_the_middle_of_a_command(box, tmp_path, edit, steps):
    box.change("ada", "inputs", ["foes"], appended)
    box.step()
    (tmp_path / "guard.yaml").write_text(GUARD.replace(*edit))
    assert box.reload().changed
    for _ in range(steps):
        box.step(done_after=2)
    (path := tmp_path / "guard.test.yaml").write_text(
        passing_scenario(box.recording.agent("ada"), "guard.yaml", "Fights")
    )
    runner = Runner(read_suite(path))
    assert runner.run(runner.suite.scenarios[0]).passed
    assert "Fight" in path.read_text().partition("ran:")[2]


@pytest.mark.parametrize("path", [one for one in yaml_files(SHIPPED) if sort_of(one) == "tree"], ids=lambda p: p.stem)
def test_every_shipped_tree_plays_at_once(path, tmp_path):
    with closing(Sandbox(tmp_path / "sandbox.btr")) as box:
        box.add(path)
        errors = [error.message for _ in range(3) for error in box.step(done_after=1)]
        assert all("forward model" in error for error in errors)  # only a game can give one
