"""Designers' tests of a tree: what goes in, and what must come out."""

from bt.review.scenarios.coverage import Coverage
from bt.review.scenarios.reading import read_suite
from bt.review.scenarios.running import Result, Runner, coverage_of
from bt.review.scenarios.suite import Scenario, Suite

__all__ = ["Coverage", "Result", "Runner", "Scenario", "Suite", "coverage_of", "read_suite"]
