"""Edits that change how a tree is written, and none of its decisions. Each gives changes, or raises `EditError`."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bt.editing import edits, layout
from bt.editing.index import Index, Mention, TreeIndex
from bt.editing.layout import Address
from bt.editing.splices import Changes, EditError, Splice, apply, between, inverse, whole_word
from bt.editing.uses import mention_at, uses
from bt.editing.workspace import Span, Survey, Workspace
from bt.errors import Problem
from bt.language.declarations import Variable
from bt.language.definition import Node, Part
from bt.language.document import Scalar
from bt.language.endings import FAILS, SUCCEEDS
from bt.language.source import SHIPPED
from bt.language.types import Type
from bt.runtime.registry import vocabulary


def renamable(workspace: Workspace, path: Path, offset: int) -> Span:
    """The name at the offset, unless it plainly cannot be renamed."""
    if not (found := mention_at(workspace, path, offset)):
        raise EditError("there is no declared name here")
    _require_own(*found)
    return found[1].span


def rename(workspace: Workspace, path: Path, offset: int, new: str) -> Changes:
    """In every file of the project that means the same thing by the name."""
    here = renamable(workspace, path, offset)
    found = uses(workspace, path, offset)
    for index, mention in {(index, one.symbol): (index, one) for index, one in found}.values():
        _require_own(index, mention)
    symbol, spans = found[0][1].symbol, sorted({mention.span for _, mention in found})
    free_text = symbol.sort == "node"
    if not (new.strip() and new.isprintable() if free_text else new.isidentifier()):
        raise EditError(f"'{new}' cannot be a name; use letters, digits and _, starting with a letter")
    if new == symbol.name:
        return {}
    changes: Changes = {}
    for span in spans:
        _require_editable(span.path, f"'{symbol.name}' belongs to")
        changes.setdefault(span.path, []).append(
            _relabel(workspace, span, new) if free_text else Splice(*span[1:], new)
        )
    holding = [file for file in workspace.files(path) if workspace.holds(file, symbol.name)]
    for problem in _errors(workspace, holding):
        if whole_word(symbol.name).search(problem.place.source_line):
            raise EditError(f"mend this first, or a use there might be missed: {problem.place}: {problem.message}")
    trees = [index.survey.definition.files[-1].source.path for index, _ in found if index.survey]
    after = _require_sound(workspace, changes, [*holding, *filter(None, dict.fromkeys(trees))])
    moved = {file: inverse(workspace.source(file).text, splices) for file, splices in changes.items()}
    start = moved[path][[span for span in spans if span.path == path].index(here)].start + 1
    now = {mention.span for _, mention in uses(after, path, start)}
    if len(now) != len(spans) or not all(_within(span, moved.get(span.path, [])) for span in now):
        raise EditError(f"'{new}' already means something else where '{symbol.name}' is used")
    return changes


def extract_subtree(workspace: Workspace, path: Path, at: Address, name: str) -> Changes:
    """Put a call in the node's place. Its name and guards stay there; working values from above become arguments."""
    _require_editable(path, "this is")
    text = workspace.source(path).text
    item = layout.item_at(layout.read(text), at)
    copies = [node for survey in workspace.surveys(path) for node in survey.nodes_at(path, item)]
    if not copies:
        raise EditError("there is no node here")
    if not name.isidentifier() or any(name in one.definition.declarations.subtrees for one in workspace.surveys(path)):
        raise EditError(f"a new subtree cannot be called '{name}'")
    for problem in _errors(workspace, [path]):
        raise EditError(f"mend this first: {problem.place}: {problem.message}")
    node = copies[0]
    # A modifier that declares names must go with what reads them, and so must all that stand inside it.
    staying = len(node.modifiers)
    if any(part.variables for part in node.modifiers):
        staying = next(n for n, part in enumerate(node.modifiers) if part.variables or part.sees_working_values)
    for n, part in enumerate(node.modifiers[:staying]):  # as must one that reads a name of the kind's
        if any(one.op == "name" and one.value in node.kind.variables for _, term in part.terms for one in term.walk()):
            staying = min(staying, n)
    kept = [key for part in node.modifiers[:staying] for key in part.fields if key in node.written.keys]
    parameters = list(dict.fromkeys(one for copy in copies for one in _parameters(copy, staying)))
    body = re.sub(r"\A(#.*\n)*", "", edits.copy(text, at))
    for key in kept:
        body = edits.delete(body, (key,))
    call = next(part for part in vocabulary().kinds.values() if part.fields[part.key].names == "subtrees")
    arguments = next(key for key, field in call.fields.items() if field.holds == "expressions")
    edited = edits.set_field(text, (*at, "?"), name)  # holds the place, since the node may be a call itself
    for key in node.written.keys.keys() - kept:
        edited = edits.delete(edited, (*at, key))
    edited = edits.delete(edits.set_field(edited, (*at, call.key), name), (*at, "?"))
    if parameters:
        edited = edits.put(edited, (*at, arguments), "{" + ", ".join(f"{one}: {one}" for one in parameters) + "}")
    edited = edits.insert(edited, ("subtrees", f"{name}({', '.join(parameters)})" if parameters else name), body)
    _require_sound(workspace, changes := {path: between(text, edited)}, _related(workspace, path, name))
    return changes


