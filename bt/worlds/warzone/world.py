"""The real Warzone 2100 as a world: the first side's trees against one of the game's own AIs."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bt.matches.world import Actor, Answer, Piece
from bt.plan import Command
from bt.worlds.rts.side import ROLE_FILES, Side
from bt.worlds.rts.snapshot import SYMBOLS, UNITS
from bt.worlds.warzone.console import Console
from bt.worlds.warzone.dispatch import Dispatcher
from bt.worlds.warzone.game import Game
from bt.worlds.warzone.installation import find_installation, installed_ids
from bt.worlds.warzone.messages import Map, Report, Turn, Verdict
from bt.worlds.warzone.order_tracking import TrackedOrder
from bt.worlds.warzone.settings import Settings
from bt.worlds.warzone.snapshots import SnapshotBuilder, game_id


class Warzone:
    """A turn is one game second. The game cannot be seeded, so `seed` reaches only the trees."""

    ROLES = ROLE_FILES
    ids = staticmethod(installed_ids)
    SEAT_SETTING = "position"
    SEEDED = False

    def __init__(
        self,
        sides: Sequence[str],
        seed: int = 0,
        roles: Mapping[str, Sequence[str]] | None = None,
        map: str = "Sk-HighGround",
        opponent: str = "nexus",
        difficulty: str = "medium",
        bases: int = 2,
        position: int = 0,
        minutes: float = 45,
        watch: bool = False,
        patience: float = 60,
    ) -> None:
        if len(sides) != 2 or (roles and roles.get(sides[1])):
            raise ValueError("a warzone match has two sides: the first has trees, and the second has none")
        if not patience > 0:
            raise ValueError(f"patience is {patience}; the wait for a stalled game must be above 0 seconds")
        settings = Settings(
            map=map,
            opponent=opponent,
            difficulty=difficulty,
            bases=bases,
            position=position,
            minutes=minutes,
            watch=watch,
        )
        installation = find_installation()
        files = settings.files(installation.maps)
        self._us, self._them = sides
        self._cap = minutes * 60
        self._under_way: dict[str, TrackedOrder] = {}
        self._halted: set[str] = set()
        self._has_acted = False
        self.now = 0.0
        self.over = False
        self.winner: str | None = None
        if watch:
            print("In the game's window, click Start Hosting Game, then Ready.", file=sys.stderr)
        # A player who is watching may pause the game for as long as they like.
        self._game = Game(installation.program, settings.options(), files, None if watch else patience)
        self._console = Console(self._game)
        try:
            self._snapshots = SnapshotBuilder(self._game.receive(Map), installation.stats)
            self._read(self._game.receive(Turn))
        except BaseException:
            self.close()
            raise

    def side_view(self, side: str) -> object:
        return self._side.view() if side == self._us else {}

    def actors(self, side: str) -> Iterable[Actor]:
        return self._side.actors() if side == self._us else ()

    def order(self, side: str, actor: str, command: Command) -> None:
        order = self._side.check(actor, command)
        tracked = self._dispatcher.give(self._side.find(actor), order)
        tracked.command = command.id
        self._under_way[actor] = tracked
        self._halted.discard(actor)
        self._side.note(actor, order)
        self._has_acted = True

    def cancel(self, side: str, actor: str, command: Command) -> None:
        tracked = self._under_way.get(actor)
        # The game cannot call off a factory's or a lab's work.
        if tracked and tracked.command == command.id and self._side.find(actor).kind in UNITS:
            del self._under_way[actor]
            self._halted.add(actor)
            self._side.note(actor, None)

    def hear(self, actor: str, says: str, group: str | None) -> None:
        self._console.set_line(actor, says, group)

    def end_turn(self) -> Iterable[Answer]:
        for unit in self._halted:
            self._game.tell("stop", game_id(unit))
        self._halted.clear()
        for actor, tracked in self._under_way.items():
            self._dispatcher.update(self._side.find(actor), tracked)
        self._console.print_changes()
        self._game.resume()
        report = self._game.receive(Report)
        answers = self._read(report) if isinstance(report, Turn) else []
        if isinstance(report, Verdict):
            self.now = report.time
            self._finish(self._us if report.won else self._them)
        elif self.now >= self._cap:
            self._finish(None)
        return answers

    def close(self) -> None:
        self._game.close()

    def terrain(self) -> Sequence[str]:
        return self._snapshots.terrain.rows

    def pieces(self) -> Iterator[Piece]:
        """What our side knows: the enemy is under fog here too."""
        known = self._side.snapshot
        for side, things in (
            (None, known.oil),
            (self._them, (*known.enemy_buildings, *known.enemies)),
            (self._us, (*known.buildings, *known.units)),
        ):
            for thing in things:
                yield Piece(thing.id, side, thing.kind, SYMBOLS[thing.kind], thing.x, thing.y)

    def metrics(self, side: str) -> Mapping[str, float]:
        if side != self._us:
            return {}
        known = self._side.snapshot
        return {
            "minutes": round(self.now / 60, 1),
            "units": len(known.units),
            "buildings": len(known.buildings),
            "derricks": sum(building.kind == "derrick" for building in known.buildings),
            "topics": len(known.researched),
        }

    def _read(self, turn: Turn) -> list[Answer]:
        self.now = turn.time
        own = self._snapshots.own(turn)
        enemies = {seen.id for seen in (*turn.enemies, *turn.enemy_buildings)}
        answers = []
        for actor, tracked in list(self._under_way.items()):
            if actor not in own:
                del self._under_way[actor]
            elif result := tracked.follow(own[actor], own, enemies):
                del self._under_way[actor]
                answers.append(Answer(actor, tracked.command, result))
            else:
                own[actor].making = tracked.making
        terrain = self._snapshots.terrain
        self._side = Side(self._us, self._snapshots.snapshot(turn, own), terrain.travel)
        self._dispatcher = Dispatcher(self._game, terrain, self._side, self._under_way.values())
        self._console.select([thing for thing in own.values() if game_id(thing.id) in turn.selected])
        return answers

    def _finish(self, winner: str | None) -> None:
        if not self._has_acted:
            self._game.fail(f"{self._us} never gave an order that the game could take")
        self.over, self.winner = True, winner
        self.close()
