import gc
from collections import deque

import py_trees
import pytest
from py_trees.blackboard import Blackboard
from py_trees.common import Access, Status

import bt
from tests.conftest import spell

PREEMPTED = """
    inputs: {alarm: bool}
    blackboard: {count: 0}
    root:
      selector:
        - {if: alarm, command: flee}
        - {do: work, with: {depth: 2}}
"""
CALM, ALARM = {"alarm": False}, {"alarm": True}


@pytest.mark.parametrize(
    ("result", "status"), [(None, "SUCCESS"), (True, "SUCCESS"), (False, "FAILURE"), (Status.RUNNING, "RUNNING")]
)
def test_a_function_gives_the_status(play, result, status):
    assert play("root: {do: it}", ticks=1, actions={"it": lambda: result}) == [status]


def test_a_generator_works_over_ticks_and_its_farewell_goes_first(play):
    def work(context, depth):
        try:
            context.start("dig", depth=depth)
            while True:
                context.blackboard["count"] += 1
                yield
        finally:
            context.command("pack", after=context.blackboard["count"], at=context.now)

    plans = play(PREEMPTED, CALM, CALM, ALARM, actions={"work": work})
    assert plans == ["RUNNING +dig:2", "RUNNING", "SUCCESS -dig:2 +pack:2:2 +flee"]


def test_arguments_are_checked_at_load(load):
    with pytest.raises(bt.TreeError, match=r"(?s)missing its argument 'speed'.*no argument 'depth'"):
        load(PREEMPTED, actions={"work": lambda context, speed: None})


@pytest.mark.parametrize(
    ("fault", "words"), [(lambda: {}["oil"], "raised KeyError: 'oil'"), (lambda: "yes", "True, False, None")]
)
def test_an_action_that_goes_wrong_is_an_error_at_its_line(load, fault, words):
    def work(context, depth):
        if context.now == 0:
            context.start("dig")
            return Status.RUNNING
        context.blackboard["count"] = 9
        context.start("void")
        return fault()

    agent = load(PREEMPTED, actions={"work": work}).agent()
    agent.tick(CALM)
    with pytest.raises(bt.TickError, match=f"tree.yaml:6:7: the action 'work' .*{words}") as caught:
        agent.tick(CALM)
    assert (spell(caught.value.plan), agent.blackboard["count"]) == ("FAILURE -dig", 0)


@pytest.mark.parametrize("method", ["tick", "close", "save"])
def test_an_action_cannot_drive_its_own_agent(load, method):
    agent = load("root: {do: it}", actions={"it": lambda: getattr(agent, method)()}).agent()
    with pytest.raises(bt.TickError, match="from inside one of its own actions"):
        agent.tick()


def test_reports_never_run_an_action_again(load):
    calls = []
    agent = load(PREEMPTED, actions={"work": lambda context, depth: calls.append(context.command("dig"))}).agent()
    agent.tick(CALM)
    assert (agent.report().commands, len(calls)) == (calls, 1)


@pytest.mark.parametrize("name", [None, ["dig"], ("dig", 1), object()])
def test_a_command_that_the_record_could_not_hold_is_refused(load, name):
    agent = load("root: {do: it}", actions={"it": lambda context: context.command(name)}).agent()
    with pytest.raises(bt.TickError, match="a command's name must be text"):
        agent.tick()
    assert "must be text" in agent.report().error


@pytest.mark.parametrize("verb", ["start", "command"])
def test_a_cancelled_command_stays_on_record_as_it_was(load, verb):
    def dig(context):
        command = getattr(context, verb)("dig", at=[1])
        yield
        context.cancel(command)
        command.args["at"].append(2)
        yield

    agent = load("root: {do: it}", actions={"it": dig}).agent()
    agent.tick()
    [cancelled] = agent.tick().cancelled
    assert cancelled.args == {"at": [1]}
    cancelled.args["at"].append(3)
    assert agent.report().cancelled[0].args == {"at": [1]}


