"""What the sources for small and for large files share."""

import shlex
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import polars as pl

from covary.errors import DataError, Option
from covary.inputs.column import Column
from covary.inputs.files.content import Content
from covary.inputs.files.ledger import Ledger
from covary.inputs.files.options import ReadOptions
from covary.inputs.files.plan import Planner
from covary.inputs.files.table import LineError, Lines, Table
from covary.inputs.series import from_polars
from covary.inputs.source import PREVIEW_ROWS, Arguments, Source


class FileSource(Source):
    """A table in a file, or in several."""

    def __init__(
        self,
        given: str | list[str],
        contents: Sequence[Content],
        table: Table,
        options: ReadOptions,
    ) -> None:
        """`given` is what the user called the file or files."""
        self.names = table.names
        self.paths = tuple(str(c.origin) for c in contents if isinstance(c.origin, Path))
        self._given = given
        self._options = options._replace(sheet=table.sheet or options.sheet)
        self._skipped, self._assumed = table.skipped, table.assumed
        self._has_lines = table.unit == "line"
        self._planning: Planner | None = Planner(table, options)
        self._ledger = Ledger(options)
        self._preview: tuple[Column, ...] | None = None

    @property
    @abstractmethod
    def _planner(self) -> Planner:
        """The table, with the spellings of its columns."""

    @abstractmethod
    def frame(self, names: Sequence[str]) -> pl.DataFrame:
        """Return all rows of these columns as a dataframe."""

    @abstractmethod
    def as_text(self, name: str) -> pl.Series:
        """Return a column as it is written."""

    @abstractmethod
    def _runs(self) -> Sequence[tuple[int, Lines]]:
        """Return the lines of the rows, in runs: each with a number to add to its lines."""

    def _close(self, ledger: Ledger) -> None:
        """Make the checks that need every row, and remember what the pass found."""
        ledger.refuse_nines()
        self._ledger.absorb(ledger)

    def losses(self) -> list[str]:
        """Return the notes about anything left unread that could have been data."""
        return self._ledger.losses(self.names)

    def preview(self) -> tuple[Column, ...]:
        """Return the first rows of each column that can be read."""
        if self._preview is None:
            sample, columns = self._planner.table.sample.frame.head(PREVIEW_ROWS), []
            for name in self.names:
                with suppress(DataError, LineError):
                    (spelling,) = self._planner.plan([name]).spellings
                    columns.append(from_polars(name, spelling.read(sample[name]).values))
            self._preview = tuple(columns)
        return self._preview

    def numeric_names(self) -> list[str]:
        """Return the columns that hold numbers or dates, even if some cell will be refused."""
        readable = {column.name for column in self.preview()}
        numeric = set(super().numeric_names())
        sample = self._planner.table.sample.frame
        return [
            name
            for name in self.names
            if name in numeric
            or (name not in readable and self._planner.glance(name).kind != "text")
            or (
                sample[name].head(PREVIEW_ROWS).count() == 0 < sample[name].count()
                and self._planner.glance(name).kind != "text"
            )
        ]

    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how a next step asks for these columns, read the same way."""
        options = self._options.given()
        python = [*map(repr, names), f"data={self._given!r}", *map(Option.python, options)]
        file = self.alias or (self._given if isinstance(self._given, str) else "FILE")
        # The shell would take a name that starts with a dash for an option.
        columns = [str(self.names.index(n) + 1) if n.startswith("-") else n for n in names]
        shell = [shlex.join([file, *columns]), *map(Option.shell, options)]
        return Arguments(", ".join(python), " ".join(shell))

    def notes(self, names: Sequence[str]) -> tuple[str, ...]:
        """Return what was skipped or assumed in reading these columns."""
        return (*self._assumed, *self._ledger.notes(names, self._skipped))

    def lines(self, positions: Sequence[int]) -> list[int] | None:
        """Return the line in the file, or the row in the sheet, at which each row starts."""
        if not self._has_lines:
            return None
        return [self._line(position) for position in positions]

    def _line(self, position: int) -> int:
        for before, lines in self._runs():
            if position < len(lines):
                return before + int(lines[position])
            position -= len(lines)
        raise DataError("A row to exclude lies past the end of the table.")

    def positions(self, lines: Sequence[int]) -> list[int]:
        """Return the rows that start at these lines."""
        return (
            [self._position(line) for line in lines]
            if self._has_lines
            else super().positions(lines)
        )

    def _position(self, line: int) -> int:
        start = 0
        for before, lines in self._runs():
            row = bisect_left(lines, line - before)
            if row < len(lines) and lines[row] == line - before:
                return start + row
            start += len(lines)
        raise DataError(
            f"Line {line:,} is not a row of data, so it cannot be excluded. "
            f"The rows run from line {self._line(0):,} to line {self._line(start - 1):,}."
        )
