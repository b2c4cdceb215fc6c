"""What a kind or a modifier is handed, to say what it means."""

from abc import abstractmethod
from collections.abc import Callable
from collections.abc import Sequence as Many
from functools import cached_property
from typing import Any, TypeVar

from bt.language.declarations import Variable
from bt.language.definition import Definition, Flow, Node, Part
from bt.language.expressions.terms import Term
from bt.language.types import ANY, Type
from bt.lowering import clock
from bt.lowering.code import FAILURE, RUNNING, SUCCESS, branch, lines
from bt.lowering.emitter import Emitter
from bt.lowering.events import Gate, Remark
from bt.lowering.program import MemoryLayout, Program
from bt.lowering.shapes import (
    AboutChildren,
    Choice,
    Leaf,
    Loop,
    Parallel,
    Routine,
    Selector,
    Sequence,
    Shape,
    Slot,
    Wrapper,
)
from bt.plan import drop_answered
from bt.state.encoding import GIST_ITEMS, gist
from bt.state.tables import borrow

S = TypeVar("S", bound=Shape)


class Kind(Part):
    """What a node does."""

    @abstractmethod
    def lower(self, b: "Builder", children: list[Shape]) -> Shape: ...


class Modifier(Part):
    """Something that any node may have besides its kind."""

    flow: Flow = "transparent"

    def lower(self, b: "Builder", inner: Shape) -> Shape:
        return inner


