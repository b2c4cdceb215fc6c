"""Running someone's py_trees Behaviour for one agent, although py_trees' Blackboard is global."""

import copy
import uuid
import weakref
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard, KeyMetaData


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


def twin(template: Behaviour) -> Behaviour:
    """A copy for one agent. It has its own lists, dicts, sets and children, and shares other objects."""
    twins = {id(behaviour): copy.copy(behaviour) for behaviour in template.iterate()}

    def own(value: Any) -> Any:
        if type(value) in (list, set):
            return type(value)(map(own, value))
        return {key: own(item) for key, item in value.items()} if type(value) is dict else twins.get(id(value), value)

    for behaviour in twins.values():
        vars(behaviour).update(own(vars(behaviour)))
        behaviour.id, behaviour.iterator = uuid.uuid4(), behaviour.tick()
    return twins[id(template)]
