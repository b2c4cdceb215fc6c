"""Two timelines of one match, side by side: where each unit first decides differently."""

from collections.abc import Iterator
from dataclasses import dataclass

from bt.debug.timeline import TurnTimeline
from bt.explain.steps import doing, plan_in_words
from bt.language.definition import Definition
from bt.recording import RecordedAgent, Recording
from bt.replay.tick import Tick
from bt.review.diffs.decisions import cause

Ticks = dict[int, Tick]
"""By turn."""


@dataclass
class Difference:
    unit: str
    turn: int
    old: str
    new: str
    because: list[str]
    """The last test that came out differently, in each timeline."""
    direct: bool
    """It saw the same in both, so its own tree decided otherwise. If not, the difference has reached it from others."""


class Comparison:
    """It keeps up with timelines that are still being played."""

    def __init__(self, old: Recording, new: Recording, start: int) -> None:
        self.old, self.new, self.start = old, new, start
        self.stop = start
        """The first turn that has not been compared."""
        self.differences: dict[str, Difference] = {}
        """By unit, the earliest first."""

    @property
    def behind(self) -> bool:
        return self.stop < self._shared_stop()

    @property
    def waits_for_old(self) -> bool:
        return _stop(self.old) < _stop(self.new)

    def update(self, most: int = 64) -> None:
        """Compare up to so many more turns."""
        turns, found = range(self.stop, max(self.stop, min(self._shared_stop(), self.stop + most))), []
        for unit in _units(self.old, self.new) if turns else ():
            if unit not in self.differences:
                old, new = _ticks(self.old, unit, turns), _ticks(self.new, unit, turns)
                differing = (turn for turn in turns if _decision(old.get(turn)) != _decision(new.get(turn)))
                if (turn := next(differing, None)) is not None:
                    found.append(self._difference(unit, turn))
        self.differences |= {one.unit: one for one in sorted(found, key=lambda one: (one.turn, not one.direct))}
        self.stop = turns.stop

    def _shared_stop(self) -> int:
        return min(_stop(self.old), _stop(self.new))

    def _difference(self, unit: str, turn: int) -> Difference:
        was, now = (next(_numbers(one, unit, range(turn, turn + 1)), None) for one in (self.old, self.new))
        old, new = (found and found[0].tick(found[1][0]) for found in (was, now))
        if not (was and now and old and new):
            return Difference(unit, turn, _words(old), _words(new), [], direct=False)
        same_view = all(new.inputs.get(name, value) == value for name, value in old.inputs.items())
        direct = same_view and old.results == new.results and not is_same(old.definition, new.definition)
        because = cause(was[0].report(old.number), now[0].report(new.number))
        return Difference(unit, turn, _words(old), _words(new), because, direct)


def is_same(old: Definition, new: Definition) -> bool:
    """Whatever their files are called, which depends on the folder that a game was started from."""
    was, now = ([file.source.text for file in tree.files] for tree in (old, new))
    return was == now and old.overrides == new.overrides


def first_difference(old: Recording, new: Recording, turns: range) -> str:
    """In words; nothing if all that was seen and done in these turns is the same."""
    found = []
    for unit in _units(old, new):
        was, now = _ticks(old, unit, turns), _ticks(new, unit, turns)
        for turn in turns:
            if _seen(was.get(turn)) != _seen(now.get(turn)):
                found.append((turn, f"{unit} saw something else in turn {turn}"))
            elif _decision(was.get(turn)) != _decision(now.get(turn)):
                found.append((turn, f"{unit} decided differently in turn {turn}"))
    for turn in turns:
        if TurnTimeline(old).turn(turn).pieces != TurnTimeline(new).turn(turn).pieces:
            found.append((turn, f"the map was different in turn {turn}"))
    return min(found, key=lambda entry: entry[0], default=(0, ""))[1]


def _stop(recording: Recording) -> int:
    return TurnTimeline(recording).moments.stop if recording.turns else 0


def _units(*recordings: Recording) -> list[str]:
    return list(dict.fromkeys(str(agent.id) for recording in recordings for agent in recording.agents.values()))


def _numbers(recording: Recording, unit: str, turns: range) -> Iterator[tuple[RecordedAgent, range]]:
    """Each of the unit's lives, with its ticks in these turns."""
    for agent in recording.lives(unit):
        before, last = agent.tick_in(turns.start - 1), agent.tick_in(turns.stop - 1)
        if last is not None and last != before:
            yield agent, range(agent.ticks.start if before is None else before + 1, last + 1)


def _ticks(recording: Recording, unit: str, turns: range) -> Ticks:
    ticks: Ticks = {}
    for agent, numbers in _numbers(recording, unit, turns):
        while numbers:
            replayer, page = agent.page_at(numbers[0])
            replayed = replayer.in_detail("outline").replay(agent.id, page)
            ticks |= {agent.turn_of(tick.number): tick for tick in replayed if tick.number in numbers}
            numbers = range(page.ticks.stop, numbers.stop)
    return ticks


def _seen(tick: Tick | None) -> object:
    return tick and (tick.now, tick.inputs, tick.results)


def _decision(tick: Tick | None) -> object:
    """What reaches the game. A command's id may differ without its mattering."""
    if not tick:
        return None
    issued, cancelled = ([(one.name, one.args) for one in some] for some in (tick.plan.commands, tick.plan.cancelled))
    return issued, cancelled, bool(tick.error)


def _words(tick: Tick | None) -> str:
    if not tick:
        return "not there"
    if tick.error:
        return f"error: {tick.error}"
    issued, cancelled = plan_in_words(tick.plan.commands, tick.plan.cancelled)
    deeds = [*(f"cancels {one}" for one in cancelled), *(f"issues {one}" for one in issued)]
    return f"{doing(tick)}: {', '.join(deeds) or 'no new command'}"
