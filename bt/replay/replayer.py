"""Rebuilding ticks from a page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, Literal

import msgspec
from py_trees.common import Status

from bt.engines.fused import fuse
from bt.engines.inputs import Inputs
from bt.errors import ReplayError
from bt.language.definition import Definition
from bt.lowering.builder import Builder
from bt.lowering.program import Program, values_of
from bt.lowering.shapes import Slot
from bt.lowering.walk import lower
from bt.plan import Plan
from bt.replay.inputs import ReadInputs, inputs_reader
from bt.replay.outlines import MOST_OUTLINES, Outline, OutlineBuilder, OutlinedTick, OutlineState, PlainBuilder
from bt.replay.page import Fault, Page
from bt.replay.state import Aborted, Checkpoint, ReplayState
from bt.replay.tick import Tick
from bt.state.encoding import encode
from bt.state.tables import Edited
from bt.state.team import AgentId
from bt.text import printable

Detail = Literal["full", "outline", "plain"]
"""An outline's ticks are `OutlinedTick`s, and plain ones have no visits."""
SlotNames = tuple[list[str], list[str]]
"""Of the values in a page's `progress` and `kept`."""
_DETAILS = {
    "full": ((), ReplayState),
    "outline": ((OutlineBuilder,), OutlineState),
    "plain": ((PlainBuilder,), ReplayState),
}
_RUNNING = Status.RUNNING
_STEPS_TO_COMPILE, _STEPS_TO_FINISH = 50, 30
"""Compiling a node, and going back to a checkpoint, take about as long as replaying so many steps in full."""
_ENTRIES_A_STEP = 50
_Occasion = tuple[int | float | None, dict[int, str] | None]
"""A tick's time and results."""


class Replayer:
    builder = Builder
    """Of the rules that it plays by."""

    def __init__(self, definition: Definition, names: SlotNames | None = None, detail: Detail = "full") -> None:
        """`names` are for pages that another release may have laid out."""
        self.definition, self._names = definition, names
        self._mixins, self._state = _DETAILS[detail]
        self._in_detail = {detail: self}
        self._steps_to_spare = _STEPS_TO_COMPILE * len(definition.nodes)
        self._outlines: dict[tuple[Any, ...], Outline] = {}

    @cached_property
    def program(self) -> Program:
        builder: type[Builder] = type("Builder", (*self._mixins, self.builder), {})
        return lower(builder(self.definition, traced=True))

    @cached_property
    def tick(self) -> Callable[..., Plan]:
        return fuse(self.program, Inputs(self.program))

    @cached_property
    def read_inputs(self) -> ReadInputs:
        return inputs_reader(self.program)

    def in_detail(self, detail: Detail) -> "Replayer":
        if detail not in self._in_detail:
            self._in_detail[detail] = type(self)(self.definition, self._names, detail)
        return self._in_detail[detail]

    def replay(self, agent: AgentId, page: Page) -> list[Tick]:
        """All the page's ticks or, unless each comes out as it was played, `ReplayError`."""
        ticks, state = self.rebuild(agent, page)
        _check(state, page, page.ticks)
        return ticks

    def skim(self, agent: AgentId, page: Page, *, checked: bool = True) -> list[Tick | Checkpoint]:
        """The same for a reader who wants few of the ticks. `finish` makes a tick of a checkpoint.

        A plain replay is far quicker but must be compiled, so it takes over once full ones have cost as much.
        """
        with _refusing(agent, page):
            state, found = self.start(agent, page), list[Tick | Checkpoint]()
            in_full = self._ticks(state, page)
            while self._steps_to_spare > 0 and (tick := next(in_full, None)):
                self._steps_to_spare -= max(0, _cost(tick) - _STEPS_TO_FINISH)
                found.append(tick)
            plain = self.in_detail("plain")._ticks(state, page)
            for _ in page.ticks[len(found) :]:
                found.append(point := state.checkpoint())
                point.results = next(plain).results
        if checked:
            _check(state, page, page.ticks)
        return found

    def finish(self, agent: AgentId, page: Page, skimmed: Tick | Checkpoint) -> Tick:
        if isinstance(skimmed, Tick):
            return skimmed
        with _refusing(agent, page):
            (state := self.start(agent, page)).go_to(skimmed)
            tick = next(self._ticks(state, page))
        _check(state, page, range(tick.number, tick.number + 1))
        return tick

    def again(self, agent: AgentId, page: Page) -> Iterator[Tick] | None:
        """Each tick of a page that `replay` has passed, made when it is asked for. None if that cannot be done."""
        return self._ticks(self.start(agent, page), page)

    def start(self, agent: AgentId, page: Page) -> ReplayState:
        state, program = self._state(agent, page), self.program
        if names := self._other_names:
            state.progress, state.kept = map(
                _arranged, (program.progress, program.kept), names, (page.progress, page.kept)
            )
        if (len(state.progress), len(state.kept)) != (len(program.progress), len(program.kept)):
            raise ValueError("it was made by another tree")
        for slot in self._structs:
            if held := state.progress[slot.index]:
                state.progress[slot.index] = msgspec.convert(held, slot.holds)
        return state

    def rebuild(self, agent: AgentId, page: Page) -> tuple[list[Tick], ReplayState]:
        """The ticks, unchecked, and the state that they end in."""
        with _refusing(agent, page):
            return [*self._ticks(state := self.start(agent, page), page)], state

    @cached_property
    def _other_names(self) -> SlotNames | None:
        return self._names if self._names and self._names != slot_names(self.program) else None

    @cached_property
    def _structs(self) -> list[Slot]:
        return [slot for slot in self.program.progress if slot.holds]

    def _ticks(self, state: ReplayState, page: Page) -> Iterator[Tick]:
        tree, program, play, read = self.definition, self.program, self.tick, self.read_inputs
        values, fault, done = state.team.values, page.fault, state.next_tick - page.first
        team = team_after = dict[str, Any]()
        memory = after = values_of(program.blackboard, state.kept)
        resumes = bool(program.root.running and state.progress[program.root.running.index])
        halted = page.halted and not done
        for number, row in zip(page.ticks[done:], [*state.rows[done:], None], strict=False):
            now, results = (row[2], row[3]) if row else (None, None)
            if results is not None or type(now) is not int:
                now, results = msgspec.convert((now, results), _Occasion)
            if program.team:
                values.take_up(team := dict(zip(program.team, state.recall, strict=False)))
            try:
                inputs, from_team = read(row, state.recall) if row else ({}, ())
            except StopIteration:
                raise ValueError("it lacks some of its inputs") from None
            state.forget()
            state.asked, draws, error = [], state.draws, None
            if fault and fault.tick == number:
                plan, error = self._fail(state, fault, row and (inputs, now, results), team), fault.message
            else:
                plan = play(state, inputs, now, results)
                state.digests.append(state.tape.digest)
            if program.blackboard:
                memory, after = after, values_of(program.blackboard, state.kept)
            if team:
                team_after = values.snapshot()
            # fmt: off
            if isinstance(state, OutlineState):
                outline = self._outlines.get(key := (error, *state.trace)) or self._new_outline(key)
                yield OutlinedTick(
                    tree, state.id, number, now, page.seed, draws, inputs, from_team, results or {}, memory, after,
                    team, team_after, state.asked, outline.visits, plan, resumes, halted, error, "", outline,
                    state.notes,
                )
            else:
                yield Tick(
                    tree, state.id, number, now, page.seed, draws, inputs, from_team, results or {}, memory, after,
                    team, team_after, state.asked, state.visits, plan, resumes, halted, error,
                )
            # fmt: on
            resumes, halted = plan.status is _RUNNING, False

    def _fail(self, state: ReplayState, fault: Fault, arguments: Any, team: dict[str, Any]) -> Plan:
        """Plays a tick that went wrong, if its inputs could be read, and leaves memory as it did."""
        kept = state.kept[:]
        if arguments:
            with suppress(Aborted):
                self.tick(state, *arguments)
                state.forget()  # it was stopped from outside, at an unknown spot
        state.kept = kept
        state.team.values.update(team)
        for name, value in fault.memory.items():
            if name in team:
                state.team.values[name] = value
            else:
                kept[self.program.blackboard[name].index] = value
        return Plan(Status.FAILURE, (), fault.cancelled)

    def _new_outline(self, key: tuple[Any, ...]) -> Outline:
        if len(self._outlines) > MOST_OUTLINES:
            self._outlines.clear()
        return self._outlines.setdefault(key, Outline([*key[1:]], key[0]))


