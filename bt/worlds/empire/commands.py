"""The commands that each role may give, and the rules that they must pass."""

from functools import cache
from math import ceil
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct, structs

from bt.matches.world import Rejected, Stale
from bt.text import show
from bt.worlds.commands import by_name
from bt.worlds.empire import diplomacy, economy, rules, war
from bt.worlds.empire.knowledge import Knowledge
from bt.worlds.empire.state import Colony, Mark, Sliders, Stack, strength

Ticks = Annotated[int, Meta(ge=0, le=rules.RESEARCH_TICKS)]
Count = Annotated[int, Meta(ge=0, le=100_000)]


class EmpireCommand(Struct, forbid_unknown_fields=True):
    role: ClassVar[str]

    def apply(self, side: Knowledge, subject: Any) -> None:
        """`subject` is what the actor looks after: a star's id, a rival's name, a kind of ship, a stack."""
        raise NotImplementedError


class FundResearch(EmpireCommand):
    role = "scientist"
    computer: Ticks
    construction: Ticks
    force_field: Ticks
    planetology: Ticks
    propulsion: Ticks
    weapon: Ticks

    def apply(self, side: Knowledge, subject: None) -> None:
        _require(sum(structs.astuple(self)) <= rules.RESEARCH_TICKS, f"there are only {rules.RESEARCH_TICKS} ticks")
        side.realm.funding = dict(zip(rules.FIELDS, structs.astuple(self), strict=True))


class Study(EmpireCommand):
    role = "scientist"
    field: rules.Field
    level: int

    def apply(self, side: Knowledge, subject: None) -> None:
        _require(0 < self.level - side.realm.tech[self.field] <= rules.LONGEST_LEAP, "that level is not on offer")
        side.realm.studying[self.field] = self.level


class AdoptDesign(EmpireCommand):
    role = "designer"

    def apply(self, side: Knowledge, subject: rules.Ship) -> None:
        side.realm.designs[subject] = dict(side.realm.tech)


class MarkTarget(EmpireCommand):
    role = "general"
    mission: Literal["spare", "bomb", "invade"]
    priority: float

    def apply(self, side: Knowledge, subject: str) -> None:
        if self.mission == "spare":
            side.realm.marks.pop(subject, None)
        else:
            _require(side.realm.embassies[side.realm.seen[subject].owner or ""].treaty != "peace", "a truce holds")
            side.realm.marks[subject] = Mark(self.mission, self.priority)


class Send(EmpireCommand):
    role = "commander"
    ships: Literal["warships", "settler"]
    origin: str
    star: str
    strength: Annotated[float, Meta(gt=0)] | None = None
    """BC of warships; all of them unless given."""

    def apply(self, side: Knowledge, subject: None) -> None:
        kinds = rules.WARSHIPS if self.ships == "warships" else ("settler",)
        stacks = [stack for stack in side.idle(self.origin) if stack.ship in kinds]
        if not stacks:
            raise Stale(f"no {self.ships} can leave {self.origin}")
        _require(self.star in side.reach, f"{self.star} is out of reach")
        _require(self.star != self.origin, "they are there already")
        part = min(1, self.strength / strength(stacks)) if self.strength and self.ships == "warships" else 1
        counts = [1 if stack.ship == "settler" else ceil(stack.count * part) for stack in stacks]
        war.fly(side.galaxy, list(map(side.galaxy.detach, stacks, counts)), side.galaxy.stars[self.star])


class Commission(EmpireCommand):
    role = "commander"
    colony: str
    ship: Literal["fighter", "bomber", "settler"]
    count: Count

    def apply(self, side: Knowledge, subject: None) -> None:
        colony = _own(side, self.colony)
        colony.ship, colony.ships_wanted = self.ship, self.count


class Rush(EmpireCommand):
    role = "commander"
    colony: str
    work: Literal["shipbuilding", "defenses"]

    def apply(self, side: Knowledge, subject: None) -> None:
        _own(side, self.colony).rush = self.work


