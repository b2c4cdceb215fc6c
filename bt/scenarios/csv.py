"""CSV as spreadsheets save it: any separator, a title above the header, numbers in a local style."""

import csv
import io
import re
from collections.abc import Iterator
from collections.abc import Mapping as Table
from decimal import Decimal
from typing import Any, NamedTuple

from bt.errors import TreeError
from bt.hints import suggest
from bt.language.document import Item, Items, Mapping, Scalar
from bt.language.parser import parse
from bt.language.problems import Problems
from bt.language.source import Source
from bt.language.types import ANY, NUMBER, TEXT, Type
from bt.scenarios.suite import EXPECT

_TITLE_ROWS = 20
_OF_THE_SCENARIO = {"name": TEXT, "about": TEXT, "agent": ANY, "claims": ANY}
_OF_THE_SCENARIO |= dict.fromkeys(("now", "seed", "draws", "repeat", "tolerance"), NUMBER)
_NOTES = ("note", "notes", "comment", "comments", "remarks", "description")
_WORDS = {"yes": "true", "no": "false"}
_NUMBER = r"[-+]?([0-9]*|[1-9][0-9]{0,2}([GAP '\u2019][0-9]{3})+)([POINT][0-9]+)?([eE][-+]?[0-9]{1,2})?"
_STYLES = {
    point: re.compile(_NUMBER.replace("POINT", point).replace("GAP", gap))
    for point, gap in {".": ",", ",": "."}.items()
}


class _Column(NamedTuple):
    path: tuple[str, ...]
    """Where its cells stand in a scenario."""
    type: Type


class _Cell(NamedTuple):
    text: str
    line: int
    column: int


