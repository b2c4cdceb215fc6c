from typing import Any

from bt.language.definition import Field
from bt.language.expressions.indexes import identity
from bt.language.reader import NodeReader
from bt.language.types import list_of
from bt.lowering.builder import Builder
from bt.lowering.code import RUNNING, lines
from bt.lowering.events import Turn
from bt.lowering.prover import Formula, Prover
from bt.lowering.shapes import Shape
from bt.nodes.kinds.selection import Selection
from bt.text import brief

_STEPS_AN_ITEM = 20  # a node costs far more than a turn of a comprehension


class ForEach(Selection):
    """Runs `then` for each item of a list, table or enum, fixed on entry; all in one tick unless one runs.

    ```yaml
    for_each: foe in foes
    where: foe.distance < 5
    then: {command: mark, with: {target: foe.id}}
    ```

    Failures are skipped. It succeeds at the end, also when there are no items.
    """

    loops = True
    flow = "each"
    fields = {
        "for_each": Field("loop", "`x in items`.", edits="fixed"),
        "where": Field("expression", "Which items to take; tested for all of them on entry."),
        "best": Field("expression", "A score, to take them highest first; ties keep their order."),
        "lowest": Field("expression", "In place of `best`, to take them lowest first."),
        "then": Field("node", "What to do with each item.", required=True),
        "until": Field("expression", "Tested after each item; true ends the loop.", role="stop", edits="live"),
        "resume": Field(
            "flag",
            "If true, the next start after a halt is at the item that was halted. "
            "The items are read again, and those already done are left out.",
        ),
    }

    def read(self, node: NodeReader) -> None:
        self.read_selection(node)
        self.until = node.condition("until") if "until" in node.values else None
        self.resumes = node.added_flag("resume")
        node.child("then")

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        [body], items, done = children, b.slot("items", type=list_of(self.item.type)), b.slot("count")
        if self.until:
            body = b.wrap(body, after=f"if r != {RUNNING} and {b.test(self.until)}: {done} = len({items})")
        advance = lines(
            f"{b.home(self.item)} = {items}[{done}]",
            f"{done} += 1",
            b.note(self._turn, b.home(self.item), done, items),
        )
        listed = b.items(self.items) if self.items.type.form == "list" else f"list({b.items(self.items)})"
        fix = [f"{items} = items = {b.spend(listed, _STEPS_AN_ITEM)}", f"{done} = 0"]
        if self.where or self.best:
            keep = f"scores[row] = {'score' if self.best else 0}"
            fix += ["scores, row = {}, -1", self.scanning(b, "items", lambda item: keep, "row += 1")]
            fix += [f"rows = {b.call(_ranked, 'scores', str(self.lowest))}", b.note(self.ranked, "rows")]
            fix.append(f"{items} = list(map(items.__getitem__, rows))")
        remember = ""
        if self.resumes:
            place = b.slot("place", None, kept=True, bookmark=True)
            fix.append(f"if {place}: {items}, {done} = {b.call(_resumed, f'{items}', f'*{place}')}")
            remember = f"{place} = [{items}, {done}] if r == {RUNNING} else None"
        return b.wrap(b.loop(body, f"{done} < len({items})", advance), enter=lines(*fix), after=remember)

    def proof_rule(self, p: Prover) -> Formula:
        return p.select(self.item, self.items, self.where, self.best)

    def _turn(self, item: object, done: int, items: list[object]) -> Turn:
        return Turn(f"{self.item.name} = {brief(item)} ({done} of {len(items)})")


def _ranked(scores: dict[int, Any], lowest: bool) -> list[int]:
    return sorted(scores, key=scores.__getitem__, reverse=not lowest)


def _resumed(items: list[Any], earlier: list[Any], begun: int) -> tuple[list[Any], int]:
    """The items with those already begun at the front, and how many of these are done."""
    front, rest, identities, done = [], items[:], list(map(identity, items)), 0
    for number, one in enumerate(map(identity, earlier[:begun]), 1):
        if one in identities:
            del identities[position := identities.index(one)]
            front.append(rest.pop(position))
            done += number < begun
    return front + rest, done
