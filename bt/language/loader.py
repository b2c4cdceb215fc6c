"""From a file to a definition."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from msgspec.structs import replace

from bt.hints import nearest, suggest
from bt.language.declarations import Variable, declare
from bt.language.definition import Definition, Node
from bt.language.document import as_text
from bt.language.expressions.checker import Checker, check
from bt.language.expressions.scope import Checked, Context, Scope
from bt.language.expressions.syntax import wording_of
from bt.language.expressions.terms import Term
from bt.language.files import Entry, File, Opener, gather
from bt.language.narrowing import narrowed
from bt.language.problems import Problems
from bt.language.ranges import tree_ranges
from bt.language.reader import Reading, read_node
from bt.language.source import Source
from bt.language.subtrees import Subtrees
from bt.language.types import ANY, BOOL
from bt.language.vocabulary import Vocabulary


class Loaded(NamedTuple):
    """As much of a tree as could be read."""

    definition: Definition
    subtrees: Subtrees
    unused: list[Node]
    """The nodes of subtrees that nothing uses."""


def define(source: Source, opener: Opener, vocabulary: Vocabulary, constants: Mapping[str, Any]) -> Definition:
    """Read and check a tree, or raise `TreeError`."""
    problems = Problems()
    loaded = read_tree(source, opener, vocabulary, constants, problems)
    problems.raise_any()
    return narrowed(loaded.definition)


def read_tree(
    source: Source,
    opener: Opener,
    vocabulary: Vocabulary,
    constants: Mapping[str, Any],
    problems: Problems,
    log: list[Checked] | None = None,
) -> Loaded:
    """Read on past mistakes. Only a tree that had none may be run."""
    files = gather(source, opener, problems)
    main = files[-1]
    subtrees = Subtrees(files, vocabulary, problems)
    declarations = declare(main, constants, problems)
    context = Context(
        declarations, vocabulary.functions, problems, vocabulary.trusting, vocabulary.checks_keys, log=log
    )
    reading = Reading(vocabulary, subtrees)
    if root := main.section("root").get("root"):
        read_node(root.value, None, Scope(context), reading)
    elif not nearest("root", main.document.keys):
        problems.add(source.place(), "the tree has no 'root'", "add 'root:' and a node under it")
    invariants = {name: _invariant(entry, context) for name, entry in main.section("invariants").items()}
    used = frozenset(context.used)
    unused = Reading(vocabulary, subtrees, expanding=False)
    _check_unused(context, unused)
    _check_replacements(files, context, subtrees)
    ranges = tree_ranges(files, declarations, problems)
    name, about = (_heading(main, key, problems) for key in ("name", "about"))
    overrides = {key: declarations.variables[key].value for key in constants if key in declarations.variables}
    name = name or PurePath(source.name).stem
    definition = Definition(
        name,
        about,
        reading.nodes,
        declarations,
        invariants,
        files,
        overrides,
        used,
        problems.sorted(),
        ranges,
        vocabulary,
    )
    return Loaded(definition, subtrees, unused.nodes)


def _invariant(entry: Entry, context: Context) -> Term:
    checker = Checker(wording_of(entry.value, context.problems), Scope(context))
    term = checker.require_condition(checker.whole(BOOL))
    if any(one.op == "call" and one.value.function.draws for one in term.walk()):
        hint = "'set' a memory key to the draw, and test that"
        context.problems.add(term.place, "an invariant cannot draw random numbers", hint)
    return term


def _heading(file: File, key: str, problems: Problems) -> str:
    item = file.document.values.get(key)
    return as_text(item, f"'{key}'", problems).strip() if item else ""


def _check_unused(context: Context, reading: Reading) -> None:
    """Mistakes are reported even in what nothing uses yet."""

    def scope_of(entry: Entry) -> Scope:
        parameters = (Variable(name, "node", ANY, entry.key.place) for name in entry.parameters or ())
        return Scope(context).adding(*parameters)

    for entry in context.declarations.subtrees.values():
        if entry not in reading.subtrees.reached:
            read_node(entry.value, None, scope_of(entry), reading)
    for entry in context.declarations.defines.values():
        scope = replace(scope_of(entry), unfolding=(entry.name,), awaiting="done" not in scope_of(entry).names())
        check(wording_of(entry.value, context.problems), scope)


def _check_replacements(files: list[File], context: Context, subtrees: Subtrees) -> None:
    """A slip in the name of something to replace would silently add a new thing instead."""
    for file in files:
        for entry in file.entries.values():
            if not file.base or entry.key.source is not file.source or entry.slot in file.base.entries:
                continue
            if entry.section in ("constants", "define", "subtrees"):
                old = file.base.section(entry.section)
                unused = entry.name not in context.used and entry not in subtrees.reached
                if unused and (entry.section == "constants" or nearest(entry.name, old)):
                    message = f"'{entry.name}' replaces nothing in {file.base.source.name}, and nothing uses it"
                    context.problems.add(entry.key.place, message, suggest(entry.name, old))
