"""Everything that a tree declares, read and typed."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from bt.errors import Place
from bt.hints import suggest
from bt.language.data import DataReader
from bt.language.document import Scalar, as_mapping
from bt.language.files import Entry, File
from bt.language.problems import Problems
from bt.language.typenames import TypeReader
from bt.language.types import ANY, NUMBER, TEXT, Type, type_of, widen
from bt.language.values import Misfit, convert

Home = Literal["constants", "inputs", "blackboard", "team", "let", "node", "expression"]
"""Where a variable lives: in a section, in a node (`let` ones are writable), or inside one expression."""


class Variable(Struct, frozen=True, eq=False):
    name: str
    home: Home
    type: Type
    place: Place
    value: Any = None
    """Of a constant, or the starting value of memory."""
    about: str = ""
    offered: bool = False
    """An input from a role's file."""


@dataclass(frozen=True)
class Declarations:
    variables: Mapping[str, Variable]
    enums: Mapping[str, Type]
    types: Mapping[str, Type]
    members: Mapping[str, list[Type]]
    """For each enum member's bare word, the enums that have it."""
    defines: Mapping[str, Entry]
    commands: Mapping[str, Mapping[str, Type]]
    subtrees: Mapping[str, Entry]
    offered_enums: frozenset[str]
    unread: Mapping[str, Variable] = field(default_factory=dict)
    """The inputs that its role offers and that the tree does not use. They are not among `variables`."""

    def living_in(self, home: Home) -> dict[str, Variable]:
        return {name: variable for name, variable in self.variables.items() if variable.home == home}


def declare(file: File, overrides: Mapping[str, Any], problems: Problems) -> Declarations:
    types = TypeReader(file.section("enums"), file.section("types"), problems)
    # What a role offers keeps its meaning, whatever types of the same names the tree has.
    enums, records = (
        file.section(section) | {one.name: one for one in file.offers.values() if one.section == section}
        for section in ("enums", "types")
    )
    offered = TypeReader(enums | file.section("enums"), records, problems) if file.offers else types
    constants: dict[str, Any] = {}
    data = DataReader(problems, types.enums, constants)
    variables: dict[str, Variable] = {}

    def add(home: Home, read: Callable[[Entry], tuple[Type, Any]]) -> None:
        for name, entry in file.section(home).items():
            kind, value = read(entry)
            variables[name] = Variable(name, home, kind, entry.key.place, value, entry.about, entry.offered)

    def constant(entry: Entry) -> tuple[Type, Any]:
        value = data.read(entry.value)
        if entry.name in overrides:
            value = _override(entry, value, overrides[entry.name], problems)
        constants[entry.name] = value
        return type_of(value), value

    def memory(entry: Entry) -> tuple[Type, Any]:
        value = data.read(entry.value)
        free_text = isinstance(entry.value, Scalar) and entry.value.style
        return widen(type_of(value), () if free_text else types.enums.values()), value

    def an_input(entry: Entry) -> tuple[Type, Any]:
        return _unshared(offered.read(entry.value)) if entry.offered else types.read(entry.value), None

    add("constants", constant)
    add("inputs", an_input)
    add("blackboard", memory)
    add("team", memory)
    for name in overrides.keys() - constants.keys():
        problems.add(file.source.place(), f"there is no constant '{name}' to set", suggest(str(name), constants))

    members: dict[str, list[Type]] = {}
    for enum in types.enums.values():
        for member in enum.members or ():
            members.setdefault(unicodedata.normalize("NFKC", member), []).append(enum)
    commands = {}
    for name, entry in file.section("commands").items():
        arguments = as_mapping(entry.value, f"the arguments of '{name}'", problems)
        commands[name] = (offered if entry.offered else types).fields(arguments) if arguments else {}
    return Declarations(
        variables,
        types.enums,
        types.records,
        members,
        file.section("define"),
        commands,
        file.section("subtrees"),
        frozenset(name for name, entry in file.section("enums").items() if entry.offered),
    )


def _unshared(kind: Type) -> Type:
    """With records of its own, which can be cut down to the fields that a tree uses of this input."""
    if kind.form == "list":
        return replace(kind, item=_unshared(kind.element))
    if kind.fields is None:
        return kind
    return replace(kind, fields={name: _unshared(field) for name, field in kind.fields.items()})


def loose_type(value: Any) -> Type:
    """What a constant of this value may be replaced with."""
    form = type_of(value).form
    if form in ("list", "table"):
        return Type(form, item=ANY)
    return {"int": NUMBER, "text": TEXT, "none": ANY}.get(form) or type_of(value)


def _override(entry: Entry, written: Any, given: Any, problems: Problems) -> Any:
    try:
        return convert(given, loose_type(written), f"the value given for {entry.name}")
    except Misfit as misfit:
        problems.add(entry.key.place, str(misfit))
        return written
