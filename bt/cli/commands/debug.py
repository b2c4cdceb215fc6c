"""Watch a match or a recording, select a unit, and ask why."""

import gc
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from bt.cli import options
from bt.cli.extras import require
from bt.errors import Error
from bt.hints import nearest, suggest


@click.command()
@click.argument("source", metavar="MATCH-or-RECORDING")
@click.option("--agent", metavar="NAME", help="Select this unit.")
@click.option("--tick", type=click.IntRange(min=0), metavar="N", help="Open at the agent's tick N, or else at turn N.")
@click.option("--node", metavar="NAME", help="Select this node.")
@click.option("--ticks", type=click.IntRange(min=1), metavar="N", help="End the match after N turns.")
@options.match_options
@click.option("--watch", is_flag=True, help="Open the game's window too, if the world has one.")
@options.program_options
@options.plugin_option
def command(
    source: str,
    agent: str | None,
    tick: int | None,
    node: str | None,
    ticks: int | None,
    seed: int | None,
    changes: list[Any],
    engine: str,
    record: str | None,
    watch: bool,
) -> None:
    """Open the debugger on a live match, a recording, or a recording that a game is still writing.

    A match is a match file or a shipped one (skirmish, empire, battle, warzone), and takes the options of
    `bt run`. Press ? for the keys.
    """
    require("debug")

    from tempfile import TemporaryDirectory

    from msgspec.structs import replace

    from bt.cli.output import mention_warnings, playing
    from bt.debug.live import LiveMatch
    from bt.debug.opening import open_at
    from bt.debug.ui import Debugger
    from bt.matches import load_setup
    from bt.matches.changes import changed
    from bt.recording import Recording, is_recording
    from bt.worlds import start_match, with_window

    with ExitStack() as stack:
        stack.enter_context(playing())
        if is_recording(source):
            if changes or record or ticks or watch or seed is not None:
                raise click.UsageError("A recording cannot be changed: give only --agent, --tick and --node with it.")
            recording = Recording(source)
            shown: Recording | LiveMatch = recording
            trees = recording.trees
        else:
            _refuse_a_mistyped_recording(source)
            setup = changed(load_setup(source), changes)
            setup = replace(with_window(setup) if watch else setup, ticks=ticks or setup.ticks)
            path = record or Path(stack.enter_context(TemporaryDirectory(prefix="bt-debug-"))) / "match.btr"
            match = stack.enter_context(start_match(setup, seed=seed, engine=engine))
            shown, trees = LiveMatch(match, path), match.definitions
            stack.callback(shown.close)
        mention_warnings(trees)
        app = Debugger(*open_at(shown, agent, tick, node))
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise Error("The debugger needs a terminal. In a script, use `bt why` or `bt smells` on a recording.")
        # A crowd's agents would make each full collection, and each wait for the match's thread, felt at the keys.
        gc.freeze()
        sys.setswitchinterval(0.001)
        app.run()
    click.get_current_context().exit(app.return_code or 0)


def _refuse_a_mistyped_recording(source: str) -> None:
    from bt.matches.files import shipped_matches
    from bt.recording import is_recording

    path = Path(source)
    if source in shipped_matches() or path.suffix in (".yaml", ".yml"):
        return
    if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on overlong names
        if path.suffix == ".btr":
            raise Error(f"{source} is not a recording; make one with --record FILE")
        return
    near = [str(path.parent / name) for name in nearest(path.name, (one.name for one in path.parent.glob("*")))]
    known = [*filter(is_recording, near), *shipped_matches()]
    raise Error(f"there is no match or recording '{source}'; {suggest(source, known)}")
