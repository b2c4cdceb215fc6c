"""One tick of a tree as formulas, with any inputs, and with any of its branches running from earlier ticks.

It errs one way only: whatever a real tick does, the model can do too. A part that declares nothing may do anything.
"""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from bt.checks.proofs.functions import best_of
from bt.checks.proofs.logic import Budget, Formula, Number, all_of, any_of, choose, implies, is_whole, negated, symbolic
from bt.checks.proofs.state import Ending, State, Visit
from bt.checks.proofs.values import NONE, either, with_entry
from bt.language.declarations import Variable
from bt.language.definition import Definition, Node, Part
from bt.language.expressions.terms import Term
from bt.language.types import Type
from bt.lowering.code import FAILURE, RUNNING, SUCCESS

Inner = Callable[[Formula], Number]
"""Goes through the rest of a node, under the condition that the tick gets there, and gives its status."""


class Model(State):
    def __init__(self, definition: Definition, budget: Budget, narrower: Mapping[Variable, Type] = {}) -> None:
        super().__init__(definition, budget, narrower)
        self.foreign: set[Node] = set()
        """The nodes that hold a part which may write any memory, even while it is being halted."""
        self.written: dict[Node, dict[Variable, None]] = {}
        self.cleaned: dict[Node, list[Variable]] = {}
        """What halting a node may write."""
        for node in reversed(definition.nodes):
            written = [variable for part in node.parts for variable in part.writes]
            if any(map(_is_foreign, node.parts)) or not self.foreign.isdisjoint(node.below):
                self.foreign.add(node)
                written += self.memory
            self.written[node] = dict.fromkeys([*written, *(v for one in node.below for v in self.written[one])])
            self.cleaned[node] = [v for one in node.below for v in (self.written if one.held_by else self.cleaned)[one]]
        self.visit(definition.root, True)

    def visit(self, node: Node, when: Formula) -> Number:
        self.theory.budget.left()
        visit, inner = self.visits[node], None
        for part in reversed(node.parts):
            inner = _PartModel(self, visit, part, inner).status
        assert inner
        visit.reached, visit.status = when, inner(when)
        if halting_writes := self.memory if node in self.foreign else self.cleaned[node]:
            self.forget(halting_writes, all_of(when, any_of(visit.running, node.kind.flow == "together")))
        return visit.status


def _is_foreign(part: Part) -> bool:
    return part.flow == "unknown" or (bool(part.writes) and type(part).proof_rule is Part.proof_rule)


