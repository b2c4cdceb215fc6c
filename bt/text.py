"""Putting values and users' words into messages."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import islice
from math import inf
from os.path import commonprefix
from pathlib import Path

# Control characters would drive a terminal or break a picture; direction overrides would reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

DIGITS = range(6, 18)
"""How many significant digits a number may be shown with: from the usual, to enough for any."""
BRIEF_ITEMS, _BRIEF_WIDTH = 6, 100


def printable(text: str) -> str:
    """One line of text, with control characters spelled out as escapes."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def is_unicode(text: str) -> bool:
    """False if it holds half of a surrogate pair, which no file or message can."""
    return text.isascii() or not re.search("[\ud800-\udfff]", text)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def show(value: object, most: int | None = None, longest: float = inf) -> str:
    """A value as a designer would write it. `most` bounds the items shown of each list or table.

    Trees decide with this, through `say` and `text`, so what it gives must never change. It raises `ValueError` on a
    list or table whose items come to more than the `longest` number of characters.
    """
    if type(value) is int or type(value) is str:  # by far the commonest, and the test for a Mapping is slow
        return str(value)
    match value:
        case None | bool():
            return str(value).lower()
        case float():
            return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value + 0.0:.6g}"
        case list() | tuple():
            items = (show(item, most, longest) for item in value)
            return f"[{_some(_within(longest, items), len(value), most)}]"
        case Mapping():
            entries = (f"{key}: {show(item, most, longest)}" for key, item in value.items())
            return f"{{{_some(_within(longest, entries), len(value), most)}}}"
    return str(value)


def _within(longest: float, texts: Iterable[str]) -> Iterator[str]:
    length = 0
    for text in texts:
        if (length := length + len(text) + len(", ")) > longest:
            raise ValueError(f"the text is past the limit of {longest:,} characters")
        yield text


def brief(value: object, digits: int = DIGITS[0]) -> str:
    """A value short enough to stand in a sentence. Where it is set against another, use `apart`."""
    return shorten(_spelled(value, digits, BRIEF_ITEMS, _BRIEF_WIDTH, quoting=False), _BRIEF_WIDTH) or '""'


def exact(value: object) -> str:
    """The whole value, so that no two different ones look alike."""
    return _spelled(value, DIGITS[-1], None, inf, quoting=True)


def as_name(value: object) -> str:
    """A value by which something is known, such as an id or a key: whole, and without quotes."""
    return str(value) if type(value) is int else value if isinstance(value, str) and value else exact(value)


def item_name(item: object) -> str:
    """What an item of a list is known by: its id, or else its value, which for a record is given in brief."""
    if not isinstance(item, dict):
        return as_name(item)
    return as_name(item["id"]) if "id" in item else brief(item)


def apart(*values: object, digits: int = DIGITS[0]) -> list[str]:
    """Each value in brief, but with enough of it that those which differ look different."""
    texts = [brief(value, digits) for value in values]
    if len(set(texts)) == len(texts):
        return texts
    alike = defaultdict(list)
    for position, text in enumerate(texts):
        alike[text].append(position)
    for positions in alike.values():
        group = [values[position] for position in positions]
        if any(value != group[0] for value in group[1:]):
            for position, text in zip(positions, _told_apart(group, digits), strict=True):
                texts[position] = text
    return texts


def _told_apart(values: list[object], digits: int) -> list[str]:
    whole = list(map(exact, values))
    for more in range(digits + 1, DIGITS.stop):
        if len(set(texts := [brief(value, more) for value in values])) == len(set(whole)):
            return texts
    return excerpts(whole, _BRIEF_WIDTH)


def excerpts(texts: Sequence[str], width: int) -> list[str]:
    """The texts cut to about that width, around the place at which they part."""
    margin, shared = width // 4, len(commonprefix(texts))  # noqa: RUF071 - these are no paths
    if shared > 2 * margin and max(map(len, texts)) > width:
        cut = [f"{text[:margin]}...{shorten(text[shared - margin :], width - margin)}" for text in texts]
    else:
        cut = [shorten(text, width) for text in texts]
    return cut if len(set(cut)) == len(set(texts)) else list(texts)


def calls(named: Sequence[tuple[str, Mapping[str, object]]]) -> list[str]:
    """Each name with its arguments, as in `move(x=3)`, so that those which differ look different."""
    texts = iter(apart(*(value for _, arguments in named for value in arguments.values())))
    return [f"{name}({', '.join(f'{key}={next(texts)}' for key in arguments)})" for name, arguments in named]


def out_of(amount: float, goal: float, *, reached: bool) -> str:
    """`1.5 of 2`, which looks complete only if the goal counts as reached."""
    shown = (brief(max(amount, goal)), brief(goal)) if reached else apart(amount, goal)
    return " of ".join(shown)


def _spelled(value: object, digits: int, most: int | None, room: float, *, quoting: bool) -> str:
    """Only the first `room` characters are sure to be right: a game's value may have no end."""
    if type(value) is int:  # as most ids are
        return str(value)

    def inner(item: object) -> str:
        nonlocal room
        text = _spelled(item, digits, most, room - 1, quoting=quoting) if room > 0 else ""
        room -= len(text)
        return text

    match value:
        case str() if quoting and (not value.isidentifier() or value in ("true", "false", "none")):
            return repr(value)
        case float():
            # A large number keeps two decimals, as a late time on a game's clock needs.
            rounded = f"{value:.2f}" if 10 ** (digits - 2) <= abs(value) < 1e15 else f"{value:.{digits}g}"
            return repr((float(rounded) if digits < DIGITS[-1] else value) + 0.0).removesuffix(".0")
        case list() | tuple():
            return f"[{_some(map(inner, value), len(value), most)}]"
        case dict():
            return f"{{{_some((f'{inner(key)}: {inner(item)}' for key, item in value.items()), len(value), most)}}}"
    return show(value, most)


def _some(items: Iterable[str], count: int, most: int | None) -> str:
    shown = ", ".join(islice(items, most))
    return shown if most is None or count <= most else f"{shown}, and {count - most} more"


def crash(error: BaseException) -> str:
    """An exception from a game's own code, on one line: `quarry.py:25: KeyError: 'rock'`."""
    import traceback

    frame, notes = traceback.extract_tb(error.__traceback__)[-1], getattr(error, "__notes__", [])
    return ". ".join([f"{Path(frame.filename).name}:{frame.lineno}: {type(error).__name__}: {error}", *notes])


def counted(count: int, noun: str) -> str:
    """`1 error`, `3 errors`, `2 matches`."""
    ending = "" if count == 1 else "es" if noun.endswith("ch") else "s"
    return f"{count:,} {noun}{ending}"


def listing(words: Iterable[str], joint: str = "and") -> str:
    """`a, b and c`."""
    *others, last = list(words) or ["nothing"]
    return f"{', '.join(others)} {joint} {last}" if others else last


def fingerprint(*data: object) -> str:
    """Saves hold these, so they must not change."""
    return blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=8).hexdigest()
