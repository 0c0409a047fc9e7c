"""A heat map in characters. Each cell shows its sign and size, so colour is optional."""

import math

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from covary.display.characters import clipped
from covary.display.charts import Heatmap

_NAME_WIDTH = 24
_MOST_NAMES = 30
_NUMBER_WIDTH = 6  # As " -0.24".


def draw_heatmap(chart: Heatmap, width: int, *, ascii_only: bool) -> list[Text]:
    """Return numbered rows under numbered columns: as many of the strongest as fit."""
    room = min(_NAME_WIDTH, width // 3)
    whole, most = chart, min(_MOST_NAMES, max(2, (width - room - 4) // 3))
    chart = chart.strongest(most)
    names = [clipped(name, room, ascii_only=ascii_only) for name in chart.row_names]
    square = list(chart.row_names) == list(chart.column_names)
    if square:
        names = [f"{place:>{len(str(len(names)))}} {name}" for place, name in enumerate(names, 1)]
    margin = max(map(cell_len, names))
    free = (width - margin) // len(chart.column_names)
    size = _NUMBER_WIDTH if free >= _NUMBER_WIDTH else 3
    heads = [str(place) for place in range(1, len(chart.column_names) + 1)]
    if not square:
        size = min(free, room)
        heads = [clipped(name, size - 1, ascii_only=ascii_only) for name in chart.column_names]
        size = max(min(size, _NUMBER_WIDTH), 1 + max(map(cell_len, heads)))

    header = "".join(" " * (size - cell_len(head)) + head for head in heads)
    lines = [Text(" " * margin + header, style="dim")]
    for place, (name, values) in enumerate(zip(names, chart.values.tolist(), strict=True)):
        cells = [_cell(value, size) for value in values]
        if square:
            cells[place] = (".".rjust(size), "dim")
        lines.append(Text.assemble(name + " " * (margin - cell_len(name)), *cells))

    notes = [chart.title + (" in tenths: +7 is 0.7 to 0.8" if size < _NUMBER_WIDTH else "")]
    notes += ["?: none"] if np.isnan(chart.values).any() else []
    notes += filter(None, [chart.share_of(whole)])
    return lines + [
        Text(clipped(note, width, ascii_only=ascii_only), style="dim")
        for note in (["; ".join(notes)] if len("; ".join(notes)) <= width else notes)
    ]


def _cell(value: float, size: int) -> tuple[str, str]:
    if math.isnan(value):
        return "?".rjust(size), "dim"
    tenths = min(9, int(10 * abs(value)))
    short = f"{'-' if value < 0 else '+'}{tenths}" if tenths else "0"
    colour = "blue" if value < 0 else "red"
    style = (
        "dim" if not tenths else "" if tenths < 4 else colour if tenths < 7 else f"bold {colour}"
    )
    return (f"{value:z.2f}" if size >= _NUMBER_WIDTH else short).rjust(size), style
