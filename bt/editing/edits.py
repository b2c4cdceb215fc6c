"""Edits to the structure of a file. Each takes its text and gives the new text, or raises `EditError`.

Only the lines of the entry are touched. A snippet is YAML that starts in the first column, as `copy` gives it.
"""

import re
from collections.abc import Container
from typing import Any

from bt.editing import layout
from bt.editing.layout import Address, column, entries, in_flow, indented, is_block, item_at, read, spelt
from bt.editing.splices import EditError
from bt.errors import TreeError
from bt.hints import suggest
from bt.language.definition import Part
from bt.language.document import Item, Items, Mapping, Scalar, is_empty, plain
from bt.language.files import TOP_LEVEL
from bt.runtime.registry import vocabulary

_STEP = 2
_COMMENTS = re.compile(r"(?:#.*\n)*")
_GONE: Any = object()


def copy(text: str, at: Address) -> str:
    """The item as a snippet. An entry of a list brings the comments above it."""
    item, (holder, index) = _item(text, at), _holder(text, at)
    entry, first = entries(holder)[index], layout.start(item)
    body = indented(text[first : entry.tail], -column(text, first if is_block(item) else entry.start))
    if isinstance(holder, Mapping):
        return body
    comments = re.findall(r"#[^\r\n]*", text[entry.lead : first])
    return "".join(f"{comment}\n" for comment in comments) + body


def insert(text: str, at: Address, snippet: str) -> str:
    """Add an entry: to a list before that index, or to a mapping under that key. What is missing above it is made."""
    above, step, snippet = at[:-1], at[-1], indented(snippet, 0).strip("\n")
    holder, sort = item_at(read(text), above), Items if isinstance(step, int) else Mapping
    comments = _leading_comments(snippet)
    body = indented(snippet.removeprefix(comments), _STEP)
    line = f"{spelt(step)}:{_after_colon(snippet)}" if isinstance(step, str) else f"{comments}- {body}"
    if holder is None or is_empty(holder) or (isinstance(holder, sort) and not layout.children(holder)):
        return put(text, above, line)
    if not isinstance(holder, Items | Mapping) or not isinstance(holder, sort):
        raise EditError(f"there is no {'list' if sort is Items else 'mapping'} at {_named(above)}")
    others = entries(holder)
    index = step if isinstance(step, int) else _place_for(step, list(layout.children(holder)), top=not above)
    if not 0 <= index <= len(others) or (isinstance(holder, Mapping) and step in holder.keys):
        raise EditError(f"nothing can be added at {_named(at)}")
    if holder.flow:
        line, gap = in_flow(line)[1:-1], ", "
    else:
        beside = min(max(index, 1), len(others) - 1)
        blank = beside and re.search(r"\n[ \t\r]*\n", text[others[beside - 1].tail : others[beside].lead])
        width = column(text, others[0].start)
        line, gap = indented(line, width), ("\n\n" if blank else "\n") + " " * width
    offset, new = (others[index].lead, line + gap) if index < len(others) else (others[-1].tail, gap + line)
    return _spliced(text, offset, offset, new, _expected(text, at, plain(read(snippet)), adding=True))


def delete(text: str, at: Address) -> str:
    """Remove an entry, with the comments above it and beside it."""
    holder, index = _holder(text, at)
    others = entries(holder)
    entry, expected = others[index], _expected(text, at, _GONE)
    if len(others) == 1:
        nothing = "[]" if isinstance(holder, Items) else "{}"
        if not holder.flow:
            text = text[: entry.lead] + text[entry.start : entry.end] + text[entry.tail :]
        return put(text, at[:-1], nothing)
    if index + 1 < len(others):  # up to whatever is written next
        after = re.compile(r"\s*,?\s*" if holder.flow else r"\s*").match(text, entry.tail)
        assert after
        return _spliced(text, entry.lead, after.end(), "", expected)
    first = others[index - 1].tail
    if "#" in text[first : entry.lead]:
        first = entry.lead if holder.flow else len(text[: entry.lead].rstrip())
    return _spliced(text, first, entry.tail, "", expected)


