"""A tiny world for the runner's tests: runners run laps, and the first side to the goal wins."""

import random
from typing import Literal

from bt.matches import Actor, Answer, Piece, Rejected, Stale
from bt.worlds import register_world

RUNNER = """\
name: runner
constants: {PACE: 1, REST: 0.2}
inputs: {at: int, slope: number, rivals: "list[int]"}
blackboard: {laps: 0, group: pack}
team: {cheers: 0}
root:
  selector:
    - name: Rest
      chance: REST
      cooldown: 4
      claim: "'bench'"
      say: Resting at {at}
      wait: 2
    - name: Run
      say: Running at {PACE / slope}
      sequence:
        - {command: run, with: {by: PACE}, until: done}
        - set: {laps: laps + 1, cheers: cheers + len(rivals)}
"""
MATCH = """\
world: race
sides:
  blue:
    roles: {runner: runner.yaml}
  red: {like: blue}
"""


class Race:
    ROLES = ("runner", "coach")

    def __init__(self, sides, seed, goal: int = 40, runners: int = 3, ground: Literal["dry", "wet"] = "dry"):
        self.goal, self.now, self.winner, self.closed = goal, 0, None, False
        self.units = {
            f"{side}-{n}": {"side": side, "role": "runner", "at": 0, "slope": 1}
            for side in sides
            for n in range(runners)
        }
        self.seed, self.running, self.log, self.heard = seed, {}, [], {}

    @property
    def over(self):
        return self.winner is not None

    def actors(self, side):
        for name, unit in self.units.items():
            if unit["side"] == side:
                rivals = [other["at"] for other in self.units.values() if other["side"] != side]
                yield Actor(name, unit["role"], {**unit, "rivals": rivals})

    def order(self, side, actor, command):
        if command.name == "chase":
            raise Stale("the hare has gone")
        if command.args["by"] > 5:
            raise Rejected("nobody is that fast")
        self.log.append([self.now, "order", actor, command.id])
        due = self.now + random.Random(f"{self.seed} {actor} {command.id}").randint(1, 3)
        self.running[actor] = [command.id, command.args["by"], due]

    def cancel(self, side, actor, command):
        self.log.append([self.now, "cancel", actor, command.id])
        del self.running[actor]

    def end_turn(self):
        self.now += 1
        for actor, (number, by, due) in sorted(self.running.items()):
            if due <= self.now and (unit := self.units.get(actor)):
                del self.running[actor]
                unit["at"] += by
                self.winner = self.winner or (unit["side"] if unit["at"] >= self.goal else None)
                yield Answer(actor, number, "done")

    def terrain(self):
        return [" " * self.goal + "#"]

    def pieces(self):
        return [Piece(name, unit["side"], "runner", "r", unit["at"], 0) for name, unit in self.units.items()]

    def metrics(self, side):
        return {"distance": sum(unit["at"] for unit in self.units.values() if unit["side"] == side)}

    def hear(self, actor, says, group):
        self.heard[actor] = says, group

    def save(self):
        return [self.now, self.winner, list(self.units.items()), self.running, self.log]

    def restore(self, saved):
        self.now, self.winner, units, self.running, self.log = saved
        self.units = dict(units)

    def close(self):
        self.closed = True


register_world("race", Race)


def lay_out(folder, match=MATCH, **trees):
    """Write a match and its trees, and give the match's path."""
    for name, text in {"runner": RUNNER, **trees, "match": match}.items():
        (folder / f"{name}.yaml").write_text(text, encoding="utf-8")
    return folder / "match.yaml"
