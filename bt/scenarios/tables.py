"""Tables of cases. Each row becomes what a scenario written in YAML would have been."""

import json
from collections.abc import Iterator
from collections.abc import Mapping as Table
from pathlib import Path
from typing import Any

from bt.errors import Place, TreeError
from bt.language import limits
from bt.language.document import Item, Items, Mapping, Scalar
from bt.language.problems import Problems
from bt.language.source import Source, read_source
from bt.language.types import Type
from bt.scenarios.csv import CsvTable
from bt.scenarios.values import CellValue

Types = Table[str, Table[str, Type]]
"""For `inputs`, `constants`, `blackboard` and `team`, the type of each name."""

_MOST_BYTES = 50_000_000
_ENDINGS = (".csv", ".tsv", ".jsonl", ".ndjson")


def rows_of(path: Path, asked_at: Place, types: Types, problems: Problems) -> list[Item]:
    ending = path.suffix.lower()
    if ending not in (*_ENDINGS, ".txt"):
        hint = "from a spreadsheet, save it as 'CSV UTF-8'"
        problems.add(asked_at, "a table must be a .csv or a .jsonl file", hint)
        return []
    try:
        source = read_source(path, asked_at, _MOST_BYTES, _ENDINGS)
    except TreeError as error:
        problems.stop(*error.problems[0][:3])
    is_json = ending in (".jsonl", ".ndjson")
    rows = _json_rows(source, types, problems) if is_json else CsvTable(source, types, problems).rows()
    if not (found := [_item(row, source, line) for line, row in rows]):
        problems.raise_any()
        problems.add(source.place(), "this table has no rows")
    return found


def _json_rows(source: Source, types: Types, problems: Problems) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(source.text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        try:
            if line.strip():
                yield number, _as_scenario(json.loads(line, object_pairs_hook=_with_unique_keys), types)
        except (ValueError, RecursionError) as error:
            place = source.place(number, getattr(error, "colno", 1))
            hint = 'each line is one object, such as {"inputs": {...}, "outputs": {...}}'
            problems.add(place, f"this line cannot be read: {getattr(error, 'msg', error)}", hint)


def _with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return table


def _as_scenario(row: Any, types: Types) -> Any:
    if not isinstance(row, dict):
        raise ValueError("it is not an object")
    if "outputs" in row:
        if not isinstance(expect := row.get("expect", {}), dict) or "blackboard" in expect:
            raise ValueError('"outputs" stands for "blackboard" in "expect", so give only one of them')
        row["expect"] = {**expect, "blackboard": row.pop("outputs")}
    # A game's view may hold more than the tree reads. With every input there, the rest cannot be slips.
    if isinstance(inputs := row.get("inputs"), dict) and inputs.keys() >= types["inputs"].keys():
        row["inputs"] = {name: value for name, value in inputs.items() if name.partition(".")[0] in types["inputs"]}
    return row


def _item(value: Any, source: Source, line: int, depth: int = 0) -> Item:
    at = (source, line, 1, line)
    if isinstance(value, Item):
        return value
    if isinstance(value, dict) and depth < limits.YAML_DEPTH:
        values = {key: _item(one, source, line, depth + 1) for key, one in value.items()}
        return Mapping(*at, values, {key: Scalar(*at, key) for key in value})
    if isinstance(value, list) and depth < limits.YAML_DEPTH:
        return Items(*at, [_item(one, source, line, depth + 1) for one in value])
    return CellValue(*at, "" if isinstance(value, dict | list) else str(value), '"', value=value)
