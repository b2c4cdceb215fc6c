import signal
import subprocess
import sys
import time

import pytest

import bt
from bt.recording import Recording
from bt.worlds.warzone import Warzone


def test_a_missing_game_gives_the_install_line(monkeypatch, tmp_path):
    monkeypatch.setenv("BT_WARZONE", str(tmp_path / "nothing"))
    with pytest.raises(bt.Error, match="apt-get install --no-install-recommends warzone2100"):
        Warzone(["us", "them"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"map": "HighGround"}, "did you mean 'Sk-HighGround'"),
        ({"opponent": "skynet"}, "choose from bonecrusher, cobra, nexus, nullbot or semperfi"),
        ({"difficulty": "hrad"}, "did you mean 'hard'"),
        ({"bases": 0}, "bases is 0"),
        ({"position": 2}, "positions 0 to 1"),
        ({"minutes": 0}, "must be above 0"),
        ({"minutes": float("nan")}, "must be above 0"),
        ({"patience": 0}, "must be above 0"),
        ({"roles": {"them": ["truck"]}}, "the second has none"),
    ],
)
def test_bad_settings_are_refused_before_launch(game, settings, message):
    with pytest.raises(ValueError, match=message):
        game.start(game.turn(), **settings)
    assert not (game.home / "launch.json").exists()


def test_settings_reach_the_game_in_a_folder_of_its_own(game):
    game.start(game.turn(), map="sk-rush", opponent="Cobra", difficulty="Hard", position=3, bases=2).close()
    match = game.launch["match"]
    assert (match["challenge"]["map"], match["challenge"]["bases"]) == ("Sk-Rush", 2)
    assert match["player_1"] == {"team": 1, "position": 1, "ai": "Cobra.js", "difficulty": "Hard"}
    assert [match[f"player_{number}"]["position"] for number in range(4)] == [3, 1, 0, 2]
    assert "--headless" in game.launch["options"]
    assert game.leaves_nothing()


@pytest.mark.parametrize(("won", "winner"), [(True, "us"), (False, "them")])
def test_the_verdict_names_the_winner(game, won, winner):
    world = game.start(game.turn(), {"type": "Verdict", "won": won, "time": 2})
    game.order("truck-1", "move", x=1, y=1)
    world.end_turn()
    assert (world.over, world.winner) == (True, winner)


def test_a_capped_match_has_no_winner(game):
    world = game.start(game.turn(), game.turn(time=60), minutes=1)
    game.order("truck-1", "move", x=1, y=1)
    world.end_turn()
    assert (world.over, world.winner) == (True, None)
    assert game.leaves_nothing()


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"do": "crash"}, "crashed or was killed"),
        ({"do": "quit"}, "quit before the match was over"),
        ({"log": 'info | Uncaught exception calling function "takeTurn"'}, "(?s)script inside it failed.*takeTurn"),
        ({"log": "error | Syntax / compilation error in tests/relay.js"}, "script inside it failed"),
        ({"log": "@bt {"}, "could not be read"),
        ({"type": "Fault", "cause": "the opponent stood idle"}, "the opponent stood idle"),
        ({"type": "Verdict", "won": False, "time": 2}, "us never gave an order"),
    ],
)
def test_a_fault_is_no_result_and_leaves_nothing(game, step, message):
    world = game.start(game.turn(), step)
    with pytest.raises(bt.Error, match=message):
        world.end_turn()
    assert (world.over, world.winner) == (False, None)
    assert game.leaves_nothing()


def test_a_stalled_game_is_ended(game):
    with pytest.raises(bt.Error, match="stalled, saying nothing for 2 seconds"):
        game.start({"do": "stall"}, patience=2)
    assert game.leaves_nothing()


def run(game, *last_steps):
    game.script(*game.recorded[:6], *last_steps)
    command = [sys.executable, "-m", "bt", "run", "warzone", "--json", "--record", game.home / "match.btr"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_crash_leaves_a_message_and_a_readable_recording(game):
    process = run(game, {"do": "crash"})
    summary, message = process.communicate(timeout=60)
    assert (process.returncode, summary) == (1, "")
    assert "crashed" in message
    assert "Traceback" not in message
    assert len(Recording(game.home / "match.btr").turns) == 4


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_ending_python_ends_the_game_and_leaves_a_readable_recording(game, sent):
    process = run(game, {"do": "stall"})
    recording = game.home / "match.btr"
    for _ in range(300):
        time.sleep(0.1)
        if (game.home / "calls.jsonl").exists() and len(Recording(recording).turns) == 4:
            break
    process.send_signal(sent)
    summary, message = process.communicate(timeout=60)
    assert process.returncode != 0
    assert "winner" not in summary
    assert "Traceback" not in message
    assert game.leaves_nothing()
    assert len(Recording(recording).turns) == 4
