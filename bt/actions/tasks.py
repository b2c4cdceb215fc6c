"""One run of an action, from its start to its finish or halt."""

import inspect
from collections.abc import Generator
from contextlib import suppress
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from bt.actions.action import Action
from bt.actions.context import Context, Desk
from bt.actions.foreign import Namespace, for_one_agent
from bt.errors import SaveError
from bt.language.values import Misfit, convert, field_of


class Task:
    """An action at one node for one agent. It outlives a run, as a Behaviour in a py_trees tree would."""

    def __init__(self, action: Action, desk: Desk, namespace: Namespace) -> None:
        self.action, self.desk, self.namespace = action, desk, namespace
        self.context = Context(desk)
        self.arguments: dict[str, Any] = {}
        self._generator: Generator[Any, Any, Any] | None = None
        self._behaviour: Behaviour | None = None

    def begin(self, arguments: dict[str, Any]) -> None:
        if self.action.taken_from(arguments) != self.action.taken_from(self.arguments):
            self.shut_down()
        self.arguments, self._generator = arguments, None
        self.context.state, self.context.awaited, self.context.answers = {}, {}, {}

    def step(self) -> Status:
        self._take_answers()
        if not (self._behaviour or self._generator):
            result = self._call()
            if inspect.isgenerator(result):
                self._generator = result
            elif not self._behaviour:
                return _status(result, Status.SUCCESS)
        if not self._generator:
            return self._tick_behaviour()
        try:
            status = _status(next(self._generator), Status.RUNNING)
        except StopIteration as stop:
            if (status := _status(stop.value, Status.SUCCESS)) is Status.RUNNING:
                raise ValueError("a generator that has returned cannot be RUNNING") from None
        if status is not Status.RUNNING:
            self._generator.close()
        return status

    def halt(self) -> None:
        self._take_answers()
        try:
            if self._generator:
                self._generator.close()
            elif self._behaviour:
                self._with_blackboard(lambda behaviour: behaviour.stop(Status.INVALID))
        finally:
            for command in list(self.context.awaited.values()):
                self.context.cancel(command)

    def shut_down(self) -> None:
        behaviour, self._behaviour = self._behaviour, None
        with self.namespace.swapped_in():
            for part in behaviour.iterate() if behaviour else ():
                part.shutdown()

    def save(self) -> dict[str, Any]:
        if self._generator:
            raise SaveError("it is a generator; make it a function that keeps its progress in context.state")
        if self._behaviour and not self.can_save_behaviour:
            raise SaveError("its Behaviour has no save() and restore(saved) methods")
        try:
            state = convert(self.context.state, name="context.state")
            own = [convert(self._behaviour.save(), name="what it saves")] if self._behaviour else []  # type: ignore[attr-defined]
        except Misfit as misfit:
            raise SaveError(str(misfit)) from None
        awaited, answers = list(self.context.awaited.values()), self.context.answers
        return {
            "arguments": self.arguments,
            "state": state,
            "awaited": awaited,
            "answers": answers,
            "behaviour": own,
        }

    def restore(self, saved: dict[str, Any], *, running: bool) -> None:
        self.begin(saved["arguments"])
        self.context.state, self.context.answers = saved["state"], saved["answers"]
        self.context.awaited = {command.id: command for command in saved["awaited"]}
        for own in saved["behaviour"]:
            self._call()
            assert self._behaviour, "it no longer makes a Behaviour"
            self._behaviour.status = Status.RUNNING if running else Status.INVALID
            with self.namespace.swapped_in():
                self._behaviour.restore(own)  # type: ignore[attr-defined]

    def _take_answers(self) -> None:
        for number, result in (self.desk.results or {}).items():
            if self.context.awaited.pop(number, None):
                self.context.answers[number] = result

    def _call(self) -> Any:
        """Run the action's function. If that gives a Behaviour, or the action is one, it is kept."""
        target = self.action.target
        if isinstance(target, Behaviour):
            result = for_one_agent(target)
        elif self.action.makes_behaviours:
            with self.namespace.swapped_in():
                result = self.action.call(self.context, self.arguments)
        elif isinstance(result := self.action.call(self.context, self.arguments), Behaviour):
            self.action.makes_behaviours = True
            self.namespace.adopt(result)
        if isinstance(result, Behaviour):
            self._behaviour = result
            self.namespace.take_copies(result)
            with self.namespace.swapped_in():
                for part in result.iterate():
                    part.setup()
        return result

    @property
    def can_save_behaviour(self) -> bool:
        return hasattr(self._behaviour, "save") and hasattr(self._behaviour, "restore")

    def _tick_behaviour(self) -> Status:
        def tick(behaviour: Behaviour) -> None:
            try:
                behaviour.tick_once()
            except Exception:
                # py_trees leaves the parents of a leaf that raised INVALID, and stop() would pass them by.
                for part in behaviour.iterate():
                    part.status = Status.RUNNING if part.children else part.status
                raise

        behaviour = self._with_blackboard(tick)
        if behaviour.status is Status.INVALID:
            raise ValueError("its update() did not return SUCCESS, FAILURE or RUNNING")
        return behaviour.status

    def _with_blackboard(self, act: Any) -> Behaviour:
        """Inputs, arguments and memory go onto the agent's Blackboard, and changes to memory come back."""
        memories = self.context.blackboard, self.context.team
        for name, variable in self.desk.declarations.living_in("inputs").items():
            with suppress(Misfit):
                self.namespace.put({name: convert(field_of(self.desk.view, name), variable.type)})
        self.namespace.put(memories[0].copy() | memories[1].copy() | self.arguments)
        before = [memory.copy() for memory in memories]
        behaviour = self._behaviour
        assert behaviour
        with self.namespace.swapped_in():
            act(behaviour)
        for memory, old in zip(memories, before, strict=True):
            for name in (name for name in old if name not in self.arguments):
                if (value := self.namespace.own.get(f"/{name}")) != old[name]:
                    memory[name] = value
        self.namespace.show()
        return behaviour


def _status(result: object, if_none: Status) -> Status:
    if result is None:
        return if_none
    if result is True or result is False:
        return Status.SUCCESS if result else Status.FAILURE
    if not isinstance(result, Status) or result is Status.INVALID:
        raise TypeError(f"it gave {result!r:.60}, where True, False, None or a py_trees Status was expected")
    return result
