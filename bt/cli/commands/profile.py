"""Show what each node, define and input costs."""

import os
from typing import TYPE_CHECKING, Any

import click
from rich.table import Column, Table

from bt.cli import options
from bt.cli.commands.render import output_option
from bt.cli.output import console, plain, playing, print_json, say, surveying
from bt.cli.wrong_file import expecting
from bt.hints import offer
from bt.text import counted

if TYPE_CHECKING:
    from bt.profiling import TreeProfile

_LEAST_SHARE, _MOST_ROWS = 0.01, 12


@click.command()
@click.argument("name", metavar="MATCH-or-RECORDING")
@click.option("--ticks", type=click.IntRange(min=1), metavar="N", help="Only N turns, or N ticks of each agent.")
@click.option("--seconds", type=click.IntRange(0), default=3, metavar="N", help="Repeat for this long.  [default: 3]")
@click.option("--only", metavar="TREE", help="Show only the tree of this name. Without it, -o draws the costliest.")
@output_option
@click.option("--all", "everything", is_flag=True, help="List the cheap ones too.")
@click.option("--json", "as_json", is_flag=True, help="Print all the costs as JSON.")
@options.seed_option
@options.set_option
@options.setting_option
@options.tree_option
@options.plugin_option
def command(name: str, only: str | None, output: str | None, everything: bool, as_json: bool, **how: Any) -> None:
    """Show what each node, define and input costs on the fused engine, and where see or near would help.

    With -o, also draw the costs as heat on the tree.
    """
    from bt.review.pictures.drawing import form_of

    if output:
        form_of(output)
    if not (profiles := _profiles(name, **how)):
        raise click.ClickException(f"{name} has no tick to profile")
    names = [one.definition.name for one in profiles]
    if only is not None and not (profiles := [one for one in profiles if one.definition.name == only]):
        raise click.ClickException(f"no agent played '{only}'; {offer(only, names, names)}")
    if output:
        profiles[0].drawing().save(output)
    if as_json:
        print_json([{"tree": (fields := dict(vars(one))).pop("definition").name, **fields} for one in profiles])
        return
    for profile in profiles:
        _show(profile, everything)


def _profiles(name: str, ticks: int | None, seconds: int, seed: int | None, **given: Any) -> "list[TreeProfile]":
    from bt.matches import load_setup
    from bt.matches.changes import changed
    from bt.profiling import profile_match, profile_recording
    from bt.recording import Recording, is_recording

    changes = options.as_changes(**given)
    if is_recording(name):
        if changes or seed is not None:
            raise click.UsageError("A recording holds its trees, seed, constants and settings: they cannot be changed.")
        with surveying() as survey:
            return profile_recording(Recording(name), ticks, seconds, survey)
    with expecting("match", name):
        setup = changed(load_setup(name), changes)
    with playing():
        return profile_match(setup.with_seed(seed), ticks, seconds)


def _show(profile: "TreeProfile", everything: bool) -> None:
    counts = f"{counted(profile.ticks, 'tick')}, {counted(profile.samples, 'sample')}"
    say(f"{profile.definition.name}: {profile.microseconds:,.2f} µs a tick ({counts})", "bold")
    numbers = (Column(title, justify="right", no_wrap=True) for title in ("µs", "Share"))
    table = Table(*numbers, "Kind", Column("Name", overflow="fold"), Column("Where", overflow="fold"), box=None)
    shown = profile.costs if everything else [one for one in profile.costs[:_MOST_ROWS] if one.share >= _LEAST_SHARE]
    for cost in shown:
        where = "" if cost.kind == "tick" else f"{os.path.basename(cost.file)}:{cost.line}"  # noqa: PTH119
        table.add_row(f"{cost.microseconds:,.2f}", f"{cost.share:.0%}", cost.kind, plain(cost.name), plain(where))
    console().print(table)
    if left := len(profile.costs) - len(shown):
        say(f" and {left:,} more; --all lists them", "dim")
    for advice in profile.advice:
        say(f"{advice.file}:{advice.line}: {advice.text}", "yellow")
    say("")
