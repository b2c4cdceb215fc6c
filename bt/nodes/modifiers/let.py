from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.language.types import widen
from bt.lowering.builder import Builder, Modifier
from bt.lowering.shapes import Shape


class Let(Modifier):
    """Working values: set in order on entry, writable with `set`, and visible only inside this node.

    ```yaml
    let: {before: health}
    command: rest
    until: health >= before + 20
    ```
    """

    flow = "transparent"
    fields = {"let": Field("expressions", "Names, with their first values.", edits="ordered")}

    def read(self, node: NodeReader) -> None:
        self.bindings = bindings = {}
        for name, item in node.entries("let"):
            term = node.value(item, f"let {name.text}")
            kind = widen(term.type, node.declarations.enums.values(), keep_items=term.op not in ("list", "table"))
            bindings[node.declare(name.text, name.place, kind, "let")] = term

    def lower(self, b: Builder, inner: Shape) -> Shape:
        return b.bind(inner)
