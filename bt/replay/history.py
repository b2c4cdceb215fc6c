"""An agent's recorded ticks, wherever their pages are kept."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import takewhile
from weakref import proxy

from bt.errors import NotFoundError, ReplayError
from bt.replay.page import Page
from bt.replay.replayer import Replayer
from bt.replay.state import Checkpoint
from bt.replay.tick import Tick
from bt.state.team import AgentId

_Skimmed = tuple[Replayer, Page, list[Tick | Checkpoint]]
_PAGES_CACHED = 10
_TICKS_REMEMBERED = 256  # more than `why` looks back


class History(ABC):
    def __init__(self, agent: AgentId) -> None:
        self.id = agent
        self._recent_pages: deque[_Skimmed] = deque(maxlen=_PAGES_CACHED)

    @property
    @abstractmethod
    def ticks(self) -> range: ...

    @abstractmethod
    def page_at(self, tick: int) -> tuple[Replayer, Page]:
        """The page that holds one of `ticks`, with the replayer of the tree that made it."""

    def tick(self, number: int | None = None) -> Tick:
        """That tick, in full: by default the last, and counted from the end if negative."""
        replayer, page, ticks = self._skimmed(number := self.resolve(number))
        ticks[number - page.first] = tick = replayer.finish(self.id, page, ticks[number - page.first])
        return tick

    def results(self, numbers: Iterable[int]) -> Iterator[dict[int, str]]:
        """What the game answered in each tick that `while_sound` would give, at much less cost."""
        with suppress(ReplayError):
            for number in takewhile(self.ticks.__contains__, numbers):
                _, page, ticks = self._skimmed(number)
                yield ticks[number - page.first].results

    def _skimmed(self, number: int) -> _Skimmed:
        if found := next((one for one in self._recent_pages if number in one[1].ticks), None):
            return found
        replayer, page = self.page_at(number)
        self._recent_pages.appendleft(found := (replayer, page, replayer.skim(self.id, page)))
        return found

    def replay(self, start: int = 0, stop: int | None = None) -> Iterator[Tick]:
        """The ticks that it has in that range, in order."""
        number, stop = (
            max(start, self.ticks.start),
            self.ticks.stop if stop is None else min(stop, self.ticks.stop),
        )
        while number < stop:
            replayer, page = self.page_at(number)
            yield from (tick for tick in replayer.replay(self.id, page) if number <= tick.number < stop)
            number = max(number + 1, page.ticks.stop)

    def while_sound(self, numbers: Iterable[int]) -> Iterator[Tick]:
        """Those ticks, up to the first that is not on record or cannot be replayed."""
        with suppress(ReplayError):
            yield from map(self.tick, takewhile(self.ticks.__contains__, numbers))

    def before(self, number: int) -> Tick | None:
        return next(self.while_sound([number - 1]), None)

    def resolve(self, number: int | None) -> int:
        ticks = self.ticks
        if not ticks:
            raise NotFoundError(f"{self.id} has no tick on record yet")
        wanted = ticks[-1] if number is None else number + ticks.stop * (number < 0)
        if wanted not in ticks:
            near = min(max(wanted, ticks[0]), ticks[-1])
            kept = f"it has ticks {ticks[0]} to {ticks[-1]}" if len(ticks) > 1 else "it has one tick"
            raise NotFoundError(f"{self.id} has no tick {number} on record: {kept}, and the nearest is {near}")
        return wanted


class CachedHistory(History):
    """For a reader that asks for the same ticks again and again."""

    def __init__(self, agent: History) -> None:
        super().__init__(agent.id)
        self._agent = agent
        # Weakly, so that its ticks go when it does, and not at the next full collection.
        self._tick = lru_cache(_TICKS_REMEMBERED)(partial(History.tick, proxy(self)))

    @property
    def ticks(self) -> range:
        return self._agent.ticks

    def page_at(self, tick: int) -> tuple[Replayer, Page]:
        return self._agent.page_at(tick)

    def tick(self, number: int | None = None) -> Tick:
        return self._tick(self.resolve(number))