class Builder:
    """A traced program has the same slots and decides the same, and also reports each step to its agent."""

    node: Node
    """The node being lowered."""
    spoken_below: bool
    """Whether its kind or anything inside it speaks."""
    sends = False
    """Whether anything lowered so far uses the `outbox`."""

    def __init__(self, definition: Definition, traced: bool = False) -> None:
        (self.program, self._emitter), self.traced = self._begin(definition, traced), traced
        self.constant = self.program.constant
        self.call = self._emitter.call
        self._part: Part
        self._slots: dict[str, Slot] = {}
        self._tables: dict[Variable, str] = {}
        """The variables that may hold a team's table while that is written in place, each with the table's name."""
        parts = [part for node in definition.nodes for part in node.parts]
        self.program.logs_writes = any(part.cleans_up for part in parts)
        self.program.has_own_parts = any(not sort.__module__.startswith("bt.") for sort in {*map(type, parts)})
        self.writers: set[Node] = set()
        """The nodes that hold a write which clean-up may have to yield to."""
        self._keys = {term: key for part in parts for key, term in part.terms} if traced else {}
        declared = definition.declarations
        for position, variable in enumerate(declared.living_in("inputs").values()):
            self._emitter.homes[variable] = f"$v{position}"
            self._emitter.sharing.variables.add(variable)
        for home, slots in (("blackboard", self.program.blackboard), ("team", self.program.team)):
            for name, variable in declared.living_in(home).items():  # type: ignore[arg-type]
                slots[name] = Slot(len(self.program.kept), True, None, name, variable.value)
                self.program.kept.append(slots[name])
                self._emitter.homes[variable] = f"{slots[name]}"
                if home == "team" and variable.type.form not in ("table", "any"):
                    self._emitter.sharing.variables.add(variable)
                elif home == "team" and not self._emitter.traced:
                    self.program.edited_in_place.add(slots[name])
                    self._borrow(variable, name)
        if traced or self.program.has_own_parts:
            self.program.written.update(self.program.team.values())
        self.drop_answered_cancellations()

    def _begin(self, definition: Definition, traced: bool) -> tuple[Program, Emitter]:
        program = Program(definition, traced)
        return program, Emitter(program.compiler, self._context, traced)

    def _borrow(self, variable: Variable, table: str) -> None:
        self._tables[variable], home = table, self._emitter.homes[variable]
        self._emitter.keepable[variable] = f"$agent.team.values.keep({self.constant(table)}, {home})"

    def _context(self, word: str, duration: str | None) -> str:
        if word != "elapsed":
            return f"{self.slot(word)}"
        return self.elapsed if duration is None else self.since(self.started, duration)

    # For `bt.lowering.walk`

    def house(self, variables: Many[Variable]) -> None:
        for variable in variables:
            self._emitter.homes[variable] = str(self.slot(f"variable {variable.name}", type=variable.type))
        for variable, term in self._part.bindings.items():
            if term.op == "name" and term.value in self._tables:
                self._borrow(variable, self._tables[term.value])
            else:
                self._emitter.sharing.variables.add(variable)

    def finish(self) -> None:
        read = (self.program.team[one.name] for one in self._emitter.named if one.home == "team")
        self.program.used = self.program.written.union(read)
        self.program.edited_in_place &= self.program.used
        self.program.calls_out = self._emitter.calls_out
        if self.program.calls_out:
            self.lapse_claims()
        if self._emitter.spends:
            self.at_start("$agent.steps = 0")

    def keeping_tables(self, shape: Shape, node: Node) -> Shape:
        """A node that goes on running keeps the team's tables that it has borrowed. Any other lets them go."""
        homes, keep = self._emitter.homes, self._emitter.keepable
        borrowed = [variable for part in node.parts for variable in part.bindings if variable in self._tables]
        after = lines(*(f"{homes[one]} = {keep[one]} if r == {RUNNING} else 0" for one in borrowed))
        return self.wrap(shape, after=after) if after else shape

    def outermost(self, shape: Shape, node: Node) -> Shape:
        if self.traced:
            at = self.constant(node)
            shape = self.wrap(
                shape,
                enter=f"$agent.visit({at}, True)",
                refresh=f"$agent.visit({at}, False)",
                after="$agent.leave(r)",
                halted=f"$agent.halted({at})",
            )
        elif shape.node:  # a kind that is just its child still shows in py_trees' displays
            shape = self.wrap(shape)
        return shape

    def turn_to(self, node: Node, part: Part) -> None:
        self.node, self._part, self._slots = node, part, {}
        main = self.program.definition.files[-1].source
        if (key := node.written.keys[part.key]).source is main:
            self._emitter.line = key.line
        else:
            self._emitter.line = next((one.written.line for one in node.path[::-1] if one.written.source is main), 1)

    def timed(self, shape: Shape) -> Shape:
        if "started" not in self._slots:
            return shape
        start = f"{self._slots['started']} = $now"
        if (
            isinstance(shape, Leaf)
            and not shape.test
            and shape is self.program.shapes[-1]
            and isinstance(self._part, Kind)
        ):
            shape.start = lines(start, shape.start)
            return shape
        return self.wrap(shape, enter=start)

    # State

    def slot(self, name: str, start: Any = 0, *, kept: bool = False, **details: Any) -> Slot:
        """This part's slot of that name, which must hold plain data. A `kept` one survives leaving the branch."""
        if name not in self._slots:
            slots = self.program.kept if kept else self.program.progress
            self._slots[name] = Slot(len(slots), kept, self.node, f"{self._part.key} {name}", start, **details)
            slots.append(self._slots[name])
        return self._slots[name]

    def child_slot(self, about: AboutChildren, start: Any = 0, *, child: str = "", **details: Any) -> Slot:
        """A slot whose value follows the node's children when an edit moves them."""
        stem = f"{self._part.key} {about} of "
        return self.slot(f"{about} of {child or self.node.child_keys}", start, about=about, stem=stem, **details)

    def marks(self) -> list[Slot]:
        """A slot for each child's status, for `parallel`."""
        return [self.child_slot("status", RUNNING, child=key) for key in self.node.child_keys]

    def forget_place(self) -> str:
        """Code after which this node starts at its beginning, even if it would go on where it was halted."""
        return lines(*(f"{one} = {one.start}" for one in self.program.kept if one.bookmark and one.node is self.node))

    def slots_below(self, node: Node, holding: object) -> list[Slot]:
        """The slots that hold that type, of the node and of those inside it."""
        slots = (*self.program.progress, *self.program.kept)
        return [slot for slot in slots if slot.holds is holding and slot.node and node in slot.node.path]

    @property
    def memory(self) -> MemoryLayout:
        program = self.program
        program.written.update(program.team.values())
        return MemoryLayout(program.definition.declarations, program.blackboard, program.team, program.edited_in_place)

    @property
    def shape_of(self) -> Callable[[Node], Shape]:
        """Gives a node's outermost shape, once it has been lowered."""
        return self.program.outermost.__getitem__

    def at_start(self, statement: str) -> None:
        """Run this before the root in each tick: once, however many nodes ask for it."""
        self.program.prologue[statement] = None

    def at_end(self, statement: str) -> None:
        """Likewise, after each tick that has ended without an error."""
        self.program.epilogue[statement] = None

    def outbox(self) -> str:
        """Code for the tick's messages. They wait there until it has ended well, so an error takes them back."""
        self.sends = True
        self.at_start("$outbox = []")
        self.at_end("if $outbox: $agent.team.mailboxes.deliver($outbox)")
        return "$outbox"

    def temporary(self, name: str) -> str:
        """A variable that lasts from a wrapper's `before` to its `after`."""
        self.program.temporaries.add(name := f"t{len(self.node.path)}_{self.node.parts.index(self._part)}_{name}")
        return f"${name}"

    @cached_property
    def inputs(self) -> str:
        """Code for a table of the tick's inputs."""
        declared = self.program.definition.declarations.living_in("inputs")
        return f"{{{', '.join(f'{self.constant(name)}: {self.home(one)}' for name, one in declared.items())}}}"

    def home(self, variable: Variable) -> str:
        """Code for where the variable is kept, to read it or to write it."""
        if variable.home == "team":
            self.program.written.add(self.program.team[variable.name])
        return self._emitter.homes[variable]

    # Time, and work that has finished

    def since(self, start: object, duration: object, now: str = "$now") -> str:
        """Code for the time since `start`, to compare with the duration."""
        return clock.since(self.constant, start, duration, now)

    @property
    def started(self) -> Slot:
        """Holds the time at which this part started."""
        return self.slot("started")

    @property
    def elapsed(self) -> str:
        return f"($now - {self.started})"

    def drop_answered_cancellations(self) -> None:
        """A tick may start with cancellations left by a reload or a restore."""
        self.at_start(f"if $results and $cancelled: {self.call(drop_answered, '$cancelled', '$results')}")

    def lapse_claims(self) -> None:
        """A tick that may ask about claims first frees the places whose time is up."""
        table = "$agent.team.claim_table"
        self.at_start(f"if $now >= {table}.next_lapse: {table}.lapse($now, {self.constant(clock.is_over)})")

    def answered(self, shape: Shape) -> str:
        """A test that the game has just answered something that runs in the shape."""
        tests = (f"{leaf.running} and ({leaf.answered})" for leaf in shape.lasting_leaves())
        return f"($results and ({' or '.join(tests) or False}))"

    def ended(self, shape: Shape, deadline: str) -> str:
        """A test that something that runs in the shape may have ended by the deadline."""
        tests = (f"{leaf.running} and ({leaf.ended(deadline)})" for leaf in shape.lasting_leaves())
        return f"({' or '.join(tests) or False})"

    # Expressions, and what the record is told

    def value(self, term: Term, key: str = "") -> str:
        """Code for an expression whose value is stored or passed on."""
        return self._reading(term, key, self._emitter.stored(term), False)

    def test(self, term: Term, key: str = "") -> str:
        return self._reading(term, key, self._emitter.emit(term, borrowed=True), True)

    def items(self, term: Term) -> str:
        """Code for a list or table that is only gone through, and not kept."""
        return self._reading(term, "", self._emitter.emit(term, borrowed=True), False)

    def each(self, item: Variable, items: str | Term, terms: Many[Term], body: Callable[[str], str]) -> str:
        """Code for a loop over a list or a `near_call`. Given code for the item, `body` makes that of the terms.

        What these have in common is worked out once an item, and what does not depend on it once in all.
        """
        emitter, home = self._emitter, self.home(item)
        given = {} if isinstance(items, str) else emitter.near_arguments(items)
        outside, emitter.looping = emitter.looping, True
        with emitter.frame([*terms]) as frame:
            loop = emitter.enter_loop(item, items)
            code = body(emitter.homes[item])
        emitter.looping, emitter.homes[item] = outside, home
        arguments = (f"{name} = {value}" for name, value in given.items())
        return lines(*arguments, frame.forgetting(0), loop(lines(frame.forgetting(1), code)))

    def near_call(self, items: Term) -> Term | None:
        """What to give `each`, if it can go through these items without their list."""
        return None if self.traced else self._emitter.near_call(items)

    def _reading(self, term: Term, key: str, code: str, is_test: bool) -> str:
        if not self.traced:
            return code
        key = key or self._keys[term]
        return f"$agent.end($agent.begin({self.constant(key)}, {self.constant(term)}, {is_test}), {code})"

    def ask_often(self, question: Callable[..., Any], key: str, limit: str) -> str:
        """Code that puts a question about a claim to the world outside the tree, for each item of a list."""
        self._emitter.calls_out = True
        return f"$agent.ask_often({self.constant(question)}, {key}, {limit})"

    def unseen(self, term: Term) -> str:
        """Code for an expression that the record is not told of."""
        return self._emitter.unseen(term)

    def function(self, parameter: Variable, term: Term) -> str:
        """Code for a function of one variable, which the record is not told of."""
        return self._emitter.unseen(term, parameter)

    def spend(self, items: str, cost: int = 1) -> str:
        """Code for the items, which counts a loop over them against the tick's limit."""
        return self._emitter.spend(items, cost)

    @property
    def looping(self) -> bool:
        """Whether this node may run many times in a tick."""
        return self._emitter.looping

    @looping.setter
    def looping(self, looping: bool) -> None:
        self._emitter.looping = looping

    def is_edited_in_place(self, variable: Variable) -> bool:
        """Whether an entry may be written by putting a `Pending` in its place."""
        return self.program.team.get(variable.name) in self.program.edited_in_place and variable.home == "team"

    def log_write(self, variable: Variable, key: str = "") -> str:
        """A statement for after a write to memory, or to one entry of it, so that clean-up can yield to it."""
        if variable.home == "let" or not self.program.logs_writes:
            return ""
        self.writers.add(self.node)
        return f"$agent.writes.append(({self.constant(self.node)}, ({self.constant(variable.name)}, {key})))"

    def decide(self, *values: str) -> str:
        """A statement that adds to the tick's digest. The values are small plain data that will not change."""
        if not values:
            return ""
        self.program.decides = True
        self.program.decides_often |= self.looping
        return f"$decided += ({', '.join(values)},)"

    def gist(self, value: str, kind: Type = ANY) -> str:
        """Code for as much of a variable's value as `decide` should be given."""
        fields = kind.fields if not kind.key or kind.key.form == "text" else None  # other keys are not among them
        if fields and len(fields) <= GIST_ITEMS and all(field.scalar for field in fields.values()):
            return f"({value} and (*{value}.values(),))"
        if kind.is_texts:
            return f"(len({value}) if len({value}) > {GIST_ITEMS} else (*{value},))"
        return value if kind.scalar else self.call(gist, value)

    def if_traced(self, statement: str) -> str:
        """A statement that only the record has use for."""
        return statement if self.traced else ""

    def note(self, event: Callable[..., object], *arguments: object) -> str:
        """A statement that gives the record `event(*arguments)`; nothing in a program that is not traced."""
        return f"$agent.note({self.call(event, *map(str, arguments))})" if self.traced else ""

    def remark(self, words: Callable[..., str], *arguments: object) -> str:
        return self.note(Remark, self.call(words, *map(str, arguments))) if self.traced else ""

    def gate(self, test: str, words: Callable[..., str], *arguments: object) -> str:
        """The test, which the record explains with `words(passed, *arguments)`."""
        if not self.traced:
            return f"({test})"
        key = self._part.key

        def explained(passed: object, *values: Any) -> Gate:
            return Gate(key, bool(passed), words(bool(passed), *values))

        return f"$agent.gate({self.call(explained, f'({test})', *map(str, arguments))})"

    # Shapes

    def leaf(self, start: str, resume: str = "", halt: str = "", running: Slot | None = None, **tests: Any) -> Leaf:
        """See `Leaf` for the hooks and tests."""
        return self._add(Leaf(before=self._footprint, start=start, resume=resume, halt=halt, running=running, **tests))

    def check(self, test: str) -> Leaf:
        if self.node.name:  # it may be what the agent is said to be doing
            return self._add(Leaf(start=branch(test, lines(self._footprint, f"r = {SUCCESS}"), f"r = {FAILURE}")))
        return self._add(Leaf(start=f"r = {SUCCESS} if {test} else {FAILURE}", test=test))

    @property
    def _footprint(self) -> str:
        """Tells the digest which leaf ran. The tick's status is added to this."""
        return f"$trail += {3 * self.node.index}"

    def wrap(self, child: Shape, hold: Slot | None = None, *, prolongs: bool = False, **hooks: str) -> Wrapper:
        """See `Wrapper` for the hooks. One that `prolongs` may go on running after its child has finished."""
        running = hold if prolongs or (hold and child.running) else child.running
        return self._add(Wrapper(child=child, hold=hold, running=running, **hooks))  # type: ignore[arg-type]

    def bind(self, child: Shape) -> Wrapper:
        """Sets the part's `bindings` on entry. A team's table is only borrowed; see `keeping_tables`."""
        values = {
            self.home(variable): self.call(borrow, self.items(term)) if variable in self._tables else self.value(term)
            for variable, term in self._part.bindings.items()
        }
        return self.wrap(child, enter=lines(*(f"{home} = {value}" for home, value in values.items())))

    def loop(self, child: Shape, more: str, advance: str) -> Loop:
        return self._add(Loop(child=child, more=more, advance=advance, running=child.running))

    def routine(self, shape: Shape, before: str, after: str) -> str:
        """A statement that runs the shape. See `Routine`."""
        self.program.routines.append(routine := Routine(shape, before, after))
        return f"{self.constant(routine)}.function($agent, $s, $m, $issued, $cancelled)"

    def selector(self, children: Many[Shape], *, memory: bool) -> Selector:
        return self._add(Selector(children=children, memory=memory, running=self.position(children)))

    def sequence(self, children: Many[Shape], *, memory: bool) -> Sequence:
        return self._add(Sequence(children=children, memory=memory, running=self.position(children)))

    def choice(self, children: Many[Shape], order: str) -> Choice:
        return self._add(Choice(children=children, order=order, running=self.position(children)))

    def ranking(self, children: Many[Shape]) -> Slot:
        """A slot for the children's positions in the order to try them, for `ranked_choice`."""
        ranking = self.child_slot("order", [*range(1, len(children) + 1)])
        self.position(children)  # recordings expect this slot next
        return ranking

    def ranked_choice(self, children: Many[Shape], enter: str) -> Wrapper:
        """A choice that resumes at its running child. `enter` fills the `ranking`."""
        ranking, position = self.ranking(children), self.position(children)
        rest = f"{ranking}[{ranking}.index({position}):] if {position} else {ranking}" if position else ranking
        return self.wrap(self.choice(children, f"order = {rest}"), enter=enter)

    def parallel(self, children: Many[Shape], marks: Many[Slot], verdict: str) -> Parallel:
        return self._add(Parallel(children=children, marks=marks, verdict=verdict, running=self.position(children)))

    def position(self, children: Many[Shape]) -> Slot | None:
        """The `running` slot of this part's composite. A part may have only one."""
        return self.slot("position") if any(child.running for child in children) else None

    def _add(self, shape: S) -> S:
        shape.name, shape.line = self.node.line(self._part.key), self._emitter.line
        self.program.shapes.append(shape)
        return shape
