"""What a misspelt name might have been."""

from collections.abc import Collection, Iterable
from contextvars import ContextVar

from bt.text import listing


def nearest(word: str, known: Iterable[str], most: int = 3) -> list[str]:
    """The known words that `word` might be a slip for, best first."""
    from rapidfuzz import fuzz, process  # only a mistake gets here

    word, folded = word[:200].casefold(), {name.casefold(): name for name in known}
    found = process.extract(word, list(folded), scorer=fuzz.ratio, limit=most + 3, score_cutoff=60)
    # The likeliest slips are a file's name without its ending, and swapped letters.
    files = [name for name in (f"{word}.yaml", f"{word}.yml") if name in folded]
    close = sorted((name for name, _, _ in found), key=lambda name: sorted(name) != sorted(word))
    return [folded[name] for name in dict.fromkeys(files + close)][:most]


class Fix(str):
    """A hint that an editor can carry out: write `new` for the first `old` from the problem's place on."""

    old: str
    new: str


def fix(hint: str, old: str, new: str) -> Fix:
    made = Fix(hint)
    made.old, made.new = old, new
    return made


CHOICES: ContextVar[dict[str, list[str]]] = ContextVar("choices")
"""Where an editor sets it, `suggest` notes what could have stood for each unknown word. Completion offers those."""


def suggest(word: str, known: Iterable[str], written: str = "") -> str:
    """`did you mean ...?`, or the choices if they are few, or nothing. `written` is what the word was guessed from."""
    names = list(known)
    CHOICES.get({}).setdefault(word, []).extend(names)
    if close := nearest(word, names, 1):
        return fix(f"did you mean '{close[0]}'?", written or word, close[0])
    return f"choose from {listing(names, 'or')}" if 0 < len(names) <= 12 else ""


def offer(word: str, known: Collection[str], examples: Iterable[str]) -> str:
    """For long names, of which people type a part: `did you mean ...?` with several, or else `try` the examples."""
    holding = [name for name in known if word.casefold() in name.casefold()][:3]
    close = dict.fromkeys(holding + nearest(word, known))
    choices = listing((f"'{name}'" for name in close or examples), "or")
    return f"did you mean {choices}?" if close else f"try {choices}"
