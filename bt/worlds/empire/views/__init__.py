"""Each role's view. The names are those of the ladders in trees/rotp/, with more for flavours to use."""

from collections.abc import Callable, Iterator
from typing import Any

from bt.worlds.empire.cabinet import Cabinet, View
from bt.worlds.empire.views import foreign, home, military

OFFICES: dict[str, Callable[[Cabinet], Iterator[tuple[Any, View]]]] = {
    "scientist": home.scientist,
    "designer": military.designers,
    "general": military.generals,
    "commander": military.commander,
    "treasurer": home.treasurer,
    "spymaster": foreign.spymasters,
    "governor": home.governors,
    "captain": military.captains,
    "diplomat": foreign.diplomats,
}
"""In turn order. Each gives, for every actor of that role, what it looks after and its own part of the view."""
