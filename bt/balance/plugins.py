"""Taking a user's plugins to workers that may not have their files."""

import hashlib
import sys
import tempfile
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bt.matches import plugins
from bt.matches.reloading import short_path


@dataclass
class Plugin:
    name: str
    """As `--plugin` takes it."""
    files: dict[str, bytes]
    """It and the neighbours that it imported, by path from its folder. None, if it is an installed module."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(ascii(sorted(self.files.items()) or self.name).encode()).hexdigest()


def loaded_plugins() -> list[Plugin]:
    found = []
    for name in plugins.loaded:
        if name.endswith(".py"):
            path = Path(name)
            found.append(Plugin(str(short_path(path)), _read(path.parent) | {path.name: path.read_bytes()}))
        else:
            found.append(Plugin(name, _read(Path.cwd())))
    return found


def _read(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in _imported_from(folder).values()}


def _imported_from(folder: Path) -> dict[str, Path]:
    """By module. A virtual environment inside the folder does not count, and nor does `bt`."""
    found = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.startswith(str(folder)) and name.partition(".")[0] != "bt":
            stem = folder.joinpath(*name.split("."))
            if (path := Path(file)) in (stem.with_suffix(".py"), stem / "__init__.py"):
                found[name] = path
    return found


class _Unpacked:
    """A cluster's worker outlives a sweep, so it must drop an old version of a plugin for the new."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._plugins: list[Plugin] = []
        self._folders: list[tempfile.TemporaryDirectory[str]] = []

    def load(self, wanted: list[Plugin]) -> None:
        with self._lock:
            if wanted != self._plugins:
                self._drop()
                for plugin in wanted:
                    self._unpack(plugin)
                self._plugins = wanted

    def _unpack(self, plugin: Plugin) -> None:
        self._folders.append(tempfile.TemporaryDirectory(prefix="bt-plugin-"))
        folder = Path(self._folders[-1].name).resolve()
        for name, content in plugin.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        sys.path.insert(0, str(folder))
        plugins.load_plugin(str(folder / Path(plugin.name).name) if plugin.name.endswith(".py") else plugin.name)

    def _drop(self) -> None:
        for folder in self._folders:
            path = Path(folder.name).resolve()
            for name in _imported_from(path):
                del sys.modules[name]
            sys.path[:] = [entry for entry in sys.path if entry != str(path)]
            folder.cleanup()
        self._plugins, self._folders = [], []
        plugins.loaded.clear()


unpack_plugins = _Unpacked().load
