"""A list that draws only the rows in view, so that its length costs nothing."""

from collections.abc import Callable, Hashable

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from bt.debug.outline import Row
from bt.explain.lines import Line, as_rich
from bt.text import printable


def title(text: str) -> Text:
    return Text(printable(text))


class Titled(Widget):
    _titles = "", ""

    def entitle(self, above: str, below: str = "") -> None:
        if (above, below) != self._titles:  # setting a title repaints the whole widget
            self._titles = above, below
            self.border_title, self.border_subtitle = title(above), below


class Rows(ScrollView, Titled, can_focus=True, inherit_bindings=False):
    ALLOW_MAXIMIZE = True
    COMPONENT_CLASSES = {"rows--cursor"}
    BINDINGS = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("enter", "toggle_row", show=False),
    ]

    class Changed(Message):
        """The user has moved the cursor, or folded a row."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.cursor: int | None = None
        self._line_at: Callable[[int], Line] = lambda _: Line(0)
        self._painted: dict[int, tuple[Line, bool] | None] = {}

    @property
    def in_view(self) -> range:
        top = self.scroll_offset.y
        return range(top, min(top + self.size.height, self.virtual_size.height))

    def show_lines(self, count: int, line_at: Callable[[int], Line], cursor: int | None) -> None:
        moved, self.cursor, self._line_at = cursor != self.cursor, cursor, line_at
        self.virtual_size = Size(0, count)
        if moved:
            self._reveal_cursor()
            self.call_after_refresh(self._reveal_cursor)  # the list's new length counts only after a layout
        self.repaint()

    def repaint(self) -> None:
        """Painting is most of a frame's cost, so only the rows that have changed get it."""
        for y in range(self.size.height):
            if self._content(y) != self._painted.get(y):
                self.refresh(Region(0, y, self.size.width, 1))

    def _content(self, y: int) -> tuple[Line, bool] | None:
        index = y + self.scroll_offset.y
        return (self._line_at(index), index == self.cursor) if index < self.virtual_size.height else None

    def on_resize(self) -> None:
        self._reveal_cursor()

    def _reveal_cursor(self) -> None:
        if self.cursor is not None:
            self.scroll_to_region(Region(0, max(0, self.cursor - 1), 1, 3), animate=False, immediate=True)

    def render_line(self, y: int) -> Strip:
        width, style = self.scrollable_content_region.width, self.rich_style
        self._painted[y] = content = self._content(y)
        if not content:
            return Strip.blank(width, style)
        line, is_chosen = content
        if is_chosen:
            style += Style(bgcolor=self.get_component_rich_style("rows--cursor").bgcolor)
        text = as_rich([line])
        text.truncate(width, overflow="ellipsis", pad=True)
        return Strip(text.render(self.app.console)).apply_style(style)

    def choose(self, index: int) -> None:
        raise NotImplementedError

    def action_toggle_row(self) -> None:
        pass

    def action_move(self, rows: int) -> None:
        if count := self.virtual_size.height:
            self.choose(0 if self.cursor is None else min(max(self.cursor + rows, 0), count - 1))
            self.post_message(self.Changed())

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self.size.height)

    def on_click(self, event: events.Click) -> None:
        if (spot := event.get_content_offset(self)) and (index := spot.y + self.scroll_offset.y) in self.in_view:
            on_fold_mark = str(self._line_at(index))[max(0, spot.x - 1) : spot.x + 1].strip() in ("▸", "▾")
            self.choose(index)
            if on_fold_mark or event.chain > 1:
                self.action_toggle_row()
            self.post_message(self.Changed())


class FoldingRows(Rows):
    def __init__(self, id: str, folds: dict[Hashable, bool]) -> None:
        super().__init__(id)
        self.rows: list[Row] = []
        self._folds = folds
        self.chosen: Hashable = None

    def show_rows(self, rows: list[Row]) -> None:
        self.rows = rows
        cursor = next((index for index, row in enumerate(rows) if row.key == self.chosen), None)
        self.show_lines(len(rows), lambda index: rows[index].line, cursor)

    def choose(self, index: int) -> None:
        self.chosen = self.rows[index].key
        self.show_rows(self.rows)

    def action_toggle_row(self) -> None:
        if self.cursor is not None and (row := self.rows[self.cursor]).open is not None:
            self.choose(self.cursor)
            self._folds[row.key] = not row.open
            self.post_message(self.Changed())
