"""Checking an expression: only what is listed here can ever reach generated code."""

import ast
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from bt.hints import suggest
from bt.language import limits
from bt.language.declarations import Variable
from bt.language.document import Wording
from bt.language.expressions import calls, names
from bt.language.expressions.base_checker import BaseChecker
from bt.language.expressions.functions import BEST, TABLE_OF_PAIRS
from bt.language.expressions.scope import Checked, Scope
from bt.language.expressions.syntax import parse_expression
from bt.language.expressions.terms import Clause, Term
from bt.language.types import ANY, BOOL, INT, LIST, NUMBER, TABLE, TEXT, Type, join, list_of, table_of
from bt.language.values import convert
from bt.text import is_unicode

_ARITHMETIC = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
}
_COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Is: "==",
    ast.IsNot: "!=",
}
_REFUSED = {
    ast.Lambda: "name a function under 'define'",
    ast.NamedExpr: "keep a working value with 'let'",
    ast.JoinedStr: "'say' fills {holes} by itself",
    ast.Set: "write a list as [a, b] and a table as {key: value}; inside YAML's braces, quote a value with a comma",
}


def check(wording: Wording, scope: Scope, expected: Type = ANY) -> Term:
    """The checked expression. `expected` only settles a word that could be an enum member or something else."""
    return Checker(wording, scope).whole(expected)


