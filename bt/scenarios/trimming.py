"""Leaving out of recorded ticks the items that did not matter. Which those are is found by trying."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any, TypeVar

from bt.explain.reasons.context import held, tests
from bt.explain.reasons.tables import scores_of
from bt.replay.tick import Tick
from bt.scenarios.running import Runner
from bt.scenarios.suite import Key, Step

K = TypeVar("K")
T = TypeVar("T")

_SHORT = 20
"""So many plain values fit on a line or two, and are left as they are."""
_SAMPLES = 10
_MOST_TICKS = 5_000
_ITEMS_A_TICK = 100
"""So many take about as long to try as a tick does."""


def fewest(items: Sequence[T], will_do: Callable[[list[T]], bool]) -> list[T]:
    """Drop runs of items, halving their length, for as long as the rest will do."""
    kept, size = list(items), len(items)
    while size:
        for start in reversed(range(0, len(kept), size)):
            if will_do(others := kept[:start] + kept[start + size :]):
                kept = others
        size //= 2
    return kept


def trimmed(ticks: list[Tick], runner: Runner) -> list[Tick]:
    """The runner's one scenario plays these ticks. It must go on passing, and for the same reasons."""
    trials = _Trials(runner, [dict(tick.inputs) for tick in ticks])
    for name in dict.fromkeys(name for step in trials.steps for name, *_ in _memory(step)):
        if keys := _idle_entries(trials, str(name)):
            ticks = [_tick_without(tick, str(name), keys) for tick in ticks]
    trials.budget = _MOST_TICKS
    _trim_inputs(trials)
    # The new visits meet only the claims on items that are left.
    steps = zip(ticks, trials.steps, trials.ticks, strict=True)
    return [replace(tick, inputs=step.inputs, visits=played.visits) for tick, step, played in steps]


class _Trials:
    """The shortest steps that have done so far."""

    def __init__(self, runner: Runner, views: list[dict[str, Any]]) -> None:
        self._runner, [self._scenario], self.budget = runner, runner.suite.scenarios, _MOST_TICKS
        self.steps = [replace(step, inputs=view) for step, view in zip(self._scenario.steps, views, strict=True)]
        self.ticks: list[Tick] = []
        runner.run(self._scenario, self.ticks.append)
        self._wanted = _reasons(self.ticks[-1])

    def accept(self, steps: list[Step]) -> bool:
        values = (one for step in steps for one in (*step.inputs.values(), *_memory(step).values()))
        self.budget -= len(steps) + sum(len(one) for one in values if isinstance(one, list | dict)) // _ITEMS_A_TICK
        ticks: list[Tick] = []
        passed = self._runner.run(replace(self._scenario, steps=steps), ticks.append).passed
        if same := passed and _reasons(ticks[-1]) == self._wanted:
            self.steps, self.ticks = steps, ticks
        return same

    def fewest(self, items: Sequence[T], steps_with: Callable[[list[T]], list[Step]]) -> list[T]:
        def will_do(some: list[T]) -> bool:
            return self.budget >= 0 and self.accept(steps_with(some))

        # Where the whole list matters, as when it is counted, each further try would be in vain.
        samples = range(0, len(items), len(items) // _SAMPLES) if len(items) > _SHORT else ()
        if samples and not any(will_do([*items[:at], *items[at + 1 :]]) for at in samples):
            return list(items)
        return fewest(items, will_do)


def _trim_inputs(trials: _Trials) -> None:
    def given(index: int, name: str, form: Callable[[Any], Any], items: Any) -> list[Step]:
        steps = trials.steps[:]
        steps[index] = replace(steps[index], inputs=steps[index].inputs | {name: form(items)})
        return steps

    for index in reversed(range(len(trials.steps))):
        for name, value in trials.steps[index].inputs.items():
            if not isinstance(value, list | dict) or trials.budget < 0:
                continue
            # An earlier tick that can do with a later one's items spares writing them twice.
            later = [step.inputs[name] for step in trials.steps[index + 1 : index + 2]]
            if later and trials.accept(given(index, name, itemgetter(0), later)):
                continue
            parts = value.values() if isinstance(value, dict) else value
            if len(value) > _SHORT or any(isinstance(part, list | dict) for part in parts):
                items = list(value.items()) if isinstance(value, dict) else value
                trials.fewest(items, partial(given, index, name, type(value)))


def _idle_entries(trials: _Trials, name: str) -> set[Any]:
    """Of a long table or list in memory, the keys that no tick needs."""
    if len(keys := [*{key: None for step in trials.steps for key in _keys(_memory(step).get((name,)))}]) <= _SHORT:
        return set()
    kept = trials.fewest(keys, lambda some: [_step_without(step, name, {*keys} - {*some}) for step in trials.steps])
    return {*keys} - {*kept}


def _memory(step: Step) -> dict[Key, Any]:
    return step.blackboard | step.team


def _keys(value: Any) -> list[Any]:
    """An item of a list is its own key, so that it is found again after the list has grown."""
    return [*value] if isinstance(value, dict) else [*map(repr, value)] if isinstance(value, list) else []


def _without(values: dict[K, Any], name: K, keys: set[Any]) -> dict[K, Any]:
    if isinstance(value := values.get(name), dict):
        return values | {name: {key: item for key, item in value.items() if key not in keys}}
    return values | {name: [item for item in value if repr(item) not in keys]} if isinstance(value, list) else values


def _step_without(step: Step, name: str, keys: set[Any]) -> Step:
    at: Key = (name,)
    expect = [one._replace(value=_without({one.key: one.value}, at, keys)[one.key]) for one in step.expect]
    blackboard, team = (_without(values, at, keys) for values in (step.blackboard, step.team))
    return replace(step, blackboard=blackboard, team=team, expect=expect)


def _tick_without(tick: Tick, name: str, keys: set[Any]) -> Tick:
    memories = tick.memory_before, tick.memory, tick.team_before, tick.team
    before, after, found, left = (_without(values, name, keys) for values in memories)
    return replace(tick, memory_before=before, memory=after, team_found=found, team_left=left)


def _reasons(tick: Tick) -> list[object]:
    """How each node and test came out, and the head of each table: the winner, a rival, and one ruled out."""
    found: list[object] = []
    for visit in tick.visits:
        scores = scores_of(visit)
        rows = [(row.eligible, row.score) for row in scores.leading(3, ruled_out=1)] if scores else []
        found.append((visit.node, visit.status, list(map(held, tests(visit))), rows))
    return found
