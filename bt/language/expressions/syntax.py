"""Parsing an expression's text, with a hint for each usual slip."""

import ast
import re
import unicodedata
import warnings
from functools import lru_cache

from bt.hints import fix
from bt.language import limits
from bt.language.data import nearly_a_number
from bt.language.document import Item, Items, Mapping, Scalar, Wording, is_empty, requote, warn_of_comment
from bt.language.problems import Problems
from bt.language.slips import COMMENT

_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_UNIT = "(?:s|secs?|seconds|ticks|turns)"
# Python would accept these, and mean something else.
_MISLEADING = [
    (r"#", "an expression cannot hold a comment", "move it above, or into 'about'"),
    (r"(?<![\w.])[0-9.]+%(?![\w(])", "'%' is the remainder, not per cent", "write 10% as 0.1"),
    (r"(?<![\w.])[0-9]+,0[0-9]{2}\b", "a comma here separates two values", "write 1,000 as 1000"),
    (r"\^", "'^' is not a power", "write '**'"),
    (r"&", "'&' is not allowed", "write 'and'"),
    (r"\|", "'|' is not allowed", "write 'or'"),
    (r"!(?!=)|~", "this sign does not mean 'not'", "write 'not'"),
]
_SLIPS = [
    (r"^[-+*/]=|\+\+$|--$", "write the whole new value, as in  set: {count: count + 1}"),
    (r"//(?= *\w+ +\w| *$)|/\*", COMMENT),
    (r"=>|=<|<>", "write '>=', '<=' or '!='"),
    (r"(?<![<>=!])=(?!=)", "write '==' to compare; to write memory, use 'set'"),
    (r"\b(AND|OR|NOT|And|Or|Not)\b", "write 'and', 'or' and 'not' in lower case"),
    (r"(?<![\w.])0[0-9]", "leave out the leading zero"),
    (rf"^{_NUMBER}s? +to +{_NUMBER} ?{_UNIT}$", "leave out the unit: a duration is in the game's own time"),
    (rf"\b{_NUMBER} +to +{_NUMBER}\b(?! *\w)", "only a duration can be a range; elsewhere, write  random(low, high)"),
    (r"\?", "write 'a if test else b'"),
    (r"^\s*[<>]", "something must stand on the left of the comparison"),
]
_MEANT = {"^": "**", "&&": "and", "&": "and", "||": "or", "|": "or", "!": "not", "~": "not"}
_MEANT |= {"//": " #", "/*": " #", "=>": ">=", "=<": "<=", "<>": "!=", "=": "=="}
_MEANT |= {spelling: word for word in ("and", "or", "not") for spelling in (word.upper(), word.title())}
_RANGE = re.compile(
    rf"({_NUMBER})s? ?(?:\.\.+|[~\u2026]|(?<! )[\u2013\u2014]|-(?=.*[a-z]$)) ?({_NUMBER})(?: ?{_UNIT})?"
)
_NO_SUBJECT = re.compile(r"([\w.]+(?:\([^()]*\)|\[[^][]*\])?) *(?:[<>]=?|[=!]=)([^<>=]*)\b(?:and|or) +([<>]=?|[=!]=)")
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
_MISLEADING_ANY = re.compile("|".join(form for form, _, _ in _MISLEADING))
FREE_TEXT = "this is read as an expression, so free text is written in both quotes: \"'like this'\""


def wording_of(item: Item, problems: Problems) -> Wording:
    """An item's text as an expression. What YAML took for a list or a mapping is put together again."""
    if isinstance(item, Scalar):
        warn_of_comment(item, problems)
    text = _text(item)
    return Wording(text, item, text)


def _text(item: Item) -> str:
    if isinstance(item, Items):
        return f"[{', '.join(map(_text, item.items))}]"
    if isinstance(item, Mapping):
        pairs = (key if is_empty(value) else f"{key}: {_text(value)}" for key, value in item.values.items())
        return f"{{{', '.join(pairs)}}}"
    assert isinstance(item, Scalar)
    return "None" if item.text == "~" else re.sub(r"[\t\r\n]", " ", item.text).strip(" ")


