"""Checked expressions as Python code."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import pairwise
from typing import Any

from bt.language import limits
from bt.language.declarations import Variable
from bt.language.expressions import functions, indexes
from bt.language.expressions.functions import LISTING, Fold
from bt.language.expressions.terms import Term
from bt.language.types import Type
from bt.language.values import convert
from bt.lowering import near
from bt.lowering.code import block, lines
from bt.lowering.repeats import Analysis, Frame
from bt.lowering.sharing import Sharing
from bt.lowering.syntax import Compiler
from bt.lowering.terms import (
    is_float,
    is_long_scan,
    is_lookup,
    is_near,
    is_record,
    is_repeatable,
    is_settled,
    is_simple,
    is_tame,
    levels_built,
)
from bt.text import show

_COSTLY = frozenset({"call", "define", "loop"})
_MOST_NESTED = 24  # an operation takes up to seven brackets, and Python allows 200 inside each other
_NAME_OR_NUMBER = re.compile(r"\$?\w+|\([-.\d]+\)")


class Emitter:
    def __init__(self, compiler: Callable[[], Compiler], context: Callable[..., str], traced: bool = False) -> None:
        """`context` gives the code for `done`, and for `elapsed` with any duration that it is compared with.

        Traced code reports the value of each term.
        """
        self._compiler, self.context, self.traced = compiler, context, traced
        self.constant = compiler().constants
        self.homes: dict[Variable, str] = {}
        self.keepable: dict[Variable, str] = {}
        """Other code for a variable whose value may change in place, for wherever that value may be kept."""
        self.sharing = Sharing(self.constant)
        self.named: set[Variable] = set()
        self.line = 1
        self.looping = False
        """Whether the code may run many times in a tick, so that its loops count against the limit."""
        self.spends = self.calls_out = False
        self._hidden = False
        self._raw = False
        """Whether a value may be the game's own, which can change in place, so that nothing is remembered of it."""
        self._names = self._nested = 0
        self._durations: dict[Term, Term] = {}
        self._folded: set[Term] = set()
        """Loops that make a list only to show it, and so must not fail for its size."""
        self._functions: dict[tuple[object, ...], tuple[Callable[..., Any], list[str]]] = {}
        self._analysis = Analysis()
        self._frame: Frame | None = None
        self._distance: near.Distance | None = None
        """If the frame's first loop goes through `near`."""

    def emit(self, term: Term, *, borrowed: bool = False) -> str:
        """A `borrowed` value is only looked into, and not kept."""
        if term.op == "literal":
            return self.constant(term.value)
        if term.op == "name":
            return self._seen(term, self._name(term.value, borrowed))
        if not (frame := self._frame):
            return self._whole(term, self.emit)
        if self._distance and self._distance.is_given_by(term):
            return self._distance.code
        if (level := frame.level_to_keep(term)) is None:
            return self._operation(term)
        if is_new := (form := self._analysis[term].form) not in frame.kept:
            frame.stale[level].append(frame.kept.setdefault(form, self._local()))
        outside, frame.level = frame.level, level
        code, kept, frame.level = self._operation(term), frame.kept[form], outside
        if self._hidden or not self.traced:
            keeping = f"({kept} := {code})"
            return keeping if is_new and level == outside else f"({kept} if {kept} is not None else {keeping})"
        at = self.constant(term)
        return f"($agent.see_again({at}, {kept}) if {kept} else ({code}, {kept} := $agent.sighting({at}))[0])"

    def _operation(self, term: Term) -> str:
        outside, self._nested = self._nested, self._nested + 1
        if outside == _MOST_NESTED:
            self._nested = 0
            code = self._in_function(f"return {self._whole(term, self._operation)}")
        elif not self._raw and is_long_scan(term) and (reads := self.sharing.reads(self._analysis[term])):
            code = self._shared(term, reads)
        else:
            code = self._worked_out(term)
        self._nested = outside
        return code

    def _worked_out(self, term: Term) -> str:
        arithmetic = term.op in ("+", "-", "*", "/", "//", "%", "**")
        code = self._arithmetic(term) if arithmetic else getattr(self, f"_{term.op}")(term)
        if (levels := levels_built(term)) > 1 and term not in self._folded:
            code = self.call(functions.limited, code, self.constant(levels))
        return self._seen(term, code)

    def _shared(self, term: Term, reads: list[Variable]) -> str:
        outside, self.spends = self.spends, False
        self.sharing.open.append(reads)
        code = self._whole(term, self._operation)  # in a frame of its own, since it may not run
        self.sharing.open.pop()
        spends, self.spends = self.spends, outside or self.spends
        if self.traced:
            return code
        form, homes = (self._analysis[term].form, self.looping), {one: self.homes[one] for one in reads}
        return self.sharing.once(form, code, homes, self._local, spends=spends)

    def _seen(self, term: Term, code: str) -> str:
        return f"$agent.see({self.constant(term)}, {code})" if self.traced and not self._hidden else code

    def _whole(self, term: Term, emit: Callable[[Term], str]) -> str:
        if is_simple(term):
            return emit(term)
        with self.frame([term] if _is_costly(term) else []) as frame:
            code = emit(term)
        return "(" + "".join(f"({name} := None) or " for name in frame.stale[0]) + f"{code})" if frame.kept else code

    @contextmanager
    def frame(self, terms: list[Term]) -> Iterator[Frame]:
        """Meanwhile, these terms share the values that they have in common."""
        self._names = self._names if self._frame else 0  # a function pays for each of its variables at each call
        outside = self._frame, self._distance
        self._frame, self._distance = Frame(self._analysis, terms), None
        yield self._frame
        self._frame, self._distance = outside

    def near_call(self, items: Term) -> Term | None:
        """The call of `near` that gives these items, if a loop over them has no need of their list."""
        if self.traced or self.looping or self._raw or (self._frame and self._frame.level_to_keep(items) is not None):
            return None
        while items.op == "define" and not items.args:
            items = items.value.body
        return items if is_near(items) else None

    def near_arguments(self, call: Term) -> dict[str, str]:
        return {name: self.emit(one, borrowed=True) for name, one in zip(near.ARGUMENTS, call.args, strict=True)}

    def enter_loop(self, variable: Variable, items: str | Term) -> Callable[[str], str]:
        """Starts a loop of the frame, over a list or a `near_call`. Gives what puts the loop round its body."""
        assert self._frame
        self._frame.enter(variable)
        item = self.fresh(variable)
        if isinstance(items, str):
            return partial(block, f"for {item} in {items}")
        self._distance = near.Distance(self._local(), variable, items, self._analysis)
        return partial(near.loop, self.constant, item, self._distance.code, radius=items.args[3])

    def unseen(self, term: Term, parameter: Variable | None = None) -> str:
        """Code that reports nothing: for the term or, given a parameter, for a function of it."""
        outside = self._hidden, self._raw
        self._hidden, self._raw = True, self._raw or bool(parameter)
        with self.frame([]) if parameter else nullcontext():
            head = f"lambda {self.fresh(parameter)}: " if parameter else ""
            code = self._whole(term, self.emit)
        self._hidden, self._raw = outside
        return head + code

    def stored(self, term: Term) -> str:
        """For a value that outlives the expression, and so must be finite."""
        if not self._frame and term.op not in ("literal", "name"):
            return self._whole(term, self.stored)
        code = self.emit(term)
        if not (term.type.numeric or term.type.form == "any") or is_settled(term):
            return code
        if self._distance and self._distance.keeps_finite(term):
            return code
        plain = term.type.numeric and not term.type.optional
        return self._finite(code, term.type) if plain else self.call(convert, code)

    def call(self, function: Callable[..., Any], *arguments: str) -> str:
        return f"{self.constant(function)}({', '.join(arguments)})"

    def spend(self, code: str, cost: int = 1) -> str:
        self.spends = True
        return f"$agent.spend({code}, {cost})"

    def _counted(self, term: Term, *, borrowed: bool = False) -> str:
        code = self.emit(term, borrowed=borrowed)
        return self.spend(code) if self.looping and term.type.form == "list" and not term.type.optional else code

    def _name(self, variable: Variable, borrowed: bool) -> str:
        if variable.home == "constants":
            return self.constant(variable.value)
        self.named.add(variable)
        return self.homes[variable] if borrowed else self.keepable.get(variable) or self.homes[variable]

    def _now(self, term: Term) -> str:
        return "$now"

    def _agent(self, term: Term) -> str:
        return "$agent.id"

    def _elapsed(self, term: Term) -> str:
        code = self.context(term.op, None)
        return self.context(term.op, self.unseen(self._durations[term])) if term in self._durations else code

    _done = _elapsed

    def _fit(self, term: Term) -> str:
        code = self.emit(value := term.args[0])
        if is_record(value, term.type):
            return code
        return self.call(convert, code, self.constant(term.type), self.constant(term.value))

    def _number(self, term: Term) -> str:
        # Unchecked, text or a list would be repeated by `*` and formatted by `%`.
        return self.call(functions.number, self.emit(term)) if term.type.form == "any" else self.emit(term)

    def _arithmetic(self, term: Term) -> str:
        left, right = term.args
        if not term.type.numeric:
            return self.call(functions.add, self._counted(left), self._counted(right))
        if term.op == "**":
            return self._power(left, right)
        code = f"({self._number(left)} {term.op} {self._number(right)})"
        return code if is_tame(term) else self._finite(code, term.type)

    def _power(self, left: Term, right: Term) -> str:
        """Python's own `**` where it is sure to agree with the checked one."""
        base, exponent, value = self._number(left), self._number(right), self._local()
        if type(whole := right.fixed) is int and 0 < whole < 10:
            exact = left.type.form == "int"
            bound = min(int(2 ** (52 / whole)), 2**30 - 1) * (1 if exact else 1.0)
            quick = f"{value} * {value}" if exact and whole == 2 else f"{value} ** {exponent}"
            checked = self.call(functions.power, value, exponent)
            return f"({quick} if {_between(-bound, value, base, bound)} else {checked})"
        if type(whole) is float and 1 / 8 < abs(whole) < 10:
            bound, checked = 2 ** (52 / abs(whole)), self.call(functions.power, value, exponent)
            return f"({value} ** {exponent} if {_between(1 / bound, value, base, bound)} else {checked})"
        if type(share := left.fixed) is float and 0 < share <= 1:
            checked, zero = self.call(functions.power, base, value), 0 if right.type.form == "int" else 0.0
            return f"({base} ** {value} if {zero} <= ({value} := {exponent}) else {checked})"
        return self.call(functions.power, base, exponent)

    def _neg(self, term: Term) -> str:
        return f"(-{self.emit(term.args[0])})"

    def _not(self, term: Term) -> str:
        return f"(not {self.emit(term.args[0], borrowed=True)})"

    def _and(self, term: Term) -> str:
        is_test = term.type.form == "bool"
        code = "(" + f" {term.op} ".join(self.emit(one, borrowed=is_test) for one in term.args) + ")"
        mixed = is_test and any(part.type.form != "bool" or part.type.optional for part in term.args)
        return f"(not not {code})" if mixed else code

    _or = _and

    def _if(self, term: Term) -> str:
        test, yes, no = (self.emit(one, borrowed=one is term.args[0]) for one in term.args)
        return f"({yes} if {test} else {no})"

    def _compare(self, term: Term) -> str:
        first, *others = term.args
        for one, other in (*pairwise(term.args), *pairwise(reversed(term.args))):
            if one.op == "elapsed" and all(map(is_repeatable, other.walk())):
                self._durations[one] = other
        if len(others) == 1 and is_float(first) and type(whole := others[0].fixed) is int and abs(whole) < 2**53:
            return f"({self.emit(first)} {term.value[0]} {self._seen_as_float(others[0], whole)})"
        if is_lookup(term) and not self._raw:
            value, items, name = self.emit(first), self._counted(others[0], borrowed=True), self._local()
            is_long = f"{self.constant(len)}({name} := {items}) >= {indexes.LONG}"
            return f"({value} {term.value[0]} ({self.call(indexes.members, name)} if {is_long} else {name}))"
        borrowed = term.value[0] in ("==", "!=") and len(others) == 1
        pairs = (
            f"{op} {self._counted(other, borrowed=borrowed or 'in' in op)}"
            for op, other in zip(term.value, others, strict=True)
        )
        return f"({self.emit(first, borrowed=borrowed)} {' '.join(pairs)})"

    def _seen_as_float(self, term: Term, whole: int) -> str:
        """Python compares two floats several times as fast as a float and a whole number."""
        return self.emit(term) if self.traced else self.constant(float(whole))

    def _field(self, term: Term) -> str:
        return f"{self.emit(term.args[0], borrowed=True)}[{self.constant(term.value)}]"

    def _position(self, term: Term) -> str:
        exact = term.type.form in ("int", "none")
        return self.emit(term) if exact else self.call(functions.whole, self._number(term))

    def _index(self, term: Term) -> str:
        holder, key = term.args
        code = self.emit(holder, borrowed=True)
        return f"{code}[{self._position(key) if holder.type.form == 'list' else self.emit(key)}]"

    def _slice(self, term: Term) -> str:
        holder, start, stop = term.args
        return f"{self._counted(holder)}[{self._position(start)}:{self._position(stop)}]"

    def _list(self, term: Term) -> str:
        if all(item.op == "literal" for item in term.args):
            return self.constant([item.value for item in term.args])
        return f"[{', '.join(map(self.stored, term.args))}]"

    def _table(self, term: Term) -> str:
        pairs = (f"{self.constant(key)}: {self.stored(item)}" for key, item in zip(term.value, term.args, strict=True))
        return f"{{{', '.join(pairs)}}}"

    def _text(self, term: Term) -> str:
        if all(piece.op == "literal" for piece in term.args):
            return self.constant("".join(show(piece.value, limits.ITEMS_SAID) for piece in term.args))
        return f"''.join(({', '.join(map(self._shown, term.args))},))"

    def _shown(self, term: Term) -> str:
        code, bounds = self.emit(term), (str(limits.ITEMS_SAID), str(limits.VALUE_SIZE))
        if term.type.form != "text":
            return self.call(show, code, *bounds)
        if term.op == "literal":
            return code
        text = self._local()
        return f"({text} if ({text} := {code}).__class__ is {self.constant(str)} else {self.call(show, text, *bounds)})"

    def _call(self, term: Term) -> str:
        function, options = term.value
        if function.fold and term.args[0].op == "loop":
            if function.fold.lazy or self._hidden or not self.traced:
                return self._loop(term.args[0], function.fold, *map(self._counted, term.args[1:]))
            self._folded.add(term.args[0])
        arguments = [
            self.emit(argument, borrowed=True)
            if (function.looks_into and argument is term.args[0]) or argument in self._folded
            else self._counted(argument)
            for argument in term.args
        ]
        if is_near(term):
            if self._raw and term.args[0].type.form == "any":
                arguments[0] = f"[*{arguments[0]}]"
            given = dict(zip(near.ARGUMENTS, arguments, strict=True))
            return self._in_function(near.listing(self.constant, term.args[3]), **given)
        if function.draws:
            return self.call(function.run, "$agent.draw()", *arguments)
        if function.outside:
            self.calls_out = True
            return self.call(function.run, "$agent", *arguments)
        if not options and (inline := function.inline.get(len(arguments))):
            if function.looks_into and (table := term.args[0].type).form == "table" and not table.optional:
                return str(inline.format(*arguments))
            if all(argument.type.numeric for argument in term.args):
                names = [one if _NAME_OR_NUMBER.fullmatch(one) else self._local() for one in arguments]
                code = inline.format(*names, run=self.constant(function.run), sqrt=self.constant(math.sqrt))
                return _given(zip(names, arguments, strict=True), code)
        for position, option in enumerate(options, len(arguments) - len(options)):
            arguments[position] = f"{option}={arguments[position]}"
        return self.call(function.run, *arguments)

    def _define(self, term: Term) -> str:
        _, parameters, body = term.value
        if all(map(is_simple, term.args)):
            self.keepable.update(zip(parameters, list(map(self.emit, term.args)), strict=True))
            self.homes.update(zip(parameters, [self.emit(one, borrowed=True) for one in term.args], strict=True))
            return self.emit(body)
        arguments, names = list(map(self.stored, term.args)), list(map(self.fresh, parameters))
        return _given(zip(names, arguments, strict=True), self.emit(body))

    def _loop(self, term: Term, fold: Fold = LISTING, default: str = "None") -> str:
        """A call of a function made for the loop. Python's own comprehensions are slower, and can keep nothing."""
        clauses, outside = term.value, (self.looping, self._hidden)
        call, loops = self.near_call(clauses[0].items), list[tuple[Callable[[str], str], str]]()
        given = self.near_arguments(call) if call else {"items": self.items(clauses[0].items)}
        inner = (one for n, clause in enumerate(clauses) for one in clause.terms[not n :])
        with self.frame([*term.args, *inner]) as frame:
            self.looping = self._hidden = True
            for variable, items, tests in clauses:
                loop = self.enter_loop(variable, self.items(items) if loops else call or "items")
                loops.append((loop, " and ".join(map(self.emit, tests))))
            parts = [self.emit(part) if part.type.scalar else self.stored(part) for part in term.args]
            body = fold.step.format(*([f"({', '.join(parts)})"] if fold is LISTING else parts))
        self.looping, self._hidden = outside
        for level, (loop, test) in reversed(list(enumerate(loops, 1))):
            body = loop(lines(frame.forgetting(level), block(f"if {test}", body) if test else body))
        body = lines(fold.start, frame.forgetting(0), body, f"return {fold.result}")
        return self._in_function(body, **given, default=default)

    def _in_function(self, body: str, **values: str) -> str:
        """A call of a function with this body. A name that it reads is the caller's own, unless it is given a value."""
        if (key := (body, self.line, *values)) not in self._functions:  # each use of a subtree has the same loops
            compiler = self._compiler()
            code = compiler.parse(body, self.line)
            names = [name for name in values if name in code.free]
            names += [*sorted(f"${one}" for one in code.variables), *sorted(code.free - {*names})]
            self._functions[key] = compiler.function(", ".join(names), code, self.line), names
        function, names = self._functions[key]
        return self.call(function, *(values.get(name, name) for name in names))

    def items(self, term: Term) -> str:
        """Code for what a loop goes through."""
        code = self.emit(term, borrowed=True)
        return self.spend(code) if self.looping else code

    def _finite(self, code: str, kind: Type) -> str:
        if not self.looping:
            return self.call(functions.finite, code)
        # Python compares quickest with a small whole number, or with a float.
        value, bound = self._local(), 2**30 - 1 if kind.form == "int" else 9e18
        return f"({value} if {_between(-bound, value, code, bound)} else {self.call(functions.finite, value)})"

    def fresh(self, variable: Variable) -> str:
        self.keepable.pop(variable, None)
        self.homes[variable] = self._local()
        return self.homes[variable]

    def _local(self) -> str:
        self._names += 1
        return f"_x{self._names}"


def _is_costly(term: Term) -> bool:
    return term.op in _COSTLY or any(map(_is_costly, term.args))


def _given(values: Iterable[tuple[str, str]], code: str) -> str:
    """The code, after each value has been worked out into its variable."""
    return "(" + "".join(f"({name} := {value}) is ... or " for name, value in values if name != value) + f"({code}))"


def _between(low: float, variable: str, code: str, high: float) -> str:
    """A test of the code's value, which it leaves in the variable. A float on the left takes any number at once."""
    return f"{low} < ({variable} := {code}) and {high} > {variable}"
