"""What is fuzzed. A target's `run` makes one damaged input, and uses whatever is accepted as a game would."""

import json
import shutil
from abc import ABC, abstractmethod
from contextlib import suppress
from io import BytesIO
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import yaml

import bt
from bt.language.source import SHIPPED
from bt.matches import load_setup
from bt.matches.saves import read_save
from bt.matches.server import Server
from bt.recording.frames import FrameReader, pack
from bt.review.files import sort_of
from bt.review.warnings import warnings_of
from bt.state.saves import seal
from tests.engines.random_trees import DECLARATIONS, Drawer, Game
from tools.fuzz.mutators import expression, mutate_bytes, mutate_data, mutate_lines, value_of

ENGINES = ("py_trees", "fused")
SAMPLES = Path(__file__).parents[2] / "tests"


class Target(ABC):
    def __init__(self, folder: Path) -> None:
        self.folder, self.game = folder, Game()
        self.registered: dict[str, Any] = {"actions": self.game.actions, "functions": self.game.functions}

    @abstractmethod
    def run(self, random: Random) -> None: ...

    def write(self, tree: Any, name: str = "tree.yaml") -> Path:
        (path := self.folder / name).write_bytes(dump(tree))
        return path

    def drawn_trees(self, count: int) -> list[Path]:
        return [self.write(Drawer(Random(seed), simple=True).tree(), f"{seed}.yaml") for seed in range(count)]

    def load(self, path: Path, random: Random) -> bt.Tree:
        return bt.load(path, engine=random.choice(ENGINES), **self.registered)


def dump(data: Any) -> bytes:
    return yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False, encoding="utf-8")


def view_for(tree: bt.Tree, random: Random) -> dict[str, Any]:
    inputs = tree.definition.declarations.living_in("inputs")
    return {name: value_of(variable.type, random) for name, variable in inputs.items()}


def play(agent: Any, random: Random, ticks: int = 3) -> None:
    for _ in range(ticks):
        results = {agent.last_command: random.choice(["done", "failed"])} if random.random() < 0.3 else None
        try:
            agent.tick(view_for(agent.tree, random), results=results)
        except bt.TickError as error:
            if isinstance(error.__cause__, MemoryError):
                raise error.__cause__ from None


def question(agent: Any, nodes: Any, random: Random, tick: int | None = None) -> None:
    for answer in agent.report(tick), *(agent.why(node.label, tick) for node in random.choices(nodes, k=2)):
        str(answer), json.dumps(answer.to_dict())


def use(tree: bt.Tree, random: Random) -> None:
    """A tree that has loaded owes all of this without any error but a tick's."""
    warnings_of(tree.definition)
    try:
        play(agent := tree.agent(), random)
        question(agent, tree.definition.nodes, random)
        play(tree.restore(json.loads(json.dumps(agent.save()))), random, 1)
    except bt.Error as error:
        raise AssertionError(f"after loading: {error}") from error


class Loader(Target):
    """Shipped and drawn trees, and match files, which are read but never played."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        shutil.copytree(SHIPPED, folder / "shipped")
        self.drawn_trees(60)
        self.sorts = {path: sort for path in sorted(folder.rglob("*.yaml")) if (sort := sort_of(path)) != "scenarios"}
        self.texts = {path: path.read_bytes() for path in self.sorts}
        self.data = {path: yaml.load(text, yaml.CSafeLoader) for path, text in self.texts.items()}

    def run(self, random: Random) -> None:
        original, donor = random.choices(list(self.texts), k=2)
        match random.randrange(4):
            case 0:
                text = mutate_bytes(self.texts[original], random)
            case 1:
                text = mutate_lines(self.texts[original], self.texts[donor], random)
            case _:
                text = dump(mutate_data(self.data[original], random, self.data[donor]))
        (path := original.with_name("damaged.yaml")).write_bytes(text)
        if self.sorts[original] == "match":
            load_setup(path)
        else:
            use(self.load(path, random), random)


class Expressions(Target):
    """Made-up expressions, in each sort of place that takes one."""

    NAMES = [*DECLARATIONS["inputs"], *DECLARATIONS["constants"], *DECLARATIONS["blackboard"], "Mood", "low", "big"]
    NAMES += ["a", "b", "things", "things", "t", "now", "elapsed", "agent", "none", "true", "shared", "anything"]

    def run(self, random: Random) -> None:
        text = expression(self.NAMES, random.randint(1, 4), random)
        if random.random() < 0.15:
            text = mutate_bytes(text.encode(), random).decode(errors="replace")
        order = {"command": "go", "with": {"x": "t"}, "until": "done"}
        roots = [
            {"check": text},
            {"say": f"{{ {text}}}", "wait": 1},
            {"set": {random.choice(["anything", "count", "notes", "notes[a]", "shared"]): text}},
            {"set": {f"notes[{text}]": 1}},
            {"let": {"t": text}, **order},
            {random.choice(["pick", "for_each"]): f"t in {text}", "then": order},
            {random.choice(["pick", "for_each"]): "t in things", random.choice(["where", "best"]): text, "then": order},
            {random.choice(["claim", "cooldown", "chance", "timeout", "repeat"]): text, "wait": 1},
            {"utility": [{"score": text, "wait": 1}, {"score": 1, "wait": 1}]},
            {"order": "Memo", "to": text, "with": {"size": 1}},
        ]
        memory = {**DECLARATIONS["blackboard"], "anything": None}
        use(self.load(self.write({**DECLARATIONS, "blackboard": memory, "root": random.choice(roots)}), random), random)


def damage_save(saved: Any, random: Random, donor: Any = None) -> Any:
    """Mostly sealed again, or nothing would get past the checksum."""
    if random.random() < 0.9:
        with suppress(ValueError, TypeError):  # JSON cannot hold it
            return seal(saved["format"].removeprefix("bt "), mutate_data(saved["data"], random, donor))
    return mutate_data(saved, random)


class Saves(Target):
    """Of agents and teams, which then go on; and of a match, which is read but never played."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        random = Random(0)
        self.trees = [self.load(path, random) for path in self.drawn_trees(150)]
        self.match = json.loads((SAMPLES / "matches/match-1.json").read_text())

    def run(self, random: Random) -> None:
        if random.random() < 0.1:
            text = json.dumps(damage_save(self.match, random)).encode()
            (path := self.folder / "match.json").write_bytes(random.choice([text, text, mutate_bytes(text, random)]))
            read_save(path)
            return
        tree, team = random.choice(self.trees), random.choice([None, bt.Team()])
        play(agent := tree.agent("x", team), random, random.randrange(5))
        saved = agent.save()
        if team and random.random() < 0.4:
            team = bt.Team.restore(damage_save(team.save(), random, saved))
        else:
            saved = damage_save(saved, random)
        tree = tree if random.random() < 0.9 else random.choice(self.trees)
        play(agent := tree.restore(saved, team), random)
        question(agent, tree.definition.nodes, random)
        agent.save(), agent.team.save(), agent.close()


