"""Tables of scores, of a node's items or of its options."""

from itertools import pairwise

from bt.explain.reasons.words import grounds
from bt.explain.steps import Row, Scores, steps_of
from bt.explain.values import unfolded
from bt.lowering.events import Candidate, Held, Ranked
from bt.record.tick import Reading, Visit

_ROWS_SHOWN = 6


def scores_of(visit: Visit) -> Scores | None:
    return next((step for step in steps_of(visit) if isinstance(step, Scores)), None)


def table(visit: Visit, asked: int | None = None) -> list[str]:
    """The leading rows, and always the one asked about. The first row's defines are unfolded, as are that row's."""
    if not (scores := scores_of(visit)):
        return []
    readings = {id(row): reading for row, reading in zip(scores.rows, _last_readings(visit), strict=False)}
    wanted = None if asked is None else scores.rows[asked]
    # Those ruled out get some of the room, and first those that another agent holds: "why not that one?"
    held = {step for step, after in pairwise(visit.steps) if isinstance(step, Reading) and isinstance(after, Held)}
    out = sorted((row for row in scores.rows if not row.eligible), key=lambda row: readings[id(row)] not in held)
    shown = [row for row in scores.leading(_ROWS_SHOWN - min(len(out), _ROWS_SHOWN // 2)) if row.eligible]
    shown += out[: _ROWS_SHOWN - len(shown)]
    shown += [wanted] if wanted and not any(row is wanted for row in shown) else []
    lines = [line for row in shown for line in _lines(visit, row, readings[id(row)], row is wanted or row is shown[0])]
    return lines + [f"and {len(scores.rows) - len(shown)} more"] * (len(shown) < len(scores.rows))


def _lines(visit: Visit, row: Row, reading: Reading | None, in_full: bool) -> list[str]:
    if reading and reading.is_test and not reading.value:
        against = grounds(visit, reading)
        head, inside = f"-  {row.label} is ruled out: {against.text}", against.details
    else:
        head = f"{row.rank}. {row}" if row.rank else f"-  {row}"
        inside = unfolded(reading.term, reading.values) if reading and not reading.is_test else []
    return [head, *(f"     {line}" for line in inside if in_full)]


def _last_readings(visit: Visit) -> list[Reading | None]:
    """For each candidate, the reading that scored it or ruled it out."""
    found: list[Reading | None] = []
    for step in visit.steps:
        if isinstance(step, Candidate):
            found.append(None)
        elif isinstance(step, Ranked):
            break
        elif found and isinstance(step, Reading) and step.key != "stickiness":
            found[-1] = step
    return found
