"""One side's turn: views go out, and commands come back to be checked against what the side knows."""

from collections.abc import Iterator, Set
from functools import cached_property
from math import dist

from bt.matches.world import Actor, Ids, Rejected, Stale
from bt.plan import Command
from bt.worlds.commands import read_command
from bt.worlds.rts.commands import Attack, Build, Help, Produce, Repair, RtsCommand, Upgrade, commands_of
from bt.worlds.rts.queries import Queries, Travel
from bt.worlds.rts.snapshot import ROLES, Snapshot, Thing
from bt.worlds.rts.views import Map, View

ROLE_FILES = {role: f"roles/rts/{role}" for role in ROLES.values()}
PRODUCTS = {"factory": ("truck", "tank"), "cyborg_factory": ("cyborg",), "vtol_factory": ("vtol",)}


def known_ids(bodies: Set[str], propulsions: Set[str], turrets: Set[str], topics: Set[str]) -> Ids:
    parts = {"bodies": bodies, "propulsions": propulsions, "turrets": turrets, "parts": bodies | propulsions | turrets}
    return parts | dict.fromkeys(("topics", "researched", "open_topics"), topics)


class Side:
    """Make a new one from each snapshot. `travel` measures a journey over the ground."""

    def __init__(self, name: str, snapshot: Snapshot, travel: Travel = dist) -> None:
        self.snapshot = snapshot
        self._queries = Queries(snapshot, travel)
        commander = Thing(f"{name}-commander", "commander", snapshot.home.x, snapshot.home.y)
        self._own = {thing.id: thing for thing in (commander, *snapshot.units, *snapshot.buildings)}
        self._making = {thing.id: thing.making for thing in self._own.values()}

    def actors(self) -> Iterator[Actor]:
        """The commander, who has no body and decides first; then units; then factories and labs."""
        for thing in self._own.values():
            if thing.kind in ROLES and (thing.finished or thing.modules):
                yield Actor(thing.id, ROLES[thing.kind], View(thing, self._queries, thing))

    def view(self) -> dict[str, Map]:
        return {"map": Map(self._queries)}

    def find(self, id: str) -> Thing:
        """Anything that the side knows of."""
        if thing := self._own.get(id) or self._others.get(id):
            return thing
        raise Stale(f"{id} is gone, or was never seen")

    def check(self, actor: str, command: Command) -> RtsCommand:
        """The command as an order, or `Rejected` if what the side knows already rules it out."""
        doer = self._own.get(actor)
        if doer is None:
            raise Stale(f"{actor} is gone, or belongs to another side")
        role = ROLES.get(doer.kind, doer.kind)
        order = read_command(command, role, commands_of(role))
        match order:
            case Build():
                self._check_build(order)
            case Help(target) if self._building(target).finished:
                raise Stale(f"{target} is already finished")
            case Upgrade(target) if not self._building(target).upgradable:
                raise Rejected(f"{target} cannot take a module now")
            case Repair(target) if not self._building(target).finished:
                raise Rejected(f"{target} is not finished")
            case Attack(target) if self.find(target) not in self._enemies:
                raise Rejected(f"{target} is not an enemy")
            case Produce(unit) if unit not in PRODUCTS[doer.kind]:
                raise Rejected(f"a {doer.kind} cannot make a {unit}")
        return order

    def note(self, actor: str, order: RtsCommand | None) -> None:
        """Show later actors that an order was accepted or, with `None`, withdrawn."""
        making = order.structure if isinstance(order, Build) else getattr(order, "unit", None)
        self._queries.expect(self._making.get(actor), -1)
        self._queries.expect(making, 1)
        self._making[actor] = making

    def _check_build(self, order: Build) -> None:
        if order.structure not in self.snapshot.available:
            raise Rejected(f"{order.structure} is not available: it is unresearched, or at its limit")
        site = None if order.site is None else self.find(order.site)
        if order.structure == "derrick":
            if site is None or site.kind != "oil":
                raise Rejected("a derrick needs oil as its site")
            if self._queries.taken(site):
                raise Rejected(f"{site.id} is taken")

    def _building(self, id: str) -> Thing:
        building = self.find(id)
        if building not in self.snapshot.buildings:
            raise Rejected(f"{id} is not one of this side's buildings")
        return building

    @cached_property
    def _enemies(self) -> tuple[Thing, ...]:
        return (*self.snapshot.enemies, *self.snapshot.enemy_buildings)

    @cached_property
    def _others(self) -> dict[str, Thing]:
        known = self.snapshot
        places = (known.home, *known.enemy_starts, *known.oil, *known.gateways, *known.sectors)
        return {thing.id: thing for thing in (*places, *self._enemies)}
