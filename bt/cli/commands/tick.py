"""One decision for these inputs, explained."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from bt.cli import options
from bt.cli.mixups import expecting

if TYPE_CHECKING:
    from bt.runtime.agent import Agent


@click.command()
@click.argument("tree")
@click.argument("words", metavar="[NAME=VALUE]...", nargs=-1)
@click.option("--why", "nodes", multiple=True, metavar="NODE", help="Also tell why this node ran, or did not.")
@options.set_option
@options.seed_option
@options.engine_option
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
@options.plugin_option
def command(
    tree: str,
    words: tuple[str, ...],
    nodes: tuple[str, ...],
    constants: dict[str, Any],
    seed: int | None,
    engine: str,
    as_json: bool,
) -> None:
    """Tick TREE once, and show what it decides and the values behind that.

    Give each input as NAME=VALUE, written as in a YAML file. NAME can also be `now`, or a key of the tree's
    memory to start from.

    \b
    bt tick truck.yaml power=100 factories=1 labs=1 "oil=[{id: 4, distance: 3, threat_distance: 20}]"
    """
    from bt.cli.output import console, playing, print_json
    from bt.errors import TickError
    from bt.runtime.tree import load

    with expecting("tree", tree):
        loaded = load(tree, engine=engine, constants=constants)
    agent = loaded.agent(loaded.name, seed=seed or 0)
    view, now = _prepare(agent, options.assignments(words))
    with playing(), suppress(TickError):  # the report tells of it
        agent.tick(view, now)
    report, answers = agent.report(), [agent.why(node) for node in nodes]
    if as_json:
        print_json(report.to_dict() | ({"why": [why.to_dict() for why in answers]} if answers else {}))
    else:
        console().print(report, soft_wrap=True)
        for why in answers:
            console().print("", why, sep="\n", soft_wrap=True)
    if report.error:
        click.get_current_context().exit(1)


def _prepare(agent: "Agent", texts: dict[str, str]) -> tuple[dict[str, Any], Any]:
    """Write the typed memory into the agent, and give the typed view and time."""
    from bt.errors import Error
    from bt.language.data import parse_value
    from bt.language.types import NUMBER
    from bt.matches.setup import unknown

    declarations = agent.tree.definition.declarations
    inputs = declarations.living_in("inputs")
    view: dict[str, Any] = {name: None for name, variable in inputs.items() if variable.type.optional}
    homes = {"inputs": view, "blackboard": agent.blackboard, "team": agent.team.blackboard}
    now = parse_value(texts.pop("now"), NUMBER, "now") if "now" in texts else None
    for name, text in texts.items():
        if not (variable := declarations.variables.get(name)):
            known = [other for other, variable in declarations.variables.items() if variable.home in homes]
            raise unknown(f"{agent.tree.name} has no input", name, [*known, "now"])
        if variable.home not in homes:
            raise Error(f"{name} is a constant; change it with --set {name}={text}")
        homes[variable.home][name] = parse_value(text, variable.type, name)
    if missing := [f"  {name}=...  ({variable.type})" for name, variable in inputs.items() if name not in view]:
        raise Error("\n".join([f"{agent.tree.name} also needs these inputs:", *missing]))
    return view, now
