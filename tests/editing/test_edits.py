"""Edits on the shipped trees and on drawn ones: each touches only its own lines, and can be undone."""

import random
import re

import pytest
import yaml

from bt.editing import edits, placing
from bt.editing.layout import children, entries, item_at, read
from bt.editing.splices import EditError, apply, between, inverse
from bt.language.document import Items, Mapping, Scalar, plain
from bt.language.file_kinds import sort_of, yaml_files
from bt.language.source import SHIPPED
from bt.runtime.registry import vocabulary
from tests.engines.random_trees import TreeGenerator

TEXTS = {
    str(path.relative_to(SHIPPED)): path.read_text("utf-8")
    for path in yaml_files(SHIPPED)
    if sort_of(path) in ("tree", "library")
}
TEXTS["crlf"] = TEXTS["semperfi.yaml"].replace("\n", "\r\n")
for seed, flow in enumerate([False, None, True] * 3):
    TEXTS[f"drawn {seed}"] = yaml.dump(
        TreeGenerator(random.Random(seed)).tree(), sort_keys=False, default_flow_style=flow
    )

TREE = """\
root:
  selector:
    # When it hurts
    - name: 'Flee'   # fast
      if: hp < 3
      command: run

    - {name: Rest, wait: 2}

    - name: Work
      sequence: [{wait: 1}, {wait: 2}]  # two steps
"""
RUNGS = ("root", "selector")


def rungs(item, at=()):
    for step, child in children(item).items():
        if isinstance(item, Items) and isinstance(child, Mapping) and at[-1] in vocabulary().branching:
            yield (*at, step)
        yield from rungs(child, (*at, step))


def comments(text):
    return sorted(re.findall(r"(?:^|\s)(# .*\S)", text))


@pytest.mark.parametrize("name", TEXTS)
def test_an_edit_touches_only_its_own_lines_and_is_undone(name):
    text, draw = TEXTS[name], random.Random(name)
    addresses = list(rungs(read(text)))
    for at in draw.sample(addresses, min(3, len(addresses))):
        holder, index = item_at(read(text), at[:-1]), at[-1]
        entry, node = entries(holder)[index], plain(holder)[index]
        key = next((k for k, one in holder.items[index].values.items() if isinstance(one, Scalar)), "about")
        twice, wrapped = placing.place(text, at, "after", edits.copy(text, at))[0], edits.wrap(text, at, "sequence")
        changed = edits.set_field(text, (*at, key), "a: #b, 'c'")
        assert plain(item_at(read(twice), (*at[:-1], index + 1))) == node
        assert plain(item_at(read(wrapped), at)) == {"sequence": [node]}
        assert plain(item_at(read(changed), at)) == node | {key: "a: #b, 'c'"}
        assert comments(wrapped) == comments(text)
        assert edits.delete(twice, (*at[:-1], index + 1)) == text
        for after in (twice, wrapped, changed, *([edits.delete(text, at)] if len(holder.items) > 1 else [])):
            assert after.startswith(text[: entry.lead].rstrip(", \r\n"))
            assert after.endswith(text[entry.tail :].lstrip(", \r\n"))
            assert name != "crlf" or "\n" not in after.replace("\r\n", "")
            splices = between(text, after)
            assert apply(text, splices) == after
            assert apply(after, inverse(text, splices)) == text
        if (to := draw.choice(addresses))[: len(at)] != at and not item_at(read(text), to[:-1]).flow:
            moved = placing.move(text, at, to, "before")[0]
            assert comments(moved) == comments(text)
            assert len(list(rungs(read(moved)))) == len(addresses)


def test_a_moved_rung_takes_its_comments_and_keeps_the_spacing():
    moved = placing.move(TREE, (*RUNGS, 0), (*RUNGS, 2), "after")[0]
    head, flee, rest = re.fullmatch(r"(?s)(.*selector:\n)(.*run\n)\n(.*)", TREE).groups()
    assert moved == f"{head}{rest}\n{flee}"
    assert placing.move(moved, (*RUNGS, 2), (*RUNGS, 0), "before")[0] == TREE


@pytest.mark.parametrize(
    ("edit", "arguments", "old", "new"),
    [
        (edits.set_field, ((0, "name"), "It's hot"), "'Flee' ", "'It''s hot' "),
        (edits.set_field, ((0, "with", "to"), "home"), "run\n", "run\n      with:\n        to: home\n"),
        (edits.set_field, ((0, "cooldown"), "5"), "      command", "      cooldown: 5\n      command"),
        (edits.set_field, ((1, "wait"), "max(a, b)"), "wait: 2}\n", 'wait: "max(a, b)"}\n'),
        (edits.delete, ((1, "name"),), "name: Rest, ", ""),
        (edits.delete, ((2, "name"),), "name: Work\n      ", ""),
        (edits.insert, ((2, "sequence", 1), "if: a\nwait: 3"), "1}, ", "1}, {if: a, wait: 3}, "),
        (edits.change_kind, ((2,), "selector"), "sequence:", "selector:"),
        (edits.change_kind, ((1,), "check"), "Rest, wait", "Rest, check"),
        (edits.change_kind, ((2,), "split", "gold"), "sequence: [", "split: gold\n      among: ["),
        (
            edits.wrap,
            ((1,), "pick", "x in xs"),
            "{name: Rest, wait: 2}",
            "pick: x in xs\n      then: {name: Rest, wait: 2}",
        ),
    ],
)
def test_the_diff_is_what_a_person_would_type(edit, arguments, old, new):
    assert edit(TREE, (*RUNGS, *arguments[0]), *arguments[1:]) == TREE.replace(old, new, 1)


def test_a_list_can_be_emptied_and_filled_again():
    text = "root:\n  sequence:  # steps\n    - wait: 1\n"
    empty = edits.delete(text, ("root", "sequence", 0))
    assert empty == "root:\n  sequence: []  # steps\n"
    assert edits.insert(empty, ("root", "sequence", 0), "wait: 1") == text


def test_a_kind_with_one_child_and_a_kind_with_many_swap():
    text = "root:\n  pick: x in xs\n  where: x > 1\n  then:\n    wait: 1\n"
    listed = edits.change_kind(text, ("root",), "sequence")
    assert listed == "root:\n  sequence:\n    - wait: 1\n"
    assert edits.change_kind(listed, ("root",), "pick", "x in xs") == text.replace("  where: x > 1\n", "")


@pytest.mark.parametrize(
    ("text", "edit", "arguments", "reason"),
    [
        (TREE, placing.move, ((*RUNGS, 2), (*RUNGS, 2, "sequence", 0), "before"), "into itself"),
        (TREE, placing.move, ((*RUNGS, 0), (*RUNGS, 2, "sequence", 0), "before"), "comments cannot"),
        (TREE, placing.move, ((*RUNGS, 0), (), "before"), "whole file"),
        (TREE, edits.change_kind, ((*RUNGS, 2), "wait"), "would be lost"),
        (TREE, edits.delete, ((*RUNGS, 7),), "nothing at root.selector.7"),
        ("a: &x {wait: 1}\nb: [*x]", edits.set_field, (("a", "wait"), "2"), "more than was asked"),
        ("a: &x {wait: 1}\nb: [*x]", edits.delete, (("b", 0),), "alias"),
    ],
)
def test_an_edit_that_would_lose_something_is_refused(text, edit, arguments, reason):
    with pytest.raises(EditError, match=reason):
        edit(text, *arguments)
