import json

import pytest
from click.testing import CliRunner

from bt.cli import main
from bt.explain.why import why
from bt.recording import Recording, start_recording
from bt.worlds import start_match


@pytest.fixture
def ask(recorded):
    recorded()
    return lambda *arguments: CliRunner().invoke(main, ["why", "game.btr", *arguments])


def test_the_agents_a_report_and_an_answer(ask):
    assert ask().stdout.split()[-6:] == ["bob", "blue", "worker", "0", "to", "6"]
    assert "Says: Waiting with 20" in ask("ann", "--tick", "2").stdout
    assert "'Expand' did not run, because power (20) >= 50 is false." in ask("ann", "Expand", "--tick", "2").stdout


def test_each_has_a_json_form(ask):
    assert json.loads(ask("--json").stdout)[1] == {"agent": "bob", "side": "blue", "role": "worker", "ticks": [0, 6]}
    assert json.loads(ask("bob", "--json").stdout)["tick"] == 6
    assert json.loads(ask("bob", "Idle", "--tick", "0", "--json").stdout)["routes"][0]["outcome"] == "succeeded"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["an"], "'ann'"), (["ann", "Idel"], "'Idle'"), (["ann", "Idle", "--tick", "99"], "nearest is 11")],
)
def test_the_unknown_gets_the_nearest(ask, arguments, message):
    result = ask(*arguments)
    assert (result.exit_code, message in result.stderr) == (1, True)


def test_a_recording_of_a_skirmish_answers_as_its_live_agents_do(tmp_path):
    with start_match("skirmish", engine="fused", history=64) as match, start_recording(tmp_path / "s.btr", match):
        match.play(40)
    live, stored = match.agents["blue-truck-1"], Recording(tmp_path / "s.btr").agent("blue-truck-1")
    for name in {node.name for node in live.tree.definition.nodes} - {""}:
        for tick in (0, 20, 39):
            assert why(stored, name, tick).to_dict() == live.why(name, tick).to_dict()
