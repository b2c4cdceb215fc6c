"""Workloads with lists: scoring a board, and what shared state takes in memory and in a recording."""

import multiprocessing
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from timeit import timeit
from typing import Any

import bt
from tools.benchmark.crowds import Table
from tools.benchmark.workload import UNITS

Frame = tuple[list[dict], list[dict]]
"""The foes, and each unit's view."""
_FOES = """
types: {Foe: {id: int, x: number, y: number, health: int}}
inputs: {x: number, y: number, health: int, reach: number, foes: "list[Foe]"}
"""
NEAREST = f"""{_FOES}
root:
  selector:
    - if: health < 30 and len(near(foes, x, y, 12)) >= 2
      command: n9001
    - pick: foe in near(foes, x, y, reach)
      where: foe.health > 0
      best: -hypot(foe.x - x, foe.y - y)
      then: {{command: attack, with: {{target: foe.id}}}}
    - command: n9002
"""
_BOARD = f"""{_FOES}
define:
  steps(cell): abs(cell.x - x) + abs(cell.y - y)
  worth(cell): min(cell.health, 80) / (1 + steps(cell))
root:
  pick: cell in foes
  where: worth(cell) > 0
  best: worth(cell)
  then: {{command: go, with: {{target: cell.id}}}}
"""
_COUNT = _FOES + "root: {check: len(foes) > 0}"
_FREE = _FOES + "root: {pick: foe in foes, where: free(foe.id), then: {claim: foe.id, command: go, until: done}}"
_SHARED = {
    "One list of 200 objects in each view": (_COUNT, "objects"),
    "One list of 200 dicts in each view, recorded": (_COUNT, "dicts recorded"),
    "One list of 200 that the team sees, recorded": (NEAREST, "seen recorded"),
    "`where: free(id)` over 200 items": (_FREE, "seen"),
    "A team table of 2,000 that is only read, recorded": (
        "team: {seen: {}}\nroot: {check: len(seen) > 0}",
        "table recorded",
    ),
    "Each agent sets `seen[agent]`": ("team: {seen: {}}\nroot: {set: {'seen[agent]': now}}", ""),
    "One claim with `limit: 5000`": ("root: {claim: 1, limit: 5000, command: go, until: done}", ""),
}
_IN_A_CROWD = {
    "`near` on a filtered list": "{check: 'near([f for f in foes if f.health > 9], x, y, 15)'}",
    "A sum over the list": "{check: sum(f.x for f in foes) > x}",
    "A running `pick`": "{pick: f in foes, lowest: 'hypot(f.x - x, f.y - y)', then: {wait: 99}}",
    "A team table's entry, from a tree with a `finally`": "{finally: {set: {'seen[agent]': now}}, command: go}",
    "The same, from a Python action": "{do: note}",
}


@dataclass
class Thing:
    id: int
    x: float
    y: float
    health: int


def loaded(text: str, engine: str = "fused", **actions: Callable) -> bt.Tree:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "tree.yaml")).write_text(text)
        return bt.load(path, engine=engine, actions=actions)


def moving(many: int, reach: tuple[int, int] = (15, 15), units: int = UNITS) -> Iterator[Frame]:
    """On a map that is as dense as 200 foes on one of 256 by 256."""
    chance, size = random.Random(1), 256 * (many / 200) ** 0.5

    def placed() -> dict:
        return {"x": chance.uniform(0, size), "y": chance.uniform(0, size), "health": 0}

    def moved(one: dict) -> dict:
        place = {axis: one[axis] + chance.uniform(-1, 1) for axis in "xy"}
        return one | place | {"health": int(101 * chance.random())}

    foes = [{"id": number + 1, **placed()} for number in range(many)]
    views = [{**placed(), "reach": chance.uniform(*reach)} for _ in range(units)]
    while True:
        yield (foes := list(map(moved, foes))), (views := list(map(moved, views)))


