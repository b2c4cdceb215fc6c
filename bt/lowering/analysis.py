"""What can be told of each node without running it."""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

from bt.errors import Problem
from bt.language.definition import Definition, Node
from bt.language.endings import Ends
from bt.lowering.builder import Builder
from bt.lowering.program import Program
from bt.lowering.walk import lower

_LASTING: WeakKeyDictionary[Definition, set[Node]] = WeakKeyDictionary()
"""It takes a whole lowering, and both loading and the warnings ask for it."""


class Analysis:
    def __init__(self, definition: Definition) -> None:
        self.definition = definition

    @cached_property
    def program(self) -> Program:
        return lower(Builder(self.definition))

    @cached_property
    def lasting(self) -> set[Node]:
        """The nodes that can be left running by a tick."""
        if self.definition not in _LASTING:
            shapes = self.program.outermost
            _LASTING[self.definition] = {node for node, shape in shapes.items() if shape.running}
        return _LASTING[self.definition]

    @cached_property
    def ends(self) -> dict[Node, Ends]:
        """It errs one way only: a node that is said never to fail, or never to succeed, really never does."""
        found: dict[Node, Ends] = {}
        for node in reversed(self.definition.nodes):
            found[node] = node.kind.possible_ends(*(found[child] for child in node.children))
            for modifier in reversed(node.modifiers):
                found[node] = modifier.possible_ends(found[node])
        return found

    def can(self, node: Node, *, succeed: bool) -> bool:
        return any(end.success is succeed for end in self.ends[node])

    def failing_with(self, node: Node) -> list[Node]:
        """The node, and those above it that fail when it does, innermost first. The last may hide its failure."""
        found = [node]
        while (parent := node.parent) and not (node.held_by or node.having("override")):
            if parent.kind.flow not in ("steps", "gate", "transparent", "other"):
                break
            found.append(node := parent)
        return found

    def problems(self) -> Iterator[tuple[Node, Problem]]:
        for node in self.definition.nodes:
            yield from ((node, one) for part in node.parts for one in part.find_problems(node, self))