def number_at(workspace: Workspace, path: Path, offset: int) -> Span | None:
    """A number written in an expression."""
    for survey in workspace.surveys(path, 1):
        for wording, _, _, syntax, term in reversed(survey.checked):  # so that a sign is met before its digits
            numeric = term and term.op == "literal" and term.type.numeric
            if term and numeric and isinstance(syntax, ast.Constant | ast.UnaryOp) and wording.item.source.path == path:
                span = workspace.within(wording, term.start, term.end)
                if span.start <= offset <= span.end:
                    return span
    return None


def name_number(workspace: Workspace, path: Path, offset: int, name: str) -> Changes:
    """Make the number at the offset a constant."""
    _require_editable(path, "this is")
    if not (span := number_at(workspace, path, offset)):
        raise EditError("there is no number here")
    surveys, text = workspace.surveys(path), workspace.source(path).text
    if not name.isidentifier() or any(_means_something(name, survey) for survey in surveys):
        raise EditError(f"a new constant cannot be called '{name}'")
    edited = apply(text, [Splice(span.start, span.end, name)])
    edited = edits.insert(edited, ("constants", name), re.sub(r"[\s()]", "", text[span.start : span.end]))
    _require_sound(workspace, changes := {path: between(text, edited)}, _related(workspace, path, name))
    return changes


def _means_something(name: str, survey: Survey) -> bool:
    declared = survey.definition.declarations
    everywhere = (declared.variables, declared.defines, declared.members, declared.enums, declared.types)
    return any(name in names for names in everywhere) or any(name in one.scope.locals for one in survey.checked)


def _parameters(node: Node, staying: int) -> Iterator[str]:
    """The working values from above that are read by what moves."""
    parts = [part for inner in node.walk() for part in inner.parts if part not in node.modifiers[:staying]]
    above: dict[Variable, bool] = {
        variable: bool(ancestor.subtree) and part is ancestor.kind
        for ancestor in node.path[:-1]
        for part in ancestor.parts
        for variable in part.variables
    }
    inside = {variable for part in parts for variable in part.variables}
    for term in (term for part in parts for _, whole in part.terms for term in whole.walk()):
        if term.op == "name" and term.value.home in ("let", "node") and term.value not in inside:
            if not above.get(term.value, True) and _lasts(node, parts):
                problem = f"'{term.value.name}' can change while this node runs, but an argument is fixed on entry"
                raise EditError(f"{problem}; extract the node that declares it instead")
            yield term.value.name


def _lasts(node: Node, parts: list[Part]) -> bool:
    """Whether one of these parts could keep its node running, even if all inside it ended at once."""
    for inner in node.walk():
        for part in (part for part in inner.parts if part in parts):
            ends = part.possible_ends(*[{SUCCEEDS, FAILS}] * (len(inner.children) if part is inner.kind else 1))
            if not ends or any(end.late for end in ends):
                return True
    return False


