"""`lowest`, `keep`, `avoid`, `claim` and `hold` on a pick, and `where` on `obey`."""

import json
import random

import pytest

import bt

HEAD = """
types: {Job: {id: text, size: number}, Go: {x: number}}
inputs: {jobs: 'list[Job]'}
root:
  name: Work
"""
WORK = "then: {command: work, with: {on: job.id}, until: done}"
MOVE = "then: {command: work, with: {on: job.id}}"


@pytest.fixture(params=["py_trees", "fused"])
def tree(request, tmp_path):
    def load(*keys):
        (tmp_path / "tree.yaml").write_text(HEAD + "".join(f"  {key}\n" for key in keys))
        return bt.load(tmp_path / "tree.yaml", engine=request.param)

    return load


def jobs(**sizes):
    return {"jobs": [{"id": id, "size": size} for id, size in sizes.items()]}


def taken(plan):
    return "".join(command.args["on"] for command in plan.commands)


@pytest.mark.parametrize("score", ["job.size", "[1, job.size]"])
def test_the_first_of_the_lowest_wins(tree, score):
    view = jobs(a=2, b=1, c=1)
    assert taken(tree("pick: job in jobs", f"lowest: {score}", MOVE).agent().tick(view)) == "b"
    assert taken(tree("for_each: job in jobs", f"lowest: {score}", MOVE).agent().tick(view)) == "bca"


def test_held_items_are_passed_over(tree):
    work, team = tree("pick: job in jobs", "claim: job.id", "limit: job.size", WORK), bt.Team()
    agents = [work.agent(f"w{n}", team) for n in range(4)]
    assert [taken(agent.tick(jobs(a=1, b=2))) for agent in agents] == ["a", "b", "b", ""]
    assert "a is held by w0" in agents[3].why("Work")
    assert "a is held by w0" in agents[1].why("Work")
    agents[0].close()
    assert taken(agents[3].tick(jobs(a=1, b=2))) == "a"


def test_a_claim_on_an_outer_name_is_on_the_whole_pick(tree):
    agent = tree("let: {job: 7}", "pick: job in jobs", "claim: job", WORK).agent("w")
    agent.tick(jobs(a=1))
    assert agent.team.claims == {7: ["w"]}


@pytest.mark.parametrize("later", [jobs(a=0, b=1), jobs(b=1)])
def test_keep_chooses_again_at_once_unless_the_work_has_finished(tree, later):
    work = tree("pick: job in jobs", "keep: job.size > 0", "claim: job.id", WORK)
    agent, finisher = work.agent("w"), work.agent()
    first = agent.tick(jobs(z=0, a=1, b=1))
    plan = agent.tick(later)
    assert (taken(first), taken(plan), plan.cancelled) == ("a", "b", first.commands)
    assert agent.team.claims == {"b": ["w"]}
    assert "picked job b" in agent.why("Work")
    assert "as job a " in agent.why("Work")
    assert agent.tick(jobs(b=0)).status.value == "FAILURE"
    finisher.tick(jobs(a=1))
    plan = finisher.tick(later, results={1: "done"})
    assert (plan.status.value, plan.commands, plan.cancelled) == ("SUCCESS", (), ())


def test_a_failed_item_is_avoided_for_exactly_that_long(tree):
    work = tree("pick: job in jobs", "avoid: 0.1", WORK)
    agent = work.agent()
    agent.tick(jobs(a=1), 0)
    agent.tick(jobs(a=1), 1 / 60, {1: "failed"})
    agent = work.restore(json.loads(json.dumps(agent.save())))
    assert [taken(agent.tick(jobs(a=1), frame / 60)) for frame in range(2, 8)] == [""] * 5 + ["a"]
    assert "avoided until 0.1" in agent.why("Work", tick=3)


def test_a_hold_outlasts_its_node_and_a_save_but_not_its_agent(tree):
    work, team = tree("pick: job in jobs", "claim: job.id", "hold: 0.1", MOVE), bt.Team()
    first = work.agent("first", team)
    first.tick(jobs(a=1), 1 / 60)
    team = bt.Team.restore(json.loads(json.dumps(team.save())))
    first, second = work.restore(first.save(), team), work.agent("second", team)
    first.tick(jobs(), 2 / 60)
    assert [taken(second.tick(jobs(a=1), frame / 60)) for frame in range(2, 8)] == [""] * 5 + ["a"]
    assert team.claims == {"a": ["second"]}
    second.close()
    assert team.claims == {}
    first.tick(jobs(a=1), 1)
    del first
    assert team.claims == {}


