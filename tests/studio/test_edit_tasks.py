"""Whole tasks, as a designer does them."""

import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bt
from bt.studio.edit.history import History

GUARD = Path(__file__).with_name("guard.yaml").read_text()


@pytest.fixture
def guard(page, studio, tmp_path):
    (path := tmp_path / "guard.yaml").write_text(GUARD)
    page.goto(studio(path).address)
    return path


def card(page, text):
    return page.locator(".card", has_text=text).first


def rungs(page):
    return page.locator('[data-key="root"] > ul > li > .card .name')


def expect_saved_order(page, names):
    """A move is shown before it is saved."""
    expect(rungs(page)).to_have_text(names)
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def choose(page, title, name):
    page.get_by_placeholder(title).fill(name)
    page.keyboard.press("Enter")


def drag(page, source, target, share):
    start, end = source.bounding_box(), target.bounding_box()
    page.mouse.move(start["x"] + 30, start["y"] + 8)
    page.mouse.down()
    page.mouse.move(end["x"] + 60, end["y"] + share * end["height"], steps=3)
    page.mouse.up()


def test_a_rung_is_added_filled_in_moved_and_undone_by_keyboard(page, guard):
    card(page, "Rest").click()
    page.keyboard.press("a")
    choose(page, "Add", "wait")
    expect(page.get_by_role("textbox", name="wait")).to_be_focused()
    page.keyboard.type("5\n")
    expect(card(page, "wait5")).to_be_visible()
    page.keyboard.press("F2")
    expect(page.get_by_role("textbox", name="name")).to_be_focused()
    page.keyboard.type("<b>Hide</b>")
    page.keyboard.press("Tab")
    page.keyboard.type("heal")
    expect(page.get_by_role("option", name="health")).to_be_visible()
    page.keyboard.type("\n < LOWW")
    expect(page.locator(".field .problem", has_text="did you mean 'LOW'")).to_be_visible()
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    for _ in range(2):
        page.keyboard.press("Alt+ArrowUp")
    expect_saved_order(page, ["Flee", "<b>Hide</b>", "Answer", "Rest"])
    rung = "    - name: <b>Hide</b>\n      if: health < LOW\n      wait: 5\n"
    assert guard.read_text() == GUARD.replace("    - name: Answer", rung + "    - name: Answer")
    for _ in range(6):
        page.keyboard.press("Control+z")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert guard.read_text() == GUARD


def test_a_tree_is_rearranged_and_tuned_by_mouse(page, guard):
    expect(rungs(page)).to_have_count(3)
    drag(page, card(page, "Rest"), card(page, "Answer"), 0.1)
    expect_saved_order(page, ["Flee", "Rest", "Answer"])
    drag(page, page.locator(".offer", has_text="alarm"), card(page, "Answer"), 0.5)
    expect(page.locator('[data-key="root/3/3"]')).to_contain_text("checkalarm")
    card(page, "Answer").click(button="right")
    page.get_by_role("option", name="Extract a subtree").click()
    page.get_by_role("button", name="Extract").click()
    expect(page.locator('[data-key="answer"]')).to_contain_text("shout")
    page.get_by_role("tab", name="Declarations").click()
    page.get_by_role("slider").press("End")
    expect(card(page, "Flee")).to_contain_text("LOW (50)")
    page.get_by_role("button", name="LOW", exact=True).click()
    page.get_by_label("New name").fill("HURT")
    page.get_by_role("button", name="Rename", exact=True).click()
    expect(card(page, "Flee")).to_contain_text("HURT (50)")
    assert [one.name for one in bt.load(guard).agent().tick({"health": 45, "alarm": False}).commands] == ["flee"]


