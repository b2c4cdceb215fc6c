"""What a tick and its neighbours can tell about a node."""

from collections import defaultdict
from collections.abc import Iterator

from py_trees.common import Status

from bt.explain.steps import LOOK_BACK, entries_of, run_of
from bt.language.definition import Node
from bt.lowering.events import Attempt, Awaiting, Candidate, Gate, Issued, Overruled, Progress, Ranked, Turn
from bt.plan import Command
from bt.replay.history import History
from bt.replay.tick import Halted, Reading, Tick, Visit, per_visit

CHOOSING = ("fallback", "ranked")
"""The flows in which a child is tried because another has failed."""
_LOOK_AHEAD = 3


class TickContext:
    def __init__(self, history: History, tick: Tick, turn: Visit | None = None) -> None:
        """With a `turn`, it leaves out the other turns that a loop gave that node in the tick."""
        self.history, self.tick, self.statuses = history, tick, tick.statuses
        self.visits: defaultdict[Node, list[Visit]] = defaultdict(list)
        for visit in [*path_to(turn), *(inner for _, inner in turn.within(Visit))] if turn else tick.visits:
            self.visits[visit.node].append(visit)
        self.halters = {halted.node: visit for visit, halted in tick.events(Halted)}
        self._entries: dict[Visit, list[tuple[int, Visit]]] = {}

    def entries(self, visit: Visit) -> list[tuple[int, Visit]]:
        if visit not in self._entries:
            self._entries[visit] = entries_of(self.history, visit, self.tick.number)
        return self._entries[visit]

    def entry(self, visit: Visit) -> tuple[int, Visit] | None:
        """The tick and the visit at which its present attempt began, if the record reaches that far back."""
        return next(reversed(self.entries(visit)), None)

    def start(self, visit: Visit) -> tuple[int, Visit]:
        """The tick and the visit at which it started, or else the earliest of this run that the record reaches."""
        return [*run_of(self.history, visit, self.tick.number)][-1]

    def item_of(self, visit: Visit) -> Turn | None:
        """The item for which a loop gave it this turn."""
        _, start = self.start(visit)
        before = start.parent.steps[: start.parent.steps.index(start)] if start.started and start.parent else []
        return next((step for step in reversed(before) if isinstance(step, Turn)), None)

    def earlier(self) -> Iterator[Tick]:
        """The ticks before this one, latest first."""
        number = self.tick.number
        return self.history.while_sound(reversed(range(max(self.history.ticks.start, number - LOOK_BACK), number)))

    def refusal_to_come(self, command: Command) -> str | None:
        """The game's answer to a command of this tick, if it was a prompt `failed`."""
        number = self.tick.number
        later = self.history.results(range(number + 1, number + 1 + _LOOK_AHEAD))
        result = next((results[command.id] for results in later if command.id in results), "done")
        return None if result == "done" else result

    def rejections_of(self, node: Node) -> Iterator[tuple[int, Command, str]]:
        """Commands from inside the node that this tick heard had failed, each with the tick that issued it."""
        sought = {number: result for number, result in self.tick.results.items() if result != "done"}
        for tick in self.earlier() if sought else ():
            for visit, issued in tick.events(Issued):
                result = sought.pop(issued.command.id, None)
                if result and node in visit.node.path and matters(self.tick, issued.command, visit.node, tick.number):
                    yield tick.number, issued.command, result
            if not sought:
                return


def matters(tick: Tick, command: Command, issuer: Node, issued_at: int) -> bool:
    """Whether an answer in this tick is news, and not the game winding up an order that the tree has left behind."""
    if tick.number == issued_at + 1 or not any(issuer.role(key) == "stop" for key in issuer.written.values):
        return True
    return any(awaiting.command.id == command.id for _, awaiting in tick.events(Awaiting))


def path_to(visit: Visit) -> list[Visit]:
    """From the root's visit down to this one."""
    return [*path_to(visit.parent), visit] if visit.parent else [visit]


@per_visit
def tests(visit: Visit) -> list[Reading | Gate]:
    """The tests that let a node run. Those in a table of scores, and `until`, only steer one that already does."""
    found: list[Reading | Gate] = []
    in_table = False
    for step in visit.latest.steps:
        in_table = isinstance(step, Candidate) or (in_table and not isinstance(step, Ranked))
        if isinstance(step, Gate) or (isinstance(step, Reading) and step.is_test and not in_table):
            found.append(step)
    role = visit.node.role
    return [test for test in found if role(test.key) != "stop" and (role(test.key) != "keep" or held(test))]


def on_entry(visit: Visit, test: Reading | Gate) -> bool:
    """Whether the test was made to let the node or an attempt begin, and not to let it carry on."""
    begun = (attempt for attempt in visit.of(Attempt) if attempt.started)
    return visit.started or any(visit.steps.index(attempt) < visit.steps.index(test) for attempt in begun)


def progress(visit: Visit) -> list[str]:
    return [one.text for one in visit.of(Progress)]


def held(test: Reading | Gate) -> bool:
    return test.passed if isinstance(test, Gate) else bool(test.value)


def refusal(visit: Visit) -> Reading | Gate | None:
    """The test that stopped it. One of an unknown part may mean anything, so it counts only if the node failed."""
    failing = (test for test in tests(visit) if not held(test))
    return next((one for one in failing if visit.node.owner(one.key).flow != "unknown" or has_failed(visit)), None)


def has_failed(visit: Visit) -> bool:
    """Whether it failed, before its `result` had a say."""
    overruled = visit.of(Overruled)
    return not overruled[-1].succeeded if overruled else visit.status is Status.FAILURE


def best_known(visit: Visit) -> Visit:
    """The visit or, if its node has no name, the first named one among those that settled it."""
    inner: Visit | None = visit
    while inner and not inner.node.name:
        alike = [child for child in inner.children if child.status is visit.status]
        # When every option has failed, none of them stands for the others.
        inner = alike[-1] if alike and (len(alike) == 1 or visit.status is not Status.FAILURE) else None
    return inner or visit
