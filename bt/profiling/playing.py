"""Playing a match, or a recording's ticks, on marked trees."""

import heapq
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from bt.engines.halting import Halter
from bt.language.definition import Definition
from bt.matches import Match, Setup
from bt.matches.reloading import FixedTree
from bt.matches.trees import TreeLoader
from bt.profiling.costs import TreeProfile, profiles
from bt.profiling.marking import MarkedTree, Sites
from bt.recording import RecordedAgent, Recording
from bt.replay.replayer import Replayer
from bt.replay.state import Aborted, ReplayState
from bt.replay.survey import Survey
from bt.replay.tick import Tick
from bt.runtime.tree import Tree
from bt.state.team import Team
from bt.worlds import find_world


def profile_match(setup: Setup, turns: int | None = None, seconds: float = 0) -> list[TreeProfile]:
    """Plays it, up to that many turns, again and again until the seconds have passed."""
    loader, world = _Loader(), find_world(setup)

    def play() -> None:
        with Match(setup, world, engine="fused", loader=loader) as match, loader.sites.running():
            match.play(turns)

    _repeat(play, seconds)
    return profiles(loader.sites)


def profile_recording(
    recording: Recording, turns: int | None = None, seconds: float = 0, survey: Survey | None = None
) -> list[TreeProfile]:
    """Likewise, with up to that many ticks of each agent. The game's code is not called: its answers are recorded."""
    sites, surveys = Sites(), iter([survey or Survey()])

    @cache
    def marked(replayer: Replayer) -> MarkedTree:
        tree = MarkedTree(replayer.definition, sites, replayer.builder)
        tree.watch.knows_sides = all(agent.side for agent in recording.agents.values())
        return tree

    def ticks_of(agent: RecordedAgent, survey: Survey) -> Iterator[tuple[Tick, str | None, MarkedTree, ReplayState]]:
        for replayer, page, ticks in survey.pages(agent, "plain"):
            state = replayer.in_detail("plain").start(agent.id, page)
            yield from ((tick, agent.side, marked(replayer), state) for tick in ticks if not tick.error)

    def play() -> None:
        sides, survey = defaultdict[str | None, _Side](_Side), next(surveys, None) or Survey()
        survey.expect(recording.agents.values())
        lives = [islice(ticks_of(agent, survey), turns) for agent in recording.agents.values()]
        with sites.running():
            for tick, side, tree, state in heapq.merge(*lives, key=lambda one: one[0].now or 0):
                sides[side].play(tick, tree, state)

    _repeat(play, seconds)
    return profiles(sites)


def _repeat(play: Callable[[], None], seconds: float) -> None:
    end = time.monotonic() + seconds
    play()
    while time.monotonic() < end:
        play()


class _Tree(Tree):
    def __init__(self, definition: Definition, sites: Sites) -> None:
        super().__init__(definition, "fused")
        marked = MarkedTree(definition, sites)
        self.program, self.inputs, self.halter = marked.program, marked.inputs, Halter(marked.program)
        self.fused = lambda agent, view, now, results: marked.tick(agent, view, now, results)


class _Loader(TreeLoader):
    def __init__(self) -> None:
        self.sites = Sites()
        self._trees: dict[tuple[str, str], FixedTree] = {}

    def load(self, tree: str, engine: str, constants: dict[str, Any]) -> FixedTree:
        if (key := (tree, repr(constants))) not in self._trees:
            self._trees[key] = FixedTree(_Tree(super().load(tree, engine, constants).tree.definition, self.sites))
        return self._trees[key]


class _Side:
    """Gives its agents what they had, with the inputs that the team saw coming from a team again."""

    def __init__(self) -> None:
        self._team = Team()
        self._seen: defaultdict[MarkedTree, dict[str, Any]] = defaultdict(dict)
        self._viewers: defaultdict[MarkedTree, Team] = defaultdict(Team)

    def play(self, tick: Tick, tree: MarkedTree, state: ReplayState) -> None:
        own, viewer = dict(tick.inputs), self._viewers[tree]
        if not (seen := {name: own.pop(name) for name in tick.from_team}).items() <= self._seen[tree].items():
            self._seen[tree] = seen
            viewer.see(seen)
        state.team, state.seen = self._team, viewer.view_for(tree.inputs)
        state.team.values.take_up(tick.team_found)
        state.forget()
        state.recall = state.often = (answer for _, _, answer in tick.asked)
        with suppress(Aborted):  # as a doubtful tick of an older recording may be
            tree.tick(state, own, tick.now, tick.results)