def put(text: str, at: Address, snippet: str) -> str:
    """Make this the value at the address, whether or not there is one."""
    if (old := item_at(read(text), at)) is None:
        return insert(text, at, snippet)
    first, last, new = layout.start(old), layout.end(old), snippet
    if at:
        holder, index = _holder(text, at)
        entry = entries(holder)[index]
        width = column(text, entry.start)
        if holder.flow:
            new = in_flow(snippet)
        elif isinstance(holder, Items) or (is_block(old) and is_block(read(snippet))):
            new = indented(snippet, column(text, first))
        elif not is_block(old) and not is_block(read(snippet)):
            new = indented(snippet, width + _STEP)
        else:
            colon = text.index(":", layout.end(holder.keys[str(at[-1])])) + 1
            new = indented(_after_colon(snippet), width)
            if is_block(old):  # the comments between the key and the block stay
                first, new = colon, new + text[colon:first].rstrip()
            else:
                first, last, new = colon, entry.tail, text[last : entry.tail] + new
        if is_empty(old) and not new[:1].isspace() and text[first - 1] != " ":
            new = f" {new}"
    return _spliced(text, first, last, new, _expected(text, at, plain(read(snippet))))


def set_field(text: str, at: Address, value: str) -> str:
    """Give a key this text, quoted as its old value was, or as it needs to be."""
    old = item_at(read(text), at)
    style = old.style if isinstance(old, Scalar) and old.text else ""
    if style in ("|", ">") and value.isprintable() and value.strip() == value != "":
        first = layout.start(_item(text, at))
        if header := re.compile(r".*\s+").match(text, first, last := layout.end(_item(text, at))):
            return _spliced(text, header.end(), last, value, _expected(text, at, value))
    return put(text, at, spelt(value, style))


def wrap(text: str, at: Address, kind: str, value: str = "") -> str:
    """Put a node inside a new one. `value` is for a kind whose own key takes no nodes."""
    part, item = _kind(kind), _item(text, at)
    if not (branch := branch_of(part)):
        raise EditError(f"a '{kind}' node holds no other nodes")
    body = indented(text[layout.start(item) : layout.end(item)], -column(text, layout.start(item)))
    head = "" if branch == kind else set_field("", (kind,), value)
    return put(text, at, insert(head, (branch, 0) if part.fields[branch].holds == "nodes" else (branch,), body))


def change_kind(text: str, at: Address, kind: str, value: str = "") -> str:
    """Its modifiers and children stay. The old kind's other keys go, unless the new kind has them too."""
    new, keys = _kind(kind), layout.children(_item(text, at))
    if not (old := kind_of(keys)):
        raise EditError(f"the node at {_named(at)} has no kind")
    was, branch = branch_of(old), branch_of(new)
    if was in keys:
        if not branch:
            raise EditError(f"a '{kind}' node holds no other nodes, so those under '{was}' would be lost")
        text = _reshaped(text, (*at, was), old.fields[was].holds, new.fields[branch].holds)
        text = _rekeyed(text, (*at, was), branch)
    if old.key != was:
        alike = old.fields[old.key].holds == new.fields[kind].holds
        if kind == branch and was in keys:
            text = delete(text, (*at, old.key))
        else:
            text = _rekeyed(text, (*at, old.key), kind)
            if kind == branch:
                text = put(text, (*at, kind), "[]" if new.fields[kind].holds == "nodes" else "{}")
            elif value or not alike:
                text = set_field(text, (*at, kind), value)
    elif kind != branch:
        text = set_field(text, (*at, kind), value)
    for key in (old.fields.keys() & keys) - {old.key, was, *new.fields}:
        text = delete(text, (*at, key))
    return text


