"""Turning a recorded tick into a scenario.

A scenario starts from a new agent, so it must also play the earlier ticks that left the agent as it was: the one
that started the running branch, or shut a cooldown. Which those are is found by trying.
"""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from bt.errors import Error
from bt.language.definition import Definition
from bt.language.source import SHIPPED, name_from
from bt.plan import Plan
from bt.replay.history import History
from bt.replay.tick import Tick
from bt.scenarios.reading import read_suite
from bt.scenarios.running import Runner
from bt.scenarios.trimming import fewest, trimmed
from bt.scenarios.writing import scenario_text, steps_text

_SPANS = (8, 64, 512, 4096)
_LONGEST_RUN = 64


@dataclass
class Capture:
    path: Path
    doubts: list[str]

    def __str__(self) -> str:
        return " ".join([f"Wrote {self.path}.", *self.doubts])


def save_scenario(history: History, number: int | None = None, path: Path | None = None) -> Capture:
    """Write a new file that expects what the agent did at that tick. No file is ever overwritten."""
    tick = history.tick(number)
    if not tick.visits:
        raise Error(f"tick {tick.number} of {tick.agent} has no inputs on record: {tick.error}")
    path = path or _free_name(tick)
    tree, doubts = _tree_from(path.parent, tick.definition)
    doubts += [f"{tick.doubt.capitalize()}."] if tick.doubt else []
    ticks = None
    if any(node.kind.runs_actions for node in tick.definition.nodes):
        doubts.append("It has not been tried, since that would run the game's Python actions.")
    elif not (ticks := _fewest(history, tick)):
        doubts.append("It does not pass as it stands: the tick depends on more of the past than it holds.")
    if not ticks:
        fresh = all(visit.started for visit in tick.visits)
        ticks = [tick] if fresh else [*_status_changes(_before(history, tick, _LONGEST_RUN)), tick]
    with path.open("x", encoding="utf-8") as file:
        file.write(scenario_text(ticks, tree))
    return Capture(path, doubts)


def passing_scenario(history: History, tree: str, name: str) -> str:
    """The text of a scenario that passes: of all the agent's ticks in its latest tree, or the fewest for its last."""
    last = history.tick()
    if not last.visits:
        raise Error(f"the last tick of {last.agent} has no inputs on record: {last.error}")
    for ticks, unchecked in _candidates(history, last):
        if _passes(text := steps_text(ticks, tree, name, unchecked), last.definition):
            return text
    raise Error(f"what {last.agent} did depends on more of the past than a scenario holds; start again, and redo it")


def _candidates(history: History, last: Tick) -> Iterator[tuple[list[Tick], int]]:
    """Ticks that might do, the fullest first, each with how many of them only lead up to the rest."""
    past = [*history.while_sound(reversed(range(last.number - _SPANS[-2], last.number)))][::-1]
    first, *others = own = [one for one in past if one.definition is last.definition and not one.error] + [last]
    yield own, 0
    # What older trees were shown may bring the edited one to the same point.
    lead = [
        replace(one, inputs={name: one.inputs.get(name, value) for name, value in first.inputs.items()})
        for one in past
        if one.number < first.number and not one.error
    ]
    yield [*lead, *own], len(lead)
    # The edit itself may have halted a command, which a new agent never issued.
    yield [replace(first, plan=Plan(first.plan.status, first.plan.commands, (), first.plan.says)), *others], 0
    if others:
        yield [*lead, *own], len(lead) + 1
    if few := _fewest(history, last):
        yield few, len(few) - 1


def _free_name(tick: Tick) -> Path:
    stem = re.sub(r"[^\w-]+", "_", Path(tick.definition.files[-1].source.name).stem)[:60]
    agent = re.sub(r"[^\w-]+", "_", str(tick.agent))[:60]
    paths = (Path(f"{stem}.{agent}-{tick.number}{f'-{n}' if n > 1 else ''}.test.yaml") for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _tree_from(folder: Path, definition: Definition) -> tuple[str, list[str]]:
    """How a file in that folder names the tree. A recording knows only what the game called it."""
    source = definition.files[-1].source
    name = Path(source.name)
    for path in (source.path or name, folder / name, folder / name.name, SHIPPED.parent / name):
        if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on overlong names
            return name_from(folder.resolve(), path.resolve()), []
    return name.as_posix(), [f"The tree {name} was not found from here, so correct its 'tree:' line."]


def _fewest(history: History, tick: Tick) -> list[Tick] | None:
    earlier = next((ticks for ticks in _attempts(history, tick) if _reproduces([*ticks, tick])), None)
    if earlier is None:
        return None
    ticks = [*fewest(earlier, lambda others: _reproduces([*others, tick])), tick]
    short = trimmed(ticks, _runner(ticks))
    return short if _reproduces(short) else ticks


def _attempts(history: History, tick: Tick) -> Iterator[list[Tick]]:
    """Earlier ticks that might do, the likeliest and fewest first."""
    yield []
    for span in _SPANS:
        before = list(_before(history, tick, span))
        starts = [index for index, one in enumerate(before) if one.visits[0].started]
        if starts and not tick.visits[0].started:
            yield _status_changes(before[starts[-1] :])
        yield _status_changes(before)
        if span <= _LONGEST_RUN:
            yield before


def _before(history: History, tick: Tick, span: int) -> Iterator[Tick]:
    earlier = list(history.while_sound(reversed(range(tick.number - span, tick.number))))[::-1]
    return (one for one in earlier if one.definition is tick.definition and not one.error)


def _status_changes(ticks: Iterable[Tick]) -> list[Tick]:
    """For each node, the last tick in which it started, and the last in which it finished each way."""
    last = {(visit.node, visit.started, visit.status): tick for tick in ticks for visit in tick.visits}
    return sorted(set(last.values()), key=lambda tick: tick.number)


def _runner(ticks: list[Tick]) -> Runner:
    return Runner(read_suite(Path("scenario"), ticks[-1].definition, scenario_text(ticks, "tree")))


def _reproduces(ticks: list[Tick]) -> bool:
    return _passes(scenario_text(ticks, "tree"), ticks[-1].definition)


def _passes(text: str, definition: Definition) -> bool:
    try:
        runner = Runner(read_suite(Path("scenario"), definition, text))
    except Error:  # as when it is past a limit of size
        return False
    return runner.run(runner.suite.scenarios[0]).passed
