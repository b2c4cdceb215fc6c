"""What the agents of one side share: memory, claims, orders and reports."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from msgspec import Struct

from bt.errors import Error, SaveError
from bt.language.declarations import Variable
from bt.language.types import ANY, Type
from bt.language.values import Misfit, convert
from bt.state.memory import Memory
from bt.state.post import AgentId as AgentId
from bt.state.post import Channel, Letter, Post
from bt.state.saves import pack, seal, unpack, unseal


@dataclass(slots=True)
class _Hold:
    owner: object
    """The agent itself, so that one replaced by a restore cannot free its successor's claim."""
    limit: int
    count: int = 0


class _Saved(Struct):
    memory: dict[str, Any]
    claims: list[tuple[Any, AgentId, int]]
    letters: list[tuple[AgentId, Channel, str, AgentId, Any]] = []


class Team:
    """Give the same Team to all the agents of a side."""

    __slots__ = ("__weakref__", "_held", "_holds", "_post", "_types", "values")

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self._types: dict[str, Type] = {}
        self._holds: dict[Hashable, dict[AgentId, _Hold]] = {}
        self._held: dict[AgentId, set[Hashable]] = {}
        self._post: Post | None = None

    @property
    def blackboard(self) -> Memory:
        """What its agents' trees declare under `team`."""
        return Memory(self._types, self.values.__getitem__, self.values.__setitem__)

    @property
    def claims(self) -> dict[Hashable, list[AgentId]]:
        """Who holds each claimed key."""
        return {key: list(holds) for key, holds in self._holds.items()}

    @property
    def post(self) -> Post:
        """Its agents' orders and reports."""
        self._post = self._post or Post()
        return self._post

    def save(self) -> dict[str, Any]:
        claims = [(pack(key), who, hold.limit) for key, holds in self._holds.items() for who, hold in holds.items()]
        letters = [(*letter[:3], letter.content["sender"], pack(letter.content)) for letter in self._post or ()]
        return seal("team", _Saved({name: pack(value) for name, value in self.values.items()}, claims, letters))

    @classmethod
    def restore(cls, saved: Mapping[str, Any]) -> Self:
        """A new team. Its claims wait for their holders to be restored into it."""
        content, team = unseal("team", saved, _Saved), cls()
        team.values = {name: unpack(value) for name, value in content.memory.items()}
        team._types = dict.fromkeys(team.values, ANY)
        for key, who, limit in content.claims:
            team._hold(None, who, _hashable(unpack(key)), limit)
        for to, channel, subject, sender, fields in content.letters:
            if not isinstance(fields := unpack(fields), dict):
                raise SaveError(f"this saved team is damaged: it holds a malformed {channel}")
            team.post.deliver([Letter(to, channel, subject, {**fields, "sender": sender})])
        return team

    def declare(self, variables: Mapping[str, Variable]) -> None:
        """Take up a tree's `team` section. Values already here stay."""
        for name, variable in variables.items():
            if self._types.get(name) is not variable.type:
                try:
                    convert(self.values.setdefault(name, variable.value), variable.type, f"the team's '{name}'")
                except Misfit as misfit:
                    raise Error(f"{variable.place}: {misfit}") from None
                self._types[name] = variable.type

    def blockers(self, who: AgentId, key: Any, limit: int | None = None) -> list[AgentId]:
        """The holders of the key if they leave no place for this agent; without a limit, their own applies."""
        holds = self._holds.get(_hashable(key))
        if not holds or who in holds:
            return []
        return list(holds) if len(holds) >= (limit or next(iter(holds.values())).limit) else []

    def claim(self, owner: object, who: AgentId, key: Any, limit: int) -> list[AgentId]:
        """Take a place on the key, or say who is in the way."""
        if not (blockers := self.blockers(who, key, limit)):
            self._hold(owner, who, _hashable(key), limit).count += 1
        return blockers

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

    def dismiss(self, owner: object, who: AgentId) -> None:
        """Drop what is kept for an agent that has closed."""
        self.free_unclaimed(who)
        if self._post:
            self._post.forget(who, owner)

    def _hold(self, owner: object, who: AgentId, key: Hashable, limit: int) -> _Hold:
        holds = self._holds.setdefault(key, {})
        if who not in holds or holds[who].owner is not owner:
            holds[who] = _Hold(owner, limit)
            self._held.setdefault(who, set()).add(key)
        return holds[who]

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
