import pickle
from pathlib import Path

import pytest

import bt
from bt.matches import load_setup
from bt.matches.files import shipped_matches
from bt.worlds import check_match, start_match
from tests.matches.race import MATCH, RUNNER, lay_out

FLAVOURED = """\
world: race
settings: {goal: 9}
ticks: 50
seed: "3"
flavours:
  hare: {like: blue, roles: {runner: hare.yaml}, settings: {hat: red}}
sides:
  blue:
    constants: {PACE: 2, REST: 0}
    roles:
      runner: {tree: runner.yaml, constants: {PACE: 3}, every: 2}
      coach: runner.yaml
  red: {like: hare, roles: {coach: none}}
  green: {like: blue, constants: {PACE: 4}}
  stock:
"""


def test_flavours_reuse_a_side_and_change_only_what_they_name(tmp_path):
    setup = load_setup(lay_out(tmp_path, FLAVOURED, hare="extends: runner.yaml"))
    blue, red, green, stock = setup.sides.values()
    assert (setup.name, setup.ticks, setup.seed, setup.settings) == ("match", 50, 3, {"goal": 9})
    assert {role: Path(cast.tree).name for role, cast in red.roles.items()} == {"runner": "hare.yaml"}
    assert (red.roles["runner"].every, red.roles["runner"].constants, red.settings) == (2, {}, {"hat": "red"})
    assert blue.roles["runner"].constants == {"PACE": 3}
    assert (green.constants, green.roles["runner"].constants) == ({"PACE": 4, "REST": 0}, {})
    assert not stock.roles
    assert pickle.loads(pickle.dumps(setup)) == setup


def test_extends_changes_one_side_and_not_those_that_were_like_it(tmp_path):
    lay_out(tmp_path)
    (mine := tmp_path / "mine" / "m.yaml").parent.mkdir()
    mine.write_text("extends: ..\\match.yaml\nsides: {blue: {constants: {PACE: 2}}, green: {like: red}}")
    constants = {name: side.constants for name, side in load_setup(mine).sides.items()}
    assert constants == {"blue": {"PACE": 2}, "red": {}, "green": {}}


