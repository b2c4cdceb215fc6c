"""A recording's ticks, lined up with the picture of a tree that may have been edited since."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any

from bt.errors import Error, NotFoundError
from bt.language.definition import Definition, Node
from bt.recording import RecordedAgent, Recording
from bt.replay.outlines import MOST_OUTLINES, Outline, OutlinedTick
from bt.replay.replayer import Detail
from bt.replay.survey import Survey, in_groups
from bt.replay.tick import Tick
from bt.review.pictures.overlays import Overlay, heat, moment
from bt.review.pictures.pairing import pair
from bt.review.pictures.picture import Box, Picture, picture_of
from bt.scenarios.coverage import nodes_that_ran
from bt.scenarios.suite import spot_of
from bt.state.team import AgentId
from bt.text import counted, listing

_EDITED = " (recorded with other constants or nodes)"


class BoxCounts:
    """In how many ticks each box was tried, and in how many it ran."""

    def __init__(self) -> None:
        self.ticks = 0
        self.tried: Counter[Box] = Counter()
        self.ran: Counter[Box] = Counter()

    def update(self, other: "BoxCounts") -> None:
        self.ticks += other.ticks
        self.tried.update(other.tried)
        self.ran.update(other.ran)


class _Version:
    """One of the recording's trees."""

    def __init__(self, definition: Definition, picture: Picture) -> None:
        recorded = picture_of(definition)
        pairs = pair(recorded, picture)
        self.box_of: dict[Node, Box] = {node: pairs[box] for node, box in recorded.box_of.items() if box in pairs}
        self.known = set(pairs.values())
        self.share = len(pairs) / max(len(recorded.boxes), len(picture.boxes))
        self.same = (
            self.share == 1
            and recorded.glossary == picture.glossary
            and all((old.rows, old.number) == (new.rows, new.number) for old, new in pairs.items())
        )
        self.boxes = lru_cache(MOST_OUTLINES)(self._boxes)

    def _boxes(self, outline: Outline) -> tuple[set[Box], set[Box]]:
        """Those that were tried, and those that ran."""
        ran, nodes = nodes_that_ran(outline), [visit.node for visit in outline.visits if visit.node in self.box_of]
        return {self.box_of[node] for node in nodes}, {self.box_of[node] for node in nodes if spot_of(node) in ran}


class Playback:
    def __init__(
        self,
        picture: Picture,
        on: Recording | str | os.PathLike[str],
        agent: AgentId | None = None,
        tick: int | None = None,
        survey: Survey | None = None,
    ) -> None:
        """Of the agents that played this tree, or of the one that is named; for a `tick`, there must be only one."""
        self.recording = recording = on if isinstance(on, Recording) else Recording(on)
        self.picture, self.survey = picture, survey or Survey()
        named = [tree for tree in recording.trees if tree.name == picture.title]
        self._versions = {tree: _Version(tree, picture) for tree in named or recording.trees}
        self.trees = self._alike() or named
        played = [one for one in recording.agents.values() if one.ticks]
        self.agents = [one for one in played if one.tree() in self.trees or one.tree(one.ticks[0]) in self.trees]
        if not self.agents:
            names = listing(dict.fromkeys(one.tree().name for one in played))
            raise NotFoundError(f"no agent in the recording played {picture.title}; they played {names}")
        if agent is None and tick is not None:
            agent = self._only_id()
        if agent is not None:
            if (chosen := recording.agent(agent, tick)) not in self.agents:
                others = listing((f"'{one.name}'" for one in self.agents[:3]), "or")
                raise NotFoundError(f"{chosen.name} did not play {picture.title}; try {others}")
            self.agents = [chosen]
        self.survey.expect(self.agents)

    def _alike(self) -> list[Definition]:
        """A copy under another name is known by its nodes."""
        alike = [tree for tree, version in self._versions.items() if version.share >= 0.5]
        best = max(alike, key=lambda tree: self._versions[tree].share, default=None)
        return [tree for tree in alike if best and tree.name == best.name]

    def _only_id(self) -> AgentId:
        if len({one.id for one in self.agents}) > 1:
            names = listing((f"'{one.name}'" for one in self.agents[:3]), "or")
            raise Error(f"each agent counts its own ticks, so name one, such as {names}")
        return self.agents[0].id

    def ticks(self, agent: RecordedAgent, detail: Detail = "outline") -> Iterator[Any]:
        pages = self.survey.pages(agent, detail)
        return chain.from_iterable(ticks for replayer, _, ticks in pages if replayer.definition in self.trees)

    def count(self, tick: OutlinedTick, tally: BoxCounts, times: int = 1) -> None:
        tried, ran = self._versions[tick.definition].boxes(tick.outline)
        tally.ticks += times
        tally.tried.update(dict.fromkeys(tried, times))
        tally.ran.update(dict.fromkeys(ran, times))

    def heat(self, tally: BoxCounts, who: str = "") -> Overlay:
        who = who or (self.agents[0].name if len(self.agents) == 1 else counted(len(self.agents), "agent"))
        caption = f"Ticks run, of those tried: {who}, {counted(tally.ticks, 'tick')}"
        caption += self.survey.caveat and f" ({self.survey.caveat})"
        edited = not all(self._versions[tree].same for tree in self.trees)
        return heat(
            {box: tally.ran[box] for box in self._recorded}, tally.tried, caption + _EDITED * edited + self._note
        )

    def whole_heat(self) -> Overlay:
        tally, pages = BoxCounts(), chain.from_iterable(map(self.survey.outlines, in_groups(self.agents)))
        ticks = chain.from_iterable(ticks for _, ticks in pages if ticks[0].definition in self.trees)
        while some := list(islice(ticks, 2_000)):
            examples = {tick.outline: tick for tick in some}
            for outline, times in Counter([tick.outline for tick in some]).items():
                self.count(examples[outline], tally, times)
        return self.heat(tally)

    def box_of(self, tree: Definition) -> Callable[[Node], Box | None]:
        return self._versions[tree].box_of.get

    def remarks(self, tree: Definition) -> str:
        """To follow the caption of one of its ticks."""
        return ("" if self._versions[tree].same else _EDITED) + self._note

    def moment(self, tick: Tick) -> Overlay:
        overlay = moment(tick, self.box_of(tick.definition))
        overlay.caption += self.remarks(tick.definition) + (tick.doubt and f"; {tick.doubt}")
        return overlay

    @cached_property
    def _note(self) -> str:
        note = self.recording.note(self.agents[0]) if len(self.agents) == 1 else ""
        return note and f"; {note}"

    @cached_property
    def _recorded(self) -> list[Box]:
        """Of a node added since, nothing can be said."""
        return [box for box in self.picture.boxes if any(box in self._versions[one].known for one in self.trees)]
