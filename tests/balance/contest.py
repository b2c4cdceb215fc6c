"""A tiny world for sweeps: each side throws once, with luck added, and the longer throw wins."""

import os
import random
import time
from pathlib import Path

from bt.matches import Actor
from bt.worlds import register_world

THROWER = """\
constants: {ANGLE: 10, GRIP: firm, WIND: 0.5}
root:
  command: throw
  with: {length: (100 - abs(ANGLE - 45) - 20 * (GRIP == 'loose')) / (ANGLE != 13) + WIND}
"""
MATCH = """\
world: contest
flavours:
  steep: {like: blue, constants: {ANGLE: 50}}
  flat: {like: blue, constants: {ANGLE: -30}}
sides:
  blue:
    roles: {thrower: thrower.yaml}
  red: {like: blue}
"""


class Contest:
    def __init__(self, sides, seed, luck: float = 20, diary: str = "", trouble: str = "", gate: str = ""):
        if diary:
            with Path(diary).open("a") as file:
                print(os.getpid(), seed, file=file)
        while gate and seed >= 3 and not Path(gate).exists():
            time.sleep(0.02)
        if seed == 1 and trouble == "exit":
            os._exit(3)
        if seed == 0 and trouble and trouble != "exit" and not Path("mended").exists():
            raise RuntimeError(trouble)
        draws = random.Random(seed)
        self.lengths = {side: draws.uniform(0, luck) for side in sides}
        self.now, self.over, self.winner = 0, False, None

    def actors(self, side):
        return [Actor(side, "thrower", {})]

    def order(self, side, actor, command):
        self.lengths[side] += command.args["length"]

    def cancel(self, side, actor, command):
        pass

    def end_turn(self):
        *_, second, best = sorted(self.lengths, key=self.lengths.get)
        self.now, self.over = 1, True
        self.winner = best if self.lengths[best] > self.lengths[second] else None
        return []

    def metrics(self, side):
        return {"length": round(self.lengths[side], 2)}


class Solo(Contest):
    """Like Warzone 2100: the side with trees comes first, and a setting seats it."""

    SEAT_SETTING = "lane"

    def __init__(self, sides, seed, roles, lane: int = 0):
        assert roles[sides[0]] and not roles[sides[1]]
        super().__init__(sides, seed, luck=0)
        self.lengths[sides[1]] = 1000 * lane


register_world("contest", Contest)
register_world("solo", Solo)
