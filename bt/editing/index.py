"""Every declaration and use of a name in one tree."""

import ast
import re
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from bt.editing.layout import children, scalars, text_of
from bt.editing.workspace import Span, Survey, Workspace
from bt.language.declarations import Variable
from bt.language.definition import Node, Part
from bt.language.document import Item, Mapping, Scalar, Wording
from bt.language.expressions.functions import BEST
from bt.language.expressions.scope import Checked
from bt.language.expressions.terms import Term
from bt.language.files import SECTIONS, File, references
from bt.language.problems import Problems
from bt.language.typenames import FIELDS_OF
from bt.language.types import Type

_DATA = ("constants", "blackboard", "team")
VARIABLES = ("inputs", *_DATA)


class Symbol(NamedTuple):
    """What a name stands for, within one tree."""

    sort: str
    """`name` for all that expressions share; else `subtrees`, `commands`, `invariants`, `local`, `member`, `field`,
    `function`, `node`, `side` or `file`."""
    name: str
    owner: str = ""
    """The enum of a member, what holds a field, or the place that declares a local."""


class Mention(NamedTuple):
    span: Span
    symbol: Symbol
    declares: bool = False
    type: Type | None = None


class Index:
    """The mentions in some files. The methods that note them also serve scenario and match files."""

    def __init__(self, workspace: Workspace, survey: Survey | None = None) -> None:
        self.workspace, self.survey = workspace, survey
        self.mentions: dict[tuple[Span, Symbol], Mention] = {}
        self.shared: set[Symbol] = set()
        """Those by which trees understand each other in play, though no file links them."""

    def at(self, path: Path, offset: int) -> Mention | None:
        found = (one for one in self.mentions.values() if one.span.path == path)
        return next((one for one in found if one.span.start <= offset <= one.span.end), None)

    def of(self, symbol: Symbol) -> list[Mention]:
        return [one for one in self.mentions.values() if one.symbol == symbol]

    def declaration(self, mention: Mention) -> Mention | None:
        """The one in force; for a call of the base's subtree, the one that this file replaces."""
        found = [one for one in self.of(mention.symbol) if one.declares]
        if self.workspace.source(mention.span.path).text.endswith("base.", 0, mention.span.start):
            paths = [one.span.path for one in found]
            found = found[: paths.index(mention.span.path)] if mention.span.path in paths else found
        return mention if mention.declares else found[-1] if found else None

    def note(
        self, item: Item | Wording, symbol: Symbol, at: int = 0, *, declares: bool = False, kind: Type | None = None
    ) -> None:
        """The symbol's name stands at that offset in the item's text."""
        wording = item if isinstance(item, Wording) else Wording(text := text_of(item), item, text)
        span = self.workspace.within(wording, at, at + len(symbol.name))
        written = normalize("NFKC", self.workspace.source(span.path).text[span.start : span.end])
        if written == symbol.name or symbol.sort in ("node", "side"):  # a kind may check text that it made up
            self.mentions.setdefault((span, symbol), Mention(span, symbol, declares, kind))

    def note_file(self, item: Item, path: Path) -> None:
        span, symbol = self.workspace.extent(item), Symbol("file", str(path))
        self.mentions[span, symbol] = Mention(span, symbol)