def test_constants_reach_only_the_trees_that_declare_them_and_only_the_first_side(tmp_path):
    match = MATCH.replace("runner.yaml}", "{tree: runner.yaml, constants: {PACE: 2}}, coach: coach.yaml}")
    setup = load_setup(lay_out(tmp_path, match, coach="root: {wait: 1}")).with_constants({"PACE": 5})
    with start_match(setup) as game:
        game.step()
        assert [game.agents[actor].tree.constants["PACE"] for actor in ("blue-0", "red-0")] == [5, 2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_alike(tmp_path, encoding):
    clean = load_setup(path := lay_out(tmp_path))
    path.write_bytes(MATCH.replace("\n", "\r\n").encode(encoding))
    assert load_setup(path) == clean


def test_all_problems_come_at_once_with_their_places(tmp_path):
    text = "wrld: race\nticks: 1.5\nsides:\n  a: {like: bleu}\n  blue:\n    roles: {runner: runer.yaml}\n"
    with pytest.raises(bt.TreeError) as raised:
        load_setup(lay_out(tmp_path, text))
    assert [(problem.place.line, problem.hint) for problem in raised.value.problems] == [
        (1, "add a line such as 'world: skirmish'"),
        (1, "did you mean 'world'?"),
        (2, ""),
        (4, "did you mean 'blue'?"),
        (6, "did you mean 'runner.yaml'?"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs 'world:' and 'sides:'"),
        (RUNNER, "this is a tree, not a match"),
        ("extends: semperfi", "'semperfi' is a tree, not a match"),
        ("extends: match.yaml", "cycle"),
        ("extends: skirmsh", "did you mean 'skirmish'"),
        ("world: race\nsides: {a: {like: b}, b: {like: a}}", "a -> b -> a"),
        ("world: race\nsides: [a, b]", "must be lines of 'name: value'"),
        ("world: race\nsides: {a: {roles: {runner: {every: 2}}}}", "has no 'tree'"),
        ("world: race\nsides: {a: {roles: {runner: {tree: runner.yaml, every: 0}}}}", "from 1 to 1000"),
        (MATCH.replace("runner:", "runer:"), "no role 'runer'; did you mean 'runner'"),
        (MATCH + "settings: {gaol: 3}", "no setting 'gaol'; did you mean 'goal'"),
        (MATCH + "settings: {seed: 3}", "no setting 'seed'"),
        (MATCH + "settings: {goal: far}", "goal cannot be 'far'"),
        (MATCH + "settings: {ground: icy}", "ground cannot be 'icy'"),
        (MATCH + "settings: {ground: wte}", "did you mean 'wet'?"),
        (MATCH + "  x: {settings: {hat: red}}", "no settings for single sides"),
        (MATCH + "  x: {like: blue, constants: {PASE: 2}}", "side x has the constant 'PASE'; did you mean 'PACE'"),
        (MATCH + "flavours: {x: {like: blue, constants: {PACE: fast}}}", "the value given for PACE"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    with pytest.raises(bt.Error, match=message):
        check_match(load_setup(lay_out(tmp_path, text)))


@pytest.mark.parametrize("world", ["trap", "trap:World", "trap.py", "./trap.py:World"])
def test_a_match_file_cannot_import_code(tmp_path, monkeypatch, world):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("trap.py").write_text("open('sprung', 'w').close()")
    with pytest.raises(bt.Error, match="there is no world"):
        start_match(lay_out(tmp_path, MATCH.replace("race", world)))
    assert not Path("sprung").exists()


def test_an_installed_package_can_offer_a_world(tmp_path, monkeypatch):
    (info := tmp_path / "track-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: track\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[bt.worlds]\ntrack = tests.matches.race:Race\n")
    monkeypatch.syspath_prepend(tmp_path)
    with start_match(lay_out(tmp_path, MATCH.replace("race", "track"))) as match:
        assert match.play().winner


@pytest.mark.parametrize("name", shipped_matches())
def test_shipped_matches_are_found_by_name_from_anywhere(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert any(side.roles for side in load_setup(name).sides.values())


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("ticks: 5\n" + MATCH.replace("race", "rase"), 2),
        (MATCH.replace("runner:", "runer:"), 4),
        (MATCH + "settings: {gaol: 3}", 6),
        (MATCH + "tune: {PASE: [1, 2]}", 6),
        (MATCH.replace("runner.yaml", "{tree: runner.yaml, constants: {PASE: 2}}"), 4),
        (MATCH + "  x: {like: y}\nflavours:\n  y: {like: blue, constants: {PASE: 2}}", 8),
    ],
)
def test_an_unknown_name_is_shown_at_its_line(tmp_path, text, line):
    with pytest.raises(bt.TreeError, match=rf"match\.yaml:{line}:.*did you mean"):
        check_match(load_setup(lay_out(tmp_path, text)))


@pytest.mark.parametrize(
    ("match", "lines", "message"),
    [
        ("skirmish", "settings:\n  fog: true\n  bases: big", "bases cannot be 'big'"),
        ("skirmish", "settings:\n  wells: 6\n  fog: 3", "fog cannot be 3"),
        ("skirmish", "settings:\n  fog: true\n  wells: 6.5", "wells cannot be 6.5"),
        ("skirmish", "settings:\n  power: 5\n  wells: 500", "from 4 to 20"),
        ("skirmish", "sides:\n  blue:\n    settings: {hat: red}", "no settings for single sides"),
        ("battle", "settings:\n  pickets: 2\n  escorts: 500", "escorts must be from"),
        ("battle", "sides:\n  blue: {settings: {ability: 1,\n    style: bolt}}", "did you mean 'bold'"),
        ("battle", "sides:\n  blue: {settings: {ability: 1,\n    stile: bold}}", "did you mean 'style'"),
        ("empire", "settings:\n  turns: 5\n  stars: 1", "stars cannot be 1"),
    ],
)
def test_a_settings_bad_value_is_shown_at_its_line(tmp_path, match, lines, message):
    (path := tmp_path / "own.yaml").write_text(f"extends: {match}\n{lines}\n")
    with pytest.raises(bt.TreeError, match=rf"own\.yaml:4:.*{message}"):
        start_match(path)


@pytest.mark.parametrize("wells", ["many", 500])
def test_a_bad_setting_from_elsewhere_is_not_blamed_on_the_file(tmp_path, wells):
    (path := tmp_path / "own.yaml").write_text("extends: skirmish\nsettings: {wells: 6}\n")
    with pytest.raises(bt.Error, match=r"^own: .*wells"):
        start_match(load_setup(path).with_settings({"wells": wells}))
