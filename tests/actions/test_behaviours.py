"""py_trees Behaviours as actions, held against plain py_trees."""

import functools
import operator
import threading
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from py_trees import behaviours, composites, decorators, idioms
from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard, Client
from py_trees.common import Access, ComparisonExpression, OneShotPolicy, ParallelPolicy, Status
from py_trees.trees import BehaviourTree

import bt

SUCCESS, FAILURE, RUNNING = Status.SUCCESS, Status.FAILURE, Status.RUNNING
IT = "root: {do: it}"
FORMS = {"instance": lambda make: make(), "factory": lambda make: lambda: make()}
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@pytest.fixture(autouse=True)
def clean_blackboard():
    Blackboard.clear()
    yield
    Blackboard.clear()


class Script(Behaviour):
    """Hands its client to a function, which gives the status."""

    def __init__(self, step, *keys, access=Access.WRITE):
        super().__init__("script")
        self.step, self.board = step, self.attach_blackboard_client()
        for key in keys:
            self.board.register_key(key, access)

    def update(self):
        return self.step(self.board) or SUCCESS


def equals(key, value):
    return ComparisonExpression(key, value, operator.eq)


def check(key, value):
    return behaviours.CheckBlackboardVariableValue("check", equals(key, value))


def put(key, value, overwrite=True):
    return behaviours.SetBlackboardVariable("put", key, value, overwrite)


def series(*children):
    return composites.Sequence("series", True, children)


def hosts_client(*keys, access=Access.WRITE):
    client = Client(name="host")
    for key in keys:
        client.register_key(key, access)
    return client


LEAVES = {
    "set": put,
    "set once": lambda key, value: put(key, value, overwrite=False),
    "unset": lambda key, _: behaviours.UnsetBlackboardVariable("unset", key),
    "check": check,
    "exists": lambda key, _: behaviours.CheckBlackboardVariableExists("exists", key),
    "wait": lambda key, _: behaviours.WaitForBlackboardVariable("wait", key),
    "wait for": lambda key, value: behaviours.WaitForBlackboardVariableValue("wait", equals(key, value)),
    "count": lambda _, value: behaviours.TickCounter("count", value, SUCCESS),
    "queue": lambda _, value: behaviours.StatusQueue("queue", [*[RUNNING, FAILURE][:value], SUCCESS], None),
    "field": lambda _, value: check("me.hp", value),
    "set field": lambda _, value: put("pos.x", value),
    "check field": lambda _, value: check("pos.x", value),
}
PARENTS = {
    "sequence": lambda *both: composites.Sequence("s", False, both),
    "series": series,
    "selector": lambda *both: composites.Selector("s", False, both),
    "memory": lambda *both: composites.Selector("s", True, both),
    "all": lambda *both: composites.Parallel("p", ParallelPolicy.SuccessOnAll(), both),
    "one": lambda *both: composites.Parallel("p", ParallelPolicy.SuccessOnOne(), both),
    "selected": lambda *both: composites.Parallel("p", ParallelPolicy.SuccessOnSelected([both[1]]), both),
    "either": lambda *both: idioms.either_or([equals("alarm", 0), equals("alarm", 1)], list(both)),
    "pick up": lambda *both: idioms.pick_up_where_you_left_off("idiom", list(both)),
    "oneshot": lambda *both: idioms.oneshot(series(*both)),
    "latch": lambda *both: decorators.OneShot("d", series(*both), OneShotPolicy.ON_COMPLETION),
    "retry": lambda one, other: series(decorators.Retry("d", one, 2), decorators.Repeat("d", other, 2)),
    "invert": lambda one, other: series(decorators.Inverter("d", one), decorators.RunningIsFailure("d", other)),
    "relay": lambda one, other: series(
        decorators.StatusToBlackboard("d", one, "verdict"), other, behaviours.BlackboardToStatus("b", "verdict")
    ),
    "each": lambda *both: decorators.ForEach("d", series(check("foe.hp", 1), *both), "foes", "foe"),
    "guard": lambda *both: decorators.EternalGuard(
        "d", series(*both), lambda blackboard: blackboard.exists("alarm"), ["alarm"]
    ),
}
DESIGNS = st.recursive(
    st.tuples(st.sampled_from(list(LEAVES)), st.sampled_from(["alarm", "mine", "/a/b", "count"]), st.integers(0, 2)),
    lambda inner: st.tuples(st.sampled_from(list(PARENTS)), inner, inner),
    max_leaves=6,
)


