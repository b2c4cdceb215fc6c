"""A tree as foldable rows, with a tick's statuses."""

from collections.abc import Container, Hashable, Iterable, Iterator
from dataclasses import dataclass

from py_trees.common import Status

from bt.explain.lines import Line
from bt.explain.steps import row_label
from bt.language.definition import Definition, Node
from bt.replay.tick import Tick

MARKS = {
    Status.RUNNING: ("●", "bold yellow"),
    Status.SUCCESS: ("✓", "green"),
    Status.FAILURE: ("✗", "red"),
    Status.INVALID: ("!", "bold magenta"),
    None: ("·", "dim"),
}
BREAKPOINT = "◆"
Key = tuple[str, ...]


@dataclass(frozen=True)
class Row:
    key: Hashable
    line: Line
    open: bool | None = None
    """`None` if there is nothing to fold."""


def fold_mark(is_open: bool | None) -> tuple[str, str]:
    return {True: "▾ ", False: "▸ ", None: "  "}[is_open], "dim"


def key_of(node: Node) -> Key:
    """It stays the same across edits elsewhere, and from one unit to the next."""
    return tuple(one.parent.keys_below[one] for one in node.path if one.parent)


def likeliest(tick: Tick, routes: Iterable[Node]) -> Node:
    """Of the routes to a node, the one on which the tick got furthest."""
    statuses = tick.statuses

    def progress(route: Node) -> tuple[bool, int, int]:
        ran = statuses.get(route) in (Status.RUNNING, Status.SUCCESS)
        return ran, -sum(one not in statuses for one in route.path), -route.index

    return max(routes, key=progress)


class Outline:
    """The active path is open, unless the user has folded it, and is followed until a node is pinned."""

    def __init__(self) -> None:
        self.pinned: Key | None = None
        self.folds: dict[Hashable, bool] = {}

    def selected(self, tick: Tick) -> Node:
        node = None if self.pinned is None else _find(tick.definition, self.pinned)
        node = node or (tick.doing or [tick.definition.root])[-1]
        while node.parent and _is_hidden(node):
            node = node.parent
        return next((one for one in node.path if self.folds.get(key_of(one)) is False), node)

    def follow(self) -> None:
        self.pinned = None
        self.folds.clear()

    def reveal(self, tick: Tick, routes: Iterable[Node]) -> None:
        node = likeliest(tick, routes)
        self.pinned = key_of(node)
        for above in node.path[:-1]:
            self.folds.pop(key_of(above), None)

    def rows(self, tick: Tick, marked: Container[Node] = ()) -> list[Row]:
        statuses = tick.statuses
        busy = [node for node, status in statuses.items() if status in (Status.RUNNING, Status.INVALID)]
        opened = {*busy, *(visit.node for visit in tick.path), *self.selected(tick).path[:-1]}

        def below(node: Node, depth: int) -> Iterator[Row]:
            key, children = key_of(node), _shown_children(node)
            is_open = self.folds.get(key, node in opened) if children else None
            mark, colour = MARKS[statuses.get(node)]
            style = "bold" if node in busy else "" if node in statuses else "dim"
            notes = [node.line(one.key) for one in node.modifiers if one.flow == "gate" or node.role(one.key)]
            if node.name and node.kind.fields[node.kind.key].holds == "loop":
                notes.append(node.line(node.kind.key))
            stop = f" {BREAKPOINT}" if node in marked else "", "bold red"
            pieces = (f"{mark} ", colour), (row_label(node), style), stop, ("".join(f"  {one}" for one in notes), "dim")
            yield Row(key, Line(depth, fold_mark(is_open), *pieces), is_open)
            for child in children if is_open else ():
                yield from below(child, depth + 1)

        return list(below(tick.definition.root, 0))


def _is_hidden(node: Node) -> bool:
    """A subtree's bare list of children would only add a level under its call."""
    is_body = bool(node.parent and node.parent.subtree and not node.held_by)
    return is_body and not node.modifiers and node.kind.flow in ("fallback", "steps")


def _shown_children(node: Node) -> list[Node]:
    return [shown for child in node.below for shown in (child.children if _is_hidden(child) else [child])]


def _find(definition: Definition, key: Key) -> Node | None:
    node = definition.root
    for step in key:
        if step not in (keys := list(node.keys_below.values())):
            return None
        node = node.below[keys.index(step)]
    return node
