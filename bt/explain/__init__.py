"""Readings of the record in words: what an agent is doing, and why."""
