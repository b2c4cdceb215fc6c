"""Inputs become the same plain data wherever they stand, and whatever was read before."""

import enum
import random
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import make_dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache, reduce
from types import MappingProxyType, SimpleNamespace

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

import bt
from bt.language import limits
from bt.language.input_readers import reader
from bt.language.types import ANY, BOOL, INT, NUMBER, TEXT, Type, list_of
from bt.language.values import Misfit, convert
from tests.conftest import memory_held

Plain = enum.Enum("Plain", {"a": 1, "other": "b", "nothing": None})
Level = enum.IntEnum("Level", {"a": 1, "b": 0})
Word = enum.StrEnum("Word", ["a", "b"])
Mixed = enum.Enum("Mixed", {"first": "a"}, type=str)
Count = enum.Enum("Count", {"one": 1}, type=int)
Flags = enum.Flag("Flags", ["a", "b"])
Bits = enum.IntFlag("Bits", ["a", "b"])
Int, Float, List, Dict = (type("Sub", (base,), {}) for base in (int, float, list, dict))


class Text(str):
    def __str__(self):
        return "something else"


class Constant(dict):
    def __getitem__(self, key):
        return 0


class Row:
    """It can be subscripted, but is no mapping, and so has no fields."""

    def __init__(self, entries):
        self._entries = entries

    def __getitem__(self, key):
        return self._entries[key]


# Within a row, values are easily taken for each other.
ALIKE = [
    [
        1,
        1.0,
        True,
        Level.a,
        Plain.a,
        Count.one,
        Bits.a,
        Flags.a,
        Int(1),
        Float(1),
        Decimal(1),
        Fraction(1),
        "1",
        1 + 0j,
    ],
    [1, np.int64(1), np.float64(1), np.True_, np.array(1), np.array([1]), np.uint8(1)],
    [0, 0.0, -0.0, False, Level.b, Flags(0), Bits(0), np.int64(0), np.float64(0), bytes(8), Decimal("-0")],
    [0.1, np.float32(0.1), np.float64(0.1), Decimal("0.1"), Fraction(1, 10), "0.1", Float(0.1)],
    ["a", Word.a, Mixed.first, Text("a"), np.str_("a"), Plain.a, Level.a, b"a"],
    ["b", Plain.other, "é", "\ud800", Flags.a | Flags.b],
    ["2020-01-02", date(2020, 1, 2)],
    [None, Plain.nothing, np.ma.masked],
    [2**63, 2**64, -(2**63) - 1, 10**400, 1e30, 1.5e308, 2.0**63, -1, 3, Fraction(10**400)],
    [0.5, float("nan"), float("inf"), Decimal("NaN"), Decimal("sNaN"), Decimal("Infinity"), object()],
]
LETTER = Type("text", "Letter", members=("a", "b"))
SCALARS = {
    "int": INT,
    "number": NUMBER,
    "bool": BOOL,
    "text": TEXT,
    "any": ANY,
    "Letter": LETTER,
    "int from 0.5": replace(INT, low=0.5),
    "number from 0 to 1": replace(NUMBER, low=0.0, high=1.0),
}
USUAL = {"int": [1, 0], "number": [1, 0, 0.0, 0.1], "bool": [True, False], "text": ["a", "b"], "any": [1, 0, "a", None]}


def outcome(function, *arguments):
    try:
        return repr(function(*arguments))
    except Misfit as misfit:
        return f"refused: {misfit}"


def draw_type(chance, depth):
    form = chance.choice(["scalar", "list", "table", "record", "records"]) if depth else "scalar"
    if form == "scalar":
        kind = chance.choice(list(SCALARS.values()))
    elif form == "list":
        kind = list_of(draw_type(chance, depth - 1))
    elif form == "table":
        kind = Type("table", key=chance.choice([TEXT, INT, LETTER, NUMBER, ANY]), item=draw_type(chance, depth - 1))
    else:
        names = chance.sample(["x", "y", "items"], chance.randint(1, 3))
        kind = Type("table", fields={name: draw_type(chance, chance.randrange(depth)) for name in names})
        kind = list_of(kind) if form == "records" else kind
    return kind.or_none() if chance.random() < 0.2 else kind


