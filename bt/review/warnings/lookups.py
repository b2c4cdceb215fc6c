"""Warnings about tables that an enum can fall outside of."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from bt.language.definition import Definition, Node
from bt.language.expressions.terms import Term
from bt.review.warnings.arithmetic import terms_in
from bt.review.warnings.findings import Finding
from bt.text import listing

_FEW = 3


def missing_members(definition: Definition) -> Iterator[Finding]:
    terms = {node: list(terms_in(node)) for node in definition.nodes}
    tests = {node: [term for term, _ in found if term.op == "compare"] for node, found in terms.items()}
    for node, found in terms.items():
        for term in (term for term, _ in found if term.op == "index"):
            holder, key = term.args
            name, tables = _constant(holder)
            members = (key.type.name and key.type.members) or ()
            gaps = [one for one in members if any(isinstance(table, dict) and one not in table for table in tables)]
            # A table that leaves out most of a long enum is partial on purpose.
            if 0 < len(gaps) <= max(_FEW, len(members) / 2) and (gaps := _unguarded(gaps, key, node, tests)):
                message = f"{name} has no entry for {listing(gaps, 'or')}, which {key.text} can be"
                hint = f"add what is missing, or write get({holder.text}, {key.text}, DEFAULT)"
                yield Finding("missing-member", term.place, message, hint, [node], name)


def _constant(term: Term) -> tuple[str, list[Any]]:
    """The constant that the term is, or is a part of, and each value that it could come to."""
    if term.op == "name" and term.value.home == "constants":
        return term.value.name, [term.value.value]
    if term.op == "define":
        return _constant(term.value.body)
    if term.op not in ("index", "field"):
        return "", []
    name, tables = _constant(term.args[0])
    entries = [entry for table in tables if isinstance(table, dict) for entry in table.items()]
    if term.op == "field" or term.args[1].op == "literal":
        wanted = term.value if term.op == "field" else term.args[1].value
        return name, [value for key, value in entries if key == wanted]
    return name, [value for _, value in entries]


def _unguarded(gaps: list[str], key: Term, node: Node, tests: dict[Node, list[Term]]) -> list[str]:
    """Less those that the designer has seen to, by testing the key in this node or an earlier one."""
    excluded = set()
    for earlier, found in islice(tests.items(), node.index + 1):
        for test in (test for test in found if any(_same(side, key) for side in test.args)):
            named = {one.value for one in test.walk() if one.op == "literal" and isinstance(one.value, str)}
            if "in" in test.value[0] and not named:
                return []  # `kind in TABLE`
            if earlier in node.path and test.value[0] in ("==", "in") and named and named.isdisjoint(gaps):
                return []  # `kind == tank`, which has an entry
            excluded |= named
    return [member for member in gaps if member not in excluded]


def _same(one: Term, key: Term) -> bool:
    """An argument stands for whatever was passed, so there any test of its enum counts."""
    return one.text == key.text or (key.op == "name" and key.value.home != "inputs" and one.type.name == key.type.name)
