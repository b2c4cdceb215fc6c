"""A program's nodes and slots, under the names that a save gives them."""

from collections import defaultdict

from bt.actions.runner import ActionNode
from bt.language.definition import Node
from bt.lowering.program import Program
from bt.lowering.shapes import Slot
from bt.runtime.fingerprints import identify

Key = tuple[str, ...]


class StableKeys:
    def __init__(self, program: Program) -> None:
        nodes = program.definition.nodes
        self.keys: dict[Node, Key] = {nodes[0]: ()}
        for node in nodes:
            self.keys.update({child: (*self.keys[node], key) for child, key in node.keys_below.items()})
        self.nodes = {key: node for node, key in self.keys.items()}
        self.identities = identify(program.definition)
        self.marked = {(node.parent, mark): node for node in nodes for mark in self.identities[node].marks}
        """Each node, by its parent and each of its marks."""
        self.slots: defaultdict[Node | None, dict[str, Slot]] = defaultdict(dict)
        for slot in (*program.progress, *program.kept):
            self.slots[slot.node][slot.name] = slot
        self.jobs = {job.node: job for slot in program.progress if isinstance(job := slot.resource, ActionNode)}