def parse_expression(wording: Wording, problems: Problems) -> ast.expr | None:
    text, item = wording.text, wording.item
    if len(text) > limits.EXPRESSION_CHARACTERS:
        message = f"this expression is over the limit of {limits.EXPRESSION_CHARACTERS:,} characters"
        problems.add(item.place, message, "name its parts under 'define'")
        return None
    if not text:
        header = isinstance(item, Scalar) and item.style in ("|", ">")
        hint = "YAML takes a leading '>' or '|' for the start of a text block" if header else ""
        problems.add(item.place, "an expression is missing here", hint or FREE_TEXT)
        return None
    parsed = _parse(text)
    if isinstance(parsed, ast.expr):
        return parsed
    offset, message, hint = parsed
    if isinstance(item, Scalar) and item.comment and "string" in message:
        problems.garbled(
            wording.place(offset), "YAML drops the '#' and all after it, as a comment", requote(item.place)
        )
    else:
        problems.add(wording.place(offset), message, hint)
    return None


def words_in(text: str) -> set[str] | None:
    """The names that an expression uses; none if the text is no expression."""
    parsed = _parse(text[: limits.EXPRESSION_CHARACTERS])
    if not isinstance(parsed, ast.expr):
        return None
    return {node.id for node in ast.walk(parsed) if isinstance(node, ast.Name)}


@lru_cache(maxsize=4096)
def _parse(text: str) -> ast.expr | tuple[int, str, str]:
    """The syntax tree, or the offset, message and hint of a mistake."""
    bare = _STRING.sub(lambda found: "'" + " " * (len(found[0]) - 2) + "'", text)
    if found := _RANGE.fullmatch(text):
        hint = "write  {0} to {1}  for a duration, and  random({0}, {1})  elsewhere".format(*found.groups())
        return 0, f"'{text}' is not a number", f"{hint}; to subtract, type a plain '-'"
    if not text.isidentifier() and (hint := nearly_a_number(text)):
        return 0, f"'{text}' is not a number", hint
    if _MISLEADING_ANY.search(bare) and bare.count("'") % 2 == bare.count('"') == 0:
        for form, message, hint in _MISLEADING:
            if found := re.search(form, bare):
                return found.start(), message, _mending(hint, bare, found.start())
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        return _explain(error, bare)
    except (ValueError, MemoryError, RecursionError):
        return 0, "this expression is nested too deeply, or holds a control character", ""
    if isinstance(tree, ast.Tuple) and tree.elts and tree.col_offset == tree.elts[0].col_offset:
        return (
            bare.index(","),
            "a comma here separates two values",
            "write 2.5 or 1000 for a number, [a, b] for a list",
        )
    return tree


def _mending(hint: str, text: str, offset: int) -> str:
    """The hint, with its replacement if the sign at the offset has one."""
    if not (old := next((sign for sign in _MEANT if text.startswith(sign, offset)), "")):
        return hint
    new = _MEANT[old]
    if new.isalpha():  # a word must not run into its neighbours
        before = " " if text[offset - 1 : offset].strip(" (") else ""
        new = before + new + (" " if text[offset + len(old) :][:1].strip() else "")
    return fix(hint, old, new)


def _explain(error: SyntaxError, bare: str) -> tuple[int, str, str]:
    if "character" in error.msg and (odd := re.search(r"[^\w\x20-\x7e]", bare)):
        name = unicodedata.name(odd[0], "control character").lower()
        hint = "retype it as a straight quote" if "quotation" in name else "retype it in plain characters"
        if odd[0] in _DASHES:
            hint = fix("retype it as a plain minus sign, '-'", odd[0], "-")
        return odd.start(), f"an expression cannot hold this {name} (U+{ord(odd[0]):04X})", hint
    message = f"cannot read this expression: {error.msg.split(';')[0].split('. ')[0].split(' (det')[0]}"
    if found := _NO_SUBJECT.search(bare):
        left, right, sign = found.groups()
        subject = right.strip() if re.fullmatch(_NUMBER, left) else left
        hint = fix(f"name what is compared again:  ... {subject} {sign} ...", sign, f"{subject} {sign}")
        return found.start(3), message, hint
    if "expected 'else'" in error.msg and (found := re.search(r"\bif\b", bare)):
        return found.start(), message, "write 'a if test else b'; or give 'if:' a line of its own, under the key"
    for form, hint in _SLIPS:
        if found := re.search(form, bare):
            return found.start(), message, _mending(hint, bare, found.start())
    if re.fullmatch(r"[^-+*/<>()]*\w \w.*", bare):
        return 0, message, FREE_TEXT
    return max(0, min((error.offset or len(bare)) - 1, len(bare) - 1)), message, ""
