"""Loads the tree for each role of each side."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from bt.errors import Error, Problem, TreeError
from bt.language.files import gather, open_from_disk
from bt.language.problems import Problems
from bt.language.source import read_source
from bt.matches.places import entries, of_side, unknown_key
from bt.matches.reloading import FixedTree, LiveTree, Trees, short_path
from bt.matches.setup import Setup


class TreeLoader:
    """Where a match's trees come from: here, their files."""

    is_checked = False
    """Whether its trees are known to keep to their roles, whose files then need not be there."""

    def constants(self, tree: str) -> list[str]:
        """The names that the tree declares."""
        files = gather(read_source(short_path(Path(tree))), open_from_disk, Problems())
        return list(files[-1].section("constants"))

    def load(self, tree: str, engine: str, constants: dict[str, Any]) -> FixedTree:
        return LiveTree(tree, engine=engine, constants=constants)

    def for_role(self, tree: FixedTree, side: str, role: str) -> FixedTree:
        """What one role plays, given the tree that was loaded for it."""
        return tree

    def share_out(
        self, constants: Mapping[str, Any], trees: Iterable[str], refusal: Callable[[str, Iterable[str]], Error]
    ) -> dict[str, dict[str, Any]]:
        """For each tree, the constants that it declares. `refusal` makes the error for one that none does."""
        declared = {tree: self.constants(tree) if constants else [] for tree in trees}
        known = dict.fromkeys(name for names in declared.values() for name in names)
        if stray := [name for name in constants if name not in known]:
            raise refusal(stray[0], known)
        return {tree: {name: constants[name] for name in constants if name in own} for tree, own in declared.items()}


FILES = TreeLoader()


def load_trees(setup: Setup, engine: str, loader: TreeLoader = FILES) -> Trees:
    """Roles with the same file and constants share one tree."""
    trees: Trees = {name: {} for name in setup.sides}
    loaded: dict[tuple[str, str], FixedTree] = {}
    problems: list[Problem] = []
    for name, side in setup.sides.items():
        paths = (role.tree for role in side.roles.values())
        shares = loader.share_out(side.constants, paths, partial(_stray_constant, setup, name))
        for title, role in side.roles.items():
            constants = shares[role.tree] | role.constants
            try:
                if (key := (role.tree, repr(constants))) not in loaded:
                    loaded[key] = loader.load(role.tree, engine, constants)
                trees[name][title] = loader.for_role(loaded[key], name, title)
            except TreeError as error:
                for constant in role.constants:
                    at = of_side(setup, name, "roles", title, "constants", constant)
                    if at and constant not in (own := loader.constants(role.tree)):
                        lead = f"the tree of the role {title} has no constant"
                        raise unknown_key(setup, lead, constant, own, at) from None
                problems += error.problems
    if problems:
        raise TreeError(dict.fromkeys(problems))
    return trees


def _stray_constant(setup: Setup, side: str, name: str, known: Iterable[str]) -> Error:
    at = [*of_side(setup, side, "constants", name), *entries(setup, "tune", name)]
    return unknown_key(setup, f"no tree of side {side} has the constant", name, known, at)
