"""Plays the games behind the stored recordings. With the release of commit 3540b88 importable, as
`python tests/migrations/samples.py NAME`, it writes `NAME.btr` and, as `NAME.json`, what the game really got."""

import json
import sys
import tempfile
from contextlib import chdir, suppress
from pathlib import Path

import bt

FOES = "types: {Foe: {id: int}}\ninputs: {foes: 'list[Foe]'}\nblackboard: {kills: 0}\n"
TENTHS = "sum([0.1 for _ in range(10)]) >= 1"
TREES = {
    "timeout": "root: {selector: [{timeout: 3, command: deliver, until: done}, {command: other}], memory: true}",
    "pick": FOES
    + "root: {pick: f in foes, then: {sequence: [{command: hit, until: done}, {set: {kills: kills + 1}}]}}",
    "answered": "root: {while: now % 1 < 0.45, command: patrol, until: false}",
    "cooldown": "root: {cooldown: 0.1, command: fire}",
    "every": "root: {every: 0.2, command: fire}",
    "wait": "root: {sequence: [{wait: 0.3}, {command: fire}]}",
    "elapsed": "root: {command: fire, until: elapsed >= 0.3}",
    "plan": "root: {interval: 0.2, plan: {command: think}}",
    "repeat": "root: {repeat: 3, sequence: [{command: fire}, {wait: 0.25}]}",
    "retry": "root: {retry: 3, sequence: [{command: fire}, {wait: 0.25}, {check: false}]}",
    "stickiness": "root: {stickiness: 9, utility: [{score: 1, command: rest}, {score: now, command: eat}]}",
    "sum shows": f"root: {{if: '{TENTHS}', command: attack}}",
    "sum hides": f"root: {{selector: [{{if: '{TENTHS}', command: attack}}, {{command: hold}}]}}",
    "keys": "commands: {buy: {goods: 'table[int, int]'}}\nroot: {command: buy, with: {goods: {tank: 2}}}",
    "clamp": "root: {command: go, with: {speed: 'text(clamp(now > 3, 0, 2))'}}",
    "split": """
blackboard: {a: 0, b: 0, c: 0}
root:
  split: now * 7.7
  among:
    - {wallet: a, share: 0.1, buy: x, price: 1, then: {command: x}}
    - {wallet: b, share: 0.2, buy: y, price: 2, then: {command: y}}
    - {wallet: c, share: 0.3, buy: z, price: 3, then: {command: z}}
""",
    "meddled": """
blackboard: {n: 0}
root: {sequence: [{set: {n: n + 1}}, {command: go, with: {n: 9 / (n - 7)}, until: done}]}
""",
}


def told(plan, memory):
    commands = ([[one.name, one.args, one.id] for one in group] for group in (plan.commands, plan.cancelled))
    return [plan.status.value, *commands, memory]


def play(name, path):
    path.write_text(TREES[name])
    agent, story, results = bt.load(path).agent(name), [], {}
    for frame in range(70):
        now = frame if name == "timeout" else frame / 10
        if name == "meddled" and frame % 11 == 5:
            agent.halt() if frame % 2 else agent.blackboard.update(n=frame % 5)
        with suppress(bt.TickError):
            agent.tick({"foes": [{"id": 7}] if frame % 3 else []}, now, results if frame % 3 == 0 else None)
        results = {command.id: "done" for command in agent.plan.commands} or results
        story.append(told(agent.plan, agent.blackboard.copy()))
    return story


if __name__ == "__main__":
    stem = Path(__file__).with_name(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as folder, chdir(folder), bt.start_recording(f"{stem}.btr"):
        stories = {name: play(name, Path("tree.yaml")) for name in TREES}
    Path(f"{stem}.json").write_text(json.dumps(stories, separators=(",", ":")) + "\n")