def test_what_an_action_keeps_on_its_command_does_not_reach_the_record(load, tmp_path):
    def dig(context, depth):
        context.start("dig").args["unit"] = object()
        yield

    agent = load(PREEMPTED, actions={"work": dig}).agent("a")
    with bt.start_recording(tmp_path / "game.btr"):
        agent.tick(CALM)
        agent.tick(ALARM)
    assert spell(bt.Recording(tmp_path / "game.btr").agent("a").tick().plan) == "SUCCESS -dig +flee"


def test_a_function_with_state_is_saved_and_a_generator_is_named(load):
    def work(context, depth):
        order = context.state.setdefault("order", context.state.get("order") or context.start("dig").id)
        return context.result(order) == "done" or Status.RUNNING

    agent = (tree := load(PREEMPTED, actions={"work": work})).agent()
    agent.tick(CALM)
    assert spell(tree.restore(agent.save()).tick(CALM, results={1: "done"})) == "SUCCESS"
    assert spell(tree.restore(agent.save()).tick(ALARM)) == "SUCCESS -dig +flee"
    agent = load(PREEMPTED, actions={"work": lambda depth: (yield)}).agent()
    agent.tick(CALM)
    with pytest.raises(bt.SaveError, match=r"tree.yaml:6:7: the action 'work' cannot be saved: it is a generator"):
        agent.save()


class Counter(py_trees.behaviour.Behaviour):
    """Counts in the agent's memory, and under a key that escapes any namespace."""

    def __init__(self, name="counter"):
        super().__init__(name)
        self.board = self.attach_blackboard_client()
        self.board.register_key("count", Access.EXCLUSIVE_WRITE)
        self.board.register_key("/private", Access.WRITE)
        self.board.register_key("depth", Access.READ)
        self.log = []

    def update(self):
        self.log.append(1)
        self.board.private = (self.board.private if self.board.exists("/private") else 0) + 1
        self.board.count += 100 * len(self.log) + 10 * self.board.private + self.board.depth
        return Status.RUNNING

    def terminate(self, new_status):
        self.board.count = -1


@pytest.fixture
def clean_blackboard():
    Blackboard.clear()
    yield
    Blackboard.clear()


@pytest.mark.parametrize(
    "registered", [lambda: Counter, lambda: lambda depth: Counter(), Counter], ids=["class", "factory", "instance"]
)
def test_a_behaviours_blackboard_is_its_agents_own(load, clean_blackboard, registered):
    tree = load(PREEMPTED, actions={"work": registered()})
    before = dict(Blackboard.storage), dict(Blackboard.clients), set(Blackboard.metadata)
    first, second = tree.agent("first"), tree.agent("second")
    for agent in (first, first, second):
        agent.tick(CALM)
    assert (first.blackboard["count"], second.blackboard["count"]) == (112 + 222, 112)
    assert Blackboard.get("/bt/second/count") == 112
    first.tick(ALARM)
    assert first.blackboard["count"] == -1
    first.close()
    del second, agent  # one that is only dropped goes too
    gc.collect()
    assert (Blackboard.storage, Blackboard.clients, set(Blackboard.metadata)) == before


def test_stock_behaviours_read_inputs_and_the_games_own_keys(play, clean_blackboard):
    def equal(key, value):
        test = py_trees.common.ComparisonExpression(key, value, lambda one, other: one == other)
        return py_trees.behaviours.CheckBlackboardVariableValue(key, test)

    Blackboard.set("weather", "rain")
    both = py_trees.composites.Sequence("both", False, [equal("weather", "rain"), equal("alarm", True)])
    assert play("inputs: {alarm: bool}\nroot: {do: it}", CALM, ALARM, actions={"it": both}) == ["FAILURE", "SUCCESS"]


def test_a_behaviour_that_gives_no_status_is_an_error(load):
    class Forgetful(py_trees.behaviour.Behaviour):
        def update(self):
            pass

    with pytest.raises(bt.TickError, match="did not return SUCCESS"):
        load("root: {selector: [{do: it}, {command: other}]}", actions={"it": Forgetful}).agent().tick()


