"""Following a name through a project: its trees, their scenarios, and the matches that play them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bt.editing.index import VARIABLES, Index, Mention, Symbol, TreeIndex, tree_index
from bt.editing.layout import children, item_at
from bt.editing.workspace import Span, Survey, Workspace, real
from bt.errors import Error
from bt.language.definition import fold_name
from bt.language.document import Item, Mapping, Scalar
from bt.language.file_kinds import find, tested_by
from bt.language.paths import on_disk
from bt.language.source import is_file
from bt.matches import load_setup

_COLUMN = re.compile(rf"\b(?:{'|'.join(VARIABLES)})\.(\w+)")


def indexes(workspace: Workspace, path: Path) -> Iterator[Index]:
    """One for each tree as part of which the file is read."""
    match workspace.sort(path):
        case "tree" | "library":
            yield from (tree_index(workspace, survey) for survey in workspace.surveys(path))
        case "scenarios":
            top = workspace.document(path)
            written = item_at(top, ("tree",))
            tree = workspace.located(written, path) if written else real(tested_by(path))
            if survey := workspace.survey(tree):
                _scenario(index := TreeIndex(workspace, survey), top, path)
                if written:
                    index.note_file(written, tree)
                yield index
        case "match":
            yield from _match(workspace, path)


def mention_at(workspace: Workspace, path: Path, offset: int) -> tuple[Index, Mention] | None:
    return next(((index, found) for index in indexes(workspace, path) if (found := index.at(path, offset))), None)


def declaration(workspace: Workspace, path: Path, offset: int) -> Span | None:
    if not (found := mention_at(workspace, path, offset)):
        return None
    index, mention = found
    if mention.symbol.sort == "file":
        return Span(Path(mention.symbol.name), 0, 0)
    return declared.span if (declared := index.declaration(mention)) else None


def uses(workspace: Workspace, path: Path, offset: int) -> list[tuple[Index, Mention]]:
    """Declarations too. Two trees mean the same by a name if they share a file that mentions it."""
    if not (first := mention_at(workspace, path, offset)):
        return []
    name, spans = first[1].symbol.name, {first[1].span}
    every = list(_indexes_with(workspace, path, name, playing=first[1].symbol in first[0].shared))
    groups = [
        (index, symbol, index.of(symbol))
        for index in every
        for symbol in {symbol for _, symbol in index.mentions if symbol.name == name}
    ]
    found: dict[tuple[Index, Symbol], list[Mention]] = {}
    shared: set[Symbol] = set()
    while linked := [
        (index, symbol, mentions)
        for index, symbol, mentions in groups
        if (index, symbol) not in found
        and (symbol in shared & index.shared or any(one.span in spans for one in mentions))
    ]:
        for index, symbol, mentions in linked:
            found[index, symbol] = mentions
            spans.update(one.span for one in mentions)
            shared |= {symbol} & index.shared
    return [(index, mention) for (index, _), mentions in found.items() for mention in mentions]


def _indexes_with(workspace: Workspace, near: Path, name: str, *, playing: bool) -> Iterator[Index]:
    """Of the files that may mention the name, and with `playing` of all trees in matches. Loading the rest is slow."""
    seen = set[Survey]()
    for path in workspace.files(near):
        holds = workspace.holds(path, name) or path == near
        if (sort := workspace.sort(path)) in ("scenarios", "match"):
            text = fold_name(workspace.source(path).text)  # a scenario may spell a node's name loosely
            if holds or (playing if sort == "match" else "table:" in text or fold_name(name) in text):
                yield from indexes(workspace, path)
        elif holds or (sort == "tree" and _reaches(workspace, path, name, set())):
            for survey in set(workspace.surveys(path)) - seen:
                seen.add(survey)
                yield tree_index(workspace, survey)


def _reaches(workspace: Workspace, path: Path, name: str, seen: set[Path]) -> bool:
    seen.add(path)
    others = {*workspace.references(path).values()} - seen
    return any(workspace.holds(one, name) or _reaches(workspace, one, name, seen) for one in others)


def _keys(item: Item | None) -> list[tuple[Scalar, Item]]:
    """Of a mapping, or of each in a list. A bare word counts as a key."""
    if isinstance(item, Mapping):
        return [(item.keys[name], value) for name, value in item.values.items()]
    if isinstance(item, Scalar):
        return [(item, Mapping(item.source, item.line, item.column, item.line, {}, {}))] if item.text else []
    return [pair for child in children(item).values() for pair in _keys(child)] if item else []


def _scenario(index: TreeIndex, item: Item, path: Path) -> None:
    for heading, body in _keys(item):
        if (what := heading.text) in ("scenarios", "ticks", "expect"):
            _scenario(index, body, path)
        elif what == "table" and (table := index.workspace.located(body, path)).suffix.lower() == ".csv":
            index.note_file(body, table)
            for found in _COLUMN.finditer(index.workspace.source(table).lines[0]):
                span, symbol = Span(table, *found.span(1)), Symbol("name", found[1])
                index.mentions[span, symbol] = Mention(span, symbol)
        for key, value in _keys(body):
            if what in (*VARIABLES, "defaults", "orders", "reports", "sent"):
                index.note_path(key)
                index.note_data(value)
            elif what in ("commands", "cancelled", "results"):
                index.note(key, Symbol("commands", key.text))
                index.note_data(value)
                for argument in value.keys.values() if isinstance(value, Mapping) else ():
                    index.note(argument, Symbol("field", argument.text, key.text))
            elif what in ("ran", "not_ran", "unreachable"):
                for node in _nodes(index, key.text):
                    index.note(key, node, 0 if node.sort == "node" else len(key.text) - len(node.name))


def _nodes(index: TreeIndex, wanted: str) -> Iterator[Symbol]:
    with suppress(Error):
        node = index.survey.definition.find(wanted)[0]
        if fold_name(node.name) == fold_name(wanted):
            yield Symbol("node", node.name)
        elif node.subtree and wanted.endswith(node.subtree.name):
            yield Symbol("subtrees", node.subtree.name)


def _match(workspace: Workspace, path: Path) -> Iterator[Index]:
    own, top = Index(workspace), workspace.document(path)
    sides = _keys(item_at(top, ("sides",))) + _keys(item_at(top, ("flavours",)))
    if isinstance(base := item_at(top, ("extends",)), Scalar):
        own.note_file(base, real(find(on_disk(base.text, path.parent), path.parent)))
    for name, side in sides:
        own.note(name, Symbol("side", name.text), declares=True)
        for like, _ in _keys(item_at(side, ("like",))):
            own.note(like, Symbol("side", like.text))
        for _, role in _keys(item_at(side, ("roles",))):
            if is_file(file := workspace.located(written := item_at(role, ("tree",)) or role, path)):
                own.note_file(written, file)
    yield own
    try:
        with workspace.reading():
            setup = load_setup(path)
    except Error:
        return
    everyone = setup.flavours | setup.sides
    for tree in dict.fromkeys(role.tree for side in everyone.values() for role in side.roles.values()):
        if not (survey := workspace.survey(Path(tree))):
            continue
        index = TreeIndex(workspace, survey)
        playing = {
            name: side for name, side in everyone.items() if any(one.tree == tree for one in side.roles.values())
        }
        given = _keys(item_at(top, ("tune",))) if next(iter(setup.sides)) in playing else []
        for name, side in sides:
            # Another side may take a constant from this one, through `like`.
            for key, value in _keys(item_at(side, ("constants",))):
                if name.text in playing or any(key.text in other.constants for other in playing.values()):
                    given.append((key, value))
            for title, role in _keys(item_at(side, ("roles",))):
                if (filled := everyone[name.text].roles.get(title.text)) and filled.tree == tree:
                    given += _keys(item_at(role, ("constants",)))
        for key, value in given:
            if key.text in index.declared.living_in("constants"):
                index.note_path(key)
                index.note_data(value, before=next(iter(index.declared.variables)))  # a match repeats no constant
        yield index
