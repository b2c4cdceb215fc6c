"""Resolving a name, which may be a variable, a define, an enum, a member or a built-in word."""

import ast
import math
import re
import unicodedata

from bt.hints import fix, nearest, suggest
from bt.language.data import YES_AND_NO
from bt.language.document import Scalar, scalars
from bt.language.expressions import calls
from bt.language.expressions.base_checker import BaseChecker
from bt.language.expressions.scope import Scope
from bt.language.expressions.syntax import FREE_TEXT
from bt.language.expressions.terms import Term
from bt.language.slips import COMMENT
from bt.language.types import ANY, BOOL, NUMBER, Type, list_of

_VALUES = {"true": True, "false": False, "none": None, "pi": math.pi}
_AS_YAML = {"TRUE": True, "FALSE": False, "null": None, "Null": None, "NULL": None}
_OF_THE_TICK = {"now": NUMBER, "elapsed": NUMBER, "agent": ANY}
_FROM_ELSEWHERE = YES_AND_NO | {"nil": "none"}
# How a node gives a name to what is inside it, and where that name can be used.
_GIVEN = {
    r"\b(pick): *['\"]?{} +in\b": "under its 'then', and in keys that choose the item, such as 'where'",
    r"\b(for_each): *['\"]?{} +in\b": "for the nodes inside it",
    r"\b(as): *{}\b": "under the 'then' beside it",
}
_GIVEN_ORDER = {r"\b(obey):": "under its 'then'"}


def resolve(checker: BaseChecker, node: ast.Name, expected: Type) -> Term:
    name, declared = node.id, checker.context.declarations
    homes = declared.members.get(name, [])
    if (other := _other_spelling(checker, name)) is None:
        return checker.literal(node, _member(homes[0], name)) if homes else _unknown(checker, node, expected)
    enum_fits = expected.form == "text" and (not expected.name or name in (expected.members or ()))
    if homes and (expected.form == "any" or enum_fits):
        enum = next((home for home in homes if home.name == expected.name), homes[0])
        # What a role offers gives way to the tree's own names.
        if (variable := checker.scope.variable(name)) and variable.offered:
            return checker.literal(node, _member(enum, name))
        if not expected.name and all(home.name in declared.offered_enums for home in homes):
            return _declared(checker, node, name, expected)
        hint = f"write {enum.name}.{name} for the member" + (f", or {other}" if other else "")
        return checker.wrong(node, f"'{name}' could mean two different values", hint)
    return _declared(checker, node, name, expected)


def built_in_words(scope: Scope) -> list[str]:
    return [*_VALUES, *_OF_THE_TICK, *(["done"] if scope.awaiting else [])]


def is_ambiguous(checker: BaseChecker, node: ast.expr) -> bool:
    members = checker.context.declarations.members
    return isinstance(node, ast.Name) and node.id in members and _other_spelling(checker, node.id) is not None


def qualified(checker: BaseChecker, node: ast.Attribute, expected: Type) -> Term | None:
    """`Enum.member`, or a name with its section, as in `inputs.colony`."""
    if not isinstance(node.value, ast.Name) or checker.scope.variable(prefix := node.value.id):
        return None
    declared, name = checker.context.declarations, node.attr
    if enum := declared.enums.get(prefix):
        checker.context.used.add(prefix)
        if enum in declared.members.get(name, ()):
            return checker.literal(node, _member(enum, name))
        return checker.wrong(node, f"{prefix} has no member '{name}'", suggest(name, enum.members or ()))
    if prefix in ("constants", "inputs", "blackboard", "team") and prefix not in declared.defines:
        known = declared.living_in(prefix)  # type: ignore[arg-type]
        if name not in known:
            return checker.wrong(node, f"there is no '{name}' under '{prefix}'", suggest(name, known))
        checker.context.used.add(name)
        return checker.term(node, "name", known[name].type, known[name])
    return None


def _member(enum: Type, name: str) -> str:
    return next(member for member in enum.members or () if unicodedata.normalize("NFKC", member) == name)


