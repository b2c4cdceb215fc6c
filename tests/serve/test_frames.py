import json
import subprocess
import sys
from pathlib import Path

import pytest

import bt
from bt.debug.session import Session
from bt.recording import Recording
from bt.serve import protocol
from bt.serve.roster import load_all
from bt.serve.server import Server

SHIP = """
constants: {REACH: 5}
types: {Foe: {id: text, x: int, y: int}}
inputs: {x: int, y: int, foes: "list[Foe]"}
blackboard: {shots: 0}
team: {front: 0}
root:
  selector:
    - name: Fire
      pick: foe in near(foes, x, y, REACH)
      where: free(foe.id)
      then:
        claim: foe.id
        command: fire
        until: done
        with: {at: foe.id, shots: shots}
    - name: Advance
      command: advance
      until: done
      with: {to: front}
"""
ADMIRAL = """
constants: {STEP: 1}
team: {front: 0}
root:
  set: {front: front + STEP}
"""
FOES = [{"id": "f", "x": 1, "y": 1}]


def ship(name, **more):
    return {"agent": name, "tree": "ship", "view": {"x": 0, "y": 0}, **more}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "ship.yaml").write_text(SHIP)
    (tmp_path / "admiral.yaml").write_text(ADMIRAL)
    return [str(tmp_path / "ship.yaml"), str(tmp_path / "admiral.yaml")]


def serving(files, engine="fused", **constants):
    server = Server(load_all(files, engine, constants))
    return lambda **request: json.loads(server.answer(json.dumps(request).encode()))


@pytest.fixture(params=["py_trees", "fused"])
def ask(request, files):
    return serving(files, request.param)


def frame(ask, now, agents, **more):
    return ask(team="blue", now=now, see={"foes": FOES}, agents=agents, **more)


def orders(reply):
    return [[(one["name"], one["args"]) for one in plan["commands"]] for plan in reply["plans"]]


def test_trees_share_a_team_and_tick_in_the_order_given(ask):
    fleet = [{"agent": "boss", "tree": "admiral"}, ship("a"), ship("b")]
    first = frame(ask, 0, fleet)
    assert orders(first) == [[], [("fire", {"at": "f", "shots": 0})], [("advance", {"to": 1})]]
    second = frame(ask, 1, fleet)
    assert set(first) == set(second) == {"team", "plans"}
    assert {tuple(plan) for plan in first["plans"] + second["plans"]} == {
        ("agent", "status", "commands", "cancelled", "says")
    }
    assert [plan["status"] for plan in second["plans"]] == ["SUCCESS", "RUNNING", "RUNNING"]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (ship("a", view={}), "missing from the view"),
        (ship("a", veiw={}), "did you mean 'view'"),
        (ship("a", tree="admiral"), "close it first"),
        (ship("new", tree="shp"), "did you mean 'ship'"),
        ({"agent": "new"}, "needs a 'tree'"),
        (ship("a", agents=[]), "not for one agent"),
        ({"save": True}, "needs an 'agent'"),
        (7, "one JSON object"),
    ],
)
def test_an_error_does_not_stop_the_rest_of_a_frame(ask, bad, message):
    frame(ask, 0, [ship("a")])
    failed, after = frame(ask, 1, [bad, ship("b")])["plans"]
    assert message in failed["error"] and after["commands"]


def test_a_frame_can_close_and_question_agents(ask):
    frame(ask, 0, [ship("a")])
    closed, heir = frame(ask, 1, [{"agent": "a", "close": True}, ship("b", why="Fire")])["plans"]
    assert closed["cancelled"][0]["name"] == heir["commands"][0]["name"] == "fire" and "Fire" in heir["why"]["text"]


def test_writes_to_memory_are_all_or_nothing_and_do_not_tick(ask):
    assert "error" not in ask(team="blue", set={"front": 40})
    assert ask(agent="a", team="blue", tree="ship", set={"shots": 3}) == {"agent": "a"}
    assert "did you mean 'shots'" in ask(agent="a", set={"shots": 9, "shot": 1})["error"]
    assert "front" in ask(team="blue", set={"front": "far"})["error"]
    assert "needs a 'team'" in ask(set={"front": 1})["error"]
    assert orders(frame(ask, 0, [ship("a"), ship("b")])) == [
        [("fire", {"at": "f", "shots": 3})],
        [("advance", {"to": 40})],
    ]


@pytest.fixture
def scout(write):
    text = """
        blackboard: {notes: {}, route: [1]}
        team:
          seen: {}
          stock: {wood: 1}
        root:
          set:
            seen[agent]: now
    """
    server = Server(load_all([str(write(text))], "fused", {}))
    return server, lambda **request: json.loads(server.answer(json.dumps(request).encode()))


