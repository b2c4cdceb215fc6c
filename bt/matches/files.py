"""Reads match files. They hold only data: a world is named in them, never imported."""

import dataclasses
import os
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from bt.errors import Place, Problem, TreeError
from bt.hints import suggest
from bt.language.data import DataReader
from bt.language.document import Item, Mapping, Scalar, as_mapping, as_text, check_keys, describe
from bt.language.parser import parse
from bt.language.paths import on_disk
from bt.language.problems import Problems
from bt.language.ranges import read_ranges
from bt.language.source import SHIPPED, is_file, locate, read_source
from bt.matches.setup import MAX_EVERY, Role, Setup, Side, find_tree

MATCHES = SHIPPED / "matches"
MAX_CHAIN = 20
"""Of `extends`, or of `like`."""
MAX_SIDES = 64
MAX_NUMBER = 2**63 - 1

MATCH = {
    "name": "The match's name.",
    "about": "A note for reviewers.",
    "extends": "Another match, in which this file replaces or adds entries.",
    "world": "The game to play.",
    "settings": "The world's settings.",
    "ticks": "The most turns to play.",
    "seed": "The seed of the world and of the agents' random draws.",
    "flavours": "Sides that do not play, for others to be `like`.",
    "sides": "The sides that play, by name.",
    "tune": "For `bt tune`, the values that each constant of the first side may take.",
}
SIDE = {
    "about": "A note for reviewers.",
    "like": "A side or flavour to start from.",
    "roles": "For each role, the path of its tree, or `none`.",
    "constants": "Constants to change, in each of the side's trees that declares them.",
    "settings": "The world's settings for this side.",
}
ROLE = {
    "tree": "The path of the role's tree.",
    "constants": "Constants to change in that tree.",
    "every": "Each agent decides once in this many turns.",
    "priority": "An expression over the role's inputs. Of a side's agents, those with the highest decide first.",
}
_NOT_A_MATCH = "give a tree to a match with --tree ROLE=TREE, or try it alone with `bt tick`"


def shipped_matches() -> list[str]:
    return sorted(path.stem for path in MATCHES.glob("*.yaml"))


def load_setup(match: str | os.PathLike[str]) -> Setup:
    """Read a match file, or a shipped match by name. Raises `TreeError`, listing all its problems."""
    problems = Problems()
    setup = _Reader(problems, Path(), os.fspath(match), None, ()).setup()
    problems.raise_any()
    return setup


