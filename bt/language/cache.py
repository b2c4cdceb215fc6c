"""A bounded cache of the values that agents were lately given."""

from collections.abc import Hashable, Iterator
from typing import Any

Packed = tuple[Any, bytes]
"""A plain value, and its encoding."""

_MOST_ENTRIES, _FEWEST_ENTRIES, _MOST_BYTES = 512, 32, 1_000_000


class Cache:
    """Forgets, within two generations, what is not asked for. A race between threads only loses some sharing."""

    def __init__(self) -> None:
        self._young: dict[Hashable, Packed] = {}
        self._old: dict[Hashable, Packed] = {}
        self._leaving: Iterator[Hashable] = iter(())
        self._bytes = 0
        self.recent = self._young.get

    def keep(self, key: Hashable, packed: Packed) -> Packed:
        """For a key that is not `recent`. Gives what the older generation has for it, or else `packed`."""
        young = self._young
        if earlier := self._old.pop(key, None):
            packed = earlier
        else:  # one goes for each that comes, or the growth would set off the collector
            self._old.pop(next(self._leaving, None), None)
        if len(young) >= (_FEWEST_ENTRIES if self._bytes > _MOST_BYTES else _MOST_ENTRIES):
            self._old, self._leaving, self._bytes = young.copy(), reversed([*young]), 0
            young.clear()
        self._bytes += len(packed[1])
        young[key] = packed
        return packed
