import difflib
import random
from contextlib import suppress
from pathlib import Path

import pytest

import bt
from bt.language.file_kinds import yaml_files
from bt.language.source import SHIPPED

GUARD = Path(__file__).with_name("guard.yaml").read_text()
FLEE, ANSWER, REST = (["root", "selector", index] for index in range(3))


class Editor:
    def __init__(self, client, path):
        self.client, self.path = client, path
        self.shown = client.ask("edit/open", file=path.name)

    @property
    def seen(self):
        return {name: one["version"] for name, one in self.shown["texts"].items()}

    def do(self, verb, at, file=None, **rest):
        """The lines that it changed."""
        before, operation = self.path.read_text(), {"do": verb, "spot": [file or self.path.name, at], **rest}
        self.shown = self.client.ask("edit/apply", file=self.path.name, seen=self.seen, operation=operation, label=verb)
        lines = difflib.ndiff(before.splitlines(), self.path.read_text().splitlines())
        return [line[0] + line[2:].strip() for line in lines if line[0] in "+-"]

    def undo(self, back=True):
        self.shown = self.client.ask("edit/undo", back=back)

    def boxes(self):
        found = [panel["top"] for panel in self.shown["tree"]["panels"]]
        for box in found:
            found += box["children"]
        return found


@pytest.fixture
def client(studio, tmp_path):
    return studio(tmp_path)


@pytest.fixture
def guard(client, tmp_path):
    (path := tmp_path / "guard.yaml").write_text(GUARD)
    return Editor(client, path)


@pytest.mark.parametrize(
    ("verb", "at", "rest", "lines"),
    [
        ("add", ANSWER, {"where": "inside", "snippet": "wait: 1"}, ["+- wait: 1"]),
        ("remove", REST, {}, ["-- name: Rest", "-wait: 2"]),
        ("duplicate", REST, {}, ["+- name: Rest", "+wait: 2"]),
        ("change", ANSWER, {"kind": "parallel"}, ["-sequence:", "+parallel:"]),
        ("set", [*REST, "if"], {"value": "not alarm"}, ["+if: not alarm"]),
        (
            "set",
            ["constants", "LOW"],
            {"value": "35", "yaml": True},
            ["-LOW: 20  # hit points", "+LOW: 35  # hit points"],
        ),
        ("unset", [*FLEE, "if"], {}, ["-if: health < LOW"]),
        ("unset", ["constants", "LOW"], {}, ["-constants:", "-LOW: 20  # hit points", "-"]),
    ],
)
def test_an_edit_changes_only_its_own_lines_and_can_be_undone(guard, verb, at, rest, lines):
    assert sorted(guard.do(verb, at, **rest)) == sorted(lines)
    edited = guard.path.read_text()
    guard.undo()
    assert guard.path.read_text() == GUARD
    guard.undo(back=False)
    assert guard.path.read_text() == edited


def test_a_moved_node_takes_its_comment_and_stays_selected(guard):
    guard.do("move", FLEE, to=["guard.yaml", ANSWER], where="inside")
    assert guard.shown["select"] == ["guard.yaml", ["root", "selector", 0, "sequence", 2]]
    assert "        - command: charge\n        # Life comes first.\n        - name: Flee\n" in guard.path.read_text()


def test_random_edits_show_a_tree_and_are_all_undone(guard):
    draw, kinds = random.Random(7), guard.client.ask("edit/language")["kinds"]
    for _ in range(120):
        at, other = (draw.choice(guard.boxes())["spot"] for _ in range(2))
        where, kind = draw.choice(["before", "after", "inside"]), draw.choice(sorted(kinds))
        verbs = {
            "add": {"where": where, "snippet": kinds[kind]["snippet"]},
            "move": {"to": other, "where": where},
            "wrap": {"kind": kind},
            "change": {"kind": kind},
            "set": {"value": "{}", "yaml": True},
            "remove": {},
        }
        verb = draw.choice(sorted(verbs))
        with suppress(ValueError):
            guard.do(verb, at[1] + ["finally"] * (verb == "set"), **verbs[verb])
        assert all(box["spot"][1] for box in guard.boxes()), guard.path.read_text()
    assert guard.path.read_text() != GUARD
    while guard.shown["undo"]:
        guard.undo()
    assert guard.path.read_text() == GUARD


def test_a_damaged_file_opens_and_says_what_is_wrong(guard):
    draw = random.Random(3)
    for _ in range(60):
        start = draw.randrange(len(GUARD))
        text = (
            GUARD[:start]
            + draw.choice(["", "[", '"', "\t", ": ", "\n", "- ", "*x "])
            + GUARD[start + draw.randrange(30) :]
        )
        guard.do("retype", [], text=text)
        assert guard.shown["texts"]["guard.yaml"]["text"] == text
        problems = guard.client.ask("assist/problems", file="guard.yaml")
        assert all(one["file"] == "guard.yaml" for one in problems)
    guard.undo()
    assert guard.path.read_text() == GUARD


def test_an_edit_of_an_older_version_keeps_what_another_editor_added(guard):
    guard.path.write_text(GUARD.replace("  selector:\n", "  selector:\n    - wait: 9\n"))
    assert guard.do("remove", REST) == ["-- name: Rest", "-wait: 2"]
    guard.path.write_text(guard.path.read_text().replace("LOW: 20", "LOW: 25"))
    guard.undo()
    assert all(line in guard.path.read_text() for line in ("wait: 9", "LOW: 25", "name: Rest"))


