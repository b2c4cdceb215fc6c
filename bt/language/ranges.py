"""The values that `bt tune` may give a constant: `100 to 500`, `100 to 500 by 50`, or a list."""

import re
from collections.abc import Mapping as Table
from dataclasses import replace
from typing import Any

from msgspec import Struct

from bt.hints import suggest
from bt.language.data import DataReader
from bt.language.declarations import Declarations, loose_type
from bt.language.document import Item, Items, Mapping, Scalar, as_mapping, describe
from bt.language.files import File
from bt.language.parser import parse
from bt.language.problems import Problems
from bt.language.source import Source
from bt.language.values import Misfit, convert

_SPAN = re.compile(r"(?:from )?(\S+?)(?: to | ?\.\. ?)(\S+)(?: by (\S+))?", re.IGNORECASE)
_FORMS = "write '100 to 500', '100 to 500 by 50', or a list of values such as [near, far]"
_LARGEST = 1e15


class Range(Struct, frozen=True):
    low: int | float = 0
    high: int | float = 0
    step: int | float | None = None
    choices: list[Any] = []
    """If there are any, they are the range."""

    @property
    def samples(self) -> list[Any]:
        """A constant that can take these can take the whole range."""
        return self.choices or [self.low, self.high]


def read_range(item: Item, data: DataReader) -> Range | None:
    if isinstance(item, Items) and len(item.items) > 1:
        return Range(choices=data.read(item))
    if not (isinstance(item, Scalar) and (found := _SPAN.fullmatch(" ".join(item.text[:200].split())))):
        data.problems.add(item.place, f"{describe(item)} is not a range", _FORMS)
        return None
    numbers = [data.read(replace(item, text=text, style="")) for text in found.groups() if text]
    if not all(type(number) in (int, float) and abs(number) < _LARGEST for number in numbers):
        data.problems.add(item.place, f"{describe(item)} is not a range of numbers of up to 15 digits", _FORMS)
    elif (span := Range(*numbers)).low >= span.high:
        data.problems.add(item.place, f"the range {describe(item)} must go from a lower number to a higher one")
    elif span.step is not None and not 1 / _LARGEST < span.step / (span.high - span.low) < 1 + 1e-9:
        data.problems.add(item.place, f"the step of {describe(item)} must be above 0, and fit in the range")
    else:
        return span
    return None


def parse_range(text: str, name: str) -> Range:
    """A range typed on a command line, where a list needs no brackets. Raises `TreeError`."""
    problems, bare = Problems(), "," in text and not (_SPAN.fullmatch(text) or re.fullmatch(r"\[[^][]*\]", text))
    span = read_range(parse(Source(name, f"[{text}]" if bare else text), problems), DataReader(problems))
    problems.raise_any()
    assert span
    return span


def read_ranges(section: Mapping | None, data: DataReader) -> dict[str, Range]:
    ranges = {name: read_range(item, data) for name, item in (section.values if section else {}).items()}
    return {name: span for name, span in ranges.items() if span}


def tree_ranges(files: list[File], declarations: Declarations, problems: Problems) -> Table[str, Range]:
    """From the `tune` of each of a tree's files. A later file's range replaces an earlier one's."""
    constants, ranges = declarations.living_in("constants"), {}
    data = DataReader(problems, declarations.enums)
    for file in files:
        if not (section := as_mapping(file.document.values.get("tune"), "'tune'", problems)):
            continue
        for name, span in read_ranges(section, data).items():
            if name in constants:
                ranges[name] = span
                try:
                    for value in span.samples:
                        convert(value, loose_type(constants[name].value), f"a value to try for {name}")
                except Misfit as misfit:
                    problems.add(section.values[name].place, str(misfit))
            elif name not in file.section("constants"):  # else a later file has made it a `define`
                problems.add(
                    section.keys[name].place, f"there is no constant '{name}' to tune", suggest(name, constants)
                )
    return ranges
