"""An expression with the values behind it: `power (786) >= reserve (1750): no`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from bt.explain.precision import Values, precision
from bt.language.expressions.functions import BEST
from bt.language.expressions.terms import Term
from bt.replay.tick import Reading
from bt.text import DIGITS, apart, as_name, brief, counted, item_name

READINGS_REMEMBERED = 1024
"""The reasons of one tick's nodes put the same readings into words many times."""
_NAMED = ("name", "now", "elapsed", "agent", "done", "define", "field", "index", "call")


def annotated(term: Term, values: Values, *, bare: bool = False, digits: int = DIGITS[0]) -> str:
    """The term as typed, with each value in brackets after what has it; if `bare`, not the term's own."""
    digits, sums = precision(term, values, digits)
    parts = sorted((part for part in _shown(term, values) if not (bare and part is term)), key=lambda part: part.end)
    notes = dict(zip(parts, _short([values[part] for part in parts], _literals(term), digits), strict=True))
    notes |= {side: f"= {brief(values[side], digits)}" for side in sums if side not in notes and side.op != "fit"}
    negated = {_unfitted(part.args[0]) for part in term.walk() if part.op == "not"}
    text, end, line = term.wording.text, term.start, ""
    for part in sorted(notes, key=lambda part: part.end):
        # After `not x`, a value alone would seem to be that of the whole.
        note = f"{_subject(part)} is {notes[part]}" if part in negated else notes[part]
        line, end = f"{line}{_one_line(text[end : part.end])} ({note})", part.end
    return (line + _one_line(text[end : term.end])).strip()


def verdict(term: Term, values: Values, value: Any) -> str:
    # A lone name needs no brackets: the verdict is its value.
    return f"{annotated(term, values, bare=isinstance(value, bool))}: {'yes' if value else 'no'}"


@lru_cache(READINGS_REMEMBERED)
def worked_out(reading: Reading) -> str:
    term = reading.term
    if not reading.finished:
        return f"{annotated(term, reading.values)}: error"
    if reading.is_test:
        return verdict(term, reading.values, reading.value)
    return equation(term, reading.values, reading.value)


def equation(term: Term, values: Values, value: Any, result: str = "") -> str:
    """`factories (4) + labs (3) = 7`, or the value alone where the sum would say no more.

    `result` is the value in words, where it had to be told from others.
    """
    term = _unfitted(term)
    if term.op == "literal":
        return as_name(value) if isinstance(value, float) else brief(value)
    if result in ("", brief(value)):
        return f"{annotated(term, values, bare=True)} = {_short([value], [], DIGITS[0])[0]}"
    return f"{annotated(term, values, bare=True, digits=DIGITS[-1])} = {result}"


def unfolded(term: Term, values: Values) -> list[str]:
    """A line for each define that the term used, down to the inputs, and for each `best`."""
    found: dict[str, None] = {}
    for part in term.walk():
        if part.op == "define" and part in values:
            body, value = part.value.body, values[part]
            inside = verdict(body, values, value) if isinstance(value, bool) else equation(body, values, value)
            found[f"{part.text} is {inside}"] = None
        elif part.calls(BEST) and part.args[0] in values:
            found[f"{part.text} {_choice(values[part.args[0]])}"] = None
    return list(found)


def _choice(scored: list[tuple[Any, Any]]) -> str:
    if not scored:
        return "had no item to choose from"
    leaders = sorted(scored, key=lambda pair: pair[1], reverse=True)[:2]
    names = [item_name(item) for item, _ in leaders]
    first, *second = map("{} with a score of {}".format, names, apart(*(score for _, score in leaders)))
    return f"chose {first}" + (f", the best of {len(scored)}; next came {second[0]}" if second else ", the only one")


def named_values(reading: Reading) -> dict[str, Any]:
    return {term.text: value for term, value in reading.values.items() if term.op in _NAMED}


def _subject(term: Term) -> str:
    """Its text, unless that is a long call, which has just been shown."""
    return (
        f"{term.text.partition('(')[0]}(...)"
        if term.op in ("call", "define") and term.args and len(term.text) > 24
        else term.text
    )


def _unfitted(term: Term) -> Term:
    return _unfitted(term.args[0]) if term.op == "fit" else term


def _one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text)


def _literals(term: Term) -> list[Any]:
    """What its comparisons have written out."""
    return [side.value for part in term.walk() if part.op == "compare" for side in part.args if side.op == "literal"]


def _shown(term: Term, values: Values) -> Iterator[Term]:
    if term.op not in ("field", "define", "loop"):
        whole = term.op in ("index", "call") and term in values
        for part in term.args:
            if not (whole and isinstance(values.get(part), list | dict)):
                nested = _is_plain(term) and _is_plain(part)
                yield from (one for one in _shown(part, values) if not (nested and one is part))
    if term.op in _NAMED and term in values:
        yield term


def _short(values: list[Any], others: list[Any], digits: int) -> list[str]:
    """Told from each other and from the `others`. A long list is only counted, unless that would be another's count."""
    texts = apart(*values, *others, digits=digits)[: len(values)]
    lists = [value for value in values if isinstance(value, list)]

    def is_long(value: Any, text: str) -> bool:
        if not isinstance(value, list) or len(text) <= 40:
            return False
        return all(one == value for one in lists if len(one) == len(value))

    return [counted(len(one), "item") if is_long(one, text) else text for one, text in zip(values, texts, strict=True)]


def _is_plain(term: Term) -> bool:
    """Whether it is a call such as `max(a, b)`, whose value can be read off its arguments."""
    return term.op == "call" and term.value.function.keeps_size and all(one.type.numeric for one in term.args)
