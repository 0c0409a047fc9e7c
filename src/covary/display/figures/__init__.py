"""Draw charts with Matplotlib, on a caller's Axes or on figures that pyplot never sees."""

import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from covary.display.charts import Chart, Heatmap, Panels
from covary.display.figures.heatmap import draw_heatmap, heatmap_size
from covary.display.figures.looks import HOUSE_STYLE, NO_GLYPH
from covary.display.figures.scatter import draw_scatters
from covary.display.spelling import Voice
from covary.errors import OptionError

Inches = tuple[float, float]

SINGLE: Inches = (6.4, 4.4)
PANEL: Inches = (3.9, 3.3)
_UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_style_lock = threading.RLock()


def plot(chart: Chart, ax: Axes | None = None, voice: Voice = "python") -> Axes:
    """Draw on `ax`, or on a new pyplot figure, and return the Axes: of panels, the first."""
    if ax is None:
        from matplotlib import pyplot

        return _fill(pyplot.figure(figsize=_size(chart), layout="constrained"), chart, voice)
    if not isinstance(ax, Axes):
        raise OptionError(f"ax must be one Matplotlib Axes, and is a {type(ax).__name__}.")
    if isinstance(chart, Heatmap):
        draw_heatmap(ax, chart)
    else:
        draw_scatters([ax], [chart.overlaid() if isinstance(chart, Panels) else chart], voice)
    return ax


def write_figure(
    chart: Chart,
    file: BinaryIO,
    extension: str,
    voice: Voice,
    *,
    size: Inches | None = None,
    dpi: int = 200,
) -> None:
    """Write a chart as "png", "svg" or "pdf", in covary's own style whatever the user's is."""
    with _house_style():
        if extension == "svg":  # Its text is drawn by the viewer, with the viewer's fonts.
            warnings.filterwarnings("ignore", NO_GLYPH)
        figure = Figure(size or _size(chart), layout="constrained")
        _fill(figure, chart, voice)
        figure.savefig(file, format=extension, dpi=dpi, metadata=_UNDATED[extension])


@contextmanager
def _house_style() -> Iterator[None]:
    """Matplotlib's settings are global, so one thread at a time borrows them."""
    styles: list[Any] = ["default", HOUSE_STYLE]
    with _style_lock, style.context(styles), warnings.catch_warnings():
        yield


def _fill(figure: Figure, chart: Chart, voice: Voice) -> Axes:
    if not isinstance(chart, Panels):
        return plot(chart, figure.add_subplot(), voice)
    count = len(chart.charts)
    axes = [figure.add_subplot(*_grid(count), place) for place in range(1, count + 1)]
    draw_scatters(axes, chart.charts, voice)
    return axes[0]


def _grid(count: int) -> tuple[int, int]:
    columns = 2 if count == 4 else min(count, 3)
    return math.ceil(count / columns), columns


def _size(chart: Chart) -> Inches:
    if isinstance(chart, Heatmap):
        return heatmap_size(chart)
    if not isinstance(chart, Panels) or len(chart.charts) == 1:
        return SINGLE
    rows, columns = _grid(len(chart.charts))
    return columns * PANEL[0], rows * PANEL[1]
