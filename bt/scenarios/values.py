"""The values in a scenario, read by the types that the tree declares."""

from collections.abc import Iterator
from collections.abc import Mapping as Table
from dataclasses import dataclass, field
from typing import Any

from bt.hints import suggest
from bt.language.data import DataReader
from bt.language.declarations import Declarations
from bt.language.document import Item, Items, Mapping, Scalar, as_mapping
from bt.language.problems import Problems
from bt.language.types import ANY, Type
from bt.language.values import MISSING, Misfit, convert
from bt.scenarios.suite import Key


@dataclass(eq=False, slots=True)
class CellValue(Scalar):
    """A value from a table, which needs no more reading."""

    value: Any = None


@dataclass
class Values(DataReader):
    declared_enums: Table[str, Type] = field(default_factory=dict)
    """Kept apart from `enums`, because here the wanted type always settles what a bare word means."""
    records: Table[str, Type] = field(default_factory=dict)
    """With all their fields, of which an input may hold only some."""
    defaults: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, declarations: Declarations, problems: Problems) -> "Values":
        constants = {name: one.value for name, one in declarations.living_in("constants").items()}
        return cls(problems, {}, constants, declarations.enums, declarations.types)

    def read(self, item: Item, wanted: Type = ANY, depth: int = 0) -> Any:
        if isinstance(item, CellValue):
            return item.value
        if isinstance(item, Scalar) and not item.style:
            enum, _, member = item.text.partition(".")
            if member in (self.declared_enums.get(enum, ANY).members or ()):
                return member
        value = super().read(item, wanted, depth)
        if isinstance(item, Mapping) and wanted.fields and not wanted.item:
            # A record may hold more than the tree declares, but not where a default could hide a slip.
            if wanted.fields.keys() - value.keys():
                self._refuse_unknown_fields(item, self.records.get(wanted.name, wanted))
            return self.defaults.get(wanted.name, {}) | value
        return value

    def _refuse_unknown_fields(self, record: Mapping, wanted: Type) -> None:
        for name, key in record.keys.items():
            if name not in (fields := wanted.fields or {}):
                message = f"{wanted.name or 'this record'} has no field '{name}'"
                self.problems.garbled(key.place, message, suggest(name, fields))

    def checked(self, item: Item, wanted: Type, name: str) -> Any:
        try:
            return convert(self.read(item, wanted), wanted, name)
        except Misfit as misfit:
            self.problems.add(item.place, str(misfit))
            return None

    def entries(self, item: Item | None, what: str, types: Table[str, Type]) -> Iterator[tuple[Key, Item, Type]]:
        """Each `name: value` or `name.entry: value` of a mapping, with the type of its value."""
        mapping = as_mapping(item, f"'{what}'", self.problems)
        for text, written in mapping.keys.items() if mapping else ():
            name, *entries = text.split(".")
            key: Key = (name, *(int(one) if one.isascii() and one.isdecimal() else one for one in entries))
            if name not in types:
                message = f"the tree has no '{name}' under '{what}'"
                self.problems.add(written.place, message, suggest(name, types))
            elif mapping and (wanted := self._entry_type(types[name], key, written)):
                yield key, mapping.values[text], wanted

    def _entry_type(self, wanted: Type, key: Key, written: Scalar) -> Type | None:
        for entry in key[1:]:
            known = wanted.fields if wanted.item is None else wanted.key and wanted.key.name and wanted.key.members
            if wanted.form not in ("table", "any") or (known and entry not in known):
                hint = suggest(str(entry), known or ())
                self.problems.add(written.place, f"'{key[0]}' has no entry '{entry}'", hint)
                return None
            wanted = wanted.item or (wanted.fields or {}).get(str(entry), ANY)
        return wanted

    def settings(self, item: Item | None, what: str, types: Table[str, Type]) -> dict[Key, Any]:
        entries = self.entries(item, what, types)
        return {key: self.checked(value, wanted, dotted(key)) for key, value, wanted in entries}


def listed(item: Item) -> list[Item]:
    """A list's items. One item need not be written as a list, and `none` is an empty one."""
    if isinstance(item, Items):
        return item.items
    return [] if isinstance(item, Scalar) and not item.style and item.text.lower() == "none" else [item]


def dotted(key: Key) -> str:
    return ".".join(map(str, key))


def entry_at(value: Any, key: Key) -> Any:
    for step in key:
        value = value.get(step, value.get(str(step), MISSING)) if isinstance(value, Table) else MISSING
    return value


def changed(value: Any, changes: Table[Key, Any]) -> Any:
    """A copy of a table with those entries set."""
    for key, new in changes.items():
        value = _with_entry(value, key, new)
    return value


def _with_entry(value: Any, key: Key, new: Any) -> Any:
    if not key:
        return new
    table = value if isinstance(value, dict) else {}
    return {**table, key[0]: _with_entry(table.get(key[0]), key[1:], new)}