@pytest.mark.parametrize("dragged", ["alarm", "Flee"])
def test_a_drop_lands_where_it_was_aimed_while_an_earlier_edit_is_saved(page, guard, monkeypatch, dragged):
    dropped, save = threading.Event(), History.do

    def save_late(*arguments, **options):
        dropped.wait(30)
        return save(*arguments, **options)

    monkeypatch.setattr(History, "do", save_late)
    expect(rungs(page)).to_have_count(3)
    drag(page, card(page, "Rest"), card(page, "Answer"), 0.1)
    expect(rungs(page)).to_have_text(["Flee", "Rest", "Answer"])
    source = page.locator(".offer", has_text="alarm") if dragged == "alarm" else card(page, "Flee")
    drag(page, source, card(page, "Answer"), 0.5)
    dropped.set()
    expect(page.get_by_role("treeitem", name="Answer")).to_contain_text("checkalarm" if dragged == "alarm" else "Flee")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert len(bt.load(guard).definition.find("Answer")[0].children) == 3


def test_another_editor_breaks_the_file_and_then_clashes(page, guard):
    expect(rungs(page)).to_have_count(3)
    guard.write_text(GUARD.replace("wait: 2", "wait: [2"))
    expect(page.locator(".problem-row").first).to_contain_text("guard.yaml:2")
    page.get_by_role("tab", name="YAML").click()
    page.get_by_role("textbox", name="YAML").fill(GUARD.replace("wait: 2", "wait: 7"))
    expect(card(page, "Rest")).to_contain_text("wait7")
    card(page, "Rest").click()
    page.get_by_role("textbox", name="wait").fill("8")
    guard.write_text(GUARD.replace("wait: 2", "wait: 9"))
    expect(card(page, "Rest")).to_contain_text("wait9")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Swap them").click()
    expect(card(page, "Rest")).to_contain_text("wait8")
    assert "wait: 9" in guard.with_name("guard-clash1.yaml").read_text()


def test_a_node_is_copied_into_an_extension_of_a_shipped_tree(page, guard):
    card(page, "Flee").click()
    page.keyboard.press("Control+c")
    expect(page.locator(".toast")).to_contain_text("Copied")
    page.get_by_text("Shipped with bt", exact=True).click()
    page.locator('[data-file="shipped:retreat.yaml"]').click()
    card(page, "No way out").click(button="right")
    page.get_by_role("option", name="Paste").click()
    page.get_by_role("button", name="Extend it").click()
    expect(page.locator(".tree [aria-selected=true]")).to_have_attribute("aria-label", "Flee")
    mine = guard.with_name("my_retreat.yaml")
    assert mine.read_text().startswith("name: my_retreat\nextends: retreat\n")
    assert bt.load(mine).definition.find("Flee")[0].parent.name == "Stay or leave"


def test_a_fold_moves_with_its_node(page, guard):
    card(page, "Answer").click()
    page.keyboard.press("Space")
    page.keyboard.press("Alt+ArrowUp")
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    expect(rungs(page)).to_have_text(["Answer", "Flee", "Rest"])
    expect(page.locator("[aria-expanded=false]")).to_have_attribute("aria-label", "Answer")
    page.keyboard.press("Control+z")
    expect(rungs(page)).to_have_text(["Flee", "Answer", "Rest"])
    expect(page.locator("[aria-expanded=false]")).to_have_attribute("aria-label", "Answer")


def test_a_finger_that_rests_on_a_node_drags_it(page, guard):
    def touch(kind, text):
        box = card(page, text).bounding_box()
        at = {"clientX": box["x"] + 60, "clientY": box["y"] + 3, "pointerType": "touch", "isPrimary": True}
        card(page, text).dispatch_event(kind, at)

    touch("pointerdown", "Rest")
    expect(page.locator(".ghost")).to_be_visible()
    touch("pointermove", "Flee")
    touch("pointerup", "Flee")
    expect_saved_order(page, ["Rest", "Flee", "Answer"])


@pytest.mark.parametrize("how", ["Extend it", "Copy it"])
def test_the_first_edit_of_a_shipped_tree_may_be_a_new_constant(page, studio, tmp_path, how):
    page.goto(studio(tmp_path).address + "#file=shipped:retreat.yaml")
    page.get_by_role("tab", name="Declarations").click()
    page.get_by_label("Add to constants").click()
    page.get_by_role("dialog").get_by_label("Name").fill("FAR")
    page.keyboard.press("Enter")
    page.get_by_role("button", name=how).click()
    expect(page.get_by_role("textbox", name="FAR")).to_be_focused()
    assert "  FAR: 0\n" in (tmp_path / "my_retreat.yaml").read_text()
