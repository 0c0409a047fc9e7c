"""Draw curves, their bands and the squares of their residuals.

Each function returns points along what it drew, as (n, 2) arrays, for words to keep clear of.
"""

from itertools import repeat
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

from covary.display import numbers
from covary.display.charts import Curve, Floats, Scatter
from covary.display.figures.looks import COLOURS, GREY, ink, paper
from covary.display.figures.points import MOST_MARKS, Key, palette

_WIDEST_BAND = 2.5  # In heights of the data.
_MOST_GREY_LINES = 40
_DASHES = ("--", ":", "-.")


def has_group_lines(chart: Scatter) -> bool:
    """Say whether any group has a line of its own."""
    return bool(chart.groups and any(chart.groups.curves))


def draw_curves(ax: Axes, chart: Scatter) -> tuple[list[Floats], Key]:
    """Draw the lines of the groups, then the chart's own curve and its rivals."""
    strokes: list[tuple[Curve, Any, float, str]] = []
    if chart.groups:
        paints, of_group = palette(chart.groups)
        for curve, code in zip(chart.groups.curves, of_group, strict=False):
            colour = paints[code].colour
            if curve and (colour != GREY or len(of_group) <= _MOST_GREY_LINES):
                strokes.append((curve, colour, 0.7 if colour == GREY else 1.8, "-"))
    if chart.curve and has_group_lines(chart):
        strokes.append(
            (chart.curve._replace(name=chart.curve.name or "All rows"), ink(), 1.4, "--")
        )
    elif chart.curve:
        strokes.append((chart.curve, ink(), 1.4, "-"))
    strokes += zip(chart.rivals, COLOURS[1:], repeat(1.6), _DASHES, strict=False)

    key: Key = []
    layer = 3 if len(chart.x) > 200 else 1.8  # Over a crowd of points, and under a few.
    for curve, colour, width, dashes in strokes:
        if len(chart.x) > MOST_MARKS:
            ax.plot(curve.x, curve.y, color=paper(), lw=width + 1.3, alpha=0.8, zorder=layer)
        (line,) = ax.plot(curve.x, curve.y, color=colour, lw=width, ls=dashes, zorder=layer)
        key += [(line, curve.name)] if curve.name else []
    return [_along(curve.x, curve.y) for curve, *_ in strokes], key


def draw_bands(ax: Axes, chart: Scatter, y: Floats) -> tuple[list[Floats], Key]:
    """Draw the bands that do not dwarf these values of y, unless groups have their own lines."""
    edges: list[Floats] = []
    key: Key = []
    curve, room = chart.curve, _WIDEST_BAND * np.ptp(y)
    if not curve or not room or has_group_lines(chart):
        return edges, key
    for kind, band in (("confidence", curve.confidence), ("prediction", curve.prediction)):
        if band is None:
            continue
        name = f"{numbers.level(curve.level)} {kind} band"
        if not np.median(band[1] - band[0]) <= room:
            key.append((Line2D([], [], ls=""), f"{name}: too wide to show"))
            continue
        if kind == "confidence":
            key.append((ax.fill_between(curve.x, *band, color=GREY, alpha=0.3, lw=0), name))
        else:
            lines = ax.plot(curve.x, np.transpose(band), color=ink(), lw=0.7, ls=(0, (5, 4)))
            key.append((lines[0], name))
        edges += [_along(curve.x, e.clip(y.min() - room / 2, y.max() + room / 2)) for e in band]
    return edges, key


def draw_squares(ax: Axes, x: Floats, y: Floats, curve: Curve) -> list[Floats]:
    """Stand a square on each residual, facing away from the curve."""
    if not np.ptp(x) or not np.ptp(y):
        return []
    fitted = np.interp(x, curve.x, curve.y)
    # The aspect is fixed, so the squares stay square however the figure is resized.
    aspect = 0.7 * np.ptp(x) / np.ptp([y, fitted])
    ax.set_aspect(aspect)
    rising = np.interp(x, curve.x[1:], np.diff(curve.y)) > 0
    far = x + np.where(rising, -aspect, aspect) * (y - fitted)
    corners = np.array([[x, fitted], [x, y], [far, y], [far, fitted]]).transpose(2, 0, 1)
    fill = to_rgba(COLOURS[1], 0.25 if len(x) < 60 else 0.08)
    squares = PolyCollection(list(corners), facecolors=[fill], edgecolors=COLOURS[1], lw=0.7)
    ax.add_collection(squares)
    return [np.linspace(corners, np.roll(corners, 1, axis=1), 6).reshape(-1, 2)]


def _along(x: Floats, y: Floats) -> Floats:
    """Return close points along a curve, however few it is given by."""
    close = np.linspace(x[0], x[-1], 200)
    return np.column_stack([close, np.interp(close, x, y)])
