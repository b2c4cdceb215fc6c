"""What happened at one node in one tick, line by line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bt.explain.scores import LazyRow, Scores, held_by, rank
from bt.explain.values import named_values, unfolded, worked_out
from bt.language.definition import Node
from bt.lowering.events import (
    Attempt,
    Awaiting,
    Cancelled,
    Candidate,
    Gate,
    Held,
    Issued,
    Overruled,
    PassedOver,
    Ranked,
    Remark,
    Sent,
    Wrote,
)
from bt.plan import Command
from bt.replay.history import History
from bt.replay.tick import Halted, Reading, Tick, Visit, per_visit
from bt.text import apart, brief, calls

LOOK_BACK = 200
"""How many ticks back an explanation goes for the start of something."""


@dataclass(frozen=True)
class Test:
    """A condition or a gate, as it came out."""

    __test__ = False  # not one of pytest's

    node: str
    key: str
    text: str
    """`power (786) >= reserve (1750): no`."""
    passed: bool
    place: str
    values: dict[str, Any] = field(default_factory=dict)
    unfolded: list[str] = field(default_factory=list)
    """How each define in it was worked out."""

    def __str__(self) -> str:
        return f"{self.key}: {self.text}"


@dataclass(frozen=True)
class Note:
    sort: str
    """`value`, `write`, `command`, `message`, `cancel`, `halt` or `remark`."""
    text: str

    def __str__(self) -> str:
        return self.text


Step = Test | Scores | Note | Visit


@per_visit
def steps_of(visit: Visit) -> list[Step]:
    """The visit's steps in words, with its children's visits in their places."""
    steps: list[Step] = []
    table: Scores | None = None
    scored: dict[int, Reading] = {}
    for step in visit.steps:
        if isinstance(step, Candidate):
            if table is None:
                steps.append(table := Scores(visit.node.label, []))
            table.rows.append(row := LazyRow(step.label))
        elif isinstance(step, Ranked):
            if table:
                rank(table, step, scored)
            table, scored = None, {}
        elif isinstance(step, PassedOver | Held) and table:
            row.take(step)
        elif isinstance(step, Reading) and table and (role := visit.node.role(step.key)) != "bonus":
            if not (step.finished and role == "key"):
                row.take(step)
                if not step.is_test:
                    scored[len(table.rows) - 1] = step
        elif told := _told(visit.node, step):
            steps.append(told)
    return steps


def run_of(history: History, visit: Visit, tick: int) -> Iterator[tuple[int, Visit]]:
    """A visit and those that it carries on from, each with its tick, back to the start if the record reaches it."""
    yield tick, visit
    for number in reversed(range(max(history.ticks.start, tick - LOOK_BACK), tick)):
        # Of several visits in a tick, only the last can have been left running.
        before = None if visit.started else history.before(number + 1)
        earlier = [one for one in before.visits if one.node is visit.node] if before else []
        if not earlier:
            return
        yield number, (visit := earlier[-1])


def entries_of(history: History, visit: Visit, tick: int) -> list[tuple[int, Visit]]:
    """The visits in which the node and then its present attempt began, less the steps of attempts that are over."""
    entries: list[tuple[int, Visit]] = []
    for number, one in run_of(history, visit, tick):
        if one.fresh and not entries:
            entries.append((number, one.latest))
        elif one.started:
            first = next((position for position, step in enumerate(one.steps) if isinstance(step, Attempt)), None)
            entries.insert(0, (number, replace(one, steps=one.steps[:first])))
    return entries


def when(tick: int, now: float | None) -> str:
    """`tick 4`, with the game's time if that is something else."""
    return f"tick {tick}" if now in (None, tick) else f"tick {tick} (now {brief(now)})"


def doing(tick: Tick) -> str:
    return " > ".join(node.label for node in tick.doing)


def spoken(command: Command) -> str:
    return calls([(command.name, command.args)])[0]


def plan_in_words(issued: Sequence[Command], cancelled: Sequence[Command]) -> tuple[list[str], list[str]]:
    words = calls([(command.name, command.args) for command in (*issued, *cancelled)])
    return words[: len(issued)], words[len(issued) :]


def attempt_in_words(attempt: Attempt) -> str:
    return f"attempt {attempt.number}" + (f" of {brief(attempt.allowed)}" if attempt.allowed else "")


def answered(tick: Tick, before: Tick | None) -> list[tuple[str, str]]:
    """Each command that the game has just answered, in words where these two ticks know it, with the answer."""
    awaited = (awaiting.command for _, awaiting in tick.events(Awaiting))
    known = {one.id: one for one in (*(before.plan.commands if before else ()), *tick.plan.cancelled, *awaited)}
    return [(spoken(known[id]) if id in known else f"command {id}", result) for id, result in tick.results.items()]


def row_label(node: Node) -> str:
    """In an outline, where a node that a modifier holds would pass for a child."""
    return f"{node.held_by.key}: {node.label}" if node.held_by else node.label


def _told(node: Node, step: object) -> Step | None:
    match step:
        case Visit():
            return step
        case Reading(is_test=True):
            details = named_values(step), unfolded(step.term, step.values)
            return Test(node.label, step.key, worked_out(step), bool(step.value), str(step.term.place), *details)
        case Reading() if _worth_showing(node, step):
            return Note("value", f"{step.key}: {worked_out(step)}")
        case Gate(key, passed, text):
            return Test(node.label, key, text, passed, str(node.written.keys[key].place))
        case Wrote(home, key, old, new):
            was, now = apart(old, new)
            change = f"{now}, as before" if was == now else f"{was} -> {now}"
            return Note("write", f"writes {'team ' if home == 'team' else ''}{key}: {change}")
        case Issued(command):
            return Note("command", f"issues {spoken(command)}")
        case Sent(_, text):
            return Note("message", f"sends {text}")
        case Awaiting(command, result):
            answer = f"the game answered '{result}' to" if result else "carries on with"
            return Note("remark", f"{answer} {spoken(command)}")
        case Cancelled(command):
            return Note("cancel", f"cancels {spoken(command)}")
        case Halted(halted) if halted.parent is node or halted.name:
            return Note("halt", f"halts {halted.label}")
        case Held():
            return Note("remark", held_by(step))
        case Attempt():
            return Note("remark", attempt_in_words(step))
        case Overruled(succeeded, result):
            return Note("remark", f"{'succeeded' if succeeded else 'failed'}, but its result is '{result}'")
        case Remark(text):
            return Note("remark", text)
    return None


def _worth_showing(node: Node, reading: Reading) -> bool:
    """Values that another line shows anyway are left out."""
    term = reading.term.args[0] if reading.term.op == "fit" else reading.term
    part = node.owner(reading.key)
    if not reading.finished or (part.bindings and part is not node.kind):
        return True
    is_items = reading.key in part.fields and part.fields[reading.key].holds == "loop"
    is_speech = part.speaks and reading.term is dict(part.terms).get(part.key)
    return not (is_items or is_speech) and term.op not in ("literal", "name", "field")
