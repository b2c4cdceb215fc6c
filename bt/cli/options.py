"""Options that several commands share."""

import functools
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from bt.matches import Setup

SEED = click.IntRange(-(2**63) + 1, 2**63 - 1)


def assignments(words: Iterable[str]) -> dict[str, str]:
    """`NAME=VALUE` words as names and their still unread values."""
    found: dict[str, str] = {}
    for word in words:
        name, equals, value = (part.strip() for part in word.partition("="))
        if not (name and equals):
            raise click.BadParameter(f"write {word!r} as NAME=VALUE, in quotes if it holds a space")
        if name in found:
            raise click.BadParameter(f"{name!r} is given twice")
        found[name] = value
    return found


def _texts(_context: click.Context, _option: click.Parameter, words: Iterable[str]) -> dict[str, str]:
    return assignments(words)


def _values(_context: click.Context, _option: click.Parameter, words: Iterable[str]) -> dict[str, Any]:
    from bt.language.data import parse_value

    return {name: parse_value(text, name=name) for name, text in assignments(words).items()}


def _load_plugins(_context: click.Context, _option: click.Parameter, names: Iterable[str]) -> None:
    for name in names:
        from bt.matches.plugins import load_plugin

        with redirect_stdout(sys.stderr):
            load_plugin(name)


def plugins_loaded() -> list[str]:
    """For worker processes to pass to `load_plugin`."""
    from bt.matches.plugins import loaded

    return list(loaded)


engine_option = click.option(
    "--engine",
    type=click.Choice(["py_trees", "fused"]),
    default="py_trees",
    show_default=True,
    help="Both decide alike; fused is the fast one.",
)
plugin_option = click.option(
    "--plugin",
    multiple=True,
    metavar="FILE.py",
    expose_value=False,
    callback=_load_plugins,
    help="Run your own Python file or module first, to register worlds, kinds, functions and actions.",
)
set_option = click.option(
    "--set",
    "constants",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_values,
    help="Change a constant (in a match, of the first side).",
)
setting_option = click.option(
    "--setting", "settings", multiple=True, metavar="NAME=VALUE", callback=_values, help="Change a world setting."
)
tree_option = click.option(
    "--tree",
    "trees",
    multiple=True,
    metavar="ROLE=TREE",
    callback=_texts,
    help="Give a role of the first side another tree.",
)
seed_option = click.option("--seed", type=SEED, metavar="N", help="The same seed gives the same draws.")
record_option = click.option(
    "--record",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Write every tick to a file, for bt debug and bt why.",
)


def changed_setup(
    match: str, constants: Mapping[str, Any], settings: Mapping[str, Any], trees: Mapping[str, str]
) -> "Setup":
    from bt.matches import load_setup

    setup = load_setup(match)
    for role, tree in trees.items():
        setup = setup.with_tree(role, tree)
    return setup.with_constants(constants).with_settings(settings)


def match_options(command: Callable[..., None]) -> Callable[..., None]:
    """The MATCH argument with `--set`, `--setting` and `--tree`, handed to the command as one `setup`."""

    @click.argument("match")
    @set_option
    @setting_option
    @tree_option
    @functools.wraps(command)
    def with_setup(match: str, constants: Any, settings: Any, trees: Any, **others: Any) -> None:
        command(setup=changed_setup(match, constants, settings, trees), **others)

    return with_setup