def test_a_hold_counts_from_the_halt(tree):
    agent = tree("while: jobs", "claim: 1", "hold: 2", "wait: 99").agent("w")
    agent.tick(jobs(a=1), 0)
    for now, claims in ((5, {1: ["w"]}), (6, {1: ["w"]}), (7, {})):
        agent.tick(jobs(), now)
        assert agent.team.claims == claims


def test_fifty_ships_each_move_every_turn_and_never_collide(tree):
    ship, team = tree("pick: job in jobs", "lowest: job.size", "claim: job.id", "hold: 1", MOVE), bt.Team()
    ships = [ship.agent(n, team) for n in range(50)]
    view = jobs(**{f"c{n}": n % 7 for n in range(50)})
    for turn in range(4):
        assert {taken(one.tick(view, turn)) for one in ships} == {job["id"] for job in view["jobs"]}
        ships.reverse()


def test_obey_takes_only_orders_that_pass(tree):
    team = bt.Team()
    soldier = tree("obey: Go", "where: order.x < 5", "then: {command: work, with: {on: order.sender}, until: done}")
    soldier, chief = soldier.agent(1, team), tree("order: Go", "to: 1", "with: {x: 'jobs[0].size'}")
    near, far = chief.agent("near", team), chief.agent("far", team)
    near.tick(jobs(a=1))
    far.tick(jobs(a=9))
    assert taken(soldier.tick(jobs())) == "near"
    near.tick(jobs(a=8))
    assert soldier.tick(jobs()).cancelled
    assert "passes its 'where'" in soldier.why("Work")


def reopened(agents, work):
    """The same agents and their team, after a save."""
    team = bt.Team.restore(json.loads(json.dumps(agents[0].team.save())))
    return [work.restore(json.loads(json.dumps(agent.save())), team) for agent in agents]


@pytest.mark.parametrize(
    "keys",
    [
        ("avoid: 5 to 15", "then: {result: failure, sequence: [{command: work, with: {on: job.id}}]}"),
        ("once: true", "claim: job.id", "hold: 5 to 15", MOVE),
    ],
)
def test_a_range_is_drawn_once_and_outlasts_saves(tree, keys):
    work = tree("pick: job in jobs", *keys)

    def second_try(seed, saving):
        team, tries = bt.Team(), []
        agents = [work.agent(n, team, seed=seed) for n in range(2 if "once: true" in keys else 1)]
        for now in range(16):
            tries += [now for agent in agents if taken(agent.tick(jobs(a=1), now))]
            agents = reopened(agents, work) if saving else agents
        return tries[1]

    times = [second_try(seed, saving=False) for seed in range(6)]
    assert times == [second_try(seed, saving=True) for seed in range(6)]
    assert min(times) >= 5 and len(set(times)) > 2


def test_a_hold_that_has_not_begun_outlasts_a_save(tree):
    work = tree("pick: job in jobs", "claim: job.id", "hold: 3 to 3.5", WORK)
    [job] = (agent := work.agent("w")).tick(jobs(a=1), 0).commands
    [agent] = reopened([agent], work)
    agent.tick(jobs(a=1), 10, {job.id: "done"})
    for now, claims in ((12, {"a": ["w"]}), (14, {})):
        agent.tick(jobs(), now)
        assert agent.team.claims == claims


@pytest.mark.parametrize("step", [1, 0.0004])
def test_many_holds_each_lapse_at_their_own_time(load, step):
    draw, team, until = random.Random(1), bt.Team(), {}
    tree = load("inputs: {key: int, span: number}\nroot: {claim: key, limit: 9, hold: span, command: go}")
    agents = [tree.agent(n, team) for n in range(4)]
    for frame in range(600):
        agent, key, frames = draw.choice(agents), draw.randrange(3), draw.choice([1, 2, 5, 9, 400])
        agent.tick({"key": key, "span": frames * step}, frame * step)
        until[key, agent.id] = max(until.get((key, agent.id), 0), frame + frames)
        if draw.random() < 0.02:
            agent.close()
            agents[agent.id] = tree.agent(agent.id, team)
            until = {place: end for place, end in until.items() if place[1] != agent.id}
        held = {(key, who) for key, holders in team.claims.items() for who in holders}
        assert held == {place for place, end in until.items() if end > frame}
