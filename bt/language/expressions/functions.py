"""The built-in functions, and the checked arithmetic that expressions run on."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bt.language import limits
from bt.language.expressions.curves import curve
from bt.language.expressions.indexes import near
from bt.language.types import ANY, BOOL, INT, LIST, NUMBER, TABLE, TEXT, Type, join, list_of
from bt.language.values import WHOLE
from bt.text import brief, exact, show

Sum = Callable[[Iterable[float]], float]
_HOLDERS = frozenset({list, dict})


class Fold(NamedTuple):
    """Code that goes through a comprehension's items as they come, each in place of `{}`, with no list between."""

    start: str
    step: str
    result: str
    lazy: bool = True
    """Whether it may stop before the end."""


LISTING = Fold("found = []", "found.append({})", "found")


@dataclass(frozen=True)
class Function:
    name: str
    run: Callable[..., Any]
    forms: Sequence[Sequence[Type]] | None
    """The lists of argument types that it takes; `None` if it takes anything."""
    returns: Type | Callable[[Sequence[Type]], Type]
    doc: str = ""
    options: Mapping[str, Type] = field(default_factory=dict)
    outside: bool = False
    """Its answer comes from outside the tree: `run` gets the agent first, and must go through its `ask`."""
    draws: bool = False
    """`run` gets a number from the agent's stream first."""
    true_when_alone: bool = False
    """Whether it is true for an agent alone in its team."""
    looks_into: bool = False
    """It neither keeps its first argument nor goes through all of it."""
    keeps_size: bool = False
    """Given single numbers, it gives one no larger."""
    inline: Mapping[int, str] = field(default_factory=dict)
    """For so many arguments, code that spares the call. It may name `{run}` and `{sqrt}`."""
    fold: Fold | None = None
    item_fields: Sequence[str] = ()
    """Numbers that the items of its first argument must have."""

    @property
    def pure(self) -> bool:
        return not (self.outside or self.draws)


def finite(value: Any) -> Any:
    if -9e18 < value < 9e18 or -WHOLE < value < WHOLE:  # the first test is much the quicker
        return value
    if -1e308 < value < 1e308:
        return float(value)
    raise OverflowError("the result is too large to be a number")


def number(value: Any) -> Any:
    if isinstance(value, int | float):
        return value
    raise TypeError(f"{brief(value)} is not a number")


def whole(value: Any) -> int:
    if value % 1:
        raise ValueError(f"a position in a list must be a whole number, not {exact(value)}")
    return int(value)


def power(base: float, exponent: float) -> float:
    try:
        result = math.pow(base, exponent)
    except ValueError:
        raise ValueError(f"{show(base)} to the power {show(exponent)} is not a number") from None
    except OverflowError:
        result = math.inf
    whole = isinstance(base, int) and isinstance(exponent, int) and exponent >= 0 and abs(result) < 2**53
    return int(result) if whole else finite(result)


def add(left: Any, right: Any) -> Any:
    """`+` where the operands may be lists or texts, which must not grow without end."""
    if isinstance(left, list | str) and len(left) + len(right) > limits.VALUE_SIZE:
        raise ValueError(f"the result is past the limit of {limits.VALUE_SIZE:,} items")
    return left + right


def limited(value: Any, levels: int) -> Any:
    """A value that was built from others, if so many levels of it are within the limits. Its parts may be shared."""
    room, depth, holders = limits.VALUE_SIZE, 0, [value] if type(value) in _HOLDERS else []
    while holders:
        if (room := room - sum(map(len, holders))) < 0:
            raise ValueError(f"the result is past the limit of {limits.VALUE_SIZE:,} items")
        if depth > limits.VALUE_DEPTH:
            raise ValueError(f"an item is nested deeper than the limit of {limits.VALUE_DEPTH} levels")
        if (depth := depth + 1) == levels:
            break
        holders = [
            item for one in holders for item in (one if type(one) is list else one.values()) if type(item) in _HOLDERS
        ]
    return value


def _text(value: Any) -> str:
    return show(value, None, limits.VALUE_SIZE)


def _extreme(choose: Callable[..., Any]) -> Callable[..., Any]:
    def extreme(*values: Any, **options: Any) -> Any:
        result = choose(*values, default=options.get("default", extreme)) if len(values) == 1 else choose(values)
        if result is extreme:
            raise ValueError(f"{choose.__name__} of an empty list; give it a default=")
        return result

    return extreme


