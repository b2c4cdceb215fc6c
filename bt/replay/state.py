"""The agent that a replay runs on."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import tee
from typing import Any, NoReturn

from bt.language.definition import Node
from bt.language.expressions.terms import Term
from bt.lowering.code import STATUSES
from bt.lowering.events import Cancelled, Gate, Issued
from bt.plan import Command
from bt.replay.page import Page
from bt.replay.tick import Asked, Halted, Reading, Visit
from bt.replay.watcher import Watcher
from bt.state.agent_state import Answers, Tape
from bt.state.team import AgentId, Team


class Aborted(Exception):
    pass


@dataclass(slots=True)
class Checkpoint:
    """Where a replay stood before one tick."""

    counts: tuple[int, int, int, int]
    progress: list[Any]
    kept: list[Any]
    recall: Iterator[Any]
    often: Iterator[Any]
    results: dict[int, str] = field(default_factory=dict)
    """Those that the tick was given."""


class ReplayState(Watcher):
    """Goes through an agent's ticks again, taking notes. It touches nothing outside itself."""

    def __init__(self, agent: AgentId, page: Page) -> None:
        self.id, self.team, self.runner, self.views = agent, Team(), None, None
        self.seed, self.draws, self.last_command = page.seed, page.draws, page.last_command
        self.progress, self.kept = list(page.progress), list(page.kept)
        self.next_tick = self.page_due = page.first
        self.tape, self.answers, self.ticking = Tape(), [], False
        self._page, self.rows, self.batch = page, page.rows(), ()
        self.recall: Iterator[Any] = (answer for answer in page.answers if type(answer) is not Answers)
        self.often: Iterator[Any] = (answer for some in page.answers if type(some) is Answers for answer in some)
        self.from_finally = ()
        self.digests: list[Any] = []
        self.visits: list[Visit] = []
        self.asked: list[Asked] = []
        self._visit: Any = None

    def checkpoint(self) -> Checkpoint:
        (self.recall, recall), (self.often, often) = tee(self.recall), tee(self.often)
        counts = self.next_tick, self.page_due, self.draws, self.last_command
        return Checkpoint(counts, self.progress[:], self.kept[:], recall, often)

    def go_to(self, point: Checkpoint) -> None:
        (self.recall, point.recall), (self.often, point.often) = tee(point.recall), tee(point.often)
        self.next_tick, self.page_due, self.draws, self.last_command = point.counts
        self.progress, self.kept = point.progress[:], point.kept[:]

    def forget(self) -> None:
        """Drop what has been noted of a tick."""
        self.visits = []

    def turn_page(self, issued: list[Command], cancelled: list[Command]) -> None:
        issued += self._page.issued
        cancelled += self._page.cancelled
        self.page_due = self._page.ticks.stop

    def abort(self, error: BaseException, issued: list[Command], cancelled: list[Command], kept: list[Any]) -> NoReturn:
        if not isinstance(error, Exception):
            raise error
        raise Aborted from error

    def ask(self, question: Callable[..., Any], *arguments: Any) -> Any:
        return self._answer(self.recall, question, arguments)

    def ask_often(self, question: Callable[..., Any], key: Any, limit: Any) -> Any:
        return self._answer(self.often, question, (key, limit))

    def _answer(self, answers: Iterator[Any], question: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        for answer in answers:
            self.asked.append((question, arguments, answer))
            return answer
        raise LookupError("the record has no answer here")  # as when the call raised

    def visit(self, node: Node, started: bool) -> None:
        visit = Visit(node, self._visit, started)
        if self._visit:
            self._visit.steps.append(visit)
        self.visits.append(visit)
        self._visit = visit

    def leave(self, status: int) -> None:
        self._visit.status = STATUSES[status]
        self._visit = self._visit.parent

    def halted(self, node: Node) -> None:
        self.note(Halted(node))

    def note(self, event: object) -> None:
        # What an action issued comes from the page, which may be damaged.
        if isinstance(event, (Issued, Cancelled)) and not _is_sound(event.command):
            raise ValueError("it holds a malformed command")
        self.keep(event)

    def keep(self, event: object) -> None:
        if self._visit:  # a plain replay makes none
            self._visit.steps.append(event)

    def gate(self, gate: Gate) -> bool:
        self.note(gate)
        return gate.passed

    def begin(self, key: str, term: Term, is_test: bool) -> Reading:
        self.reading = Reading(key, term, is_test)
        self.keep(self.reading)
        return self.reading

    def end(self, reading: Reading, value: Any) -> Any:
        reading.value, reading.finished = value, True
        return value


def _is_sound(command: Command) -> bool:
    return isinstance(command.id, int) and isinstance(command.name, (str, Hashable)) and isinstance(command.args, dict)
