"""All that a worker needs besides `bt` itself: the trees, and the user's plugins."""

from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from bt.balance.plugins import Plugin, digest_of, loaded_plugins
from bt.matches.building import world_arguments
from bt.matches.priority import priorities
from bt.matches.reloading import FixedTree, short_path
from bt.matches.roles import Roles
from bt.matches.setup import Role, Setup
from bt.matches.trees import TreeLoader, load_trees
from bt.runtime.tree import Bundle, Tree, load_definition
from bt.worlds import find_world

ENGINE = "fused"
VERSION = version("bt-ladders")
TIMEOUT = 3600.0


@dataclass
class Assets(TreeLoader):
    """Each tree's files are read once, so an edit made during a sweep cannot reach some of its matches."""

    is_checked = True  # by `check`
    plugins: list[Plugin] = field(default_factory=loaded_plugins)
    bundles: dict[str, bytes] = field(default_factory=dict)
    """Packed, by path."""
    files: set[Path] = field(default_factory=set)
    """Those that the bundles were read from."""
    timeout: float = TIMEOUT
    """The seconds that a match may take."""

    def check(self, setup: Setup) -> None:
        """Raise for all that can be seen to be wrong without playing."""
        world_arguments(world := find_world(setup), setup)
        trees, roles = load_trees(setup, ENGINE, self), Roles(world)
        roles.check(trees)
        priorities(setup, trees, roles)

    def digest(self, setup: Setup, *more: object) -> str:
        """The same for the same match, wherever its files lie."""
        sides = [
            (name, side.constants, side.settings, [(title, *self._facts(role)) for title, role in side.roles.items()])
            for name, side in setup.sides.items()
        ]
        code = [plugin.digest for plugin in self.plugins]
        facts = VERSION, code, setup.world, sorted(setup.settings.items()), setup.ticks, sides, more
        return digest_of(facts)[:12]

    def constants(self, tree: str) -> list[str]:
        return list(self.tree(tree).constants)

    def load(self, tree: str, engine: str, constants: dict[str, Any]) -> FixedTree:
        return FixedTree(self.tree(tree, constants))

    def tree(self, path: str, constants: dict[str, Any] | None = None) -> Tree:
        code = tuple(plugin.digest for plugin in self.plugins)
        return _compile(self._bundle(path), msgspec.msgpack.encode(constants or {}), code)

    def _facts(self, role: Role) -> tuple[object, ...]:
        return role.constants, role.every, _digest(self._bundle(role.tree)), *filter(None, [role.priority])

    def _bundle(self, path: str) -> bytes:
        if path not in self.bundles:
            definition = load_definition(short_path(Path(path)))
            self.files |= {file.source.path for file in definition.files if file.source.path}
            self.bundles[path] = msgspec.msgpack.encode(Bundle.of(definition))
        return self.bundles[path]


@lru_cache(maxsize=128)
def _compile(bundle: bytes, constants: bytes, _plugins: tuple[str, ...]) -> Tree:
    """Loading a side's trees can take as long as playing its match."""
    unpacked = replace(msgspec.msgpack.decode(bundle, type=Bundle), constants=msgspec.msgpack.decode(constants))
    return Tree(unpacked.definition(trusting=False), ENGINE)


@lru_cache(maxsize=128)
def _digest(bundle: bytes) -> str:
    texts = msgspec.msgpack.decode(bundle, type=Bundle).texts.values()
    return digest_of([text.splitlines() for text in texts])
