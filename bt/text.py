"""Putting values and users' words into messages."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from pathlib import Path

# Control characters would drive a terminal or break a picture; direction overrides would reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """One line of text, with control characters spelled out as escapes."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def is_unicode(text: str) -> bool:
    """False if it holds half of a surrogate pair, which no file or message can."""
    return text.isascii() or not re.search("[\ud800-\udfff]", text)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def show(value: object, most: int | None = None) -> str:
    """A value as a designer would write it. `most` bounds the items shown of each list or table."""
    if type(value) is int or type(value) is str:  # by far the commonest, and the test for a Mapping is slow
        return str(value)
    match value:
        case None | bool():
            return str(value).lower()
        case float():
            return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value + 0.0:.6g}"
        case list() | tuple():
            return f"[{_some((show(item, most) for item in value), len(value), most)}]"
        case Mapping():
            entries = (f"{key}: {show(item, most)}" for key, item in value.items())
            return f"{{{_some(entries, len(value), most)}}}"
    return str(value)


def brief(value: object) -> str:
    """A value short enough to stand in a sentence."""
    return shorten(show(value, most=6), 100) or '""'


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


def nearest(word: str, known: Iterable[str], most: int = 3) -> list[str]:
    """The known words that `word` might be a slip for, best first."""
    from rapidfuzz import fuzz, process  # only a mistake gets here

    word, folded = word[:200].casefold(), {name.casefold(): name for name in known}
    found = process.extract(word, list(folded), scorer=fuzz.ratio, limit=most + 3, score_cutoff=60)
    # The likeliest slips are a file's name without its ending, and swapped letters.
    files = [name for name in (f"{word}.yaml", f"{word}.yml") if name in folded]
    close = sorted((name for name, _, _ in found), key=lambda name: sorted(name) != sorted(word))
    return [folded[name] for name in dict.fromkeys(files + close)][:most]


def suggest(word: str, known: Iterable[str]) -> str:
    """`did you mean ...?`, or the choices if they are few, or nothing."""
    names = list(known)
    if close := nearest(word, names, 1):
        return f"did you mean '{close[0]}'?"
    return f"choose from {listing(names, 'or')}" if 0 < len(names) <= 12 else ""


def offer(word: str, known: Collection[str], examples: Iterable[str]) -> str:
    """For long names, of which people type a part: `did you mean ...?` with several, or else `try` the examples."""
    holding = [name for name in known if word.casefold() in name.casefold()][:3]
    close = dict.fromkeys(holding + nearest(word, known))
    choices = listing((f"'{name}'" for name in close or examples), "or")
    return f"did you mean {choices}?" if close else f"try {choices}"
