"""Sandbox: any tree, played without a game. Each file that is opened has a sandbox of its own."""

import os
import re
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, get_args

from msgspec import Meta

from bt.debug import forms
from bt.debug.sandbox import Home, Sandbox
from bt.errors import Error
from bt.explain.steps import doing, spoken
from bt.language.file_kinds import sort_of
from bt.language.source import name_from
from bt.replay.tick import Tick
from bt.review.web.model import Json
from bt.runtime.tree import load_definition
from bt.scenarios.capture import passing_scenario
from bt.studio.features import route
from bt.studio.project import SHIPPED, Project
from bt.studio.sandbox.coverage import run_scenarios
from bt.studio.sandbox.form import controls
from bt.studio.sandbox.log import log_of
from bt.studio.watch import Watch
from bt.text import printable

_KEPT = 8
_NOT_TREES = "match", "scenarios", "library"


class Sandboxes(Watch):
    """Watch's routes show each one's recording, as the source of that file's name."""

    name = "sandbox"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._open: dict[Path, Sandbox] = {}
        self._folder, self._numbers = TemporaryDirectory(prefix="bt-sandbox-"), count()

    @route
    def state(self, file: str, unit: str = "") -> Json:
        """All that the screen shows. Edited trees are taken up first."""
        box = self._box(file)
        box.reload()
        member = box.members.get(unit) or next(iter(box.members.values()))
        unit, agents = str(member.agent.id), box.recording.agents
        return {
            "source": box.recording.path.name,
            "turns": box.turn,
            "now": box.now,
            "edited": box.edited,
            "broken": box.broken,
            "unit": unit,
            "agents": [
                {
                    "name": name,
                    "file": self.project.name(one.path),
                    "doing": _doing(agents[name].tick()) if name in agents else "",
                    "waiting": len(one.waiting),
                }
                for name, one in box.members.items()
            ],
            "commands": [
                {"id": id, "text": printable(spoken(command)), "answer": member.results.get(id, "")}
                for id, (command, _) in member.waiting.items()
            ],
            "form": {home: controls(member, home) for home in get_args(Home)},
            "log": log_of(agents[unit]) if unit in agents else [],
        }

    @route
    def change(
        self,
        file: str,
        unit: str,
        home: Home,
        path: list[str | int],
        how: Literal["type", "toggle", "append", "remove"],
        text: str = "",
        index: int = 0,
    ) -> None:
        change = {
            "type": forms.typed(text),
            "toggle": forms.toggled,
            "append": forms.appended,
            "remove": forms.without(index),
        }
        self._box(file).change(unit, home, path, change[how])

    @route
    def answer_command(self, file: str, unit: str, command: int, result: str) -> None:
        self._box(file).answer(unit, command, result)

    @route
    def step(
        self, file: str, time: Annotated[float, Meta(ge=0, le=1e9)] = 1, done_after: Annotated[int, Meta(ge=0)] = 0
    ) -> list[str]:
        """The agents whose ticks went wrong."""
        (box := self._box(file)).reload()
        return [error.actor for error in box.step(int(time) if time == int(time) else time, done_after)]

    @route
    def add(self, file: str, tree: str, name: Annotated[str, Meta(max_length=60)] = "") -> str:
        return str(self._box(file).add(self._tree(tree), printable(name)).agent.id)

    @route
    def remove(self, file: str, unit: str) -> None:
        if list((box := self._box(file)).members) == [unit]:
            raise Error("a sandbox needs at least one agent")
        box.remove(unit)

    @route
    def restart(self, file: str) -> None:
        """The same agents, with their inputs and orders as they stand, and no past."""
        self._start(self.project.path(file), self._box(file))

    @route
    def keep(self, file: str, unit: str, name: Annotated[str, Meta(min_length=1, max_length=200)]) -> str:
        """Write a new file of one scenario, beside the tree. Gives its name."""
        project, box = self.project, self._box(file)
        tree = box.member(unit).path
        if box.edited or unit not in box.recording.agents:
            raise Error(f"{unit} has not decided anything with this tree yet; take a step first")
        load_definition(tree)  # a scenario has no stand-ins for the game's actions
        folder = project.root if tree.is_relative_to(SHIPPED) else tree.parent
        text = passing_scenario(box.recording.agent(unit), name_from(folder, tree), name)
        stem = tree.stem + "." + (re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:40] or "scenario")
        with project.writing:
            paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.test.yaml" for number in count(1))
            project.write(path := next(path for path in paths if not os.path.lexists(path)), text)
        return project.name(path)

    @route
    def scenarios(self, tree: str) -> Json:
        return run_scenarios(self.project, self._tree(tree))

    def close(self) -> None:
        with self._folder:
            super().close()

    def _tree(self, file: str) -> Path:
        if (path := self.project.path(file)).suffix.lower() not in (".yaml", ".yml") or sort_of(path) in _NOT_TREES:
            raise Error(f"{file} is not a tree. Choose a tree from the list of files to try it here.")
        return path

    def _box(self, file: str) -> Sandbox:
        if (path := self.project.path(file)) not in self._open:
            self._start(self._tree(file))
        self._open[path] = self._open.pop(path)  # the one that was used longest ago is closed first
        while len(self._open) > _KEPT:
            self.forget(self._open.pop(next(iter(self._open))).recording.path.name)
        return self._open[path]

    def _start(self, path: Path, old: Sandbox | None = None) -> None:
        box = Sandbox(Path(self._folder.name, f"{next(self._numbers)}.btr"))
        with ExitStack() as stack:
            stack.callback(box.close)
            for name, member in old.members.items() if old else ():
                box.add(member.path, name, member.given)
            if not old:
                box.add(path)
            box.step()
            self.show(box.recording.path.name, box.recording, stack.pop_all())
        self._open[path] = box
        if old:
            self.forget(old.recording.path.name)


def _doing(tick: Tick) -> str:
    return "(error)" if tick.error else printable(doing(tick))
