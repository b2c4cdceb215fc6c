from collections.abc import Callable, Iterable
from typing import Any

from bt.errors import Problem
from bt.language.definition import Field, Flow, Node, Phrases
from bt.language.endings import FAILS, FAILS_LATER, Ends
from bt.language.expressions.indexes import find_again
from bt.language.expressions.terms import Term
from bt.language.reader import NodeReader
from bt.lowering.analysis import Analysis
from bt.lowering.builder import Builder
from bt.lowering.code import FAILURE, RUNNING, block, branch, lines
from bt.lowering.events import PassedOver
from bt.lowering.prover import Formula, Prover
from bt.lowering.shapes import Shape
from bt.nodes.kinds import avoided
from bt.nodes.kinds.selection import Selection
from bt.nodes.modifiers.claim import Claim
from bt.text import brief

_CHOOSES_AGAIN = Phrases(passed="{text}", refused="because {text}", restarted="by a new choice: {node} {text}")


class Pick(Selection):
    """Runs `then` with the item that passes `where` and scores `best` or `lowest`; fails if there is none.

    ```yaml
    pick: foe in foes
    lowest: foe.distance
    then: {command: attack, with: {target: foe.id}, until: done}
    ```

    The choice is made on entry. While `then` runs, the item is found again by its `id` each tick (a number or
    a text by its value); if it is gone, the branch is halted and fails. If the game answers a command in the same
    tick, `then` first has that tick to finish in. With `keep`, it chooses again instead of failing.

    A `claim` beside it that names the item passes over the items that others hold, and holds the chosen one.
    """

    flow: Flow = "gate"
    phrases = Phrases(passed="{text} in the list", refused="because {text}")
    fields = {
        "pick": Field("loop", "`x in items`."),
        "where": Field("expression", "Which items may be picked."),
        "best": Field("expression", "The score; the first item wins a tie. In a list, later scores break ties."),
        "lowest": Field("expression", "In place of `best`: the lowest score wins."),
        "keep": Field(
            "expression",
            "What an item must pass to be picked, and to stay picked. When it fails or the item is gone, `then` is "
            "halted and the choice is made again in the same tick.",
            role="keep",
            edits="live",
        ),
        "avoid": Field("expression", "How long an item whose `then` failed is passed over.", edits="live"),
        "then": Field("node", "What to do with the item.", required=True),
    }

    def read(self, node: NodeReader) -> None:
        self.read_selection(node)
        self.keep = node.condition("keep") if "keep" in node.values else None
        self.avoid = node.duration("avoid") if "avoid" in node.values else None
        if claim := node.node.part(Claim):
            claim.read_with(self.item, node)
        self.claim = claim if claim and claim.of_item else None
        if self.keep:  # `then` may run twice in a tick
            self.flow, self.phrases = "other", _CHOOSES_AGAIN
        node.child("then")

    def find_problems(self, node: Node, analysis: Analysis) -> Iterable[Problem]:
        record = self.item.type
        if record.name and record.fields and "id" not in record.fields and node.children[0] in analysis.lasting:
            message = f"{record.name} has no 'id', so the picked one could not be found again while 'then' runs"
            yield Problem(node.written.values[self.key].place, message, f"add an 'id' field to {record.name}")

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        [body], item = children, b.home(self.item)
        items = (not self.avoid and b.near_call(self.items)) or b.items(self.items)
        if self.avoid:
            body = self._avoiding(b, body, b.value(self.avoid))
        if self.claim:
            body = self.claim.holding(b, body)
        choose, admit = self._choosing(b, items), b.gate("found", self._chosen, item, "items")
        if not body.running:
            return b.wrap(body, enter=choose, admit=admit)
        last_tick = b.temporary("answered")
        enter = lines(choose, f"{last_tick} = False")
        listed = items if isinstance(items, str) else b.items(self.items)
        find = lines(f"found = {b.call(find_again, listed, item)}", f"if found: {item} = found[0]")
        finish = f"{last_tick} = not found and {b.answered(body)}"
        if not self.keep:
            keep = f"{last_tick} or {b.gate('found', self._found, item)}"
            stay = f"not {last_tick} or {b.gate('False', self._found, item)}"
            return b.wrap(body, enter=enter, admit=admit, refresh=lines(find, finish), keep=keep, stay=stay)
        # The loop goes round a second time only when the item was lost before `then` could finish.
        fresh, outcome = b.slot("fresh"), b.slot("outcome")
        lost = b.temporary("lost")
        test = lines(
            b.if_traced(f"{lost} = {b.call(self._lost, 'found', item)}"), f"found = found and {b.test(self.keep)}"
        )
        attempt = b.wrap(
            body,
            enter=enter,
            admit=b.gate("found", self._chosen, item, "items", lost),
            refresh=lines(find, test, finish, f"{fresh} = not found"),
            keep=f"{last_tick} or found",
            after=f"if r != {RUNNING}: {fresh}, {outcome} = False, r",
            stay=f"not {last_tick}",
        )
        return b.wrap(
            b.loop(attempt, f"{fresh}", f"{fresh} = False"),
            enter=lines(f"{fresh} = True", b.if_traced(f"{lost} = ''")),
            after=f"if r != {RUNNING}: r = {outcome}\n{outcome} = {FAILURE}",
        )

    def _choosing(self, b: Builder, items: str | Term) -> str:
        item, failures, listing = b.home(self.item), self._failures(b), ""
        if isinstance(items, str):
            items, listing = "items", f"items = {b.spend(items) if b.looping else items}"

        def consider(candidate: str) -> str:
            take = lines(f"{item} = {candidate}", "found = True", b.if_traced("chosen = [row]"))
            better = f"if not found or score {'<' if self.lowest else '>'} top"
            return block(better, take, "top = score") if self.best else lines(take, "break")

        return lines(
            "found = False",
            b.if_traced("chosen, row = [], -1"),
            listing,
            failures and f"{failures} = {b.call(avoided.bounded, failures, 'items')}",
            failures and f"deadlines = {b.call(avoided.deadlines, failures)}",
            self.scanning(b, items, consider, b.if_traced("row += 1"), [self.keep] if self.keep else []),
            b.note(self.ranked, "chosen"),
        )

    def screened(self, b: Builder, item: str, then: Callable[[], str]) -> str:
        code = self.claim.if_free(b, then) if self.claim else then()
        if not self.avoid:
            return code
        key = b.call(avoided.key_of, item)
        return branch(f"deadlines and {key} in deadlines", b.note(_passed_over, f"deadlines[{key}]") or "pass", code)

    def _failures(self, b: Builder) -> str:
        return str(b.slot("avoided", None, kept=True)) if self.avoid else ""

    def _avoiding(self, b: Builder, body: Shape, duration: str) -> Shape:
        failures, item = self._failures(b), b.home(self.item)
        b.at_start(f"if {failures}: {failures} = {b.call(avoided.unexpired, failures, '$now')}")
        remember = lines(
            f"duration = {duration}",
            f"{failures} = {b.call(avoided.with_item, failures, item, '$now', 'duration')}",
            b.remark(self._avoids, item, "$now + duration"),
        )
        return b.wrap(body, after=block(f"if r == {FAILURE}", remember))

    def possible_ends(self, *inner: Ends) -> Ends:
        return inner[0] | {FAILS, FAILS_LATER}

    def proof_rule(self, p: Prover) -> Formula:
        if self.keep:
            return None
        return p.select(self.item, self.items, self.where, self.best, self.lowest, bool(self.avoid or self.claim))

    def _chosen(self, found: bool, item: Any, items: list[Any], lost: str = "") -> str:
        if found:
            return f"picked {self.label(item)}, of {len(items)}" + (f", as {lost}" if lost else "")
        lack = f"none of the {len(items)} in {self.items.text} passes" if items else f"{self.items.text} is empty"
        return f"{lost}, and {lack}" if lost else lack

    def _lost(self, found: bool, item: Any) -> str:
        return f"{self.label(item)} no longer passes 'keep'" if found else self._found(False, item)

    def _avoids(self, item: Any, until: float) -> str:
        return f"avoids {self.label(item)} until {brief(until)}"

    def _found(self, found: bool, item: Any) -> str:
        return f"{self.label(item)} is {'still in' if found else 'gone from'} {self.items.text}"


def _passed_over(until: float) -> PassedOver:
    return PassedOver(f"it failed, and is avoided until {brief(until)}")
