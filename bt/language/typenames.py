"""Reading types as they are written: `list[Site] or none`."""

import re
import unicodedata

from msgspec.structs import replace

from bt.hints import suggest
from bt.language import limits
from bt.language.comments import comment_on
from bt.language.document import Item, Items, Mapping, as_items, as_text
from bt.language.files import Entry, check_name
from bt.language.problems import Problems
from bt.language.types import ANY, BOOL, INT, NUMBER, TEXT, Type, list_of

_BUILT_IN = {"number": NUMBER, "int": INT, "bool": BOOL, "text": TEXT, "any": ANY}
_FROM_ELSEWHERE = {"float": "number", "str": "text", "string": "text", "boolean": "bool", "integer": "int"}
FIELDS_OF = "fields of"
"""As a key of a record, it takes in those of another."""
_BOUND = r"-?[0-9]{1,18}(?:\.[0-9]+)?"
_RANGE = re.compile(rf"(int|number)(?: from ({_BOUND}))?(?: (?:up )?to ({_BOUND}))?")


class TypeReader:
    def __init__(self, enums: dict[str, Entry], records: dict[str, Entry], problems: Problems) -> None:
        self.problems = problems
        self.enums = {name: self._enum(entry) for name, entry in enums.items()}
        self.records: dict[str, Type] = {}
        self._entries = records
        self._reading: list[str] = []
        for name in records:
            self._record(name, 0)

    def read(self, item: Item, depth: int = 0) -> Type:
        if isinstance(item, Mapping):
            base = self._base(item, depth)
            about = {name: comment_on(key) for name, key in item.keys.items()}
            fields = {**(base.fields or {}), **self.fields(item, depth, but=FIELDS_OF)}
            return Type("table", fields=fields, about={**(base.about or {}), **about})
        if isinstance(item, Items):
            self.problems.add(item.place, "this is not a type", "write list[...] for a list, or declare an enum")
            return ANY
        return self._parse(" ".join(as_text(item, "a type", self.problems).split()), item, depth)

    def _base(self, record: Mapping, depth: int) -> Type:
        if not (written := record.values.get(FIELDS_OF)):
            return ANY
        if (base := self.read(written, depth + 1)) is not ANY and base.fields is None:
            self.problems.add(written.place, f"{base} is not a record, so it has no fields to take")
        return base

    def fields(self, mapping: Mapping, depth: int = 0, but: str | None = None) -> dict[str, Type]:
        fields = {}
        for name, key in mapping.keys.items():
            if name == but:
                continue
            if not name.isidentifier() or name.startswith("_"):
                check_name(name, key.place, self.problems)
            fields[name] = self.read(mapping.values[name], depth + 1)
        return fields

    def _parse(self, text: str, item: Item, depth: int) -> Type:
        if depth > limits.TYPE_DEPTH:
            self.problems.stop(item.place, f"types are nested deeper than the limit of {limits.TYPE_DEPTH} levels")
        if found := re.fullmatch(r"(.*) or (?:none|None|null)", text):
            return self._parse(found[1], item, depth + 1).or_none()
        if found := re.fullmatch(r"list ?\[(.*)\]", text):
            return list_of(self._parse(found[1].strip(), item, depth + 1))
        if found := re.fullmatch(r"table ?\[(\w+), ?(.*)\]", text):
            key, value = (self._parse(part.strip(), item, depth + 1) for part in found.groups())
            return Type("table", key=key, item=value)
        if text in _BUILT_IN:
            return _BUILT_IN[text]
        if found := _RANGE.fullmatch(text):
            low, high = (float(bound) if bound else None for bound in found.groups()[1:])
            if low is not None and high is not None and low > high:
                self.problems.add(item.place, "this range is empty", "write the smaller number first")
            return replace(_BUILT_IN[found[1]], low=low, high=high)
        name = unicodedata.normalize("NFKC", text)
        if name in self._reading:
            chain = " -> ".join([*self._reading[self._reading.index(name) :], name])
            self.problems.add(item.place, f"these types contain each other in a cycle: {chain}", "hold an id instead")
            return ANY
        if name in self._entries:
            return self._record(name, depth + 1)
        if name not in self.enums:
            known = [*_BUILT_IN, *self.enums, *self._entries, "list[...]", "table[..., ...]"]
            hint = suggest(_FROM_ELSEWHERE.get(text, text), known, text)
            self.problems.add(item.place, f"unknown type '{text}'" if text else "a type is missing here", hint)
        return self.enums.get(name, ANY)

    def _record(self, name: str, depth: int) -> Type:
        if name not in self.records:
            value = self._entries[name].value
            self._reading.append(name)
            read = self.read(value, depth)
            self.records[name] = replace(read, name=name) if isinstance(value, Mapping) else read
            self._reading.pop()
        return self.records[name]

    def _enum(self, entry: Entry) -> Type:
        members: dict[str, None] = {}
        for item in as_items(entry.value, f"the enum {entry.name}", self.problems):
            member = as_text(item, "a member", self.problems)
            if member in members:
                self.problems.add(item.place, f"duplicate member '{member}' in {entry.name}")
            members[member] = None
        if not members:
            self.problems.add(entry.value.place, f"the enum {entry.name} has no members")
        return Type("text", entry.name, members=tuple(members))
