"""Reading one node: what a kind or a modifier is handed, to take its fields from."""

import re
from collections.abc import Collection
from collections.abc import Mapping as Table
from dataclasses import dataclass, field

from msgspec.structs import replace

from bt.errors import Place
from bt.hints import nearest, suggest
from bt.language.declarations import Home, Variable
from bt.language.definition import Field, Node, Part
from bt.language.document import (
    Item,
    Items,
    Mapping,
    Scalar,
    Wording,
    as_items,
    as_mapping,
    as_text,
    colon_hint,
    describe,
    is_empty,
)
from bt.language.expressions.checker import Checker, check, fit
from bt.language.expressions.durations import check_duration
from bt.language.expressions.scope import Scope
from bt.language.expressions.syntax import wording_of
from bt.language.expressions.template import check_template
from bt.language.expressions.terms import Term
from bt.language.files import check_name
from bt.language.joined import warn_of_joined_keys
from bt.language.slips import key_hint
from bt.language.subtrees import Subtrees
from bt.language.types import ANY, BOOL, LIST, Type
from bt.language.vocabulary import Vocabulary
from bt.text import exact, listing, show

_ONE_KIND = "a node needs one kind, such as 'command:', 'sequence:' or 'selector:'"
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass
class Reading:
    """What all the nodes of one tree share while they are read."""

    vocabulary: Vocabulary
    subtrees: Subtrees
    nodes: list[Node] = field(default_factory=list)
    expanding: bool = True
    """False for subtrees that nothing uses, which are checked but not expanded."""


class _Unreadable(Part):
    fields = {"?": Field("text", "Stands for a kind that could not be read.")}

    def read(self, node: "NodeReader") -> None:
        # Its children may have mistakes of their own.
        for key, value in node.values.items():
            if key != "then" and isinstance(value, Items) and all(isinstance(one, Mapping) for one in value.items):
                node.children(key)


def read_node(item: Item, parent: Node | None, scope: Scope, reading: Reading) -> Node:
    problems = scope.context.problems
    if not isinstance(item, Mapping):
        hint = "to run several in turn, put them under 'sequence:'" if isinstance(item, Items) else colon_hint(item)
        if isinstance(item, Scalar) and re.search(r"\s-\s", item.text) and item.last_line > item.line:
            hint = "the next line is indented too far, so YAML joined it to this one"
        problems.garbled(item.place, f"a node must be a mapping, such as 'wait: 1', not {describe(item)}", hint)
        item = Mapping(item.source, item.line, item.column, item.line, {}, {})
    node = Node(item, parent, len(reading.nodes))
    reading.nodes.append(node)
    NodeReader(node, scope, reading).read()
    return node


