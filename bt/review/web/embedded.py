"""A recording's ticks for the review page, which has no server to ask. `static/review/recorded.js` reads them."""

import base64
import math
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import msgspec
from msgspec import Raw
from py_trees.common import Status

from bt.explain.branches import caption_of, is_change
from bt.explain.reasons import TickContext, explain
from bt.explain.reasons.words import called
from bt.language.definition import Node
from bt.recording import RecordedAgent, Recording
from bt.replay.history import CachedHistory
from bt.replay.tick import Tick, Visit
from bt.review.pictures.recorded_overlay import BoxCounts, Playback
from bt.review.web.model import Json, overlay_model
from bt.review.web.ticks import BoxOf, context_of, tick_model, why_model
from bt.text import printable

MOST_TICKS = 20_000
"""Of all the units together. The heat counts every tick."""
_CHUNK = 50
_SCORES_SHOWN = 12


def recorded_model(playback: Playback, wanted: int | None) -> Json:
    stride = math.ceil(sum(len(agent.ticks) for agent in playback.agents) / MOST_TICKS)
    whole, units, maps = BoxCounts(), [], _Maps(playback.recording)
    for agent in playback.agents:
        tally, index = BoxCounts(), list[object]()
        models = _kept_ticks(playback, agent, stride, wanted, tally, index)
        chunks = _packed(model | {"map": maps.number(agent, model["number"])} for model in models)
        whole.update(tally)
        heat = overlay_model(playback.heat(tally, agent.name))
        names = {"name": printable(agent.name), "side": printable(agent.side), "role": printable(agent.role)}
        if index:
            ticks = {"recorded": tally.ticks, "closed": agent.closed, "index": index, "chunks": chunks}
            units.append({**names, **ticks, "id": str(agent.id), "heat": heat})
    heat, sides = overlay_model(playback.heat(whole)), [one.side for one in playback.recording.agents.values()]
    page = {"heat": heat, "units": units, "chunk": _CHUNK, "tick": wanted, "sides": list(dict.fromkeys(sides))}
    return page | {"maps": _packed(map(Raw, maps.pieces)), "terrains": list(maps.terrains)}


def _packed(models: Iterator[object]) -> list[str]:
    """Neighbours repeat each other, so they pack well."""
    chunks = iter(lambda: list(islice(models, _CHUNK)), [])
    return [base64.b64encode(zlib.compress(msgspec.json.encode(chunk))).decode() for chunk in chunks]


class _Maps:
    """Each map and each terrain is numbered, and kept once for all the ticks that saw it."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.pieces: dict[bytes, int] = {}
        self.terrains: dict[tuple[str, ...], int] = {}

    def number(self, agent: RecordedAgent, tick: int) -> int | None:
        if not (recording := self._recording).has_map:
            return None
        if turns := recording.turns:
            turn = turns[min(agent.turn_of(tick) - turns[0].number, len(turns) - 1)]
            terrain, pieces, layers = recording.terrain or [], turn.pieces, recording.layers_in(turn)
        else:
            (terrain, pieces), layers = recording.map_at(agent, tick), recording.layers_at(agent, tick)
        ground = self.terrains.setdefault(tuple(terrain), len(self.terrains))
        return self.pieces.setdefault(msgspec.json.encode((ground, pieces, layers)), len(self.pieces))


def _kept_ticks(
    playback: Playback, agent: RecordedAgent, stride: int, wanted: int | None, tally: BoxCounts, index: list[object]
) -> Iterator[Json]:
    history, credit, now = CachedHistory(agent), 1.0, 0.0
    before: Tick | None = None
    for outlined in playback.ticks(agent):
        playback.count(outlined, tally)
        # Past the limit, a unit spends its share on its changes of mind first.
        changed, before, credit = is_change(outlined, before), outlined, credit + 1 / stride
        now = now if outlined.now is None else outlined.now
        if stride == 1 or outlined.number == wanted or credit >= (1 if changed else 4):
            credit -= 1
            index.append((outlined.number, now, changed, printable(caption_of(outlined))))
            context, box_of = TickContext(history, history.tick(outlined.number)), playback.box_of(outlined.definition)
            model = tick_model(context, box_of, lambda _, value: not value.has_records, most_scores=_SCORES_SHOWN)
            yield model | {"whys": dict(_whys(context, box_of)), "note": playback.remarks(outlined.definition)}


def _whys(whole: TickContext, box_of: BoxOf) -> Iterator[tuple[str, Json]]:
    """For each visit, each halted node, and each child that a visit did not come to."""
    for number, visit in enumerate(whole.tick.visits):
        context = context_of(whole, visit)
        yield str(number), why_model(*explain(context, visit.node))
        tried, shared = [one.node for one in visit.of(Visit)], None
        for child in visit.node.below:
            if child in tried or not (box := box_of(child)):
                continue
            if whole.statuses.get(child) is Status.INVALID or not _shares_a_reason(child, tried):
                yield f"{number}/{box.id}", why_model(*explain(context, child))
            else:
                yield f"{number}/{box.id}", (shared := shared or _nameless(context, child))


def _shares_a_reason(child: Node, tried: list[Node]) -> bool:
    """The rungs or steps after the last that was tried are all left out for one reason."""
    in_order = child.parent is not None and child.parent.kind.flow in ("fallback", "steps", "each")
    return in_order and not child.held_by and all(one.index < child.index for one in tried)


def _nameless(context: TickContext, node: Node) -> Json:
    outcome, (first, *others) = explain(context, node)
    name = called(node)
    text = "It" + first.text[len(name) :] if first.text.lower().startswith(name.lower()) else first.text
    return why_model(outcome, [replace(first, text=text), *others])
