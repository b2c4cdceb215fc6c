"""Writes agents' pages to a file.

The game's thread only notes each page that an agent opens. A second thread copies what the pages have gained, a
few times a second, so a frame never waits for the disk and an idle game's last ticks still get there.
"""

import atexit
import gc
import logging
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Self

from msgspec import Raw
from msgspec.structs import replace

from bt.matches.reports import Summary
from bt.matches.world import Cell, Piece
from bt.recording.batch import Batch
from bt.recording.frames import FrameWriter, RecordingError, encode, pack
from bt.recording.layout import INDEX, OPENING, AgentEntry, Head, Index, Opening, Tail, Turn
from bt.recording.maps import MapQueue
from bt.recording.shared import Sharer
from bt.replay.page import Page
from bt.replay.replayer import slot_names
from bt.runtime.agent import Agent, listeners
from bt.runtime.compiled import CompiledTree
from bt.runtime.tree import Tree
from bt.state.team import AgentId

FLUSH_SECONDS = 0.25
_BACKLOG = 50_000
"""With this many pages waiting, the game's thread helps to write them, so that memory stays bounded."""

Describe = Callable[[Agent], AgentEntry | None]
"""Introduces an agent that is about to tick, or gives `None` to leave it out."""


@dataclass(eq=False, slots=True, weakref_slot=True)
class _Track:
    """One agent. Only whoever flushes touches the fields from `number` on."""

    agent: weakref.ref[Agent]
    id: AgentId
    origin: "AgentEntry | _Track | None"
    """Until it has a number: its entry, or the namesake from which it goes on."""
    latest: Page | None = None
    closed_at: int | None = None
    number: int = 0
    """Its entry's position in the file. Threads may meet agents in one order, and queue them in another."""
    page: Page | None = None
    tree: int = 0
    stop: int = 0
    tape: int = 0
    answers: int = 0
    """How much of the page has been written."""
    lost: str = ""
    """Why the rest of the page cannot be."""

    def next_tick(self) -> int:
        agent, page = self.agent(), self.latest
        if self.closed_at is not None:
            return self.closed_at
        if agent:
            return agent.next_tick
        assert page  # the game dropped the agent without closing it, so only its page can tell
        return page.fault.tick + 1 if page.fault else page.first + len(page.rows())

    def news(self, page: Page, sharer: Sharer) -> Head | Tail:
        """What is in a finished copy of its page, and not yet in the file."""
        if self.stop == page.first:
            progress, kept, answers = map(sharer.referring, (page.progress, page.kept, page.answers))
            return Head(self.tree, replace(page, seed=0, progress=progress, kept=kept, answers=answers))
        answers = sharer.referring(page.answers[self.answers :])
        return Tail(page.tape[self.tape :], answers, page.ticks.stop, page.fault, page.digest)


