"""A scatter plot in characters. Points and the line differ in shape, so colour is optional."""

import math
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from covary.display import numbers
from covary.display.characters import printable
from covary.display.charts import Axis, Curve, Floats, Scatter

FRAME_LINES = 3  # The name of y above the points, and the x axis with its labels below.

_FEW_POINTS = 60  # More than this are drawn as quarter blocks, four to a cell.
_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
_BRAILLE_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_GROUP_COLOURS = ("blue", "yellow", "green", "magenta", "cyan", "red")
_LABEL_WIDTH = 18
_HEAPED_LEVELS, _HEAPED_PLACES = 12, 144


class _Glyphs(NamedTuple):
    markers: str  # One for each group.
    heaps: str  # For a place that few, some or many rows share.
    marked: str
    wall: str
    wall_tick: str
    corner: str
    floor: str
    floor_tick: str


_UNICODE = _Glyphs("●△■◇✚▽", "·○●", "✕", "│", "┤", "└", "─", "┬")
_ASCII = _Glyphs("o^#*+v", "+o@", "X", "|", "+", "+", "-", "+")


class _Scale(NamedTuple):
    """The range of an axis. Halving first keeps the widest ranges from overflowing."""

    low: float
    high: float

    @classmethod
    def around(cls, values: Floats, margin: float = 0) -> "_Scale":
        low, high = float(values.min()), float(values.max())
        margin = margin or (0 if low < high else abs(low) / 10 or 1)
        return cls(low - margin, high + margin)

    def share(self, values: Floats) -> Floats:
        return (values / 2 - self.low / 2) / (self.high / 2 - self.low / 2)

    def dots(self, values: Floats, cells: int, per_cell: int = 1) -> np.ndarray:
        """Return each value's dot; the ends of the range fall in the middle of the end cells."""
        return np.floor((self.share(values) * (cells - 1) + 0.5) * per_cell).astype(np.intp)


class _Canvas:
    def __init__(self, x: _Scale, y: _Scale, width: int, height: int) -> None:
        self.x, self.y = x, _Scale(y.high, y.low)  # Lines run from the top down.
        self.width, self.height = width, height
        self.cells = [[(" ", "")] * width for _ in range(height)]

    def hits(self, x: Floats, y: Floats, across: int = 1, down: int = 1) -> np.ndarray:
        """Return which dots of each cell hold a point, shaped (line, column, down, across)."""
        grid = np.zeros((self.height * down, self.width * across), dtype=bool)
        grid[self.y.dots(y, self.height, down), self.x.dots(x, self.width, across)] = True
        return grid.reshape(self.height, down, self.width, across).transpose(0, 2, 1, 3)

    def mark(self, x: Floats, y: Floats, glyph: str, style: str) -> None:
        for line, column in np.argwhere(self.hits(x, y)[:, :, 0, 0]):
            self.cells[line][column] = (glyph, style)

    def quarters(self, x: Floats, y: Floats, style: str) -> None:
        codes = (self.hits(x, y, 2, 2) * [[1, 2], [4, 8]]).sum(axis=(2, 3))
        for line, column in np.argwhere(codes):
            self.cells[line][column] = (_QUARTERS[codes[line, column]], style)

    def trace(self, curve: Curve, *, ascii_only: bool) -> None:
        x = np.interp(np.linspace(0, 1, 8 * self.width), np.linspace(0, 1, len(curve.x)), curve.x)
        y = np.interp(x, curve.x, curve.y)
        inside = np.abs(self.y.share(y) - 0.5) < 0.5 + 0.49 / (self.height - 1)
        inside &= np.abs(self.x.share(x) - 0.5) <= 0.5
        if ascii_only:
            return self.mark(x[inside], y[inside], ".", "")
        codes = (self.hits(x[inside], y[inside], 2, 4) * _BRAILLE_DOTS).sum(axis=(2, 3))
        for line, column in np.argwhere(codes):
            self.cells[line][column] = (chr(0x2800 + codes[line, column]), "bold")
        return None


