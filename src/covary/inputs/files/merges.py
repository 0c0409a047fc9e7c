"""Cells merged down over several rows, as a dose is over its replicates.

A workbook stores such a value in the top row alone, though it shows in all of them.
"""

import io
import zipfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import polars as pl
from python_calamine import CalamineWorkbook

from covary.inputs.files.grid import Grid
from covary.inputs.files.layout import Layout
from covary.inputs.names import fold

_ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Merge(NamedTuple):
    """A merged cell's place in the sheet, from 0."""

    column: int
    top: int
    bottom: int


def merges_in(data: bytes, sheet: str) -> list[Merge]:
    """Return a sheet's merged cells, with columns counted from the first that is used."""
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    is_ods = archive and "content.xml" in archive.namelist()
    content = archive.read("content.xml") if archive and is_ods else b""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    cells = book.get_sheet_by_name(sheet, load_merged_cells=not content)
    if content:  # Calamine does not report those of OpenDocument.
        merges = list(_open_document_merges(content, sheet))
    else:
        merges = [Merge(left, top, bottom) for (top, left), (bottom, _) in cells.merged_cell_ranges]
    margin = cells.start[1] if cells.start else 0
    return [merge._replace(column=merge.column - margin) for merge in merges]


def _open_document_merges(content: bytes, sheet: str) -> Iterator[Merge]:
    if b"rows-spanned" not in content:
        return
    tables = ElementTree.fromstring(content).iter(f"{_ODF}table")
    table, top = next(table for table in tables if table.get(f"{_ODF}name") == sheet), 0
    for row in table.iter(f"{_ODF}table-row"):
        column = 0
        for cell in row:
            if (height := int(cell.get(f"{_ODF}number-rows-spanned", 1))) > 1:
                yield Merge(column, top, top + height - 1)
            column += int(cell.get(f"{_ODF}number-columns-repeated", 1))
        top += int(row.get(f"{_ODF}number-rows-repeated", 1))


def may_hide_merges(grid: Grid, layout: Layout) -> bool:
    """Say whether some column of the table has both gaps and values."""
    rows = grid.frame[layout.start :, : len(layout.names)]
    return any(0 < column.null_count() < len(column) for column in rows)


def filled_down(grid: Grid, layout: Layout, merges: list[Merge], wanted: Sequence[str]) -> Grid:
    """Repeat merged values in each row that has a number of its own in a wanted column.

    Where all that is wanted is merged, the rows are one observation and must not count twice.
    """
    frame, asked = grid.frame, set(map(fold, wanted))
    used = [k for k in layout.numeric if {fold(layout.names[k]), str(k + 1)} & asked]
    own = np.zeros(frame.height, dtype=bool)
    for place in used or layout.numeric:
        own |= frame.to_series(place).is_not_null().to_numpy()
    sources: dict[int, np.ndarray] = {}
    for column, top, bottom in merges:
        if top >= layout.start and 0 <= column < frame.width and own[top + 1 : bottom + 1].any():
            if column not in sources:
                sources[column] = np.arange(frame.height)
            sources[column][top : bottom + 1][own[top : bottom + 1]] = top
    filled = [pl.nth(column).gather(rows) for column, rows in sources.items()]
    return grid._replace(frame=frame.with_columns(filled)) if filled else grid
