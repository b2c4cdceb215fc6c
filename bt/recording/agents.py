"""One agent in a recording: puts its pages together again."""

import math
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from msgspec import Raw
from msgspec.structs import replace

from bt.explain.report import Report, report
from bt.explain.why import Why, why
from bt.language.definition import Definition, Node
from bt.recording.frames import Frame, FrameReader
from bt.recording.items import Items
from bt.recording.layout import AgentEntry, Head, Tail
from bt.recording.shared import SharedValues
from bt.recording.trees import RecordedTree
from bt.replay.history import History
from bt.replay.page import Page
from bt.replay.replayer import Replayer, refusal

_CACHED_BYTES = 64_000_000
_LONGEST_PAGE = 256


class Contents:
    """What a recording's agents share."""

    def __init__(self, file: FrameReader) -> None:
        self.file = file
        self.trees: list[RecordedTree] = []
        self.pieces = Items(file, Raw, frames_cached=24)
        self.shared = SharedValues(self.pieces.__getitem__)
        self._frames: dict[Frame, dict[int, Raw]] = {}
        self._cached = 0
        self.last_head: tuple[tuple[Frame, int], Head] | None = None
        """The page last put together, after its agent's last frame. Questions come in runs, about one page."""

    def parts(self, frame: Frame) -> dict[int, Raw]:
        """Each agent's share of a frame, not yet decoded."""
        if (parts := self._frames.get(frame)) is None:
            if self._cached > _CACHED_BYTES:
                self._frames, self._cached = {}, 0
            parts = self._frames[frame] = self.file.read(frame, dict[int, Raw])
            self._cached += sum(map(len, parts.values())) + 200 * len(parts)
        return parts


class RecordedAgent(History):
    """It answers as the live agent did, for every tick."""

    def __init__(self, contents: Contents, number: int, name: str, entry: AgentEntry) -> None:
        super().__init__(entry.id)
        self.name, self.side, self.role = name, entry.side, entry.role
        self._contents, self._first = contents, entry.first
        self.number = number
        """The latest by which the file knows it. It has had others if it was closed and restored."""
        self._first_turn, self._every, self._seed = entry.turn, entry.every, int(entry.seed)
        self.earlier_maps = entry.maps
        self.frames: list[tuple[Frame, int]] = []
        """Each with its number there."""
        self.stops = array("q")
        """For each of `frames`, the tick before which its part stops."""
        self.closed_at: int | None = None

    def __repr__(self) -> str:
        return f"<RecordedAgent {self.name!r}>"

    @property
    def ticks(self) -> range:
        return range(self._first, self.stops[-1] if self.stops else self._first)

    @property
    def closed(self) -> bool:
        return self.closed_at == self.ticks.stop

    def report(self, tick: int | None = None) -> Report:
        return report(self, tick)

    def why(self, node: str | Node, tick: int | None = None) -> Why:
        return why(self, node, tick)

    def tree(self, tick: int | None = None) -> Definition:
        """The tree that it had at that tick, by default the last."""
        return self._contents.trees[self._head_at(self.resolve(tick)).tree].replayer.definition

    def turn_of(self, tick: int) -> int:
        return self._first_turn + (tick - self._first) * self._every

    def tick_in(self, turn: int) -> int | None:
        """Its last tick in or before that turn."""
        position = bisect_right(self.ticks, turn, key=self.turn_of)
        return self.ticks[position - 1] if position else None

    def time_of(self, tick: int) -> float:
        """Game time. A tick whose inputs could not be read has that of the one before."""
        times = map(self.now_at, range(tick, self._first - 1, -1))
        return next((time for time in times if time is not None), -math.inf)

    def tick_at(self, now: float) -> int | None:
        """Its last tick at or before that game time."""
        position = bisect_right(self.ticks, now, key=self.time_of)
        return self.ticks[position - 1] if position else None

    def page_at(self, tick: int) -> tuple[Replayer, Page]:
        head = self._head_at(tick)
        tree, stop = self._contents.trees[head.tree], head.page.ticks.stop
        if head.lost:
            raise refusal(self.name, head.page, f"the recorder had to leave them out: {head.lost}")

        def following() -> Page | None:
            after = self._head_at(stop) if stop in self.ticks else None
            return after.page if after and after.tree == head.tree else None

        page, resolved = replace(head.page, seed=self._seed), self._contents.shared.resolved
        try:
            page.progress, page.kept = tuple(resolved(page.progress)), tuple(resolved(page.kept))
            page.answers = resolved(page.answers)
        except (ValueError, TypeError, IndexError, RecursionError) as error:
            raise self._contents.file.damaged(self.frames[-1][0].start, str(error)) from None
        return tree.replayer, tree.page(page, following)

    def now_at(self, tick: int) -> float | None:
        if (head := self._head_at(tick)).lost:
            return None
        page = self._contents.trees[head.tree].page(head.page, lambda: None)
        try:
            return next((float(row[2]) for row in page.rows()[tick - page.first :]), None)
        except (ValueError, TypeError, IndexError) as error:
            raise self._contents.file.damaged(self.frames[-1][0].start, str(error)) from None

    def _head_at(self, tick: int) -> Head:
        last = self._contents.last_head
        if not (last and last[0] == self.frames[-1] and tick in last[1].page.ticks):
            last = self._contents.last_head = self.frames[-1], self._read_head(tick)
        return last[1]

    def _read_head(self, tick: int) -> Head:
        position, parts = bisect_right(self.stops, tick), cache(self._parts)
        # A page that was open through several flushes begins in an earlier frame.
        for start in range(position, max(-1, position - _LONGEST_PAGE), -1):
            if any(isinstance(part, Head) and part.page.first <= tick for part in parts(start)):
                for head in _whole_pages(chain.from_iterable(map(parts, range(start, len(self.frames))))):
                    ticks = head.page.ticks
                    if tick in ticks and len(ticks) <= _LONGEST_PAGE and head.tree < len(self._contents.trees):
                        return head
                break
        raise self._contents.file.damaged(self.frames[-1][0].start, f"tick {tick} of {self.name} is missing")

    def _parts(self, position: int) -> list[Head | Tail]:
        frame, number = self.frames[position]
        data = self._contents.parts(frame).get(number, b"")
        return self._contents.file.decode(frame, data, list[Head | Tail])


def _whole_pages(parts: Iterable[Head | Tail]) -> Iterator[Head]:
    head = None
    for part in parts:
        if isinstance(part, Head):
            if head:
                yield head
            head = part
        elif head:
            page = head.page
            page.tape, page.digest = page.tape + part.tape, part.digest
            page.answers, page.stop, page.fault = [*page.answers, *part.answers], part.stop, part.fault
    if head:
        yield head
