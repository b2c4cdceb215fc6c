"""Show what changed in a tree, and in its decisions."""

import click

from bt.cli.commands.render import output_option
from bt.cli.options import plugin_option
from bt.cli.output import console, print_json, surveying
from bt.cli.wrong_file import expecting


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--on", metavar="RECORDING", help="Replay this recording's views, and list the decisions that change.")
@output_option
@click.option("--json", "as_json", is_flag=True, help="Print the changes as JSON.")
@click.option("--exit-code", is_flag=True, help="Exit with 1 if anything changed; with --on, if a decision did.")
@plugin_option
def command(old: str, new: str, on: str | None, output: str | None, as_json: bool, exit_code: bool) -> None:
    """Show what changed in a tree, and in its decisions.

    Comments, layout and quoting are not changes. With -o, also draw the new tree with the changes coloured.
    """
    from bt.review.diffs import diff
    from bt.review.pictures.drawing import form_of

    if output:
        form_of(output)
    with expecting("tree", old, new), surveying(warn=False) as survey:
        result = diff(old, new, on=on, survey=survey)
    if output:
        result.drawing.save(output)
    if as_json:
        print_json(result.to_dict())
    else:
        console().print(result, soft_wrap=True)
    if exit_code and (result.decisions.changed or result.decisions.left_out if result.decisions else result):
        raise SystemExit(1)
