"""Why a node ran."""

from dataclasses import replace

from py_trees.common import Status

from bt.explain.reasons.context import (
    TickContext,
    best_known,
    has_failed,
    held,
    on_entry,
    path_to,
    progress,
    refusal,
    tests,
)
from bt.explain.reasons.failed import cause
from bt.explain.reasons.rungs import passed_over
from bt.explain.reasons.tables import table
from bt.explain.reasons.words import NodeResult, Reason, because, called, override, place_of, rejection, sentence, some
from bt.explain.steps import attempt_in_words, spoken
from bt.lowering.events import Again, Attempt, Awaiting, Gate, Issued, Sent, Wrote
from bt.replay.tick import Reading, Visit
from bt.text import apart

_COMMANDS_SHOWN = 4
_INSIDE_SHOWN = 8


def ran(context: TickContext, visit: Visit) -> tuple[NodeResult, list[Reason]]:
    node = visit.node
    reasons = [sentence(f"{called(node)} {state(context, visit)}", node.place)]
    if visit.status is Status.FAILURE:
        line, place = override(node)
        reasons.append(sentence(f"that counts as a failure, because of its '{line}'", place))
    if (attempts := visit.of(Attempt)) and (entry := context.entry(visit)) and not entry[1].started:
        reasons.append(sentence(f"{attempt_in_words(attempts[-1])} began at tick {entry[0]}"))
    if any(not again.succeeded for again in visit.latest.of(Again)):
        reasons += cause(visit, "it will try again: this attempt failed")
    elif failures := [again for again in visit.of(Again) if not again.succeeded]:
        earlier = replace(visit, steps=visit.steps[: visit.steps.index(failures[0])])
        reasons += cause(earlier, "it tried again at once: the attempt before failed")
    reasons += passed_over(context, visit)
    for step in path_to(visit):
        if step.node.held_by and (owner := step.node.parent):
            how = "was halted" if owner in context.halters else "ended"
            reasons.append(sentence(f"{called(owner)} {how}, so its '{step.node.held_by.key}' ran", owner.place))
        if step.parent and step.parent.node.kind.loops and (item := context.item_of(step)):
            reasons.append(sentence(f"{called(step.parent.node)} had come to {item.text}", step.parent.node.place))
        reasons += entry_reasons(context, step, in_full=step in (visit, visit.parent))
    if node.subtree:
        reasons += inside(context, visit)
    return "running" if visit.status is Status.RUNNING else "succeeded", reasons + _effects(context, visit)


def state(context: TickContext, visit: Visit) -> str:
    if isinstance(gate := refusal(visit), Gate) and (phrase := visit.node.owner(gate.key).phrases.skipped):
        return phrase.format(key=gate.key, text=gate.text)
    if visit.status is not Status.RUNNING:
        return "ran and succeeded" if visit.started else "finished, and succeeded"
    if visit.started:
        return "started, and is running"
    number, start = context.start(visit)
    return f"has been running since {'' if start.started else 'before '}tick {number}"


def entry_reasons(context: TickContext, visit: Visit, *, in_full: bool = False) -> list[Reason]:
    """What let the node run. Most tests are made on entry only, and so may lie some ticks back."""
    found: dict[tuple[str, object], Reason] = {}
    for number, one in [*context.entries(visit), (context.tick.number, visit)]:
        lead = called(visit.node) if one is visit else f"at tick {number}, {called(visit.node)}"
        for tester, test in _tests_passed(one):
            phrases = one.node.owner(test.key).phrases
            if isinstance(test, Reading):
                found[test.key, test.term] = because(f"{lead} passed its '{test.key}':", tester, test)
            elif on_entry(one, test) or phrases.restarted:  # what it said may have changed since
                words = phrases.passed.format(key=test.key, text=test.text)
                rows = table(one) if in_full and test.key == one.node.kind.key else ()
                found[test.key, None] = sentence(f"{lead} {words}", place_of(one.node, test.key), rows)
        if in_full and visit.node.kind.flow == "ranked" and (rows := table(one)):
            found["order", None] = sentence(f"{lead} put its options in this order:", None, rows)
    return list(found.values())


def _tests_passed(visit: Visit) -> list[tuple[Visit, Reading | Gate]]:
    """Its own and, in a sequence, those of the `check` steps that guard the rest."""
    found = [] if refusal(visit) else [(visit, test) for test in tests(visit) if held(test)]
    if visit.node.kind.flow == "steps":
        guards = [one for one in visit.children if one.node.kind.flow == "test" and not refusal(one)]
        found += [(guard, test) for guard in guards for test in tests(guard)[-1:]]
    return [(tester, test) for tester, test in found if isinstance(test, Gate) or test.term.op != "literal"]


def inside(context: TickContext, visit: Visit) -> list[Reason]:
    """What was tested and chosen in a subtree on the way to its outcome; for a failure, only what was chosen."""
    failed, reasons = has_failed(visit), list[Reason]()
    waiting = visit.children[::-1]
    while waiting and len(reasons) < _INSIDE_SHOWN:
        if has_failed(one := waiting.pop()) is failed and not refusal(one):
            if one.node.kind.flow == "gate" or (not failed and one.node.kind.flow != "test"):
                reasons += entry_reasons(context, one, in_full=True)
            waiting += one.children[::-1]
    return reasons


def _effects(context: TickContext, visit: Visit) -> list[Reason]:
    waiting = [visit, *(inner for _, inner in visit.within(Visit) if inner.status is Status.RUNNING)]
    reasons = [sentence(f"it has {words}") for one in waiting for words in progress(one)]
    if writes := [f"{one.key} to {apart(one.old, one.new)[1]}" for one in visit.of(Wrote)]:
        reasons.append(sentence(f"it set {some(writes)}"))
    if messages := [sent.text for _, sent in visit.within(Sent)]:
        reasons.append(sentence(f"it sent {some(messages)}"))
    for waiter, awaiting in list(visit.within(Awaiting))[:_COMMANDS_SHOWN]:
        if awaiting.result and awaiting.result != "done":
            if waiter is not visit:
                words = rejection(awaiting.command, awaiting.result)
                reasons.append(sentence(f"inside it, {words}", place_of(waiter.node, waiter.node.kind.key)))
        elif until := next((one for one in waiter.of(Reading) if waiter.node.role(one.key) == "stop"), None):
            verb = "is through with" if until.value else "is carrying on with"
            reasons.append(because(f"it {verb} {spoken(awaiting.command)}, because", waiter, until))
    accepted = []
    for _, issued in visit.within(Issued):
        command = issued.command
        if command not in context.tick.plan.commands:
            reasons.append(sentence(f"it was halted as it issued {spoken(command)}, so the game never got that"))
        elif result := context.refusal_to_come(command):
            reasons.append(sentence(f"it issued a command, but {rejection(command, result)}"))
        else:
            accepted.append(spoken(command))
    return reasons[: 2 * _COMMANDS_SHOWN] + ([sentence(f"it issued {some(accepted)}")] if accepted else [])


def winning(context: TickContext, visit: Visit) -> list[Reason]:
    """What let a rival run, from its own node down to the one by which it is known."""
    steps = path_to(best_known(visit))
    return [reason for step in steps[steps.index(visit) :] for reason in entry_reasons(context, step)]
