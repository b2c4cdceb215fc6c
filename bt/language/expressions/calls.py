"""Checking a call: of a define, which is unfolded in place, or of a function."""

import ast
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from bt.hints import suggest
from bt.language.declarations import Variable
from bt.language.expressions.base_checker import BaseChecker
from bt.language.expressions.curves import check_points, checked_curve
from bt.language.expressions.functions import BEST, CURVE, RANDOM, Function
from bt.language.expressions.syntax import wording_of
from bt.language.expressions.terms import Term, Unfolded
from bt.language.files import Entry
from bt.language.types import ANY, BOOL, NUMBER, Type
from bt.text import counted, listing


class Called(NamedTuple):
    function: Function
    options: tuple[str, ...]
    """The names of the last arguments."""


def call(checker: BaseChecker, node: ast.Call, expected: Type) -> Term:
    if not isinstance(node.func, ast.Name):
        return checker.wrong(node, "values have no methods", "call a function instead, as in len(oil)")
    name, context = node.func.id, checker.context
    context.used.add(name)
    if (entry := context.declarations.defines.get(name)) and entry.parameters is not None:
        if node.keywords:
            return checker.wrong(node, f"give the arguments of '{name}' in order, without names")
        return unfold(checker, node, entry, [checker.check(argument) for argument in node.args], expected)
    if function := context.functions.get(name):
        return checker.best(node) if function is BEST else _function(checker, node, function)
    if entry or checker.scope.variable(name):
        return checker.wrong(node, f"'{name}' is not a function", "leave out the brackets")
    if context.trusting:
        return _function(
            checker, node, Function(name, lambda agent, *given: agent.ask(_absent, *given), None, ANY, outside=True)
        )
    known = [
        *context.functions,
        *(other for other, one in context.declarations.defines.items() if one.parameters),
    ]
    return checker.wrong(
        node, f"unknown function '{name}'", suggest({"int": "floor", "str": "text"}.get(name, name), known, name)
    )


def unfold(checker: BaseChecker, node: ast.expr, entry: Entry, arguments: list[Term], expected: Type) -> Term:
    names, scope = entry.parameters or (), checker.scope
    if len(arguments) != len(names):
        missing = names[len(arguments) :]
        problem = f"is missing its argument {listing(missing)}" if missing else "is given too many arguments"
        return checker.wrong(node, f"'{entry.name}' {problem}", f"it is declared as {entry.key.text}")
    if entry.name in scope.unfolding:
        cycle = scope.unfolding[scope.unfolding.index(entry.name) :]
        if entry.name != min(cycle):  # each define of the cycle finds it; one report is enough
            return checker.term(node, "literal", ANY)
        return checker.wrong(node, f"these defines use each other in a cycle: {' -> '.join([*cycle, entry.name])}")
    parameters = tuple(
        Variable(name, "expression", argument.type, entry.key.place)
        for name, argument in zip(names, arguments, strict=True)
    )
    inside = structs.replace(scope, locals={}, unfolding=(*scope.unfolding, entry.name)).adding(*parameters)
    body = type(checker)(wording_of(entry.value, checker.problems), inside, checker).whole(expected)
    return checker.term(node, "define", body.type, Unfolded(entry.name, parameters, body), *arguments)


def _function(checker: BaseChecker, node: ast.Call, function: Function) -> Term:
    forms = [form for form in function.forms or () if len(form) == len(node.args)]
    if function.forms is not None and not forms:
        count = counted(len(node.args), "argument")
        return checker.wrong(node, f"'{function.name}' cannot take {count}", function.doc.replace("`", ""))
    wanted = forms[0] if forms else [ANY] * len(node.args)
    arguments = [checker.check(argument, kind) for argument, kind in zip(node.args, wanted, strict=True)]
    if forms and not any(all(map(_takes, form, arguments)) for form in forms):
        for argument, kind in zip(arguments, wanted, strict=True):
            checker.require(argument, kind, f"the argument of '{function.name}'")
        return checker.term(node, "literal", ANY)
    if function.item_fields and (item := arguments[0].type.element).form != "any":
        for name in function.item_fields:
            field = item.fields.get(name) if item.fields else item.item if item.form == "table" else None
            if not (field and NUMBER.accepts(field)):
                message = f"'{function.name}' needs items with a number called '{name}', but these are {item}"
                return checker.wrong(node.args[0], message, function.doc.replace("`", ""))
    for keyword in node.keywords:
        if not keyword.arg or keyword.arg not in function.options:
            message = f"'{function.name}' has no option '{keyword.arg}'"
            return checker.wrong(keyword.value, message, function.doc.replace("`", ""))
        arguments.append(checker.require(checker.check(keyword.value), function.options[keyword.arg]))
    returns = function.returns
    kind = returns if isinstance(returns, Type) else returns([argument.type for argument in arguments])
    options = tuple(keyword.arg or "" for keyword in node.keywords)
    if len(set(options)) < len(options):
        return checker.wrong(node, f"'{function.name}' is given the same option twice")
    return called(checker, node, function, kind, arguments, options)


def called(
    checker: BaseChecker,
    node: ast.expr,
    function: Function,
    kind: Type,
    arguments: list[Term],
    options: tuple[str, ...] = (),
) -> Term:
    """The call, with what can be told of its fixed arguments checked now."""
    if function is RANDOM:
        low, high = (argument.fixed for argument in arguments)
        if isinstance(low, int | float) and isinstance(high, int | float) and low > high:
            return checker.wrong(
                node, f"this range runs backwards, from {low} to {high}", "put the smaller number first"
            )
    if function is CURVE and isinstance(points := arguments[1].fixed, list):
        try:
            check_points(points)
        except ValueError as error:
            checker.problems.add(arguments[1].place, str(error), "write curve(x, [[0, 1], [10, 0]])")
        function = replace(CURVE, run=checked_curve)
    return checker.term(node, "call", kind, Called(function, options), *arguments)


def _absent(*_: object) -> None:
    raise LookupError("the game has not registered this function")


def _takes(wanted: Type, argument: Term) -> bool:
    return wanted.accepts(argument.type) or (wanted.numeric and argument.type.form == BOOL.form)