def _round(value: float, digits: int | None = None) -> float:
    return round(value) if digits is None else round(value, int(max(-300, min(digits, 300))))


def _range(*bounds: float) -> list[int]:
    numbers = range(*map(int, bounds))
    if numbers[limits.VALUE_SIZE :]:
        raise ValueError(f"the range is past the limit of {limits.VALUE_SIZE:,} items")
    return list(numbers)


def _count(values: Iterable[Any]) -> int:
    # Zero counts: it is a fine id, and `count(x for x in ids)` must not miss it.
    return sum(value is not False and value is not None for value in values)


def total(numbers: Iterable[float]) -> float:
    """Rounded once, at the end. Python's own sum of floats differs between its releases."""
    rough = sum(numbers := numbers if type(numbers) is list else list(numbers))
    return rough if type(rough) is int or not math.isfinite(rough) else math.fsum(numbers)


def _log(value: float, *base: float) -> float:
    if min(value, *base, 1) <= 0:
        raise ValueError("the logarithm of a number that is not above 0")
    return math.log(value, *base)


def _sqrt(value: float) -> float:
    if value < 0:
        raise ValueError("the square root of a negative number")
    return math.sqrt(value)


def _get(table: Any, key: Any, default: Any = None) -> Any:
    return table.get(key, default)


def _between(draw: float, low: float, high: float) -> float:
    return finite(number(low) + (number(high) - low) * draw)  # type: ignore[no-any-return]


def _best(scored: list[tuple[Any, Any]]) -> Any:
    return max(scored, key=lambda pair: pair[1])[0] if scored else None


def _table(entries: list[tuple[Any, Any]]) -> dict[Any, Any]:
    if len(entries) > limits.VALUE_SIZE:
        raise ValueError(f"the table is past the limit of {limits.VALUE_SIZE:,} items")
    return {key if type(key) in (str, int) else _whole_key(key): value for key, value in entries}


def _whole_key(key: Any) -> int:
    if type(key) is not float or key % 1:
        raise ValueError(f"a table's key must be a text or a whole number, not {brief(key)}")
    return int(key)


def _sum_type(types: Sequence[Type]) -> Type:
    return INT if types[0].element.form in ("int", "bool") else NUMBER


def _arithmetic_type(types: Sequence[Type]) -> Type:
    return INT if all(one.form == "int" for one in types) else NUMBER


def _extreme_type(types: Sequence[Type]) -> Type:
    return join([types[0].element, *types[1:]] if types[0].form == "list" else types)


_N = NUMBER
_ONE, _NUMBERS = [[_N]], [[_N] * count for count in range(2, 33)]
_COLLECTION = [[LIST], [TABLE]]

RANDOM = Function(
    "random", _between, [[_N, _N]], _N, "`random(low, high)`: any number between the two, drawn afresh.", draws=True
)
CURVE = Function(
    "curve",
    curve,
    [[_N, list_of(list_of(_N))]],
    _N,
    "`curve(x, [[0, 1], [10, 0]])`: the height at x of straight lines through the points; flat beyond the ends.",
)
BEST = Function(
    "best",
    _best,
    None,
    ANY,
    "`best(x in items, score)`, `best(x in items, score, where=test)`: the item of highest score, the first on a tie,"
    " or none.",
    fold=Fold(
        "found = top = None", "score = {1}\nif top is None or score > top: found, top = {0}, score", "found", False
    ),
)
NEAR = Function(
    "near",
    near,
    [[LIST, _N, _N, _N]],
    lambda types: list_of(types[0].element),
    "`near(items, x, y, radius)`: the items whose own `x` and `y` are at most that far away, in their order.",
    looks_into=True,
    item_fields=("x", "y"),
)
TABLE_OF_PAIRS = Function("{}", _table, None, TABLE)

ADDED_LATER = frozenset({"best", "curve", "random", "near"})
"""A game may have had functions of these names first, and may keep them."""