class Recordings(Target):
    """One frame is damaged and packed again with a true checksum; or any bytes of the file are."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        random, paths = Random(0), [SAMPLES / "recording/race-1.btr"]
        for tree in self.drawn_trees(60):
            paths.append(tree.with_suffix(".btr"))
            with bt.start_recording(paths[-1]) as recorder:
                loaded, team = self.load(tree, random), bt.Team()
                for agent in [loaded.agent(name, team) for name in "xy"] * 2:
                    play(agent, random)
                    recorder.flush()
        self.files = [self._taken_apart(path) for path in paths + paths[:1] * 10]

    @staticmethod
    def _taken_apart(path: Path) -> tuple[bytes, list[tuple[bytes, Any]]]:
        reader = FrameReader(path)
        frames = [(frame.kind, reader.read(frame, object)) for frame in reader.new_frames()]
        return path.read_bytes().split(b"\n")[0][:-12] + b"0" * 12 + b"\n", frames

    def run(self, random: Random) -> None:
        first_line, contents = random.choice(self.files)
        frames, at = [pack(*one) for one in contents], random.randrange(len(contents))
        kind, content = contents[at]
        match choice := random.randrange(10):
            case 0:
                frames[at] = random.choice([b"", frames[at] * 2, random.choice(frames)])
            case 1:
                frames[at] = pack(kind, msgspec.Raw(mutate_bytes(msgspec.msgpack.encode(content), random)))
            case _:
                frames[at] = pack(kind, mutate_data(content, random))
        data = first_line + b"".join(frames)
        (path := self.folder / "damaged.btr").write_bytes(mutate_bytes(data, random) if choice == 2 else data)
        recording = bt.Recording(path)
        list(islice(recording.turns, 100)), len(recording.turns), recording.trees
        for agent in islice(recording.agents.values(), 3):
            for tick in {*agent.ticks[:1], *agent.ticks[3:4], *agent.ticks[-1:]}:
                question(agent, agent.tree(tick).nodes, random, tick)
            list(islice(agent.replay(), 100)), agent.tick_at(2), agent.tick_in(2), agent.closed


class Serving(Target):
    """Conversations with the server of `bt serve`, which must answer each line with one line of JSON."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        paths = [*self.drawn_trees(100), *[SHIPPED / "semperfi.yaml"] * 5]
        self.trees = [bt.LiveTree(path, engine=ENGINES[n % 2], **self.registered) for n, path in enumerate(paths)]

    def run(self, random: Random) -> None:
        live, saves = random.choice(self.trees), []
        server = Server(live)
        for _ in range(12):
            request = {"agent": random.choice(["x", "x", "y", 7, None]), "view": view_for(live.tree, random)}
            extras = {"team": "red", "now": random.randint(0, 9), "results": {"1": "done", "2": "failed: no"}}
            extras |= {"report": True, "why": random.choice(live.tree.definition.nodes).label, "tick": 0}
            extras |= {"save": True, "close": True, "reload": True}
            if saves:
                extras["restore"] = damage_save(random.choice(saves), random)
            request |= {key: value for key, value in extras.items() if random.random() < 0.25}
            if request["agent"] is None:
                del request["view"]
            line = json.dumps(mutate_data(request, random) if random.random() < 0.4 else request).encode()
            line = (mutate_bytes(line, random) if random.random() < 0.1 else line) + b"\n"
            server.serve(BytesIO(line), replies := BytesIO())
            answers = [json.loads(reply) for reply in replies.getvalue().splitlines()]
            assert len(answers) == line.count(b"\n")
            saves += [answer["save"] for answer in answers if "save" in answer]


TARGETS = {"loader": Loader, "expressions": Expressions, "saves": Saves, "recordings": Recordings, "serve": Serving}
