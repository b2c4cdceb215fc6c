"""What a Behaviour finds on the Blackboard: its arguments, the agent's inputs and memory, then any other key."""

from collections.abc import Iterator, Mapping, MutableMapping
from functools import reduce
from typing import Any
from uuid import UUID

from py_trees.common import Status

from bt.actions.context import ActingAgent, ActionMemory
from bt.actions.redirect import Tables, end_redirect, redirect
from bt.language.types import Type
from bt.language.values import MISSING, convert
from bt.state.changes import Path
from bt.state.memory import Memory
from bt.state.tables import TABLES, Values, whole
from bt.state.tracked import Tracked, TrackedTable, Views, settle

_MEMORY = "blackboard", "team"
_UNSET, _STATUS = "unset", "status"
"""Memory and saves hold these as none and as text, so the agent's own keys include a note of what was meant."""


class Record(dict[Any, Any]):
    """A table whose entries are also attributes, which is how py_trees follows a key such as `me.hp`."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        return self[name] if name in self else super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        *path, last = name.split(".")
        reduce(getattr, path, self)[last] = value


class _TrackedRecord(TrackedTable):
    """The same for a table of memory."""

    def __getattribute__(self, name: str) -> Any:
        return self[name] if name not in _INTERNAL and name in self else super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        (object if name in _INTERNAL else Record).__setattr__(self, name, value)


_INTERNAL = {"_base", "_children", "_key", "_memory", "_parent", *(one for one in dir(TrackedTable) if one[0] == "_")}


def rebuilt(value: Any, table: type) -> Any:
    """A copy in which every table is of that type."""
    if isinstance(value, dict):
        return table({key: rebuilt(item, table) for key, item in dict.items(value)})
    return [rebuilt(item, table) for item in list.__iter__(value)] if isinstance(value, list) else value


def _as_records(value: Any, kind: Type) -> Any:
    """`rebuilt`, but quick for a list of flat records."""
    item = kind.item if kind.form == "list" and value else None
    is_flat = item and item.fields and not item.optional and all(one.scalar for one in item.fields.values())
    return [*map(Record, value)] if is_flat else rebuilt(value, Record)


class _Shown(Mapping[Any, Any]):
    """A team's table as it is now, for py_trees' displays. A copy for each agent would cost more than its tick."""

    def __init__(self, values: Values, name: str) -> None:
        self._values, self._name = values, name

    @property
    def _table(self) -> dict[Any, Any]:
        return table if type(table := self._values.get(self._name)) is dict else {}

    def __getitem__(self, key: Any) -> Any:
        return rebuilt(self._table[key], dict)

    def __iter__(self) -> Iterator[Any]:
        return iter([*self._table])

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return repr(self._table)


class _BehaviourMemory(ActionMemory):
    """`setup`, `shutdown` and `restore` can come between ticks, and then use the agent's memory itself."""

    table = _TrackedRecord
    restoring = False

    def between_ticks(self) -> Memory:
        agent = self._acting.agent()
        return (agent.team if self._home == "team" else agent).blackboard  # type: ignore[no-any-return]

    def peek(self, key: str) -> Any:
        return self.between_ticks().peek(key) if self._acting.effects is None else self._acting.read(self._home, key)

    def store(self, key: str, value: Any, path: Path = (), relative: bool | None = None) -> None:
        if not self.restoring:
            store = self.between_ticks().store if self._acting.effects is None else super().store
            store(key, value, path, relative)


