"""The trees, teams and agents of one server."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from bt.errors import Error, SaveError, unknown
from bt.language.source import locate
from bt.matches.reloading import LiveTree
from bt.matches.trees import FILES
from bt.runtime.agent import Agent
from bt.runtime.carry import CarryOver
from bt.runtime.tree import Tree
from bt.serve.protocol import TeamName
from bt.state.saves import exact, seal, unseal
from bt.state.team import AgentId, Team
from bt.text import listing


@dataclass(slots=True)
class Member:
    agent: Agent
    team: TeamName | None
    tree: str

    def require(self, team: TeamName | None, tree: str | None) -> None:
        """A request may repeat what an agent was made with, but not change it."""
        if team is not None and team != self.team:
            has = "has no team" if self.team is None else f"is in the team '{self.team}'"
            raise Error(f"{self.agent.id} {has}; to move it to '{team}', close it first")
        if tree is not None and tree != self.tree:
            raise Error(f"{self.agent.id} has the tree '{self.tree}'; to give it '{tree}', close it first")


class _Saved(Struct):
    teams: list[tuple[TeamName, dict[str, Any]]]
    agents: list[tuple[str, TeamName | None, dict[str, Any]]]
    """Each with its tree and its team."""


class Roster:
    def __init__(self, trees: Mapping[str, LiveTree], seed: int, history: int) -> None:
        self._live, self._seed, self._history = trees, seed, history
        self._trees = _agreeing({name: live.tree for name, live in trees.items()})
        self.members: dict[AgentId, Member] = {}
        self.teams: dict[TeamName, Team] = {}

    def team(self, name: TeamName) -> Team:
        """It is made when first named."""
        if name not in self.teams:
            self.teams[name] = self._declared(Team())
        return self.teams[name]

    def find(self, name: AgentId) -> Agent:
        if name not in self.members:
            raise unknown("there is no agent", str(name), map(str, self.members))
        return self.members[name].agent

    def add(self, name: AgentId, team: TeamName | None, tree: str | None) -> Member:
        tree = self._tree_name(tree)
        agent = self._trees[tree].agent(name, None if team is None else self.team(team), self._seed, self._history)
        member = self.members[name] = Member(agent, team, tree)
        return member

    def restore_agent(self, name: AgentId, team: TeamName | None, tree: str | None, saved: dict[str, Any]) -> Member:
        old, saved_id = self.members.get(name), unseal("agent", saved, dict[str, Any]).get("id", name)
        if saved_id != name:
            raise Error(f"this is a save of {saved_id!r:.100}, not of {name!r}")
        team = old.team if old and team is None else team
        tree = self._tree_name(old.tree if old and tree is None else tree)
        agent = self._trees[tree].restore(saved, None if team is None else self.team(team), self._history)
        member = self.members[name] = Member(agent, team, tree)
        if old:
            old.agent.close()  # its commands belong to a game that has been left behind
        return member

    def restored_team(self, saved: dict[str, Any]) -> tuple[Team, CarryOver]:
        team = self._declared(Team.restore(saved))
        return team, CarryOver(forgotten=[f"team {key}" for key in team.forgotten])

    def save(self) -> dict[str, Any]:
        teams = [(name, team.save()) for name, team in self.teams.items()]
        agents = [(member.tree, member.team, member.agent.save()) for member in self.members.values()]
        return seal("server", exact(_Saved(teams, agents)))

    def restore(self, saved: dict[str, Any]) -> tuple[list[Agent], str]:
        """All or nothing. Gives the agents that are left behind, to be closed, and what carried over."""
        content, teams, members, losses = unseal("server", saved, _Saved), {}, {}, []
        for name, data in content.teams:
            teams[name], lost = self.restored_team(data)
            losses.append((name, lost))
        for tree, team, data in content.agents:
            if team is not None and team not in teams:
                raise SaveError(f"this saved server is damaged: it lacks the team {team!r:.100}")
            agent = self._trees[self._tree_name(tree)].restore(
                data, None if team is None else teams[team], self._history
            )
            members[agent.id] = Member(agent, team, tree)
        losses += [(name, member.agent.carry_over or CarryOver()) for name, member in members.items()]
        former, whole = [member.agent for member in self.members.values()], str(CarryOver())
        self.teams, self.members = teams, members
        return former, "\n".join(f"{name}: {lost}" for name, lost in losses if str(lost) != whole) or whole

    def reload(self) -> bool:
        """All or nothing. True if any tree has changed."""
        for live in self._live.values():
            live.refresh()
            if live.error:
                raise live.error
        trees = _agreeing({name: live.tree for name, live in self._live.items()})
        changed = {name: tree for name, tree in trees.items() if tree is not self._trees[name]}
        self._trees = trees
        for member in self.members.values():
            if member.tree in changed:
                member.agent.reload(changed[member.tree])
        for team in self.teams.values():  # some may have no agent of such a tree now
            self._declared(team, changed.values())
        return bool(changed)

    def _declared(self, team: Team, edited: Iterable[Tree] | None = None) -> Team:
        for tree in self._trees.values() if edited is None else edited:
            team.declare(tree.team_variables, edited=edited is not None)
        return team

    def _tree_name(self, name: str | None) -> str:
        if name is None and len(self._trees) > 1:
            raise Error(f"a new agent needs a 'tree': the server has {listing(list(self._trees))}")
        if name is not None and name not in self._trees:
            raise unknown("the server has no tree", name[:100], self._trees)
        return next(iter(self._trees)) if name is None else name


def load_all(paths: Iterable[str], engine: str, constants: Mapping[str, Any]) -> dict[str, LiveTree]:
    """By their files' stems. Each constant goes to the trees that declare it."""
    files, trees = (str(locate(path)) for path in paths), dict[str, LiveTree]()
    for file, own in FILES.share_out(constants, files, partial(unknown, "no tree has the constant")).items():
        if (name := Path(file).stem) in trees:
            raise Error(f"two trees are called '{name}', and requests name a tree by its file; rename one")
        trees[name] = LiveTree(file, engine=engine, constants=own)
    return trees


def _agreeing(trees: dict[str, Tree]) -> dict[str, Tree]:
    """Any of them may join any team, so they must be able to share one."""
    team = Team()
    for tree in trees.values():
        team.declare(tree.team_variables)
    return trees
