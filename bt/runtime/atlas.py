"""Names for a program's nodes and slots that stay the same when the tree is edited around them."""

import json
from collections import defaultdict
from hashlib import blake2b

from bt.language.definition import Node
from bt.language.document import plain
from bt.lowering.builder import Program
from bt.lowering.shapes import Slot

Key = tuple[str, ...]
_ONLY_WORDS = ("about", "say", "silence")


class Atlas:
    def __init__(self, program: Program) -> None:
        nodes = program.definition.nodes
        self.keys: dict[Node, Key] = {nodes[0]: ()}
        for node in nodes:
            self.keys.update(
                {child: (*self.keys[node], key) for child, key in zip(node.children, node.child_keys, strict=True)}
            )
        self.nodes = {key: node for node, key in self.keys.items()}
        self.own = {node: _fingerprint(_settings(node)) for node in nodes}
        """A fingerprint of each node's own keys."""
        self._whole: dict[Node, str] = {}
        for node in reversed(nodes):
            self._whole[node] = _fingerprint([self.own[node], [self._whole[child] for child in node.children]])
        self.slots: defaultdict[Node | None, dict[str, Slot]] = defaultdict(dict)
        for slot in (*program.progress, *program.kept):
            self.slots[slot.node][slot.name] = slot

    def branch(self, node: Node) -> str:
        """A fingerprint of all of the nearest named branch that holds the node."""
        return self._whole[next((one for one in reversed(node.path) if one.name), node.path[0])]


def _settings(node: Node) -> object:
    branching = [key for key, field in node.kind.fields.items() if field.holds in ("node", "nodes")]
    values = node.written.values
    return {key: None if key in branching else plain(values[key]) for key in sorted(values) if key not in _ONLY_WORDS}


def _fingerprint(data: object) -> str:
    return blake2b(json.dumps(data).encode(), digest_size=8).hexdigest()