def test_a_clash_keeps_both_versions(guard, tmp_path):
    guard.path.write_text(theirs := GUARD.replace("wait: 2", "wait: 3"))
    assert guard.do("set", [*REST, "wait"], value="4") == []
    kept, ours = tmp_path / "guard-clash1.yaml", GUARD.replace("wait: 2", "wait: 4")
    assert kept.read_text() == ours
    with pytest.raises(ValueError, match=r"gone\.yaml"):
        guard.client.ask("edit/swap", file="gone.yaml", clashes=[["guard.yaml", kept.name]])
    guard.client.ask("edit/swap", file="guard.yaml", clashes=[["guard.yaml", kept.name]])
    assert (guard.path.read_text(), kept.read_text()) == (ours, theirs)


def test_undo_does_not_overwrite_another_editor(guard):
    guard.do("set", [*REST, "wait"], value="4")
    guard.path.write_text(theirs := GUARD.replace("wait: 2", "wait: 3"))
    with pytest.raises(ValueError, match="another editor has changed those lines"):
        guard.undo()
    assert guard.path.read_text() == theirs


def test_line_ends_and_a_byte_order_mark_stay(client, tmp_path):
    (path := tmp_path / "guard.yaml").write_bytes(old := GUARD.replace("\n", "\r\n").encode("utf-8-sig"))
    editor = Editor(client, path)
    editor.do("retype", [], text=GUARD.replace("wait: 2", "wait: 3"))
    editor.do("duplicate", REST)
    assert path.read_bytes() == (old + b"    - name: Rest\r\n      wait: 2\r\n").replace(b"wait: 2", b"wait: 3")


def test_renames_reach_the_scenarios_and_are_undone_there_too(guard, tmp_path):
    old = "scenarios:\n  - {name: hurt, constants: {LOW: 30}, inputs: {health: 5, alarm: false}, expect: {ran: Flee}}\n"
    (scenarios := tmp_path / "guard.test.yaml").write_text(old)
    guard.do("rename", ["constants", "LOW"], name="HURT")
    guard.do("set", [*FLEE, "name"], value="Run away")
    assert scenarios.read_text() == old.replace("LOW", "HURT").replace("Flee", "Run away")
    guard.undo()
    guard.undo()
    assert (guard.path.read_text(), scenarios.read_text()) == (GUARD, old)


def test_a_node_pasted_into_another_tree_brings_what_it_names(guard, client, tmp_path):
    clip = client.ask("edit/copy", file="guard.yaml", seen=guard.seen, spot=["guard.yaml", FLEE])
    other = Editor(client, tmp_path / client.ask("edit/create", name="other", how="new"))
    other.do("add", ["root", "selector", 0], where="before", **clip)
    assert [one.name for one in bt.load(other.path).agent().tick({"health": 5}).commands] == ["flee"]


@pytest.mark.parametrize("how", ["copy", "extend"])
def test_a_shipped_tree_is_changed_in_a_file_of_ones_own(client, tmp_path, how):
    mine = Editor(client, tmp_path / client.ask("edit/create", name="mine", how=how, original="shipped:retreat.yaml"))
    file, at = next(box["spot"] for box in mine.boxes() if box["name"] == "Unarmed")
    mine.do("set", [*at, "say"], file, value="Off we go")
    assert "say: Off we go" in mine.path.read_text()
    assert ("weigh_the_sides:" in mine.path.read_text()) == (how == "copy")
    assert bt.load(mine.path).definition.find("Unarmed")[0].line("say") == "say: Off we go"


def test_every_shipped_file_opens_with_a_place_for_each_node(client):
    for path in yaml_files(SHIPPED):
        shown = client.ask("edit/open", file=f"shipped:{path.relative_to(SHIPPED).as_posix()}")
        assert shown["texts"][shown["file"]]["text"] == path.read_text()
        assert all(panel["top"]["spot"][1] for panel in (shown["tree"] or {"panels": []})["panels"])


def test_a_field_is_completed_and_checked_before_it_is_written(guard):
    typing = {"spot": ["guard.yaml", [*REST, "if"]], "before": "alarm and hea", "after": ""}
    answer = guard.client.ask("assist/choices", typing=typing)
    assert (answer["typed"], "health" in [one["text"] for one in answer["choices"]]) == ("hea", True)
    assert "'hea'" in guard.client.ask("assist/mistakes", file="guard.yaml", typing=typing)[0]["message"]
    assert guard.path.read_text() == GUARD


def test_a_node_in_unreadable_yaml_says_what_to_mend_first(guard):
    guard.do("retype", [], text=GUARD.replace("wait: 2", "wait: [2"))
    with pytest.raises(ValueError, match=r"first mend line 2\d, in the YAML tab"):
        guard.do("remove", FLEE)


def test_a_wrapper_is_filled_in_without_needless_quotes(guard):
    guard.do("wrap", REST, kind="pick")
    assert guard.do("set", [*REST, "pick"], value="n in [1, 2]")[-1] == "+- pick: n in [1, 2]"


def test_a_match_leads_to_its_trees(client):
    assert "shipped:semperfi.yaml" in client.ask("edit/open", file="shipped:matches/skirmish.yaml")["plays"]
