"""A loaded tree: the nodes that the designer wrote, with subtrees expanded at each use."""

import inspect
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar
from unicodedata import normalize

from bt.errors import NotFoundError, Place, Problem
from bt.hints import offer
from bt.language import document
from bt.language.declarations import Declarations, Variable
from bt.language.endings import FAILS, FAILS_LATER, SUCCEEDS, SUCCEEDS_LATER, End, Ends, in_turn
from bt.language.expressions.terms import Term
from bt.language.files import Entry, File
from bt.language.ranges import Range
from bt.text import shorten

P = TypeVar("P", bound="Part")


class Field(NamedTuple):
    """A key that a node may have. The schema and the reference are made from these."""

    holds: Literal["nodes", "node", "expression", "expressions", "loop", "text", "flag", "word", "table"]
    doc: str
    words: tuple[str, ...] = ()
    """The choices, for a `word`; for an `expression`, words that it takes besides."""
    required: bool = False
    names: Literal["", "subtrees", "commands", "types", "memory"] = ""
    """What is named by its `text`, the values of its `table` or the keys of its `expressions`. Editors follow it."""
    role: Literal["", "stop", "score", "bonus", "key", "keep"] = ""
    """A condition that ends the node's work; what its parent ranks it by; something added to a ranking;
    a value by which each candidate is looked up; or a condition whose failure makes the node choose again."""
    edits: Literal["restart", "ignored", "live", "ordered", "fixed"] = "restart"
    """What a reload makes of a change: see "Adding a kind" in the docs."""


class Phrases(NamedTuple):
    """How `why` speaks of a part. `text` is what its gate said."""

    passed: str = "passed its '{key}': {text}"
    refused: str = "because of its '{key}': {text}"
    skipped: str = ""
    """If a shut gate makes the node succeed."""
    restarted: str = ""
    """If it halts what is inside it to start that afresh."""
    resumed: str = "{node} is past {child}, and went on at {other}"
    left_out: str = "the {key} left {child} out"
    preferred: str = "the {key}{when} preferred {other}"


class CommandCall(NamedTuple):
    """A command that a part issues."""

    name: str
    arguments: Mapping[str, Term]


class Scan(NamedTuple):
    """A part's going through a list."""

    item: Variable
    items: Term
    where: Term | None


Flow = Literal[
    "unknown", "transparent", "gate", "test", "instant", "fallback", "ranked", "steps", "each", "together",
    "repeat", "override", "other",
]  # fmt: skip
Shuts = Literal["", "for a time", "for good"]


class Part(ABC):
    """A node's kind, or one of its modifiers. Its docstring is its entry in the reference.

    "Adding a kind" in docs/architecture.md says what each trait means.
    """

    fields: ClassVar[Mapping[str, Field]]
    """Its keys; the first is the one that names it."""
    key: ClassVar[str]
    flow: Flow = "unknown"
    phrases = Phrases()
    memory: bool | None = None
    shuts: Shuts = ""
    under = ""  # for a modifier that has a meaning only on the children of one kind, that kind
    loops = tries_all = False
    issues = idles = loses_work = draws = speaks = cleans_up = runs_actions = sees_working_values = False
    reads: Sequence[Variable] = ()
    writes: Sequence[Variable] = ()
    bindings: Mapping[Variable, Term] = {}
    command: CommandCall | None = None
    scan: Scan | None = None

    def __init_subclass__(cls) -> None:
        if hasattr(cls, "fields"):
            cls.key = next(iter(cls.fields))
        if "lower" in vars(cls):  # what a base class promised was about other code
            for name in {"flow", "possible_ends", "proof_rule"} - vars(cls).keys():
                setattr(cls, name, getattr(Part, name))

    def __init__(self) -> None:
        self.terms: list[tuple[str, Term]] = []
        """Every expression that it holds, with its key: `if`, or `with site`."""
        self.conditions: dict[str, Term] = {}
        """Those that were read as conditions."""
        self.durations: set[str] = set()
        """The keys that were read as durations."""
        self.variables: list[Variable] = []
        """The names that it declares for what is inside it."""

    @property
    def legend(self) -> tuple[str, str]:
        """What a picture's notes call it and say that it does, as it is set on this node."""
        return self.key, " ".join((inspect.getdoc(self) or "").partition("\n\n")[0].replace("`", "'").split())

    @abstractmethod
    def read(self, node: Any) -> None:
        """Take its fields from a `NodeReader`."""

    def possible_ends(self, *inner: Ends) -> Ends:
        """Every way in which it can finish, given those of its children or of what it wraps."""
        either = Ends().union(*inner)
        match self.flow:
            case "transparent":
                return either
            case "gate" if inner:
                return either | {FAILS}
            case "test" | "instant":
                return {SUCCEEDS, FAILS} if self.flow == "test" else {SUCCEEDS}
            case "steps" | "fallback":
                return in_turn(inner, go_on=self.flow == "steps")
            case "ranked" if self.tries_all:
                return in_turn(inner, go_on=False) | {end for end in either if end.success}
            case "ranked":
                return either | in_turn(inner, go_on=False) | {FAILS}
            case "each":
                return {SUCCEEDS} | {End(True, end.late) for end in either}
        return {SUCCEEDS, FAILS, SUCCEEDS_LATER, FAILS_LATER}

    def proof_rule(self, p: Any) -> Any:
        """Its status in a proof, made with a `Prover`; `None` to go by its `flow`."""
        return None

    def find_problems(self, node: "Node", analysis: Any) -> Iterable[Problem]:
        """Errors and warnings that need an `Analysis` of the whole tree."""
        return ()


