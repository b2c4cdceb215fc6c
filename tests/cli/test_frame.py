import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import bt.runtime.tree
from bt.cli import COMMANDS, main


def test_help_lists_every_command_without_importing_one():
    script = "import sys; from bt.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert all(f"\n  {name} " in out for name in COMMANDS)
    assert "bt.cli.commands." not in out and "bt.runtime" not in out


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    result = CliRunner().invoke(main, [name, "-h"])
    assert result.exit_code == 0 and f" {name} [OPTIONS]" in result.stdout


def test_a_mistyped_command_gets_the_nearest():
    result = CliRunner().invoke(main, ["rnu"])
    assert result.exit_code == 2 and "'run'" in result.stderr


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (bt.Error("[b]bad :smile: \x1b[2J"), 1, "[b]bad :smile: \\x1b[2J\n"),
        (PermissionError(13, "Permission denied", "x.yaml"), 1, "x.yaml: Permission denied\n"),
        (KeyboardInterrupt, 130, "Interrupted.\n"),
    ],
)
def test_errors_become_plain_messages(monkeypatch, error, status, message):
    def load(*args, **kwargs):
        raise error

    monkeypatch.setattr(bt.runtime.tree, "load", load)
    result = CliRunner().invoke(main, ["tick", "x.yaml"])
    assert (result.exit_code, result.stderr) == (status, message)


def test_a_broken_plugin_is_shown_at_its_line(tmp_path):
    (plugin := tmp_path / "broken_plugin.py").write_text("\n1 / 0")
    result = CliRunner().invoke(main, ["tick", "x.yaml", "--plugin", str(plugin)])
    assert result.exit_code == 1 and "broken_plugin.py:2: " in result.stderr and "ZeroDivisionError" in result.stderr


def test_any_script_survives_a_cp1252_stream_and_a_closed_pipe_is_quiet(tmp_path):
    (tree := tmp_path / "t.yaml").write_text("root: {name: 工兵 é, wait: 1}", encoding="utf-8")
    command, environment = [sys.executable, "-m", "bt", "tick", tree], os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, capture_output=True, env=environment, check=True)
    assert b"\\u5de5\\u5175 \xe9" in done.stdout
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert not done.stderr


def test_a_crash_in_a_plugins_world_shows_only_its_own_frames(write):
    world = """
        from bt.worlds import register_world

        def unbuilt(sides, seed):
            return {}["quarry"]

        register_world("unbuilt", unbuilt)
    """
    match = write("world: unbuilt\nsides: {ants: {roles: {truck: semperfi}}}", "match.yaml")
    result = CliRunner().invoke(main, ["run", str(match), "--plugin", str(write(world, "unbuilt_world.py"))])
    assert result.exit_code == 1 and result.stderr.count("  File ") == 1
    assert 'unbuilt_world.py", line 4' in result.stderr and result.stderr.endswith("KeyError: 'quarry'\n")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "textual", None)
    result = CliRunner().invoke(main, ["debug", "skirmish"])
    assert result.exit_code == 1 and 'pip install "bt-ladders[debug]"' in result.stderr


def test_a_file_named_without_its_ending_is_suggested(write, tmp_path, monkeypatch):
    write("root: {wait: 1}", "bee.yaml")
    monkeypatch.chdir(tmp_path)
    assert "did you mean 'bee.yaml'?" in CliRunner().invoke(main, ["tick", "bee"]).stderr


@pytest.mark.parametrize("name", ["why", "smells", "scenario", "debug", "render", "diff"])
def test_each_command_that_opens_a_recording_takes_plugins(name):
    assert "--plugin" in CliRunner().invoke(main, [name, "-h"]).stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run semperfi", "semperfi is a tree, not a match; try:  bt tick semperfi"),
        ("run game.btr", "game.btr is a recording, not a match; try:  bt debug game.btr"),
        ("tick skirmish", "skirmish is a match, not a tree; try:  bt run skirmish"),
        ("serve duel.yaml", "duel.yaml is a match, not a tree"),
        ("diff semperfi duel.yaml", "duel.yaml is a match, not a tree"),
        ("run broken.yaml", "broken.yaml:"),
    ],
)
def test_a_file_of_another_sort_is_sent_to_its_command(write, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    write("extends: skirmish\nticks: 5", "duel.yaml")
    write("world: [", "broken.yaml")
    bt.start_recording("game.btr").close()
    result = CliRunner().invoke(main, words.split())
    assert result.exit_code == 1 and result.stderr.startswith(message)
