import json

import pytest
from click.testing import CliRunner

import bt
from bt.cli import main

HEAD = """\
types: {Foe: {id: int, x: number, y: number}}
inputs: {x: number, y: number, foes: "list[Foe]"}
define:
  gap(foe): hypot(foe.x - x, foe.y - y)
root:
"""
SCAN = "  {name: Scan, pick: foe in foes, where: gap(foe) < 9, then: {command: hit}}"


def profiled(tmp_path, root, given="equal", many=100, head=HEAD):
    (path := tmp_path / "unit.yaml").write_text(head + root)
    tree, team = bt.load(path, engine="fused"), bt.Team()
    agents = [tree.agent(n, team) for n in range(8)]
    with bt.start_recording(tmp_path / "game.btr"):
        for frame in range(3):
            for agent in agents:
                foes = [{"id": n, "x": n + frame, "y": agent.id if given == "own" else 0} for n in range(many)]
                if given == "seen":
                    team.see({"foes": foes})
                agent.tick({"x": 200, "y": 0} | ({} if given == "seen" else {"foes": foes}))
    result = CliRunner().invoke(main, ["profile", str(tmp_path / "game.btr"), "--json", "--seconds", "0"])
    [profile] = json.loads(result.stdout)
    return profile


@pytest.mark.parametrize(
    ("root", "given", "many", "advice"),
    [
        (SCAN, "equal", 100, [("see", 2), ("near", 6)]),
        (SCAN, "seen", 100, [("near", 6)]),
        (SCAN, "own", 100, []),
        (SCAN, "equal", 3, []),
        (SCAN.replace("<", ">"), "seen", 100, []),
        ("  check: any(gap(foe) < 9 for foe in foes)", "seen", 100, [("near", 6)]),
        ("  check: any(gap(foe) < 9 for foe in near(foes, x, y, 9))", "seen", 100, []),
        ("  check: any(foe.x - x < 9 for foe in foes)", "seen", 100, []),
    ],
)
def test_advice_comes_only_where_it_would_help(tmp_path, root, given, many, advice):
    assert [(one["use"], one["line"]) for one in profiled(tmp_path, root, given, many)["advice"]] == advice


def test_a_define_that_calls_near_has_its_own_row(tmp_path):
    root = "  {pick: foe in close, lowest: gap(foe), then: {command: hit}}"
    profile = profiled(tmp_path, root, "seen", head=HEAD.replace("root:", "  close: near(foes, x, y, 150)\nroot:"))
    assert {cost["name"] for cost in profile["costs"] if cost["kind"] == "define"} == {"close", "gap"}


def test_each_node_define_and_input_has_its_line(tmp_path):
    profile = profiled(tmp_path, SCAN)
    assert profile["ticks"] == 24
    rows = {(cost["kind"], cost["name"], cost["line"]) for cost in profile["costs"]}
    assert rows >= {("node", "Scan", 6), ("define", "gap", 4), ("input", "foes", 2)}


def test_a_match_is_drawn(tmp_path):
    words = ["profile", "skirmish", "--ticks", "5", "--seconds", "0", "--only", "semperfi", "-o", f"{tmp_path}/p.dot"]
    assert "semperfi:" in CliRunner().invoke(main, words).stdout
    assert "own cost" in (tmp_path / "p.dot").read_text()


def test_see_is_not_advised_for_what_changes_between_the_agents_of_a_turn():
    result = CliRunner().invoke(main, ["profile", "skirmish", "--seconds", "0", "--only", "semperfi", "--json"])
    assert [profile["advice"] for profile in json.loads(result.stdout)] == [[]]
