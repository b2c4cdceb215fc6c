"""How much of the text a problem is about, and the splice that mends it."""

import re

from bt.editing.splices import Splice, whole_word
from bt.errors import Problem
from bt.language.source import Source

_TOKEN = re.compile(r"[\w./-]*\w|[^\w\s]+|")


def extent(source: Source, problem: Problem) -> tuple[int, int]:
    """What a fix would replace, or else the word or sign at its place."""
    if splice := fix(source, problem):
        return splice.start, splice.end
    start = source.offset(problem.place.line, problem.place.column)
    return start, found.end() if (found := _TOKEN.match(source.text, start)) else start


def fix(source: Source, problem: Problem) -> Splice | None:
    if not problem.fix or not (old := problem.fix.old):
        return None
    line = problem.place.line
    start, end = source.offset(line, problem.place.column), source.offset(line, len(source.text) + 1)
    found = whole_word(old).search(source.text, start, end)
    return Splice(*found.span(), problem.fix.new) if found else None
