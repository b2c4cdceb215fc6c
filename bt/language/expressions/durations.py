"""Checking a duration, which may be a range: `2 to 5`."""

import ast
import re

from bt.hints import fix
from bt.language.document import Wording
from bt.language.expressions import calls
from bt.language.expressions.checker import Checker, fit
from bt.language.expressions.functions import RANDOM
from bt.language.expressions.scope import Scope
from bt.language.expressions.syntax import parse_expression
from bt.language.expressions.terms import Term
from bt.language.problems import Problems
from bt.language.types import NUMBER


def check_duration(wording: Wording, scope: Scope, what: str) -> Term:
    """A computed duration may come out negative, which is a time already past."""
    checker = Checker(wording, scope)
    if pair := _ends(wording):
        ends = [checker.number(end) for end in pair.elts]
        term = calls.called(checker, pair, RANDOM, NUMBER, ends)
    elif (whole := checker.whole(NUMBER)).op == "list" and len(whole.args) == 2:
        meant = " to ".join(end.text for end in whole.args)
        checker.problems.add(whole.place, f"{what} cannot be a list", fix(f"write  {meant}", whole.text, meant))
        return whole
    elif whole.op == "name" and isinstance(held := whole.value.value, str) and " to " in held:
        hint = "give each end a constant, and write  SHORTEST to LONGEST  here"
        checker.problems.add(whole.place, f"'{whole.text}' is text, since a constant cannot hold a range", hint)
        return whole
    else:
        ends = [term := fit(whole, NUMBER, scope, what)]
    if any(end.op == "literal" and end.type.numeric and end.value < 0 for end in ends):
        checker.problems.add(wording.item.place, f"{what} cannot be negative")
    return term


def _ends(wording: Wording) -> ast.Tuple | None:
    """A variable may be called `to`, so a range is only what has an expression on each side of the word."""
    text = wording.text
    for found in re.finditer(r"(?<=[\s)])to(?=[\s(])", text):
        before, after = text[: found.start()], text[found.end() :]
        sides = (wording._replace(text=side.strip()) for side in (before, after))
        if all(parse_expression(side, Problems()) for side in sides):
            pair = ast.parse(f"{before}, {after}", mode="eval").body  # each end stays at its column
            return pair if isinstance(pair, ast.Tuple) else None
    return None