@dataclass(eq=False)
class Node:
    written: document.Mapping
    parent: "Node | None"
    index: int
    """Its place in `Definition.nodes`."""
    name: str = ""
    about: str = ""
    silenced: list[document.Scalar] = field(default_factory=list)
    """The codes of warnings to leave out."""
    kind: Part = field(init=False)
    modifiers: list[Part] = field(default_factory=list)
    """Outermost first."""
    children: "list[Node]" = field(default_factory=list)
    attached: "list[Node]" = field(default_factory=list)
    """The nodes that its modifiers hold. `children` are those of its kind."""
    held_by: Part | None = None
    """If it is attached to its parent, the modifier that holds it."""
    subtree: Entry | None = None
    """The subtree that it calls, whose expansion is its only child."""

    def __repr__(self) -> str:
        return f"<Node {self.label!r} at {self.place}>"

    @property
    def place(self) -> Place:
        return self.written.place

    @property
    def parts(self) -> list[Part]:
        return [*self.modifiers, self.kind]

    @property
    def below(self) -> "list[Node]":
        return self.children + self.attached

    @property
    def cleans_up_for(self) -> "Node | None":
        """The node whose clean-up it is part of."""
        return next((one.parent for one in reversed(self.path) if one.held_by and one.held_by.cleans_up), None)

    def part(self, sort: type[P]) -> P | None:
        return next((part for part in self.parts if isinstance(part, sort)), None)

    def having(self, *flows: Flow) -> list[Part]:
        return [part for part in self.parts if part.flow in flows]

    def owner(self, key: str) -> Part:
        """The part that has a key, or an entry of one: `with site`."""
        return next((part for part in self.modifiers if key.partition(" ")[0] in part.fields), self.kind)

    def role(self, key: str) -> str:
        found = self.owner(key).fields.get(key)
        return found.role if found else ""

    @property
    def calls(self) -> str:
        """The name by which it calls its subtree, if it has one: `base.priorities` is not `priorities`."""
        written = self.written.values.get(self.kind.key)
        return written.text if self.subtree and isinstance(written, document.Scalar) else ""

    def line(self, key: str) -> str:
        """One of its keys with the value as written: `if: power < LOW_POWER`."""
        value = self.written.values.get(key)
        return f"{key}: {' '.join(value.text.split())}" if isinstance(value, document.Scalar) else key

    @cached_property
    def label(self) -> str:
        """Its name or, without one, what it does."""
        if self.name:
            return self.name
        value = self.written.values.get(self.kind.key)
        if isinstance(value, document.Mapping) and self.kind.fields[self.kind.key].holds == "expressions":
            return shorten(f"{self.kind.key} {', '.join(value.values)}", 60)
        return shorten(self.line(self.kind.key).replace(": ", " ", 1), 60)

    @property
    def child_keys(self) -> list[str]:
        return list(self.keys_below.values())[: len(self.children)]

    @cached_property
    def keys_below(self) -> "dict[Node, str]":
        """For each node directly below it, a label that no sibling has, and that edits elsewhere leave alone."""
        seen: Counter[str] = Counter()
        keys = {}
        for child in self.below:
            seen[child.label] += 1
            keys[child] = child.label if seen[child.label] == 1 else f"{child.label} ({seen[child.label]})"
        return keys

    @cached_property
    def path(self) -> "tuple[Node, ...]":
        """From the root down to this node."""
        return (*self.parent.path, self) if self.parent else (self,)

    def walk(self) -> "Iterator[Node]":
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.below)


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    about: str
    nodes: Sequence[Node]
    """In the order written, parents before children."""
    declarations: Declarations
    invariants: Mapping[str, Term]
    files: Sequence[File]
    """The main file is last."""
    overrides: Mapping[str, Any]
    """Constants set from outside the files."""
    used: frozenset[str]
    """The declared names that an expression reads."""
    warnings: Sequence[Problem]
    ranges: Mapping[str, Range]
    """For `bt tune`, by constant."""
    vocabulary: Any
    """The `Vocabulary` that it was read with, whose module imports this one."""

    @property
    def root(self) -> Node:
        return self.nodes[0]

    def find(self, wanted: str, *, partly: bool = False) -> list[Node]:
        """The nodes with that name or label, the calls of that subtree, or the nodes on that line.

        With `partly`, and failing those, the nodes whose name or else whose label holds each of the words.
        """
        folded = fold_name(wanted)
        words = folded.split() if partly else []
        for matches in (
            lambda node: node.label == wanted,
            lambda node: fold_name(node.label) == folded,
            lambda node: node.subtree and node.calls == wanted,
            lambda node: node.subtree and node.subtree.name == wanted,
            lambda node: f"/{node.place.file}:{node.place.line}".endswith((f"/{wanted}", f":{wanted}")),
            lambda node: words and all(word in fold_name(node.name) for word in words),
            lambda node: words and all(word in fold_name(node.label) for word in words),
        ):
            if found := list(filter(matches, self.nodes)):
                return found
        labels = dict.fromkeys(node.label for node in self.nodes)
        examples = list(dict.fromkeys(node.name for node in self.nodes if node.name) or labels)[:8]
        raise NotFoundError(f"{self.name} has no node '{wanted}'; {offer(wanted.strip(), labels, examples)}")


def fold_name(name: str) -> str:
    """Equal for names that read the same, whatever their case, spaces and way of writing accents."""
    return " ".join(normalize("NFKC", name).casefold().split())
