"""A match's settings: checked, then written out as the game's files and options."""

from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any

from msgspec import Struct
from msgspec.json import encode

from bt.hints import nearest
from bt.text import listing
from bt.worlds.warzone.structures import BUILDABLE

OPPONENTS = {
    "bonecrusher": "bonecrusher/bonecrusher.js",
    "cobra": "Cobra.js",
    "nexus": "nexus.js",
    "nullbot": "nb_generic.js",
    "semperfi": "semperfi.js",
}
DIFFICULTIES = ("easy", "medium", "hard", "insane")

_CONFIG = b"""[General]
UPnP=0
autorating=0
masterserver_name=127.0.0.1
fullscreen=0
autosaveEnabled=false
"""


class Settings(Struct, frozen=True, kw_only=True):
    map: str
    opponent: str
    difficulty: str
    bases: int
    position: int
    minutes: float
    watch: bool

    def options(self) -> list[str]:
        window = ["--window", "--resolution=1280x800"] if self.watch else ["--headless", "--autogame"]
        return [*window, "--skirmish=match.json", "--nosound"]

    def files(self, maps: Mapping[str, int]) -> dict[str, bytes]:
        """The settings folder. The game itself checks nothing: it crashes, or lets a player stand idle."""
        scripts = files(__package__)
        return {
            "config": _CONFIG,
            "tests/match.json": encode(self._match(maps)),
            "tests/structures.json": encode(BUILDABLE),
            "tests/relay.js": scripts.joinpath("relay.js").read_bytes(),
            "tests/referee.js": scripts.joinpath("referee.js").read_bytes(),
        }

    def _match(self, maps: Mapping[str, int]) -> dict[str, object]:
        map = _choose("map", self.map, maps)
        seats = maps[map]
        if self.bases not in (1, 2, 3):
            raise ValueError(f"bases is {self.bases}; use 1 (two trucks), 2 (a base) or 3 (a base with defences)")
        if self.position not in range(seats):
            raise ValueError(f"position is {self.position}, but {map} has positions 0 to {seats - 1}")
        if not self.minutes > 0:
            raise ValueError(f"minutes is {self.minutes}; the cap on game time must be above 0")
        opposite = (self.position + seats // 2) % seats
        empty = [position for position in range(seats) if position not in (self.position, opposite)]
        players: list[dict[str, Any]] = [
            {"position": self.position},
            {
                "position": opposite,
                "ai": OPPONENTS[_choose("opponent", self.opponent, OPPONENTS)],
                "difficulty": _choose("difficulty", self.difficulty, DIFFICULTIES).title(),
            },
            *({"position": position} for position in empty),  # The referee clears these seats.
        ]
        rules = {"powerLevel": 1, "scavengers": 0, "techLevel": 1, "version": 2}
        return {
            "challenge": {"map": map, "maxPlayers": seats, "bases": self.bases, **rules},
            # The game ignores an `ai` for player 0, but runs an `extra` script as that player.
            "scripts": {"rules": "referee.js", "extra": "relay.js"},
            **{f"player_{number}": {"team": number, **player} for number, player in enumerate(players)},
        }


def _choose(setting: str, given: str, known: Iterable[str]) -> str:
    names = {name.casefold(): name for name in known}
    if name := names.get(given.casefold()):
        return name
    close = nearest(given, names.values(), 1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from {listing(sorted(names.values()), 'or')}"
    raise ValueError(f"there is no {setting} {given!r}; {hint}")
