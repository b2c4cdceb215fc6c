"""The recent ticks that an agent keeps."""

from bisect import bisect_right

from bt.plan import Command
from bt.replay.history import History
from bt.replay.page import MOST_PAGE_TICKS, Page
from bt.replay.replayer import Replayer
from bt.runtime.compiled import CompiledTree
from bt.state.agent_state import AgentState, Tape

_PAGE_TICKS = 32
_TOGETHER = 16
"""So many neighbours turn their pages in one frame: the code is much quicker once it is in the processor's cache."""
_STRIDE = 37
"""It shares no factor with a page's length, so the groups spread over all its frames."""


class RecentPages:
    """Enough pages to hold an agent's last `keep` ticks."""

    __slots__ = ("earlier_trees", "halted", "keep", "pages")

    def __init__(self, keep: int) -> None:
        self.keep, self.halted = keep, False
        self.pages: tuple[Page, ...] = ()
        self.earlier_trees: tuple[tuple[int, CompiledTree], ...] = ()
        """Those that reloads have replaced, each with the tick after its last."""

    def turn(self, agent: AgentState, tree: CompiledTree, issued: list[Command], cancelled: list[Command]) -> Page:
        """Start a page at the agent's next tick, and that tick's plan with what the agent owes."""
        tick, pages = agent.next_tick, self.pages
        # A snapshot costs as much as several ticks. Where ticks keep little, there can be more of them to a page.
        length = MOST_PAGE_TICKS if tree.keeps_little else _PAGE_TICKS
        if pages:
            last, agent.page_due = pages[-1], tick + length
            last.stop = tick
            if agent.answers is last.answers and not agent.answers:
                last.answers = ()  # the list can serve again; a new one would be work for the collector
            else:
                agent.answers = []
            while pages and pages[0].stop <= tick + 1 - self.keep:  # type: ignore[operator]
                pages = pages[1:]
        else:
            # A crowd made together would all turn their pages in the same frame, so first pages differ in length.
            agent.answers, agent.page_due = [], tick + length - next(tree.started) // _TOGETHER * _STRIDE % length
        agent.tape = Tape()
        for slot in tree.program.team.values():  # each tick takes these afresh
            agent.kept[slot.index] = None
        progress, kept = tuple(agent.progress), tuple(agent.kept)
        counts = tick, agent.seed, agent.draws, agent.last_command
        page = Page(*counts, progress, kept, *agent.owed, agent.tape, agent.answers)  # type: ignore[arg-type]
        page.halted, self.halted = self.halted, False
        self.pages, agent.owed = (*pages, page), ((), ())
        issued += page.issued
        cancelled += page.cancelled
        return page

    def retire(self, tree: CompiledTree, stop: int) -> None:
        """Keep a replaced tree for as long as its ticks are kept."""
        self.earlier_trees = tuple(pair for pair in (*self.earlier_trees, (stop, tree)) if pair[0] > stop - self.keep)


class RecentHistory(History):
    """An agent's recent ticks as they stand now; later ones do not change it."""

    def __init__(self, agent: AgentState, tree: CompiledTree, recent: RecentPages) -> None:
        super().__init__(agent.id)
        stop, self._pages = agent.next_tick, recent.pages
        self._ticks = range(max(stop - recent.keep, self._pages[0].first) if self._pages else stop, stop)
        self._trees = (*recent.earlier_trees, (stop, tree))

    @property
    def ticks(self) -> range:
        return self._ticks

    def page_at(self, tick: int) -> tuple[Replayer, Page]:
        page = self._pages[bisect_right(self._pages, tick, key=lambda page: page.first) - 1]
        tree = next(tree for stop, tree in self._trees if tick < stop)
        return tree.replayer, page.up_to(self._ticks.stop)
