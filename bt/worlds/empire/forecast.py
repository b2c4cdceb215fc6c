"""The treasury's forward model, for `search`. It is built from the treasurer's view alone."""

from collections.abc import Mapping
from math import ceil
from random import Random
from typing import Any, NamedTuple

from bt.worlds.empire import rules

_FIGHTER = rules.HULLS["fighter"].cost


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
    fleet_turns: float = 0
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
        mines, built = count * (item == "mine"), turns * self.ship_spending * rules.shipbuilding(self.shipyards)
        return Forecast(
            self.turns - turns,
            self.minerals + turns * self.mines - cost + mines,
            self.mines + mines,
            self.sites - mines,
            self.shipyards + count * (item == "shipyard"),
            self.ship_spending,
            self.fleet + built + count * _FIGHTER * (item == "fighter"),
            self.fleet_turns + turns * (self.fleet + built / 2),
            self.research + cost * rules.MINERAL * (item == "science"),
        )

    def outcome(self) -> dict[str, float]:
        """What has been added by the last turn, with minerals that are left counted as the fighters they would buy.

        `fleet` and `research` are in BC; `fleet_turns` is the fleet summed over the turns, so early ships count more.
        """
        rate = _FIGHTER / rules.price("fighter", self.shipyards)
        fleet = self.fleet + self.minerals * rate
        built = self.turns * (self.mines * rate + self.ship_spending * rules.shipbuilding(self.shipyards))
        return {
            "mines": self.mines,
            "shipyards": self.shipyards,
            "research": self.research,
            "fleet": fleet + built,
            "fleet_turns": self.fleet_turns + self.turns * (fleet + built / 2),
        }


def forecast(view: Mapping[str, Any], turns: int) -> Forecast:
    known = ("minerals", "mineral_income", "free_sites", "shipyards", "ship_spending")
    return Forecast(turns, *(view[name] for name in known))
