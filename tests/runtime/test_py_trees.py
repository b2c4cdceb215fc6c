import py_trees
from py_trees.common import Status

import bt
from tests.conftest import spell

TREE = """
    name: guard
    inputs: {alarm: bool}
    blackboard: {alarms: 0}
    root:
      selector:
        - name: Flee
          if: alarm
          set: {alarms: alarms + 1}
        - name: Patrol
          sequence: [{command: walk, until: done}, {wait: 1}]
"""


def test_py_trees_tools_work_on_the_root(write):
    agent = bt.load(write(TREE)).agent("g")
    tree, snapshot = py_trees.trees.BehaviourTree(agent.root), py_trees.visitors.SnapshotVisitor()
    tree.visitors.append(snapshot)
    tree.setup()
    agent.observe({"alarm": False})
    tree.tick()
    visited = {node.name: snapshot.visited[node.id] for node in agent.root.iterate() if node.id in snapshot.visited}
    assert visited == {"Flee": Status.FAILURE} | dict.fromkeys(
        ["command walk", "Patrol", "selector", "guard"], Status.RUNNING
    )
    assert (spell(agent.plan), tree.tip().name) == ("RUNNING +walk", "command walk")
    assert "Patrol [*]" in py_trees.display.unicode_tree(agent.root, show_status=True)
    assert "Patrol" in py_trees.display.dot_tree(agent.root).to_string()
    assert type(agent.root.children[0]).tick is py_trees.composites.Selector.tick
    assert "/bt/g/alarms" in py_trees.display.unicode_blackboard()
    agent.close()
    assert "/bt/g/" not in py_trees.display.unicode_blackboard()


def test_an_agent_is_a_branch_of_someone_elses_tree(load):
    agent = load(TREE).agent()
    boss = py_trees.behaviours.StatusQueue("boss", [Status.FAILURE, Status.SUCCESS, Status.SUCCESS], Status.FAILURE)
    host, plans = py_trees.composites.Selector("host", False, [boss, agent.root]), []
    for _ in range(4):
        agent.observe({"alarm": False})
        host.tick_once()
        plans.append(spell(agent.plan))
    assert plans == ["RUNNING +walk", "INVALID -walk", "INVALID", "RUNNING +walk"]


def test_a_command_stopped_before_the_game_saw_it_is_in_neither_list(load):
    agent = load(TREE).agent()
    policy = py_trees.common.ParallelPolicy.SuccessOnAll()
    agent.observe({"alarm": False})
    py_trees.composites.Parallel("host", policy, [agent.root, py_trees.behaviours.Failure("no")]).tick_once()
    assert spell(agent.plan) == "INVALID"


def test_a_command_that_the_game_saw_is_cancelled_by_a_stop(load):
    agent = load(TREE).agent()
    agent.observe({"alarm": False})
    agent.root.tick_once()
    assert spell(agent.plan) == "RUNNING +walk"
    agent.root.stop(Status.INVALID)
    assert spell(agent.plan) == "INVALID -walk"
