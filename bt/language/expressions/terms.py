"""A checked expression."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bt.errors import Place
from bt.language.declarations import Variable
from bt.language.document import Wording
from bt.language.expressions.functions import Function
from bt.language.types import Type

ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
ORDERINGS: dict[str, Callable[..., Any]] = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS = ORDERINGS | {"==": operator.eq, "!=": operator.ne}


@dataclass(eq=False, slots=True)
class Term:
    """One operation. `value` and `args` depend on `op`:

    - `literal`: the value. `name`: the Variable. `now`, `elapsed`, `agent`, `done`: nothing.
    - `+ - * / // % ** neg not and or`: the operands. `if`: test, then, else.
    - `compare`: the operators; the operands. `field`: its name; the record. `index`: the table and key.
    - `list`: the items. `table`: the keys; the values. `text`: the pieces to join.
    - `call`: the Function; its arguments, then those of the options. `define`: the Unfolded; its arguments.
    - `loop`: the Clauses; the item, or the two that make a pair: an item and its score, or a key and its value.
    - `fit`: nothing; a value that must be checked against `type` when ticking.
    """

    op: str
    type: Type
    wording: Wording
    start: int
    end: int
    value: Any = None
    args: "tuple[Term, ...]" = ()
    _place: Place | None = field(default=None, init=False, repr=False)

    @property
    def text(self) -> str:
        return " ".join(self.wording.text[self.start : self.end].split())

    @property
    def place(self) -> Place:
        self._place = self._place or self.wording.place(self.start)
        return self._place

    @property
    def fixed(self) -> Any:
        """Its value if it is made of literals and constants, and otherwise none."""
        if self.op == "list":
            items = [item.fixed for item in self.args]
            return None if None in items else items
        if self.op == "name" and self.value.home == "constants":
            return self.value.value
        return self.value if self.op == "literal" else None

    @property
    def draws(self) -> bool:
        """Whether working it out may take numbers from the agent's stream."""
        return any(term.op == "call" and term.value.function.draws for term in self.walk())

    def calls(self, function: Function) -> bool:
        return self.op == "call" and self.value.function is function

    def walk(self) -> "Iterator[Term]":
        """This term and all inside it, with defines unfolded."""
        waiting = [self]
        while waiting:
            yield (term := waiting.pop())
            waiting += reversed(term.args)
            if term.op == "define":
                waiting.append(term.value.body)
            elif term.op == "loop":
                waiting += [part for clause in term.value for part in clause.terms]


class Unfolded(NamedTuple):
    """A define, checked for one use."""

    name: str
    parameters: tuple[Variable, ...]
    body: Term


class Clause(NamedTuple):
    """One `for variable in items if tests` of a comprehension."""

    variable: Variable
    items: Term
    tests: tuple[Term, ...]

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.items, *self.tests)
