"""Colours, and text that Matplotlib takes literally."""

import re
import textwrap
from collections.abc import Mapping
from functools import cache
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.axes import Axes

from covary.display.characters import clipped, printable

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#a59a00")
MARKERS = "o^sDvPX"  # Shapes tell groups apart in black and white too.
GREY = "#999999"
ALARM = "#d1361b"
INK, PAPER = "#222222", "#ffffff"
ON_DARK = {INK: "#e4e4e4", PAPER: "#16181c", COLOURS[0]: "#3d9fdc", ALARM: "#ff8266"}

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

SLANTED: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
NO_GLYPH = "Glyph .* missing from"
MOST_VECTORS = 600  # More marks than this go into an SVG or a PDF as a bitmap.

HOUSE_STYLE = {
    "text.color": INK,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "xtick.color": INK,
    "ytick.color": INK,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "covary",
}

# Matplotlib's own font has no Chinese, Japanese, Korean, Indic or Thai letters.
_WIDE_FONTS = (
    "Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Micro Hei", "Noto Sans Devanagari",
    "Noto Sans Thai", "Arial Unicode MS", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic",
    "Nirmala UI", "Leelawadee UI",
)  # fmt: skip


def ink() -> Any:
    """Return the colour of text in the current style."""
    return rcParams["text.color"]


def paper() -> Any:
    """Return the colour behind the points in the current style."""
    return rcParams["axes.facecolor"]


def size_in_points(ax: Axes) -> tuple[float, float]:
    """Return the width and height of the Axes."""
    return 72 * ax.bbox.width / ax.figure.dpi, 72 * ax.bbox.height / ax.figure.dpi


def literal() -> dict[str, Any]:
    """Return the properties of text that holds a user's words, where $ is only a dollar."""
    families = [*rcParams["font.family"], *_installed_wide_fonts()]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


def wrapped(text: str, width: int, lines: int = 2) -> str:
    """Return text on at most so many lines of about so many Latin letters."""
    text = printable(text)
    if not text.isascii():
        width -= width * sum(letter >= "\u2e80" for letter in text) // (2 * len(text))
    parts = textwrap.wrap(text, max(width, 4), break_on_hyphens=False)
    if len(parts) > lines:
        parts[lines - 1 :] = [parts[lines - 1][: width - 1] + "…"]
    return "\n".join(parts)


def wrapped_formula(text: str, width: int) -> str:
    """Wrap text before a sign, and never within brackets."""
    glued = re.sub(r"(?<=[+−]) | (?=[^()]*\))", "\xa0", text)
    return wrapped(glued, width, 5).replace("\xa0", " ")


def typeset(formula: str, names: Mapping[str, str]) -> str:
    """Return a formula with the signs of print, and each name as it is to be shown.

    >>> typeset("a-b = -2*length^2 - 1e-9", {"a-b": "a-b", "length": "x"})
    'a-b = −2·x² − 1e−9'
    """
    words = {"*": "·", "-": "−", **names}
    whole = [rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True)]
    pattern = "|".join([*whole, r"\d+-\d\d-\d\d", r"[*-]", r"\^(\d+)(?![.\de])"])
    text = re.sub(pattern, lambda m: raised(m[1]) if m[1] else words.get(m[0], m[0]), formula)
    return re.sub(r"(?<=\d)\^x$", "ˣ", text)


def raised(digits: str) -> str:
    """Return a whole number as a superscript."""
    return digits.translate(_RAISED)


def label(text: str) -> str:
    """Return the name of a group, a row or a column, on one short line."""
    return clipped(text, 26)


@cache
def _installed_wide_fonts() -> list[str]:
    installed = font_manager.get_font_names()
    return [name for name in _WIDE_FONTS if name in installed]
