"""Where the entries of a YAML text stand, and how to write a value to suit its surroundings."""

import json
import re
from functools import lru_cache
from typing import NamedTuple

from bt.editing.splices import EditError
from bt.errors import TreeError
from bt.language.document import Item, Items, Mapping, Scalar, is_empty, quoted
from bt.language.parser import parse
from bt.language.problems import Problems
from bt.language.source import Source

Address = tuple[str | int, ...]
"""The keys and indexes that lead from the top of a file to an item."""

_DASH = re.compile(r"#[^\r\n]*|(-)")
_REST = re.compile(r"[ \t]*(?:#[^\r\n]*)?")


class Entry(NamedTuple):
    """Offsets of one entry of a list or a mapping."""

    lead: int
    """Where the comments just above it begin, or else `start`."""
    start: int
    """Of its dash or key."""
    end: int
    tail: int
    """Past the comments beside it and indented below it."""


@lru_cache(maxsize=8)
def read(text: str) -> Item:
    """Raises `TreeError` unless the text is sound YAML."""
    document = parse(Source("the text", text), problems := Problems())
    problems.raise_any()
    return document


def item_at(document: Item, address: Address) -> Item | None:
    item = document
    for step in address:
        if (found := children(item).get(step)) is None:
            return None
        item = found
    return item


def key_at(document: Item, address: Address) -> Scalar | None:
    holder = item_at(document, address[:-1])
    return holder.keys.get(str(address[-1])) if address and isinstance(holder, Mapping) else None


def text_of(item: Item | None) -> str:
    return item.text if isinstance(item, Scalar) else ""


def children(item: Item) -> dict[str | int, Item]:
    if isinstance(item, Items):
        return dict(enumerate(item.items))
    return dict(item.values.items()) if isinstance(item, Mapping) else {}


def address_of(document: Item, offset: int) -> Address:
    """Of the innermost entry that holds the offset, in its key or its value."""
    for step, child in children(document).items():
        first = document.keys[str(step)] if isinstance(document, Mapping) else child
        if start(first) <= offset <= end(child):
            return step, *address_of(child, offset)
    return ()


def start(item: Item) -> int:
    return item.source.offset(item.line, item.column)


def end(item: Item) -> int:
    return item.source.offset(*item.end) if item.end else start(item)


def is_block(item: Item) -> bool:
    return isinstance(item, Items | Mapping) and not item.flow


def line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1


def column(text: str, offset: int) -> int:
    return offset - line_start(text, offset)


def entries(holder: Items | Mapping) -> list[Entry]:
    text, floor = holder.source.text, start(holder)
    found: list[Entry] = []
    for step, child in children(holder).items():
        if start(child) < floor:
            raise EditError("an alias ('*') stands here; make it a subtree first, or edit the text")
        first = start(holder.keys[str(step)] if isinstance(holder, Mapping) else child)
        if isinstance(holder, Items) and not holder.flow:
            first = next(dash.start() for dash in _DASH.finditer(text, floor) if dash[1])
        lead, floor = first, end(child)
        tail = floor
        if not holder.flow:
            lead = _lead(text, first, found[-1].tail if found else 0)
            below = re.compile(rf"{_REST.pattern}(?:\r?\n {{{column(text, first) + 1},}}#[^\r\n]*)*")
            tail = match.end() if (match := below.match(text, floor)) else floor
        found.append(Entry(lead, first, floor, tail))
    return found


def _lead(text: str, first: int, floor: int) -> int:
    indent = text[line_start(text, first) : first]
    while not indent.strip() and (here := line_start(text, first)) > floor:
        above = line_start(text, here - (2 if text.endswith("\r\n", 0, here) else 1))
        if above <= floor or not text.startswith(f"{indent}#", above):  # the file's first line is the file's
            break
        first = above + len(indent)
    return first


def indented(text: str, by: int) -> str:
    """Moves all lines but the first; to the left, only as far as they go."""
    text = re.sub(r"\r\n?", "\n", text)
    return re.sub(r"\n(?=[^\n])", "\n" + " " * by, text) if by >= 0 else re.sub(rf"\n {{0,{-by}}}", "\n", text)


def spelt(text: str, style: str = "", *, flow: bool = False) -> str:
    """Text as a YAML scalar: in the style asked for, or plain if YAML would read it back."""
    if not text.isprintable():
        return json.dumps(text, ensure_ascii=not re.sub(r"\s", "", text).isprintable())
    if style == "'":
        return "'" + text.replace("'", "''") + "'"
    if style != '"':
        try:
            item = item_at(read(f"k: [{text}]" if flow else f"k: {text}"), ("k", 0) if flow else ("k",))
        except TreeError:
            item = None
        if isinstance(item, Scalar) and item.text == text and text:
            return text
    return quoted(text)


def in_flow(snippet: str) -> str:
    """YAML as it must be written inside brackets."""
    item = read(snippet)
    if any("#" in snippet[one:other] for one, other in _gaps(item)):
        raise EditError("comments cannot stand inside { } or [ ]; write this list one entry a line first")
    return _flowed(item)


def _flowed(item: Item) -> str:
    if isinstance(item, Items):
        return f"[{', '.join(map(_flowed, item.items))}]"
    if isinstance(item, Mapping):
        return "{" + ", ".join(f"{_flowed(item.keys[key])}: {_flowed(one)}" for key, one in item.values.items()) + "}"
    assert isinstance(item, Scalar)
    return "" if is_empty(item) else spelt(item.text, item.style, flow=True)


def scalars(item: Item) -> list[Scalar]:
    """Keys too, in the order written."""
    if isinstance(item, Scalar):
        return [item]
    keys = item.keys if isinstance(item, Mapping) else {}
    parts = [(keys[step], child) if isinstance(step, str) else (child,) for step, child in children(item).items()]
    return [scalar for part in parts for one in part for scalar in scalars(one)]


def _gaps(item: Item) -> list[tuple[int, int]]:
    edges = [0, *(edge for one in scalars(item) for edge in (start(one), end(one))), len(item.source.text)]
    return list(zip(edges[::2], edges[1::2], strict=True))
