import html
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pygraphviz
import pytest
from rich.console import Console

import bt
from bt.language.file_kinds import sort_of
from bt.language.source import SHIPPED


def printed(drawing):
    console = Console(width=200, record=True, color_system=None)
    with console.capture() as capture:
        console.print(drawing, crop=False)
    return capture.get()


def svg_texts(drawing):
    return [element.text for element in ElementTree.fromstring(drawing.to("svg")).findall(".//{*}text")]


def marks(drawing):
    """The badges in the terminal, by the text before them."""
    return dict(re.findall(r"(?:\d\. |── )(\w[\w ]*?)  \[(.*)\]", printed(drawing)))


def test_priorities_are_numbered_and_guards_show_constants(truck):
    text = printed(bt.render(truck))
    for line in ("1. Take oil", "4. Idle", "◆ if power < LOW (250)", "spare >= COST.lab (100)", "► command flee"):
        assert line in text
    assert "spare power - LOW (250)" in text
    assert "KINDS [lab, factory]" in text


def test_text_that_looks_like_a_constant_is_left_alone(write):
    tree = write("""
        constants: {LOW: 1}
        root: {say: "LOW is {LOW}", command: LOW, with: {word: "'LOW'", level: LOW}}
    """)
    text = printed(bt.render(tree))
    assert "command LOW (word: 'LOW', level: LOW (1))" in text
    assert "say LOW is {LOW}" in text


@pytest.mark.parametrize("form", ["svg", "dot", "mmd", "html"])
def test_a_subtree_is_drawn_once(truck, form):
    assert bt.render(truck).to(form).count(b"build (structure: kind)") == 1


def test_dot_is_a_graph_with_a_line_from_each_use(truck):
    graph = pygraphviz.AGraph(string=bt.render(truck).to("dot").decode())
    [heading] = [node for node in graph if "build(kind)" in node.attr["label"]]
    assert graph.in_degree(heading) == 2
    assert graph.out_degree("n0") == 4


def test_every_format_has_the_same_bytes_in_another_process_and_makes_no_noise(truck, tmp_path):
    forms = {"svg": b"<?xml", "png": b"\x89PNG", "pdf": b"%PDF", "dot": b"digraph", "mmd": b"flowchart", "html": b"<!d"}
    program = "import bt, sys\nfor name in sys.argv[2:]: bt.render(sys.argv[1], name)"
    command = [sys.executable, "-c", program, truck, *(tmp_path / f"out.{form}" for form in forms)]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONHASHSEED": "5", "TZ": "UTC-9"})
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    for form, start in forms.items():
        assert (data := bt.render(truck).to(form)).startswith(start)
        assert data == (tmp_path / f"out.{form}").read_bytes()
        assert b"CreationDate (D:20" not in data


def test_semperfi_fits_one_screen_at_a_readable_size():
    svg = ElementTree.fromstring(bt.render("semperfi").to("svg"))
    scale = min(1920 / float(svg.get("width")), 1080 / float(svg.get("height")))
    assert min(float(text.get("font-size")) for text in svg.findall(".//{*}text")) * scale >= 10


def test_boxes_do_not_overlap_when_a_list_spills_into_more_columns(write):
    rungs = "".join(f"  - {{name: Rung {n}, sequence: [{{wait: 1}}, {{wait: {n}}}]}}\n" for n in range(40))
    svg = ElementTree.fromstring(bt.render(write(f"root:\n  selector:\n{rungs}")).to("svg"))
    boxes = []
    for group in svg.findall(".//{*}g[@class='node']"):
        points = [point.split(",") for shape in group.findall("{*}polygon") for point in shape.get("points").split()]
        if points:
            xs, ys = ([float(value) for value in axis] for axis in zip(*points, strict=True))
            boxes.append((min(xs), max(xs), min(ys), max(ys)))
    assert len(boxes) > 120
    assert float(svg.get("width")) > float(svg.get("height"))
    for number, a in enumerate(boxes):
        assert all(a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2] for b in boxes[:number])


def test_every_shipped_tree_is_drawn_whole():
    for path in filter(lambda path: sort_of(path) == "tree", SHIPPED.rglob("*.yaml")):
        drawing = bt.render(path)
        source = html.unescape(drawing.to("dot").decode().replace("<br/>", " "))
        assert all(node.name in source for node in drawing.picture.box_of), path


def test_names_show_as_typed(awkward):
    drawing = bt.render(awkward.path)
    terminal, svg, mermaid = printed(drawing), " ".join(svg_texts(drawing)), drawing.to("mmd").decode()
    assert not re.search(r"</script|`|\$|%%|\*", mermaid.split("\n", 2)[2])
    mermaid = re.sub(r"#(\d+);", lambda found: chr(int(found[1])), mermaid)
    for name in awkward.shown:
        assert name in terminal
        assert name in svg.replace("\xa0", " ")
        assert name in mermaid
    assert drawing.to("png").startswith(b"\x89PNG")


