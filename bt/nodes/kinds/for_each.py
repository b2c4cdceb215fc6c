from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Kind
from bt.lowering.code import RUNNING, lines
from bt.lowering.shapes import Shape
from bt.text import brief

_STEPS_AN_ITEM = 20  # a node costs far more than a turn of a comprehension


class ForEach(Kind):
    """Runs `then` for each item of a list, table or enum, fixed on entry; all in one tick unless one runs.

    Failures are skipped. It succeeds at the end, also when there are no items.
    """

    loops = True
    fields = {
        "for_each": Field("loop", "`x in items`."),
        "then": Field("node", "What to do with each item.", required=True),
        "until": Field("expression", "Tested after each item; true ends the loop."),
    }

    def read(self, node: NodeReader) -> None:
        self.item, self.items = node.loop("for_each")
        self.until = node.condition("until") if "until" in node.values else None
        node.child("then")

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        [body], items, done = children, b.slot("items"), b.slot("count")
        if self.until:
            body = b.wrap(body, after=f"if r != {RUNNING} and {b.test(self.until)}: {done} = len({items})")
        advance = lines(
            f"{b.home(self.item)} = {items}[{done}]",
            f"{done} += 1",
            b.remark(self._progress, b.home(self.item), done, items),
        )
        fixed = b.emitter.spend(f"list({b.value(self.items)})", _STEPS_AN_ITEM)
        return b.wrap(b.loop(body, f"{done} < len({items})", advance), enter=f"{items} = {fixed}\n{done} = 0")

    def _progress(self, item: object, done: int, items: list[object]) -> str:
        return f"{self.item.name} = {brief(item)} ({done} of {len(items)})"
