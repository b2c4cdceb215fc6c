"""Whatever a tree passes on has the type that is declared for it, though most checks are left out at load."""

from itertools import product

import pytest

import bt

DECLARED = """
enums: {Kind: [tank, ship]}
types:
  Site: {id: int}
  Foe: {id: int, kind: text}
"""
VALUES = {
    "int": -1,
    "int from 0": 1,
    "number": 0.5,
    "int or none": None,
    "bool": True,
    "text": "tnak",
    "Kind": "tank",
    "Site": {"id": 1},
    "Foe": {"id": 1, "kind": "tnak"},
    "list[text]": ["tnak"],
    "list[Kind]": ["tank"],
    "list[Foe]": [{"id": 1, "kind": "tnak"}],
    "list[Site]": [{"id": 1}],
    "table[text, int]": {"tnak": 1},
    "table[Kind, int]": {"tank": 1},
    "table[int, int]": {1: 1},
    "table[any, int]": {0.5: 1},
    "list[table[text, int]]": [{"7": 1}],
    "list[table[int, int]]": [{7: 1}],
    "table[Kind, table[text, int]]": {"tank": {"tnak": 1}},
    "table[Kind, table[Kind, int]]": {"tank": {"ship": 1}},
}


def test_an_argument_is_just_what_an_input_of_its_type_would_be(write):
    def passed(value, given, wanted):
        text = f"inputs: {{a: '{given}'}}\ncommands: {{go: {{a: '{wanted}'}}}}\nroot: {{command: go, with: {{a: a}}}}"
        return bt.load(write(DECLARED + text), engine="fused").agent().tick({"a": value}).commands[0].args["a"]

    accepted = 0
    for (given, value), wanted in product(VALUES.items(), VALUES):
        try:
            argument = passed(value, given, wanted)
        except bt.TreeError:
            continue
        except bt.TickError:
            with pytest.raises(bt.TickError):
                passed(value, wanted, wanted)
        else:
            assert repr(argument) == repr(passed(value, wanted, wanted)), (given, wanted)
            accepted += 1
    assert accepted > 2 * len(VALUES)


def with_a_table_replaced(write, first, second, wanted):
    text = f"""
constants: {{FIRST: {first}}}
commands: {{go: {{a: '{wanted}'}}}}
root:
  let: {{tables: FIRST}}
  sequence:
    - set: {{tables: "{second}"}}
    - {{command: go, with: {{a: tables}}}}
"""
    return bt.load(write(DECLARED + text)).agent().tick({}).commands[0].args["a"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("[{a: 1}]", [{2: 2}]),
        ("[{1: 5}]", [{"b": 2}]),
        ("[[{1: 5}]]", [[{"7": 2}]]),
        ("[{a: {1: 2}}]", [{"a": {"7": 2}}]),
    ],
)
def test_a_working_value_takes_keys_of_another_sort_than_its_first(write, first, second):
    assert with_a_table_replaced(write, first, second, "any") == second


def test_the_first_keys_of_a_working_value_do_not_vouch_for_later_ones(write):
    with pytest.raises(bt.TickError, match="has a key that"):
        with_a_table_replaced(write, "[{tank: 1}]", [{"tnak": 1}], "list[table[Kind, int]]")


def test_a_working_value_of_deeply_nested_tables_loads(write):
    nested = "{a: " * 40 + "now" + "}" * 40
    tree = bt.load(write(f"define: {{deep: '[{nested}]'}}\nroot: {{if: now < 0, let: {{tables: deep}}, command: go}}"))
    assert not tree.agent().tick().commands
