"""The items that a `pick` passes over for a time, because their work failed."""

from collections.abc import Hashable, Iterable
from typing import Any

from bt.language.expressions.indexes import identity
from bt.lowering.clock import is_over
from bt.state.claims import hashable

Avoided = list[list[Any]] | None
"""Each item's identity, when it failed and the duration; the soonest to lapse first. It is never edited in place."""
_MOST_GONE = 1000


def with_item(avoided: Avoided, item: Any, now: float, duration: float) -> Avoided:
    if duration <= 0:
        return avoided
    return sorted([*(avoided or ()), [identity(item), now, duration]], key=lambda entry: entry[1] + entry[2])


def unexpired(avoided: Avoided, now: float) -> Avoided:
    if not avoided or not is_over(now, *avoided[0][1:]):
        return avoided
    return [entry for entry in avoided if not is_over(now, *entry[1:])] or None


def bounded(avoided: Avoided, items: Iterable[Any]) -> Avoided:
    """Only so many are remembered of those that are no longer in the list."""
    if not avoided or len(avoided) <= _MOST_GONE:
        return avoided
    listed = set(map(key_of, items))
    return [entry for entry in avoided[:-_MOST_GONE] if hashable(entry[0]) in listed] + avoided[-_MOST_GONE:]


def deadlines(avoided: Avoided) -> dict[Hashable, float]:
    return {hashable(which): start + duration for which, start, duration in avoided or ()}


def key_of(item: Any) -> Hashable:
    return hashable(identity(item))