class Checker(BaseChecker):
    """One method for each construct of Python that the language has."""

    def whole(self, expected: Type) -> Term:
        if self.context.log is not None:
            self.context.log.append(Checked(self.wording, self.scope, expected))
        tree = parse_expression(self.wording, self.problems)
        if tree is None:
            return Term("literal", ANY, self.wording, 0, len(self.wording.text))
        return self.check(tree, expected)

    def check(self, node: ast.expr, expected: Type = ANY) -> Term:
        method = getattr(self, f"_{type(node).__name__.lower()}", None)
        if method is None:
            return self.wrong(node, "this is not part of the expression language", _REFUSED.get(type(node), ""))
        self.descend()
        term: Term = method(node, expected)
        self.outermost.depth -= 1
        if self.context.log is not None:
            self.context.log.append(Checked(self.wording, self.scope, expected, node, term))
        return term

    def _constant(self, node: ast.Constant, expected: Type) -> Term:
        value = node.value
        if not isinstance(value, int | float | None) and not (isinstance(value, str) and is_unicode(value)):
            return self.wrong(node, "this is not a number or text")
        if isinstance(value, int | float) and abs(value) >= 1e308:
            return self.wrong(node, "this number is too large")
        return self.literal(node, convert(value))

    def _name(self, node: ast.Name, expected: Type) -> Term:
        return names.resolve(self, node, expected)

    def _call(self, node: ast.Call, expected: Type) -> Term:
        return calls.call(self, node, expected)

    def _attribute(self, node: ast.Attribute, expected: Type) -> Term:
        if qualified := names.qualified(self, node, expected):
            return qualified
        holder = self.check(node.value, TABLE)
        fields, name = holder.type.fields, node.attr
        if name.startswith("_") or (fields is not None and name not in fields) or not TABLE.accepts(holder.type):
            place = self.wording.place(self.span(node)[1] - len(name))
            owner = holder.type.name or f"'{holder.text}'" + (f" is {holder.type}, which" if fields is None else "")
            self.problems.add(place, f"{owner} has no field '{name}'", suggest(name, fields or ()))
            return self.term(node, "literal", ANY)
        return self.term(node, "field", fields[name] if fields else holder.type.item or ANY, name, holder)

    def _subscript(self, node: ast.Subscript, expected: Type) -> Term:
        holder = self.check(node.value, TABLE)
        if holder.type.scalar:
            return self.wrong(node, f"'{holder.text}' is {holder.type}, not a list or a table")
        if isinstance(node.slice, ast.Slice) and not node.slice.step:
            ends = [node.slice.lower, node.slice.upper]
            start, stop = (self.number(end) if end else self.literal(node, None) for end in ends)
            return self.term(node, "slice", self.require(holder, LIST).type, None, holder, start, stop)
        key = self.number(node.slice) if holder.type.form == "list" else self.check(node.slice)
        fields = holder.type.fields
        if fields and key.op == "literal" and isinstance(key.value, str):
            if key.value not in fields:
                return self.wrong(node.slice, f"'{holder.text}' has no entry '{key.value}'", suggest(key.value, fields))
            return self.term(node, "index", fields[key.value], None, holder, key)
        if holder.type.form == "table":
            self.comparable(key, holder.type.key or ANY, f"the keys of {holder.text}")
        return self.term(node, "index", holder.type.item or ANY, None, holder, key)

    def _unaryop(self, node: ast.UnaryOp, expected: Type) -> Term:
        if isinstance(node.op, ast.Not):
            return self.term(node, "not", BOOL, None, self.condition(node.operand))
        operand = self.number(node.operand)
        if isinstance(node.op, ast.UAdd):
            return operand
        if operand.op == "literal" and operand.type.numeric:
            return self.literal(node, -operand.value)
        return self.term(node, "neg", _numeric(operand), None, operand)

    def _binop(self, node: ast.BinOp, expected: Type) -> Term:
        if (op := _ARITHMETIC.get(type(node.op))) is None:
            return self.wrong(node, "this operator is not part of the language", "use + - * / // % or **")
        left, right = self.check(node.left, NUMBER), self.check(node.right, NUMBER)
        forms = {left.type.form, right.type.form} - {"any"}
        if op == "+" and forms in ({"list"}, {"text"}, set()):
            return self.term(node, op, TEXT if forms == {"text"} else _joined(left, right), None, left, right)
        left, right = self.require_number(left), self.require_number(right)
        return self.term(node, op, NUMBER if op in ("/", "**") else _numeric(left, right), None, left, right)

    def _boolop(self, node: ast.BoolOp, expected: Type) -> Term:
        parts = [self.check(value, expected) for value in node.values]
        kind = join(part.type for part in parts)
        if expected.form == "bool" or any(part.type.form == "bool" for part in parts):
            parts, kind = [self.require_condition(part) for part in parts], BOOL
        return self.term(node, "and" if isinstance(node.op, ast.And) else "or", kind, None, *parts)

    def _ifexp(self, node: ast.IfExp, expected: Type) -> Term:
        test, yes, no = (
            self.condition(node.test),
            self.check(node.body, expected),
            self.check(node.orelse, expected),
        )
        for branch in (yes, no):
            if expected.name and branch.op == "literal":
                self.require(branch, expected)
        return self.term(node, "if", join([yes.type, no.type]), None, test, yes, no)

    def _compare(self, node: ast.Compare, expected: Type) -> Term:
        ops = [_COMPARISONS[type(op)] for op in node.ops]
        if ops[0] in ("==", "!=") and names.is_ambiguous(self, node.left):
            other = self.check(node.comparators[0])
            terms = [self.check(node.left, other.type), other]
        else:
            terms = [self.check(node.left, ANY if ops[0] in ("==", "!=") else NUMBER)]
        for op, operand in list(zip(ops, node.comparators, strict=True))[len(terms) - 1 :]:
            terms.append(self.check(operand, list_of(terms[-1].type) if "in" in op else terms[-1].type))
        for op, left, right in zip(ops, terms, terms[1:], strict=False):
            self._check_comparison(op, left, right)
        return self.term(node, "compare", BOOL, ops, *terms)

    def _check_comparison(self, op: str, left: Term, right: Term) -> None:
        if "in" in op:
            self.require_items(right)
            if right.op == "list":
                for item in right.args:
                    self.comparable(item, left.type, f"'{left.text}'")
            else:
                self.comparable(left, right.type.element, f"the items of {right.text}")
        elif op in ("==", "!="):
            one, other = (left, right) if left.op == "literal" else (right, left)
            self.comparable(one, other.type, f"'{other.text}'")
        elif (forms := {left.type.form, right.type.form}) not in ({"list"}, {"text"}) and "any" not in forms:
            self.require_number(left)
            self.require_number(right)
        elif forms == {"text"} and (left.type.name or right.type.name):
            self.problems.add(left.place, "members of an enum have no order", "rank them with a table of numbers")

    def _list(self, node: ast.List | ast.Tuple, expected: Type) -> Term:
        items = [self.check(item, expected.item or ANY) for item in node.elts]
        return self.term(node, "list", list_of(join(item.type for item in items)), None, *items)

    _tuple = _list

    def _dict(self, node: ast.Dict, expected: Type) -> Term:
        entries: dict[Any, Term] = {}
        for key, value in zip(node.keys, node.values, strict=True):
            name = key.id if isinstance(key, ast.Name) else key.value if isinstance(key, ast.Constant) else None
            if key is None or not isinstance(name, str | int) or name in entries:
                return self.wrong(key or node, "each key of a table must be a different word or whole number")
            entries[name] = self.check(value, (expected.fields or {}).get(str(name), ANY))
        kind = table_of({name: term.type for name, term in entries.items()})
        return self.term(node, "table", kind, list(entries), *entries.values())

    def _listcomp(self, node: ast.ListComp | ast.GeneratorExp, expected: Type) -> Term:
        return self._loop(node, node.generators, lambda: [self.check(node.elt, expected.item or ANY)])

    _generatorexp = _listcomp

    def _dictcomp(self, node: ast.DictComp, expected: Type) -> Term:
        def entry() -> list[Term]:
            return [self.check(node.key, expected.key or ANY), self.check(node.value, expected.item or ANY)]

        if (loop := self._loop(node, node.generators, entry)).op != "loop":
            return loop
        key, value = loop.args
        if key.type.form not in ("any", "text", "int", "number"):
            return self.wrong(
                node.key, f"a table's key must be a text or a whole number, but '{key.text}' is {key.type}"
            )
        return calls.called(self, node, TABLE_OF_PAIRS, Type("table", item=value.type, key=key.type), [loop])

    def best(self, node: ast.Call) -> Term:
        def scored() -> list[Term]:
            item, score = self.check(name), self.check(node.args[1], NUMBER)
            if score.type.form == "any" or score.type.optional:
                return [item, fit(score, LIST if score.type.form == "list" else NUMBER, self.scope, "the score")]
            return [item, score if score.type.form == "list" else self.require_number(score)]

        match node.args, node.keywords:
            case [ast.Compare(ast.Name() as name, [ast.In()], [items]), _], [] | [ast.keyword("where")]:
                tests = [keyword.value for keyword in node.keywords]
                loop = self._loop(node, [ast.comprehension(name, items, tests, 0)], scored)
                return calls.called(self, node, BEST, loop.type.element.or_none(), [loop])
        hint = "write best(foe in foes, -foe.hp), or best(foe in foes, -foe.hp, where=foe.hp > 0)"
        return self.wrong(node, "'best' takes a name with its list, a score, and perhaps where=", hint)

    def _loop(self, node: ast.expr, loops: list[ast.comprehension], inside: Callable[[], list[Term]]) -> Term:
        outer, clauses = self.scope, []
        for loop in loops:
            if not isinstance(loop.target, ast.Name) or loop.is_async:
                self.scope = outer
                return self.wrong(loop.target, "a loop takes one name, as in 'for site in oil'")
            items = self.require_items(self.check(loop.iter, LIST))
            variable = Variable(loop.target.id, "expression", items.type.element, self.wording.item.place)
            self.scope = replace(self.scope.adding(variable), loops=self.scope.loops + 1)
            if self.scope.loops > limits.LOOP_DEPTH:
                self.wrong(loop.target, f"loops are nested deeper than the limit of {limits.LOOP_DEPTH}")
            clauses.append(Clause(variable, items, tuple(map(self.condition, loop.ifs))))
        terms = inside()
        self.scope = outer
        return self.term(node, "loop", list_of(terms[0].type), clauses, *terms)

    def number(self, node: ast.expr) -> Term:
        return self.require_number(self.check(node, NUMBER))

    def condition(self, node: ast.expr) -> Term:
        return self.require_condition(self.check(node, BOOL))


def _numeric(*operands: Term) -> Type:
    return INT if all(operand.type.form in ("int", "bool") for operand in operands) else NUMBER


def _joined(*lists: Term) -> Type:
    return join([term.type for term in lists if term.op != "list" or term.args] or [LIST])


def fit(term: Term, wanted: Type, scope: Scope, what: str) -> Term:
    """The term as a value of the wanted type; what cannot be told now is checked when ticking."""
    Checker(term.wording, scope).require(term, wanted, what)
    if wanted.accepts(term.type, surely=True, keys=scope.context.checks_keys):
        return term
    return Term("fit", wanted, term.wording, term.start, term.end, what, (term,))
