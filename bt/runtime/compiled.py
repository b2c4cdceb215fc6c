"""A definition made ready to run: all that its agents share."""

from functools import cached_property
from itertools import count
from typing import Any, Literal

from bt.engines.fused import fuse
from bt.engines.halting import Halter
from bt.engines.inputs import Inputs
from bt.engines.py_trees_engine import Template
from bt.errors import Error
from bt.hints import suggest
from bt.language.definition import Definition
from bt.lowering.builder import Builder
from bt.lowering.program import Program
from bt.lowering.walk import lower
from bt.replay.replayer import Replayer
from bt.runtime.stable_keys import StableKeys

Engine = Literal["py_trees", "fused"]
ENGINES: tuple[Engine, ...] = ("py_trees", "fused")


class CompiledTree:
    """The half of `Tree` that agents use. It stands apart because `Tree`, which makes agents, imports them."""

    def __init__(
        self,
        definition: Definition,
        engine: str = "py_trees",
        program: Program | None = None,
        inputs: Inputs | None = None,
    ) -> None:
        if engine not in ENGINES:
            raise Error(f"there is no engine '{engine}'; {suggest(str(engine), ENGINES)}")
        self.definition, self.engine, self.name = definition, engine, definition.name
        self.program = program or lower(Builder(definition))
        self.inputs = inputs or Inputs(self.program)
        self.fused = fuse(self.program, self.inputs) if engine == "fused" else None
        self.template = Template(self.program, self.inputs) if engine == "py_trees" else None
        self.agent_class: Any = None
        self.halter = Halter(self.program)
        declared = definition.declarations
        self.team_variables = declared.living_in("team")
        given = declared.living_in("inputs").values()
        self.keeps_little = not self.team_variables and all(variable.type.scalar for variable in given)
        self.started = count()
        """Numbers its agents as they first tick."""
        self.memory_types = {name: variable.type for name, variable in declared.living_in("blackboard").items()}

    @cached_property
    def replayer(self) -> Replayer:
        return Replayer(self.definition)

    @cached_property
    def stable_keys(self) -> StableKeys:
        return StableKeys(self.program)
