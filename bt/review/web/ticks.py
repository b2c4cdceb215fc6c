"""A tick as JSON. `static/watch/visits.js` describes the result."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from py_trees.common import Status

from bt.explain.blackboard import ITEMS_SHOWN, Value, commands_in, scores_in, sent_in, values_of
from bt.explain.reasons import Reason, TickContext
from bt.explain.scores import Scores
from bt.explain.steps import attempt_in_words, when
from bt.language.definition import Node
from bt.lowering.events import Attempt
from bt.replay.tick import Visit
from bt.review.pictures.overlays import STATUS_TONES, with_steps
from bt.review.pictures.picture import Box
from bt.review.web.model import Json, rows_model
from bt.text import brief, printable

BoxOf = Callable[[Node], Box | None]
IsOpen = Callable[[str, Value], bool]
"""Whether to give the parts of the value that has this key."""


def tick_model(
    context: TickContext,
    box_of: BoxOf,
    is_open: IsOpen,
    refused: Mapping[int, str] = {},
    most_scores: int = ITEMS_SHOWN,
) -> Json:
    tick, before = context.tick, context.history.before(context.tick.number)
    sent = [("sends", text) for text in sent_in(tick)]
    return {
        "number": tick.number,
        "when": when(tick.number, tick.now),
        "doing": [] if tick.plan.status is Status.FAILURE else [printable(node.label) for node in tick.doing],
        "says": printable(tick.plan.says),
        "error": printable(tick.error or ""),
        "doubt": tick.doubt,
        "visits": _visits(context, box_of),
        "active": tick.visits.index(tick.path[-1]) if tick.visits else None,
        "commands": [(verb, printable(text)) for verb, text in (*commands_in(tick, before, refused), *sent)],
        "values": {title: _parts(title, one, is_open) for title, one in values_of(tick, before).items() if one.size},
        "scores": [_scores(tick.visits.index(visit), table, most_scores) for visit, table in scores_in(tick)],
    }


def why_model(outcome: str, reasons: Iterable[Reason]) -> Json:
    told = [
        [printable(one.text), [*map(printable, one.details)], printable(one.place), printable(one.source)]
        for one in reasons
    ]
    return {"outcome": outcome, "reasons": told}


def context_of(whole: TickContext, visit: Visit | None) -> TickContext:
    """Without the other passes of the loops that the visit is in."""
    while visit and visit.parent:
        if sum(one.node is visit.node for one in visit.parent.of(Visit)) > 1:
            return TickContext(whole.history, whole.tick, visit)
        visit = visit.parent
    return whole


def _visits(context: TickContext, box_of: BoxOf) -> list[Json]:
    """The tick's visits in order, and then the nodes that were halted without one."""
    tick, entries = context.tick, list[Json]()
    places = {visit: place for place, visit in enumerate(tick.visits)}
    last: dict[Node, int] = {}

    def add(node: Node, parent: int | None, tone: str) -> Json:
        box, last[node] = box_of(node), len(entries)
        entries.append(entry := {"box": box and box.id, "parent": parent, "tone": tone})
        return entry

    def halted(node: Node) -> int:
        if node not in last:
            add(node, halted(node.parent) if node.parent else None, "halted")
        return last[node]

    passes = _passes(context)
    for visit in tick.visits:
        entry = add(visit.node, places[visit.parent] if visit.parent else None, STATUS_TONES[visit.status])
        if (box := box_of(visit.node)) and (rows := with_steps(box, visit)) != tuple(box.rows):
            entry["rows"] = rows_model(rows)
        if visit in passes:
            entry["pass"] = printable(passes[visit])
        if tick.error and visit.status is Status.INVALID:
            entry["badge"] = "error"
    for node, status in context.statuses.items():
        if status is Status.INVALID:
            entries[halted(node)]["tone"] = "halted"
    return entries


def _passes(context: TickContext) -> dict[Visit, str]:
    """Words for each visit that is a pass of a loop, or one of several attempts."""
    words = {}
    for visit in context.tick.visits:
        turns, attempt = defaultdict[Node, dict[Visit, str]](dict), ""
        for step in visit.of(Attempt, Visit):
            if isinstance(step, Attempt):
                attempt = attempt_in_words(step)
            elif isinstance(step, Visit):
                turns[step.node][step] = attempt
        for own in turns.values():
            for number, (one, attempt) in enumerate(own.items(), 1):
                if visit.node.kind.loops and (item := context.item_of(one)):
                    words[one] = item.text
                elif len(own) > 1:
                    words[one] = attempt or f"{number} of {len(own)}"
    return words


def _parts(key: str, whole: Value, is_open: IsOpen) -> list[Json]:
    parts = []
    for name, value in whole.parts.items():
        label, (text, was) = printable(str(name)), value.words
        parts.append(part := {"name": label, "text": printable(text), "changed": value.changed, "was": printable(was)})
        if value.size:
            part["parts"] = _parts(f"{key}\n{label}", value, is_open) if is_open(f"{key}\n{label}", value) else None
    if (surplus := whole.size - ITEMS_SHOWN) > 0:
        parts.append({"name": "…", "text": f"and {surplus:,} more"})
    return parts


def _scores(visit: int, table: Scores, most: int) -> Json:
    def size(score: object) -> float | None:
        return float(score) if isinstance(score, int | float) and abs(score) < 1e300 and math.isfinite(score) else None

    rows = [
        {
            "label": printable(row.label),
            "score": "" if row.score is None else printable(brief(row.score)),
            "size": size(row.score),
            "text": printable(row.text),
            "rank": row.rank,
            "eligible": row.eligible,
        }
        for row in table.leading(most, most)
    ]
    return {"node": printable(table.node), "visit": visit, "rows": rows, "count": len(table.rows)}
