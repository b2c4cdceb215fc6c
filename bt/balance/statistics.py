"""Estimates, with their 95% confidence intervals."""

from collections.abc import Sequence
from math import inf, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

_Z = 1.959964
_SMALL_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}
_FEWEST_DIFFERENCES = 6
"""Five coins fall alike one time in 16, however narrow an interval they give."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def rate(wins: int, played: int) -> Estimate:
    """With Wilson's interval, which holds for few matches and near 0% or 100%."""
    middle, spread = wins + _Z**2 / 2, _Z * sqrt(wins * (played - wins) / played + _Z**2 / 4)
    scale = played + _Z**2
    return Estimate(wins / played, max(0.0, (middle - spread) / scale), min(1.0, (middle + spread) / scale))


def mean(values: Sequence[float]) -> Estimate:
    """With Student's interval."""
    count, middle = len(values), fmean(values)
    spread = _t_quantile(count - 1) * stdev(values) / sqrt(count) if count > 1 else inf
    return Estimate(middle, middle - spread, middle + spread)


def beyond_chance(differences: Sequence[float]) -> bool:
    """Whether paired differences lean one way by more than luck explains."""
    estimate = mean(differences)
    return sum(map(bool, differences)) >= _FEWEST_DIFFERENCES and not estimate.low <= 0 <= estimate.high


def _t_quantile(freedom: int) -> float:
    """From five degrees of freedom, Fisher's series is within 0.1% of the true quantile."""
    return (
        _SMALL_T.get(freedom) or _Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3 + 1.59 / freedom**4
    )
