"""Playing a moment again."""

import re

import pytest
from playwright.sync_api import expect

import bt
from bt.language.source import SHIPPED
from bt.recording import start_recording
from bt.worlds import start_match
from tests.debug.test_rerun import MATCH, WALKER
from tests.studio.watching import card, go


@pytest.fixture
def road(tmp_path):
    for name, text in {"walker": WALKER, "other": WALKER, "match": MATCH % "rerun-Road"}.items():
        (tmp_path / f"{name}.yaml").write_text(text)
    return tmp_path


def stop_at(road, goal):
    (road / "walker.yaml").write_text(WALKER.replace("70", str(goal)))


def until(key, client, route, **request):
    answer = client.ask(route, begin=True, **request)
    while key not in answer:
        answer = client.ask(route, begin=False, **request)
    return answer[key]


def test_a_designer_goes_back_edits_plays_again_and_compares(page, studio, road):
    page.goto(studio(road).address + "#mode=watch&file=match.yaml&unit=blue&tick=12")
    expect(page.locator(".extent")).to_contain_text("of 12")
    page.get_by_role("button", name="Step back").dblclick()
    expect(page.locator(".unit-head")).to_contain_text("tick 10")
    stop_at(road, 15)
    page.get_by_role("button", name="Play again from here").click()
    row = page.locator(".differences tbody tr")  # past the old timeline's end, which is played on to compare
    expect(row).to_contain_text("Walk: issues walk()")
    expect(page.locator(".unit-mark")).to_have_count(1)
    for side, doing in (("old", "Walk"), ("new", "Rest")):
        row.locator(f"button.{side}").click()
        expect(page.locator(".unit-head")).to_contain_text("tick 15")
        expect(page.locator(".unit-head .doing")).to_have_text(doing)
    expect(page.locator(".other-track")).to_contain_text("Walk")
    expect(page.locator(".toast")).to_have_count(0)


@pytest.mark.parametrize("again", [True, False])
def test_an_edit_at_the_newest_turn_reaches_only_the_timeline_that_plays_on(studio, road, again):
    client, at = studio(road), {"source": "match.yaml", "unit": "blue", "tick": 10}
    client.ask("watch/open", source="match.yaml")
    go(client, at, 10)
    stop_at(road, 15)
    assert "Reloaded walker" in client.ask("watch/news", at=at)["words"]
    assert not client.ask("watch/news", at=at)["words"]
    if again:
        until("result", client, "watch/again", at=at)
        go(client, replay := at | {"source": "match.yaml\n1"}, 20)
        while (found := client.ask("watch/compare", at=replay, number=1))["behind"]:
            pass
        assert [(one["unit"], one["turn"]) for one in found["differences"]] == [("blue", 15)]
    go(client, at, 20)
    [(*_, doing)] = client.ask("watch/units", at=at | {"tick": 20}, search="blue", start=0, count=1)["rows"]
    assert doing == ("Walk" if again else "Rest")


def test_a_recording_of_a_match_is_played_again_with_its_seed_and_constants(studio, road):
    setup = bt.matches.load_setup(road / "match.yaml").with_constants({"GOAL": 20}, "red")
    with start_match(setup, seed=7) as match, start_recording(road / "old.btr", match):
        match.play(40)
    stop_at(road, 30)
    client, at = studio(road), {"source": "old.btr", "tick": 25}
    assert client.ask("watch/open", source="old.btr")["playable"]
    assert until("result", client, "watch/again", at=at) == {"number": 1, "turn": 25}
    at = {"source": "old.btr\n1", "tick": 25}
    go(client, at, 45)
    found = client.ask("watch/compare", at=at, number=1)
    assert [(one["unit"], one["turn"]) for one in found["differences"]] == [("blue", 30)]
    assert found["note"] == "Turns 25 to 39 compared. The old timeline ends there."


def test_a_match_that_comes_out_differently_is_refused_and_can_still_be_watched(studio, road):
    (road / "match.yaml").write_text(MATCH % "rerun-Unseeded")
    client, at = studio(road), {"source": "match.yaml", "tick": 3}
    client.ask("watch/open", source="match.yaml")
    while not client.ask("watch/move", at=at, how="go", amount=5)["done"]:
        pass
    with pytest.raises(ValueError, match="does not play the same way twice"):
        until("result", client, "watch/again", at=at)
    assert client.ask("watch/open", source="match.yaml")["replays"] == []


def test_a_plain_recording_shows_each_first_decision_that_would_change(page, studio, road):
    with start_recording(road / "game.btr"):
        tree = bt.load(road / "walker.yaml")
        for name, start in (("ada", 0), ("bo", 5), ("cy", -50)):
            agent = tree.agent(name)
            for x in range(start, start + 20):
                agent.tick({"x": x, "wind": 0})
    stop_at(road, 12)
    page.goto(studio(road).address + "#mode=watch&file=game.btr")
    page.get_by_role("button", name="What would change?").click()
    expect(page.locator(".differences tbody th")).to_have_text(["bo", "ada"])
    page.locator(".differences button.new").first.click()
    expect(page.locator(".unit-head")).to_contain_text("bo")
    expect(page.locator(".unit-head")).to_contain_text("tick 7")


def test_the_extension_of_a_shipped_tree_is_what_is_edited_and_tried(page, studio, tmp_path):
    ship = dict.fromkeys(bt.load(SHIPPED / "retreat.yaml").definition.declarations.living_in("inputs"), False)
    ship |= {"ai_controlled": True, "can_move": True, "colony": "none", "ward": "none", "personality": "erratic"}
    ship |= {"stacks": [], "kills": []}
    with start_recording(tmp_path / "game.btr"):
        bt.load(SHIPPED / "retreat.yaml").agent("ada").tick(ship)
    page.goto(studio(tmp_path).address + "#mode=watch&file=game.btr")
    card(page, "No way out").click()
    page.locator(".right").get_by_role("button", name="Edit").click()
    expect(page.locator("[data-mode=edit] [role=tree]")).to_be_focused()
    page.keyboard.press("Delete")
    page.get_by_role("button", name="Extend it").click()
    expect(card(page, "No way out")).to_have_count(0)
    page.get_by_role("tab", name="Watch").click()
    page.get_by_role("button", name="What would change?").click()
    expect(page.locator(".differences button.new")).to_contain_text("Unarmed")
    page.get_by_role("tab", name="Edit").click()
    expect(page).to_have_url(re.compile("file=my_retreat.yaml"))
