"""A request's `set`: keys of memory, or entries of tables, as in `seen[12]`."""

import re
from typing import Any

from bt.errors import Error
from bt.state.changes import Path
from bt.state.memory import Memory
from bt.text import brief

_ENTRY = re.compile(r"""(\w+)(?:\[(?P<number>-?[0-9]{1,19})\]|\[(['"]?)(?P<text>[^][]+)\3\]|\.(?P<field>\w+))""")


def write(memory: Memory, values: dict[str, Any]) -> None:
    """All or nothing, in the order given."""
    replaced: dict[str, Any] = {}
    writes: list[tuple[str, Any, Path]] = []
    for target, value in values.items():
        if found := _ENTRY.fullmatch(target):
            name, key = found[1], int(found["number"]) if found["number"] else found["text"] or found["field"]
            key, value = memory.checked_entry((name,), key, value)
            if not isinstance(table := replaced.get(name, memory.peek(name)), dict):
                raise Error(f"{name} is {brief(table)}, and not a table, so it has no entries")
            writes.append((name, value, (key,)))
        else:
            replaced[target] = memory.checked((target,), value)
            writes.append((target, replaced[target], ()))
    for one in writes:
        memory.store(*one)
