"""Taking from another tree: a node with what it names, a subtree to replace, or the whole file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bt.editing import edits, layout
from bt.editing.layout import Address
from bt.editing.splices import EditError
from bt.editing.workspace import Workspace
from bt.language.document import Item, Scalar
from bt.language.files import Entry, File
from bt.language.source import SHIPPED, name_from
from bt.runtime.registry import vocabulary

_FREE_TEXT = ("name", "about", "silence")


class Need(NamedTuple):
    """A declaration that a node names, as it is written."""

    section: str
    name: str
    key: str
    snippet: str


def needs(main: File, node: Item) -> list[Need]:
    """Also what those declarations name in turn."""
    found: list[Entry] = []
    waiting = [node]
    for item in waiting:
        words = set(_words(item))
        named = [one for one in main.entries.values() if one.name in words and one.section != "root"]
        waiting += [one.value for one in named if one not in found]
        found += [one for one in named if one not in found]
    return [Need(one.section, one.name, one.key.text, _snippet(one)) for one in main.entries.values() if one in found]


def declare(text: str, main: File, wanted: list[Need]) -> str:
    """Add those that the tree lacks."""
    known = {entry.name for entry in main.entries.values()}
    for need in wanted:
        # A tree that declares no commands may issue any.
        if need.name not in known and (need.section != "commands" or main.section("commands")):
            text = edits.insert(text, (need.section, need.key), need.snippet)
    return text


def override(text: str, main: File, source: Path, at: Address) -> str:
    """Write out the inherited declaration that holds the address, so that it can be changed."""
    for entry in main.base.entries.values() if main.base else ():
        here = address_of(entry)
        if entry.key.source.path == source and at[: len(here)] == here and main.entries[entry.slot] is entry:
            if entry.offered:
                raise EditError(f"'{entry.name}' is what the game offers, so a tree cannot change it")
            if not any(one.text.startswith("base.") for one in layout.scalars(entry.value)):
                return edits.insert(text, here, _snippet(entry))
    raise EditError(f"this is written in {source.name}, which is not the project's own; copy that file to change it")


def address_of(entry: Entry) -> Address:
    return ("root",) if entry.section == "root" else (entry.section, entry.key.text)


def copied(workspace: Workspace, path: Path, to: Path) -> str:
    """A tree's text, with the paths in it as they must be written from the new place."""
    text, top = workspace.source(path).text, workspace.document(path)
    for written, file in workspace.references(path).items():
        text = edits.set_field(text, layout.address_of(top, layout.start(written)), name_from(to.parent, file))
    return edits.set_field(text, ("name",), to.stem) if "name" in layout.children(top) else text


def extending(workspace: Workspace, path: Path, to: Path) -> str:
    shipped = SHIPPED / "matches" if workspace.sort(path) == "match" else SHIPPED
    return edits.set_field(edits.set_field("", ("name",), to.stem), ("extends",), name_from(to.parent, path, shipped))


def _snippet(entry: Entry) -> str:
    return edits.copy(entry.key.source.text, address_of(entry))


def _words(item: Item) -> Iterator[str]:
    if isinstance(item, Scalar):
        yield from re.findall(r"(?<![\w.])\w+", item.text)
    for key, child in layout.children(item).items():
        if (part := vocabulary().modifiers.get(str(key))) and part.speaks and isinstance(child, Scalar):
            yield from re.findall(r"(?<![\w.])\w+", " ".join(re.findall(r"\{.*?\}", child.text)))
        elif key not in _FREE_TEXT:
            yield from map(str, layout.children(child) if key == "set" else ())
            yield from _words(child)
