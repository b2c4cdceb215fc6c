from collections.abc import Callable, Iterable
from typing import Any

from bt.errors import Problem
from bt.language.declarations import Variable
from bt.language.definition import Field, Flow, Node, Phrases
from bt.language.document import Scalar
from bt.language.expressions.functions import Function
from bt.language.expressions.terms import Term
from bt.language.limits import KEY_CHARACTERS
from bt.language.reader import NodeReader
from bt.language.types import ANY, BOOL, NUMBER
from bt.lowering.analysis import Analysis
from bt.lowering.builder import Builder, Modifier
from bt.lowering.code import branch, lines
from bt.lowering.events import Held, PassedOver
from bt.lowering.shapes import Shape
from bt.state.agent_state import AgentState
from bt.state.claims import HeldClaim, Holders
from bt.text import as_name, listing


class Claim(Modifier):
    """Reserves something while the node runs, and fails on entry if others of the team have taken it.

    ```yaml
    claim: "'bridge'"
    limit: 2
    command: cross
    until: done
    ```

    It is freed when the node finishes or is halted, or the agent is closed. An agent's own claim never blocks it.
    `free(key)` tests a key without taking it.

    Beside a `pick`, a claim that names the item passes over the items that others hold, and holds the chosen one
    while `then` runs.
    """

    flow: Flow = "gate"
    phrases = Phrases(passed="{text} as its claim", refused="because the claim on {text}")
    fields = {
        "claim": Field(
            "expression",
            "The key that stands for the thing: a number, text, or a list of them.",
            role="key",
            edits="fixed",
        ),
        "limit": Field("expression", "How many agents may hold it at once; 1 unless given.", role="key"),
        "hold": Field("expression", "How long the place stays taken after the node ends. Closing the agent frees it."),
    }

    waits_for_item = of_item = False

    def read(self, node: NodeReader) -> None:
        loop = node.values.get("pick") if node.node.kind.key == "pick" else None
        # A name that means something outside the pick means that here.
        self.waits_for_item = isinstance(loop, Scalar) and loop.text.strip().partition(" ")[0] not in node.scope.names()
        if not self.waits_for_item:
            self._read(node)

    def read_with(self, item: Variable, node: NodeReader) -> None:
        """Called by a `pick`, once it has declared its item."""
        if self.waits_for_item:
            self._read(node.on_behalf_of(self))
            self.of_item = any(item in _names_in(term) for _, term in self.terms)
            self.flow = "transparent" if self.of_item else "gate"

    def _read(self, node: NodeReader) -> None:
        self.claimed = node.expression("claim")
        self.limit = node.number("limit", low=1, whole=True) if "limit" in node.values else None
        self.hold = node.duration("hold") if "hold" in node.values else None
        if self.claimed.type.form == "table":
            node.problem("claim", "a record changes from tick to tick, so it cannot be a key", "claim its id")

    def find_problems(self, node: Node, analysis: Analysis) -> Iterable[Problem]:
        named = _names_in(self.claimed)
        for above in analysis.failing_with(node):
            if above is not node and above.kind.key == "pick" and above.kind.variables[0] in named:
                terms = [term for _, whole in above.kind.terms for term in whole.walk()]
                if not above.part(Claim) and not any(one.calls(FREE) for one in terms):
                    message = "if another holds the picked item this fails, even though other items are free"
                    hint = f"move 'claim' up beside 'pick' (line {above.place.line}), which then passes over held items"
                    yield Problem(node.written.keys[self.key].place, message, hint, "late-claim")
                return
            for part in reversed(above.parts):
                for variable, term in reversed(list(part.bindings.items())):
                    if variable in named:
                        named |= _names_in(term)

    def lower(self, b: Builder, inner: Shape) -> Shape:
        return inner if self.of_item else self.holding(b, inner, b.gate("not holders", _words, "wanted[0]", "holders"))

    def holding(self, b: Builder, inner: Shape, admit: str = "not holders") -> Shape:
        b.lapse_claims()
        wanted = f"wanted = [{b.value(self.claimed)}, {self._limit(b)}]"
        enter = lines(wanted, f"holders = $agent.ask({b.constant(_take)}, wanted)")
        held, released = b.slot("held", holds=HeldClaim), "held[0]"
        if self.hold:
            now, duration = b.slot("now"), b.slot("hold")  # a halt can work out neither
            b.at_start(f"{now} = $now")
            enter = lines(f"{duration} = {b.value(self.hold)}", enter)
            released += f", {now}, {duration}"
        leave = f"$agent.team.claim_table.release($agent, $agent.id, {released})"
        return b.wrap(inner, hold=held, enter=enter, admit=admit, held="wanted", leave=leave)

    def if_free(self, b: Builder, then: Callable[[], str]) -> str:
        """Code that passes over a candidate which leaves no place."""
        ask = lines(f"key = {b.value(self.claimed)}", f"holders = {b.ask_often(holders_of, 'key', self._limit(b))}")
        note = lines(b.note(Held, "key", "list(holders)"), b.note(PassedOver))
        return lines(ask, branch("not holders", then(), note or "pass"))

    def _limit(self, b: Builder) -> str:
        return b.value(self.limit) if self.limit else "1"


def _names_in(whole: Term) -> set[object]:
    return {term.value for term in whole.walk() if term.op == "name"}


def _take(agent: AgentState, wanted: list[Any]) -> Holders:
    if isinstance(wanted[0], list | dict) and len(str(wanted[0])) > KEY_CHARACTERS:
        raise OverflowError(f"this key is past the limit of {KEY_CHARACTERS:,} characters")
    agent.team.dismiss_dropped()
    return agent.team.claim_table.claim(agent, agent.id, *wanted)


def _words(taken: bool, key: object, holders: Holders) -> str:
    return f"took {as_name(key)}" if taken else f"{as_name(key)} is held by {listing(map(str, holders))}"


def holders_of(agent: AgentState, key: Any, limit: int | None) -> Holders:
    if (team := agent.team).members.dropped:
        team.dismiss_dropped()
    return team.claim_table.blockers(agent, agent.id, key, limit)


def _free(agent: AgentState, key: Any, limit: int | None = None) -> bool:
    holders = agent.ask_often(holders_of, key, limit)
    return not holders or is_free(agent, key, holders)


def is_free(agent: AgentState, key: Any, holders: Holders) -> bool:
    if holders:
        agent.note(Held(key, list(holders)))
    return not holders


FREE = Function(
    "free",
    _free,
    [[ANY], [ANY, NUMBER]],
    BOOL,
    "`free(key)`, `free(key, limit)`: whether this agent could claim the key; by default, under its holders' limit.",
    outside=True,
    true_when_alone=True,
)
