"""Draw points so that none is lost: repeats as larger marks, and crowds as a density."""

import math
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm, to_rgb
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter
from numpy.typing import NDArray

from covary.display.charts import Floats, Groups
from covary.display.figures.looks import (
    COLOURS,
    GREY,
    MARKERS,
    MOST_VECTORS,
    label,
    paper,
    size_in_points,
)
from covary.display.spelling import counted

Whole = NDArray[np.intp]
Key = list[tuple[Any, str]]  # Entries of a legend.

MOST_MARKS = 20_000  # More rows than this are counted in a grid.
_ACROSS, _UP = 720, 480
_CHUNK = 1 << 20
_FEW_CELLS = 1_500  # Rows that fall in no more cells than this are repeats, not a cloud.
_STRAY_ROWS = 12  # A cell with no more rows than this in and around it is drawn as points.
_LARGEST_AREA = 520
_AREAS = {"^": 1.4, "v": 1.4, "s": 0.85, "D": 0.8, "P": 1.4, "X": 1.4}  # To look alike in size.


class Paint(NamedTuple):
    """The look of some groups: one for each of the largest, and a last one for the rest."""

    colour: str
    marker: str
    name: str


class Marks(NamedTuple):
    """Distinct places, with the paint and the number of the rows at each."""

    x: Floats
    y: Floats
    paints: Whole
    counts: Whole


def palette(groups: Groups | None) -> tuple[list[Paint], Whole]:
    """Return the paints, and which of them each group has."""
    if groups is None:
        return [Paint(COLOURS[0], MARKERS[0], "")], np.zeros(1, np.intp)
    count = len(groups.labels)
    named = np.arange(count)
    if count > len(COLOURS):
        sizes = np.bincount(groups.codes, minlength=count)
        named = np.sort(np.argsort(-sizes, kind="stable")[: len(COLOURS) - 2])
    paints = [
        Paint(colour, marker, label(groups.labels[group]))
        for colour, marker, group in zip(COLOURS, MARKERS, named.tolist(), strict=False)
    ]
    of_group = np.full(count, len(named))
    of_group[named] = range(len(named))
    if count > len(named):
        paints.append(Paint(GREY, "o", counted(count - len(named), "other")))
    return paints, of_group


