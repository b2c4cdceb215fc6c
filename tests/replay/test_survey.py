import asyncio
import gc

import pytest
from click.testing import CliRunner

import bt
from bt.cli import main
from bt.debug.opening import open_at
from bt.debug.ui import Debugger
from bt.recording import RecordedAgent
from bt.replay.survey import Survey
from bt.scenarios.coverage import nodes_that_ran
from tests.conftest import memory_held


@pytest.mark.parametrize(("match", "turns"), [("skirmish", "40"), ("empire", "6"), ("battle", "4")])
def test_outlines_agree_with_full_replays(tmp_path, match, turns):
    CliRunner().invoke(main, ["run", match, "--ticks", turns, "--engine", "fused", "--record", f"{tmp_path}/m.btr"])

    def told(tick):
        return tick.plan, tick.memory, tick.statuses, tick.doing, nodes_that_ran(tick)

    for agent in bt.Recording(tmp_path / "m.btr").agents.values():
        outlined = [tick for _, ticks in Survey().outlines([agent]) for tick in ticks]
        assert list(map(told, outlined)) == list(map(told, agent.replay()))


@pytest.fixture
def one_bad_page(tmp_path, monkeypatch):
    """The page with tick 150 has lost its tape."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.yaml").write_text("root: {name: Go, command: go, until: done}")
    agent, page_at = bt.load("t.yaml").agent("a"), RecordedAgent.page_at
    with bt.start_recording("g.btr"):
        for _ in range(400):
            agent.tick()

    def damaged(self, tick):
        replayer, page = page_at(self, tick)
        page.tape = b"" if 150 in page.ticks else page.tape
        return replayer, page

    monkeypatch.setattr(RecordedAgent, "page_at", damaged)


@pytest.mark.usefixtures("one_bad_page")
@pytest.mark.parametrize(
    "words",
    [
        "smells g.btr",
        "render g.btr",
        "render g.btr -o p.html",
        "diff t.yaml t.yaml --on g.btr",
        "profile g.btr --seconds 0",
    ],
)
def test_a_reader_says_what_it_left_out_and_goes_on(words):
    result = CliRunner().invoke(main, words.split())
    assert result.exit_code == 0
    assert "ticks left out, since ticks" in result.output


@pytest.mark.usefixtures("one_bad_page")
def test_the_debugger_shows_nothing_of_a_bad_page():
    async def walk():
        app = Debugger(*open_at(bt.Recording("g.btr")))
        async with app.run_test() as pilot:
            for tick, shown in ((150, False), (399, True)):
                app.controls.go(tick)
                await pilot.pause()
                assert bool(app.controls.tree_pane.rows) is shown
                assert ("cannot be replayed" in app.export_screenshot().replace("&#160;", " ")) is not shown

    asyncio.run(walk())


def test_a_review_page_holds_the_ticks_of_one_unit_at_a_time(tmp_path, write):
    tree = bt.load(write("team: {seen: {}}\nroot:\n  set:\n    seen[agent]: now"), engine="fused")

    def peak(units):
        team = bt.Team()
        agents = [tree.agent(number, team) for number in range(units)]
        team.blackboard["seen"] = dict.fromkeys(range(5_000), 0)
        with bt.start_recording(path := tmp_path / f"{units}.btr"):
            for agent in agents * 10:
                agent.tick()
        with memory_held() as held:
            gc.disable()
            try:
                bt.render(tree, on=path).to("html")
            finally:
                gc.enable()
            return held(peak=True)

    peak(1)  # for the imports
    assert peak(8) < 2 * peak(2)
