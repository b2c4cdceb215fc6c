"""Leaving out of recorded ticks the items that did not matter. Which those are is found by trying."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from bt.explain.reasons.context import held, tests
from bt.explain.reasons.tables import scores_of
from bt.replay.tick import Tick
from bt.scenarios.running import Runner

T = TypeVar("T")

_SHORT = 20
"""So many plain values fit on a line or two, and are left as they are."""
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
    [scenario], views, budget = runner.suite.scenarios, [dict(tick.inputs) for tick in ticks], _MOST_TICKS
    runner.run(scenario)
    wanted = _reasons(runner.last_tick)

    def accept(index: int, name: str, value: Any) -> bool:
        nonlocal budget
        if budget < 0:
            return False
        trial = [view | {name: value} if number == index else view for number, view in enumerate(views)]
        items = sum(len(one) for view in trial for one in view.values() if isinstance(one, list | dict))
        budget -= len(trial) + items // _ITEMS_A_TICK
        steps = [replace(step, inputs=view) for step, view in zip(scenario.steps, trial, strict=True)]
        if same := runner.run(replace(scenario, steps=steps)).passed and _reasons(runner.last_tick) == wanted:
            views[:] = trial
        return same

    def accept_part(index: int, name: str, form: type, items: list[Any]) -> bool:
        return accept(index, name, form(items))

    for index in reversed(range(len(ticks))):
        for name, value in views[index].items():
            if not isinstance(value, list | dict):
                continue
            # An earlier tick that can do with a later one's items spares writing them twice.
            if index < len(ticks) - 1 and accept(index, name, views[index + 1][name]):
                continue
            parts = value.values() if isinstance(value, dict) else value
            if len(value) > _SHORT or any(isinstance(part, list | dict) for part in parts):
                form = dict if isinstance(value, dict) else list
                items = list(value.items()) if isinstance(value, dict) else value
                fewest(items, partial(accept_part, index, name, form))
    return [replace(tick, inputs=view) for tick, view in zip(ticks, views, strict=True)]


def _reasons(tick: Tick | None) -> list[object]:
    """How each node and test came out, and the head of each table: the winner, a rival, and one ruled out."""
    found: list[object] = []
    for visit in tick.visits if tick else ():
        scores = scores_of(visit)
        rows = [(row.eligible, row.score) for row in scores.leading(3, ruled_out=1)] if scores else []
        found.append((visit.node, visit.status, list(map(held, tests(visit))), rows))
    return found
