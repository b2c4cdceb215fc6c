"""Playing scenarios through real agents."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bt.errors import Error, TickError
from bt.explain.report import report
from bt.language.definition import Definition
from bt.language.file_kinds import scenario_files
from bt.replay.history import History
from bt.replay.tick import Tick
from bt.runtime.agent import Agent
from bt.runtime.tree import Tree, load_definition
from bt.scenarios.comparing import Mismatch, TickComparer, TickOutput
from bt.scenarios.coverage import Coverage, nodes_that_ran
from bt.scenarios.messages import deliver
from bt.scenarios.reading import read_suite
from bt.scenarios.suite import Scenario, Spot, Step, Suite, spot_of
from bt.scenarios.values import changed
from bt.state.claims import Claims, Holders
from bt.state.team import AgentId, Team
from bt.text import printable

_TREES_KEPT = 16


@dataclass
class ScenarioResult:
    scenario: Scenario
    mismatches: list[Mismatch] = field(default_factory=list)
    """Of the first tick that had any."""
    tick: int = 0
    context: str = ""
    """What the agent did at that tick."""
    seconds: float = 0

    @property
    def passed(self) -> bool:
        return not self.mismatches

    def __str__(self) -> str:
        when = f"At tick {self.tick}:" if sum(step.repeat for step in self.scenario.steps) > 1 else ""
        return "\n".join(filter(None, [when, *map(str, self.mismatches), self.context]))


class _MockClaims(Claims):
    taken: list[Any]
    """The keys on which the others leave no place."""

    def blockers(self, owner: object, who: AgentId, key: Any, limit: int | None = None) -> Holders:
        return ("another agent",) if key in self.taken and key not in self.own() else ()

    def own(self) -> list[Any]:
        return [list(key) if isinstance(key, tuple) else key for key, _, _ in self]


class _MockTeam(Team):
    """A team whose other members exist only as the keys that they hold and the messages that they have sent."""

    claim_table: _MockClaims

    def __init__(self) -> None:
        super().__init__()
        self.claim_table = _MockClaims()


class Runner:
    """Runs the scenarios of one file, adding to a coverage that may be shared."""

    def __init__(self, suite: Suite, engine: str = "fused", coverage: Coverage | None = None) -> None:
        """Each scenario takes a new agent, which costs far less on the fused engine."""
        self.suite, self.engine, self.coverage = suite, engine, coverage or Coverage()
        self.coverage.unreachable |= suite.unreachable
        self._trees: dict[str, Tree] = {}

    def run(self, scenario: Scenario, watch: Callable[[Tick], object] = lambda tick: None) -> ScenarioResult:
        started, result = time.perf_counter(), ScenarioResult(scenario)
        try:
            self._run(scenario, result, watch)
        except Error as error:
            result.mismatches = [Mismatch(scenario.place, "it cannot be played", "no error", str(error))]
        result.seconds = time.perf_counter() - started
        return result

    def _run(self, scenario: Scenario, result: ScenarioResult, watch: Callable[[Tick], object]) -> None:
        tree, steps = self._tree(scenario.constants), [tick for step in scenario.steps for tick in step.ticks()]
        agent = tree.agent(scenario.agent, _MockTeam(), scenario.seed, history=len(steps))
        try:
            seen, unanswerable = _play(agent, steps)
        finally:
            agent.close()
        history = agent.history
        for step, outcome, tick in zip(steps, seen, history.replay(), strict=False):
            watch(tick)
            self.coverage.add(tick, ran := nodes_that_ran(tick))
            mismatches = list(TickComparer(outcome, tick, ran, history, scenario.tolerance).mismatches(step))
            if mismatches := mismatches + self._reached(ran, step):
                result.mismatches, result.tick = mismatches, tick.number
                result.context = _context(history, tick.number, mismatches)
                return
        result.mismatches, result.tick = unanswerable, len(seen)

    def _tree(self, constants: dict[str, Any]) -> Tree:
        if (key := repr(constants)) not in self._trees:
            definition = self.suite.definition
            if constants and constants != definition.overrides:
                main = definition.files[-1].source
                definition = load_definition(main.path or main.name, {**definition.overrides, **constants})
            if len(self._trees) == _TREES_KEPT:
                self._trees.popitem()
            self._trees[key] = Tree(definition, self.engine)
        return self._trees[key]

    def _reached(self, ran: set[Spot], step: Step) -> list[Mismatch]:
        if not (spots := ran & self.suite.unreachable.keys()):
            return []
        labels = dict.fromkeys(node.label for node in self.suite.definition.nodes if spot_of(node) in spots)
        return [Mismatch(step.place, "unreachable", f"nothing reaches '{label}'", "it ran") for label in labels]


def _play(agent: Agent, steps: list[Step]) -> tuple[list[TickOutput], list[Mismatch]]:
    """What each tick gave, up to one that answers a command that was never issued."""
    team, seen = agent.team, list[TickOutput]()
    assert isinstance(team, _MockTeam)
    ids: dict[str | int, int] = {}
    for step in steps:
        if stray := [answer for answer in step.results if answer.command not in ids]:
            issued = ", ".join(name for name in ids if isinstance(name, str)) or "none"
            expected = f"an earlier command '{stray[0].command}' to answer"
            return seen, [Mismatch(stray[0].place, "results", expected, f"issued so far: {issued}")]
        for memory, changes in ((agent.blackboard, step.blackboard), (team.blackboard, step.team)):
            if changes:
                memory.update(changed(memory.copy(), changes))
        if step.draws is not None:
            agent.draws = step.draws
            agent.end_page()
        deliver(team.mailboxes, agent.id, step.messages)
        team.claim_table.taken, error = step.claims, None
        try:
            plan = agent.tick(step.inputs, step.now, {ids[one.command]: one.result for one in step.results})
        except TickError as failure:
            plan, error = failure.plan, str(failure)
        ids |= {key: command.id for command in plan.commands for key in (command.name, command.id)}
        seen.append(TickOutput(plan, agent.blackboard.copy(), team.blackboard.copy(), team.claim_table.own(), error))
    return seen, []


def _context(history: History, number: int, mismatches: list[Mismatch]) -> str:
    if any(mismatch.explanation for mismatch in mismatches):
        return ""
    return "\n".join(map(printable, ["What it did:", *(f"  {line}" for line in report(history, number).lines())]))


def coverage_of(definition: Definition, files: Iterable[Path] | None = None) -> Coverage:
    """What these scenario files reach in a tree; by default, the files beside it."""
    coverage, main = Coverage(), definition.files[-1].source
    for path in scenario_files(main.path or Path(main.name)) if files is None else files:
        runner = Runner(read_suite(path, definition), coverage=coverage)
        for scenario in runner.suite.scenarios:
            runner.run(scenario)
    return coverage
