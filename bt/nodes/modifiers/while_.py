from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Modifier
from bt.lowering.shapes import Shape


class While(Modifier):
    """Tested on entry and before every later tick; false halts the branch and fails."""

    fields = {"while": Field("expression", "The condition.")}

    def read(self, node: NodeReader) -> None:
        self.condition = node.condition("while")

    def lower(self, b: Builder, inner: Shape) -> Shape:
        test = b.test(self.condition)
        return b.wrap(inner, admit=test, keep=test)