def _other_spelling(checker: BaseChecker, name: str) -> str | None:
    """If the name means something besides a member, how to ask for that."""
    if variable := checker.scope.variable(name):
        local = name in checker.scope.locals
        return "rename the other" if local else f"{variable.home}.{name} for the variable"
    declared = checker.context.declarations
    if name in declared.enums or (name in declared.defines and not declared.defines[name].parameters):
        return "rename the other"
    if name in ("true", "false", "none"):
        return f"{name.title()} for the built-in value"
    return "" if name in _OF_THE_TICK or name == "pi" or (name == "done" and checker.scope.awaiting) else None


def _declared(checker: BaseChecker, node: ast.Name, name: str, expected: Type) -> Term:
    declared = checker.context.declarations
    if name not in checker.scope.locals:
        checker.context.used.add(name)
    if name not in _VALUES and (word := _in_quotes(checker, name, expected)):
        message = f"YAML drops these quotes, so this is the value of {name}, not the text"
        checker.problems.warn(
            "quoted-name", word.place, message, _both_quotes(word, "; for the value, leave out the quotes")
        )
    if name == "done" and checker.scope.awaiting:
        if checker.scope.variable(name) or name in declared.defines:
            return checker.wrong(node, "'done' here could be the game's answer or your own 'done'", "rename yours")
        return checker.term(node, "done", BOOL)
    if variable := checker.scope.variable(name):
        return checker.term(node, "name", variable.type, variable)
    if name in declared.defines:
        return calls.unfold(checker, node, declared.defines[name], [], expected)
    if enum := declared.enums.get(name):
        return checker.term(node, "literal", list_of(enum), list(enum.members or ()))
    if name in _OF_THE_TICK:
        return checker.term(node, name, _OF_THE_TICK[name])
    return checker.literal(node, _VALUES[name])


def _unknown(checker: BaseChecker, node: ast.Name, expected: Type) -> Term:
    name, context = node.id, checker.context
    if name in _AS_YAML:
        return checker.literal(node, _AS_YAML[name])
    if name in context.functions or name in context.declarations.defines:
        context.used.add(name)
        return checker.wrong(node, f"'{name}' is a function, and its arguments are missing", f"write {name}(...)")
    if name == "done":
        return checker.wrong(node, "'done' has a meaning only in a command's 'until'")
    known = [*checker.scope.names(), *built_in_words(checker.scope)]
    if expected.name and expected.members and nearest(name, expected.members):
        known = list(expected.members)
    if given := _given_elsewhere(checker, name):
        hint = given
    elif checker.wording.text[: checker.span(node)[0]].rstrip().endswith("//") and not nearest(name, known):
        hint = f"'//' divides; {COMMENT}"
    elif not expected.name and (quoted := _in_quotes(checker, name, expected)) and quoted is not checker.wording.item:
        hint = _both_quotes(quoted)
    elif nearest(word := _FROM_ELSEWHERE.get(name.lower(), name), known):
        hint = suggest(word, known, name)
    elif expected.form in ("any", "text") and name == checker.wording.text:
        hint = suggest(name, expected.members or ()) or FREE_TEXT
    else:
        hint = "declare it under 'inputs', 'constants', 'blackboard' or 'define'"
    return checker.wrong(node, f"unknown name '{name}'", hint)


def _given_elsewhere(checker: BaseChecker, name: str) -> str:
    """Where a name can be used, if a node of this file gives it. That node may not have been read yet."""
    text = checker.wording.item.source.text
    for form, where in (_GIVEN | (_GIVEN_ORDER if name == "order" else {})).items():
        if found := re.search(form.format(re.escape(name)), text):
            line = text.count("\n", 0, found.start()) + 1
            return f"the '{found[1]}' on line {line} gives '{name}' a meaning only {where}; move this there"
    return ""


def _in_quotes(checker: BaseChecker, name: str, expected: Type) -> Scalar | None:
    """The name as YAML quoted it, where text would fit too. A file in the style of JSON quotes everything."""
    if expected.form in ("any", "text"):
        for word in scalars(checker.wording.item):
            if word.text == name and word.style in ("'", '"') and '":' not in word.place.source_line:
                return word
    return None


def _both_quotes(word: Scalar, more: str = "") -> str:
    meant = f"\"'{word.text}'\""
    return fix(f"for the text, write {meant}{more}", word.style + word.text + word.style, meant)
