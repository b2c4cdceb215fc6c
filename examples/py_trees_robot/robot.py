"""A py_trees program that keeps its own tree, and takes one branch from YAML."""

from dataclasses import dataclass
from pathlib import Path

import py_trees
from py_trees.common import Status

import bt


@dataclass
class Robot:
    battery: int = 70
    swept: int = 0


class Sweep(py_trees.behaviour.Behaviour):
    """The program's own Behaviour, which knows nothing of bt."""

    def __init__(self, robot: Robot) -> None:
        super().__init__("Sweep")
        self.robot = robot

    def update(self) -> Status:
        self.robot.battery -= 15
        self.robot.swept += 1
        return Status.RUNNING


robot = Robot()
recharge = bt.load(Path(__file__).with_name("recharge.yaml")).agent("robot")
root = py_trees.composites.Selector("Robot", memory=False, children=[recharge.root, Sweep(robot)])
tree = py_trees.trees.BehaviourTree(root)

for now in range(9):
    recharge.observe(robot, now=now)
    tree.tick()
    print(f"{now}: {recharge.plan.says or 'Sweeping'}")
    if recharge.plan.status is Status.RUNNING:
        robot.battery = min(100, robot.battery + 35)

print(py_trees.display.unicode_tree(root, show_status=True))
print(recharge.why("Recharge"))
print(f"Swept {robot.swept} rooms.")
