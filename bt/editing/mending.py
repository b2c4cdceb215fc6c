"""Making half-typed text into YAML, so that the rest of the file can still be read."""

import re
from collections.abc import Iterator
from functools import lru_cache

import yaml

from bt.language.source import Source

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PIECE = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*'|(?P<open>["']))|[][(){}]""")
_FLOW_OR_QUOTED = re.compile(r"""[ -]*(?:[^:#"'{[]+: +)?["'{[]""")
_REACH = 30  # an open quote is only noticed some lines on
_CHARACTERS = 3_000_000  # each try parses the file again


@lru_cache(maxsize=64)
def mend(text: str) -> str:
    """Whatever is kept stays at its line and column. Most files are as they were at the last key."""
    lines = Source("", text).lines
    if (fault := _fault(lines)) is None:
        return text
    tries = _CHARACTERS // (len(text) + 10_000)
    while fault is not None:
        furthest = fault, lines[:fault]  # if nothing helps, the rest is dropped
        for number, line in _repairs(lines, fault):
            if (tries := tries - 1) < 0:
                break
            tried = [*lines[:number], line, *lines[number + 1 :]]
            if (further := _fault(tried)) is None:
                return "\n".join(tried)
            if further > furthest[0]:
                furthest = further, tried
        lines = furthest[1]
        fault = _fault(lines)
    return "\n".join(lines)


def closed(text: str, brackets: str = "([{") -> str:
    """The text with its open quote and brackets closed."""
    waiting: list[str] = []
    for found in _PIECE.finditer(text):
        if found["open"]:
            waiting.append(found["open"])
            break
        if found[0] in brackets:
            waiting.append(_CLOSERS[found[0]])
        elif waiting[-1:] == [found[0]]:
            waiting.pop()
    return text + "".join(reversed(waiting))


def _fault(lines: list[str]) -> int | None:
    """The index of the line at which YAML gives up."""
    try:
        for _ in yaml.parse("\n".join(lines), yaml.CBaseLoader):
            pass
    except yaml.MarkedYAMLError as error:
        return min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    except (yaml.YAMLError, UnicodeError):
        return next((index for index, line in enumerate(lines) if not line.replace("\t", "").isprintable()), 0)
    return None


def _repairs(lines: list[str], fault: int) -> Iterator[tuple[int, str]]:
    """Other ways to write one line; first those that lose nothing."""
    written = [index for index in range(fault, -1, -1) if lines[index].strip()[:1] not in ("", "#")]
    for index in written[:_REACH]:
        if _FLOW_OR_QUOTED.match(line := lines[index]) and (whole := closed(line, "[{")) != line:
            yield index, whole
    for index in written[:3]:
        if not re.search(r":(\s|$)", line := lines[index]):
            yield index, line.rstrip() + ":"
    for index in written[:2]:
        if found := re.match(r"[^:]*:(?=.)", lines[index]):
            yield index, found[0]
        yield index, ""
