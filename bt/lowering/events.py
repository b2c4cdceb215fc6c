"""What kinds and modifiers tell the record about a tick, besides the values of their expressions."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from bt.language.definition import Node
from bt.plan import Command
from bt.state.mailboxes import Channel, Message


class Gate(Struct, frozen=True):
    """A test that is not one expression: a cooldown, a claim, a timeout."""

    key: str
    passed: bool
    text: str


class Restart(Gate, frozen=True):
    """The node's work is halted, and the steps that follow start it afresh."""


class Held(Struct, frozen=True):
    """`free(key)` was false in the reading before this."""

    key: Any
    holders: list[Any]


class Remark(Struct, frozen=True):
    """How a node stands: `has 2 Status reports`."""

    text: str


class Progress(Remark, frozen=True):
    """How far a node has got; it follows "it has"."""


class Turn(Remark, frozen=True):
    """A loop takes its next item."""


class Attempt(Struct, frozen=True):
    """The steps that follow belong to this attempt of a `repeat` or a `retry`."""

    number: int
    allowed: int | None
    started: bool
    """False if it was running from an earlier tick."""


class Again(Struct, frozen=True):
    """The attempt has ended, and the node runs on to make another."""

    succeeded: bool


class Overruled(Struct, frozen=True):
    """How the node ended before its `result` had a say."""

    succeeded: bool
    result: str


class Wrote(Struct, frozen=True):
    home: str
    """`blackboard`, `team` or `let`."""
    key: str
    old: Any
    new: Any


class Issued(Struct, frozen=True):
    command: Command


class Sent(Struct, frozen=True):
    """An order or a report for other agents."""

    messages: list[Message]
    text: str
    """`the order Move(x=3) to tank-1, tank-2`."""


class Received(Struct, frozen=True):
    """The orders or reports on one subject that the agent found waiting."""

    channel: Channel
    subject: str
    contents: list[dict[str, Any]]


class Awaiting(Struct, frozen=True):
    """A command from an earlier tick, with the game's answer if it came in this one."""

    command: Command
    result: str | None


class Cancelled(Struct, frozen=True):
    command: Command


class Candidate(Struct, frozen=True):
    """Starts a row of a table of scores; the readings that follow belong to it."""

    label: str
    node: Node | None = None
    """The child that the row stands for, if it is one."""


class PassedOver(Struct, frozen=True):
    """The row is out of the running, though no expression says so."""

    text: str = ""


class Ranked(Struct, frozen=True):
    """Ends a table of scores."""

    order: list[int]
    """The rows in the running, from 0, best first."""
    bonus: tuple[int, float] | None = None
    """A row, and the stickiness added to its score."""
    measures: Mapping[int, tuple[float | None, str]] | None = None
    """For rows scored by something other than one expression: the score, and its words."""
    lowest: bool = False
    """Whether a lower score is a better one."""
