"""Replaying a recording's views through two trees, to see where they decide differently.

Both trees are played the same way, so what the replay cannot reproduce is never blamed on the edit.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from bt.errors import Error
from bt.explain.report import Report
from bt.explain.steps import Test
from bt.language.definition import Definition
from bt.plan import Command
from bt.recording import RecordedAgent
from bt.replay.survey import in_order_of_play
from bt.replay.tick import Tick
from bt.review.diffs.shadow_agents import Outcome, ShadowPair, ShadowSide
from bt.review.diffs.shadow_trees import ShadowTree
from bt.review.pictures.recorded_overlay import Playback
from bt.runtime.agent import Agent
from bt.text import BRIEF_ITEMS, apart, as_name


@dataclass
class Divergence:
    """How one agent's decisions change. `old` and `new` are of the first tick that differs."""

    agent: str
    tick: int
    now: float | None
    old: str
    new: str
    because: list[str]
    """The last test that came out differently, in each tree."""
    ticks: int = 0
    """How many differ in all."""


@dataclass
class Decisions:
    agents: int
    ticks: int = 0
    changed: list[Divergence] = field(default_factory=list)
    unfaithful: int = 0
    """The ticks in which the old tree did not issue what the recording has."""
    constants: list[str] = field(default_factory=list)
    """Those that the recorded game set from outside the files, and so are set in both trees."""
    left_out: int = 0
    """The ticks that could not be replayed. After them, an agent starts afresh in both trees."""
    caveat: str = ""


def compare_decisions(old: Definition, new: Definition, playback: Playback) -> Decisions:
    result = Decisions(len(playback.agents))
    trees = cache(lambda played: [ShadowTree(one, played) for one in (old, new)])
    sides: defaultdict[object, ShadowSide] = defaultdict(ShadowSide)
    pairs: dict[RecordedAgent, ShadowPair] = {}
    found: dict[RecordedAgent, Divergence] = {}
    last_counted: dict[RecordedAgent, int] = {}

    def compare(recorded: RecordedAgent, tick: Tick, outcomes: tuple[Outcome, Outcome], event: str = "") -> None:
        """Of the tick itself, or of the `event` beside it."""
        if not (differences := _differences(*outcomes)):
            return
        if recorded not in found:
            if event:
                doings, because = [event, event], []
            else:
                reports = [agent.report() for agent in pairs[recorded].agents]
                doings, because = [report.doing for report in reports], cause(*reports)
            before, after = _words(outcomes, differences, doings)
            found[recorded] = Divergence(recorded.name, tick.number, tick.now, before, after, because)
        if last_counted.get(recorded) != tick.number:
            last_counted[recorded] = tick.number
            found[recorded].ticks += 1

    for recorded, tick in in_order_of_play({agent: playback.ticks(agent, "plain") for agent in playback.agents}):
        if not (pair := pairs.get(recorded)) or pair.next_tick != tick.number:
            if pair:  # what it did in between is unknown
                pair.stop(Agent.close)
            pair = pairs[recorded] = ShadowPair(trees(tick.definition), sides[recorded.side or recorded], tick)
        elif pair.was_halted(tick):
            compare(recorded, tick, pair.stop(Agent.halt), "halted before this tick")
        was, now = pair.play(tick)
        if was.error and not tick.error:  # else both trees would fail alike, and seem to agree
            raise Error(
                f"tick {tick.number} of {recorded.name} cannot be replayed, since the old tree fails where the "
                f"recorded one did not: {was.error}. A recording holds only the declared inputs"
            )
        result.ticks += 1
        if was.plan.commands != tick.plan.commands:
            result.unfaithful += _orders(was.plan.commands) != _orders(tick.plan.commands)
        if was != now and tick.now is not None:  # without a time, the record has neither its inputs nor its results
            compare(recorded, tick, (was, now))
        if pair.next_tick == recorded.stops[-1]:
            if recorded.closed:
                compare(recorded, tick, pair.stop(Agent.close), "closed after this tick")
            del pairs[recorded]
    result.left_out, result.caveat = playback.survey.left_out, playback.survey.caveat
    result.changed = list(found.values())
    result.constants = sorted({name for tree in playback.trees for name in tree.overrides})
    return result


def _orders(commands: tuple[Command, ...]) -> list[tuple[str, dict[str, Any]]]:
    return [(command.name, command.args) for command in commands]


def _differences(old: Outcome, new: Outcome) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """None if the decisions are the same; else the memory in which they differ, if any, in each."""
    keys = [key for key in old.memory if key in new.memory and old.memory[key] != new.memory[key]]
    was, now = (
        (_orders(one.plan.commands), _orders(one.plan.cancelled), one.messages, one.error) for one in (old, new)
    )
    if was == now and not keys and old.team_writes == new.team_writes:
        return None
    before, after = ({key: one.memory[key] for key in keys} | one.team_writes for one in (old, new))
    return _unlike(before, after), _unlike(after, before)


def _unlike(values: dict[str, Any], others: dict[str, Any]) -> dict[str, Any]:
    """Those that the others lack. Of a table too long to show, only such entries."""
    found: dict[str, Any] = {}
    for name, value in values.items():
        other = others.get(name, ...)
        if type(value) is type(other) is dict and max(len(value), len(other)) > BRIEF_ITEMS:
            found |= {f"{name}[{as_name(key)}]": one for key, one in value.items() if other.get(key, ...) != one}
        elif value != other:
            found[name] = value
    return found


def _words(outcomes: tuple[Outcome, Outcome], memories: tuple[dict[str, Any], ...], doings: list[str]) -> list[str]:
    """What each did. Their values are put into words together, so that those which differ look different."""
    deeds = [list(_deeds(outcome, memory)) for outcome, memory in zip(outcomes, memories, strict=True)]
    texts = iter(apart(*(value for side in deeds for _, values, _ in side for value in values.values())))
    lines = []
    for outcome, side, doing in zip(outcomes, deeds, doings, strict=True):
        told = [head + ", ".join(key + next(texts) for key in values) + tail for head, values, tail in side]
        done = f"{doing}: {', '.join(told) or 'no new command'}"
        if outcome.error:  # where both fail alike, their clean-up is what differs
            done = "; ".join([f"error: {outcome.error}", *(told if outcomes[0].error == outcomes[1].error else ())])
        lines.append(done)
    return lines


def _deeds(outcome: Outcome, memory: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Each as its opening words, its values by what stands before them, and its closing words."""
    for verb, commands in (("cancels", outcome.plan.cancelled), ("issues", outcome.plan.commands)):
        for command in commands:
            yield f"{verb} {command.name}(", {f"{key}=": value for key, value in command.args.items()}, ")"
    for name, value in memory.items():
        yield name, {" = ": value}, ""
    for message in outcome.messages:
        fields = {f"{key}=": value for key, value in message.content.items() if key != "sender"}
        yield f"{message.channel} {message.subject}(", fields, f") to {as_name(message.to)}"


def cause(old: Report, new: Report) -> list[str]:
    """The last test that came out differently, as it was in each."""
    before: defaultdict[tuple[str, str], deque[Test]] = defaultdict(deque)
    for test in old.tests:
        before[test.node, test.key].append(test)
    found = []
    for now in new.tests:
        if (same := before[now.node, now.key]) and (was := same.popleft()).passed != now.passed:
            found = [f"{test.node}, {test}" for test in (was, now)]
    return found
