"""What a name or a key means, in Markdown."""

import inspect
import re
from collections.abc import Mapping as Table
from pathlib import Path

from bt.editing import layout
from bt.editing.index import VARIABLES, Symbol
from bt.editing.uses import mention_at
from bt.editing.workspace import Span, Survey, Workspace
from bt.language.comments import comment_on
from bt.language.definition import Part
from bt.language.document import Item, Scalar
from bt.language.file_kinds import Sort
from bt.language.files import TOP_LEVEL
from bt.matches.files import MATCH, ROLE, SIDE
from bt.runtime.registry import vocabulary
from bt.scenarios import suite
from bt.text import brief

_LINES = 12


def hover(workspace: Workspace, path: Path, offset: int) -> tuple[Span, str] | None:
    if not (found := mention_at(workspace, path, offset)):
        return _key(workspace, path, offset)
    index, mention = found
    sort, name, owner = mention.symbol
    declared = index.declaration(mention)
    if sort == "function":
        return mention.span, vocabulary().functions[name].doc or _code(name)
    if sort == "file":
        return mention.span, _code(name) + _about(workspace.document(Path(name)))
    kind = mention.type or (declared and declared.type) or (sort == "member" and owner)
    heading = f"{name}: {kind}" if kind else name
    variable = index.survey.definition.declarations.variables.get(name) if index.survey and sort == "name" else None
    if variable and variable.home != "inputs":
        heading += f" = {brief(variable.value)}"
    parts = [_code(heading)]
    if index.survey and (described := describe(index.survey, mention.symbol)):
        parts = [*parts[: bool(kind)], described]
    elif declared:
        key = layout.key_at(workspace.document(declared.span.path), workspace.address(*declared.span[:2]))
        parts.append(_escaped(_comment(key)) if key else "")
    return mention.span, "\n\n".join(filter(None, parts))


def describe(survey: Survey, symbol: Symbol) -> str:
    """A declaration's `about`, its comment, and how it is written."""
    slot = ("" if symbol.sort == "name" else symbol.sort, symbol.name)
    if not (entry := survey.definition.files[-1].entries.get(slot)):
        return ""
    source, branch = entry.key.source, entry.section == "subtrees"
    written = source.text[layout.start(entry.key) : layout.end(entry.key if branch else entry.value)]
    lines = layout.indented(written, 1 - entry.key.column).split("\n")
    # The type and a short value are shown beside the name already.
    short = entry.section in VARIABLES and len(written) < 40 and len(lines) == 1
    shown = "" if short else "\n".join(lines if len(lines) <= _LINES else [*lines[:_LINES], "..."])
    where = _escaped(f"Under {entry.section}, in {Path(source.name).name}.")
    parts = [shown and _code(shown), _about(entry.value), _escaped(_comment(entry.key)), where]
    return "\n\n".join(filter(None, parts))


def node_docs(key: str, part: type[Part]) -> str:
    if key != part.key:
        return f"With `{part.key}`: {part.fields[key].doc}"
    written = (inspect.getdoc(part) or "").split("\n\n")
    paragraphs = [text if text.startswith("```") else " ".join(text.split()) for text in written]
    return "\n\n".join([*paragraphs, f"`{key}`: {part.fields[key].doc}"])


def key_docs(sort: Sort, address: layout.Address) -> Table[str, str]:
    """For the keys beside the one at the address, outside nodes."""
    above = [step for step in address[:-1] if isinstance(step, str)]
    if sort == "scenarios":
        tables = {"scenarios": suite.SCENARIO, "ticks": suite.SCENARIO, "expect": suite.EXPECT}
        return tables.get(above[-1], {}) if above else suite.FILE
    if sort == "match" and above[:1] in (["sides"], ["flavours"]):
        return SIDE if len(above) == 2 else ROLE if len(above) == 4 and above[2] == "roles" else {}
    return {} if above else MATCH if sort == "match" else TOP_LEVEL


def _key(workspace: Workspace, path: Path, offset: int) -> tuple[Span, str] | None:
    if (sort := workspace.sort(path)) == "foreign":
        return None
    top, address = workspace.document(path), workspace.address(path, offset)
    if not (key := layout.key_at(top, address)):
        return None
    doc = key_docs(sort, address).get(key.text)
    for survey in workspace.surveys(path, 1):
        for node in survey.nodes_at(path, layout.item_at(top, address[:-1]))[:1]:
            doc = next((node_docs(key.text, type(part)) for part in node.parts if key.text in part.fields), None)
    span = workspace.extent(key)
    return (span, doc) if doc and offset <= span.end else None


def _about(item: Item) -> str:
    about = layout.item_at(item, ("about",))
    return f"\n{_escaped(about.text.strip())}" if isinstance(about, Scalar) else ""


def _comment(key: Scalar) -> str:
    """The one beside the key, or else those just above it."""
    source, line = key.source, key.line
    if (beside := comment_on(key)) or source.lines[line - 1][: key.column - 1].strip():
        return beside
    above: list[str] = []
    while (line := line - 1) and (text := source.lines[line - 1].strip()).startswith("#"):
        above.insert(0, text.lstrip("# "))
    return " ".join(above)


def _code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}yaml\n{text}\n{fence}"


def _escaped(text: str) -> str:
    """A designer's words must not become a link, a picture or markup."""
    return re.sub(r"[\\`*_\[\]<>#|~&]", r"\\\g<0>", text)
