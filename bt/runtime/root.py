"""An agent as a py_trees Behaviour."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from types import NoneType
from typing import Any
from weakref import proxy, ref

from msgspec.structs import replace
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from bt.actions.runner import ActionNode, runner_of
from bt.language.values import convert
from bt.plan import Plan


@dataclass
class Observed:
    """What an agent keeps between ticks of its root. The root keeps the agent alive, so the agent must not keep it."""

    view: Any = None
    now: Any = None
    results: dict[Any, str] | None = None
    unsent: bool = False
    """Whether the agent has a plan that the game has not read."""
    root: "Callable[[], Root | None]" = NoneType

    def root_of(self, agent: Any) -> "Root":
        if (root := self.root()) is None:
            self.root = ref(root := Root(agent, self))
        return root

    def update(self, agent: Any, view: Any, now: Any, results: Any) -> None:
        # Answers wait for a tick, which a tree above this one may withhold.
        self.view, self.now, self.results = view, now, {**(self.results or {}), **(results or {})} or None
        if not self.unsent:
            agent.latest = Plan(agent.latest.status)


class Root(Behaviour):
    """Ticking it ticks the agent on what it last observed; stopping it halts the agent."""

    def __init__(self, agent: Any, observed: Observed) -> None:  # an Agent, whose module imports this one
        self._agent, self._observed = agent, observed
        super().__init__(agent.tree.name)
        self.iterator = iter(())  # py_trees never uses it, and its own makes a cycle
        self.feedback_message = agent.latest.says
        self.adopt()

    def adopt(self) -> None:
        """Take the agent's Behaviours, which a reload replaces, as children."""
        self.children = [self._agent.behaviours.top] if self._agent.tree.template else []
        for child in self.children:
            child.parent = proxy(self)

    @property
    def status(self) -> Status:
        return self._latest.status

    @status.setter
    def status(self, status: Status) -> None:
        """The agent's last plan decides."""

    @property
    def _latest(self) -> Plan:
        plan: Plan = self._agent.latest
        return plan

    def setup(self, **kwargs: Any) -> None:
        """Set up the Behaviours among its actions. Those that can only be made later get the same arguments then."""
        if self._agent.closed:
            return
        runner = runner_of(self._agent)
        runner.acting.namespace.setup_arguments = kwargs
        for slot in self._agent.tree.program.progress:
            if isinstance(slot.resource, ActionNode) and not self._agent.progress[slot.index]:
                runner.task(slot.resource).prepare()
        for leaf in list(runner.acting.namespace.leaves):
            leaf.set_up(again=True)

    def shutdown(self) -> None:
        with ExitStack() as stack:
            for leaf in reversed(self._agent.runner.acting.namespace.leaves if self._agent.runner else ()):
                stack.callback(leaf.shut_down)

    def tick(self) -> Iterator[Behaviour]:
        agent, results, self._observed.results = self._agent, self._observed.results, None
        if agent.tree.template:
            yield from agent.behaviours.tick(agent, self._observed.view, self._observed.now, results)
        else:
            agent.tick(self._observed.view, self._observed.now, results)
        self._observed.unsent, self.feedback_message = True, agent.latest.says
        if memory := agent.tree.program.blackboard:
            values = {f"/{name}": convert(agent.kept[slot.index]) for name, slot in memory.items()}
            runner_of(agent).acting.namespace.show(values)
        yield self

    def update(self) -> Status:
        return self.status

    def stop(self, new_status: Status = Status.INVALID) -> None:
        if self.status is Status.RUNNING and not self._agent.closed:
            plan = self._agent.halt(self._agent.latest if self._observed.unsent else None)
            answered = set(map(str, self._observed.results or ()))
            unanswered = tuple(command for command in plan.cancelled if str(command.id) not in answered)
            self._agent.latest = replace(plan, cancelled=unanswered)
            self._observed.unsent = True
        elif self._observed.unsent:
            self._agent.latest = replace(self._agent.latest, status=Status.INVALID)
        else:
            self._agent.latest = Plan(Status.INVALID)

    def tip(self) -> Behaviour | None:
        return (self.children[0].tip() if self.children else self) if self.status is not Status.INVALID else None