class _Reader:
    """Reads one file. `chain` holds the files that extend it."""

    def __init__(
        self, problems: Problems, folder: Path, name: str, asked_at: Place | None, chain: tuple[Path, ...]
    ) -> None:
        self.problems = problems
        self.path = _locate(name, folder, asked_at or Place(name, 1, 1))
        if self.path.resolve() in chain or len(chain) > MAX_CHAIN:
            assert asked_at
            problems.stop(asked_at, f"'extends' goes round in a cycle, or through more than {MAX_CHAIN} files")
        self.chain = (*chain, self.path.resolve())
        document = parse(read_source(self.path, asked_at), problems)
        if not isinstance(document, Mapping):
            problems.stop(document.place, f"a match file needs 'world:' and 'sides:', not {describe(document)}")
        if "root" in document.keys:
            problems.stop(document.keys["root"].place, "this is a tree, not a match", _NOT_A_MATCH)
        check_keys(document, list(MATCH), "a match", problems)
        self.document = document
        self.written: dict[str, Item] = {}
        self.inherited: dict[str, Side] = {}
        self.finished: dict[str, Side] = {}

    def setup(self) -> Setup:
        top, start = self.document, self.document.source.place()
        base = Setup("", "", {})
        if extends := self._text(top, "extends"):
            base = _Reader(self.problems, self.path.parent, extends, top.values["extends"].place, self.chain).setup()
        self.inherited = base.flavours | base.sides
        flavours, sides = self._entries(top, "flavours"), self._entries(top, "sides")
        self.written = flavours | sides
        for name in sides.keys() & flavours.keys():
            self.problems.add(flavours[name].place, f"'{name}' is both a flavour and a side", "rename one of the two")
        tune = as_mapping(top.values.get("tune"), "'tune'", self.problems)
        setup = Setup(
            name=self._text(top, "name") or self.path.stem,
            about=self._text(top, "about"),
            world=self._text(top, "world") or base.world,
            settings=base.settings | self._data(top, "settings"),
            ticks=self._number(top, "ticks", base.ticks, 1, MAX_NUMBER),
            seed=self._number(top, "seed", base.seed, -MAX_NUMBER, MAX_NUMBER),
            flavours=base.flavours | {name: self._side(name) for name in flavours},
            sides=base.sides | {name: self._side(name) for name in sides},
            ranges=base.ranges | read_ranges(tune, DataReader(self.problems)),
            files=[*base.files, str(self.path.resolve())],
        )
        if not setup.world:
            self.problems.add(start, "the match names no world", "add a line such as 'world: skirmish'")
        if not 1 <= len(setup.sides) <= MAX_SIDES:
            self.problems.add(start, f"a match needs from 1 to {MAX_SIDES} entries under 'sides'")
        return setup

    def _side(self, name: str, askers: tuple[str, ...] = ()) -> Side:
        if name in self.finished:
            return self.finished[name]
        side = self.inherited.get(name, Side())
        if name in self.written and (own := as_mapping(self.written[name], f"the side '{name}'", self.problems)):
            check_keys(own, list(SIDE), f"the side '{name}'", self.problems)
            if like := self._text(own, "like"):
                side = self._like(like, own.values["like"].place, (*askers, name))
            side = side.with_constants(self._data(own, "constants"))
            side = replace(side, settings=side.settings | self._data(own, "settings"))
            for role, item in self._entries(own, "roles").items():
                side = self._with_role(side, role, item)
        self.finished[name] = side
        return side

    def _like(self, name: str, place: Place, askers: tuple[str, ...]) -> Side:
        if name not in (known := [*self.written, *self.inherited]):
            self.problems.add(place, f"there is no side or flavour '{name}'", suggest(name, known))
        elif name == askers[-1] and name in self.inherited:
            return self.inherited[name]
        elif name in askers:
            self.problems.add(place, f"'like' goes round in a cycle: {' -> '.join([*askers, name])}")
        elif len(askers) > MAX_CHAIN:
            self.problems.add(place, f"'like' goes through more than {MAX_CHAIN} sides")
        else:
            return self._side(name, askers)
        return Side()

    def _with_role(self, side: Side, role: str, item: Item) -> Side:
        """The side with this role given, changed or taken away."""
        if isinstance(item, Scalar) and item.text == "none":
            return replace(side, roles={name: old for name, old in side.roles.items() if name != role})
        if not isinstance(item, Mapping):
            return side.with_tree(role, self._tree(item))
        check_keys(item, list(ROLE), f"the role '{role}'", self.problems)
        if "tree" in item.values:
            side = side.with_tree(role, self._tree(item.values["tree"]))
        elif role not in side.roles:
            self.problems.add(item.place, f"the role '{role}' has no 'tree'", suggest(role, side.roles))
            return side
        old = side.roles[role]
        every = self._number(item, "every", old.every, 1, MAX_EVERY)
        priority = self._text(item, "priority") if "priority" in item.values else old.priority
        new = Role(old.tree, old.constants | self._data(item, "constants"), every, priority)
        return replace(side, roles=side.roles | {role: new})

    def _tree(self, item: Item) -> str:
        if not (name := as_text(item, "a role's tree", self.problems)):
            self.problems.add(item.place, "a role needs the path of a tree, or 'none'")
            return ""
        try:
            return find_tree(name, self.path.parent, item.place)
        except TreeError as error:
            self.problems.add(*error.problems[0][:3])
            return ""

    def _text(self, mapping: Mapping, key: str) -> str:
        return as_text(mapping.values[key], f"'{key}'", self.problems).strip() if key in mapping.values else ""

    def _entries(self, mapping: Mapping, key: str) -> dict[str, Item]:
        found = as_mapping(mapping.values.get(key), f"'{key}'", self.problems)
        return found.values if found else {}

    def _data(self, mapping: Mapping, key: str) -> dict[str, Any]:
        found = as_mapping(mapping.values.get(key), f"'{key}'", self.problems)
        return {str(name): value for name, value in DataReader(self.problems).read(found).items()} if found else {}

    def _number(self, mapping: Mapping, key: str, default: int, least: int, most: int) -> int:
        if key not in mapping.values:
            return default
        item = mapping.values[key]
        value = DataReader(self.problems).read(
            dataclasses.replace(item, style="") if isinstance(item, Scalar) else item
        )
        if type(value) is not int or not least <= value <= most:
            bounds = f" from {least} to {most}" if most < MAX_NUMBER else " above 0" if least == 1 else ""
            self.problems.add(item.place, f"'{key}' must be a whole number{bounds}, not {describe(item)}")
            return default
        return value


def _locate(name: str, folder: Path, asked_at: Place) -> Path:
    own = folder / on_disk(name, folder)
    if is_file(own):
        return own
    if name in (shipped := shipped_matches()):
        return MATCHES / f"{name}.yaml"
    if is_file(locate(name, folder)):
        raise TreeError([Problem(asked_at, f"'{name}' is a tree, not a match", _NOT_A_MATCH)])
    near = own.parent.glob("*.y*ml") if os.path.isdir(own.parent) else []  # noqa: PTH112
    hint = suggest(name, [*shipped, *(os.path.relpath(path, folder) for path in near)]) or suggest(name, shipped)
    raise TreeError([Problem(asked_at, f"there is no match '{name}'", hint)])
