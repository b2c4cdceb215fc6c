"""The commands that a player can give. Each replaces its actor's last, and ends as `done` or `failed`."""

from functools import cache
from typing import ClassVar, get_args

from msgspec import Struct

from bt.worlds.commands import by_name
from bt.worlds.rts.snapshot import Thing


class _Base(Struct, frozen=True, forbid_unknown_fields=True, tag=str.lower, tag_field="command"):
    roles: ClassVar[tuple[str, ...]] = ("truck",)
    """Who can carry it out."""


class Build(_Base, frozen=True):
    """Raise a structure: a derrick on the oil `site`, anything else beside `site`, or in the base."""

    structure: str
    site: str | None = None


class Help(_Base, frozen=True):
    """Work on an unfinished building."""

    target: str


class Upgrade(_Base, frozen=True):
    """Add a module to a building."""

    target: str


class Repair(_Base, frozen=True):
    """Mend a building."""

    target: str


class Move(_Base, frozen=True):
    """Go to a point without stopping."""

    roles = ("truck", "soldier")
    x: float
    y: float


class Advance(_Base, frozen=True):
    """Go to a point, stopping to fight whatever is met."""

    roles = ("soldier",)
    x: float
    y: float


class Attack(_Base, frozen=True):
    """Chase an enemy until it is destroyed or lost from sight."""

    roles = ("soldier",)
    target: str


class Retreat(_Base, frozen=True):
    """Be mended at the nearest repair bay or, if there is none, go to a point."""

    roles = ("truck", "soldier")
    x: float | None = None
    y: float | None = None

    def __post_init__(self) -> None:
        if (self.x is None) != (self.y is None):
            raise ValueError("give both x and y, or neither")

    def point(self, default: Thing) -> tuple[float, float]:
        return (default.x, default.y) if self.x is None or self.y is None else (self.x, self.y)


class Produce(_Base, frozen=True):
    """Make one unit, from the first available part in each list."""

    roles = ("factory",)
    unit: str
    bodies: tuple[str, ...]
    propulsions: tuple[str, ...]
    turrets: tuple[str, ...]


class Research(_Base, frozen=True):
    """Take one step (the topic, or something that it needs) towards the first topic that allows one."""

    roles = ("lab",)
    topics: tuple[str, ...]


RtsCommand = Build | Help | Upgrade | Repair | Move | Advance | Attack | Retreat | Produce | Research
COMMANDS: dict[str, type[RtsCommand]] = by_name(get_args(RtsCommand))


@cache
def commands_of(role: str) -> dict[str, type[RtsCommand]]:
    return {name: kind for name, kind in COMMANDS.items() if role in kind.roles}
