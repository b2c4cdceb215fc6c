"""Saves of agents and teams, which then go on."""

from pathlib import Path
from random import Random

import bt
from tools.fuzz.targets.base import Target, damage_save, play, question


class Saves(Target):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        random = Random(0)
        self.trees = [self.load(path, random) for path in self.drawn_trees(150)]

    def run(self, random: Random) -> None:
        tree, team = random.choice(self.trees), random.choice([None, bt.Team()])
        play(agent := tree.agent("x", team), random, random.randrange(5))
        saved = agent.save()
        if team and random.random() < 0.4:
            team = bt.Team.restore(damage_save(team.save(), random, saved))
        else:
            saved = damage_save(saved, random)
        tree = tree if random.random() < 0.9 else random.choice(self.trees)
        play(agent := tree.restore(saved, team), random)
        question(agent, tree.definition.nodes, random)
        agent.save(), agent.team.save(), agent.close()
