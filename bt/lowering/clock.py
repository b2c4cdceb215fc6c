"""Timers that are exact on a clock of floats."""

from math import ulp

from bt.lowering.code import Constants


def since(constant: Constants, start: object, duration: object, now: str = "$now") -> str:
    """Code for the time from `start` to `now`, to compare with the duration."""
    whole = f"{now}.__class__ is {constant(int)}"
    return f"({now} - {start} if {whole} else {constant(_rounded)}({now}, {start}, {duration}))"


def is_over(now: float, start: float, duration: float) -> bool:
    """The same comparison, for timers that are kept as data."""
    return (now - start if type(now) is int else _rounded(now, start, duration)) >= duration


def _rounded(now: float, start: float, duration: object) -> float:
    """The duration itself, if only the rounding of floats tells the two apart: 7/60 - 1/60 is less than 0.1."""
    passed = now - start
    if not isinstance(duration, int | float) or not passed or not -1e-3 < (gap := passed - duration) < 1e-3:
        return passed
    # The second term is for a clock that adds up its steps, and so is a little off at each.
    return duration if abs(gap) <= 2 * ulp(now) + min(abs(duration) * 1e-8, 1e-6) else passed
