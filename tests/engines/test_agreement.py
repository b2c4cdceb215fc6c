import random

import py_trees
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from py_trees.common import Status

import bt
from bt import nodes
from bt.language.loader import define
from bt.language.source import Source
from bt.runtime.registry import vocabulary
from tests.engines.agreement import ENGINES, check_one_tree


@settings(max_examples=120)
@given(st.randoms(use_true_random=False))
def test_the_engines_agree(random):
    check_one_tree(random)


def test_drawn_trees_hold_every_kind_and_modifier():
    seen = set().union(*(check_one_tree(random.Random(seed)) for seed in range(60)))
    assert seen | {"about", "silence"} == {part.key for part in (*nodes.KINDS, *nodes.MODIFIERS)}


class Scripted(py_trees.behaviour.Behaviour):
    def __init__(self, name, script, log):
        super().__init__(name)
        self.script, self.log = script, log

    def update(self):
        self.log.append(("tick", self.name))
        return self.script[self.name]

    def terminate(self, new_status):
        if self.status is Status.RUNNING and new_status is Status.INVALID:
            self.log.append(("halt", self.name))


shapes = st.recursive(
    st.sampled_from(["action", "check"]),
    lambda inner: st.tuples(
        st.sampled_from(["selector", "sequence"]), st.booleans(), st.lists(inner, min_size=1, max_size=4)
    ),
    max_leaves=14,
)


@settings(max_examples=150)
@given(shapes, st.integers(0, 10**6))
def test_selectors_and_sequences_match_unmodified_py_trees(shape, seed):
    script, logs, chance = {}, {engine: [] for engine in (*ENGINES, "stock")}, random.Random(seed)

    def build(shape):
        if isinstance(shape, str):
            script[name := f"{shape}{len(script)}"] = None
            written = (
                {"check": f"holds('{name}')"} if shape == "check" else {"do": "act", "with": {"name": f"'{name}'"}}
            )
            return written, Scripted(name, script, logs["stock"])
        kind, memory, children = shape
        written, stock = zip(*map(build, children), strict=True)
        composite = py_trees.composites.Selector if kind == "selector" else py_trees.composites.Sequence
        return {kind: list(written), "memory": memory}, composite(kind, memory, stock)

    def agent_on(engine):
        def holds(name):
            logs[engine].append(("tick", name))
            return script[name] is Status.SUCCESS

        def act(name):
            try:
                while not holds(name) and script[name] is Status.RUNNING:
                    yield
            except GeneratorExit:
                logs[engine].append(("halt", name))
                raise
            return script[name]

        words = vocabulary((), {"holds": holds}, {"act": act})
        return bt.Tree(define(Source("t.yaml", yaml.dump({"root": root})), None, words, {}), engine).agent()

    root, stock = build(shape)
    agents = [agent_on(engine) for engine in ENGINES]
    for _ in range(10):
        for name in script:
            script[name] = chance.choice(
                [Status.SUCCESS, Status.FAILURE, *[Status.RUNNING] * name.startswith("action")]
            )
        stock.tick_once()
        assert [agent.tick().status for agent in agents] == [stock.status] * 2
        assert logs["py_trees"] == logs["fused"] == logs["stock"]
