"""Values written as data: constants, starting values, and what is typed on a command line."""

import ast
import re
from collections.abc import Mapping as Table
from dataclasses import dataclass, field
from typing import Any

from bt.hints import fix, suggest
from bt.language import limits
from bt.language.document import Item, Items, Mapping, Scalar, as_text, is_empty, quoted
from bt.language.parser import parse
from bt.language.problems import Problems
from bt.language.source import Source
from bt.language.types import ANY, TEXT, Type
from bt.language.values import convert

_WORDS = {"true": True, "false": False, "none": None, "null": None, "~": None, "": None}
YES_AND_NO = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_NUMBER = re.compile(rf"[-+]?(?:{_DIGITS}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_QUOTED = re.compile(r"'[^'\\]*'")
NEARLY_NUMBERS = {
    r"[-+]?0[0-9]+": "leave out the leading zero",
    r"[-+]?[0-9.]+ ?%": "write a share as a fraction: 10% is 0.1",
    r"[0-9]+(:[0-9]+)+": "write one number, in the game's unit of time: 1:30 is 90 seconds",
    r"[-+]?[0-9]+([, \xa0\u202f'][0-9]+)+(\.[0-9]+)?": "write a number without commas or spaces, as in 1000 or 2.5",
    r"[-+]?[0-9.]+ ?(s|ms|sec|seconds?|min|minutes?|ticks?|turns?)": "write a bare number, in the game's unit of time",
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}": "there are no dates; to subtract, put spaces around '-'",
    r"[\u2212\u2013][0-9.]+": "retype the dash as a minus sign, '-'",
    r"[-+]?\.(inf|nan)": "numbers must be finite",
    r"0[xob][0-9a-f]+": "write it in decimal",
}


def nearly_a_number(text: str) -> str:
    """For text that only looks like a number, how to mend it."""
    return next((hint for form, hint in NEARLY_NUMBERS.items() if re.fullmatch(form, text, re.I)), "")


@dataclass
class DataReader:
    problems: Problems
    enums: Table[str, Type] = field(default_factory=dict)
    constants: Table[str, Any] = field(default_factory=dict)

    def read(self, item: Item, wanted: Type = ANY, depth: int = 0) -> Any:
        """The item's value. `wanted` only settles words that read two ways, as `none` or `12` can."""
        if depth > limits.VALUE_DEPTH:
            self.problems.stop(item.place, f"nested deeper than the limit of {limits.VALUE_DEPTH} levels")
        if isinstance(item, Items):
            return [self.read(one, wanted.item or ANY, depth + 1) for one in item.items]
        if isinstance(item, Mapping):
            fields = wanted.fields or {}
            return {
                self._key(item, key): self.read(one, fields.get(key) or wanted.item or ANY, depth + 1)
                for key, one in item.values.items()
            }
        assert isinstance(item, Scalar)
        if item.style:
            # Those used to expressions write free text as "'hello'" here too.
            return item.text[1:-1] if _QUOTED.fullmatch(item.text) else item.text
        is_none = item.text.lower() in ("none", "null") and wanted.optional
        if item.text in wanted.member_set or (wanted.form == "text" and not is_none):
            return as_text(item, "this", self.problems)
        return self._plain(item)

    def _key(self, mapping: Mapping, text: str) -> Any:
        key = mapping.keys[text]
        if mapping.flow and is_empty(mapping.values[text]):
            hint = "write 'key: value', with a space after the colon and no comma inside a value"
            self.problems.add(key.place, f"'{text}' has no value", hint)
        if key.style:
            return text
        enum, _, member = text.partition(".")
        if member in (self.enums.get(enum, TEXT).members or ()):
            return member
        return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text) else text

    def _plain(self, scalar: Scalar) -> Any:
        text = scalar.text
        homes = [name for name, enum in self.enums.items() if text in enum.member_set]
        if text.lower() in _WORDS:
            if homes:
                hint = f"write {homes[0]}.{text} for the member, or {text.title()} for the built-in value"
                self.problems.add(scalar.place, f"'{text}' could mean two different values", hint)
            if not text:
                as_text(scalar, "this", self.problems)
            return _WORDS[text.lower()]
        if hint := nearly_a_number(text):
            self.problems.add(scalar.place, f"'{text}' is not a number", f"{hint}; for text, write {quoted(text)}")
            return 0
        if _NUMBER.fullmatch(text):
            if abs(float(text)) >= 1e308:
                self.problems.add(scalar.place, "this number is too large")
                return 0
            return convert(int(text) if text.lstrip("+-").replace("_", "").isdecimal() else float(text))
        if text in self.constants and not homes:
            return self.constants[text]
        if (meant := YES_AND_NO.get(text.lower())) and not homes:
            hint = fix(f"write {meant}; for the word, write {quoted(text)}", text, meant)
            self.problems.warn("yes-no", scalar.place, f"'{text}' is text here, and any text counts as true", hint)
        enum, dot, member = text.partition(".")
        if dot and enum in self.enums:
            if member not in (members := self.enums[enum].members or ()):
                self.problems.add(scalar.place, f"{enum} has no member '{member}'", suggest(member, members))
            return member
        if self._is_formula(text):
            hint = f"formulas go under 'define'; for text, write {quoted(text)}"
            self.problems.add(scalar.place, "this must be a plain value, not a formula", hint)
            return 0
        return as_text(scalar, "this", self.problems)

    def _is_formula(self, text: str) -> bool:
        if len(text) > 200 or not re.fullmatch(r"[\w.() ]*[-+*/][-+*/\w.() ]+", text):
            return False
        try:
            names = [node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)]
        except SyntaxError:
            return False
        return all(name in self.constants for name in names)


def parse_value(text: str, wanted: Type = ANY, name: str = "the value") -> Any:
    """A value typed on a command line, read as it would be in a file. Raises `TreeError`."""
    if wanted.form == "text" and not (wanted.optional and text.lower() in ("none", "null")):
        return text
    problems = Problems()
    value = DataReader(problems).read(parse(Source(name, text), problems), wanted)
    problems.raise_any()
    return value
