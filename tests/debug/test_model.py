"""Time, selection and breakpoints, without a screen."""

import asyncio

import pytest

import bt
from bt.debug.blackboard import Blackboard
from bt.debug.breakpoints import OnExpression, OnNode
from bt.debug.map_grid import MapGrid
from bt.debug.opening import open_at
from bt.explain.report import report
from bt.matches.world import Piece
from bt.recording import Recording


def opened(source, **where):
    player, _ = open_at(source, **where)
    player.speed = 0
    return player, player.session


def stops(player):
    """Where playing stops, until the end."""
    found = []
    while asyncio.run(player.play()).startswith("Breakpoint"):
        found.append((player.session.unit.name, player.session.moment))
    return found


def on_node(session, name, unit=None):
    definition = session.tick.definition
    return OnNode(definition, definition.find(name)[0], unit)


@pytest.fixture(params=["recorded", "live"])
def source(request):
    return request.getfixturevalue(request.param)


def test_units_come_and_go_and_a_search_finds_them_anyway(recorded):
    _, session = opened(recorded())
    [bob] = session.units("BO work")
    assert [one.name for one in session.units()] == ["ann"]
    assert session.caption(bob) == "(not yet)"
    session.select(bob)
    assert (session.moment, session.tick.number, len(session.units())) == (2, 0, 2)
    session.go(99)
    assert (session.moment, session.present, session.caption(bob)) == (11, False, "(gone)")


def test_it_opens_at_an_agents_tick_or_at_a_turn(source):
    _, session = opened(source(), agent="bob", tick=3)
    assert (session.moment, session.tick.inputs["power"]) == (5, 40)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"agent": "bo"}, "did you mean 'bob'"),
        ({"agent": "bob", "tick": 50}, "the nearest is 6"),
        ({"tick": 50}, "no turn 50: they run from 0 to 11"),
        ({"node": "Expnd"}, "did you mean 'Expand'"),
    ],
)
def test_an_unknown_place_gets_the_nearest(source, where, message):
    with pytest.raises(bt.Error, match=message):
        open_at(source(), **where)


def test_changes_of_mind_forward_and_back(source):
    player, session = opened(source())
    moments = []
    for move in (player.next_change, player.next_change, player.previous_change, player.previous_change):
        asyncio.run(move())
        moments.append(session.moment)
    assert moments == [3, 5, 3, 0]


def test_a_node_breakpoint_for_one_unit_or_all(source):
    player, session = opened(source())
    player.breakpoints.toggle(on_node(session, "Take oil"))
    assert stops(player)[:2] == [("ann", 3), ("bob", 4)]
    assert not player.breakpoints.toggle(on_node(session, "Take oil"))
    session.go(0)
    player.breakpoints.toggle(on_node(session, "Take oil", session.recording.agents["bob"]))
    assert stops(player) == [("bob", 4), ("bob", 7)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("power > 65", [("ann", 7), ("bob", 8)]),
        ("built == 1 and agent == 'bob'", [("bob", 6)]),
        ("rejected and now < 8", [("ann", 6), ("bob", 7)]),
        ("'Take oil' in doing and min(s.distance for s in oil) < 5 and now < 5", [("ann", 3), ("bob", 4)]),
        ("1 / (power - power) > 0", []),
    ],
)
def test_an_expression_stops_play_when_it_becomes_true(source, text, expected):
    player, session = opened(source())
    player.breakpoints.toggle(OnExpression(session.tick.definition, text, None))
    assert stops(player) == expected


def test_a_unit_that_decides_every_other_turn_hits_once(recorded):
    player, session = opened(recorded(every=2))
    player.breakpoints.toggle(OnExpression(session.tick.definition, "power > 25", session.unit))
    assert stops(player) == [("ann", 4)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("powr > 1", "did you mean 'power'"),
        ("__import__('os').getpid() > 0", "breakpoint:1:"),
        ("power.__class__", "has no field"),
        ("power = 3", "write '=='"),
        ("elapsed > 3", "only inside a node"),
        ("free(1)", "free"),
    ],
)
def test_an_expression_goes_through_the_checker(recorded, text, message):
    with pytest.raises(bt.Error, match=message):
        OnExpression(recorded().trees[0], text, None)


def test_play_stops_at_a_tick_that_goes_wrong(source):
    player, session = opened(source(tree="inputs: {power: number}\nroot: {check: 1 / (power - 30) > 0}"))
    assert asyncio.run(player.play()) == "The tick of ann went wrong."
    assert (session.moment, "division by zero" in session.tick.error) == (3, True)


