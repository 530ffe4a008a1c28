"""The bytes that bring a real terminal of the same size into a screen's state, and out of it again."""

from pyghostty import ffi, lib
from pyghostty.core import init_sized

from terminals.frames import Colour, PlainRow, Style
from terminals.screen.rows import Renderer
from terminals.screen.screen import Screen, allocated

HISTORY_LINES = 1000

_CANCEL = "\x18"  # whatever sequence was cut short
_MODES_OFF = (1, 5, 6, 9, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2026, 2031, 2048)
_PLAIN_MODES = "".join(f"\x1b[?{mode}l" for mode in _MODES_OFF) + (
    "\x1b[?7h\x1b[?25h\x1b[4l\x1b>\x1b(B\x0f\x1b[0m\x1b[0 q\x1b[>4;0m\x1b[<99u\x1b[r"
)
_LEAVE_ALTERNATE = "\x1b[?1049l"
_ATTRIBUTES = (1, 2, 3, 4, 9, 7)


def first_paint(screen: Screen, renderer: Renderer) -> bytes:
    """What the real terminal showed before goes into its scrollback, and the screen's own follows it there."""
    history = screen.text(max(screen.history - HISTORY_LINES, 0), screen.history - 1, styled=True)
    earlier = f"\x1b[H{history}\x1b[0m" + "\r\n" * screen.rows if history else ""
    return ("\r\n" * (screen.rows - 1) + "\x1b[H\x1b[J" + earlier).encode() + repaint(screen, renderer)


def repaint(screen: Screen, renderer: Renderer) -> bytes:
    rows = "".join(f"\x1b[{y + 1}H\x1b[0m\x1b[2K{_drawn(row)}" for y, row in enumerate(renderer.rows()))
    modes = _formatted(screen, "modes keyboard", "")
    rest = _formatted(screen, "scrolling_region", "cursor style charsets kitty_keyboard")
    return f"{_CANCEL}{_LEAVE_ALTERNATE}{_PLAIN_MODES}\x1b[H{modes}{rows}\x1b[H\x1b[0m{rest}".encode()


def restore(screen: Screen, renderer: Renderer) -> bytes:
    """For the shell that gets the real terminal back. The cursor is left on the last row that is in use."""
    if screen.is_alternate:  # each screen has a keyboard protocol of its own
        return f"{_CANCEL}{_PLAIN_MODES}{_LEAVE_ALTERNATE}\x1b[0m\x1b[<99u".encode()
    last = max((y for y, row in enumerate(renderer.rows()) if row), default=0)
    return f"{_CANCEL}{_PLAIN_MODES}\x1b[{last + 1}H".encode()


def _formatted(screen: Screen, of_terminal: str, of_screen: str) -> str:
    """The formatter drops erased cells and blank rows, so it draws the first cell only, and the rest is drawn here."""
    options, first_cell = init_sized("GhosttyFormatterTerminalOptions"), (0, screen.history)
    options.emit = lib.GHOSTTY_FORMATTER_FORMAT_VT
    options.selection = _kept_alive = screen.selection(first_cell, first_cell)
    for holder, names in ((options.extra, of_terminal), (options.extra.screen, of_screen)):
        for name in names.split():
            setattr(holder, name, True)
    formatter = ffi.new("GhosttyFormatter*")
    lib.ghostty_formatter_terminal_new(ffi.NULL, formatter, screen.handle, options[0])
    text = allocated(lambda *out: lib.ghostty_formatter_format_alloc(formatter[0], ffi.NULL, *out))
    lib.ghostty_formatter_free(formatter[0])
    return text


def _drawn(row: PlainRow) -> str:
    return "".join(f"\x1b[{_codes(Style(*style))}m{text}" for text, _, style in row)


def _codes(style: Style) -> str:
    attributes = (f";{code}" for code, is_set in zip(_ATTRIBUTES, style[2:], strict=True) if is_set)
    return f"0{_colour_code(style.foreground, 30)}{_colour_code(style.background, 40)}{''.join(attributes)}"


def _colour_code(colour: Colour, base: int) -> str:
    if colour is None:
        return ""
    if isinstance(colour, tuple):
        return f";{base + 8};2;{colour[0]};{colour[1]};{colour[2]}"
    return f";{base + colour}" if colour < 8 else f";{base + 8};5;{colour}"
