import random

import pytest
import yaml

import bt
from bt.editing.index import TreeIndex
from bt.editing.refactoring import extract_subtree, name_number, number_at, rename
from bt.editing.splices import EditError, apply
from bt.editing.workspace import Workspace
from bt.language.loader import define
from bt.language.source import Source
from bt.runtime.registry import vocabulary
from tests.engines.random_trees import Game, TreeGenerator


def counts(changes):
    return {path.name: len(splices) for path, splices in changes.items()}


@pytest.mark.parametrize(
    ("name", "at", "changed"),
    [
        (
            "words.yaml",
            "* FU|LL",
            {"words.yaml": 1, "miner.yaml": 6, "lazy.yaml": 1, "miner.test.yaml": 2, "match.yaml": 1},
        ),
        ("other.yaml", "FU|LL", {"other.yaml": 2, "match.yaml": 1}),
        ("miner.yaml", "use: re|st", {"words.yaml": 1, "miner.yaml": 1, "lazy.yaml": 2, "miner.test.yaml": 1}),
        ("miner.yaml", "{ti|me: 2", {"words.yaml": 2, "miner.yaml": 1, "lazy.yaml": 3}),
        ("miner.yaml", "mo|od: calm", {"miner.yaml": 3, "miner.test.yaml": 1}),
        ("miner.yaml", "mood: ca|lm", {"words.yaml": 1, "miner.yaml": 2, "miner.test.yaml": 1}),
        ("miner.yaml", "at: mi|ne", {"miner.yaml": 2}),
        ("miner.yaml", "near(mi|ne)", {"miner.yaml": 2}),
        ("miner.yaml", "[|m for", {"miner.yaml": 3}),
        ("miner.yaml", "name: Pa|use", {"miner.yaml": 1, "miner.test.yaml": 1}),
        ("words.yaml", "Mi|ne:", {"words.yaml": 2}),
    ],
)
def test_rename_follows_the_name_through_the_project(cursor, name, at, changed):
    workspace, *here = cursor(name, at)
    changes = rename(workspace, *here, "fresh")
    assert counts(changes) == changed
    after = workspace.changed(changes)
    assert "😀 FULL: {load}" in after.source(here[0].with_name("miner.yaml")).text


@pytest.mark.parametrize(
    ("at", "typed", "new", "reason"),
    [
        ("lo|ad < FULL", None, "cargo", "belongs to the game"),
        ("command: d|ig", None, "mine", "belongs to the game"),
        ("mine.dis|tance", None, "far", "belongs to the game"),
        ("ore: go|ld", None, "silver", "belongs to the game"),
        ("FU|LL: 3", None, "load", "already"),
        ("load < FULL", "any(m < FU|LL for m in [1, 2])", "m", "already"),
        ("FU|LL: 3", None, "two words", "cannot be a name"),
        ("FU|LL: 3", None, "not", "mistake"),
        ("FULL: 3", "FU|LL: 3\n  BAD: FULL + 1", "MOST", "mend this first"),
    ],
)
def test_rename_refuses_with_the_reason(cursor, at, typed, new, reason):
    with pytest.raises(EditError, match=reason):
        rename(*cursor("miner.yaml", at, typed), new)


def test_a_shipped_name_is_not_renamed(write):
    path = write("extends: semperfi\nconstants: {LOW_POWER: 1}\n").resolve()
    with pytest.raises(EditError, match=r"shipped file semperfi\.yaml"):
        rename(Workspace([path.parent]), path, 32, "POOR")


def test_team_memory_is_renamed_in_every_tree_that_shares_it(write):
    one = write("team: {front: 0}\nroot: {set: {front: 1}}", "one.yaml").resolve()
    write("team: {front: 0}\nroot: {wait: front}", "two.yaml")
    assert counts(rename(Workspace([one.parent]), one, 8, "line")) == {"one.yaml": 2, "two.yaml": 2}


def test_extracting_passes_working_values_and_leaves_the_guards(cursor):
    workspace, path, _ = cursor("miner.yaml", "- command: dig", "- if: load < 9  # room\n            command: dig|")
    at = ("root", "selector", 1, "then", "sequence", 1)
    text = workspace.changed(extract_subtree(workspace, path, at, "dig_at")).source(path).text
    assert "subtrees:\n  dig_at(mine):\n    command: dig\n    with: {at: mine.id, ore: gold}\nroot:" in text
    assert text.endswith("- if: load < 9  # room\n            use: dig_at\n            with: {mine: mine}\n")


