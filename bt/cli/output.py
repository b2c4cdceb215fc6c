"""Printing that keeps users' text as text."""

import json

import click
from rich.console import Console
from rich.text import Text

from bt.text import printable


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: object, style: str = "") -> Text:
    """Text that rich will not read as markup, with its control characters made visible."""
    return Text("\n".join(map(printable, str(text).split("\n"))), style)


def print_json(data: object) -> None:
    """One line of ASCII, so that it survives any terminal's encoding."""
    import msgspec

    click.echo(json.dumps(msgspec.to_builtins(data)))
