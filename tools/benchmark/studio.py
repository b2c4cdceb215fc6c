"""How long the studio keeps a designer waiting: from a key to the frame that shows its effect."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import cycle, islice
from pathlib import Path

from bt.editing.borrowing import copied
from bt.editing.workspace import Workspace
from bt.language.file_kinds import sort_of, yaml_files
from bt.language.source import SHIPPED
from bt.runtime.tree import load_definition
from tools.benchmark.crowds import Table
from tools.browsers import BROWSERS, launch

_TRIES = 5
_PRESS = """async (key) => {
  const selection = () => document.querySelector(".tree [aria-selected=true]").dataset.key;
  const [before, start] = [selection(), performance.now()];
  document.querySelector(".scroller").dispatchEvent(new KeyboardEvent("keydown", key));
  do await new Promise(requestAnimationFrame); while (selection() === before);
  await new Promise((resolve) => setTimeout(resolve)); // the frame has been drawn
  return performance.now() - start;
}"""


def studio() -> Table:
    """Medians. A move is drawn while it is saved. A duplicate, like most edits, waits for the file to be read back."""
    yield ["Tree", "Nodes", "Browser", "Opening, ms", "Selection, ms", "Move, ms", "Duplicate, ms"]
    trees = (path for path in yaml_files(SHIPPED) if sort_of(path) == "tree")
    largest = max(trees, key=lambda path: len(load_definition(path, checking=True).nodes))
    with tempfile.TemporaryDirectory() as folder:
        copy, made = Path(folder, largest.name), Path(folder, "made_up.yaml")
        texts = {copy: copied(Workspace(), largest, copy), made: made_up(2000)}
        with serving(folder) as address:
            for name in BROWSERS:
                with launch(name) as browser:
                    for path, text in texts.items():
                        path.write_text(text, "utf-8")
                        nodes = len(load_definition(path, checking=True).nodes)
                        times = _times(browser.new_page(), f"{address}#file={path.name}")
                        yield [path.name, f"{nodes:,}", name, *(f"{one:,.0f}" for one in times)]


@contextmanager
def serving(*words: str) -> Iterator[str]:
    """The address of a studio in a process of its own."""
    command = [sys.executable, "-m", "bt", "studio", *words, "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def _times(page, address: str) -> list[float]:
    start = time.perf_counter()
    page.goto(address)
    rung = page.locator('li[data-key$="/2"] > .card').first
    rung.wait_for()
    times = [1000 * (time.perf_counter() - start)]
    rung.click()
    page.get_by_text("No problems.").or_(page.locator(".problem-row")).first.wait_for()
    arrows = [{"key": "ArrowUp"}, {"key": "ArrowDown"}]
    for keys in (arrows, [key | {"altKey": True} for key in arrows], [{"key": "d", "ctrlKey": True}]):
        tries = []
        for key in islice(cycle(keys), _TRIES + 1):
            with page.expect_response("**/problems") if len(key) > 1 else nullcontext():
                tries.append(page.evaluate(_PRESS, key))
            page.wait_for_timeout(300)
        times.append(statistics.median(tries[1:]))
    page.close()
    return times


def made_up(nodes: int) -> str:
    """Subtrees of 48 rungs, each rung written out."""
    rung = "      - name: Rung {0}\n        if: health < {0}\n        command: act\n        with: {{power: {0}}}\n"
    parts = range(nodes // 50)
    calls = "".join(f"    - use: part_{part}\n" for part in parts)
    bodies = (
        f"  part_{part}:\n    selector:\n" + "".join(rung.format(48 * part + n) for n in range(48)) for part in parts
    )
    return f"inputs:\n  health: number\nroot:\n  selector:\n{calls}subtrees:\n{''.join(bodies)}"
