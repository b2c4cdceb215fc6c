"""A value is warned of just when a tick would refuse it, or would never find it."""

import pytest

import bt
from bt.checks.checking import check

DECLARED = """
enums: {Kind: [tank, ship], Side: [red, blue]}
types: {Lot: {kind: Kind, count: int from 1}}
constants: {OFF: 0, MANY: 11, KINDS: [tank, shp], MIX: {tank: 1, shp: 2}, SOUND: {tank: 1}}
inputs: {n: int, lot: Lot, by_name: "table[text, int]", by_kind: "table[Kind, int]", side: Side}
define: {lots: "[{kind: tank, count: n}, {kind: ship, count: 0}]", size(any_record): "get(any_record, 'size', 1)"}
"""
VIEW = {"n": 1, "lot": {"kind": "tank", "count": 1}, "by_name": {"tnak": 1}, "by_kind": {}, "side": "red"}


@pytest.fixture
def tree(write):
    write(DECLARED, "shared.yaml")
    text = 'include: shared.yaml\ncommands: {{go: {{a: "{}"}}}}\nroot: {{command: go, with: {{a: "{}"}}}}'
    return lambda kind, value: write(text.format(kind, value))


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("int up to 10", "11"),
        ("int up to 10", "MANY"),
        ("int from 0", "-1 if n else 0"),
        ("list[Kind]", "KINDS"),
        ("list[Kind]", "[lot.kind, 'shp']"),
        ("table[Kind, int]", "MIX"),
        ("table[Kind, int]", "{tnak: n}"),
        ("table[int, int]", "{tank: n}"),
        ("table[text, int from 1]", "{a: n, b: 0}"),
        ("list[table[Kind, int]]", "[{tank: n, shp: n}]"),
        ("Lot", "{kind: lot.kind, count: 0}"),
        ("list[Lot]", "lots"),
    ],
)
def test_the_warning_says_what_the_tick_would(tree, engine, kind, value):
    path = tree(kind, value)
    [problem] = check([path]).problems
    with pytest.raises(bt.TickError) as failure:
        bt.load(path, engine=engine).agent().tick(VIEW)
    assert problem.warning == "never-fits" and problem.message in str(failure.value)


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("int up to 11", "MANY"),
        ("int from 1 or none", "n if n else none"),
        ("table[Kind, int]", "SOUND"),
        ("table[Kind, int]", "{}"),
        ("table[any, int]", "{tnak: n, 2: n}"),
        ("table[text, any]", "lot"),
        ("Lot", "{kind: tank, count: n, spare: 0}"),
    ],
)
def test_what_fits_is_left_alone(tree, engine, kind, value):
    path = tree(kind, value)
    assert not check([path]).problems and bt.load(path, engine=engine).agent().tick(VIEW).commands


def test_a_constant_of_zero_may_switch_its_rung_off(tree):
    assert not check([tree("int from 1", "OFF")]).problems


@pytest.mark.parametrize(("kind", "value"), [("table[Kind, int]", "by_name"), ("table[Kind, any]", "lot")])
def test_keys_that_only_a_tick_can_know_are_checked_then(tree, engine, kind, value):
    with pytest.raises(bt.TickError, match=r"'a' has a key that is '\w+', which is no Kind"):
        bt.load(tree(kind, value), engine=engine).agent().tick(VIEW)


@pytest.mark.parametrize(
    ("lookup", "hint"),
    [
        ("by_kind.tnak", "did you mean 'tank'?"),
        ("get(by_kind, 'tnak', 0)", "did you mean 'tank'?"),
        ("get(by_kind, side, 0)", ""),
        ("get(by_name, n, 0)", ""),
        ("get(lot, 'cuont', 0)", "did you mean 'count'?"),
        ("KINDS[2]", "positions count from 0, so the last is 1"),
        ("KINDS[-3]", "positions count from 0, so the last is 1"),
        ("[KINDS[1], KINDS[-2], KINDS[n], get(lot, 'count', 0)]", None),
        ("KINDS[2] if len(KINDS) > 2 else none", None),
        ("size(lot)", None),
        ("by_kind.tank", None),
        ("get(by_kind, lot.kind, 0)", None),
        ("get(by_name, side, 0)", None),
        ("get(SOUND, ship, 0)", None),
    ],
)
def test_a_key_or_position_that_can_never_be_found(tree, lookup, hint):
    found = [(problem.warning, problem.hint) for problem in check([tree("any", lookup)]).problems]
    assert found == ([] if hint is None else [("never-fits", hint)])
