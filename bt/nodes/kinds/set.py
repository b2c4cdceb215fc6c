import re
import sys
import unicodedata
from typing import Any, NamedTuple

from bt.hints import fix, suggest
from bt.language.declarations import Variable
from bt.language.definition import Field
from bt.language.document import Item, Scalar, Wording
from bt.language.expressions.checker import Checker
from bt.language.expressions.terms import Term
from bt.language.reader import NodeReader
from bt.language.types import ANY
from bt.language.values import MISSING, SCALARS, convert
from bt.lowering.builder import Builder, Kind
from bt.lowering.code import SUCCESS, lines
from bt.lowering.events import Wrote
from bt.lowering.prover import Formula, Prover
from bt.lowering.shapes import Shape
from bt.lowering.takeover import assigned
from bt.state.changes import Change, entry, with_entry
from bt.state.tables import Pending
from bt.text import as_name, brief

_IN_ONE_SLOT = (lambda slots: sys.getrefcount(slots[0]))([{}])
"""What this Python counts for a table that nothing else holds, so that no one can see it change."""


class Assignment(NamedTuple):
    variable: Variable
    key: Term | None
    """For an entry of a table."""
    value: Term


class Set(Kind):
    """Writes memory, in the order written, and succeeds.

    ```yaml
    set: {shots: shots + 1}
    ```

    A key is a name from `blackboard`, `team` or `let`, or an entry of one, as in `wallet[kind]`. Writes stand
    even if the branch then fails.
    """

    flow = "instant"
    fields = {"set": Field("expressions", "Keys, with their new values.", names="memory", edits="ordered")}

    def read(self, node: NodeReader) -> None:
        entries = node.entries("set")
        if not entries:
            node.problem("set", "'set' has nothing to write", "write  set: {key: value}")
        self.assignments = [found for key, value in entries if (found := self._read(node, key, value))]
        self.writes = [one.variable for one in self.assignments]

    def _read(self, node: NodeReader, key: Scalar, value: Item) -> Assignment | None:
        found = re.fullmatch(r"(\w+)(?:\[(.+)\]|\.(\w+))?(\.\w.*|\[.+\].*)?", key.text)
        variable = found and node.scope.variable(unicodedata.normalize("NFKC", found[1]))
        if not found or not variable or variable.home not in ("blackboard", "team", "let"):
            known = {**node.declarations.variables, **node.scope.locals}
            writable = [name for name, one in known.items() if one.home in ("blackboard", "team", "let")]
            name = found[1] if found else key.text
            if variable or name in node.declarations.defines:
                problem = (
                    f"'{name}' is read-only, so it cannot be set",
                    "keep a copy under 'blackboard' or 'let'",
                )
            else:
                problem = (
                    f"unknown memory key '{name}'",
                    suggest(name, writable) or "declare it under 'blackboard'",
                )
            node.problems.add(key.place, *problem)
            node.value(value, f"set {key.text}")
            return None
        if isinstance(value, Scalar) and (
            signed := re.match(r"(\()?(?P<sign>\+\+?|--) *(?P<by>[^=].*)(?(1)\))$", value.text)
        ):
            amount = "1" if signed["by"] == key.text else signed["by"]
            meant = f"{key.text} {signed['sign'][0]} {amount}"
            hint = fix(f"write  {key.text}: {meant}; or, to replace it, leave out the sign", value.text, meant)
            node.warn("plus", value, f"'{value.text}' replaces {key.text}, and does not count up or down", hint)
        if found.lastindex == 1:
            return Assignment(variable, None, node.value(value, f"set {key.text}", variable.type))
        if variable.type.scalar:
            node.problems.add(key.place, f"'{variable.name}' is not a table, so it has no entries")
        if found[4] or re.search(r"^[^[]*\]", found[2] or ""):
            node.problems.add(
                key.place, "only one level of a table can be set", "use one key, or set the inner table whole"
            )
            return None
        wording = Wording(found[2] or repr(found[3]), key, key.text, found.start(found.lastindex or 0))
        entry = node.keep(f"key {key.text}", Checker(wording, node.scope).whole(ANY))
        wanted = (variable.type.fields or {}).get(found[3] or "") or variable.type.item or ANY
        return Assignment(variable, entry, node.value(value, f"set {key.text}", wanted))

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        statements = []
        for variable, key, value in self.assignments:
            home, where = b.home(variable), (b.constant(variable.home), b.constant(variable.name))
            statements.append(f"value = {b.value(value)}")
            if key:
                statements.append(f"key = {b.value(key)}")
                yielding = _yielding(b, variable, value, "(key,), old")
                alone = "False" if yielding or b.traced else f"{b.call(sys.getrefcount, home)} == {_IN_ONE_SLOT}"
                pending = str(b.is_edited_in_place(variable))
                write = f"table = {b.call(_with_entry, alone, home, 'key', 'value', pending)}"
                if not yielding:
                    statements.append(write)
                else:
                    statements += [f"old = {b.call(_entry, home, 'key')}", write, yielding]
                    statements.append(f"table = {b.call(with_entry, 'table', '(key,)', 'value')}")
                    statements.append(f"if value is {b.constant(MISSING)}: value = None")
                statements += [b.note(_wrote_entry, *where, "key", home, "value"), f"{home} = table", "table = None"]
            else:
                statements.append(_yielding(b, variable, value, f"(), {home}"))
                statements += [b.note(Wrote, *where, home, "value"), f"{home} = value"]
            statements.append(b.decide(b.gist("value", value.type), *(["key"] if key else [])))
            statements.append(b.log_write(variable, "key" if key else ""))
        return b.leaf(lines(*statements, f"r = {SUCCESS}"))

    def proof_rule(self, p: Prover) -> Formula:
        for assignment in self.assignments:
            p.assign(*assignment)
        return SUCCESS


def _yielding(b: Builder, variable: Variable, value: Term, path_and_old: str) -> str:
    """In a `finally`, code by which a plain assignment gives way to the branch that took over."""
    halted = b.node.cleans_up_for
    if not halted or variable.home == "let" or any(one.op == "name" and one.value is variable for one in value.walk()):
        return ""
    where = map(b.constant, (b.shape_of, halted, variable.name))
    return (
        f"if $overtaken: value = {b.call(assigned, '$agent', *where, b.call(Change, path_and_old, 'value', 'False'))}"
    )


def _entry(table: Any, key: Any) -> Any:
    return entry(table, (key,)) if type(key) in SCALARS else MISSING


def _with_entry(alone: bool, table: Any, key: Any, value: Any, pending: bool) -> Any:
    if type(table) not in (dict, Pending, list):
        raise TypeError(f"{brief(table)} is not a table, so it has no entries")
    if not isinstance(key, (str, int, float)):
        raise ValueError(f"a key must be text or a number, but is {brief(key)}")
    if type(table) is Pending:
        table = table.writable()
    elif pending and type(table) is dict:
        table = Pending(table)
    elif not alone:  # as at a tick's first write, when its undo holds the table; a loop then goes on in the copy
        table = table.copy()
    table[key] = convert(value)
    return table


def _wrote_entry(home: str, name: str, key: Any, table: Any, value: Any) -> Wrote:
    return Wrote(home, f"{name}[{as_name(key)}]", table.get(key) if isinstance(table, dict) else table[key], value)
