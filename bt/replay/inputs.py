"""Reading a tick's inputs back from its page."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import msgspec

from bt.lowering.code import lines
from bt.lowering.program import Program
from bt.state.team_view import TeamView

ReadInputs = Callable[[list[Any], Iterator[Any]], tuple[dict[str, Any], Sequence[str]]]
"""Given a tick's row and the page's answers: its inputs, and the names of those that came from the team's view."""

_unpacked = lru_cache(128)(msgspec.msgpack.decode)
_USES_TO_INDEX = 10
"""An index for `near` costs about as much as this many scans."""


@lru_cache(256)
class _Seen:
    """A value that a team saw."""

    def __init__(self, packed: bytes) -> None:
        self._value, self._uses, self._view = msgspec.msgpack.decode(packed), 0, TeamView()

    def use(self) -> Any:
        self._uses += 1
        if self._uses == _USES_TO_INDEX:
            self._view.index(self._value)
        return self._value


def inputs_reader(program: Program) -> ReadInputs:
    constant, inputs = program.constant, program.definition.declarations.living_in("inputs")
    local = {name: f"value{position}" for position, name in enumerate(inputs)}

    @lru_cache(16)
    def reader(*from_team: str) -> ReadInputs:
        own = [name for name in inputs if name not in from_team]
        singles = [local[name] for name in own if inputs[name].type.scalar]
        code = lines(
            f"[_, _, _, _, {', '.join([*singles, '_'] if from_team else singles)}] = row",
            *(f"{local[name]} = {constant(_Seen)}(next(answers)).use()" for name in from_team),
            *(f"{local[name]} = {constant(_unpacked)}(next(answers))" for name in own if local[name] not in singles),
            f"return {{{', '.join(f'{constant(name)}: {local[name]}' for name in inputs)}}}, {constant(from_team)}",
        )
        return program.compiler().function("row, answers", code)

    alone = reader()
    return lambda row, answers: (reader(*next(answers)) if row[-1] == [] else alone)(row, answers)
