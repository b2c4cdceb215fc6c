"""What an agent is doing at a tick, and the values behind it."""

import json
import pickle
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import msgspec
from py_trees.common import Status

from bt.explain.lines import Line, Readable
from bt.explain.scores import Scores
from bt.explain.steps import (
    Note,
    Step,
    Test,
    answered,
    doing,
    entries_of,
    plan_in_words,
    row_label,
    steps_of,
    when,
)
from bt.lowering.events import Wrote
from bt.plan import Command
from bt.replay.history import History
from bt.replay.tick import Tick, Visit
from bt.state.team import AgentId
from bt.text import brief

MARKS = {
    Status.SUCCESS: ("ok", "green"),
    Status.FAILURE: ("no", "red"),
    Status.RUNNING: (">>", "yellow"),
    Status.INVALID: ("!!", "magenta"),
}
_STYLES = {"write": "cyan", "command": "bold cyan", "message": "bold cyan", "cancel": "magenta", "halt": "magenta"}
_ROWS_SHOWN = 5
_LINES_SHOWN = 300


@dataclass
class Report(Readable):
    """Print it, give it to rich, or read its fields; `to_dict` gives them as JSON data."""

    agent: AgentId
    tick: int
    now: float | None
    status: Status
    says: str
    path: list[str]
    """The labels of the nodes from the root to the active one."""
    doing: str
    """The named ones among them."""
    inputs: dict[str, Any]
    memory: dict[str, Any]
    team: dict[str, Any]
    results: dict[int, str]
    commands: list[Command]
    cancelled: list[Command]
    error: str | None
    writes: list[Wrote] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    tables: list[Scores] = field(default_factory=list, repr=False)
    visited: list[dict[str, Any]] = field(default_factory=list)
    note: str = ""
    """Which of several agents of its id this is."""
    doubt: str = ""
    answered: list[tuple[str, str]] = field(default_factory=list, repr=False)
    outline: list[Line] = field(default_factory=list, repr=False)

    @cached_property
    def scores(self) -> list[Scores]:
        """Worded only on demand, since a table may have thousands of rows."""
        return [table.worded() for table in self.tables]

    def to_dict(self) -> dict[str, Any]:
        data = {one.name: getattr(self, one.name) for one in fields(self) if one.repr} | {"scores": self.scores}
        # Keys become text, and so does whatever a damaged recording holds that is not plain data.
        plain: dict[str, Any] = json.loads(json.dumps(msgspec.to_builtins(data, enc_hook=repr)))
        return plain

    def lines(self) -> list[Line]:
        status = "ERROR" if self.error else self.status.value
        lines = [
            Line(
                0, (f"{self.agent}", "bold"), (f", {when(self.tick, self.now)}: ", ""), (status, MARKS[self.status][1])
            )
        ]
        issued, cancelled = plan_in_words(self.commands, self.cancelled)
        for title, text, style in (
            ("Doubt", self.doubt, "red"),
            ("Note", self.note, "yellow"),
            ("Error", self.error, "red"),
            ("Says", self.says, "italic"),
            ("Doing", self.status is not Status.FAILURE and self.doing, "bold"),
            ("Commands", ", ".join(issued), "cyan"),
            ("Cancelled", ", ".join(cancelled), "magenta"),
            ("Results", ", ".join(f"{command} {result}" for command, result in self.answered), ""),
            ("Memory", ", ".join(f"{name} = {brief(value)}" for name, value in self.memory.items()), ""),
        ):
            if text:
                lines.append(Line(0, (f"{title}: ", "dim"), (text, style)))
        outline = self.outline
        if (surplus := len(outline) - _LINES_SHOWN) > 0:
            half = _LINES_SHOWN // 2
            outline = [*outline[:half], Line(1, (f"... {surplus} more lines ...", "dim")), *outline[-half:]]
        return lines + outline


def report(history: History, number: int | None = None) -> Report:
    tick = history.tick(number)
    result = Report(
        agent=tick.agent,
        tick=tick.number,
        now=tick.now,
        status=tick.plan.status,
        says=tick.plan.says,
        path=[visit.node.label for visit in tick.path],
        doing=doing(tick),
        inputs=_copied(tick.inputs),
        memory=_copied(tick.memory),
        team=_copied(tick.team),
        results=dict(tick.results),
        commands=list(tick.plan.commands),
        cancelled=list(tick.plan.cancelled),
        error=tick.error,
        doubt=tick.doubt,
    )
    if tick.results:
        result.answered = answered(tick, history.before(tick.number))
    if not tick.error:
        result.writes = _copied([wrote for _, wrote in tick.events(Wrote)])
    if tick.visits:
        _Outliner(result, history, tick).add(tick.visits[0], 0)
    return result


def _copied(value: Any) -> Any:
    """Far quicker than `deepcopy` on a long list or table."""
    return pickle.loads(pickle.dumps(value))


class _Outliner:
    def __init__(self, report: Report, history: History, tick: Tick) -> None:
        self.report, self.history, self.tick, self.path = report, history, tick, tick.path

    def add(self, visit: Visit, depth: int) -> None:
        report, node, steps = self.report, visit.node, steps_of(visit)
        report.visited.append({"node": node.label, "status": visit.status.value, "place": str(node.place)})
        report.tests += [step for step in steps if isinstance(step, Test)]
        report.tables += [step for step in steps if isinstance(step, Scores)]
        since, earlier = self._entry(visit)
        # A bare selector or sequence with no name adds a level and says nothing.
        if node.name or earlier or not all(isinstance(step, Visit) or _is_halt(step) for step in steps) or not steps:
            mark, colour = MARKS[visit.status]
            label = (row_label(node), "bold" if visit in self.path else "")
            report.outline.append(Line(depth, (f"[{mark}] ", colour), label, (since, "dim")))
            depth += 1
        for step in earlier:
            report.outline += step_lines(step, depth, "at the start, ")
        for step in steps:
            if isinstance(step, Visit):
                self.add(step, depth)
            else:
                report.outline += step_lines(step, depth)

    def _entry(self, visit: Visit) -> tuple[str, list[Step]]:
        """Why a running node started: what was tested on entry is not tested again."""
        if visit.started:
            return "", []
        entries = entries_of(self.history, visit, self.tick.number)
        retested = {step.key for step in steps_of(visit) if isinstance(step, Test)}
        tests = [step for _, entry in entries for step in steps_of(entry) if isinstance(step, Test)]
        since = f", since tick {entries[0][0]}" if entries and entries[0][1].started else ""
        return since, [test for test in tests if test.key not in retested and visit.node.role(test.key) != "stop"]


def _is_halt(step: Step) -> bool:
    return isinstance(step, Note) and step.sort in ("halt", "cancel")


def step_lines(step: Step, depth: int, prefix: str = "") -> list[Line]:
    if isinstance(step, Test):
        head = Line(depth, (f"{prefix}{step.key}: ", "dim"), (step.text, "green" if step.passed else "red"))
        return [head, *(Line(depth + 1, (text, "dim")) for text in step.unfolded)]
    if isinstance(step, Scores):
        rows = step.leading(_ROWS_SHOWN)
        lines = [
            Line(depth, ("* " if row.rank == 1 else "- ", "dim"), (str(row), "" if row.eligible else "dim"))
            for row in rows
        ]
        hidden = len(step.rows) - len(rows)
        return [*lines, Line(depth, (f"- and {hidden} more", "dim"))] if hidden else lines
    return [Line(depth, (step.text, _STYLES.get(step.sort, "")))] if isinstance(step, Note) else []
