"""What the agents of one side share: memory, claims, orders and reports."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from threading import RLock
from typing import Any

from msgspec import Struct

from bt.errors import Error, SaveError
from bt.language.declarations import Variable
from bt.language.types import Type, join
from bt.language.values import Misfit, convert
from bt.state.claims import Claims
from bt.state.mailboxes import AgentId as AgentId
from bt.state.mailboxes import Channel, Mailboxes, Message
from bt.state.members import Member, Members
from bt.state.memory import Memory, TeamMemory, with_new_entries
from bt.state.saves import exact, pack, seal, unpack, unseal
from bt.state.tables import Values
from bt.state.team_view import Inputs, TeamView, TreeView
from bt.state.tracked import Views

_RESTORED = Type("any")
"""The type of a key that has come from a save, until a tree declares it."""


class _Saved(Struct, omit_defaults=True, rename={"messages": "letters"}):
    memory: dict[str, Any]
    starts: dict[str, Any]
    claims: list[tuple[Any, AgentId, int]]
    messages: list[tuple[AgentId, Channel, str, AgentId, Any]]
    lingering: list[tuple[AgentId, Any, int | float, int | float, int]] = []


class _Restore:
    """Both `Team.restore(saved)` and `side.restore(saved)` are natural, and neither may silently do nothing."""

    def __get__(self, team: "Team | None", owner: "type[Team]") -> "Callable[[Mapping[str, Any]], Team]":
        return partial(owner.take_up, team) if team else lambda saved: owner().take_up(saved)


class Team:
    """Give the same Team to all the agents of a side."""

    __slots__ = (
        "__weakref__",
        "_mailboxes",
        "_starts",
        "_types",
        "_written_as",
        "acting",
        "claim_table",
        "forgotten",
        "lock",
        "members",
        "spare_tables",
        "values",
        "view",
        "views",
    )

    def __init__(self) -> None:
        self.values = Values()
        self.spare_tables: dict[str, Any] = {}
        self.view: TeamView | None = None
        self._types: dict[str, Type] = {}
        self._written_as: dict[str, Type] = {}
        """For each key, a type that holds whatever any of its trees may write."""
        self._starts: dict[str, Any] = {}
        self._mailboxes: Mailboxes | None = None
        self.claim_table = Claims()
        self.lock = RLock()
        """Held through each tick that uses the team, and while an agent joins or leaves, so that threads take turns."""
        self.members = Members()
        self.forgotten: dict[str, Any] = {}
        """The values that no longer fitted their keys' types after an edit, and were reset."""
        self.acting: Any = None
        """While a Python action runs: its `ActingAgent`."""
        self.views: Views = {}

    def see(self, view: Any) -> None:
        """Give a mapping or an object, from which each agent takes the inputs that its own view lacks.

        It is read now, once for all of them, and stands until the next.
        """
        with self.lock:
            if self.view is None:
                self.view = TeamView()
                for agent in self.members.agents():
                    agent.seen = self.view_for(agent.tree.inputs)
            self.view.replace(view)

    def view_for(self, inputs: Inputs) -> TreeView | None:
        """What an agent with these inputs holds as `seen`; none before the first `see`."""
        return self.view.for_tree(inputs) if self.view else None

    @property
    def blackboard(self) -> Memory:
        """What its agents' trees declare under `team`."""
        return TeamMemory(self, self._types)

    @property
    def claims(self) -> dict[Hashable, list[AgentId]]:
        """Who holds each claimed key."""
        claims: dict[Hashable, list[AgentId]] = {}
        with self.lock:
            self.dismiss_dropped()
            for key, who, _ in self.claim_table:
                claims.setdefault(key, []).append(who)
        return claims

    @property
    def mailboxes(self) -> Mailboxes:
        """Its agents' orders and reports."""
        self.dismiss_dropped()
        self._mailboxes = self._mailboxes or Mailboxes()
        return self._mailboxes

    def save(self) -> dict[str, Any]:
        with self.lock:
            return seal("team", exact(self._saved()))

    def _saved(self) -> _Saved:
        self.blackboard.settle()
        self.dismiss_dropped()
        memory, starts = ({name: pack(value) for name, value in one.items()} for one in (self.values, self._starts))
        claims = [(pack(key), who, limit) for key, who, limit in self.claim_table]
        messages = [
            (one.to, one.channel, one.subject, one.content["sender"], pack(one.content))
            for one in self._mailboxes or ()
        ]
        lingering = [
            (who, pack(key), start, span, count) for who, key, start, span, count in self.claim_table.lingering()
        ]
        return _Saved(memory, starts, claims, messages, lingering)

    restore = _Restore()

    def take_up(self, saved: Mapping[str, Any]) -> "Team":
        """Become the saved team. Its claims wait for their holders to be restored into it."""
        content, claims, mailboxes = unseal("team", saved, _Saved), Claims(), Mailboxes()
        values, starts = (
            {name: unpack(value) for name, value in one.items()} for one in (content.memory, content.starts)
        )
        for key, who, limit in content.claims:
            claims.reserve(who, unpack(key), limit)
        for who, key, start, duration, running in content.lingering:
            claims.linger(who, unpack(key), start, duration, running)
        for to, channel, subject, sender, fields in content.messages:
            if not isinstance(fields := unpack(fields), dict):
                raise SaveError(f"this saved team is damaged: it holds a malformed {channel}")
            mailboxes.deliver([Message(to, channel, subject, {**fields, "sender": sender})])
        with self.lock:
            # A key that the save lacks starts afresh, as it would in a new team.
            for name, value in (self._starts | values).items():
                self.values.store(name, value)
            self._starts, self.claim_table, self._mailboxes = self._starts | starts, claims, mailboxes
            self._types, self._written_as, self.forgotten = dict.fromkeys(self.values, _RESTORED), {}, {}
            self.members.leave_behind()
        return self

    def declare(self, variables: Mapping[str, Variable], *, edited: bool = False) -> None:
        """Take up a tree's `team` section. Values already here stay, unless an `edited` tree cannot use them."""
        for name, variable in variables.items():
            if self._types.get(name) is not variable.type or edited:
                with self.lock:
                    self._declare(name, variable, edited)

    def _declare(self, name: str, variable: Variable, edited: bool) -> None:
        """It goes through a value only if it must, as every agent that is made, reloaded or restored comes here."""
        known, start = self._types.get(name), self._starts.get(name, variable.value)
        value = with_new_entries(self.values.get(name, start), start, variable.value)
        written = self._written_as.get(name)
        if not (written and variable.type.accepts(written, surely=True)) and (misfit := _misfit(value, variable)):
            if known is not _RESTORED and not edited:  # another tree is using it as it is
                raise Error(misfit)
            self.forgotten[name] = value
            value = start = variable.value
            self.members.unsettle()
        if name not in self.values or value is not self.values[name]:
            self.values.store(name, value)
        self._written_as[name] = join([written or variable.type, variable.type])
        self._types[name], self._starts[name] = variable.type, with_new_entries(start, start, variable.value)

    def redeclare(self, variables: Mapping[str, Variable]) -> None:
        """Make sure that a tree can still use team memory, after a restore or another tree's edit."""
        for name, variable in variables.items():
            if self._types[name] is _RESTORED and name not in self.forgotten:
                self.declare({name: variable})
            elif name in self.forgotten and (misfit := _misfit(self.values[name], variable)):
                raise Error(f"{misfit}; an edited tree has changed its type, so this one must follow")

    def lost_to(self, variables: Mapping[str, Variable], earlier: Mapping[str, Variable] | None = None) -> list[str]:
        """The keys that were reset because these declarations, unlike the `earlier` ones, refuse their values."""
        return [
            name
            for name, value in self.forgotten.items()
            if name in variables and _misfit(value, variables[name])
            if earlier is None or (name in earlier and not _misfit(value, earlier[name]))
        ]

    def enlist(self, agent: object, who: AgentId, *, restored: bool = False) -> Member:
        if not restored:  # a new agent does not inherit from a dropped namesake
            self.dismiss_dropped()
        return self.members.add(agent, who, restored=restored)

    @contextmanager
    def shielded_from(self, member: Member) -> Iterator[None]:
        """Undo what is written meanwhile if the agent is of a game that a restore has left behind."""
        with self.lock:
            values = self.values.snapshot() if member.stale else {}
            try:
                yield
            finally:
                for name, value in values.items():
                    self.values.store(name, value)

    def dismiss(self, member: Member) -> None:
        """Drop what is kept for an agent that is gone."""
        with self.lock:
            self.claim_table.free_dropped(member.id)
            if self.members.remove(member):
                self.claim_table.free_reserved(member.id, gone=True)
                if self._mailboxes:
                    self._mailboxes.forget(member.id)

    def dismiss_dropped(self) -> None:
        """Dismiss the agents that the game has let go of without closing them."""
        if dropped := self.members.dropped:
            with self.lock:
                while dropped:
                    self.dismiss(dropped.pop())


def _misfit(value: Any, variable: Variable) -> str:
    try:
        convert(value, variable.type, f"the team's '{variable.name}'")
    except Misfit as misfit:
        return f"{variable.place}: {misfit}"
    return ""
