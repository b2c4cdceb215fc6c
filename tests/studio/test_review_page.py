"""The offline page, opened as a file."""

import re

import pytest
from playwright.sync_api import expect

import bt
from bt.matches.world import Piece
from bt.review.web import embedded
from tests.review.pictures.conftest import awkward, game, truck  # noqa: F401
from tests.studio.watching import TWICE, card, selected, why


@pytest.fixture
def visit(page, tmp_path):
    def visit(drawing, place=""):
        drawing.save(path := tmp_path / "review.html")
        page.goto(path.as_uri() + place)
        expect(page.locator(".card").first).to_be_visible()

    return visit


def record(path, tree, **lives):
    with bt.start_recording(path):
        for name, views in lives.items():
            agent = bt.load(tree).agent(name)
            for now, view in views:
                agent.tick(view, now=now)
    return path


def test_a_tree_is_read_and_searched_as_written(page, visit, write, request):
    text = request.getfixturevalue("truck").read_text().replace("    - name: Panic", "    # rarely\n    - name: Panic")
    visit(bt.render(write(text)))
    assert card(page, "Idle").evaluate("(one) => parseFloat(getComputedStyle(one).fontSize)") >= 13
    card(page, "Take oil").click()
    expect(page.locator(".reasons")).to_have_text("Power comes first.")
    expect(page.locator(".source pre")).to_contain_text("if: power < LOW")
    page.get_by_label("Find in the tree").fill("rarely")
    expect(selected(page)).to_have_attribute("aria-label", "Panic")
    page.get_by_label("Find in the tree").fill("power - low")
    expect(page.locator(".notes .found")).to_contain_text("spare")


def test_each_call_and_each_pass_shows_its_own_result(page, visit, write, tmp_path):
    tree = write(TWICE)
    visit(bt.render(tree, on=record(tmp_path / "g.btr", tree, ann=[(0, {"power": 50})]), tick=0))
    expect(card(page, "Pay")).to_contain_text("running")
    card(page, "Dear").click()
    page.keyboard.press("Enter")
    expect(card(page, "Pay")).to_contain_text(re.compile(r"failed.*Dear.*cost \(90\)"))
    page.reload()
    expect(why(page)).to_contain_text("cost (90)")
    page.locator(".crumbs button").click()
    expect(selected(page)).to_have_attribute("aria-label", "Dear")
    card(page, "Odd").click()
    page.get_by_role("button", name="n = 2 (2 of 3)").click()
    expect(card(page, "Odd")).to_contain_text(re.compile(r"failed.*n = 2"))
    expect(why(page)).to_contain_text("n (2)")
    card(page, "Nap").click()
    expect(why(page)).to_contain_text(re.compile("never reached, because a higher rung won: 'Cheap'.*part of 'Rest'"))


