"""What a tick and its neighbours can tell about a node."""

from collections import defaultdict
from collections.abc import Iterator

from py_trees.common import Status

from bt.explain.steps import entry_of
from bt.language.definition import Node
from bt.lowering.events import Gate, Issued, Remark
from bt.plan import Command
from bt.record.history import History
from bt.record.tick import Halted, Reading, Tick, Visit

_LOOK_AHEAD = 3
_LOOK_BACK = 200


class Inquiry:
    def __init__(self, history: History, tick: Tick) -> None:
        self.history, self.tick, self.statuses = history, tick, tick.statuses
        self.visits: defaultdict[Node, list[Visit]] = defaultdict(list)
        for visit in tick.visits:
            self.visits[visit.node].append(visit)
        self.halters = {halted.node: visit for visit, halted in tick.events(Halted)}
        self._entries: dict[Node, tuple[int, Visit] | None] = {}

    def entry(self, visit: Visit) -> tuple[int, Visit] | None:
        """The tick and the visit at which it started, if the record reaches that far back."""
        if visit.started:
            return self.tick.number, visit
        if visit.node not in self._entries:
            self._entries[visit.node] = entry_of(self.history, visit.node, self.tick.number)
        return self._entries[visit.node]

    def earlier(self) -> Iterator[Tick]:
        """The ticks before this one, latest first."""
        number = self.tick.number
        return map(self.history.tick, reversed(range(max(self.history.ticks.start, number - _LOOK_BACK), number)))

    def refusal_to_come(self, command: Command) -> str | None:
        """The game's answer to a command of this tick, if it was a prompt `failed`."""
        number = self.tick.number
        later = (self.history.tick(n) for n in range(number + 1, number + 1 + _LOOK_AHEAD) if n in self.history.ticks)
        result = next((tick.results[command.id] for tick in later if command.id in tick.results), "done")
        return None if result == "done" else result

    def rejections_of(self, node: Node) -> Iterator[tuple[int, Command, str]]:
        """Commands from inside the node that this tick heard had failed, each with the tick that issued it."""
        sought = {number: result for number, result in self.tick.results.items() if result != "done"}
        for tick in self.earlier() if sought else ():
            for visit, issued in tick.events(Issued):
                if (result := sought.pop(issued.command.id, None)) and node in visit.node.path:
                    yield tick.number, issued.command, result
            if not sought:
                return


def lineage(visit: Visit) -> list[Visit]:
    """From the root's visit down to this one."""
    return [*lineage(visit.parent), visit] if visit.parent else [visit]


def tests(visit: Visit) -> list[Reading | Gate]:
    """The tests that let a node run; `where` and `until` only steer one that already does."""
    return [
        step
        for step in visit.steps
        if isinstance(step, Gate) or (isinstance(step, Reading) and step.is_test and step.key not in ("where", "until"))
    ]


def held(test: Reading | Gate) -> bool:
    return test.passed if isinstance(test, Gate) else bool(test.value)


def refusal(visit: Visit) -> Reading | Gate | None:
    return next((test for test in tests(visit) if not held(test)), None)


def came_to_grief(visit: Visit) -> bool:
    """Whether it failed, before its `result` had a say."""
    changed = [remark.text for remark in visit.of(Remark) if ", but its result is " in remark.text]
    return changed[-1].startswith("failed") if changed else visit.status is Status.FAILURE


def best_known(visit: Visit) -> Visit:
    """The visit or, if its node has no name, the first named one among those that settled it."""
    inner: Visit | None = visit
    while inner and not inner.node.name:
        alike = [child for child in inner.children if child.status is visit.status]
        # When every option has failed, none of them stands for the others.
        inner = alike[-1] if alike and (len(alike) == 1 or visit.status is not Status.FAILURE) else None
    return inner or visit
