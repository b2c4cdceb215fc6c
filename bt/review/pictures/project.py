"""The graph of a whole project: which files include, extend, use, play and test which."""

import os
from collections.abc import Iterator
from pathlib import Path

import networkx
from rich.console import Group
from rich.text import Text
from rich.tree import Tree

from bt.errors import Error, TreeError
from bt.language.document import Mapping
from bt.language.files import open_from_disk, references
from bt.language.parser import parse
from bt.language.problems import Problems
from bt.language.source import SHIPPED, read_source
from bt.matches import load_setup
from bt.review.files import find, sort_of, yaml_files
from bt.review.pictures import dot, labels, mermaid
from bt.review.pictures.drawing import FORMS, form_of
from bt.review.pictures.painter import paint
from bt.review.pictures.palette import FAINT, INK, ROLES
from bt.review.scenarios import read_suite
from bt.runtime.tree import load_definition
from bt.text import listing, printable, shorten

_LOOKS = {
    "match": ROLES["test"],
    "tree": ROLES["action"],
    "library": ROLES["call"],
    "scenarios": ROLES["flow"],
}


def project_graph(*paths: str | os.PathLike[str]) -> "networkx.DiGraph[str]":
    """The files in those folders, or those files, and all that they lead to.

    A node has its `sort`, and the `error` that keeps it from loading, if any. An edge has `how`: for each of
    `includes`, `extends`, `uses`, `plays` and `tests` that applies, the subtrees or roles concerned.
    """
    found = [find(path).resolve() for path in paths]
    for path in found:
        if not path.is_dir():
            read_source(path)
    home = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in found]))
    waiting = [file.resolve() for path in found for file in (yaml_files(path) if path.is_dir() else [path])]

    def name(path: Path) -> str:
        outside = path.is_relative_to(SHIPPED) and not home.is_relative_to(SHIPPED)
        return f"(shipped) {path.relative_to(SHIPPED).as_posix()}" if outside else _relative(path, home)

    graph: networkx.DiGraph[str] = networkx.DiGraph()
    seen = set()
    for path in waiting:
        if path in seen or ((sort := sort_of(path)) == "foreign" and name(path) not in graph):
            continue
        seen.add(path)
        graph.add_node(name(path), sort=sort, error="")
        try:
            for other, how, detail in _links(path, sort):
                waiting.append(other)
                graph.add_edge(name(path), name(other))
                details = graph.edges[name(path), name(other)].setdefault("how", {}).setdefault(how, [])
                details += [detail] if detail and detail not in details else []
        except TreeError as error:
            graph.nodes[name(path)]["error"] = error.problems[0].message
    if not graph:
        raise Error(f"there are no trees in {listing(map(str, paths))}")
    return graph


def save_project(graph: "networkx.DiGraph[str]", path: str | os.PathLike[str]) -> None:
    form = form_of(path, [form for form in FORMS if form != "html"])
    text = _as_mermaid(graph) if form == "mmd" else _as_dot(graph)
    Path(path).write_bytes(text.encode() if form in ("mmd", "dot") else paint(text, form, "dot"))


def project_as_rich(graph: "networkx.DiGraph[str]") -> Group:
    trees = []
    for name, about in graph.nodes.items():
        error = f"  {printable(about['error'])}" * bool(about["error"])
        trees.append(Tree(Text.assemble((printable(name), "bold"), (f"  {about['sort']}", "dim"), (error, "red"))))
        for other, edge in graph[name].items():
            trees[-1].add(Text.assemble(printable(other), (f"  {printable(_words(edge['how']))}", "cyan")))
    return Group(*trees)


def _relative(path: Path, home: Path) -> str:
    return Path(os.path.relpath(path, home)).as_posix()


def _links(path: Path, sort: str) -> Iterator[tuple[Path, str, str]]:
    if sort == "match":
        setup = load_setup(path)
        for side in (*setup.sides.values(), *setup.flavours.values()):
            yield from ((Path(role.tree).resolve(), "plays", name) for name, role in side.roles.items())
    elif sort == "scenarios":
        if tested := read_suite(path).definition.files[-1].source.path:
            yield tested, "tests", ""
    else:
        yield from _tree_links(path)


def _tree_links(path: Path) -> Iterator[tuple[Path, str, str]]:
    # Read apart from loading, so that a broken file, or one in a cycle, still has its links.
    source, problems = read_source(path), Problems()
    document = parse(source, problems)
    for key, written in references(document, problems) if isinstance(document, Mapping) else ():
        if other := open_from_disk(source, written.text, written.place).path:
            yield other, "extends" if key == "extends" else "includes", ""
    if sort_of(path) == "tree":
        for node in load_definition(path, trusting=True).nodes:
            home = node.subtree and node.subtree.key.source.path
            if node.subtree and home and node.written.source.path == path != home:
                yield home, "uses", node.subtree.name


def _words(how: dict[str, list[str]]) -> str:
    return "; ".join(f"{verb} {', '.join(details)}".strip() for verb, details in how.items())


def _as_dot(graph: "networkx.DiGraph[str]") -> str:
    drawn, ids = dot.new_graph(), {name: f"n{number}" for number, name in enumerate(graph)}
    for name, about in graph.nodes.items():
        look = ROLES["failed"] if about["error"] else _LOOKS.get(about["sort"], ROLES["detail"])
        lines = labels.text(name, style="b"), labels.text(about["error"] or about["sort"], look.ink, size=10)
        label = labels.table(([labels.cell(line)] for line in lines), cellpadding=1)
        drawn.node(ids[name], f"<{label}>", shape="box", style="filled,rounded", fillcolor=look.paper, color=look.ink)
    for (name, other), edge in graph.edges.items():
        how = edge["how"]
        label = labels.text(shorten(_words(how), 120), FAINT, width=36)
        style = "bold" if "extends" in how else "solid" if "includes" in how else "dashed"
        drawn.edge(ids[name], ids[other], f"<{label}>", style=style)
    source: str = drawn.source
    return source


def _as_mermaid(graph: "networkx.DiGraph[str]") -> str:
    ids = {name: f"n{number}" for number, name in enumerate(graph)}
    lines = ["flowchart LR"]
    for name, about in graph.nodes.items():
        label = f"<b>{mermaid.quoted(name)}</b><br>{mermaid.quoted(about['error'] or about['sort'])}"
        lines.append(f'  {ids[name]}["{label}"]:::{about["sort"]}')
    for (name, other), edge in graph.edges.items():
        lines.append(f'  {ids[name]} -->|"{mermaid.quoted(_words(edge["how"]))}"| {ids[other]}')
    lines += [f"  classDef {sort} fill:{look.paper},stroke:{look.ink},color:{INK}" for sort, look in _LOOKS.items()]
    return "\n".join([*lines, ""])
