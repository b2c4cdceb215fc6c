import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bt.runtime.tree import load_definition
from bt.scenarios.running import coverage_of

OIL = "inputs: {oil: [{id: 1}, {id: 2, distance: 9}]}"


@pytest.mark.parametrize(
    "scenario",
    [
        f"{OIL}, expect: {{ran: Take oil, not_ran: [Hide, Idle], status: running, says: To 1, claims: [1]}}",
        f"{OIL}, claims: [1], expect: {{commands: [{{build: {{site: 2}}}}]}}",
        f"{OIL}, expect: {{ran: Take\xa0oil}}",
        f"{OIL}, expect: {{ran: take  OIL}}",
        "constants: {LOW: 50}, expect: {commands: expand}",
        "inputs: {power: LOW, owned.lab: 3}, tolerance: 0.01, expect: {blackboard: {share: 83.33}}",
        "inputs: {power: 300}, blackboard: {built: 4}, expect: {blackboard: {built: 5}}",
        "inputs: {power: 300}, team: {wave: 7}, expect: {team: {wave: 8}}",
        "inputs: {power: 300, owned.lab: 0}, expect: {error: zero, commands: []}",
        "inputs: {ward: Ward.ally}, expect: {ran: Hide}",
        f"{OIL}, ticks: [{{}}, {{results: {{build: done}}, expect: {{status: success, claims: []}}}}]",
        f"{OIL}, ticks: [{{}}, {{results: {{1: {{failed: blocked}}}}, expect: {{ran: Idle}}}}]",
        f"{OIL}, ticks: [{{}}, {{inputs: {{alert: true}}, expect: {{cancelled: [build], commands: [hide]}}}}]",
        "inputs: {power: 300}, ticks: [{now: 5}, {now: 14, expect: {ran: Idle}}, {expect: {ran: Expand}}]",
    ],
)
def test_true_expectations_pass(bt_test, engine, scenario):
    result = bt_test(scenario, "--engine", engine)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ("expect: {ran: Expand}", "power (100) >= LOW (250) is false"),
        ("expect: {not_ran: Idle}", "actual:   it ran"),
        ("expect: {status: success}", "expected: success\n    actual:   running"),
        (f"{OIL}, expect: {{commands: [{{build: {{site: 2}}}}]}}", "actual:   build {site: 1}"),
        (f"{OIL}, expect: {{commands: []}}", "expected: none"),
        (f"{OIL}, expect: {{says: To}}", "actual:   'To 1'"),
        (f"{OIL}, expect: {{claims: []}}", "actual:   [1]"),
        ("expect: {cancelled: [build]}", "expected: build"),
        ("expect: {blackboard: {built: false}}", "expected: false\n    actual:   0"),
        ("inputs: {power: 1000, owned.lab: 3}, expect: {blackboard: {share: 333.333}}", "333.33333333"),
        ("expect: {team: {wave: 1}}", "team wave"),
        ("expect: {error: zero}", "actual:   no error"),
        ("inputs: {power: 300, owned.lab: 0}, expect: {commands: []}", "the tick went wrong"),
        ("ticks: [{}, {results: {build: done}, expect: {ran: Idle}}]", "an earlier command 'build'"),
        ("ticks: [{expect: {ran: Idle}}, {expect: {ran: Hide}}]", "At tick 1"),
    ],
)
def test_false_expectations_fail_and_say_how(bt_test, scenario, words):
    result = bt_test(scenario)
    assert result.exit_code == 1
    assert words in result.output


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ("expects: {ran: Idle}", "did you mean 'expect'?"),
        ("name: Nothing", "expects nothing"),
        ("expect: {comands: []}", "did you mean 'commands'?"),
        ("expect: {not_ran: Idel}", "did you mean 'Idle'"),
        ("expect: {commands: [biuld]}", "did you mean 'build'?"),
        ("expect: {commands: [{build: {sight: 1}}]}", "did you mean 'site'?"),
        ("expect: {blackboard: {biult: 1}}", "did you mean 'built'?"),
        ("inputs: {powr: 1}, expect: {ran: Idle}", "did you mean 'power'?"),
        ("inputs: {power: lots}, expect: {ran: Idle}", "power should be number"),
        ("inputs: {power.x: 1}, expect: {ran: Idle}", "has no entry 'x'"),
        ("inputs: {oil: [{id: 1, distanse: 2}]}, expect: {ran: Idle}", "did you mean 'distance'?"),
        ("inputs: {oil: [{}]}, expect: {ran: Idle}", "oil[0].id is missing"),
        ("results: {build: finished}, expect: {ran: Idle}", "a result cannot be"),
        ("expect: {ran: Idle}, ticks: [{}]", "put 'expect' under one of them"),
        ("table: absent.csv", "there is no file"),
    ],
)
def test_a_slip_is_an_error_at_its_line(bt_test, scenario, words):
    result = bt_test(scenario)
    assert result.exit_code == 1
    assert result.output.startswith("tree.test.yaml:4:")
    assert words in result.output


