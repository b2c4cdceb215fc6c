"""A tick's commands, values and scores, with what has changed since the tick before."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from bt.explain.scores import Scores
from bt.explain.steps import answered, plan_in_words, spoken, steps_of
from bt.lowering.events import Awaiting, Sent
from bt.replay.tick import Tick, Visit
from bt.text import BRIEF_ITEMS, apart, as_name, counted

ITEMS_SHOWN = 200
_ABSENT = object()


@dataclass
class Value:
    now: Any
    before: Any

    @property
    def changed(self) -> bool:
        return bool(self.now != self.before)

    @property
    def size(self) -> int:
        return len(self.now) if isinstance(self.now, list | dict) else 0

    @property
    def has_records(self) -> bool:
        return isinstance(self.now, list) and any(isinstance(item, dict | list) for item in self.now)

    @property
    def words(self) -> tuple[str, str]:
        """What it is, and how it has changed."""
        is_long = self.has_records or (isinstance(self.now, dict) and self.size > BRIEF_ITEMS)
        text, before = (counted(self.size, "item"), "") if is_long else apart(self.now, self.before)
        return text, "new" if self.before is _ABSENT else f"was {before}" if self.changed and not self.size else ""

    @property
    def parts(self) -> "dict[Any, Value]":
        """The first `ITEMS_SHOWN`."""
        old = _parts(self.before)
        return {name: Value(one, old.get(name, _ABSENT)) for name, one in islice(_parts(self.now).items(), ITEMS_SHOWN)}


class CommandNews(NamedTuple):
    verb: str
    """`issues`, `awaits`, `cancels`, `rejected`, or the game's answer: `done` or `failed`."""
    text: str


def values_of(tick: Tick, before: Tick | None) -> dict[str, Value]:
    return {
        "Inputs": Value(tick.inputs, before.inputs if before else tick.inputs),
        "Memory": Value(tick.memory, before.memory if before else tick.memory_before),
        "Team memory": Value(tick.team, before.team if before else tick.team_before),
    }


def scores_in(tick: Tick) -> list[tuple[Visit, Scores]]:
    return [(visit, step) for visit in tick.visits for step in steps_of(visit) if isinstance(step, Scores)]


def sent_in(tick: Tick) -> list[str]:
    return [] if tick.error else [one.text for _, one in tick.events(Sent)]


def commands_in(tick: Tick, before: Tick | None, refused: Mapping[int, str]) -> Iterator[CommandNews]:
    """`refused` is why the runner turned commands down in this turn. The agent hears of it only at its next tick."""
    awaited = [awaiting.command for _, awaiting in tick.events(Awaiting)]
    for what, result in answered(tick, before):
        word, _, cause = result.partition(":")
        yield CommandNews(word, f"{cause.strip()}: {what}" if cause else what)
    issued, cancelled = plan_in_words(tick.plan.commands, tick.plan.cancelled)
    yield from (CommandNews("cancels", words) for words in cancelled)
    yield from (CommandNews("awaits", spoken(one)) for one in awaited if one.id not in tick.results)
    for command, words in zip(tick.plan.commands, issued, strict=True):
        yield CommandNews("issues", words)
        if command.id in refused:
            yield CommandNews("rejected", refused[command.id])


def _parts(value: Any) -> Mapping[Any, Any]:
    """A list's records go by their ids where they can, so that a change of order is not taken for a change."""
    if isinstance(value, list):
        by_id = {as_name(item["id"]): item for item in value if isinstance(item, dict) and "id" in item}
        return by_id if len(by_id) == len(value) else dict(enumerate(value))
    return value if isinstance(value, dict) else {}
