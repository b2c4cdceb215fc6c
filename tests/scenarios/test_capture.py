import random
from pathlib import Path

import pytest

import bt
from bt.scenarios.capture import save_scenario
from bt.scenarios.reading import read_suite
from bt.scenarios.running import Runner


def passes(saved):
    suite = read_suite(saved.path)
    return not saved.doubts and Runner(suite).run(suite.scenarios[0]).passed


def test_every_tick_of_a_game_becomes_a_scenario_that_passes(run):
    chance, tree, team = random.Random(3), bt.load("tree.yaml", constants={"LOW": 200}), bt.Team()
    with bt.start_recording("game.btr"):
        agents = {tree.agent(name, team=team): {} for name in ("a", "b")}
        for now in range(20):
            for agent, results in agents.items():
                view = {"power": chance.choice([100, 100, 300]), "alert": chance.random() < 0.1, "ward": "none"}
                view |= {"oil": [{"id": 1, "distance": chance.random()}], "owned": {"lab": 2}}
                plan = agent.tick(view, now, results if chance.random() < 0.4 else {})
                results |= {command.id: chance.choice(["done", "failed: no room"]) for command in plan.commands}
    history = bt.Recording("game.btr").agent("b")
    assert all(passes(save_scenario(history, number)) for number in history.ticks)
    written = "".join(path.read_text() for path in Path().glob("*.test.yaml"))
    assert all(f"{key}:" in written for key in ("claims", "results", "cancelled", "team", "constants"))


def test_only_the_earlier_ticks_that_matter_are_kept(run, write):
    write("root: {selector: [{once: true, command: hello}, {chance: 0.5, command: hum}, {command: rest}]}")
    agent = bt.load("tree.yaml").agent(seed=5, history=400)
    for _ in range(300):
        agent.tick()
    saved = save_scenario(agent.history)
    assert passes(saved)
    assert len(read_suite(saved.path).scenarios[0].steps) == 2


@pytest.mark.parametrize(
    "text", ["none", "12", "10%", "LOW", "LOW - 1", "a: b #c", "", " x", "Ward.ally", "\x1b\n", "yes"]
)
def test_text_stays_text(run, write, text):
    write(
        "enums: {Ward: [ally]}\nconstants: {LOW: 1}\ninputs: {word: any}\n"
        "root: {say: '{word}!', command: go, with: {word: word}}"
    )
    agent = bt.load("tree.yaml").agent("../odd: id")
    agent.tick({"word": text})
    saved = save_scenario(agent.history)
    assert saved.path.parent == Path()
    assert read_suite(saved.path).scenarios[0].steps[0].inputs == {"word": text}


def test_a_tick_that_went_wrong_expects_its_error(run, write):
    write("inputs: {n: int}\nroot: {wait: 1 / n}")
    agent = bt.load("tree.yaml").agent()
    with pytest.raises(bt.TickError):
        agent.tick({"n": 0})
    saved = save_scenario(agent.history)
    assert passes(saved)
    assert "error:" in saved.path.read_text()


def test_a_tick_that_cannot_be_reproduced_is_said_to_be_so(run, write):
    write("root: {sequence: [{repeat: 100, check: true}, {command: go}]}")
    agent = bt.load("tree.yaml").agent(history=100)
    for _ in range(100):
        agent.tick()
    assert "does not pass" in str(save_scenario(agent.history))


def test_the_games_actions_are_not_run(run, write):
    write("root: {do: honk}")
    honks = []
    agent = bt.load("tree.yaml", actions={"honk": lambda context: honks.append(1)}).agent()
    agent.tick()
    assert "has not been tried" in str(save_scenario(agent.history))
    assert honks == [1]


