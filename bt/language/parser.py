"""YAML text to a document, refusing the parts of YAML that silently change what was typed."""

import re
import unicodedata
from dataclasses import dataclass

import yaml

from bt.errors import Place
from bt.hints import fix
from bt.language import limits
from bt.language.document import Item, Items, Mapping, Scalar, requote
from bt.language.problems import Problems
from bt.language.slips import line_slip
from bt.language.source import Source

_ODD_SPACE = "[\xa0\u2000-\u200b\u202f\u205f\u3000\ufeff]"
_ODD_LAYOUT = re.compile(rf"[ -]*(?:\w+: ?)?(?P<space>{_ODD_SPACE})(?:[ -]|{_ODD_SPACE})*")
_KEY_AND_VALUE = re.compile(r"[ -]*[^\s:#'\"{\[-][^:#]*: +(?P<value>[^\s#].*)")
_CORE_TAG = re.compile(r"tag:yaml.org,2002:(str|int|float|bool|null|seq|map)")  # programs write these
_TOO_DEEP = f"the file is nested deeper than the limit of {limits.YAML_DEPTH} levels"
_REPAIR_CHARACTERS = 1_000_000  # each repair parses the file again


def parse(source: Source, problems: Problems) -> Item:
    """The file's document. A line that YAML cannot read is reported and blanked, so that reading goes on."""
    lines = [_mend_spaces(source, number, problems) for number in range(1, len(source.lines) + 1)]
    repairs = _REPAIR_CHARACTERS // (len(source.text) + 10_000)
    while True:
        try:
            return _Composer(source, problems).compose("\n".join(lines))
        except yaml.MarkedYAMLError as error:
            if not _mend_slip(error, source, lines, problems):
                line = _explain(error, source, lines, problems)
                lines[line.line - 1] = lines[line.line - 1][: line.column - 1] + "_"
            if not repairs:
                problems.raise_any()
            repairs -= 1
        except (yaml.YAMLError, UnicodeError):
            problems.stop(source.place(), "the text holds a control character", "save it as plain UTF-8")


def _mend_spaces(source: Source, number: int, problems: Problems) -> str:
    line = source.lines[number - 1]
    if line.isascii() or not (found := _ODD_LAYOUT.match(line)):
        return line
    name = unicodedata.name(found["space"]).lower()
    place = source.place(number, found.start("space") + 1)
    hint = fix("retype it as a space", found["space"], " ")
    problems.add(place, f"this {name} looks like a space, but YAML reads it as a letter", hint)
    return re.sub(_ODD_SPACE, " ", found[0]) + line[found.end() :]


def _mend_slip(error: yaml.MarkedYAMLError, source: Source, lines: list[str], problems: Problems) -> bool:
    """Report and mend a line that is not YAML. YAML may notice only at the next."""
    assert error.problem_mark
    written = [index for index, line in enumerate(lines[: error.problem_mark.line + 1]) if line.strip()]
    for index in written[-2:]:
        if slip := line_slip(lines[index]):
            problems.garbled(source.place(index + 1, slip.column), slip.message, slip.hint)
            lines[index] = slip.mended
            return True
    return False


def _explain(error: yaml.MarkedYAMLError, source: Source, lines: list[str], problems: Problems) -> Place:
    """Report a syntax error. Return where the value to blank begins, or stop if no one value is at fault."""
    mark = error.problem_mark
    assert mark is not None
    if "nesting depth" in (error.problem or ""):  # the scanner reads ahead of the events that are counted
        problems.stop(source.place(mark.line + 1, mark.column + 1), _TOO_DEEP)
    for suspect in (error.context_mark, mark):
        if suspect and suspect.line < len(lines) and (place := _unquoted_value(source, lines, suspect.line)):
            value = place.source_line[place.column - 1 :]
            hint = fix("write 'not' for '!'", "!", "not ") if re.match("![^=]", value) else requote(place)
            if re.match(r">=? *[\w.-]", value):
                hint = f"name what is compared each time, as in  hp > 10 and hp < 50; if it is text, {hint}"
            problems.garbled(place, f"YAML cannot read this value as it stands ({error.problem})", hint)
            return place
    place = source.place(min(mark.line + 1, len(lines)), mark.column + 1)
    if re.match(r"[ -]*\t", place.source_line):
        problems.stop(place, "YAML does not allow a tab in indentation", "indent with spaces")
    hint = "check that this line is indented like its neighbours, and that each key ends in ': '"
    if error.context_mark and re.search("flow|quoted", error.context or ""):
        place = source.place(error.context_mark.line + 1, error.context_mark.column + 1)
        hint = "close this bracket or quote; inside { } or [ ], put values with , : [ or { in quotes"
    elif error.context_mark and "simple key" in (error.context or ""):
        place = source.place(error.context_mark.line + 1, error.context_mark.column + 1)
        hint = "a key needs a colon and a space after it"
    elif mark.line and re.fullmatch(r"[ -]*\w+:\S.*", lines[mark.line - 1]):
        place, hint = source.place(mark.line, 1), "a key needs a colon and a space after it"
    return problems.stop(place, f"YAML cannot read this: {error.problem}", hint)


def _unquoted_value(source: Source, lines: list[str], index: int) -> Place | None:
    """Where the line's value begins, if the line is broken even on its own."""
    found = _KEY_AND_VALUE.match(lines[index])
    if not found or "\t" in lines[index][: found.start("value")]:
        return None
    try:
        for _ in yaml.parse(lines[index], yaml.CBaseLoader):
            pass
    except yaml.MarkedYAMLError as error:
        left_open = error.problem_mark and error.problem_mark.index >= len(lines[index])
        in_braces = re.fullmatch(r"\{\s*\w+: .*\}\s*", found["value"])
        if not left_open and not in_braces:
            return source.place(index + 1, found.start("value") + 1)
    return None