def draw_value(chance, kind):
    if kind.optional and chance.random() < 0.2:
        return None
    if kind.form == "any" and chance.random() < 0.3:
        return draw_value(chance, draw_type(chance, 1))
    if kind.form == "list":
        return [draw_value(chance, kind.item) for _ in range(chance.choice([0, 1, 1, 4, 9]))]
    if kind.key:
        return {draw_value(chance, kind.key if kind.key.scalar else INT): draw_value(chance, kind.item) for _ in "abc"}
    if kind.fields:
        return {name: draw_value(chance, field) for name, field in kind.fields.items()}
    return 1 if kind.low else chance.choice(USUAL[kind.form])


@cache
def record_classes(names):
    return namedtuple("Record", names), make_dataclass("Record", names), msgspec.defstruct("Record", names, gc=False)


def reordered(entries):
    ordered = OrderedDict(entries)
    for key in list(entries)[:1]:
        ordered.move_to_end(key)
    return ordered


def disguised(chance, value):
    """The value, with one part replaced by something like it."""
    if type(value) not in (list, dict):
        return chance.choice(chance.choice([row for row in ALIKE if row[0] == value] * 9 + ALIKE))
    if type(value) is list and chance.random() < 0.3:  # a game makes all of its items in one way
        seed = chance.random()
        return [disguised(random.Random(seed), item) for item in value]
    if value and chance.random() < 0.75:
        key, changed = chance.choice(list(value) if type(value) is dict else range(len(value))), value.copy()
        if type(value) is dict and chance.random() < 0.2:
            other = disguised(chance, key)
            hashable = not isinstance(other, np.ndarray | Decimal)
            return {other if hashable and one is key else one: item for one, item in value.items()}
        changed[key] = disguised(chance, value[key])
        return changed
    if type(value) is list:
        flat = not any(type(item) in (list, dict) for item in value)
        return chance.choice(
            [
                tuple,
                List,
                deque,
                lambda items: dict(enumerate(items)).values(),
                *([set, frozenset, np.array] if flat else []),
            ]
        )(value)
    options = [Dict(value), Constant(value), MappingProxyType(value), reordered(value), Counter(value), Row(value)]
    options += [dict(reversed(value.items())), defaultdict(int, value), value | {"undeclared": 1}]
    if value and all(key in ("x", "y", "items") for key in value):
        options += [sort(**value) for sort in (SimpleNamespace, *record_classes(tuple(value)))]
    return chance.choice(options)


@pytest.mark.parametrize("seed", range(4))
def test_a_reader_agrees_with_convert_whatever_it_read_before(seed):
    chance = random.Random(seed)

    def plain(value):
        copy, packed = read(value)
        assert repr(copy) == repr(msgspec.msgpack.decode(packed))
        assert exactly_plain(copy)
        return copy

    for _ in range(150):
        kind = draw_type(chance, chance.randint(1, 3))
        usual = draw_value(chance, kind)
        for turn in range(12):
            if turn < 10:  # a reader that has met an unusual value goes on in another way
                read = reader(kind, "it")
            for value in [usual] * 3 + [disguised(chance, usual)] * 3:
                assert outcome(plain, value) == outcome(convert, value, kind, "it"), (kind, value)


def exactly_plain(value):
    if type(value) is dict:
        return all(map(exactly_plain, [*value, *value.values()]))
    if type(value) is list:
        return all(map(exactly_plain, value))
    return type(value) in (type(None), bool, int, float, str)


