import py_trees
import pytest
from py_trees.common import Access, Status

import bt

CALM, ALARM = {"alarm": False}, {"alarm": True}
START = "{job: none yet, n: 0, t: {}, q: []}"


@pytest.fixture(params=["blackboard", "team"])
def home(request):
    return request.param


@pytest.fixture
def worker(load, home):
    """An agent whose `work` runs the first statement when it starts and the second as clean-up, on memory `m`."""

    def worker(root, start, clean_up, other="pass", team=None):
        def work(context):
            exec(start, names := {"m": getattr(context, home)})
            try:
                while context.view.get("go", True):
                    yield
                    assert not context.view.get("bad")
            finally:
                exec(clean_up, names)

        actions = {"work": work, "other": lambda context: exec(other, {"m": getattr(context, home)})}
        agent = load(f"inputs: {{alarm: bool}}\n{home}: {START}\nroot: {root}", actions=actions).agent("w", team)
        agent.tick(CALM)
        return agent

    return worker


def memory(agent):
    return agent.blackboard.copy() | agent.team.blackboard.copy()


def recorded(agent):
    *_, tick = agent.history.replay()
    return tick.memory | tick.team


def preempted(branch):
    return f"{{selector: [{{if: alarm, {branch}}}, {{do: work}}]}}"


@pytest.mark.parametrize(
    ("start", "clean_up", "by_set", "by_action", "wanted"),
    [
        ("m['job'] = 'dig'", "m['job'] = 'idle'", "job: \"'flee'\"", "m['job'] = 'flee'", {"job": "flee"}),
        ("m['n'] = 1", "m['n'] = 0", "n: 1", "m['n'] = 1", {"n": 1}),
        ("m['n'] += 1", "m['n'] -= 1", "n: n + 5", "m['n'] += 5", {"n": 5}),
        ("m['n'] = 1", "m['n'] = 0; m['job'] = 'idle'", "n: 2", "m['n'] = 2", {"n": 2, "job": "idle"}),
        ("t = m['t']", "t['a'] = t['b'] = 0", "t.a: 2", "m['t']['a'] = 2", {"t": {"a": 2, "b": 0}}),
        ("m['t']['a'] = 2", "del m['t']['a']", "t.a: 2", "m['t']['a'] = 2", {"t": {"a": 2}}),
        ("t = m['t']; t['a'] = 1", "t['a'] -= 1", "t.a: 7", "m['t']['a'] = 7", {"t": {"a": 6}}),
        ("m['t']['b'] = 1", "m['t'] = {}", "t.a: 2", "m['t'] = m['t'] | {'a': 2}", {"t": {"a": 2}}),
        ("m['t']['b'] = 1", "m['t'].clear()", "t.a: 2", "m['t']['a'] = 2", {"t": {"a": 2}}),
        ("pass", "m['t']['a'] = 0", "t: '{\"a\": 2}'", "m['t'] = {'a': 2}", {"t": {"a": 2}}),
        ("m['q'].append(1)", "m['q'].remove(1)", "q: 'q + [2]'", "m['q'].append(2)", {"q": [2]}),
    ],
)
def test_clean_up_does_not_undo_the_branch_that_took_over(worker, start, clean_up, by_set, by_action, wanted):
    for branch in (f"set: {{{by_set}}}", "do: other"):
        agent = worker(preempted(branch), start, clean_up, by_action)
        agent.tick(ALARM)
        assert memory(agent) == recorded(agent) == {"job": "none yet", "n": 0, "t": {}, "q": []} | wanted


