"""What every format gives: the cells of a table, a block of rows at a time."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from covary.errors import DataError, Option
from covary.inputs.names import distinct_names

Lines = range | NDArray[np.intp]

MAX_COLUMNS = 20_000


class LineError(Exception):
    """Trouble at a line of a block. Only the reader of the blocks before it knows where that is."""

    def __init__(self, line: int, *parts: str | Option) -> None:
        super().__init__(int(line), *parts)

    def moved(self, line_of: Callable[[int], int]) -> "LineError":
        """Return the same trouble under another numbering."""
        return LineError(line_of(self.args[0]), *self.args[1:])

    def located(self, name: str, unit: str = "line", before: int = 0) -> DataError:
        """Return the error for the user."""
        return DataError(f"{name!r}, {unit} {self.args[0] + before:,}: ", *self.args[1:])


class Remark(NamedTuple):
    """Some odd rows of one kind: how many, and the line and label of the first."""

    kind: str
    rows: int
    line: int
    label: str = ""


class Cells(NamedTuple):
    """The data rows of a block. Lines count from 1 at the start of the block."""

    frame: pl.DataFrame
    lines: Lines
    span: int  # All the block's lines, data or not.
    remarks: tuple[Remark, ...] = ()
    ends: bool = False  # Whether the table stops here, though the file goes on.


class Table(ABC):
    """A table that has been found in a file. It can be pickled."""

    name: str  # The file's, for messages.
    sample: Cells  # The first rows, or all of them if `whole`.
    rows: int  # About how many there are.
    whole = False
    unit = "line"  # What its rows are numbered by.
    separator = ""
    sheet: str | None = None  # Set if the workbook has others.
    skipped: tuple[str, ...] = ()  # What lay above the data.
    assumed: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the columns."""
        return tuple(self.sample.frame.columns)

    @abstractmethod
    def blocks(self, marks: Mapping[str, str | None]) -> Iterator[Callable[[], Cells]]:
        """Yield, in order, calls that each parse a block of these columns, on any thread.

        A column that has been plain numbers so far may come as floats. It is given with its
        decimal mark, or "" if it has shown none. Any other is given with None.
        """

    def shards(self) -> Sequence["Table"]:
        """Return successive parts of the table, which workers can read apart."""
        return [self]


class Held(Table):
    """A table that is small enough to keep."""

    whole = True

    def __init__(self, name: str, cells: Cells, unit: str = "line") -> None:
        self.name, self.sample, self.unit, self.rows = name, cells, unit, cells.frame.height

    def blocks(self, marks: Mapping[str, str | None]) -> Iterator[Callable[[], Cells]]:
        """Yield the one block."""
        yield lambda: self.sample._replace(frame=self.sample.frame[list(marks)])


def numbered(frame: pl.DataFrame) -> Cells:
    """Return cells whose rows follow one another from 1."""
    return Cells(frame, range(1, frame.height + 1), frame.height)


def usable_names(names: Sequence[str]) -> tuple[str, ...]:
    """Number repeats, and put brackets around a name that Polars would take for a pattern."""
    return distinct_names([f"({n})" if re.fullmatch(r"\*|\^.*\$", n, re.S) else n for n in names])


def require_few_columns(name: str, count: int) -> None:
    """Refuse a table that is wider than the limit."""
    if count > MAX_COLUMNS:
        raise DataError(f"{name!r} has {count:,} columns, and the limit is {MAX_COLUMNS:,}.")
