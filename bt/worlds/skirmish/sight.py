"""The fog of war: what a player sees, and the snapshot made from it."""

from collections import Counter
from collections.abc import Callable

from bt.worlds.rts.fog import sighting
from bt.worlds.rts.snapshot import Snapshot, Thing
from bt.worlds.skirmish import rules
from bt.worlds.skirmish.land import Land, disc, from_seat, tile_bit
from bt.worlds.skirmish.state import Player, State

Sight = Callable[[Thing], bool]


def sight_of(player: Player, fog: bool) -> Sight:
    if not fog:
        return lambda thing: True
    lit = 0
    for body in player.bodies():
        lit |= disc(tile_bit(body.x, body.y), body.sight)
    return lambda thing: lit >> tile_bit(thing.x, thing.y) & 1 == 1


def look(state: State, land: Land, player: Player, in_sight: Sight) -> Snapshot:
    """Refresh the player's memory, and return all that it knows."""
    now = state.turn * rules.TURN
    enemy = state.players[1 - player.seat]
    places = (*land.starts, *land.oil, *land.gateways, *land.sectors)
    player.memory.look(now, in_sight, places, filter(in_sight, enemy.buildings.values()))

    bodies = player.bodies()
    counts = Counter([body.kind for body in bodies])
    return Snapshot(
        now=now,
        power=player.bank - sum(body.job.cost for body in bodies if body.job and not body.job.paid),
        home=land.starts[player.seat],
        units=list(player.units.values()),
        buildings=list(player.buildings.values()),
        enemies=[sighting(unit) for unit in enemy.units.values() if in_sight(unit)],
        enemy_buildings=list(player.memory.buildings.values()),
        enemy_starts=[land.starts[enemy.seat]],
        oil=from_seat(land.oil, player.seat),
        gateways=from_seat(land.gateways, player.seat),
        sectors=from_seat(land.sectors, player.seat),
        last_seen=player.memory.last_seen,
        available=[
            kind for kind, plan in rules.STRUCTURES.items() if player.knows(plan.needs) and counts[kind] < plan.limit
        ],
        prices=rules.PRICES,
        parts=[name for name, part in rules.PARTS.items() if player.knows(part.needs)],
        researched=player.researched,
        open_topics=player.open_topics(),
    )
