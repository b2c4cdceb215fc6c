"""Made-up expressions, in each sort of place that takes one."""

from random import Random

from tests.engines.random_trees import DECLARATIONS
from tools.fuzz.mutators import expression, mutate_bytes
from tools.fuzz.targets.base import Target, use


class Expressions(Target):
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
