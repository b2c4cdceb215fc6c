"""Playing one drawn tree on both engines, and checking at each tick all that must hold."""

import json
from collections import Counter
from functools import cache

import yaml
from py_trees.common import Status

import bt
from bt.language.loader import define
from bt.language.source import Source
from bt.replay.tick import Halted, Visit
from bt.runtime.registry import vocabulary
from tests.engines.random_trees import DECLARATIONS, Game, TreeGenerator

ENGINES = ("py_trees", "fused")


def check_one_tree(random):
    """Gives the kinds and modifiers that it held."""
    generator, game = TreeGenerator(random, simple=random.random() < 0.5), Game()
    text = yaml.dump(generator.tree(), Dumper=yaml.CDumper, sort_keys=False, width=1000)
    try:
        definition = define(Source("drawn.yaml", text), None, vocabulary((), game.functions, game.actions), {})
        _play(generator, [bt.Tree(definition, engine) for engine in ENGINES], game)
        assert game.under_way == 0, "a Python action started, and neither finished nor was halted"
    except BaseException as error:
        error.add_note(text)
        raise
    return {part.key for node in definition.nodes for part in node.parts}


def _play(generator, trees, game):
    random, now = generator.random, 0
    trees[0].replayer = trees[1].replayer  # one traced program serves both
    teams = [bt.Team() for _ in trees]
    pairs = [Pair([tree.agent(id, team, seed=3) for tree, team in zip(trees, teams, strict=True)]) for id in "xy"]
    for _ in range(random.randint(3, 14)):
        now += random.choice([1, 1, 0, 0.5, 3])
        for pair in pairs:
            answers = ["done", "done", "failed", "failed: no way"]
            results = {number: random.choice(answers) for number in pair.issued[-3:] if generator.maybe(0.25)}
            pair.tick(generator.view(), now, results)
            if generator.maybe(0.04):
                pair.halt()
            if generator.maybe(0.04):
                for agent in pair.agents:
                    agent.blackboard["count"] = 1
            if generator.maybe(0.04):
                assert not pair.agents[0].reload(trees[0]), "an unchanged tree must take over everything"
            if generator.maybe(0.03):
                pair.reload_idle()
            if generator.simple and generator.maybe(0.1):
                pair.restore_one(trees[1])
            assert teams[0].claims == teams[1].claims
            assert teams[0].blackboard == teams[1].blackboard
            _check_counters(pairs, game)
    pairs[0].check_words()
    for pair in pairs:
        pair.halt(close=True)
    assert teams[0].claims == teams[1].claims == {}
    _check_counters(pairs, game)


def _check_counters(pairs, game):
    """Each action counts itself in as it starts and out as it cleans up, so memory knows how many are under way."""
    for engine in range(2):
        agents = [pair.agents[engine] for pair in pairs]
        team = agents[0].team.blackboard
        assert 2 * sum(agent.blackboard["busy"] for agent in agents) == game.under_way
        assert Counter(team["crew"]) == Counter(dict(team["load"]))
        assert team["working"] == len(team["crew"]) <= game.under_way / 2


