"""The text of a file, and finding files."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import yaml

from bt.errors import Place, Problem, TreeError
from bt.hints import suggest
from bt.language import limits

_PACKAGE = Path(__file__).resolve().parent.parent
SHIPPED = _PACKAGE / "trees" if (_PACKAGE / "trees").is_dir() else _PACKAGE.parent / "trees"
"""The shipped trees: inside the package in a wheel, beside it in a checkout."""

_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")  # as YAML counts lines

UNSAVED: ContextVar[Mapping[Path, str]] = ContextVar("unsaved")
"""Where an editor sets it, the texts to read in place of what is on disk, by real path."""


class UnquotedPlace(Place):
    """In a file of which errors must show nothing."""

    __slots__ = ()


@dataclass(eq=False)
class Source:
    name: str
    """What messages call it."""
    text: str
    path: Path | None = None
    links: dict[str, str] = field(default_factory=dict)
    """For each path that it includes or extends, as written, the name of that source."""
    quotable: bool = True
    """A stranger's tree can name any file of the user's, so errors show only those that are ours by their real name."""

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in _LINE_BREAK.finditer(self.text))]

    def offset(self, line: int, column: int) -> int:
        """The index in the text. A position past the end of its line is at that end."""
        if line > len(self.lines):
            return len(self.text)
        return self.line_starts[line - 1] + min(column - 1, len(self.lines[line - 1]))

    def place(self, line: int = 1, column: int = 1) -> Place:
        if not self.quotable:
            return UnquotedPlace(self.name, line, column)
        return Place(self.name, line, column, self.lines[line - 1] if line <= len(self.lines) else "")


def is_file(path: Path) -> bool:
    """Also one that an editor has not saved yet."""
    return os.path.isfile(path) or _unsaved(path) is not None  # noqa: PTH113 - Path.is_file raises on overlong names


def _unsaved(path: Path) -> str | None:
    texts = UNSAVED.get(None)
    return texts.get(Path(os.path.realpath(path))) if texts and "\0" not in str(path) else None


def locate(name: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """The file of that name in the folder or, failing that, the shipped tree of that name."""
    own = folder / name
    shipped = (SHIPPED / name, SHIPPED / f"{os.fspath(name)}.yaml")
    return Path(next((path for path in (own, *shipped) if is_file(path)), own))


def name_from(folder: Path, path: Path, shipped: Path = SHIPPED) -> str:
    """What a file in the folder must write to reach the path: the inverse of `locate`.

    A shipped file goes by name, which holds wherever bt is installed, unless one of the user's would be taken for it.
    """
    if path.is_relative_to(shipped):
        name = path.relative_to(shipped).as_posix().removesuffix(".yaml")
        if not (folder / name).is_file():
            return name
    with suppress(ValueError):  # on another drive
        path = Path(os.path.relpath(path, folder))
    return path.as_posix()


def read_source(
    path: Path,
    asked_at: Place | None = None,
    most: int = limits.FILE_BYTES,
    endings: tuple[str, ...] = (".yaml", ".yml"),
) -> Source:
    """Read a text file of up to `most` bytes, or raise `TreeError`. Only one of the `endings` lets errors quote it."""
    shipped = path.is_absolute() and path.is_relative_to(SHIPPED)
    name = os.path.normpath(path.relative_to(SHIPPED.parent) if shipped else path)
    start = Place(name, 1, 1)
    if (unsaved := _unsaved(path)) is not None:
        return Source(name, unsaved, real := path.resolve(), quotable=real.suffix.lower() in endings)
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on overlong names
        near = [other.name for other in path.parent.glob("*.y*ml")] if os.path.isdir(path.parent) else []  # noqa: PTH112
        hint = suggest(path.name, near + [other.stem for other in SHIPPED.glob("*.yaml") if "." not in other.stem])
        raise TreeError([Problem(asked_at or start, f"there is no file '{name}'", hint)])
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
        if len(data) > most:
            raise TreeError([Problem(start, f"the file is over the limit of {most:,} bytes")])
        text = yaml.reader.Reader(data).buffer[:-1]
    except OSError as error:
        raise TreeError([Problem(asked_at or start, f"cannot read '{name}': {error.strerror}")]) from None
    except yaml.reader.ReaderError as error:
        place = Place(name, data.count(b"\n", 0, error.position) + 1, 1)
        message = f"the file is not plain Unicode text (it holds code {error.character:#04x})"
        raise TreeError([Problem(place, message, "save this file as UTF-8")]) from None
    real = path.resolve()
    return Source(name, text.removeprefix("\ufeff"), real, quotable=real.suffix.lower() in endings)
