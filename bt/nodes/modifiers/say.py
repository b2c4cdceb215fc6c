from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Modifier
from bt.lowering.shapes import Shape


class Say(Modifier):
    """What the unit tells a player while this node, and the branch that it is in, does not fail.

    ```yaml
    say: Down to {ammo} rounds
    command: reload
    ```

    Braces show a value as it is after the node has run, and may use the node's `let` names. What several nodes say
    is joined with `; `, outermost first.
    """

    speaks = sees_working_values = True
    flow = "transparent"
    fields = {"say": Field("text", "The words, with any values in braces. Type `{{` to show a brace.", edits="ignored")}

    def read(self, node: NodeReader) -> None:
        self.words = node.template("say")

    def lower(self, b: Builder, inner: Shape) -> Shape:
        words = b.value(self.words)
        if not b.spoken_below:
            return b.wrap(inner, after=f"if r: $says = ($says and $says + '; ') + {words}")
        earlier = b.temporary("said")
        joined = b.call(_joined, earlier, words, "$says")
        return b.wrap(inner, before=f"{earlier} = $says\n$says = ''", after=f"$says = {joined} if r else {earlier}")


def _joined(*sayings: str) -> str:
    return "; ".join(filter(None, sayings))
