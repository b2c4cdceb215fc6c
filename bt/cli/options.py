"""Options that several commands share."""

import functools
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import click

from bt.cli.extras import require

if TYPE_CHECKING:
    from bt.matches.changes import Change

SEED = click.IntRange(-(2**63) + 1, 2**63 - 1)
_LONGEST_TIMEOUT = 4_000_000  # Windows cannot wait much longer


class _NoRangeOption(click.Option):
    """Its help leaves out a range that nobody will meet."""

    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        return {}


def assignments(words: Iterable[str], form: str = "NAME=VALUE") -> dict[str, str]:
    """`NAME=VALUE` words as names and their still unread values."""
    found: dict[str, str] = {}
    for word in words:
        name, equals, value = (part.strip() for part in word.partition("="))
        if not (name and equals):
            raise click.BadParameter(f"write {word!r} as {form}, in quotes if it holds a space")
        if name in found:
            raise click.BadParameter(f"{name!r} is given twice")
        found[name] = value
    return found


def _texts(_context: click.Context, option: click.Parameter, words: Iterable[str]) -> dict[str, str]:
    return assignments(words, option.metavar or "NAME=VALUE")


def _values(_context: click.Context, _option: click.Parameter, words: Iterable[str]) -> dict[str, Any]:
    from bt.language.data import parse_value

    return {name: parse_value(text, name=name) for name, text in assignments(words).items()}


def _load_plugins(_context: click.Context, _option: click.Parameter, names: Iterable[str]) -> None:
    for name in names:
        from bt.matches.plugins import load_plugin

        with redirect_stdout(sys.stderr):
            load_plugin(name)


def engine_option_of(default: str) -> Callable[[Any], Any]:
    choices, text = click.Choice(["py_trees", "fused"]), "Both decide alike; fused is the fast one."
    return click.option("--engine", type=choices, default=default, show_default=True, help=text)


engine_option = engine_option_of("py_trees")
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
    help="Change a constant (in a match, the first side's; SIDE.NAME for another's).",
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
    help="Give a role another tree (of the first side; SIDE.ROLE for another).",
)
seed_option = click.option(
    "--seed", cls=_NoRangeOption, type=SEED, metavar="N", help="The same seed gives the same draws."
)
first_seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32), metavar="N", help="The first seed, in place of the match's."
)
draw_option = click.option(
    "--ticks", type=click.IntRange(min=1), metavar="N", help="End each match after N turns, as a draw."
)
record_option = click.option(
    "--record",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Write every tick to a file, for bt debug and bt why.",
)


def program_options(command: Callable[..., None]) -> Callable[..., None]:
    """For commands that play matches."""

    @click.option("--program", metavar='"COMMAND"', help="The game to start, for a match with `world: program`.")
    @click.option("--stall", type=float, metavar="SECONDS", help="How long it may take over a reply.  [default: 60]")
    @functools.wraps(command)
    def with_program(program: str | None, stall: float | None, **others: Any) -> None:
        if stall is not None and not (program and stall > 0):
            raise click.UsageError("--stall must be above 0, and goes with --program.")
        if program is not None:
            from bt.worlds import use_program

            use_program(program, *([stall] if stall else []))
        command(**others)

    return with_program


def as_changes(constants: Mapping[str, Any], settings: Mapping[str, Any], trees: Mapping[str, Any]) -> list["Change"]:
    from bt.matches.changes import Change

    return [
        *(Change("tree", *item) for item in trees.items()),
        *(Change("set", *item) for item in constants.items()),
        *(Change("setting", *item) for item in settings.items()),
    ]


def seating_options(command: Callable[..., None]) -> Callable[..., None]:
    """`--flavour` and `--seats`, handed to the command as one list of changes, `seating`."""

    @click.option(
        "--flavour", "flavours", multiple=True, metavar="[SIDE=]NAME", help="Seat one of the match's flavours."
    )
    @click.option("--seats", metavar="SIDE,SIDE", help="The sides that play, in this order.")
    @functools.wraps(command)
    def with_seating(flavours: Iterable[str], seats: str | None, **others: Any) -> None:
        from bt.matches.changes import Change

        parts = (word.rpartition("=") for word in flavours)
        seating = [Change("flavour", side.strip(), name.strip()) for side, _, name in parts]
        command(seating=seating + ([Change("seats", "", commas(seats))] if seats else []), **others)

    return with_seating


def match_options(command: Callable[..., None]) -> Callable[..., None]:
    """How one match is played, alike in `bt run` and `bt debug`. What alters its file is handed over as `changes`."""

    @seed_option
    @set_option
    @setting_option
    @tree_option
    @seating_options
    @engine_option
    @record_option
    @functools.wraps(command)
    def with_changes(seating: list["Change"], **others: Any) -> None:
        constants, settings, trees = (others.pop(name) for name in ("constants", "settings", "trees"))
        command(changes=[*seating, *as_changes(constants, settings, trees)], **others)

    return with_changes


def commas(text: str) -> list[str]:
    if not all(words := [word.strip() for word in text.split(",")]):
        raise click.BadParameter(f"a name is missing in {text!r}")
    return words


def dispatch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Where matches are played and what becomes of old results, handed to the command as `dispatching`."""

    @click.option("--workers", type=click.IntRange(1, 1024), metavar="N", help="Processes.  [default: one a core]")
    @click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster, as in tcp://host:8786.")
    @click.option(
        "--timeout", type=float, metavar="SECONDS", help="A match that takes longer is an error.  [default: an hour]"
    )
    @click.option("--retry", is_flag=True, help="Play the matches that crashed last time again.")
    @click.option("--overwrite", is_flag=True, help="Start again, in place of resuming.")
    @functools.wraps(command)
    def with_dispatching(**others: Any) -> None:
        dispatching = {name: others.pop(name) for name in ("workers", "scheduler", "timeout", "retry", "overwrite")}
        if dispatching["timeout"] is not None and not 0 < dispatching["timeout"] <= _LONGEST_TIMEOUT:
            raise click.UsageError(f"--timeout must be above 0, and at most {_LONGEST_TIMEOUT:,} seconds.")
        if dispatching["workers"] and dispatching["scheduler"]:
            raise click.UsageError("A cluster has its own workers: give --workers or --scheduler, not both.")
        if dispatching["scheduler"]:
            require("cluster")
        command(dispatching=dispatching, **others)

    return with_dispatching
