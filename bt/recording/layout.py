"""What the frames of a recording hold.

The file opens with an OPENING. Each flush then adds any number of PAGES, TURNS, MAPS and SHARED frames, and one
INDEX that describes them. A reader loads only the indexes, and ignores frames whose index is not there yet.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct

from bt.matches.reports import FailedTick, IssuedCommand, Summary
from bt.matches.world import Cell, Piece
from bt.replay.page import RULES, Count, Fault, Page
from bt.runtime.tree import Bundle

OPENING, PAGES, TURNS, MAPS, SHARED, INDEX = b"O", b"P", b"T", b"M", b"S", b"I"
Layers = dict[str, list[Cell] | Count]
"""A layer that has not changed is the position of the turn or map that holds it."""


class Opening(Struct):
    about: dict[str, Any] = {}
    terrain: list[str] | None = None
    rules: Count = RULES


class Head(Struct, array_like=True, tag=0):
    """A page, as far as it had got."""

    tree: Count
    page: Page
    lost: str = ""
    """Why these ticks could not be recorded, if so."""


class Tail(Struct, array_like=True, tag=1):
    """More of the agent's last page."""

    tape: bytes
    answers: list[Any]
    stop: Count
    fault: Fault | None
    digest: Any = None


class Turn(Struct, array_like=True):
    """One turn of a match."""

    number: int
    now: float
    pieces: list[Piece]
    """As they stood when the agents decided."""
    rejected: list[IssuedCommand]
    """Stale and skipped commands too, each with its reason."""
    errors: list[FailedTick]
    layers: Layers = {}


class Map(Struct, array_like=True):
    """What a game with a loop of its own has drawn."""

    rewinds: Count
    """How often game time had gone back by then, as it does on a quick-load."""
    now: float
    terrain: Count
    """Its number among the file's terrains."""
    pieces: list[Piece]
    layers: Layers = {}


class AgentEntry(Struct, array_like=True):
    id: Any
    side: str
    role: str
    first: Count
    turn: Count
    """When it had its first tick here; it has one in `every` turns. Outside a match, a turn is a tick."""
    every: Annotated[int, Meta(ge=1)] = 1
    seed: Annotated[str, Meta(pattern=r"^-?[0-9]{1,4000}$")] = "0"
    """As text, since it can be wider than 64 bits. Its pages are stored without it."""
    restored: bool = False
    """If so, it goes on from a closed agent of its id that stopped just where it starts."""
    maps: Count = 0
    """How many maps had been drawn before its first tick here."""


class Index(Struct):
    """Trees and agents are numbered in the order in which the file first lists them."""

    trees: list[Bundle] = []
    slots: list[tuple[list[str], list[str]]] = []
    """For each of the trees, the names of the values in its pages' `progress` and `kept`."""
    agents: list[AgentEntry] = []
    pages: list[tuple[list[Count], list[Count]]] = []
    """For each PAGES frame: the agents in it, and the tick before which each one's part stops."""
    turns: list[Annotated[int, Meta(ge=1, le=100_000)]] = []
    """How many each TURNS frame holds."""
    shared: list[Annotated[int, Meta(ge=1, le=200_000)]] = []
    """Likewise for SHARED frames, which hold the values that pages refer to."""
    maps: list[Annotated[int, Meta(ge=1, le=100_000)]] = []
    """Likewise for MAPS frames."""
    terrains: list[list[str]] = []
    closed: list[tuple[Count, Count]] = []
    """Agents, each with the tick before which it was closed."""
    finished: bool = False
    summary: Summary | None = None
