"""Kinds, functions and actions of a game's own."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from py_trees.behaviour import Behaviour

from bt import nodes
from bt.actions.action import is_async
from bt.actions.namespace import release
from bt.actions.runner import ActionError
from bt.errors import Error
from bt.language.definition import Part
from bt.language.expressions.functions import ADDED_LATER, Function
from bt.language.schemas import copy_for_game
from bt.language.types import ANY
from bt.language.values import convert
from bt.language.vocabulary import Vocabulary
from bt.lowering.builder import Kind, Modifier
from bt.state.agent_state import AgentState

P = TypeVar("P", bound=type[Part])
_parts: list[type[Part]] = []
_functions: dict[str, Callable[..., Any]] = {}
_actions: dict[str, Any] = {}


def register_kind(part: P) -> P:
    """Let every tree loaded from now on use a `Kind` or a `Modifier`. It can decorate the class."""
    vocabulary(kinds=[part])
    _parts.append(part)
    return part


def register_function(name: str, function: Callable[..., Any]) -> None:
    """Let the expressions of every tree loaded from now on call a function. It takes and gives plain data."""
    vocabulary(functions={name: function})
    _functions[name] = function


def register_action(name: str, action: Any) -> None:
    """Let every tree loaded from now on `do` a function, a generator function or a py_trees Behaviour."""
    vocabulary(actions={name: action})
    _actions[name] = action


def vocabulary(
    kinds: Iterable[type[Part]] = (),
    functions: Mapping[str, Callable[..., Any]] | None = None,
    actions: Mapping[str, Any] | None = None,
    *,
    trusting: bool = False,
    checking: bool = False,
) -> Vocabulary:
    """What is built in, what is registered, and these."""
    built_in, own = (*nodes.KINDS, *nodes.MODIFIERS), (*_parts, *kinds)
    for part in own:
        if not (isinstance(part, type) and issubclass(part, Kind | Modifier) and hasattr(part, "fields")):
            raise Error(f"{part!r} must be a subclass of bt.Kind or bt.Modifier, with 'fields'")
        if part.key not in nodes.ADDED_KEYS and any(part.key in other.fields for other in built_in):
            raise Error(f"the key '{part.key}' is already part of the language")
    for name, action in (actions or {}).items():
        if not (callable(action) or isinstance(action, Behaviour)):
            raise Error(f"the action '{name}' must be a function, a generator function or a py_trees Behaviour")
        if isinstance(action, Behaviour):
            release(action)
    built_in = tuple(part for part in built_in if all(part.key != one.key for one in own))
    callables = {**_functions, **(functions or {})}
    return Vocabulary(
        {part.key: part for part in (*built_in, *own) if issubclass(part, Kind)},
        {part.key: part for part in (*built_in, *own) if issubclass(part, Modifier)},
        {**nodes.FUNCTIONS, **{name: _outside(name, function) for name, function in callables.items()}},
        {**_actions, **(actions or {})},
        trusting,
        checking,
        nodes.ADDED_KEYS,
    )


def _outside(name: str, function: Callable[..., Any]) -> Function:
    if name in nodes.FUNCTIONS.keys() - ADDED_LATER or not callable(function):
        raise Error(f"the function '{name}' must be callable, and cannot take a built-in function's name")
    if is_async(function):
        raise Error(f"the function '{name}' is async, and a tick cannot wait for it; write a plain def")

    def run(agent: AgentState, *arguments: Any) -> Any:
        return agent.ask(call, *arguments)

    def call(agent: AgentState, *arguments: Any) -> Any:
        try:
            return convert(function(*map(copy_for_game, arguments)))
        except Exception as error:
            raise ActionError(f"the function '{name}' raised {type(error).__name__}: {error}") from error

    try:
        signature = inspect.signature(function)
    except ValueError:  # some written in C do not tell
        return Function(name, run, None, ANY, outside=True)
    forms = [[ANY] * count for count in range(33) if _takes(signature, count)]
    return Function(name, run, forms, ANY, f"{name}({', '.join(signature.parameters)})", outside=True)


def _takes(signature: inspect.Signature, count: int) -> bool:
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True
