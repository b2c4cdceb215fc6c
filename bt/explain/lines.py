"""Lines of styled text, made once for both plain output and rich."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING

from bt.text import printable

if TYPE_CHECKING:
    from rich.text import Text


class Line:
    """An indented line of `(text, style)` pieces. The text is never taken for markup."""

    def __init__(self, depth: int, *pieces: tuple[str, str]) -> None:
        self.pieces = [("  " * depth, ""), *((printable(text), style) for text, style in pieces)]

    def __str__(self) -> str:
        return "".join(text for text, _ in self.pieces)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Line) and self.pieces == other.pieces


def as_rich(lines: Iterable[Line]) -> "Text":
    from rich.text import Text

    return Text("\n").join(Text.assemble(*line.pieces) for line in lines)


class Readable(ABC):
    """An answer that can be printed, searched with `in`, or given to rich."""

    @abstractmethod
    def lines(self) -> list[Line]: ...

    def __str__(self) -> str:
        return "\n".join(map(str, self.lines()))

    def __contains__(self, words: str) -> bool:
        return words in str(self)

    def __rich__(self) -> "Text":
        return as_rich(self.lines())
