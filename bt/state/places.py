"""A team's claims: the places on each key, and who holds them."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from bt.state.post import AgentId


@dataclass(slots=True)
class _Hold:
    owner: object
    """The agent itself, since an id can be used twice; `None` while the place waits for a restore."""
    limit: int
    count: int = 0


class Places:
    __slots__ = ("_held", "_holds")

    def __init__(self) -> None:
        self._holds: dict[Hashable, dict[AgentId, _Hold]] = {}
        self._held: dict[AgentId, set[Hashable]] = {}

    def __iter__(self) -> Iterator[tuple[Hashable, AgentId, int]]:
        return ((key, who, hold.limit) for key, holds in self._holds.items() for who, hold in holds.items())

    def blockers(self, owner: object, who: AgentId, key: Any, limit: int | None = None) -> list[AgentId]:
        """The holders of the key if they leave no place for this agent; without a limit, their own applies."""
        holds = self._holds.get(_hashable(key), {})
        if who in holds:
            return [] if holds[who].owner in (owner, None) else [who]
        return list(holds) if holds and len(holds) >= (limit or next(iter(holds.values())).limit) else []

    def claim(self, owner: object, who: AgentId, key: Any, limit: int) -> list[AgentId]:
        """Take a place on the key, or say who is in the way."""
        if not (blockers := self.blockers(owner, who, key, limit)):
            self.hold(owner, who, key, limit).count += 1
        return blockers

    def hold(self, owner: object, who: AgentId, key: Any, limit: int) -> _Hold:
        holds = self._holds.setdefault(key := _hashable(key), {})
        if who not in holds or holds[who].owner is not owner:
            holds[who] = _Hold(owner, limit)
            self._held.setdefault(who, set()).add(key)
        return holds[who]

    def release(self, owner: object, who: AgentId, key: Any) -> None:
        hold = self._holds.get(key := _hashable(key), {}).get(who)
        if hold and hold.owner is owner:
            hold.count -= 1
            if not hold.count:
                self._free(who, key)

    def disown(self, who: AgentId) -> None:
        """Leave the agent's places reserved, for the one being restored under its id to claim again."""
        for key in self._held.get(who, ()):
            self._holds[key][who].owner = None

    def free_unclaimed(self, who: AgentId) -> None:
        for key in [key for key in self._held.get(who, ()) if self._holds[key][who].owner is None]:
            self._free(who, key)

    def _free(self, who: AgentId, key: Hashable) -> None:
        del self._holds[key][who]
        self._held[who].remove(key)
        if not self._holds[key]:
            del self._holds[key]
        if not self._held[who]:
            del self._held[who]


def _hashable(key: Any) -> Hashable:
    if isinstance(key, list | tuple):
        return tuple(map(_hashable, key))
    hashable: Hashable = _hashable(list(key.items())) if isinstance(key, dict) else key
    return hashable