def draw_scatter(chart: Scatter, width: int, height: int, *, ascii_only: bool) -> list[Text]:
    """Return the lines of a plot whose points take `height` of them."""
    glyphs = _ASCII if ascii_only else _UNICODE

    def clean(text: str, room: int) -> str:
        shown = Text(printable(text, ascii_only=ascii_only))
        shown.truncate(room, overflow="crop" if ascii_only else "ellipsis")
        return shown.plain

    # Each category along x stands in the middle of a slot that holds its label.
    x_scale = _Scale.around(chart.x, margin=0.5 if chart.x_axis.categories else 0)
    y_scale = _Scale.around(chart.y)
    y_ticks = _ticks(chart.y_axis, y_scale, max(3, height // 2))
    y_labels = {
        int(_Scale(y_scale.high, y_scale.low).dots(np.array(at), height)): clean(text, _LABEL_WIDTH)
        for at, text in y_ticks
    }
    margin = max(map(cell_len, y_labels.values()), default=0) + 1
    canvas = _Canvas(x_scale, y_scale, max(10, width - margin - 2), height)
    legend = _draw_data(canvas, chart, glyphs, ascii_only=ascii_only)

    top = Text(clean(chart.y_axis.name, width), style="dim")
    for glyph, style, label in legend:
        top.append(f"   {glyph} {clean(label, _LABEL_WIDTH)}", style=f"not dim {style}")
    top.truncate(width, overflow="crop")
    lines = [top]
    for number, cells in enumerate(canvas.cells):
        label = y_labels.get(number, "")
        wall = glyphs.wall_tick if label else glyphs.wall
        line = Text.assemble(
            (" " * (margin - 1 - cell_len(label)) + f"{label} {wall}", "dim"), *cells
        )
        line.rstrip()
        lines.append(line)

    x_name = clean(chart.x_axis.name, canvas.width // 2)
    floor, labels = [glyphs.floor] * canvas.width, ""
    x_ticks = _ticks(chart.x_axis, x_scale, 7)
    slot = (canvas.width - 1) // len(x_ticks) - 1 if chart.x_axis.categories else _LABEL_WIDTH
    for at, text in x_ticks:
        column, text = int(x_scale.dots(np.array(at), canvas.width)), clean(text, max(slot, 8))
        start = min(max(0, margin + 1 + column - cell_len(text) // 2), width - cell_len(text))
        if start > cell_len(labels) or not labels:
            floor[column] = glyphs.floor_tick
            labels += " " * (start - cell_len(labels)) + text
    axis = glyphs.corner + "".join(floor)[: canvas.width - cell_len(x_name) - 1] + f" {x_name}"
    return [*lines, Text(" " * margin + axis, style="dim"), Text(labels, style="dim")]


def _draw_data(
    canvas: _Canvas, chart: Scatter, glyphs: _Glyphs, *, ascii_only: bool
) -> list[tuple[str, str, str]]:
    """Draw the line, then the points over it. Return the glyph, style and label of each group."""
    if chart.curve:
        canvas.trace(chart.curve, ascii_only=ascii_only)
    legend = []
    if chart.groups and len(chart.groups.labels) <= len(glyphs.markers):
        legend = list(zip(glyphs.markers, _GROUP_COLOURS, chart.groups.labels, strict=False))
        for code, (glyph, colour, _) in enumerate(legend):
            members = chart.groups.codes == code
            canvas.mark(chart.x[members], chart.y[members], glyph, colour)
    elif heaps := _heaps(chart):
        legend = list(zip(glyphs.heaps, ["cyan"] * 3, ("few rows", "some", "many"), strict=True))
        for glyph, (x, y) in zip(glyphs.heaps, heaps, strict=True):
            canvas.mark(x, y, glyph, "cyan")
    elif ascii_only or len(chart.x) <= _FEW_POINTS:
        canvas.mark(chart.x, chart.y, glyphs.markers[0], "cyan")
    else:
        canvas.quarters(chart.x, chart.y, "cyan")
    marked = list(chart.marked)
    canvas.mark(chart.x[marked], chart.y[marked], glyphs.marked, "bold red")
    return legend


def _heaps(chart: Scatter) -> list[tuple[Floats, Floats]]:
    """Where rows pile up unevenly on a few places, as survey answers do, sort those by thirds."""
    if len(np.unique(chart.x[:_HEAPED_PLACES])) > _HEAPED_LEVELS:
        return []
    places, counts = np.unique(chart.x + 1j * chart.y, return_counts=True)
    if len(places) > min(_HEAPED_PLACES, len(chart.x) / 2) or counts.max() < 2 * counts.min():
        return []
    thirds = (3 * counts - 1) // counts.max()
    return [(places[thirds == k].real, places[thirds == k].imag) for k in range(3)]


def _ticks(axis: Axis, scale: _Scale, most: int) -> list[tuple[float, str]]:
    """Return round values within the range, and their labels."""
    if axis.categories:
        ticks = [(float(at), label) for at, label in enumerate(axis.categories, 1)]
        return [tick for tick in ticks if scale.low <= tick[0] <= scale.high]
    if axis.dates:
        return _date_ticks(scale, most)
    rough = scale.high / most - scale.low / most
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(m * power for m in (1, 2, 5, 10) if m * power >= 0.85 * rough)
    places = range(math.ceil(scale.low / step - 1e-9), math.floor(scale.high / step + 1e-9) + 1)
    values = [min(max(k * step, scale.low), scale.high) for k in places]
    values = values if len(values) > 1 else [scale.low, scale.high]
    return [(at, numbers.number(at, numbers.digits_to_resolve(at, step))) for at in values]


def _date_ticks(scale: _Scale, most: int) -> list[tuple[float, str]]:
    """Tick whole years, months, days, minutes or less: the longest that gives three ticks."""
    day = np.timedelta64(1, "D")
    low, high = (np.datetime64(round(days * 86_400e6), "us") for days in scale)
    for unit in ("Y", "M", "D", "h", "m", "s", "ms", "us"):
        one = np.array(1, f"m8[{unit}]")
        first = (low - np.timedelta64(1, "us")).astype(f"M8[{unit}]") + one
        last = high.astype(f"M8[{unit}]")
        if (count := int((last - first).astype(int)) + 1) >= 3:
            break
    moments = np.arange(first, last + one, max(1, math.ceil(count / most)) * one)
    labels = np.datetime_as_string(moments, unit="m" if unit == "h" else None)
    days = (moments.astype("M8[us]") - np.datetime64(0, "us")) / day
    return [
        (min(max(at, scale.low), scale.high), label.replace("T", " "))
        for at, label in zip(days.tolist(), labels.tolist(), strict=True)
    ]
