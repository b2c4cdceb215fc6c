"""What changed between two versions of a tree, and in its decisions."""

from bt.review.diffs.comparison import Diff, diff

__all__ = ["Diff", "diff"]
