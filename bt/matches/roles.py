"""What a world says that each of its roles offers, and whether a tree keeps to it."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path

from bt.errors import Place, Problem, TreeError
from bt.hints import suggest
from bt.language.declarations import Declarations, declare
from bt.language.definition import Definition
from bt.language.document import Item
from bt.language.document import Mapping as Written
from bt.language.files import gather, open_from_disk
from bt.language.findings import Finding
from bt.language.problems import Problems
from bt.language.silence import Silences
from bt.language.source import SHIPPED, locate, read_source
from bt.language.types import Type
from bt.matches.ids import unknown_ids
from bt.matches.reloading import Trees, short_path
from bt.matches.world import END_TURN, Ids
from bt.text import listing


class Roles:
    """Those of a world whose `ROLES` names a file for each. Any other world takes any tree."""

    def __init__(self, world: Callable[..., object]) -> None:
        files = getattr(world, "ROLES", None)
        self._world, self._files = world, files if isinstance(files, Mapping) else {}
        self._ids: Ids = getattr(world, "ids", dict)() if self._files else {}

    def offered(self, role: str) -> Declarations | None:
        if not (name := self._files.get(role)):
            return None
        path = locate(name, Path(inspect.getfile(self._world)).parent)
        return _read_shipped(path) if path.is_relative_to(SHIPPED) else read_role(short_path(path))

    def check(self, trees: Trees) -> list[Problem]:
        """Gives the warnings, or raises `TreeError`."""
        pairs = dict.fromkeys((role, live.tree) for roles in trees.values() for role, live in roles.items())
        problems = sorted({one for role, tree in pairs for one in self.problems(role, tree.definition)})
        if not all(one.warning for one in problems):
            raise TreeError(problems)
        return problems

    def problems(self, role: str, tree: Definition) -> list[Problem]:
        if not (offered := self.offered(role)):
            return []
        found = [*_inputs(role, offered, tree), *_commands(role, offered, tree), *unknown_ids(tree, self._ids)]
        warnings = Silences(tree).filter(one for one in found if isinstance(one, Finding))
        return [*(one for one in found if isinstance(one, Problem)), *warnings]


def read_role(path: Path) -> Declarations:
    problems = Problems()
    declarations = declare(gather(read_source(path), open_from_disk, problems)[-1], {}, problems)
    problems.raise_any()
    return declarations


_read_shipped = cache(read_role)


def _inputs(role: str, offered: Declarations, tree: Definition) -> Iterator[Problem | Finding]:
    known, file = offered.living_in("inputs"), tree.files[-1]
    records = {name: entry.value for name, entry in file.section("types").items()}

    def compare(
        path: str, wanted: Type, given: Type, place: Place, written: Item | None
    ) -> Iterator[Problem | Finding]:
        """What the tree wants of an input, or of a part of one, with what the role gives."""
        if "any" in (wanted.form, given.form):
            return
        differs = f"the role {role} gives '{path}' as {given}, not {wanted}"
        if not _can_be(given, wanted):
            yield Problem(place, differs, f"write {given}" if given.scalar else "")
            return
        narrow = partial(Finding, "narrow-type", place, name=re.split(r"[ .\[]", path)[0])
        if given.optional and not wanted.optional:
            yield narrow(differs, "add 'or none', since a tick with none would fail")
        if wanted.members and (lacking := [one for one in given.members or () if one not in wanted.member_set]):
            yield narrow(f"'{path}' can also be {listing(lacking)}", f"add that to {wanted.name}")
        if wanted.item:
            if wanted.key and given.key:
                yield from compare(f"{path} keys", wanted.key, given.key, place, None)
            for item in [given.item] if given.item else (given.fields or {}).values():
                yield from compare(f"{path}[]", wanted.item, item, place, None)
            return
        written = records.get(wanted.name, written)
        names = given.fields or (given.key and given.key.members)
        for name, field in (wanted.fields or {}).items():
            inner = written.values.get(name) if isinstance(written, Written) else None
            at = written.keys[name].place if inner and isinstance(written, Written) else place
            if names and name not in names:
                yield Problem(at, f"for the role {role}, '{path}' has no field '{name}'", suggest(name, names))
            elif part := (given.fields or {}).get(name, given.item):
                yield from compare(f"{path}.{name}", field, part, at, inner)

    for name, variable in tree.declarations.living_in("inputs").items():
        place = _first_use(name, tree) if variable.offered else variable.place
        if name in known:
            yield from compare(name, variable.type, known[name].type, place, file.entries["", name].value)
        else:
            yield Problem(place, f"the role {role} has no input '{name}'", suggest(name, known))


def _can_be(given: Type, wanted: Type) -> bool:
    if wanted.members and given.members:
        return not wanted.member_set.isdisjoint(given.members)
    if given.form == "bool" and wanted.numeric:
        return True
    return given.form == wanted.form or (given.form, wanted.form) == ("int", "number")


def _first_use(name: str, tree: Definition) -> Place:
    """Of an input that the tree has taken from another role's file."""
    variable = tree.declarations.variables[name]
    terms = (one for node in tree.nodes for part in node.parts for _, term in part.terms for one in term.walk())
    return next((term.place for term in terms if term.op == "name" and term.value is variable), variable.place)


def _commands(role: str, offered: Declarations, tree: Definition) -> Iterator[Problem]:
    for node in tree.nodes:
        if not (command := node.kind.command) or command.name == END_TURN:
            continue
        name, place = command.name, node.written.values.get(node.kind.key, node.written).place
        if (parameters := offered.commands.get(name)) is None:
            hint = suggest(name, offered.commands) if offered.commands else "it has no commands"
            yield Problem(place, f"the role {role} has no command '{name}'", hint)
            continue
        for argument, term in command.arguments.items():
            if argument not in parameters:
                yield Problem(term.place, f"the command '{name}' has no '{argument}'", suggest(argument, parameters))
            elif not (kind := parameters[argument]).accepts(term.type):
                hint = suggest(term.value, kind.members or ()) if isinstance(term.value, str) else ""
                yield Problem(term.place, f"'{argument}' of '{name}' must be {kind}, but is {term.type}", hint)
        missing = [f"'{one}'" for one, kind in parameters.items() if not (kind.optional or one in command.arguments)]
        if missing and command.arguments.keys() <= parameters.keys():
            yield Problem(place, f"the command '{name}' needs {listing(missing)}")
