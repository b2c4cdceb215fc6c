"""Everything that can go wrong, and where."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rich.cells import cell_len

from bt.hints import Fix, suggest
from bt.plan import Plan
from bt.text import printable


class Error(Exception):
    """The base of every error that `bt` raises on purpose."""


class Place(NamedTuple):
    """A spot in a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    source_line: str = ""

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}:{self.column}")

    def excerpt(self) -> list[str]:
        """The source line, with a caret under the column."""
        if not self.source_line.strip():
            return []
        text = self.source_line.replace("\t", " ")
        start = max(0, self.column - 80)
        before = printable(text[start : self.column - 1])
        return [printable(text[start : start + 160]), " " * cell_len(before) + "^"]


class Problem(NamedTuple):
    """One mistake in a file, or one warning about it."""

    place: Place
    message: str
    hint: str = ""
    warning: str = ""
    """A warning's code; empty for an error."""

    @property
    def fix(self) -> Fix | None:
        """The replacement that mends it, where one is known."""
        return self.hint if isinstance(self.hint, Fix) else None

    def __str__(self) -> str:
        message = f"warning: {self.message} [{self.warning}]" if self.warning else self.message
        if inline := self.hint.startswith("did you mean"):
            message += f"; {self.hint}"
        details = self.place.excerpt() + ([printable(self.hint)] if self.hint and not inline else [])
        return "\n    ".join([f"{self.place}: {printable(message)}", *details])


class TreeError(Error):
    """A file has mistakes; `problems` lists them all."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class TickError(Error):
    """A tick went wrong. It issued and wrote nothing; `plan` carries the cancellations."""

    def __init__(self, message: str, plan: Plan, place: Place, values: Mapping[str, Any]) -> None:
        super().__init__(message, plan, place, values)
        self.message, self.plan, self.place, self.values = message, plan, place, values

    def __str__(self) -> str:
        return f"{self.place}: {printable(self.message)}"


class SaveError(Error):
    """Something cannot be saved, or a save cannot be restored."""


class ReplayError(Error):
    """Recorded ticks cannot be rebuilt, or would come out otherwise than they were played."""

    ticks = range(0)


class NotFoundError(Error, LookupError):
    """No such agent, node or tick; the message names the nearest."""


def unknown(lead: str, name: str, known: Iterable[str]) -> NotFoundError:
    """The error for a name that is not among the known ones, with the nearest."""
    return NotFoundError("; ".join(filter(None, [f"{lead} '{name}'", suggest(name, known)])))
