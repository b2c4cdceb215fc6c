"""What a match file says: the world, the sides and the tree for each role."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from bt.errors import Place
from bt.language.paths import on_disk
from bt.language.ranges import Range
from bt.language.source import locate, read_source

MAX_EVERY = 1000
DEFAULT_TICKS = 10_000


class Role(Struct, frozen=True):
    tree: str
    """An absolute path."""
    constants: dict[str, Any] = {}
    every: Annotated[int, Meta(ge=1, le=MAX_EVERY)] = 1
    """Each agent decides once in this many turns."""
    priority: str = ""
    """An expression over its inputs. Of a side's agents, those with the highest decide first."""


class Side(Struct, frozen=True):
    roles: dict[str, Role] = {}
    constants: dict[str, Any] = {}
    """For each of its trees that declares them. A role's own constants come first."""
    settings: dict[str, Any] = {}

    def with_constants(self, constants: Mapping[str, Any]) -> Self:
        """The new values win over the roles' own too."""
        roles = {
            name: replace(role, constants={k: v for k, v in role.constants.items() if k not in constants})
            for name, role in self.roles.items()
        }
        return replace(self, roles=roles, constants={**self.constants, **constants})

    def with_tree(self, role: str, tree: str) -> Self:
        """The role keeps its pace and priority, but not the constants that were meant for its old tree."""
        new = replace(self.roles.get(role, Role(tree)), tree=tree, constants={})
        return replace(self, roles={**self.roles, role: new})


class Setup(Struct, frozen=True):
    """Everything that decides a match. Methods give a changed copy; `side` defaults to the first."""

    name: str
    world: str
    sides: dict[str, Side]
    settings: dict[str, Any] = {}
    ticks: int = DEFAULT_TICKS
    seed: int = 0
    flavours: dict[str, Side] = {}
    about: str = ""
    ranges: dict[str, Range] = {}
    """For `bt tune`, by constant of the first side."""
    files: list[str] = []
    """The match file, after those that it extends."""

    def with_constants(self, constants: Mapping[str, Any], side: str | None = None) -> Self:
        side = side or next(iter(self.sides))
        return self.seated({**self.sides, side: self.sides[side].with_constants(constants)})

    def with_tree(self, role: str, tree: str, side: str | None = None) -> Self:
        side = side or next(iter(self.sides))
        return self.seated({**self.sides, side: self.sides[side].with_tree(role, find_tree(tree))})

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        return replace(self, settings={**self.settings, **settings})

    def with_seed(self, seed: int | None) -> Self:
        return self if seed is None else replace(self, seed=seed)

    def seated(self, sides: Mapping[str, Side]) -> Self:
        """The same match between these sides, in this order."""
        return replace(self, sides=dict(sides))


def find_tree(name: str, folder: Path = Path(), asked_at: Place | None = None) -> str:
    """The absolute path of a tree file or a shipped tree. Raises `TreeError` if it cannot be read."""
    return str(read_source(locate(on_disk(name, folder), folder), asked_at).path)
