import json

import pytest

import bt
from bt.matches.world import Mapped, Measured, Rejected, Saveable, Stale
from bt.worlds.empire import Empire
from bt.worlds.empire.creation import Leader

SLIDERS = dict.fromkeys(("ship", "defense", "industry", "ecology", "research", "max_bases"), 0)


def views(world, side="a"):
    return {actor.id: {**actor.view, "forecast": None} for actor in world.actors(side)}


def order(world, actor, name, **args):
    views(world, actor[0])
    world.order(actor[0], actor, bt.Command(name, args, 1))


def edited(world, change):
    saved = world.save()
    change(saved)
    world.restore(saved)
    return world


def turns(world, count):
    for _ in range(count):
        world.end_turn()


def neighbours(treaty="war", ships=(("a", "fighter", 40),)):
    """Two homes within reach of each other, with these ships over b's."""

    def stage(saved):
        saved["stars"]["Bera"].update(x=saved["stars"]["Alra"]["x"] + 3, y=saved["stars"]["Alra"]["y"])
        tech = saved["realms"]["a"]["tech"]
        saved["stacks"] = [
            {"id": 50 + n, "owner": owner, "ship": ship, "count": count, "tech": tech, "star": "Bera"}
            for n, (owner, ship, count) in enumerate(ships)
        ]
        for side, other in ("ab", "ba"):
            saved["realms"][side]["embassies"] = {other: {"treaty": "peace" if treaty == "peace" else "none"}}

    world = edited(Empire(["a", "b"]), stage)
    if treaty == "war":
        order(world, "a-diplomat-b", "take_stance", stance="declare_war")
        world.end_turn()
    return world


def test_it_can_be_drawn_measured_and_saved():
    world = Empire(["a", "b", "c"], seed=4, stars=20)
    assert isinstance(world, Mapped) and isinstance(world, Measured) and isinstance(world, Saveable)
    rows = world.terrain()
    assert all(0 <= piece.x < len(rows[0]) and 0 <= piece.y < len(rows) for piece in world.pieces())
    assert world.metrics("a") == world.metrics("c")


def test_the_seed_settles_the_galaxy_and_every_leader_occurs():
    assert Empire(["a", "b"], 1).save() == Empire(["a", "b"], 1).save() != Empire(["a", "b"], 2).save()
    leaders = [views(Empire(["a", "b"], seed))["a-scientist"] for seed in range(40)]
    assert len({one["personality"] for one in leaders}) == len({one["objective"] for one in leaders}) == 6


def test_roles_decide_in_turn_order():
    world = neighbours(ships=[("a", "fighter", 5), ("b", "base", 1)])
    assert tuple(dict.fromkeys(actor.role for actor in world.actors("a"))) == (
        *("scientist", "designer", "general", "commander", "treasurer"),
        *("spymaster", "governor", "captain", "diplomat"),
    )


def test_difficulty_multiplies_output():
    world = Empire(["a", "b"], side_settings={"a": Leader("pacifist", "diplomat", "hardest")})
    ours, theirs = views(world)["a-governor-Alra"], views(world, "b")["b-governor-Bera"]
    assert ours["production"] == pytest.approx(1.45 * theirs["production"])
    assert (ours["personality"], ours["objective"]) == ("pacifist", "diplomat")


@pytest.mark.parametrize("met", [False, True])
def test_what_is_hidden_changes_no_view(met):
    def secrets(saved):
        rival = saved["realms"]["b"]
        rival.update(minerals=999, shipyards=3, tech=dict.fromkeys(rival["tech"], 9))
        flying = {"owner": "b", "ship": "bomber", "count": 99, "tech": rival["tech"], "star": "Alra", "arrives": 9}
        saved["stacks"].append({"id": 99, **flying})
        if not met:
            rival["tech"]["propulsion"] = 1
            saved["stars"]["Bera"]["colony"]["population"] = 60

    world = neighbours("none") if met else Empire(["a", "b"], stars=12)
    before = views(world)
    assert bool(before["a-scientist"]["rivals"]) == met
    assert views(edited(world, secrets)) == before


def test_spies_report_what_the_fog_hides():
    world = neighbours("none", [("b", "fighter", 7)])
    assert views(world)["a-diplomat-b"]["report_age"] == -1
    order(world, "a-spymaster-b", "direct_spies", security=0, ticks=6, mission="hide", sabotage="none")
    world.end_turn()
    assert (views(world)["a-diplomat-b"]["report_age"], views(world)["a-diplomat-b"]["their_fleet"]) == (1, 140)


def test_each_slider_buys_its_own_thing():
    def after(**ticks):
        world = Empire(["a", "b"])
        order(world, "a-governor-Alra", "set_sliders", **{**SLIDERS, "max_bases": 9, **ticks})
        order(world, "a-commander", "commission", colony="Alra", ship="fighter", count=50)
        order(world, "a-scientist", "study", field="weapon", level=2)
        turns(world, 10)
        return {**views(world)["a-governor-Alra"], **world.metrics("a")}

    results = {slider: after(**{slider: 50}) for slider in ("ship", "defense", "industry", "ecology", "research")}
    bought = {"fleet": "ship", "bases": "defense", "factories": "industry", "population": "ecology"}
    for figure, slider in bought.items():
        assert max(results, key=lambda one: results[one][figure]) == slider
    assert results["research"]["my_tech"] > results["ship"]["my_tech"]


