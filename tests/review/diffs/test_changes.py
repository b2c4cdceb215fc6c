import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bt

BASE = """
constants: {LOW: 250, RATE: 0.1234567}
inputs: {power: number}
define:
  poor: power < LOW
root:
  selector:
    - {name: Oil, if: poor, use: work}
    - {name: Lab, if: power > LOW, command: lab}
    - name: Army
      sequence: [{command: tank}, {wait: 1}]
    - wait: 2
subtrees:
  work: {sequence: [{command: dig}, {command: pump}]}
  unused: {wait: 7}
"""
OIL, LAB = "    - {name: Oil, if: poor, use: work}\n", "    - {name: Lab, if: power > LOW, command: lab}\n"


@pytest.fixture
def compare(write):
    def compare(*edits):
        text = BASE
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        return bt.diff(write(BASE, "old.yaml"), write(text, "new.yaml"))

    return compare


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([("power > LOW", '"power>LOW"'), ("root:", "# note\nroot:"), ("250", "250.0")], []),
        ([("250", "300")], ["changed LOW"]),
        ([("0.1234567", "0.1234568")], ["changed RATE"]),
        ([("250", "250, HIGH: 9")], ["added HIGH"]),
        ([("power < LOW", "power <= LOW")], ["changed poor"]),
        ([("wait: 7", "wait: 8")], ["changed unused"]),
        ([("power > LOW", "power >= LOW")], ["changed Lab"]),
        ([("name: Lab", "name: Science")], ["changed Science"]),
        ([("name: Lab", "name: Lab, about: Why")], ["changed Lab"]),
        ([("wait: 2", "wait: 3")], ["changed wait 3"]),
        ([("wait: 2", "wait: 3"), ("wait: 1", "wait: 2")], ["changed wait 2", "changed wait 3"]),
        ([("  selector:", "  sequence:")], ["changed sequence"]),
        ([(LAB, "")], ["removed Lab"]),
        ([(OIL, "    - {name: Flee, sequence: [{command: run}, {command: hide}]}\n" + OIL)], ["added Flee"]),
        ([(OIL, ""), ("    - wait: 2\n", "    - wait: 2\n" + OIL)], ["moved Oil"]),
        ([(LAB, ""), ("{command: dig}", "{name: Lab, if: poor, command: lab}, {command: dig}")],
         ["moved Lab", "changed Lab"]),
        ([("{command: tank}, ", ""), ("{command: pump}", "{command: pump}, {command: tank}")], ["moved command tank"]),
        ([("command: pump", "command: drill")], ["changed command drill"]),
    ],
)  # fmt: skip
def test_each_edit_is_reported_as_what_it_was(compare, edits, expected):
    result = compare(*edits)
    assert [f"{change.sort} {change.name}" for change in result.changes] == expected
    assert bool(result) == bool(expected)


def test_a_flavour_differs_from_its_base_only_by_what_it_adds(write):
    base = write("name: base\nabout: The base." + BASE, "base.yaml")
    flavour = write("extends: base.yaml\nroot: {selector: [{name: Grab, command: grab}, {use: base.root}]}")
    added = [(change.sort, change.name) for change in bt.diff(base, flavour).changes]
    assert ("added", "Grab") in added
    assert "removed" not in dict(added)


def test_the_text_has_old_and_new_lines_and_places(compare):
    text = str(compare((OIL + LAB, LAB.replace(">", ">=") + OIL)))
    assert "moved Lab (from 2 in root to 1 in root)" in text
    assert "new.yaml:7:7\n      - if: power > LOW (250)\n      + if: power >= LOW (250)" in text
    assert text.endswith("1 moved, 1 changed")


def test_the_picture_keeps_a_removed_rung_in_its_place_and_marks_new_values(compare):
    drawing = compare((LAB, ""), ("250", "300")).drawing
    rungs = drawing.picture.panels[0].top.children
    assert [(box.label, mark and mark.tone) for box in rungs for mark in [drawing.overlay.mark(box)]] == [
        ("Oil", None),
        ("Lab", "removed"),
        ("Army", None),
        ("wait 2", None),
    ]
    assert b"new value" in compare(("250", "300")).drawing.to("svg")


leaves = st.sampled_from([{"wait": 1}, {"wait": 2}, {"command": "a"}, {"name": "N", "command": "b"}, {"use": "part"}])
trees = st.recursive(
    leaves,
    lambda inner: st.builds(
        lambda kind, nodes: {kind: nodes}, st.sampled_from(["selector", "sequence"]), st.lists(inner, min_size=1)
    ),
    max_leaves=8,
)


@settings(max_examples=150)
@given(trees, trees)
def test_trees_differ_exactly_when_changes_are_found_and_every_node_is_drawn(write, old, new):
    paths = [
        write(json.dumps({"root": root, "subtrees": {"part": {"wait": 9}}}), name)
        for root, name in ((old, "old.yaml"), (new, "new.yaml"))
    ]
    assert not bt.diff(paths[0], paths[0])
    result = bt.diff(*paths)
    assert bool(result) == (old != new)
    tones = [mark and mark.tone for mark in map(result.drawing.overlay.mark, result.drawing.picture.boxes)]
    sizes = [len(bt.render(path).picture.boxes) for path in paths]
    assert [len(tones) - tones.count("added"), len(tones) - tones.count("removed")] == sizes
