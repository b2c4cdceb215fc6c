from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Modifier
from bt.lowering.shapes import Shape


class If(Modifier):
    """Fails unless the condition holds on entry.

    It is not tested again while the node runs, so an action that spends power does not abort itself.
    """

    fields = {"if": Field("expression", "The condition.")}

    def read(self, node: NodeReader) -> None:
        self.condition = node.condition("if")

    def lower(self, b: Builder, inner: Shape) -> Shape:
        return b.wrap(inner, admit=b.test(self.condition))
