"""Smells, heat and the profile. Each goes through a whole recording, so it has a thread and a reader of its own."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Literal

from bt.debug.smells import Smell, find_smells
from bt.errors import NotFoundError
from bt.profiling import profile_recording
from bt.recording import Recording
from bt.replay.survey import Survey
from bt.review.pictures.picture import picture_of
from bt.review.pictures.recorded_overlay import Playback
from bt.review.web.model import Json, overlay_model
from bt.studio.watch.recorded import moment_of
from bt.text import counted, printable

Subject = Literal["smells", "heat", "own heat", "profile"]

_ANSWER_WITHIN = 0.03
_SMELLS_SHOWN, _COSTS_SHOWN = 20, 40
_PROFILE_SECONDS = 1


class _Job:
    future: Future[Json]

    def __init__(self) -> None:
        self.share, self.cancelled = 0.0, False

    def progress(self, done: int, total: int) -> None:
        if self.cancelled:
            raise CancelledError
        self.share = done / max(total, 1)


class Surveys:
    def __init__(self, path: Path) -> None:
        self.path, self._threads = path, ThreadPoolExecutor(4, "bt survey")
        self._jobs: dict[str, tuple[object, _Job]] = {}

    def ask(self, subject: Subject, tree: int, unit: str, again: bool) -> Json:
        key = None if subject == "smells" else (tree, subject == "own heat" and unit)
        return self.run(subject, key, again, partial(self._run, subject, tree, unit))

    def run(self, subject: str, key: object, again: bool, work: Callable[[Survey], Json]) -> Json:
        """The result, or how far it has got. Work on a subject starts afresh when its key changes."""
        former, job = self._jobs.get(subject, (None, None))
        if not job or again or former != key:
            self.cancel(subject)
            self._jobs[subject] = key, (job := _Job())
            job.future = self._threads.submit(work, Survey(job.progress))
        wait([job.future], _ANSWER_WITHIN)
        return {"result": job.future.result()} if job.future.done() else {"share": job.share}

    def cancel(self, subject: str) -> None:
        if subject in self._jobs:
            self._jobs.pop(subject)[1].cancelled = True

    def close(self) -> None:
        for _, job in self._jobs.values():
            job.cancelled = True
        self._threads.shutdown(cancel_futures=True)

    def _run(self, subject: Subject, tree: int, unit: str, survey: Survey) -> Json:
        recording = Recording(self.path)
        if subject == "smells":
            return _smells(recording, survey)
        if subject == "profile":
            return _profile(recording, tree, survey)
        agent = unit if subject == "own heat" else None
        playback = Playback(picture_of(recording.trees[tree]), recording, agent, survey=survey)
        return {"overlay": overlay_model(playback.whole_heat())}


def _smells(recording: Recording, survey: Survey) -> Json:
    """By the node to mend, so that one which many units share does not bury the rest."""
    groups: defaultdict[tuple[str, str, str], list[Smell]] = defaultdict(list)
    for smell in find_smells(recording, survey=survey):
        groups[smell.kind, recording.agents[smell.agent].tree(smell.tick).name, smell.node].append(smell)

    def row(smell: Smell) -> tuple[object, ...]:
        return smell.agent, smell.tick, moment_of(recording, smell.agent, smell.tick), printable(smell.text)

    found = [
        {
            "kind": kind,
            "tree": printable(tree),
            "node": node,
            "extent": f"{counted(len(smells), 'time')}, {counted(len({one.agent for one in smells}), 'unit')}",
            "worst": list(map(row, smells[:_SMELLS_SHOWN])),
            "more": len(smells[_SMELLS_SHOWN:]),
        }
        for (kind, tree, node), smells in groups.items()
    ]
    return {"groups": found, "caveat": survey.caveat}


def _profile(recording: Recording, tree: int, survey: Survey) -> Json:
    texts = [file.source.text for file in recording.trees[tree].files]
    for profile in profile_recording(recording, None, _PROFILE_SECONDS, survey):
        if [file.source.text for file in profile.definition.files] == texts:
            drawing = profile.drawing()
            assert drawing.overlay
            boxes = {box.node.place[:3]: box.id for box in drawing.picture.boxes if box.node}
            costs = [
                (
                    one.kind,
                    printable(one.name),
                    one.microseconds,
                    one.share,
                    boxes.get((one.file, one.line, one.column)),
                )
                for one in profile.costs[:_COSTS_SHOWN]
            ]
            advice = [printable(one.text) for one in profile.advice]
            return {"overlay": overlay_model(drawing.overlay), "costs": costs, "advice": advice}
    raise NotFoundError("this tree has no tick to profile")
