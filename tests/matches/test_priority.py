import pytest

import bt
from bt.checks.checking import check
from bt.matches import Actor, load_setup
from bt.worlds import check_match, resume_match, start_match
from tests.matches.race import MATCH, lay_out

RUNNER = "inputs: {slope: number}\nblackboard: {laps: 0}\nroot: {command: run, with: {by: 1}}"


def match_file(folder, priority):
    return lay_out(folder, MATCH.replace("runner.yaml", f"{{tree: runner.yaml, priority: {priority}}}"), runner=RUNNER)


def order(report):
    return [one.actor for one in report.planned if one.side == "blue"]


def test_higher_decides_first_and_ties_keep_their_order_also_after_a_save(tmp_path):
    with start_match(match_file(tmp_path, "slope")) as match:
        match.world.units["blue-2"]["slope"] = 5
        assert order(match.step()) == ["blue-2", "blue-0", "blue-1"]
        match.save(tmp_path / "save.json")
    with resume_match(tmp_path / "save.json") as match:
        assert order(match.step()) == ["blue-2", "blue-0", "blue-1"]


def test_one_that_goes_wrong_is_reported_and_decides_last(tmp_path):
    with start_match(match_file(tmp_path, "1 / slope")) as match:
        match.world.units["blue-0"]["slope"] = 0
        report = match.step()
        assert order(report) == ["blue-1", "blue-2", "blue-0"]
        assert "priority: 1 / slope" in str(report.errors[0])


def test_it_does_not_use_up_an_iterator_that_the_tick_needs(tmp_path):
    runner = "inputs: {rivals: 'list[int]'}\nroot: {command: run, with: {by: len(rivals)}}"
    text = MATCH.replace("runner.yaml", "{tree: runner.yaml, priority: len(rivals)}")
    with start_match(lay_out(tmp_path, text, runner=runner)) as match:
        actors = match.world.actors
        match.world.actors = lambda side: [Actor(one.id, one.role, {"rivals": iter([1, 2])}) for one in actors(side)]
        report = match.step()
        assert "'rivals' is an iterator" in str(report.errors[0])
        assert {by for _, by, _ in match.world.running.values()} == {2}


@pytest.mark.parametrize("priority", ["slop", "laps", "slope +", "elapsed", "str(slope)"])
def test_a_mistake_is_found_at_load(tmp_path, priority):
    with pytest.raises(bt.Error, match=r"match\.yaml:4|only inside a node"):
        check_match(load_setup(match_file(tmp_path, priority)))


def test_it_follows_an_edited_tree_and_refuses_one_that_breaks_it(tmp_path):
    path, runner = match_file(tmp_path, "slope * SIGN"), tmp_path / "runner.yaml"
    runner.write_text(f"constants: {{SIGN: 1}}\n{RUNNER}")
    with start_match(path) as match:
        match.world.units["blue-1"]["slope"] = 5
        assert order(match.step()) == ["blue-1", "blue-0", "blue-2"]
        runner.write_text(f"constants: {{SIGN: -1}}\n{RUNNER}")
        assert match.reload().changed
        assert order(match.step()) == ["blue-0", "blue-2", "blue-1"]
        runner.write_text(RUNNER)
        assert "SIGN" in str(match.reload().errors[0])
        assert order(match.step()) == ["blue-0", "blue-2", "blue-1"]


def test_what_only_a_priority_reads_is_not_unused(tmp_path):
    match_file(tmp_path, "urgency")
    runner = tmp_path / "runner.yaml"
    runner.write_text(
        "inputs: {slope: number}\nconstants: {SIGN: 1, IDLE: 2}\ndefine: {urgency: slope * SIGN}\nroot: {command: run}"
    )
    assert [one.message for one in check([runner]).problems] == ["nothing uses the constant 'IDLE'"]
    (far := tmp_path / "far" / "away").mkdir(parents=True)
    (far / "match.yaml").write_text((tmp_path / "match.yaml").read_text().replace("runner.yaml", "../../runner.yaml"))
    (tmp_path / "match.yaml").unlink()
    assert [one.message for one in check([far]).problems] == ["nothing uses the constant 'IDLE'"]