def _require_own(index: Index, mention: Mention) -> None:
    sort, name, owner = mention.symbol
    if sort == "file":
        raise EditError("this is a file; rename it in its folder")
    if sort == "side":
        raise EditError(f"'{name}' is a side, by which name other matches, saves and results know it")
    if isinstance(index, TreeIndex):
        declared = index.declared
        inputs = {**declared.unread, **declared.living_in("inputs")}
        given = [one.type for one in inputs.values()]
        given += [kind for arguments in declared.commands.values() for kind in arguments.values()]
        games = {name for kind in given for name in _named_types(kind)} | {*declared.commands}
        games |= {*inputs, *declared.offered_enums}
        undeclared = not declared.commands and any(symbol.sort == "commands" for _, symbol in index.mentions)
        if (
            sort == "commands"
            or (sort == "name" and name in inputs)
            or (sort in ("member", "field") and (owner.partition(".")[0] in games or undeclared))
        ):
            raise EditError(f"'{name}' belongs to the game, which would go on using the old name")
        remembered = sort == "name" and name in declared.living_in("blackboard") | declared.living_in("team")
        if remembered and any(part.runs_actions for node in index.survey.nodes for part in node.parts):
            raise EditError(f"'{name}' is memory, which the game's Python actions in this tree may use by name")
        if sort == "field" or (sort == "member" and len(declared.members.get(name, ())) > 1):
            raise EditError(f"'{name}' is also spelt in data, where its uses cannot all be told apart from others")
    if not index.declaration(mention):
        raise EditError(f"'{name}' is not declared in these files")


def _named_types(kind: Type) -> Iterator[str]:
    yield kind.name
    for inner in filter(None, [kind.item, kind.key, *(kind.fields or {}).values()]):
        yield from _named_types(inner)


def _require_editable(path: Path, lead: str) -> None:
    if path.is_relative_to(SHIPPED.resolve()):
        raise EditError(f"{lead} the shipped file {path.name}, which other trees rely on; copy that file to change it")


def _relabel(workspace: Workspace, span: Span, new: str) -> Splice:
    """Free text may need quotes."""
    top = workspace.document(span.path)
    for scalar in layout.scalars(top):
        whole = workspace.extent(scalar)
        if whole.start <= span.start < whole.end:
            holder = layout.item_at(top, layout.address_of(top, layout.start(scalar))[:-1])
            flow = not isinstance(holder, Scalar | None) and not layout.is_block(holder)
            return Splice(whole.start, whole.end, layout.spelt(new, scalar.style, flow=flow))
    return Splice(span.start, span.end, new)


def _within(span: Span, splices: list[Splice]) -> bool:
    return any(one.start <= span.start and span.end <= one.end for one in splices)


def _related(workspace: Workspace, path: Path, name: str) -> list[Path]:
    """The file, those that may name it, and its scenarios. A tree that extends it must not have the name already."""
    for user in workspace.users(path):
        survey = workspace.survey(user)
        if survey and (_means_something(name, survey) or name in survey.definition.declarations.subtrees):
            raise EditError(f"'{name}' already means something in {user.name}")
    stem = path.stem.casefold()
    return [file for file in workspace.files(path) if stem in (file.name + workspace.source(file).text).casefold()]


def _errors(workspace: Workspace, paths: Iterable[Path]) -> list[Problem]:
    return [problem for problem in workspace.problems(*paths) if not problem.warning]


def _require_sound(workspace: Workspace, changes: Changes, paths: list[Path]) -> Workspace:
    """The workspace after the changes, which must bring no new error."""
    after, paths = workspace.changed(changes), [*changes, *paths]
    if errors := _errors(after, paths):
        before = _errors(workspace, paths)
        if new := Counter(one.message for one in errors) - Counter(one.message for one in before):
            problem = next(one for one in errors if one.message in new)
            raise EditError(f"that would make a mistake in {Path(problem.place.file).name}: {problem.message}")
    return after
