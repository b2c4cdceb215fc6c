"""Going through many ticks, and past those that cannot be replayed."""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from typing import Any, TypeVar

from bt.errors import ReplayError
from bt.replay.history import History
from bt.replay.outlines import OutlinedTick
from bt.replay.page import Page
from bt.replay.replayer import Detail, Replayer
from bt.replay.tick import Tick
from bt.text import counted

H = TypeVar("H", bound=History)
K = TypeVar("K")
_TOGETHER = 64
_LIGHT = 40
"""With more items in each tick, a page of each agent in a crowd is too much to hold."""


def in_groups(agents: Sequence[H]) -> Iterator[Sequence[H]]:
    """For `Survey.outlines`: enough to share the cost of what their team saw, and too few to take much memory."""
    return (agents[start : start + _TOGETHER] for start in range(0, len(agents), _TOGETHER))


def in_order_of_play(lives: Mapping[K, Iterable[Tick]]) -> Iterator[tuple[K, Tick]]:
    """Together, since agents contend for claims."""
    return heapq.merge(*(zip(repeat(who), ticks) for who, ticks in lives.items()), key=lambda one: one[1].now or 0)


def _items(tick: Tick) -> int:
    own = [*tick.memory.values(), *(value for name, value in tick.inputs.items() if name not in tick.from_team)]
    return len(tick.asked) + sum(len(value) for value in own if type(value) in (list, dict))


class Survey:
    def __init__(self, progress: Callable[[int, int], object] = lambda done, total: None) -> None:
        self._progress, self._done, self._total, self._crowd = progress, 0, 0, 0
        self.errors: list[ReplayError] = []
        self.doubtful = 0

    def expect(self, agents: Collection[History]) -> None:
        self._crowd = len(agents)
        self._total += sum(len(agent.ticks) for agent in agents)

    def pages(self, agent: History, detail: Detail) -> Iterator[tuple[Replayer, Page, Any]]:
        """Each with a list of its ticks. Plain ones are for playing all agents together, so they may come lazily."""
        number = agent.ticks.start
        while (first := number) < agent.ticks.stop:
            try:
                replayer, page = agent.page_at(number)
                ticks = replayer.in_detail(detail).replay(agent.id, page)
            except ReplayError as error:
                self.errors.append(error.with_traceback(None))
                number = max(number + 1, error.ticks.stop)
            else:
                ticks = ticks[(start := number - page.first) : (stop := agent.ticks.stop - page.first)]
                self.doubtful += len([tick for tick in ticks if tick.doubt])
                number = max(number + 1, page.ticks.stop)
                is_costly = detail == "plain" and self._crowd > _TOGETHER and ticks and _items(ticks[-1]) > _LIGHT
                if is_costly and (again := replayer.in_detail(detail).again(agent.id, page)):
                    ticks.clear()
                    yield replayer, page, islice(again, start, stop)
                elif ticks:
                    yield replayer, page, ticks
            self._done += number - first
            self._progress(self._done, self._total)

    def outlines(self, agents: Iterable[H]) -> Iterator[tuple[H, list[OutlinedTick]]]:
        """A page at a time, in the order of play, so that what the agents share is decoded once."""
        lives = (zip(repeat(agent), (ticks for _, _, ticks in self.pages(agent, "outline"))) for agent in agents)
        return heapq.merge(*lives, key=lambda one: one[1][0].now or 0)

    @property
    def left_out(self) -> int:
        return sum(len(error.ticks) for error in self.errors)

    @property
    def caveat(self) -> str:
        """Empty if every tick is as it was played."""
        left_out = f"{counted(self.left_out, 'tick')} left out, since {self.errors[0]}" if self.errors else ""
        doubtful = self.doubtful and f"{counted(self.doubtful, 'tick')} of this older recording may have gone otherwise"
        return "; ".join(filter(None, [doubtful or "", left_out]))
