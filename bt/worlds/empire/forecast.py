"""A colony's forward model, for `search`. It is built from the governor's view alone."""

from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from bt.worlds.empire import rules
from bt.worlds.empire.economy import grown, production, waste


class Forecast(NamedTuple):
    """It assumes peace, no new tech, and that upkeep and grants stay in proportion to production."""

    stride: int
    """The turns for which each command stands."""
    output: float
    income_share: float
    room: float
    factory_cost: float
    population: float
    factories: float
    produced: float = 0

    def after(self, command: str, args: Mapping[str, Any], random: Random) -> "Forecast | None":
        if command != "set_sliders":
            return None
        stride, output, income_share, room, factory_cost, population, factories, produced = self
        for _ in range(stride):
            made = production(output, population, factories)
            tick = made * income_share / rules.TICKS
            population = grown(population, room, tick * args["ecology"] - waste(output, population, factories))
            factories = min(max(room, factories), factories + tick * args["industry"] / factory_cost)
            produced += made
        return Forecast(stride, output, income_share, room, factory_cost, population, factories, produced)

    def outcome(self) -> dict[str, float]:
        """`produced` is the BC made in all the turns played, and `production` what the next would make."""
        return {
            "population": self.population,
            "factories": self.factories,
            "produced": self.produced,
            "production": production(self.output, self.population, self.factories),
        }


def forecast(view: Mapping[str, Any], stride: int = 1) -> Forecast:
    known = (view[name] for name in ("room", "factory_cost", "population", "factories"))
    return Forecast(stride, view["output"], view["income"] / view["production"], *known)
