"""A YAML document as text with positions. What the text means is for the reader of each key to say."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from bt.errors import Place
from bt.hints import fix, suggest
from bt.language.problems import Problems
from bt.language.slips import COMMENT, key_hint
from bt.language.source import Source
from bt.text import shorten

Position = tuple[int, int]
"""A line and a column, each from 1."""

_BLANKS = re.compile("[ \t\r\n\x85\u2028\u2029]")
_ANCHORS_AND_TAGS = re.compile(r"(?:[&!]\S*\s+)*")
# For each style, what spells one character that is not blank.
_CHARACTER = {
    '"': re.compile(r"\\(?:[ \tntrNLP]|$)|(\\x..|\\u....|\\U.{8}|\\.|[^ \t])"),
    "'": re.compile(r"(''|[^ \t])"),
    "": re.compile(r"([^ \t])"),
}


@dataclass(eq=False, slots=True)
class Item:
    source: Source
    line: int
    column: int
    last_line: int
    end: Position | None = field(default=None, kw_only=True)
    """Just past its last character, if it was parsed from YAML."""

    @property
    def place(self) -> Place:
        return self.source.place(self.line, self.column)

    def place_of(self, text: str, offset: int) -> Place:
        """Where a character of this item's text stands. Folding and stripping only add or drop blanks."""
        positions = self.positions()[: len(_BLANKS.sub("", text[: offset + 1]))]
        return self.source.place(*positions[-1]) if positions else self.place

    def positions(self) -> list[Position]:
        """Of each character that is not blank. A list or a mapping counts as if written in brackets."""
        if isinstance(self, Scalar):
            return _scalar_positions(self)
        if isinstance(self, Items):
            parts = [one.positions() for one in self.items]
        else:
            assert isinstance(self, Mapping)
            pairs = zip(self.keys.values(), self.values.values(), strict=True)
            parts = [key.positions() + ([] if is_empty(one) else [_end(key), *one.positions()]) for key, one in pairs]
        found = [(self.line, self.column)]
        for part in parts:
            found += part
            found.append(found[-1])  # the comma, or the closing bracket
        return found if parts else found * 2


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
    flow: bool = False


@dataclass(eq=False, slots=True)
class Mapping(Item):
    values: dict[str, Item]
    keys: dict[str, Scalar]
    flow: bool = False


def _end(item: Item) -> Position:
    return item.end or (item.line, item.column)


def _scalar_positions(scalar: Scalar) -> list[Position]:
    if scalar.text == "~":
        return [(scalar.line, scalar.column)] * len("None")
    character, found = _CHARACTER.get(scalar.style, _CHARACTER[""]), []
    first = scalar.line + (scalar.style in ("|", ">"))
    for number, line in enumerate(scalar.source.lines[first - 1 : scalar.last_line], first):
        start, end = 0, scalar.end[1] - 1 if scalar.end and scalar.end[0] == number else len(line)
        if number == scalar.line and (before := _ANCHORS_AND_TAGS.match(line, scalar.column - 1)):
            start = before.end() + len(scalar.style)
        found += [(number, one.start() + 1) for one in character.finditer(line, start, end) if one[1]]
    return found[: len(_BLANKS.sub("", scalar.text))]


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


def scalars(item: Item) -> list[Scalar]:
    """The item, or the values inside it."""
    if isinstance(item, Items | Mapping):
        inside = item.items if isinstance(item, Items) else item.values.values()
        return [scalar for one in inside for scalar in scalars(one)]
    return [item] if isinstance(item, Scalar) else []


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
    value = re.sub(r"\s{2,}#\s.*", "", value).strip()
    return fix(shorten(f"write it in quotes:  {before.lstrip()}{quoted(value)}", 300), value, quoted(value))


def as_mapping(item: Item | None, what: str, problems: Problems) -> Mapping | None:
    """The item if it is a mapping. An absent or empty one is no problem."""
    if item is None or is_empty(item) or isinstance(item, Mapping):
        return item if isinstance(item, Mapping) else None
    problems.add(item.place, f"{what} must be lines of 'name: value', not {describe(item)}", colon_hint(item))
    return None


def as_items(item: Item, what: str, problems: Problems) -> list[Item]:
    if isinstance(item, Items):
        return item.items
    hint = key_hint("children") if isinstance(item, Mapping) and "children" in item.keys else ""
    problems.add(item.place, f"{what} must be a list, not {describe(item)}", hint or "start each entry with '- '")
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
    if not item.style and (found := re.match(r"[^{]*?\s(//|/\*)", item.text)):
        message = f"'{found[1]}' does not start a comment, so this is part of {what}"
        hint = fix(f"{COMMENT}; if it is text, put it all in quotes", found[1], " #")
        problems.warn("comment", item.place_of(item.text, found.start(1)), message, hint)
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
        hint = f"a key needs a colon and a space after it:  {found[1]}: {found[2]}"
        return fix(hint, item.text[: found.start(2)], f"{found[1]}: ")
    return ""


def check_keys(mapping: Mapping, known: list[str], what: str, problems: Problems) -> None:
    for key, scalar in mapping.keys.items():
        if key not in known:
            problems.add(scalar.place, f"unknown key '{key}' in {what}", suggest(key, known))
