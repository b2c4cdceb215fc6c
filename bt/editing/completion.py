"""What fits at the cursor.

A made-up word is put there and the file is loaded. The checker then knows the scope and the type that it wanted of
the word; elsewhere, what fits is whatever the loader would have suggested in its place.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from bt.checks import checking
from bt.editing import layout
from bt.editing.hover import describe, key_docs, node_docs
from bt.editing.index import Symbol
from bt.editing.mending import closed
from bt.editing.splices import Splice
from bt.editing.uses import indexes
from bt.editing.workspace import Survey, Workspace
from bt.errors import TreeError
from bt.hints import CHOICES
from bt.language.definition import Node
from bt.language.document import Mapping, Wording
from bt.language.expressions.checker import check
from bt.language.expressions.names import built_in_words
from bt.language.expressions.scope import Checked, Scope
from bt.language.file_kinds import Sort, is_scenario_file
from bt.language.paths import on_disk
from bt.language.problems import Problems
from bt.language.source import SHIPPED
from bt.language.types import ANY, Type
from bt.runtime.registry import vocabulary
from bt.text import brief

_WORD = "qqcursorqq"


class Choice(NamedTuple):
    text: str
    sort: str
    """`key`, `variable`, `constant`, `function`, `field`, `member`, `value` or `file`."""
    detail: str = ""
    doc: str = ""


class Completion(NamedTuple):
    start: int
    """Where the text that a choice replaces begins. It ends at the cursor."""
    choices: list[Choice]
    """The likeliest first."""


def complete(workspace: Workspace, path: Path, offset: int) -> Completion:
    source = workspace.source(path)
    before = source.text[layout.line_start(source.text, offset) : offset]
    after = re.split(r"[\r\n]", source.text[offset : offset + 500])[0]
    start = offset - len(re.split(r"\W", before)[-1])
    end = offset + len(re.split(r"\W", after)[0])
    if (sort := workspace.sort(path)) == "foreign":
        return Completion(start, [])
    # Where a key or a value could stand, it is tried as a key first.
    could_be_key = re.search(r"(^[ -]*|[{,] *)\w*$", before) and re.match(r"\w*\s*($|[#,}])", after)
    for word in (f"{_WORD}: 0", _WORD) if could_be_key else (_WORD,):
        marked = workspace.changed({path: [Splice(start, end, word)]})
        top = marked.document(path)
        if (at := top.source.text.find(_WORD)) < 0:
            continue
        cursor = _Cursor(marked, path, sort, layout.address_of(top, at))
        found = cursor.choices() if cursor.in_key or word == _WORD else []
        if found := list({choice.text: choice for choice in reversed(found)}.values())[::-1]:
            if found[0].sort == "file":
                start -= len(cursor.typed.replace("\\", "/").rpartition("/")[2])
            elif cursor.wants_label():
                start -= len(cursor.typed)
            if not after[end - offset :].startswith(":"):
                found = [one._replace(text=f"{one.text}: ") if one.sort == "key" else one for one in found]
            return Completion(start, found)
    return Completion(start, [])


class _Cursor:
    def __init__(self, workspace: Workspace, path: Path, sort: Sort, address: layout.Address) -> None:
        self.workspace, self.path, self.sort, self.address = workspace, path, sort, address
        top = workspace.document(path)
        self.holder, self.keys = layout.item_at(top, address[:-1]), [step for step in address if isinstance(step, str)]
        before, self.in_value, _ = layout.text_of(layout.item_at(top, address)).partition(_WORD)
        self.typed = before if self.in_value else ""
        self.in_key = bool(address) and _WORD in str(address[-1])

    def choices(self) -> list[Choice]:
        if not self.in_key and not self.in_value:
            return []  # a comment
        if self._wants_file():
            return list(self._files())
        if self.wants_label():
            surveys = [index.survey for index in indexes(self.workspace, self.path) if index.survey]
            labels = [text for one in surveys for node in one.definition.nodes for text in (node.name, node.calls)]
            return [Choice(label, "key" if self.in_key else "value") for label in labels if label]
        suggested: dict[str, list[str]] = {}
        token = CHOICES.set(suggested)
        try:
            survey = self._load()
        finally:
            CHOICES.reset(token)
        found: list[Choice] = []
        if survey:
            if self.in_key and (nodes := survey.nodes_at(self.path, self.holder)):
                return list(_node_keys(nodes[0]))
            if log := [one for one in survey.checked if _WORD in one.wording.text]:
                return [*self._words(survey), *_in_expression(log, survey)]
            found += self._words(survey)
        taken = self.holder.keys if self.in_key and isinstance(self.holder, Mapping) else {}
        docs = key_docs(self.sort, self.address) if self.in_key else {}
        for name in (name for word, names in suggested.items() if _WORD in word for name in names):
            if name not in taken and _WORD not in name:
                doc = docs.get(name) or (self._about(survey, name) if survey else "")
                found.append(Choice(name, "key" if self.in_key else "value", doc=doc))
        return found

    def _load(self) -> Survey | None:
        if self.sort in ("match", "scenarios"):
            with self.workspace.reading():
                checking.check([self.path])
            return None
        return next(self.workspace.surveys(self.path), None)

    def _words(self, survey: Survey) -> list[Choice]:
        """Those that the field takes besides an expression."""
        nodes = survey.nodes_at(self.path, self.holder)[:1]
        fields = [part.fields.get(str(self.address[-1])) for node in nodes for part in node.parts]
        return [Choice(word, "value") for field in fields if field for word in field.words]

    def _about(self, survey: Survey, name: str) -> str:
        declared = survey.definition.declarations
        return describe(survey, Symbol("subtrees" if name in declared.subtrees else "commands", name))

    def wants_label(self) -> bool:
        return self.sort == "scenarios" and (
            self.keys[-1:] in (["ran"], ["not_ran"]) or self.keys[:-1] == ["unreachable"]
        )

    def _wants_file(self) -> bool:
        if self.in_key or not (keys := self.keys):
            return False
        if self.sort == "match":
            return keys == ["extends"] or (keys[2:3] == ["roles"] and keys[4:] in ([], ["tree"]) and len(keys) > 3)
        return keys in ([["tree"], ["scenarios", "table"]] if self.sort == "scenarios" else [["include"], ["extends"]])

    def _files(self) -> Iterator[Choice]:
        folder = on_disk(self.typed, self.path.parent).rpartition("/")[0]
        shipped = SHIPPED / "matches" if (self.sort, self.address) == ("match", ("extends",)) else SHIPPED
        table = self.address[-1] == "table"
        endings = (".csv", ".jsonl") if table else (".yaml", ".yml")
        for root in (self.path.parent,) if table else (self.path.parent, shipped):
            with suppress(OSError, ValueError):
                for one in sorted((root / folder).glob("[!._]*")):
                    own = root is not shipped
                    if one.is_dir():
                        yield Choice(f"{one.name}/", "file", "" if own else "shipped")
                    elif one.suffix.lower() in endings and not is_scenario_file(one) and one != self.path:
                        yield Choice(one.name if own else one.stem, "file", "" if own else "shipped")


def _node_keys(node: Node) -> Iterator[Choice]:
    words = vocabulary()
    has_kind = node.kind.key in words.kinds
    parent = node.parent.kind.key if node.parent else ""
    parts = [type(part) for part in reversed(node.parts) if has_kind or part is not node.kind]
    keys = [(part, key) for part in parts for key in part.fields]
    keys += [] if has_kind else [(part, part.key) for part in words.kinds.values()]
    keys += [(part, part.key) for part in words.modifiers.values() if part.under in ("", parent)]
    for part, key in keys:
        if key not in node.written.keys:
            yield Choice(key, "key", "kind" if key in words.kinds else "", node_docs(key, part))


def _attempts(log: list[Checked]) -> Iterator[list[Checked]]:
    """The expression as it was checked, and then as it might be finished."""
    yield log
    wording, scope, expected, *_ = log[0]
    text = wording.text
    typed = text[: text.index(_WORD) + len(_WORD)]
    for attempt in (closed(text), closed(typed), closed(f"{typed} else 0"), re.split(r"[^\w.]", typed)[-1]):
        context = replace(scope.context, problems=Problems(None), log=(log := []), terms=0)
        with suppress(TreeError):
            check(Wording(attempt, wording.item, attempt), structs.replace(scope, context=context), expected)
        yield log


def _in_expression(checked: list[Checked], survey: Survey) -> Iterator[Choice]:
    declared = survey.definition.declarations
    for log in _attempts(checked):
        types = {one.syntax: one.term.type for one in log if one.term}
        for one in log:
            match one.syntax:
                case ast.Attribute(value=holder, attr=name) if name == _WORD:
                    prefix = holder.id if isinstance(holder, ast.Name) and holder not in types else ""
                    kind = types.get(holder, ANY)
                    yield from _members(declared.enums.get(prefix) or (ANY if kind.fields else kind.key or ANY))
                    yield from (Choice(name, "field", str(field)) for name, field in (kind.fields or {}).items())
                    yield from (Choice(v.name, "variable") for v in declared.variables.values() if v.home == prefix)
                    return
                case ast.Constant(value=value) if value == _WORD:
                    yield from _members(one.expected)
                    return
                case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)) if name == _WORD:
                    tables = (s.value for s in types if isinstance(s, ast.Subscript) and s.slice is one.syntax)
                    wanted = next((types[table].key or ANY for table in tables if table in types), one.expected)
                    yield from _names(one.scope, wanted, survey)
                    return


def _members(kind: Type) -> list[Choice]:
    return [Choice(name, "member", kind.name) for name in kind.members or () if name.isidentifier()]


def _names(scope: Scope, wanted: Type, survey: Survey) -> Iterator[Choice]:
    declared = scope.context.declarations
    enum = bool(wanted.name and wanted.members)
    yield from _members(wanted if enum else ANY)
    for variable in (*reversed([*scope.locals.values()]), *declared.variables.values()):
        if not (enum and variable.type.scalar and not wanted.accepts(variable.type)):
            doc = "" if variable.name in scope.locals else describe(survey, Symbol("name", variable.name))
            if variable.home == "constants":
                yield Choice(variable.name, "constant", brief(variable.value), doc)
            else:
                yield Choice(variable.name, "variable", str(variable.type), doc)
    for name, entry in declared.defines.items():
        if name not in scope.unfolding:
            sort = "function" if entry.parameters else "variable"
            yield Choice(name, sort, entry.key.text, describe(survey, Symbol("name", name)))
    for name, kind in declared.enums.items():
        yield Choice(name, "constant", "enum")
        if wanted.form in ("any", "text") and not enum:
            yield from _members(kind)
    if not enum:
        yield from (Choice(word, "value") for word in built_in_words(scope))
    yield from (Choice(name, "function", doc=one.doc) for name, one in scope.context.functions.items())
