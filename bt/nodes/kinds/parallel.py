from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Kind
from bt.lowering.code import FAILURE, RUNNING, SUCCESS, lines
from bt.lowering.shapes import Shape


class Parallel(Kind):
    """Runs all its children each tick; a finished child is not run again.

    When it finishes, it halts the children that are still running.
    """

    fields = {
        "parallel": Field("nodes", "The children."),
        "succeed": Field(
            "word",
            "`all` (the default) fails once one child has; `any` succeeds once one has, and fails when all have.",
            ("all", "any"),
        ),
    }

    def read(self, node: NodeReader) -> None:
        self.needs_all = node.word("succeed", default="all") == "all"
        node.children("parallel")

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        marks = [b.slot(f"status of {key}", RUNNING) for key in b.node.child_keys]
        decisive, otherwise = (FAILURE, SUCCESS) if self.needs_all else (SUCCESS, FAILURE)
        verdict = lines(
            f"marks = ({', '.join(map(str, marks))},)",
            f"r = {decisive} if {decisive} in marks else {RUNNING} if {RUNNING} in marks else {otherwise}",
        )
        return b.parallel(children, marks, verdict)
