import codecs

import pytest
import yaml

import bt
from tests.conftest import spell

TEXT = "inputs:\n  мощность: int\nroot:\n  name: 建造 🏭\n  say: Ça va, {мощность}\n  if: мощность > 1\n  wait: 1\n"
BASE = """
    include: ../common/words.yaml
    constants: {SIZE: 1, OTHER: 2}
    define: {size: SIZE}
    root: {use: act}
    subtrees:
      act: {use: tell, with: {n: size}}
"""
WORDS = "constants: {EXTRA: 0}\nsubtrees:\n  tell(n): {command: tell, with: {n: n + EXTRA}}"


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \t\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: f"---\n{text}...\n".encode(),
    ],
)
def test_files_load_alike_however_they_were_saved(tmp_path, encode):
    (path := tmp_path / "t.yaml").write_bytes(encode(TEXT))
    agent = bt.load(path).agent()
    assert (agent.tick({"мощность": 2}).says, agent.report().path) == ("Ça va, 2", ["建造 🏭"])
    path.write_bytes(encode(TEXT.replace("> 1", "> нет")))
    with pytest.raises(bt.TreeError, match=r"t.yaml:[67]:18: unknown name 'нет'"):
        bt.load(path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_an_unmarked_encoding_is_named(tmp_path, encoding):
    (path := tmp_path / "t.yaml").write_bytes("root: {say: Ça, wait: 1}".encode(encoding))
    with pytest.raises(bt.TreeError, match="save this file as UTF-8"):
        bt.load(path)


def test_values_are_read_as_typed(write):
    text = "constants: {on: no, A: 1_000, B: 1.10, C: 1e3, D: -.5, E: '010', F: [x, 1, true], G: {1: none}, H: A}"
    constants = bt.load(write(text + "\nroot: {wait: 1}")).constants
    assert list(constants.values()) == ["no", 1000, 1.1, 1000, -0.5, "010", ["x", 1, True], {1: None}, 1000]


def test_aliases_work(play):
    assert play("root: {sequence: [&go {command: go}, *go]}", ticks=1) == ["SUCCESS +go +go"]


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ("", "+tell:1"),
        ("constants: {SIZE: 5}", "+tell:5"),
        ("define: {size: SIZE + OTHER}", "+tell:3"),
        ("include: common/words.yaml\nconstants: {EXTRA: 10}", "+tell:11"),
        ("subtrees: {act: {sequence: [{command: first}, {use: base.act}]}}", "+first +tell:1"),
        ("root: {sequence: [{use: base.root}, {command: last}]}", "+tell:1 +last"),
    ],
)
def test_extends_replaces_by_name_with_paths_from_each_file(write, changes, told):
    write(WORDS, "common/words.yaml")
    write(BASE, "base/base.yaml")
    assert spell(bt.load(write(f"extends: base/base.yaml\n{changes}")).agent().tick()) == f"SUCCESS {told}"


def test_a_slip_in_a_replaced_name_is_not_silent(write):
    write(WORDS, "common/words.yaml")
    write(BASE, "base/base.yaml")
    with pytest.raises(bt.TreeError, match=r"(?s)did you mean 'SIZE'.*did you mean 'act'"):
        bt.load(write("extends: base/base.yaml\nconstants: {SIZ: 2}\nsubtrees: {acts: {wait: 1}}"))


def test_included_files_may_agree_on_an_input_but_not_clash(write):
    write("inputs: {a: int}\nconstants: {X: 1}", "one.yaml")
    write("include: one.yaml\ninputs: {a: int}", "two.yaml")
    assert bt.load(write("include: [one.yaml, two.yaml]\nroot: {wait: a}")).constants == {"X": 1}
    with pytest.raises(bt.TreeError, match=r"already declared, under 'constants' at .*one.yaml:2"):
        bt.load(write("include: one.yaml\nconstants: {X: 2}\nroot: {wait: 1}"))


def test_a_cycle_of_files_is_shown(write):
    write("extends: tree.yaml", "other.yaml")
    with pytest.raises(bt.TreeError, match=r"tree.yaml -> .*other.yaml -> .*tree.yaml"):
        bt.load(write("include: other.yaml\nroot: {wait: 1}"))


def test_constants_can_be_set_from_outside(write):
    path = write("constants: {SIZE: 1}\nroot: {command: tell, with: {n: SIZE}}")
    assert spell(bt.load(path, constants={"SIZE": 2.5}).agent().tick()) == "SUCCESS +tell:2.5"
    for constants, words in [({"SIZ": 1}, "did you mean 'SIZE'"), ({"SIZE": "big"}, "should be number")]:
        with pytest.raises(bt.TreeError, match=words):
            bt.load(path, constants=constants)


def test_shipped_trees_are_found_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert bt.load("semperfi").constants["LOW_POWER"] == 250
    with pytest.raises(bt.TreeError, match="did you mean 'semperfi'"):
        bt.load("sempefi")


def test_a_bundle_loads_without_files_or_game_code(write):
    write("subtrees: {act: {do: dance, if: mood()}}", "other.yaml")
    path = write("include: other.yaml\nroot: {use: act}")
    bundle = bt.load(path, actions={"dance": print}, functions={"mood": lambda: True}).bundle()
    path.unlink()
    assert [node.label for node in bundle.definition().nodes] == ["use act", "do dance"]


@pytest.mark.parametrize("style", [None, '"'])
def test_a_tree_that_a_program_wrote_loads(play, style):
    tree = {
        "inputs": {"items": "list[int]", "label": "text", "spare": "int or None"},
        "blackboard": {"n": 0, "flag": False, "target": None},
        "root": {
            "memory": False,
            "sequence": [
                {"set": {"n": "label < 'b'", "flag": "items and n > 0", "target": None}},
                {"if": "label", "command": "tell", "with": {"a": "n", "b": "flag", "c": None, "d": 1.5}},
            ],
        },
    }
    view = {"items": [], "label": "a", "spare": None}
    assert play(yaml.dump(tree, default_style=style, sort_keys=False), view) == ["SUCCESS +tell:1:False:None:1.5"]
