"""A constant that is a table, as rows and columns."""

from typing import Any

from bt.review.pictures.rows import Grid
from bt.text import as_name, printable, shorten

_FEW = 3
"""So many entries read well enough on a line."""
_MOST_ROWS, _MOST_COLUMNS, _CELL_CHARACTERS = 40, 10, 40


def grid_of(value: Any) -> Grid:
    """Empty for a value that is better on a line. The longer side runs downwards, where there is more room."""
    rows = _entries(value)
    if rows and all(isinstance(row, dict | list | tuple) and row for row in rows.values()):
        table = {name: _entries(row) for name, row in rows.items()}
        columns = list(dict.fromkeys(column for row in table.values() for column in row))
        if len(table) * len(columns) <= _FEW:
            return ()
        if len(columns) > max(len(table), _MOST_COLUMNS // 2):
            shown = columns[: _MOST_ROWS + 1]
            turned = {one: {name: row[one] for name, row in table.items() if one in row} for one in shown}
            return _grid({one: turned.get(one, {}) for one in columns}, list(table))
        return _grid(table, columns)
    if isinstance(value, dict) and len(rows) > _FEW:
        return _grid({name: {"": one} for name, one in rows.items()}, [""])[1:]
    return ()


def _entries(value: Any) -> dict[str, Any]:
    pairs = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list | tuple) else ()
    return {as_name(key): one for key, one in pairs}


def _grid(table: dict[str, dict[str, Any]], columns: list[str]) -> Grid:
    shown, names = columns[:_MOST_COLUMNS], list(table)[:_MOST_ROWS]
    lines = [["", *shown]]
    lines += [[name, *(as_name(table[name][one]) if one in table[name] else "" for one in shown)] for name in names]
    if len(table) > len(names):
        lines.append([f"... {len(table) - len(names):,} more", *("" for _ in shown)])
    if len(columns) > len(shown):
        lines = [[*line, "..." if n else f"{len(columns) - len(shown):,} more"] for n, line in enumerate(lines)]
    return tuple(tuple(shorten(printable(cell), _CELL_CHARACTERS) for cell in line) for line in lines)


def is_heading(grid: Grid, row: int, column: int) -> bool:
    """Only a grid with an empty corner has a row of headings."""
    return column == 0 or (row == 0 and not grid[0][0])
