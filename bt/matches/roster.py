"""A match's agents: who plays which role, with which tree, and on which turns."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bt.errors import Error, TickError
from bt.matches.priority import priorities
from bt.matches.reloading import FixedTree, Trees
from bt.matches.reports import Reload
from bt.matches.roles import Roles
from bt.matches.saves import SavedUnit
from bt.matches.setup import Setup
from bt.matches.trees import TreeLoader, load_trees
from bt.plan import Plan
from bt.runtime.agent import Agent
from bt.runtime.tree import Tree
from bt.state.team import Team


@dataclass(eq=False, slots=True)
class Unit:
    """An actor of the world, with the agent that plays it."""

    actor: str
    side: str
    role: str
    agent: Agent
    every: int
    phase: int
    """It decides on the turns whose number, divided by `every`, leaves this."""
    results: dict[int, str] = field(default_factory=dict)
    """The game's answers, waiting for its next tick."""
    seen: int = -1
    """The last turn in which the world listed it."""


class Roster:
    def __init__(self, setup: Setup, engine: str, history: int, loader: TreeLoader, roles: Roles) -> None:
        self.trees = load_trees(setup, engine, loader)
        self._roles, self.warnings = roles, [] if loader.is_checked else roles.check(self.trees)
        self.teams = {side: Team() for side in setup.sides}
        self.units: dict[str, Unit] = {}
        self._setup, self._history = setup, history
        self._loads: Counter[tuple[str, int, int]] = Counter()
        self._refused: dict[Tree, Error] = {}
        # What each role plays now: an edit that loads is refused if it disagrees with another tree of a side.
        self._playing = {live: live.tree for roles in self.trees.values() for live in roles.values()}
        self.priorities = priorities(setup, self.trees, roles)

    def add(self, actor: str, side: str, role: str) -> Unit:
        """A new agent, which decides on the turns when the fewest of its side do."""
        if not isinstance(actor, str):
            raise Error(f"the world {self._setup.world} listed the actor {actor!r}, but an actor's id must be text")
        tree, every = self._playing[self.trees[side][role]], self._setup.sides[side].roles[role].every
        phase = min(range(every), key=lambda phase: self._loads[side, every, phase])
        agent = tree.agent(actor, self.teams[side], self._setup.seed, self._history)
        return self._register(Unit(actor, side, role, agent, every, phase))

    def remove(self, unit: Unit) -> Plan:
        del self.units[unit.actor]
        self._loads[unit.side, unit.every, unit.phase] -= 1
        return unit.agent.close()

    def close(self) -> None:
        for unit in self.units.values():
            with suppress(TickError):  # the match is decided, and the others must be closed too
                unit.agent.close()

    def check_edits(self) -> list[str]:
        if not [live for live in self._playing if live.refresh()]:
            return []
        self._judge_edits()
        return list(dict.fromkeys(live.tree.name for live in self._edited()))

    def reload(self) -> Reload:
        news, known = Reload(), self.broken
        self.check_edits()
        for live in self._edited():
            self._take_up(live, news)
        news.errors = [error for error in self.broken if error not in known]
        return news

    @property
    def broken(self) -> list[str]:
        errors = (live.error or self._refused.get(live.tree) for live in self._playing)
        return list(dict.fromkeys(str(error) for error in errors if error))

    def save(self) -> tuple[dict[str, Any], list[SavedUnit]]:
        return {side: team.save() for side, team in self.teams.items()}, [
            SavedUnit(unit.actor, unit.side, unit.role, unit.phase, [*unit.results.items()], unit.agent.save())
            for unit in self.units.values()
        ]

    def restore(self, teams: dict[str, Any], units: list[SavedUnit]) -> None:
        self.teams = {side: Team.restore(teams[side]) for side in self.teams}
        for saved in units:
            side, role = saved.side, saved.role
            agent = self.trees[side][role].tree.restore(saved.agent, self.teams[side], self._history)
            every = self._setup.sides[side].roles[role].every
            self._register(Unit(saved.actor, side, role, agent, every, saved.phase % every, dict(saved.results)))

    def _roles_of(self, live: FixedTree, side: str) -> Trees:
        return {side: {role: one for role, one in self.trees[side].items() if one is live}}

    def _register(self, unit: Unit) -> Unit:
        self.units[unit.actor] = unit
        self._loads[unit.side, unit.every, unit.phase] += 1
        return unit

    def _edited(self) -> list[FixedTree]:
        """Those with an edit that has been neither taken up nor refused."""
        return [
            live for live, tree in self._playing.items() if live.tree is not tree and live.tree not in self._refused
        ]

    def _judge_edits(self) -> None:
        """Refuse the edited trees that leave their role, or disagree with their side on its team memory."""
        self._refused = {}
        while edited := self._edited():
            refused = {live.tree: error for live in edited if (error := self._disagreement(live, edited))}
            if not refused:
                break
            self._refused |= refused

    def _disagreement(self, live: FixedTree, edited: list[FixedTree]) -> Error | None:
        for side, roles in self.trees.items():
            others = [one.tree if one in edited else self._playing[one] for one in roles.values() if one is not live]
            if live in roles.values():
                trial = Team.restore(self.teams[side].save())
                trial.declare(live.tree.team_variables, edited=True)
                try:
                    self._roles.check(own := self._roles_of(live, side))
                    priorities(self._setup, own, self._roles)
                    for other in others:
                        trial.redeclare(
                            {key: other.team_variables[key] for key in trial.forgotten if key in other.team_variables}
                        )
                except Error as error:
                    return error
        return None

    def _take_up(self, live: FixedTree, news: Reload) -> None:
        self._playing[live] = live.tree
        if live.tree.name not in news.changed:
            news.changed.append(live.tree.name)
        for unit in self.units.values():
            if self.trees[unit.side][unit.role] is live and (lost := unit.agent.reload(live.tree)):
                news.lost[unit.actor] = str(lost)
        for side, roles in self.trees.items():
            if live in roles.values():  # the role may have no agent now
                self.teams[side].declare(live.tree.team_variables, edited=True)
                self.priorities[side] |= priorities(self._setup, self._roles_of(live, side), self._roles)[side]
