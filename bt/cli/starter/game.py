"""A tiny game on one road. It holds the rules; every decision is in miner.yaml."""

from dataclasses import dataclass, field
from pathlib import Path

import bt

HERE = Path(__file__).parent
HOME = 0
MINES = {"north": 4, "south": -7}
RAID = range(20, 26)

gold = {"north": 9, "south": 9, "home": 0}


@dataclass
class Miner:
    agent: bt.Agent
    position: int = HOME
    load: int = 0
    order: bt.Command | None = None
    results: dict[int, str] = field(default_factory=dict)

    def decide(self, now: int) -> None:
        mines = [{"id": name, "distance": abs(at - self.position), "gold": gold[name]} for name, at in MINES.items()]
        view = {"load": self.load, "mines": mines, "raid": now in RAID}
        plan = self.agent.tick(view, now=now, results=self.results)
        self.results = {}
        if self.order in plan.cancelled:
            self.order = None
        for self.order in plan.commands:
            print(f"{now:3} {self.agent.id}: {plan.says}")

    def work(self) -> None:
        if not self.order:
            return
        place = self.order.args.get("mine", "home")
        if distance := MINES.get(place, HOME) - self.position:
            self.position += 1 if distance > 0 else -1
            return
        amount = -self.load if place == "home" else min(3, gold[place])
        gold[place] -= amount
        self.load += amount
        self.results, self.order = {self.order.id: "done"}, None


def main() -> None:
    tree, team = bt.load(HERE / "miner.yaml"), bt.Team()
    with bt.start_recording("game.btr"):
        miners = [Miner(tree.agent(name, team=team)) for name in ("ada", "bo", "cy")]
        for now in range(60):
            for miner in miners:
                miner.decide(now)
                miner.work()
    print(f"\n{miners[0].agent.report()}\n\n{gold['home']} gold is home. To look inside: bt debug game.btr")


if __name__ == "__main__":
    main()
