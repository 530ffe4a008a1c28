"""A frame's rows as Textual's strips."""

from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.color import Color
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.strip import Strip

from terminals.frames import Colour, Frame, Span, Style
from terminals.tui.look import BACKGROUND, TEXT

GROUND = RichStyle(color=TEXT, bgcolor=BACKGROUND)


def row_of(frame: Frame, y: int, width: int, *, shows_cursor: bool) -> Strip:
    spans = frame.rows[y] if 0 <= y < len(frame.rows) else ()
    strip = Strip(map(_segment, spans), sum(span.cells for span in spans)).adjust_cell_length(width, GROUND)
    if not (shows_cursor and (cursor := frame.cursor) and cursor.y == y and cursor.x < width):
        return strip
    start, end = _cells_at(spans, cursor.x)
    text, style, _ = next(iter(strip.crop(start, end)))
    look = (
        RichStyle(underline=True) if cursor.shape == "underline" else RichStyle(reverse=not (style and style.reverse))
    )
    return Strip.join([strip.crop(0, start), Strip([Segment(text, (style or GROUND) + look)]), strip.crop(end, width)])


def _cells_at(spans: tuple[Span, ...], x: int) -> tuple[int, int]:
    """Both, if a wide character stands there."""
    start = 0
    for text, cells, _ in spans:
        if start <= x < start + cells and len(text) != cells:
            return start, start + cells
        start += cells
    return x, x + 1


def _segment(span: Span) -> Segment:
    """Where Rich and the host differ on a character's width, the host's columns are kept."""
    text = span.text if cell_len(span.text) == span.cells else set_cell_size(span.text, span.cells)
    return Segment(text, _style(span.style))


@lru_cache(4096)
def _style(style: Style) -> RichStyle:
    return RichStyle(
        color=_colour(style.foreground, TEXT),
        bgcolor=_colour(style.background, BACKGROUND),
        bold=style.bold,
        dim=style.faint,
        italic=style.italic,
        underline=style.underline,
        strike=style.strikethrough,
        reverse=style.inverse,
    )


def _colour(colour: Colour, default: str) -> Color | str:
    return (
        default if colour is None else Color.from_ansi(colour) if isinstance(colour, int) else Color.from_rgb(*colour)
    )
