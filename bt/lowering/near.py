"""`near` as a loop through the grid of `bt.language.expressions.indexes`.

A loop over what `near` finds runs inside that one, so no list is made, and each item's distance is worked out once.
"""

from collections.abc import Callable
from functools import cache
from math import floor, hypot
from typing import Any, NamedTuple

from bt.language.declarations import Variable
from bt.language.expressions import indexes
from bt.language.expressions.functions import LISTING
from bt.language.expressions.terms import Term
from bt.lowering.code import Constants, block, branch, lines
from bt.lowering.repeats import Analysis
from bt.lowering.syntax import Compiler
from bt.lowering.terms import is_modest, is_simple

ARGUMENTS = ("items", "x", "y", "radius")
_GRID = "scale, last, across, down, xs, ys, members, bits"


def loop(constant: Constants, item: str, distance: str, body: str, radius: Term | None) -> str:
    """Code that runs the body for each item and its distance, given the `ARGUMENTS`. A `last` of 0 means no grid."""
    grid = f"grid := {constant(indexes.grids.get)}({constant(id)}(items)) or {constant(indexes.grid_for)}(items)"
    cell, is_fixed = constant(floor), bool(radius and radius.fixed is not None)
    measure = lines(
        "reach = (far := radius + 0.0) * scale + 0.01",  # rounding must not hide an item
        f"if not 0 < (width := {cell}(reach + reach) + 2) < last: width = last + 1",  # all the cells
    )
    kept = f"{_GRID}, far, reach, width" if is_fixed else _GRID
    latest = constant([None] * len(f"known, {kept}".split()))  # the next agent is likely to have the same list
    renew = lines(f"{_GRID} = grid", measure if is_fixed else "", f"{latest}[:] = items, {kept}")
    find = lines(f"known, {kept} = {latest}", block("if known is not items", branch(grid, renew, "last = 0")))
    square = lines(
        f"left, low = {cell}(x * scale - reach) & last, {cell}(y * scale - reach) & last",
        "square = (across[left] ^ across[left + width]) & (down[low] ^ down[low + width])",
    )
    step = lines(
        "square ^= bits[at := square.bit_length()]",
        block(f"if ({distance} := {constant(hypot)}(xs[at] - x, ys[at] - y)) <= far", f"{item} = members[at]", body),
    )
    scan = f"({constant(indexes.near)} if {constant(len)}(items) <= {indexes.MOST_ITEMS} else {constant(_in_parts)})"
    again = f"{distance} = {constant(hypot)}({item}['x'] - x, {item}['y'] - y)" if distance in body else ""
    return lines(
        block("try", find, block("if last", "" if is_fixed else measure, square)),
        "except (TypeError, ValueError, OverflowError): last = 0",
        branch(
            "last",
            block("while square", step),
            block(f"for {item} in {scan}({', '.join(ARGUMENTS)})", again, body),
        ),
    )


def listing(constant: Constants, radius: Term | None = None) -> str:
    """The body of a function that gives the list."""
    walk = loop(constant, "item", "distance", LISTING.step.format("item"), radius)
    return lines(LISTING.start, walk, f"return {LISTING.result}")


def _in_parts(items: list[Any], x: float, y: float, radius: float) -> list[Any]:
    if parts := indexes.parts_of(items):
        return [item for part in parts for item in _near_in_part()(part.items, x, y, radius)]
    return indexes.near(items, x, y, radius)


@cache
def _near_in_part() -> Callable[..., list[Any]]:
    constant = Constants()
    return Compiler(constant).function(", ".join(ARGUMENTS), listing(constant))


class Distance(NamedTuple):
    """That of a loop's item, as a call of `near` has found it."""

    code: str
    item: Variable
    call: Term
    analysis: Analysis

    def is_given_by(self, term: Term) -> bool:
        if self.item not in self.analysis[term].reads:
            return False
        while term.op == "define" and all(map(is_simple, term.args)):
            term = term.value.body
        is_hypot = term.op == "call" and term.value.function.run is hypot and len(term.args) == 2
        return is_hypot and all(map(self._is_offset, term.args, "xy", self.call.args[1:3]))

    def keeps_finite(self, term: Term) -> bool:
        return is_modest(self.call.args[3]) and self.is_given_by(term.args[0] if term.op == "neg" else term)

    def _is_offset(self, term: Term, name: str, centre: Term) -> bool:
        facts = self.analysis
        return (term.op == "-" and facts[centre].pure) and any(
            (own.op, own.value) == ("field", name)
            and facts[own.args[0]].form == facts.of_variable(self.item).form
            and facts[other].form == facts[centre].form
            for own, other in (term.args, term.args[::-1])
        )
