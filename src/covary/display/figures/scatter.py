"""The scatter plot as a figure: its parts put together, its frame and its words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.text import Text

from covary.display.charts import Curve, Floats, Scatter
from covary.display.document import Rows
from covary.display.figures import placing
from covary.display.figures.curves import draw_bands, draw_curves, draw_squares, has_group_lines
from covary.display.figures.looks import (
    ALARM,
    GREY,
    label,
    literal,
    size_in_points,
    typeset,
    wrapped,
    wrapped_formula,
)
from covary.display.figures.points import Key, draw_points
from covary.display.figures.rulers import Ruler
from covary.display.spelling import Voice, spell

_MOST_NAMES = 8
_HANDLE_LETTERS = 3  # The room that a key's sample takes beside its name.


class _Drawing(NamedTuple):
    """A plot whose words have yet to be placed."""

    ax: Axes
    chart: Scatter  # In the coordinates of the Axes.
    y_ruler: Ruler
    key: Key
    data: Floats  # Points on the marks and the curves, shaped (n, 2).
    ink: Floats  # Those, and points on the bands and the squares.


def draw_scatters(axes: Sequence[Axes], charts: Sequence[Scatter], voice: Voice) -> None:
    """Draw a chart on each Axes. Those of the same points get the same range of y."""
    drawings = list(map(_draw_data, axes, charts))
    if len(axes) > 1 and all(chart.y is charts[0].y for chart in charts):
        limits = np.array([ax.get_ylim() for ax in axes])
        for ax in axes[1:]:
            ax.sharey(axes[0])
        axes[0].set_ylim(limits.min(), limits.max())
    placing.settle(axes[0])
    words = [_words(drawing) for drawing in drawings]
    for _ in axes:  # Room made on one Axes moves the points of those that share its range.
        for drawing, boxes in zip(drawings, words, strict=True):
            placing.put_in_corners(drawing.ax, boxes, drawing.ink)
            drawing.ax.set_ylim(drawing.y_ruler.within_reach(*drawing.ax.get_ylim()))
    for (ax, chart, _, _, data, _), boxes in zip(drawings, words, strict=True):
        names = [label(_row_name(rows, voice)) for rows in chart.marked_names[:_MOST_NAMES]]
        placing.name_points(ax, _singled_out(chart)[: len(names)], names, data, boxes)


def _draw_data(ax: Axes, chart: Scatter) -> _Drawing:
    """Draw all but the words, keeping in view whatever the Axes already holds."""
    earlier = (ax.get_xlim(), ax.get_ylim()) if ax.has_data() else ((), ())
    rulers = Ruler.for_values(chart.x_axis, chart.x), Ruler.for_values(chart.y_axis, chart.y)
    chart = _placed(chart, *rulers)
    marks, key, sizes = draw_points(ax, chart.x, chart.y, chart.groups)
    lines, entries = draw_curves(ax, chart)
    edges, bands = draw_bands(ax, chart, marks.y)
    if chart.squares and chart.curve:
        edges += draw_squares(ax, chart.x, chart.y, chart.curve)
    if len(singled := _singled_out(chart)):
        ax.plot(*singled.T, "o", ms=10, mfc="none", mec=ALARM, rasterized=len(singled) > 200)
    data = np.concatenate([np.column_stack(marks[:2]), *lines])
    ink = np.concatenate([data, *edges])
    ink = ink[np.isfinite(ink).all(axis=1)]
    _frame(ax, chart, rulers, ink, earlier, roomy=bool(marks.counts.max() > 3))
    return _Drawing(ax, chart, rulers[1], key + entries + bands + sizes, data, ink)


def _words(drawing: _Drawing) -> list[Text | Legend]:
    ax, chart = drawing.ax, drawing.chart
    ax.apply_aspect()
    return [*_caption(ax, chart), *_legend(ax, chart, drawing.key)]


def _singled_out(chart: Scatter) -> Floats:
    marked = list(chart.marked)
    return np.column_stack([chart.x[marked], chart.y[marked]])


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
        low, high = ruler.within_reach(low, high)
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
    # In a panel, or if the names are long, the axes are left to say what x and y are.
    if not chart.title and max(map(len, chart.caption)) <= room:
        names = {name: name for name in names}
    lines = [typeset(line, names) for line in chart.caption]
    if has_group_lines(chart):
        lines[-1] += " over all rows"
    text = "\n".join(wrapped_formula(line, room) for line in lines)
    box = ax.text(0, 1, text, transform=ax.transAxes, fontsize="small", zorder=5, **literal())
    box.set(in_layout=False, linespacing=1.4)
    return [box]


def _columns(ax: Axes, key: Key) -> int:
    """Lay a long key out wide, since a tall one pushes the data into half of the plot."""
    if len(key) <= 3:
        return 1
    fitting = _letters(ax, "small") // (max(len(name) for _, name in key) + _HANDLE_LETTERS)
    return min(max(fitting, 2 if len(key) > 5 else 1), 3)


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
        ncols=_columns(ax, key),
        borderpad=max(0.45, largest / 18 - 0.2),
        borderaxespad=0.6,
        labelspacing=max(0.35, largest / 18 - 0.3),
        columnspacing=1,
        handletextpad=0.6,
    )
    legend.set_in_layout(False)
    legend.get_frame().set(linewidth=0.6, alpha=None)
    legend.get_title().set(fontweight="bold", **literal())
    for text, (_, name) in zip(legend.get_texts(), key, strict=True):
        text.set(text=name, **literal())
    return [legend]