@dataclass
class _Open:
    """A list or mapping whose end has not come yet."""

    item: Items | Mapping
    anchor: str | None
    values_before: int
    key: Item | None = None
    height: int = 1


class _Composer:
    """Builds the document from parser events, without recursion."""

    def __init__(self, source: Source, problems: Problems) -> None:
        self.source, self.problems = source, problems
        self.open: list[_Open] = []
        self.anchors: dict[str, tuple[Item, int, int]] = {}  # with each one's values and height
        self.unused: dict[str, Place] = {}
        self.values = 0
        self.root: Item | None = None
        self.end = 1, 1  # of the last thing written; a block's own end mark is past its comments

    def compose(self, text: str) -> Item:
        for event in yaml.parse(text, yaml.CBaseLoader):
            if isinstance(event, yaml.NodeEvent):
                self.begin(event)
            elif isinstance(event, yaml.CollectionEndEvent):
                done = self.open.pop()
                if done.item.flow and event.end_mark:
                    self.end = event.end_mark.line + 1, event.end_mark.column + 1
                done.item.end = self.end
                self.finish(done.item, done.anchor, self.values - done.values_before, done.height)
        for anchor, place in self.unused.items():
            self.problems.garbled(place, f"YAML drops '&{anchor}', taking it for an anchor", requote(place))
        return self.root or Scalar(self.source, 1, 1, 1, "")

    def begin(self, event: yaml.NodeEvent) -> None:
        start, end = event.start_mark, event.end_mark
        assert start and end
        at = (self.source, start.line + 1, start.column + 1, end.line + 1)
        self.end = end.line + 1, end.column + 1
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event.anchor or "", Item(*at))
        if event.anchor:
            self.unused[event.anchor] = Item(*at).place
        if (tag := getattr(event, "tag", None)) and not _CORE_TAG.fullmatch(tag):
            message = "YAML drops a leading '!', taking it for a tag"
            hint = fix("write 'not' for '!', or put text in quotes", "!", "not ")
            self.problems.garbled(Item(*at).place, message, hint)
        self.count(1, 1, at[1], at[2])
        if isinstance(event, yaml.ScalarEvent):
            scalar = Scalar(*at, event.value, "" if tag and not tag.endswith("str") else event.style or "")
            if scalar.style in ("|", ">"):
                scalar.last_line = max(scalar.line, end.line + (end.column > 0))
                lines = self.source.lines[start.line : scalar.last_line]
                last = max((index for index, line in enumerate(lines) if line.strip()), default=0)
                self.end = scalar.line + last, len(lines[last]) + 1
            elif not scalar.style and end.line < len(self.source.lines):
                rest = self.source.lines[end.line][end.column :]
                scalar.comment = rest if rest.lstrip().startswith("#") else ""
            scalar.end = self.end
            return self.finish(scalar, event.anchor, 1, 1)
        assert isinstance(event, yaml.CollectionStartEvent)
        listed = isinstance(event, yaml.SequenceStartEvent)
        item = Items(*at, [], bool(event.flow_style)) if listed else Mapping(*at, {}, {}, bool(event.flow_style))
        return self.open.append(_Open(item, event.anchor, self.values - 1))

    def alias(self, anchor: str, at: Item) -> None:
        if anchor not in self.anchors:
            circular = any(held.anchor == anchor for held in self.open)
            message = "an alias cannot stand inside its own anchor" if circular else "YAML takes '*' for an alias"
            self.problems.garbled(at.place, message, "use a subtree" if circular else requote(at.place))
            self.unused.pop(anchor, None)
            return self.finish(Scalar(at.source, at.line, at.column, at.line, "_", end=self.end), None, 1, 1)
        item, values, height = self.anchors[anchor]
        self.unused.pop(anchor, None)
        self.count(values, height, at.line, at.column)
        return self.finish(item, None, values, height)

    def count(self, values: int, height: int, line: int, column: int) -> None:
        self.values += values
        if self.values > limits.YAML_VALUES:
            message = f"the file is over the limit of {limits.YAML_VALUES:,} keys and values"
            self.problems.stop(self.source.place(line, column), message)
        if len(self.open) + height > limits.YAML_DEPTH:
            self.problems.stop(self.source.place(line, column), _TOO_DEEP)

    def finish(self, item: Item, anchor: str | None, values: int, height: int) -> None:
        if anchor:
            self.anchors[anchor] = item, values, height
        if not self.open:
            if self.root is None:
                self.root = item
            elif not isinstance(item, Scalar) or item.text:
                self.problems.add(item.place, "a second YAML document starts here", "remove the '---' above")
            return
        parent = self.open[-1]
        parent.height = max(parent.height, height + 1)
        parent.item.last_line = max(parent.item.last_line, item.last_line)
        if isinstance(parent.item, Items):
            parent.item.items.append(item)
        elif parent.key is None:
            parent.key = item
        else:
            self.enter(parent.item, parent.key, item)
            parent.key = None

    def enter(self, mapping: Mapping, key: Item, value: Item) -> None:
        if not isinstance(key, Scalar):
            self.problems.garbled(key.place, "a key must be text", requote(mapping.place))
        elif key.text == "<<" and not key.style:
            self.problems.add(key.place, "merge keys ('<<') are not supported", "use a subtree, or 'extends'")
        elif first := mapping.keys.get(key.text):
            message = f"duplicate key '{key.text}', first given on line {first.line}"
            self.problems.add(key.place, message, "remove one, or start a new list entry with '- '")
        else:
            mapping.keys[key.text], mapping.values[key.text] = key, value
