"""The phrases that reasons are made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, Literal

from bt.errors import Place
from bt.explain.steps import spoken
from bt.explain.values import Values, annotated, unfolded
from bt.language.definition import Node
from bt.language.expressions.terms import Term
from bt.lowering.events import Held
from bt.plan import Command
from bt.record.tick import Reading, Visit
from bt.text import brief, listing, shorten

Outcome = Literal["running", "succeeded", "failed", "refused", "interrupted", "unreached", "error"]

_LISTED = 5


@dataclass
class Reason:
    text: str
    place: str = ""
    source: str = ""
    """The line at that place."""
    details: list[str] = field(default_factory=list)
    """Defines unfolded, or a table of scores."""

    def after(self, opening: str) -> "Reason":
        return replace(self, text=opening + self.text[0].lower() + self.text[1:])


def sentence(text: str, place: Place | None = None, details: Iterable[str] = ()) -> Reason:
    where = (f"{place.file}:{place.line}", shorten(place.source_line.strip(), 120)) if place else ("", "")
    return Reason(text[0].upper() + text[1:] + "." * (not text.endswith((".", "?", "!", ":"))), *where, list(details))


def called(node: Node) -> str:
    """A node in a sentence. One without a name is known by its subtree or its line."""
    if node.name:
        return f"'{node.name}'"
    if subtree := node.subtree or (node.parent and node.parent.subtree):
        return f"the subtree '{subtree.name}'"
    if node.label == node.kind.key:
        return f"the {node.label} at line {node.place.line}"
    return f"'{node.label}' (line {node.place.line})"


def place_of(node: Node, key: str) -> Place:
    return node.written.keys[key].place if key in node.written.keys else node.place


def some(words: Iterable[str]) -> str:
    """`a, b and c`, cut short if there are many."""
    words = list(words)
    return listing(words if len(words) <= _LISTED else [*words[: _LISTED - 1], f"{len(words) - _LISTED + 1} more"])


def rejection(command: Command, result: str) -> str:
    cause = result.partition(":")[2].strip()
    return (
        f"the game rejected {spoken(command)}: {cause}" if cause else f"the game answered 'failed' to {spoken(command)}"
    )


@dataclass
class Grounds:
    """The clauses that made a condition come out as it did."""

    text: str
    """`power (786) >= reserve (1750) is false`."""
    place: Place
    details: list[str]

    def given(self, lead: str) -> Reason:
        return sentence(f"{lead} {self.text}", self.place, self.details)


def grounds(visit: Visit, reading: Reading) -> Grounds:
    details: dict[str, None] = {}
    text, clauses = _all_stated(reading.term, reading.values, details), list(_deciding(reading.term, reading.values))
    if any(term.op == "call" and term.value.function.name == "free" for one in clauses for term in one.walk()):
        claims = takewhile(lambda step: isinstance(step, Held), visit.steps[visit.steps.index(reading) + 1 :])
        held = [f"{brief(one.key)} is held by {some(map(str, one.holders))}" for one in claims if isinstance(one, Held)]
        text += f": {some(dict.fromkeys(held))}" * bool(held)
    return Grounds(text, clauses[0].place, list(details))


def _all_stated(term: Term, values: Values, details: dict[str, None]) -> str:
    stated = [_stated(clause, values, details) for clause in _deciding(term, values)]
    return ("; and " if any(", as " in one for one in stated) else " and ").join(stated)


def _value(term: Term, values: Values) -> Any:
    return term.value if term.op == "literal" else values[term]


def _deciding(term: Term, values: Values) -> Iterator[Term]:
    if term.op in ("not", "fit"):
        yield from _deciding(term.args[0], values)
    elif term.op in ("and", "or"):
        settler = next((one for one in term.args if bool(_value(one, values)) == (term.op == "or")), None)
        for clause in [settler] if settler else term.args:
            yield from _deciding(clause, values)
    else:
        yield term


def _stated(clause: Term, values: Values, details: dict[str, None]) -> str:
    value = _value(clause, values)
    truth = "true" if value else "false"
    if clause.op == "done":
        return f"the game has {'not ' * (not value)}answered 'done'"
    if clause.op == "literal":
        return f"its condition says '{clause.text}'"
    if clause.op == "define" and isinstance(value, bool):
        return f"{clause.text} is {truth}, as {_all_stated(clause.value.body, values, details)}"
    details.update(dict.fromkeys(unfolded(clause, values)))
    if not isinstance(value, bool):
        return f"{annotated(clause, values)} counts as {truth}"
    text = annotated(clause, {term: seen for term, seen in values.items() if term is not clause})
    return text if value and clause.op == "compare" else f"{text} is {truth}"
