"""A breakpoint's or a scenario's condition, checked and compiled as one in a tree's file would be."""

from contextlib import suppress

from py_trees.common import Status

from bt.language.declarations import Variable
from bt.language.definition import Definition
from bt.language.document import Item, Scalar
from bt.language.expressions.checker import Checker
from bt.language.expressions.functions import BUILT_IN
from bt.language.expressions.scope import Context, Scope
from bt.language.expressions.syntax import wording_of
from bt.language.problems import Problems
from bt.language.source import Source
from bt.language.types import BOOL, TEXT, list_of
from bt.lowering.standalone import as_function
from bt.replay.tick import Reading, Tick
from bt.replay.watcher import Watcher

_EXTRAS = {"doing": list_of(TEXT), "rejected": BOOL}


class Condition:
    """It sees a tick's inputs, and memory as the tick left it. Raises `bt.Error` if the tree cannot read it."""

    def __init__(self, text: str | Item, definition: Definition) -> None:
        declared, problems = definition.declarations, Problems()
        item = Scalar(Source("breakpoint", text), 1, 1, 1, text) if isinstance(text, str) else text
        taken = {*declared.variables, *declared.defines, *declared.members}
        extras = [Variable(name, "node", kind, item.place) for name, kind in _EXTRAS.items() if name not in taken]
        # A game's own functions, `free` and `random` cannot be asked about the past.
        functions = {name: function for name, function in BUILT_IN.items() if function.pure}
        checker = Checker(wording_of(item, problems), Scope(Context(declared, functions, problems)).adding(*extras))
        self.term = checker.require_condition(checker.whole(BOOL))
        problems.raise_any()
        self._holds = as_function(self.term, traced=True)

    def holds(self, tick: Tick) -> bool:
        """False, too, if it cannot be worked out, as when a value in it is none."""
        return bool(self.read(tick).value)

    def read(self, tick: Tick) -> Reading:
        agent, reading = Watcher(), Reading("", self.term, True)
        agent.id, agent.reading = tick.agent, reading
        extras = {
            "doing": [] if tick.plan.status is Status.FAILURE else [node.label for node in tick.doing],
            "rejected": any(result != "done" for result in tick.results.values()),
        }
        with suppress(ArithmeticError, LookupError, TypeError, ValueError, AttributeError):
            reading.value = self._holds(agent, tick.now, extras | tick.inputs | tick.memory | tick.team)
            reading.finished = True
        return reading
