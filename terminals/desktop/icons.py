"""Line drawings on a grid of 24."""

from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from terminals.desktop.theme import colour, tone_of

_FRAME = "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z"
_RING = "M7.5 12a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0"
_PAGE = "M6 3h8l5 5v13H6zM14 3v5h5"
_PATHS = {
    "terminal": f"{_FRAME}M7 9l3 3-3 3M13 15h4",
    "canvas": "M3 9.5h5v5H3zM16 4h5v5h-5zM16 15h5v5h-5zM8 12h4M16 6.5h-4v11h4",
    "task": f"{_FRAME}M8 12l3 3 5-6",
    "inbox": "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
    "search": "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5l5 5",
    "plus": "M12 5v14M5 12h14",
    "close": "M7 7l10 10M17 7L7 17",
    "right": f"{_FRAME}M12 4v16",
    "down": f"{_FRAME}M3 12h18",
    "session": "M12 3l2.2 6.8L21 12l-6.8 2.2L12 21l-2.2-6.8L3 12l6.8-2.2z",
    "worktree": "M7 3v18M7 16c0-5 10-2 10-8M14.5 5.5a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
    "fleet": "M12 3l9 5-9 5-9-5zM3 12l9 5 9-5M3 16l9 5 9-5",
    "spec": f"{_PAGE}M9.5 13h6M9.5 17h6",
    "decision": "M12 3l9 9-9 9-9-9zM9 12l2 2 4-4",
    "module": "M3 5h6l2 3h10v11H3z",
    "code": "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
    "note": _PAGE,
    "commit": f"{_RING}M2 12h5.5M16.5 12H22",
    # Each state has a shape of its own, for those who see no colour.
    "needs you": "M12 6.5l6 10.5H6z",
    "failed": "M8 8l8 8M16 8l-8 8",
    "working": _RING,
    "waiting": _RING,
    "lost": "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18v.01",
    "unknown": "M9 12h6",
    "exited 0": "M7 12.5l3.5 3.5 6.5-8",
}
_FILLED = ("needs you", "working")
_SIZE = 64


@lru_cache(maxsize=256)
def _drawing(name: str, ink: str) -> QSvgRenderer:
    look = f'fill="{ink if name in _FILLED else "none"}" stroke="{ink}" stroke-width="1.9"'
    path = f'<path d="{_PATHS.get(name, _PAGE)}" {look} stroke-linecap="round" stroke-linejoin="round"/>'
    return QSvgRenderer(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">{path}</svg>'.encode())


def draw_icon(painter: QPainter, name: str, tone: str, place: QRectF) -> None:
    _drawing(name, colour(tone).name()).render(painter, place)


def icon(name: str, tone: str = "") -> QIcon:
    picture = QPixmap(_SIZE, _SIZE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        draw_icon(painter, name, tone or tone_of(name), QRectF(picture.rect()))
    return QIcon(picture)
