import json
import shlex
from pathlib import Path

import pytest

import bt as toolkit
from bt.matches import load_setup

pytest.importorskip("optuna")

TUNE = "tune", "match.yaml", "--trials", "16", "--seeds", "2", "--confirm", "20"


def add(name, text):
    Path(name).write_text(Path(name).read_text() + text)


def test_it_finds_better_values_and_confirms_them_on_unused_seeds(bt, rows):
    result = bt(*TUNE, "--range", "ANGLE=15..90", "--range", "GRIP=loose,firm", "--metric", "length")
    tuned = toolkit.load("tuned.yaml").constants
    assert abs(tuned["ANGLE"] - 45) < 10 and type(tuned["ANGLE"]) is int and tuned["GRIP"] == "firm"
    assert "The gain is real" in result.stdout and "fresh seeds 8 to 27" in result.stdout
    assert "extends: " in Path("tuned.yaml").read_text() and "WIND" not in Path("tuned.yaml").read_text()
    fresh = [row for row in rows("tuned.csv") if int(row["seed"]) >= 8]
    assert fresh == rows("tuned.csv")[-40:] and {row["ANGLE"] for row in fresh} == {"", str(tuned["ANGLE"])}


def test_it_tunes_the_win_rate_by_default(bt):
    assert "The gain is real: the win rate changed by +" in bt(*TUNE, "--range", "ANGLE=0 to 90 by 5").stdout
    assert toolkit.load("tuned.yaml").constants["ANGLE"] in range(25, 70, 5)


def test_it_can_minimise(bt):
    result = bt(*TUNE, "--range", "WIND=-1..1", "--metric", "length", "--minimise")
    wind = toolkit.load("tuned.yaml").constants["WIND"]
    assert "The gain is real" in result.stdout and wind < -0.5 and wind == round(wind, 2)


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        (["--range", "WIND=0.49..0.51"], "within noise"),
        (["--range", "ANGLE=40..50", "--confirm", "3", "--metric", "length"], "within noise"),
        (["--range", "ANGLE=10,-60"], "made it worse"),
        (["--range", "ANGLE=-90..-60"], "made it worse"),
    ],
)
def test_it_says_when_there_is_no_gain(bt, words, verdict):
    assert verdict in bt(*TUNE, *words).stdout
    assert verdict in toolkit.load("tuned.yaml").definition.about


def test_values_that_crash_are_never_chosen(bt):
    bt(*TUNE, "--range", "ANGLE=11,12,13", "--metric", "length")
    assert toolkit.load("tuned.yaml").constants["ANGLE"] == 12
    assert "untuned match crashed" in bt(*TUNE, "--range", "WIND=0..1", "--set", "ANGLE=13", "--overwrite").stderr


def test_ranges_come_from_the_command_else_the_match_else_the_trees(bt):
    def tuned(*words):
        bt(*TUNE, "--trials", "1", *words)
        return Path("tuned.yaml").read_text().partition("constants:")[2].split()

    add("thrower.yaml", "tune: {ANGLE: 20 to 30, GRIP: [firm, loose]}")
    assert tuned() == ["ANGLE:", "20", "GRIP:", "firm"]
    add("match.yaml", "tune: {ANGLE: from 40 to 50}")
    assert tuned() == ["ANGLE:", "40"]
    assert tuned("--range", "WIND=2..3") == ["WIND:", "2.0"]


