"""Have Polars parse the columns of a small text that are plain numbers, which is far faster.

The rules are the same for such columns, as they are for Parquet's. Wherever a rule could need a
cell as it was written, the text is left to be split into strings.
"""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from covary.inputs.files.grid import ALIGNED_CELL, Grid, read_regular, stripped
from covary.inputs.files.layout import Layout
from covary.inputs.files.nines import Extremes
from covary.inputs.files.numbers import EITHER_WAY, fits_floats, may_blur
from covary.inputs.files.vocabulary import kind_of

_ROWS_TRIED = 60
_is_whole = re.compile(r"-?[0-9]+").fullmatch
_is_plain = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?").fullmatch


def typed_rows(data: bytes, head: Grid, layout: Layout) -> Grid | None:
    """Return the rows under the header, if all are as regular as those of the text's head."""
    if layout.separator in ALIGNED_CELL or not 1 < layout.fields == len(layout.names):
        return None
    first_rows = head.frame[layout.start : layout.start + _ROWS_TRIED].to_dict(as_series=False)
    types = {
        place: _type_of([row[place] for row in layout.header if place < len(row)], cells)
        for place, cells in zip(range(layout.fields), first_rows.values(), strict=False)
    }
    if len(types) < layout.fields or not any(kind.is_numeric() for kind in types.values()):
        return None
    line = int(head.lines[layout.start])
    above = re.match(rb"(?:[^\r\n]*+(?:\r\n?+|\n)){%d}" % (line - 1), data)
    body = data[above.end() :] if above else b""
    frame = read_regular(body, layout.separator, layout.fields, types)
    if frame is None or any(map(_needs_text, frame)):
        return None
    if not body.isascii() or any(mark in body for mark in b' \t"\x1a'):
        frame = stripped(frame)
    if b"NA" in body and _has_bare_rows(frame):
        return None
    lines, widths = np.arange(line, line + frame.height), np.full(frame.height, frame.width)
    return Grid(frame, lines, widths, int(lines[-1]))


def _type_of(heading: Sequence[str | None], cells: Sequence[str | None]) -> pl.DataType:
    """Floats must show that their mark is a decimal point, as 1.234 does not."""
    filled = [cell for cell in cells if cell and cell != "NA"]
    # A repeat of a header such as 2020 would pass for a number.
    if not filled or any(kind_of(cell) in ("value", "missing") for cell in heading):
        return pl.String()
    if all(map(_is_whole, filled)):
        return pl.Int64()
    pointed = any("." in cell and not re.match(EITHER_WAY, cell) for cell in filled)
    return pl.Float64() if pointed and all(map(_is_plain, filled)) else pl.String()


def _has_bare_rows(frame: pl.DataFrame) -> bool:
    """Say whether a row looks like a gap, a note or a total, now that NA looks like nothing."""
    filled = sum(column.is_not_null().to_numpy() for column in frame)
    return frame.to_series().has_nulls() or bool(np.min(filled) <= 1)


def _needs_text(column: pl.Series) -> bool:
    """Say whether a column has digits that floats lose, or may be refused and so kept as text."""
    if column.dtype == pl.String:
        return False
    lossy = column.dtype == pl.Float64 and (may_blur(column) or not fits_floats(column))
    return lossy or bool(Extremes.of(column, range(len(column))).suspects())
