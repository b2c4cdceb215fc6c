"""A registered action, and how a node's arguments are handed to it."""

import inspect
from collections.abc import Collection, Mapping
from typing import Any

from py_trees.behaviour import Behaviour


class Action:
    """A function takes the context first, then the `with` arguments by name; it may leave the context out.

    A Behaviour finds the arguments on its blackboard. Its class is also given those that its constructor names,
    and `name` and `context` if it names them.
    """

    def __init__(self, name: str, target: Any, given: Collection[str]) -> None:
        self.name, self.target = name, target
        self.is_class = isinstance(target, type) and issubclass(target, Behaviour)
        self.makes_behaviours = self.is_class or isinstance(target, Behaviour)
        declared = list(inspect.signature(target).parameters.values()) if callable(target) else []
        first = declared[0] if declared and not self.is_class else None
        self.takes_context = first is not None and first.name not in given and first.kind < first.KEYWORD_ONLY
        named = [one for one in declared[self.takes_context :] if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
        self._named = [one.name for one in named]
        self.optional = [one.name for one in named if one.default is not one.empty]
        self.optional += ["name", "context"] * self.is_class
        takes_any = self.is_class or not callable(target) or any(one.kind is one.VAR_KEYWORD for one in declared)
        self.parameters = [*self._named, *given] if takes_any else self._named
        """What `with` may give."""

    def call(self, context: object, arguments: Mapping[str, Any]) -> Any:
        if self.target is None:
            raise LookupError(f"the game has not registered the action '{self.name}'")
        if self.is_class:
            offered = {"name": self.name, "context": context, **arguments}
            return self.target(**{name: value for name, value in offered.items() if name in self._named})
        return self.target(context, **arguments) if self.takes_context else self.target(**arguments)

    def built_from(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments that went into making a Behaviour: other values call for a new one."""
        return {name: value for name, value in arguments.items() if name in self._named}
