"""What is known of a term before it runs, which lets its code be shorter."""

from bt.language.expressions.functions import NEAR, TABLE_OF_PAIRS
from bt.language.expressions.terms import Term
from bt.language.types import NUMBER, Type


def is_float(term: Term) -> bool:
    """Whether its value is likelier a float than a whole number."""
    if term.op == "define":
        return is_float(term.value.body)
    if term.op == "call":
        return term.type.form == "number" and (term.value.function.returns is NUMBER or any(map(is_float, term.args)))
    mixes = term.op in ("+", "-", "*", "**", "neg") and any(map(is_float, term.args))
    return mixes or term.op == "/" or type(term.fixed) is float


def is_settled(term: Term) -> bool:
    """Whether its value is sure to be plain data, and finite."""
    match term.op:
        case "literal" | "name" | "field" | "index" | "now" | "fit":
            return True
        case "if":
            return all(map(is_settled, term.args[1:]))
        case "define":
            return is_settled(term.value.body)
        case "call":
            return term.value.function.keeps_size and all(one.type.numeric and is_settled(one) for one in term.args)
        case "*" | "/" | "//" | "**":
            return term.type.numeric and not is_tame(term)
    return False


def is_tame(term: Term) -> bool:
    """Whether this arithmetic can do without a check of its result."""
    left, right = term.args
    scaled = term.op != "**" and (is_modest(right) or (term.op == "*" and is_modest(left)))
    return term.op in ("+", "-", "%") or (scaled and not {left.op, right.op} & {"*", "/", "**"})


def is_modest(term: Term) -> bool:
    """Whether it is a fixed number that cannot push a sane value out of range."""
    return isinstance(value := term.fixed, int | float) and 1e-6 <= abs(value) <= 1e6


def is_record(term: Term, kind: Type) -> bool:
    """Whether it spells out just that record's fields, in order, and each is a single value that is sure to fit."""
    fields = kind.fields or {}
    if term.op != "table" or kind.item or term.value != [*fields]:
        return False
    pairs = zip(fields.values(), term.args, strict=True)
    return all(field.scalar and field.accepts(value.type, surely=True) for field, value in pairs)


def is_filter(loop: Term) -> bool:
    """Whether it only passes on items of one list, as `[ship for ship in ships if ship.armed]` does."""
    clauses, item = loop.value, loop.args[0]
    return len(clauses) == len(loop.args) == 1 and item.op == "name" and item.value is clauses[0].variable


def is_lookup(comparison: Term) -> bool:
    """Whether it looks for a single value in a list of them that may be long."""
    value, items, *more = comparison.args
    if more or comparison.value[0] not in ("in", "not in") or items.type.form != "list" or items.type.optional:
        return False
    return value.type.scalar and items.type.element.scalar and _may_be_long(items)


def is_long_scan(term: Term) -> bool:
    """Whether it goes through a whole list or table, and one that `near` has not cut short."""
    if term.op == "call":
        return not term.value.function.looks_into and any(map(_may_be_long, term.args[:1]))
    if term.op == "+":
        return term.type.form == "list" and all(map(_may_be_long, term.args))
    return term.op == "loop" and _may_be_long(term)


def _may_be_long(term: Term) -> bool:
    if term.op == "define":
        return _may_be_long(term.value.body)
    if term.op == "loop":
        return any(_may_be_long(clause.items) for clause in term.value)
    return not (term.type.scalar or is_near(term) or term.op in ("list", "table") or term.fixed)


def is_near(term: Term) -> bool:
    return term.calls(NEAR)


def levels_built(term: Term) -> int:
    """If it puts values inside a new one, how many levels that has; otherwise 0. A few loops can build a vast one."""
    match term.op:
        case "list" | "table":
            parts = term.args
        case "loop" if len(term.args) == 1 and not is_filter(term):
            parts = term.args
        case "call" if term.value.function is TABLE_OF_PAIRS:
            parts = term.args[0].args[1:]
        case "+" if term.type.form == "list" and all(one.op != "list" for one in term.args):  # adding a few stays quick
            return term.type.levels
        case _:
            return 0
    return 1 + max(map(_levels_inside, parts), default=0)


def _levels_inside(part: Term) -> int:
    """What is spelled out from single values does not count, as its size is fixed."""
    if part.op not in ("list", "table"):
        return part.type.levels
    return levels if (levels := levels_built(part)) > 1 else 0


def is_repeatable(term: Term) -> bool:
    return term.op not in ("elapsed", "loop") and (term.op != "call" or term.value.function.pure)


def is_simple(term: Term) -> bool:
    """Whether it costs no more to repeat than to name."""
    return term.op in ("literal", "name")
