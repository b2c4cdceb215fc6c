"""The protocol by which a game plugs into the runner."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from msgspec import Struct

from bt.plan import Command

END_TURN = "end_turn"
"""No world is given a command of this name."""
Ids = Mapping[str, Collection[str]]
"""What a world's static `ids()` gives: by the name of a command's argument or of a list input, the texts it knows."""


class Actor(NamedTuple):
    """Something that decides: a unit, a building or an office. Each gets an agent of its role's tree."""

    id: str
    """Unique in the match."""
    role: str
    view: object
    """What it may know: a mapping, or an object with attributes, holding the tree's inputs."""


class Answer(NamedTuple):
    """How a command that took time has ended."""

    actor: str
    command: int
    result: str
    """`done`, `failed` or `failed: the reason`."""


class Rejected(Exception):
    """The rules do not allow this command; the message says why."""


class Stale(Rejected):
    """The command's unit or target has gone since the view was made."""


class World(Protocol):
    """A game. It is built as `World(sides=[names], seed=n, **settings)`."""

    @property
    def now(self) -> float:
        """Game time."""

    @property
    def over(self) -> bool: ...

    @property
    def winner(self) -> str | None: ...

    def actors(self, side: str) -> Iterable[Actor]:
        """The side's living actors, in the order in which they decide.

        Each actor's commands are dispatched before the next actor is drawn, so a generator can show later
        actors what earlier ones did. An actor that is no longer listed has died, and its agent is closed.
        """

    def order(self, side: str, actor: str, command: Command) -> None:
        """Take a command as if a human player had given it, or raise `Rejected`."""

    def cancel(self, side: str, actor: str, command: Command) -> None:
        """Withdraw a command given earlier."""

    def end_turn(self) -> Iterable[Answer]:
        """Advance the game by one turn, and tell which commands have ended."""


class Piece(NamedTuple):
    """One thing on a map."""

    id: str
    """An actor's id, if it is one."""
    side: str | None
    kind: str
    symbol: str
    """One character."""
    x: float
    y: float


Table = dict[str, Any] | tuple[()]
"""In JSON from a game. Lua and PHP write an empty table as `[]`."""


class JsonPiece(Struct, forbid_unknown_fields=True, gc=False):
    """A piece as a game in another language writes it."""

    id: str | int
    x: float
    y: float
    side: str | int | None = None
    kind: str = ""
    symbol: str = ""

    def piece(self) -> Piece:
        side = None if self.side is None else str(self.side)
        return Piece(str(self.id), side, self.kind, (self.symbol or self.kind or "o")[0], self.x, self.y)


@runtime_checkable
class Mapped(Protocol):
    """A world that the debugger can draw."""

    def terrain(self) -> Sequence[str]:
        """Rows of characters, one a tile: ` ` open, `#` blocked, `~` water, `:` marked ground."""

    def pieces(self) -> Iterable[Piece]: ...


Cell = tuple[float, float, float]
"""An amount at a place: x, y and how much."""


@runtime_checkable
class Layered(Protocol):
    """A world with amounts to draw on its map, such as resources or threat."""

    def layers(self) -> Mapping[str, Iterable[Cell]]:
        """By name, as they are now."""


@runtime_checkable
class Seeing(Protocol):
    """A world in which the actors of a side see some things alike."""

    def side_view(self, side: str) -> Any:
        """Called in each turn before `actors`. An input that an actor's view lacks comes from this."""


@runtime_checkable
class Measured(Protocol):
    """A world with figures for a match's summary."""

    def metrics(self, side: str) -> Mapping[str, float]: ...


@runtime_checkable
class Saveable(Protocol):
    """A world whose matches can be saved."""

    def save(self) -> Any:
        """Its whole state, as plain JSON data."""

    def restore(self, saved: Any) -> None: ...


@runtime_checkable
class Listening(Protocol):
    """A world that shows players what their units say."""

    def hear(self, actor: str, says: str, group: str | None) -> None:
        """Called after each of the actor's ticks. `group` is the `group` key of its blackboard."""


@runtime_checkable
class Closing(Protocol):
    """A world that holds a process or a file."""

    def close(self) -> None: ...
