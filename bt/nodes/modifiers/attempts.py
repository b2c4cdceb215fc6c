"""The counting that `repeat` and `retry` share."""

from typing import ClassVar

from bt.language.document import Scalar
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Modifier
from bt.lowering.code import RUNNING, block
from bt.lowering.shapes import Shape
from bt.text import show


class Attempts(Modifier):
    lasts = True
    again_after: ClassVar[int]
    """The status that calls for another attempt."""

    def read(self, node: NodeReader) -> None:
        written = node.values[self.key]
        endless = isinstance(written, Scalar) and written.text == "forever"
        self.count = None if endless else node.number(self.key, low=1, whole=True)

    def lower(self, b: Builder, inner: Shape) -> Shape:
        attempt, allowed = b.slot("attempt"), b.slot("allowed")
        again = f"r == {self.again_after} and {attempt} != {allowed}"
        return b.wrap(
            inner,
            hold=attempt,
            prolongs=True,
            enter=f"{allowed} = {b.value(self.count) if self.count else None}",
            before=b.remark(_progress, attempt, allowed),
            after=block(f"if {again}", f"{attempt} += 1", f"r = {RUNNING}"),
        )


def _progress(attempt: int, allowed: int | None) -> str:
    return f"attempt {attempt}" + (f" of {show(allowed)}" if allowed else "")
