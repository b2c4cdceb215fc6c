"""A small, seeded 4X under fog, with an office for each of nine roles."""

from bt.worlds.empire.world import Empire

__all__ = ["Empire"]
