"""The treasury's forward model, for `search`. It is built from the treasurer's view alone."""

from collections.abc import Mapping
from math import ceil
from random import Random
from typing import Any, NamedTuple

from bt.worlds.empire import rules


class Forecast(NamedTuple):
    """It assumes that no colony is won or lost, and that the colonies go on spending as they do on ships."""

    turns: int
    minerals: float
    mines: int
    sites: int
    shipyards: int
    ship_spending: float
    fleet: float = 0
    research: float = 0

    def after(self, command: str, args: Mapping[str, Any], random: Random) -> "Forecast | None":
        """Save for the purchase, make it, and let that turn pass."""
        if command != "buy":
            return None
        item, count = args["item"], args["count"]
        cost = count * rules.price(item, self.shipyards)
        if (item == "mine" and count > self.sites) or (cost > self.minerals and not self.mines):
            return None
        wait = 1 + (ceil((cost - self.minerals) / self.mines) if cost > self.minerals else 0)
        if wait > self.turns:
            return None
        mines, fighters = count * (item == "mine"), count * (item == "fighter")
        return Forecast(
            self.turns - wait,
            self.minerals + wait * self.mines - cost + mines,
            self.mines + mines,
            self.sites - mines,
            self.shipyards + count * (item == "shipyard"),
            self.ship_spending,
            self._fleet_in(wait) + fighters * rules.HULLS["fighter"].cost,
            self.research + cost * rules.MINERAL * (item == "science"),
        )

    def outcome(self) -> dict[str, float]:
        """At the end of its turns. `fleet` and `research` are the BC added since its start."""
        return {
            "minerals": self.minerals + self.turns * self.mines,
            "mines": self.mines,
            "shipyards": self.shipyards,
            "fleet": self._fleet_in(self.turns),
            "research": self.research,
        }

    def _fleet_in(self, turns: int) -> float:
        return self.fleet + turns * self.ship_spending * rules.shipbuilding(self.shipyards)


def forecast(view: Mapping[str, Any], turns: int) -> Forecast:
    known = ("minerals", "mineral_income", "free_sites", "shipyards", "ship_spending")
    return Forecast(turns, *(view[name] for name in known))
