"""Names for a program's nodes and slots that stay the same when the tree is edited around them."""

import json
from collections import defaultdict
from hashlib import blake2b

from bt.language.definition import Node
from bt.language.document import plain
from bt.lowering.builder import Program
from bt.lowering.shapes import Slot

Key = tuple[str, ...]
_ONLY_WORDS = ("name", "about", "say", "silence")
_STATELESS = ("if", "while", "until", "score", "weight", "stickiness", "cooldown", "every", "chance")
_ORDERED = ("set", "let")


class Atlas:
    def __init__(self, program: Program) -> None:
        nodes = program.definition.nodes
        self.keys: dict[Node, Key] = {nodes[0]: ()}
        for node in nodes:
            self.keys.update(
                {child: (*self.keys[node], key) for child, key in zip(node.children, node.child_keys, strict=True)}
            )
        self.nodes = {key: node for node, key in self.keys.items()}
        settings = {node: _settings(node) for node in nodes}
        self.own = {
            node: _fingerprint({key: value for key, value in settings[node].items() if key not in _STATELESS})
            for node in nodes
        }
        """A fingerprint of the keys that give each node's slots their meaning."""
        self._whole: dict[Node, str] = {}
        for node in reversed(nodes):
            self._whole[node] = _fingerprint([settings[node], [self._whole[child] for child in node.children]])
        declared = program.definition.files[-1]
        entries = declared.section("enums") | declared.section("types")
        self.types = _fingerprint({name: plain(entry.value) for name, entry in entries.items()})
        self.slots: defaultdict[Node | None, dict[str, Slot]] = defaultdict(dict)
        for slot in (*program.progress, *program.kept):
            self.slots[slot.node][slot.name] = slot

    def branch(self, node: Node) -> str:
        """A fingerprint of all of the nearest named branch that holds the node."""
        return self._whole[next((one for one in reversed(node.path) if one.name), node.path[0])]


def _settings(node: Node) -> dict[str, object]:
    settings: dict[str, object] = {}
    for key, item in node.written.values.items():
        field = node.kind.fields.get(key)
        if key not in _ONLY_WORDS:
            value = None if field and field.holds in ("node", "nodes") else plain(item)
            settings[key] = list(value.items()) if key in _ORDERED and isinstance(value, dict) else value
    return settings


def _fingerprint(data: object) -> str:
    # Spacing and the order of keys change when a file is tidied, and mean nothing.
    return blake2b(json.dumps(data, sort_keys=True).replace(" ", "").encode(), digest_size=8).hexdigest()
