"""A tree's fused code, in which a line's number tells the node, the defines or the input that it works for."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

from bt.engines.fused import fuse
from bt.engines.inputs import Inputs
from bt.language.cache import Packed
from bt.language.definition import Definition, Node, Part
from bt.language.expressions.terms import Term
from bt.lowering.builder import Builder
from bt.lowering.emitter import Emitter
from bt.lowering.program import Program
from bt.lowering.syntax import Code, Compiler
from bt.lowering.walk import lower
from bt.plan import Plan
from bt.profiling.advice import ListWatch
from bt.profiling.sampler import FILE, Sampler, check, spare
from bt.state.agent_state import AgentState
from bt.state.team_view import TeamView, TreeView


class Site(NamedTuple):
    """With nothing set, the work of any tick: reading single values, recording, and making the plan."""

    node: Node | None = None
    defines: tuple[str, ...] = ()
    input: str = ""


class MarkedTree:
    def __init__(self, definition: Definition, sites: "Sites", builder: type[Builder] = Builder) -> None:
        """`builder` is that of the rules that it is played by."""
        self.definition, self.sites = definition, sites
        self.watch, self.ticks = ListWatch(definition), 0
        self.lines: dict[Site, int] = {}
        sites.trees.append(self)
        self.program = lower(type("Builder", (_Builder, builder), {})(self))
        self.inputs = _Inputs(self.program)
        self._fused = fuse(self.program, self.inputs)

    def line(self, site: Site) -> int:
        if site not in self.lines:
            self.sites.last_line = self.lines[site] = self.sites.last_line + 1
        return self.lines[site]

    def checked(self, code: str, site: Site) -> str:
        """The code, on that site's line, and followed by a chance for the sampler to see it."""
        constant, line = self.program.constant, self.line(site)
        return f"{constant(spare)}({constant(check)}({code}, {line}), {line})"

    def tick(self, agent: AgentState, view: Any, now: float | None, results: Any) -> Plan:
        self.ticks += 1
        self.watch.agent, self.watch.now = agent, now
        try:
            return self._fused(agent, view, now, results)
        finally:
            self.watch.agent = None


class Sites(Sampler):
    """Gives out line numbers, so that no two trees have the same."""

    def __init__(self) -> None:
        super().__init__()
        self.trees: list[MarkedTree] = []
        self.last_line = 1


class _Compiler(Compiler):
    tree: MarkedTree

    def parse(self, snippet: str, line: int = 1, scope: str = "scratch") -> Code:
        code = super().parse(snippet, self.tree.line(Site()) if line == 1 else line, scope)
        if f"{(name := self.constants(spare))}(" in snippet:
            for call in ast.walk(ast.Module(code.body, [])):  # outer ones come first
                match call:
                    case ast.Call(ast.Name(called), [_, ast.Constant(own)]) if called == name:
                        for inner in ast.walk(call):
                            vars(inner).update(lineno=own, end_lineno=own)
        return code


class _Program(Program):
    tree: MarkedTree

    def compiler(self, holder: str = "") -> Compiler:
        compiler = _Compiler(self.constant, FILE, holder)
        compiler.tree = self.tree
        return compiler


class _Emitter(Emitter):
    def __init__(self, tree: MarkedTree, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.tree, self.site = tree, Site()
        self._bodies: dict[Term, str] = {}

    def move_to(self, site: Site) -> None:
        self.site, self.line = site, self.tree.line(site)

    def emit(self, term: Term, *, borrowed: bool = False) -> str:
        outside = self.site
        if name := self._bodies.pop(term, ""):
            self.move_to(outside._replace(defines=(*outside.defines, name)))
        code = super().emit(term, borrowed=borrowed)
        if scan := self.tree.watch.scans.get(term):
            code = self.call(scan.count, code)
        if name:
            code = f"({self.tree.checked('None', outside)} or {self.tree.checked(code, self.site)})"
            self.move_to(outside)
        return code

    def near_call(self, items: Term) -> Term | None:
        return None if items.op == "define" else super().near_call(items)  # a define keeps a cost of its own

    def _define(self, term: Term) -> str:
        self._bodies[term.value.body] = term.value.name
        return super()._define(term)


class _Builder(Builder):
    _emitter: _Emitter

    def __init__(self, tree: MarkedTree) -> None:
        self._tree = tree
        super().__init__(tree.definition)

    def finish(self) -> None:
        super().finish()
        for hook in (self.at_start, self.at_end):
            hook(self._tree.checked("None", Site()))

    def _begin(self, definition: Definition, traced: bool) -> tuple[Program, Emitter]:
        program = self._tree.program = _Program(definition)
        program.tree = self._tree
        return program, _Emitter(self._tree, program.compiler, self._context)

    def turn_to(self, node: Node, part: Part) -> None:
        super().turn_to(node, part)
        self._emitter.move_to(Site(node))

    def _reading(self, term: Term, key: str, code: str, is_test: bool) -> str:
        return code if self._emitter._frame else self._tree.checked(code, Site(self.node))  # a loop has its own chances


class _Inputs(Inputs):
    _program: _Program

    def read_from(self, view: TeamView, into: TreeView) -> None:
        super().read_from(view, into)
        self._program.tree.watch.seen.update(name for name, _ in view.values_read)

    def _attribute(self, name: str) -> str:
        return self._program.tree.checked(super()._attribute(name), Site(input=name))

    def _reader(self, name: str) -> Callable[[Any], Packed]:
        if name not in self._readers:
            tree, call = self._program.tree, f"return {self._constant(super()._reader(name))}(value)"
            read = self._program.compiler().function("value", call, tree.line(Site(input=name)))
            self._readers[name] = lambda value: tree.watch.given(name, read(value))
        return self._readers[name]
