"""The codes of warnings, and a warning before it is silenced or shown."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bt.errors import Place
from bt.language.definition import Node
from bt.text import printable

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
    "never-fits": "A value that its place can never take, such as a number out of range, or a wrong key or position.",
    "blocked-steps": "A `once`, `cooldown` or `every` on one step, which also stops the steps after it.",
    "never-gives-up": "A `timeout` after which the node starts again at once, in spite of its gate.",
    "redrawn": "A `chance` that is drawn again in every tick while something else runs.",
    "late-claim": "A `claim` on an item that has already been picked.",
    "record-order": "Sorting or comparing that can come down to two records.",
    "range": "A subtraction that looks like a range.",
    "plus": "A `set` to `+1`, which does not add.",
    "command-name": "A command's name that holds arguments or several commands.",
    "quoted-name": "A name in quotes, which is not text.",
    "yes-no": "A `yes`, `no`, `on` or `off` that is text.",
    "joined-line": "A key without its colon, which YAML joins to the text above.",
    "comment": "A `#` that may have been meant as text, or a `//` that may have been meant as a comment.",
    "unknown-action": "A `do` whose action cannot be checked, since no `--plugin` has registered any.",
    "needless-silence": "A `silence` that has nothing left to silence.",
}
PROVED_CODES = {
    "dead-rung": "A rung that no inputs can reach.",
    "late-rung": "A rung that can run only if the inputs change while a rung above it is running.",
    "gap": "Inputs for which no rung of a selector applies.",
}
"""Those that only `--prove` gives."""
MATCH_CODES = {
    "unknown-id": "A part or a topic that the world does not know.",
    "narrow-type": "An input declared without `or none`, or without some members of its enum.",
}
"""Those that only a match gives, of a tree in its role."""


class Finding(NamedTuple):
    code: str
    place: Place
    message: str
    hint: str = ""
    nodes: Sequence[Node] = ()
    """Those on which it can be silenced; by default, the innermost that holds its line."""
    name: str = ""
    """The declaration that it is about, by which it can be silenced at the top of the file."""


class ProofResult(NamedTuple):
    """An answer of `--prove` that is neither an error nor a warning."""

    place: Place
    answer: Literal["proved", "not decided"]
    question: str
    reason: str = ""

    def __str__(self) -> str:
        heading = f"{self.place}: {self.answer}: {printable(self.question)}"
        return f"{heading}\n    {self.reason}" if self.reason else heading
