"""Monte Carlo tree search (UCT) over a game's forward model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, log, sqrt
from random import Random
from typing import Any, Protocol

Move = tuple[str, dict[str, Any]]
"""A command's name and arguments."""

_EXPLORATION = 1.0  # for values scaled to the range seen so far


class Model(Protocol):
    """One state of a game's forward model, built from what a side knows. It never changes."""

    def after(self, command: str, args: Mapping[str, Any], random: Random) -> "Model | None":
        """The state that the command leads to, or `None` if it is not allowed. Any chance comes from `random`."""

    def outcome(self) -> Mapping[str, Any]:
        """Figures for a tree's `value` to judge, if no more commands are given."""


@dataclass(slots=True)
class _Branch:
    visits: int = 0
    total: float = 0
    below: "dict[int, _Branch]" = field(default_factory=dict)


def explore(
    start: Model, moves: Sequence[Move], judge: Callable[[Any], float], budget: int, depth: int, random: Random
) -> list[tuple[int, int, float]]:
    """The first moves that are allowed, most visited first: each one's position, visits and mean value.

    Branches stand for lines of moves, not for states, and each line is played afresh, so models may use chance.
    """
    root, low, high, everything = _Branch(), inf, -inf, range(len(moves))
    for _ in range(budget):
        state, line, growing = start, [root], True
        for _ in range(depth):
            order = _by_promise(line[-1], everything, high - low) if growing else random.sample(everything, len(moves))
            for move in order:
                if (following := state.after(*moves[move], random)) is not None:
                    break
            else:
                break
            state = following
            if growing:
                growing = move in line[-1].below
                line.append(line[-1].below.setdefault(move, _Branch()))
        value = judge(state.outcome())
        low, high = min(low, value), max(high, value)
        for branch in line:
            branch.visits += 1
            branch.total += value
    found = [(move, branch.visits, branch.total / branch.visits) for move, branch in root.below.items()]
    untried = [move for move in everything if move not in root.below and start.after(*moves[move], random) is not None]
    return sorted(found, key=lambda row: (-row[1], -row[2], row[0])) + [(move, 0, 0) for move in untried]


def _by_promise(branch: _Branch, moves: range, spread: float) -> list[int]:
    def promise(move: int) -> float:
        if (child := branch.below.get(move)) is None:
            return inf
        return child.total / child.visits + _EXPLORATION * (spread or 1) * sqrt(log(branch.visits) / child.visits)

    return sorted(moves, key=promise, reverse=True)