class _PartModel:
    """The `Prover` that one part of one node is handed."""

    all_of, any_of, negated, choose = map(staticmethod, (all_of, any_of, negated, choose))
    when: Formula
    """The condition that the tick gets to the part."""

    def __init__(self, model: Model, visit: Visit, part: Part, inner: Inner | None) -> None:
        self.model, self.theory, self.visit, self.node, self.part = model, model.theory, visit, visit.node, part
        self.inner, self.resumed = inner, visit.running
        self.children = [] if inner else self.node.children
        if len(self.children) == 1:
            self.inner, self.resumed = partial(model.visit, self.children[0]), self.running(self.children[0])

    def status(self, when: Formula) -> Number:
        part, model, self.when = self.part, self.model, when
        if part is self.node.kind:
            self.visit.runs = when
        for variable, term in part.bindings.items():
            value = model.stored(term, all_of(when, negated(self.resumed)))
            steady = value.fixed and variable.home == "node"
            model.names[variable] = value if steady else either(self.resumed, model.anything_for(variable), value)
        for child in self.children if part.flow in ("steps", "transparent") else ():
            self.visit.opening.append(model.visits[child])
            if child.kind.flow != "test":
                break
        if (status := part.proof_rule(self)) is not None:
            return status
        match "unknown" if _is_foreign(part) else part.flow:
            case "transparent" if self.inner:
                return self.run()
            case "gate" if self.inner:
                return self.run(self.theory.unknown_bool(for_newcomer=True))
            case "instant" if not self.inner and not self.children:
                return SUCCESS
            case "fallback" | "steps":
                return self.in_turn(SUCCESS if part.flow == "steps" else FAILURE)
            case "ranked":
                return self.one_of()
        model.forget(model.written[self.node], when)
        for inner in [self.inner] if self.inner else [partial(model.visit, child) for child in self.children]:
            self._sometimes(inner, when)
        return model.any_status(self.node)

    def _sometimes(self, inner: Inner, when: Formula) -> None:
        inner(all_of(when, self.unknown()))
        self.model.forget(self.model.written[self.node], when)

    def unknown(self) -> Formula:
        return self.theory.unknown_bool()

    def running(self, child: Node) -> Formula:
        return self.model.visits[child].running

    def truth(self, term: Term, given: Formula = True) -> Formula:
        return self.model.truth(term, all_of(self.when, given))

    def guard(self, term: Term, given: Formula = True) -> Formula:
        return self.model.condition(self.visit, term, all_of(self.when, given))

    def run(self, given: Formula = True, child: Node | None = None) -> Number:
        inner = partial(self.model.visit, child) if child else self.inner
        assert inner
        return choose(given, inner(all_of(self.when, given)), FAILURE)

    def run_again(self) -> Number:
        model, node = self.model, self.node
        lasts = (
            not model.lasting.isdisjoint(node.children) if node.children else node.kind.flow not in ("test", "instant")
        )
        twice = all_of(self.when, self.resumed, lasts)
        model.forget(model.written[node], twice)
        status = self.run()
        model.forget(model.written[node], twice)
        return choose(twice, model.any_status(node), status)

    def clean_up(self, attached: Node) -> None:
        model, names = self.model, dict(self.model.names)
        model.forget([one for one in names if one not in model.inputs], True)
        model.visit(attached, self.unknown())
        model.names = names
        model.forget(model.written[attached], self.when)

    def perhaps_last(self, status: Number) -> Number:
        return choose(all_of(self.resumed, status == RUNNING, self.unknown()), FAILURE, status)

    def in_turn(
        self, go_on: int, after: Callable[[Number, Formula], Number] | None = None, *, anywhere: bool = False
    ) -> Number:
        memory, skips = self.unknown() if self.part.memory is None else self.part.memory, [False]
        for later in self.children[:0:-1]:
            halted_there = anywhere and later in self.model.lasting and self.theory.unknown_bool(for_newcomer=False)
            skips.append(any_of(skips[-1], all_of(memory, self.running(later)), halted_there))
        going, status = True, go_on
        for child, skipped in zip(self.children, reversed(skips), strict=True):
            tried = all_of(going, negated(skipped))
            own = self.model.visit(child, all_of(self.when, tried))
            own = after(own, tried) if after else own
            going, status = all_of(going, any_of(skipped, own == go_on)), choose(tried, own, status)
        return status

    def one_of(self, scores: Mapping[Node, Term] = {}, weights: Mapping[Node, Term] = {}) -> Number:
        model, theory, chosen = self.model, self.theory, self.theory.unknown_number(whole=True)
        numbers = [symbolic(model.stored(term, False).number) for term in scores.values()]
        for position, score in enumerate(numbers):
            theory.ideal.append(implies(chosen == position, all_of(*(score >= other for other in numbers))))
        for position, child in enumerate(self.children):
            if child in weights:
                theory.ideal.append(implies(chosen == position, model.stored(weights[child], False).number > 0))
            if child.children or child in model.foreign or child.having("override", "other"):
                model.forget(model.written[child], self.when)  # it may write and then fail
        theory.facts.append(all_of(chosen >= (0 if self.part.tries_all else -1), chosen < len(self.children)))
        theory.ideal.append(chosen >= 0)
        status = FAILURE
        for position, child in enumerate(self.children):
            status = choose(chosen == position, model.visit(child, all_of(self.when, chosen == position)), status)
        return status

    def select(
        self,
        item: Variable,
        items: Term,
        where: Term | None,
        best: Term | None,
        lowest: bool = False,
        choosy: bool = False,
    ) -> Number:
        model, evaluator, loops = self.model, self.model.evaluator, self.part.loops
        sample, inside = evaluator.sample(items, model.where(False))
        rows, scores = [], []
        for there, one in sample.rows:
            here = inside.naming({item: one})
            rows.append((all_of(there, not where or evaluator.truth(where, here), not choosy or self.unknown()), one))
            if loops or (best and not best.type.numeric):
                scores.append(self.theory.unknown_number(whole=True))
            else:
                score = evaluator.stored(best, here).number if best else 0
                scores.append(-score if lowest else score)
        found, chosen = best_of(rows, scores, rows[0][1] if rows else model.anything_for(item))
        model.names[item] = either(self.visit.running if loops else self.resumed, model.anything_for(item), chosen)
        if not loops:
            self.visit.tests += [found] if where else []
            return self.perhaps_last(self.run(choose(self.resumed, self.unknown(), found)))
        [child], when = self.children, all_of(self.when, any_of(self.visit.running, found))
        model.forget(model.written[self.node], when)
        self._sometimes(partial(model.visit, child), when)
        return choose(child in model.lasting and self.unknown(), RUNNING, SUCCESS)

    def assign(self, variable: Variable, key: Term | None, term: Term) -> None:
        model, value = self.model, self.model.stored(term, self.when)
        if key and variable.type.form == "table":
            value = with_entry(self.theory, model.names[variable], model.stored(key, self.when), value)
        elif key:
            value = model.anything_for(variable)
        model.write(variable, value, self.when)

    def waiting(self, duration: Term) -> Number:
        over = self.model.evaluator.arithmetic.compare("<=", self.model.stored(duration, False).number, 0)
        self.theory.newcomer.append((ends := self.unknown()) == over)
        return choose(ends, SUCCESS, RUNNING)

    def awaiting(self, until: Term) -> Number:
        # It may end at once, so that what follows is not thought to need other inputs just because it must wait.
        ends, rejected = self.theory.unknown_bool(for_newcomer=False), self.unknown()
        self.visit.ending = Ending(until, self.model.where(self.when), ends, rejected)
        return choose(ends, choose(rejected, FAILURE, SUCCESS), RUNNING)


def left_alone(definition: Definition, budget: Budget) -> Model:
    """The model of an agent whose blackboard only its tree writes: a counter stays whole, and is never none."""
    narrower = {
        one: replace(one.type, optional=False, form="int" if type(one.value) is int else one.type.form)
        for one in definition.declarations.living_in("blackboard").values()
        if one.value is not None
    }
    while True:
        model, supposed = Model(definition, budget, narrower), dict(narrower)
        for one, value in model.writes:
            surely_something = isinstance(value.sort, int) and value.sort != NONE
            if one in narrower and not (surely_something or narrower[one].optional):
                narrower[one] = narrower[one].or_none()
            if one in narrower and narrower[one].form == "int" and not is_whole(value.number):
                narrower[one] = replace(narrower[one], form="number")
        if model.foreign:
            narrower = {}
        if narrower == supposed:
            return model
