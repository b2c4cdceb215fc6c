"""Following `include` and `extends`, to gather a tree's declarations from all its files."""

import keyword
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from bt.errors import Place, TreeError
from bt.language import limits
from bt.language.comments import comment_on
from bt.language.cycles import order_or_cycles
from bt.language.document import Item, Items, Mapping, Scalar, Wording, as_mapping, as_text, check_keys, is_empty, plain
from bt.language.parser import parse
from bt.language.paths import on_disk
from bt.language.problems import Problems
from bt.language.source import Source, locate, read_source

SECTIONS = {
    "constants": "Tunable numbers, text, lists and tables.",
    "enums": "Named lists of members.",
    "types": "Records: named fields with their types.",
    "inputs": "What the tree reads from the view, with types.",
    "blackboard": "This agent's own memory, with starting values.",
    "team": "Memory shared by a side, with starting values.",
    "define": "Named expressions and functions, worked out at each use.",
    "commands": "The game's commands, each with its arguments and their types.",
    "invariants": "Named conditions on inputs and memory that hold after every tick, for `bt check --prove`.",
    "subtrees": "Named branches, called with `use`.",
}
TOP_LEVEL = {
    "name": "The tree's name.",
    "about": "A note for reviewers.",
    "include": "A file, or a list of files, whose declarations and subtrees this one takes.",
    "extends": "Another tree, in which this file replaces or adds declarations.",
    "role": "Who plays it, in a file that says what a game offers. A tree reads only the inputs of it that it uses.",
    **SECTIONS,
    "tune": "For `bt tune`, the values that each constant may take: `100 to 500`, `0 to 1 by 0.1` or a list.",
    "silence": "Warnings about declarations to leave out, as `code name: reason`.",
    "root": "The node that each tick starts from.",
}
_OWN_NAMESPACE = ("commands", "invariants", "subtrees")
_OF_THE_GAME = ("inputs", "commands", "enums", "types")
_SIGNATURE = re.compile(r"([^(]*?)\s*\(([^()]*)\)")
_PARAMETER = re.compile(r"([^\s,=][^,=]*)(?:=\s*([^,]*))?")

Opener = Callable[[Source, str, Place], Source]
"""Finds the source that another names, or raises `TreeError`."""


@dataclass(frozen=True, eq=False)
class Entry:
    """One declaration, not yet read."""

    section: str
    name: str
    parameters: tuple[str, ...] | None
    key: Scalar
    value: Item
    defaults: dict[str, Wording] = field(default_factory=dict)
    """For the parameters of a subtree that a call may leave out."""
    offered: bool = False
    """By a role's file. It gives way to any other declaration of the name."""

    @property
    def about(self) -> str:
        return comment_on(self.key)

    @property
    def slot(self) -> tuple[str, str]:
        return self.section if self.section in (*_OWN_NAMESPACE, "root") else "", self.name


@dataclass(eq=False)
class File:
    source: Source
    document: Mapping
    base: "File | None" = None
    includes: "list[File]" = field(default_factory=list)
    entries: dict[tuple[str, str], Entry] = field(default_factory=dict)
    """Its own declarations and those that it takes from other files."""
    offers: dict[tuple[str, str], Entry] = field(default_factory=dict)
    """Those from roles' files, even if they have given way."""

    def section(self, name: str) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.entries.values() if entry.section == name}


def open_from_disk(asker: Source, written: str, place: Place) -> Source:
    folder = Path(asker.name).parent
    if asker.path and folder.resolve() != asker.path.parent:
        folder = asker.path.parent
    return read_source(locate(on_disk(written, folder), folder), place)


def check_name(name: str, place: Place, problems: Problems) -> str:
    """The name as expressions will spell it."""
    if not name.isidentifier() or name.startswith("_"):
        problems.add(place, f"'{name}' cannot be a name", "use letters, digits and _, starting with a letter")
    elif keyword.iskeyword(name) or name in ("true", "false", "none", "now", "elapsed", "agent"):
        problems.add(place, f"'{name}' is a word of the language, so it cannot be declared", "choose another name")
    return unicodedata.normalize("NFKC", name)