class Grant(EmpireCommand):
    role = "treasurer"
    colony: str
    amount: Annotated[float, Meta(ge=0)]

    def apply(self, side: Knowledge, subject: None) -> None:
        colony = _own(side, self.colony)
        _pay(side, self.amount / rules.MINERAL)
        colony.held += self.amount


class Buy(EmpireCommand):
    role = "treasurer"
    item: rules.Item
    count: Count

    def apply(self, side: Knowledge, subject: None) -> None:
        realm, cost = side.realm, self.count * rules.price(self.item, side.realm.shipyards)
        sites = [colony for star, colony in side.colonies for _ in range(economy.free_sites(star, colony))]
        _require(self.item != "mine" or self.count <= len(sites), f"there are {len(sites)} free mine sites")
        _pay(side, cost)
        if self.item == "mine":
            for colony in sites[: self.count]:
                colony.mines += 1
        elif self.item == "fighter":
            capital, _ = max(side.colonies, key=lambda pair: pair[1].population)
            side.galaxy.launch(realm, capital, "fighter", self.count)
        elif self.item == "shipyard":
            realm.shipyards += self.count
        else:
            economy.fund(realm, cost * rules.MINERAL)


class DirectSpies(EmpireCommand):
    role = "spymaster"
    security: Annotated[int, Meta(ge=0, le=10)]
    ticks: Annotated[int, Meta(ge=0, le=20)]
    mission: Literal["hide", "espionage", "sabotage"]
    sabotage: Literal["bases", "factories", "rebellion", "none"]

    def apply(self, side: Knowledge, subject: str) -> None:
        embassy, side.realm.security = side.realm.embassies[subject], self.security
        embassy.spy_ticks, embassy.mission, embassy.sabotage = self.ticks, self.mission, self.sabotage


class SetSliders(EmpireCommand):
    role = "governor"
    ship: Ticks
    defense: Ticks
    industry: Ticks
    ecology: Ticks
    research: Ticks
    max_bases: Count

    def apply(self, side: Knowledge, subject: str) -> None:
        *ticks, _ = structs.astuple(self)
        _require(sum(ticks) <= rules.TICKS, f"there are only {rules.TICKS} ticks")
        _own(side, subject).sliders = Sliders(*structs.astuple(self))


class Fire(EmpireCommand):
    role = "captain"
    target: Count

    def apply(self, side: Knowledge, subject: Stack) -> None:
        target = side.orbits[subject.star][self.target :][:1]
        _require(war.foes(side.galaxy, subject.owner, target), "that is not an enemy in this battle")
        subject.order = target[0].id


class Retreat(EmpireCommand):
    role = "captain"

    def apply(self, side: Knowledge, subject: Stack) -> None:
        _require(subject.ship != "base" and war.refuge(side.galaxy, subject), "it has nowhere to go")
        subject.order = "retreat"


class TakeStance(EmpireCommand):
    role = "diplomat"
    stance: Literal["stand_down", "prepare_war", "declare_war", "offer_pact", "offer_peace"]

    def apply(self, side: Knowledge, subject: str) -> None:
        embassy = side.realm.embassies[subject]
        warlike = self.stance in ("prepare_war", "declare_war")
        _require(not warlike or embassy.treaty != "peace", "a truce holds")
        embassy.preparing = warlike and embassy.treaty != "war"
        embassy.offer = "pact" if self.stance == "offer_pact" else "peace" if self.stance == "offer_peace" else None
        if self.stance == "declare_war":
            diplomacy.start_war(side.galaxy, side.realm, side.galaxy.realms[subject])


COMMANDS = by_name(EmpireCommand.__subclasses__())


@cache
def commands_of(role: str) -> dict[str, type[EmpireCommand]]:
    return {name: kind for name, kind in COMMANDS.items() if kind.role == role}


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def _own(side: Knowledge, star: str) -> Colony:
    for place, colony in side.colonies:
        if place.id == star:
            return colony
    raise Rejected(f"{star} is not our colony")


def _pay(side: Knowledge, minerals: float) -> None:
    if (left := round(side.realm.minerals - minerals, 6)) < 0:
        raise Rejected(f"it costs {show(minerals)} minerals, and there are {show(side.realm.minerals)}")
    side.realm.minerals = left
