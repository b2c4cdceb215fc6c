"""A tree in a recording, ready to replay its pages."""

from collections.abc import Callable
from functools import cached_property

from bt.migrations import recordings as version_1
from bt.replay.page import Page
from bt.replay.replayer import Replayer, SlotNames
from bt.runtime.registry import vocabulary
from bt.runtime.tree import Bundle


class RecordedTree:
    def __init__(self, bundle: Bundle, names: SlotNames | None) -> None:
        """Only a recording of version 1 has no names."""
        self._bundle, self._names = bundle, names

    @cached_property
    def replayer(self) -> Replayer:
        words = vocabulary(trusting=True)
        if self._names is None:
            return version_1.Replayer1(self._bundle.definition(version_1.vocabulary(words)))
        return Replayer(self._bundle.definition(words), self._names)

    def page(self, stored: Page, following: Callable[[], Page | None]) -> Page:
        """The page as its replayer needs it. `following` finds the agent's next page, if that is of this tree."""
        return version_1.page(stored, following()) if self._names is None else stored
