import pytest

import bt
from bt.review.pictures.project import project_graph
from bt.review.pictures.project_drawing import save_project


@pytest.fixture
def project(write, tmp_path):
    write("subtrees: {rest: {wait: 1}, spare: {wait: 2}}", "lib/moves.yaml")
    write("include: lib/moves.yaml\nroot: {use: rest}", "base.yaml")
    write("extends: base.yaml\nroot: {sequence: [{use: base.root}, {use: spare}]}", "bold.yaml")
    write("world: skirmish\nsides: {a: {roles: {truck: bold.yaml, lab: rts/lab}}}", "duel.yaml")
    write("jobs: {}", "ci.yaml")
    return tmp_path


def test_who_includes_extends_uses_and_plays_whom(project):
    graph = project_graph(project)
    assert {(a, b): how for a, b, how in graph.edges.data("how") if "shipped" not in a} == {
        ("base.yaml", "lib/moves.yaml"): {"includes": [], "uses": ["rest"]},
        ("bold.yaml", "base.yaml"): {"extends": [], "uses": ["root"]},
        ("bold.yaml", "lib/moves.yaml"): {"uses": ["spare"]},
        ("duel.yaml", "bold.yaml"): {"plays": ["truck"]},
        ("duel.yaml", "(shipped) rts/lab.yaml"): {"plays": ["lab"]},
    }
    assert "ci.yaml" not in graph
    assert set(project_graph(project / "base.yaml")) == {"base.yaml", "lib/moves.yaml"}


def test_a_cycle_is_drawn_with_its_error(write, tmp_path):
    write("extends: b.yaml", "a.yaml")
    write("extends: a.yaml", "b.yaml")
    graph = project_graph(tmp_path)
    assert set(graph.edges) == {("a.yaml", "b.yaml"), ("b.yaml", "a.yaml")}
    assert "cycle" in graph.nodes["a.yaml"]["error"]


@pytest.mark.parametrize("form", ["svg", "dot", "mmd"])
def test_formats(project, form):
    save_project(project_graph(project), path := project / f"graph.{form}")
    assert "includes; uses rest" in path.read_text()


def test_a_folder_without_trees(tmp_path):
    with pytest.raises(bt.Error, match="there are no trees in"):
        project_graph(tmp_path)