def test_a_scientist_is_offered_every_idle_field_with_no_priorities():
    world = Empire(["a", "b"])
    order(world, "a-scientist", "study", field="computer", level=2)
    view = views(world)["a-scientist"]
    fields = {tech["field"] for tech in view["offers"]}
    assert fields == {"construction", "force_field", "planetology", "propulsion", "weapon"}
    assert view["techs"] == [tech for tech in view["offers"] if tech["field"] == view["idle_field"]]
    worths = {
        (tech["level"] - tech["base_value"], tech["war_factor"], tech["expansion_factor"]) for tech in view["offers"]
    }
    assert worths == {(1, 1, 1)}


def test_a_settler_founds_a_colony():
    world = Empire(["a", "b"])
    star = views(world)["a-commander"]["empty_stars"][0]["id"]
    order(world, "a-commander", "send", ships="settler", origin="Alra", star=star)
    turns(world, 4)
    assert f"a-governor-{star}" in views(world)
    assert views(world)["a-commander"]["ships"]["settler"] == 0


@pytest.mark.parametrize(("mission", "colonies"), [("invade", 2), ("bomb", 1)])
def test_a_siege_starts_a_war_and_wins_it(mission, colonies):
    world = edited(neighbours("none"), lambda saved: saved["stars"]["Bera"]["colony"].update(population=14))
    order(world, "a-general-Bera", "mark_target", mission=mission, priority=1)
    world.end_turn()
    assert views(world, "b")["b-diplomat-a"]["treaty"] == "war"
    turns(world, 12)
    assert (world.winner, world.metrics("a")["colonies"], views(world, "b")) == ("a", colonies, {})


def test_a_battle_is_fought_by_the_captains():
    world = neighbours(ships=[("a", "bomber", 10), ("b", "base", 4)])
    order(world, "a-captain-50", "fire", target=1)
    order(world, "b-captain-51", "fire", target=0)
    with pytest.raises(Stale):
        order(world, "a-commander", "send", ships="warships", origin="Bera", star="Alra")
    world.end_turn()
    assert [stack["count"] for stack in views(world)["a-captain-50"]["stacks"]] == [7, 2]
    order(world, "a-captain-50", "retreat")
    turns(world, 3)
    assert [fleet["id"] for fleet in views(world)["a-commander"]["fleets"]] == ["Alra"]


def test_peace_takes_two_and_cannot_be_broken_for_a_while():
    world = neighbours()
    for offers, treaty in (("a", "war"), ("ab", "peace")):
        for side in offers:
            order(world, {"a": "a-diplomat-b", "b": "b-diplomat-a"}[side], "take_stance", stance="offer_peace")
        world.end_turn()
        assert views(world)["a-diplomat-b"]["treaty"] == treaty
    with pytest.raises(Rejected, match="truce"):
        order(world, "a-diplomat-b", "take_stance", stance="declare_war")
    turns(world, 15)
    assert views(world)["a-diplomat-b"]["treaty"] == "none"


@pytest.mark.parametrize(
    ("actor", "name", "args", "message"),
    [
        ("a-treasurer", "buy", {"item": "shipyard", "count": 1}, "costs 400 minerals, and there are 30"),
        ("a-treasurer", "buy", {"item": "mine", "count": 5}, "4 free mine sites"),
        ("a-treasurer", "buy", {"item": "fighter", "count": -1}, "bad arguments"),
        ("a-treasurer", "grant", {"colony": "Bera", "amount": 1}, "not our colony"),
        ("a-treasurer", "retreat", {}, "cannot retreat; its commands are: grant, buy"),
        ("a-governor-Alra", "set_sliders", {**SLIDERS, "ship": 30, "research": 30}, "only 50 ticks"),
        ("a-commander", "send", {"ships": "settler", "origin": "Alra", "star": "Bera"}, "out of reach"),
        ("a-commander", "send", {"ships": "warships", "origin": "Nowhere", "star": "Alra"}, "no warships"),
        ("a-scientist", "study", {"field": "weapon", "level": 9}, "not on offer"),
        ("a-captain-1", "retreat", {}, "not in office"),
    ],
)
def test_a_rejected_command_changes_nothing(actor, name, args, message):
    world = Empire(["a", "b"])
    before = world.save()
    with pytest.raises(Rejected, match=message):
        order(world, actor, name, **args)
    assert world.save() == before


def test_the_forecast_agrees_with_the_game():
    world = Empire(["a", "b"], side_settings={"a": Leader(difficulty="easy")})
    model = next(actor.view for actor in world.actors("a") if actor.role == "governor")["forecast"](stride=3)
    for industry in (45, 0, 20, 50):
        sliders = {**SLIDERS, "industry": industry, "ecology": 50 - industry}
        model = model.after("set_sliders", sliders, None)
        order(world, "a-governor-Alra", "set_sliders", **sliders)
        turns(world, 3)
        view = views(world)["a-governor-Alra"]
        for figure in ("population", "factories", "production"):
            assert model.outcome()[figure] == pytest.approx(view[figure])
    assert model.after("retreat", {}, None) is None


def test_bad_sides_and_saves_are_refused():
    with pytest.raises(ValueError, match="2 to 8 empires"):
        Empire(list("abcdefghi"))
    with pytest.raises(ValueError, match="not a saved empire"):
        Empire(["a", "b"]).restore(json.loads('{"seed": "x"}'))
