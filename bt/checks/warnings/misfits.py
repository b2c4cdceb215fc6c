"""Warnings about values that their place can never take."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from bt.checks.warnings.arithmetic import terms_in
from bt.hints import suggest
from bt.language.definition import Definition
from bt.language.expressions.functions import BUILT_IN
from bt.language.expressions.terms import Term
from bt.language.findings import Finding
from bt.language.types import ANY, Type, type_of
from bt.language.values import Misfit, convert, convert_key


def misfits(definition: Definition) -> Iterator[Finding]:
    terms = [(node, *pair) for node in definition.nodes for pair in terms_in(node)]
    # A tree that asks how long a list is may be ready for a variant's longer one.
    measured = {term.args[0].text for _, term, _ in terms if term.calls(BUILT_IN["len"])}
    for node, term, define in terms:
        found: Iterable[tuple[str, str]] = ()
        if term.op == "fit":
            for part, message in _misfits(term.args[0], term.type, term.value):
                yield Finding("never-fits", part.place, message, "", [node], define)
        elif term.op == "field":
            found = _absent_key(term, term.value, type_of(term.value))
        elif term.calls(BUILT_IN["get"]):
            found = _absent_key(term, term.args[1].fixed, term.args[1].type)
            if not define:  # which may be for several types of record
                found = chain(found, _absent_field(term))
        elif term.op == "index" and term.args[0].text not in measured:
            found = _absent_position(term)
        yield from (Finding("never-fits", term.place, message, hint, [node], define) for message, hint in found)


def _absent_key(lookup: Term, key: Any, kind: Type) -> Iterator[tuple[str, str]]:
    """In brackets, such a key is an error at load."""
    table = lookup.args[0]
    if (keys := table.type.key) and kind.form not in ("none", "bool") and not keys.accepts(kind):
        message = f"'{lookup.text}' can never find an entry: each key of {table.text} is {keys}"
        yield message, suggest(key, keys.members or ()) if isinstance(key, str) else ""


def _absent_field(lookup: Term) -> Iterator[tuple[str, str]]:
    """A record has only its declared fields, whatever else the game gave."""
    record, key = lookup.args[0].type, lookup.args[1].fixed
    if record.name and record.fields and isinstance(key, str) and key not in record.fields:
        message = f"'{lookup.text}' always gives its default: {record.name} has no field '{key}'"
        yield message, suggest(key, record.fields)


def _absent_position(lookup: Term) -> Iterator[tuple[str, str]]:
    items, position = (one.fixed for one in lookup.args)
    if type(items) is list and items and type(position) is int and not -len(items) <= position < len(items):
        message = f"'{lookup.text}' can never find an item: {lookup.args[0].text} has only {len(items)}"
        yield message, f"positions count from 0, so the last is {len(items) - 1}"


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
