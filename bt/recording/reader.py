"""Opens a recording. Only its indexes are loaded; ticks and turns are fetched when asked for."""

import os
from typing import Any

from bt.errors import NotFoundError
from bt.hints import offer
from bt.language.definition import Definition
from bt.matches.reports import Summary
from bt.matches.world import Cell, Piece
from bt.recording.agents import Contents, RecordedAgent
from bt.recording.frames import Frame, FrameReader, RecordingError
from bt.recording.items import Items
from bt.recording.layout import INDEX, MAPS, OPENING, PAGES, SHARED, TURNS, Index, Map, Opening, Turn
from bt.recording.lives import Life, note_on
from bt.recording.maps import map_at, whole_layers
from bt.recording.trees import RecordedTree
from bt.replay.page import RULES


class Recording:
    """A file written by `--record` or `start_recording`, finished or not."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._file = FrameReader(path)
        self._contents = Contents(self._file)
        self._numbered: list[RecordedAgent] = []
        self._lives: dict[str, list[RecordedAgent]] = {}
        self._unindexed: dict[bytes, list[Frame]] = {PAGES: [], TURNS: [], MAPS: [], SHARED: []}
        self._maps = Items(self._file, Map, frames_cached=24)
        self._terrains: list[list[str]] = []
        self.path = self._file.path
        self.about: dict[str, Any] = {}
        """Of a match: `match`, `world`, `seed` and `sides`."""
        self.terrain: list[str] | None = None
        self.agents: dict[str, RecordedAgent] = {}
        self.turns = Items(self._file, Turn)
        """A match's, in order. A game without a runner has none."""
        self.finished = False
        self.summary: Summary | None = None
        self.refresh()

    @property
    def trees(self) -> list[Definition]:
        """Every version of every tree, from the sources in the file."""
        return [tree.replayer.definition for tree in self._contents.trees]

    def refresh(self) -> bool:
        """Take up what the writer has added since. True if there was anything."""
        grown = False
        for frame in self._file.new_frames():
            if frame.kind == OPENING:
                opening: Opening = self._file.read(frame, Opening)
                self.about, self.terrain = opening.about, opening.terrain
                if opening.rules > RULES:
                    raise RecordingError(f"{self._file.name} was played by the rules of a newer release of bt")
            elif frame.kind == INDEX:
                try:
                    self._take_up(self._file.read(frame, Index))
                except (IndexError, ValueError):
                    raise self._file.damaged(frame.start, "an index does not fit the frames before it") from None
                grown = True
            elif frame.kind in self._unindexed:
                self._unindexed[frame.kind].append(frame)
        return grown

    def agent(self, name: str | int, tick: int | None = None) -> RecordedAgent:
        """The agent with that id or name. If several have had the id, the last to begin, of those that have `tick`."""
        name = str(name)
        if not (lives := self._lives.get(name) or [one for one in self.agents.values() if one.name == name]):
            hint = offer(name, self.agents, list(self.agents)[:5]) if self.agents else "it has none"
            raise NotFoundError(f"{self._file.name} has no agent '{name}'; {hint}")
        return max(reversed(lives), key=lambda life: (tick is not None and tick in life.ticks, bool(life.ticks)))

    def lives(self, id: str | int) -> list[RecordedAgent]:
        """The agents that have had that id, in the order in which they began."""
        return self._lives.get(str(id), [])

    def note(self, agent: RecordedAgent) -> str:
        """Words for which of the lives of its id it is; none if it is the only one."""
        return note_on(agent, self.lives(agent.id))

    @property
    def has_map(self) -> bool:
        return self.terrain is not None or bool(self._maps)

    def map_at(self, agent: RecordedAgent, tick: int) -> tuple[list[str], list[Piece]]:
        """The terrain and the pieces that a game without a runner had drawn by that tick."""
        drawn = self._drawn(agent, tick)
        return (
            (self._terrains[drawn.terrain], drawn.pieces) if drawn and drawn.terrain < len(self._terrains) else ([], [])
        )

    def layers_at(self, agent: RecordedAgent, tick: int) -> dict[str, list[Cell]]:
        """Likewise, the layers."""
        return whole_layers(drawn.layers, self._maps) if (drawn := self._drawn(agent, tick)) else {}

    def layers_in(self, turn: Turn) -> dict[str, list[Cell]]:
        return whole_layers(turn.layers, self.turns)

    def _drawn(self, agent: RecordedAgent, tick: int) -> Map | None:
        return map_at(self._maps, agent.earlier_maps, agent.time_of(agent.ticks.start), agent.time_of(tick))

    def _take_up(self, index: Index) -> None:
        names = index.slots if self._file.version > 1 else [None] * len(index.trees)
        self._contents.trees += [RecordedTree(*tree) for tree in zip(index.trees, names, strict=True)]
        closed = dict(index.closed)
        for entry in index.agents:
            name = given = str(entry.id)
            lives = self._lives.setdefault(given, [])
            if entry.restored and lives and 0 < entry.first == closed.get(lives[-1].number, lives[-1].closed_at):
                lives[-1].number, lives[-1].closed_at = len(self._numbered), None
                self._numbered.append(lives[-1])
                continue
            count = len(lives)
            while name in self.agents:
                name = f"{given}#{(count := count + 1)}"
            life = self.agents[name] = Life(self._contents, len(self._numbered), name, entry)
            self._numbered.append(life)
            lives.append(life)
            life.lives = lives
            if len(lives) == 2 and lives[0].name == given:  # the id alone now means the latest
                lives[0].name = f"{given}#1"
        for frame, (numbers, stops) in zip(self._unindexed[PAGES], index.pages, strict=True):
            for number, stop in zip(numbers, stops, strict=True):
                agent = self._numbered[number]
                agent.frames.append((frame, number))
                agent.stops.append(stop)
        self.turns.add(self._unindexed[TURNS], index.turns)
        self._maps.add(self._unindexed[MAPS], index.maps)
        self._contents.pieces.add(self._unindexed[SHARED], index.shared)
        self._terrains += index.terrains
        for number, stop in index.closed:
            self._numbered[number].closed_at = stop
        self._unindexed = {kind: [] for kind in self._unindexed}
        self.finished, self.summary = index.finished, index.summary
