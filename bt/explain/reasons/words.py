"""The phrases that reasons are made of."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from bt.errors import Place
from bt.explain.clauses import deciding_clauses
from bt.explain.scores import held_by
from bt.explain.steps import spoken
from bt.language.definition import Node
from bt.lowering.events import Held
from bt.plan import Command
from bt.replay.tick import Reading, Visit
from bt.text import listing, shorten

NodeResult = Literal["running", "succeeded", "failed", "refused", "interrupted", "unreached", "error"]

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
    stop = "" if text.endswith((".", "?", "!", ":")) else "."
    return Reason(text[0].upper() + text[1:] + stop, *where, list(details))


def called(node: Node) -> str:
    """A node in a sentence. One without a name is known by its subtree or its line."""
    if node.name:
        return f"'{node.name}'"
    if subtree := node.calls or (node.parent and node.parent.calls):
        return f"the subtree '{subtree}'"
    if node.label == node.kind.key:
        return f"the {node.label} at line {node.place.line}"
    return f"'{node.label}' (line {node.place.line})"


def place_of(node: Node, key: str) -> Place:
    return node.written.keys[key].place if key in node.written.keys else node.place


def override(node: Node) -> tuple[str, Place]:
    """The line that changed the node's status, and its place."""
    key = (node.having("override") or [node.kind])[0].key
    return node.line(key), place_of(node, key)


def some(words: Iterable[str]) -> str:
    """`a, b and c`, cut short if there are many."""
    words = list(words)
    return listing(words if len(words) <= _LISTED else [*words[: _LISTED - 1], f"{len(words) - _LISTED + 1} more"])


def rejection(command: Command, result: str) -> str:
    cause = result.partition(":")[2].strip()
    return (
        f"the game rejected {spoken(command)}: {cause}" if cause else f"the game answered 'failed' to {spoken(command)}"
    )


def because(lead: str, visit: Visit, reading: Reading) -> Reason:
    """The lead, and then what decided one of the visit's conditions."""
    found = deciding_clauses(reading)
    after = takewhile(lambda step: isinstance(step, Held), visit.steps[visit.steps.index(reading) + 1 :])
    claims = dict.fromkeys(held_by(step) for step in after if isinstance(step, Held))
    text = f"{found.text}; {some(claims)}" if claims else found.text
    return sentence(f"{lead} {text}", found.clause.place, found.details)
