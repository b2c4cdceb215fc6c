"""Snippets parsed into syntax trees, which engines put together and compile."""

import ast
import builtins
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from bt.errors import Error
from bt.lowering.code import Constants

_SHARED = "_dollar_"  # stands for `$` while Python parses
_BUILT_IN = frozenset(dir(builtins))
_NESTING = {ast.If: 1, ast.For: 4, ast.While: 4, ast.Try: 4, ast.With: 4}
_UNUSUAL = frozenset({ast.Attribute, ast.Expr, ast.arg, ast.ExceptHandler})
_LOAD = ast.Load()
_NOT_NODES = {"ctx", "op", "ops", "attr", "name", "arg", "type_comment", "conversion", "is_async", "simple"}
_branches: dict[type, tuple[list[str], list[str], int]] = {}
"""For each sort of node: the fields that hold one node, those that hold a list, and what it adds to the depth."""


@dataclass(eq=False, slots=True)
class Code:
    """Statements. In an f-string it stands for itself, so that `Compiler.parse` can put it into other code whole."""

    label: str
    body: list[ast.stmt] = field(default_factory=list)
    variables: set[str] = field(default_factory=set)
    """The `$` names in it."""
    free: set[str] = field(default_factory=set)
    """The scratch names that it reads and does not assign."""
    calls_out: bool = False
    """Whether it reaches past its agent, through `$agent.ask` or `$agent.team`."""
    depth: int = 0
    """Of its blocks. Python allows 20 loops and tries inside each other, so each of those counts as 4."""
    parts: "list[Code]" = field(default_factory=list)

    def __str__(self) -> str:
        return self.label