def build(design):
    word, *rest = design
    return LEAVES[word](*rest) if word in LEAVES else PARENTS[word](*map(build, rest))


FOES = "types: {Foe: {hp: int}}\ninputs: {foes: 'list[Foe]'}\n" + IT


def test_a_behaviour_reads_an_input_as_the_tick_read_it(load):
    seen = []
    tree = load(FOES, actions={"it": lambda: Script(lambda board: seen.append([foe.hp for foe in board.foes]), "foes")})
    agent, foe = tree.agent(), {"hp": 1}
    agent.tick({"foes": iter([foe])})
    agent.team.see({"foes": [foe]})
    foe["hp"] = 2
    agent.tick({})
    assert seen == [[1], [1]]


def test_what_a_behaviour_does_to_a_seen_list_reaches_nobody_else(load):
    seen, team = [], bt.Team()

    def wound(board):
        seen.append(board.foes[0].hp)
        board.foes[0].hp = 0
        board.foes.clear()

    tree = load(FOES, actions={"it": lambda: Script(wound, "foes")})
    agents = [tree.agent(number, team) for number in range(2)]
    team.see({"foes": [{"hp": 5}]})
    for agent in agents:
        agent.tick({})
    assert (seen, agents[0].report().inputs) == ([5, 5], {"foes": [{"hp": 5}]})


@each_form
def test_drawn_trees_do_what_they_do_in_plain_py_trees(load, form):
    text = """
        inputs: {me: {hp: int}, foes: "list[Foe]"}
        types: {Foe: {hp: int}}
        blackboard: {count: 0, pos: {x: 0}, verdict: ""}
        root: {do: it}
    """

    def play(tick, alarms):
        for hp, alarm in enumerate(alarms):
            if alarm == "unset":
                Blackboard.unset("alarm")
            elif alarm != "leave":
                Blackboard.set("alarm", alarm)
            view = {"me": SimpleNamespace(hp=hp), "foes": [SimpleNamespace(hp=1)] * 2}
            yield tick(view), Blackboard.storage.get("/alarm")

    @settings(max_examples=40)
    @given(DESIGNS, st.lists(st.sampled_from([0, 1, "unset", "leave"]), min_size=5, max_size=5))
    def compare(design, alarms):
        def plainly(view):
            for key, value in view.items():
                Blackboard.set(key, value)
            plain.tick_once()
            return plain.status, Blackboard.storage.get("/count"), Blackboard.get("pos.x")

        def as_action(view):
            return agent.tick(view).status, agent.blackboard["count"], agent.blackboard["pos"]["x"]

        Blackboard.clear()
        Blackboard.set("count", 0)
        Blackboard.set("pos", SimpleNamespace(x=0))
        plain = build(design)
        wanted = list(play(plainly, [0, *alarms]))
        Blackboard.clear()
        Blackboard.set("alarm", 0)
        tree = load(text, actions={"it": form(lambda: build(design))})
        for name in "ab":
            agent = tree.agent(name)
            assert list(play(as_action, [0, *alarms])) == wanted
            agent.close()
        assert (Blackboard.keys(), Blackboard.clients) == ({"/alarm"}, {})

    compare()


@each_form
def test_the_hosts_keys_stay_live_and_an_agents_own_stay_private(load, form):
    def step(board):
        board.mine = board.mine + 1 if board.exists("mine") else 1
        board.result = board.alarm, board.mine
        board.unset("alarm")

    host = hosts_client("alarm", "result")
    host.alarm = 0
    tree = load(IT, actions={"it": form(lambda: Script(step, "alarm", "result", "mine"))})
    first, second, seen = tree.agent("a"), tree.agent("b"), []
    for host.alarm, agent in enumerate([first, first, second]):
        agent.tick()
        seen.append((host.result, host.exists("alarm"), Blackboard.exists("mine")))
    assert seen == [((0, 1), False, False), ((1, 2), False, False), ((2, 1), False, False)]


@each_form
def test_what_a_constructor_writes_is_each_agents_own(load, form):
    class Tally(Script):
        def __init__(self):
            super().__init__(lambda board: board.set("n", board.n + 1) and board.log.append(board.n), "n", "log")
            self.board.n, self.board.log = 0, []

    tree = load(IT, actions={"it": form(Tally)})
    first, second = tree.agent("a"), tree.agent("b")
    for agent in (first, first, second):
        agent.tick()
    assert (Blackboard.get("/bt/a/log"), Blackboard.get("/bt/b/log")) == ([1, 2], [1])


