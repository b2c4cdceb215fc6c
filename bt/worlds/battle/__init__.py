"""A fleet battle in open space, for a chain of command to fight."""

from bt.worlds.battle.world import Battle

__all__ = ["Battle"]
