"""Playing a moment again. Each replay of a match is a source of its own, named for the file and its number."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from bt.debug.comparing import Comparison
from bt.debug.live import LiveMatch
from bt.debug.rerun import Rerun
from bt.errors import Error, NotFoundError
from bt.matches.trees import FILES
from bt.review.web.model import Json
from bt.studio.features import route
from bt.studio.project import Project
from bt.studio.watch.recorded import first_changes, match_of
from bt.studio.watch.routes import At, Count, Watch
from bt.text import counted, crash

_ANSWER_WITHIN = 0.1
_DIFFERENCES_SHOWN = 300
_REPLAYS_IN_PLAY = 4
"""Older ones can still be watched and branched from, but their games are closed."""


@dataclass
class _Replay:
    number: int
    parent: int
    rerun: Rerun
    comparison: Comparison
    resources: ExitStack
    turns: Iterator[int]


class Replays(Watch):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._replays: dict[str, list[_Replay]] = {}
        """By file."""
        self._coming: dict[str, _Replay] = {}
        """Those that are still catching up, by the source that they branch from."""

    def forget(self, name: str) -> None:
        """A file's replays go with it."""
        if coming := self._coming.pop(name, None):
            coming.resources.close()
        for replay in self._replays.pop(name, []):
            self.forget(_source(name, replay.number))
        super().forget(name)

    @route
    def open(self, source: str, start: bool = False, seed: int | None = None) -> Json:
        file, _, number = source.partition("\n")
        if number and source not in self.viewers:
            raise NotFoundError("That replay is no longer open.")
        if "waiting" in (about := super().open(source, start, seed)):
            return about
        if not (viewer := self.viewers[source]).played:
            viewer.played = match_of(self.project, viewer.recording)
        replays = [
            {"number": one.number, "parent": one.parent, "turn": one.rerun.turn} for one in self._replays.get(file, [])
        ]
        return about | {"playable": bool(viewer.played and viewer.played.repeatable), "replays": replays}

    @route
    def again(self, at: At, begin: bool, tree: str = "") -> Json:
        """Until the answer has a `result`, ask again without `begin`. A tree is for the unit's role on its side."""
        try:
            if begin:
                self.give_up(at)
                self._coming[at.source] = self._begin(at, tree)
            return self._catch_up(at.source)
        except Exception as error:  # a game's own world may raise anything
            self.give_up(at)
            if isinstance(error, Error | OSError):
                raise
            raise Error(f"The match could not be played again: {crash(error)}") from error

    @route
    def give_up(self, at: At) -> None:
        if coming := self._coming.pop(at.source, None):
            coming.resources.close()
        if viewer := self.viewers.get(at.source):
            viewer.surveys.cancel("changes")

    @route
    def compare(self, at: At, number: Count, track: Count = 0) -> Json:
        """A replay and its parent, one of which is shown. `track` is the first turn of the unit's track there."""
        file = at.source.partition("\n")[0]
        if not 0 < number <= len(replays := self._replays.get(file, [])):
            raise NotFoundError("That replay is no longer open.")
        comparison = (replay := replays[number - 1]).comparison
        old, new = (self.viewers[_source(file, one)] for one in (replay.parent, number))
        behind = _keep_up(comparison, old.player.live)
        other = old if self.viewers.get(at.source) is new else new
        unit = other.recording.agents.get(at.unit)
        found, start, last = list(comparison.differences.values()), comparison.start, comparison.stop - 1
        who = f"{len(found):,} units decide" if len(found) > 1 else f"{'One' if found else 'No'} unit decides"
        notes = [
            f"Turns {start} to {last} compared." if last >= start else "",
            "" if replay.rerun.news.changed else "No tree had been edited.",
            "The old timeline ends there." if comparison.waits_for_old and not behind else "",
            _ending(comparison),
        ]
        return {
            "words": f"{who} differently.",
            "note": " ".join(filter(None, notes)),
            "behind": behind,
            "differences": found[:_DIFFERENCES_SHOWN],
            "units": [(one.unit, one.direct) for one in found],
            "spans": other.spans(unit, track) if unit else [],
        }

    @route
    def would_change(self, at: At, begin: bool, instead: dict[str, str] | None = None) -> Json:
        """For a recording that cannot be played again. Until the answer has a `result`, ask again without `begin`.

        `instead` has the files to try in place of those that were played.
        """
        surveys = self.viewer(at).surveys
        return surveys.run("changes", None, begin, partial(first_changes, self.project, surveys.path, instead or {}))

    def _begin(self, at: At, tree: str) -> _Replay:
        if not (played := (viewer := self.viewer(at)).played):
            raise Error("This recording is not of one of the project's matches.")
        turn, unit, setup = viewer.session.moment, viewer.session.unit, played.setup
        if tree:
            side, path = setup.sides[unit.side], str(self.project.path(tree))
            role, declared = side.roles[unit.role], FILES.constants(path)
            role = replace(role, tree=path, constants={k: v for k, v in role.constants.items() if k in declared})
            setup = setup.seated({**setup.sides, unit.side: replace(side, roles={**side.roles, unit.role: role})})
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="bt-studio-")))
            stack.callback((rerun := Rerun(played, turn, folder, setup)).close)
            comparison = Comparison(played.recording, rerun.played.recording, turn)
            parent = int(at.source.partition("\n")[2] or 0)
            return _Replay(0, parent, rerun, comparison, stack.pop_all(), rerun.catch_up())

    def _catch_up(self, source: str) -> Json:
        if not (replay := self._coming.get(source)):
            raise NotFoundError("That replay was given up.")
        rerun, deadline = replay.rerun, time.monotonic() + _ANSWER_WITHIN
        for turn in replay.turns:
            if time.monotonic() > deadline:
                return {"share": (turn - rerun.start) / (rerun.turn - rerun.start)}
        rerun.live.step()
        rerun.live.recording.refresh()
        replays = self._replays.setdefault(file := source.partition("\n")[0], [])
        replay.number = len(replays) + 1
        self.show(_source(file, replay.number), rerun.live, replay.resources).played = rerun.played
        replays.append(self._coming.pop(source))
        for earlier in replays[:-_REPLAYS_IN_PLAY]:
            if earlier.number != replay.parent:
                earlier.rerun.close()
        if old := self.viewers[source].player.live:
            old.frozen = True
        return {"result": {"number": replay.number, "turn": rerun.turn}}


def _source(file: str, number: int) -> str:
    """No file's name has a line break."""
    return f"{file}\n{number}" if number else file


def _keep_up(comparison: Comparison, old: LiveMatch | None) -> bool:
    """Play the old timeline on with its old trees, and compare, for a while. True if there is more to do."""

    def lags() -> bool:
        return bool(old and not old.over and comparison.waits_for_old)

    deadline = time.monotonic() + _ANSWER_WITHIN / 2
    while old and lags() and time.monotonic() < deadline:
        with suppress(Error):  # it is then over, and so is the comparison
            old.step()
        comparison.old.refresh()
    comparison.update(32)
    return comparison.behind or lags()


def _ending(comparison: Comparison) -> str:
    if not ((old := comparison.old.summary) and (new := comparison.new.summary)):
        return ""
    was, now = (f"{one.winner or 'nobody'} had won after {counted(one.ticks, 'turn')}" for one in (old, new))
    return f"Before, {was}; now, {now}."
