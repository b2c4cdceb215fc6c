"""What can be laid over a picture: how often each node ran, or one tick."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from py_trees.common import Status

from bt.explain.scores import Scores
from bt.explain.steps import Note, Test, plan_in_words, steps_of, when
from bt.language.definition import Node
from bt.replay.tick import Tick, Visit
from bt.review.pictures.palette import TONES, Tone
from bt.review.pictures.picture import Box, Picture
from bt.review.pictures.rows import Row
from bt.text import brief, counted, shorten, show

STATUS_TONES: dict[Status, Tone] = {
    Status.RUNNING: "running",
    Status.SUCCESS: "succeeded",
    Status.FAILURE: "failed",
    Status.INVALID: "halted",
}
_WARMTH: tuple[Tone, ...] = ("rare", "often", "hot")
_SCORES_SHOWN, _NOTES_SHOWN = 3, 12


class Mark(NamedTuple):
    tone: Tone
    badge: str = ""
    rows: tuple[Row, ...] | None = None
    """To draw in place of the box's own."""


@dataclass
class Overlay:
    caption: str = ""
    marks: dict[int, Mark] = field(default_factory=dict)
    """By the id of a box."""
    facts: list[Row] = field(default_factory=list)
    facts_title: str = ""
    otherwise: Mark | None = None
    """For the boxes that have no mark."""

    def mark(self, box: Box) -> Mark | None:
        return self.marks.get(box.id, self.otherwise if box.node else None)

    def rows(self, box: Box) -> tuple[Row, ...]:
        mark = self.mark(box)
        return mark.rows if mark and mark.rows else tuple(box.rows)

    @property
    def tones(self) -> list[Tone]:
        used = {mark.tone for mark in (*self.marks.values(), self.otherwise) if mark}
        return [tone for tone in TONES if tone in used]


def side_notes(picture: Picture, overlay: Overlay) -> dict[str, list[Row]]:
    """The lists that stand beside the tree, by title."""
    notes = [Row("words", "about", picture.about)] if picture.about else []
    lists = {overlay.facts_title: overlay.facts, "Definitions": picture.glossary, "Notes": notes + picture.kinds}
    return {title: rows for title, rows in lists.items() if rows}


def heat(ran: Mapping[Box, int], tried: Mapping[Box, int], caption: str) -> Overlay:
    scale = math.log(max(ran.values(), default=0) + 2)
    marks = {}
    for box, count in ran.items():
        if count:
            tone = _WARMTH[int(len(_WARMTH) * math.log(count) / scale)]
            marks[box.id] = Mark(tone, f"{count:,} of {tried[box]:,}" if tried.get(box, 0) > count else f"{count:,}")
        else:
            marks[box.id] = Mark("never", f"0 of {tried[box]:,}" if tried.get(box) else "never ran")
    return Overlay(caption, marks)


def moment(tick: Tick, box_of: Callable[[Node], Box | None]) -> Overlay:
    """The statuses and values of one tick. A subtree used several times shows the last use that did not fail."""
    statuses = tick.statuses
    visits = {visit.node: visit for visit in tick.visits}
    marks = {}
    for node in sorted(statuses, key=lambda node: (statuses[node] is not Status.FAILURE, node.index)):
        if box := box_of(node):
            tone = STATUS_TONES[statuses[node]]
            badge = "error" if tick.error and node in visits and tone == "halted" else tone
            marks[box.id] = Mark(tone, badge, with_steps(box, visits[node]) if node in visits else None)
    return Overlay(f"{tick.agent}, {when(tick.number, tick.now)}", marks, list(_facts(tick)), "This tick", Mark("idle"))


def with_steps(box: Box, visit: Visit) -> tuple[Row, ...]:
    """The box's rows, each test in its own row's place and each value under its own, then whatever else happened."""
    rows, extra = {place: [row] for place, row in enumerate(box.rows)}, []
    tests = {row.key: place for place, row in enumerate(box.rows) if row.role == "test"}
    assignments = {f"{row.key} {row.text.partition(' = ')[0]}": place for place, row in enumerate(box.rows)}
    for step in steps_of(visit):
        if isinstance(step, Test):
            outcome = [Row("passed" if step.passed else "failed", step.key, step.text)]
            outcome += [Row("detail", "", text) for text in step.unfolded]
            if step.key in tests:
                rows[tests[step.key]] = outcome
            else:
                extra += outcome
        elif isinstance(step, Scores):
            leading = step.leading(_SCORES_SHOWN)
            shown = [row for row in leading if row.eligible] or leading[:1]
            chosen = _chosen(visit, step)
            extra += [Row("detail", "chose" if row.rank == chosen else "", str(row)) for row in shown]
        elif isinstance(step, Note):
            label, _, value = step.text.partition(": ")
            if step.sort == "value" and label in assignments:
                rows[assignments[label]][1:] = [Row("detail", "", value)]
            else:
                extra.append(Row("detail", "", step.text))
    if (surplus := len(extra) - _NOTES_SHOWN) > 0:
        extra[_NOTES_SHOWN:] = [Row("detail", "", f"and {surplus} more")]
    return (*(row for group in rows.values() for row in group), *extra)


def _chosen(visit: Visit, scores: Scores) -> int | None:
    """The rank of the row that it took, or 0. An option that failed gave way to the next."""
    if visit.node.kind.flow != "ranked":
        return 1
    taken = [child.node for child in visit.children if child.status is not Status.FAILURE and not child.node.held_by]
    return scores.rows[visit.node.children.index(taken[-1])].rank if taken else 0


def _facts(tick: Tick) -> Iterator[Row]:
    if tick.error:
        yield Row("failed", "error", tick.error)
    if tick.plan.says:
        yield Row("words", "says", tick.plan.says)
    issued, cancelled = plan_in_words(tick.plan.commands, tick.plan.cancelled)
    yield from (Row("action", "issues", command) for command in issued)
    yield from (Row("old", "cancels", command) for command in cancelled)
    for values in (tick.inputs, tick.memory, tick.team):
        yield from (Row("detail", name, _value(value)) for name, value in values.items())


def _value(value: object) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return counted(len(value), "item")
    return brief(value) if isinstance(value, float) else shorten(show(value, most=24), 400)
