"""A project's files as an editor has them, with the texts that are not saved yet."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from collections.abc import Mapping as Table
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import yaml

from bt.checks.checking import check
from bt.editing import layout
from bt.editing.mending import mend
from bt.editing.splices import Changes, apply, whole_word
from bt.errors import Place, Problem, TreeError
from bt.hints import nearest
from bt.language.definition import Definition, Node
from bt.language.document import Item, Mapping, Position, Scalar, Wording, is_empty
from bt.language.expressions.scope import Checked
from bt.language.file_kinds import Includes, Sort, neighbours, sort_of, yaml_files
from bt.language.files import TOP_LEVEL, open_from_disk, references
from bt.language.loader import read_tree
from bt.language.parser import parse
from bt.language.paths import on_disk
from bt.language.problems import Problems
from bt.language.source import SHIPPED, UNSAVED, Source, locate, read_source
from bt.language.subtrees import Subtrees
from bt.matches.files import MATCH
from bt.runtime.registry import vocabulary
from bt.scenarios.suite import FILE


class Span(NamedTuple):
    """A range of a file's text, in characters."""

    path: Path
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Survey:
    """What the loader made of a tree, mistakes and all."""

    definition: Definition
    subtrees: Subtrees
    nodes: list[Node]
    """Also those of subtrees that nothing uses."""
    checked: list[Checked]

    def nodes_at(self, path: Path, item: Item | None) -> list[Node]:
        """One for each use of the node that is written as that item of the file."""
        here = (path, item.line, item.column) if isinstance(item, Mapping) else None
        return [one for one in self.nodes if (one.written.source.path, one.written.line, one.written.column) == here]


