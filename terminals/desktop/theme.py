"""The two themes. Widgets name a tone, and look its colour up when they paint, so a switch needs only a repaint."""

from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from string import Template
from typing import NamedTuple

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication
from rich.color import Color

from terminals.frames import Colour

_TONES = "ground panel card raised rule text muted red green yellow blue magenta cyan".split()
_ANSI = "red green yellow blue magenta cyan".split()
_SANS = ["Inter", ".AppleSystemUIFont", "Cantarell", "Noto Sans", "DejaVu Sans"]
_MONO = ["JetBrains Mono", "Menlo", "DejaVu Sans Mono", "monospace"]
_STATES = {
    "yellow": ("needs you", "proposed", "deferred", "blocked", "stuck", "interrupted", "draft"),
    "red": ("failed", "rejected"),
    "green": ("working", "claimed", "running", "accepted", "active", "in-progress"),
    "blue": ("ready", "finished"),
    "magenta": ("lost",),
}


class Theme(NamedTuple):
    name: str
    tones: Mapping[str, str]
    greys: tuple[str, str, str, str]  # a terminal's black, white, bright black and bright white


def _theme(name: str, tones: str, greys: tuple[str, str, str, str]) -> Theme:
    return Theme(name, {tone: f"#{value}" for tone, value in zip(_TONES, tones.split(), strict=True)}, greys)


DARK = _theme(
    "dark",
    "16181d 1b1e25 22262f 2e333f 2b303b d9dde5 8f97a8 f2777a 8fcb7d e9c46a 6fa8f5 c792ea 63c5d4",
    ("#2e333f", "#c4c9d4", "#7c8496", "#ffffff"),
)
LIGHT = _theme(
    "light",
    "ffffff f4f5f8 ffffff e2e6ee dadee6 1f2430 626b7d c9303c 23793a 946200 1f62d0 8443c4 0b7686",
    ("#1f2430", "#8a92a3", "#626b7d", "#a9b0be"),
)


def current() -> Theme:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def colour(tone: str, alpha: int = 255) -> QColor:
    found = QColor(current().tones[tone])
    found.setAlpha(alpha)
    return found


def tone_of(state: str) -> str:
    return next((tone for tone, states in _STATES.items() if state in states), "muted")


def terminal_colour(value: Colour, default: str, theme: Theme) -> QColor:
    if value is None:
        return QColor(theme.tones[default])
    if isinstance(value, tuple):
        return QColor(*value)
    if value >= 16:
        return QColor(*Color.from_ansi(value).get_truecolor())
    return QColor(theme.tones[_ANSI[value % 8 - 1]] if value % 8 % 7 else theme.greys[value // 8 * 2 + value % 8 // 7])


@lru_cache(maxsize=64)
def font(pixels: int = 13, *, bold: bool = False, mono: bool = False) -> QFont:
    """It is shared, so change only a copy."""
    made = QFont(_MONO if mono else _SANS)
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    if mono:  # each character keeps its cell
        made.setKerning(False)
        for ligatures in ("calt", "liga"):
            made.setFeature(QFont.Tag.fromString(ligatures), 0)
    return made


def apply(application: QApplication, theme: Theme) -> None:
    palette, role = QPalette(QColor(theme.tones["raised"]), QColor(theme.tones["ground"])), QPalette.ColorRole
    roles = {role.Text: "text", role.WindowText: "text", role.Base: "ground", role.PlaceholderText: "muted"}
    for each, tone in (roles | {role.Highlight: "blue", role.HighlightedText: "ground"}).items():
        palette.setColor(each, QColor(theme.tones[tone]))
    application.setPalette(palette)
    application.setFont(font())
    application.setStyleSheet(Template(files(__package__).joinpath("window.qss").read_text()).substitute(theme.tones))
