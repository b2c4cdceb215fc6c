"""How each variant did."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from math import isfinite

from bt.balance.playing import REJECTED, TICK_ERRORS
from bt.balance.results import Played, Row, cell
from bt.balance.statistics import Estimate, mean, rate
from bt.errors import Error, unknown

_MIRRORED = {"win": "loss", "loss": "win"}


@dataclass
class Standing:
    name: str
    results: Counter[str] = field(default_factory=Counter)
    measures: list[float] = field(default_factory=list)

    @property
    def played(self) -> int:
        """To the end: a crash is no loss."""
        return self.results.total() - self.results["error"]

    @property
    def win_rate(self) -> Estimate | None:
        return rate(self.results["win"], self.played) if self.played else None

    @property
    def metric(self) -> Estimate | None:
        return mean(self.measures) if self.measures else None


def standings(played: Played, metric: str | None = None, both: bool = False) -> list[Standing]:
    """With `both`, each match counts for the opponent too, as in a round robin."""
    table: dict[str, Standing] = {}
    for job, row in played:
        pairing, result = job.pairing, row["result"]
        views = [(pairing.variant, result), (pairing.against, _MIRRORED.get(result, result))]
        for side, (name, seen) in zip(pairing.sides, views if both else views[:1], strict=False):
            standing = table.setdefault(name, Standing(name))
            standing.results[seen] += 1
            if metric and (value := measure(row, side, metric)) is not None:
                standing.measures.append(value)
    return list(table.values())


def head_to_head(played: Played) -> list[Standing]:
    table: dict[str, Standing] = {}
    for job, row in played:
        name = f"{job.pairing.variant} v {job.pairing.against}"
        table.setdefault(name, Standing(name)).results[row["result"]] += 1
    return list(table.values())


def mistakes(played: Played) -> dict[str, Counter[str]]:
    """The tick errors and rejected commands of each variant and each opponent, in the rows that count them."""
    table: dict[str, Counter[str]] = {}
    for job, row in played:
        pairing = job.pairing
        for side, figure in product(pairing.sides, (TICK_ERRORS, REJECTED)):
            if (text := row.get(cell(f"{side}.{figure}"), "")).isdecimal():
                name = pairing.variant if side == pairing.sides[0] else pairing.against
                table.setdefault(name, Counter())[figure] += int(text)
    return table


def measure(row: Row, side: str, metric: str) -> float | None:
    """The side's metric, or any column of numbers, such as `ticks` or `red.army`."""
    text = row.get(cell(f"{side}.{metric}")) or row.get(cell(metric))
    if row["result"] == "error" or not text:
        return None
    try:
        return value if isfinite(value := float(text)) else None
    except ValueError:
        raise Error(f"the metric '{metric}' must be a number, but a match has '{text}'") from None


def check_metric(metric: str, sides: Sequence[str], row: Row) -> None:
    """A world names its metrics only by giving them, so a slip shows with the first match that ends."""
    own = [name.removeprefix(prefix) for name in row if name.startswith(prefix := cell(f"{sides[0]}."))]
    if row["result"] != "error" and metric not in (*own, *row):
        raise unknown("the world has no metric", metric, [*own, "ticks"])
