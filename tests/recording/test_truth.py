"""A recording shows what was decided, or says that it cannot."""

import enum
import logging

import msgspec
import pytest

import bt
from bt.lowering.code import FAILURE, SUCCESS
from bt.recording import writer
from bt.runtime import registry


def above(test, spare_slot=False):
    class Above(bt.Kind):
        """Succeeds from a threshold on."""

        fields = {"above": bt.Field("expression", "The value.")}

        def read(self, node):
            self.value = node.expression("above")

        def lower(self, b, children):
            if spare_slot:
                b.slot("spare"), b.slot("also spare", kept=True)
            return b.leaf(f"r = {SUCCESS} if {b.value(self.value)} {test} 5 else {FAILURE}")

    return Above


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.btr"


def plans(history):
    return [tick.plan for tick in history.replay()]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("command: attack", "command: hold"),
        ("command: go, with: {to: 1}", "command: go, with: {to: 2}"),
        ("wait: 1", "wait: 1"),
        ("name: A, check: true", "name: B, check: true"),
        ("set: {n: 1}", "set: {n: 2}"),
        ("say: Yes, check: true", "say: No, check: true"),
        ("check: true", "check: false"),
    ],
)
def test_a_replay_by_other_rules_is_refused(load, path, monkeypatch, one, other):
    text = f"blackboard: {{n: 0}}\nroot: {{selector: [{{sequence: [{{above: 5}}, {{{one}}}]}}, {{{other}}}]}}"
    with bt.start_recording(path):
        plan = load(text, kinds=[above(">=")]).agent("a").tick()
    monkeypatch.setattr(registry, "_parts", [above(">=")])
    assert bt.Recording(path).agent("a").tick().plan == plan
    monkeypatch.setattr(registry, "_parts", [above(">")])
    agent = bt.Recording(path).agent("a")
    for ask in (agent.report, lambda: agent.why("selector"), lambda: plans(agent)):
        with pytest.raises(bt.ReplayError, match="tick 0 of a cannot be replayed: the replay differs"):
            ask()


@pytest.mark.parametrize(
    "root", ["{set: {n: luck}}", "{order: Go, to: 1, with: {n: luck}}", "{say: '{luck}', wait: 1}"]
)
def test_a_value_that_comes_out_otherwise_is_noticed(load, path, monkeypatch, root):
    text = f"types: {{Go: {{n: number}}}}\ndefine: {{luck: sqrt(4)}}\nblackboard: {{n: 0}}\nroot: {root}"
    with bt.start_recording(path):
        load(text).agent("a").tick()
    monkeypatch.setattr("math.sqrt", abs)
    with pytest.raises(bt.ReplayError, match="differs"):
        bt.Recording(path).agent("a").report()


def test_slots_are_found_by_name(load, path, monkeypatch):
    text = "root: {sequence: [{above: 9}, {cooldown: 50, sequence: [{command: go, until: elapsed > 40}, {wait: 9}]}]}"
    agent = load(text, kinds=[above(">")]).agent("a", history=200)
    with bt.start_recording(path):
        for _ in range(150):
            agent.tick()
    monkeypatch.setattr(registry, "_parts", [above(">", spare_slot=True)])
    assert plans(bt.Recording(path).agent("a")) == plans(agent.history)


def test_a_recording_played_by_newer_rules_is_refused(path):
    writer.Recorder(path, lambda agent: None, writer.Opening(rules=99)).close()
    with pytest.raises(bt.Error, match="rules of a newer release"):
        bt.Recording(path)


class Unit(enum.IntEnum):
    SCOUT = 3


class Name(enum.StrEnum):
    ANN = "ann"


@pytest.mark.parametrize("odd", [2**100, -(2**70), "half \ud800", Unit.SCOUT, Name.ANN, True], ids=ascii)
def test_an_agent_with_an_odd_id_is_recorded_with_the_rest(load, path, odd):
    tree = load(
        "root: {selector: [{claim: 1, chance: 0.5, command: c, until: elapsed > 1}, {say: '{agent}', wait: 1}]}"
    )
    side = bt.Team()
    agents = [tree.agent(one, side, seed=Unit.SCOUT, history=50) for one in (odd, "fine")]
    with bt.start_recording(path):
        for agent in agents * 40:
            agent.tick()
    assert [plans(one) for one in bt.Recording(path).agents.values()] == [plans(one.history) for one in agents]


