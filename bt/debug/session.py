"""Where the debugger is looking: at which moment, and at which unit."""

from bt.debug.timeline import TickTimeline, Timeline, TurnTimeline
from bt.errors import NotFoundError
from bt.explain.branches import caption_of, is_change
from bt.matches import Piece
from bt.matches.world import Cell
from bt.recording import RecordedAgent, Recording, Turn
from bt.replay.history import CachedHistory
from bt.replay.tick import Tick

_CAPTIONS_REMEMBERED = 50_000


class Session:
    """It starts at the first moment, with the first unit selected."""

    timeline: Timeline

    def __init__(self, recording: Recording) -> None:
        first = next((agent for agent in recording.agents.values() if agent.ticks), None)
        if not first:
            raise NotFoundError(f"no agent has had a tick in {recording.path.name}, so there is nothing to show")
        if not recording.turns:  # its own ticks are the timeline, so take the life that went on
            first = recording.agent(first.id)
        self.recording, self.unit, self.history = recording, first, CachedHistory(first)
        self.timeline = TurnTimeline(recording) if recording.turns else TickTimeline(first)
        self.moment = 0
        self._captions: dict[tuple[RecordedAgent, int], str] = {}
        self._listed: tuple[object, list[RecordedAgent]] = None, []
        self.select(first, first.ticks.start)

    @property
    def at_end(self) -> bool:
        return self.moment == self.timeline.moments[-1]

    @property
    def turn(self) -> Turn | None:
        return self.timeline.turn(self.moment)

    @property
    def map(self) -> tuple[list[str], list[Piece]]:
        """The terrain, and what stands on it."""
        if turn := self.turn:
            return self.recording.terrain or [], turn.pieces
        return self.recording.map_at(self.unit, self.moment)

    @property
    def layers(self) -> dict[str, list[Cell]]:
        if turn := self.turn:
            return self.recording.layers_in(turn)
        return self.recording.layers_at(self.unit, self.moment)

    @property
    def refused(self) -> dict[int, str]:
        """Why the runner turned down commands of the selected unit in this turn, by their ids."""
        rejected = self.turn.rejected if self.turn else []
        return {one.command.id: one.reason for one in rejected if one.actor == self.unit.id}

    @property
    def present(self) -> bool:
        return self.timeline.has(self.unit, self.moment)

    @property
    def tick(self) -> Tick:
        """The selected unit's latest tick or, before it exists, its first."""
        number = self.timeline.tick_of(self.unit, self.moment)
        return self.history.tick(self.unit.ticks.start if number is None else number)

    @property
    def previous_tick(self) -> Tick | None:
        return self.history.before(self.tick.number)

    def go(self, moment: int) -> None:
        """To that moment, or the nearest."""
        moments = self.timeline.moments
        self.moment = min(max(moment, moments[0]), moments[-1])

    def select(self, unit: RecordedAgent, tick: int | None = None) -> None:
        """Look at that tick of the unit; by default at this moment, or the nearest in which it is there."""
        if tick is not None:
            tick = unit.resolve(tick)
        elif isinstance(self.timeline, TickTimeline) or not self.timeline.has(unit, self.moment):
            tick = self.timeline.tick_of(unit, self.moment) or unit.resolve(unit.ticks.start)
        if unit is not self.unit:
            self.unit, self.history = unit, CachedHistory(unit)
        if isinstance(self.timeline, TickTimeline):
            self.timeline = TickTimeline(unit)
        if tick is not None:
            self.go(self.timeline.moment_of(unit, tick))

    def unit_with(self, id: str) -> RecordedAgent | None:
        """The agent that has that id at this moment, or else the last that had it."""
        lives = [one for one in reversed(self.recording.lives(id)) if one.ticks]
        return max(lives, key=lambda one: self.timeline.has(one, self.moment), default=None)

    def units(self, search: str = "") -> list[RecordedAgent]:
        """Those that are there now or, in a search, all whose name, side and role hold its words."""
        if self._listed[0] != (wanted := (search, self.moment, self.timeline.moments, len(self.recording.agents))):
            self._listed = wanted, self._list(search)
        return self._listed[1]

    def _list(self, search: str) -> list[RecordedAgent]:
        agents, words = self.recording.agents.values(), search.casefold().split()
        if not words:
            found = [one for one in agents if self.timeline.has(one, self.moment)]
        else:
            found = [one for one in agents if one.ticks and _fits(f"{one.name} {one.side} {one.role}", words)]
        sides = {side: rank for rank, side in enumerate(dict.fromkeys(one.side for one in agents))}
        roles = {role: rank for rank, role in enumerate(dict.fromkeys(one.role for one in agents))}
        exact = search.casefold().strip()
        return sorted(found, key=lambda one: (one.name.casefold() != exact, sides[one.side], roles[one.role]))

    def caption(self, unit: RecordedAgent, moment: int | None = None) -> str:
        """What a unit is doing at that moment, by default this one, in a few words."""
        moment = self.moment if moment is None else moment
        number = self.timeline.tick_of(unit, moment)
        if number is None or not self.timeline.has(unit, moment):
            return "(not yet)" if number is None else "(gone)"
        if (unit, number) not in self._captions:
            if len(self._captions) > _CAPTIONS_REMEMBERED:
                self._captions.clear()
            replayer, page = unit.page_at(number)
            for tick in replayer.in_detail("outline").replay(unit.id, page):
                if (unit, tick.number) not in self._captions:  # a page that grows is replayed at each turn
                    self._captions[unit, tick.number] = caption_of(tick)
        return self._captions[unit, number]

    def changed_branch(self) -> bool:
        """Whether the selected unit took up something else, or gave a new command, at this very moment."""
        tick, before = self.tick, self.previous_tick
        if self.timeline.moment_of(self.unit, tick.number) != self.moment:
            return False
        return is_change(tick, before)


def _fits(text: str, words: list[str]) -> bool:
    return all(word in text.casefold() for word in words)
