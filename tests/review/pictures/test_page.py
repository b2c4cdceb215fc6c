import os
import shutil

import pytest

import bt
from bt.review.pictures import page

webdriver = pytest.importorskip("selenium.webdriver", reason="the page is tested through selenium")

FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("the page is tested in Chromium: put chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS.split(), "disable-sync", "window-size=1400,900", *["no-sandbox"] * as_root]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Page:
    def __init__(self, browser):
        self.browser = browser

    def __getitem__(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
        return self.browser.execute_script(script, selector)

    def box(self, name):
        return self.browser.find_element("xpath", f"//div[contains(@class, 'box')][.//span[text()='{name}']]")

    def place(self, name):
        return self.browser.execute_script("return arguments[0].getBoundingClientRect().toJSON()", self.box(name))

    def choose(self, selector, text):
        self[selector].find_element("xpath", f"option[text()='{text}']").click()


@pytest.fixture
def visit(browser, tmp_path):
    def visit(drawing):
        drawing.save(path := tmp_path / "review.html")
        browser.get(path.as_uri())
        return Page(browser)

    yield visit
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_a_node_shows_its_note_and_yaml_and_a_use_leads_to_its_subtree(visit, truck):
    shown = visit(bt.render(truck))
    assert not shown["#player"].is_displayed()
    shown.box("Take oil").find_element("css selector", ".name").click()
    assert shown["#details .about"].text == "Power comes first."
    assert shown["#details .place"].text.endswith("truck.yaml:9")
    assert shown["#details pre"].text.splitlines()[::4] == ["- name: Take oil", "  with: {kind: \"'derrick'\"}"]
    shown.box("Take oil").find_element("css selector", ".call").click()
    assert shown.texts(".selected .name") == ["Break ground"]


def test_pan_zoom_and_fit(visit, truck, browser):
    shown = visit(bt.render(truck))
    before = shown.place("Idle")
    webdriver.ActionChains(browser).drag_and_drop_by_offset(shown.box("Idle"), 60, 40).perform()
    assert (shown.place("Idle")["x"], shown.place("Idle")["y"]) == pytest.approx((before["x"] + 60, before["y"] + 40))
    assert shown.texts(".selected") == []
    origin = webdriver.common.actions.wheel_input.ScrollOrigin.from_element(shown["#viewport"])
    webdriver.ActionChains(browser).scroll_from_origin(origin, 0, -200).pause(0.2).perform()
    assert shown.place("Idle")["width"] > before["width"] * 1.1
    shown["#fit"].click()
    assert shown.place("Idle") == before


def test_search_unfolds_what_it_finds(visit, truck):
    shown = visit(bt.render(truck))
    shown["#node-0 .toggle"].click()
    assert not shown.box("Panic").is_displayed()
    shown["#search"].send_keys("POWER <")
    assert shown.texts(".match .name") == ["Take oil", "Panic"]
    shown["#search"].send_keys("\n")
    assert shown.box("Panic").is_displayed()
    assert (shown["#found"].text, shown.texts(".selected .name")) == ("2 of 2", ["Panic"])
    shown["#search"].send_keys("zzz")
    assert shown["#found"].text == "no match"


def test_a_large_tree_opens_folded_and_can_be_searched(visit, write):
    uses = "".join(f"  - use: s{n}\n" for n in range(400))
    subtrees = "".join(f"  s{n}: {{sequence: [{{wait: 1}}, {{command: c{n}}}]}}\n" for n in range(400))
    shown = visit(bt.render(write(f"root:\n  selector:\n{uses}subtrees:\n{subtrees}")))
    assert len(shown.texts(".box")) <= 300
    assert shown["#unshown"].is_displayed()
    shown.box("301 to 400").click()
    assert "s399" in shown.texts(".call .text")
    shown["#search"].send_keys("c399")
    place = shown.place("c399")
    assert 0 < place["x"] < 1400
    assert 0 < place["y"] < 900


def test_heat_unit_picker_and_slider(visit, truck, game):
    shown = visit(bt.render(truck, on=game))
    assert shown.texts("[data-tone=never] .name") == ["Panic"]
    shown.choose("#unit", "poor")
    assert "Idle" in shown.texts("[data-tone=never] .name")
    shown.choose("#unit", "rich")
    shown["#slider"].send_keys(webdriver.Keys.ARROW_RIGHT)
    assert shown["#caption"].text == "rich, tick 1"
    assert "power (310) < LOW (250): no" in shown.box("Take oil").text
    assert "Saving 60" in shown["#facts"].text
    shown["#later"].click()
    assert shown["#caption"].text == "rich, tick 2"
    assert shown.box("Expand").get_attribute("data-tone") == "succeeded"
    shown.choose("#mode", "Tree only")
    assert shown.texts("[data-tone]") == []


def test_a_long_recording_keeps_changes_of_mind_and_the_tick_asked_for(visit, truck, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MOST_TICKS", 20)
    with bt.start_recording(tmp_path / "long"):
        agent = bt.load(truck).agent()
        for tick in range(200):
            agent.tick({"power": 10 if tick < 133 else 900})
    shown = visit(bt.render(truck, on=tmp_path / "long", tick=77))
    assert shown["#position"].text.startswith("tick 77 (")
    assert int(shown["#slider"].get_attribute("max")) <= 20
    shown["#later"].click()
    assert shown["#caption"].text == "agent, tick 133"
    shown.choose("#mode", "Heat")
    assert "133 of 200" in shown.box("Take oil").text


def test_names_show_as_typed(visit, awkward, browser):
    shown = visit(bt.render(awkward.path))
    assert shown.texts(".box .name")[1:] == awkward.shown
    assert browser.title == shown["h1"].text == awkward.shown[0]


def test_a_diff(visit, truck, write):
    edited = truck.read_text().replace("name: Panic\n      if: power < 0\n      command: flee", "{name: Nap, wait: 5}")
    shown = visit(bt.diff(truck, write(edited.replace("LOW: 250", "LOW: 300"), "new.yaml")).drawing)
    assert (shown.texts("[data-tone=added] .name"), shown.texts("[data-tone=removed] .name")) == (["Nap"], ["Panic"])
    assert shown.texts("#facts .text") == ["250", "300"]
    shown.box("Panic").click()
    assert "command: flee" in shown["#details pre"].text