def test_remappings_and_static_calls_reach_memory_but_no_other_agent(load):
    def make():
        leaf = Script(lambda board: board.set("ammo", Blackboard.get("me.gun.ammo")) and Blackboard.set("mine", 1))
        leaf.board = leaf.attach_blackboard_client(namespace="arm")
        leaf.board.register_key("ammo", Access.WRITE, remap_to="/shots")
        return series(leaf, Script(lambda _: seen.append(Blackboard.keys())))

    tree = load("inputs: {me: {gun: {ammo: int}}}\nteam: {shots: 0}\n" + IT, actions={"it": make})
    agents, seen = [tree.agent(name) for name in "ab"], []
    for agent in agents:
        agent.tick({"me": {"gun": {"ammo": 7}}})
    assert (agents[1].team.blackboard["shots"], seen[1]) == (7, {"/me", "/shots", "/mine"})


def test_closing_an_agent_leaves_its_namesakes_keys_on_show(load):
    tree = load(IT, actions={"it": put("mine", 1)})
    old, new = tree.agent("a"), tree.agent("a")
    old.tick(), new.tick(), old.close()
    assert Blackboard.get("/bt/a/mine") == 1


@pytest.mark.parametrize(("is_clean_up", "count"), [(lambda board: 0, 5), (lambda board: board.count - 1, 4)])
def test_terminate_yields_to_the_new_branch_unless_it_reads_the_key(load, is_clean_up, count):
    class Worker(Script):
        def terminate(self, new_status):
            self.board.count = is_clean_up(self.board)

    text = "blackboard: {count: 0}\nroot: {selector: [{if: now > 0, set: {count: 5}}, {do: it}]}"
    agent = load(text, actions={"it": Worker(lambda _: RUNNING, "count")}).agent()
    agent.tick(), agent.tick()
    assert agent.blackboard["count"] == count


def test_a_plain_function_uses_the_hosts_blackboard(load):
    agent = load("root: {do: it, with: {n: now}}", actions={"it": lambda n: Blackboard.set("n", n)}).agent()
    assert [agent.tick() and Blackboard.get("n") for _ in "12"] == [0, 1]


def test_fields_may_have_the_names_of_a_dicts_methods(load):
    text = "blackboard: {bag: {items: 1, inner: {keys: 2}}}\n" + IT
    agent = load(text, actions={"it": series(check("bag.items", 1), put("bag.inner.keys", 5))}).agent()
    assert (agent.tick().status, agent.blackboard["bag"]["inner"]) == (SUCCESS, {"keys": 5})


def test_changes_in_place_are_kept_however_the_value_was_come_by(load):
    class Keeper(Script):
        def initialise(self):
            self.got, self.assigned = self.board.got, []
            self.board.assigned = self.assigned

        def update(self):
            for store in (self.got, self.assigned, self.board.table.setdefault("k", [])):
                store.append(len(self.board.assigned))
            return RUNNING

    text = "blackboard: {got: [], assigned: []}\nteam: {table: {}}\n" + IT
    agent = load(text, actions={"it": Keeper(None, "got", "assigned", "table")}).agent()
    agent.tick(), agent.tick()
    assert agent.blackboard.copy() == {"got": [0, 1], "assigned": [0, 1]}
    assert agent.team.blackboard["table"] == {"k": [1, 2]}


def test_a_list_of_the_team_that_a_behaviour_holds_takes_in_what_others_wrote(load):
    class Keeper(Script):
        def initialise(self):
            self.step = lambda _, log=self.board.log: log.append(1) or RUNNING

    tree, team = load("team: {log: []}\n" + IT, actions={"it": Keeper(None, "log")}), bt.Team()
    first, second = tree.agent("a", team), tree.agent("b", team)
    first.tick(), second.tick()
    first.tick()
    assert team.blackboard["log"] == [1, 1, 1]


def test_copies_share_no_part_and_no_value(load):
    def make():
        first = behaviours.StatusQueue("first", [SUCCESS], FAILURE)
        after = decorators.EternalGuard("guard", put("log", []), lambda: first.status is SUCCESS)
        return series(first, after, Script(lambda board: board.log.append(1), "log"), check("log", [1]))

    tree = load(IT, actions={"it": make()})
    first = tree.agent("a")
    statuses = [agent.tick().status for agent in (first, first, tree.agent("b"), tree.agent("c"))]
    assert statuses == [SUCCESS, FAILURE, SUCCESS, SUCCESS]


class Saving(Script):
    def save(self):
        return None

    def restore(self, saved):
        pass


