"""Watch in a browser: a crowd, a million ticks, the largest shipped tree, and one of 2,000 nodes."""

import statistics
import tempfile
import time
from pathlib import Path

import bt
from bt.matches.world import Actor, Piece
from bt.recording import RecordedAgent, start_recording
from bt.worlds import register_world, start_match
from tools.benchmark.crowds import Table
from tools.benchmark.studio import made_up, serving
from tools.browsers import launch

_UNITS, _TURNS, _SIDE = 1000, 1000, 100
_TREE = """
inputs: {hull: number, cargo: number}
root:
  selector:
    - {name: Flee, if: hull < 20, command: flee, until: hull >= 20}
    - {name: Unload, if: cargo > 30, command: unload, until: cargo <= 30}
    - {name: Mine, check: true}
"""
_TIMED = """async ([act, selector]) => {
    const watched = document.querySelector(selector), before = watched.textContent, start = performance.now();
    const changed = new Promise((done) => {
        const observer = new MutationObserver(() => watched.textContent !== before && done(observer.disconnect()));
        observer.observe(watched, {childList: true, subtree: true});
    });
    act.dispatchEvent(new Event(act.type === "range" ? "input" : "click", {bubbles: true}));
    await changed;
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


class _Crowd:
    over, winner = False, None

    def __init__(self, sides, seed=0):
        self.now = 0

    def actors(self, side):
        now = self.now
        return [Actor(f"u{n}", "miner", {"hull": (now + n) % 97, "cargo": (now + n) % 41}) for n in range(_UNITS)]

    def order(self, side, actor, command):
        pass

    cancel = order

    def end_turn(self):
        self.now += 1
        return []

    def terrain(self):
        return [" " * _SIDE] * _SIDE

    def pieces(self):
        return [Piece(f"u{n}", "blue", "miner", "m", (n * 7 + self.now) % _SIDE, n // 10) for n in range(_UNITS)]


register_world("crowd", _Crowd)


def _median(page, elements, selector: str) -> str:
    return f"{statistics.median(page.evaluate(_TIMED, [one, selector]) for one in elements):.0f} ms"


def _rate(page) -> str:
    moment = page.get_by_label("Go to", exact=True)
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_timeout(1000)
    read = "(one) => [one.valueAsNumber, performance.now()]"
    first, start = moment.evaluate(read)
    page.wait_for_timeout(5000)
    last, end = moment.evaluate(read)
    page.get_by_role("button", name="Pause").click()
    return f"{1000 * (last - first) / (end - start):.1f} turns a second"


def _scrubbed(page):
    slider = page.get_by_label("Time", exact=True).element_handle()
    for turn in range(950, 50, -100):
        slider.evaluate("(one, turn) => one.value = turn", turn)
        yield slider


def _compared(page) -> str:
    start = time.perf_counter()
    page.get_by_role("button", name="Play again from here").click()
    page.wait_for_selector(".differences tbody tr")
    return f"{1000 * (time.perf_counter() - start):.0f} ms"


def _made_up_unit(folder: Path) -> RecordedAgent:
    """It tries about half of its rungs in each tick."""
    (tree := folder / "made_up.yaml").write_text(made_up(2000))
    with start_recording(folder / "made_up.btr"):
        agent = bt.load(tree, engine="fused").agent("ada")
        for number in range(200):
            agent.tick({"health": 900 + number})
    return bt.Recording(folder / "made_up.btr").agent("ada")


def studio_watch() -> Table:
    yield ["Watch", "Chromium"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "miner.yaml").write_text(_TREE)
        match = f"world: crowd\nticks: {_TURNS}\nsides: {{blue: {{roles: {{miner: miner.yaml}}}}}}"
        (folder / "crowd.yaml").write_text(match)
        for source, file in ((folder / "crowd.yaml", "crowd.btr"), ("skirmish", "skirmish.btr")):
            with start_match(source, engine="fused") as played, start_recording(folder / file, played):
                played.play()
        recording = bt.Recording(folder / "skirmish.btr")
        largest = max(recording.agents.values(), key=lambda one: (len(one.tree().nodes), len(one.ticks)))
        with serving(name, "--plugin", __file__) as address, launch("chromium") as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 900})

            def visit(place: str) -> str:
                page.goto("about:blank")
                page.goto(f"{address}#mode=watch&{place}")
                page.wait_for_selector(".reasons p")
                page.wait_for_selector(".unit")
                return f"{page.evaluate('performance.now()'):.0f} ms"

            million = f"{_UNITS * _TURNS:,} ticks"
            yield [f"{million}: open", visit("file=crowd.btr&tick=500")]
            yield [f"{million}: select a unit", _median(page, page.query_selector_all(".unit")[1:10], ".unit-head")]
            yield [f"{million}: jump in time", _median(page, _scrubbed(page), ".unit-head")]
            yield [f"{_UNITS:,} units, recorded: play at 10 a second", _rate(page)]
            visit("file=crowd.yaml")
            yield [f"{_UNITS:,} units, live: play at 10 a second", _rate(page)]
            visit("file=crowd.yaml&tick=50")
            (folder / "miner.yaml").write_text(_TREE.replace("20", "25"))
            yield [f"{_UNITS:,} units, live: play again from turn 50, to the first differences", _compared(page)]
            for file, unit in (("skirmish.btr", largest), ("made_up.btr", _made_up_unit(folder))):
                tree = f"{unit.tree().name}, {len(unit.tree().nodes):,} nodes"
                yield [f"{tree}: open", visit(f"file={file}&unit={unit.name}&tick=100")]
                names = page.query_selector_all(".card .name:not(:empty)")[:15]
                yield [f"{tree}: why, for a node", _median(page, names, ".why-node")]
                step = page.get_by_label("Step", exact=True).element_handle()
                yield [f"{tree}: step", _median(page, [step] * 15, ".unit-head")]
