"""Agents for a game in any language: one line in, one line out."""

from collections.abc import Iterable, Iterator, Mapping
from io import BufferedIOBase
from typing import IO, Any

from bt.errors import Error, TickError, unknown
from bt.matches.reloading import LiveTree
from bt.plan import Plan, cancel
from bt.recording import Recorder
from bt.runtime.agent import Agent
from bt.serve import protocol
from bt.serve.protocol import BadLine, Line, Request, TeamName, TickReply, UsualRequest, read_usual, write_reply
from bt.serve.roster import Roster
from bt.serve.writes import write
from bt.state.team import AgentId

Reply = dict[str, Any]
_FOR_AN_AGENT = ("view", "results", "tree", "report", "why")
_FOR_A_TEAM = ("see", "set", "close")
_FOR_A_FRAME = ("see", "agents", "terrain", "pieces")
_ROOM_FOR_A_REQUEST = 0.8
"""The share of a line that a save may fill. The game's own JSON writer may add spaces."""


class Server:
    def __init__(self, trees: Mapping[str, LiveTree], seed: int = 0, history: int = 32) -> None:
        self.roster = Roster(trees, seed, history)
        self.recorder: Recorder | None = None

    def serve(self, requests: BufferedIOBase, replies: IO[bytes]) -> None:
        """Answer until the input ends. Every answer is flushed before more input is waited for."""
        for lines in protocol.batches(requests):
            replies.write(b"\n".join([*map(write_reply, self._replies(lines)), b""]))
            replies.flush()

    def answer(self, line: bytes) -> bytes:
        return write_reply(next(self._replies([line])))

    def _replies(self, lines: Iterable[Line], frame: Request | None = None) -> Iterator[TickReply | Reply]:
        """Most requests only tick a known agent, and those take a short cut."""
        roster, team, now = self.roster, frame.team if frame else None, frame.now if frame else None
        for line in lines:
            try:
                request = line if isinstance(line, UsualRequest) else read_usual(line)
                member = roster.members[request.agent]  # type: ignore[index]
            except (ValueError, KeyError, RecursionError):
                member = None
            if member is None or request.close or request.set is not None:
                yield self._reply(line, frame)
                continue
            try:
                if member.team != team or request.team is not None or request.tree is not None:
                    member.require(team if request.team is None else request.team, request.tree)
                agent = member.agent
                plan = agent.tick(request.view, now if request.now is None else request.now, request.results or None)
                memory = None if frame else agent.blackboard.copy() if agent.tree.memory_types else {}
                yield TickReply(agent.id, plan.status, plan.commands, plan.cancelled, plan.says, memory)
            except Error as error:
                yield _add_error({"agent": request.agent}, error)

    def _reply(self, line: Line, frame: Request | None = None) -> Reply:
        """It is filled as the request goes, so that an error in one part loses no commands of another."""
        reply: Reply = {"agent": None}
        try:
            request = protocol.read_request(line)
            reply["agent"] = request.agent
            if frame:
                _put_in_frame(request, frame)
            if request.reload:
                reply["reloaded"] = False
                reply["reloaded"] = self.roster.reload()
            if request.agent is None:
                self._handle_side(request, reply)
            else:
                self._handle_agent(request.agent, request, reply, with_memory=not frame)
        except Error as error:
            _add_error(reply, error)
        return reply

    def _handle_agent(self, name: AgentId, request: Request, reply: Reply, *, with_memory: bool) -> None:
        if (request.see, request.agents, request.terrain, request.pieces) != (None, None, None, None):
            key = _first_given(request, _FOR_A_FRAME)
            raise Error(f"'{key}' is not for one agent; send it in a request with no 'agent'")
        roster, restores = self.roster, request.restore is not None
        asks = request.report or request.why is not None or request.save or request.close
        ticks = request.view is not None or not (asks or request.reload or restores or request.set is not None)
        if request.results and not ticks:
            raise Error("'results' are taken by a tick, so send them with a 'view'")
        if request.restore is not None:
            restored = roster.restore_agent(name, request.team, request.tree, request.restore)
            reply["restored"] = str(restored.agent.carry_over)
        elif member := roster.members.get(name):
            member.require(request.team, request.tree)
        elif ticks or request.set:
            roster.add(name, request.team, request.tree)
        if request.set:
            write(roster.find(name).blackboard, request.set)
        if ticks:
            agent = roster.find(name)
            plan = agent.tick(request.view, request.now, request.results or None)
            reply["status"], reply["commands"], reply["cancelled"] = plan.status.value, plan.commands, plan.cancelled
            if with_memory:
                reply["blackboard"] = agent.blackboard.copy()
            reply["says"] = plan.says
        if request.report:
            report = roster.find(name).report(request.tick)
            reply["report"] = {"text": str(report), **report.to_dict()}
        if request.why is not None:
            why = roster.find(name).why(request.why, request.tick)
            reply["why"] = {"text": str(why), **why.to_dict()}
        if request.save:
            reply["save"] = roster.find(name).save()
        if request.close:
            reply["closed"] = True
            _add(reply, roster.members.pop(name).agent.close() if name in roster.members else None)

    def _handle_side(self, request: Request, reply: Reply) -> None:
        """A request with no agent is about its team or, with none, about everything."""
        roster, name = self.roster, request.team
        request.results = request.results or None  # a client may send an empty table with every request
        is_empty = not _first_given(request, (*_FOR_A_TEAM, *_FOR_A_FRAME, "save", "restore", "reload"))
        if (key := _first_given(request, _FOR_AN_AGENT)) or is_empty:
            raise Error("the request needs an 'agent'" + (f" for its '{key}'" if key else ", or a list of 'agents'"))
        if name is None and (key := _first_given(request, _FOR_A_TEAM)):
            raise Error(f"the request needs a 'team' for its '{key}'")
        if name is not None:
            reply["team"] = name
        if request.restore is not None:
            self._restore(name, request.restore, reply)
        if name is not None and request.set:
            write(roster.team(name).blackboard, request.set)
        if name is not None and request.see is not None:
            roster.team(name).see(request.see or {})
        if request.terrain is not None or request.pieces is not None:
            self._draw(request)
        if request.agents is not None:
            del reply["agent"]
            reply["plans"] = list(self._replies(request.agents, request))
        if request.save:
            reply["save"] = self._save(name)
        if name is not None and request.close:
            reply["closed"] = self._close_team(name)

    def _draw(self, request: Request) -> None:
        if request.now is None:
            raise Error("a map needs 'now', the game time that it shows")
        if self.recorder:
            pieces = None if request.pieces is None else [one.piece() for one in request.pieces]
            self.recorder.draw(request.now, pieces, request.terrain)

    def _save(self, name: TeamName | None) -> dict[str, Any]:
        if name is not None and name not in self.roster.teams:
            raise unknown("there is no team", str(name), map(str, self.roster.teams))
        saved = self.roster.save() if name is None else self.roster.teams[name].save()
        if len(write_reply(saved)) > protocol.MAX_LINE_BYTES * _ROOM_FOR_A_REQUEST:
            raise Error("the save is too long to be sent back on one line; save each team and agent by itself")
        return saved

    def _restore(self, name: TeamName | None, saved: dict[str, Any], reply: Reply) -> None:
        if name is None:
            former, reply["restored"] = self.roster.restore(saved)
            reply["closed"] = _close(former)
        else:
            team, lost = self.roster.restored_team(saved)
            reply["closed"], reply["restored"] = self._close_team(name), str(lost)
            self.roster.teams[name] = team

    def _close_team(self, team: TeamName) -> list[Reply]:
        members = self.roster.members
        self.roster.teams.pop(team, None)
        return _close([members.pop(name).agent for name in list(members) if members[name].team == team])