class Recorder:
    """Records until it is closed, or the program ends.

    If the file cannot be written, no tick fails: `flush`, `close` and a match's next turn raise `RecordingError`,
    and outside a match it is logged at once.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        describe: Describe,
        opening: Opening | None = None,
        summarise: Callable[[], Summary] | None = None,
    ) -> None:
        self._describe, self._summarise = describe, summarise
        self._file = FrameWriter(path)
        self._file.write([pack(OPENING, opening or Opening())])
        self._tracks: weakref.WeakKeyDictionary[Agent, _Track] = weakref.WeakKeyDictionary()
        self._by_id: weakref.WeakValueDictionary[AgentId, _Track] = weakref.WeakValueDictionary()
        self._sharer = Sharer()
        self._agents = self._trees = 0
        self._tree_numbers: weakref.WeakKeyDictionary[CompiledTree, int] = weakref.WeakKeyDictionary()
        self._opened: deque[tuple[_Track, CompiledTree | None, Page | None]] = deque()
        self._turns: deque[Raw] = deque()
        self._maps = MapQueue()
        self._open: dict[_Track, None] = {}
        self._failure: RecordingError | None = None
        self._ended = False
        self._lock, self._stopped, self._process = threading.Lock(), threading.Event(), os.getpid()
        listeners.append(self._listen)
        for thing in gc.get_objects():  # agents made earlier must start a page that we hear of
            if issubclass(type(thing), Agent):
                thing.end_page()
        atexit.register(self._close_at_exit)
        threading.Thread(target=self._keep_flushing, name="bt recorder", daemon=True).start()

    def add_turn(self, turn: Turn) -> None:
        if not self._stopped.is_set():
            self._raise_failure()
            self._turns.append(encode(turn))

    def draw(
        self,
        now: float,
        pieces: Iterable[Piece] | None = None,
        terrain: Iterable[str] | None = None,
        layers: Mapping[str, Iterable[Cell]] | None = None,
    ) -> None:
        """Give the debugger a map for that game time. Whichever part is left out stays as it was."""
        if not (self._stopped.is_set() or self._failure):
            self._maps.add(now, pieces, terrain, layers)

    def flush(self) -> None:
        """Write all finished ticks now. Raises `RecordingError` if the file cannot take them."""
        self._flush()
        self._raise_failure()

    def close(self) -> None:
        self.__exit__(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception: object, *_: object) -> None:
        if not self._stopped.is_set():
            self._stopped.set()
            atexit.unregister(self._close_at_exit)
            listeners.remove(self._listen)
            with closing(self._file):
                self._flush()
                # A match that broke off has no result.
                summary = self._summarise() if self._summarise and not exception else None
                self._flush(Index(finished=True, summary=summary))
        self._raise_failure()

    # In the game's thread

    def _listen(self, agent: Agent, page: Page | None) -> None:
        track = self._tracks.get(agent)
        if not page:
            if track:
                self._let_go(self._tracks.pop(agent), agent.next_tick)
        elif not self._failure and (track := track or self._meet(agent)):
            track.latest = page
            self._opened.append((track, agent.tree, page))
            if len(self._opened) > _BACKLOG:
                self._flush()

    def _meet(self, agent: Agent) -> _Track | None:
        if not (entry := self._describe(agent)):
            return None
        old = self._by_id.get(agent.id)
        restored = getattr(agent, "carry_over", None) is not None
        if old and old.closed_at is None and restored and 0 < agent.next_tick == old.next_tick():
            # Restored just where its namesake left off, so the two are one agent.
            if former := old.agent():
                self._tracks.pop(former, None)
                former.end_page()
            self._let_go(old, agent.next_tick)
            track = _Track(weakref.ref(agent), agent.id, old)
        else:
            track = _Track(weakref.ref(agent), agent.id, entry)
            entry.seed, entry.restored, entry.maps = f"{agent.seed:d}", restored, self._maps.count
        self._tracks[agent] = self._by_id[agent.id] = track
        return track

    def _let_go(self, track: _Track, tick: int) -> None:
        track.closed_at = tick
        self._opened.append((track, None, None))

    def _close_at_exit(self) -> None:
        with suppress(RecordingError):  # it has been reported
            self.close()

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure

    # In whichever thread flushes

    def _keep_flushing(self) -> None:
        while not self._stopped.wait(FLUSH_SECONDS):
            self._flush()

    def _flush(self, ending: Index | None = None) -> None:
        if os.getpid() != self._process:  # a forked child must not write into its parent's file
            self._opened.clear()
            return
        with self._lock:
            if self._failure or self._ended:
                return
            self._ended = ending is not None
            try:
                self._file.write([pack(INDEX, ending)] if ending else self._collect().frames())
            except RecordingError as error:
                self._failure = error
                if not self._summarise:
                    logging.getLogger("bt").error("Recording has stopped: %s", error)
            except BaseException:
                self._ended = True  # what it had collected is lost, so nothing more may follow
                raise

    def _collect(self) -> Batch:
        batch = Batch()
        batch.turns = [self._turns.popleft() for _ in range(len(self._turns))]
        self._maps.move_to(batch)
        for _ in range(len(self._opened)):
            track, tree, page = self._opened.popleft()
            self._copy(track, batch)
            if tree and page:
                self._begin(track, tree, page, batch)
            else:
                self._end(track, batch)
        for track in list(self._open):
            dropped = not track.agent() and track.latest is track.page
            self._copy(track, batch)
            if dropped:
                self._end(track, batch)
        batch.shared, self._open = self._sharer.new_pieces(), dict(self._open)  # a table never shrinks by itself
        return batch

    def _begin(self, track: _Track, tree: CompiledTree, page: Page, batch: Batch) -> None:
        if isinstance(track.origin, _Track):
            track.number = track.origin.number
        elif track.origin:
            batch.index.agents.append(track.origin)
            track.number, self._agents = self._agents, self._agents + 1
        if tree not in self._tree_numbers:
            assert isinstance(tree, Tree)
            batch.index.trees.append(tree.bundle())
            batch.index.slots.append(slot_names(tree.program))
            self._tree_numbers[tree], self._trees = self._trees, self._trees + 1
        track.origin, track.tree = None, self._tree_numbers[tree]
        track.page, track.stop, track.lost = page, page.first, ""
        self._open[track] = None

    def _end(self, track: _Track, batch: Batch) -> None:
        batch.index.closed.append((track.number, track.stop))
        track.closed_at, track.page, track.latest = track.stop, None, None
        self._open.pop(track, None)

    def _copy(self, track: _Track, batch: Batch) -> None:
        """Add the finished ticks that the track's page has gained."""
        if not (page := track.page) or (stop := track.next_tick() if page.stop is None else page.stop) <= track.stop:
            return
        page = page.up_to(stop)
        if (stop := page.ticks.stop) == track.stop:
            return
        try:
            if not track.lost:
                batch.add(track.number, track.news(page, self._sharer), stop)
        except RecordingError as error:  # the other agents, and this one's later pages, are still recorded
            track.lost = str(error)
            logging.getLogger("bt").error("Ticks of %r are left out of the recording: %s", track.id, error)
        if track.lost:
            blank = Page(track.stop, 0, 0, 0, (), (), (), (), b"", (), stop)
            batch.add(track.number, Head(track.tree, blank, track.lost), stop)
        track.stop, track.tape, track.answers = stop, len(page.tape), len(page.answers)
