"""An expression with the values behind it: `power (786) >= reserve (1750): no`."""

from collections.abc import Iterator, Mapping
from typing import Any

from bt.language.expressions.terms import Term
from bt.record.tick import Reading
from bt.text import brief, counted

_NAMED = ("name", "now", "elapsed", "agent", "done", "define", "field", "index", "call")
Values = Mapping[Term, Any]


def annotated(term: Term, values: Values) -> str:
    """The term as typed, with each value in brackets after what has it."""
    text, end, pieces = term.wording.text, term.start, []
    for part in sorted(_shown(term, values), key=lambda part: part.end):
        pieces += [text[end : part.end], f" ({_short(values[part])})"]
        end = part.end
    return " ".join("".join([*pieces, text[end : term.end]]).split())


def verdict(term: Term, values: Values, value: Any) -> str:
    # A lone name needs no brackets: the verdict is its value.
    inside = _without(term, values) if term.op in _NAMED and isinstance(value, bool) else values
    return f"{annotated(term, inside)}: {'yes' if value else 'no'}"


def worked_out(reading: Reading) -> str:
    term = reading.term
    if not reading.finished:
        return f"{annotated(term, reading.values)}: error"
    if reading.is_test:
        return verdict(term, reading.values, reading.value)
    return equation(term, reading.values, reading.value)


def equation(term: Term, values: Values, value: Any) -> str:
    """`factories (4) + labs (3) = 7`, or the value alone where the sum would say no more."""
    while term.op == "fit":
        term = term.args[0]
    text = annotated(term, _without(term, values))
    return brief(value) if term.op == "literal" else f"{text} = {_short(value)}"


def unfolded(term: Term, values: Values) -> list[str]:
    """A line for each define that the term used, down to the inputs."""
    found: dict[str, None] = {}
    for part in term.walk():
        if part.op == "define" and part in values:
            body, value = part.value.body, values[part]
            inside = verdict(body, values, value) if isinstance(value, bool) else equation(body, values, value)
            found[f"{part.text} is {inside}"] = None
    return list(found)


def named_values(reading: Reading) -> dict[str, Any]:
    return {term.text: value for term, value in reading.values.items() if term.op in _NAMED}


def _without(term: Term, values: Values) -> Values:
    return {part: seen for part, seen in values.items() if part is not term}


def _shown(term: Term, values: Values) -> Iterator[Term]:
    if term.op not in ("field", "define", "loop"):
        whole = term.op in ("index", "call") and term in values
        for part in term.args:
            if not (whole and isinstance(values.get(part), list | dict)):
                yield from _shown(part, values)
    if term.op in _NAMED and term in values:
        yield term


def _short(value: Any) -> str:
    text = brief(value)
    return counted(len(value), "item") if isinstance(value, list) and len(text) > 40 else text
