"""The games that trees can play, by name. Each is imported only when a match asks for it."""

import os
from contextlib import ExitStack
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from bt.errors import Error, NotFoundError, Problem, TreeError
from bt.hints import suggest
from bt.matches import Match, Setup, load_setup
from bt.matches.building import WorldFactory, check_roles, takes_setting, world_arguments
from bt.matches.places import entries
from bt.matches.priority import priorities
from bt.matches.roles import Roles
from bt.matches.saves import SavedMatch, read_save, unsaveable
from bt.matches.trees import load_trees
from bt.matches.world import Saveable
from bt.runtime.tree import Tree
from bt.worlds.program.process import STALL_SECONDS, Program
from bt.worlds.program.world import world_of
from bt.worlds.saving import ResumedMatch

ENTRY_POINTS = "bt.worlds"
PROGRAM = "program"

_SHIPPED = {
    "skirmish": "bt.worlds.skirmish:Skirmish",
    "warzone": "bt.worlds.warzone:Warzone",
    "empire": "bt.worlds.empire:Empire",
    "battle": "bt.worlds.battle:Battle",
}
_registered: dict[str, WorldFactory] = {}
_program: Program | None = None


def register_world(name: str, world: WorldFactory) -> None:
    """Let match files name this world."""
    if name in _SHIPPED:
        raise Error(f"'{name}' is a shipped world; give yours another name")
    _registered[name] = world


def use_program(command: str, stall: float = STALL_SECONDS) -> None:
    """Let matches whose world is `program` start this command, which may take `stall` seconds over a reply."""
    global _program
    _program = Program(command, stall)


def program_in_use() -> Program | None:
    return _program


def find_world(world: str | Setup) -> WorldFactory:
    """A registered, shipped or installed world. The name is only looked up, so a file cannot import by it."""
    name = world if isinstance(world, str) else world.world
    if name == PROGRAM and (_program or name not in _registered):
        return world_of(_program)
    if name in _registered:
        return _registered[name]
    if name in _SHIPPED:
        entry = EntryPoint(name, _SHIPPED[name], ENTRY_POINTS)
    elif name in (installed := entry_points(group=ENTRY_POINTS)).names:
        entry = installed[name]
    else:
        near = suggest(name, [*_registered, *_SHIPPED, *sorted(installed.names)])
        message, hint = f"there is no world '{name}'", "a world of your own comes in through --plugin FILE.py"
        hint = f"{near} ({hint})" if near else hint
        for _, item in entries(world, "world") if isinstance(world, Setup) else ():
            raise TreeError([Problem(item.place, message, hint)])
        raise NotFoundError(f"{message}; {hint}")
    factory: WorldFactory = entry.load()
    return factory


def check_match(setup: Setup) -> tuple[list[Tree], list[Problem]]:
    """Check all that can be without building the world, flavours included. Gives trees and warnings."""
    world_arguments(world := find_world(setup), setup)
    everyone = setup.seated(setup.flavours | setup.sides)
    check_roles(world, everyone)
    if setup.ranges:
        load_trees(setup.with_constants({name: span.samples[0] for name, span in setup.ranges.items()}), "fused")
    trees, offered = load_trees(everyone, "fused"), Roles(world)
    warnings = offered.check(trees)
    priorities(everyone, trees, offered)
    return list(dict.fromkeys(live.tree for roles in trees.values() for live in roles.values())), warnings


def with_window(setup: Setup) -> Setup:
    """The same match with the game's window open, if its world has the setting `watch`."""
    return setup.with_settings({"watch": True}) if takes_setting(find_world(setup), "watch") else setup


def start_match(
    match: Setup | str | os.PathLike[str], *, seed: int | None = None, engine: str = "py_trees", history: int = 32
) -> Match:
    """Set up a match from a `Setup`, a match file or a shipped match's name. Close it after use."""
    setup = match if isinstance(match, Setup) else load_setup(match)
    return Match(setup.with_seed(seed), find_world(setup), engine=engine, history=history)


def resume_match(path: str | os.PathLike[str], *, engine: str = "py_trees", history: int = 32) -> Match:
    """Carry on from a file written by `match.save(path)`, with the trees as they are now."""
    return restore_match(read_save(path), engine=engine, history=history)


def restore_match(saved: SavedMatch, **options: Any) -> Match:
    """`options` are those of `Match`."""
    world = find_world(name := saved.setup.world)
    if isinstance(world, type) and not issubclass(world, Saveable):  # building it might start a game
        raise unsaveable(saved.setup)
    with ExitStack() as on_failure:
        match = on_failure.enter_context((ResumedMatch if name in _SHIPPED else Match)(saved.setup, world, **options))
        match.restore(saved)
        on_failure.pop_all()
    return match