def test_a_lasting_node_is_not_cut_off_from_its_picked_item(cursor):
    workspace, path, _ = cursor("miner.yaml", "set: {mood: angry}", "wait: 2|")
    with pytest.raises(EditError, match="'mine' can change"):
        extract_subtree(workspace, path, ("root", "selector", 1, "then"), "work")


def test_naming_a_number(cursor):
    workspace, path, offset = cursor("miner.yaml", "{time: |2}")
    before = workspace.source(path).text
    expected = before.replace("time: 2", "time: NAP").replace("SPARE: FULL\n", "SPARE: FULL\n  NAP: 2\n")
    assert apply(before, name_number(workspace, path, offset, "NAP")[path]) == expected


def decisions(text, seed):
    game, drawer = Game(), TreeGenerator(random.Random(seed))
    definition = define(Source("drawn.yaml", text), None, vocabulary((), game.functions, game.actions), {})
    agent, made, results = bt.Tree(definition, "fused").agent("x", seed=1), [], {}
    for now in range(12):
        try:
            plan = agent.tick(drawer.view(), now=now, results=results)
        except bt.TickError as error:
            plan = error.plan
        results = {command.id: "done" for command in plan.commands if drawer.maybe(0.5)}
        made.append((plan.status, plan.commands, plan.cancelled))
    return made


@pytest.mark.parametrize("seed", range(20))
def test_no_refactoring_changes_a_decision(tmp_path, monkeypatch, seed):
    game, draw, path = Game(), random.Random(seed), tmp_path.resolve() / "drawn.yaml"
    monkeypatch.setattr("bt.runtime.registry._functions", game.functions)
    text = yaml.dump(
        TreeGenerator(draw, simple=True).tree(), sort_keys=False, default_flow_style=draw.choice([False, None])
    )
    workspace = Workspace([path.parent], {path: text})
    survey = workspace.survey(path)
    mentions = TreeIndex(workspace, survey).mentions
    names = [span for span, symbol in mentions if symbol.sort in ("name", "local", "subtrees")]
    numbers = [offset for offset, sign in enumerate(text) if sign.isdigit() and text[offset - 1] == " "]
    numbers = [offset for offset in numbers[-8:] if number_at(workspace, path, offset)]
    nodes = [workspace.node_address(path, workspace.extent(node.written).start + 1) for node in survey.nodes]
    tries = [(rename, span.start) for span in names[-3:] + draw.sample(names, 2)]
    tries += [(extract_subtree, at) for at in (nodes[0], *draw.choices(nodes, k=2))]
    expected, made = decisions(text, seed), 0
    for refactor, at in [*tries, *((name_number, offset) for offset in numbers[-1:])]:
        try:
            changes = refactor(workspace, path, at, "fresh")
        except EditError:
            continue
        assert decisions(apply(text, changes[path]), seed) == expected
        made += 1
    assert made


def test_memory_that_python_may_use_is_not_renamed(cursor):
    workspace, path, _ = cursor("miner.yaml", "set: {mood: angry}", "do: brood|")
    with pytest.raises(EditError, match="Python actions"):
        rename(workspace, path, workspace.source(path).text.index("mood: calm"), "temper")


def test_a_member_is_renamed_where_it_is_the_key_of_a_table(write):
    text = "enums: {M: [low]}\nblackboard: {n: {low: 0}}\nroot: {set: {n.low: n.low + n['low']}}"
    path = write(text.replace("n.low + n['low']", "\"n.low + n['low']\"")).resolve()
    before = path.read_text("utf-8")
    assert apply(before, rename(Workspace([path.parent]), path, 13, "few")[path]) == before.replace("low", "few")


def test_the_item_of_best_is_renamed(cursor):
    workspace, path, offset = cursor("miner.yaml", "load < FULL", "best(x in mines, |x.distance, where=near(x))")
    assert counts(rename(workspace, path, offset, "site")) == {"miner.yaml": 3}


@pytest.mark.parametrize(
    ("name", "typed"), [("Take oil", "take  OIL"), ("Take oil", "Take\xa0oil"), ("Take  oil", "Take oil")]
)
def test_a_scenario_follows_a_rename_however_it_spaces_the_name(write, name, typed):
    tree = write(f"root: {{name: {name}, wait: 1}}\n", "truck.yaml").resolve()
    suite = write(f"tree: truck.yaml\nscenarios:\n  - expect:\n      ran: {typed}\n", "truck.test.yaml").resolve()
    workspace = Workspace([tree.parent])
    assert workspace.changed(rename(workspace, tree, 14, "Drill")).source(suite).text.endswith("ran: Drill\n")
