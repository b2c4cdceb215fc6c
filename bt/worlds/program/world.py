"""The world protocol, with each call put to a program."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from bt.errors import Error
from bt.matches.building import WorldFactory
from bt.matches.world import Actor, Answer, JsonPiece, Piece, Rejected, Stale, Table
from bt.plan import Command
from bt.worlds.program.process import Process, Program


class _Reply(Struct, forbid_unknown_fields=True, gc=False):
    """Strict, so that a misspelt key or a line out of turn is not taken for an answer."""


class _Actor(_Reply):
    id: str | int
    role: str
    view: Table = {}


class _Answer(_Reply):
    actor: str | int
    command: int
    result: Annotated[str, Meta(pattern=r"^(done$|failed$|failed:)")]


class _State(_Reply):
    now: int | float
    over: bool = False
    winner: str | None = None


class _Start(_State):
    terrain: list[str] = []
    offers: list[Literal["pieces", "metrics", "save", "hear"]] = []


class _Turn(_State):
    answers: list[_Answer] = []


class _Side(_Reply):
    actors: list[_Actor]
    see: Table = {}


class _Verdict(_Reply):
    rejected: str | None = None
    stale: str | None = None


class _Pieces(_Reply):
    pieces: list[JsonPiece]


class _Metrics(_Reply):
    metrics: dict[str, int | float]


class _Saved(_Reply):
    saved: Any


def world_of(program: Program | None) -> WorldFactory:
    """A function, so that no setting from a match file can reach the program's name. Without one, it can be checked."""

    def start(sides: list[str], seed: int, roles: Any, side_settings: Any, **settings: Any) -> ProgramWorld:
        if not program:
            raise Error('the world of this match is a program: name it with --program "COMMAND"')
        match = {"sides": sides, "seed": seed, "settings": settings, "roles": roles, "side_settings": side_settings}
        return ProgramWorld(program, match)

    return start


class ProgramWorld:
    def __init__(self, program: Program, match: dict[str, Any]) -> None:
        self._process, self._sides = Process(program), match["sides"]
        self._ask, self.close = self._process.ask, self._process.close
        self._actors: list[_Actor] = []
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._take(start := self._ask("start", _Start, **match))
            on_failure.pop_all()
        # The runner tells what a world can do by the methods that it has.
        optional: dict[str, dict[str, Any]] = {
            "pieces": {"pieces": self._pieces, "terrain": lambda: start.terrain},
            "metrics": {"metrics": self._metrics},
            "save": {"save": self._save, "restore": self._restore},
            "hear": {"hear": self._hear},
        }
        for name in start.offers:
            vars(self).update(optional[name])

    def side_view(self, side: str) -> Table:
        """One answer holds this and the actors, which the runner asks for next."""
        answer = self._ask("actors", _Side, side=side)
        self._actors = answer.actors
        return answer.see or {}

    def actors(self, side: str) -> Iterator[Actor]:
        return (Actor(str(one.id), one.role, one.view or {}) for one in self._actors)

    def order(self, side: str, actor: str, command: Command) -> None:
        verdict = self._ask("order", _Verdict, side=side, actor=actor, command=command)
        if verdict.stale is not None:
            raise Stale(verdict.stale)
        if verdict.rejected is not None:
            raise Rejected(verdict.rejected)

    def cancel(self, side: str, actor: str, command: Command) -> None:
        self._ask("cancel", _Verdict, side=side, actor=actor, command=command)

    def end_turn(self) -> list[Answer]:
        self._take(turn := self._ask("end_turn", _Turn))
        return [Answer(str(one.actor), one.command, one.result) for one in turn.answers]

    def _take(self, state: _State) -> None:
        if state.winner not in (None, *self._sides):
            self._process.fail(f"named {state.winner!r:.100} as the winner, which is not a side")
        self.now, self.over, self.winner = state.now, state.over or state.winner is not None, state.winner

    def _pieces(self) -> list[Piece]:
        return [one.piece() for one in self._ask("pieces", _Pieces).pieces]

    def _metrics(self, side: str) -> dict[str, float]:
        return self._ask("metrics", _Metrics, side=side).metrics

    def _save(self) -> Any:
        return self._ask("save", _Saved).saved

    def _restore(self, saved: Any) -> None:
        self._take(self._ask("restore", _State, saved=saved))

    def _hear(self, actor: str, says: str, group: str | None) -> None:
        self._ask("hear", _Reply, actor=actor, says=says, group=group)
