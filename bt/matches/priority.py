"""A role's `priority`: which agents of a side decide first."""

from collections.abc import Iterator
from pathlib import Path

from bt.errors import Error, TreeError
from bt.language.declarations import Declarations
from bt.language.definition import Definition
from bt.language.document import Item, Scalar
from bt.language.expressions.checker import check
from bt.language.expressions.functions import BUILT_IN
from bt.language.expressions.scope import Context, Scope
from bt.language.expressions.syntax import wording_of
from bt.language.problems import Problems
from bt.language.source import Source
from bt.language.types import NUMBER
from bt.language.values import MISSING, convert
from bt.lowering.standalone import as_function
from bt.matches.files import load_setup
from bt.matches.places import of_side
from bt.matches.reloading import Trees
from bt.matches.roles import Roles
from bt.matches.setup import Setup
from bt.state.agent_state import AgentState


class Priority:
    """It sees the inputs of the tree and of its role, and the tree's constants and defines."""

    def __init__(self, setup: Setup, side: str, role: str, tree: Definition, offered: Declarations | None) -> None:
        self._text, problems = setup.sides[side].roles[role].priority, Problems()
        item = _written(setup, side, role, self._text)
        inputs = offered.living_in("inputs") if offered else {}
        scope = Scope(_context(tree, problems))
        taken = scope.names()
        term = check(wording_of(item, problems), scope.adding(*(one for n, one in inputs.items() if n not in taken)))
        if term.type.form not in ("int", "number", "bool", "any"):
            problems.add(item.place, f"'priority' must be a number, not {term.type}")
        read = dict.fromkeys(one.value for one in term.walk() if one.op == "name")
        for one in (one for one in read if one.home in ("blackboard", "team")):
            problems.add(item.place, f"'priority' can read inputs and constants, but '{one.name}' is memory")
        problems.raise_any()
        self._inputs = [one for one in read if one.home == "inputs"]
        try:
            self._work_out = as_function(term)
        except Error as error:
            problems.stop(item.place, str(error))

    def of(self, agent: AgentState, view: object, now: float) -> float:
        """Raises `bt.Error` if it cannot be worked out for this view."""
        try:
            values = {}
            for one in self._inputs:
                if (value := agent.input(view, one.name)) is MISSING:
                    raise LookupError(f"the view has no '{one.name}'")
                if isinstance(value, Iterator) and agent.input(view, one.name) is value:
                    raise TypeError(f"'{one.name}' is an iterator, which the tick would find used up; give a list")
                values[one.name] = convert(value, one.type, f"the input {one.name}")
            value = self._work_out(agent, now, values)
            priority: float = value if type(value) is bool else convert(value, NUMBER, "it")
        except Exception as error:  # a view is the game's own code
            raise Error(f"'priority: {self._text}' went wrong: {error}") from error
        return priority


def priorities(setup: Setup, trees: Trees, roles: Roles) -> dict[str, dict[str, Priority]]:
    """By side and role, for the roles that have one. Raises `TreeError` for a mistake in any."""

    def priority(side: str, role: str, tree: Definition) -> Priority:
        try:  # the role's file is read only if it is needed, since a sweep's worker may not have it
            return Priority(setup, side, role, tree, None)
        except TreeError:
            return Priority(setup, side, role, tree, roles.offered(role))

    return {
        side: {
            role: priority(side, role, live.tree.definition)
            for role, live in own.items()
            if setup.sides[side].roles[role].priority
        }
        for side, own in trees.items()
    }


def names_read(match: Path, tree: Definition) -> set[str]:
    """The tree's names that the priorities of its roles in that match read."""
    setup, context = load_setup(match), _context(tree, Problems())
    for side in (setup.flavours | setup.sides).values():
        for role in side.roles.values():
            if role.priority and Path(role.tree) == tree.files[-1].source.path:
                check(wording_of(_loose(setup.name, role.priority), context.problems), Scope(context))
    return context.used


def _context(tree: Definition, problems: Problems) -> Context:
    return Context(tree.declarations, {name: one for name, one in BUILT_IN.items() if one.pure}, problems)


def _written(setup: Setup, side: str, role: str, text: str) -> Item:
    """Where a match file has it, if one still does."""
    items = (item for _, item in of_side(setup, side, "roles", role, "priority") if isinstance(item, Scalar))
    return next(
        (one for one in items if one.text.strip() == text), _loose(f"{setup.name}: the priority of {role}", text)
    )


def _loose(name: str, text: str) -> Scalar:
    return Scalar(Source(name, text), 1, 1, 1, text)
