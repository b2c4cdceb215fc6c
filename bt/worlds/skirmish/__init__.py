"""A small two-sided real-time strategy game, played by the same trees as Warzone 2100."""

from bt.worlds.skirmish.world import Skirmish

__all__ = ["Skirmish"]