def test_a_games_own_kind_is_drawn_from_its_fields(write):
    class Patrol(bt.Kind):
        """Walks a beat."""

        fields = {"patrol": bt.Field("expression", "How far."), "unless": bt.Field("expression", "When to stop.")}

        def read(self, node):
            node.expression("patrol")
            node.condition("unless")

        def lower(self, b, children):
            return b.leaf("r = 1")

    tree = bt.load(write("constants: {FAR: 9}\nroot: {patrol: FAR, unless: now > FAR}"), kinds=[Patrol])
    text = printed(bt.render(tree))
    assert "► patrol FAR (9)" in text
    assert "◆ unless now > FAR (9)" in text


def test_a_large_tree_is_folded_and_says_so(write):
    groups = "".join(f"  - {{name: G{n}, sequence: [{', '.join(['{wait: 1}'] * 9)}]}}\n" for n in range(30))
    tree = write(f"root:\n  selector:\n{groups}")
    text = printed(bt.render(tree, most=35))
    assert "Folded to 35 of 301 nodes" in text
    assert "30. G29" in text
    assert sum(map(int, re.findall(r"(\d+) more node", text))) == 301 - 35
    assert "more node" not in printed(bt.render(tree, most=301))
    assert "5 more nodes" in svg_texts(bt.render(tree, most=35))


def test_folding_keeps_the_way_to_what_is_running(write, tmp_path):
    tree = write("root:\n  selector:\n" + "  - check: false\n" * 50 + "  - {name: Last, sequence: [{wait: 9}]}")
    with bt.start_recording(tmp_path / "game"):
        bt.load(tree).agent().tick()
    assert "wait 9  [► running]" in printed(bt.render(tree, on=tmp_path / "game", tick=0, most=5))


def test_the_deepest_tree_keeps_its_words_in_a_narrow_terminal(write):
    tree = write("root: " + "{sequence: [" * 63 + "{command: bottom}" + "]}" * 63)
    assert "command bottom" in printed(bt.render(tree))


def test_focus_draws_a_branch_with_the_subtrees_it_uses(truck):
    text = printed(bt.render(truck, focus="Take oil"))
    assert "Break ground" in text
    assert "Idle" not in text
    with pytest.raises(bt.NotFoundError, match="did you mean 'Take oil'"):
        bt.render(truck, focus="Take oyl")


def test_heat_counts_ticks_and_singles_out_what_never_ran(truck, game):
    expected = {"Take oil": "3 of 6", "Expand": "1 of 3", "Panic": "! 0 of 2", "Idle": "2", "Break ground": "4"}
    assert marks(bt.render(truck, on=game)).items() >= expected.items()
    assert marks(bt.render(truck, on=game, agent="poor"))["Idle"] == "! never ran"


def test_one_tick_shows_statuses_and_values(truck, game):
    drawing = bt.render(truck, on=game, agent="rich", tick=0)
    assert marks(drawing).items() >= {"Take oil": "✗ failed", "Idle": "► running"}.items()
    assert "Break ground" not in marks(drawing)
    assert {"power (300) < LOW (250): no", "Saving 50"} <= set(svg_texts(drawing))


def test_a_value_stands_under_its_own_row(write, tmp_path):
    tree = write("inputs: {a: int}\nroot: {let: {twice: a * 2}, command: go, with: {x: twice}}")
    with bt.start_recording(tmp_path / "game"):
        bt.load(tree).agent().tick({"a": 4})
    text = printed(bt.render(tree, on=tmp_path / "game", tick=0))
    assert text.index("twice = a * 2") < text.index("a (4) * 2 = 8") < text.index("go (x: twice)")


def test_a_recording_fits_a_tree_that_was_edited_and_renamed(truck, game, write):
    text = truck.read_text().replace("name: truck", "name: lorry")
    edited = write(text.replace("  selector:\n", "  selector:\n    - {name: New, check: false}\n"), "lorry.yaml")
    drawing = bt.render(edited, on=game)
    assert marks(drawing)["Take oil"] == "3 of 6"
    assert "New" not in marks(drawing)
    assert "recorded with other constants or nodes" in printed(drawing)
    assert "recorded with" not in printed(bt.render(truck, on=game))


def test_counts_of_ones_own(truck):
    drawing = bt.render(truck, counts=lambda node: {"Take oil": 7, "Idle": 0}.get(node.name), caption="Mine")
    assert marks(drawing) == {"Take oil": "7", "Idle": "! never ran"}


def test_mistakes_are_named(truck, game, tmp_path):
    for tree, options, message in [
        (truck, {"path": tmp_path / "out.gif"}, r"end its name in \.svg"),
        (truck, {"tick": 1}, "needs a recording"),
        (truck, {"on": game, "tick": 1}, "name one, such as 'poor' or 'rich'"),
        (truck, {"on": game, "agent": "pour"}, "did you mean 'poor'"),
        (truck, {"on": game, "agent": "poor", "tick": 9}, "the nearest is 2"),
        ("semperfi", {"on": game}, "no agent in the recording played semperfi; they played truck"),
    ]:
        with pytest.raises(bt.Error, match=message):
            bt.render(tree, **options)
