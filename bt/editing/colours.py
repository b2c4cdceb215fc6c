"""What each piece of a file's expressions is, for colouring. Only the loader knows which texts are expressions."""

import keyword
import re
from pathlib import Path

from bt.editing.index import tree_index
from bt.editing.workspace import Span, Workspace

_PIECE = re.compile(r"""(?P<string>'[^']*'|"[^"]*")|(?P<number>\d[\w.]*)|(?P<keyword>\w+)|(?P<operator>[-+*/%<>=!]+)""")
_OF_SYMBOL = {
    "local": "parameter",
    "member": "enumMember",
    "field": "property",
    "function": "function",
    "subtrees": "function",
    "commands": "function",
}
COLOURS = ["string", "number", "keyword", "operator", "variable", "type", *dict.fromkeys(_OF_SYMBOL.values())]


def colours(workspace: Workspace, path: Path) -> list[tuple[Span, str]]:
    """In order. None overlaps another, or goes past the end of a line."""
    found: dict[Span, str] = {}
    for survey in workspace.surveys(path, 1):
        declared = survey.definition.declarations
        for wording in {one.wording for one in survey.checked if one.wording.item.source.path == path}:
            for piece in _PIECE.finditer(wording.text):
                if piece.lastgroup != "keyword" or keyword.iskeyword(piece[0]) or piece[0] in ("true", "false", "none"):
                    found[workspace.within(wording, *piece.span())] = piece.lastgroup or ""
        for span, symbol, declares, _ in tree_index(workspace, survey).mentions.values():
            if span.path == path and not declares and symbol.sort != "file":
                is_type = symbol.name in declared.enums or symbol.name in declared.types
                found[span] = _OF_SYMBOL.get(symbol.sort, "type" if is_type else "variable")
    text, end, kept = workspace.source(path).text, 0, []
    for span, colour in sorted(found.items()):
        if end <= span.start < span.end and text[span.start : span.end].isprintable():
            kept.append((span, colour))
            end = span.end
    return kept
