"""What people type from habit, or paste from elsewhere, and what to type instead."""

import re
from typing import NamedTuple

from bt.hints import fix

COMMENT = "a comment starts with two spaces and '# '"

_CONDITIONS = ("condition", "conditions", "cond", "when", "guard", "precondition", "only_if")
_RENAMED = {
    **dict.fromkeys(_CONDITIONS, "if"),
    **dict.fromkeys(("action", "task", "cmd"), "command"),
    **dict.fromkeys(("args", "arguments", "params", "parameters"), "with"),
    **dict.fromkeys(("description", "comment", "note"), "about"),
    **dict.fromkeys(("label", "title"), "name"),
}
_REWRITTEN = {
    ("children", "child", "nodes", "steps"): "list them right under the kind, as in 'sequence:' and then '- wait: 1'",
    (
        "type",
        "kind",
        "node",
    ): "the kind is itself the key: write 'selector:' or 'sequence:', with its nodes under it",
    ("else", "otherwise", "elif", "elseif", "else if", "else_if"): (
        "put both under 'selector:', the one with the 'if' first; the next runs when that fails"
    ),
    ("unless",): "write 'if: not ...'",
    ("fallback",): "write 'selector:'",
    ("loop",): "write 'repeat: forever', or 'repeat: 3'",
    ("delay", "sleep"): "write 'wait:', as a step of its own",
}


def key_hint(key: str) -> str:
    """For a key that other tools have."""
    if meant := _RENAMED.get(key.lower()):
        return fix(f"write '{meant}:'", key, meant)
    return next((hint for keys, hint in _REWRITTEN.items() if key.lower() in keys), "")


class LineSlip(NamedTuple):
    column: int
    message: str
    hint: str
    mended: str
    """The line as it was meant."""


def line_slip(line: str) -> LineSlip | None:
    """Such a line is sound inside a block of text, so ask only about one that has gone wrong."""
    if found := re.fullmatch(r"\s*((?:```|~~~).*)", line):
        return LineSlip(found.start(1) + 1, "a code fence is not YAML", fix("remove this line", found[1], ""), "")
    if found := re.match(r"""(?:\s*|[ -]*\w+:\s+|[^#]*: +(?:\{.*\}|\[.*\]|".*"|'.*')\s+)(//|/\*)""", line):
        message, hint = f"'{found[1]}' does not start a comment", fix(COMMENT, found[1], "#")
        return LineSlip(found.start(1) + 1, message, hint, line[: found.start(1)])
    if found := re.match(r"[ -]*([\u2010-\u2015\u2212\u2022])\s", line):
        hint = fix("retype it as a plain hyphen, '-'", found[1], "-")
        return LineSlip(
            found.start(1) + 1, f"'{found[1]}' does not start a list entry", hint, line.replace(found[1], "-", 1)
        )
    return None
