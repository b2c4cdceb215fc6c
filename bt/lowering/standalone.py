"""An expression that stands outside any node, such as a breakpoint or a role's priority, as a function."""

from collections.abc import Callable, Mapping
from typing import Any

from bt.errors import Error
from bt.language.expressions.terms import Term
from bt.lowering.code import Constants
from bt.lowering.emitter import Emitter
from bt.lowering.syntax import Compiler


def as_function(term: Term, *, traced: bool = False) -> Callable[[Any, float | None, Mapping[str, Any]], Any]:
    """It takes an agent, the time, and the values of the term's names. Raises `bt.Error` if it needs a node."""
    constant = Constants()
    emitter = Emitter(lambda: Compiler(constant), _refuse, traced)
    emitter.homes = {one.value: f"values[{constant(one.value.name)}]" for one in term.walk() if one.op == "name"}
    return Compiler(constant).function("$agent, $now, values", f"$agent.steps = 0\nreturn {emitter.emit(term)}")


def _refuse(word: str, duration: object) -> str:
    raise Error(f"'{word}' has a meaning only inside a node")
