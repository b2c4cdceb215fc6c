from bt.hints import suggest
from bt.language.declarations import Variable
from bt.language.definition import Field
from bt.language.document import Scalar
from bt.language.expressions.checker import check
from bt.language.expressions.scope import Scope
from bt.language.reader import NodeReader
from bt.language.types import ANY
from bt.lowering.builder import Builder, Kind
from bt.lowering.shapes import Shape


class Use(Kind):
    """Runs a branch that is written under `subtrees`.

    ```yaml
    use: go_to
    with: {x: 30}
    ```

    The values under `with` are fixed on entry. Each `use` has its own timers, such as a cooldown. A subtree written
    as `construct(kind, site=none)` can be used without a `site`. In a file that `extends` another, `base.NAME` is
    that tree's own subtree, and `base.root` its root.
    """

    flow = "transparent"
    fields = {
        "use": Field("text", "The subtree's name.", names="subtrees"),
        "with": Field("expressions", "Its arguments."),
    }

    def read(self, node: NodeReader) -> None:
        name, subtrees = node.text("use"), node.reading.subtrees
        written = node.values["use"]
        entry = subtrees.find(written) if isinstance(written, Scalar) else None
        if not entry:
            hint = "give its arguments under 'with'" if "(" in name else suggest(name, node.declarations.subtrees)
            node.problem("use", f"unknown subtree '{name}'", hint)
        declared = dict.fromkeys(entry.parameters or (), ANY) if entry else None
        given = node.arguments(f"the subtree '{name}'", declared, entry.defaults if entry else ())
        if not entry or entry in subtrees.circular or not node.reading.expanding:
            return
        for parameter, default in entry.defaults.items():
            if parameter not in given:
                given[parameter] = node.keep(f"with {parameter}", check(default, Scope(node.scope.context)))
        parameters = [
            node.own(Variable(name, "node", given[name].type if name in given else ANY, entry.key.place))
            for name in entry.parameters or ()
        ]
        self.bindings = {one: given[one.name] for one in parameters if one.name in given}
        node.node.subtree = entry
        subtrees.reached.add(entry)
        node.adopt(entry.value, Scope(node.scope.context).adding(*parameters))

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        return b.bind(children[0])
