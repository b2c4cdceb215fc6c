"""Times `bt serve` and recordings: python tools/time_serve_and_recordings.py"""

import json
import random
import subprocess
import sys
import time
from contextlib import ExitStack, chdir
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bt

AGENTS, FRAMES, REQUESTS = 1000, 1000, 200_000
TREE = """\
constants: {LOW_POWER: 250, SAFE_DISTANCE: 9}
types:
  Site: {id: int, distance: number, threat_distance: number}
inputs: {power: number, factories: int, labs: int, oil: "list[Site]"}
blackboard: {built: 0}
root:
  selector:
    - name: Take oil
      if: power < LOW_POWER
      pick: site in oil
      where: site.threat_distance > SAFE_DISTANCE and free(site.id)
      best: -site.distance
      then: {claim: site.id, say: "Driving to oil {site.id}", command: drill, with: {site: site.id}, until: done}
    - name: Expand
      if: power >= (factories + labs) * LOW_POWER
      sequence:
        - {command: build, with: {lab: labs < factories}, until: done}
        - set: {built: built + 1}
    - {name: Idle, wait: 2}
"""


def random_view(draw: random.Random) -> dict[str, Any]:
    oil = [
        {"id": draw.randrange(5000), "distance": draw.uniform(0, 50), "threat_distance": draw.uniform(0, 30)}
        for _ in range(draw.randrange(3))
    ]
    return {"power": draw.randrange(2000), "factories": draw.randrange(4), "labs": draw.randrange(4), "oil": oil}


def tick_cost(views: list[dict[str, Any]], recorded: bool) -> float:
    """Microseconds of CPU time, in all threads."""
    tree, supply = bt.load("truck.yaml", engine="fused"), cycle(views)
    crowd = [tree.agent(number) for number in range(AGENTS)]
    start = time.process_time()
    with ExitStack() as stack:
        if recorded:
            stack.enter_context(bt.start_recording("crowd.btr"))
        for now in range(FRAMES):
            for agent in crowd:
                agent.tick(next(supply), now, None if now % 5 else {agent.last_command: "done"})
    return (time.process_time() - start) / (AGENTS * FRAMES) * 1e6


def run(*words: str, given: bytes = b"") -> tuple[float, bytes]:
    """Seconds by the clock for a whole `bt` command, and its output."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "bt", *words], input=given, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout


def main() -> None:
    Path("truck.yaml").write_text(TREE)
    draw = random.Random(1)
    views = [random_view(draw) for _ in range(5003)]

    print(f"A tick: {tick_cost(views, False):.1f} us; while recording: {tick_cost(views, True):.1f} us")
    print(f"The file: {Path('crowd.btr').stat().st_size / (AGENTS * FRAMES):.0f} bytes a tick")
    print(f"bt why on {AGENTS * FRAMES:,} ticks: {run('why', 'crowd.btr', '500', 'Idle', '--tick', '500')[0]:.2f} s")

    requests = ({"agent": n % AGENTS, "now": n // AGENTS, "view": views[n % len(views)]} for n in range(REQUESTS))
    lines = "".join(f"{json.dumps(request)}\n" for request in requests).encode()
    for options in ("--engine fused", "--engine fused --record served.btr", "--engine py_trees"):
        seconds, replies = run("serve", "truck.yaml", *options.split(), given=lines)
        assert replies.count(b'"status"') == REQUESTS
        print(f"bt serve {options}: {REQUESTS / seconds:,.0f} requests a second")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        main()
