"""The heat map as a figure."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from covary.display.charts import Heatmap
from covary.display.figures.looks import SLANTED, label, literal, size_in_points

_MOST_CELLS = 400  # A side of more would have cells smaller than a dot of ink.
_MOST_LISTED = 25  # In a single column, which is no use without its names.
_NO_VALUE = "#b4b4b4"


def _shown(chart: Heatmap) -> Heatmap:
    return chart.strongest(_MOST_CELLS if len(chart.column_names) > 1 else _MOST_LISTED)


def heatmap_size(chart: Heatmap) -> tuple[float, float]:
    """Return the inches that give the cells and their names enough room."""
    rows, columns = _shown(chart).values.shape
    cell = min(0.62, max(6.0 / max(rows, columns), 0.16))
    names, heads = (
        0.08 * max(len(label(name)) for name in side)
        for side in (chart.row_names, chart.column_names)
    )
    if columns == 1:
        return names + 3.2, max(2.4, min(7.5, 0.3 * rows) + 0.7)
    return min(7.5, cell * columns) + names + 1.4, min(7.5, cell * rows) + 0.7 * heads + 0.6


def draw_heatmap(ax: Axes, whole: Heatmap) -> None:
    """Draw coloured cells, with their numbers if there is room."""
    chart = _shown(whole)
    rows, columns = chart.values.shape
    image = ax.imshow(
        np.ma.masked_invalid(chart.values),
        cmap=colormaps["RdBu_r"].with_extremes(bad=_NO_VALUE),
        vmin=-1,
        vmax=1,
        aspect="equal" if rows == columns else "auto",
        interpolation="none" if rows > 60 else "nearest",
    )
    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.04 if columns > 1 else 0.1, 1)))
    bar.set_label(chart.title, **literal())
    bar.set_ticks([-1, -0.5, 0, 0.5, 1])
    for part in (ax, bar.ax):
        part.spines[:].set_visible(False)
        part.grid(visible=False)
    ax.tick_params(length=0)

    # About a fifth of the Axes will go to the names.
    width, height = (0.85 * length for length in size_in_points(ax))
    size = min(10, max(6, 0.8 * height / rows))
    step = math.ceil(rows * size * 1.15 / height)
    slant = SLANTED if columns > 1 else {}
    slant = {"rotation": 90} if columns > 24 else slant
    for axis, names, turn in (
        (ax.xaxis, chart.column_names, slant),
        (ax.yaxis, chart.row_names, {}),
    ):
        shown = list(map(label, names[::step]))
        axis.set_ticks(range(0, len(names), step), shown, fontsize=size, **turn, **literal())
    notes = [chart.share_of(whole), f"one name in {step} is shown" * (step > 1)]
    if note := "; ".join(filter(None, notes)):
        ax.set_title(note.capitalize(), loc="right", fontsize="small")

    digits = min(10, width / columns / 3.6, 0.8 * height / rows)
    if digits >= 5.5:
        for (row, column), value in np.ndenumerate(chart.values):
            text = "n/a" if np.isnan(value) else f"{value:z.2f}".replace("-", "−")
            colour = "#fefefe" if abs(value) > 0.6 else "#111111"  # The same on a dark page.
            ax.text(column, row, text, ha="center", va="center", fontsize=digits, color=colour)
