"""Fighting. Both sides fire before either loses anything, so neither seat has the first shot."""

from math import dist
from random import Random

from bt.worlds.rts.orders import Attack
from bt.worlds.skirmish import rules
from bt.worlds.skirmish.sight import Sight
from bt.worlds.skirmish.state import Body, Player

UNFINISHED_TOUGHNESS = 0.3


def fire(player: Player, enemy: Player, in_sight: Sight, random: Random) -> None:
    """Every weapon hits something seen and in reach: its ordered target, or else an armed enemy, or any."""
    seen = [(body, (body.x, body.y)) for body in enemy.bodies() if in_sight(body)]
    strength = 100 * rules.TURN * player.boost("damage") / enemy.boost("armour")
    for shooter in player.bodies():
        if not (shooter.armed and shooter.finished):
            continue
        here, reach = (shooter.x, shooter.y), shooter.reach
        targets = [body for body, there in seen if dist(here, there) <= reach]
        shooter.engaged = bool(targets)
        if targets:
            ordered = [body for body in targets if body.id == _quarry(shooter)]
            target = random.choice(ordered or [body for body in targets if body.armed] or targets)
            toughness = target.toughness * (1 if target.working else UNFINISHED_TOUGHNESS)
            target.health -= shooter.damage * strength * random.uniform(0.5, 1.5) / toughness


def bury(player: Player, enemy: Player) -> None:
    """Remove the player's dead."""
    for bodies in (player.units, player.buildings):
        for body in [body for body in bodies.values() if body.health <= 0]:
            del bodies[body.id]
            enemy.kills += 1
            for hunter in enemy.units.values():
                if _quarry(hunter) == body.id:
                    enemy.end_job(hunter, "done")


def _quarry(body: Body) -> str | None:
    return body.job.order.target if body.job and isinstance(body.job.order, Attack) else None
