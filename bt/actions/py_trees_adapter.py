"""Running someone's py_trees Behaviour for one agent."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from traceback import walk_tb
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from bt.actions.action import async_hook
from bt.actions.context import ActingAgent
from bt.actions.namespace import Namespace
from bt.actions.redirect import end_redirect, host, redirect
from bt.actions.storage import Record, Storage, rebuilt
from bt.language.values import convert


class Leaf:
    """A Behaviour, and the Blackboard that its constructor and its hooks see."""

    behaviour: Behaviour

    def __init__(self, acting: ActingAgent, arguments: dict[str, Any]) -> None:
        self._namespace, self._storage = acting.namespace, Storage(acting)
        self._clients = self._storage.clients
        self._ready: dict[int, Behaviour] = {}
        """The parts that have been set up."""
        self._is_set_up = False
        self._saved: list[Any] = []
        """What was restored into it, until it next runs: `setup` may come in between, and reset it."""
        self.give(arguments)

    def give(self, arguments: dict[str, Any]) -> None:
        self.arguments = self._storage.arguments = {name: rebuilt(value, Record) for name, value in arguments.items()}

    def make(self, call: Callable[[], Any], *, surely: bool, restoring: bool = False) -> Any:
        """Call what may make a Behaviour, and keep that. `surely` is whether it has made one before."""
        try:
            if surely:
                with self._storage.restoring(restoring):
                    result = call()
            else:
                result = self._try(call, restoring)
            if isinstance(result, Behaviour):
                if hook := async_hook(result):
                    raise TypeError(f"{hook} is async, and a tick cannot wait for it")
                self.behaviour, self._namespace.leaves[self] = result, self._clients
                with self._storage as tables:
                    self._namespace.adopt(result, tables)
            return result
        finally:
            if self not in self._namespace.leaves:
                self._namespace.unregister(self, self._clients)

    def _try(self, call: Callable[[], Any], restoring: bool) -> Any:
        """What a function adds to the Blackboard is the agent's if it gives a Behaviour, and otherwise the host's."""
        trial, real = Namespace(None), host()
        outer = redirect(trial.tables(trial, self._clients))
        try:
            result = call()
        finally:
            end_redirect(outer)
        if isinstance(result, Behaviour):
            with self._storage.restoring(restoring) as tables:
                tables.storage.update(trial.own)
        else:
            real.clients.update(self._clients)
            real.metadata.update(trial.metadata)
            real.storage.update(trial.own)
        return result

    def set_up(self, *, again: bool = False) -> None:
        with self._storage.restoring(bool(self._saved)):
            for part in self.behaviour.iterate():
                if again or id(part) not in self._ready:
                    part.setup(**self._namespace.setup_arguments)
                    self._ready[id(part)] = part
        self._is_set_up = True
        for saved in self._saved:
            with self._storage.restoring():
                self.behaviour.restore(convert(saved))  # type: ignore[attr-defined]

    def shut_down(self) -> None:
        ready, self._ready, self._is_set_up = self._ready, {}, False
        with self._storage, ExitStack() as stack:  # one that raises does not keep the others from their turn
            for part in reversed(ready.values()):
                stack.callback(part.shutdown)

    def discard(self) -> None:
        try:
            self.shut_down()
        finally:
            self._namespace.unregister(self, self._clients)

    def tick(self) -> Status:
        if not self._is_set_up:
            self.set_up()
        self._saved = []
        with self._storage:
            try:
                self.behaviour.tick_once()
            except BaseException as error:
                # py_trees may leave the part that raised and its parents INVALID, and stop() would pass them by.
                for part in self._raising(error):
                    part.status = Status.RUNNING
                raise
        if self.behaviour.status is Status.INVALID:
            raise ValueError("its update() did not return SUCCESS, FAILURE or RUNNING")
        return self.behaviour.status

    def halt(self) -> None:
        if not self._is_set_up and (self._saved or self.behaviour.status is not Status.RUNNING):
            self.behaviour.status = Status.INVALID
            return
        self._saved = []
        with self._storage:
            try:
                self.behaviour.stop(Status.INVALID)
            except BaseException as error:
                for part in self._raising(error)[-1:]:
                    part.status = Status.INVALID
                for part in self.behaviour.iterate():
                    if part.status is Status.RUNNING:
                        with suppress(Exception):  # the first error is the one reported
                            part.stop(Status.INVALID)
                    part.status = Status.INVALID
                raise

    def save(self) -> Any:
        if self._saved:
            return self._saved[0]
        with self._storage:
            return self.behaviour.save()  # type: ignore[attr-defined]

    def restore(self, saved: Any, *, running: bool) -> None:
        self.behaviour.status = Status.RUNNING if running else Status.INVALID
        self._saved = [saved]
        try:
            self.set_up()
        except Exception:
            # The host cannot have called `agent.root.setup(**kwargs)` yet. That, or the next tick, tries again.
            if self._is_set_up:
                raise

    def _raising(self, error: BaseException) -> list[Behaviour]:
        """The parts that were being ticked or stopped when it was raised, outermost first."""
        parts = {id(part): part for part in self.behaviour.iterate()}
        callers = (id(frame.f_locals.get("self")) for frame, _ in walk_tb(error.__traceback__))
        return [parts[caller] for caller in callers if caller in parts]
