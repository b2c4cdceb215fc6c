"""The py_trees engine: compiling a program's hooks once, and building each agent's tree of Behaviours."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from bt.engines import behaviours
from bt.engines.behaviours import Frame, Hook, Layer, Shaped
from bt.engines.fused import fuse_routines
from bt.engines.inputs import Inputs
from bt.engines.tick import whole_tick
from bt.lowering import shapes
from bt.lowering.code import STATUSES, block, lines
from bt.lowering.program import Program
from bt.lowering.syntax import Compiler
from bt.plan import Plan
from bt.state.agent_state import AgentState


@dataclass
class _Design:
    """All that the Behaviours of one shape have in common, whichever agent they are built for."""

    sort: type[Shaped]
    name: str
    children: "list[_Design]"
    attributes: dict[str, Any] = field(default_factory=dict)


class _Halt:
    """A hook that is compiled at its first call, since most halts never happen."""

    def __init__(self, hook: Callable[[str], Hook], snippet: Callable[[], str]) -> None:
        self._hook, self._snippet = hook, snippet

    @cached_property
    def _function(self) -> Hook:
        return self._hook(self._snippet())

    def __call__(self, frame: Frame) -> None:
        self._function(frame)


class BehaviourTree:
    """One agent's Behaviours."""

    def __init__(self, template: "Template", agent: AgentState) -> None:
        self._run, self._frame = template.run, Frame(agent)
        self._frame.top = self.top = self._build(template.top)
        self.take_up_slots()

    def _build(self, design: _Design) -> Shaped:
        behaviour = design.sort(design.name)
        behaviour.frame, behaviour.children = self._frame, [self._build(child) for child in design.children]
        for name, value in design.attributes.items():
            setattr(behaviour, name, value)
        for child in behaviour.children:
            child.parent = behaviour
        return behaviour

    def tick(self, agent: AgentState, view: Any, now: Any, results: Any) -> Generator[Shaped, None, Plan]:
        """Yields the Behaviours visited, as py_trees' visitors expect, and returns the plan."""
        return self._run(self._frame, agent, view, now, results)

    def take_up_slots(self) -> None:
        self._frame.s = self._frame.agent.progress
        for behaviour in self.top.iterate():
            assert isinstance(behaviour, Shaped)
            behaviour.take_up_slots()


class Template:
    def __init__(self, program: Program, inputs: Inputs) -> None:
        fuse_routines(program)
        compiler = program.compiler(holder="frame")
        designs: dict[shapes.Shape, _Design] = {}
        for shape in program.shapes:
            designs[shape] = self._design(compiler, shape, [designs.pop(inner) for inner in shape.inner])
        self.top = designs[program.root]
        self._mark(self.top, ())
        calls_out = compiler.calls_out
        body = compiler.parse(f"yield from $top.tick()\nr = {program.constant(STATUSES)}.index($top.status)")
        tick = whole_tick(
            program, inputs, compiler, body, "$view, $now, $results = view, now, results", calls_out=calls_out
        )
        # The frame is in a cycle, and the view may be the unit that holds the agent.
        leave = "finally:\n if not agent.ticking: $agent, $view = $proxy, None"
        tick = compiler.parse(lines("$agent = agent", block("try", tick), leave), scope="engine")
        self.run: Callable[..., Generator[Shaped, None, Plan]] = compiler.function(
            "frame, agent, view, now, results", tick, scope="engine"
        )

    def _design(self, compiler: Compiler, shape: shapes.Shape, children: list[_Design]) -> _Design:
        def hook(*snippets: str, parameters: str = "frame") -> Any:
            return compiler.function(parameters, body, shape.line) if (body := lines(*snippets)) else None

        sort: type[Shaped]
        own: dict[str, Any]
        match shape:
            case shapes.Leaf():
                sort = behaviours.Leaf
                own = {"step": hook(shape.tick(), "return r"), "release": _Halt(hook, shape.release)}
            case shapes.Wrapper():
                sort, own = behaviours.Modifiers, {"layers": (_layer(shape, hook),)}
                if isinstance(shape.child, shapes.Wrapper) and not shape.child.node:
                    own["layers"] += children[0].attributes["layers"]
                    children = children[0].children
            case shapes.Selector() | shapes.Sequence():
                sort = behaviours.Selector if isinstance(shape, shapes.Selector) else behaviours.Sequence
                own = {"memory": shape.memory}
            case shapes.Loop():
                sort = behaviours.Loop
                own = {"advance": hook(block(f"if {shape.more}", shape.advance, "return True"))}
            case shapes.Choice():
                sort, own = behaviours.Choice, {"order": hook(shape.order, "return order")}
            case shapes.Parallel():
                sort, own = behaviours.Parallel, {"marks": [mark.index for mark in shape.marks]}
                own |= {"open": hook(shape.opening()), "verdict": hook(shape.verdict, "return r")}
        own["running"] = shape.running.index if shape.running else None
        return _Design(sort, shape.node.label if shape.node else shape.name, children, own)

    def _mark(self, design: _Design, positions: tuple[tuple[int, int], ...]) -> None:
        stock, slot = (
            issubclass(design.sort, behaviours.Selector | behaviours.Sequence),
            design.attributes["running"],
        )
        design.attributes["positions"] = positions
        for position, child in enumerate(design.children, 1):
            self._mark(child, (*positions, (slot, position)) if stock and slot is not None else ())


def _layer(shape: shapes.Wrapper, hook: Callable[..., Any]) -> Layer:
    opening = lines(shape.preamble(), shape.test() and f"if not ({shape.test()}): return False", shape.opening())
    closing = shape.closing("r = None")
    return Layer(
        hook(opening, opening and "return True"),
        hook(closing, closing and "return r", parameters="frame, r"),
        _Halt(hook, lambda: block(f"if {shape.running}", shape.halted)) if shape.running and shape.halted else None,
        _Halt(hook, lambda: block(f"if {shape.hold}", shape.release())) if shape.hold else None,
    )