def test_a_save_keeps_statuses_own_keys_and_changed_arguments(load):
    class Countdown(Saving):
        def __init__(self):
            super().__init__(None, "left", "ticks", "total")
            self.board.ticks = self.board.total = 0

        def update(self):
            self.board.left -= 1
            self.board.ticks += 1
            self.board.total += self.board.ticks
            return RUNNING if self.board.left else SUCCESS

    actions = {"once": lambda: idioms.oneshot(behaviours.Success("s")), "it": Countdown}
    text = "blackboard: {total: 0}\nroot: {sequence: [{do: once}, {do: it, with: {left: 3}}, {do: once}]}"
    agent = (tree := load(text, actions=actions)).agent()
    agent.tick(), agent.tick()
    agent = tree.restore(agent.save())
    assert (agent.tick().status, agent.blackboard["total"]) == (SUCCESS, 6)


def test_unregistering_clears_neither_memory_nor_the_hosts_keys(load):
    class Tidy(Script):
        def shutdown(self):
            self.board.unregister()

    hosts_client("alarm").alarm = 1
    tree = load("blackboard: {n: 4}\n" + IT, actions={"it": Tidy(lambda _: None, "n", "alarm")})
    for agent in (tree.agent("a"), tree.agent("b")):
        agent.tick(), agent.root.shutdown()
        assert (agent.blackboard["n"], Blackboard.get("alarm")) == (4, 1)


def test_a_behaviour_made_anew_takes_over_an_exclusive_key(load):
    actions = {
        "it": lambda to: Script(lambda board: board.set("goal", to) and None, "goal", access=Access.EXCLUSIVE_WRITE)
    }
    agent = load("root: {do: it, with: {to: now}}", actions=actions).agent("a")
    assert [agent.tick() and Blackboard.get("/bt/a/goal") for _ in "123"] == [0, 1, 2]


def logger(log, faults=()):
    """A class that logs its hooks. Each raises as often as it is listed among the faults."""

    def note(hook, *details):
        log.append(" ".join([hook, *details]))
        if hook in faults:
            faults.remove(hook)
            raise OSError(hook)

    class Logger(Saving):
        def __init__(self):
            super().__init__(lambda _: note("update") or RUNNING)
            note("make")

        def setup(self, **kwargs):
            note("setup", *kwargs.values())

        def initialise(self):
            note("initialise")

        def terminate(self, new_status):
            note("terminate")

        def shutdown(self):
            note("shutdown")

    return Logger


def test_setup_and_shutdown_pass_through_the_root(load):
    actions = {"it": logger(log := [])}
    host = BehaviourTree(series((agent := load(IT, actions=actions).agent()).root))
    host.setup(mesh="mesh")
    assert log == ["make", "setup mesh"]
    host.tick(), host.shutdown(), agent.close(), host.shutdown()
    assert log[2:] == ["initialise", "update", "shutdown", "terminate"]


@pytest.mark.parametrize("edited", ["root: {name: New, do: it}", "root: {sequence: [{do: it, with: {n: 1}}]}"])
def test_setup_reaches_behaviours_that_are_made_later(load, edited):
    actions = {"it": logger(log := [])}
    host = BehaviourTree((agent := load("root: {wait: 5}").agent()).root)
    host.setup(mesh="mesh"), host.tick()
    agent.reload(load(edited, actions=actions))
    host.tick(), host.shutdown()
    assert log == ["make", "setup mesh", "initialise", "update", "shutdown"]


def test_a_restored_behaviour_waits_for_the_arguments_of_its_setup(load):
    class Walker(behaviours.TickCounter):
        def __init__(self):
            super().__init__("walker", 2, SUCCESS)

        def setup(self, mesh):
            self.counter = 0

        def save(self):
            return self.counter

        def restore(self, saved):
            self.counter = saved

    agent = (tree := load(IT, actions={"it": Walker})).agent()
    agent.root.setup(mesh=1), agent.tick(), agent.tick()
    agent = tree.restore(tree.restore(agent.save()).save())
    agent.root.setup(mesh=1)
    assert agent.tick().status is SUCCESS


