"""A taste of `python -m tools.fuzz`, and the faults that it has found."""

import json
from contextlib import suppress
from functools import reduce
from operator import getitem
from random import Random

import msgspec
import pytest
from msgspec.structs import replace
from py_trees.common import Status

import bt
from bt.matches import Setup
from bt.matches.saves import SavedMatch
from bt.replay.page import Fault
from bt.state.saves import seal
from bt.worlds import restore_match, resume_match, start_match
from tools.fuzz.targets import TARGETS

WAITING = "root: {command: go, until: done}"


@pytest.mark.parametrize("name", TARGETS)
def test_only_clear_errors_come_out(name, tmp_path):
    target, accepted = TARGETS[name](tmp_path), 0
    for case in range(60):
        with suppress(bt.Error):
            target.run(Random(case))
            accepted += 1
    assert accepted


def test_a_report_is_json_data_whatever_keys_a_table_has(load):
    agent = load("blackboard: {seen: {}}\nroot: {set: {'seen[true]': 1}}").agent()
    agent.tick()
    assert agent.report().to_dict()["memory"] == {"seen": {"true": 1}}


def test_a_tick_that_went_wrong_over_its_scores_can_be_reported(load):
    agent = load("constants: {MIXED: [1, two]}\nroot: {pick: x in MIXED, best: x, then: {command: go}}").agent()
    with pytest.raises(bt.TickError):
        agent.tick()
    assert "ERROR" in str(agent.report())


@pytest.mark.parametrize("count", ["next_tick", "draws", "last_command"])
@pytest.mark.parametrize("value", [-1, 2**64])
def test_a_save_with_an_impossible_count_is_refused(load, count, value):
    tree = load(WAITING)
    with pytest.raises(bt.SaveError, match=count):
        tree.restore(seal("agent", tree.agent().save()["data"] | {count: value}))


def test_an_action_that_raises_while_being_restored_is_a_save_error(load):
    def linger(context):
        context.command("go")
        return Status.RUNNING

    tree = load("root: {do: linger}", actions={"linger": linger})
    (agent := tree.agent()).tick()
    data = agent.save()["data"]
    [table] = data["state"]["nodes"][0]["slots"].values()
    table["table"][-1] = ["behaviour", [1]]
    with pytest.raises(bt.SaveError, match="the action 'linger' cannot go on"):
        tree.restore(seal("agent", data))


def forged(tree, slot, value):
    (agent := tree.agent()).tick()
    data = agent.save()["data"]
    [(slots, name), *_] = [
        (one["slots"], name) for one in data["state"]["nodes"] for name in one["slots"] if slot in name
    ] or [(data["state"]["nodes"][1]["gates"], slot)]
    slots[name] = value
    return tree.restore(seal("agent", data))


def test_a_forged_status_is_an_error_of_the_tick(load):
    tree = load("""
        blackboard: {cash: 0, purse: 0}
        root: {split: 1, among: [{wallet: cash, share: 1, wait: 5}, {wallet: purse, share: 1, check: true}]}
    """)
    agent = forged(tree, "status of wait", 7)
    with pytest.raises(bt.TickError):
        agent.tick()


def test_a_forged_bill_does_not_stall_the_tick(load):
    tree = load("""
        blackboard: {cash: 0}
        root: {split: 1, among: [{wallet: cash, share: 1, buy: it, price: 1, then: {command: go}}]}
    """)
    assert forged(tree, "buy bills", [[1, 2**62, 1, False]]).tick(results={1: "done"}).commands


@pytest.mark.parametrize(
    ("match", "path", "value"),
    [
        ("skirmish", ["wells"], 10**9),
        ("skirmish", ["players", 1, "name"], "green"),
        ("battle", ["units", "1", "kind"], "raft"),
        ("battle", ["height"], 2**62),
        ("empire-duel", ["realms", "red", "studying"], {"weapon": 2**62}),
        ("empire-duel", ["realms", "red", "research"], {}),
    ],
)
def test_a_forged_match_is_a_save_error(tmp_path, match, path, value):
    with start_match(match, engine="fused") as played:
        played.save(file := tmp_path / "match.json")
    data = json.loads(file.read_text())["data"]
    reduce(getitem, path[:-1], data["world"])[path[-1]] = value
    file.write_text(json.dumps(seal("match", data)))
    with pytest.raises(bt.SaveError), resume_match(file, engine="fused") as resumed:
        resumed.play(2)


