"""The one benchmark command: `python -m tools.benchmark`."""