def draw_points(ax: Axes, x: Floats, y: Floats, groups: Groups | None) -> tuple[Marks, Key, Key]:
    """Draw the points. Return where there are any, and the keys to their colours and sizes."""
    paints, of_group = palette(groups)
    codes = of_group[groups.codes] if groups else np.broadcast_to(np.intp(0), len(x))
    key: Key = [(_handle(paint, 30), paint.name) for paint in paints] if groups else []
    if len(x) <= MOST_MARKS:
        rows, counts = np.unique(np.column_stack([codes, x, y]), axis=0, return_counts=True)
        marks = Marks(rows[:, 1], rows[:, 2], rows[:, 0].astype(np.intp), counts)
        return marks, key, _draw_marks(ax, marks, paints)
    grid, sample = _counted_in_grid(x, y, codes, len(paints))
    filled = np.nonzero(grid)
    marks = Marks(x[sample[filled]], y[sample[filled]], filled[0], grid[filled])
    if len(marks.x) <= _FEW_CELLS:
        return marks, key, _draw_marks(ax, marks, paints)

    merged = next(k for k in (3, 4, 6, 8) if k == 8 or len(x) * k * k > 8 * _ACROSS * _UP)
    cells = grid.reshape(-1, _UP // merged, merged, _ACROSS // merged, merged).sum(axis=(2, 4))
    total = cells.sum(axis=0)
    sparse = _around(total) <= _STRAY_ROWS
    strays = (sparse | (_around(total > 0) <= 2))[filled[1] // merged, filled[2] // merged]
    _shade(ax, np.where(sparse, 0, cells), (*_span(x), *_span(y)), paints)
    for code, paint in enumerate(paints):
        own = strays & (marks.paints == code)
        ax.scatter(marks.x[own], marks.y[own], 6, paint.colour, lw=0, rasterized=True, zorder=2)
    return marks, key, []


def _draw_marks(ax: Axes, marks: Marks, paints: list[Paint]) -> Key:
    """Give each mark an area in proportion to its rows, but never one too small to see."""
    places, most = len(marks.x), int(marks.counts.max())
    scale = min(1.0, size_in_points(ax)[0] / 320) ** 0.5
    single = scale * float(np.interp(math.log10(places), [1, 2.5, 3.5, 4.3], [38, 16, 8, 5]))
    largest = _LARGEST_AREA * scale**2 * min(1.0, (40 / places) ** 0.5)
    per_row = min(single, largest / most)
    areas = np.maximum(marks.counts * per_row, min(single, 6))
    opacity = _opacity(marks)
    # Marks of one size share an outline in a vector file, and the others cost five times as much.
    repeats = marks.counts > 1
    bitmap = bool(places + 4 * repeats.sum() > MOST_VECTORS)
    for (code, paint), repeated in product(enumerate(paints), (True, False)):
        if (own := (marks.paints == code) & (repeats == repeated)).any():
            ax.scatter(
                marks.x[own],
                marks.y[own],
                (areas[own] if repeated else areas.min()) * _AREAS.get(paint.marker, 1),
                paint.colour,
                marker=paint.marker,
                alpha=opacity[own],
                edgecolors=paper(),
                linewidths=0.4 if places <= 150 else 0,
                rasterized=bitmap,
                zorder=1.9 if paint.colour == GREY else 2,
            )
    if most == 1:
        return []
    example = most if most < 10 else int(float(f"{most / 2:.0e}"))
    paint = paints[0] if len(paints) == 1 else Paint(GREY, "o", "")
    return [(_handle(paint, example * per_row), f"{example:,} rows at one point")]


def _opacity(marks: Marks) -> Floats:
    """Thin the ink where marks crowd, so that a crowd shows its depth and a lone mark is plain."""
    across, up = (np.interp(values, _span(values), (0, 29.99)).astype(int) for values in marks[:2])
    cells = 30 * up + across
    crowding = np.log10(np.bincount(cells)[cells])
    return np.asarray(np.interp(crowding, [0.85, 1.3, 2.3], [0.85, 0.45, 0.12]).round(2))


def _handle(paint: Paint, area: float) -> Line2D:
    return Line2D([], [], ls="", marker=paint.marker, ms=area**0.5, mew=0, color=paint.colour)


def _span(values: Floats) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    return low, high if high > low else low + (abs(low) or 1)


def _counted_in_grid(x: Floats, y: Floats, codes: Whole, layers: int) -> tuple[Whole, Whole]:
    """Return how many rows each cell holds, and one of them, shaped (paint, y, x)."""
    counts, sample = np.zeros((2, layers * _UP * _ACROSS), np.intp)
    rulers = [(y, *_span(y), _UP), (x, *_span(x), _ACROSS)]
    for start in range(0, len(x), _CHUNK):
        part = slice(start, start + _CHUNK)
        cells = codes[part]
        for values, low, high, size in rulers:
            steps = (values[part] - low) * (size * (1 - 1e-9) / (high - low))
            cells = cells * size + steps.astype(np.intp)
        counts += np.bincount(cells, minlength=len(counts))
        sample[cells] = np.arange(start, start + len(cells))
    return counts.reshape(layers, _UP, _ACROSS), sample.reshape(layers, _UP, _ACROSS)


def _around(cells: NDArray[Any]) -> NDArray[Any]:
    """Return the sum of each cell and its eight neighbours."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(cells, 1), (3, 3))
    return np.asarray(windows.sum(axis=(2, 3)))


def _widened(cells: Whole) -> Whole:
    """Thicken the stripes of a column with few values, which would be a cell wide."""
    for axis in (1, 2):
        stripes = np.flatnonzero(cells.any(axis=(0, 3 - axis)))
        if 1 < len(stripes) < cells.shape[axis] / 4 and np.diff(stripes).min() > 1:
            reach = min(3, (int(np.diff(stripes).min()) - 1) // 2)
            padding = [(reach, reach) if each == axis else (0, 0) for each in range(3)]
            padded = np.pad(np.pad(cells, padding), padding)
            cells = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis).max(-1)
    return cells


def _shade(ax: Axes, cells: Whole, box: tuple[float, ...], paints: list[Paint]) -> None:
    """Colour the cells by their count or, with groups, by their mix of groups."""
    wide = _widened(cells)
    left, right, bottom, top = box
    dx = (right - left) * (wide.shape[2] / cells.shape[2] - 1) / 2
    dy = (top - bottom) * (wide.shape[1] / cells.shape[1] - 1) / 2
    options: dict[str, Any] = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
    options["extent"] = (left - dx, right + dx, bottom - dy, top + dy)
    total = wide.sum(axis=0)
    norm = LogNorm(1, max(10, total.max()))
    if len(paints) > 1:
        mix = np.tensordot(wide, [to_rgb(paint.colour) for paint in paints], (0, 0))
        depth = np.where(total, 0.55 + 0.45 * norm(np.maximum(total, 1)), 0)
        ax.imshow(np.dstack([mix / np.maximum(total, 1)[..., None], depth]).clip(0, 1), **options)
        return
    shades = ListedColormap(colormaps["viridis"](np.linspace(0.33, 1, 64)))
    image = ax.imshow(np.ma.masked_equal(total, 0), cmap=shades, norm=norm, **options)
    bar = ax.figure.colorbar(image, ax=ax, pad=0.02, aspect=30, format="{x:,.0f}")
    bar.set_label("Rows per cell", fontsize="small")
    bar.ax.yaxis.set_minor_formatter(NullFormatter())
    bar.ax.tick_params(labelsize="small")
    bar.ax.spines[:].set_visible(False)
