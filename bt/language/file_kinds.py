"""Finding the files that a path stands for, and telling what each is."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import Literal

from bt.errors import TreeError
from bt.language.document import Item, Mapping, Scalar
from bt.language.files import TOP_LEVEL, gather, open_from_disk
from bt.language.parser import parse
from bt.language.paths import on_disk
from bt.language.problems import Problems
from bt.language.source import SHIPPED, locate, read_source

Sort = Literal["tree", "library", "match", "scenarios", "foreign"]
"""A library has no root: it is written to be included. A foreign file is some other program's YAML."""

_MATCH_KEYS = {"flavours", "settings", "ticks", "seed"}
_SHARED_KEYS = {"name", "about", "extends", "tune"}
"""With only these, a file is of the same sort as the one that it extends."""
_LONGEST_CHAIN = 20
_NOT_OURS = {"node_modules", "venv", "site-packages", "__pycache__"}


def is_scenario_file(path: Path) -> bool:
    return path.name.endswith((".test.yaml", ".test.yml"))


def tested_by(scenarios: Path) -> Path:
    """NAME.yaml, for NAME.test.yaml or NAME.anything.test.yaml."""
    stem = scenarios.name.rsplit(".", 2)[0]
    names = [name + ending for name in (stem, stem.rpartition(".")[0]) for ending in (".yaml", ".yml") if name]
    choices = [scenarios.with_name(name) for name in names or ["tree.yaml"]]
    return next((path for path in choices if path != scenarios and path.is_file()), choices[0])


def scenario_files(path: Path) -> list[Path]:
    """Those in a folder, those beside a tree, or the file itself."""
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on overlong names
        return list(filter(is_scenario_file, yaml_files(path)))
    if sort_of(path) == "scenarios" or not os.path.isfile(path):  # noqa: PTH113
        return [path]
    return sorted(other for other in path.parent.iterdir() if is_scenario_file(other) and tested_by(other) == path)


def find(name: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """A file or folder of the user's or, failing that, a shipped tree, match or folder of that name."""
    choices = (folder / name, locate(name, folder), SHIPPED / "matches" / f"{name}.yaml", SHIPPED / name)
    return next((path for path in choices if os.path.exists(path)), folder / name)  # noqa: PTH110 - overlong names


def yaml_files(folder: Path, also: tuple[str, ...] = ()) -> Iterator[Path]:
    """With the files that have one of the other endings."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _NOT_OURS and not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if _is_yaml(name) or name.endswith(also))


def sort_of(path: Path, depth: int = 0, document: Item | None = None) -> Sort:
    """A file that cannot be read counts as a tree, so that the loader says what is wrong with it."""
    if is_scenario_file(path):
        return "scenarios"
    try:
        document = document or parse(read_source(path), Problems())
    except TreeError:
        return "tree"
    keys = set(document.keys) if isinstance(document, Mapping) else set()
    if "root" in keys:
        return "tree"
    if "scenarios" in keys:
        return "scenarios"
    if keys & {"world", "sides"}:
        return "match"
    if isinstance(document, Mapping) and (base := document.values.get("extends")):
        if keys <= _SHARED_KEYS and isinstance(base, Scalar) and depth < _LONGEST_CHAIN:
            extended = find(on_disk(base.text, path.parent), path.parent)
            return "match" if sort_of(extended, depth + 1) == "match" else "tree"
        return "match" if keys & _MATCH_KEYS else "tree"
    return "library" if keys & TOP_LEVEL.keys() - {"name", "about"} else "foreign"


def neighbours(path: Path) -> list[Path]:
    """The YAML files beside it, one folder down and one folder up."""
    above = Path(os.path.normpath(path.parent / ".."))
    found = [*path.parent.glob("*"), *path.parent.glob("[!.]*/*"), *above.glob("*")]
    return sorted(other for other in found if _is_yaml(other.name) and other != path)


class Includes:
    """Which files include which. Each is read only once, so it is for one look at files that do not change."""

    def __init__(self) -> None:
        self._source, self._included = cache(read_source), cache(self._files_of)

    def users(self, library: Path, candidates: Iterable[Path]) -> list[Path]:
        """Those of the candidates that include it by name."""
        found, real = [], library.resolve()
        for path in filterfalse(is_scenario_file, candidates):
            with suppress(TreeError):
                if library.stem.casefold() in self._source(path).text.casefold() and real in self._included(path):
                    found.append(path)
        return found

    def _files_of(self, path: Path) -> list[Path | None]:
        return [file.source.path for file in gather(self._source(path), open_from_disk, Problems())[:-1]]


def _is_yaml(name: str) -> bool:
    return name.endswith((".yaml", ".yml")) and not name.startswith(".")
