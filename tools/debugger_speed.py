"""How quickly `bt debug` answers a key, in a real terminal, with a crowd of units.

    python tools/debugger_speed.py [UNITS]

It runs the debugger on a pseudo-terminal of 160 by 48, presses `]` (next unit) 30 times, and times each press
until that unit's words are on the screen. The file is also the plugin that holds the crowd's world.
"""

import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from bt.matches.world import Actor, Answer, Piece
from bt.plan import Command
from bt.worlds import register_world, start_match

SIZE, PRESSES = 128, 30
TREE = """
types: {Site: {id: int, distance: number}}
inputs: {power: number, oil: "list[Site]"}
root:
  say: I am {agent}!
  selector:
    - name: Take oil
      if: power < 30
      pick: site in oil
      best: -site.distance
      then: {command: build, with: {site: site.id}, until: power > 40}
    - {name: Expand, if: power > 80, cooldown: 5, command: expand}
    - {name: Idle, wait: 3}
"""


class Crowd:
    over, winner = False, None

    def __init__(self, sides: Sequence[str], seed: int = 0, units: int = 1000) -> None:
        self.now, self.units = 0, units

    def actors(self, side: str) -> Iterator[Actor]:
        for n in range(self.units):
            oil = [{"id": site, "distance": (n + site * self.now) % 50} for site in range(5)]
            yield Actor(f"unit-{n}", "unit", {"power": (n + 3 * self.now) % 100, "oil": oil})

    def order(self, side: str, actor: str, command: Command) -> None: ...

    def cancel(self, side: str, actor: str, command: Command) -> None: ...

    def end_turn(self) -> list[Answer]:
        self.now += 1
        return []

    def terrain(self) -> list[str]:
        return [" " * SIZE] * SIZE

    def pieces(self) -> Iterator[Piece]:
        for n in range(self.units):
            yield Piece(f"unit-{n}", "blue", "unit", "u", (n * 37 + self.now) % SIZE, n * n % SIZE)


register_world("crowd", Crowd)


class Terminal:
    def __init__(self, *arguments: str) -> None:
        self.screen, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("4H", 48, 160, 0, 0))
        command = [sys.executable, "-m", "bt", "debug", *arguments, "--plugin", __file__]
        self.process = subprocess.Popen(command, stdin=child, stdout=child, stderr=child)
        self.turn = 0

    def press(self, keys: str, until: str | None = None, patience: float = 30) -> float:
        """Seconds until the text appears or, without one, all of `patience`."""
        started, seen = time.perf_counter(), b""
        os.write(self.screen, keys.encode())
        while (spent := time.perf_counter() - started) < patience and not (until and until.encode() in seen):
            if select.select([self.screen], [], [], 0.005)[0]:
                seen += os.read(self.screen, 1 << 16)
        self.turn = max([self.turn, *map(int, re.findall(rb"turn +(\d+) of", seen))])
        if until and spent >= patience:
            raise TimeoutError(f"{until!r} never appeared")
        return spent


def measure(title: str, source: str, keys: Sequence[str]) -> None:
    terminal = Terminal(source)
    try:
        opening = terminal.press("", "I am unit-0!")
        for burst in ["", *keys]:
            terminal.press(burst, patience=1)
        started, first, waits = time.perf_counter(), terminal.turn, []
        for n in range(1, PRESSES + 1):
            waits.append(1000 * terminal.press("]", f"I am unit-{n}!"))
            terminal.press("", patience=0.15)
        pace = (terminal.turn - first) / (time.perf_counter() - started)
        print(f"| {title} | {opening:.1f} s | {statistics.median(waits):.0f} ms | {max(waits):.0f} ms | {pace:.1f} |")
    finally:
        terminal.process.terminate()
        while terminal.process.poll() is None:
            terminal.press("", patience=0.1)


def main(units: int) -> None:
    from bt.recording import start_recording

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("unit.yaml").write_text(TREE)
        Path("crowd.yaml").write_text(
            f"world: crowd\nsettings: {{units: {units}}}\nsides: {{blue: {{roles: {{unit: unit.yaml}}}}}}"
        )
        with start_match("crowd.yaml", engine="fused") as match, start_recording("crowd.btr", match):
            match.play(300)
        watch_all = "Epower > 1000\r"
        print(f"| {units:,} units | Opens in | Median key | Slowest key | Turns a second |\n|---|---|---|---|---|")
        measure("Recording, paused", "crowd.btr", [])
        measure("Recording, playing", "crowd.btr", [" "])
        measure("Recording, with a breakpoint for all", "crowd.btr", [watch_all, " "])
        measure("Live match, playing", "crowd.yaml", [" "])
        measure("Live match, with a breakpoint for all", "crowd.yaml", [watch_all, " "])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
