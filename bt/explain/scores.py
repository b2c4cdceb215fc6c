"""The table of a node's candidates in one tick."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from bt.explain.clauses import deciding_clauses
from bt.explain.values import equation, unfolded, worked_out
from bt.lowering.events import Held, PassedOver, Ranked
from bt.replay.tick import Reading
from bt.text import apart, as_name, brief, listing


@dataclass
class Row:
    """One candidate in a table of scores."""

    label: str
    score: Any = None
    text: str = ""
    """How the score was worked out, or the test that ruled the candidate out."""
    eligible: bool = True
    rank: int | None = None
    """Its place in the order tried, from 1; in a `pick`, only the winner has one."""
    details: list[str] = field(default_factory=list)
    """How the defines in `text` were worked out."""
    held: bool = False
    """Whether another agent's claim, or an earlier failure, came into it."""

    def __str__(self) -> str:
        label = self.label if self.eligible else f"{self.label} is ruled out"
        return f"{label}: {self.text}" if self.text else label

    @property
    def numbered(self) -> str:
        return f"{self.rank}. {self}" if self.rank else f"-  {self}"


@dataclass
class Scores:
    node: str
    rows: list[Row]
    lowest: bool = False

    def leading(self, most: int, ruled_out: int = 3) -> list[Row]:
        """The rows that a reader wants: ranked ones, the best of the others, and a few of those ruled out.

        Of these, any that another agent holds come first, as they are the ones that a reader wonders about.
        """
        ranked = sorted((row for row in self.rows if row.rank), key=lambda row: row.rank or 0)
        others = [row for row in self.rows if row.eligible and not row.rank]
        scored = [row for row in others if row.score is not None]
        with suppress(TypeError):  # scores that cannot be compared are what made the tick go wrong
            scored = sorted(scored, key=lambda row: row.score, reverse=not self.lowest)
        out = sorted((row for row in self.rows if not row.eligible), key=lambda row: not row.held)[:ruled_out]
        shown = [*ranked, *scored, *(row for row in others if row.score is None)][: most - min(len(out), most // 2)]
        return [*shown, *out][:most]

    def worded(self) -> "Scores":
        """A copy that is plain data."""
        rows = [Row(r.label, r.score, r.text, r.eligible, r.rank, [*r.details], r.held) for r in self.rows]
        return replace(self, rows=rows)

    def __reduce__(self) -> tuple[Any, ...]:
        """A row that is not yet worded holds on to the whole tree."""
        return Scores, (self.node, self.worded().rows, self.lowest)


class LazyRow(Row):
    """Put into words only when it is read, since a table may have thousands of rows of which a reader sees six."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.reading: Reading | None = None
        """Of its score, or of the test that ruled it out."""
        self._instead = ""
        self._holds: list[Held] = []

    def take(self, step: Reading | PassedOver | Held) -> None:
        if isinstance(step, Held):
            self.held = True
            self._holds.append(step)
        elif isinstance(step, PassedOver):
            self.eligible, self.held = False, True
            if step.text:
                self._instead, self._holds = step.text, []
        elif not _is_verdict(step):
            self.score, self.reading, self._instead, self._holds = step.value, step, "", []
        elif not step.value:
            self.eligible, self.reading, self._instead, self._holds = False, step, "", []

    @cached_property
    def text(self) -> str:  # type: ignore[override]
        return "; ".join(filter(None, [self._instead or self._reading_in_words(), *map(held_by, self._holds)]))

    @cached_property
    def details(self) -> list[str]:  # type: ignore[override]
        if not (reading := self.reading):
            return []
        return [*deciding_clauses(reading).details] if _is_verdict(reading) else unfolded(reading.term, reading.values)

    def _reading_in_words(self) -> str:
        if not (reading := self.reading):
            return ""
        return deciding_clauses(reading).text if _is_verdict(reading) else worked_out(reading)


def _is_verdict(reading: Reading) -> bool:
    return reading.is_test and reading.finished


def held_by(held: Held) -> str:
    return f"{as_name(held.key)} is held by {listing(map(str, held.holders))}"


def rank(table: Scores, ranked: Ranked, scored: dict[int, Reading]) -> None:
    table.lowest = ranked.lowest
    for place, index in enumerate(ranked.order, 1):
        table.rows[index].rank = place
    for index, (score, text) in (ranked.measures or {}).items():
        table.rows[index].score, table.rows[index].text = score, text
    scores = [reading.value for reading in scored.values()]
    if ranked.bonus:
        table.rows[ranked.bonus[0]].score += ranked.bonus[1]
        scores.append(table.rows[ranked.bonus[0]].score)
    results = apart(*scores)
    for (index, reading), result in zip(scored.items(), results, strict=False):
        if result != brief(reading.value) and not ranked.measures:  # only a tie may look like one
            table.rows[index].text = equation(reading.term, reading.values, reading.value, result)
    if ranked.bonus:
        table.rows[ranked.bonus[0]].text += f", plus stickiness {brief(ranked.bonus[1])} = {results[-1]}"
