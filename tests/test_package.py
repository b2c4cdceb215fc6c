import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

import bt

ROOT = Path(__file__).parent.parent


def test_the_wheel_plays_away_from_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        assert {"bt/py.typed", "bt/__init__.pyi", "bt/trees/semperfi.yaml"} <= set(archive.namelist())

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True).stdout

    assert run("-c", "import bt; print(bt.load('semperfi').files[-1])").startswith(str(tmp_path / "site"))
    assert json.loads(run("-m", "bt", "run", "skirmish", "--ticks", "5", "--json"))["ticks"] == 5


def test_every_public_name_exists():
    assert all(getattr(bt, name).__name__ == name for name in bt.__all__)
