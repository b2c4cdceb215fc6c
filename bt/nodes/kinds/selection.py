"""Going through items by `where` and a score, as `pick` and `for_each` do."""

from collections.abc import Callable, Sequence
from typing import Any

from bt.language.definition import Scan
from bt.language.expressions.terms import Term
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Kind
from bt.lowering.code import block, lines
from bt.lowering.events import Candidate, Ranked
from bt.text import item_name


class Selection(Kind):
    def read_selection(self, node: NodeReader) -> None:
        self.item, self.items = node.loop(self.key)
        self.where = node.condition("where") if "where" in node.values else None
        self.scan = Scan(self.item, self.items, self.where)
        self.lowest = "lowest" in node.values
        if self.lowest and "best" in node.values:
            node.problem("lowest", "give 'best' or 'lowest', not both", "to break ties, write  best: [first, -second]")
        key = "lowest" if self.lowest else "best"
        self.best = node.expression(key) if key in node.values else None
        if self.best and self.best.type.form in ("text", "table", "none"):
            node.problem(key, f"'{key}' must be a number or a list of numbers, not {self.best.type}")

    def scanning(
        self, b: Builder, items: str | Term, consider: Callable[[str], str], before: str, also: Sequence[Term] = ()
    ) -> str:
        """Code that runs `consider(item)` for each item that passes, with its `score`; and `before` for all."""
        tests = [self.where, *also] if self.where else also

        def body(item: str) -> str:
            test = " and ".join(f"({b.test(term)})" for term in tests)
            code = self.screened(b, item, lambda: lines(self.best and f"score = {b.value(self.best)}", consider(item)))
            introduce = b.note(Candidate, b.call(self.label, item))
            return lines(before, introduce, block(f"if {test}", code) if test else code)

        return b.each(self.item, items, [*tests, self.best] if self.best else tests, body)

    def screened(self, b: Builder, item: str, then: Callable[[], str]) -> str:
        """The code that `then` makes, behind any tests that are not expressions."""
        return then()

    def ranked(self, rows: list[int]) -> Ranked:
        return Ranked(rows, lowest=self.lowest)

    def label(self, item: Any) -> str:
        return f"{self.item.name} {item_name(item)}"
