"""Taking a user's plugins to workers that may not have their files."""

import hashlib
import os
import shutil
import sys
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from bt.errors import Error
from bt.matches import plugins
from bt.matches.reloading import short_path
from bt.worlds import program_in_use, use_program
from bt.worlds.program.process import STALL_SECONDS, Program

_CODE = (".dll", ".so", ".dylib", ".exe", ".pck", ".pak", ".jar", ".wasm", ".js", ".mjs", ".cjs", ".lua", ".gd", ".py")


@dataclass
class Plugin:
    name: str
    """As `--plugin` takes it."""
    files: dict[str, bytes]
    """It and the neighbours that it imported, by path from its folder. None, if it is an installed module."""
    folder: Path | None = None
    """Where those were unpacked."""

    @cached_property
    def digest(self) -> str:
        return digest_of(sorted(self.files.items()) or self.name)

    @property
    def words(self) -> list[str]:
        """As a command line gives it."""
        return ["--plugin", self.name]

    @property
    def modules(self) -> set[str]:
        """The top-level names of its files."""
        return {name.partition("/")[0].removesuffix(".py") for name in self.files}

    def unpacked(self, folder: Path) -> Self:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        name = str(folder / Path(self.name).name) if self.name.endswith(".py") else self.name
        return replace(self, name=name, folder=folder)

    def load(self) -> None:
        if self.folder:
            sys.path.insert(0, str(self.folder))
        plugins.load_plugin(self.name)
        if (path := Path(self.name)).suffix == ".py" and path.read_bytes() != self.files[path.name]:
            raise Error(f"{self.name} has changed since the sweep began")


@dataclass
class ProgramPlugin(Plugin):
    """The world's program, whose command is its name. Each worker's machine must have it."""

    stall: float = STALL_SECONDS
    build: str = ""

    @property
    def digest(self) -> str:
        return digest_of((self.name, self.build))

    @property
    def words(self) -> list[str]:
        return ["--program", self.name, *(["--stall", f"{self.stall:g}"] if self.stall != STALL_SECONDS else [])]

    def unpacked(self, folder: Path) -> Self:
        return self

    def load(self) -> None:
        use_program(self.name, self.stall)


def _build(program: Program) -> str:
    """It changes with the files that the command names, and with the code in and under their folders."""
    named = [Path(word) for word in program.words if os.path.isfile(word)]  # noqa: PTH113
    files = [*named, Path(shutil.which(program.words[0]) or os.devnull)]
    for folder in {file.parent for file in named}:
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith((".", "__"))]
            files += [Path(parent, name) for name in names if name.endswith(_CODE)]
    stats = ((file, file.stat()) for file in files if file.is_file())
    return digest_of(sorted((str(file), stat.st_size, stat.st_mtime_ns) for file, stat in stats))


def digest_of(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def loaded_plugins() -> list[Plugin]:
    found: list[Plugin] = []
    if program := program_in_use():
        found.append(ProgramPlugin(program.command, {}, None, program.stall, _build(program)))
    for name in plugins.loaded:
        if name.endswith(".py"):
            path = Path(name)
            found.append(Plugin(str(short_path(path)), _read(path.parent) | {path.name: path.read_bytes()}))
        else:
            found.append(Plugin(name, _read(Path.cwd())))
    return found


def _read(folder: Path) -> dict[str, bytes]:
    """The modules imported from it, by path. Neither `bt` nor a virtual environment inside it counts."""
    found = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.startswith(str(folder)) and name.partition(".")[0] != "bt":
            stem = folder.joinpath(*name.split("."))
            if (path := Path(file)) in (stem.with_suffix(".py"), stem / "__init__.py"):
                found[path.relative_to(folder).as_posix()] = path.read_bytes()
    return found
