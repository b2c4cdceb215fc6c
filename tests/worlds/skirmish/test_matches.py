"""Whole matches, played by the shipped trees."""

import json
import os
import subprocess
import sys

from bt.matches import load_setup
from bt.worlds import resume_match, start_match


def play(setup="skirmish", seed=0, engine="fused", ticks=None):
    with start_match(setup, seed=seed, engine=engine) as match:
        return match.play(ticks)


def test_matches_end_cleanly_and_either_seat_can_win():
    summaries = [play(seed=seed) for seed in range(2, 6)]
    assert {summary.winner for summary in summaries} == {"blue", "red"}
    assert [summary.errors for summary in summaries] == [[]] * 4


def test_the_seats_are_level_until_the_sides_meet():
    for seed in range(3):
        blue, red = play(seed=seed, ticks=70).sides.values()
        assert blue["derricks"] > 0
        assert blue == red


def test_both_engines_play_the_same_match():
    assert play(engine="py_trees") == play(engine="fused")


def test_every_process_plays_the_same_match():
    def summary(hash_seed):
        command = [sys.executable, "-m", "bt", "run", "skirmish", "--json", "--seed", "5", "--engine", "fused"]
        return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": hash_seed}))

    first = summary("1")
    assert first["winner"]
    assert first == summary("2")


def test_a_match_saved_in_mid_battle_ends_the_same_way(tmp_path):
    with start_match("skirmish", engine="fused") as match:
        while not match.world.metrics("blue")["kills"]:
            match.step()
        match.save(tmp_path / "saved")
        summary = match.play()
    with resume_match(tmp_path / "saved", engine="fused") as resumed:
        assert resumed.play() == summary
        assert resumed.world.save() == match.world.save()


def test_constants_decide_matches():
    for side in ("blue", "red"):
        eager = load_setup("skirmish").with_constants({"HIGH_POWER": 500}, side)
        assert [play(eager, seed).winner for seed in range(3)] == [side] * 3


def test_a_rich_side_with_a_base_rushes_expands_and_fortifies():
    setup = load_setup("skirmish").with_settings({"bases": "advanced", "power": 20_000})
    with start_match(setup, engine="fused") as match:
        orders = [order for _ in range(130) for order in match.step().dispatched if order.side == "blue"]
    builds = [order.command.args for order in orders if order.command.name == "build"]
    assert builds[0]["structure"] == "hardpoint"
    assert builds[0]["site"] in ("gateway-5", "gateway-6")
    assert {"factory", "cyborg_factory", "vtol_factory", "lab", "artillery"} <= {args["structure"] for args in builds}
    assert {"structure": "hardpoint", "site": "gateway-1"} in builds
    assert "upgrade" in {order.command.name for order in orders}
