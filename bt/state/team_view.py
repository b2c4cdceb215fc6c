"""What a team sees."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol
from weakref import WeakValueDictionary

from bt.language.cache import Packed
from bt.language.expressions.indexes import Index
from bt.language.types import Type
from bt.language.values import MISSING, field_of, listed

Take = Callable[..., tuple[Any, ...]]
"""Given an agent, its tape and the arguments of its tick, it records the inputs; gives the time and their values."""


class Inputs(Protocol):
    """Those that one tree declares."""

    def read_from(self, view: "TeamView", into: "TreeView") -> None: ...


class TreeView:
    """What a team sees, as one tree's inputs. The team's agents of that tree hold it, and it goes with the last."""

    __slots__ = ("__weakref__", "inputs", "lists", "take")
    take: Take
    lists: tuple[Any, ...] | None
    """If the team gives all the tree's lists and tables and nothing else, as is usual: their record, and then each."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs


class TeamView:
    """A view is read as it is given, for the trees that the team has; for any other tree, when that joins."""

    def __init__(self) -> None:
        self._trees: WeakValueDictionary[Inputs, TreeView] = WeakValueDictionary()
        self._view: Any = None
        self._fields: dict[str, Any] = {}
        self.values_read: dict[tuple[str, str], Packed] = {}
        """By name, and the structure of the type."""
        self._indexes: list[Index | None] = []

    def replace(self, view: Any) -> None:
        self._view, self._fields, self.values_read = view, {}, {}
        if type(view) is dict:  # the game may use it and its lists again, before another tree joins
            self._view = view.copy()
            self._fields = {name: value[:] for name, value in view.items() if type(value) is list}
        _earlier, self._indexes = self._indexes, []  # held meanwhile, as a list may not have changed
        for held in self._trees.valuerefs():
            if tree := held():
                tree.inputs.read_from(self, tree)

    def for_tree(self, inputs: Inputs) -> TreeView:
        if not (tree := self._trees.get(inputs)):
            inputs.read_from(self, tree := TreeView(inputs))
            self._trees[inputs] = tree
        return tree

    def field(self, name: str) -> Any:
        """As the game gave it, or `MISSING`. A property is called only once, and an iterator gone through only once."""
        if name not in self._fields:
            value = field_of(self._view, name)
            is_listed = type(value) is list or (value is not MISSING and isinstance(value, Iterator))
            self._fields[name] = listed(value) if is_listed else value
        return self._fields[name]

    def read(self, name: str, kind: Type, reader: Callable[[Any], Packed]) -> Packed:
        """Once for all the trees that declare it alike."""
        if (key := (name, kind.structure)) not in self.values_read:
            self.values_read[key] = packed = reader(self.field(name))
            self.index(packed[0])
        return self.values_read[key]

    def index(self, value: Any) -> None:
        """Let `near` and `pick` be quick on a value that has been read, or on the lists among its fields."""
        if type(value) is list:
            self._indexes.append(Index.of(value))
        elif type(value) is dict:
            for item in value.values():
                if type(item) is list or type(item) is dict:
                    self.index(item)
