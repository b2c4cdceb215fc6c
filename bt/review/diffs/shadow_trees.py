"""Any tree, made ready to play on recorded inputs. Those were checked when they were recorded, and never change."""

import dataclasses
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from bt.engines.arguments import fields_of
from bt.engines.inputs import ROW_START, Inputs
from bt.errors import Error
from bt.language.definition import Definition
from bt.language.input_readers import reader
from bt.language.types import Type
from bt.lowering.builder import Builder
from bt.lowering.code import block, lines
from bt.lowering.program import Program
from bt.lowering.walk import lower
from bt.replay.inputs import ReadInputs
from bt.replay.replayer import Replayer
from bt.runtime.compiled import CompiledTree
from bt.runtime.tree import Bundle
from bt.state.encoding import encode
from bt.text import listing


class ShadowTree(CompiledTree):
    def __init__(self, definition: Definition, recorded: Definition) -> None:
        """With the constants that the recorded game set, and the game's own actions and functions."""
        declared = definition.declarations
        if missing := list(_unrecorded(_inputs(definition), _inputs(recorded))):
            name, inputs = definition.files[-1].source.name, listing(sorted(missing))
            raise Error(f"{name} reads {inputs}, which the recording does not hold; record a game with it first")
        bundle, known = Bundle.of(definition), declared.living_in("constants")
        given = {name: value for name, value in recorded.overrides.items() if name in known}
        words = dataclasses.replace(definition.vocabulary, trusting=False)
        program = lower(Builder(replace(bundle, constants=given | bundle.constants).definition(words)))
        super().__init__(program.definition, "fused", program, _Inputs(program, recorded))

    @cached_property
    def replayer(self) -> Replayer:
        return _Replayer(self.definition)


class _Inputs(Inputs):
    """Reads again only an input whose type has been edited. A page keeps a tick's inputs as one of its answers."""

    def __init__(self, program: Program, recorded: Definition) -> None:
        super().__init__(program)
        self._recorded = recorded.declarations.variables

    def taking(self) -> str:
        constant, inputs = self._constant, self._types
        edited = [
            f"{constant(name)}: {constant(reader(kind, f'the input {name}'))}(given[{constant(name)}])[0]"
            for name, kind in inputs.items()
            if kind.structure != self._recorded[name].type.structure
        ]
        return lines(
            block("if not (given := $view)", f"{constant(fields_of)}(given, {constant(tuple(inputs))})"),
            f"given = given | {{{', '.join(edited)}}}" if edited else "",
            *(f"{local} = given[{constant(name)}]" for local, name in self._all.items()),
            f"$tape += {constant(encode)}(({ROW_START}))",
            "$agent.answers.append(given)",
        )


class _Replayer(Replayer):
    @cached_property
    def read_inputs(self) -> ReadInputs:
        return lambda row, answers: (next(answers), ())


def _inputs(definition: Definition) -> Type:
    return Type("table", fields={name: one.type for name, one in definition.declarations.living_in("inputs").items()})


def _unrecorded(wanted: Type, held: Type, path: str = "") -> Iterator[str]:
    """Inputs, and fields of their records, as in `enemies.speed`. What was declared without fields is held whole."""
    if wanted.item and held.item:
        yield from _unrecorded(wanted.item, held.item, path)
    elif wanted.fields and held.fields is not None and not held.item:
        for name, kind in wanted.fields.items():
            yield from _unrecorded(kind, held.fields[name], f"{path}{name}.") if name in held.fields else [path + name]
