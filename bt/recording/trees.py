"""A tree in a recording, ready to replay its pages."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from bt.lowering.program import Program
from bt.lowering.shapes import Slot
from bt.migrations import recordings as version_1
from bt.replay.page import Page
from bt.replay.replayer import Replayer
from bt.runtime.registry import vocabulary
from bt.runtime.tree import Bundle

SlotNames = tuple[list[str], list[str]]


def slot_names(program: Program) -> SlotNames:
    return [slot.full_name for slot in program.progress], [slot.full_name for slot in program.kept]


class RecordedTree:
    def __init__(self, bundle: Bundle, names: SlotNames | None) -> None:
        """Only a recording of version 1 has no names."""
        self._bundle, self._names = bundle, names

    @cached_property
    def replayer(self) -> Replayer:
        words = vocabulary(trusting=True)
        if self._names is None:
            return version_1.Replayer1(self._bundle.definition(version_1.vocabulary(words)))
        return Replayer(self._bundle.definition(words))

    def page(self, stored: Page, following: Callable[[], Page | None]) -> Page:
        """The page as its replayer needs it. `following` finds the agent's next page, if that is of this tree."""
        if self._names is None:
            return version_1.page(stored, following())
        program, (progress, kept) = self.replayer.program, self._names
        if self._in_order:
            return stored
        return replace(
            stored,
            progress=_arranged(program.progress, progress, stored.progress),
            kept=_arranged(program.kept, kept, stored.kept),
        )

    @cached_property
    def _in_order(self) -> bool:
        return self._names == slot_names(self.replayer.program)


def _arranged(slots: list[Slot], names: list[str], values: tuple[Any, ...]) -> tuple[Any, ...]:
    by_name = dict(zip(names, values, strict=False))
    return tuple(by_name.get(slot.full_name, slot.start) for slot in slots)