@pytest.mark.parametrize("written", SCALARS)
@pytest.mark.parametrize("optional", ["", " or none"])
def test_a_single_value_converts_alike_alone_and_beside_an_unusual_one(load, written, optional):
    kind = SCALARS[written].or_none() if optional else SCALARS[written]
    root = "root: {command: tell, with: {it: it}}"
    agent = load(f"enums: {{Letter: [a, b]}}\ninputs: {{it: {written}{optional}, other: int}}\n{root}").agent()
    for value in (value for row in ALIKE for value in row):
        for other in (1, Decimal(1)):
            expected = outcome(convert, value, kind, "the input it")
            if expected.startswith("refused"):
                with pytest.raises(bt.TickError) as caught:
                    agent.tick({"it": value, "other": other})
                assert expected.removeprefix("refused: ") == caught.value.message
            else:
                told = agent.tick({"it": value, "other": other}).commands[0].args["it"]
                assert exactly_plain(told)
                assert repr(told) == expected or not -(2**63) < told < 2**63
                *_, last = agent.history.replay()
                assert repr(last.inputs["it"]) == expected


@pytest.mark.parametrize(
    ("value", "kind", "expected"),
    [
        (True, INT, 1),
        (np.True_, NUMBER, 1),
        (np.True_, ANY, True),
        (np.array(2.5), ANY, 2.5),
        (np.array([[1, 2]]), ANY, [[1, 2]]),
        (np.rec.array([(1, 2)], names="x,y"), list_of(Type("table", fields={"y": INT})), [{"y": 2}]),
        (Level.a, INT, 1),
        (Level.a, TEXT, "a"),
        (Level.a, ANY, "a"),
        (Bits.a, BOOL, True),
        (Mixed.first, LETTER, "a"),
        (Text("a"), TEXT, "a"),
        (Flags.a | Flags.b, ANY, "a|b"),
        (Flags.a | Flags.b, list_of(LETTER), ["a", "b"]),
        (Flags(0), TEXT, ""),
        (Fraction(1, 2), NUMBER, 0.5),
        ({np.True_: Word.a}, ANY, {True: "a"}),
    ],
)
def test_what_an_unusual_value_becomes(value, kind, expected):
    assert repr(reader(kind, "it")(value)[0]) == repr(expected)


@pytest.mark.parametrize("number", [1, True, 1.0, "1", Level.a, Count.one, np.int64(1), Text("1")])
@pytest.mark.parametrize("done", ["done", Text("done"), enum.Enum("Result", {"OK": "done"}).OK])
def test_time_results_and_answers_of_functions_convert_like_inputs(write, number, done):
    path = write("root: {command: tell, with: {now: now, answer: answer()}}")
    agent = bt.load(path, functions={"answer": lambda: [Text("a"), np.True_, Level.a]}).agent()
    told = agent.tick(now=Level.a, results={number: done}).commands[0].args
    [tick] = agent.history.replay()
    assert repr((told, tick.results)) == repr(({"now": 1, "answer": ["a", True, "a"]}, {1: "done"}))


POINTS = list_of(Type("table", fields={"x": NUMBER, "y": NUMBER}))


class Vector:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __getitem__(self, axis):
        return (self.x, self.y)[axis]


@pytest.mark.parametrize("many", [1, 20])
@pytest.mark.parametrize("holding", [list, iter, deque, lambda units: dict(enumerate(units)).values()])
def test_a_games_own_objects_become_plain_data(load, many, holding):
    agent = load("""
        enums: {Letter: [a, b]}
        types:
          Point: {x: number, y: number}
          Unit: {id: int, kind: Letter, at: Point, aim: Point or none, tags: "list[text]", cargo: "table[Letter, int]"}
        inputs: {units: "list[Unit]"}
        root: {command: tell, with: {units: units}}
    """).agent()
    given = {"kind": Plain.other, "at": Vector(np.float32(0.5), np.int64(2)), "aim": None}
    given |= {"tags": {"z", Word.a}, "cargo": {Plain.a: 3.0}}
    plain = {"kind": "b", "at": {"x": 0.5, "y": 2}, "aim": None, "tags": ["a", "z"], "cargo": {"a": 3}}
    for _ in range(3):
        plan = agent.tick({"units": holding([SimpleNamespace(id=n, **given) for n in range(many)])})
        assert repr(plan.commands[0].args["units"]) == repr([{"id": n} | plain for n in range(many)])
    with pytest.raises(bt.TickError, match=r"units\[0\].id should be int, but is 0.5"):
        agent.tick({"units": holding([SimpleNamespace(id=0.5, **given)] * many)})


