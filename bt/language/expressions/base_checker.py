"""An expression being checked: making its terms, and the demands that they must meet."""

import ast
from abc import ABC, abstractmethod
from typing import Any

from bt.hints import suggest
from bt.language import limits
from bt.language.document import Wording
from bt.language.expressions.scope import Scope
from bt.language.expressions.terms import Term
from bt.language.types import ANY, Type, type_of


class BaseChecker(ABC):
    def __init__(self, wording: Wording, scope: Scope, user: "BaseChecker | None" = None) -> None:
        """`user` is the expression into which this one, a define's, is being unfolded."""
        self.wording, self.scope = wording, scope
        self.context, self.problems = scope.context, scope.context.problems
        self.outermost: BaseChecker = user.outermost if user else self
        self.depth = self.terms = 0

    @abstractmethod
    def whole(self, expected: Type) -> Term: ...

    @abstractmethod
    def check(self, node: ast.expr, expected: Type = ANY) -> Term: ...

    @abstractmethod
    def best(self, node: ast.Call) -> Term: ...

    def descend(self) -> None:
        """Count a term against the limits. The caller takes one off `outermost.depth` when it is done."""
        outermost, context = self.outermost, self.context
        outermost.depth += 1
        outermost.terms += 1
        context.terms += 1
        if outermost.depth > limits.EXPRESSION_DEPTH:
            self._refuse(f"{limits.EXPRESSION_DEPTH} levels of nesting in one expression")
        if outermost.terms > limits.EXPRESSION_TERMS:
            self._refuse(f"{limits.EXPRESSION_TERMS:,} terms in one expression")
        if context.terms > limits.TREE_TERMS:
            self._refuse(f"{limits.TREE_TERMS:,} terms in one tree")

    def _refuse(self, limit: str) -> None:
        message = f"with defines unfolded, this is over the limit of {limit}"
        self.problems.stop(self.outermost.wording.place(), message, "keep parts of it with 'let'")

    def span(self, node: ast.expr) -> tuple[int, int]:
        start, end = node.col_offset, node.end_col_offset or 0
        if self.wording.text.isascii():
            return start, end
        data = self.wording.text.encode()  # ast counts UTF-8 bytes
        return len(data[:start].decode()), len(data[:end].decode())

    def term(self, node: ast.expr, op: str, kind: Type, value: Any = None, *args: Term) -> Term:
        return Term(op, kind, self.wording, *self.span(node), value, args)

    def literal(self, node: ast.expr, value: Any) -> Term:
        return self.term(node, "literal", type_of(value), value)

    def wrong(self, node: ast.expr, message: str, hint: str = "") -> Term:
        """Report a mistake, and give a term that fits anywhere so that it is reported once."""
        self.problems.add(self.wording.place(self.span(node)[0]), message, hint)
        return self.term(node, "literal", ANY)

    def require(self, term: Term, wanted: Type, what: str = "this") -> Term:
        fractional = wanted.form == "int" and term.op == "literal" and term.type.form == "number" and term.value % 1
        counted = wanted.numeric and term.type.form == "bool" and term.op != "literal"  # as 0 or 1
        if fractional or not (counted or wanted.accepts(term.type)):
            self._misfit(term, wanted, f"{what} must be {str(wanted).removesuffix(' or none')}")
        return term

    def comparable(self, term: Term, other: Type, what: str) -> None:
        forms = {term.type.form, other.form}
        if "none" in forms or forms <= {"bool", "int", "number"}:
            return
        if not (other.accepts(term.type) and term.type.accepts(other)) and forms not in ({"list"}, {"table"}):
            self._misfit(term, other, f"this can never match {what} ({other})")

    def require_number(self, term: Term) -> Term:
        if term.type.form not in ("any", "bool", "int", "number"):
            self._misfit(term, ANY, "a number is needed here")
        return term

    def require_items(self, term: Term) -> Term:
        if term.type.scalar:
            self._misfit(term, ANY, "a list, a table or an enum is needed here")
        return term

    def require_condition(self, term: Term) -> Term:
        fixed = term.op == "literal" or (term.op == "name" and term.value.home == "constants")
        always = term.type.form == "text" and (fixed or bool(term.type.name)) and not term.type.optional
        if always or (term.op == "literal" and term.type.numeric) or term.op == "table":
            hint = "compare it with something; for alternatives, write x in [a, b]; for yes or no, true or false"
            self.problems.add(term.place, f"'{term.text}' is {term.type}, not a condition", hint)
        return term

    def _misfit(self, term: Term, wanted: Type, demand: str) -> None:
        word = term.value if term.op == "literal" and isinstance(term.value, str) else None
        if word is not None and wanted.name and wanted.members:
            message = f"'{word}' is not a member of {wanted.name}"
            self.problems.add(term.place, message, suggest(word, wanted.members))
        else:
            self.problems.add(term.place, f"{demand}, but '{term.text}' is {term.type}")
