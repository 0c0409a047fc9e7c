"""A plain CSV or Parquet file as a source."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from covary.errors import DataError
from covary.inputs.column import Batch, Column
from covary.inputs.series import from_polars
from covary.inputs.source import PREVIEW_ROWS, Arguments, Source


class File(Source):
    """A table in a file, read when its columns are asked for."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.names = tuple(self._collect(self._scan().head(0)).columns)

    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns."""
        frame = self._collect(self._scan().select(list(dict.fromkeys(names))))
        return Batch(tuple(from_polars(name, frame[name]) for name in names), range(len(frame)))

    def preview(self) -> tuple[Column, ...]:
        """Return the first rows of each column."""
        return tuple(from_polars(s.name, s) for s in self._collect(self._scan().head(PREVIEW_ROWS)))

    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how a next step asks for these columns."""
        python = ", ".join([*map(repr, names), f"data={self.path!r}"])
        return Arguments(python, shlex.join([self.alias or self.path, *names]))

    def _scan(self) -> pl.LazyFrame:
        if self.path.endswith(".parquet"):
            return pl.scan_parquet(self.path, glob=False)
        return pl.scan_csv(self.path, glob=False, null_values=["NA"], infer_schema_length=None)

    def _collect(self, query: pl.LazyFrame) -> pl.DataFrame:
        try:
            return query.collect()
        except (pl.exceptions.PolarsError, OSError) as error:
            raise DataError(f"{self.path!r} cannot be read: {str(error).splitlines()[0]}") from None


def open_file(path: str | os.PathLike[str]) -> Source:
    """Return the source for a file."""
    if not Path(path).is_file():
        raise DataError(f"There is no file {os.fspath(path)!r}.")
    return File(os.fspath(path))
