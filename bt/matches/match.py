"""The runner: shows each agent its view, takes its commands to the world, and ends the turn."""

import os
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Self

from msgspec.structs import asdict

from bt.errors import Error, SaveError, TickError
from bt.language.definition import Definition
from bt.matches.building import WorldFactory, build_world, check_roles
from bt.matches.reports import FailedTick, IssuedCommand, Reload, Summary, Tally, TurnReport
from bt.matches.roles import Roles
from bt.matches.roster import Roster, Unit
from bt.matches.saves import SavedMatch, unsaveable, write_save
from bt.matches.setup import Setup
from bt.matches.trees import FILES, TreeLoader
from bt.matches.world import END_TURN, Closing, Listening, Measured, Rejected, Saveable, Seeing, Stale
from bt.plan import Command, Plan
from bt.runtime.agent import Agent
from bt.state.team import Team

_ERRORS_KEPT = 5


class Match:
    """One game in play. Use it in a `with` block, or `close()` it."""

    def __init__(
        self,
        setup: Setup,
        world: WorldFactory,
        *,
        engine: str = "py_trees",
        history: int = 32,
        loader: TreeLoader = FILES,
    ) -> None:
        self.setup = setup
        self.turn = 0
        """How many turns have been played."""
        self.observers: list[Callable[[TurnReport], None]] = []
        """Each is called at the end of each turn."""
        check_roles(world, setup)
        self._roster = Roster(setup, engine, history, loader, Roles(world))
        self.warnings = self._roster.warnings
        """About the trees as they were at the start, such as an id that the world does not know."""
        self._tallies = {side: Tally() for side in setup.sides}
        self._errors: list[FailedTick] = []
        self._in_turn = self._closed = False
        self.world = build_world(world, setup)
        self._hear = self.world.hear if isinstance(self.world, Listening) else None
        self._side_view = self.world.side_view if isinstance(self.world, Seeing) else None

    @property
    def units(self) -> dict[str, Unit]:
        """Of the living actors, by id."""
        return self._roster.units

    @property
    def agents(self) -> dict[str, Agent]:
        return {actor: unit.agent for actor, unit in self.units.items()}

    @property
    def teams(self) -> dict[str, Team]:
        return self._roster.teams

    @property
    def over(self) -> bool:
        """The game has ended, or has reached the match's limit on turns."""
        return self.world.over or self.turn >= self.setup.ticks

    @property
    def broken(self) -> list[str]:
        """The errors in the tree files, as of the last `reload`."""
        return self._roster.broken

    def play(self, ticks: int | None = None) -> Summary:
        """Play until the game ends or `turn` reaches `ticks`, by default the match's own limit."""
        limit = self.setup.ticks if ticks is None else ticks
        while self.turn < limit and not self.world.over:
            self.step()
        return self.summary()

    def step(self) -> TurnReport:
        """Play one turn."""
        if self._closed:
            raise Error(f"the match {self.setup.name} is closed")
        report = self._play_turn()
        for observer in self.observers:
            observer(report)
        return report

    def check_edits(self) -> list[str]:
        """If a tree file has been saved since the last look, the names of the trees that `reload` will take up."""
        return self._roster.check_edits()

    def reload(self) -> Reload:
        """Take up the tree files that have been saved since the last call. Cheap enough for each frame."""
        return self._roster.reload()

    def summary(self) -> Summary:
        world = self.world
        sides = {
            side: {**asdict(tally), **(world.metrics(side) if isinstance(world, Measured) else {})}
            for side, tally in self._tallies.items()
        }
        winner = world.winner if world.over else None
        return Summary(self.setup.name, self.setup.seed, winner, self.turn, world.over, sides, self._errors[:])

    def close(self) -> None:
        """End the world's process, if it has one, and close the agents. Their reports stay readable."""
        if not self._closed:
            self._closed = True
            try:
                if isinstance(self.world, Closing):
                    self.world.close()
            finally:
                self._roster.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def definitions(self) -> list[Definition]:
        """Of the trees that are playing."""
        return [live.tree.definition for roles in self._roster.trees.values() for live in roles.values()]

    # A turn

    def _play_turn(self) -> TurnReport:
        report, self._in_turn = TurnReport(self.turn, self.world.now), True
        for side, roles in self._roster.trees.items():
            if roles:
                self._play_side(side, report)
        for dead in [unit for unit in self.units.values() if unit.seen != self.turn]:
            self._remove_unit(dead, report)  # it has nothing left to cancel
        for actor, command, result in self.world.end_turn():
            if unit := self.units.get(actor):
                unit.results[command] = result
        self._errors += report.errors[: _ERRORS_KEPT - len(self._errors)]
        self.turn, self._in_turn = self.turn + 1, False
        return report

    def _play_side(self, side: str, report: TurnReport) -> None:
        roles, units, turn = self._roster.trees[side], self.units, self.turn
        if self._side_view:
            self.teams[side].see(self._side_view(side))
        priorities, waiting = self._roster.priorities[side], list[tuple[Unit, object]]()
        for actor, role, view in self.world.actors(side):
            if role not in roles:
                continue
            unit = units.get(actor)
            if unit and unit.seen == turn:
                raise Error(
                    f"the world {self.setup.world} listed the actor '{actor}' twice in turn {turn}; ids must be unique"
                )
            if not unit or unit.role != role or unit.side != side:
                unit = self._add_unit(actor, side, role, report)
            unit.seen = turn
            if turn % unit.every != unit.phase:
                continue
            if priorities:
                waiting.append((unit, view))
            else:
                self._decide(unit, view, report)
        for unit, view in sorted(waiting, key=lambda pair: self._priority(pair[0], pair[1], report), reverse=True):
            self._decide(unit, view, report)

    def _priority(self, unit: Unit, view: object, report: TurnReport) -> float:
        """One that goes wrong is an error of the turn, and its agent decides last."""
        priority = self._roster.priorities[unit.side].get(unit.role)
        try:
            return priority.of(unit.agent, view, report.now) if priority else 0
        except Error as error:
            self._note(unit, error, report)
            return -inf

    def _add_unit(self, actor: str, side: str, role: str, report: TurnReport) -> Unit:
        """A new agent, for a new actor or for one that has been promoted or captured."""
        if old := self.units.get(actor):
            self._carry_out(old, self._remove_unit(old, report), old.results, report)
        unit = self._roster.add(actor, side, role)
        if old:  # a late answer to the old agent must not be taken for one to the new
            unit.agent.last_command = old.agent.last_command
        self._tallies[side].agents += 1
        return unit

    def _decide(self, unit: Unit, view: object, report: TurnReport) -> None:
        agent, results, unit.results = unit.agent, unit.results, {}
        self._tallies[unit.side].decisions += 1
        try:
            plan = agent.tick(view, report.now, results or None)
        except TickError as error:
            self._note(unit, error, report)
            plan = error.plan
        if plan.commands or plan.cancelled:
            self._carry_out(unit, plan, results, report)
        if self._hear:
            group = agent.blackboard.get("group") if "group" in agent.tree.memory_types else None
            self._hear(unit.actor, plan.says, None if group is None else str(group))

    def _remove_unit(self, unit: Unit, report: TurnReport) -> Plan:
        try:
            return self._roster.remove(unit)
        except TickError as error:
            self._note(unit, error, report)
            return error.plan

    def _note(self, unit: Unit, error: Error, report: TurnReport) -> None:
        report.errors.append(FailedTick(unit.side, unit.actor, str(error)))
        self._tallies[unit.side].errors += 1

    def _carry_out(self, unit: Unit, plan: Plan, results: dict[int, str], report: TurnReport) -> None:
        for command in plan.cancelled:
            if command.id not in results:  # else the world has finished with it, or never took it
                with suppress(Rejected):
                    self.world.cancel(unit.side, unit.actor, command)
        for command in plan.commands:
            outcome, reason = self._dispatch(unit, command)
            order, tally = IssuedCommand(unit.side, unit.actor, command, reason), self._tallies[unit.side]
            report.planned.append(order)
            getattr(report, outcome).append(order)
            setattr(tally, outcome, getattr(tally, outcome) + 1)
            if outcome != "dispatched":
                unit.results[command.id] = f"failed: {reason}" if reason else "failed"

    def _dispatch(self, unit: Unit, command: Command) -> tuple[str, str]:
        """Which list of the turn report the command belongs in, and why."""
        if command.name == END_TURN:
            return "skipped", "only the runner ends the turn"
        try:
            self.world.order(unit.side, unit.actor, command)
        except Rejected as refusal:
            return "stale" if isinstance(refusal, Stale) else "rejected", str(refusal)
        except Exception as error:
            error.add_note(f"The world was taking {command.name} with {command.args} from {unit.actor}.")
            raise
        return "dispatched", ""

    # Saves

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole match to a JSON file, for `resume_match`. An old save is replaced atomically."""
        world = self.saveable_world()
        if self._in_turn or self._closed:
            raise SaveError("a match can only be saved between turns, and before it is closed")
        teams, units = self._roster.save()
        write_save(path, SavedMatch(self.setup, self.turn, world.save(), teams, units, self._tallies, self._errors))

    def restore(self, saved: SavedMatch) -> None:
        """Go on from a save. The match must be new."""
        world = self.saveable_world()
        try:
            world.restore(saved.world)
            self._roster.restore(saved.teams, saved.seats)
            self._tallies = {side: saved.tallies[side] for side in self.setup.sides}
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise SaveError(f"this saved match cannot be restored: {type(error).__name__}: {error}") from error
        self.turn, self._errors = saved.turn, saved.errors

    def saveable_world(self) -> Saveable:
        """The world, or `SaveError` if its matches cannot be saved."""
        if not isinstance(self.world, Saveable):
            raise unsaveable(self.setup)
        return self.world