class TreeIndex(Index):
    survey: Survey

    def __init__(self, workspace: Workspace, survey: Survey) -> None:
        super().__init__(workspace, survey)
        self.declared = survey.definition.declarations
        self._bases: dict[str, str] = {}
        for file in survey.definition.files:
            self._file(file)
        # A subtree or a define is checked at each use, and most uses say the same.
        for checked in {_gist(one): one for one in survey.checked if one.term}.values():
            self._expression(checked)
        for node in {(node.written, node.subtree): node for node in survey.nodes}.values():
            self._node(node)

    def note_data(self, item: Item, owner: str = "", before: str = "") -> None:
        """Plain values, which may be members or constants. A constant can only repeat one `before` it."""
        for key in item.keys.values() if isinstance(item, Mapping) else ():
            if not self._member_in(key) and owner:
                self.note(key, Symbol("field", key.text, owner), declares=True)
        for child in children(item).values():
            self.note_data(child, before=before)
        constants = takewhile(before.__ne__, self.declared.living_in("constants"))
        if isinstance(item, Scalar) and not self._member_in(item) and not item.style and item.text in constants:
            self.note(item, Symbol("name", item.text))

    def note_path(self, key: Scalar, variable: Variable | None = None) -> None:
        """A name, perhaps with entries after dots."""
        name = re.split(r"[.[]", key.text)[0]
        self.note(
            key, _symbol(variable) if variable else Symbol("name", name), kind=variable.type if variable else None
        )
        for found in re.finditer(r"(?<=\.)\w+", key.text.partition("[")[0]):
            self._member(key, found[0], found.start())

    def _member(self, item: Item | Wording, name: str, at: int, enum: str = "") -> bool:
        homes = [home.name for home in self.declared.members.get(name, ())]
        if homes:
            self.note(item, Symbol("member", name, enum if enum in homes else homes[0]), at)
        return bool(homes)

    def _member_in(self, scalar: Scalar) -> bool:
        enum, dot, name = scalar.text.rpartition(".")
        if enum in self.declared.enums:
            self.note(scalar, Symbol("name", enum))
        return (not dot or enum in self.declared.enums) and self._member(scalar, name, len(enum + dot), enum)

    def _file(self, file: File) -> None:
        for _, written in references(file.document, Problems(None)):
            if (name := file.source.links.get(written.text)) and name != written.text:
                self.note_file(written, Path(name))
        for section, body in file.document.values.items():
            for text, key in body.keys.items() if isinstance(body, Mapping) else ():
                if section in SECTIONS:
                    self._declaration(section, key, children(body)[text])
                elif section == "tune":
                    self.note(key, Symbol("name", text))
                    self.note_data(children(body)[text])
                elif section == "silence":
                    for found in re.finditer(r"(?<=[ ,])[^ ,]+", text):
                        sort = "subtrees" if found[0] in self.declared.subtrees else "name"
                        self.note(key, Symbol(sort, found[0]), found.start())

    def _declaration(self, section: str, key: Scalar, value: Item) -> None:
        name = key.text.partition("(")[0].strip()
        symbol = Symbol(section if section in ("subtrees", "commands", "invariants") else "name", name)
        variable = {**self.declared.unread, **self.declared.variables}.get(name) if symbol.sort == "name" else None
        self.note(key, symbol, declares=True, kind=variable.type if variable else None)
        for found in re.finditer(r"[(,]\s*(\w+)", key.text):
            self.note(key, Symbol("local", found[1], str(key.place)), found.start(1), declares=True)
        if section in _DATA:
            self.note_data(value, name, before=name)
        if section == "team":
            self.shared.add(symbol)
        elif section == "enums":
            for member in scalars(value):
                self.note(member, symbol := Symbol("member", member.text, name), declares=True)
                self.shared.add(symbol)
        elif section in ("types", "inputs", "commands"):
            self._type(value, name)

    def _type(self, item: Item, owner: str) -> None:
        if isinstance(item, Mapping):
            for name, key in item.keys.items():
                if name == FIELDS_OF:
                    self._bases[owner] = text_of(item.values[name])
                else:
                    self.note(key, Symbol("field", name, owner), declares=True)
                self._type(item.values[name], f"{owner}.{name}")
        for found in re.finditer(r"\w+", text_of(item)):
            if found[0] in self.declared.enums or found[0] in self.declared.types:
                self.note(item, Symbol("name", found[0]), found.start())

    def _expression(self, checked: Checked) -> None:
        wording, scope, expected, syntax, term = checked
        assert syntax and term
        declared = self.declared

        def start(node: ast.expr) -> int:
            return len(wording.text.encode()[: node.col_offset].decode())  # ast counts bytes

        match syntax:
            case ast.Name(id=name) | ast.Attribute(attr=name) if term.op == "name":
                self._bound_in(wording, term.value)
                self.note(wording, _symbol(term.value), term.end - len(name), kind=term.type)
            case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)) if name in declared.defines:
                self.note(wording, Symbol("name", name), start(getattr(syntax, "func", syntax)), kind=term.type)
            case ast.Call(func=ast.Name(id=name) as function) if name in scope.context.functions:
                self.note(wording, Symbol("function", name), start(function), kind=term.type)
            case ast.Name(id=name) if name in declared.enums:
                self.note(wording, Symbol("name", name), term.start)
            case ast.Name(id=name) if isinstance(term.value, str):
                self._member(wording, name, term.start, expected.name)
            case ast.Constant(value=str(name)):
                self._member(wording, name, term.start + 1, expected.name)
            case ast.Attribute(attr=name) if term.op == "field":
                at, holder = term.end - len(name), term.args[0]
                if not (holder.type.item and self._member(wording, name, at, holder.type.element.name)):
                    self.note(wording, self._field(name, self._owner(holder)), at, kind=term.type)
            case ast.Attribute(value=ast.Name(id=enum) as prefix, attr=name) if enum in declared.enums:
                self.note(wording, Symbol("name", enum), start(prefix))
                self._member(wording, name, term.end - len(name), enum)
            case ast.Dict(keys=keys):
                for key in keys:
                    if isinstance(key, ast.Name):
                        self._member(wording, key.id, start(key))

    def _bound_in(self, wording: Wording, variable: Variable) -> None:
        """The `x in` of a loop inside an expression. Two loops there with one name count as one."""
        if variable.home == "expression" and variable.place == wording.item.place:
            for found in re.finditer(rf"\b(?:for\s|{BEST.name}\s*\()\s*({variable.name})\s+in\b", wording.text):
                self.note(wording, _symbol(variable), found.start(1), declares=True, kind=variable.type)

    @cached_property
    def _by_item(self) -> dict[Item, list[Checked]]:
        found: dict[Item, list[Checked]] = {}
        for one in self.survey.checked:
            found.setdefault(one.wording.item, []).append(one)
        return found

    def _field(self, name: str, owner: str) -> Symbol:
        """It belongs to the record that declares it, from which others may take it."""
        for _ in self._bases:
            if owner in self._bases and not self.of(Symbol("field", name, owner)):
                owner = self._bases[owner]
        return Symbol("field", name, owner)

    def _owner(self, holder: Term) -> str:
        if holder.type.name:
            return holder.type.name
        if holder.op == "name" and _symbol(holder.value).sort == "name":
            return str(holder.value.name)
        if holder.op == "field":
            return f"{self._owner(holder.args[0])}.{holder.value}"
        fields = (holder.type.fields or {}).keys()  # an order has its type's fields, and more
        return next(
            (name for name, one in self.declared.types.items() if one.fields and one.fields.keys() <= fields), ""
        )

    def _node(self, node: Node) -> None:
        for part in node.parts:
            self._fields(node, part)
        own = [one for one in node.written.values.values() if isinstance(one, Scalar)]
        if label := next((one for one in own if node.name and one.text == node.name), None):
            self.note(label, Symbol("node", node.name), declares=True)
        written = [
            *own,
            *(key for one in node.written.values.values() if isinstance(one, Mapping) for key in one.keys.values()),
        ]
        for variable in (variable for part in node.parts for variable in part.variables):
            for one in written:
                if one.place == variable.place and one.text.split()[:1] == [variable.name]:
                    self.note(one, _symbol(variable), declares=True, kind=variable.type)

    def _fields(self, node: Node, part: Part) -> None:
        """What its first field names also owns the keys of its arguments."""
        sort = owner = ""
        for key, field in part.fields.items():
            value = node.written.values.get(key)
            if isinstance(value, Scalar) and field.names:
                sort, owner = self._named(value, field.names)
            for name, item in value.values.items() if isinstance(value, Mapping) else ():
                assert isinstance(value, Mapping)
                if field.holds == "table" and field.names and isinstance(item, Scalar):
                    self._named(item, field.names)
                elif field.holds == "expressions" and field.names:
                    for one in self._by_item.get(item, [])[:1]:
                        self.note_path(value.keys[name], one.scope.variable(re.split(r"[.[]", name)[0]))
                elif field.holds == "expressions" and sort:
                    self.note(value.keys[name], Symbol(sort, name, owner))

    def _named(self, written: Scalar, section: str) -> tuple[str, str]:
        """Gives the sort and owner of its arguments."""
        if section != "subtrees":
            self.note(written, symbol := Symbol("commands" if section == "commands" else "name", written.text))
            if section == "types":
                self.shared.add(symbol)
            return "field", written.text
        if not (entry := self.survey.subtrees.find(written)):
            return "", ""
        if entry.section == "subtrees":
            self.note(written, Symbol("subtrees", entry.name), len(written.text) - len(entry.name))
        return "local", str(entry.key.place)


@lru_cache(maxsize=4)
def tree_index(workspace: Workspace, survey: Survey) -> TreeIndex:
    """Of the tree's own files. It is shared, so nothing more may be noted in it."""
    return TreeIndex(workspace, survey)


def _symbol(variable: Variable) -> Symbol:
    if variable.home in VARIABLES:
        return Symbol("name", variable.name)
    return Symbol("local", variable.name, str(variable.place))


def _gist(checked: Checked) -> object:
    term = checked.term
    holder = term.args[0].type.name if term and term.op == "field" else ""
    return checked.wording.item, checked.wording.offset, checked.syntax, term and term.op, holder
