"""How fast the commands that go through a whole recording are."""

import resource
import tempfile
from pathlib import Path

import yaml

import bt
from tools.benchmark.crowds import Table
from tools.benchmark.interfaces import _bt
from tools.benchmark.workload import UNITS, Inputs, as_yaml, construction

_FRAMES = 300


def readers() -> Table:
    """With start-up, on 300,000 ticks."""
    yield ["CPU seconds a million ticks", "The crowd", "With a team table of 10,000"]
    ladder = yaml.safe_load(as_yaml(construction()))
    writing = ladder | {"team": {"seen": {}}, "root": {"sequence": [{"set": {"seen[agent]": "now"}}, ladder["root"]]}}
    costs = [_costs(yaml.dump(tree, sort_keys=False)) for tree in (ladder, writing)]
    yield from ([name, *(f"{one[name]:.1f}" for one in costs)] for name in costs[0])


def _costs(text: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        old, new, recording = (str(Path(folder, name)) for name in ("ladder.yaml", "edited.yaml", "crowd.btr"))
        Path(old).write_text(text)
        Path(new).write_text(text.replace("SAFE: 70", "SAFE: 69"))
        tree, inputs, team, costs = bt.load(old, engine="fused"), Inputs(), bt.Team(), {}
        agents = [tree.agent(number, team) for number in range(UNITS)]
        team.blackboard.update({name: dict.fromkeys(range(10_000), 0) for name in team.blackboard})
        with bt.start_recording(recording):
            for _ in range(_FRAMES):
                for agent, view, (power, name, value) in zip(agents, inputs.start, inputs.changes(), strict=True):
                    view.update({"power": power, name: value})
                    agent.tick(view)
        for name, *words in (("smells", "smells"), ("render", "render"), ("diff --on", "diff", old, new, "--on")):
            began = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            _bt(*words, recording)
            seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - began
            costs[f"bt {name}"] = seconds / UNITS / _FRAMES * 1e6
    return costs
