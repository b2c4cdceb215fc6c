"""The real Warzone 2100, played in lock-step through a small relay script. See docs/warzone.md."""

from bt.worlds.warzone.world import Warzone

__all__ = ["Warzone"]