def slot_names(program: Program) -> SlotNames:
    return [slot.full_name for slot in program.progress], [slot.full_name for slot in program.kept]


def _arranged(slots: list[Slot], names: list[str], values: tuple[Any, ...]) -> list[Any]:
    by_name = dict(zip(names, values, strict=False))
    return [by_name.get(slot.full_name, slot.start) for slot in slots]


def _cost(tick: Tick) -> int:
    """In steps. Only a full replay builds the team's tables."""
    entries = sum(len(table.log.base) + table.count for table in tick.team_found.values() if type(table) is Edited)
    return sum(len(visit.steps) for visit in tick.visits) + entries // _ENTRIES_A_STEP


def _check(state: ReplayState, page: Page, played: range) -> None:
    """The digest of a tick that ended well stands in the next row."""
    following = [*state.rows[1:], None][: len(page.ticks) - bool(page.fault)]
    rows = following[played.start - page.first : played.stop - page.first]
    if encode([page.digest if row is None else row[:2] for row in rows]) != encode(state.digests):
        raise differs(state.id, page)


@contextmanager
def _refusing(agent: AgentId, page: Page) -> Iterator[None]:
    try:
        yield
    except (Aborted, ValueError, TypeError, LookupError, msgspec.MsgspecError) as error:
        cause = error.__cause__ or error
        raise refusal(agent, page, str(cause)) from cause


def refusal(agent: AgentId, page: Page, cause: str) -> ReplayError:
    ticks = page.ticks
    which = f"ticks {ticks[0]} to {ticks[-1]}" if len(ticks) > 1 else f"tick {page.first}"
    error = ReplayError(printable(f"{which} of {agent} cannot be replayed: {cause}"))
    error.ticks = ticks
    return error


def differs(agent: AgentId, page: Page) -> ReplayError:
    cause = "the replay differs from what was really decided, so none of it is shown"
    return refusal(agent, page, f"{cause}. Use the plugins, the release of bt and the system that recorded it")