def test_every_input_needs_a_value(run, write):
    scenarios = "scenarios:\n" + "  - {inputs: {power: 1, oil: [], owned: {}}, expect: {ran: Idle}}\n" * 2
    write(scenarios, "tree.test.yaml")
    assert run("test").output.count("no value is given for 'alert' and 'ward'") == 1


def test_having_nothing_to_run_is_no_success(run, bt_test):
    assert run("test", "tree.yaml").exit_code == 1
    assert bt_test("expect: {ran: Idle}", "-k", "other").exit_code == 1


def test_a_node_whose_result_is_forced_ran_only_if_it_got_past_its_guards(run, write):
    write(
        """
        inputs: {go: bool}
        root:
          ladder:
            - {name: Optional, if: go, result: success, command: a}
            - {name: Aside, if: go, result: failure, command: b}
        """
    )
    write(
        """
        scenarios:
          - {inputs: {go: true}, expect: {ran: [Optional, Aside]}}
          - {inputs: {go: false}, expect: {not_ran: [Optional, Aside]}}
        """,
        "tree.test.yaml",
    )
    assert run("test").exit_code == 0


def test_coverage_names_what_never_ran(bt_test):
    result = bt_test("expect: {ran: Idle}", "--min-coverage", "50")
    assert result.exit_code == 1
    assert "2 of 8 nodes ran (25%), 3 of 12 branches taken" in result.output
    assert "'Expand' never ran" in result.output
    definition = load_definition("tree.yaml")
    coverage = coverage_of(definition)
    assert [node.label for node in definition.nodes if coverage.count(node)] == ["selector", "Idle"]


def test_an_unreachable_node_is_excused_until_it_runs(bt_test):
    top = "unreachable: {Expand: Power is capped.}"
    assert "2 of 5 nodes ran" in bt_test("expect: {ran: Idle}", top=top).output
    assert "nothing reaches 'Expand'" in bt_test("inputs: {power: 300}, expect: {ran: Expand}", top=top).output


def test_junit_counts_passes_failures_and_unreadable_files(bt_test, write):
    write("scenarios: 3", "tree.broken.test.yaml")
    scenarios = '[{name: "<a> \\e[31m", expect: {ran: Idle}}, {name: b, expect: {ran: Expand}}]'
    assert "\x1b" not in bt_test(scenarios, "--junit", "out/junit.xml", "-v").output
    top = ElementTree.parse("out/junit.xml").getroot()
    assert [top.get(total) for total in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert "power (100) >= LOW (250)" in top.find(".//testcase[@name='b']/failure").text


@pytest.mark.parametrize("words", [("test", "--junit"), ("schema", "-o")])
def test_an_output_never_replaces_a_tree(run, words):
    assert "would overwrite tree.yaml" in run(*words, "tree.yaml").output
    assert run("check", "tree.yaml").exit_code == 0


def pytest_here():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "bt.scenarios.pytest_plugin"]
    return subprocess.run([*command, "--disable-plugin-autoload"], capture_output=True, text=True).stdout


def test_pytest_runs_the_same_files(bt_test):
    bt_test("[{name: Rests, expect: {ran: Idle}}, {name: Grows, expect: {ran: Expand}}]")
    output = pytest_here()
    assert "1 failed, 1 passed" in output
    assert "tree.test.yaml::Grows" in output
    assert "power (100) >= LOW (250) is false" in output


def test_the_plugin_leaves_other_projects_alone(run):
    Path("api.test.yaml").write_text("steps: [{get: /}]")
    Path("test_light.py").write_text("import sys\ndef test(): assert not {'yaml', 'py_trees'} & set(sys.modules)")
    assert pytest_here().splitlines()[-1].startswith("1 passed")
