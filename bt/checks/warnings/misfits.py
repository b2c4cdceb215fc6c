"""Warnings about values that their place can never take."""

from collections.abc import Callable, Iterator
from typing import Any

from bt.checks.warnings.arithmetic import terms_in
from bt.hints import suggest
from bt.language.definition import Definition, Node
from bt.language.expressions.functions import BUILT_IN
from bt.language.expressions.terms import Term
from bt.language.findings import Finding
from bt.language.types import ANY, Type, type_of
from bt.language.values import Misfit, convert, convert_key


def misfits(definition: Definition) -> Iterator[Finding]:
    for node in definition.nodes:
        for term, define in terms_in(node):
            if term.op == "fit":
                for part, message in _misfits(term.args[0], term.type, term.value):
                    yield Finding("never-fits", part.place, message, "", [node], define)
            elif term.op == "field":
                yield from _absent_key(term, term.value, type_of(term.value), node, define)
            elif term.op == "call" and term.value.function is BUILT_IN["get"]:
                yield from _absent_key(term, term.args[1].fixed, term.args[1].type, node, define)


def _absent_key(lookup: Term, key: Any, kind: Type, node: Node, define: str) -> Iterator[Finding]:
    """In brackets, such a key is an error at load."""
    table = lookup.args[0]
    if (keys := table.type.key) and kind.form not in ("none", "bool") and not keys.accepts(kind):
        message = f"'{lookup.text}' can never find an entry: each key of {table.text} is {keys}"
        hint = suggest(key, keys.members or ()) if isinstance(key, str) else ""
        yield Finding("never-fits", lookup.place, message, hint, [node], define)


def _misfits(term: Term, wanted: Type, name: str) -> Iterator[tuple[Term, str]]:
    """Each fixed part that does not fit, with what a tick would say of it."""
    if term.op == "define":
        yield from _misfits(term.value.body, wanted, name)
    elif term.op == "if":
        for arm in term.args[1:]:
            yield from _misfits(arm, wanted, name)
    elif term.op == "list":
        for position, item in enumerate(term.args):
            yield from _misfits(item, wanted.item or ANY, f"{name}[{position}]")
    elif term.op == "table":
        for key, item in zip(term.value, term.args, strict=True):
            yield from _tried(term, convert_key, key, wanted.key or ANY, name)
            if wanted.item:
                yield from _misfits(item, wanted.item, f"{name}[{key}]")
            else:
                yield from _misfits(item, (wanted.fields or {}).get(key, ANY), f"{name}.{key}")
    elif term.op == "literal" or term.fixed:  # a constant of 0 may switch its rung off
        yield from _tried(term, convert, term.fixed, wanted, name)


def _tried(term: Term, check: Callable[..., Any], value: Any, wanted: Type, name: str) -> Iterator[tuple[Term, str]]:
    try:
        check(value, wanted)
    except Misfit as misfit:
        yield term, f"{name}{misfit.path} {misfit.complaint}"
