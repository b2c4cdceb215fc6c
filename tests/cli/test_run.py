import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from bt.cli import main
from bt.matches import load_setup
from bt.recording import Recording
from bt.worlds import with_window
from tests.matches import race


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    race.lay_out(tmp_path, hare="extends: runner.yaml\nconstants: {PACE: 5}", clumsy="root: {check: 1 / now < 0}")


def run(*words):
    return CliRunner().invoke(main, ["run", *words])


def summary(*words):
    return json.loads(run(*words, "--json").stdout)


def test_it_shows_progress_the_outcome_and_why_units_acted():
    result = run("match.yaml", "--set", "PACE=6", "--setting", "goal=35", "--ticks", "200", "--record", "a b.btr")
    assert result.exit_code == 0 and "Turn 100 of at most 200" in result.stderr
    for words in ("red wins after", "distance", "blue's run, nobody is that fast", "Why: blue-", "bt debug 'a b.btr'"):
        assert words in result.stdout
    assert Recording("a b.btr").summary.winner == "red"


@pytest.mark.parametrize("change", [("--set", "PACE = 5"), ("--tree", "runner=hare.yaml")])
def test_changes_go_to_the_first_side(change):
    played = summary("match.yaml", *change)
    assert played["winner"] == "blue" and played["sides"]["blue"]["distance"] > 3 * played["sides"]["red"]["distance"]


def test_watch_opens_a_window_only_in_a_world_that_has_one():
    assert summary("skirmish", "--watch", "--ticks", "2")["ticks"] == 2
    assert with_window(load_setup("warzone")).settings["watch"] is True


def test_a_save_resumed_in_another_process_ends_as_the_unbroken_match():
    assert summary("match.yaml", "--seed", "5", "--ticks", "20", "--save", "s.json")["ticks"] == 20
    words = ["run", "--resume", "s.json", "--json", "--engine", "fused", "--plugin", race.__file__]
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    done = subprocess.run([sys.executable, "-m", "bt", *words], capture_output=True, check=True, env=environment)
    assert json.loads(done.stdout) == summary("match.yaml", "--seed", "5") != summary("match.yaml")


def test_tick_errors_are_told_even_with_json():
    result = run("match.yaml", "--tree", "runner=clumsy.yaml", "--json")
    assert json.loads(result.stdout)["winner"] == "red"
    assert "3 ticks went wrong" in result.stderr and "blue-0, blue-1 and blue-2: clumsy.yaml:1:" in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "bt run skirmish"),
        (["skirmsh"], "did you mean 'skirmish'"),
        (["match.yaml", "--set", "PACE"], "NAME=VALUE"),
        (["match.yaml", "--set", "PACE=1", "--set", "PACE=2"], "given twice"),
        (["match.yaml", "--set", "PACE=1,5"], "not a number"),
        (["match.yaml", "--set", "pace=2"], "did you mean 'PACE'"),
        (["match.yaml", "--record", "nowhere/a.btr"], "cannot write the recording"),
        (["match.yaml", "--save", "runner.yaml"], "choose another name"),
        (["match.yaml", "--save", "same", "--record", "same"], "the same file"),
        (["--resume", "s.json", "--seed", "1"], "only --resume"),
        (["--resume", "s.json"], "s.json: No such file"),
    ],
)
def test_mistakes_are_told_before_play(words, message):
    result = run(*words)
    assert result.exit_code and message in result.stderr and not result.stdout


def test_a_figure_that_a_side_lacks_is_left_blank(monkeypatch):
    monkeypatch.setattr(race.Race, "metrics", lambda self, side: {"spied": 7} if side == "red" else {})
    [row] = [line for line in run("match.yaml", "--ticks", "1").stdout.splitlines() if "spied" in line]
    assert row.split() == ["spied", "7"]
