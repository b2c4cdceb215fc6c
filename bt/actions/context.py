"""What a Python action is handed."""

import sys
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cached_property
from typing import Any
from weakref import ref

from bt.actions.journal import Write
from bt.actions.namespace import Namespace
from bt.errors import unknown
from bt.language.declarations import Declarations
from bt.language.types import Type
from bt.language.values import MISSING, convert
from bt.lowering.shapes import Slot
from bt.lowering.takeover import yielding
from bt.plan import Command
from bt.state.agent_state import AgentState
from bt.state.changes import Change, Path, entry, with_entry
from bt.state.memory import Memory
from bt.state.tables import TABLES, Pending
from bt.state.team import AgentId
from bt.state.tracked import Tracked, Views
from bt.text import brief

Effect = tuple[Any, ...]
"""A verb, and what it takes. History keeps each one, and a tuple is smaller than a list."""


class ActingAgent:
    """An agent as its actions see it. What a call does is gathered here, then applied and recorded as one answer."""

    declarations: Declarations
    slots: Mapping[str, Mapping[str, Slot]]
    types: Mapping[str, Mapping[str, Type]]

    def __init__(self, agent: AgentState) -> None:
        self.agent: Callable[[], Any] = ref(agent)
        """Weak, so that an agent which the game drops frees its claims at once."""
        self.id, self.kept, self._team_values = agent.id, agent.kept, agent.team.values
        self.view: Any = None
        self.inputs: Mapping[str, Any] = {}
        """As the tick read and recorded them."""
        self.now: float = 0
        self.results: Mapping[int, str] | None = None
        self.views: Views = {}
        self.effects: list[Effect] | None = None
        """`None` unless an action is being called. The rest is also of that call."""
        self.run = 0
        self.values: dict[str, Any] = {}
        """Memory as the action sees it, where that differs from the agent's."""
        self.reads: set[Path] = set()
        self.writes: list[Write] = []
        self.taken: Callable[[str], list[Path]] | None = None
        """For a halt: gives the parts of a key that a branch taking over has written."""
        self.handled = 0
        """The id of the exception that the game itself was handling."""

    @cached_property
    def namespace(self) -> Namespace:
        """Made on demand, as only Behaviours use one."""
        return Namespace(self.id)

    def memory(self, home: str) -> Memory:
        return ActionMemory(self, home, self.views)

    def read(self, home: str, name: str) -> Any:
        if self.effects is None and home == "team":  # between ticks, an agent has no copy of its own
            return self._team_values.keep(name, self._team_values[name])
        return self.values[name] if name in self.values else self.kept[self.slots[home][name].index]

    def write(self, home: str, name: str, value: Any, path: Path, relative: bool | None) -> None:
        if self.effects is not None:
            old, relative = self.read(home, name), (name, *path) in self.reads if relative is None else relative
            if home == "team" and not path:
                old = self._team_values.keep(name, old)
            elif home == "team" and type(old) in TABLES and not (name in self.values and type(old) is Pending):
                old = Pending.over(old)
            change, unwinding = Change(path, entry(old, path), value, relative), id(sys.exception()) != self.handled
            self.writes.append(Write(self.run, name, self.types[home][name], change, unwinding))
            if self.taken and (paths := self.taken(name)) and (value := yielding(change, paths)) == change.before:
                return
            self.values[name] = with_entry(old, path, value)
        self.do(("remove", name, home, *path) if value is MISSING else (home, name, value, *path))

    def do(self, effect: Effect) -> None:
        if self.effects is not None:
            self.effects.append(effect)
        elif not isinstance(sys.exception(), GeneratorExit):  # Python closes a dropped agent's generators
            raise RuntimeError("an action's context can act only while the action is being run")


class ActionMemory(Memory):
    """Notes which parts an action reads and writes."""

    notes_reads = True

    def __init__(self, acting: ActingAgent, home: str, views: Views) -> None:
        self._acting, self._home, self.views = acting, home, views

    @property
    def _types(self) -> Mapping[str, Type]:  # type: ignore[override]
        return self._acting.types[self._home]

    def _type(self, key: str) -> Type:
        return self._acting.types[self._home].get(key) or super()._type(key)

    def peek(self, key: str) -> Any:
        return self._acting.read(self._home, key)

    @property
    def _team(self) -> Any:
        return self._acting.agent().team if self._home == "team" and self._acting.effects is not None else None

    def saw(self, holder: Tracked | None, *path: Any) -> None:
        self._acting.reads.add(path if holder is None else holder._path() + path)

    def store(self, key: str, value: Any, path: Path = (), relative: bool | None = None) -> None:
        self._acting.write(self._home, key, value, path, relative)


class Context:
    """An action's window on its agent. Like a node, an action acts only through the plan and memory."""

    def __init__(self, acting: ActingAgent) -> None:
        self._acting, self.views = acting, Views()
        self.state: dict[str, Any] = {}
        """For the action's own progress. It is empty at each start; keep it plain data, and it is saved."""
        self.awaited: dict[int, Command] = {}
        self.answers: dict[int, str] = {}
        self.last_issued = 0

    @property
    def agent(self) -> AgentId:
        return self._acting.id

    @property
    def now(self) -> float:
        return self._acting.now

    @property
    def view(self) -> Any:
        """What the game passed to this tick."""
        return self._acting.view

    @cached_property
    def blackboard(self) -> Memory:
        return ActionMemory(self._acting, "blackboard", self.views)

    @cached_property
    def team(self) -> Memory:
        """The memory that the tree declares under `team`."""
        return ActionMemory(self._acting, "team", self.views)

    def draw(self) -> float:
        """The next number of the agent's own stream, from 0 up to 1."""
        return agent.draw() if (agent := self._acting.agent()) else 0.0

    def command(self, name: str, /, **args: Any) -> Command:
        """Add a command to the plan."""
        _check_name(name)
        declared, agent = self._acting.declarations.commands, self._acting.agent()
        if declared and name not in declared:
            raise ValueError(unknown("unknown command", name, declared))
        if declared:
            if undeclared := args.keys() - declared[name].keys():
                raise ValueError(f"the command '{name}' has no argument '{min(undeclared)}'")
            needed = {key: kind for key, kind in declared[name].items() if key in args or not kind.optional}
            args = convert(args, Type("table", fields=needed), name)
        command = Command(name, convert(args), agent.last_command + 1 if agent else 0)
        self._acting.do(("issue", name, convert(args), command.id))
        if agent:
            agent.last_command = self.last_issued = command.id
        return command

    def start(self, name: str, /, **args: Any) -> Command:
        """Like `command`, for one that takes time: it is cancelled if the action is halted before the answer."""
        command = self.command(name, **args)
        self.awaited[command.id] = _copy(command)
        return command

    def cancel(self, command: Command) -> None:
        command = self.awaited.pop(command.id) if command.id in self.awaited else _copy(command)
        self._acting.do(("cancel", command.name, command.args, command.id))

    def result(self, command: Command | int) -> str | None:
        """The game's answer to a command or its id: `done`, `failed`, `failed: reason`, or `None` so far."""
        number = command if isinstance(command, int) else command.id
        return self.answers.get(number) or (self._acting.results or {}).get(number)


def _check_name(name: object) -> None:
    if not isinstance(name, str) and not isinstance(name.value if isinstance(name, Enum) else name, str | int):
        raise TypeError(f"a command's name must be text, but is {brief(name)}")


def _copy(command: Command) -> Command:
    """For the record, since the action may change its own."""
    _check_name(command.name)
    return Command(command.name, convert(command.args), command.id)