@pytest.mark.parametrize(
    ("by_action", "clean_up", "wanted"),
    [
        ("m['n'] = 2", "n: 9", {"n": 2}),
        ("m['t']['a'] = 2", "t.a: 9, t.b: 9", {"t": {"a": 2, "b": 9}}),
        ("m['t'] = {**m['t'], 'a': 2}", "t.a: 9, t.b: 9", {"t": {"a": 2, "b": 9}}),
    ],
)
def test_a_finally_yields_to_an_action_on_the_record_too(worker, by_action, clean_up, wanted):
    root = f"{{selector: [{{if: alarm, do: other}}, {{wait: 9, finally: {{set: {{{clean_up}}}}}}}]}}"
    agent = worker(root, "pass", "pass", by_action)
    agent.tick(ALARM)
    assert memory(agent) == recorded(agent) == {"job": "none yet", "n": 0, "t": {}, "q": []} | wanted


@pytest.mark.parametrize(
    ("root", "wanted"),
    [
        ("{memory: false, sequence: [{set: {n: 2}}, {do: work, while: not alarm}]}", 0),
        ("{memory: false, sequence: [{set: {n: 2}}, {check: not alarm}, {do: work}]}", 0),
        ("{selector: [{sequence: [{set: {n: 2}}, {check: false}]}, {do: work, while: not alarm}]}", 0),
        ("{selector: [{set: {n: 2}, result: failure}, {check: alarm}, {do: work}]}", 0),
        ("{selector: [{if: alarm, selector: [{set: {n: 2}, result: failure}, {check: true}]}, {do: work}]}", 2),
        ("{parallel: [{do: work}, {set: {n: 2}}, {check: false}]}", 0),
        ("{memory: false, sequence: [{set: {n: 2}}, {wait: 1 if alarm else 0}, {do: work}]}", 2),
        ("{utility: [{score: 1, do: work}, {score: 2 if alarm else 0, set: {n: 2}}]}", 2),
    ],
)
def test_only_a_branch_that_took_over_counts(worker, root, wanted):
    agent = worker(root, "m['n'] = 1", "m['n'] = 0")
    agent.tick(ALARM)
    assert memory(agent)["n"] == wanted


@pytest.mark.parametrize("way", ["halt", "close", "stop", "reload"])
def test_clean_up_outside_a_tick_works_on_the_latest_values(worker, load, home, way):
    side = bt.Team()
    agent, _other = (worker("{do: work}", "m['n'] += 1", "m['n'] -= 1", team=side) for _ in "12")
    idle = load(f"{home}: {START}\nroot: {{check: true}}")
    {"halt": agent.halt, "close": agent.close, "stop": agent.root.stop, "reload": lambda: agent.reload(idle)}[way]()
    assert memory(agent)["n"] == (home == "team")


def test_clean_up_that_raises_keeps_what_it_wrote(worker):
    agent = worker("{do: work}", "m['n'] += 1", "m['n'] -= 1; 1 / 0")
    with pytest.raises(bt.TickError, match="ZeroDivisionError"):
        agent.halt()
    assert memory(agent)["n"] == 0


FAIL = "{if: alarm, check: 1 / (n - n) > 0}"
SPOIL = "{if: alarm, set: {n: n + 10, q: 'q + [10]', t.b: 10, job: \"'spoilt'\"}}"


@pytest.mark.parametrize(
    ("root", "view"),
    [
        (f"{{selector: [{{sequence: [{SPOIL}, {FAIL}]}}, {{do: work}}]}}", {}),
        (f"{{sequence: [{{selector: [{SPOIL}, {{do: work}}]}}, {FAIL}]}}", {}),
        (f"{{selector: [{{result: failure, sequence: [{SPOIL}]}}, {{do: work}}]}}", {"bad": True}),
        (f"{{sequence: [{{do: work}}, {SPOIL}, {FAIL}]}}", {"go": False}),
        (f"{{if: alarm, parallel: [{SPOIL}, {{do: work}}, {FAIL}]}}", {}),
        ("{do: work}", {"alarm": "unreadable"}),
    ],
    ids=["halted by it", "halted before it", "raising", "finished before it", "started before it", "bad input"],
)
def test_an_error_undoes_the_tick_but_not_an_actions_clean_up(worker, root, view):
    start = "m['n'] += 1; m['q'].append(1); m['t']['a'] = 1; m['job'] = 'dig'"
    agent = worker(root, start, "m['n'] -= 1; m['q'].remove(1); del m['t']['a']; m['job'] = 'idle'")
    with pytest.raises(bt.TickError):
        agent.tick(ALARM | view)
    assert memory(agent) == recorded(agent) == {"job": "idle", "n": 0, "t": {}, "q": []}