def test_setting_an_entry_keeps_what_the_trees_wrote(scout):
    server, ask = scout
    ask(agent=7, team="blue", now=3)
    entries = {"seen[12]": 1, "seen[truck-3]": 2, "seen['12']": 3, "seen.north": [4], "stock[stone]": 5}
    assert "error" not in ask(team="blue", set=entries)
    assert ask(agent=7, now=4, view={}, set={"notes[-1]": 6})["blackboard"]["notes"] == {"-1": 6}
    assert server.roster.team("blue").blackboard.copy() == {
        "seen": {7: 4, 12: 1, "truck-3": 2, "12": 3, "north": [4]},
        "stock": {"wood": 1, "stone": 5},
    }
    assert ask(agent=7, report=True, tick=0)["report"]["team"]["seen"] == {"7": 3}


@pytest.mark.parametrize(
    ("who", "entries", "cause"),
    [
        ({"team": "blue"}, {"seen[1]": 1, "stock[wood]": "much"}, "stock[wood]"),
        ({"team": "blue"}, {"seen[1]": 1, "sen[1]": 1}, "did you mean 'seen'"),
        ({"team": "blue"}, {"seen[1]": 1, "seen[1][2]": 1}, "no memory called 'seen[1][2]'"),
        ({"agent": 7}, {"notes[1]": 1, "route[0]": 2}, "not a table"),
    ],
)
def test_a_bad_entry_writes_nothing(scout, who, entries, cause):
    server, ask = scout
    ask(agent=7, team="blue", now=3)
    assert cause in ask(**who, set=entries)["error"]
    agent = server.roster.find(7)
    assert (agent.blackboard["notes"], agent.team.blackboard["seen"]) == ({}, {7: 3})


def test_one_save_holds_everything(ask, files):
    def play(ask, times):
        fleet = [{"agent": 2**60, "tree": "admiral"}, ship("b", results={"1": "done"}), ship("a")]
        return [[frame(ask, now, fleet), ask(agent="loner", tree="admiral", report=True, view={})] for now in times]

    frame(ask, 0, [ship("a")])
    play(ask, [1, 2])
    saved = json.loads(json.dumps(ask(save=True)["save"]), parse_int=float)
    expected = play(ask, [3, 4])
    for server in (ask, serving(files)):
        server(agent="later", tree="admiral")
        reply = server(restore=saved)
        assert reply["restored"] == "all carried over" and "later" in [one["agent"] for one in reply["closed"]]
        assert play(server, [3, 4]) == expected


def test_a_refused_restore_or_reload_changes_nothing(ask, files):
    frame(ask, 0, [ship("a"), {"agent": "boss", "tree": "admiral"}])
    other = serving(files[1:])
    other(agent="x")
    assert "has no tree 'ship'" in other(restore=ask(save=True)["save"])["error"]
    assert other(agent="x", report=True)["report"]["tick"] == 0
    Path(files[1]).write_text("team: {front: far}\nroot: {wait: 1}")
    assert "front" in ask(reload=True)["error"]
    assert ask(agent="boss", view={}, report=True)["report"]["team"] == {"front": 2}


def test_a_save_that_could_not_come_back_is_refused(ask, monkeypatch):
    frame(ask, 0, [ship(n) for n in range(9)])
    monkeypatch.setattr(protocol, "MAX_LINE_BYTES", 2000)
    assert "too long" in ask(save=True)["error"]


def test_constants_go_to_the_trees_that_have_them(files):
    assert orders(frame(serving(files, STEP=7, REACH=1), 0, [{"agent": 0, "tree": "admiral"}, ship("a")]))[1] == [
        ("advance", {"to": 7})
    ]
    with pytest.raises(bt.Error, match="did you mean 'STEP'"):
        serving(files, STPE=1)


@pytest.mark.parametrize("draws_first", [True, False])
def test_the_debugger_shows_the_map_of_each_timeline(files, tmp_path, draws_first):
    command = [sys.executable, "-m", "bt", "serve", *files, "--record", tmp_path / "game.btr"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:

        def ask(**request):
            print(json.dumps(request), file=server.stdin, flush=True)
            reply = json.loads(server.stdout.readline())
            assert "error" not in reply
            return reply

        def play(now, x, **more):
            drawing = {"pieces": [{"id": "a", "side": "blue", "kind": "ship", "x": x, "y": 0}], **more}
            frame(ask, now, [ship("a")], **(drawing if draws_first else {}))
            if not draws_first:
                ask(now=now, **drawing)

        play(10, 0, terrain=["  #"])
        saved = ask(save=True)["save"]
        play(20, 1)
        play(30, 2, terrain=["~~~"])
        ask(restore=saved)
        play(20, 5)
    recording = Recording(tmp_path / "game.btr")
    session, seen = Session(recording), []
    for life in recording.lives("a"):
        for tick in life.ticks:
            session.select(life, tick)
            seen.append((session.map[0], session.map[1][0].x))
    assert seen == [(["  #"], 0), (["  #"], 1), (["~~~"], 2), (["~~~"], 5)]
    assert session.map[1] == [("a", "blue", "ship", "s", 5, 0)] and recording.has_map
