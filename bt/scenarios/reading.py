"""Reading a scenario file against its tree."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from bt.errors import Place
from bt.hints import suggest
from bt.language.declarations import loose_type
from bt.language.definition import Definition
from bt.language.document import Item, Mapping, Scalar, as_items, as_mapping, as_text, check_keys, describe
from bt.language.file_kinds import tested_by
from bt.language.parser import parse
from bt.language.paths import on_disk
from bt.language.problems import Problems
from bt.language.source import Source, locate, read_source
from bt.language.types import ANY, INT, NUMBER, Type
from bt.runtime.tree import load_definition
from bt.scenarios.expectations import ExpectationReader
from bt.scenarios.messages import read_received
from bt.scenarios.suite import FILE, SCENARIO, TICK, GivenResult, Scenario, Spot, Step, Suite, spot_of
from bt.scenarios.tables import rows_of
from bt.scenarios.values import Values, changed, listed
from bt.state.mailboxes import Channel
from bt.text import listing

_COUNT = Type("int", low=0)
_MOST_REPEATS = 10_000
_REPEATS = Type("int", low=1, high=_MOST_REPEATS)
_SETTINGS = {"seed": INT, "agent": ANY, "tolerance": Type("number", low=0)}


def read_suite(path: Path, definition: Definition | None = None, text: str | None = None) -> Suite:
    """Raises `TreeError` with all the problems of the file, or of its tree.

    A definition stands in for that tree, and a text for the file.
    """
    problems = Problems()
    document = parse(read_source(path) if text is None else Source(str(path), text), problems)
    if not isinstance(document, Mapping) or "scenarios" not in document.values:
        problems.stop(document.place, "a scenario file needs 'scenarios:' and a list under it")
    check_keys(document, list(FILE), "a scenario file", problems)
    reader = _Reader(path, definition or load_definition(_tree_of(path, document, problems)), problems)
    suite = reader.suite(document)
    problems.raise_any()  # first, since a slip under `expect` also leaves a scenario expecting nothing
    for place in reader.pointless:
        problems.add(place, "this scenario expects nothing, so it cannot fail", "add 'expect:'")
    problems.raise_any()
    return suite


def _tree_of(path: Path, document: Mapping, problems: Problems) -> Path:
    if written := document.values.get("tree"):
        tree = locate(on_disk(as_text(written, "'tree'", problems), path.parent), path.parent)
        read_source(tree, written.place)
    elif not os.path.isfile(tree := tested_by(path)):  # noqa: PTH113
        problems.stop(document.place, f"there is no tree '{tree}' beside this file", "name it with 'tree: PATH'")
    return tree


class _Reader:
    """The file's top level, a scenario and a table's row each start from what the one before them set."""

    def __init__(self, path: Path, definition: Definition, problems: Problems) -> None:
        self.path, self.definition, self.problems = path, definition, problems
        self.values = Values.of(definition.declarations, problems)
        self.expectations = ExpectationReader(definition, self.values)
        self.constants = self.values.constants
        self.types = {home: self.expectations.types(home) for home in ("inputs", "blackboard", "team")}
        self.types["constants"] = {name: loose_type(value) for name, value in self.constants.items()}
        self.tables: list[Path] = []
        self.pointless: list[Place] = []
        self.lacking: set[str] = set()

    def suite(self, top: Mapping) -> Suite:
        self._defaults(top.values.get("defaults"))
        base = self._set_up(Scenario("", top.place, [Step(top.place)]), top)
        written = as_items(top.values["scenarios"], "'scenarios'", self.problems)
        scenarios = [scenario for item in written for scenario in self._scenarios(base, item)]
        if not written:
            self.problems.add(top.keys["scenarios"].place, "there is no scenario here")
        unreachable = self._unreachable(top.values.get("unreachable"))
        return Suite(self.path, self.definition, scenarios, unreachable, self.tables)

    def _defaults(self, item: Item | None) -> None:
        records = self.definition.declarations.types
        for key, fields, record in self.values.entries(item, "types", records):
            given = self.values.settings(fields, str(key[0]), record.fields or {})
            self.values.defaults[str(key[0])] = changed({}, given)

    def _unreachable(self, item: Item | None) -> dict[Spot, str]:
        excused: dict[Spot, str] = {}
        for name, written in self._pairs(item, "'unreachable'"):
            if not (reason := as_text(written, "the reason", self.problems).strip()):
                self.problems.add(name.place, f"say why nothing can reach '{name.text}'")
            excused |= {spot_of(node): reason for node in self.expectations.nodes(name)}
        return excused

    def _scenarios(self, base: Scenario, item: Item, in_table: bool = False) -> list[Scenario]:
        if not isinstance(item, Mapping):
            self.problems.add(item.place, f"a scenario must be lines of 'key: value', not {describe(item)}")
            return []
        check_keys(item, [key for key in SCENARIO if key != "table" or not in_table], "a scenario", self.problems)
        scenario, written = self._set_up(base, item), item.values
        name = as_text(written["name"], "'name'", self.problems).strip() if "name" in written else ""
        if "table" in written and not in_table:
            if "ticks" in written:
                self.problems.add(item.keys["ticks"].place, "a scenario has 'ticks' or a 'table', not both")
            rows = self._rows(written["table"])
            return [one for row in rows for one in self._scenarios(replace(scenario, name=name), row, True)]
        where = f"{Path(item.source.name).name}:{item.line}"
        scenario.name = ": ".join(filter(None, [base.name, name or where]))
        if "ticks" in written:
            scenario.steps = self._ticks(scenario.steps[0], item)
        if sum(step.repeat - 1 for step in scenario.steps) > _MOST_REPEATS:
            self.problems.add(item.place, f"a scenario can repeat at most {_MOST_REPEATS:,} ticks in all")
        for step in scenario.steps:
            self._complete(step)
        if not any(step.expect for step in scenario.steps):
            self.pointless.append(item.place)
        return [scenario]

    def _rows(self, item: Item) -> list[Item]:
        path = self.path.parent / as_text(item, "'table'", self.problems).replace("\\", "/")
        self.tables.append(path)
        return rows_of(path, item.place, self.types, self.problems)

    def _set_up(self, base: Scenario, written: Mapping) -> Scenario:
        self.values.constants = {**self.constants, **base.constants}
        changes = self.values.settings(written.values.get("constants"), "constants", self.types["constants"])
        self.values.constants = changed(self.values.constants, changes)
        constants = base.constants | {str(name): self.values.constants[str(name)] for name, *_ in changes}
        settings = {
            key: self.values.checked(written.values[key], wanted, f"'{key}'")
            for key, wanted in _SETTINGS.items()
            if key in written.values
        }
        if not isinstance(settings.get("agent", ""), str | int):
            self.problems.add(written.values["agent"].place, "an agent's id must be text or a whole number")
        steps = [self._step(base.steps[0], written)]
        return replace(base, place=written.place, steps=steps, constants=constants, **settings)

    def _ticks(self, start: Step, scenario: Mapping) -> list[Step]:
        for key in ("results", "repeat", "expect"):
            if key in scenario.keys:
                self.problems.add(scenario.keys[key].place, f"with 'ticks', put '{key}' under one of them")
        steps = []
        for item in as_items(scenario.values["ticks"], "'ticks'", self.problems):
            if tick := as_mapping(item, "a tick", self.problems):
                check_keys(tick, [*TICK, "about"], "a tick", self.problems)
            steps.append(step := self._step(start, tick) if tick else replace(start, place=item.place))
            start = step.following(step.repeat)
        return steps

    def _step(self, start: Step, tick: Mapping) -> Step:
        written = tick.values

        def given(home: str) -> dict[Any, Any]:
            unread = dict.fromkeys(self.definition.declarations.unread if home == "inputs" else (), ANY)
            return self.values.settings(written.get(home), home, unread | self.types[home])

        now = self.values.checked(written["now"], NUMBER, "'now'") if "now" in written else start.now
        repeat = self.values.checked(written["repeat"], _REPEATS, "'repeat'") if "repeat" in written else start.repeat
        return Step(
            tick.place,
            changed(start.inputs, given("inputs")),
            now or 0,
            start.blackboard | given("blackboard"),
            start.team | given("team"),
            [self.values.read(key) for key in listed(written["claims"])] if "claims" in written else start.claims,
            self.values.checked(written["draws"], _COUNT, "'draws'") if "draws" in written else start.draws,
            [self._answer(*pair) for pair in self._pairs(written.get("results"), "'results'")],
            [*start.expect, *self.expectations.read(written.get("expect"))],
            start.messages
            | {
                channel: read_received(written[f"{channel}s"], self.definition.declarations.types, self.values)
                for channel in get_args(Channel)
                if f"{channel}s" in written
            },
            repeat or 1,
        )

    def _pairs(self, item: Item | None, what: str) -> list[tuple[Scalar, Item]]:
        mapping = as_mapping(item, what, self.problems)
        return list(zip(mapping.keys.values(), mapping.values.values(), strict=True)) if mapping else []

    def _answer(self, key: Scalar, item: Item) -> GivenResult:
        if isinstance(item, Mapping) and list(item.values) == ["failed"]:  # how YAML reads `failed: reason`
            result = f"failed: {as_text(item.values['failed'], 'the reason', self.problems)}"
        else:
            result = as_text(item, "a result", self.problems)
        if result != "done" and result.partition(":")[0] != "failed":
            self.problems.add(item.place, f"a result cannot be '{result}'", suggest(result, ("done", "failed")))
        by_id = key.text.isascii() and key.text.isdecimal() and len(key.text) < 20
        return GivenResult(int(key.text) if by_id else self.expectations.command(key), result, key.place)

    def _complete(self, step: Step) -> None:
        given = step.inputs.keys() | self.lacking  # a new input would else be reported at every tick of the file
        if missing := [name for name in self.types["inputs"] if name not in given]:
            self.lacking.update(missing)
            hint = "give values that all scenarios share under 'inputs' at the top of the file"
            self.problems.add(step.place, f"no value is given for {listing(map(repr, missing))}", hint)
