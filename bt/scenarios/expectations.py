"""Reading what a scenario expects."""

from collections.abc import Iterator

from bt.errors import Error, NotFoundError, TreeError
from bt.explain.conditions import Condition
from bt.hints import suggest
from bt.language.definition import Definition, Node
from bt.language.document import Item, Mapping, Scalar, as_mapping, as_text, check_keys, is_empty
from bt.language.types import ANY, Type
from bt.scenarios.messages import read_sent
from bt.scenarios.suite import EXPECT, STATUSES, Call, Expectation
from bt.scenarios.values import Values, listed


class ExpectationReader:
    def __init__(self, definition: Definition, values: Values) -> None:
        self.definition, self.values, self.problems = definition, values, values.problems
        self.commands = definition.declarations.commands
        self._found: dict[str, list[Node]] = {}

    def types(self, home: str) -> dict[str, Type]:
        variables = self.definition.declarations.variables
        return {name: variable.type for name, variable in variables.items() if variable.home == home}

    def read(self, item: Item | None) -> Iterator[Expectation]:
        if isinstance(item, Scalar) and not is_empty(item):
            yield self._condition(item)
            return
        if not (expect := as_mapping(item, "'expect'", self.problems)):
            return
        check_keys(expect, list(EXPECT), "'expect'", self.problems)
        for what, value in expect.values.items():
            place = expect.keys[what].place
            if is_empty(value):
                self.problems.add(place, f"'{what}' has no value", "for an empty list write [], for no words ''")
            elif what in ("ran", "not_ran"):
                for name in listed(value):
                    self.nodes(name)
                    yield Expectation(what, as_text(name, "a node's name", self.problems), name.place)
            elif what in ("blackboard", "team"):
                for key, written, wanted in self.values.entries(value, what, self.types(what)):
                    yield Expectation(what, self.values.read(written, wanted), written.place, key)
            elif what in ("commands", "cancelled"):
                yield Expectation(what, [self._order(one) for one in listed(value)], place)
            elif what == "condition":
                yield from map(self._condition, listed(value))
            elif what == "sent":
                yield Expectation(what, read_sent(value, self.definition.declarations.types, self.values), place)
            elif what == "claims":
                yield Expectation(what, [self.values.read(one) for one in listed(value)], place)
            elif what == "status":
                yield Expectation(what, self._status(value), place)
            elif what in EXPECT:
                yield Expectation(what, as_text(value, f"'{what}'", self.problems).strip(), place)

    def nodes(self, item: Item) -> list[Node]:
        """The nodes that the item names."""
        name = as_text(item, "a node's name", self.problems)
        if name not in self._found:
            try:
                self._found[name] = self.definition.find(name)
            except NotFoundError as error:
                self.problems.add(item.place, str(error))
        return self._found.get(name, [])

    def command(self, item: Item) -> str:
        name = as_text(item, "a command's name", self.problems)
        if self.commands and name not in self.commands:
            self.problems.add(item.place, f"unknown command '{name}'", suggest(name, self.commands))
        return name

    def _condition(self, item: Item) -> Expectation:
        """It is compiled again for the scenario's own constants, so here only its mistakes are kept."""
        try:
            Condition(item, self.definition)
        except TreeError as error:
            for problem in error.problems:
                self.problems.add(*problem[:3])
        except Error as error:
            self.problems.add(item.place, str(error))
        return Expectation("condition", item, item.place)

    def _order(self, item: Item) -> Call:
        if not isinstance(item, Mapping):
            return Call(self.command(item), {})
        if len(item.keys) != 1:
            hint = "write  - build: {structure: lab}  with a '- ' for each command"
            self.problems.add(item.place, "an expected command is one name with its arguments under it", hint)
            return Call("", {})
        [(name, written)] = item.values.items()
        declared = self.commands.get(self.command(item.keys[name]))
        arguments = as_mapping(written, f"the arguments of '{name}'", self.problems)
        if arguments and declared is not None:
            check_keys(arguments, list(declared), f"the command '{name}'", self.problems)
        given = arguments.values if arguments else {}
        return Call(name, {key: self.values.read(one, (declared or {}).get(key, ANY)) for key, one in given.items()})

    def _status(self, item: Item) -> str:
        status = as_text(item, "'status'", self.problems).lower()
        if status not in STATUSES:
            self.problems.add(item.place, f"'status' cannot be '{status}'", suggest(status, STATUSES))
        return status
