import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

import bt
import bt.matches
from bt import worlds
from bt.recording import Recording

GAME = """
import json, os, subprocess, sys, time
for line in sys.stdin:
    request, reply = json.loads(line), {}
    call = request["call"]
    if call == "start":
        now, at, fault, answers = 0, dict.fromkeys(request["sides"], 0), request["settings"].get("fault"), []
        reply = {"now": 0, "terrain": ["   #"], "offers": ["pieces", "metrics", "save", "hear"]}
    elif call == "actors":
        reply = {"see": {"goal": 9}, "actors": [{"id": request["side"], "role": "runner", "view": {"now_is": now}}]}
    elif call == "order" and request["command"]["args"]["by"] > 5:
        reply = {"rejected": "too fast"}
    elif call == "order":
        at[request["side"]] += request["command"]["args"]["by"]
        answers.append({"actor": request["actor"], "command": request["command"]["id"], "result": "done"})
    elif call == "end_turn":
        now, leader = now + 1, max(at, key=at.get)
        reply, answers = {"now": now, "winner": leader if at[leader] >= 9 else None, "answers": answers}, []
        if fault:
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            open("pids.new", "w").write(f"{os.getpid()} {child.pid}")
            os.rename("pids.new", "pids")
            print("the last words", file=sys.stderr, flush=True)
            reply = {"crash": lambda: os._exit(3), "stall": lambda: time.sleep(600)}.get(fault, lambda: 0)()
            print(fault, flush=True)
            time.sleep(600)
    elif call == "pieces":
        reply = {"pieces": [{"id": side, "side": side, "x": x, "y": 0} for side, x in at.items()]}
    elif call == "metrics":
        reply = {"metrics": {"at": at[request["side"]]}}
    elif call == "save":
        reply = {"saved": [now, at]}
    elif call == "restore":
        now, at = request["saved"]
        reply = {"now": now}
    print(json.dumps(reply), flush=True)
"""
TREE = "constants: {PACE: 1}\ninputs: {goal: int}\nroot: {if: goal > 0, command: run, with: {by: PACE}, until: done}"
MATCH = "world: program\nsides:\n  blue: {roles: {runner: runner.yaml}}\n  red: {like: blue, constants: {PACE: 2}}"
COMMAND = shlex.join([sys.executable, "the game.py"])


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for name, text in {"the game.py": GAME, "runner.yaml": TREE, "race.yaml": MATCH}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(worlds, "_program", None)


def run(*words, program=("--program", COMMAND)):
    return subprocess.run([sys.executable, "-m", "bt", *words, *program], capture_output=True, text=True, timeout=120)


def left_behind(folder):
    pids = (folder / "pids").read_text().split()
    for _ in range(200):
        states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True, text=True).stdout
        if not (living := [state for state in states.split() if not state.startswith("Z")]):
            break
        time.sleep(0.05)
    return living


def test_a_match_is_played_recorded_saved_and_resumed():
    whole = json.loads(run("run", "race.yaml", "--json", "--record", "race.btr").stdout)
    assert (whole["winner"], whole["sides"]["red"]["at"]) == ("red", 10)
    recording = Recording("race.btr")
    assert recording.terrain == ["   #"] and [piece.x for piece in recording.turns[1].pieces] == [1, 2]
    run("run", "race.yaml", "--ticks", "3", "--save", "race.json")
    assert json.loads(run("run", "--resume", "race.json", "--json").stdout) == whole


def test_a_rejected_command_fails_in_the_tree():
    worlds.use_program(COMMAND)
    with worlds.start_match(bt.matches.load_setup("race.yaml").with_constants({"PACE": 6})) as match:
        assert match.step().rejected[0].reason == "too fast"
        match.step()
        assert "too fast" in str(match.agents["blue"].why("command run"))


def test_a_sweep_does_not_mix_builds(tmp_path):
    sweep = ["sweep", "race.yaml", "--set", "PACE=1,3", "--seeds", "2", "--workers", "1", "-o", "race.csv"]
    assert run(*sweep).returncode == 0
    rows = (tmp_path / "race.csv").read_text()
    assert (rows.count(",win,"), rows.count(",loss,")) == (2, 2)
    assert "Resuming" in run(*sweep).stderr
    (tmp_path / "rules.dll").write_text("rebuilt")
    assert "--overwrite" in run(*sweep).stderr and (tmp_path / "race.csv").read_text() == rows


def test_only_the_command_line_names_the_program(tmp_path):
    (tmp_path / "race.yaml").write_text(MATCH + "\nsettings: {program: touch ran, command: touch ran}")
    assert run("check", "race.yaml", program=()).returncode == 0
    assert "--program" in run("run", "race.yaml", program=()).stderr and not (tmp_path / "ran").exists()
    assert "cannot start" in run("run", "race.yaml", program=("--program", "./nothing")).stderr


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", r"ended without answering 'end_turn' \(exit status 3\)"),
        ("stall", "did not answer 'end_turn' in 3 s"),
        ("Engine v4", "must go to standard error"),
        ('{"now": 1, "winer": "red"}', "unknown field `winer`"),
        ('{"now": 1, "winner": "green"}', "not a side"),
        ('{"error": "out of cheese"}', "refused 'end_turn': out of cheese"),
    ],
)
def test_a_fault_ends_the_match_and_all_its_processes(tmp_path, fault, message):
    worlds.use_program(COMMAND, stall=3 if fault == "stall" else 60)
    setup = bt.matches.load_setup("race.yaml").with_settings({"fault": fault})
    with worlds.start_match(setup) as match, pytest.raises(bt.Error, match=message) as caught:
        match.play()
    assert "the last words" in str(caught.value) and not left_behind(tmp_path)


def test_a_stalled_game_ends_with_a_killed_bt(tmp_path):
    words = [sys.executable, "-m", "bt", "run", "race.yaml", "--setting", "fault=stall", "--program", COMMAND]
    with subprocess.Popen(words) as process:
        while process.poll() is None and not (tmp_path / "pids").exists():
            time.sleep(0.05)
        os.kill(process.pid, signal.SIGKILL)
    assert not left_behind(tmp_path)