def test_an_agent_closed_by_a_team_mates_action_gives_back_its_count(load):
    def work(context):
        context.team["n"] += 1
        try:
            yield
        finally:
            context.team["n"] -= 1

    def relieve(context):
        context.team["n"] += 10
        first.close()

    side, actions = bt.Team(), {"work": work, "relieve": relieve}
    first, second = (
        load(f"team: {{n: 0}}\nroot: {{do: {name}}}", actions=actions).agent(name, side) for name in actions
    )
    first.tick()
    second.tick()
    assert side.blackboard["n"] == 10


class Work(py_trees.behaviour.Behaviour):
    def __init__(self):
        super().__init__("work")
        self.board = self.attach_blackboard_client()
        for key in ("job", "n", "t"):
            self.board.register_key(key, Access.WRITE)

    def initialise(self):
        self.board.job = "dig"
        self.board.n += 1
        self.board.t.update(a=1, b=1, c=1)

    def update(self):
        return Status.RUNNING

    def terminate(self, new_status):
        self.board.job = "idle"
        self.board.n -= 1
        self.board.t["a"] = self.board.t["b"] = 0
        self.board.t["c"] -= 1


def test_a_behaviours_terminate_is_clean_up_too(load, home):
    root = preempted("set: {job: \"'flee'\", n: n + 5, t.a: 1, t.c: 7}")
    agent = load(f"inputs: {{alarm: bool}}\n{home}: {START}\nroot: {root}", actions={"work": Work}).agent()
    agent.tick(CALM)
    agent.tick(ALARM)
    assert memory(agent) == {"job": "flee", "n": 5, "t": {"a": 1, "b": 0, "c": 6}, "q": []}


@pytest.mark.parametrize(
    "dotted",
    [
        lambda board: board.set("t.a", 0),
        lambda board: setattr(board.t, "a", 0),
        lambda board: py_trees.blackboard.Blackboard.set("t.a", 0),
    ],
)
def test_a_dotted_write_in_terminate_yields(load, home, dotted):
    class Dotted(Work):
        def terminate(self, new_status):
            dotted(self.board)

    root = preempted("set: {t.a: 7}")
    agent = load(f"inputs: {{alarm: bool}}\n{home}: {START}\nroot: {root}", actions={"work": Dotted}).agent()
    agent.tick(CALM)
    agent.tick(ALARM)
    assert memory(agent)["t"] == {"a": 7, "b": 1, "c": 1}


def test_an_actions_write_of_one_entry_is_recorded_as_that_entry(worker):
    agent = worker("{do: work}", "m['t']['a'] = {'n': 1}; m['t']['a']['n'] += 1; m['t'][2] = 0; del m['t'][2]", "pass")
    writes = [(one.key, one.old, one.new) for one in agent.report().writes]
    assert writes == [("t[a]", None, {"n": 1}), ("t[a][n]", 1, 2), ("t[2]", None, 0), ("t[2]", 0, None)]
    assert memory(agent) == recorded(agent)


def test_a_behaviour_can_command_with_a_record_that_has_a_field_called_items(load):
    class Sender(Work):
        def __init__(self, context):
            super().__init__()
            self.context = context

        def initialise(self):
            self.context.command("send", bag=self.board.t)

    agent = load("blackboard: {t: {items: 1, keys: 2}}\nroot: {do: it}", actions={"it": Sender}).agent()
    assert agent.tick().commands[0].args == {"bag": {"items": 1, "keys": 2}}
