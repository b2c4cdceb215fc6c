"""The treasury's forward model, for `search`. It is built from the treasurer's view alone."""

from collections.abc import Mapping
from math import ceil
from random import Random
from typing import Any, NamedTuple

from bt.worlds.empire import rules

_FIGHTER = rules.HULLS["fighter"].cost
_STEP = 3  # turns


class Forecast(NamedTuple):
    """It assumes that no colony is won or lost, and that the colonies go on spending as they do on ships."""

    turns: int
    """Left to play."""
    minerals: float
    mines: int
    sites: int
    shipyards: int
    ship_spending: float
    fleet: float = 0
    fleets: tuple[float, ...] = ()
    """The fleet in each turn played."""
    research: float = 0

    def after(self, command: str, args: Mapping[str, Any], random: Random) -> "Forecast | None":
        """Save for the purchase, make it, and let that turn pass."""
        if command != "buy":
            return None
        item, count = args["item"], args["count"]
        cost = count * rules.price(item, self.shipyards)
        if (item == "mine" and count > self.sites) or (cost > self.minerals and not self.mines):
            return None
        turns = 1 + (ceil((cost - self.minerals) / self.mines) if cost > self.minerals else 0)
        if turns > self.turns:
            return None
        mines, pace = count * (item == "mine"), self.ship_spending * rules.shipbuilding(self.shipyards)
        return Forecast(
            self.turns - turns,
            self.minerals + turns * self.mines - cost + mines,
            self.mines + mines,
            self.sites - mines,
            self.shipyards + count * (item == "shipyard"),
            self.ship_spending,
            self.fleet + turns * pace + count * _FIGHTER * (item == "fighter"),
            self.fleets + tuple(self.fleet + turn * pace for turn in range(turns)),
            self.research + cost * rules.MINERAL * (item == "science"),
        )

    def outcome(self) -> dict[str, Any]:
        """`research` is the BC added by the end, and `fleets` the BC of warships added by every few turns.

        After the last command, minerals are counted as the fighters that they would buy.
        """
        rate = _FIGHTER / rules.price("fighter", self.shipyards)
        fleet, played = self.fleet + self.minerals * rate, len(self.fleets)
        pace = self.mines * rate + self.ship_spending * rules.shipbuilding(self.shipyards)
        rest = [fleet + turn * pace for turn in range(-played % _STEP, self.turns, _STEP)]
        fleets = [*self.fleets[::_STEP], *rest]
        return {"mines": self.mines, "shipyards": self.shipyards, "research": self.research, "fleets": fleets}


def forecast(view: Mapping[str, Any], turns: int) -> Forecast:
    known = ("minerals", "mineral_income", "free_sites", "shipyards", "ship_spending")
    return Forecast(turns, *(view[name] for name in known))
