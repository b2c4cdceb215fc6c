"""The ladder and the nearest foe, beside BehaviorTree.CPP. `BTCPP` names its source, built in `build` there."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import numpy as np

import bt
from tools.benchmark.crowds import Table
from tools.benchmark.lists import NEAREST, Frame, Thing, loaded, moving
from tools.benchmark.workload import CONSTANTS, FIELDS, UNITS, Inputs, Node, as_yaml, construction

_BLOCKS, _FRAMES = 8, 5
_NEAREST_XML = """<ReactiveFallback>
<Sequence><Outnumbered/><Command code="9001" ticks="1"/></Sequence>
<Sequence><FindsTarget/><Command code="0" ticks="1"/></Sequence>
<Command code="9002" ticks="1"/></ReactiveFallback>"""


def peer() -> Table:
    source, ladder = os.environ.get("BTCPP"), construction()
    yield ["Workload", "BehaviorTree.CPP, µs", "Fused, µs", "Fused speed", "py_trees engine, µs"]
    with tempfile.TemporaryDirectory() as folder:
        program = source and _built(Path(source), Path(folder), ladder)
        yield ["The 43-node ladder", *_race(program, as_yaml(ladder), _xml(ladder), _changing(), dict)]
        for name, frames, item in (
            ("Nearest of 200", moving(200), dict),
            ("Nearest of 2,000", moving(2000), dict),
            ("Nearest of 200, radii of 5 to 25", moving(200, (5, 25)), dict),
            ("Nearest of 2,000, radii of 5 to 25", moving(2000, (5, 25)), dict),
            ("Nearest of 200 objects", moving(200), Thing),
            ("Nearest of 2,000 objects", moving(2000), Thing),
            ("Nearest of 2,000 objects, in NumPy", moving(2000), _with_numpy),
        ):
            yield [name, *_race(program, NEAREST, _NEAREST_XML, frames, item)]


def _with_numpy(id: int, x: float, y: float, health: int) -> Thing:
    return Thing(id, np.float64(x), np.float64(y), health)


def _changing() -> Iterator[Frame]:
    views = (inputs := Inputs()).start
    while True:
        changes = zip(views, inputs.changes(), strict=True)
        yield [], (views := [view | {"power": power, name: value} for view, (power, name, value) in changes])


def _xml(node: Node) -> str:
    if not node.children:
        return f"<Test{node.id}/>" if node.kind == "if" else f'<Command code="{node.id}" ticks="{node.ticks}"/>'
    tag = {"selector": "ReactiveFallback", "sequence": "ReactiveSequence", "steps": "Sequence"}[node.kind]
    return f"<{tag}>{''.join(map(_xml, node.children))}</{tag}>"


def _built(source: Path, folder: Path, ladder: Node) -> Path:
    conditions = ((one.id, re.sub("|".join(FIELDS), r"unit.\g<0>", one.condition)) for one in ladder.walk())
    header = [f"constexpr int {name} = {value};" for name, value in CONSTANTS.items()]
    header.append(f"struct Fields {{ double {', '.join(FIELDS)}; }};")
    header.append("#define LADDER_TESTS " + " ".join(f'TEST("Test{id}", {test})' for id, test in conditions if test))
    (folder / "ladder.h").write_text("\n".join(header))
    libraries = [source / "build/libbehaviortree_cpp.a", *source.glob("build/3rdparty/**/*.a")]
    options = ["-O3", "-std=c++17", "-fno-strict-aliasing", f"-I{source}/include", f"-I{folder}", "-pthread"]
    main = Path(__file__).with_name("peer.cpp")
    subprocess.run(["g++", *options, main, *libraries, "-ldl", "-o", folder / "peer"], check=True)
    return folder / "peer"


def _race(program: Path | str | None, text: str, xml: str, frames: Iterator[Frame], item: Callable) -> list[str]:
    """The fused engine and the peer take turns, a block of frames at a time. The py_trees engine plays afterwards."""
    blocks, crowd = [list(islice(frames, _FRAMES)) for _ in range(_BLOCKS)], _Crowd(loaded(text, "fused"), item)
    with ExitStack() as stack:
        if program:
            words = [program, f'<root BTCPP_format="4"><BehaviorTree ID="Main">{xml}</BehaviorTree></root>']
            other = stack.enter_context(subprocess.Popen(words, stdin=-1, stdout=-1, text=True))
        turns = [[crowd.play(block), *([_ask(other, block)] if program else [])] for block in blocks]
    crowd = _Crowd(loaded(text, "py_trees"), item)
    rounds = [[crowd.play(block), *turn] for block, turn in zip(blocks, turns, strict=True)]
    for results in rounds:
        if len({checksum for _, checksum in results}) > 1:
            raise SystemExit(f"decisions differ: {results}")
    times = ([seconds / _FRAMES / UNITS * 1e6 for seconds, _ in results] for results in rounds[1:])
    behaviours, fused, *theirs = map(statistics.median, zip(*times, strict=True))
    peer, speed = (f"{theirs[0]:.2f}", f"{theirs[0] / fused:.2f}x") if theirs else ("skipped: BTCPP is not set", "")
    return [peer, f"{fused:.2f}", speed, f"{behaviours:.1f}"]


def _ask(other: subprocess.Popen, block: list[Frame]) -> tuple[float, int]:
    foes, views = block[0]
    numbers = (value for foes, views in block for one in foes + views for value in one.values())
    print(len(block), len(views), len(views[0]), len(foes), *numbers, file=other.stdin, flush=True)
    seconds, checksum = other.stdout.readline().split()
    return float(seconds), int(checksum)


class _Crowd:
    def __init__(self, tree: bt.Tree, item: Callable) -> None:
        self._team, self._item = bt.Team(), item
        self._agents = [tree.agent(number, self._team) for number in range(UNITS)]

    def play(self, block: list[Frame]) -> tuple[float, int]:
        seconds = checksum = 0
        for foes, views in block:
            items, began = [self._item(**foe) for foe in foes], time.process_time()
            if items:
                self._team.see({"foes": items})
            plans = [agent.tick(view) for agent, view in zip(self._agents, views, strict=True)]
            seconds += time.process_time() - began
            for weight, plan in enumerate(plans, 1):
                checksum += weight * sum(one.args.get("target") or int(one.name[1:]) for one in plan.commands)
        return seconds, checksum
