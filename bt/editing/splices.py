"""Changes to a text, in the form that an editor applies and undoes."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from bt.errors import Error
from bt.language.source import Source


class EditError(Error):
    """An edit cannot be made. Nothing has changed."""


class Splice(NamedTuple):
    """Put `text` in place of a range. Splices in one list do not overlap, and all count from the same text."""

    start: int
    end: int
    text: str


Changes = dict[Path, list[Splice]]


def apply(text: str, splices: Iterable[Splice]) -> str:
    for start, end, new in sorted(splices, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def inverse(text: str, splices: Iterable[Splice]) -> list[Splice]:
    """What undoes the splices, once they are applied to the text."""
    shift, undoing = 0, []
    for start, end, new in sorted(splices):
        undoing.append(Splice(start + shift, start + shift + len(new), text[start:end]))
        shift += len(new) - (end - start)
    return undoing


def between(before: str, after: str) -> list[Splice]:
    """The whole lines to change."""
    old, new = _lines(before), _lines(after)
    starts = [0, *accumulate(map(len, old))]
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [Splice(starts[a], starts[b], "".join(new[c:d])) for what, a, b, c, d in steps if what != "equal"]


def whole_word(text: str) -> re.Pattern[str]:
    """Finds the text, but not inside a longer word."""
    return re.compile(rf"(?:(?<!\w)|(?!\w)){re.escape(text)}(?:(?!\w)|(?<!\w))")


def _lines(text: str) -> list[str]:
    starts = Source("", text).line_starts
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
