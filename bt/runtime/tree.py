"""Loading trees, and making their agents."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from bt.errors import Error, Place, Problem, SaveError, TreeError
from bt.language.definition import Definition, Part
from bt.language.expressions.functions import ADDED_LATER
from bt.language.files import open_from_disk
from bt.language.loader import define
from bt.language.source import Source, locate, read_source
from bt.language.values import convert
from bt.language.vocabulary import Vocabulary
from bt.lowering.analysis import Analysis
from bt.lowering.syntax import collector_paused
from bt.migrations.saves import upgrade_agent
from bt.runtime.agent import Agent, agent_class
from bt.runtime.compiled import CompiledTree
from bt.runtime.registry import vocabulary
from bt.runtime.saving import SavedAgent
from bt.state.saves import unseal
from bt.state.team import AgentId, Team


class Bundle(Struct, omit_defaults=True):
    """A tree's files and constants as plain data, to load it where the files are not."""

    main: str
    texts: dict[str, str]
    links: dict[str, dict[str, str]]
    constants: dict[str, Any]
    replaced: list[str] = []
    """The built-in functions in whose place the game had its own."""

    @classmethod
    def of(cls, definition: Definition) -> "Bundle":
        sources = [file.source for file in definition.files]
        texts, links = {one.name: one.text for one in sources}, {one.name: one.links for one in sources}
        terms = (term for node in definition.nodes for part in node.parts for _, term in part.terms)
        called = (one.value.function for term in terms for one in term.walk() if one.op == "call")
        replaced = sorted({function.name for function in called if function.outside} & ADDED_LATER)
        return cls(sources[-1].name, texts, links, dict(definition.overrides), replaced)

    def definition(self, words: Vocabulary | None = None, *, trusting: bool = True) -> Definition:
        """By default, the game's own actions and functions need not be registered."""
        sources = {name: Source(name, text) for name, text in self.texts.items()}

        def opener(asker: Source, written: str, place: Place) -> Source:
            if (name := self.links.get(asker.name, {}).get(written)) not in sources:
                raise TreeError([Problem(place, f"'{written}' is not among the files that came with this tree")])
            return sources[name]

        if self.main not in sources:
            raise Error(f"'{self.main}' is not among the files that came with this tree")
        words = words or vocabulary(trusting=trusting)
        functions = {name: one for name, one in words.functions.items() if one.outside or name not in self.replaced}
        return define(sources[self.main], opener, replace(words, functions=functions), self.constants)


class Tree(CompiledTree):
    """A loaded tree. It is never changed, so any number of agents can share it."""

    def __repr__(self) -> str:
        return f"<Tree {self.name!r} on {self.engine}>"

    @property
    def constants(self) -> dict[str, Any]:
        declared = self.definition.declarations.living_in("constants")
        return {name: convert(variable.value) for name, variable in declared.items()}

    @property
    def files(self) -> list[Path]:
        """The files that it was read from, the main one last."""
        return [file.source.path for file in self.definition.files if file.source.path]

    def bundle(self) -> Bundle:
        return Bundle.of(self.definition)

    def agent(self, id: AgentId = "agent", team: Team | None = None, seed: int = 0, history: int = 32) -> Agent:
        """A new agent. Its id and the seed fix its random draws; `history` is how many ticks it can report on."""
        return agent_class(self)(self, id, team, seed, history)

    def restore(self, saved: Mapping[str, Any], team: Team | None = None, history: int | None = None) -> Agent:
        """The agent that `Agent.save` saved. If this tree has been edited since, see its `carry_over`."""
        content = unseal("agent", saved, SavedAgent, partial(upgrade_agent, self.definition, self.stable_keys))
        history = content.history if history is None else history
        try:
            return agent_class(self)(self, content.id, team, int(content.seed), history, content)
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise SaveError(f"this saved agent cannot be restored: {type(error).__name__}: {error}") from error


@collector_paused()
def load(
    path: str | os.PathLike[str],
    *,
    engine: str = "py_trees",
    constants: Mapping[str, Any] | None = None,
    actions: Mapping[str, Any] | None = None,
    functions: Mapping[str, Callable[..., Any]] | None = None,
    kinds: Iterable[type[Part]] = (),
) -> Tree:
    """Load a YAML tree from a path, or a shipped one by name. Raises `TreeError` with all its problems."""
    analysis = _reviewed(path, vocabulary(kinds, functions, actions), constants)
    return Tree(analysis.definition, engine, analysis.program)


def load_definition(
    path: str | os.PathLike[str],
    constants: Mapping[str, Any] | None = None,
    *,
    trusting: bool = False,
    checking: bool = False,
) -> Definition:
    """A tree checked but not compiled, for tools. See `Vocabulary` for the options."""
    words = vocabulary(trusting=trusting, checking=checking)
    return _reviewed(path, words, constants).definition


def _reviewed(path: str | os.PathLike[str], words: Vocabulary, constants: Mapping[str, Any] | None) -> Analysis:
    analysis = Analysis(define(read_source(locate(path)), open_from_disk, words, constants or {}))
    if errors := {problem for _, problem in analysis.problems() if not problem.warning}:
        raise TreeError(sorted(errors))
    return analysis
