"""Feeds damaged input to each reader of `bt`: only clear errors may come out, and nothing may hang.

    python -m tools.fuzz                      # every target, ten CPU minutes each
    python -m tools.fuzz saves --minutes 1
    python -m tools.fuzz saves --case 812     # one case again, with its traceback

A case depends only on its target, the seed, its number and the shipped trees. It needs Linux, for the memory cap.
"""