@contextmanager
def collector_paused() -> Iterator[None]:
    """Syntax trees are a great many objects and no cycles; collecting among them would double the time to load."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Compiler:
    """In what it parses, a `$` name is a variable of the tick, and `r` is the status. A constant or one of Python's
    built-ins is itself, unless the snippet assigns to it. Any other name is scratch, and meets no name of an engine's.
    """

    def __init__(self, constants: Constants, file: str = "<bt>", holder: str = "") -> None:
        """Tracebacks and profilers show the code as lines of `file`. Given a `holder`, `$` names are its attributes."""
        self.constants, self.file, self.holder = constants, file, holder
        self.parsed: dict[str, Code] = {}
        self.calls_out = False
        """Whether anything that it has compiled does."""
        self._numbers = count()

    def parse(self, snippet: str, line: int = 1, scope: str = "scratch") -> Code:
        """Snippets of different scopes share no scratch."""
        if snippet in self.parsed:
            return self.parsed[snippet]
        try:
            module = ast.parse(snippet.replace("$", _SHARED))
        except SyntaxError as error:
            shown = (error.text or "").replace(_SHARED, "$").strip()
            raise Error(f"{self.file}:{line}: this node's code is not Python: {error.msg}, in: {shown}") from None
        code = Code(f"_code{next(self._numbers)}")
        code.body = _Resolver(self, code, line).resolve(module, scope)
        self.parsed[code.label] = code
        return code

    def forget(self, code: Code) -> None:
        """Free code that will not be used again, with all that went into it."""
        waiting = [code]
        while waiting:
            if self.parsed.pop((code := waiting.pop()).label, False):
                waiting += code.parts

    def function(self, parameters: str, body: object, line: int = 1, scope: str = "scratch") -> Callable[..., Any]:
        indented = str(body).replace("\n", "\n ")
        code = self.parse(f"def tick({parameters}):\n {indented}", line, scope)
        self.calls_out |= self.parsed.pop(code.label).calls_out
        made: dict[str, Callable[..., Any]] = {}
        exec(compile(ast.Module(code.body, []), self.file, "exec"), self.constants.namespace, made)
        return made["tick"]


class _Resolver:
    """One pass over a freshly parsed snippet. It is written out, as `ast.NodeTransformer` takes four times as long."""

    def __init__(self, compiler: Compiler, code: Code, line: int) -> None:
        self.compiler, self.code = compiler, code
        self.position: dict[str, Any] = {"lineno": line, "end_lineno": line, "col_offset": -1, "end_col_offset": -1}
        self.plain: list[tuple[ast.AST, str]] = []
        """Each node that has a name without `$`, with the attribute that holds it."""
        self.assigned: set[str] = set()
        self.names: dict[tuple[str, object], ast.expr] = {}
        """One node serves for all the reads of a name, and another for all its writes."""

    def resolve(self, module: ast.Module, scope: str) -> list[ast.stmt]:
        self.visit(module, 0)
        compiler = self.compiler
        for node, attribute in self.plain:
            name = getattr(node, attribute)
            is_global = name in compiler.constants.namespace or name in _BUILT_IN
            if name not in ("r", compiler.holder) and (name in self.assigned or not is_global):
                setattr(node, attribute, f"{scope}_{name}")
                if name not in self.assigned:
                    self.code.free.add(name)
        return module.body

    def visit(self, node: Any, depth: int) -> Any:
        """Gives what should stand in the node's place."""
        if (sort := type(node)) is ast.Name:
            return self.names.get(use := (node.id, node.ctx)) or self.names.setdefault(use, self.name(node, depth))
        (fields := node.__dict__).update(self.position)
        if sort is ast.Constant:
            if type(node.value) is str:
                node.value = node.value.replace(_SHARED, "$")
        elif sort in _UNUSUAL and (standing := self.unusual(node, depth)) is not None:
            return standing
        else:
            if sort not in _branches:
                names = [name for name in sort._fields if name not in _NOT_NODES]
                lists = [name for name in names if type(fields[name]) is list]
                _branches[sort] = [name for name in names if name not in lists], lists, _NESTING.get(sort, 0)
            ones, lists, nesting = _branches[sort]
            if nesting:
                self.code.depth = max(self.code.depth, depth := depth + nesting)
            for name in ones:
                if inner := fields[name]:
                    fields[name] = self.visit(inner, depth)
            for name in lists:
                visited: list[Any] = []
                for inner in fields[name]:
                    if type(inner := inner and self.visit(inner, depth)) is list:
                        visited += inner
                    else:
                        visited.append(inner)
                fields[name] = visited
        return node

    def unusual(self, node: Any, depth: int) -> list[ast.stmt] | None:
        if type(node) is ast.Attribute:
            self.code.calls_out |= node.attr in ("ask", "team")
        elif type(node) is not ast.Expr:
            self.binding(node, "arg" if type(node) is ast.arg else "name")
        elif (label := getattr(node.value, "id", "")) in self.compiler.parsed:
            return self.splice(label, depth)
        return None

    def name(self, node: ast.Name, depth: int) -> ast.expr:
        node.__dict__.update(self.position)
        if (name := node.id).startswith(_SHARED):
            node.id = name.removeprefix(_SHARED)
            self.code.variables.add(node.id)
            if not (holder := self.compiler.holder):
                return node
            attribute = ast.Attribute(node, node.id, node.ctx)
            attribute.__dict__.update(self.position)  # keywords take twice as long
            node.id, node.ctx = holder, _LOAD
            return attribute
        if name in self.compiler.parsed:
            [statement] = self.splice(name, depth)
            assert isinstance(statement, ast.Expr)
            return statement.value
        if type(text := self.compiler.constants.namespace.get(name)) is str:
            return ast.Constant(text, **self.position)
        self.plain.append((node, "id"))
        if type(node.ctx) is not ast.Load:
            self.assigned.add(name)
        return node

    def binding(self, node: ast.AST, attribute: str) -> None:
        if (name := getattr(node, attribute) or "").startswith(_SHARED):
            setattr(node, attribute, name.removeprefix(_SHARED))
        elif name:
            self.plain.append((node, attribute))
            self.assigned.add(name)

    def splice(self, label: str, depth: int) -> list[ast.stmt]:
        code, inner = self.code, self.compiler.parsed[label]
        code.parts.append(inner)
        code.variables |= inner.variables
        code.calls_out |= inner.calls_out
        code.depth = max(code.depth, depth + inner.depth)
        return inner.body
