"""A picture as rich trees."""

from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text
from rich.tree import Tree

from bt.review.pictures.overlays import Overlay, side_notes
from bt.review.pictures.palette import ROLES, TONES, signed
from bt.review.pictures.picture import Box, Picture
from bt.review.pictures.rows import Row
from bt.text import printable

_GUIDE, _NARROWEST = 4, 40


def as_rich(picture: Picture, overlay: Overlay, console: Console, options: ConsoleOptions) -> RenderResult:
    # In a deep tree the guides would leave the words no room.
    deepest = max(_depth(panel.top) for panel in picture.panels)
    options = options.update_width(max(options.max_width, deepest * _GUIDE + _NARROWEST))
    for part in _parts(picture, overlay):
        yield from console.render(part, options)


def row_text(row: Row) -> Text:
    look = ROLES[row.role]
    style = look.terminal if row.role != "flow" else ""
    key = printable(signed(look, row.key))
    return Text.assemble((key, f"bold {look.terminal}"), " " * bool(key and row.text), (printable(row.text), style))


def _parts(picture: Picture, overlay: Overlay) -> Iterator[RenderableType]:
    yield Text.assemble((printable(picture.title), "bold underline"), printable(f"  {overlay.caption}".rstrip()))
    for panel in picture.panels:
        tree = Tree(Text(printable(panel.title), "bold magenta"), guide_style="dim")
        _grow(tree, panel.top, overlay)
        yield from (Text(), tree)
    for title, rows in side_notes(picture, overlay).items():
        yield from (Text(), Text(title, "bold"), *(Text("  ") + row_text(row) for row in rows))


def _grow(parent: Tree, box: Box, overlay: Overlay) -> None:
    lines = [Text(printable(box.name), "bold")] * bool(box.name) + list(map(row_text, overlay.rows(box)))
    if mark := overlay.mark(box):
        look = TONES[mark.tone]
        lines[0] += Text(f"  [{printable(signed(look, mark.badge))}]" * bool(mark.badge), look.terminal)
    number = f"{box.number}. " * bool(box.number)
    label = Text.assemble((number, "bold"), Text("\n" + " " * len(number)).join(lines))
    if mark and mark.tone == "idle":
        label = Text(label.plain, "dim")
    branch = parent.add(label)
    for child in box.children:
        _grow(branch, child, overlay)


def _depth(box: Box) -> int:
    return 1 + max(map(_depth, box.children), default=0)
