"""A tiny world whose units act on the clock, so that each test knows what happens when."""

from contextlib import ExitStack

import pytest

import bt
from bt.debug.live import LiveMatch
from bt.matches.world import Actor, Piece, Rejected
from bt.recording import Recording, start_recording
from bt.worlds import register_world, start_match

TREE = """
name: worker
types: {Site: {id: int, distance: number}}
inputs: {power: number, oil: "list[Site]"}
blackboard: {group: diggers, built: 0}
team: {orders: 0}
root:
  selector:
    - name: Expand
      if: power >= 50
      sequence:
        - set: {built: built + 1, orders: orders + 1}
        - name: Build
          say: Building number {built}
          command: build
          until: done
    - name: Take oil
      if: power >= 30
      pick: site in oil
      best: -site.distance
      then: {command: drill, with: {site: site.id}, until: done}
    - name: Idle
      say: Waiting with {power}
      check: true
"""
OIL = [{"id": 1, "distance": 7}, {"id": 2, "distance": 4}]


class Plain:
    """Power rises by 10 a turn. `ann` is always there, and `bob` from turn 2 to turn 8, a turn behind her."""

    over, winner = False, None

    def __init__(self, sides, seed=0, names: list[str] = ("ann", "bob")):
        self.now, self.names = 0, names

    def living(self):
        return list(enumerate(self.names if 2 <= self.now <= 8 else self.names[:1]))

    def actors(self, side):
        return [Actor(name, "worker", {"power": 10 * (self.now - n), "oil": OIL}) for n, name in self.living()]

    def order(self, side, actor, command):
        if command.name == "build":
            raise Rejected("no room")

    def cancel(self, side, actor, command):
        pass

    def end_turn(self):
        self.now += 1
        return []


class Field(Plain):
    def terrain(self):
        return ["#" * 10, *["#   ~    #"] * 3, "#" * 10]

    def pieces(self):
        yield Piece("rock", None, "boulder", "*", 1, 3)
        for n, name in self.living():
            yield Piece(name, "blue", "worker", "w", 1 + 7 * n, 1)


register_world("debug-plain", Plain)
register_world("debug-field", Field)


@pytest.fixture
def match_file(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def match_file(world="debug-field", tree=TREE, settings="{}", every=1):
        write(tree, "worker.yaml")
        role = f"{{tree: worker.yaml, every: {every}}}"
        return write(f"world: {world}\nticks: 12\nsettings: {settings}\nsides: {{blue: {{roles: {{worker: {role}}}}}}}")

    return match_file


@pytest.fixture
def recorded(match_file):
    def recorded(**options):
        with start_match(match_file(**options)) as match, start_recording("game.btr", match):
            match.play()
        return Recording("game.btr")

    return recorded


@pytest.fixture
def live(match_file):
    with ExitStack() as stack:

        def live(**options):
            shown = LiveMatch(stack.enter_context(start_match(match_file(**options))), "live.btr")
            stack.callback(shown.close)
            return shown

        yield live


@pytest.fixture
def own_game(match_file):
    """A game with a loop of its own, still recording: `ann` has had 6 ticks, and `bob` the last 3 with her."""
    match_file()
    tree = bt.load("worker.yaml")
    agents = {"ann": tree.agent("ann"), "bob": tree.agent("bob")}
    with start_recording("own.btr") as recorder:

        def frame(number):
            for name in ["ann", "bob"][: 1 + (number >= 3)]:
                agents[name].tick({"power": 10 * number - 5 * (name == "bob"), "oil": OIL}, now=number / 2)
            recorder.flush()

        for number in range(6):
            frame(number)
        yield frame
