"""What kinds and modifiers tell the record about a tick, besides the values of their expressions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bt.language.definition import Node
from bt.plan import Command
from bt.state.mailboxes import Channel, Message


@dataclass(frozen=True, slots=True)
class Gate:
    """A test that is not one expression: a cooldown, a claim, a timeout."""

    key: str
    passed: bool
    text: str


@dataclass(frozen=True, slots=True)
class Restart(Gate):
    """The node's work is halted, and the steps that follow start it afresh."""


@dataclass(frozen=True, slots=True)
class Held:
    """`free(key)` was false in the reading before this."""

    key: Any
    holders: list[Any]


@dataclass(frozen=True, slots=True)
class Remark:
    """How a node stands: `has 2 Status reports`."""

    text: str


@dataclass(frozen=True, slots=True)
class Progress(Remark):
    """How far a node has got; it follows "it has"."""


@dataclass(frozen=True, slots=True)
class Turn(Remark):
    """A loop takes its next item."""


@dataclass(frozen=True, slots=True)
class Attempt:
    """The steps that follow belong to this attempt of a `repeat` or a `retry`."""

    number: int
    allowed: int | None
    started: bool
    """False if it was running from an earlier tick."""


@dataclass(frozen=True, slots=True)
class Again:
    """The attempt has ended, and the node runs on to make another."""

    succeeded: bool


@dataclass(frozen=True, slots=True)
class Overruled:
    """How the node ended before its `result` had a say."""

    succeeded: bool
    result: str


@dataclass(frozen=True, slots=True)
class Wrote:
    home: str
    """`blackboard`, `team` or `let`."""
    key: str
    old: Any
    new: Any


@dataclass(frozen=True, slots=True)
class Issued:
    command: Command


@dataclass(frozen=True, slots=True)
class Sent:
    """An order or a report for other agents."""

    messages: list[Message]
    text: str
    """`the order Move(x=3) to tank-1, tank-2`."""


@dataclass(frozen=True, slots=True)
class Received:
    """The orders or reports on one subject that the agent found waiting."""

    channel: Channel
    subject: str
    contents: list[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Awaiting:
    """A command from an earlier tick, with the game's answer if it came in this one."""

    command: Command
    result: str | None


@dataclass(frozen=True, slots=True)
class Cancelled:
    command: Command


@dataclass(frozen=True, slots=True)
class Candidate:
    """Starts a row of a table of scores; the readings that follow belong to it."""

    label: str
    node: Node | None = None
    """The child that the row stands for, if it is one."""


@dataclass(frozen=True, slots=True)
class PassedOver:
    """The row is out of the running, though no expression says so."""

    text: str = ""


@dataclass(frozen=True, slots=True)
class Ranked:
    """Ends a table of scores."""

    order: list[int]
    """The rows in the running, from 0, best first."""
    bonus: tuple[int, float] | None = None
    """A row, and the stickiness added to its score."""
    measures: Mapping[int, tuple[float | None, str]] | None = None
    """For rows scored by something other than one expression: the score, and its words."""
    lowest: bool = False
    """Whether a lower score is a better one."""