def test_a_breakpoint_outlasts_a_reload_that_keeps_memory(live, tmp_path):
    player, session = opened(match := live(), tick=6)
    player.breakpoints.toggle(on_node(session, "Idle", session.unit))
    path = tmp_path / "worker.yaml"
    path.write_text("\n\n" + path.read_text().replace("power >= ", "power >= 10"))
    assert match.reload().changed == ["worker"]
    assert stops(player) == [("ann", 7)]
    assert session.tick.memory["built"] == 1


def test_a_game_with_its_own_loop_is_followed_by_game_time(own_game):
    player, session = opened(Recording("own.btr"))
    assert (player.following, session.timeline.unit, session.moment) == (True, "tick", 5)
    session.select(session.recording.agents["bob"])
    assert (session.moment, session.tick.now) == (2, 2.5)
    session.select(session.recording.agents["ann"])
    player.breakpoints.toggle(OnExpression(session.tick.definition, "power == 65", None))

    async def follow():
        playing = asyncio.ensure_future(player.play())
        await asyncio.sleep(0)
        own_game(6), own_game(7), own_game(8)
        return await playing

    assert asyncio.run(follow()) == "Breakpoint: power == 65 becomes true for bob."
    assert session.tick.now == 3.5


def test_the_outline_opens_the_active_path_and_marks_each_status(recorded):
    player, outline = open_at(recorded(), tick=5)
    assert [str(row.line).split("  if")[0] for row in outline.rows(player.session.tick)] == [
        "▾ ● selector",
        "  ▾ ● Expand",
        "      ✓ set built, orders",
        "      ● Build",
        "  ▾ ! Take oil",
        "      ! command drill",
        "    · Idle",
    ]
    outline.folds[("Expand",)] = False
    assert outline.selected(player.session.tick).name == "Expand"


def test_a_clean_up_is_labelled_in_the_outline_and_the_report(recorded):
    tree = "blackboard: {jobs: 0}\nroot: {command: dig, finally: {set: {jobs: jobs + 1}}}"
    player, outline = open_at(recorded(tree=tree), tick=1)
    outline.folds[()] = True
    assert str(outline.rows(player.session.tick)[-1].line).strip() == "✓ finally: set jobs"
    assert "[ok] finally: set jobs" in str(report(player.session.history, 1))


def test_the_blackboard_marks_changes(recorded):
    _, session = opened(recorded(), tick=5)
    blackboard = Blackboard()
    blackboard.folds["Inputs", "oil"] = True
    rows = blackboard.rows(session.tick, session.previous_tick, session.refused)
    assert [" ".join(str(row.line).split()) for row in rows] == [
        "▾ Commands",
        "* cancels drill(site=2)",
        "* issues build()",
        "* rejected: no room",
        "▾ Inputs",
        "* power 50 was 40",
        "▾ oil 2 items",
        "▸ 1 {id: 1, distance: 7}",
        "▸ 2 {id: 2, distance: 4}",
        "▾ Memory",
        "group diggers",
        "* built 1 was 0",
        "▾ Team memory",
        "* orders 1 was 0",
    ]
    session.go(3)
    assert "1. site 2" in "".join(str(row.line) for row in blackboard.rows(session.tick, None))


def test_a_squeezed_map_keeps_thin_walls_and_clicks_go_round_a_crowded_cell():
    pieces = [Piece(name, "blue", "unit", "u", 1, 1) for name in "ab"] + [Piece("far", None, "x", "x", 900, -5)]
    grid = MapGrid(["    #       "] * 6, pieces, 4, 2)
    assert grid.ground == [" #  "] * 2
    assert [grid.pick(0, 0, selected, {"a", "b"}).id for selected in ("", "a", "b")] == ["a", "b", "a"]
    assert grid.pick(3, 0, "", {}).id == "far"
    assert MapGrid([], [], 0, 0).pick(0, 0, "", {}) is None


def test_a_world_that_raises_ends_the_match_but_leaves_its_turns_to_look_at(live, monkeypatch):
    player, session = opened(match := live(), tick=3)
    monkeypatch.setattr(match._match.world, "end_turn", lambda: {}["rock"])
    with pytest.raises(bt.Error, match=r"broke off in turn 4: test_model.py:\d+: KeyError: 'rock'"):
        asyncio.run(player.play())
    asyncio.run(player.play())
    assert session.moment == 3 and session.recording.finished and session.recording.summary is None
