"""Judging a tree before the game runs: checks, scenarios, pictures and diffs."""