def test_equal_lists_are_kept_once_across_readers_sides_and_classes():
    readers, seen = [reader(POINTS, "it"), reader(replace(POINTS), "it")], defaultdict(list)
    for turn in range(3000):
        side, sort = turn % 5, [dict, SimpleNamespace, Dict][turn % 3]
        seen[side].append(readers[turn % 2]([sort(x=side, y=y, undeclared=turn % 7) for y in range(5)]))
        readers[0]([{"x": turn, "y": -1}])
    assert [len({(id(copy), id(packed)) for copy, packed in reads}) for reads in seen.values()] == [1] * 5


def test_a_date_does_not_pass_for_the_text_that_was_read_before():
    read = reader(list_of(Type("table", fields={"day": TEXT})), "it")
    for _ in range(3):
        read([{"day": "2020-01-02"}])
    with pytest.raises(Misfit, match="should be text, but is a date"):
        read([{"day": date(2020, 1, 2)}])


@pytest.mark.parametrize("fraction", [0, 0.5])
def test_a_list_changed_in_place_is_read_anew(fraction):
    read, points = reader(POINTS, "it"), [{"x": x + fraction, "y": fraction} for x in range(9)]
    for y in (fraction, 0.25, 0, 0.0, -0.0, 1, 0, 0.25):
        points[5]["y"] = y
        assert {repr(read(points)[0]) for _ in range(4)} == {repr(points)}


def _repeated(width, depth):
    return reduce(lambda inner, _: [inner] * width, range(depth), 0)


def test_an_undeclared_field_is_not_looked_into():
    endless = _repeated(2, 100)
    read = reader(POINTS.or_none(), "it")
    for given in (None, [], *[[{"x": 1, "y": 2, "game": endless}]] * 3):
        assert read(given)[0] == (given and [{"x": 1, "y": 2}])
    point, more = {"x": 1, "y": 2}, {"x": 1, "y": 2, "game": endless}
    for kind, first, later in (
        (POINTS, [point], [point, more]),
        (POINTS.item, point, more),
        (Type("table", fields={"points": POINTS}), {"points": []}, {"points": [more]}),
    ):
        read = reader(kind, "it")
        assert [read(given)[0] for given in (first, first, later)] == [first, first, convert(later, kind)]


@pytest.mark.parametrize("shape", [(10, 14), (100_000, 2), (3_000, 4)])
@pytest.mark.parametrize(
    ("kind", "holding"),
    [
        (ANY, lambda it: it),
        (list_of(INT), lambda it: it),
        (list_of(list_of(list_of(list_of(INT)))), lambda it: it),
        (Type("table", key=TEXT, item=INT), lambda it: {"a": it}),
        (POINTS, lambda it: it),
        (POINTS, lambda it: [{"x": it, "y": 0}] * 1000),
        (POINTS.item, lambda it: {"x": it, "y": 0}),
    ],
)
def test_a_small_value_that_stands_for_a_vast_one_is_refused(kind, holding, shape):
    with pytest.raises(Misfit, match=r"^it.* (should be|is past the limit)"):
        reader(kind, "it")(holding(_repeated(*shape)))


def test_a_result_without_end_is_named_in_brief(load):
    loop = []
    loop += [loop, loop]
    for result in (_repeated(10, 30), loop):
        with pytest.raises(bt.Error, match=r"results\[1\] is '\[\[.{95}\.\.\.', not 'done'"):
            load("root: {command: go}").agent().tick({}, results={1: result})


@pytest.mark.parametrize("rest", [[], [None]])
def test_a_list_that_has_been_read_is_the_readers_own(rest):
    read, points = reader(list_of(POINTS.item.or_none()) if rest else POINTS, "it"), [{"x": 0, "y": 0}, *rest]
    copies = []
    for x in range(4):
        points[0]["x"] = x
        copies.append(read(points)[0])
    assert copies == [[{"x": x, "y": 0}, *rest] for x in range(4)]


