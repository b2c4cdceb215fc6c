from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Kind
from bt.lowering.shapes import Shape


class Check(Kind):
    """Succeeds if the condition is true, and fails if not."""

    fields = {"check": Field("expression", "The condition.")}

    def read(self, node: NodeReader) -> None:
        self.condition = node.condition("check")

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        return b.check(b.test(self.condition))
