"""The code that halts shapes: from above, within a fused tick, and by their slots, on either engine."""

from collections.abc import Callable, Container, Iterable
from functools import partial
from typing import Any

from bt.lowering.code import block, lines
from bt.lowering.program import Program
from bt.lowering.shapes import OneAtATime, Shape, Slot, Wrapper
from bt.lowering.syntax import Compiler
from bt.plan import Command
from bt.state.agent_state import AgentState

HALTING = "$agent, $s, $m, $issued, $cancelled"
"""What a hook may use while halting."""
_DEPTH_TO_JOIN = 12


class Halts:
    """Functions that halt shapes. Most are never needed, so each is compiled at its first call."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._tables: dict[Shape, str] = {}

    def of(self, shape: Shape) -> str:
        """Code that halts the shape, if it is running."""
        return f"if {shape.running}: {self._table([shape])}[1]({HALTING})" if shape.running else ""

    def of_child(self, shape: OneAtATime) -> str:
        """Code that halts the child at the shape's position, if that is still running."""
        if shape not in self._tables:
            self._tables[shape] = self._table(shape.children)
        return f"{self._tables[shape]}[{shape.running}]({HALTING})"

    def _table(self, shapes: Iterable[Shape]) -> str:
        def compile_and_call(position: int, shape: Shape, *arguments: object) -> None:
            body = lines(self._if_running(shape, compiler := self._program.compiler(), _DEPTH_TO_JOIN), "pass")
            table[position] = compiler.function(HALTING, body, shape.line)
            table[position](*arguments)

        table: list[Any] = [None, *(partial(compile_and_call, n, shape) for n, shape in enumerate(shapes, 1))]
        return self._program.constant(table)

    def _if_running(self, shape: Shape, compiler: Compiler, room: int) -> str:
        if not (room and shape.running):
            return self.of(shape)
        if isinstance(shape, OneAtATime) and sum(child.running is not None for child in shape.children) > 1:
            inside = [self.of_child(shape)]
        else:
            inside = [self._if_running(inner, compiler, room - 1) for inner in shape.inner]
        halted = shape.halted if isinstance(shape, Wrapper) else ""
        return str(compiler.parse(block(f"if {shape.running}", halted, *inside, shape.release(), "pass"), shape.line))


class Halter:
    """Halts whatever has started and not finished, going by the slots alone.

    It is right even when an error has left a tick half done, where halting from the root would miss leaves.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self._holders = [(shape.holding, shape) for shape in program.shapes if shape.holding]
        self._hooks: dict[Slot, Callable[..., Any]] = {}

    def __call__(
        self, agent: AgentState, issued: list[Command], cancelled: list[Command], spare: Container[Slot] = ()
    ) -> Exception | None:
        """Gives the first exception that halting raised, having gone on to the end."""
        first = None
        for slot, shape in self._holders:
            if agent.progress[slot.index] and slot not in spare:
                if slot not in self._hooks:
                    self._hooks[slot] = self._program.compiler().function(HALTING, shape.release(), shape.line)
                try:
                    self._hooks[slot](agent, agent.progress, agent.kept, issued, cancelled)
                except Exception as error:
                    first = first or error
        if first and self._program.routines:  # one that was cut short may hold something
            self(agent, issued, cancelled, spare)
        return first
