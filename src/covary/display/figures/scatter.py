"""The scatter plot as a figure: points, curves, bands, squares and the words among them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text

from covary.display import numbers
from covary.display.charts import Curve, Floats, Scatter
from covary.display.document import Rows
from covary.display.figures import placing
from covary.display.figures.looks import (
    ALARM,
    COLOURS,
    GREY,
    ink,
    label,
    literal,
    paper,
    size_in_points,
    typeset,
    wrapped,
)
from covary.display.figures.points import MOST_MARKS, Key, draw_points, palette
from covary.display.figures.rulers import CALENDAR, Ruler
from covary.display.spelling import Voice, spell

_MOST_NAMES = 8
_WIDEST_BAND = 4  # In heights of the data.
_MOST_GREY_LINES = 40
_DASHES = ("--", ":", "-.")


def draw_scatter(ax: Axes, chart: Scatter, voice: Voice) -> None:
    """Draw a chart, keeping in view whatever the Axes already holds."""
    earlier = (ax.get_xlim(), ax.get_ylim()) if ax.has_data() else ((), ())
    rulers = Ruler.for_values(chart.x_axis, chart.x), Ruler.for_values(chart.y_axis, chart.y)
    chart = _placed(chart, *rulers)
    marks, key, sizes = draw_points(ax, chart.x, chart.y, chart.groups)
    key += _draw_curves(ax, chart)
    edges: list[Floats] = []
    # Among the lines of groups, the bands of the whole would only be in the way.
    if chart.curve and not _has_group_lines(chart):
        edges, entries = _draw_bands(ax, chart.curve, marks.y)
        key += entries
    taken = [np.column_stack(marks[:2]), *(_along(curve.x, curve.y) for curve in _curves(chart))]
    if chart.squares and chart.curve:
        taken.append(_draw_squares(ax, chart.x, chart.y, chart.curve))
    points = np.concatenate(taken + edges)
    points = points[np.isfinite(points).all(axis=1)]

    singled = np.column_stack([chart.x[list(chart.marked)], chart.y[list(chart.marked)]])
    if len(singled):
        ax.plot(
            *singled.T, "o", ms=10, mfc="none", mec=ALARM, zorder=4, rasterized=len(singled) > 200
        )
    _frame(ax, chart, rulers, points, earlier, roomy=bool(marks.counts.max() > 3))
    placing.settle(ax)
    boxes: list[Text | Legend] = [*_caption(ax, chart), *_legend(ax, chart, key + sizes)]
    placing.put_in_corners(ax, boxes, points)
    ax.apply_aspect()
    names = [label(_row_name(rows, voice)) for rows in chart.marked_names[:_MOST_NAMES]]
    placing.name_points(ax, singled[: len(names)], names, np.concatenate(taken[:2]), boxes)


def _row_name(rows: Rows, voice: Voice) -> str:
    return "".join(rows.labels or ()) or spell(rows, voice)


def _placed(chart: Scatter, across: Ruler, up: Ruler) -> Scatter:
    """Return the chart in the coordinates of the Axes."""

    def moved(curve: Curve) -> Curve:
        confidence, prediction = (
            band and (up.place(band[0]), up.place(band[1]))
            for band in (curve.confidence, curve.prediction)
        )
        return Curve(across.place(curve.x), up.place(curve.y), confidence, prediction, *curve[4:])

    groups = chart.groups
    return chart._replace(
        x=across.place(chart.x),
        y=up.place(chart.y),
        curve=chart.curve and moved(chart.curve),
        rivals=list(map(moved, chart.rivals)),
        groups=groups and groups._replace(curves=[c and moved(c) for c in groups.curves]),
    )


def _curves(chart: Scatter) -> list[Curve]:
    few = chart.groups and len(chart.groups.curves) <= _MOST_GREY_LINES
    of_groups = chart.groups.curves if chart.groups and few else ()
    return [curve for curve in (chart.curve, *chart.rivals, *of_groups) if curve]


def _has_group_lines(chart: Scatter) -> bool:
    return bool(chart.groups and any(chart.groups.curves))


def _along(x: Floats, y: Floats) -> Floats:
    """Return close points along a curve, however few it is given by."""
    close = np.linspace(x[0], x[-1], 200)
    return np.column_stack([close, np.interp(close, x, y)])


def _draw_curves(ax: Axes, chart: Scatter) -> Key:
    key: Key = []
    own_lines = _has_group_lines(chart)
    if chart.groups:
        paints, of_group = palette(chart.groups)
        for curve, code in zip(chart.groups.curves, of_group, strict=False):
            if curve and paints[code].colour != GREY:
                if len(chart.x) > MOST_MARKS:
                    ax.plot(curve.x, curve.y, color=paper(), lw=3.2, zorder=3)
                ax.plot(curve.x, curve.y, color=paints[code].colour, lw=1.8, zorder=3)
            elif curve and len(of_group) <= _MOST_GREY_LINES:
                ax.plot(curve.x, curve.y, color=GREY, lw=0.7, zorder=1.9)
    if not (curve := chart.curve):
        return key
    # A curve goes over a crowd of points, and under a few.
    layer = 3 if len(chart.x) > 200 else 1.8
    if len(chart.x) > MOST_MARKS:
        ax.plot(curve.x, curve.y, color=paper(), lw=2.6, alpha=0.8, zorder=layer)
    dashes = "--" if own_lines else "-"
    (line,) = ax.plot(curve.x, curve.y, color=ink(), lw=1.4, ls=dashes, zorder=layer)
    if name := curve.name or ("All rows" if own_lines else ""):
        key.append((line, name))
    for rival, colour, dashes in zip(chart.rivals, COLOURS[1:], _DASHES, strict=False):
        (line,) = ax.plot(rival.x, rival.y, color=colour, lw=1.6, ls=dashes, zorder=layer)
        key.append((line, rival.name))
    return key


def _draw_bands(ax: Axes, curve: Curve, y: Floats) -> tuple[list[Floats], Key]:
    """Draw the bands that do not dwarf the data. Return the edges to keep in view."""
    edges: list[Floats] = []
    key: Key = []
    room = _WIDEST_BAND * np.ptp(y)
    for kind, band in (("confidence", curve.confidence), ("prediction", curve.prediction)):
        if band is None or not room:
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


def _draw_squares(ax: Axes, x: Floats, y: Floats, curve: Curve) -> Floats:
    """Stand a square on each residual, away from the curve. Return points on their edges."""
    fitted = np.interp(x, curve.x, curve.y)
    height = np.ptp([*y, *fitted])
    # The aspect is fixed, so the squares stay square however the figure is resized.
    aspect = 0.7 * np.ptp(x) / (height or 1)
    ax.set_aspect(aspect)
    rising = np.interp(x, curve.x[1:], np.diff(curve.y)) > 0
    far = x + np.where(rising, -aspect, aspect) * (y - fitted)
    corners = np.array([[x, fitted], [x, y], [far, y], [far, fitted]]).transpose(2, 0, 1)
    fill = to_rgba(COLOURS[1], 0.25 if len(x) < 60 else 0.08)
    squares = PolyCollection(list(corners), facecolors=[fill], edgecolors=COLOURS[1], lw=0.7)
    ax.add_collection(squares)
    return np.asarray(np.linspace(corners, np.roll(corners, 1, axis=1), 6).reshape(-1, 2))


def _frame(
    ax: Axes,
    chart: Scatter,
    rulers: tuple[Ruler, Ruler],
    points: Floats,
    earlier: tuple[tuple[float, ...], ...],
    *,
    roomy: bool,
) -> None:
    """Set the limits, the ticks and the names."""
    lengths = size_in_points(ax)
    sides = zip(rulers, (ax.xaxis, ax.yaxis), points.T, earlier, lengths, strict=True)
    for ruler, axis, values, before, length in sides:
        low, high = float(values.min()), float(values.max())
        margin = (high - low) * (0.07 if roomy else 0.05) or abs(low) / 10 or 1
        low, high = low - margin, high + margin
        if ruler.axis.categories:
            low, high = min(low, 0.5), max(high, len(ruler.axis.categories) + 0.5)
        if ruler.axis.dates:
            low, high = np.clip([low, high], *ruler.place(np.array(CALENDAR)))
        ruler.label(axis, length)
        set_limits = ax.set_xlim if axis is ax.xaxis else ax.set_ylim
        set_limits(min([low, *before]), max([high, *before]))
    ax.spines[["top", "right"]].set_visible(False)
    if chart.title:
        title = wrapped(chart.title, _letters(ax, "medium"))
        ax.set_title(title, loc="left", fontsize="medium", fontweight="bold", **literal())


def _letters(ax: Axes, size: str) -> int:
    """Return about how many letters of this size fit across the Axes."""
    letter = 0.6 * FontProperties(size=size).get_size_in_points()
    return int(size_in_points(ax)[0] / letter)


def _caption(ax: Axes, chart: Scatter) -> list[Text]:
    if not chart.caption:
        return []
    names, room = {chart.x_axis.name: "x", chart.y_axis.name: "y"}, _letters(ax, "small")
    if max(map(len, chart.caption)) <= room:  # Else the axes are left to say what x and y are.
        names = {name: name for name in names}
    lines = [typeset(line, names) for line in chart.caption]
    if _has_group_lines(chart):
        lines[-1] += " over all rows"
    text = "\n".join(wrapped(line, room, 5) for line in lines)
    box = ax.text(0, 1, text, transform=ax.transAxes, fontsize="small", zorder=5, **literal())
    box.set(in_layout=False, linespacing=1.4)
    return [box]


def _legend(ax: Axes, chart: Scatter, key: Key) -> list[Legend]:
    if not key:
        return []
    largest = max(getattr(handle, "get_markersize", float)() for handle, _ in key)
    legend = ax.legend(
        [handle for handle, _ in key],
        ["?"] * len(key),  # Matplotlib would leave out a name that starts with _.
        title=label(chart.groups.name) if chart.groups else None,
        title_fontsize="small",
        fontsize="small",
        loc="upper left",
        alignment="left",
        frameon=True,
        fancybox=False,
        facecolor="none",
        edgecolor=to_rgba(GREY, 0.5),
        ncols=2 if len(key) > 5 else 1,
        borderpad=max(0.45, largest / 18 - 0.2),
        borderaxespad=0.6,
        labelspacing=0.35,
        columnspacing=1,
        handletextpad=0.6,
    )
    legend.set_in_layout(False)
    legend.get_frame().set(linewidth=0.6, alpha=None)
    legend.get_title().set(fontweight="bold", **literal())
    for text, (_, name) in zip(legend.get_texts(), key, strict=True):
        text.set(text=name, **literal())
    return [legend]
