"""What is stored."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from bt.plan import Command
from bt.state.agent_state import Tape
from bt.state.encoding import decode

RULES = 2
"""The version of what trees mean. Raise it with any released change, and keep the old rule in `bt.migrations`."""
MOST_PAGE_TICKS = 96
Count = Annotated[int, Meta(ge=0, le=2**62)]


class Fault(Struct, array_like=True):
    """A tick that went wrong. It is the last of its page."""

    tick: int
    message: Annotated[str, Meta(min_length=1)]
    cancelled: tuple[Command, ...]
    memory: dict[str, Any] = {}
    """The keys, of the agent or its team, that actions' clean-up left changed."""


class Page(Struct, array_like=True, gc=False):
    """An agent's state before tick `first`, and all that came from outside in the ticks from then on.

    It is plain data, laid out so that the garbage collector has nothing to walk through.
    """

    first: Count
    seed: int
    draws: Count
    last_command: Count
    progress: tuple[Any, ...]
    kept: tuple[Any, ...]
    issued: tuple[Command, ...]
    cancelled: tuple[Command, ...]
    """These two start the first tick's plan: they are left from an error, a reload or a restore."""
    tape: bytes
    """A MessagePack row for each tick: the two parts of the digest of the tick before, which a replay must come to; its
    time; its results; and the inputs of its own that are single values.

    An empty list at the end says that the team's view gave others. An agent's own page has a `Tape` here.
    """
    answers: Sequence[Any]
    """For each tick: team memory; the names and values of any inputs from the team; its other inputs; what it asked."""
    stop: Count | None = None
    """The tick after its last; `None` while the agent is still adding to it."""
    fault: Fault | None = None
    digest: Any = None
    """Of the tick in the last row, if that ended well."""
    halted: bool = False
    """Whether the game halted the agent before tick `first`. Recordings of version 1 do not say."""

    @property
    def ticks(self) -> range:
        return range(self.first, self.first if self.stop is None else self.stop)

    def up_to(self, tick: int) -> "Page":
        """A finished copy, of the ticks before that one. Given an agent's `next_tick`, any thread may call it."""
        stop = max(self.first, tick if self.stop is None else min(tick, self.stop))
        fault = self.fault if self.fault and self.fault.tick < stop else None
        tape, digest = self._written()
        return replace(self, tape=tape, answers=self.answers[:], stop=stop, fault=fault, digest=digest)

    def _written(self) -> tuple[bytes, Any]:
        tape: bytes | Tape = self.tape
        if isinstance(tape, bytes):
            return tape, self.digest
        digest = tape.digest  # first, as the agent may be writing
        return bytes(tape), digest

    def rows(self) -> list[Any]:
        # The tape does not say how many it holds: a tick that went wrong leaves less, and a copy may have caught more.
        tape, _ = self._written()
        for count in range(max(0, len(self.ticks) - bool(self.fault)), MOST_PAGE_TICKS + 1):
            with suppress(msgspec.DecodeError):
                return decode(b"\xdc" + count.to_bytes(2) + tape, list[list[Any]])  # type: ignore[no-any-return]
        raise ValueError("its tape is damaged")
