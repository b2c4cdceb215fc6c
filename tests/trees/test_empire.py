"""The nine roles, their flavours and the treasurers, in whole matches."""

import pytest

from bt.matches import load_setup
from bt.matches.setup import Side
from bt.recording import Recording, start_recording
from bt.worlds import resume_match, start_match


def duel(first, second, seed=0, engine="fused"):
    """Seats alternate by seed."""
    setup = load_setup("empire-duel")
    names = (first, second) if seed % 2 == 0 else (second, first)
    return start_match(setup.seated({name: setup.flavours[name] for name in names}), seed=seed, engine=engine)


def test_all_nine_roles_play_a_whole_match_without_a_fault():
    with start_match("empire", engine="fused") as match:
        acted = set()
        match.observers.append(lambda turn: acted.update(order.actor.split("-")[1] for order in turn.dispatched))
        summary = match.play()
    assert summary.winner and not summary.errors
    assert acted == set(match.world.ROLES)
    assert sum(side["conquests"] for side in summary.sides.values()) > 0


@pytest.mark.parametrize("flavours", [("council", "wallets"), ("search", "impulse")])
def test_engines_saves_and_recordings_agree(flavours, tmp_path):
    with duel(*flavours, engine="py_trees") as match:
        match.play(50)
        match.save(tmp_path / "save.json")
        expected = match.play(65), match.world.save()
    with resume_match(tmp_path / "save.json", engine="fused") as match:
        assert (match.play(65), match.world.save()) == expected
    with duel(*flavours) as match, start_recording(tmp_path / "game.btr", match):
        assert (match.play(65), match.world.save()) == expected
    for actor in (f"{flavours[0]}-governor-Alra", f"{flavours[1]}-treasurer"):
        assert (
            Recording(tmp_path / "game.btr").agent(actor).report().to_dict() == match.agents[actor].report().to_dict()
        )


def test_the_council_names_a_victim_saves_and_researches_for_it_and_strikes():
    said = []
    with duel("council", "base", seed=2) as match:
        while not match.over:
            match.step()
            said += [agent.latest.says for name, agent in match.agents.items() if name.startswith("council")]
    for words in ("Mustering against base", "Saving for the war with base", "Striking at base"):
        assert any(words in saying for saying in said)
    assert any(saying.startswith("Researching") and "against base" in saying for saying in said)


def test_search_grows_colonies_faster_than_the_ladder_which_is_its_fixed_order():
    def people(flavour, seed):
        with duel(flavour, "council", seed) as match:
            return match.play(25).sides[flavour]["population"]

    assert people("fixed_order", 0) == people("base", 0)
    assert all(people("search", seed) > 1.05 * people("fixed_order", seed) for seed in range(2))


def purchases(flavour, turns):
    """What the flavour's treasurer buys in each turn, against an empire that stays at home."""
    setup = load_setup("empire-duel").with_settings({"stars": 12})
    alone = setup.seated({"us": setup.flavours[flavour], "idle": Side()})
    with start_match(alone, engine="fused") as match:
        history = []
        for _ in range(turns):
            items = {order.command.args["item"] for order in match.step().dispatched if order.command.name == "buy"}
            history.append((items, match.world.metrics("us")))
        return history


def longest_run(flags):
    return max(map(len, "".join("x" if flag else " " for flag in flags).split()), default=0)


def test_buying_the_first_thing_affordable_gives_all_fighters_and_no_mines():
    impulse, wallets = purchases("impulse", 50), purchases("wallets", 50)
    assert all(items == {"fighter"} for items, _ in impulse[3:])
    assert impulse[-1][1]["mines"] <= 10 and wallets[-1][1]["mines"] >= 40


def test_one_pot_freezes_everything_while_it_saves_for_a_shipyard():
    one_pot, wallets = purchases("one_pot", 50), purchases("wallets", 50)
    assert longest_run(not items and figures["mines"] == 15 for items, figures in one_pot) >= 25
    assert longest_run(not items for items, _ in wallets) <= 3
    assert wallets[-1][1]["mines"] > one_pot[-1][1]["mines"] and wallets[-1][1]["fleet"] > one_pot[-1][1]["fleet"]


def test_wallets_still_get_their_shipyard():
    assert any("shipyard" in items for items, _ in purchases("wallets", 100))


@pytest.mark.parametrize("failure", ["impulse", "one_pot"])
def test_wallets_beat_both_failures(failure):
    wins = 0
    for seed in range(6):
        with duel("wallets", failure, seed) as match:
            wins += match.play().winner == "wallets"
    assert wins >= 4
