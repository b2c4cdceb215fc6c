"""The fused engine: a whole tree as one generated function, shared by all its agents."""

import ast
from collections.abc import Callable, Iterator

from bt.engines.halting import HALTING, Halts
from bt.engines.inputs import Inputs
from bt.engines.tick import whole_tick
from bt.lowering.code import FAILURE, RUNNING, SUCCESS, block, branch, lines
from bt.lowering.program import Program
from bt.lowering.shapes import Choice, Leaf, Loop, Parallel, Selector, Sequence, Shape, Wrapper
from bt.lowering.syntax import Code, collector_paused
from bt.plan import Plan

_TOO_DEEP = 44  # of Python's 80, as the tick around the tree and the next shape out need some
_MOST_SHAPES = 1_500  # in one function; compiling takes 50 KB for each
_TESTS_TO_JOIN = 20


@collector_paused()
def fuse(program: Program, inputs: Inputs) -> Callable[..., Plan]:
    """The function `tick(agent, view, now, results)`."""
    return _Fuser(program).function(inputs)


def fuse_routines(program: Program) -> None:
    """Halting cannot yield to py_trees' visitors, so routines are fused on either engine."""
    shapes = [routine.shape for routine in program.routines]
    for shape in shapes:
        shapes += shape.inner
    _Fuser(program).join(shapes[::-1])


def _leading_tests(shape: Shape) -> Iterator[Leaf]:
    """Most rungs are checks in front of an action, and most fail there: these are joined into one test."""
    for child in shape.children[:-1][:_TESTS_TO_JOIN] if isinstance(shape, Sequence) else ():
        if not (isinstance(child, Leaf) and child.test):
            break
        yield child


def _guarded(test: str, code: str, fail: str) -> str:
    """The short branch goes first: Python 3.11 compares more slowly before a long jump."""
    return branch(f"not ({test})", fail, code)


def _skip_failed_rungs(steps: list[ast.stmt]) -> None:
    """Moves each `if r` to where a rung has passed its guard, so that failing there need not touch `r`."""
    at = 0
    while at < len(steps):
        match steps[at : at + 2]:
            case [
                ast.If(_, [*_, ast.Assign([ast.Name("r")], ast.Constant(0))]) as guard,
                ast.If(ast.Name("r"), [*_, last], []),
            ]:
                guard.orelse.append(steps.pop(at + 1))
                if isinstance(last, ast.Break):
                    guard.body[-1] = ast.copy_location(ast.Pass(), guard)
            case _:
                at += 1