def test_a_behaviour_is_saved_through_its_own_methods(load):
    class Ticker(py_trees.behaviours.TickCounter):
        def __init__(self, depth):
            super().__init__("ticker", depth, Status.SUCCESS)

        def save(self):
            return self.counter

        def restore(self, saved):
            self.counter = saved

    agent = (tree := load(PREEMPTED, actions={"work": Ticker})).agent()
    agent.tick(CALM)
    agent = tree.restore(agent.save())
    assert [spell(agent.tick(CALM)) for _ in "12"] == ["RUNNING", "SUCCESS"]


@pytest.mark.parametrize(
    "action",
    [
        lambda unit, depth: unit.command("go", n=depth) and None,
        lambda depth, ctx: ctx.command("go", n=depth) and None,
        lambda speed=2, *, context, **others: context.command("go", n=speed) and None,
    ],
)
def test_the_context_finds_its_parameter(play, action):
    assert play(PREEMPTED, CALM, actions={"work": action}) == ["SUCCESS +go:2"]


def test_defaults_and_names_are_not_taken_for_the_context(play):
    actions = {"one": lambda speed=3: speed == 3, "two": lambda name: py_trees.behaviours.Success(name)}
    assert play("root: {sequence: [{do: one}, {do: two}]}", ticks=1, actions=actions) == ["SUCCESS"]


def test_a_farewell_never_overtakes_the_actions_own_command(play):
    def work(context):
        try:
            context.command("go")
            yield
        finally:
            context.command("stop")

    assert play("root: {parallel: [{do: work}, {check: false}]}", ticks=1, actions={"work": work}) == [
        "FAILURE +go +stop"
    ]


def test_an_action_can_write_memory_by_any_handle(load):
    def work(context):
        context.blackboard["log"].append(1)
        agent.blackboard["log"] += [2]
        agent.team.blackboard["n"] = 5

    text = "blackboard: {log: []}\nteam: {n: 0}\nroot: {sequence: [{do: work}, {set: {n: n + len(log)}}]}"
    (agent := load(text, actions={"work": work}).agent()).tick()
    assert agent.team.blackboard["n"] == agent.report().team["n"] == 7


def test_an_instance_serves_the_first_agent_itself_and_others_get_copies(load, clean_blackboard):
    class Spy(py_trees.behaviour.Behaviour):
        def __init__(self, log):
            super().__init__("spy")
            self.log, self.recent, self.step = log, deque(), self.note
            self.board = self.attach_blackboard_client()
            self.board.register_key("seen", Access.WRITE)
            self.board.seen = []

        def note(self):
            for store in (self.log, self.recent, self.board.seen):
                store.append(1)

        def update(self):
            self.step()
            return Status.SUCCESS if len(self.log) == len(self.recent) == len(self.board.seen) == 1 else Status.FAILURE

    tree = load("root: {do: it}", actions={"it": Spy(log := [])})
    assert ([spell(tree.agent(id).tick()) for id in "abc"], log) == (["SUCCESS"] * 3, [1])


def test_what_behaviours_keep_between_runs_is_saved(load, clean_blackboard):
    class Once(py_trees.behaviours.StatusQueue):
        def __init__(self):
            super().__init__("once", [Status.SUCCESS], Status.FAILURE)

        def save(self):
            return len(self.current_queue)

        def restore(self, saved):
            del self.current_queue[saved:]

    actions = {"once": Once, "mark": lambda: py_trees.behaviours.SetBlackboardVariable("mark", "own", 1, False)}
    tree = load("root: {succeed: any, parallel: [{do: once}, {do: mark}]}", actions=actions)
    assert spell((agent := tree.agent()).tick()) == "SUCCESS"
    assert spell(tree.restore(agent.save()).tick()) == spell(agent.tick()) == "FAILURE"
