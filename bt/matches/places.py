"""Where a match's files say something. A setup is plain data, so they are read again when a mistake must be shown."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from bt.errors import Error, Problem, TreeError, unknown
from bt.hints import suggest
from bt.language.data import DataReader
from bt.language.document import Item, Mapping, Scalar
from bt.language.parser import parse
from bt.language.problems import Problems
from bt.language.source import is_file, read_source
from bt.matches.reloading import short_path
from bt.matches.setup import Setup


def entries(setup: Setup, *path: str) -> Iterator[tuple[Scalar, Item]]:
    """The keys and values at that path, the last file's first. `*` stands for any key."""
    for file in filter(is_file, map(Path, reversed(setup.files))):
        yield from _below(parse(read_source(short_path(file)), Problems()), path)


def _below(item: Item, path: tuple[str, ...]) -> Iterator[tuple[Scalar, Item]]:
    if isinstance(item, Mapping):
        for name, value in item.values.items():
            if path[0] in (name, "*"):
                yield from _below(value, path[1:]) if path[1:] else [(item.keys[name], value)]


def of_side(setup: Setup, side: str, *path: str) -> list[tuple[Scalar, Item]]:
    """The side's own entries first, and then those that it may have from one that it is `like`."""
    return [*entries(setup, "*", side, *path), *entries(setup, "*", "*", *path)]


def unknown_key(setup: Setup, lead: str, name: str, known: Iterable[str], at: Iterable[tuple[Scalar, Item]]) -> Error:
    """The error for an unknown name: at its line, unless it came from elsewhere than a file."""
    for key, _ in at:
        return TreeError([Problem(key.place, f"{lead} '{name}'", suggest(name, known))])
    return unknown(f"{setup.name}: {lead}", name, known)


def bad_value(setup: Setup, message: str, value: object, at: Iterable[tuple[Scalar, Item]]) -> Error:
    """Likewise, at the first of those entries that has this value."""
    for _, item in at:
        if repr(DataReader(Problems()).read(item)) == repr(value):
            return TreeError([Problem(item.place, message)])
    return Error(f"{setup.name}: {message}")
