"""The code with which a tick takes its inputs from the view, and records them."""

import keyword
from collections.abc import Callable, Collection
from typing import Any

from bt.engines.arguments import IS_MAPPING, check_now, fields_of, has_field
from bt.engines.seen import SeenInputs
from bt.language.cache import Packed
from bt.language.input_readers import reader
from bt.language.types import Type
from bt.language.values import MISSING, convert
from bt.lowering.code import block, branch, lines
from bt.lowering.program import Program
from bt.state.agent_state import Tape
from bt.state.encoding import UNUSUAL, encode, encode_usual
from bt.state.team_view import TeamView, TreeView

ROW_START = "$tape.trail, $tape.decided, $now, $results"


class Inputs:
    """The code for a tree's inputs or, given those `from_team`, for the rest."""

    def __init__(self, program: Program, from_team: Collection[str] = ()) -> None:
        self._program, self._constant, self._from_team = program, program.constant, from_team
        variables = program.definition.declarations.living_in("inputs")
        self._all = {f"$v{position}": name for position, name in enumerate(variables)}
        self._types = {name: variable.type for name, variable in variables.items()}
        self._names = {local: name for local, name in self._all.items() if name not in from_team}
        types = {local: self._types[name] for local, name in self._names.items()}
        self._singles = {local: kind for local, kind in types.items() if kind.scalar}
        self._packed = {local: kind for local, kind in types.items() if not kind.scalar}
        self._lists = tuple(self._names[local] for local in self._packed)
        self._row_end = [()] if from_team else []
        self._readers: dict[str, Callable[[Any], Packed]] = {}
        self._functions: dict[tuple[str, ...], Any] = {}

    def taking(self) -> str:
        """Code that sets `$v0`, `$v1` and so on, and records them. A replay takes them as they were recorded."""
        if self._program.traced:
            return self._entries()
        if not self._all:
            return self._recording()
        take = f"$now, {', '.join(self._all)} = $agent.seen.take($agent, $tape, $view, $now, $results)"
        if not self._lists:
            return branch("$agent.seen is None", self._taking_own(), take)
        # The usual case, in which the team gives just the lists, is spared that call.
        rest, clashes = self._without(self._lists), self._view_has_any(self._lists)
        given = lines(f"$seen, {', '.join(self._packed)} = lists", rest._recording())
        either = lines(
            branch("lists is None", self._fetching(), rest._fetching()),
            self._checking(),
            branch("lists is None", self._recording(), given),
        )
        return branch(f"(lists := $agent.seen) is None or (lists := lists.lists) and not ({clashes})", either, take)

    def read_from(self, view: TeamView, into: TreeView) -> None:
        seen: dict[str, Packed | Exception] = {}
        for name, kind in self._types.items():
            try:
                if view.field(name) is not MISSING:
                    seen[name] = view.read(name, kind, self._reader(name))
            except Exception as error:  # it is an error of each tick that needs this input
                seen[name] = error
        inputs = SeenInputs(self._function, seen)
        lists = inputs.whole() if self._lists and (*seen,) == self._lists else None
        into.take, into.lists = inputs.take_fewer if lists else inputs.take(), lists

    def _view_has_any(self, names: tuple[str, ...]) -> str:
        in_table = " or ".join(f"{self._constant(name)} in $view" for name in names)
        anywhere = " or ".join(f"{self._constant(has_field)}($view, {self._constant(name)})" for name in names)
        return f"({in_table}) if $view.__class__ is dict else ({anywhere})"

    def _without(self, from_team: tuple[str, ...]) -> "Inputs":
        rest = type(self)(self._program, from_team)
        rest._readers = self._readers
        return rest

    def _taking_own(self) -> str:
        return lines(self._fetching(), self._checking(), self._recording())

    def _function(self, from_team: tuple[str, ...]) -> Any:
        """A `Take` for a view that lacks just these inputs; `SeenInputs` gives its other parameters."""
        if from_team not in self._functions:
            fewer = "return $take_fewer($agent, $tape, $view, $now, $results)"
            body = lines(
                block(f"if {self._view_has_any(from_team)}", fewer) if from_team else "",
                self._without(from_team)._taking_own(),
                f"return $now, {', '.join(self._all)}",
            )
            given = "".join(f", {local}" for local, name in self._all.items() if name in from_team)
            parameters = f"$agent, $tape, $view, $now, $results, $take_fewer, $seen{given}"
            self._functions[from_team] = self._program.compiler().function(parameters, body)
        return self._functions[from_team]

    def _reader(self, name: str) -> Callable[[Any], Packed]:
        if name not in self._readers:
            self._readers[name] = reader(self._types[name], f"the input {name}")
        return self._readers[name]

    def _entries(self) -> str:
        return lines(*(f"{local} = $view[{self._constant(name)}]" for local, name in self._names.items()))

    def _fetching(self) -> str:
        if not (names := self._names):
            return ""
        constant, attributes = self._constant, (f"{local} = {self._attribute(name)}" for local, name in names.items())
        is_mapping = f"$view.__class__ is dict or {constant(IS_MAPPING)}[type($view)]"
        slowly = f"{', '.join(names)}, = {constant(fields_of)}($view, {constant(tuple(names.values()))})"
        return lines(
            block("try", branch(is_mapping, self._entries(), lines(*attributes))), block("except Exception", slowly)
        )

    def _checking(self) -> str:
        singles = self._singles.items()
        return lines(*(f"if not ({self._guard(local, kind)}): {self._converting(local)}" for local, kind in singles))

    def _recording(self) -> str:
        """Code that reads lists and tables, and adds a tick's row to the page. Those go beside it, to be shared."""
        readers = {local: self._constant(self._reader(self._names[local])) for local in self._packed}
        row, values = [ROW_START, *self._singles, *map(str, self._row_end)], ", ".join(["$now", *self._singles])
        write = f"$tape += {self._constant(encode_usual)}(({', '.join(row)}))"
        mend = f"{values}, = {self._constant(self._write_mended)}($tape, $results, {values})"
        beside = ", ".join(map(_packed, self._packed))
        return lines(
            *(f"{local}, {_packed(local)} = {read}({local})" for local, read in readers.items()),
            block("try", write),
            block(f"except {self._constant((*UNUSUAL, TypeError))}", mend),
            "$agent.answers += $seen" if self._from_team else "",
            f"$agent.answers += ({beside},)" if beside else "",
        )

    def _write_mended(self, tape: Tape, results: Any, now: Any, *values: Any) -> list[Any]:
        """A whole number too wide for the tape, broken text, or a proxy for a value slips past the guard."""
        now, *singles = check_now(now), *map(convert, values, self._singles.values(), map(self._label, self._singles))
        tape += encode((*tape.digest, now, results, *singles, *self._row_end))
        return [now, *singles]

    def _label(self, local: str) -> str:
        return f"the input {self._names[local]}"

    def _attribute(self, name: str) -> str:
        plain = name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
        return f"$view.{name}" if plain else f"getattr($view, {self._constant(name)})"

    def _guard(self, local: str, kind: Type) -> str:
        """A test that a single value is just as `convert` would leave it."""
        if kind.form == "number":
            tests = [f"(type({local}) is float and {local} - {local} == 0.0 or type({local}) is int)"]
        else:
            tests = [f"{local}.__class__ is {'str' if kind.form == 'text' else kind.form}"]  # quicker than `type`
        if kind.members:
            tests.append(f"{local} in {self._constant(kind.member_set)}")
        if kind.low is not None:
            tests.append(f"{local} >= {self._constant(kind.low)}")
        if kind.high is not None:
            tests.append(f"{local} <= {self._constant(kind.high)}")
        test = " and ".join(tests)
        return f"({local} is None or {test})" if kind.optional else test

    def _converting(self, local: str) -> str:
        kind, name = self._singles[local], self._label(local)
        return f"{local} = {self._constant(convert)}({local}, {self._constant(kind)}, {self._constant(name)})"


def _packed(local: str) -> str:
    return local.replace("$v", "packed")
