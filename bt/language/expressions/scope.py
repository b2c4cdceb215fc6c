"""What a name means where it is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bt.language.declarations import Declarations, Variable
from bt.language.expressions.functions import Function
from bt.language.problems import Problems


@dataclass
class Context:
    """What all the expressions of one tree share."""

    declarations: Declarations
    functions: Mapping[str, Function]
    problems: Problems
    trusting: bool = False
    used: set[str] = field(default_factory=set)
    """The declared names that something has read."""
    terms: int = 0


@dataclass(frozen=True)
class Scope:
    context: Context
    locals: Mapping[str, Variable] = field(default_factory=dict)
    awaiting: bool = False
    """Inside a command's `until`, where `done` has a meaning."""
    unfolding: tuple[str, ...] = ()
    loops: int = 0

    def adding(self, *variables: Variable) -> "Scope":
        return replace(self, locals={**self.locals, **{variable.name: variable for variable in variables}})

    def variable(self, name: str) -> Variable | None:
        return self.locals.get(name) or self.context.declarations.variables.get(name)

    def names(self) -> list[str]:
        declared = self.context.declarations
        return [*self.locals, *declared.variables, *declared.defines, *declared.members, *declared.enums]
