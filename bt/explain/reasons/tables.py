"""Tables of scores, of a node's items or of its options."""

from bt.explain.scores import Scores
from bt.explain.steps import steps_of
from bt.language.definition import Node
from bt.replay.tick import Visit

_ROWS_SHOWN = 6


def ranks_each_tick(node: Node) -> bool:
    return node.kind.flow == "ranked" and node.kind.memory is False


def scores_of(visit: Visit) -> Scores | None:
    return next((step for step in steps_of(visit) if isinstance(step, Scores)), None)


def table(visit: Visit, asked: int | None = None) -> list[str]:
    """The leading rows, and always the one asked about. The first row's defines are unfolded, as are that row's."""
    if not (scores := scores_of(visit)):
        return []
    shown = scores.leading(_ROWS_SHOWN)
    wanted = shown[0] if asked is None else scores.rows[asked]
    shown += [] if any(row is wanted for row in shown) else [wanted]
    lines = []
    for row in shown:
        lines += [row.numbered, *(f"     {line}" for line in row.details if row is wanted or row is shown[0])]
    hidden = len(scores.rows) - len(shown)
    return [*lines, f"and {hidden} more"] if hidden else lines
