"""Values of the language, known only in part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import z3
from msgspec.structs import replace

from bt.checks.proofs.logic import Formula, Number, Theory, all_of, any_of, choose, is_fixed, negated, symbolic
from bt.language.types import ANY, Type

NONE, NUMBER, TEXT, COLLECTION = range(4)
_SORTS = {"none": NONE, "bool": NUMBER, "int": NUMBER, "number": NUMBER, "text": TEXT}
_ITEMS_NAMED = 2
LONGEST_FOLLOWED = 40
"""A list or table with more items than this is known only by its type."""


class Sample(NamedTuple):
    """Some of a collection's items, in order, each with the condition under which it is there.

    If `partial` holds there are others too, and one of the rows stands for whichever of them matters. That is all
    that `any`, `max` or `pick` need, since one item decides each of them.
    """

    rows: "list[tuple[Formula, Value]]"
    partial: Formula = False


@dataclass(frozen=True, eq=False)
class Value:
    sort: Number
    number: Number
    """A number itself, a text's code, or a collection's length. It is 0 just when the value counts as false."""
    at: "Callable[[Value], Value | None] | None" = None
    """Looks up an entry, if it can tell what that is."""
    sample: Callable[[], Sample] | None = None
    """What a loop over it meets. Each use needs its own, as a different item may decide each."""
    test: Formula = None

    @property
    def truth(self) -> Formula:
        return self.number != 0 if self.test is None else self.test

    @property
    def fixed(self) -> bool:
        return is_fixed(self.sort, self.number) and self.sort != COLLECTION


def numeric(number: Number) -> Value:
    return Value(NUMBER, number)


def boolean(test: Formula) -> Value:
    return Value(NUMBER, choose(test, 1, 0), test=test)


def either(test: Formula, yes: Value, no: Value) -> Value:
    if isinstance(test, bool) or yes is no:
        return no if test is False else yes
    if yes.test is not None and no.test is not None:
        return boolean(choose(test, yes.test, no.test))
    # Looking into none is an error, so there the other side's entries will do.
    one, other = (no if yes.sort is NONE else yes), (yes if no.sort is NONE else no)

    def at(key: Value) -> Value | None:
        assert one.at and other.at
        first, second = one.at(key), other.at(key)
        return either(test, first, second) if first and second else None

    def sample() -> Sample:
        assert one.sample and other.sample
        first, second = one.sample(), other.sample()
        sides = ((test, first), (negated(test), second))
        rows = [(all_of(side, there), item) for side, items in sides for there, item in items.rows]
        return Sample(rows, choose(test, first.partial, second.partial))

    sort, number = choose(test, yes.sort, no.sort), choose(test, yes.number, no.number)
    return Value(
        sort, number, _remembering(at) if one.at and other.at else None, one.sample and other.sample and sample
    )


def _remembering(at: Callable[[Value], Value | None]) -> Callable[[Value], Value | None]:
    found: dict[object, Value | None] = {}

    def remembered(key: Value) -> Value | None:
        name = (key.sort, key.number) if key.fixed else key
        if name not in found:
            found[name] = at(key)
        return found[name]

    return remembered


def same(one: Value, other: Value) -> Formula:
    """Equality, for all but two collections, of which it compares only the lengths."""
    if is_fixed(one.number, other.number):
        return all_of(one.sort == other.sort, one.number == other.number)
    return all_of(one.sort == other.sort, symbolic(one.number) == symbolic(other.number))


def listed(items: Sequence[Value]) -> Value:
    positions = [numeric(position) for position in range(-len(items), len(items))]
    at = table(positions, [*items, *items]).at
    return Value(COLLECTION, len(items), at, lambda: Sample([(True, item) for item in items]))


def table(keys: Sequence[Value], items: Sequence[Value]) -> Value:
    def at(key: Value) -> Value | None:
        # A missing key is an error, so any answer will do for it.
        found = None
        for one, item in zip(keys, items, strict=True):
            if (test := same(key, one)) is not False:
                found = either(test, item, found) if found else item
        return found

    return Value(COLLECTION, len(keys), at, lambda: Sample([(True, key) for key in keys]))


def with_entry(theory: Theory, old: Value, key: Value, item: Value) -> Value:
    def at(wanted: Value) -> Value | None:
        test, other = same(wanted, key), old.at(wanted) if old.at else None
        return item if test is True else other and either(test, item, other)

    theory.facts.append((length := theory.unknown_number(whole=True)) >= 1)
    return Value(COLLECTION, length, _remembering(at))


def known(theory: Theory, value: Any) -> Value:
    if isinstance(value, list | dict):
        if len(value) > LONGEST_FOLLOWED:
            return Value(COLLECTION, len(value))
        items = [known(theory, item) for item in value]
        return listed(items) if isinstance(value, list) else table(items, [known(theory, x) for x in value.values()])
    if isinstance(value, str):
        return Value(TEXT, theory.code(value))
    return Value(NONE, 0) if value is None else boolean(value) if isinstance(value, bool) else numeric(value)


def unknown(theory: Theory, kind: Type) -> Value:
    """Any value of the type."""
    if kind.form == "none":
        return known(theory, None)
    if kind.optional:
        return either(theory.unknown_bool(), unknown(theory, replace(kind, optional=False)), known(theory, None))
    if kind.form == "bool":
        return boolean(theory.unknown_bool())
    if kind.form == "table" and kind.item is None:
        return Value(COLLECTION, len(kind.fields or ()), _entries(theory, kind))
    number = theory.unknown_number(whole=kind.form not in ("number", "any"))
    if kind.form == "any":
        sort = theory.unknown_number(whole=True)
        theory.facts.append(all_of(sort >= NONE, sort <= COLLECTION, z3.Implies(sort == NONE, number == 0)))
        theory.tidy.append(all_of(sort <= NUMBER, z3.IsInt(number)))
        return Value(sort, number, _entries(theory, kind))
    if kind.numeric:
        theory.facts.append(within(number, kind))
        plain = Type("number", low=min(0, kind.low or 0), high=kind.high or max(10_000, kind.low or 0))
        theory.tidy.append(all_of(within(number, plain), number.is_int() or z3.IsInt(number)))
    elif kind.members:
        theory.facts.append(any_of(*(number == theory.code(member) for member in kind.members)))
    else:
        theory.facts.append(number >= 0)
    return Value(_SORTS[kind.form], number) if kind.scalar else _collection(theory, kind, number)


def within(number: Number, kind: Type) -> Formula:
    number = symbolic(number)
    return all_of(kind.low is None or number >= symbolic(kind.low), kind.high is None or number <= symbolic(kind.high))


def _entries(theory: Theory, kind: Type) -> Callable[[Value], Value | None]:
    owner, members = theory.unknown_bool(), kind.element.members or ()
    fields = {theory.code(name): field for name, field in (kind.fields or {}).items()}

    def at(key: Value) -> Value | None:
        if not key.fixed and 0 < len(members) <= LONGEST_FOLLOWED and kind.form == "table" and kind.item:
            keys = [known(theory, member) for member in members]
            choice = table(keys, [entry(one) for one in keys])
            return choice.at and choice.at(key)
        return entry(key)

    def entry(key: Value) -> Value:
        item = (key.fixed and key.sort == TEXT and fields.get(key.number)) or kind.item or ANY
        return theory.once(lambda: unknown(theory, item), "entry", owner, key.sort, key.number)

    return at


def _collection(theory: Theory, kind: Type, length: Number) -> Value:
    at = _entries(theory, kind)

    def sample() -> Sample:
        named = [at(numeric(position)) for position in range(_ITEMS_NAMED)]
        items = [*filter(None, named), unknown(theory, kind.element)]
        return Sample([(length > position, item) for position, item in enumerate(items)], length > _ITEMS_NAMED)

    if kind.form == "table":
        theory.ideal.append(not kind.element.members or length == len(kind.element.members))
        return Value(COLLECTION, length, at)
    theory.ideal.append(length <= LONGEST_FOLLOWED)
    theory.tidy.append(length <= _ITEMS_NAMED)
    if (kind.element.fields or {}).get("id", ANY).scalar:
        items = (at(numeric(position)) for position in range(_ITEMS_NAMED))
        ids = [item.at(known(theory, "id")) for item in items if item and item.at]
        theory.tidy.append(any_of(length < _ITEMS_NAMED, negated(same(*filter(None, ids)))))
    return Value(COLLECTION, length, at, sample)
