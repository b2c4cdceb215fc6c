"""One match, as a worker plays it."""

from typing import NamedTuple

from bt.balance.kit import ENGINE, Kit
from bt.errors import Error
from bt.matches import Match, Setup
from bt.matches.world import Measured
from bt.text import crash
from bt.worlds import find_world


class Outcome(NamedTuple):
    winner: str | None = None
    ticks: int | None = None
    metrics: dict[str, float] = {}
    """As `side.name`."""
    error: str = ""


def play(kit: Kit, setup: Setup) -> Outcome:
    """A tree's error ends the match like a crash: a side that stood idle was not beaten."""
    try:
        with Match(setup, find_world(setup.world), engine=ENGINE, history=1, shelf=kit) as match:
            while not match.over:
                if faults := match.step().errors:
                    return Outcome(error=f"{faults[0].actor} in turn {match.turn - 1}: {faults[0].message}")
            world = match.world
            if (winner := world.winner if world.over else None) not in (None, *setup.sides):
                raise Error(f"the world {setup.world} named {winner!r} as the winner, which is not a side")
            figures = {side: world.metrics(side) for side in setup.sides} if isinstance(world, Measured) else {}
            metrics = {f"{side}.{name}": _number(value) for side in figures for name, value in figures[side].items()}
            return Outcome(winner, match.turn, metrics)
    except Error as error:
        return Outcome(error=str(error))
    except (Exception, SystemExit) as error:
        return Outcome(error=crash(error))


def _number(value: float) -> float:
    return int(value) if isinstance(value, int) else float(value)
