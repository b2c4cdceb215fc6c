"""The empire game as the runner sees it."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from msgspec import Meta

from bt.matches.world import Actor, Answer, Cell, Piece, Stale
from bt.plan import Command
from bt.worlds.commands import read_command
from bt.worlds.empire import diplomacy, economy, fog, rules, war
from bt.worlds.empire.commands import commands_of
from bt.worlds.empire.creation import MOST_EMPIRES, MOST_STARS, Leader, create
from bt.worlds.empire.knowledge import Knowledge
from bt.worlds.empire.state import Galaxy, Stack, average
from bt.worlds.empire.views import VIEWS
from bt.worlds.saving import as_data, from_data


class Empire:
    """Three quarters of the galaxy's people win it at once; after the last turn, the most people do."""

    ROLES = {role: f"roles/empire/{role}" for role in VIEWS}

    def __init__(
        self,
        sides: Sequence[str],
        seed: int = 0,
        *,
        stars: Annotated[int, Meta(ge=2, le=MOST_STARS)] = 7,
        turns: Annotated[int, Meta(ge=1)] = 150,
        side_settings: dict[str, Leader] | None = None,
    ) -> None:
        """`stars` is the number for each empire."""
        if not 2 <= len(set(sides)) == len(sides) <= MOST_EMPIRES:
            raise ValueError(f"a galaxy holds 2 to {MOST_EMPIRES} empires with different names, not {len(sides)}")
        self._galaxy = create(sides, seed, stars, turns, side_settings or {})
        self._begin_turn()

    @property
    def now(self) -> float:
        return self._galaxy.turn

    @property
    def over(self) -> bool:
        people = self._people.values()
        return self._galaxy.turn >= self._galaxy.last_turn or max(people) >= rules.MAJORITY * sum(people)

    @property
    def winner(self) -> str | None:
        leaders = [name for name, people in self._people.items() if people == max(self._people.values())]
        return leaders[0] if self.over and len(leaders) == 1 else None

    def actors(self, side: str) -> Iterator[Actor]:
        knowledge = self._knowledge[side]
        for role, views in VIEWS.items() if knowledge.colonies else ():
            for subject, view in views(knowledge):
                actor = _actor(side, role, subject)
                self._subjects[actor] = role, subject
                yield Actor(actor, role, knowledge.common | view)

    def order(self, side: str, actor: str, command: Command) -> None:
        if actor not in self._subjects:
            raise Stale(f"{actor} is not in office")
        role, subject = self._subjects[actor]
        read_command(command, role, commands_of(role), strict=False).apply(self._knowledge[side], subject)
        self._answers.append(Answer(actor, command.id, "done"))

    def cancel(self, side: str, actor: str, command: Command) -> None:
        """Every command takes effect at once, so there is nothing to withdraw."""

    def end_turn(self) -> list[Answer]:
        galaxy, answers = self._galaxy, self._answers
        diplomacy.negotiate(galaxy, galaxy.random(f"spies {galaxy.turn}"))
        for orbit in galaxy.orbits().values():
            war.fight(galaxy, orbit)
        galaxy.stacks = [stack for stack in galaxy.stacks if stack.count]
        orbits = galaxy.orbits()
        for star in galaxy.stars.values():
            war.besiege(galaxy, star, orbits[star.id])
            war.settle(galaxy, star, orbits[star.id])
        for realm in galaxy.realms.values():
            economy.work(galaxy, realm, orbits)
        galaxy.turn += 1
        war.regroup(galaxy)
        self._begin_turn()
        return answers

    def terrain(self) -> Sequence[str]:
        return [" " * self._galaxy.width] * self._galaxy.width

    def layers(self) -> dict[str, list[Cell]]:
        colonies = [(star, star.colony) for star in self._galaxy.stars.values() if star.colony]
        return {
            "population": [(star.x, star.y, round(colony.population)) for star, colony in colonies],
            "factories": [(star.x, star.y, round(colony.factories)) for star, colony in colonies],
        }

    def pieces(self) -> Iterator[Piece]:
        galaxy = self._galaxy
        for star in galaxy.stars.values():
            if colony := star.colony:
                yield Piece(_actor(colony.owner, "governor", star.id), colony.owner, "colony", "O", star.x, star.y)
            else:
                yield Piece(star.id, None, "star", "*", star.x, star.y)
        for stack in (stack for stack in galaxy.stacks if stack.ship != "base"):
            end = galaxy.stars[stack.star]
            start = galaxy.stars.get(stack.origin, end)
            left = max(0, stack.arrives - galaxy.turn) / max(1, stack.arrives - stack.departed)
            x, y = end.x + (start.x - end.x) * left, end.y + (start.y - end.y) * left
            beside = 0 if left else 1 if x < galaxy.width / 2 else -1  # so as not to hide the star
            symbol = rules.HULLS[stack.ship].symbol
            yield Piece(_actor(stack.owner, "captain", stack), stack.owner, stack.ship, symbol, x + beside, y)

    def metrics(self, side: str) -> dict[str, float]:
        realm, colonies = self._galaxy.realms[side], self._knowledge[side].colonies
        return {
            "population": round(self._people[side], 1),
            "colonies": len(colonies),
            "conquests": realm.conquests,
            "fleet": round(self._galaxy.fleet(side)),
            "tech": round(average(realm.tech), 1),
            "mines": sum(colony.mines for _, colony in colonies),
            "shipyards": realm.shipyards,
        }

    def save(self) -> Any:
        return as_data(self._galaxy)

    def restore(self, saved: Any) -> None:
        self._galaxy = from_data(saved, Galaxy, "empire game")
        self._begin_turn()

    def _begin_turn(self) -> None:
        galaxy, orbits = self._galaxy, self._galaxy.orbits()
        reach = {name: fog.in_reach(galaxy, realm) for name, realm in galaxy.realms.items()}
        fog.look(galaxy, reach, orbits)
        self._knowledge = {name: Knowledge(galaxy, realm, reach[name], orbits) for name, realm in galaxy.realms.items()}
        self._people = {name: galaxy.population(name) for name in galaxy.realms}
        self._subjects: dict[str, tuple[str, Any]] = {}
        self._answers: list[Answer] = []


def _actor(side: str, role: str, subject: object) -> str:
    if subject is None:
        return f"{side}-{role}"
    return f"{side}-{role}-{subject.id if isinstance(subject, Stack) else subject}"
