from collections.abc import Iterable
from typing import Any

from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Kind
from bt.lowering.code import block, lines
from bt.lowering.events import Candidate, Ranked
from bt.lowering.shapes import Shape
from bt.text import brief


class Pick(Kind):
    """Runs `then` with the item of highest `best` among those passing `where`; fails if there is none.

    The choice is made on entry. While `then` runs, the item is found again by its `id` each tick (or by its
    value, if it has none); if it is gone, the branch is halted and fails.
    """

    fields = {
        "pick": Field("loop", "`x in items`."),
        "where": Field("expression", "Which items may be picked."),
        "best": Field("expression", "The score; the first item wins a tie. In a list, later scores break ties."),
        "then": Field("node", "What to do with the item.", required=True),
    }

    def read(self, node: NodeReader) -> None:
        self.item, self.items = node.loop("pick")
        self.where = node.condition("where") if "where" in node.values else None
        self.best = node.expression("best") if "best" in node.values else None
        if self.best and self.best.type.form in ("text", "table", "none"):
            node.problem("best", f"'best' must be a number or a list of numbers, not {self.best.type}")
        node.child("then")

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        item = b.home(self.item)
        consider = "found = [candidate]\nrow = rows\nbreak"
        if self.best:
            better = block("if not found or score > top", "found = [candidate]", "top = score", "row = rows")
            consider = lines(f"score = {b.value(self.best, looping=True)}", better)
        if self.where:
            consider = block(f"if {b.test(self.where, looping=True)}", consider)
        items = b.value(self.items)
        choose = lines(
            "found = row = None",
            f"items = {b.emitter.spend(items) if b.emitter.looping else items}",
            block(
                "for rows, candidate in enumerate(items)",
                f"{item} = candidate",
                b.note(Candidate, b.call(self._label, "candidate")),
                consider,
            ),
            b.note(Ranked, "[row] if found else []"),
            f"if found: {item} = found[0]",
        )
        return b.wrap(
            children[0],
            enter=choose,
            admit=b.gate("found", self._chosen, item, "items"),
            refresh=f"found = {b.call(_again, items, item)}\nif found: {item} = found[0]",
            keep=b.gate("found", self._found, item),
        )

    def _label(self, item: Any) -> str:
        return f"{self.item.name} {brief(_identity(item))}"

    def _chosen(self, found: bool, item: Any, items: list[Any]) -> str:
        if found:
            return f"picked {self._label(item)}, of {len(items)}"
        return f"none of the {len(items)} in {self.items.text} passes" if items else f"{self.items.text} is empty"

    def _found(self, found: bool, item: Any) -> str:
        return f"{self._label(item)} is {'still in' if found else 'gone from'} {self.items.text}"


def _identity(item: Any) -> Any:
    return item.get("id", item) if isinstance(item, dict) else item


def _again(items: Iterable[Any], item: Any) -> list[Any] | None:
    wanted = _identity(item)
    for other in items:
        if _identity(other) == wanted:
            return [other]
    return None