class Storage(MutableMapping[str, Any]):
    """One Behaviour's. Inside `with`, it is this thread's Blackboard."""

    def __init__(self, acting: ActingAgent) -> None:
        self._namespace, self._acting, self._views = acting.namespace, acting, Views()
        self._memory = {home: _BehaviourMemory(acting, home, self._views) for home in _MEMORY}
        self.arguments: dict[str, Any] = {}
        self.clients: dict[UUID, str] = {}
        self._inputs: dict[str, Any] = {}
        self._used: dict[str, str] = {}
        """The keys of memory that the hooks have used, with their homes."""
        self._outer: list[Tables | None] = []
        self._saved: dict[str, Any] | None = None

    def restoring(self, is_restoring: bool = True) -> "Storage":
        """For the next `with`, in which memory and the agent's own keys keep the values from the save."""
        self._saved = dict(self._namespace.own) if is_restoring else None
        for memory in self._memory.values():
            memory.restoring = is_restoring
        return self

    def __enter__(self) -> Tables:
        if self._views:
            settle(self._views)
        self._outer.append(redirect(tables := self._namespace.tables(self, self.clients)))
        return tables

    def __exit__(self, *error: object) -> None:
        end_redirect(self._outer.pop())
        namespace, used, self._used, self._inputs = self._namespace, self._used, {}, {}
        try:
            if self._views:
                settle(self._views)
            for name in list(namespace.assigned):
                self._write_back(name)
        finally:
            if self._saved is not None:
                namespace.own.update(self._saved)
                self.restoring(False)
        if used or namespace.own:
            shown = namespace.own.copy()
            for key, home in used.items():
                value = self._memory[home].peek(key[1:])
                if home == "team" and type(value) in TABLES:
                    shown[key] = _Shown(self._acting.agent().team.values, key[1:])
                else:
                    shown[key] = rebuilt(value, dict)
            namespace.show(shown)

    def __contains__(self, key: Any) -> bool:
        return self._has(home, key) if (home := self._home(key)) else key in self._namespace

    def __getitem__(self, key: str) -> Any:
        if not (home := self._home(key)):
            value = self._namespace[key]
        elif not self._has(home, key):
            raise KeyError(key)
        elif home in _MEMORY:
            if key[1:] in self._namespace.assigned:
                self._write_back(key[1:])
            value, self._used[key] = self._memory[home][key[1:]], home
        else:
            return self._given(home, key[1:])
        is_status = isinstance(value, str) and self._note(key) == _STATUS and value in Status.__members__
        return Status[value] if is_status else value

    def __setitem__(self, key: str, value: Any) -> None:
        home, name = self._home(key), key[1:]
        if not home:
            self._namespace[key] = value
        elif home not in _MEMORY:
            (self.arguments if home == "with" else self._inputs)[name] = value
        elif self._saved is None:
            self._write(home, name, value)
        else:
            return
        if self._namespace.own:
            self._namespace.own.pop(f"note {key}", None)
        if type(value) is Status:
            self._namespace.own[f"note {key}"] = _STATUS

    def __delitem__(self, key: str) -> None:
        if not (home := self._home(key)):
            del self._namespace[key]
        elif not self._has(home, key):
            raise KeyError(key)
        elif home not in _MEMORY:
            self[key] = MISSING
        elif self._saved is None:
            self[key] = None
            self._namespace.own[f"note {key}"] = _UNSET

    def __iter__(self) -> Iterator[str]:
        declared = (f"/{name}" for name in (*self.arguments, *self._acting.declarations.variables))
        return (key for key in dict.fromkeys([*declared, *self._namespace]) if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _home(self, key: str) -> str | None:
        """`with`, `inputs`, `blackboard` or `team`; `None` for a key that the tree does not give."""
        name = key[1:] if key[:1] == "/" else ""
        if name in self.arguments:
            return "with"
        if not (variable := self._acting.declarations.variables.get(name)):
            return None
        if variable.home == "inputs":
            if name not in self._inputs and (value := self._input(name, variable.type)) is not MISSING:
                self._inputs[name] = _as_records(value, variable.type)
            return "inputs" if name in self._inputs else None
        if variable.home in _MEMORY and (
            self._acting.effects is not None or name in self._memory[variable.home].between_ticks()
        ):
            return variable.home
        return None  # a reload may have removed it

    def _input(self, name: str, kind: Type) -> Any:
        """A hook may come before any tick has read it."""
        if name in (acting := self._acting).inputs:
            return acting.inputs[name]
        value = acting.agent().input(acting.view, name)
        return value if value is MISSING else convert(value, kind, name)

    def _has(self, home: str, key: str) -> bool:
        if home in _MEMORY:
            return (
                not self._namespace.own or self._note(key) != _UNSET or self._memory[home].stored(key[1:]) is not None
            )
        return self._given(home, key[1:]) is not MISSING

    def _given(self, home: str, name: str) -> Any:
        return (self.arguments if home == "with" else self._inputs)[name]

    def _note(self, key: str) -> Any:
        return self._namespace.own.get(f"note {key}")

    def _write(self, home: str, name: str, value: Any) -> None:
        memory = self._memory[home]
        memory[name], self._used[f"/{name}"] = value, home
        self._namespace.assigned.pop(name, None)
        if isinstance(value, (list, dict)) and not isinstance(value, Tracked):
            self._namespace.assigned[name] = value, rebuilt(value, dict), rebuilt(whole(memory.peek(name)), dict)

    def _write_back(self, name: str) -> None:
        """In py_trees, a key follows the Behaviour's own list or table until something else is written to it."""
        value, copy, stored = self._namespace.assigned[name]
        if value != copy:
            del self._namespace.assigned[name]
            home = self._home(f"/{name}")
            if home in _MEMORY and self._saved is None and whole(self._memory[home].stored(name)) == stored:
                self._write(home, name, value)
