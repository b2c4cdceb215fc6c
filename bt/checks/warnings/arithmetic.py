"""Warnings about expressions that come out the same whatever the game does."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from bt.checks.warnings.bounds import UNKNOWN, Bounds, Estimator
from bt.language.definition import Definition, Node
from bt.language.expressions.terms import COMPARISONS, Term
from bt.language.findings import Finding
from bt.text import show

_MIRRORED = str.maketrans("<>", "><")
_MOST_PARTS = 50

FixedAnswer = tuple[str, str]
"""`zero`, `true` or `false`, and the reason."""


def terms_in(node: Node) -> Iterator[tuple[Term, str]]:
    """Each term that the node works out, with the name of the define that holds it, if one does."""
    for _, whole in (pair for part in node.parts for pair in part.terms):
        owners = {}
        for term in whole.walk():
            if term.op == "define":
                owners[term.value.body.wording.item] = term.value.name
            yield term, owners.get(term.wording.item, "")


def fixed_answers(definition: Definition) -> Iterator[Finding]:
    estimator = Estimator(definition)
    uses: defaultdict[object, list[tuple[Term, Node, str]]] = defaultdict(list)
    for node in definition.nodes:
        for term, define in terms_in(node):
            if term.op in ("//", "compare", "and", "or"):
                uses[term.wording.item, term.wording.offset, term.start, term.end].append((term, node, define))
    for found in uses.values():
        term, _, define = found[0]
        # A subtree or a define is at fault only if it is so at every use.
        if (answer := _fixed_answer(term, estimator)) and all(
            _fixed_answer(one, estimator) == answer for one, _, _ in found[1:]
        ):
            message = f"'{term.text}' is always {answer[0].replace('zero', '0')}"
            yield Finding(f"always-{answer[0]}", term.place, message, answer[1], [n for _, n, _ in found], define)


def _fixed_answer(term: Term, estimator: Estimator) -> FixedAnswer | None:
    if term.op == "//":
        left, right = map(estimator.bounds, term.args)
        zero = 0 <= left.low <= left.high < right.low and left.high > 0
        return ("zero", "'//' rounds down to a whole number; '/' keeps the fraction") if zero else None
    if _is_switch(term):
        return None
    if term.op != "compare":
        return _overlap(term, estimator)
    links = [_link(op, *pair, estimator) for op, pair in zip(term.value, pairwise(term.args), strict=True)]
    if false := [link for link in links if link and link[0] == "false"]:
        return false[0]
    return links[0] if all(links) else _overlap(term, estimator)


def _is_switch(term: Term) -> bool:
    """A test of constants alone is how a tree is given options."""
    inside = list(term.walk())
    homes = {one.value.home for one in inside if one.op == "name"}
    return homes == {"constants"} and not any(one.op in ("now", "elapsed", "agent") for one in inside)


def _link(op: str, left: Term, right: Term, estimator: Estimator) -> FixedAnswer | None:
    if op not in COMPARISONS:
        return None
    if left.text == right.text and not _asks_outside(left):
        return show(COMPARISONS[op](0, 0)), "both sides are the same"
    for one, other in ((left, right), (right, left)):
        fraction = isinstance(number := estimator.fixed(other), float) and number % 1
        if (
            op in ("==", "!=")
            and one.type.form == "int"
            and one.op == "name"
            and one.value.home == "inputs"
            and fraction
        ):
            return show(op == "!="), f"{one.text} is a whole number"
    if not all(side.type.numeric and not side.type.optional for side in (left, right)):
        return None
    a, b = estimator.bounds(left), estimator.bounds(right)
    if op in ("==", "!="):
        apart = a.high < b.low or b.high < a.low
        answers = {op == "!="} if apart else {op == "=="} if len({*a, *b}) == 1 else {True, False}
    else:
        answers = {COMPARISONS[op](a.low, b.high), COMPARISONS[op](a.high, b.low)}
    sides = [(side, bounds) for side, bounds in ((left, a), (right, b)) if side.op != "literal"]
    reason = ", and ".join(f"{side.text} is {_in_words(bounds)}" for side, bounds in sides)
    return (show(answers.pop()), reason or "it compares two fixed numbers") if len(answers) == 1 else None


def _overlap(term: Term, estimator: Estimator) -> FixedAnswer | None:
    """Several tests of one thing that leave no value out, as in `a != x or a != y`, or let none in."""
    either = term.op == "or"
    tests: defaultdict[str, list[tuple[str, Any]]] = defaultdict(list)
    for part in [term] if term.op == "compare" else term.args[:_MOST_PARTS]:
        if part.op == "compare" and not (either and len(part.value) > 1) and not _asks_outside(part):
            for op, (left, right) in zip(part.value, pairwise(part.args), strict=True):
                for subject, sign, other in ((left, op, right), (right, op.translate(_MIRRORED), left)):
                    if (
                        op in COMPARISONS
                        and (value := estimator.fixed(other)) is not UNKNOWN
                        and subject.op != "literal"
                    ):
                        tests[subject.text].append((sign, value))
    for name, found in tests.items():
        rows = [[COMPARISONS[op](sample, value) for op, value in found] for sample in _samples(found)]
        if len(found) > 1 and rows and all((any if either else all)(row) is either for row in rows):
            reason = f"whatever {name} is, one of these holds" if either else f"no {name} passes all of these"
            if term.op != "compare":
                reason += f"; was '{'and' if either else 'or'}' meant?"
            return show(either), reason
    return None


def _samples(tests: list[tuple[str, Any]]) -> list[Any]:
    """One value for each way in which the tests can come out."""
    values = [value for _, value in tests]
    if all(isinstance(value, int | float) and abs(value) < 1e15 for value in values):
        between = [(low + high) / 2 for low, high in pairwise(sorted(values))]
        return [min(values) - 1, *values, *between, max(values) + 1]
    return [*values, UNKNOWN] if all(op in ("==", "!=") for op, _ in tests) else []


def _asks_outside(term: Term) -> bool:
    """A game's function, or a draw, may answer differently each time."""
    return any(one.op == "call" and not one.value.function.pure for one in term.walk())


def _in_words(bounds: Bounds) -> str:
    low, high = map(show, bounds)
    if low == high:
        return low
    return (
        f"never below {low}" if high == "inf" else f"never above {high}" if low == "-inf" else f"from {low} to {high}"
    )
