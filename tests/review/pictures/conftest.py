import json
from types import SimpleNamespace

import pytest

import bt

TRUCK = """
name: truck
about: Keeps a truck busy.
constants: {LOW: 250, COST: {lab: 100}, KINDS: [lab, factory]}
inputs: {power: number}
define:
  spare: power - LOW
root:
  selector:
    - name: Take oil
      about: Power comes first.
      if: power < LOW
      use: build
      with: {kind: "'derrick'"}
    - name: Expand
      if: spare >= COST.lab
      pick: kind in KINDS
      then:
        use: build
        with: {kind: kind}
    - name: Panic
      if: power < 0
      command: flee
    - name: Idle
      say: Saving {spare}
      wait: 1
subtrees:
  build(kind):
    name: Break ground
    command: build
    with: {structure: kind}
"""


@pytest.fixture
def truck(write):
    return write(TRUCK, "truck.yaml")


@pytest.fixture
def game(truck, tmp_path):
    """A recording of two trucks: `poor` takes oil three times; `rich` idles twice, then expands."""
    with bt.start_recording(path := tmp_path / "game.btr"):
        tree = bt.load(truck)
        for name, powers in {"poor": [10, 20, 30], "rich": [300, 310, 900]}.items():
            agent = tree.agent(name)
            for power in powers:
                agent.tick({"power": power})
    return path


@pytest.fixture
def awkward(write):
    """A tree with names that some format would take for its own syntax, and how each should be shown."""
    typed = [
        "<b>bold</b> &lt; &amp; & </script><!-- ]]>",
        r"C:\new\Graph\N \\ end\\"[:-1],
        "[red]items[i][/red] :smile: $x ${y} #35; `a` *b* _c_ %% \"q\" 'r'",
        "前進 تقدم Вперёд  two spaces",
    ]
    names = {name: name for name in typed} | {"bell\a esc\x1b[31m nul\0": r"bell\x07 esc\x1b[31m nul\x00"}
    rungs = [{"name": name, "about": name, "command": name} for name in names]
    text = json.dumps({"name": typed[0], "root": {"selector": rungs}}, ensure_ascii=False)
    return SimpleNamespace(path=write(text, "awkward.yaml"), shown=list(names.values()))
