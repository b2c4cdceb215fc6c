"""The counting that `repeat` and `retry` share."""

from typing import ClassVar

from bt.hints import fix
from bt.language.document import Scalar
from bt.language.endings import Ends, delayed
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Modifier
from bt.lowering.code import RUNNING, SUCCESS, block, lines
from bt.lowering.events import Again, Attempt
from bt.lowering.prover import Formula, Prover
from bt.lowering.shapes import Shape

_ENDLESS = ("true", "yes", "on", "always", "forever", "infinite", "infinity", "inf", "endless", "-1")


class Attempts(Modifier):
    flow = "repeat"
    follows_at_once = True
    again_after: ClassVar[int]
    """The status that calls for another attempt."""

    def read(self, node: NodeReader) -> None:
        written = node.values[self.key]
        word = written.text if isinstance(written, Scalar) else ""
        endless = word == "forever"
        if not endless and word.lower() in _ENDLESS and word not in node.scope.names():
            hint = fix(f"write  {self.key}: forever  or a count, as in  {self.key}: 3", word, "forever")
            node.problem(self.key, f"'{self.key}' cannot be '{word}'", hint)
            endless = True
        self.count = None if endless else node.number(self.key, low=1, whole=True)

    def lower(self, b: Builder, inner: Shape) -> Shape:
        attempt, allowed = b.slot("attempt"), b.slot("allowed")
        enter = f"{allowed} = {b.value(self.count) if self.count else None}"
        before = b.note(Attempt, attempt, allowed, f"not {inner.running}")

        def again(status: object) -> str:
            test = f"if r == {self.again_after} and {attempt} != {allowed}"
            return block(test, b.note(Again, f"r == {SUCCESS}"), f"{attempt} += 1", f"{status} = {RUNNING}")

        # With both `repeat` and `retry`, an attempt of either is the one that a tick may start.
        flags = [slot for slot in b.slots_below(b.node, bool) if slot.node is b.node]
        began = b.slot("began", True, holds=bool) if self.follows_at_once else None
        if not (began and inner.running):
            return b.wrap(inner, hold=attempt, prolongs=True, enter=enter, before=before, after=again("r"))
        outcome = b.slot("outcome", RUNNING)
        one = b.wrap(
            inner,
            before=lines(before, f"{began} = not {inner.running}"),
            after=lines(f"{outcome} = r", again(outcome), *(f"{began} |= {flag}" for flag in flags)),
        )
        return b.wrap(
            b.loop(one, f"{outcome} == {RUNNING} and not {began}", ""),
            hold=attempt,
            prolongs=True,
            enter=enter,
            before=f"{began}, {outcome} = False, {RUNNING}",
            after=f"r = {outcome}",
        )

    def possible_ends(self, *inner: Ends) -> Ends:
        final = {end for end in inner[0] if end.success is not (self.again_after == SUCCESS)}
        return final | delayed(inner[0] if self.count else final)

    def proof_rule(self, p: Prover) -> Formula:
        status, more = p.run_again(), p.unknown() if self.count else True
        return p.choose(p.all_of(status == self.again_after, more), RUNNING, status)
