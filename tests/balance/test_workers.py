"""Real processes, and a real Dask cluster on loopback."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

SWEEP = "bt", "sweep", "match.yaml", "--plugin", "game.py", "--set", "ANGLE=10,20", "--seeds", "6"
posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def held():
    """Matches from seed 3 on wait until the file `gate` exists."""
    return "--setting", f"diary={Path('diary').absolute()}", "--setting", f"gate={Path('gate').absolute()}"


def finish(process, status=0):
    output = process.communicate(timeout=180)[0]
    assert process.returncode == status and "Traceback" not in output, output
    return output


@posix
def test_a_sweep_outlives_kills_and_interruptions(start, rows, diary, wait_until):
    sweep = start(*SWEEP, *held(), "--workers", "2")
    wait_until(lambda: len(rows()) == 6 and len(diary()) == 8)
    sweep.kill()
    finish(sweep, -signal.SIGKILL)  # its output closes only once its workers have gone too

    sweep = start(*SWEEP, *held(), "--workers", "1", start_new_session=True)
    wait_until(lambda: len(diary()) == 9)
    os.killpg(sweep.pid, signal.SIGINT)
    assert "sweep.csv has 6 matches. Run the command again" in finish(sweep, 130)

    sweep = start(*SWEEP, *held(), "--workers", "2")
    wait_until(lambda: len(diary()) == 11)
    os.kill(diary()[-1][0], signal.SIGKILL)
    Path("gate").touch()
    finish(sweep)
    assert sorted(seed for _, seed in diary() if seed < 3) == [0, 0, 1, 1, 2, 2]

    finish(start(*SWEEP, *held(), "--workers", "1", "-o", "unbroken.csv"))
    assert Path("sweep.csv").read_bytes() == Path("unbroken.csv").read_bytes() and len(rows()) == 12

    Path("game.py").write_text(Path("game.py").read_text().replace("uniform(0,", "uniform(1,"))
    assert "from another sweep" in finish(start(*SWEEP, *held()), 1)


def test_a_match_that_ends_its_process_harms_no_other(start, rows):
    finish(start(*SWEEP[:5], "--seeds", "4", "--setting", "trouble=exit", "--workers", "2"))
    assert [row["error"] for row in rows()] == ["", "the process playing it died twice (exit status 3)", "", ""]


@posix
def test_a_cluster_loses_a_worker_and_no_row(start, rows, diary, wait_until):
    pytest.importorskip("distributed")
    Path("far").mkdir()
    away = {"cwd": "far", "stdout": subprocess.DEVNULL}
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    scheduler = start("distributed.cli.dask_scheduler", *local, "--port", "0", "--scheduler-file", "s.json", **away)
    wait_until(lambda: (file := Path("far/s.json")).exists() and file.read_text().endswith("}"))
    address = json.loads(Path("far/s.json").read_text())["address"]
    for _ in range(2):
        start("distributed.cli.dask_worker", address, *local, "--nthreads", "1", "--no-nanny", **away)
    Path("rules.py").write_text(Path("game.py").read_text())
    Path("game.py").write_text("import rules")

    sweep = start(*SWEEP, *held(), "--scheduler", address)
    wait_until(lambda: any(seed >= 3 for _, seed in diary()))
    files = {path: path.read_text() for path in map(Path, ("game.py", "rules.py", "thrower.yaml", "match.yaml"))}
    for path in files:
        path.unlink()
    os.kill(next(pid for pid, seed in diary() if seed >= 3), signal.SIGKILL)
    Path("gate").touch()
    finish(sweep)
    for path, text in files.items():
        path.write_text(text)
    finish(start(*SWEEP, *held(), "--workers", "1", "-o", "local.csv"))
    assert Path("sweep.csv").read_bytes() == Path("local.csv").read_bytes() and len(rows()) == 12

    # The worker that is left takes up an edited plugin, and the scheduler's end is no match's result.
    Path("rules.py").write_text(Path("rules.py").read_text().replace('{"length":', '{"reach":'))
    Path("gate").unlink()
    sweep = start(*SWEEP, *held(), "--scheduler", address, "--overwrite")
    wait_until(lambda: "blue.reach" in rows()[0])
    scheduler.kill()
    assert f"the cluster at {address} failed" in finish(sweep, 1)
    assert not any(row["error"] for row in rows())


@pytest.mark.parametrize(
    ("module", "words", "extra"),
    [
        ("distributed", ["sweep", "--scheduler", "tcp://127.0.0.1:1"], "cluster"),
        ("optuna", ["tune"], "tune"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(bt, monkeypatch, module, words, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install "bt-ladders[{extra}]"' in bt(*words, "match.yaml").stderr


@pytest.mark.parametrize("address", ["foo://127.0.0.1:1", "127.0.0.1", "tcp://127.0.0.1:port"])
def test_a_malformed_address_is_refused(bt, address):
    pytest.importorskip("distributed")
    assert "as in tcp://host:8786" in bt("sweep", "match.yaml", "--scheduler", address).stderr
