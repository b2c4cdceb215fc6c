import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from bt import plan
from bt.hints import fix, suggest
from bt.language.definition import CommandCall, Field, Flow
from bt.language.endings import FAILS_LATER, SUCCEEDS, SUCCEEDS_LATER, Ends
from bt.language.expressions.terms import Term
from bt.language.reader import NodeReader
from bt.language.schemas import copy_for_game, copy_texts
from bt.lowering.builder import Builder, Kind
from bt.lowering.code import FAILURE, RUNNING, SUCCESS, block, branch, lines
from bt.lowering.events import Awaiting, Cancelled, Issued
from bt.lowering.prover import Formula, Prover
from bt.lowering.shapes import Shape, Slot


class Command(Kind):
    """Adds a command to the plan, once, and succeeds.

    ```yaml
    command: move
    with: {x: 3, y: 4}
    until: done
    ```

    With `until` it runs until that holds, first tested on the next tick; it fails if the game answers
    `failed`, and is cancelled if halted before any answer. In `until`, `done` is true once the game has answered
    `done`.
    """

    flow: Flow = "instant"
    issues = True
    fields = {
        "command": Field("text", "The command's name.", names="commands"),
        "with": Field("expressions", "Its arguments."),
        "until": Field("expression", "Keep running until this holds.", role="stop", edits="live"),
    }

    def read(self, node: NodeReader) -> None:
        self.name = node.text(self.key)
        declared = node.declarations.commands
        if not self.name:
            node.problem(self.key, "the command needs a name")
        elif declared and self.name not in declared:
            node.problem(self.key, f"unknown command '{self.name}'", suggest(self.name, declared))
        elif not declared and (hint := _name_hint(self.name)):
            node.warn("command-name", node.values[self.key], f"all of '{self.name}' is the command's name", hint)
        parameters = declared.get(self.name)
        optional = [name for name, kind in (parameters or {}).items() if kind.optional]
        self.arguments = node.arguments(f"the command '{self.name}'", parameters, optional)
        self.command = CommandCall(self.name, self.arguments)
        self.until = node.condition("until", awaiting=True) if "until" in node.values else None
        if self.until:
            self.flow, self.loses_work = "other", True

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        values = {f"value{n}": term for n, term in enumerate(self.arguments.values())}
        arguments = "{" + ", ".join(map("{}: {}".format, map(b.constant, self.arguments), values)) + "}"
        command = b.call(plan.Command, b.constant(self.name), arguments, "id")
        issue = lines(
            *(f"{value} = {_for_game(b, term)}" for value, term in values.items()),
            b.decide(*(b.gist(value, term.type) for value, term in values.items())),
            "$agent.last_command = id = $agent.last_command + 1",
        )
        noted = b.note(Issued, "$issued[-1]")
        if not self.until:
            return b.leaf(lines(issue, f"$issued.append({command})", noted, f"r = {SUCCESS}"))
        awaited, until = b.slot("awaited", holds=plan.Command), b.test(self.until)
        done = b.slot("done") if any(term.op == "done" for term in self.until.walk()) else None
        finished, halt = self.cancelling(b, awaited)
        resets = finished and f"{finished} = -1", done and f"{done} = False"
        failed = b.call(partial(_take_answer, awaited, finished, done), "$s", "$results")
        answered = f"{awaited}.id in $results"
        # A picked item or an order is only brought up to date on the way down to this node.
        stale = any(term.op == "name" and term.value.home == "node" for term in self.until.walk())
        ended = "True" if stale or self.until.draws else f"$results and {answered} or {b.unseen(self.until)}"
        return b.leaf(
            start=lines(issue, f"{awaited} = {command}\n$issued.append({awaited})", noted, *resets, f"r = {RUNNING}"),
            resume=lines(
                b.note(Awaiting, awaited, f"$results and $results.get({awaited}.id)"),
                f"r = {FAILURE} if $results and {failed} else {SUCCESS} if {until} else {RUNNING}",
            ),
            halt=halt,
            running=awaited,
            answered=answered,
            ended=lambda deadline: ended,
        )

    def possible_ends(self, *inner: Ends) -> Ends:
        return {SUCCEEDS_LATER, FAILS_LATER} if self.until else {SUCCEEDS}

    def proof_rule(self, p: Prover) -> Formula:
        return p.awaiting(self.until) if self.until else SUCCESS

    def cancelling(self, b: Builder, awaited: Slot) -> tuple[Slot | None, str]:
        """The slot for the id of a command that the game has said is done, and code for a halt."""
        answered = b.slot("answered", -1, holds=plan.AnsweredId)
        halt = lines(
            "answer = $agent.results and $agent.results.get(held.id)",
            branch(
                f"not (answer or held.id == {answered}) or held in $issued",
                withdrawal(b),
                block("if answer", b.note(Awaiting, "held", "answer")),
            ),
        )
        return answered, halt


def _take_answer(
    awaited: Slot, finished: Slot | None, done: Slot | None, progress: list[Any], results: dict[int, str]
) -> bool:
    """Whether the game says that the command has failed."""
    if (answer := results.get(id := progress[awaited.index].id)) != "done":
        return bool(answer)
    if finished:
        progress[finished.index] = id
    if done:
        progress[done.index] = True
    return False


def _name_hint(name: str) -> str:
    """For a name that holds more than a name. A `//` after a space has a warning of its own."""
    name = re.split(r"\s/[/*]", name)[0].strip()
    if not (found := re.match(r"(.*?)(?:[\s(\[{,;=&|+]|//|->|\.$)", name)):
        return ""
    if (rest := name.removeprefix(found[1])) in ("()", ".", ",", ";"):
        return fix(f"leave out the '{rest}'", name, found[1])
    if re.match(r"\s*(?:[,;&|+]|->|and\b|then\b)", name[found.end(1) :]):
        return "give each its own '- command:' under 'sequence:'"
    return f"write  command: {found[1]}  and under it  with: {{name: value}}; or declare this name under 'commands'"


def withdrawal(b: Builder) -> str:
    """Code that cancels the command in `held`."""
    return lines(b.call(plan.cancel, "held", "$issued", "$cancelled"), b.note(Cancelled, "held"))


def table_for_game(b: Builder, arguments: Mapping[str, Term]) -> str:
    """Code for a dict of arguments."""
    return "{" + ", ".join(f"{b.constant(name)}: {_for_game(b, term)}" for name, term in arguments.items()) + "}"


def _for_game(b: Builder, term: Term) -> str:
    """Lists and tables are copied, since the game may change what it is given."""
    copy = copy_texts if term.type.is_texts else copy_for_game
    return b.value(term) if term.type.scalar else b.call(copy, b.value(term))