class NodeReader:
    """Each method reports what is wrong and returns something harmless, so that reading goes on."""

    def __init__(self, node: Node, scope: Scope, reading: Reading) -> None:
        self.node, self.scope, self.reading = node, scope, reading
        self.values: Table[str, Item] = node.written.values
        self.problems, self.declarations = scope.context.problems, scope.context.declarations
        self._part: Part
        self._to_attach: list[tuple[Part, Item, Scope]] = []

    def read(self) -> None:
        node, vocabulary = self.node, self.reading.vocabulary
        node.modifiers = [part() for key, part in vocabulary.modifiers.items() if key in self.values]
        kinds = [key for key in self.values if key in vocabulary.kinds]
        node.kind = vocabulary.kinds[kinds[0]]() if kinds else _Unreadable()
        # A game's own part may have had a key before the language did.
        taken = {key for part in node.parts for key in part.fields if part is node.kind or key != part.key}
        node.modifiers = [part for part in node.modifiers if part.key not in taken & vocabulary.added_keys]
        self._check_keys(kinds)
        late = [part for part in node.modifiers if part.sees_working_values]
        for self._part in [*(part for part in node.modifiers if part not in late), *late, node.kind]:
            self._part.read(self)
        for part, item, scope in self._to_attach:
            node.attached.append(attached := read_node(item, node, scope, self.reading))
            attached.held_by = part
        for key, value in self.values.items():
            if isinstance(value, Scalar) and (one := node.owner(key).fields.get(key)) and one.holds == "text":
                warn_of_joined_keys(key, value, self.scope, vocabulary)

    def on_behalf_of(self, part: Part) -> "NodeReader":
        """A reader for a modifier that has waited to see what the kind declares."""
        reader = NodeReader(self.node, self.scope, self.reading)
        reader._part = part
        return reader

    def _check_keys(self, kinds: list[str]) -> None:
        written, vocabulary = self.node.written, self.reading.vocabulary
        own = {key: one for part in self.node.parts for key, one in part.fields.items()}
        strangers = [key for key in self.values if key not in own and key not in kinds]
        for key in kinds[1:]:
            hint = "start a new list entry with '- ', or put both under 'sequence:'"
            self.problems.add(
                written.keys[key].place, f"a node has one kind, but this has '{kinds[0]}' and '{key}'", hint
            )
        for key in strangers:
            place, owners = written.keys[key].place, vocabulary.owners.get(key)
            if written.flow and is_empty(self.values[key]):
                self._split_at_comma(written.keys[key])
            elif not owners:
                candidates = [*own, *vocabulary.modifiers] if kinds else list(vocabulary.owners)
                close = nearest(key, candidates) or nearest(key, vocabulary.owners)
                guess = suggest(key, close) or ("docs/nodes.md lists the keys" if kinds else _ONE_KIND)
                hint = key_hint(key) or guess
                self.problems.add(place, f"unknown key '{key}'", hint)
            elif kinds:
                hint = f"it goes with {listing((repr(owner) for owner in owners), 'or')}"
                self.problems.add(place, f"'{key}' has no meaning on a '{kinds[0]}' node", hint)
        if not kinds and all(key in vocabulary.owners for key in strangers):
            hint = _ONE_KIND
            if "then" in self.values and (gates := self.node.having("gate")):
                hint = f"put the keys under 'then' beside '{gates[0].key}'"
            self.problems.add(written.place, "this node has no kind, so it does nothing", hint)
        for key in (key for key, one in own.items() if one.required and key not in self.values):
            if not nearest(key, strangers):
                self.problems.add(written.place, f"this node needs '{key}'", own[key].doc)

    def _split_at_comma(self, key: Scalar) -> None:
        hint = colon_hint(key) or "inside { }, put a value that holds a comma in quotes, or write one key a line"
        self.problems.garbled(key.place, f"YAML reads '{key.text}' as a key without a value", hint)

    def place(self, key: str) -> Place:
        return self.values[key].place

    def problem(self, key: str, message: str, hint: str = "") -> None:
        self.problems.add(self.place(key), message, hint)

    def warn(self, code: str, item: Item, message: str, hint: str) -> None:
        self.problems.warn(code, item.place, message, hint)

    def require_parent(self, kind: str) -> None:
        parent, key = self.node.parent, self._part.key
        if not parent or parent.kind.key not in (kind, _Unreadable.key):
            self.problems.add(self.node.written.keys[key].place, f"'{key}' has a meaning only on a child of '{kind}'")

    def text(self, key: str) -> str:
        return as_text(self.values[key], f"'{key}'", self.problems).strip()

    def word(self, key: str, default: str = "") -> str:
        """One of the field's `words`."""
        if key not in self.values:
            return default
        word, words = self.text(key), self._part.fields[key].words
        if word not in words:
            self.problem(key, f"'{key}' cannot be '{word}'", suggest(word, words))
        return word

    def flag(self, key: str, default: bool = False) -> bool:
        word = self.text(key).lower() if key in self.values else show(default)
        if word not in _FLAGS:
            self.problem(key, f"'{key}' must be true or false", suggest(word, ("true", "false")))
        return _FLAGS.get(word, default)

    def added_flag(self, key: str) -> bool:
        """A flag that a game's own modifier may have had as its key first."""
        return self.node.owner(key) is self._part and self.flag(key)

    def value(self, item: Item, label: str, wanted: Type = ANY) -> Term:
        """Any item as an expression of this part."""
        term = check(self.wording(item), self.scope, wanted)
        return self.keep(label, fit(term, wanted, self.scope, f"'{label.split(' ', 1)[-1]}'"))

    def wording(self, item: Item) -> Wording:
        if isinstance(item, Scalar) and not item.style and item.last_line > item.line:
            for number in range(item.line + 1, item.last_line + 1):
                if re.match(r"\s*-\s+[\w ]+$", item.source.lines[number - 1]):
                    hint = "line it up with the entry above; to subtract, end the line above with '-'"
                    message = "this list entry is indented too far, so YAML joins it to the line above"
                    self.problems.add(item.source.place(number), message, hint)
        return wording_of(item, self.problems)

    def keep(self, label: str, term: Term) -> Term:
        self._part.terms.append((label, term))
        self._part.draws |= term.draws
        return term

    def expression(self, key: str, wanted: Type = ANY) -> Term:
        return self.value(self.values[key], key, wanted)

    def number(self, key: str, low: float | None = None, high: float | None = None, *, whole: bool = False) -> Term:
        """A number within bounds: checked now if it is fixed, and otherwise when ticking."""
        wanted = Type("int" if whole else "number", low=low, high=high)
        term = self.expression(key, wanted)
        inner = term.args[0] if term.op == "fit" else term
        fixed = inner.value.value if inner.op == "name" and inner.value.home == "constants" else inner.value
        if inner.op not in ("literal", "name") or not isinstance(fixed, int | float):
            return term
        if (
            (low is not None and fixed < low)
            or (high is not None and fixed > high)
            or (whole and fixed % 1 and inner.op == "name")
        ):
            self.problem(key, f"'{key}' must be {wanted}, but is {exact(fixed)}")
        self._part.terms[-1] = key, inner
        return inner

    def duration(self, key: str) -> Term:
        """If it `draws`, as a range does, it is to be worked out once and kept."""
        self._part.durations.add(key)
        return self.keep(key, check_duration(self.wording(self.values[key]), self.scope, f"'{key}'"))

    def condition(self, key: str, *, awaiting: bool = False) -> Term:
        checker = Checker(self.wording(self.values[key]), replace(self.scope, awaiting=awaiting))
        term = checker.whole(BOOL)
        if term.op == "list":
            self.problem(key, f"'{key}' takes one condition, not a list", "join them with 'and' or 'or'")
        self._part.conditions[key] = checker.require_condition(term)
        return self.keep(key, self._part.conditions[key])

    def template(self, key: str) -> Term:
        return self.keep(key, check_template(self.values[key], f"'{key}'", self.scope))

    def entries(self, key: str) -> list[tuple[Scalar, Item]]:
        """The `name: value` pairs under a key."""
        mapping = as_mapping(self.values.get(key), f"'{key}'", self.problems)
        if mapping is None:
            return []
        for name, value in mapping.values.items():
            if mapping.flow and is_empty(value):
                self._split_at_comma(mapping.keys[name])
        return [(mapping.keys[name], value) for name, value in mapping.values.items()]

    def arguments(
        self, owner: str, parameters: Table[str, Type] | None, optional: Collection[str] = ()
    ) -> dict[str, Term]:
        """What `with` gives, checked against the parameters if they are known."""
        given = {}
        for key, value in self.entries("with"):
            if parameters is not None and key.text not in parameters:
                self.problems.add(key.place, f"{owner} has no argument '{key.text}'", suggest(key.text, parameters))
            given[key.text] = self.value(value, f"with {key.text}", (parameters or {}).get(key.text, ANY))
        strangers = [name for name in given if name not in (parameters or ())]
        for name in parameters or ():
            if name not in given and name not in optional and not nearest(name, strangers):
                self.problem(self._part.key, f"{owner} is missing its argument '{name}'", f"add  with: {{{name}: ...}}")
        return given

    def declare(self, name: str, place: Place, kind: Type, home: Home = "node") -> Variable:
        """A variable visible from here on, inside this node."""
        name = check_name(name, place, self.problems)
        other = self.declarations.variables.get(name) or self.declarations.defines.get(name)
        if other and not other.offered:
            at = other.place if isinstance(other, Variable) else other.key.place
            self.problems.add(place, f"'{name}' is already declared, at {at}", "choose another name")
        variable = Variable(name, home, kind, place)
        self.scope = self.scope.adding(self.own(variable))
        return variable

    def own(self, variable: Variable) -> Variable:
        self._part.variables.append(variable)
        return variable

    def loop(self, key: str) -> tuple[Variable, Term]:
        """`x in items`. The variable is visible from here on."""
        whole = self.wording(self.values[key])
        found = re.fullmatch(r"(\S+) +in +(.*)", whole.text)
        if not found:
            self.problem(key, f"'{key}' takes a name and a list", f"write  {key}: site in oil")
            return Variable("?", "node", ANY, self.place(key)), Term("literal", ANY, whole, 0, 0)
        checker = Checker(whole._replace(text=found[2], offset=found.start(2)), self.scope)
        items = self.keep(key, checker.require_items(checker.whole(LIST)))
        return self.declare(found[1], self.place(key), items.type.element), items

    def child(self, key: str) -> None:
        if key in self.values:
            self.adopt(self.values[key], self.scope)

    def attach(self, key: str) -> None:
        """A modifier's node. It is read last, and sees only the names that are visible now."""
        self._to_attach.append((self._part, self.values[key], self.scope))

    def children(self, key: str) -> None:
        items = as_items(self.values[key], f"'{key}'", self.problems)
        if not items and isinstance(self.values[key], Items):
            self.problem(key, f"'{key}' is empty", "give it at least one node")
        for item in items:
            self.adopt(item, self.scope)

    def adopt(self, item: Item, scope: Scope) -> None:
        self.node.children.append(read_node(item, self.node, scope, self.reading))
