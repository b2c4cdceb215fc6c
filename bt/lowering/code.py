"""Putting snippets together."""

from itertools import count
from typing import Any

from py_trees.common import Status

FAILURE, SUCCESS, RUNNING = range(3)
STATUSES = (Status.FAILURE, Status.SUCCESS, Status.RUNNING)


def lines(*snippets: object) -> str:
    return "\n".join(map(str, filter(None, snippets)))


def block(head: str, *body: object) -> str:
    """`head:` with the body indented under it, or nothing if the body is empty."""
    text = lines(*body)
    return f"{head}:\n " + text.replace("\n", "\n ") if text else ""


def branch(test: str, yes: object, no: object = "") -> str:
    return lines(block(f"if {test}", yes), block("else", no)) if yes else block(f"if not ({test})", no)


class Constants:
    """The globals of generated code."""

    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {}
        self._names: dict[object, str] = {}
        self._numbers = count()

    def __call__(self, value: object) -> str:
        """Code that stands for the value."""
        if value is None or type(value) in (bool, int, float):
            return f"({value!r})"
        identity = value if isinstance(value, str) else id(value)
        if identity not in self._names:
            self.namespace[name := f"_k{next(self._numbers)}"] = value  # ticks on several threads may be compiling
            self._names[identity] = name
        return self._names[identity]
