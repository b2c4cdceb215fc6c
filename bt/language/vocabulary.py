"""What a tree may use beyond its own declarations."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bt.language.definition import Part
from bt.language.expressions.functions import Function


@dataclass(frozen=True)
class Vocabulary:
    kinds: Mapping[str, type[Part]]
    modifiers: Mapping[str, type[Part]]
    """Outermost first."""
    functions: Mapping[str, Function]
    actions: Mapping[str, Any]
    trusting: bool = False
    """Take unknown actions and functions on trust: for a tree that is drawn or replayed, never played."""
    checking: bool = False
    """The tree is only being checked, perhaps by a designer who does not have the game's Python."""
    added_keys: frozenset[str] = frozenset()
    """Keys that a game may have given to parts of its own before the language had them."""
    checks_keys: bool = True
    """Whether a table that is passed on must have keys of the declared type, as it need not by the first rules."""

    @cached_property
    def owners(self) -> dict[str, list[str]]:
        """For each key that a node may have, the kinds and modifiers that take it."""
        owners: dict[str, list[str]] = {}
        for part in (*self.kinds.values(), *self.modifiers.values()):
            for key in part.fields:
                owners.setdefault(key, []).append(part.key)
        return owners

    @cached_property
    def branching(self) -> set[str]:
        """The keys that hold nodes."""
        return {
            key
            for part in (*self.kinds.values(), *self.modifiers.values())
            for key, field in part.fields.items()
            if field.holds in ("node", "nodes")
        }

    @cached_property
    def calling(self) -> list[str]:
        """The keys that call a subtree."""
        return [key for part in self.kinds.values() for key, field in part.fields.items() if field.names == "subtrees"]