def board() -> Table:
    yield ["The best of 300 cells, through two defines", "µs a unit-tick", "Speed"]
    team, spent = bt.Team(), {"plain Python functions": [], "bt, fused": [], "bt, py_trees engine": []}
    trees = [loaded(_BOARD, engine) for engine in ("fused", "py_trees")]
    crowds = [None, *([tree.agent(f"{tree.engine} {number}", team) for number in range(100)] for tree in trees)]
    for cells, views in islice(moving(300, units=100), 20):
        chosen = set()
        for times, crowd in zip(spent.values(), crowds, strict=True):
            began = time.process_time()
            if crowd:
                team.see({"foes": cells})
                plans = map(lambda agent, view: agent.tick(view), crowd, views)
                chosen.add(tuple(plan.commands[0].args["target"] for plan in plans))
            else:
                chosen.add(tuple(_best(cells, view["x"], view["y"]) for view in views))
            times.append((time.process_time() - began) / len(views) * 1e6)
        assert len(chosen) == 1, "decisions differ"
    costs = list(map(statistics.median, spent.values()))
    yield from ([name, f"{cost:.0f}", f"{costs[0] / cost:.2f}x"] for name, cost in zip(spent, costs, strict=True))


def _best(cells: list[dict], x: float, y: float) -> int:
    def steps(cell: dict) -> float:
        return abs(cell["x"] - x) + abs(cell["y"] - y)

    def worth(cell: dict) -> float:
        return min(cell["health"], 80) / (1 + steps(cell))

    return max(cells, key=worth)["id"]


def explaining() -> Table:
    """After each of 64 ticks; the middle one counts."""
    yield ["Board", "Tick, ms", "`report`, ms", "`why`, ms"]
    tree = loaded(_BOARD)
    for many in (300, 3000):
        agent, times = tree.agent(), []
        for cells, [view] in islice(moving(many, units=1), 64):
            calls = partial(agent.tick, view | {"foes": cells}), agent.report, partial(agent.why, "command go")
            times.append([timeit(call, "import gc; gc.enable()", time.process_time, 1) for call in calls])
        yield [f"{many:,} cells", *(f"{statistics.median(one) * 1e3:.1f}" for one in zip(*times, strict=True))]


def scaling() -> Table:
    """The middle frame of nine, with `see`."""
    yield ["µs a unit-tick", "500 units, 200 items", "5,000 units, 2,000 items"]
    for name, root in _IN_A_CROWD.items():
        tree, costs = loaded(f"{_FOES}team: {{seen: {{}}}}\nroot: {root}", note=_note), []
        for units, many in ((500, 200), (5000, 2000)):
            team, times = bt.Team(), []
            agents = [tree.agent(number, team) for number in range(units)]
            for foes, views in islice(moving(many, units=units), 9):
                began = time.process_time()
                team.see({"foes": foes})
                for agent, view in zip(agents, views, strict=True):
                    agent.tick(view)
                times.append(time.process_time() - began)
            costs.append(f"{statistics.median(times) / units * 1e6:.1f}")
        yield [name, *costs]


def _note(context: Any) -> None:
    context.team["seen"][context.agent] = context.now


def sharing() -> Table:
    """Each is the growth in peak memory of a process of its own, on Linux."""
    sizes = ["KB an agent: 1,000 for 64 frames", "For 128 frames", "10,000 for 6 frames"]
    yield ["Case", *sizes, "Recording of 1,000 for 64 frames, MB"]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, (text, how) in _SHARED.items():
            (short, size), (long, _) = pool.apply(_footprints, (text, how, UNITS, (64, 128)))
            [(large, _)] = pool.apply(_footprints, (text, how, 10 * UNITS, (6,)))
            yield [name, *(f"{one:.1f}" for one in (short, long, large)), f"{size / 1e6:.1f}" if size else ""]


def _footprints(text: str, how: str, units: int, stops: tuple[int, ...]) -> list[tuple[float, int]]:
    tree, team, frames, found = loaded(text), bt.Team(), moving(200, units=units), []
    next(frames)
    before = _peak()
    agents = [tree.agent(number, team) for number in range(units)]
    if "table" in how:
        team.blackboard["seen"] = {number: {"x": number, "y": 1} for number in range(2000)}
    with tempfile.TemporaryDirectory() as folder:
        for start, stop in zip((0, *stops), stops, strict=False):
            path = Path(folder, f"{stop}.btr")
            with bt.start_recording(path) if "recorded" in how else nullcontext():
                for foes, views in islice(frames, stop - start):
                    given = {"foes": [Thing(**foe) for foe in foes] if "objects" in how else foes}
                    if "seen" in how:
                        team.see(given)
                    for agent, view in zip(agents, views, strict=True):
                        agent.tick(view if "seen" in how else view | given)
            found.append(((_peak() - before) / units, path.stat().st_size if path.exists() else 0))
    return found


def _peak() -> int:
    """In KB. `getrusage` would start from the peak of the parent."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
