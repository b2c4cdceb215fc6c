"""Lowering a definition: each node's parts in turn, from the leaves up."""

from bt.language.definition import Node
from bt.lowering.builder import Builder, Kind, Modifier
from bt.lowering.program import Program
from bt.lowering.shapes import OneAtATime, Sequence, Shape, Wrapper


def lower(b: Builder) -> Program:
    walk = _Walk(b)
    walk.lower(b.program.definition.root, looping=False)
    b.program.speaks = b.program.has_own_parts or bool(walk.speakers)
    b.finish()
    return b.program


class _Walk:
    def __init__(self, b: Builder) -> None:
        self.b = b
        self.speakers: set[Node] = set()

    def lower(self, node: Node, looping: bool) -> Shape:
        b, kind = self.b, node.kind
        assert isinstance(kind, Kind)
        for part in node.parts:
            if part.variables:
                b.turn_to(node, part)
                b.house(part.variables)
        children = [self.lower(child, looping or kind.loops) for child in node.children]
        for attached in node.attached:
            self.lower(attached, looping)
        b.looping, b.spoken_below = looping, kind.speaks or not self.speakers.isdisjoint(node.children)
        b.turn_to(node, kind)
        shape = b.timed(kind.lower(b, children))
        for modifier in reversed(node.modifiers):
            assert isinstance(modifier, Modifier)
            b.turn_to(node, modifier)
            shape = b.timed(modifier.lower(b, shape))
        shape = self._logging_failure(self._taking_back_speech(shape, node), node)
        shape = b.outermost(b.keeping_tables(shape, node), node)
        shape.node, b.program.outermost[node] = node, shape
        return shape

    def _taking_back_speech(self, shape: Shape, node: Node) -> Shape:
        """A branch that fails takes back what was said inside it."""
        b = self.b
        if b.spoken_below and (node.kind.speaks or b.program.has_own_parts or self._may_fail_after_speech(shape)):
            earlier = b.temporary("heard")
            shape = b.wrap(shape, before=f"{earlier} = $says", after=f"if not r: $says = {earlier}")
        if b.spoken_below or any(modifier.speaks for modifier in node.modifiers):
            self.speakers.add(node)
        return shape

    def _may_fail_after_speech(self, shape: Shape) -> bool:
        """Each child node has taken back its own words when it fails."""
        if shape.node:
            return False
        if isinstance(shape, Wrapper):
            return bool(shape.after or shape.stay) or self._may_fail_after_speech(shape.child)
        if isinstance(shape, Sequence) and any(child.node in self.speakers for child in shape.children[:-1]):
            return True
        return not isinstance(shape, OneAtATime) or not all(child.node for child in shape.children)

    def _logging_failure(self, shape: Shape, node: Node) -> Shape:
        """Clean-up yields only to the writes of a branch that took over, so it must know those that failed."""
        b = self.b
        if not b.program.logs_writes:
            return shape
        if any(part.cleans_up for part in node.parts) or not b.writers.isdisjoint(node.children):
            b.writers.add(node)
        if node in b.writers and node.parent and len(node.parent.children) > 1:
            return b.wrap(shape, after=f"if not r: $agent.writes.append(({b.constant(node)}, ()))")
        return shape