def _first_given(request: Request, keys: Iterable[str]) -> str | None:
    return next((key for key in keys if getattr(request, key) is not None and getattr(request, key) is not False), None)


def _put_in_frame(request: Request, frame: Request) -> None:
    if request.agent is None:
        raise Error("each request in 'agents' needs an 'agent'")
    request.team = frame.team if request.team is None else request.team
    request.now = frame.now if request.now is None else request.now


def _close(agents: Iterable[Agent]) -> list[Reply]:
    """Gives the reply for each."""
    replies: list[Reply] = []
    for agent in agents:
        replies.append({"agent": agent.id})
        try:
            _add(replies[-1], agent.close())
        except TickError as error:
            _add_error(replies[-1], error)
    return replies


def _add_error(reply: Reply, error: Error) -> Reply:
    if isinstance(error, BadLine):
        reply["agent"] = error.agent
    reply["error"] = str(error)
    reply["cancelled"] = (*reply.get("cancelled", ()), *(error.plan.cancelled if isinstance(error, TickError) else ()))
    return reply


def _add(reply: Reply, plan: Plan | None) -> None:
    """Add a closing plan to what the reply has. A command that was only just issued appears in neither list."""
    issued, cancelled = [*reply.get("commands", ())], [*reply.get("cancelled", ())]
    for command in plan.cancelled if plan else ():
        cancel(command, issued, cancelled)
    reply["commands"], reply["cancelled"] = [*issued, *(plan.commands if plan else ())], cancelled
