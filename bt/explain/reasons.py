"""Finding, in a tick, the reasons for what became of one node."""

from collections import defaultdict
from dataclasses import dataclass, field

from py_trees.common import Status

from bt.errors import Place
from bt.explain.steps import Scores, entry_of, spoken, steps_of
from bt.explain.values import deciding, unfolded, verdict
from bt.language.definition import Node
from bt.lowering.events import Awaiting, Cancelled, Gate, Issued, Remark
from bt.plan import Command
from bt.record.history import History
from bt.record.tick import Halted, Reading, Tick, Visit

_ROWS_SHOWN = 8
_OPTIONS_SHOWN = 6
_LOOK_AHEAD = 3


@dataclass
class Reason:
    text: str
    place: str = ""
    source: str = ""
    """The line at that place."""
    details: list[str] = field(default_factory=list)
    """Defines unfolded, or a table of scores."""


def _reason(text: str, place: Place | None = None, details: list[str] | None = None) -> Reason:
    where = (f"{place.file}:{place.line}", place.source_line.strip()[:120]) if place else ("", "")
    return Reason(text[0].upper() + text[1:], *where, details or [])


def _called(node: Node) -> str:
    """A node in a sentence; one without a name is known by its line."""
    return f"'{node.label}'" if node.name else f"'{node.label}' (line {node.place.line})"


def _best_known(visit: Visit) -> Node:
    """The visit's node or, if that has no name, the first named one among those that settled it."""
    inner: Visit | None = visit
    while inner and not inner.node.name:
        inner = next((child for child in reversed(inner.children) if child.status is visit.status), None)
    return (inner or visit).node