def test_time_is_kept_across_units_and_in_the_address(page, visit, write, tmp_path):
    tree = write("inputs: {x: int}\nroot: {name: Walk, restart_on: x, command: go, with: {x: x}, until: done}")
    fast, slow = [(n, {"x": n // 6}) for n in range(9)], [(n, {"x": 0}) for n in range(0, 9, 3)]
    visit(bt.render(tree, on=record(tmp_path / "g.btr", tree, fast=fast, slow=slow)))
    moment = page.get_by_label("Go to", exact=True)
    expect(card(page, "Walk")).to_contain_text("12")
    page.get_by_label("Next change").click()
    expect(page.locator(".commands")).to_contain_text("go(x=1)")
    expect(card(page, "Walk")).to_contain_text("running")
    page.locator("[data-unit=slow]").click()
    expect(page.locator(".unit-head")).to_contain_text("tick 2 (now 6)")
    page.evaluate("history.back()")
    expect(moment).to_have_value("6")
    expect(page.locator(".unit[aria-selected=true]")).to_contain_text("fast")
    page.evaluate("history.forward()")
    expect(moment).to_have_value("2")


def test_a_long_recording_keeps_changes_of_mind_and_the_tick_asked_for(page, visit, write, tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "MOST_TICKS", 20)
    tree = write("inputs: {x: int}\nroot: {selector: [{name: Low, check: x < 133}, {name: High, check: true}]}")
    visit(bt.render(tree, on=record(tmp_path / "g.btr", tree, ann=[(n, {"x": n}) for n in range(200)]), tick=77))
    expect(page.locator(".unit-head")).to_contain_text(re.compile(r"tick 77 .*keeps \d\d? of its 200"))
    page.keyboard.press("]")
    expect(page.locator(".unit-head")).to_contain_text("tick 133")
    page.get_by_role("tab", name="Heat", exact=True).click()
    expect(card(page, "Low")).to_contain_text("133 of 200")


def test_names_show_as_typed(page, visit, request):
    names = request.getfixturevalue("awkward")
    visit(bt.render(names.path))
    assert page.locator(".card .name").all_text_contents() == names.shown
    assert page.title() == names.shown[0]


def test_a_diff_shows_its_decisions_and_its_counts_are_its_marks(page, visit, write, request):
    old, played = request.getfixturevalue("truck"), request.getfixturevalue("game")
    panic = "    - name: Panic\n      if: power < 0\n      command: flee\n"
    nest = "    - name: Nest\n      sequence: [{wait: 2}, {name: Panic, if: power < 0, command: flee}]\n"
    new = write(old.read_text().replace(panic, nest).replace("LOW: 250", "LOW: 305"), "new.yaml")
    visit(bt.diff(old, new, on=played).drawing)
    expect(page.locator(".decision")).to_contain_text(re.compile("rich.*tick 0.*Idle.*Take oil.*build"))
    expect(page.locator(".caption")).to_have_text("Nodes: 2 added, 1 moved, 1 changed. Declarations: 1 changed")
    assert [page.locator(f".card.tone-{tone}").count() for tone in ("added", "moved", "changed")] == [2, 1, 1]
    expect(card(page, "Panic")).to_contain_text("3 in root")
    expect(page.locator(".facts span")).to_have_text(["250", "305"])


def test_a_change_in_a_large_tree_is_in_view_and_marked_on_its_fold(page, visit, write):
    rungs = "".join(f"  - {{name: r{n}, sequence: [{{wait: 1}}, {{command: c{n}}}]}}\n" for n in range(150))
    text = f"root:\n  selector:\n{rungs}"
    visit(bt.diff(write(text, "a.yaml"), write(text.replace("c140", "other"), "b.yaml")).drawing)
    expect(page.locator(".card.tone-changed")).to_be_in_viewport()
    page.get_by_label("Fold all", exact=True).click()
    expect(card(page, "r140")).to_contain_text("1 changed")
    expect(card(page, "r140")).to_be_in_viewport()
    page.get_by_label("Unfold all").click()
    expect(page.locator(".card")).to_have_count(451)


def test_a_change_is_in_view_once_the_subtrees_stand_in_columns(page, visit, write):
    visit(bt.diff("semperfi", write("extends: semperfi\nconstants: {HIGH_POWER: 500}")).drawing)
    for width in (1440, 1000, 1900):
        page.set_viewport_size({"width": width, "height": 600})
        page.wait_for_timeout(200)
        expect(card(page, "Oil when comfortable")).to_be_in_viewport()


def test_on_a_tablet_the_tree_keeps_its_width_and_pinching_zooms(page, visit, request):
    page.set_viewport_size({"width": 768, "height": 1024})
    visit(bt.render(request.getfixturevalue("truck"), on=request.getfixturevalue("game")))
    assert card(page, "Idle").bounding_box()["width"] > 400
    page.locator(".scroller").evaluate("""(one) => {
        for (const [type, x] of [["touchstart", 400], ["touchmove", 450]]) {
            const touches = [300, x].map((clientX) => ({clientX, clientY: 300}));
            one.dispatchEvent(Object.assign(new Event(type), {touches}));
        }
    }""")
    expect(page.get_by_title("Reading size")).to_have_text("150%")


def test_the_map_shows_the_tick_and_picks_a_unit(page, visit, write, tmp_path):
    tree = write("inputs: {x: int}\nroot: {name: Walk, check: x > 0}")
    with bt.start_recording(tmp_path / "g.btr") as recorder:
        agents = [bt.load(tree).agent(name) for name in ("ann", "bob")]
        for now, pieces in enumerate(([], [Piece("bob", "blue", "worker", "w", 1, 0)])):
            recorder.draw(now, pieces, terrain=["   "])
            for agent in agents:
                agent.tick({"x": now}, now=now)
    visit(bt.render(tree, on=tmp_path / "g.btr"))
    page.get_by_label("Step", exact=True).click()
    expect(page.locator(".legend")).to_contain_text("worker")
    page.get_by_label("The map", exact=True).click()
    expect(page.locator(".unit-head")).to_contain_text("bob")