def test_a_very_wide_number_in_a_command_is_recorded(load, path):
    agent = load("root: {command: c, with: {all: '[round(1e30) for _ in range(2)]'}, until: done}").agent(history=50)
    with bt.start_recording(path):
        for _ in range(40):
            agent.tick()
    assert plans(bt.Recording(path).agent("agent")) == plans(agent.history)


def test_ticks_too_large_to_record_cost_only_themselves(load, path, monkeypatch, caplog):
    monkeypatch.setattr("bt.recording.frames.MAX_FRAME_BYTES", 90_000)
    tree = load("inputs: {note: text}\nroot: {command: c}")
    big, small = tree.agent("big"), tree.agent("small")
    with bt.start_recording(path) as recorder, caplog.at_level(logging.ERROR):
        for tick in range(100):
            big.tick({"note": "x" * 99_000 * (tick == 0)}), small.tick({"note": ""})
            recorder.flush()
    recording = bt.Recording(path)
    assert len(plans(recording.agent("small"))) == 100 and recording.agent("big").tick(99).plan == big.plan
    with pytest.raises(bt.ReplayError, match="had to leave them out"):
        recording.agent("big").report(0)
    assert caplog.text.count("'big' are left out") == 1


@pytest.mark.parametrize("through", ["function", "property"])
@pytest.mark.parametrize("deed", ["blackboard.update(alarm=True)", "halt()", "close()", "tick()", "save()"])
def test_an_agent_cannot_be_changed_in_mid_tick(load, through, deed):
    def meddle():
        return eval(f"agent.{deed}", {"agent": agent}) and 1

    class View:
        x = property(lambda _: meddle() if through == "property" else 1)

    text = "inputs: {x: any}\nblackboard: {alarm: false}\nroot: {if: meddle(), wait: 1}"
    agent = load(text, functions={"meddle": meddle}).agent()
    with pytest.raises(bt.TickError, match="from inside one of its own actions or functions"):
        agent.tick(View())
    assert not agent.blackboard["alarm"] and not agent.closed and agent.report().error


def test_a_nested_tick_loses_no_write(load):
    side = bt.Team()
    inner = load("team: {n: 0}\nroot: {set: {n: n + 1}}").agent("inner", side)
    text = "team: {n: 0, m: 0}\nroot: {sequence: [{do: nest}, {set: {%s}}]}"
    actions = {"nest": lambda: inner.tick() and None}
    load(text % "m: m + 1", actions=actions).agent("other key", side).tick()
    assert side.blackboard.copy() == {"n": 1, "m": 1}
    outer = load(text % "n: n + 1, m: 5", actions=actions).agent("same key", side)
    with pytest.raises(bt.TickError, match="the team's 'n' was written by this tick, and also from inside it"):
        outer.tick()
    assert side.blackboard.copy() == {"n": 2, "m": 1} and "would be lost" in outer.report()


def test_a_sum_is_rounded_once(play):
    sums = "a: 'sum([0.1 for _ in range(10)])', b: 'sum([1e16, 1, 1.0, -1e16])', c: 'sum([1, 2])'"
    assert play(f"root: {{command: c, with: {{{sums}}}}}", ticks=1) == ["SUCCESS +c:1.0:2.0:3"]


def test_a_page_that_lacks_an_input_is_refused(load):
    agent = load("inputs: {ids: 'list[int]'}\nroot: {check: len(ids)}").agent()
    agent.tick({"ids": [1]})
    replayer, page = agent.history.page_at(0)
    page.answers = []
    with pytest.raises(bt.Error, match="cannot be replayed: it lacks some of its inputs"):
        replayer.replay(agent.id, page)


@pytest.mark.parametrize("row", [7, None, {"a": 1}])
def test_a_page_whose_tape_holds_something_other_than_rows_is_refused(load, row):
    agent = load("root: {command: go}").agent()
    agent.tick()
    replayer, page = agent.history.page_at(0)
    page.tape += msgspec.msgpack.encode(row)
    with pytest.raises(bt.Error, match="cannot be replayed: its tape is damaged"):
        replayer.replay(agent.id, page)
