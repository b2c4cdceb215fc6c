"""Fingerprints, which tell whether a node of an edited tree is one that an agent has state for."""

import re
from collections import Counter

from msgspec import Struct

from bt.language.declarations import Variable
from bt.language.definition import Definition, Node
from bt.language.document import plain
from bt.language.expressions.terms import Term
from bt.text import fingerprint

_TOKEN = re.compile(r"""(['"])((?:\\.|(?!\1).)*)\1|(\w+|\S)""", re.DOTALL)


class Identity(Struct):
    named: bool
    does: str
    """Of its kind's line and the names of its arguments."""
    marks: list[str]
    """Fingerprints that no sibling shares, the surest first. A node that has one of them is this node."""
    work: str
    """Of what it and all inside it do, whatever their conditions."""
    own: str
    """Of the keys and values that give its own slots their meaning."""
    branch: str
    """Of all of the nearest named branch that holds it."""
    types: str
    """Of its variables' types."""


def identify(definition: Definition) -> dict[Node, Identity]:
    nodes = definition.nodes
    written: dict[Node, str] = {}
    whole: dict[Node, str] = {}
    work: dict[Node, str] = {}
    own: dict[Node, str] = {}
    names: dict[Node, list[str]] = {}
    for node in reversed(nodes):
        settings, defaults, children = _settings(node), _defaults(node), node.below
        written[node] = fingerprint(
            node.name, settings, [written[one] for one in (node.attached if node.subtree else children)]
        )
        whole[node] = fingerprint(settings, defaults, [whole[one] for one in children])
        own[node] = fingerprint(
            {key: value for key, value in settings.items() if _edits(node, key) != "live"}, defaults
        )
        work[node] = fingerprint(own[node], [work[one] for one in children])
        names[node] = [node.name] if node.name else sorted(name for one in children for name in names[one])

    marks: dict[Node, list[str]] = {nodes[0]: []}
    for node in nodes:
        marks |= _marks(node.below, written, work, names)
    sources = _Sources(definition)
    return {
        node: Identity(
            bool(node.name),
            fingerprint(node.line(node.kind.key), sorted(key for key, _ in node.kind.terms)),
            marks[node],
            work[node],
            fingerprint(own[node], sources.fixed_by(node)),
            whole[next((one for one in reversed(node.path) if one.name), nodes[0])],
            fingerprint([one.type.structure for part in node.parts for one in part.variables]),
        )
        for node in nodes
    }


def _marks(
    siblings: list[Node], written: dict[Node, str], work: dict[Node, str], names: dict[Node, list[str]]
) -> dict[Node, list[str]]:
    labels = {node: node.name or "".join(node.label.split()) for node in siblings}
    copies, seen, twins = Counter(written[node] for node in siblings), Counter[str](), Counter[str]()
    for node in siblings:
        twins[labels[node]] += int(written[node], 16)
    marks = {}
    for node in siblings:
        seen[text := written[node]] += 1
        marks[node] = [
            fingerprint(text, seen[text], copies[text]),  # once a copy comes or goes, nobody can say which
            fingerprint(node.name, work[node]),
            *([fingerprint(node.kind.key, names[node])] if names[node] and not node.name else []),
            # However it was edited, it is the one left over if all others of its label are as they were.
            fingerprint(node.name, labels[node], twins[labels[node]] - int(text, 16)),
        ]
    holders = Counter(mark for node in siblings for mark in marks[node])
    return {node: [mark for mark in marks[node] if holders[mark] == 1] for node in siblings}


class _Sources:
    """Fingerprints of expressions with all that they are made from: defines, constants, arguments and `let`."""

    def __init__(self, definition: Definition) -> None:
        constants = definition.declarations.living_in("constants").values()
        self._values: dict[Variable, str] = {one: fingerprint(repr(one.value)) for one in constants}
        for node in definition.nodes:
            for part in node.parts:
                for variable, term in part.bindings.items():
                    self._values[variable] = self._of(term)

    def fixed_by(self, node: Node) -> dict[str, str]:
        """What a running node has told the game or its team, or is looping over. Conditions are read afresh."""
        terms = () if node.subtree else (pair for part in node.parts for pair in part.terms)
        return {key: self._of(term) for key, term in terms if key.startswith("with ") or _edits(node, key) == "fixed"}

    def _of(self, term: Term) -> str:
        return fingerprint([(one.op, len(one.args), self._detail(one)) for one in term.walk() if one.op != "fit"])

    def _detail(self, term: Term) -> object:
        if term.op == "name":
            return self._values.get(term.value, term.value.name)
        if term.op == "call":
            return term.value.function.name, term.value.options
        return repr(term.value) if term.op in ("literal", "field", "compare", "table") else None


def _edits(node: Node, key: str) -> str:
    field = node.owner(key).fields.get(key)
    return field.edits if field else "restart"


def _settings(node: Node) -> dict[str, object]:
    holds = {key: field.holds for part in node.parts for key, field in part.fields.items()}
    settings: dict[str, object] = {}
    for key, item in node.written.values.items():
        if _edits(node, key) == "ignored":
            continue
        if holds[key] in ("node", "nodes"):
            settings[key] = None
        else:
            value = plain(item) if holds[key] == "text" else _tidied(plain(item))
            settings[key] = list(value.items()) if _edits(node, key) == "ordered" and isinstance(value, dict) else value
    return settings


def _defaults(node: Node) -> dict[str, object]:
    """Those of its subtree's defaults that this call takes."""
    given = plain(node.written.values["with"]) if node.subtree and "with" in node.written.values else {}
    defaults = node.subtree.defaults.items() if node.subtree else ()
    return {name: _tidied(one.text) for name, one in defaults if not (isinstance(given, dict) and name in given)}


def _tidied(value: object) -> object:
    """Expressions without the spacing and the choice of quotes, which mean nothing. Texts stay as they are."""
    if isinstance(value, dict):
        return {_tidied(key): _tidied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    return " ".join(word or repr(text) for _, text, word in _TOKEN.findall(str(value)))