@pytest.mark.parametrize(
    "wrap",
    [lambda leaf: leaf, series, lambda leaf: decorators.Inverter("d", series(leaf))],
    ids=["alone", "in", "deep"],
)
@pytest.mark.parametrize(
    ("hook", "calls"),
    [
        ("make", "make make setup initialise update"),
        ("setup", "make setup setup initialise update"),
        ("initialise", "make setup initialise terminate initialise update"),
        ("update", "make setup initialise update terminate initialise update"),
        ("terminate", "make setup initialise update terminate initialise update"),
    ],
)
def test_a_behaviour_whose_hook_has_raised_starts_afresh(load, wrap, hook, calls):
    sort = logger(log := [], [hook])
    agent = load(IT, actions={"it": lambda: wrap(sort())}).agent()
    with pytest.raises(bt.TickError, match=f"OSError: {hook}"):
        agent.tick(), agent.halt()
    assert (agent.tick().status, " ".join(log)) == (RUNNING, calls)


def test_a_terminate_that_raises_does_not_leave_its_siblings_running(load):
    sort = logger(log := [], ["terminate"])
    both = composites.Parallel("both", ParallelPolicy.SuccessOnAll(), [sort(), sort()])
    (agent := load(IT, actions={"it": both}).agent()).tick()
    log.clear()
    with pytest.raises(bt.TickError):
        agent.halt()
    agent.tick()
    assert log == ["terminate"] * 2 + ["initialise", "update"] * 2


def test_a_behaviour_that_fails_to_start_and_to_stop_is_still_shut_down(load):
    agent = load(IT, actions={"it": logger(log := [], ["update", "terminate"])}).agent()
    with pytest.raises(bt.TickError):
        agent.tick()
    agent.close()
    assert log[-2:] == ["terminate", "shutdown"]


def test_a_shutdown_that_raises_is_an_error_of_its_action(load):
    sort = logger(log := [], ["shutdown"])
    agent = load("root: {do: it, with: {to: now}}", actions={"it": lambda to: sort()}).agent()
    agent.tick(), agent.halt()
    with pytest.raises(bt.TickError, match="the action 'it' raised OSError: shutdown"):
        agent.tick()
    agent.tick()
    assert log[-5:] == ["shutdown", "make", "setup", "initialise", "update"]


def test_a_generator_whose_clean_up_has_raised_starts_afresh(load):
    def work(context):
        try:
            context.command("start")
            yield
        finally:
            if context.now == 0:
                raise OSError

    (agent := load(IT, actions={"it": work}).agent()).tick()
    with pytest.raises(bt.TickError):
        agent.halt()
    assert [command.name for command in agent.tick().commands] == ["start"]


async def later():
    pass


async def stream():
    yield


class Caller:
    async def __call__(self):
        pass


class Sleeper(Behaviour):
    async def update(self):
        pass


CALLABLES = [later, stream, functools.partial(later), Caller(), functools.partial(Caller()), Caller().__call__]


@pytest.mark.parametrize("action", [*CALLABLES, Sleeper, functools.partial(Sleeper, "s"), series(Sleeper("s"))])
def test_an_async_action_is_refused_at_load(load, action):
    with pytest.raises(bt.TreeError, match=r"tree.yaml:1:\d+: .*the action 'it' cannot be run: .* is async"):
        load(IT, actions={"it": action})


@pytest.mark.parametrize("function", CALLABLES)
def test_an_async_function_is_refused_at_load(load, function):
    with pytest.raises(bt.Error, match="the function 'it' is async"):
        load("root: {check: it()}", functions={"it": function})


@pytest.mark.parametrize("action", [lambda: later(), lambda: Sleeper("s")])
def test_what_only_turns_out_to_be_async_is_named_as_such(load, action):
    with pytest.raises(bt.TickError, match="a tick cannot wait"):
        load(IT, actions={"it": action}).agent().tick()


@each_form
def test_threads_see_their_own_agent_and_the_host_sees_neither(load, form):
    barrier, seen, storage = threading.Barrier(3, timeout=60), {}, Blackboard.storage

    def step(board):
        board.mine = board.me
        barrier.wait(), barrier.wait()
        seen[threading.current_thread().name] = board.me, board.mine, board.alarm

    tree = load("inputs: {me: text}\n" + IT, actions={"it": form(lambda: Script(step, "me", "mine", "alarm"))})
    threads = [threading.Thread(target=tree.agent(name).tick, args=[{"me": name}], name=name) for name in "ab"]
    for thread in threads:
        thread.start()
    barrier.wait()
    seen["host"] = Blackboard.exists("me"), Blackboard.exists("mine")
    hosts_client("alarm").alarm = 1
    barrier.wait()
    for thread in threads:
        thread.join()
    assert seen == {"a": ("a", "a", 1), "b": ("b", "b", 1), "host": (False, False)}
    assert (Blackboard.storage is storage, Blackboard.get("alarm")) == (True, 1)
