"""Where `team.see` and `near` would help, going by the lists that agents are given and go through."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from bt.language.cache import Packed
from bt.language.declarations import Variable
from bt.language.definition import Definition
from bt.language.expressions.terms import Term
from bt.state.agent_state import AgentState

_ITEMS_TO_SEE, _AGENTS_TO_SEE, _ITEMS_FOR_NEAR = 10, 4, 30
"""With fewer, there is little to gain."""


@dataclass(frozen=True)
class Advice:
    use: Literal["see", "near"]
    file: str
    line: int
    text: str


@dataclass
class _Scan:
    """A loop over an input that keeps only the items within some distance."""

    input: str
    times: int = 0
    items: int = 0

    def count(self, items: Any) -> Any:
        self.times += 1
        self.items += len(items or ())
        return items


@dataclass
class _Given:
    """One input, in agents' own views."""

    times: int = 0
    items: int = 0
    fresh_items: int = 0
    """Those of the values that another agent of the team had not just been given."""
    varies: bool = False
    """Whether agents of a side were given different values in one frame, which one view for the side cannot do."""

    @property
    def is_shared(self) -> bool:
        return not self.varies and self.items >= max(1, _ITEMS_TO_SEE * self.times, _AGENTS_TO_SEE * self.fresh_items)


class ListWatch:
    def __init__(self, definition: Definition) -> None:
        self.agent: AgentState | None = None
        """The one that is ticking."""
        self.now: float | None = None
        self.knows_sides = True
        """A recording made outside a match does not, so there another value may be another team's."""
        self.scans = {items: _Scan(name) for items in _distance_scans(definition) if (name := _input_of(items))}
        self._inputs = definition.declarations.living_in("inputs")
        self._given: defaultdict[str, _Given] = defaultdict(_Given)
        self.seen: set[str] = set()
        self._latest: dict[tuple[object, str], tuple[bytes, set[object], float | None]] = {}

    def given(self, name: str, packed: Packed) -> Packed:
        if not (agent := self.agent):
            return packed
        given, items = self._given[name], _length(packed[0])
        given.times += 1
        given.items += items
        value, agents, then = self._latest.get((agent.team, name), (b"", set(), None))
        if value != packed[1] or agent.id in agents:
            given.varies |= self.knows_sides and then is not None and then == self.now and agent.id not in agents
            given.fresh_items += items
            agents = set()
        self._latest[agent.team, name] = packed[1], agents, self.now
        agents.add(agent.id)
        return packed

    def advice(self) -> Iterator[Advice]:
        shared = {name: given for name, given in self._given.items() if given.is_shared}
        for name, given in shared.items():
            place, agents = self._inputs[name].place, given.items / given.fresh_items
            found = f"{agents:,.0f} agents of a side in a row are given the same {name}"
            remedy = f"Give it once, with team.see({{'{name}': ...}}) or in the world's side_view"
            yield Advice("see", place.file, place.line, f"{found}, of {given.items // given.times:,} items. {remedy}.")
        for term, scan in self.scans.items():
            # A list of one agent's own is not asked about often enough to get an index.
            if scan.items >= max(1, _ITEMS_FOR_NEAR * scan.times) and scan.input in self.seen | shared.keys():
                found = f"This tests the distance to each of {scan.items // scan.times:,} items"
                remedy = f"Go through near({term.text}, x, y, radius) instead"
                yield Advice("near", term.place.file, term.place.line, f"{found}. {remedy}.")


def _length(value: Any) -> int:
    if type(value) is dict:
        return sum(_length(item) if type(item) is list else 1 for item in value.values())
    return len(value) if type(value) is list else 0


def _input_of(term: Term) -> str:
    while term.op in ("field", "define"):
        term = term.args[0] if term.op == "field" else term.value.body
    return term.value.name if term.op == "name" and term.value.home == "inputs" else ""


def _distance_scans(definition: Definition) -> Iterator[Term]:
    """The lists of the loops that have no use for an item beyond some distance."""
    for part in (part for node in definition.nodes for part in node.parts):
        terms = [term for _, whole in part.terms for term in whole.walk()]
        uses = (term for term in terms if term.op == "define")
        arguments = {name: value for use in uses for name, value in zip(use.value.parameters, use.args, strict=True)}
        loops = [(scan.item, scan.items, [scan.where])] if (scan := part.scan) and scan.where else []
        for term in terms:
            if term.op == "loop":
                loops += [(variable, items, list(tests)) for variable, items, tests in term.value]
            elif term.op == "call" and term.value.function.name in ("any", "count") and term.args[0].op == "loop":
                loops += [(variable, items, [term.args[0].args[0]]) for variable, items, _ in term.args[0].value]
        for variable, items, tests in loops:
            if any(_Item(variable, arguments).is_kept_near(test) for test in tests):
                yield items


@dataclass
class _Item:
    """A loop's item, which defines may know by other names."""

    variable: Variable
    arguments: dict[Variable, Term]

    def is_kept_near(self, test: Term) -> bool:
        if test.op in ("and", "define"):
            return any(map(self.is_kept_near, test.args if test.op == "and" else [test.value.body]))
        if test.op != "compare":
            return False
        pairs = zip(test.value, pairwise(test.args), strict=True)
        ordered = (pair if "<" in op else pair[::-1] for op, pair in pairs if op[0] in "<>")
        return any(self._is_distance(less) and not any(map(self._is_it, self._parts(more))) for less, more in ordered)

    def _is_distance(self, term: Term) -> bool:
        parts = list(self._parts(term))
        operands = (self._meant(operand) for part in parts if part.op == "-" for operand in part.args)
        axes = {one.value for one in operands if one.op == "field" and self._is_it(one.args[0])}
        ways = {part.value.function.name if part.op == "call" else part.op for part in parts}
        return axes >= {"x", "y"} and bool(ways & {"hypot", "abs", "**", "*"})

    def _meant(self, term: Term) -> Term:
        while term.op == "fit" or (term.op == "name" and term.value in self.arguments):
            term = term.args[0] if term.op == "fit" else self.arguments[term.value]
        return term

    def _is_it(self, term: Term) -> bool:
        return self._meant(term).value is self.variable

    def _parts(self, term: Term) -> Iterator[Term]:
        for part in term.walk():
            yield from [part] if (meant := self._meant(part)) is part else self._parts(meant)
