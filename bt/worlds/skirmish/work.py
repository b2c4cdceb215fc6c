"""One turn of everything but fighting: income, travel, building, production and research."""

from math import dist

from bt.worlds.rts import orders
from bt.worlds.skirmish import rules
from bt.worlds.skirmish.jobs import position, route
from bt.worlds.skirmish.land import Land
from bt.worlds.skirmish.sight import Sight
from bt.worlds.skirmish.state import Body, Job, Player


def earn(player: Player) -> None:
    """Each generator serves a few derricks, the best generators first; the rest yield nothing."""
    paces = sorted((b.pace for b in player.having("generator") if b.working), reverse=True)
    sockets = [pace for pace in paces for _ in range(rules.DERRICKS_PER_GENERATOR)]
    derricks = sum(derrick.finished for derrick in player.having("derrick"))
    income = (rules.BASIC_INCOME + rules.DERRICK_INCOME * sum(sockets[:derricks])) * rules.TURN
    player.bank += income
    player.earned += income


def mark_upgradable(player: Player) -> None:
    for building in player.buildings.values():
        plan = rules.STRUCTURES[building.kind]
        room = building.finished and building.modules < plan.max_modules
        building.upgradable = room and player.knows(plan.module_needs)


class Shift:
    """One player's jobs for one turn. Each step returns the job's result, or `None` while it goes on."""

    def __init__(self, land: Land, player: Player, enemy: Player, in_sight: Sight) -> None:
        self.land, self.player, self.enemy, self.in_sight = land, player, enemy, in_sight

    def work(self) -> None:
        for body in self.player.bodies():
            if body.job and (result := self._step(body, body.job)):
                self.player.end_job(body, result)

    def _step(self, body: Body, job: Job) -> str | None:
        match job.order:
            case orders.Advance() if body.engaged:
                return None
            case orders.Advance() | orders.Move():
                return "done" if _travel(body, job) else None
            case orders.Produce() | orders.Research():
                return self._make(body, job)
            case orders.Attack(target):
                return self._chase(body, job, target)
            case orders.Retreat() if job.target is None:
                return "done" if _travel(body, job) else None
        if job.target and job.target not in self.player.buildings:
            return f"failed: {job.target} was destroyed"
        if isinstance(job.order, orders.Help) and self.player.buildings[job.order.target].finished:
            return "done"
        if not _travel(body, job, rules.ARM_REACH):
            return None
        if job.target is None:
            return self._lay_foundation(body, job)
        building = self.player.buildings[job.target]
        match job.order:
            case orders.Retreat():
                return _mend(body)
            case orders.Repair():
                return _mend(building)
            case orders.Upgrade() if not job.paid:
                return self._start_module(building, job)
        return self._raise(building)

    def _lay_foundation(self, truck: Body, job: Job) -> str | None:
        assert truck.making and job.plot
        standing = (*self.player.buildings.values(), *self.enemy.buildings.values())
        if job.plot in map(position, standing):
            return "failed: the ground is taken"
        if not self.player.pay(job):
            return None
        building = self.player.add_building(truck.making, job.plot, finished=False)
        job.target, truck.making = building.id, None
        return self._raise(building)

    def _start_module(self, building: Body, job: Job) -> str | None:
        if not building.upgradable:
            return "failed: another truck began the module"
        if not self.player.pay(job):
            return None
        building.modules += 1
        building.finished = building.upgradable = False
        building.work_left = rules.MODULE_SECONDS
        return self._raise(building)

    def _raise(self, building: Body) -> str | None:
        building.work_left -= rules.TURN * self.player.boost("building")
        building.finished = building.work_left <= 0
        return "done" if building.finished else None

    def _make(self, building: Body, job: Job) -> str | None:
        assert building.making
        if not self.player.pay(job):
            return None
        rate = rules.PRODUCTION_RATE if job.design else rules.RESEARCH_RATE
        job.progress += rate * building.pace * rules.TURN
        if job.progress < job.cost:
            return None
        if job.design:
            self.player.add_unit(building.making, position(building), job.design)
        else:
            self.player.researched.append(building.making)
        return "done"

    def _chase(self, soldier: Body, job: Job, id: str) -> str | None:
        quarry = self.enemy.body(id)
        last_known = quarry if quarry and self.in_sight(quarry) else self.player.memory.buildings.get(id)
        if last_known is None:
            return f"failed: {id} is lost from sight"
        goal = position(last_known)
        if dist(position(soldier), goal) > soldier.reach:
            job.route = route(self.land, soldier, goal)
            _travel(soldier, job, soldier.reach / 2)
        return None


def _travel(body: Body, job: Job, within: float = 0) -> bool:
    """Follow the route for a turn. True once its end is `within` that distance on the last leg."""
    stride = body.speed * rules.TURN
    while job.route:
        x, y = job.route[0]
        leg = dist((body.x, body.y), (x, y))
        wanted = max(0, leg - within) if len(job.route) == 1 else leg
        if 0 < wanted == leg <= stride:
            body.x, body.y = x, y  # exactly, or rounding could leave it a hair off the map
        elif wanted > 0:
            share = min(stride, wanted) / leg
            body.x += (x - body.x) * share
            body.y += (y - body.y) * share
        if wanted > stride:
            return False
        stride -= wanted
        del job.route[0]
    return True


def _mend(body: Body) -> str | None:
    body.health = min(100, body.health + rules.REPAIR_RATE * rules.TURN)
    return "done" if body.health == 100 else None
