"""Run the language server, for an editor."""

import gc
import sys
from contextlib import redirect_stdout

import click

from bt.cli.extras import require


@click.command()
@click.option("--plugin", "plugins", multiple=True, metavar="FILE.py", help="Run your own Python file or module first.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors always add it
def command(plugins: tuple[str, ...]) -> None:
    """Serve an editor on standard input and output: problems, completion, hover, definitions, uses and rename.

    It runs no Python of the project's, other than a --plugin given here.
    """
    require("lsp")
    from bt.editing.server import server
    from bt.matches.plugins import load_plugin

    gc.set_threshold(50_000)  # collecting at the usual rate takes a quarter of a check of a large tree
    protocol = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # a plugin may print
        for plugin in plugins:
            load_plugin(plugin)
        server.start_io(sys.stdin.buffer, protocol)
