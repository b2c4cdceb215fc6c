"""The skirmish as the runner sees it."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from random import Random
from typing import Any, Literal

from bt.matches.world import Actor, Answer, Ids, Piece
from bt.plan import Command
from bt.worlds.rts.side import PRODUCTS, ROLE_FILES, Side, known_ids
from bt.worlds.rts.snapshot import SYMBOLS
from bt.worlds.saving import as_data, from_data
from bt.worlds.skirmish import combat, rules
from bt.worlds.skirmish.fog import look, sight_of
from bt.worlds.skirmish.job_progress import JobRunner, earn, mark_upgradable
from bt.worlds.skirmish.jobs import free_plot, give_job, position
from bt.worlds.skirmish.state import Player, State
from bt.worlds.skirmish.terrain import BASE_WELLS, MAX_WELLS, Terrain, from_seat


class Skirmish:
    """Two sides race for oil and build armies. A side that loses its last factory is beaten."""

    ROLES = ROLE_FILES

    def __init__(
        self,
        sides: Sequence[str],
        seed: int = 0,
        *,
        bases: Literal["none", "advanced"] = "none",
        power: float = 1300,
        wells: int = 9,
        fog: bool = True,
    ) -> None:
        if len(sides) != 2 or sides[0] == sides[1]:
            raise ValueError(f"a skirmish needs two sides with different names, not {list(sides)}")
        if not 0 <= power < inf:
            raise ValueError(f"power must be a number, 0 or more, not {power!r}")
        if not BASE_WELLS <= wells <= MAX_WELLS:
            raise ValueError(f"wells must be a whole number from {BASE_WELLS} to {MAX_WELLS}, not {wells!r}")
        players = Player(sides[0], 0, power), Player(sides[1], 1, power)
        self._state = State(seed, wells, fog, players)
        self._terrain = Terrain(seed, wells)
        for player in players:
            for _ in range(2):
                player.add_unit("truck", position(self._terrain.starts[player.seat]), rules.STARTING_TRUCK)
            if bases == "advanced":
                self._found_base(player)
        self._begin_turn()

    @property
    def now(self) -> float:
        return self._state.turn * rules.TURN

    @property
    def over(self) -> bool:
        return any(map(_beaten, self._state.players))

    @property
    def winner(self) -> str | None:
        left = [player.name for player in self._state.players if not _beaten(player)]
        return left[0] if len(left) == 1 else None

    @staticmethod
    def ids() -> Ids:
        turrets, topics = {*rules.TURRETS, *rules.SKIPPED_TURRETS}, {*rules.TOPICS, *rules.SKIPPED_TOPICS}
        return known_ids(rules.BODIES.keys(), rules.PROPULSIONS.keys(), turrets, topics)

    def side_view(self, side: str) -> object:
        return self._sides[side].view()

    def actors(self, side: str) -> Iterable[Actor]:
        return self._sides[side].actors()

    def order(self, side: str, actor: str, command: Command) -> None:
        player, known = self._players[side], self._sides[side]
        order = known.check(actor, command)
        entity = player.entity(actor)
        assert entity, "only the commander has no body, and it takes no orders"
        give_job(self._terrain, player, known, entity, order, command.id)
        known.note(actor, order)

    def cancel(self, side: str, actor: str, command: Command) -> None:
        player = self._players[side]
        entity = player.entity(actor)
        if entity and entity.job and entity.job.command == command.id:
            player.end_job(entity, None)
            self._sides[side].note(actor, None)

    def end_turn(self) -> list[Answer]:
        state = self._state
        random = Random(f"{state.seed} turn {state.turn}")
        first, second = random.sample(state.players, 2)  # who wins a dead heat for the same ground
        both_ways = (first, second), (second, first)
        for player, enemy in both_ways:
            earn(player)
            JobRunner(self._terrain, player, enemy, self._sight[player.seat]).run()
        for player, enemy in both_ways:
            combat.fire(player, enemy, sight_of(player, state.fog), random)
        for player, enemy in both_ways:
            combat.remove_dead(player, enemy)
        answers = []
        for player in state.players:
            answers += player.answers
            player.answers = []
            mark_upgradable(player)
        state.turn += 1
        self._begin_turn()
        return answers

    def terrain(self) -> Sequence[str]:
        return self._terrain.rows()

    def pieces(self) -> Iterator[Piece]:
        for well in self._terrain.oil:
            yield Piece(well.id, None, "oil", SYMBOLS["oil"], well.x, well.y)
        for player in self._state.players:
            for entity in (*player.buildings.values(), *player.units.values()):
                yield Piece(entity.id, player.name, entity.kind, SYMBOLS[entity.kind], entity.x, entity.y)

    def metrics(self, side: str) -> dict[str, float]:
        player = self._players[side]
        return {
            "power_earned": round(player.earned),
            "derricks": len(list(player.having("derrick"))),
            "buildings": len(player.buildings),
            "trucks": sum(not unit.armed for unit in player.units.values()),
            "army": sum(unit.armed for unit in player.units.values()),
            "topics": len(player.researched),
            "kills": player.kills,
        }

    def save(self) -> Any:
        return as_data(self._state)

    def restore(self, saved: Any) -> None:
        state = from_data(saved, State, "skirmish")
        self._state, self._terrain = state, Terrain(state.seed, state.wells)
        self._begin_turn()

    def _begin_turn(self) -> None:
        state = self._state
        self._players = {player.name: player for player in state.players}
        self._sight = [sight_of(player, state.fog) for player in state.players]
        self._sides = {
            player.name: Side(player.name, look(state, self._terrain, player, in_sight), self._terrain.travel)
            for player, in_sight in zip(state.players, self._sight, strict=True)
        }

    def _found_base(self, player: Player) -> None:
        player.researched += rules.ADVANCED_TOPICS
        for kind in rules.ADVANCED_BASE:
            player.add_building(kind, free_plot(self._terrain, player, None), finished=True)
        for well in from_seat(self._terrain.oil, player.seat)[:BASE_WELLS]:
            player.add_building("derrick", position(well), finished=True)


def _beaten(player: Player) -> bool:
    """Before its first factory, a side lives by its trucks."""
    if any(player.having(*PRODUCTS)):
        return False
    return not player.units or any(kind in player.made for kind in PRODUCTS)