BUILT_IN = {
    function.name: function
    for function in (
        Function("abs", abs, _ONE, _arithmetic_type, "`abs(x)`: x without its sign.", keeps_size=True),
        Function("ceil", math.ceil, _ONE, INT, "`ceil(x)`: x rounded up."),
        Function("floor", math.floor, _ONE, INT, "`floor(x)`: x rounded down."),
        Function(
            "round",
            _round,
            [[_N], [_N, _N]],
            lambda types: INT if len(types) == 1 else NUMBER,
            "`round(x)`, `round(x, digits)`: the nearest; a half goes to the even neighbour.",
        ),
        Function(
            "sqrt",
            _sqrt,
            _ONE,
            _N,
            "`sqrt(x)`: the square root.",
            inline={1: "{sqrt}({0}) if {0} >= 0.0 else {run}({0})"},
        ),
        Function(
            "clamp",
            lambda value, low, high: +max(low, min(value, high)),  # the sign makes a number of a bool
            [[_N, _N, _N]],
            _arithmetic_type,
            "`clamp(x, low, high)`: x, kept within the two.",
            keeps_size=True,
            inline={3: "({2} if {2} > {1} else {1}) if {2} < {0} else {0} if {0} > {1} else {1}"},
        ),
        Function("hypot", math.hypot, _NUMBERS, _N, "`hypot(dx, dy)`: the straight distance."),
        Function("sin", math.sin, _ONE, _N, "`sin(angle)`, in radians; `pi` is built in."),
        Function("cos", math.cos, _ONE, _N, "`cos(angle)`, in radians."),
        Function("atan2", math.atan2, [[_N, _N]], _N, "`atan2(dy, dx)`: the direction, in radians."),
        Function("log", _log, [[_N], [_N, _N]], _N, "`log(x)`, `log(x, base)`: the logarithm."),
        Function("exp", math.exp, _ONE, _N, "`exp(x)`: e to the power x."),
        Function("len", len, [*_COLLECTION, [TEXT]], INT, "`len(items)`: how many there are.", looks_into=True),
        Function("sum", total, [[list_of(_N)], [list_of(BOOL)]], _sum_type, "`sum(numbers)`: 0 if empty."),
        *(
            Function(
                choose.__name__,
                _extreme(choose),
                [[LIST], *_NUMBERS],
                _extreme_type,
                f"`{choose.__name__}(a, b)`, `{choose.__name__}(items, default=0)`: the {word}.",
                {"default": ANY},
                keeps_size=True,
                inline={2: f"{{1}} if {{1}} {beats} {{0}} else {{0}}"},
            )
            for choose, word, beats in ((min, "smallest", "<"), (max, "largest", ">"))
        ),
        Function(
            "any", any, [[LIST]], BOOL, "`any(tests)`: whether one holds.", fold=Fold("", "if {}: return True", "False")
        ),
        Function(
            "all",
            all,
            [[LIST]],
            BOOL,
            "`all(tests)`: whether every one holds; true if empty.",
            fold=Fold("", "if not {}: return False", "True"),
        ),
        Function(
            "count",
            _count,
            [[LIST]],
            INT,
            "`count(items)`: how many are neither false nor none.",
            fold=Fold("found = 0", "if (one := {}) is not False and one is not None: found += 1", "found", lazy=False),
        ),
        Function(
            "first",
            lambda items, default=None: next(iter(items), default),
            [[LIST]],
            lambda types: join([types[0].element, *types[1:]]).or_none(),
            "`first(items)`: the first, or none (or `default=`) if empty.",
            {"default": ANY},
            fold=Fold("", "return {}", "default"),
        ),
        Function(
            "sorted",
            sorted,
            _COLLECTION,
            lambda types: list_of(types[0].element),
            "`sorted(items)`, `sorted(items, reverse=true)`: in order. Lists sort by their first item first.",
            {"reverse": BOOL},
        ),
        Function(
            "range",
            _range,
            [[_N], [_N, _N]],
            list_of(INT),
            "`range(n)`, `range(start, n)`: the whole numbers below n.",
        ),
        Function(
            "get",
            _get,
            [[TABLE, ANY], [TABLE, ANY, ANY]],
            lambda types: join([types[0].item or ANY, *types[2:]]).or_none(),
            "`get(table, key, default)`: the table's entry, or the default.",
            inline={2: "{0}.get({1})", 3: "{0}.get({1}, {2})"},
            looks_into=True,
        ),
        NEAR,
        BEST,
        CURVE,
        RANDOM,
        Function("text", _text, [[ANY]], TEXT, "`text(x)`: x as `say` would show it."),
    )
}