class CsvTable:
    def __init__(self, source: Source, types: Table[str, Table[str, Type]], problems: Problems) -> None:
        self.source, self.problems = source, problems
        self.columns = _columns(types)
        self.folded = {_fold(heading): heading for heading in self.columns}
        self.separator = ","
        self.points = set(_STYLES)
        """The decimal marks that this sheet might be using."""

    def rows(self) -> Iterator[tuple[int, dict[str, Any]]]:
        header, body = self._split()
        columns = self._header(header, body)
        for row in body:
            for column, cell in zip(columns, row, strict=False):
                if column and column.type.numeric and len(readings := _numbers(cell.text)) == 1:
                    self.points = self.points & readings.keys() or self.points
        for row in body:
            if [cell.text for cell in row] == [cell.text for cell in header]:
                continue
            scenario: dict[str, Any] = {}
            for column, cell in zip(columns, row, strict=False):
                if column and cell.text:
                    holder = scenario
                    for key in column.path[:-1]:
                        holder = holder.setdefault(key, {})
                    holder[column.path[-1]] = self._value(cell, column)
            self._check_length(row, header)
            yield row[0].line, scenario

    def _split(self) -> tuple[list[_Cell], list[list[_Cell]]]:
        """The header and the rows under it, by whichever separator and first row give the most known columns."""
        readings = {separator: self._cells(separator) for separator in ",;\t|"}
        known = {
            (separator, start): sum(bool(self._column(cell.text)) for cell in row)
            for separator, (rows, _) in readings.items()
            for start, row in enumerate(rows[:_TITLE_ROWS])
        }
        self.separator, start = max(known, key=known.__getitem__, default=(",", 0))
        rows, broken_at = readings[self.separator]
        if broken_at:
            message = "a quote in this row is never closed, or has more after it"
            self.problems.stop(self.source.place(broken_at), message, 'inside quotes, write " twice')
        if not rows:
            self.problems.stop(self.source.place(), "this table is empty")
        return rows[start], rows[start + 1 :]

    def _cells(self, separator: str) -> tuple[list[list[_Cell]], int]:
        """The rows that hold something, and the line of one that could not be read, or 0."""
        lines = io.StringIO(self.source.text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        rows, line = list[list[_Cell]](), 1
        try:
            for texts in reader:
                written, at, row = self.source.place(line).source_line, 0, []
                for text in map(str.strip, texts):
                    row.append(_Cell(text, line, max(at, written.find(text, at)) + 1))
                    at = row[-1].column + len(text)
                if any(cell.text for cell in row):
                    rows.append(row)
                line = reader.line_num + 1
        except csv.Error:
            return rows, line
        return rows, 0

    def _column(self, heading: str) -> _Column | None:
        """`owned.lab` is an entry of the column `owned`."""
        heading = re.sub(r"(?i)^(expect|start)(?:ed)?[.:] ?", r"\1 ", heading)
        name, dot, entry = heading.partition(".")
        column = self.columns.get(name) or self.columns.get(self.folded.get(_fold(name), ""))
        if not (column and dot):
            return column
        wanted = column.type.item or (column.type.fields or {}).get(entry, ANY)
        *holders, last = column.path
        return _Column((*holders, f"{last}.{entry}"), wanted)

    def _header(self, header: list[_Cell], body: list[list[_Cell]]) -> list[_Column | None]:
        columns: list[_Column | None] = []
        for index, cell in enumerate(header):
            column, place = self._column(cell.text), self.source.place(cell.line, cell.column)
            if column and any(other and other.path == column.path for other in columns):
                self.problems.add(place, f"there are two columns for '{cell.text}'")
            elif not cell.text and any(row[index].text for row in body if index < len(row)):
                self.problems.add(place, f"column {index + 1} has no heading", "name it, or head it '#' to skip it")
            elif cell.text and not column and not cell.text.startswith("#"):
                hint = suggest(cell.text, self.columns) or "start its heading with '#' to skip it"
                if self._column(f"start {cell.text}"):
                    hint = f"write 'expect {cell.text}' for after the tick, or 'start {cell.text}' for before"
                self.problems.add(place, f"unknown column '{cell.text}'", hint)
            columns.append(column)
        self.problems.raise_any()
        return columns

    def _check_length(self, row: list[_Cell], header: list[_Cell]) -> None:
        if extra := [cell for cell in row[len(header) :] if cell.text]:
            place = self.source.place(extra[0].line, extra[0].column)
            hint = "put a cell that holds the separator in double quotes"
            self.problems.garbled(place, "this row has more cells than the header", hint)

    def _value(self, cell: _Cell, column: _Column) -> Item:
        text, wanted, at = cell.text, column.type, (self.source, cell.line, cell.column, cell.line)
        if column.path[-1] in ("commands", "cancelled") or (wanted.form != "text" and text[0] in "[{"):
            return self._yaml(cell)
        if wanted.form == "bool":
            text = _WORDS.get(text.lower(), text)
        elif wanted.members and text not in wanted.members:  # spreadsheets like to add a capital
            text = next((member for member in wanted.members if member.casefold() == text.casefold()), text)
        elif (wanted.numeric or wanted.form == "any") and (readings := _numbers(text)):
            choices = {number for point, number in readings.items() if point in self.points or len(readings) == 1}
            whole = {number for number in choices if wanted.form == "int" and not number % 1}
            if len(choices := whole or choices) > 1 and ("," in text or self.separator == ";"):
                hint = "leave out thousands separators, and write a fraction with more or fewer than three digits"
                either = " or ".join(f"{number:f}" for number in sorted(choices))
                self.problems.garbled(Item(*at).place, f"'{text}' could be {either}", hint)
            text = f"{min(choices):f}"
        return Scalar(*at, text)

    def _yaml(self, cell: _Cell) -> Item:
        problems = Problems()
        try:
            item = parse(Source(self.source.name, cell.text), problems)
            problems.raise_any()
        except TreeError as error:
            self.problems.stop(self.source.place(cell.line, cell.column), *error.problems[0][1:3])
        waiting = [item]
        for one in waiting:
            one.source, one.line, one.last_line, one.column = self.source, cell.line, cell.line, cell.column
            waiting += one.items if isinstance(one, Items) else []
            waiting += [*one.keys.values(), *one.values.values()] if isinstance(one, Mapping) else []
        return item


def _columns(types: Table[str, Table[str, Type]]) -> dict[str, _Column]:
    """Each heading that a sheet may have. A tree's own names win over the words of a scenario."""
    columns = {name: _Column((name,), wanted) for name, wanted in _OF_THE_SCENARIO.items()}
    columns |= {word: _Column(("about",), TEXT) for word in _NOTES}
    for what in EXPECT.keys() - types.keys():
        columns[f"expect {what}"] = _Column(("expect", what), TEXT if what in ("says", "error", "condition") else ANY)
    for home in ("constants", "inputs"):
        columns |= {name: _Column((home, name), wanted) for name, wanted in types[home].items()}
    for home in ("team", "blackboard"):
        for name, wanted in types[home].items():
            columns[f"start {name}"] = _Column((home, name), wanted)
            columns[f"expect {name}"] = _Column(("expect", home, name), wanted)
    return columns


def _fold(heading: str) -> str:
    return re.sub(r"[\s_-]+", " ", heading).casefold().replace("expected ", "expect ")


def _numbers(text: str) -> dict[str, Decimal]:
    """What the cell means, for each decimal mark under which it is a number."""
    text = re.sub(r"\s", " ", text).replace("\u2212", "-")
    digits = text.removesuffix("%").strip()
    if not re.match(r"[-+]?[.,]?[0-9]", digits) or len(digits) > 40:
        return {}
    return {
        point: Decimal(re.sub(rf"[^-+0-9eE{point}]", "", digits).replace(",", ".")).scaleb(0 if digits == text else -2)
        for point, form in _STYLES.items()
        if form.fullmatch(digits)
    }