def test_the_command_finds_a_shipped_tree_and_never_overwrites(run):
    run("run", "skirmish", "--ticks", "12", "--record", "game.btr", "--json")
    truck = next(name for name, agent in bt.Recording("game.btr").agents.items() if agent.role == "truck")
    command = ["scenario", "game.btr", truck, "--tick", "9", "-o", "one.test.yaml"]
    assert run(*command).output == "Wrote one.test.yaml.\n"
    assert Path("one.test.yaml").read_text().startswith("tree: semperfi\n")
    assert run("test", "one.test.yaml").exit_code == 0
    assert "File exists" in run(*command).output


def test_only_the_winner_a_rival_and_one_that_was_ruled_out_are_kept(run, write):
    write(
        "types: {Site: {id: int, far: int}}\ninputs: {oil: 'list[Site]', foes: 'list[Site]'}\n"
        "root: {if: len(foes) > 1, pick: s in oil, where: s.far > 9, best: -s.far,"
        " then: {command: go, with: {to: s.id}}}"
    )
    agent, sites = bt.load("tree.yaml").agent(), [{"id": n, "far": n} for n in range(60)]
    agent.tick({"oil": sites, "foes": sites})
    saved = save_scenario(agent.history)
    inputs = read_suite(saved.path).scenarios[0].steps[0].inputs
    assert passes(saved)
    assert [max(site["id"], 9) for site in inputs["oil"]] == [9, 10, 11] and len(inputs["foes"]) == 2


@pytest.mark.parametrize("home", ["team", "blackboard"])
def test_a_long_table_in_memory_keeps_the_entries_that_were_read_or_written(run, write, home):
    write(
        f"{home}: {{seen: {{}}}}\nroot:\n  if: seen[40] > 1\n"
        "  sequence: [{wait: 1}, {set: {'seen[7]': 'seen[9] + 1', seen.new: 0}}]"
    )
    agent = bt.load("tree.yaml").agent()
    (agent.team if home == "team" else agent).blackboard["seen"] = {n: n for n in range(500)}
    agent.tick()
    agent.tick()
    saved = save_scenario(agent.history)
    assert passes(saved)
    assert "seen: {7: 7, 9: 9, 40: 40}" in (text := saved.path.read_text())
    assert "seen: {7: 10, 9: 9, 40: 40, new: 0}" in text


def test_a_table_that_matters_as_a_whole_is_kept_whole(run, write):
    write("team: {seen: {}}\nroot: {command: count, with: {n: len(seen)}}")
    agent = bt.load("tree.yaml").agent()
    agent.team.blackboard["seen"] = dict.fromkeys(range(30), 0)
    agent.tick()
    saved = save_scenario(agent.history)
    assert passes(saved) and len(read_suite(saved.path).scenarios[0].steps[0].team["seen",]) == 30


@pytest.mark.parametrize("home", ["blackboard", "team"])
def test_a_long_list_in_memory_keeps_the_items_that_mattered(run, write, home):
    write(f"{home}: {{seen: []}}\nroot: {{if: 40 in seen and 900 not in seen, set: {{seen: 'seen + [900]'}}}}")
    agent = bt.load("tree.yaml").agent()
    (agent.team if home == "team" else agent).blackboard["seen"] = list(range(500))
    agent.tick()
    saved = save_scenario(agent.history)
    assert passes(saved)
    assert "seen: [40]" in (text := saved.path.read_text()) and "seen: [40, 900]" in text


@pytest.mark.parametrize("choice", ["claim: job", "where: free(job), claim: job"])
def test_only_the_claims_on_items_that_are_left_are_kept(run, write, choice):
    write(f"inputs: {{jobs: 'list[int]'}}\nroot: {{pick: job in jobs, {choice}, lowest: job, then: {{wait: 9}}}}")
    tree, team = bt.load("tree.yaml", engine="fused"), bt.Team()
    for agent in (agents := [tree.agent(number, team) for number in range(100)]):
        agent.tick({"jobs": list(range(200))})
    saved = save_scenario(agents[-1].history)
    assert passes(saved)
    [step] = read_suite(saved.path).scenarios[0].steps
    assert len(step.claims) == 1 and step.inputs["jobs"] == [*step.claims, 99, 100]
