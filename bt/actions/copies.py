"""One instance of a py_trees Behaviour as an action of many agents."""

import copy
import threading
import uuid
from collections import deque
from contextlib import suppress
from functools import partial
from types import CellType, FunctionType, MethodType
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.blackboard import Client
from py_trees.common import ComparisonExpression, ParallelPolicy

_TEMPLATE = "_bt_template"
_lock = threading.Lock()


def for_one_agent(instance: Behaviour) -> Behaviour:
    """The instance itself for the first that asks; for later ones, a copy of it as it was then."""
    with _lock:
        if not (template := getattr(instance, _TEMPLATE, None)):
            setattr(instance, _TEMPLATE, _copy_of(instance))
            return instance
    return _copy_of(template)


def copied(value: Any) -> Any:
    """Containers are copied. Other objects, which may be the whole game, are shared."""
    return _Copier().copy(value)


def clients_of(part: Behaviour) -> list[Client]:
    """Some Behaviours, such as ForEach, keep a client without attaching it."""
    return [*part.blackboards, *(one for one in vars(part).values() if isinstance(one, Client))]


def _copy_of(template: Behaviour) -> Behaviour:
    copier, parts = _Copier(), list(template.iterate())
    clients = {id(client): object.__new__(type(client)) for part in parts for client in clients_of(part)}
    copier.copies |= clients | {id(part): copy.copy(part) for part in parts}
    for part in parts:
        for client in clients_of(part):
            vars(clients[id(client)]).update(copier.fields(client), unique_identifier=uuid.uuid4())
        duplicate = copier.copies[id(part)]
        vars(duplicate).update(copier.fields(part))
        duplicate.id, duplicate.iterator = uuid.uuid4(), duplicate.tick()
    root: Behaviour = copier.copies[id(template)]
    return root


class _Copier:
    def __init__(self) -> None:
        self.copies: dict[int, Any] = {}
        """By the id of the original, so that what two parts share, their copies share."""

    def fields(self, holder: object) -> dict[str, Any]:
        return {name: self.copy(value) for name, value in vars(holder).items()}

    def copy(self, value: Any) -> Any:
        if id(value) in self.copies:
            return self.copies[id(value)]
        match value:
            case list() | deque() | dict() | set():
                return self._container(value)
            case tuple() if type(value) is tuple:
                return tuple(map(self.copy, value))
            case ParallelPolicy.Base() | ComparisonExpression():
                fresh = copy.copy(value)
                vars(fresh).update(self.fields(value))
                return fresh
            case MethodType() if id(value.__self__) in self.copies:
                return MethodType(value.__func__, self.copies[id(value.__self__)])
            case partial():
                keywords = {name: self._part(one) for name, one in value.keywords.items()}
                return partial(self.copy(value.func), *map(self._part, value.args), **keywords)
            case FunctionType() if value.__closure__:
                return self._closure(value)
        return value

    def _container(self, value: Any) -> Any:
        fresh = self.copies[id(value)] = copy.copy(value)
        fresh.clear()
        if isinstance(value, dict):
            fresh.update({self.copy(key): self.copy(item) for key, item in value.items()})
        elif isinstance(value, set):
            fresh.update(map(self.copy, value))
        else:
            fresh.extend(map(self.copy, value))
        return fresh

    def _part(self, value: Any) -> Any:
        """What a function is bound to is the game's, unless it is a part of the Behaviour."""
        return self.copies.get(id(value), value) if isinstance(value, Behaviour | Client) else value

    def _closure(self, function: FunctionType) -> FunctionType:
        # SetBlackboardVariable keeps its value in a closure.
        copy_of = self.copy if function.__module__ == "py_trees.behaviours" else self._part
        cells = list(function.__closure__ or ())
        for index, cell in enumerate(cells):
            with suppress(ValueError):  # the variable has no value yet
                if (contents := copy_of(cell.cell_contents)) is not cell.cell_contents:
                    cells[index] = CellType(contents)
        fresh = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, tuple(cells))
        fresh.__kwdefaults__, fresh.__dict__ = function.__kwdefaults__, function.__dict__
        return fresh
