"""Each mistake is reported at its place, with its cause and a way to mend it."""

import pickle

import pytest

import bt

HEAD = """\
constants: {LOW: 250, NAME: hello}
enums: {Ward: [none, present], Mission: [hide, sabotage]}
types: {Site: {id: int, distance: number}}
inputs: {power: number, ready: bool, oil: "list[Site]", ward: Ward}
blackboard: {built: 0, mission: hide, sabotage: 0, notes: {}}
define: {safe(site): site.distance > 9}
commands: {build: {site: int, note: text or none}}
subtrees: {go(speed): {wait: speed}}
root:
"""


def problems(write, text, **options):
    with pytest.raises(bt.TreeError) as caught:
        bt.load(write(text), **options)
    return caught.value.problems


@pytest.mark.parametrize(
    ("node", "at", "words"),
    [
        ("check: powr > 1", "powr", "did you mean 'power'?"),
        ("check: 'power > 1 and  redy'", "redy", "did you mean 'ready'?"),
        ("check: \"'é' == NAME or powr\"", "powr", "unknown name"),
        ("check: any(s.distnce > 1 for s in oil)", "distnce", "did you mean 'distance'?"),
        ("check: power.x", "x", "has no field"),
        ("check: lenn(oil)", "lenn", "did you mean 'len'?"),
        ("check: len(power)", "power", "must be list"),
        ("check: clamp(power, 1)", "clamp", "clamp(x, low, high)"),
        ("check: safe()", "safe", "missing its argument site"),
        ("check: safe", "safe", "write safe(...)"),
        ("check: power > NAME", "NAME", "a number is needed"),
        ("check: power == NAME", "NAME", "can never match"),
        ("check: ward == none", "none", "Ward.none"),
        ("check: ward == 'presnt'", "'presnt'", "did you mean 'present'?"),
        ("check: ward == hide", "hide", "not a member of Ward"),
        ("check: ward in [present, hide]", "hide", "not a member of Ward"),
        ("check: ward == Ward.gone", "Ward.gone", "has no member"),
        ("set: {mission: sabotage}", "sabotage", "Mission.sabotage"),
        ("check: done", "done", "only in a command's 'until'"),
        ("check: yes", "yes", "did you mean 'true'?"),
        ("check: 2^3 > 1", "^", "'**'"),
        ("check: 10% - 3 > 1", "10%", "0.1"),
        ("check: NAME == 'a' or 'b'", "'b'", "not a condition"),
        ("check: power == 1 or 2", "2", "not a condition"),
        ("check: ready & power > 1", "&", "'and'"),
        ("check: ready || ready", "||", "'or'"),
        ("check: power = 1", "=", "'=='"),
        ("check: power > 1,000", "1,000", "1000"),
        ("check: power > 2,5", ",", "2.5"),
        ("check: power > 010", "010", "leading zero"),
        ("check: power > 1e999", "1e999", "too large"),
        ("check: NAME == “a”", "“", "left double quotation mark"),
        ("check: power\xa0> 1", "\xa0", "no-break space"),
        ("check: NAME.upper()", "NAME", "no methods"),
        ("check: oil.__class__", "__class__", "has no field"),
        ("check: oil.__ｃlass__", "__ｃlass__", "has no field"),  # noqa: RUF001
        ("check: __import__('os')", "__import__", "unknown function"),
        ("check: (x := 1)", "x :=", "not part of"),
        ("check: f'{power:999999999}' == NAME", "f'", "not part of"),
        ("check: NAME * 100000000 > 1", "NAME", "a number is needed"),
        ("check: NAME % 1 > 1", "NAME", "a number is needed"),
        ("check: any(a for a in oil for b in oil for c in oil for d in oil)", "d in", "limit of 3"),
        ("check: ! ready", "!", "write 'not'"),
        ("check: !ready", "!", "write 'not'"),
        ("check: >5", ">", "expression is missing"),
        ("check: > 5", ">", 'check: "> 5"'),
        ("check: &a ready", "&", "anchor"),
        ("check: *x", "*", 'check: "*x"'),
        ('check: NAME == "a: b"', "NAME", """check: 'NAME == "a: b"'"""),
        ('check: "a" == NAME', '"a"', """check: '"a" == NAME'"""),
        ('check: NAME == "a #b"', '"a', """check: 'NAME == "a #b"'"""),
        ("{check: max(power, 1) > 1}", "1) >", "comma in quotes"),
        ("check:power<5", "check", "check: power<5"),
        ("wait: 1:30", "1:30", "90"),
        ("wait: 2s", "2s", "bare number"),
        ("wait: 2024-13-45", "2024", "no dates"),
        ("wait: -1", "-1", "negative"),
        ("wait: NAME", "NAME", "must be number"),
        ("wiat: 1", "wiat", "did you mean 'wait'?"),
        ("{wait: 1, colldown: 2}", "colldown", "did you mean 'cooldown'?"),
        ("{wait: 1, check: ready}", "check", "one kind"),
        ("{wait: 1, until: ready}", "until", "no meaning on a 'wait'"),
        ("{wait: 1, limit: 2}", "limit", "goes with 'claim'"),
        ("{wait: 1, score: 2}", "score", "child of 'utility'"),
        ("{wait: 1, wait: 2}", "wait: 2", "duplicate key"),
        ("{wait: 1, repeat: 0}", "0", "from 1"),
        ("{wait: 1, retry: 1.5}", "1.5", "must be int"),
        ("{wait: 1, chance: 50}", "50", "from 0 to 1"),
        ("{wait: 1, once: ture}", "ture", "did you mean 'true'?"),
        ("{wait: 1, result: inverted}", "inverted", "did you mean 'invert'?"),
        ("{wait: 1, let: {power: 1}}", "power", "already declared"),
        ("{wait: 1, say: '{power:.1f}'}", "{power", "round"),
        ("{wait: 1, say: 'a {powr} b'}", "powr", "did you mean"),
        ("{wait: 1, say: 'a { b'}", "{ b", "no partner"),
        ("{wait: 1, <<: {a: b}}", "<<", "merge keys"),
        ("{if: ready}", "{if", "has no kind"),
        ("selector: []", "[]", "empty"),
        ("selector: {wait: 1}", "{", "must be a list"),
        ("utility: [{wait: 1}]", "{", "needs a 'score'"),
        ("pick: s in oil", "pick", "needs 'then'"),
        ("{pick: oil, then: {wait: 1}}", "oil", "site in oil"),
        ("{for_each: x in power, then: {wait: 1}}", "power", "a list"),
        ("sequence: [{pick: s in oil, then: {wait: 1}}, {wait: s.id}]", "s.id", "unknown name 's'"),
        ("set: {power: 1}", "power", "read-only"),
        ("set: {bilt: 1}", "bilt", "did you mean 'built'?"),
        ("set: {built: NAME}", "NAME", "must be number"),
        *((f"set: {{'notes{path}': 1}}", "'notes", "only one level") for path in ("[1][2]", "[1].a", ".a[1]", ".a.b")),
        ("check: ward < present", "ward", "no order"),
        ("command: biuld", "biuld", "did you mean 'build'?"),
        ("command: build", "build", "missing its argument 'site'"),
        ("{command: build, with: {sit: 1}}", "sit", "did you mean 'site'?"),
        ("{command: build, with: {site: 1, note: hello there}}", "hello", "\"'like this'\""),
        ("use: og", "og", "unknown subtree"),
        ("use: go", "go", "missing its argument 'speed'"),
        ("do: dance", "dance", "unknown action"),
    ],
)
def test_a_mistake_in_a_node(write, node, at, words):
    [problem] = problems(write, f"{HEAD}  {node}\n")
    assert words in str(problem)
    assert (problem.place.line, problem.place.column) == (10, 3 + node.index(at))
    assert node in str(problem)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "empty"),
        ("name: x", 1, "no 'root'"),
        ("rot: {wait: 1}", 1, "did you mean 'root'?"),
        ("root:\n  - wait: 1", 2, "under 'sequence:'"),
        ("root:\n\twait: 1", 2, "tab"),
        ("root:\n\xa0\xa0wait: 1", 2, "no-break space"),
        ("root:\n  if:ready\n  wait: 1", 2, "colon and a space"),
        ("root:\n  wait: 1\n  say: {name} is idle", 3, 'say: "{name} is idle"'),
        ("root:\n  wait: 1\n  say: {name}", 3, 'say: "{name}"'),
        ("root:\n  wait: 1\n  say: Unit #1", 3, 'say: "Unit #1"'),
        ("root:\n  wait: 1\n  say: 'unclosed", 3, "close this"),
        ("root:\n  check: >\n    true\n    # note\n    and false", 4, "comment"),
        ("root:\n  check: >\n    true\n    and nothing", 4, "unknown name"),
        ("root:\n  sequence:\n    - wait: 1\n      - wait: 2", 4, "indented"),
        ("root:\n  sequence:\n    - wait: now\n        - now", 4, "indented too far"),
        ("root: {wait: 1}\n---\nroot: {wait: 2}", 3, "second YAML document"),
        ("root: &a {selector: [*a]}", 1, "own anchor"),
        ("root: !!python/object/apply:os.system [ls]", 1, "tag"),
        ("constants:\n  COLOR: #ff0000\nroot: {wait: 1}", 2, 'COLOR: "#ff0000"'),
        *(
            (f"constants:\n  X: {value}\nroot: {{wait: 1}}", 2, "not a number")
            for value in ("1:30", "010", "10%", "1,000")
        ),
        ("constants:\n  A: 1\n  B: A * 2\nroot: {wait: 1}", 3, "under 'define'"),
        ("constants: {FAST: never}\nroot: {check: FAST}", 2, "not a condition"),
        ("constants: {a: 1}\ninputs: {a: int}\nroot: {wait: 1}", 2, "already declared"),
        ("inputs: {now: int}\nroot: {wait: 1}", 1, "word of the language"),
        ("inputs: {my power: int}\nroot: {wait: 1}", 1, "cannot be a name"),
        ("inputs: {a: float}\nroot: {wait: 1}", 1, "did you mean 'number'?"),
        ("enums: {E: [a, a]}\nroot: {wait: 1}", 1, "duplicate member"),
        ("types: {A: {b: B}, B: {a: A}}\nroot: {wait: 1}", 1, "A -> B -> A"),
        ("define: {a: b, b: a}\nroot: {wait: a}", 1, "a -> b -> a"),
        ("define: {unused: nothing}\nroot: {wait: 1}", 1, "unknown name"),
        ("subtrees: {unused: {wait: nothing}}\nroot: {wait: 1}", 1, "unknown name"),
        ("subtrees:\n  a: {use: b}\n  b: {use: a}\nroot: {use: a}", 3, "a -> b -> a"),
        ("types: {A: {x: int}}\ninputs: {all: 'list[A]'}\nroot: {pick: a in all, then: {wait: 1}}", 3, "has no 'id'"),
        ("include: gone.yaml\nroot: {wait: 1}", 1, "there is no file"),
    ],
)
def test_a_mistake_in_a_file(write, text, line, words):
    assert [(problem.place.line, words in str(problem)) for problem in problems(write, text)] == [(line, True)]


def test_all_problems_are_listed_at_once(write):
    text = """
        inputs: {power: numbr}
        root:
          selector:
            - say: {power} left
              wait: 1
            - check: "a" == x
            - wiat: 1
            - sequnce:
                - check: powr
            - check: ! power
    """
    found = problems(write, text)
    assert [problem.place.line for problem in found] == [1, 4, 6, 7, 8, 9, 10]
    assert str(found[-2]).endswith(
        "9:18: unknown name 'powr'; did you mean 'power'?\n" + " " * 12 + "- check: powr\n" + " " * 21 + "^"
    )


def test_a_comment_that_may_be_text_is_a_warning(write):
    tree = bt.load(write("root:\n  say: Unit # 1\n  wait: 1  # a comment"))
    assert [(one.place.line, one.warning) for one in tree.definition.warnings] == [(2, "comment")]


def test_control_characters_never_reach_a_terminal(write):
    [problem] = problems(write, 'root: {"\\e[2J": 1, wait: 1}')
    assert "\x1b" not in str(problem) and "\\x1b[2J" in str(problem)


def test_errors_survive_being_sent_between_processes(write):
    error = bt.TreeError(problems(write, "root: {wait: x}"))
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