def test_it_resumes_to_the_same_result(bt, diary):
    words = *TUNE, "--range", "ANGLE=0..90", "--setting", "diary=diary"
    bt(*words)
    table, tree, played = Path("tuned.csv").read_bytes(), Path("tuned.yaml").read_text(), len(diary())
    Path("tuned.csv").write_bytes(b"".join(table.splitlines(keepends=True)[:21]))
    bt(*words)
    assert (Path("tuned.csv").read_bytes(), Path("tuned.yaml").read_text()) == (table, tree)
    assert len(diary()) == 2 * played - 20
    add("thrower.yaml", "about: Edited.")
    assert "from another sweep" in bt(*words).stderr


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--flavour", "red=blue", "--set", "WIND=3"],
        ["--flavour", "steep", "--flavour", "red=blue", "--setting", "luck=2", "--set", "red.WIND=9", "--ticks", "5"],
        ["--flavour", "flat", "--tree", "thrower=other.yaml", "--seats", "red,blue"],
        ["--tree", "thrower=other.yaml"],
    ],
)
def test_the_file_plays_the_match_that_was_confirmed(bt, rows, words):
    Path("other.yaml").write_text("extends: thrower.yaml\nconstants: {WIND: 7}")
    Path("my results").mkdir()
    result = bt(*TUNE, "--trials", "2", "--confirm", "1", "--range", "ANGLE=60..70", "-o", "my results/a.yaml", *words)
    _, *command = shlex.split(result.stdout.partition("Try it with:")[2])
    last = rows("my results/a.csv")[-1]
    sides = json.loads(bt(*command, "--seed", last["seed"], "--json").stdout)["sides"]
    assert [str(sides[side]["length"]) for side in ("blue", "red")] == [last["blue.length"], last["red.length"]]


def test_constants_of_several_trees_make_a_match_file(bt):
    Path("caddy.yaml").write_text("constants: {CLUB: 1}\nroot: {check: CLUB > 0}")
    Path("pair.yaml").write_text("extends: match.yaml\nsides: {blue: {roles: {caddy: caddy.yaml}}}")
    bt("tune", "pair.yaml", *TUNE[2:], "--range", "CLUB=1..3", "--range", "ANGLE=20..60")
    sides = load_setup("tuned.yaml").sides
    assert list(sides["blue"].constants) == ["CLUB", "ANGLE"] and not sides["red"].constants


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "nothing to tune"),
        (["--range", "ANGEL=1..2"], "did you mean 'ANGLE'"),
        (["--range", "ANGLE=5..1"], "from a lower number"),
        (["--range", "ANGLE=1-5"], "100 to 500"),
        (["--range", "ANGLE=1 to 1,000"], "without commas"),
        (["--range", "GRIP=1..2"], "GRIP should be text"),
        (["--range", "red.ANGLE=1..2"], "only the first side"),
        (["--range", "ANGLE=1..2", "--set", "ANGLE=1"], "both --set and --range"),
        (["--range", "ANGLE=1..2", "--minimise"], "needs a --metric"),
        (["--range", "ANGLE=1..2", "-o", "thrower.yaml", "--overwrite"], "plays in this match"),
        (["--range", "ANGLE=1..2", "-o", "match.yaml", "--overwrite"], "plays in this match"),
        (["--range", "ANGLE=1..2", "-o", "mine.yaml"], "there already"),
        (["--range", "ANGLE=1..2", "-o", "a.csv"], "a.yaml"),
    ],
)
def test_slips_are_refused_before_any_match(bt, words, message):
    Path("mine.yaml").write_text("about: My work.")
    result = bt(*TUNE, *words)
    assert result.exit_code and message in result.stderr and not list(Path().glob("*.csv"))


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("thrower.yaml", "tune: {ANGEL: 1 to 2}", "thrower.yaml:5:8: there is no constant 'ANGEL' to tune; did you"),
        ("thrower.yaml", "tune: {GRIP: 1 to 2}", "GRIP should be text"),
        ("thrower.yaml", "tune: {ANGLE: 1 to 2 by 5}", "fit in the range"),
        ("thrower.yaml", "tune: {ANGLE: [1]}", "is not a range"),
        ("match.yaml", "tune: {ANGLE: low to high}", "match.yaml:9:15: 'low to high' is not a range of numbers"),
        ("match.yaml", "tune: {ANGEL: 1 to 2}", "did you mean 'ANGLE'"),
    ],
)
def test_bt_check_checks_ranges(bt, file, text, message):
    add(file, text)
    result = bt("check", file)
    assert result.exit_code == 1 and message in result.output
