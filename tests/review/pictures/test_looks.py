import html
import re

import pytest
from rich.console import Console

import bt
from bt.review.pictures.rows import rows_of

TREE = """
constants:
  COST: {lab: {power: 11, time: 12}, tank: {power: 21, time: 22}}
root:
  selector:
    - sequence: [{check: COST.lab.power > now}, {command: a}]
    - ladder: [{command: b}, {command: c}]
"""


def drawn(tree, form):
    drawing = bt.render(tree)
    if form != "terminal":
        return html.unescape(drawing.to(form).decode())
    console = Console(width=100)
    with console.capture() as capture:
        console.print(drawing)
    return capture.get()


@pytest.mark.parametrize("form", ["terminal", "svg", "dot", "mmd"])
def test_composites_have_signs_of_their_own_in_the_tree_and_in_the_legend(write, form):
    text = drawn(write(TREE), form)
    for sign, kind in (("?", "selector"), ("»", "sequence"), ("≡", "ladder")):
        assert f"{sign} {kind}" in text and text.count(f"{sign} ") >= 2
    assert "‖" not in text


@pytest.mark.parametrize(
    ("form", "row"),
    [
        ("terminal", r"tank +21 +22"),
        ("svg", r"(?s)>tank<.*>21<.*>22<"),
        ("mmd", "<td>tank</td><td>21</td><td>22</td>"),
        ("html", r'\["tank","21","22"\]'),
    ],
)
def test_a_table_has_rows_and_columns(write, form, row):
    assert re.search(row, drawn(write(TREE), form))


def test_a_short_row_of_a_table_ends_in_blank_cells(write):
    tree = "constants:\n  PARTS: {truck: [spade], tank: [cannon, ''], boat: [sail]}\nroot: {check: len(PARTS) > 0}"
    words = drawn(write(tree), "terminal")
    assert re.search(r"truck +spade *\n +tank +cannon +''", words)


def test_a_claim_on_the_picked_item_is_drawn_after_the_pick():
    node = next(node for node in bt.load("cookbook/jobs").definition.nodes if "pick" in node.written.keys)
    keys = [row.key for row in rows_of(node)]
    assert keys.index("pick") < keys.index("claim")


def test_only_a_clean_up_is_headed_finally(write):
    words = drawn(write("root: {command: dig, until: done, finally: {command: drop}}"), "terminal")
    assert re.findall("finally.*", words) == ["finally: ► command drop"]
