"""The chosen columns of a table, and the same with the page's edits. No file is written to."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from covary.errors import DataError
from covary.explorer.questions import Fields, MalformedError
from covary.inputs.column import Batch, Column
from covary.inputs.selection import infinity_error
from covary.inputs.source import Arguments, Source
from covary.stats.verdict.cloud import sample_places

MAX_DRAWN = 2_000
_LARGEST = 1e300

Rows = NDArray[np.intp]


class Scatter:
    """x, y and perhaps a group, read once."""

    def __init__(self, source: Source, names: Sequence[str]) -> None:
        self.source, self.names = source, tuple(names)
        self.columns = source.load(names).columns
        for column in self.columns[:2]:
            if column.labels:
                raise DataError(
                    f"{column.name!r} holds text, such as {column.labels[0][:40]!r}. "
                    "The explorer plots numbers and dates: choose another column."
                )
            if np.isinf(column.values).any():
                raise infinity_error(column.name)
            if (np.abs(column.floats()) > _LARGEST).any():
                raise DataError(f"{column.name!r} goes past {_LARGEST:g}, too far to draw.")
        self.count = len(self.columns[0].values)
        self.complete = complete_rows(self.columns)

    @cached_property
    def drawn(self) -> Rows:
        """The rows to draw: all, or a fixed sample and the extremes."""
        rows = self.complete
        if len(rows) <= MAX_DRAWN:
            return rows
        ends = [pick(c.values[rows]) for c in self.columns[:2] for pick in (np.argmin, np.argmax)]
        return rows[np.union1d(sample_places(len(rows), MAX_DRAWN - len(ends)), ends)]


class Edit(NamedTuple):
    """A point's new place. A new point is in the group of the row that it is `like`."""

    row: int
    x: float
    y: float
    like: int


class Edited(Source):
    """A scatter plot with points moved, added after its last row, deleted or left out."""

    def __init__(self, base: Scatter, question: Fields) -> None:
        self.base, self.names = base, base.names
        self.edits = [
            Edit(e.get("row", int), e.get("x", float), e.get("y", float), e.get("like", int, 0))
            for e in map(Fields, question.each("placed", dict))
        ]
        self.deleted, self.left_out = (question.each(key, int) for key in ("deleted", "leftOut"))
        self.count = base.count + sum(edit.row >= base.count for edit in self.edits)
        named = [row for edit in self.edits for row in (edit.row, edit.like)]
        if not all(0 <= row < self.count for row in (*named, *self.deleted, *self.left_out)):
            raise MalformedError("There is no such row.")
        self.columns = tuple(map(self._edited, base.columns, range(3)))

    @property
    def unused(self) -> list[int]:
        """The rows that no statistic counts."""
        return [*self.deleted, *self.left_out]

    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns."""
        return Batch(tuple(self.columns[self.names.index(n)] for n in names), range(self.count))

    def preview(self) -> tuple[Column, ...]:
        """Return nothing: the columns are chosen already."""
        return ()

    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how the table is asked for."""
        return self.base.source.arguments(names)

    def _edited(self, column: Column, place: int) -> Column:
        if not self.edits:
            return column
        narrow = column.values.dtype == np.float32 and place < 2
        values = np.full(self.count, np.nan, np.float32 if narrow else np.float64)
        values[: self.base.count] = column.values
        for edit in self.edits:
            if place < 2:
                stored = Fraction(edit[1 + place]) / column.unit - column.origin
                values[edit.row] = round(stored) if column.kind == "date" else float(stored)
            elif edit.row >= self.base.count:
                values[edit.row] = values[edit.like]
        return column._replace(values=values, originals=None)


def complete_rows(columns: Sequence[Column]) -> Rows:
    """Return the rows that have both an x and a y."""
    return np.flatnonzero(~(columns[0].missing() | columns[1].missing()))