class _Fuser:
    """Makes each shape's code from that of the shapes inside it, so no depth of tree means deep recursion."""

    def __init__(self, program: Program) -> None:
        self.program, self.compiler = program, program.compiler()
        self.ticks: dict[Shape, Code] = {}
        halts = Halts(program)
        self.halt, self.halt_child = halts.of, halts.of_child
        self.choices: dict[Shape, int] = {}
        """How deep choices are nested in each shape."""
        self.private = {"at", *program.temporaries}

    def join(self, shapes: list[Shape]) -> None:
        """Make the code of each shape, and the function of each routine."""
        sizes: dict[Shape, int] = {}
        for shape in shapes:
            sizes[shape] = 1 + sum(sizes[inner] for inner in shape.inner)
        apart = {inner for shape, size in sizes.items() if size > _MOST_SHAPES for inner in shape.inner}
        joined = {test for shape in shapes for test in _leading_tests(shape)}
        for shape in shapes:
            self.line = shape.line
            self.choices[shape] = max(map(self.choices.pop, shape.inner), default=0) + isinstance(shape, Choice)
            if shape in joined:
                continue
            self.ticks[shape] = code = self.shallow(self.ticking(shape))
            if isinstance(shape, Selector) and isinstance(rungs := code.body[0], ast.While):
                _skip_failed_rungs(rungs.body)
            if shape in apart:
                self.ticks[shape] = self.set_apart(self.ticks[shape])
        for routine in self.program.routines:
            code = self.ticks.pop(routine.shape)
            self.program.calls_out |= code.calls_out
            body = lines(routine.before, code, routine.after)
            routine.function = self.compiler.function(HALTING, body, routine.shape.line)

    def function(self, inputs: Inputs) -> Callable[..., Plan]:
        self.join(self.program.shapes)
        body = self.ticks[self.program.root]
        tick = whole_tick(self.program, inputs, self.compiler, body, calls_out=body.calls_out)
        return self.compiler.function("$agent, $view=None, $now=None, $results=None", tick)

    def parse(self, snippet: str) -> Code:
        return self.compiler.parse(snippet, self.line)

    def shallow(self, snippet: str, *inputs: str) -> Code:
        code = self.parse(snippet)
        return self.set_apart(code, *inputs) if code.depth > _TOO_DEEP else code

    def set_apart(self, code: Code, *inputs: str) -> Code:
        """The code as a function of its own, and a call in its place."""
        shared = sorted(code.variables - self.private | {*inputs})
        parameters = ", ".join(f"${name}" for name in shared)
        outputs = ", ".join(["r", *(f"${name}" for name in ("says", "trail", "decided") if name in shared)])
        function = self.compiler.function(parameters, lines(code, f"return {outputs}"), self.line)
        call = self.parse(f"{outputs} = {self.program.constant(function)}({parameters})")
        call.calls_out = code.calls_out
        self.compiler.forget(code)
        return call

    def ticking(self, shape: Shape) -> str:
        match shape:
            case Leaf():
                return shape.tick()
            case Wrapper():
                return self.wrapper(shape)
            case Loop():
                return self.loop(shape)
            case Selector() | Sequence():
                return self.ordered(shape)
            case Choice():
                return self.choice(shape)
        assert isinstance(shape, Parallel)
        return self.parallel(shape)

    def wrapper(self, shape: Wrapper) -> str:
        fail = lines(self.halt(shape) if shape.keep or shape.stay else "", f"r = {FAILURE}")
        code = lines(shape.opening(), self.ticks.pop(shape.child), shape.closing(fail))
        if test := shape.test():
            code = _guarded(test, code, fail)
        return lines(shape.preamble(), code)

    def loop(self, shape: Loop) -> str:
        more, advance = shape.more, shape.advance
        if shape.running:
            more, advance = f"{shape.running} or {more}", block(f"if not {shape.running}", advance)
        body = lines(advance, self.ticks.pop(shape.child), f"if r == {RUNNING}: break")
        return lines(block(f"while {more}", body), f"else: r = {SUCCESS}")

    def ordered(self, shape: Selector | Sequence) -> str:
        position, children = shape.running, list(enumerate(shape.children, 1))
        tests = [str(self.compiler.parse(leaf.test, leaf.line)) for leaf in _leading_tests(shape)]
        code = self.in_turn(shape, children[len(tests) :])
        if not tests:
            return code
        if position and shape.memory:
            return _guarded(f"{position} or {' and '.join(tests)}", code, f"r = {FAILURE}")
        return _guarded(" and ".join(tests), code, lines(self.halt(shape), f"r = {FAILURE}"))

    def in_turn(self, shape: Selector | Sequence, children: list[tuple[int, Shape]]) -> str:
        position, (last, only) = shape.running, children[-1]
        if len(children) == 1:
            return lines(self.ticks.pop(only), position and f"{position} = {last} if r == {RUNNING} else 0")
        # Siblings stand side by side in a loop that runs once, so width costs no nesting.
        settled = "r" if isinstance(shape, Selector) else f"r != {SUCCESS}"
        last_lasting, steps = max((n for n, child in children if child.running), default=0), []
        for n, child in children:
            stop = f"$at = {n}; break" if position else "break"
            step = lines(self.ticks.pop(child), stop if n == last else f"if {settled}: {stop}")
            steps.append(block(f"if {position} <= {n}", step) if shape.memory and n < last_lasting else step)
        if not position:
            return block("while True", *steps)
        overtaken = "" if shape.memory else block(f"if {position} > $at", self.halt_child(shape))
        return lines(block("while True", *steps), overtaken, f"{position} = $at if r == {RUNNING} else 0")

    def choice(self, shape: Choice) -> str:
        # A choice inside a child needs a variable of its own; choices side by side can share one.
        codes = [self.ticks.pop(child) for child in shape.children]
        self.private.add(variable := f"choice{self.choices[shape]}")
        at = f"${variable}"

        def dispatch(low: int, high: int) -> Code:
            if low == high:
                return codes[low - 1]
            middle = (low + high) // 2
            return self.shallow(
                branch(f"{at} <= {middle}", dispatch(low, middle), dispatch(middle + 1, high)), variable
            )

        tries = block(f"for {at} in order", dispatch(1, len(shape.children)), "if r: break")
        code = lines(shape.order, f"r = {at} = {FAILURE}", tries)
        if position := shape.running:
            overtaken = block(f"if {position} and {position} != {at}", self.halt_child(shape))
            code = lines(code, overtaken, f"{position} = {at} if r == {RUNNING} else 0")
        return code

    def parallel(self, shape: Parallel) -> str:
        steps = (
            block(f"if {mark} == {RUNNING}", self.ticks.pop(child), f"{mark} = r")
            for child, mark in zip(shape.children, shape.marks, strict=True)
        )
        return lines(shape.opening(), *steps, shape.verdict, block(f"if r != {RUNNING}", self.halt(shape)))
