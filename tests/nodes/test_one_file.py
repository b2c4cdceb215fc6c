"""Outside its own file, a part is known only by what it declares."""

import ast
import re
from pathlib import Path

import bt
from bt.nodes import KINDS, MODIFIERS

PACKAGE = Path(bt.__file__).parent
KEYS = {part.key for part in (*KINDS, *MODIFIERS)} | {"until", "where", "stickiness"}
HOMONYMS = {
    *("name", "about", "silence", "if", "let", "set", "result", "command", "order", "report", "reports"),
    *("search", "timeout", "retry", "every", "repeat", "score", "do", "random", "where", "wait"),
}
"""These also name columns, options or functions, so they count only beside talk of a node's keys."""
ABOUT_NODES = re.compile(r"\.key\b|\.written\b|\.line\(|place_of\(|\.owner\(|self\.values\b")


def names_a_part(path):
    tree = ast.parse(path.read_text())
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and re.match(r"bt\.nodes\b", node.module or ""):
            if {alias.name for alias in node.names} - {"KINDS", "MODIFIERS", "FUNCTIONS"}:
                return True
        elif isinstance(node, ast.Constant) and (node.value in KEYS - HOMONYMS or node.value == "do job"):
            return True
        elif isinstance(node, ast.Compare | ast.Call):
            operands = [node.left, *node.comparators] if isinstance(node, ast.Compare) else node.args
            words = [word for one in operands for word in getattr(one, "elts", [one]) if isinstance(word, ast.Constant)]
            if any(word.value in KEYS for word in words) and ABOUT_NODES.search(ast.unparse(node)):
                return True
    return False


def test_at_most_three_files_name_a_kind_or_a_modifier():
    paths = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")]
    outside = [path for path in paths if path.parts[0] not in ("nodes", "worlds", "migrations")]
    naming = [path.as_posix() for path in outside if names_a_part(PACKAGE / path)]
    assert len(naming) <= 3, naming


def test_a_part_builds_through_the_builder_alone():
    reaching = re.compile(r"\bb\.(program|_\w+)")
    assert not [path.name for path in (PACKAGE / "nodes").rglob("*.py") if reaching.search(path.read_text())]
