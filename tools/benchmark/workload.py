"""Ladders that every contestant can be built from, and the inputs that they are all given."""

import random
import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import yaml

CONSTANTS = {"LOW": 250, "HIGH": 1250, "PER_GEN": 4, "SAFE": 70}
FIELDS = {
    "power": (0, 2000),
    "derricks": (0, 12),
    "generators": (2, 4),
    "gen_building": (0, 1),
    "unfinished": (-6, 1),
    "missing": (-2, 1),
    "factories": (1, 4),
    "labs": (0, 4),
    "cyborgs": (0, 4),
    "oil_dist": (0, 99),
}
UNITS = 1000


@dataclass
class Node:
    kind: str
    """`selector`, `sequence` (guards read again each tick), `steps` (a sequence with memory), `if` or `do`."""
    children: "list[Node]" = field(default_factory=list)
    condition: str = ""
    ticks: int = 0
    id: int = 0

    def walk(self) -> "Iterator[Node]":
        yield self
        for child in self.children:
            yield from child.walk()


def _selector(*children: Node) -> Node:
    return Node("selector", list(children))


def _when(condition: str, *children: Node, kind: str = "sequence") -> Node:
    return Node(kind, [Node("if", condition=condition), *children])


def _do(ticks: int) -> Node:
    return Node("do", ticks=ticks)


def _numbered(root: Node) -> Node:
    for number, node in enumerate(root.walk()):
        node.id = number
    return root


def construction() -> Node:
    """A 43-node construction ladder: 17 composites, 12 conditions and 14 actions."""

    def oil() -> Node:
        return _selector(_when("oil_dist < SAFE", _do(3), _do(2), kind="steps"), _do(2))

    expand = _selector(_when("cyborgs < factories", _do(4)), _when("labs < factories", _do(4)), _do(1))
    return _numbered(
        _selector(
            _when("derricks > generators * PER_GEN", _selector(_when("gen_building > 0", _do(2)), _do(4))),
            _when("power < LOW", oil()),
            _when("unfinished > 0", _do(1)),
            _when("power > LOW and missing > 0", _do(3)),
            _when("power >= LOW and power <= HIGH and factories > 1", oil()),
            _when("power > HIGH", _when("power >= (factories + labs) * LOW", expand)),
            _do(1),
        )
    )


def drawn(seed: int, width: int, depth: int) -> Node:
    """A ladder of random tests and actions: `width` rungs at each of `depth` levels."""
    chance = random.Random(seed)

    def condition() -> str:
        name, (low, high) = chance.choice(list(FIELDS.items()))
        cut = max(0, low) + (high - max(0, low)) // (1 + width // 2)
        return f"{name} {'> ' + str(high - 1) if low < 0 else '<= ' + str(cut)}"

    def ladder(levels: int) -> Node:
        rungs = []
        for _ in range(width - 1):
            nested = levels > 1 and chance.random() < 0.5
            body = [ladder(levels - 1)] if nested else [_do(chance.randint(1, 4)) for _ in range(chance.randint(1, 2))]
            test = " and ".join(condition() for _ in range(chance.randint(1, 2)))
            rungs.append(_when(test, *body, kind="steps" if len(body) > 1 else "sequence"))
        return _selector(*rungs, ladder(levels - 1) if levels > 1 else _do(2))

    return _numbered(ladder(depth))


LADDERS = {
    "construction": construction,
    "short": lambda: drawn(1, 5, 1),
    "wide": lambda: drawn(2, 30, 1),
    "deep": lambda: drawn(3, 3, 6),
}


def as_yaml(root: Node) -> str:
    """The ladder node for node, as a tree file."""

    def written(node: Node) -> dict[str, object]:
        children = [written(child) for child in node.children]
        if node.kind == "if":
            return {"check": node.condition}
        if node.kind == "do":
            return {"command": f"n{node.id}", **({"until": f"elapsed >= {node.ticks - 1}"} if node.ticks > 1 else {})}
        return (
            {"selector": children}
            if node.kind == "selector"
            else {"memory": node.kind == "steps", "sequence": children}
        )

    tree = {"constants": CONSTANTS, "inputs": dict.fromkeys(FIELDS, "int"), "root": written(root)}
    return yaml.dump(tree, Dumper=yaml.CDumper, sort_keys=False)


class Inputs:
    """Each unit's fields, and the two that change before each tick."""

    def __init__(self) -> None:
        self._state = 1
        self.start = [{name: self._field(name) for name in FIELDS} for _ in range(UNITS)]
        self._power = [unit["power"] for unit in self.start]

    def _draw(self, low: int, high: int) -> int:
        self._state = (self._state * 1664525 + 1013904223) % 2**32
        return low + (self._state >> 16) % (high - low + 1)

    def _field(self, name: str) -> int:
        return max(0, self._draw(*FIELDS[name]))

    def changes(self) -> list[tuple[int, str, int]]:
        """For each unit: its power, another field, and that field's value."""
        changes, names = [], list(FIELDS)
        for unit in range(UNITS):
            self._power[unit] = min(2000, max(0, self._power[unit] + self._draw(-120, 120)))
            name = names[self._draw(1, 9)]
            changes.append((self._power[unit], name, self._field(name)))
        return changes


def checksum(commands: Iterable[tuple[int, int, int]]) -> str:
    """Of `(tick, unit, code)`: an action's id when it starts, negated when it is interrupted."""
    return f"{zlib.crc32(b''.join(struct.pack('<3i', *command) for command in sorted(commands))):08x}"
