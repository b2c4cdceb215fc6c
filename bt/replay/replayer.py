"""Rebuilding ticks from a page."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

import msgspec
from py_trees.common import Status

from bt.engines.fused import fuse
from bt.engines.inputs import Inputs
from bt.errors import ReplayError
from bt.language.definition import Definition
from bt.lowering.builder import Builder
from bt.lowering.shapes import Slot
from bt.plan import Plan
from bt.replay.outlines import MOST_OUTLINES, Outline, OutlineBuilder, OutlinedTick, OutlineState
from bt.replay.page import Fault, Page
from bt.replay.state import Aborted, ReplayState
from bt.replay.tick import Tick
from bt.state.agent_state import AgentState
from bt.state.encoding import encode
from bt.state.tables import Edited, Values
from bt.state.team import AgentId
from bt.state.team_view import TeamView
from bt.text import printable

_Occasion = tuple[int | float | None, dict[int, str] | None]
"""A tick's time and results."""


_unpacked = lru_cache(128)(msgspec.msgpack.decode)
_USES_TO_INDEX = 10
"""An index for `near` costs about as much as this many scans."""


@lru_cache(128)
class _Seen:
    """A value that a team saw."""

    def __init__(self, packed: bytes) -> None:
        self._value, self._uses, self._view = msgspec.msgpack.decode(packed), 0, TeamView()

    def use(self) -> Any:
        self._uses += 1
        if self._uses == _USES_TO_INDEX:
            self._view.index(self._value)
        return self._value


class Replayer:
    builder = Builder
    """Of the rules that it plays by."""

    def __init__(self, definition: Definition, *, outlined: bool = False) -> None:
        """If `outlined`, its ticks are `OutlinedTick`s."""
        builder = type("Builder", (OutlineBuilder, self.builder), {}) if outlined else self.builder
        self.definition, self.program, self._outlined = definition, builder(definition, traced=True).program, outlined
        self._outlines: dict[tuple[Any, ...], Outline] = {}
        self._inputs = self.definition.declarations.living_in("inputs")
        self._singles = [name for name, variable in self._inputs.items() if variable.type.scalar]
        self._structs = [slot for slot in self.program.progress if slot.holds]

    @cached_property
    def tick(self) -> Callable[..., Plan]:
        return fuse(self.program, Inputs(self.program))

    @cached_property
    def outliner(self) -> "Replayer":
        return type(self)(self.definition, outlined=True)

    def replay(self, agent: AgentId, page: Page) -> list[Tick]:
        """All the page's ticks or, unless each comes out as it was played, `ReplayError`."""
        ticks, state = self.rebuild(agent, page)
        stored = [*(row[0] for row in page.rows()[1:]), page.digest]
        if encode(stored[: len(ticks) - bool(page.fault)]) != encode(state.digests):
            raise differs(agent, page)
        return ticks

    def start(self, agent: AgentId, page: Page) -> ReplayState:
        if (len(page.progress), len(page.kept)) != (len(self.program.progress), len(self.program.kept)):
            raise ValueError("it was made by another tree")
        state = (OutlineState if self._outlined else ReplayState)(agent, page)
        for slot in self._structs:
            if held := state.progress[slot.index]:
                state.progress[slot.index] = msgspec.convert(held, slot.holds)
        return state

    def rebuild(self, agent: AgentId, page: Page) -> tuple[list[Tick], ReplayState]:
        """The ticks, unchecked, and the state that they end in."""
        try:
            state, rows = self.start(agent, page), zip(page.ticks, [*page.rows(), None], strict=False)
            return [self._rebuild(state, number, row, page.fault) for number, row in rows], state
        except (Aborted, ValueError, TypeError, LookupError, StopIteration, msgspec.MsgspecError) as error:
            cause = error.__cause__ or error
            raise refusal(agent, page, str(cause)) from cause

    def _read_inputs(self, singles: list[Any], answers: Iterator[Any]) -> tuple[dict[str, Any], Sequence[str]]:
        """With the names of those that came from the team's view."""
        read, from_team = {}, ()
        if singles and singles[-1] == []:
            from_team = next(answers)
            read = {name: _Seen(next(answers)).use() for name in from_team}
            singles = singles[:-1]
        elif len(singles) == len(self._singles) == len(self._inputs):
            return dict(zip(self._singles, singles)), ()  # noqa: B905 - the keyword would take a third longer
        read.update(zip([name for name in self._singles if name not in read], singles, strict=True))
        return {name: read[name] if name in read else _unpacked(next(answers)) for name in self._inputs}, from_team

    def _rebuild(self, state: ReplayState, number: int, row: list[Any] | None, fault: Fault | None) -> Tick:
        fault, blackboard = fault if fault and fault.tick == number else None, self.program.blackboard
        _, now, results, *singles = row or (None, None, None)
        if results is not None or type(now) is not int:
            now, results = msgspec.convert((now, results), _Occasion)
        team = {}
        if self.program.team:
            recorded = zip(self.program.team, state.recall, strict=False)
            team = {name: value.table() if type(value) is Edited else value for name, value in recorded}
            state.team.values = Values(team)
        inputs, from_team = self._read_inputs(singles, state.recall) if row else ({}, ())
        state.forget()
        state.asked = []
        memory, kept, draws = _values(blackboard, state) if blackboard else {}, state.kept[:], state.draws
        if not fault:
            plan = self.tick(state, inputs, now, results)
            state.digests.append(state.tape.digest)
        else:
            if row:
                with suppress(Aborted):
                    self.tick(state, inputs, now, results)
                    state.forget()  # it was stopped from outside, at an unknown spot
            plan, state.kept, state.team.values = Plan(Status.FAILURE, (), fault.cancelled), kept, Values(team)
            for name, value in fault.memory.items():
                if name in team:
                    state.team.values[name] = value
                else:
                    kept[blackboard[name].index] = value
        error, results = fault.message if fault else None, results or {}
        occasion = self.definition, state.id, number, now, state.seed, draws, inputs, from_team, results
        memory_after = _values(blackboard, state) if blackboard else {}
        memories = memory, memory_after, team, state.team.values.snapshot() if team else {}
        if not isinstance(state, OutlineState):
            return Tick(*occasion, *memories, state.asked, state.visits, plan, error)
        if not (outline := self._outlines.get(key := (error, *state.trace))):
            if len(self._outlines) > MOST_OUTLINES:
                self._outlines.clear()
            outline = self._outlines[key] = Outline(state.trace, error)
        return OutlinedTick(*occasion, *memories, state.asked, outline.visits, plan, error, "", outline, state.notes)


def refusal(agent: AgentId, page: Page, cause: str) -> ReplayError:
    ticks = page.ticks
    which = f"ticks {ticks[0]} to {ticks[-1]}" if len(ticks) > 1 else f"tick {page.first}"
    error = ReplayError(printable(f"{which} of {agent} cannot be replayed: {cause}"))
    error.ticks = ticks
    return error


def differs(agent: AgentId, page: Page) -> ReplayError:
    cause = "the replay differs from what was really decided, so none of it is shown"
    return refusal(agent, page, f"{cause}. Use the plugins, the release of bt and the system that recorded it")


def _values(slots: dict[str, Slot], agent: AgentState) -> dict[str, Any]:
    return {name: agent.kept[slot.index] for name, slot in slots.items()}
