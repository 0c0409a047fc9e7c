"""A file that is parsed once and kept."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from covary.errors import DataError
from covary.inputs.column import Batch, Column
from covary.inputs.files.content import Content
from covary.inputs.files.formats import open_table
from covary.inputs.files.ledger import Ledger
from covary.inputs.files.options import ReadOptions
from covary.inputs.files.plan import Planner
from covary.inputs.files.source import FileSource
from covary.inputs.files.table import LineError, Lines, Table
from covary.inputs.series import from_polars
from covary.inputs.source import SMALL_ROWS


class SmallFile(FileSource):
    """A table in memory, whose columns are converted when first asked for."""

    def __init__(
        self,
        given: str | list[str],
        content: Content,
        table: Table,
        options: ReadOptions,
        wanted: Sequence[str],
    ) -> None:
        super().__init__(given, [content], table, options)
        self._content = content if isinstance(content.origin, Path) else None
        self._wanted, self._lines = wanted, table.sample.lines
        self._columns: dict[str, Column] = {}
        self._label_name: str | None = None

    @property
    def _planner(self) -> Planner:
        if self._planning is None:
            if self._content is None:
                raise DataError("This result was pickled without its table. Run it again.")
            table = open_table(self._content, self._options, self._wanted)
            if not table.whole or (table.names, table.rows) != (self.names, len(self._lines)):
                raise DataError("The data has changed since this result was made. Run it again.")
            self._planning = Planner(table, self._options)
        return self._planning

    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns."""
        if new := [name for name in names if name not in self._columns]:
            self._columns |= {
                values.name: from_polars(values.name, values) for values in self.frame(new)
            }
        return Batch(tuple(self._columns[name] for name in names), range(len(self._lines)))

    def frame(self, names: Sequence[str]) -> pl.DataFrame:
        """Return all rows of these columns as a dataframe."""
        table, ledger = self._planner.table, Ledger(self._options)
        ledger.begin(table.name, table.unit)
        try:
            cells, report = self._planner.plan(names).read(table.sample)
        except LineError as error:
            raise ledger.located(error) from None
        ledger.add(report)
        self._close(ledger)
        return cells.frame

    def as_text(self, name: str) -> pl.Series:
        """Return a column as it is written."""
        return self._planner.table.sample.frame[name].cast(pl.String)

    def _runs(self) -> Sequence[tuple[int, Lines]]:
        return [(0, self._lines)]

    def label_name(self) -> str | None:
        """Return the column that names the rows, which a pickle remembers."""
        return super().label_name() if self._planning else self._label_name

    def __getstate__(self) -> dict[str, Any]:
        """Keep what printing needs, and leave out the columns that were never used."""
        few = len(self._lines) <= SMALL_ROWS
        if label := self.label_name() if few else None:
            self.load([label])
        kept = {"_label_name": label, "_columns": self._columns if few else {}}
        return self.__dict__ | {"_planning": None, "_preview": None} | kept