class Pair:
    """One agent on each engine."""

    def __init__(self, agents):
        self.agents, self.issued, self.cancelled = agents, [], set()
        self.outcomes = []
        self.first_on_record = [0, 0]

    def tick(self, view, now, results):
        visited, outcomes = [], []
        for agent in self.agents:
            try:
                if agent.tree.engine == "fused":
                    plan = agent.tick(view, now, results)
                else:
                    agent.observe(view, now, results)
                    visited = [(one.name, one.status) for one in agent.root.tick() if one.name[1:].isdigit()]
                    plan = agent.plan
                error = None
            except bt.TickError as failure:
                plan, error = failure.plan, str(failure)
                assert not plan.commands
            lingering = agent.team.claim_table.lingering()
            assert error or all(now < start + duration for _, _, start, duration, _ in lingering), "a hold is overdue"
            ended = {(who, key) for who, key, _, _, running in lingering if not running}
            holding = any(agent.id in ids and (agent.id, key) not in ended for key, ids in agent.team.claims.items())
            assert not holding or plan.status is Status.RUNNING, "a claim outlived its holder"
            outcomes.append((plan, error, agent.blackboard.copy(), dict(agent.team.blackboard), visited))
        assert outcomes[0] == outcomes[1]
        self.account(plan)
        self.outcomes.append(outcomes[0])

    def account(self, plan):
        for command in plan.cancelled:
            assert command.id in self.issued, "cancelled, but never issued"
            assert command.id not in self.cancelled, "cancelled twice"
            self.cancelled.add(command.id)
        self.issued += [command.id for command in plan.commands]

    def halt(self, close=False):
        self.check_records()
        first, second = (_halted(agent.close if close else agent.halt) for agent in self.agents)
        assert first == second
        self.account(first[0])
        self.outcomes.append("halted")

    def reload_idle(self):
        """Into a tree that keeps nothing running, and back."""
        self.check_records()
        for agent in self.agents:
            tree = agent.tree
            agent.reload(_idle_tree(tree.engine))
            agent.reload(tree)
        self.outcomes.append("halted")

    def restore_one(self, tree):
        """The fused agent goes on from the other's save, while that one plays on unbroken."""
        self.check_records()
        saved = self.agents[0].save()
        assert saved == self.agents[1].save()
        self.agents[1] = tree.restore(json.loads(json.dumps(saved)), self.agents[1].team)
        assert not self.agents[1].carry_over

    def check_records(self):
        """Each record replays to what really happened, and in it every start has one finish or halt."""
        first, second = ({tick.number: tick for tick in agent.history.replay()} for agent in self.agents)
        running, ticks = Counter(), iter(first.values())
        for outcome in self.outcomes:
            if outcome == "halted":
                running.clear()
                continue
            tick, (plan, error, memory, team, visited) = next(ticks), outcome
            assert (tick.plan, tick.error, tick.memory, tick.team) == (plan, error, memory, team)
            if tick.number in second:
                assert _story(tick) == _story(second[tick.number])
            if error:
                running.clear()
            else:
                assert _finishing(tick.visits[0], running) == visited

    def check_words(self):
        first, second = self.agents
        if second.history.ticks:
            assert first.report().to_dict() == second.report().to_dict()
            nodes = second.tree.definition.nodes
            assert str(second.why(nodes[second.next_tick % len(nodes)].label))


def _halted(halt):
    try:
        return halt(), None
    except bt.TickError as failure:  # in a clean-up
        return failure.plan, str(failure)


@cache
def _idle_tree(engine):
    text = yaml.dump({**DECLARATIONS, "root": {"name": "idle", "check": True}})
    return bt.Tree(define(Source("idle.yaml", text), None, vocabulary((), {}, {}), {}), engine)


def _story(tick):
    visits = [(visit.node, visit.started, visit.status, len(visit.steps)) for visit in tick.visits]
    return tick.now, tick.inputs, tick.results, tick.plan, tick.memory, tick.team, tick.error, visits


def _finishing(visit, running):
    """The named nodes in the order in which they ended their turns; meanwhile, starts are paired off."""
    running[visit.node] += visit.started
    assert running[visit.node] == 1, "started while running, or resumed without a start"
    order = []
    for step in visit.steps:
        if isinstance(step, Visit):
            order += _finishing(step, running)
        elif isinstance(step, Halted):
            assert running.pop(step.node) == 1, "halted without running"
    if visit.status is not Status.RUNNING:
        running[visit.node] = 0
        assert not any(running[node] for node in visit.node.walk()), "finished, and left a child running"
    return order + [(visit.node.name, visit.status)] * bool(visit.node.name and not visit.node.cleans_up_for)
