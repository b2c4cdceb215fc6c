"""Putting a node beside or inside another, as a drop does. Each edit gives the new text, and the address to select."""

from typing import Literal

from bt.editing import edits
from bt.editing.layout import Address, children, item_at, read
from bt.editing.splices import EditError
from bt.language.document import Mapping
from bt.runtime.registry import vocabulary

Where = Literal["before", "after", "inside"]
HOLE = "{}"
"""Stands where a node is needed and none is written yet."""


def place(text: str, at: Address, where: Where, snippet: str) -> tuple[str, Address]:
    """A hole is filled. A node that is in no list gets a sequence, to make room beside it."""
    if not isinstance(new := read(snippet), Mapping) or vocabulary().owners.keys().isdisjoint(new.keys):
        raise EditError("that is not a node")
    if (item := item_at(read(text), at)) is None or not (keys := children(item)):
        return edits.put(text, at, snippet), at
    if where == "inside":
        if not (kind := edits.kind_of(keys)) or not (key := edits.branch_of(kind)):
            raise EditError("this node holds no other nodes")
        if kind.fields[key].holds == "node":
            return place(text, (*at, key), "after", snippet)
        to = (*at, key, len(children(keys[key])) if key in keys else 0)
        return edits.insert(text, to, snippet), to
    if not at:
        raise EditError("nothing can stand beside the whole file")
    if not isinstance(index := at[-1], int):
        in_turn = next(key for key, part in vocabulary().kinds.items() if part.flow == "steps")
        return place(edits.wrap(text, at, in_turn), (*at, in_turn, 0), where, snippet)
    to = (*at[:-1], index + (where == "after"))
    return edits.insert(text, to, snippet), to


def remove(text: str, at: Address) -> tuple[str, Address]:
    """A node that its parent cannot do without leaves a hole."""
    if isinstance(index := at[-1], int):
        text = edits.delete(text, at)
        left = len(children(item_at(read(text), at[:-1]) or read(HOLE)))
        return text, (*at[:-1], min(index, left - 1)) if left else at[:-2]
    if index in vocabulary().modifiers and at[:-1] != ("subtrees",):
        return edits.delete(text, at), at[:-1]
    return edits.put(text, at, HOLE), at


def move(text: str, at: Address, to: Address, where: Where) -> tuple[str, Address]:
    if to[: len(at)] == at:
        raise EditError("a node cannot be moved into itself")
    snippet, depth = edits.copy(text, at), len(at) - 1
    step = to[depth] if to[:depth] == at[:-1] and depth < len(to) else None
    if isinstance(step, int) and isinstance(index := at[-1], int) and step > index:
        to = (*at[:-1], step - 1, *to[depth + 1 :])
    return place(remove(text, at)[0], to, where, snippet)
