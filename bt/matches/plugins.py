"""Running a user's own code. Only a name that the user typed may come here, never one read from a file."""

import sys
import traceback
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from bt.errors import Error

loaded: list[str] = []
"""The plugins of this process, in a form that a worker process can load too."""


def load_plugin(name: str) -> None:
    """Import a module or a `.py` file, once, so that it can register worlds, kinds, functions and actions."""
    is_file = name.endswith(".py")
    if is_file:
        name = str(Path(name).resolve())
    if name in loaded:
        return
    # As under `python game.py` and `python -m game`, a plugin can import its neighbours.
    sys.path.append(str(Path(name).parent if is_file else Path.cwd()))
    try:
        _import_file(Path(name)) if is_file else import_module(name)
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users(frame.filename)]
        place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
        raise Error(f"{place}cannot load the plugin {name}: {type(error).__name__}: {error}") from error
    loaded.append(name)


def _import_file(path: Path) -> None:
    spec = spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)


def _is_users(filename: str) -> bool:
    return not ("importlib" in filename or Path(filename).is_relative_to(Path(__file__).parents[1]))
