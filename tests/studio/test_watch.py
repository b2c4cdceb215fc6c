import re

import pytest
from playwright.sync_api import expect

import bt
from bt.matches.world import Piece
from bt.worlds import register_world
from tests.debug.conftest import TREE, Field
from tests.studio.watching import TWICE, card, go, selected, why


class Mine(Field):
    def layers(self):
        return {"ore": [(1, 3, 100 - self.now // 2)]}


@pytest.fixture
def match(write):
    register_world("mine", Mine)
    write(TREE, "worker.yaml")
    return write("world: mine\nticks: 30\nsides: {blue: {roles: {worker: worker.yaml}}}", "match.yaml")


def test_a_live_match_stops_at_a_breakpoint_and_a_unit_is_picked_on_the_map(page, studio, match):
    page.goto(studio(match).address + "#mode=watch&file=match.yaml")
    card(page, "Take oil").click()
    expect(why(page)).to_contain_text("power (0) >= 30")
    page.keyboard.press("b")
    expect(card(page, "Take oil")).to_contain_text("⬣")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".news")).to_have_text("Breakpoint: 'Take oil' starts for ann.")
    expect(page.locator(".value.changed")).to_have_text("power30 was 20")
    expect(page.locator(".score.won")).to_contain_text("site 2")
    page.get_by_role("button", name="oil 2 items").click()
    expect(page.locator(".values")).to_contain_text("distance: 7")
    expect(page.locator(".legend button")).to_have_text(["blue", "ore", "*boulder", "wworker"])
    frame = page.get_by_label("The map", exact=True).bounding_box()
    tile = (frame["width"] - 16) / 10
    page.mouse.click(frame["x"] + 8 + 8.5 * tile, frame["y"] + frame["height"] / 2 - tile)
    expect(page.locator(".unit-head")).to_contain_text(re.compile("bob.*Waiting with 20"))
    page.reload()
    expect(page.locator(".unit-head")).to_contain_text(re.compile("bob.*Waiting with 20"))


def test_a_smell_leads_to_its_moment_and_heat_and_cost_lie_on_the_tree(page, studio, match):
    page.goto(studio(match).address + "#mode=watch&file=match.yaml&tick=20")
    expect(page.get_by_label("Go to", exact=True)).to_have_value("20")
    page.get_by_role("tab", name="Smells").click()
    page.get_by_role("button", name=re.compile("ann had build rejected")).click()
    expect(selected(page)).to_have_attribute("aria-label", "Build")
    expect(why(page)).to_contain_text("no room")
    page.get_by_role("tab", name="Unit's heat").click()
    expect(page.locator(".tree .caption")).to_contain_text("ann, 21 ticks")
    page.get_by_role("tab", name="Profile").click()
    page.locator(".cost").first.click()
    expect(page.locator(".tree .caption")).to_contain_text("Each node's own cost")


def test_a_game_that_is_recording_now_is_followed_and_each_call_has_its_reason(page, studio, write, tmp_path):
    with bt.start_recording(tmp_path / "g.btr") as recorder:
        tree = bt.load(write(TWICE))
        ann, bob = tree.agent("ann"), tree.agent("bob")
        ann.tick({"power": 5})
        recorder.flush()
        page.goto(studio(tmp_path / "g.btr").address)
        expect(page.locator(".doing")).to_have_text("Rest › Nap")  # noqa: RUF001
        bob.tick({"power": 50})
        recorder.flush()
        page.locator("[data-unit=bob]").click()
        expect(card(page, "Pay")).to_contain_text(re.compile("running.*Cheap"))
        bob.tick({"power": 60})
        expect(page.locator(".unit-head")).to_contain_text("tick 1")
    expect(page.locator(".extent")).to_have_text("of 1")
    page.get_by_label("Step back").click()
    card(page, "Pay").click()
    page.locator(".choices").get_by_role("button", name="Dear").click()
    expect(why(page)).to_contain_text("power (50) >= cost (90) is false")


def test_layers_are_recorded_as_they_change(studio, match, tmp_path):
    client = studio(match)
    client.ask("watch/open", source="match.yaml")
    go(client, {"source": "match.yaml"}, 4)
    frames = [client.ask("watch/frame", at={"source": "match.yaml", "tick": n}) for n in range(5)]
    assert [frame["map"]["layers"]["ore"][0][2] for frame in frames] == [100, 100, 99, 99, 98]

    with bt.start_recording(tmp_path / "own.btr") as recorder:
        agent = bt.load(tmp_path / "worker.yaml").agent("ann")
        for now, layers in enumerate([{"ore": [(0, 0, 5)]}, None, {}]):
            recorder.draw(now, [Piece("ann", "blue", "worker", "w", now, 0)], layers=layers)
            agent.tick({"power": 0, "oil": []})
        with pytest.raises(bt.Error, match="malformed layers"):
            recorder.draw(3, layers={"ore": [(1, 2)]})
    client.ask("watch/open", source="own.btr")
    frames = [client.ask("watch/frame", at={"source": "own.btr", "tick": n}) for n in range(3)]
    assert [frame["map"]["layers"] for frame in frames] == [{"ore": [[0, 0, 5]]}, {"ore": [[0, 0, 5]]}, {}]


def test_a_world_that_holds_a_process_waits_to_be_started(studio, match):
    built = []

    class Outside(Mine):
        def __init__(self, sides, seed=0):
            super().__init__(sides, seed)
            built.append(self)

        def close(self):
            built.remove(self)

    register_world("mine", Outside)
    client = studio(match)
    assert (client.ask("watch/open", source="match.yaml"), built) == ({"waiting": "mine"}, [])
    for seed in (1, 2):
        assert client.ask("watch/open", source="match.yaml", start=True, seed=seed)["seed"] == str(seed)
        assert len(built) == 1


@pytest.mark.parametrize(
    ("route", "sent", "words"),
    [
        ("breakpoint", {"text": "powr > 1", "everyone": True}, "powr"),
        ("why", {"boxes": [999]}, "no such node"),
        ("tree", {"tree": 9}, "no such tree"),
        ("select", {"unit": "eve"}, "no agent 'eve'"),
    ],
)
def test_a_mistake_is_told(studio, match, route, sent, words):
    client = studio(match)
    client.ask("watch/open", source="match.yaml")
    with pytest.raises(ValueError, match=words):
        client.ask(f"watch/{route}", at={"source": "match.yaml"}, **sent)
