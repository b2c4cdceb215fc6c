"""Leaving out the warnings that a designer has answered."""

from collections.abc import Iterable, Iterator

from bt.errors import Place, Problem
from bt.hints import suggest
from bt.language.definition import Definition, Node
from bt.language.document import Scalar, as_mapping, as_text
from bt.language.findings import CODES, MATCH_CODES, PROVED_CODES, Finding
from bt.language.problems import Problems

_KNOWN = CODES | PROVED_CODES | MATCH_CODES


class Silences:
    """A node has `code: reason`. The top of a file has `code name, name: reason`, or `code: reason` for all."""

    def __init__(self, definition: Definition) -> None:
        self._main, self._problems = definition.files[-1].source, Problems()
        self._nodes = definition.nodes
        self._written: list[tuple[Scalar, str, str]] = []
        for file in definition.files:
            if top := as_mapping(file.document.values.get("silence"), "'silence'", self._problems):
                for text, key in top.keys.items():
                    code, *names = text.replace(",", " ").split() or [""]
                    self._written += [(key, code, name) for name in names or [""]]
                    if not as_text(top.values[text], "the reason", self._problems).strip():
                        self._problems.add(key.place, f"say why '{text}' does not apply")
        self._at_the_top = {(code, name): key for key, code, name in self._written}
        self._on_nodes = {(key.text, node): key for node in definition.nodes for key in node.silenced}
        self._written += [(key, code, "") for (code, _), key in self._on_nodes.items()]
        self._needed: set[tuple[Scalar, str]] = set()

    def filter(self, findings: Iterable[Finding]) -> list[Problem]:
        """Those not silenced, each once. Silenced on one route to it, a warning is silenced on all."""
        shown: dict[tuple[str, Place], Problem] = {}
        silenced = set()
        for code, place, message, hint, nodes, name in findings:
            answers = [(self._on_nodes.get((code, node)), "") for node in nodes or self._holders(code, place)]
            answers += [(self._at_the_top.get((code, scope)), scope) for scope in (name, "")]
            if found := {(key, scope) for key, scope in answers if key}:
                self._needed |= found
                silenced.add((code, place))
            shown.setdefault((code, place), Problem(place, message, hint, code))
        return [problem for identity, problem in shown.items() if identity not in silenced]

    def _holders(self, code: str, place: Place) -> list[Node]:
        if not any(code == written for written, _ in self._on_nodes):
            return []
        spans = ((node, node.written) for node in self._nodes if node.written.source.name == place.file)
        return [node for node, span in spans if span.line <= place.line <= span.last_line][-1:]

    def faults(self) -> Iterator[Problem]:
        """What is wrong with the silences themselves, once `filter` has seen every warning."""
        yield from self._problems.sorted()
        wanted = ("needless-silence", "") not in self._at_the_top
        for key, code, name in self._written:
            if code not in _KNOWN:
                yield Problem(key.place, f"there is no warning '{code}'", suggest(code, _KNOWN))
            elif wanted and code in CODES and key.source is self._main and (key, name) not in self._needed:
                message = f"there is no '{code}' warning {f'about {name!r}' if name else 'here'} to silence"
                yield Problem(key.place, message, "remove it", "needless-silence")
