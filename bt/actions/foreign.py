"""Running someone's py_trees Behaviour for one agent, although py_trees' Blackboard is global."""

import copy
import uuid
import weakref
from collections import ChainMap, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import MethodType
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard, Client, KeyMetaData

_TEMPLATE = "_bt_template"


class Namespace:
    """An agent's own share of the Blackboard, shown to py_trees' tools under `/bt/AGENT/`."""

    def __init__(self, agent: object) -> None:
        self.own: dict[str, Any] = {}
        self._metadata: dict[str, KeyMetaData] = {}
        self._clients: dict[uuid.UUID, str] = {}
        self._prefix = f"/bt/{agent}"
        self._shown: set[str] = set()
        self.close = weakref.finalize(self, _withdraw, self._shown)

    @contextmanager
    def swapped_in(self) -> Iterator[None]:
        """Whatever is written or registered meanwhile, by any client, is this agent's; the rest can be read."""
        real = Blackboard.storage, Blackboard.metadata, Blackboard.clients
        Blackboard.storage = ChainMap(self.own, real[0])  # type: ignore[assignment]
        Blackboard.metadata, Blackboard.clients = self._metadata, self._clients
        try:
            yield
        finally:
            Blackboard.storage, Blackboard.metadata, Blackboard.clients = real

    def adopt(self, behaviour: Behaviour) -> None:
        """Take a Behaviour's clients off the real Blackboard, with which they registered when it was made."""
        for client in _clients(behaviour):
            Blackboard.clients.pop(client.unique_identifier, None)
            for key in client.remappings.values():
                if users := Blackboard.metadata.get(key):
                    for group in (users.read, users.write, users.exclusive):
                        group.discard(client.unique_identifier)
                    if not (users.read or users.write or users.exclusive or key in Blackboard.storage):
                        del Blackboard.metadata[key]

    def take_copies(self, behaviour: Behaviour) -> None:
        """A list that its constructor left on the real Blackboard must not be one list for all agents."""
        for client in _clients(behaviour):
            for key in (client.remappings[name] for name in client.write | client.exclusive):
                if key in Blackboard.storage and key not in self.own:
                    self.own[key] = _copied(Blackboard.storage[key], {})

    def put(self, values: Mapping[str, Any]) -> None:
        self.own.update({f"/{name}": value for name, value in values.items()})

    def show(self) -> None:
        for key, value in self.own.items():
            self._shown.add(shown := self._prefix + key)
            Blackboard.storage[shown] = value
            Blackboard.metadata.setdefault(shown, KeyMetaData())


def _withdraw(keys: set[str]) -> None:
    for key in keys:
        Blackboard.storage.pop(key, None)
        Blackboard.metadata.pop(key, None)


def _clients(behaviour: Behaviour) -> list[Client]:
    return [client for part in behaviour.iterate() for client in part.blackboards]


def for_one_agent(instance: Behaviour) -> Behaviour:
    """The instance itself for the first that asks; for later ones, a copy of it as it was then."""
    if template := getattr(instance, _TEMPLATE, None):
        return _twin(template)
    setattr(instance, _TEMPLATE, _twin(instance))
    return instance


def _twin(template: Behaviour) -> Behaviour:
    twins = {id(behaviour): copy.copy(behaviour) for behaviour in template.iterate()}
    for behaviour in twins.values():
        vars(behaviour).update(_copied(vars(behaviour), twins))
        behaviour.id, behaviour.iterator = uuid.uuid4(), behaviour.tick()
    return twins[id(template)]


def _copied(value: Any, twins: Mapping[int, Behaviour]) -> Any:
    """Containers are copied. Other objects, which may be the whole game, are shared."""
    if isinstance(value, MethodType) and id(value.__self__) in twins:
        return MethodType(value.__func__, twins[id(value.__self__)])
    if not isinstance(value, list | dict | set | deque):
        return twins.get(id(value), value)
    fresh: Any = copy.copy(value)
    if not isinstance(value, set):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            fresh[key] = _copied(item, twins)
    return fresh