def test_a_list_that_fits_one_type_is_still_checked_for_another():
    loose, strict = reader(list_of(INT), "it"), reader(list_of(replace(INT, low=0)), "it")
    for _ in range(3):
        loose([-1]), strict([1])
    with pytest.raises(Misfit, match=r"it\[0\]"):
        strict([-1])


def test_lists_that_are_no_longer_given_are_forgotten():
    read = reader(POINTS, "it")
    with memory_held() as held:
        for x in range(10_000):
            read([{"x": x, "y": 0}])
        assert held() < 1_000_000


def test_the_limits_hold_for_usual_values_too(monkeypatch):
    monkeypatch.setattr(limits, "VALUE_SIZE", 30)
    assert len(reader(POINTS, "it")([{"x": 0, "y": 0}] * 10)[0]) == 10
    with pytest.raises(Misfit, match="limit of 30 items"):
        reader(POINTS, "it")([{"x": 0, "y": 0}] * 11)
    kind, value = INT, 1
    for _ in range(limits.VALUE_DEPTH + 1):
        kind, value = list_of(kind), [value]
    with pytest.raises(Misfit, match="nested deeper"):
        reader(kind, "it")(value)


def test_a_replay_takes_inputs_as_they_were_recorded(load):
    agent = load("inputs: {it: int}\nroot: {check: it > 0}").agent()
    agent.tick({"it": 1})
    replayer, page = agent.history.page_at(0)
    page.tape = page.tape[:-1] + msgspec.msgpack.encode(True)  # as earlier versions let a bool through
    [tick] = replayer.replay(agent.id, page)
    assert repr(list(tick.visits[0].steps[0].values.values())) == "[True, True]"


def test_a_proxy_is_taken_for_the_value_that_it_stands_for(load):
    class Lazy:
        __class__ = int
        __int__ = __index__ = __trunc__ = lambda _: 7
        __float__ = lambda _: 7.0  # noqa: E731

    agent = load("inputs: {it: int}\nroot: {command: tell, with: {it: it, at: now}}").agent()
    assert agent.tick({"it": Lazy()}, now=Lazy()).commands[0].args == {"it": 7, "at": 7}
    assert agent.history.tick().inputs == {"it": 7}


@pytest.mark.parametrize("written", ["{x: a, y: a}", "{y: a, x: a}", "{x: a, y: a, z: a}"])
def test_a_record_that_is_spelled_out_has_just_its_fields_in_order_and_in_range(load, written):
    def told(field, a):
        head = f"types: {{P: {{x: int, y: {field}}}}}\ninputs: {{a: int}}\ncommands: {{go: {{to: P}}}}\n"
        return load(head + f"root: {{command: go, with: {{to: '{written}'}}}}").agent().tick({"a": a}).commands[0].args

    assert repr(told("number", 1)) == repr({"to": {"x": 1, "y": 1}})
    with pytest.raises(bt.TickError, match=r"\.y"):
        told("int from 0", -1)


@pytest.mark.parametrize("argument", ["{a: x}", "{a: x, 2: [x]}", "{a: [x]}", "[[x], [x]]"])
def test_a_tick_replays_after_the_game_has_changed_its_arguments(load, argument):
    agent = load(f"inputs: {{x: int}}\nroot: {{command: go, with: {{it: '{argument}'}}}}").agent()
    for x in range(3):
        given = agent.tick({"x": x}).commands[0].args["it"]
        for part in [*(given.values() if type(given) is dict else given), given]:
            if type(part) is not int:
                part.clear()
    assert [tick.inputs["x"] for tick in agent.history.replay()] == [0, 1, 2]


@pytest.mark.parametrize("key", ["format", "version"])
def test_a_save_with_an_endless_heading_is_refused(key):
    with pytest.raises(bt.SaveError, match=r"not a saved team|of version"):
        bt.Team.restore(bt.Team().save() | {key: _repeated(2, 100)})