def test_a_save_cannot_start_a_world_that_has_no_saves(monkeypatch):
    class Unsaveable:
        def __init__(self, sides, seed):
            pytest.fail("it was started")

    monkeypatch.setattr("bt.worlds._registered", {"other": Unsaveable})
    saved = SavedMatch(Setup("forged", "other", {}), 0, None, {}, [], {}, [])
    with pytest.raises(bt.SaveError, match="cannot be saved"):
        restore_match(saved)


def test_a_recorded_fault_must_have_a_message():
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert([0, "", []], Fault)


@pytest.mark.parametrize(("position", "value"), [(1, ["go"]), (2, "no table"), (3, [1])])
@pytest.mark.parametrize("verb", ["issue", "cancel"])
def test_a_recorded_action_whose_command_is_malformed_is_refused(load, verb, position, value):
    (agent := load("root: {do: go}", actions={"go": lambda context: context.command("go") and None}).agent()).tick()
    replayer, page = agent.history.page_at(0)
    status, run, [[*effect]], *rest = page.answers[0]
    effect[0], effect[position] = verb, value
    page.answers[0] = status, run, [effect], *rest
    with pytest.raises(bt.Error, match="cannot be replayed"):
        list(replayer.replay("x", page))


def test_a_page_that_awaits_no_command_is_refused(load):
    (agent := load(WAITING).agent()).tick()
    replayer, page = agent.history.page_at(0)
    with pytest.raises(bt.Error, match="cannot be replayed"):
        list(replayer.replay("x", replace(page, progress=(7,) * len(page.progress))))


@pytest.mark.parametrize("root", ["{order: Memo, to: range(n), with: {size: 1}}", "{claim: range(n), wait: 1}"])
def test_what_a_team_must_keep_has_limits(load, root):
    agent = load(f"types: {{Memo: {{size: int}}}}\ninputs: {{n: int}}\nroot: {root}").agent()
    with pytest.raises(bt.TickError, match="past the limit of"):
        agent.tick({"n": 100_001})
    assert agent.tick({"n": 1000}).status is not Status.FAILURE


@pytest.mark.parametrize("row", [["noon", None], [0, [1]], [0, {1: 7}]])
def test_a_recorded_time_or_result_of_the_wrong_sort_is_refused(load, row):
    (agent := load(WAITING).agent()).tick()
    replayer, page = agent.history.page_at(0)
    with pytest.raises(bt.Error, match="cannot be replayed"):
        list(replayer.replay("x", replace(page, tape=msgspec.msgpack.encode(row) + b"\0")))


def test_a_unit_does_not_recite_a_vast_list(load):
    says = load("root: {say: '{range(1000000)}', wait: 1}").agent().tick().says
    assert says.endswith("998, 999, and 999000 more]")


@pytest.mark.parametrize(
    "root",
    [
        "{split: x, among: [{wallet: cash, share: x, wait: 1}]}",
        "{split: x, among: [{wallet: cash, share: 1, buy: it, price: x, then: {command: go, until: done}}]}",
        "{cooldown: x, command: go}",
        "{every: x, command: go}",
        "{timeout: x, wait: x}",
        "{utility: [{score: x, wait: x}, {score: x, wait: x}], stickiness: x}",
        "{random: [{weight: x, wait: x}, {weight: x, wait: x}]}",
        "{plan: {wait: x}, signals: {s: x}, interval: x}",
    ],
)
def test_vast_numbers_never_leave_an_agent_that_cannot_be_saved(load, root):
    tree = load(f"inputs: {{x: number}}\nblackboard: {{cash: 0}}\nroot: {root}")
    agent = tree.agent()
    for _ in range(3):
        with suppress(bt.TickError):
            agent.tick({"x": 9e307}, now=9e307)
        assert tree.restore(agent.save()).blackboard["cash"] == agent.blackboard["cash"]
