"""One run of an action, from its start to its finish or halt."""

import inspect
import reprlib
from collections.abc import Callable, Generator
from functools import partial
from types import GeneratorType
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from bt.actions.action import Action
from bt.actions.context import ActingAgent, Context
from bt.actions.copies import for_one_agent
from bt.actions.py_trees_adapter import Leaf
from bt.actions.storage import rebuilt
from bt.errors import SaveError
from bt.language.values import MISSING, Misfit, convert


class Task:
    """An action at one node for one agent. It outlives a run, as a Behaviour in a py_trees tree would."""

    def __init__(self, action: Action, acting: ActingAgent) -> None:
        self.action, self.acting = action, acting
        self.context = Context(acting)
        self.arguments: dict[str, Any] = {}
        self._generator: Generator[Any, Any, Any] | None = None
        self._leaf: Leaf | None = None
        self._made_with: dict[str, Any] = {}

    def begin(self, arguments: dict[str, Any]) -> None:
        self.arguments, self._generator = arguments, None
        if self._leaf:
            self._leaf.give(arguments)
        self.context.state, self.context.awaited, self.context.answers = {}, {}, {}

    def step(self) -> Status:
        if self.acting.results:
            self._take_answers()
        if self._leaf and self._made_with != self.action.taken_from(self.arguments):
            self.shut_down()
        if not (self._leaf or self._generator):
            result = self._call()
            if isinstance(result, GeneratorType):
                self._generator = result
            elif not self._leaf:
                return _status(result, Status.SUCCESS)
        if self._leaf:
            return self._leaf.tick()
        assert self._generator
        try:
            status = _status(next(self._generator), Status.RUNNING)
        except StopIteration as stop:
            if (status := _status(stop.value, Status.SUCCESS)) is Status.RUNNING:
                raise ValueError("a generator that has returned cannot be RUNNING") from None
        if status is not Status.RUNNING:
            self._generator.close()
        return status

    def halt(self) -> Status:
        self._take_answers()
        try:
            if self._generator:
                self._generator.close()
            elif self._leaf:
                self._leaf.halt()
        finally:
            for command in list(self.context.awaited.values()):
                self.context.cancel(command)
        return Status.FAILURE

    def prepare(self) -> None:
        """Make its Behaviour now, if that needs nothing from a tick."""
        if self.action.is_self_contained and not self._leaf:
            self._call()

    def shut_down(self) -> None:
        leaf, self._leaf = self._leaf, None
        if leaf:
            leaf.discard()

    def save(self) -> dict[str, Any]:
        if self._generator:
            raise SaveError("it is a generator; make it a function that keeps its progress in context.state")
        if self._leaf and not self.can_save_behaviour:
            raise SaveError("its Behaviour has no save() and restore(saved) methods")
        try:
            state = convert(self.context.state, name="context.state")
            own = [convert(rebuilt(self._leaf.save(), dict), name="what it saves")] if self._leaf else []
            given = self._leaf.arguments if self._leaf else {}
            changed = {
                name: convert(rebuilt(value, dict), name=name)
                for name, value in given.items()
                if value is not MISSING and value != self.arguments[name]
            }
        except Misfit as misfit:
            raise SaveError(str(misfit)) from None
        awaited, answers = list(self.context.awaited.values()), self.context.answers
        return {
            "arguments": self.arguments,
            "state": state,
            "awaited": awaited,
            "answers": answers,
            "behaviour": own,
        } | ({"changed": changed} if changed else {})

    def restore(self, saved: dict[str, Any], *, running: bool) -> None:
        self.begin(saved["arguments"])
        self.context.state, self.context.answers = saved["state"], saved["answers"]
        self.context.awaited = {command.id: command for command in saved["awaited"]}
        for own in saved["behaviour"]:
            self.shut_down()
            self._call(restoring=True)
            assert self._leaf, "it no longer makes a Behaviour"
            self._leaf.give(self.arguments | saved.get("changed", {}))
            self._leaf.restore(own, running=running)

    def _take_answers(self) -> None:
        for number, result in (self.acting.results or {}).items():
            if self.context.awaited.pop(number, None):
                self.context.answers[number] = result

    def _call(self, *, restoring: bool = False) -> Any:
        """Run the action's function. If that gives a Behaviour, or the action is one, it is kept."""
        action = self.action
        call: Callable[[], Any]
        if isinstance(action.target, Behaviour):
            call = partial(for_one_agent, action.target)
        elif action.makes_behaviours is not False:
            call = partial(action.call, self.context, self.arguments)
        elif isinstance(result := action.call(self.context, self.arguments), Behaviour):
            call = lambda: result  # noqa: E731
        else:
            return result
        leaf = Leaf(self.acting, self.arguments)
        made = leaf.make(call, surely=bool(action.makes_behaviours), restoring=restoring)
        if isinstance(made, Behaviour):
            self._leaf, self._made_with = leaf, action.taken_from(self.arguments)
        action.makes_behaviours = action.makes_behaviours or bool(self._leaf)
        return made

    @property
    def can_save_behaviour(self) -> bool:
        return bool(self._leaf and all(hasattr(self._leaf.behaviour, hook) for hook in ("save", "restore")))


def _status(result: object, if_none: Status) -> Status:
    if result is None:
        return if_none
    if result is True or result is False:
        return Status.SUCCESS if result else Status.FAILURE
    if not isinstance(result, Status) or result is Status.INVALID:
        if inspect.iscoroutine(result):
            result.close()
            raise TypeError("it gave the result of an async function, and a tick cannot wait for that")
        raise TypeError(f"it gave {reprlib.repr(result)}, where True, False, None or a py_trees Status was expected")
    return result
