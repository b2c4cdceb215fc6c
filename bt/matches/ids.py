"""Warnings of ids, such as those of parts and topics, that a tree names and its world does not know."""

from collections.abc import Iterator
from typing import Any

from bt.errors import Place
from bt.hints import nearest, suggest
from bt.language.bindings import Bindings, whole_terms
from bt.language.definition import Definition
from bt.language.document import scalars
from bt.language.expressions.terms import Term
from bt.language.findings import Finding
from bt.matches.world import Ids

_Value = tuple[Any, Term]
"""With the literal or the constant that it is, or is a part of."""


def unknown_ids(tree: Definition, ids: Ids) -> list[Finding]:
    if not (uses := ids and [(name, term) for name, term in _uses(tree) if name in ids]):
        return []
    values, problems = _Values(tree), dict[tuple[Place, str], Finding]()
    for name, term in uses:
        for text, origin in _texts(values.of(term)):
            if text not in (known := ids[name]):
                place, hint = _place(text, origin, tree), suggest(text, known) if nearest(text, known) else ""
                problem = Finding("unknown-id", place, f"this world has no '{text}' among its {name}", hint, name=text)
                problems.setdefault((place, text), problem)
    return list(problems.values())


def _uses(tree: Definition) -> Iterator[tuple[str, Term]]:
    """Each argument of a command, and each value looked for in an input, by the name of that."""
    for node in tree.nodes:
        if node.kind.command:
            yield from node.kind.command.arguments.items()
    for term in (term for whole in whole_terms(tree) for term in whole.walk()):
        if term.op == "compare" and "in" in term.value[0]:
            item, items = term.args[:2]
            if items.op == "name" and items.value.home == "inputs":
                yield items.value.name, item


class _Values:
    """The values written in the tree that an expression can give. Those that only a tick can tell are left out."""

    def __init__(self, tree: Definition) -> None:
        self._bindings = Bindings(tree)
        self._known: dict[Term, list[_Value]] = {}

    def of(self, term: Term) -> list[_Value]:
        if term not in self._known:
            # Each once, or subtrees that pass on a list twice would double it at each level.
            self._known[term] = list(
                {(id(value), origin): (value, origin) for value, origin in self._of(term)}.values()
            )
        return self._known[term]

    def _of(self, term: Term) -> list[_Value]:
        op, args = term.op, term.args
        if op == "literal":
            return [(term.value, term)]
        if op == "name":
            if term.value.home == "constants":
                return [(term.value.value, term)]
            if items := self._bindings.items.get(term.value):
                return _parts(self.of(items), keys=True)
            return self.of(source) if (source := self._bindings.values.get(term.value)) else []
        if op == "field" or (op == "index" and args[1].op == "literal" and isinstance(args[1].value, str)):
            key = term.value if op == "field" else args[1].value
            return [(one[key], origin) for one, origin in self.of(args[0]) if isinstance(one, dict) and key in one]
        if op == "index" or (op == "call" and term.value.function.name == "first"):
            return _parts(self.of(args[0]))
        if op == "define":
            return self.of(term.value.body)
        if op in ("list", "loop"):
            return [([value], origin) for one in args for value, origin in self.of(one)]
        passed = {"if": args[1:], "slice": args[:1], "fit": args, "+": args if term.type.form == "list" else ()}
        return [value for one in passed.get(op, ()) for value in self.of(one)]


def _parts(values: list[_Value], *, keys: bool = False) -> list[_Value]:
    holders = [(one, origin) for one, origin in values if isinstance(one, list | dict)]
    return [(part, at) for one, at in holders for part in (one if keys or isinstance(one, list) else one.values())]


def _texts(values: list[_Value]) -> list[tuple[str, Term]]:
    lists = [(value, origin) for value, origin in values if isinstance(value, list)]
    return [(value, origin) for value, origin in values + _parts(lists) if isinstance(value, str)]


def _place(text: str, origin: Term, tree: Definition) -> Place:
    if origin.op == "literal":
        return origin.place
    entry = tree.files[-1].entries["", origin.value.name]
    return next((one.place for one in scalars(entry.value) if one.text == text), entry.key.place)
