"""Sort the rows under a header into data, and all the rest."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from covary.errors import Option
from covary.inputs.files.grid import ALIGNED_CELL, Grid, Row, matching
from covary.inputs.files.headings import names_by_numbers, words_over
from covary.inputs.files.layout import Layout, is_rule
from covary.inputs.files.numbers import rough_numbers
from covary.inputs.files.table import Cells, LineError, Remark
from covary.inputs.files.totals import LABEL, is_total_label, summary_rows
from covary.inputs.files.vocabulary import MISSING, is_comment, kind_of, quoted

_COLUMNS_SUMMED = 24
_LABEL_COLUMNS = 4


class Edges(NamedTuple):
    """Where a block stands in its file."""

    first: bool = True
    last: bool = True
    cut: bool = False  # Whether its last line has no line end.


def data_rows(grid: Grid, layout: Layout, edges: Edges, codes: Sequence[str]) -> Cells:
    """Return the rows that are data. Cells in `codes` are missing, whatever they look like."""
    sieve = _Sieve(grid, layout, edges, codes)
    sieve.drop_odd_rows()
    sieve.drop_summaries()
    frame = sieve.frame[:, : len(layout.names)]
    frame.columns = list(layout.names)
    lines = grid.lines
    if not sieve.keep.all():
        frame, lines = frame.filter(sieve.keep), lines[sieve.keep]
    unbroken = len(lines) and lines[-1] - lines[0] == len(lines) - 1
    numbering = range(lines[0], lines[-1] + 1) if unbroken else lines
    return Cells(frame, numbering, grid.span, tuple(sieve.remarks.values()), sieve.ended)


class _Sieve:
    """Polars picks out the few rows that look odd, and plain Python judges each of them."""

    def __init__(self, grid: Grid, layout: Layout, edges: Edges, codes: Sequence[str]) -> None:
        self.grid, self.layout, self.edges, self.codes = grid, layout, edges, codes
        self.width = len(layout.names)
        absent = [
            pl.lit(None, pl.String).alias(str(k)) for k in range(grid.frame.width, self.width)
        ]
        self.frame = grid.frame.with_columns(absent) if absent else grid.frame
        self.filled = np.full(self.frame.height, self.frame.width)  # How many cells each row has.
        for column in self.frame:
            if column.has_nulls():
                self.filled -= column.is_null().to_numpy()
        self.keep = self.filled > 0
        self.remarks: dict[str, Remark] = {}
        self.ended = False
        self.numeric = [str(place) for place in layout.numeric[:_COLUMNS_SUMMED]]

    def _written(self, rows: slice | NDArray[np.intp]) -> Sequence[Row]:
        return self.frame[rows].cast(pl.String).rows()

    def _remark(self, kind: str, index: int, label: str = "", rows: int = 1) -> None:
        first = self.remarks.get(kind) or Remark(kind, 0, int(self.grid.lines[index]), label)
        self.remarks[kind] = first._replace(rows=first.rows + rows)

    def drop_odd_rows(self) -> None:
        """Drop comments, notes, repeated headers and any later table. Refuse what is unclear."""
        odd = self.keep & (self._looks_odd() | (self.grid.widths < self._full_width))
        if not len(indexes := np.flatnonzero(odd)):
            return
        regular = np.flatnonzero(self.keep & ~odd)
        last_regular = regular[-1] if len(regular) else -1
        rows = zip(indexes.tolist(), self._written(indexes), strict=True)
        kinds = [(index, row, self._kind(index, row)) for index, row in rows]
        last_data = max([last_regular, *(index for index, _, kind in kinds if kind == "data")])
        last_values = max([last_data, *(index for index, row, _ in kinds if _values(row) > 1)])
        for index, row, kind in kinds:
            after_gap = index > 0 and not self.keep[index - 1]
            closing = self.edges.last and index > last_data
            if kind == "heading" and after_gap and (index < last_values or not self.edges.last):
                self._remark("table", index)
                self.keep[index:], self.ended = False, True
                return
            if kind == "label":
                prose = len(str(row[0]).split()) > 3 or re.search("[:©]", str(row[0]))
                kind = "note" if closing and (after_gap or prose) else "data"
            if kind not in ("data", "rule", "header", "note"):
                kind = self._doubtful(index, row, kind, closing, after_gap)
            self.keep[index] = kind in ("data", "short")
            if kind not in ("data", "rule"):
                self._remark(kind, index)

    @property
    def _full_width(self) -> int:
        return min(self.width, self.layout.fields)

    def _looks_odd(self) -> NDArray[np.bool_]:
        text = {name for name, kind in self.frame.schema.items() if kind == pl.String}
        signs = [pl.col(name).is_not_null() for name in self.frame.columns[self.width :]]
        if "0" in text:
            signs.append(pl.col("0").str.contains(r"^(?:#|//|% |```|[-=_+|:]{3})"))
        if unparsed := text.intersection(self.numeric):
            cell = pl.col(unparsed)
            signs.append(cell.str.contains(r"^[^\d]{4}|^\pL|\pL{4}") & ~cell.str.contains(MISSING))
            signs.append(cell.str.starts_with("---"))
        for row in self.layout.header:
            cells = {str(k): cell for k, cell in enumerate(row[: self.width][:4]) if cell}
            if cells and text.issuperset(cells):
                signs.append(pl.all_horizontal(pl.col(k) == cell for k, cell in cells.items()))
        odd: NDArray[np.bool_] = self.filled == min(1, self.width - 1)
        if signs:
            any_sign = pl.any_horizontal(signs).fill_null(value=False)
            odd |= self.frame.select(any_sign).to_series().to_numpy()
        odd[1:] |= ~self.keep[:-1]
        return odd

    def _kind(self, index: int, row: Row) -> str:
        numeric, width = self.layout.numeric, self.grid.widths[index]
        filled = [cell for cell in row if cell]
        if any(filled == [cell for cell in header if cell] for header in self.layout.header):
            return "header"
        if is_rule(row):
            return "rule"
        kinds = [kind_of(None if row[place] in self.codes else row[place]) for place in numeric]
        short, long = width < self._full_width, any(row[self.width :])
        if is_comment(row[0]) and (short or long or 0 in numeric or str(row[0])[1:2] in "# "):
            return "note"
        values = kinds.count("value")
        words = set(words_over(row, numeric, doubtful=False)).difference(self.codes)
        if len(filled) == 1 < self.width and kind_of(filled[0]) in ("word", "doubtful"):
            return self._lone_cell(row, short or long)
        covered = sum(kind in ("word", "doubtful") for kind in kinds)
        enough = 1 if short or long else 2
        if not values and len(words) >= enough and 2 * covered > min(width, len(numeric)):
            return "heading"
        if index and not self.keep[index - 1] and self._is_numeric_heading(index, row):
            return "heading"
        return "long" if long else "short" if short else "data"

    def _lone_cell(self, row: Row, uneven: bool) -> str:
        """Tell a note from a label whose numbers are all missing, or from a mistyped number."""
        place, cell = next((place, cell) for place, cell in enumerate(row) if cell)
        if place not in self.layout.numeric:
            return "note" if uneven else "label"
        mistyped = kind_of(cell) == "doubtful" and len(cell) < 8 and not uneven
        return "data" if mistyped or cell in self.codes else "note"

    def _is_numeric_heading(self, index: int, row: Row) -> bool:
        below = self._written(slice(index + 1, index + 4)) if kind_of(row[0]) != "value" else []
        return bool(below) and names_by_numbers(row, below, self.layout.numeric)

    def _doubtful(self, index: int, row: Row, kind: str, closing: bool, after_gap: bool) -> str:
        """Judge a row of the wrong width, or of words alone."""
        line, width = self.grid.lines[index], self.grid.widths[index]
        aligned = self.layout.separator in ALIGNED_CELL
        opening = kind_of(next(filter(None, row)))
        wordy = opening != "value" and _values(row) < len(self.layout.numeric)
        out_of_place = bool(words_over(row, self.layout.numeric, doubtful=True))
        if closing and (kind == "heading" or (wordy and (after_gap or out_of_place))):
            return "note"
        if kind == "heading":
            words = words_over(row, self.layout.numeric, doubtful=False)[:3]
            raise LineError(
                line,
                f"{', '.join(map(quoted, words))} stand where numbers should, like the header of "
                "another table. Give each table its own file, or if these mean missing, say ",
                Option("missing", [*self.codes, *words]),
                ".",
            )
        if kind == "short" and self.edges.cut and index == len(self.keep) - 1:
            raise LineError(
                line,
                f"the file stops after {width} of this row's {self._full_width} cells, so it is "
                "probably cut short. Get the whole file, or remove that line.",
            )
        if kind == "short" and aligned and closing and width == 1 and self.width > 2:
            return "note"
        if kind == "short" and self.layout.header and not aligned:
            return "short"
        advice = (
            "Mark each empty cell as NA, and quote text that has spaces."
            if aligned
            else "If its numbers have decimal commas or thousands commas, put them in quotes or "
            "separate the cells with semicolons."
            if self.layout.separator == ","
            else "Put quotes around a cell that holds the separator."
        )
        raise LineError(
            line, f"it has {width} cells, but the table has {self.width} columns. {advice}"
        )

    def drop_summaries(self) -> None:
        """Drop totals, subtotals and rows of statistics."""
        indexes = np.flatnonzero(self.keep)
        if not self.layout.numeric or len(indexes) < 3:
            return
        frame = self.frame if self.keep.all() else self.frame.filter(self.keep)
        text = [place for place in range(self.width) if place not in self.layout.numeric]
        labels, misplaced = _labels(frame, sorted({0, *text[:_LABEL_COLUMNS]}), self.layout.numeric)
        last = self.edges.last or self.ended
        if not (labels or self.edges.first or last):
            return
        apart = np.diff(indexes, prepend=-1) > 1
        apart[misplaced] = True
        numbers = rough_numbers(frame[self.numeric])
        found = summary_rows(numbers, labels, apart, self.edges.first, last)
        for row in sorted(found):
            self.keep[indexes[row]] = False
            self._remark("total", indexes[row], labels.get(row, ""))
        for row in sorted(labels.keys() - found):
            if is_total_label(labels[row]):
                self._remark("kept", indexes[row], labels[row])


def _values(row: Row) -> int:
    return sum(kind_of(cell) == "value" for cell in row)


def _rows_labelled(cells: pl.Series) -> list[int]:
    if cells.dtype != pl.String:
        return []
    return matching(cells, LABEL).arg_true().to_list()


def _labels(
    frame: pl.DataFrame, places: Sequence[int], numeric: Sequence[int]
) -> tuple[dict[int, str], list[int]]:
    """Return the label of each row that may be a summary, and those with it among numbers."""
    labels: dict[int, str] = {}
    misplaced: list[int] = []
    for place in places:
        cells = frame.to_series(place)
        rows = _rows_labelled(cells)
        # A word that most rows have is just what they are about.
        if len(rows) <= 0.6 * len(cells) or (len(rows) < 20 and cells.gather(rows).n_unique() > 1):
            labels = dict(zip(rows, cells.gather(rows) if rows else (), strict=True)) | labels
            misplaced += rows if place in numeric else []
        if 0 < cells.null_count() <= len(cells) / 3:
            labels = dict.fromkeys(cells.is_null().arg_true(), "") | labels
    return labels, misplaced