def _reshaped(text: str, at: Address, held: str, holds: str) -> str:
    if held == holds:
        return text
    if holds == "nodes":
        return put(text, at, insert("", (0,), copy(text, at)))
    if len(layout.children(_item(text, at))) != 1:
        raise EditError("this kind holds one node; wrap the others in one first")
    return put(text, at, copy(text, (*at, 0)))


def _rekeyed(text: str, at: Address, name: str) -> str:
    holder = _holder(text, at)[0]
    assert isinstance(holder, Mapping)
    if name != at[-1] and name in holder.keys:
        raise EditError(f"this node has '{name}' already")
    key = holder.keys[str(at[-1])]
    return text[: layout.start(key)] + name + text[layout.end(key) :]


def _kind(name: str) -> type[Part]:
    if name not in (kinds := vocabulary().kinds):
        raise EditError(f"there is no kind '{name}'; {suggest(name, kinds)}".rstrip("; "))
    return kinds[name]


def kind_of(keys: Container[str | int]) -> type[Part] | None:
    return next((part for key, part in vocabulary().kinds.items() if key in keys), None)


def branch_of(part: type[Part]) -> str:
    """The key under which it holds other nodes, if it does."""
    return next((key for key, field in part.fields.items() if field.holds in ("node", "nodes")), "")


def _place_for(key: str, keys: list[str | int], *, top: bool) -> int:
    """Where a person would write it: sections in their order, and in a node the modifiers first and children last."""
    words = vocabulary()
    if any(one in keys for one in (*words.kinds, *words.branching)):
        order = sorted(dict.fromkeys([*words.modifiers, *words.kinds, *words.owners]), key=words.branching.__contains__)
    else:
        order = list(TOP_LEVEL) if top else []
    if key not in order:
        return len(keys)
    return max((index for index, one in enumerate(keys, 1) if one in order[: order.index(key)]), default=0)


def _leading_comments(snippet: str) -> str:
    return found[0] if (found := _COMMENTS.match(snippet)) else ""


def _after_colon(snippet: str) -> str:
    below = is_block(read(snippet)) or snippet.startswith("#")
    return indented(f"\n{snippet}" if below else f" {snippet}", _STEP)


def _item(text: str, at: Address) -> Item:
    if (item := item_at(read(text), at)) is None:
        raise EditError(f"there is nothing at {_named(at)}")
    return item


def _holder(text: str, at: Address) -> tuple[Items | Mapping, int]:
    _item(text, at)
    if not at or not isinstance(holder := _item(text, at[:-1]), Items | Mapping):
        raise EditError("this cannot be done to the whole file")
    return holder, list(layout.children(holder)).index(at[-1])


def _named(at: Address) -> str:
    return ".".join(map(str, at)) or "the top of the file"


def _expected(text: str, at: Address, value: object, *, adding: bool = False) -> object:
    """The file's data as the edit should leave it."""
    top = [plain(read(text))]
    holder: Any = top
    *above, last = 0, *at
    for step in above:
        holder = holder[step]
    if value is _GONE:
        del holder[last]
    elif adding and isinstance(last, int):
        holder.insert(last, value)
    else:
        holder[last] = value
    return top[0]


def _spliced(text: str, start: int, end: int, new: str, expected: object) -> str:
    """YAML has many corners, such as anchors. An edit that would change anything more is refused."""
    ending = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    result = text[:start] + indented(new, 0).replace("\n", ending) + text[end:]
    try:
        if _trimmed(plain(read(result))) == _trimmed(expected):
            return result
    except TreeError:
        pass
    raise EditError("this edit would change more than was asked, as the YAML is written here; edit the text instead")


def _trimmed(data: object) -> object:
    """A block of text ends in a line break unless it ends the file."""
    if isinstance(data, dict):
        return {key: _trimmed(value) for key, value in data.items()}
    return [_trimmed(one) for one in data] if isinstance(data, list) else str(data).rstrip("\n")
