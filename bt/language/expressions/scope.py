"""What a name means where it is written."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bt.language.declarations import Declarations, Variable
from bt.language.document import Wording
from bt.language.expressions.functions import Function
from bt.language.expressions.terms import Term
from bt.language.problems import Problems
from bt.language.types import Type


class Checked(NamedTuple):
    """A piece of an expression, as the checker met it. A whole one also comes first, with no syntax or term."""

    wording: Wording
    scope: "Scope"
    expected: Type
    syntax: ast.expr | None = None
    term: Term | None = None


@dataclass
class Context:
    """What all the expressions of one tree share."""

    declarations: Declarations
    functions: Mapping[str, Function]
    problems: Problems
    trusting: bool = False
    checks_keys: bool = True
    used: set[str] = field(default_factory=set)
    """The declared names that something has read."""
    terms: int = 0
    log: list[Checked] | None = None
    """Kept only for an editor."""


class Scope(Struct, frozen=True):
    context: Context
    locals: Mapping[str, Variable] = {}
    awaiting: bool = False
    """Inside a command's `until`, where `done` has a meaning."""
    unfolding: tuple[str, ...] = ()
    loops: int = 0

    def adding(self, *variables: Variable) -> "Scope":
        added = {variable.name: variable for variable in variables}
        return replace(self, locals={**self.locals, **added}) if added else self

    def variable(self, name: str) -> Variable | None:
        return self.locals.get(name) or self.context.declarations.variables.get(name)

    def names(self) -> list[str]:
        declared = self.context.declarations
        return [*self.locals, *declared.variables, *declared.defines, *declared.members, *declared.enums]
