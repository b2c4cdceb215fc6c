"""The other things that users wait for: shipped trees, recording, `bt serve`, and the commands on large files."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import bt
from bt.matches import load_setup
from bt.worlds import start_match
from tools.benchmark.contestants import Ours
from tools.benchmark.crowds import Table
from tools.benchmark.lists import NEAREST, moving
from tools.benchmark.workload import UNITS, Inputs, Node, as_yaml, construction, drawn

_ENGINES = ("py_trees", "fused")
_FRAMES = 500


_SHIPPED = {
    ("skirmish", 300): ("rts/soldier", "semperfi", "rts/truck", "rts/factory"),
    ("empire", 60): ("empire/general", "empire/governor", "empire/designer"),
    ("battle", 60): ("battle/captain", "battle/commodore", "battle/missile"),
}
_Turn = tuple[dict, list[tuple[str, dict, float, dict | None]]]
"""What a side sees, and each of its agents with the arguments of its tick."""


def shipped() -> Table:
    """Each tree is ticked again, turn by turn, on the inputs that it saw in a match. Each `see` is in the time."""
    yield ["Tree", "Nodes", "Agents a side", "List items a tick", "py_trees engine, µs", "Fused, µs"]
    for (match, length), names in _SHIPPED.items():
        for name in names:
            sides = _turns(match, length, name)
            turns = [turn for side in sides for turn in side]
            ticks = sum(len(own) for _, own in turns)
            items = sum(_items(seen) + _items(view) for seen, own in turns for _, view, _, _ in own)
            trees = [bt.load(name, engine=engine) for engine in _ENGINES]
            costs = [f"{_least(partial(_replay, tree, sides), 5) / ticks * 1e6:.0f}" for tree in trees]
            yield [
                name,
                f"{len(trees[0].definition.nodes)}",
                f"{ticks / len(turns):.0f}",
                f"{items / ticks:.0f}",
                *costs,
            ]


def _turns(name: str, length: int, tree: str) -> list[list[_Turn]]:
    """Of each side, for the agents that played the tree, alive or not."""
    setup, path, agents = load_setup(name), bt.load(tree).files[-1], {}
    for side in setup.sides if tree == "rts/truck" else ():
        setup = setup.with_tree("truck", tree, side)
    with start_match(setup, engine="fused", history=length) as match:
        match.observers.append(lambda _: agents.update(match.agents))
        match.play(length)
    sides: dict[int, dict[float, _Turn]] = defaultdict(dict)
    for agent in (agent for agent in agents.values() if agent.tree.files[-1] == path):
        for tick in agent.history.replay():
            view = dict(tick.inputs)
            seen = {"map": view.pop("map")} if "map" in view else {}
            sides[id(agent.team)].setdefault(tick.now, (seen, []))[1].append((agent.id, view, tick.now, tick.results))
    return [[turns[now] for now in sorted(turns)] for turns in sides.values()]


def _items(view: dict) -> int:
    return sum(len(one) if type(one) is list else _items(one) for one in view.values() if type(one) in (list, dict))


def _replay(tree: bt.Tree, sides: list[list[_Turn]]) -> None:
    for turns in sides:
        team, agents = bt.Team(), {}
        for seen, ticks in turns:
            if seen:
                team.see(seen)
            for name, view, now, results in ticks:
                if name not in agents:
                    agents[name] = tree.agent(name, team)
                agents[name].tick(view, now, results)


def recording() -> Table:
    yield ["A million fused agent-ticks", "µs a tick", "Bytes a tick", "Opening it and one why, s"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "crowd.btr")
        yield ["in memory only", f"{_crowd(None):.2f}", "", ""]
        cost, began = _crowd(path), time.perf_counter()
        _bt("why", str(path), "500", "command n42", "--tick", "700")
        waited = time.perf_counter() - began
        yield ["also to a file", f"{cost:.2f}", f"{path.stat().st_size / 1e6:.1f}", f"{waited:.2f}"]


def _crowd(path: Path | None) -> float:
    crowd, inputs = Ours(construction(), "fused"), Inputs()
    crowd.units = [crowd.view(number, fields) for number, fields in enumerate(inputs.start)]
    crowd.agents = list(map(crowd.make_agent, range(UNITS)))
    changes = [inputs.changes() for _ in range(1000)]
    began = time.process_time()
    for frame in changes:
        _change(crowd, frame)
    changing, began = time.process_time() - began, time.process_time()
    recorder = path and bt.start_recording(path)
    for frame in changes:
        _change(crowd, frame)
        crowd.frame()
    if recorder:
        recorder.close()
    return time.process_time() - began - changing


def _change(crowd: Ours, frame: list[tuple[int, str, int]]) -> None:
    for unit, (power, other, value) in zip(crowd.units, frame, strict=True):
        unit.power = power
        setattr(unit, other, value)


def serving() -> Table:
    yield ["bt serve, piped", "Requests a second, with start-up"]
    inputs, lines = Inputs(), []
    for now in range(200):
        for unit, (power, other, value) in enumerate(inputs.changes()):
            inputs.start[unit] |= {"power": power, other: value}
            lines.append(json.dumps({"agent": f"unit-{unit}", "now": now, "view": inputs.start[unit]}))
    with tempfile.TemporaryDirectory() as folder:
        (tree := Path(folder, "ladder.yaml")).write_text(as_yaml(construction()))
        for engine in _ENGINES:
            requests, began = "\n".join(lines).encode(), time.perf_counter()
            replies = _bt("serve", str(tree), "--engine", engine, given=requests)
            rate = len(lines) / (time.perf_counter() - began)
            assert replies.count(b'"status"') == len(lines)
            yield [engine, f"{round(rate, -3):,.0f}"]


def frames() -> Table:
    yield ["bt serve, in lock-step", "Server CPU, ms a frame of 1,000 units"]
    inputs, small = Inputs(), []
    for _ in range(_FRAMES):
        for unit, (power, other, value) in enumerate(inputs.changes()):
            inputs.start[unit] = inputs.start[unit] | {"power": power, other: value}
        small.append(({}, list(inputs.start)))
    seeing = [({"see": {"foes": foes}}, views) for foes, views in islice(moving(200), _FRAMES)]
    for name, text, played in ("Small views", as_yaml(construction()), small), ("200 foes seen", NEAREST, seeing):
        lines = []
        for now, (seen, views) in enumerate(played):
            agents = [{"agent": number, "view": view} for number, view in enumerate(views)]
            lines.append(json.dumps({"team": "blue", "now": now, **seen, "agents": agents}).encode())
        warming = _FRAMES // 10
        spent = _served(text, lines) - _served(text, lines[:warming])  # which leaves start-up out
        yield [name, f"{spent / (_FRAMES - warming) * 1e3:.1f}"]


def _served(text: str, lines: list[bytes]) -> float:
    """The CPU seconds of a server that answers each line before it gets the next."""
    began = os.times()
    with tempfile.TemporaryDirectory() as folder:
        (tree := Path(folder, "tree.yaml")).write_text(text)
        command = [sys.executable, "-m", "bt", "serve", str(tree)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            for line in lines:
                server.stdin.write(line + b"\n")
                server.stdin.flush()
                assert server.stdout.readline().count(b'"status"') == UNITS
    ended = os.times()
    return ended.children_user + ended.children_system - began.children_user - began.children_system


def files() -> Table:
    yield ["Nodes", "Load, py_trees, s", "Load, fused, s", "bt check, s", "bt render to SVG, s"]
    with tempfile.TemporaryDirectory() as folder:
        for size in (100, 1000, 10_000):
            rungs: list[Node] = []
            while (nodes := 1 + sum(len(list(rung.walk())) for rung in rungs)) < size:
                rungs.append(
                    Node("sequence", [Node("if", condition=f"power == {len(rungs)}"), drawn(len(rungs), 2, 1)])
                )
            (path := Path(folder, f"{size}.yaml")).write_text(as_yaml(Node("selector", rungs)))
            loads = [_least(lambda path=path, engine=engine: bt.load(path, engine=engine), 1) for engine in _ENGINES]
            commands = [_waited("check", str(path)), _waited("render", str(path), "-o", f"{path}.svg")]
            yield [f"{nodes:,}", *(f"{seconds:.2f}" for seconds in loads + commands)]


def starting() -> Table:
    yield ["Command", "Seconds"]
    for command in ("--help", "check semperfi", "run skirmish", "run skirmish --engine fused"):
        yield [f"bt {command}", f"{min(_waited(*command.split()) for _ in range(3)):.2f}"]


def _bt(*arguments: str, given: bytes = b"") -> bytes:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-m", "bt", *arguments]
    done = subprocess.run(command, input=given, capture_output=True, check=True, env=environment)
    assert b"left out" not in done.stderr, done.stderr  # skipping ticks is quick
    return done.stdout


def _waited(*arguments: str) -> float:
    began = time.perf_counter()
    _bt(*arguments)
    return time.perf_counter() - began


def _least(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)
