"""A team's claims: the places on each key, and who holds them."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count, islice
from math import inf, nextafter
from typing import Any, NewType
from weakref import ref

from bt.state.mailboxes import AgentId

Holders = tuple[AgentId, ...]
"""The first few, and then words for how many more there are."""
_MOST_NAMED = 8
_ROUNDING = 1e-3  # more than a clock of floats is ever early by
_HASHABLE = frozenset({int, str})
_arrivals = count()
_Place = tuple[Hashable, AgentId]


@dataclass(slots=True)
class _Hold:
    owner: ref[Any] | None
    """The agent itself, since an id can be used twice; `None` if the place lingers or awaits a restored one."""
    limit: int
    count: int = 0

    def is_for(self, owner: object) -> bool:
        return self.owner is not None and self.owner() is owner


HeldClaim = NewType("HeldClaim", list[Any])
"""What a running node holds: a key and its limit."""


class _Holds(dict[AgentId, _Hold]):
    """Those on one key. What is said of them is worked out once for all who ask, since their records keep it."""

    __slots__ = ("limit", "named")
    named: Holders
    limit: int


_NOBODY = _Holds()


class Claims:
    __slots__ = ("_due", "_held", "_holds", "_lingering", "_queues", "next_lapse")

    def __init__(self) -> None:
        self._holds: dict[Hashable, _Holds] = {}
        self._held: dict[AgentId, set[Hashable]] = {}
        self._queues: dict[Hashable, dict[AgentId, int]] = {}
        self._lingering: dict[_Place, tuple[float, float]] = {}
        """The places that stay taken after their nodes have ended: from when, and for how long."""
        self._due: list[tuple[float, int, _Place]] = []
        """A heap of the times at which they lapse. An entry may outlive its place."""
        self.next_lapse = inf
        """None of those lapses before this time."""

    def __iter__(self) -> Iterator[tuple[Hashable, AgentId, int]]:
        return iter([(key, who, hold.limit) for key, holds in self._holds.items() for who, hold in holds.items()])

    def blockers(self, owner: object, who: AgentId, key: Any, limit: int | None = None) -> Holders:
        """The holders of the key if they leave no place for this agent; without a limit, their own applies."""
        if not (holds := self._holds.get(key if type(key) in _HASHABLE else hashable(key))):
            return ()
        if who in holds:
            return () if holds[who].owner is None or holds[who].is_for(owner) else (who,)
        if not holds.named:
            more = len(holds) - _MOST_NAMED
            holds.named = (*islice(holds, _MOST_NAMED), *([f"{more:,} more"] if more > 0 else []))
            holds.limit = next(iter(holds.values())).limit
        return holds.named if len(holds) >= (limit or holds.limit) else ()

    def claim(self, owner: object, who: AgentId, key: Any, limit: int) -> Holders:
        """Take a place on the key, or say who is in the way."""
        if not (blockers := self.blockers(owner, who, key, limit)):
            hold = self._holds.get(key := hashable(key), _NOBODY).get(who)
            if not hold or hold.owner is None:
                hold = self.reserve(who, key, limit)
                hold.owner = ref(owner)
            hold.count += 1
        return blockers

    def reserve(self, who: AgentId, key: Any, limit: int) -> _Hold:
        holds = self._holds.get(key := hashable(key)) or self._holds.setdefault(key, _Holds())
        hold = holds[who] = _Hold(None, limit)
        holds.named = ()
        self._held.setdefault(who, set()).add(key)
        return hold

    def queue(self, who: AgentId, key: Any, limit: int) -> None:
        """Reserve a place as soon as one is freed."""
        self._queues.setdefault(hashable(key), {})[who] = limit

    def release(self, owner: object, who: AgentId, key: Any, now: float = 0, duration: float = 0) -> None:
        """The place stays taken for the duration."""
        hold = self._holds.get(key := hashable(key), _NOBODY).get(who)
        if hold and hold.is_for(owner):
            hold.count -= 1
            if duration > 0:
                self.linger(who, key, now, duration, hold.count)
            if hold.count:
                return
            if self._lingering and (key, who) in self._lingering:
                hold.owner = None
            else:
                self._free(who, key)

    def linger(self, who: AgentId, key: Any, start: float, duration: float, running: int) -> None:
        """Keep a place taken for at least that long. So many `running` nodes hold it besides."""
        if hold := self._holds.get(key := hashable(key), _NOBODY).get(who):
            hold.count = running
            self._lingering[key, who] = max((start, duration), self._lingering.get((key, who), (-inf, 0)), key=sum)
            heappush(self._due, (start + duration, next(_arrivals), (key, who)))
            self.next_lapse = min(self.next_lapse, start + duration - _ROUNDING)
            if len(self._due) > 2 * len(self._lingering) + 64:
                self._due = sorted((sum(timer), next(_arrivals), place) for place, timer in self._lingering.items())

    def lingering(self) -> list[tuple[AgentId, Hashable, float, float, int]]:
        """What `linger` must be given to bring them all back."""
        return [(who, key, *timer, self._holds[key][who].count) for (key, who), timer in self._lingering.items()]

    def lapse(self, now: float, is_over: Callable[[float, float, float], bool]) -> None:
        due, not_yet = self._due, []
        while due and now >= due[0][0] - _ROUNDING:
            end, _, (key, who) = entry = heappop(due)
            if (timer := self._lingering.get((key, who))) and is_over(now, *timer):
                del self._lingering[key, who]
                if not self._holds[key][who].count:
                    self._free(who, key)
            elif timer and sum(timer) == end:
                not_yet.append(entry)
        for entry in not_yet:
            heappush(due, entry)
        self.next_lapse = max(due[0][0] - _ROUNDING, nextafter(now, inf)) if due else inf

    def disown(self, who: AgentId) -> None:
        """Leave the agent's places reserved, for the one being restored under its id to claim again."""
        for key in self._held.get(who, ()):
            self._holds[key][who].owner = None

    def free_reserved(self, who: AgentId, *, gone: bool = False) -> None:
        """Its lingering places are freed too if the agent is `gone`."""
        for key in [key for key, queue in self._queues.items() if queue.pop(who, None) and not queue]:
            del self._queues[key]
        for key in [key for key in self._held.get(who, ()) if self._holds[key][who].owner is None]:
            if gone or (key, who) not in self._lingering:
                self._free(who, key)
            else:
                self._holds[key][who].count = 0

    def free_dropped(self, who: AgentId) -> None:
        """Free the places held under this id by agents that no longer exist."""
        for key in [key for key in self._held.get(who, ()) if self._holds[key][who].is_for(None)]:
            self._free(who, key)

    def _free(self, who: AgentId, key: Hashable) -> None:
        del self._holds[key][who]
        if self._lingering:
            self._lingering.pop((key, who), None)
        self._holds[key].named = ()
        self._held[who].remove(key)
        if not self._holds[key]:
            del self._holds[key]
        if not self._held[who]:
            del self._held[who]
        for waiting, limit in self._queues.get(key, {}).items() if self._queues else ():
            if waiting not in (holds := self._holds.get(key, _NOBODY)) and len(holds) < limit:
                self.reserve(waiting, key, limit)


def hashable(key: Any) -> Hashable:
    if isinstance(key, (list, tuple)):
        return tuple(map(hashable, key))
    frozen: Hashable = hashable(list(key.items())) if isinstance(key, dict) else key
    return frozen