@dataclass(eq=False)
class Workspace:
    """It reads each file once, so make a new one whenever a file may have changed. Paths are real and absolute."""

    folders: Iterable[Path] = ()
    unsaved: Table[Path, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._sources: dict[Path, Source] = {}
        self._documents: dict[Path, Item] = {}
        self._sorts: dict[Path, Sort] = {}
        self._surveys: dict[Path, Survey | None] = {}
        self._files: dict[Path, list[Path]] = {}
        self._includes = Includes()

    def changed(self, changes: Changes) -> "Workspace":
        texts = {path: apply(self.source(path).text, splices) for path, splices in changes.items()}
        return Workspace(self.folders, {**self.unsaved, **texts})

    @contextmanager
    def reading(self, *, mended: bool = True) -> Iterator[None]:
        """Within this, the loader reads the unsaved texts."""
        token = UNSAVED.set(self._mended if mended else self.unsaved)
        try:
            yield
        finally:
            UNSAVED.reset(token)

    @cached_property
    def _mended(self) -> dict[Path, str]:
        return {path: mend(text) if path.suffix.lower() != ".csv" else text for path, text in self.unsaved.items()}

    def files(self, near: Path) -> list[Path]:
        """The YAML files of the folders, or those around a file that is in none of them."""
        if near not in self._files:
            found = [path for folder in self.folders for path in yaml_files(folder)]
            if not any(near.is_relative_to(folder) for folder in self.folders):
                found += neighbours(near)
            self._files[near] = list(dict.fromkeys([near, *self.unsaved, *map(real, found)]))
        return self._files[near]

    def source(self, path: Path) -> Source:
        """As it is typed. A file that cannot be read is empty."""
        if path not in self._sources:
            try:
                with self.reading(mended=False):
                    self._sources[path] = read_source(path)
            except TreeError:
                self._sources[path] = Source(str(path), "", path)
        return self._sources[path]

    def document(self, path: Path) -> Item:
        """Of the mended text, whose lines and columns are those of the text as typed."""
        if path not in self._documents:
            source = Source(str(path), mend(self.source(path).text), path)
            try:
                self._documents[path] = parse(source, Problems(None))
            except TreeError:
                self._documents[path] = Scalar(source, 1, 1, 1, "")
        return self._documents[path]

    def located(self, written: Item, path: Path) -> Path:
        """The file that is named there, in the file at the path."""
        name = on_disk(layout.text_of(written), path.parent)
        with self.reading():
            return real(locate(name, path.parent))

    def references(self, path: Path) -> dict[Scalar, Path]:
        """What the file includes or extends."""
        top = self.document(path)
        written = references(top, Problems(None)) if isinstance(top, Mapping) else []
        return {one: self.located(one, path) for _, one in written}

    def holds(self, path: Path, word: str) -> bool:
        return bool(whole_word(word).search(self.source(path).text))

    def extent(self, item: Item) -> Span:
        return self._span(item, (item.line, item.column), item.end or (item.line, item.column))

    def within(self, wording: Wording, start: int, end: int) -> Span:
        """Where a range of an expression's text is written."""
        first, last = wording.place(start), wording.place(end - 1)
        return self._span(wording.item, (first.line, first.column), (last.line, last.column + 1))

    def _span(self, item: Item, start: Position, end: Position) -> Span:
        source = self.source(path := item.source.path or Path(item.source.name))
        return Span(path, source.offset(*start), source.offset(*end))

    def address(self, path: Path, offset: int) -> layout.Address:
        starts, top = self.source(path).line_starts, self.document(path)
        line = bisect_right(starts, offset)
        return layout.address_of(top, top.source.offset(line, offset - starts[line - 1] + 1))

    def node_address(self, path: Path, offset: int) -> layout.Address:
        """Of the innermost node around the offset; empty if there is none."""
        address, top, surveys = self.address(path, offset), self.document(path), [*self.surveys(path, 1)]
        while address and not any(one.nodes_at(path, layout.item_at(top, address)) for one in surveys):
            address = address[:-1]
        return address

    def sort(self, path: Path) -> Sort:
        if path not in self._sorts:
            self._sorts[path] = self._sort(path)
        return self._sorts[path]

    def _sort(self, path: Path) -> Sort:
        """Stricter than `bt check`, which is asked about a file: many programs have an `include` or `inputs`."""
        if not isinstance(top := self.document(path), Mapping) or path.name.startswith("."):
            return "foreign"
        with self.reading():
            sort = sort_of(path, document=top)
        root = top.values.get("root")
        if isinstance(root, Mapping) and not vocabulary().kinds.keys().isdisjoint(root.keys):
            return sort
        known = {"match": MATCH, "scenarios": FILE}.get(sort, TOP_LEVEL)
        telling = top.keys.keys() - {"name", "about"}
        ours = [key for key in telling if key in known]
        strangers = [key for key in telling if key not in known and not _is_slip(key, top, known)]
        return sort if len(ours) > len(strangers) else "foreign"

    def users(self, path: Path) -> Iterator[Path]:
        """The files that include or extend it."""
        for file in self.files(path):
            with self.reading():
                found = self._includes.users(path, [file])
            yield from found

    def problems(self, *paths: Path) -> list[Problem]:
        """What `bt check` would say if everything were saved. Some may be in the files that these use."""
        ours = [one for path in paths if self.sort(path) != "foreign" for one in self._wholes(path)]
        with self.reading(mended=False):
            return check(ours).problems

    def _wholes(self, path: Path) -> Iterator[Path]:
        """A library is read as part of each of its users."""
        users = self.users(path) if self.sort(path) == "library" else iter(())
        yield next(users, path)
        yield from users

    def path_of(self, place: Place) -> Path:
        """Messages name a shipped file from the folder above the shipped trees."""
        own, shipped = real(place.file), SHIPPED.parent / place.file
        there = self.source(own).place(place.line, place.column).source_line == place.source_line
        return own if there or not os.path.isfile(shipped) else shipped.resolve()  # noqa: PTH113 - overlong names

    def survey(self, path: Path) -> Survey | None:
        """None only for a tree past a limit, or whose files include each other."""
        if path not in self._surveys:
            checked: list[Checked] = []
            try:
                source, words = self._as_tree(path), vocabulary(checking=True)
                definition, subtrees, unused = read_tree(source, self._open, words, {}, Problems(None), checked)
                self._surveys[path] = Survey(definition, subtrees, [*definition.nodes, *unused], checked)
            except TreeError:
                self._surveys[path] = None
        return self._surveys[path]

    def surveys(self, path: Path, most: int | None = None) -> Iterator[Survey]:
        """Of the tree in this file or, for a library, of those that include it. Other files have none."""
        wholes = self._wholes(path) if self.sort(path) in ("tree", "library") else ()
        return islice(filter(None, map(self.survey, wholes)), most)

    def _as_tree(self, path: Path) -> Source:
        return Source(str(path), _as_mapping(self.source(path).text), path)

    def _open(self, asker: Source, written: str, place: Place) -> Source:
        try:
            with self.reading():
                found = open_from_disk(asker, written, place)
        except TreeError:
            return Source(written, "{}")
        return self._as_tree(found.path) if found.path and found.quotable else Source(written, "{}")


def real(path: str | Path) -> Path:
    """Unlike `Path.resolve`, it takes a loop of links, and whatever name is being typed."""
    return Path(os.path.realpath(os.fspath(path).replace("\0", "")))


def _as_mapping(text: str) -> str:
    """The mended text, unless it holds something else than keys."""
    events = yaml.parse(text := mend(text), yaml.CBaseLoader)
    first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    return text if isinstance(first, yaml.MappingStartEvent) else "{}"


def _is_slip(key: str, top: Mapping, known: Iterable[str]) -> bool:
    """Half typed, or misspelt."""
    return is_empty(top.values[key]) or any(abs(len(one) - len(key)) < 2 for one in nearest(key, known, 1))
