"""Finding the parts of expressions that need not be worked out again."""

from collections.abc import Hashable, Iterable

from msgspec import Struct, structs

from bt.language.declarations import Variable
from bt.language.expressions.terms import Term

_COSTS = {"literal": 0, "name": 0, "now": 0, "define": 0, "not": 0, "and": 0, "or": 0, "call": 3, "fit": 5, "loop": 20}
_NOTHING = frozenset[Variable]()
_OF_THE_TICK = frozenset({"now", "elapsed", "agent", "done"})


class Facts(Struct, frozen=True):
    form: int
    """The same for terms that have the same parts and the same value."""
    reads: frozenset[Variable]
    cost: int
    pure: bool
    """Whether it is sure to come out the same again, as a draw or a call to the game is not."""
    timeless: bool = True
    """Whether it is also the same for any agent in any tick, given what it reads."""


class Analysis:
    def __init__(self) -> None:
        self._facts: dict[Term | Variable, Facts] = {}
        self._forms: dict[Hashable, int] = {}
        self._depth = 0

    def __getitem__(self, term: Term) -> Facts:
        return self._facts.get(term) or self._facts.setdefault(term, self._work_out(term))

    def of_variable(self, variable: Variable) -> Facts:
        return self._facts.get(variable) or Facts(self._form(variable), frozenset([variable]), 0, True)

    def repeated(self, terms: Iterable[Term]) -> set[int]:
        """The forms that cost anything and stand more than once in these terms, outside the bodies of their loops."""
        met, again, waiting = set(), set(), list(terms)
        while waiting:
            if not (facts := self[term := waiting.pop()]).cost:
                continue
            if facts.form in met:
                again.add(facts.form)
            else:
                met.add(facts.form)
                waiting += [term.value[0].items] if term.op == "loop" else term.args
                waiting += [term.value.body] if term.op == "define" else []
        return again

    def _work_out(self, term: Term) -> Facts:
        detail, own, depth = term.value, set(), self._depth
        inner: list[Facts] = []
        match term.op:
            case "name":
                return self.of_variable(detail)
            case "literal":
                return Facts(self._form(repr(detail)), _NOTHING, 0, True)
            case "define":
                for parameter, argument in zip(detail.parameters, term.args, strict=True):
                    facts = self[argument]
                    form = self._form(("argument", facts.form)) if facts.cost else facts.form
                    self._facts[parameter] = structs.replace(facts, form=form, cost=0)
                inner, detail = [self[detail.body]], detail.name
            case "loop":
                for variable, items, tests in detail:
                    inner.append(facts := self[items])
                    self._depth += 1
                    form = self._form(("item", facts.form, self._depth))
                    self._facts[variable] = Facts(form, frozenset([variable]), 0, True)
                    inner += map(self.__getitem__, tests)
                    own.add(variable)
                detail = tuple(len(clause.tests) for clause in detail)
            case "call":
                detail = detail.function.name, detail.options
            case "fit":
                detail = term.type, detail
            case _:
                detail = repr(detail)
        inner += map(self.__getitem__, term.args)
        self._depth = depth
        reads, cost = _NOTHING, _COSTS.get(term.op, 1)
        pure, timeless = term.op != "call" or term.value.function.pure, term.op not in _OF_THE_TICK
        for part in inner:
            reads, cost = reads | part.reads, cost + part.cost
            pure, timeless = pure and part.pure, timeless and part.timeless
        form = self._form((term.op, detail, *[part.form for part in inner]))
        return Facts(form, reads - own if own else reads, cost, pure, timeless)

    def _form(self, description: Hashable) -> int:
        return self._forms.setdefault(description, len(self._forms))


class Frame:
    """One expression, or one function's loops, with the values that it keeps so as to work each out once.

    A value is worked out where it is first needed, never ahead, so what fails and when is as it would be without.
    """

    def __init__(self, analysis: Analysis, terms: list[Term]) -> None:
        self._analysis, self._repeated = analysis, analysis.repeated(terms) if terms else set()
        self._loops: list[Variable] = []
        self.level = 0
        """How many of the loops the code being made depends on."""
        self.kept: dict[int, str] = {}
        """The variable for each form."""
        self.stale: list[list[str]] = [[]]
        """Those to forget at the start, and at each turn of each loop."""

    def enter(self, variable: Variable) -> None:
        self._loops.append(variable)
        self.stale.append([])
        self.level = len(self._loops)

    def level_to_keep(self, term: Term) -> int | None:
        """The loop for a turn of which the term's value is worth keeping, from 1; or 0 for all of them."""
        if not (self._repeated or self._loops):
            return None
        facts = self._analysis[term]
        if not facts.pure or facts.cost < 2:
            return None
        level = max((n for n, variable in enumerate(self._loops, 1) if variable in facts.reads), default=0)
        return level if level < self.level or (facts.form in self._repeated and facts.cost > 2) else None

    def forgetting(self, level: int) -> str:
        return " = ".join([*self.stale[level], "None"]) if self.stale[level] else ""
