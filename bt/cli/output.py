"""Printing that keeps users' text as text."""

import gc
import json
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import TYPE_CHECKING

import click
from rich.console import Console
from rich.text import Text

from bt.shell import join_command
from bt.text import counted, printable

if TYPE_CHECKING:
    from bt.language.definition import Definition

if TYPE_CHECKING:
    from bt.replay.survey import Survey


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: object, style: str = "") -> Text:
    """Text that rich will not read as markup, with its control characters made visible."""
    return Text("\n".join(map(printable, str(text).split("\n"))), style)


def say(text: object, style: str = "", *, stderr: bool = False) -> None:
    """Print lines whole, so that a command or a place in them can be copied."""
    console(stderr).print(plain(text, style), soft_wrap=True)


def mention_warnings(trees: "Iterable[Definition]") -> None:
    """One line, since whoever only plays a tree would not learn that `bt check` has something to say."""
    from bt.checks.warnings import warnings_of

    found = {
        (one.place, one.warning): tree for tree in dict.fromkeys(trees) for one in warnings_of(tree) if one.warning
    }
    if found:
        files = dict.fromkeys(tree.files[-1].source.name for tree in found.values())
        say(
            f"{counted(len(found), 'warning')}; for details, run: bt check {join_command(files)}", "yellow", stderr=True
        )


@contextmanager
def playing() -> Iterator[None]:
    """While trees play, a plugin's prints stay out of the answers, and SIGTERM cleans up as Ctrl-C does."""
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
        yield


@contextmanager
def surveying(*, warn: bool = True) -> "Iterator[Survey]":
    """A bar on a terminal while a recording is gone through, and then a word on any ticks left out."""
    from rich.progress import Progress

    from bt.replay.survey import Survey

    gc.set_threshold(100_000)  # ticks are replayed side by side, and should die young rather than be swept
    screen = console(stderr=True)
    with Progress(console=screen, transient=True, disable=not sys.stderr.isatty(), redirect_stdout=False) as bar:
        task = bar.add_task("Replaying", visible=False)
        yield (
            survey := Survey(lambda done, total: bar.update(task, completed=done, total=total, visible=done < total))
        )
    if warn and survey.caveat:
        say(f"{survey.caveat}.", "yellow", stderr=True)


def print_json(data: object) -> None:
    """One line of ASCII, so that it survives any terminal's encoding."""
    import msgspec

    click.echo(json.dumps(msgspec.to_builtins(data)))