class Inquiry:
    def __init__(self, history: History, tick: Tick) -> None:
        self.history, self.tick = history, tick
        self.visits: defaultdict[Node, list[Visit]] = defaultdict(list)
        for visit in tick.visits:
            self.visits[visit.node].append(visit)
        self.halters = {halted.node: visit for visit, halted in tick.events(Halted)}

    def about(self, node: Node) -> tuple[str, list[Reason]]:
        """The outcome in a word, and the reasons."""
        name, visits = _called(node), self.visits[node]
        if self.tick.error:
            return "error", [
                _reason(f"{name} came to nothing, because the tick went wrong: {self.tick.error}")
            ]
        if node in self.halters and self.tick.statuses[node] is Status.INVALID:
            return "interrupted", self._interrupted(node)
        if not visits:
            return "unreached", self._unreached(node)
        # In a loop, a turn that got somewhere says more than the last one.
        visit = next((one for one in reversed(visits) if one.status is not Status.FAILURE), visits[-1])
        outcome, reasons = self._ran(visit) if visit.status is not Status.FAILURE else self._failed(visit)
        if len(visits) > 1:
            failures = sum(one.status is Status.FAILURE for one in visits)
            reasons.append(
                _reason(f"It was tried {len(visits)} times in this tick, and failed {failures} of them.")
            )
        return outcome, reasons

    def _ran(self, visit: Visit) -> tuple[str, list[Reason]]:
        node, running = visit.node, visit.status is Status.RUNNING
        entry = entry_of(self.history, node, self.tick.number)
        since = f", as it has been since tick {entry[0]}" if entry else ", as it was before"
        if running:
            state = "started, and is running" if visit.started else f"is running{since}"
        else:
            state = "ran and succeeded" if visit.started else "finished, and succeeded"
        reasons = [_reason(f"{_called(node)} {state}.", node.place)]
        if _refusal(visit):
            reasons += self._cause(visit, "inside, it failed")
        for above in _lineage(visit):
            reasons += self._passed(above)
        reasons += [
            _reason(f"It {'has ' * running}{one.text}.") for one in visit.of(Remark) if "waited" in one.text
        ]
        for _, awaiting in visit.within(Awaiting):
            state = (
                f"The game answered '{awaiting.result}' to" if awaiting.result else "It is carrying on with"
            )
            reasons.append(_reason(f"{state} {spoken(awaiting.command)}."))
        reasons += [self._fate(issued.command) for _, issued in list(visit.within(Issued))[:_ROWS_SHOWN]]
        return ("running" if running else "succeeded"), reasons

    def _passed(self, visit: Visit) -> list[Reason]:
        """What let the tick through this node."""
        node, reasons = visit.node, []
        entry = None if visit.started else entry_of(self.history, node, self.tick.number)
        tests = {_key(step): ("", step) for step in visit.steps if _is_test(step) and _held(step)}
        for step in entry[1].steps if entry else ():
            if entry and _is_test(step) and _held(step):
                tests.setdefault(_key(step), (f"at tick {entry[0]}, ", step))
        for when, step in tests.values():
            if isinstance(step, Reading):
                text = (
                    f"{when}{_called(node)} passed its '{step.key}': {verdict(step.term, step.values, True)}."
                )
                reasons.append(_reason(text, step.term.place, unfolded(step.term, step.values)))
            elif isinstance(step, Gate):
                text = f"{when}{_called(node)} passed its '{step.key}': {step.text}."
                reasons.append(
                    _reason(text, node.written.keys[step.key].place, _table(visit) * (step.key == "pick"))
                )
        if node.kind.key != "pick" and (table := _table(visit)):
            reasons.append(_reason(f"{_called(node)} tried its options in this order:", None, table))
        return reasons

    def _fate(self, command: Command) -> Reason:
        if command not in self.tick.plan.commands:
            return _reason(
                f"It issued {spoken(command)}, but was halted in the same tick, so the game never got it."
            )
        for later in self.history.replay(self.tick.number + 1, self.tick.number + 1 + _LOOK_AHEAD):
            if (result := later.results.get(command.id, "done")) != "done":
                return _reason(
                    f"It issued {spoken(command)}, but by tick {later.number} {_rejection(result)}."
                )
        return _reason(f"It issued {spoken(command)}.")

    def _failed(self, visit: Visit) -> tuple[str, list[Reason]]:
        name = _called(visit.node)
        if _refusal(visit) and not visit.children and not visit.of(Awaiting):
            if not visit.started:
                return "interrupted", self._cause(visit, f"{name} was interrupted")
            if _key(_refusal(visit)) != visit.node.kind.key:
                return "refused", self._cause(visit, f"{name} did not run")
        reasons = self._cause(visit, f"{name} failed")
        issued = [
            spoken(one.command) for _, one in visit.within(Issued) if one.command in self.tick.plan.commands
        ]
        return "failed", reasons + [_reason(f"What it had issued stands: {', '.join(issued)}.")] * bool(
            issued
        )

    def _cause(self, visit: Visit, lead: str, room: int = 3) -> list[Reason]:
        """Why a visit failed, in sentences of which the first starts with `lead`."""
        node, refusal = visit.node, _refusal(visit)
        if isinstance(refusal, Reading):
            clauses = deciding(refusal.term, refusal.values)
            false = "; ".join(verdict(clause, refusal.values, False) for clause in clauses)
            details = [line for clause in clauses for line in unfolded(clause, refusal.values)]
            return [
                _reason(f"{lead}, because its '{refusal.key}' was false: {false}.", clauses[0].place, details)
            ]
        if isinstance(refusal, Gate):
            text = f"{lead}, because of its '{refusal.key}': {refusal.text}."
            return [_reason(text, node.written.keys[refusal.key].place, _table(visit))]
        for awaiting in visit.of(Awaiting):
            if awaiting.result not in (None, "done"):
                return [
                    _reason(
                        f"{lead}: it had ordered {spoken(awaiting.command)}, and {_rejection(awaiting.result)}.",
                        node.place,
                    )
                ]
        failed = [child for child in visit.children if child.status is Status.FAILURE]
        if changed := [one.text for one in visit.of(Remark) if one.text.startswith("succeeded")]:
            return [_reason(f"{lead}: it {changed[-1]}.", node.place)]
        if not failed:
            return [_reason(f"{lead}: {node.line(node.kind.key)} gave a failure.", node.place)]
        every = len(failed) > 1 and len(failed) == len(visit.children)
        if not every and not failed[-1].node.name:
            return self._cause(
                failed[-1], f"{lead} at {_called(failed[-1].node)}" if not failed[-1].children else lead, room
            )
        summary = f"all {len(failed)} of its options did" if every else f"{_called(failed[-1].node)} did"
        reasons = [_reason(f"{lead}, because {summary}.", node.place)]
        for child in (failed[:_OPTIONS_SHOWN] if every else failed[-1:]) if room else ():
            reasons += self._cause(child, f"{_called(child.node)} failed", room - every)
        return reasons

    def _interrupted(self, node: Node) -> list[Reason]:
        halter, lead = self.halters[node], f"{_called(node)} was interrupted"
        if _refusal(halter):
            reasons = self._cause(halter, f"{lead} when {_called(halter.node)} stopped")
        else:
            rivals = [child for child in halter.children if child.node not in node.path]
            settled = [one for one in rivals if one.status is not Status.RUNNING]
            rival = (settled if halter.node.kind.key == "parallel" else rivals)[-1]
            verb = {Status.RUNNING: "took over", Status.SUCCESS: "succeeded", Status.FAILURE: "failed"}[
                rival.status
            ]
            reasons = [
                _reason(
                    f"{lead} by {_called(_best_known(rival))}, which {verb}.",
                    rival.node.place,
                    _table(halter),
                )
            ]
            reasons += self._cause(rival, "it failed") if verb == "failed" else self._winning(rival)
        cancelled = [
            spoken(one.command) for one in halter.of(Cancelled) if one.command in self.tick.plan.cancelled
        ]
        return reasons + [_reason(f"That cancelled {', '.join(cancelled)}.")] * bool(cancelled)

    def _winning(self, visit: Visit) -> list[Reason]:
        winner = self.visits[_best_known(visit)][-1]
        return [
            reason for step in _lineage(winner) if visit in _lineage(step) for reason in self._passed(step)
        ]

    def _unreached(self, node: Node) -> list[Reason]:
        branch = next(one for one in node.path if not self.visits[one])
        assert branch.parent
        above, lead = self.visits[branch.parent][-1], f"{_called(node)} was never reached"
        owner, last = _called(above.node), above.children[-1] if above.children else None
        beaten = _called(next((one for one in node.path[len(branch.path) - 1 :] if one.name), branch))
        if _refusal(above) and not last:
            return self._cause(above, f"{lead}: {owner} {'did not run' if above.started else 'stopped'}")
        if ended := [step for step in above.of(Reading) if step.key == "until" and step.value]:
            text = f"{lead}, because {owner} ended early: {verdict(ended[0].term, ended[0].values, True)}."
            return [_reason(text, ended[0].term.place, unfolded(ended[0].term, ended[0].values))]
        if not last:
            return [_reason(f"{lead}, because {owner} had nothing to go through.", above.node.place)]
        rival, kind = _called(_best_known(last)), above.node.kind.key
        if kind in ("utility", "random") or _table(above):
            entry = entry_of(self.history, above.node, self.tick.number)
            table = _table(above) or (_table(entry[1]) if entry else [])
            how = (
                "the draw went to"
                if kind == "random"
                else f"{beaten} was outscored by"
                if beaten != _called(node)
                else "it was outscored by"
            )
            return [_reason(f"{lead}: {how} {rival}.", above.node.place, table)]
        if above.node.children.index(branch) < above.node.children.index(last.node) or kind == "parallel":
            text = f"{_called(node)} was not run again: {owner} is past {beaten}, and resumed at {rival}."
            return [_reason(text, above.node.place)]
        if last.status is Status.FAILURE:
            return self._cause(last, f"{lead}: the earlier step {_called(last.node)} failed")
        if kind == "selector":
            than = f" than {beaten}" * (beaten != _called(node))
            state = "is running" if last.status is Status.RUNNING else "succeeded"
            return [
                _reason(f"{lead}, because a higher rung{than} won: {rival} {state}.", last.node.place),
                *self._winning(last),
            ]
        return [_reason(f"{lead}, because the earlier step {rival} is still running.", last.node.place)]


