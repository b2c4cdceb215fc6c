"""A YAML document as text with positions. What the text means is for the reader of each key to say."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from bt.errors import Place
from bt.language.problems import Problems
from bt.language.source import Source
from bt.text import shorten, suggest


@dataclass(eq=False, slots=True)
class Item:
    source: Source
    line: int
    column: int
    last_line: int

    @property
    def place(self) -> Place:
        return self.source.place(self.line, self.column)

    def place_of(self, text: str, offset: int) -> Place:
        """Where a character of this item's text stands. Folding and quoting only add or drop others."""
        wanted = re.sub(r"[ \t\r\n]", "", text[: offset + 1])
        found, place = 0, self.place
        first = self.line + (isinstance(self, Scalar) and self.style in ("|", ">"))
        for line, characters in enumerate(self.source.lines[first - 1 : self.last_line], first):
            start = self.column - 1 if line == self.line else 0
            for column, character in enumerate(characters[start:], start + 1):
                if found < len(wanted) and character == wanted[found]:
                    found, place = found + 1, self.source.place(line, column)
        return place


@dataclass(eq=False, slots=True)
class Scalar(Item):
    text: str
    style: str = ""
    """Empty for plain text; else the quote, `|` or `>`."""
    comment: str = ""
    """What YAML cut from the end of plain text, with the spaces before the `#`."""


@dataclass(eq=False, slots=True)
class Items(Item):
    items: list[Item]


@dataclass(eq=False, slots=True)
class Mapping(Item):
    values: dict[str, Item]
    keys: dict[str, Scalar]
    flow: bool = False


class Wording(NamedTuple):
    """An expression as it was typed."""

    text: str
    item: Item
    whole: str
    """The item's text, of which this may be a part: a hole in a `say`, or what follows `x in`."""
    offset: int = 0

    def place(self, offset: int = 0) -> Place:
        return self.item.place_of(self.whole, self.offset + offset)


def plain(item: Item) -> object:
    """The item without positions: texts, lists and dicts."""
    if isinstance(item, Mapping):
        return {key: plain(value) for key, value in item.values.items()}
    if isinstance(item, Items):
        return [plain(value) for value in item.items]
    assert isinstance(item, Scalar)
    return item.text


def is_empty(item: Item) -> bool:
    return isinstance(item, Scalar) and not item.text and not item.style


def describe(item: Item) -> str:
    if isinstance(item, Scalar):
        return f"'{shorten(item.text, 40)}'" if item.text else "nothing"
    return "a list" if isinstance(item, Items) else "a mapping"


def quoted(text: str) -> str:
    if '"' in text or "\\" in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def requote(place: Place) -> str:
    """A hint that shows the line with everything from the column on in quotes."""
    before, value = place.source_line[: place.column - 1], place.source_line[place.column - 1 :]
    value = re.sub(r"\s{2,}#\s.*", "", value)
    return shorten(f"write it in quotes:  {before.lstrip()}{quoted(value.strip())}", 300)


def as_mapping(item: Item | None, what: str, problems: Problems) -> Mapping | None:
    """The item if it is a mapping. An absent or empty one is no problem."""
    if item is None or is_empty(item) or isinstance(item, Mapping):
        return item if isinstance(item, Mapping) else None
    problems.add(item.place, f"{what} must be lines of 'name: value', not {describe(item)}", colon_hint(item))
    return None


def as_items(item: Item, what: str, problems: Problems) -> list[Item]:
    if isinstance(item, Items):
        return item.items
    problems.add(item.place, f"{what} must be a list, not {describe(item)}", "start each entry with '- '")
    return []


def as_text(item: Item, what: str, problems: Problems) -> str:
    if not isinstance(item, Scalar):
        inline = item.line == item.last_line
        hint = requote(item.place) if inline else ""
        problems.add(item.place, f"{what} must be text, but YAML reads this as {describe(item)}", hint)
        return ""
    if re.match(r"\s*#\S", item.comment):
        problems.garbled(item.place, "YAML drops the '#' and all after it, as a comment", _uncut(item))
    else:
        warn_of_comment(item, problems)
    return item.text


def warn_of_comment(scalar: Scalar, problems: Problems) -> None:
    if scalar.comment.startswith(" #"):
        hint = f"if it is a comment, put two spaces before it; if not, {_uncut(scalar)}"
        problems.warn("comment", scalar.place, f"YAML drops '{scalar.comment.strip()}', as a comment", hint)


def _uncut(scalar: Scalar) -> str:
    gap = len(scalar.comment) - len(scalar.comment.lstrip())
    return requote(scalar.source.place(scalar.line, scalar.column + (0 if scalar.text else gap)))


def colon_hint(item: Item) -> str:
    """For text that was meant as `key: value`."""
    if isinstance(item, Scalar) and (found := re.match(r"([\w()]+)(?::|\uff1a| ?= ?)(\S.*)", item.text)):
        return f"a key needs a colon and a space after it:  {found[1]}: {found[2]}"
    return ""


def check_keys(mapping: Mapping, known: list[str], what: str, problems: Problems) -> None:
    for key, scalar in mapping.keys.items():
        if key not in known:
            problems.add(scalar.place, f"unknown key '{key}' in {what}", suggest(key, known))
