"""Expressions: a checked subset of Python."""