def _lineage(visit: Visit) -> list[Visit]:
    return [*_lineage(visit.parent), visit] if visit.parent else [visit]


def _is_test(step: object) -> bool:
    """Whether it is a test that lets a node run; `where` and `until` steer one that already does."""
    return isinstance(step, Gate) or (
        isinstance(step, Reading) and step.is_test and step.key not in ("where", "until")
    )


def _held(step: object) -> bool:
    return step.passed if isinstance(step, Gate) else bool(isinstance(step, Reading) and step.value)


def _key(step: object) -> str:
    return step.key if isinstance(step, Gate | Reading) else ""


def _refusal(visit: Visit) -> object:
    return next((step for step in visit.steps if _is_test(step) and not _held(step)), None)


def _rejection(result: str | None) -> str:
    reason = (result or "").partition(":")[2].strip()
    return f"the game rejected it: {reason}" if reason else "the game answered 'failed'"


def _table(visit: Visit) -> list[str]:
    for step in steps_of(visit):
        if isinstance(step, Scores):
            rows = step.leading(_ROWS_SHOWN)
            more = [f"and {len(step.rows) - len(rows)} more"] * (len(rows) < len(step.rows))
            return [f"{row.rank}. {row}" if row.rank else f"-  {row}" for row in rows] + more
    return []
