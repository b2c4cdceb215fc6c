"""Draw a tree, or a whole project, in the terminal or to a file."""

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bt.cli.options import plugin_option, set_option
from bt.cli.output import console, surveying

if TYPE_CHECKING:
    from bt.language.definition import Definition

output_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False), metavar="FILE", help=".svg, .png, .pdf, .dot, .mmd or .html."
)


@click.command()
@click.argument("tree")
@output_option
@click.option("--on", "--recording", "on", metavar="RECORDING", help="Show how often each node ran in this recording.")
@click.option("--agent", metavar="ID", help="Only this agent of the recording.")
@click.option("--tick", type=int, metavar="N", help="One of the agent's ticks, with its values, instead of the heat.")
@click.option(
    "--tests",
    is_flag=False,
    flag_value="",
    metavar="[PATH]",
    help="Show how often each node ran in these scenarios, or those beside the tree.",
)
@click.option("--focus", metavar="NODE", help="Only this node or subtree, and what it uses.")
@click.option("--most", type=click.IntRange(1), default=200, show_default=True, help="Fold beyond this many nodes.")
@click.option("--project", is_flag=True, help="Draw the files that TREE leads to; implied by a folder.")
@set_option
@plugin_option
def command(
    tree: str, output: str | None, tests: str | None, project: bool, constants: dict[str, Any], **view: Any
) -> None:
    """Draw a tree, or a whole project, in the terminal or to a file.

    TREE is a file or a shipped tree. A folder or a match gives the graph of which files include, extend and use
    which. A recording gives its busiest tree, or the --agent's, with the recording laid over it.
    """
    from bt.language.file_kinds import find, sort_of
    from bt.recording import is_recording
    from bt.review.pictures.drawing import definition_of, form_of
    from bt.review.rendering import render

    if output:
        form_of(output)
    path = find(tree)
    recorded = is_recording(path)
    if not recorded and (project or os.path.isdir(path) or sort_of(path) in ("match", "scenarios")):  # noqa: PTH112
        if constants or {tests, view["on"], view["agent"], view["tick"], view["focus"]} != {None}:
            raise click.UsageError(f"{tree} is drawn as a graph of files, which takes no option but -o")
        _draw_project(path, output)
        return
    if recorded and (constants or view["on"]):
        raise click.UsageError("a recording brings its own trees; to use --set or --on, name a tree")
    definition = _recorded_tree(path, view) if recorded else definition_of(tree, constants=constants)
    view |= {} if tests is None else _coverage(definition, tests)
    with surveying() as survey:
        drawing = render(definition, output, **view, survey=survey)
        if not output and drawing.playback and not drawing.overlay:
            drawing.overlay = drawing.playback.whole_heat()
    if not output:
        console().print(drawing, crop=False)


def _draw_project(path: Path, output: str | None) -> None:
    from bt.review.pictures.project import project_graph
    from bt.review.pictures.project_drawing import project_as_rich, save_project

    if output:
        save_project(project_graph(path), output)
    else:
        console().print(project_as_rich(project_graph(path)))


def _recorded_tree(path: Path, view: dict[str, Any]) -> "Definition":
    from bt.recording import Recording

    view["on"] = recording = Recording(path)
    if view["agent"] is not None:
        return recording.agent(view["agent"], view["tick"]).tree(view["tick"])
    ticks: Counter[Definition] = Counter()
    for agent in filter(lambda agent: agent.ticks, recording.agents.values()):
        ticks[agent.tree()] += len(agent.ticks)
    if not ticks:
        raise click.ClickException("the recording has no ticks yet")
    return ticks.most_common(1)[0][0]


def _coverage(definition: "Definition", tests: str) -> dict[str, Any]:
    from bt.language.file_kinds import find, scenario_files
    from bt.scenarios.running import coverage_of

    coverage = coverage_of(definition, scenario_files(find(tests)) if tests else None)
    if not coverage.ticks:
        raise click.ClickException("no scenario runs this tree: write some in NAME.test.yaml beside it")
    return {
        "counts": lambda node: None if coverage.excused(node) else coverage.count(node),
        "caption": f"In the tests, {coverage.summary(definition)}",
    }
