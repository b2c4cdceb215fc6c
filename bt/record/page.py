"""What is stored."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bt.plan import Command

PAGE_TICKS = 16


class Fault(Struct, array_like=True):
    """A tick that went wrong. It is the last of its page."""

    tick: int
    message: str
    cancelled: tuple[Command, ...]


class Page(Struct, array_like=True, gc=False):
    """An agent's state before tick `first`, and all that came from outside in the ticks from then on.

    It is plain data, and is only ever added to.
    """

    first: int
    seed: int
    draws: int
    last_command: int
    progress: tuple[Any, ...]
    kept: tuple[Any, ...]
    issued: tuple[Command, ...]
    cancelled: tuple[Command, ...]
    """These two start the first tick's plan: they are left from an error, a reload or a restore."""
    width: int
    """The values that each tick adds to the tape."""
    tape: list[Any]
    answers: list[Any]
    fault: Fault | None = None

    @property
    def ticks(self) -> range:
        # A tick whose inputs could not be read has left nothing on the tape.
        return range(self.first, self.fault.tick + 1 if self.fault else self.first + len(self.tape) // self.width)

    def up_to(self, tick: int) -> "Page":
        """A copy without that tick and later ones. Given an agent's `next_tick`, it is safe from another thread."""
        fault = self.fault if self.fault and self.fault.tick < tick else None
        tape = self.tape[: max(0, tick - self.first) * self.width]
        return replace(self, tape=tape, answers=self.answers[:], fault=fault)
