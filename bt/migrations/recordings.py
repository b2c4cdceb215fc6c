"""Recordings of version 1. Their pages have no digests, so each is checked against the next one's snapshot."""

import json
import zlib
from typing import Any

import msgspec
from msgspec.structs import astuple

from bt.errors import ReplayError
from bt.migrations.rules import Builder1, Sums, sums
from bt.migrations.rules import vocabulary as vocabulary
from bt.replay.page import Page
from bt.replay.replayer import Replayer, differs
from bt.replay.state import Checkpoint, ReplayState
from bt.replay.tick import Tick
from bt.state.team import AgentId

PAGE_TICKS = 32
_UNKNOWN_PYTHON = (
    "a sum here was rounded otherwise from Python 3.12 on, and this older recording does not say which it used"
)
_UNCONFIRMED = (
    "this older recording goes on from another state; either the game changed the agent, or this replay is wrong"
)


class _Page(Page):
    following: Page | None = None

    def rows(self) -> list[Any]:
        return [[None, None, *row] for row in Page.rows(self)]


def page(stored: Page, following: Page | None) -> Page:
    return _Page(*astuple(stored), following)  # type: ignore[call-arg]


class Replayer1(Replayer):
    builder = Builder1

    def replay(self, agent: AgentId, page: Page) -> list[Tick]:
        assert isinstance(page, _Page)
        readings: list[tuple[list[Tick], ReplayState]] = []
        failure = differs(agent, page)
        for adding in (Sums(compensated=False), Sums(compensated=True)):
            token = sums.set(adding)
            try:
                readings.append(self.rebuild(agent, page))
            except ReplayError as error:
                failure = error
            finally:
                sums.reset(token)
            if not adding.differed:
                break
        possible = [(ticks, end) for ticks, end in readings if not self._contradicted(end, page)]
        if not possible:
            raise failure
        likely = [ticks for ticks, end in possible if self._confirmed(end, page)]
        ticks, *rivals = likely or [ticks for ticks, _ in possible]
        for position, tick in enumerate(ticks):
            if any(_decided(rival[position]) != _decided(tick) for rival in rivals):
                tick.doubt = f"this may not be what happened: {_UNKNOWN_PYTHON}"
            elif not likely and _is_full(agent, page):
                tick.doubt = f"this may not be what happened: {_UNCONFIRMED}"
        return ticks

    def skim(self, agent: AgentId, page: Page, *, checked: bool = True) -> list[Tick | Checkpoint]:
        return [*self.replay(agent, page)]

    def again(self, agent: AgentId, page: Page) -> None:
        """Only the whole page tells how it is to be read."""

    def _contradicted(self, end: ReplayState, page: _Page) -> bool:
        """Whether the next snapshot differs in a way that the game could not have brought about between ticks."""
        if not (after := page.following) or page.fault:
            return False
        if (len(after.progress), len(after.kept)) != (len(end.progress), len(end.kept)):
            return True
        if any(self._running(end.progress)) and not any(self._running(after.progress)):  # perhaps it was halted
            return after.draws < end.draws or after.last_command < end.last_command
        gates = [slot.index for slot in self.program.kept if slot.node]
        ours, theirs = (
            (one.draws, one.last_command, self._running(one.progress), _plain([one.kept[index] for index in gates]))
            for one in (end, after)
        )
        return ours != theirs

    def _confirmed(self, end: ReplayState, page: _Page) -> bool:
        if not (after := page.following) or page.fault:
            return True
        return self._running(end.progress) == self._running(after.progress) and _plain(end.kept) == _plain(after.kept)

    def _running(self, progress: Any) -> list[bool]:
        return [bool(progress[shape.running.index]) for shape in self.program.outermost.values() if shape.running]


def _is_full(agent: AgentId, page: Page) -> bool:
    """Whether it ended at its usual length. A shorter one ended because the game changed the agent."""
    first_length = 1 + zlib.crc32(repr(agent).encode()) % PAGE_TICKS
    return len(page.ticks) == (PAGE_TICKS if page.first else first_length)


def _decided(tick: Tick) -> object:
    """All but the last digits of its numbers."""
    return [visit.node for visit in tick.visits], _plain([tick.plan, tick.memory, tick.team], digits=9)


def _plain(value: Any, digits: int = 17) -> Any:
    return json.loads(
        json.dumps(msgspec.to_builtins(value)), parse_float=lambda text: float(f"{float(text):.{digits}g}")
    )
