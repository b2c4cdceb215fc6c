"""Warnings about expressions that read as one thing and do another."""

from collections.abc import Iterator

from bt.checks.warnings.arithmetic import terms_in
from bt.hints import fix
from bt.language.bindings import Bindings
from bt.language.definition import Definition, Node
from bt.language.expressions.functions import BEST
from bt.language.expressions.terms import Term
from bt.language.findings import Finding
from bt.text import show

_ORDERING = ("sorted", "min", "max")
_SCORES = ("best", "lowest")


def misread_expressions(definition: Definition) -> Iterator[Finding]:
    bindings = Bindings(definition)
    for node in definition.nodes:
        wholes = {term: key for part in node.parts for key, term in part.terms}
        durations = [term for part in node.parts for key, term in part.terms if key in part.durations]
        ordered = [term for term, key in wholes.items() if key in _SCORES]
        for term, define in terms_in(node):
            if term.op == "-":
                timed = any(_origin(one, bindings) is term for one in durations)
                yield from _range(term, node, define, timed=timed, direct=term in durations)
            elif term.op == "call" and term.value.function.name in _ORDERING:
                ordered += _items(term.args[0], bindings)
            elif term.calls(BEST):
                ordered.append(term.args[0].args[-1])
            elif term.op == "or" and term in durations and all(map(_number, term.args)):
                first, last = term.args[0].text, term.args[-1].text
                hint = fix(f"for a time between the two, write  {first} to {last}", term.text, f"{first} to {last}")
                yield Finding("range", term.place, f"'{term.text}' is always {first}", hint, [node])
        for term in ordered:
            yield from _records(_origin(term, bindings), node)


def _range(term: Term, node: Node, define: str, *, timed: bool, direct: bool) -> Iterator[Finding]:
    left, right = term.args
    low, high = _number(left), _number(right)
    if low is None or high is None or low < 0:
        return
    typed = left.op == right.op == "literal"
    tight = typed and " " not in term.text
    if (low < high and (timed or tight)) or (timed and tight):
        ends = [left.text, right.text] if low < high else [right.text, left.text]
        meant = " to ".join(ends) if direct else f"random({', '.join(ends)})"
        hint = fix(f"for a number between the two, write  {meant}", term.text, meant)
        message = f"'{term.text}' is a subtraction, and comes to {show(low - high)}"
        yield Finding("range", term.place, message, hint, [node], define)


def _number(term: Term) -> float | None:
    constant = term.op == "name" and term.value.home == "constants"
    value = term.value.value if constant else term.value if term.op == "literal" else None
    return value if isinstance(value, int | float) else None


def _origin(term: Term, bindings: Bindings) -> Term:
    """The expression behind a define, a parameter or a working value."""
    while True:
        if term.op == "define":
            term = term.value.body
        elif term.op == "fit":
            term = term.args[0]
        elif term.op == "name" and term.value in bindings.values:
            term = bindings.values[term.value]
        else:
            return term


def _items(term: Term, bindings: Bindings) -> list[Term]:
    """Terms that stand for the items of a list. A list of records stands for its own."""
    term = _origin(term, bindings)
    if term.op in ("loop", "list"):
        return list(term.args)
    if term.op == "+":
        return [item for side in term.args if side.op in ("loop", "list") for item in side.args]
    return [term] if term.type.form == "list" and term.type.element.form == "table" else []


def _records(item: Term, node: Node) -> Iterator[Finding]:
    for part in item.args if item.op == "list" else [item]:
        if part.op == "field" and part.value == "id":
            return  # no two tie on it
        if part.type.form == "table" or (part.type.form == "list" and part.type.element.form == "table"):
            when = "whenever two tie on what comes before" if part is not item else "once there are two"
            message = f"records have no order, so comparing '{part.text}' is an error {when}"
            hint = "to choose one, write  best(x in items, score); to sort, put its id first, as in [x.cost, x.id, x]"
            if part is not item and "id" in (part.type.fields or ()):
                hint = fix(
                    f"break ties first: write  {part.text}.id, {part.text}", part.text, f"{part.text}.id, {part.text}"
                )
            yield Finding("record-order", part.place, message, hint, [node])
            return
