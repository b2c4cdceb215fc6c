"""Write the JSON Schema that gives editors completion and hover text."""

import json
from typing import TextIO

import click

from bt.cli.options import plugin_option


@click.command()
@click.option("-o", "--output", type=click.File("w", "utf-8", atomic=True), default="-", help="Write it to a file.")
@click.option("--scenarios", is_flag=True, help="The schema of scenario files, instead of trees.")
@plugin_option
def command(output: TextIO, scenarios: bool) -> None:
    """Print the JSON Schema of trees, for editors that use the YAML language server.

    \b
    Save it with -o tree.schema.json, and start each tree with the line
    # yaml-language-server: $schema=tree.schema.json
    """
    from bt.review.schema import scenario_schema, tree_schema

    click.echo(json.dumps(scenario_schema() if scenarios else tree_schema(), indent=2), output)
