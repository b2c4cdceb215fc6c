"""The codes of warnings, and a warning before it is silenced or shown."""

from collections.abc import Sequence
from typing import NamedTuple

from bt.errors import Place
from bt.language.definition import Node

CODES = {
    "unreachable": "A rung below one that never fails, or a step after one that never succeeds.",
    "early-command": "A command issued before a check that can fail.",
    "interrupts": "A rung that succeeds at once, above a lasting action.",
    "never-written": "Memory that is read but never written.",
    "never-read": "Memory, or a working value, that is never read.",
    "unused": "An input, constant, define or subtree that nothing uses.",
    "always-zero": "A `//` that always gives 0.",
    "always-true": "A comparison that is always true.",
    "always-false": "A comparison that is always false.",
    "missing-member": "A table that misses a member of the enum by which it is looked up.",
    "comment": "A `#` after one space, which may have been meant as text.",
    "needless-silence": "A `silence` that has nothing left to silence.",
}
PROVED_CODES: dict[str, str] = {}
"""Those that only `--prove` gives."""


class Finding(NamedTuple):
    code: str
    place: Place
    message: str
    hint: str = ""
    nodes: Sequence[Node] = ()
    """Those on which it can be silenced."""
    name: str = ""
    """The declaration that it is about, by which it can be silenced at the top of the file."""