def gather(main: Source, opener: Opener, problems: Problems) -> list[File]:
    """The tree's files, each after those that it uses, so the main one is last."""
    files = {main.path or main.name: _open(main, problems)}
    links: dict[File, dict[File, Place]] = {}
    waiting = list(files.values())
    for file in waiting:
        links[file] = {}
        for key, scalar in references(file.document, problems):
            try:
                source = opener(file.source, scalar.text, scalar.place)
            except TreeError as error:
                problems.stop(*error.problems[0][:3])
            if (identity := source.path or source.name) not in files:
                size = len(source.text) + sum(len(other.source.text) for other in waiting)
                if len(files) == limits.FILES or size > limits.FILE_BYTES:
                    most = f"{limits.FILES} files or {limits.FILE_BYTES:,} bytes"
                    problems.stop(scalar.place, f"the tree is over the limit of {most}")
                files[identity] = _open(source, problems)
                waiting.append(files[identity])
            other = files[identity]
            file.source.links[scalar.text], links[file][other] = other.source.name, scalar.place
            if key == "extends":
                file.base = other
            else:
                file.includes.append(other)
    ordered, cycles = order_or_cycles(links)
    for cycle in cycles:
        chain = " -> ".join(file.source.name for file in cycle)
        problems.stop(links[cycle[-2]][cycle[-1]], f"these files include or extend each other in a cycle: {chain}")
    for file in ordered:
        _merge(file, problems)
    return ordered


def _open(source: Source, problems: Problems) -> File:
    document = parse(source, problems)
    if not isinstance(document, Mapping):
        state = "is empty" if is_empty(document) else "must be lines of 'key: value'"
        problems.stop(document.place, f"the file {state}", "a tree needs at least 'root:' and a node under it")
    check_keys(document, list(TOP_LEVEL), "the file's top level", problems)
    return File(source, document)


def references(document: Mapping, problems: Problems) -> list[tuple[str, Scalar]]:
    """The paths that a file gives under `extends` and `include`, each with that key."""
    found = []
    for key in ("extends", "include"):
        if value := document.values.get(key):
            for item in value.items if key == "include" and isinstance(value, Items) else [value]:
                if as_text(item, f"a path under '{key}'", problems) and isinstance(item, Scalar):
                    found.append((key, item))
                elif isinstance(item, Scalar):
                    problems.add(item.place, f"'{key}' needs the path of a file")
    return found


def _merge(file: File, problems: Problems) -> None:
    inherited = {slot: one for slot, one in file.base.entries.items() if not one.offered} if file.base else {}
    written = _entries(file.document, problems)
    for other in [*file.includes, *([file.base] if file.base else [])]:
        file.offers |= other.offers
    if "role" in file.document.keys:
        file.offers |= {one.slot: replace(one, offered=True) for one in written if one.section in _OF_THE_GAME}
        written = [one for one in written if one.section not in _OF_THE_GAME]
    # A file that the base also includes must not undo what the base replaced.
    in_base = {entry.key.source for entry in inherited.values()}
    included = [
        entry
        for other in file.includes
        for entry in other.entries.values()
        if entry.section != "root" and not entry.offered and entry.key.source not in in_base
    ]
    own: dict[tuple[str, str], Entry] = {}
    for entry in included + written:
        first = own.setdefault(entry.slot, entry)
        if first is entry and (old := inherited.get(entry.slot)):
            swappable = old.section == entry.section or {old.section, entry.section} == {
                "constants",
                "define",
            }
            first = entry if swappable else old
        if first is not entry and not _say_the_same(first, entry):
            message = f"'{entry.name}' is already declared, under '{first.section}' at {first.key.place}"
            problems.add(entry.key.place, message, "rename one of the two")
    file.entries = file.offers | inherited | own


def _say_the_same(one: Entry, other: Entry) -> bool:
    """Two files may each declare what they need of the game, if they agree."""
    about_the_game = one.section == other.section and one.section in _OF_THE_GAME
    return about_the_game and one.key.source is not other.key.source and plain(one.value) == plain(other.value)


def _entries(document: Mapping, problems: Problems) -> list[Entry]:
    entries = []
    for section, value in document.values.items():
        if section == "root":
            entries.append(Entry("root", "root", None, document.keys["root"], value))
        elif section in SECTIONS and (mapping := as_mapping(value, f"'{section}'", problems)):
            entries += [_entry(section, key, mapping.values[key.text], problems) for key in mapping.keys.values()]
    return entries


def _entry(section: str, key: Scalar, value: Item, problems: Problems) -> Entry:
    name, defaults = key.text, {}
    parameters: tuple[str, ...] | None = None
    if section in ("define", "subtrees") and (found := _SIGNATURE.fullmatch(name)):
        name, words = found[1], list(_PARAMETER.finditer(key.text, *found.span(2)))
        written = (word[1] if section == "subtrees" else word[0] for word in words)
        parameters = tuple(check_name(one.strip(), key.place, problems) for one in written)
        for parameter, word in zip(parameters, words, strict=True):
            if word[2] is not None:
                defaults[parameter] = Wording(word[2].strip(), key, key.text, word.start(2))
        if len(set(parameters)) < len(parameters):
            problems.add(key.place, f"'{name}' has two parameters of the same name")
    if section not in _OWN_NAMESPACE:
        name = check_name(name, key.place, problems)
    return Entry(section, name, parameters, key, value, defaults)
