"""What ruled out each of the rungs that were tried before a node."""

from collections.abc import Iterator

from py_trees.common import Status

from bt.explain.reasons.context import CHOOSING, TickContext, best_known, has_failed, path_to, refusal
from bt.explain.reasons.failed import cause, verb
from bt.explain.reasons.tables import scores_of
from bt.explain.reasons.words import Reason, called, sentence, some
from bt.explain.steps import run_of
from bt.language.definition import Node
from bt.replay.tick import Visit

_OPTIONS_SHOWN = 4


def passed_over(context: TickContext, visit: Visit) -> list[Reason]:
    """A line for each, from the last tick in which it was tried."""
    now = context.tick.number
    if not (losers := [loser for step in path_to(visit) for loser in _tried_before(context, step)]):
        return []
    start, entry = context.start(visit)
    at_start = [other.node for step in path_to(entry) for other in _earlier_siblings(step)]
    dated = entry.started and entry is not visit and at_start == [loser.node for _, loser in losers]
    lines = [
        (_ruled_out(loser).after(f"At tick {number}, ") if dated or number != now else _ruled_out(loser)).text
        for number, loser in losers
    ]
    names = some(called(best_known(loser).node) for _, loser in losers)
    return [sentence(f"{f'at tick {start}, ' if dated else ''}its turn came after {names} had failed", None, lines)]


def _earlier_siblings(visit: Visit) -> list[Visit]:
    if not visit.parent or visit.parent.node.kind.flow not in CHOOSING:
        return []
    return [] if visit.node.held_by else visit.parent.children[: visit.parent.children.index(visit)]


def _tried_before(context: TickContext, visit: Visit) -> list[tuple[int, Visit]]:
    """A parent with memory tried some of them in earlier ticks."""
    if not visit.parent or visit.parent.node.kind.flow not in CHOOSING:
        return []
    found: dict[Node, tuple[int, Visit]] = {}
    for number, parent in run_of(context.history, visit.parent, context.tick.number):
        for child in reversed(_earlier_siblings(visit) if parent is visit.parent else parent.children):
            if child.status is Status.FAILURE and child.node is not visit.node:
                found.setdefault(child.node, (number, child))
        if parent.fresh or parent.node.kind.memory is False:
            break
    return list(reversed(found.values()))


def _ruled_out(visit: Visit) -> Reason:
    visit = best_known(visit)
    lead = f"{called(visit.node)} {verb(visit)}"
    ends = list(_dead_ends(visit))
    if len(ends) == 1:
        return sentence(_grounds(visit, lead, ends[0]))
    told = [_grounds(end, f"{_nearest_name(end, visit)} {verb(end)}", end) for end in ends[:_OPTIONS_SHOWN]]
    rest = [f"and {len(ends) - len(told)} more"] if len(ends) > len(told) else []
    return sentence(f"{lead}: {'; '.join(text[0].lower() + text[1:] for text in [*told, *rest])}")


def _dead_ends(visit: Visit) -> Iterator[Visit]:
    """The innermost failures that add up to this one."""
    losers = [child for child in visit.children if child.status is Status.FAILURE]
    if refusal(visit) or not has_failed(visit) or not losers:
        yield visit
    else:
        for loser in losers[-1:] if visit.node.kind.flow == "steps" else losers:
            yield from _dead_ends(loser)


def _nearest_name(end: Visit, top: Visit) -> str:
    below = path_to(end)[len(path_to(top)) :]
    return called(next((one.node for one in reversed(below) if one.node.name), end.node))


def _grounds(visit: Visit, lead: str, end: Visit) -> str:
    """Where every item was ruled out, the first stands for them."""
    text = cause(visit, lead, in_full=False)[0].text.removesuffix(".")
    scores = scores_of(end)
    if scores and scores.rows and not any(row.eligible for row in scores.rows):
        return f"{text} ({scores.leading(2)[0]})"
    return text
