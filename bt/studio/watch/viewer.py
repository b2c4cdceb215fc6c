"""One match or recording, as the debugger's session and player see it, in JSON."""

import asyncio
from collections.abc import Container, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from itertools import groupby

from bt.debug.breakpoints import Breakpoint, OnExpression, OnNode
from bt.debug.live import LiveMatch
from bt.debug.opening import open_at
from bt.debug.outline import likeliest
from bt.debug.rerun import Played
from bt.debug.session import Session
from bt.errors import Error, NotFoundError, ReplayError
from bt.explain.reasons import TickContext, explain
from bt.language.definition import Definition, Node
from bt.recording import RecordedAgent, Recording
from bt.review.pictures.picture import Picture, picture_of
from bt.review.web.model import Json
from bt.review.web.ticks import context_of, tick_model, why_model
from bt.studio.watch.surveys import Surveys
from bt.text import brief, listing, printable

_ANSWER_WITHIN = 0.1
_TRACK = 100
"""How many moments the unit's track shows."""


class Viewer:
    def __init__(self, source: Recording | LiveMatch, resources: ExitStack) -> None:
        with resources:
            self.player, _ = open_at(source)
            self._resources = resources.pop_all()
        self.recording = self.player.session.recording
        self.session = Session(self.recording)
        """Where the page looks. The player's own may be half way through a search."""
        self.played: Played | None = None
        """If its match can be played again."""
        self.surveys = Surveys(self.recording.path)
        self._first = self.player.session.unit, self.player.session.moment
        self._picture = cache(picture_of)
        self._loop = asyncio.new_event_loop()
        self._job: asyncio.Task[str] | None = None

    def close(self) -> None:
        with self._resources:
            self._cancel()
            self.surveys.close()
            self._loop.run_until_complete(self._loop.shutdown_default_executor())
            self._loop.close()

    def about(self) -> Json:
        self.recording.refresh()
        about = self.recording.about
        return {
            "live": bool(self.player.live),
            "following": self.player.following and not self.recording.finished,
            "seed": str(about.get("seed", "")),
            "sides": [str(side) for side in sides] if isinstance(sides := about.get("sides"), list) else [],
        }

    def look(self, unit: str, moment: int | None) -> None:
        first, start = self._first
        to_come = self.player.live and unit not in self.recording.agents
        _place(self.session, self._unit(unit) if unit and not to_come else first, start if moment is None else moment)

    def _unit(self, name: str) -> RecordedAgent:
        agent = self.recording.agents.get(name)
        return agent if agent and agent.name == name else self.recording.agent(name)

    def definition(self, tree: int) -> Definition:
        if tree >= len(trees := self.recording.trees):
            raise NotFoundError("the recording has no such tree")
        return trees[tree]

    def picture(self, tree: int) -> Picture:
        return self._picture(self.definition(tree))

    def news(self) -> Json:
        """What has happened by itself: more turns, or edits to the trees of a live match."""
        live = self.player.live
        self.recording.refresh()
        # An edit that is made while looking back is for playing that moment again.
        changed = live.check_edits() if live and self.session.at_end else []
        words = f"Reloaded {listing(changed)}, which plays from the match's next turn." if changed else ""
        return {"extent": self._extent(), "words": words, "broken": live.broken if live else []}

    def _extent(self) -> str:
        """It changes when the recording has grown, whoever has read the rest of it."""
        return f"{self.session.timeline.moments[-1]} {len(self.recording.agents)} {self.recording.finished}"

    def frame(self, opened: Container[str], known_terrain: str) -> Json:
        session = self.session
        unit, timeline, moments = session.unit, session.timeline, session.timeline.moments
        now = timeline.now(session.moment)
        frame: Json = {
            **self._where(session),
            "word": timeline.unit,
            "first": moments[0],
            "last": moments[-1],
            "now": "" if now in (None, session.moment) else brief(now),
            "finished": self.recording.finished,
            "extent": self._extent(),
            "id": str(unit.id),
            "side": unit.side,
            "role": unit.role,
            "note": self.recording.note(unit),
            "absent": "" if session.present else session.caption(unit),
            "track": self._track(),
            "map": self._map(known_terrain) if self.recording.has_map else None,
            "breakpoints": [printable(str(one)) for one in self.player.breakpoints.all],
        }
        try:
            tick = session.tick
        except ReplayError as error:
            return frame | {"problem": str(error)}
        box_of = self._picture(tick.definition).box_of
        context = TickContext(session.history, tick)
        return frame | {
            "tree": self.recording.trees.index(tick.definition),
            "own": tick_model(context, box_of.get, lambda key, _: key in opened, session.refused),
            "stops": [box_of[node].id for node in self.player.breakpoints.marked(tick.definition, unit)],
        }

    def _map(self, known: str) -> Json:
        terrain, pieces = self.session.map
        stamp = str(hash(tuple(terrain)))
        layers = self.session.layers
        return {"stamp": stamp, "terrain": None if stamp == known else terrain, "pieces": pieces, "layers": layers}

    def _track(self) -> Json:
        """What the unit does in the moments around this one."""
        session, moments = self.session, self.session.timeline.moments
        start = (session.moment - moments[0]) // _TRACK * _TRACK
        return {
            "first": moments[start],
            "length": min(_TRACK, len(moments)) if self.recording.finished else _TRACK,
            "spans": self.spans(session.unit, moments[start]),
        }

    def spans(self, unit: RecordedAgent, first: int) -> list[tuple[int, int, str]]:
        """What it does along a track that starts then: from when, to when, and the words."""
        moments = (moment for moment in range(first, first + _TRACK) if moment in self.session.timeline.moments)
        runs = groupby(moments, lambda moment: self._caption(unit, moment))
        return [(span[0], span[-1], words) for words, run in runs if (span := list(run))]

    def _caption(self, unit: RecordedAgent, moment: int | None = None) -> str:
        with suppress(Error):  # selecting the unit tells more
            return printable(self.session.caption(unit, moment))
        return "(unreadable)"

    def units(self, search: str, start: int, count: int) -> Json:
        units, own = self.session.units(search), self.session.unit
        rows = [(one.name, one.side, one.role, self._caption(one)) for one in units[start : start + count]]
        return {"total": len(units), "start": start, "rows": rows, "index": units.index(own) if own in units else None}

    def select(self, name: str, piece: str, tick: int | None, node: str) -> Json:
        session = self.session
        if not (unit := session.unit_with(piece) if piece else self._unit(name)):
            return {"news": printable(f"{piece} has no tree, so it decides nothing.")}
        session.select(unit, tick)
        return self._where(session, session.tick.definition.find(node) if node else ())

    def _where(self, session: Session, nodes: Iterable[Node] = ()) -> Json:
        where: Json = {"unit": session.unit.name, "tick": session.moment}
        if nodes := list(nodes):
            where["boxes"] = self._boxes(session.tick.definition, likeliest(session.tick, nodes))
        return where

    def _boxes(self, definition: Definition, node: Node) -> list[int]:
        box_of = self._picture(definition).box_of
        calls = [one.parent for one in node.path if one.parent and one.parent.subtree and not one.held_by]
        return [box_of[one].id for one in (*calls, node)]

    def _node(self, boxes: Sequence[int]) -> Node:
        definition = self.session.tick.definition
        for node, box in self._picture(definition).box_of.items() if boxes else ():
            if box.id == boxes[-1] and self._boxes(definition, node) == list(boxes):
                return node
        raise NotFoundError("the unit's tree has no such node at this tick")

    def why(self, boxes: list[int], visit: int | None) -> Json:
        tick = self.session.tick
        nearest = tick.visits[visit] if visit is not None and visit < len(tick.visits) else None
        return why_model(*explain(context_of(TickContext(self.session.history, tick), nearest), self._node(boxes)))

    def toggle(self, boxes: Sequence[int], text: str, everyone: bool) -> str:
        tick, unit = self.session.tick, None if everyone else self.session.unit
        wanted: Breakpoint = (
            OnNode(tick.definition, self._node(boxes), unit) if boxes else OnExpression(tick.definition, text, unit)
        )
        remark = " It is true now, so it must turn false first." if not boxes and wanted.holds(tick) else ""
        return f"Will stop when {wanted}.{remark}" if self.player.breakpoints.toggle(wanted) else "Breakpoint removed."

    def move(self, how: str, amount: int) -> Json:
        player = self.player
        if how != "wait":
            self._cancel()
            _place(player.session, self.session.unit, self.session.moment)
            self._job = self._loop.create_task(self._moving(how, amount))
        if not (job := self._job):
            return self._where(self.session) | {"done": True, "news": ""}
        self._loop.run_until_complete(asyncio.wait([job], timeout=_ANSWER_WITHIN))
        if not job.done():
            return self._where(player.session) | {"done": False}
        hit, player.hit, self._job = player.hit, None, None
        stop = hit and hit.breakpoint
        nodes = stop.nodes(player.session.tick.definition) if isinstance(stop, OnNode) else ()
        return self._where(player.session, nodes) | {"done": True, "news": job.result()}

    async def _moving(self, how: str, amount: int) -> str:
        player = self.player
        if how == "go":
            return await player.go(amount)
        if how != "play":
            return await (player.next_change() if how == "next" else player.previous_change())
        for _ in range(amount):
            if news := await player.step():
                return news
        return ""

    def _cancel(self) -> None:
        if job := self._job:
            self._job = None
            job.cancel()
            self._loop.run_until_complete(asyncio.wait([job]))


def _place(session: Session, unit: RecordedAgent, moment: int) -> None:
    if unit is not session.unit:
        session.select(unit)
    session.go(moment)
