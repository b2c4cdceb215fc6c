"""Trees as pictures: a definition becomes a `Picture` of boxes, an `Overlay` marks them, and a format draws both."""

from bt.review.pictures.drawing import Drawing, render

__all__ = ["Drawing", "render"]
