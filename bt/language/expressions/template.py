"""Text with `{expression}` holes."""

import re

from bt.language import limits
from bt.language.document import Item, Wording, as_text
from bt.language.expressions.checker import check
from bt.language.expressions.scope import Scope
from bt.language.expressions.terms import Term
from bt.language.types import TEXT

_PIECE = re.compile(r"\{\{|\}\}|\{\s*(?P<hole>[^{}]*?)\s*\}|[{}]|[^{}]+")


def check_template(item: Item, what: str, scope: Scope) -> Term:
    problems = scope.context.problems
    text = as_text(item, what, problems).strip()
    if text.count("{") > limits.HOLES:
        problems.stop(item.place, f"this text is over the limit of {limits.HOLES} holes")
    whole = Wording(text, item, text)
    pieces = []
    for found in _PIECE.finditer(text):
        piece, hole = found[0], found["hole"]
        if piece in ("{", "}"):
            problems.add(whole.place(found.start()), f"this '{piece}' has no partner", f"write {piece * 2} to show one")
        elif hole is None:
            literal = piece[0] if piece in ("{{", "}}") else piece
            pieces.append(Term("literal", TEXT, whole, *found.span(), literal))
        elif re.search(r"(:[^'\"\]]*|![rsa])$", hole):
            problems.add(whole.place(found.start()), "a hole takes no format", "write {round(x, 1)} for fewer digits")
        else:
            pieces.append(check(Wording(hole.replace("\n", " "), item, text, found.start("hole")), scope))
    return Term("text", TEXT, whole, 0, len(text), None, tuple(pieces))
