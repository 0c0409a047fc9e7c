"""Sources for data that is already in memory."""

import shlex
from collections import ChainMap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from covary.errors import DataError
from covary.inputs.column import Batch, Column
from covary.inputs.names import distinct_names
from covary.inputs.series import library_of, to_column
from covary.inputs.source import PREVIEW_ROWS, Arguments, Source


class Memory(Source):
    """Named columns as the user holds them, converted when asked for."""

    def __init__(self, given: Mapping[str, Any], *, variables: Sequence[str] = ()) -> None:
        """`variables` are what a next step calls the columns if they came without a table."""
        self.names = tuple(given)
        self.given = given
        self._variables = dict(zip(self.names, variables, strict=False))

    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns."""
        columns = tuple([self._convert(name) for name in names])
        require_same_length(columns)
        _require_same_index(self.given, names)
        return Batch(columns, range(len(columns[0].values)))

    def preview(self) -> tuple[Column, ...]:
        """Return the first rows of each column that can be read."""
        columns = []
        for name in self.names:
            with suppress(DataError, KeyError, TypeError):
                whole = self.given[name]
                columns.append(to_column(name, getattr(whole, "iloc", whole)[:PREVIEW_ROWS]))
        return tuple(columns)

    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how a next step asks for these columns."""
        if self._variables:
            return Arguments(", ".join(self._variables[name] for name in names), "FILE X Y")
        return Arguments(", ".join([*map(repr, names), "data=data"]), shlex.join(["FILE", *names]))

    def __getstate__(self) -> dict[str, Any]:
        """Leave the user's own objects out of a pickle."""
        return self.__dict__ | {"given": {}}

    def _convert(self, name: str) -> Column:
        if name not in self.given:
            raise DataError(
                f"This result was pickled without the rows of {name!r}. "
                "Run it on the data again to get residuals or a plot."
            )
        return to_column(name, self.given[name])


class Extended(Source):
    """A source with more columns beside it, such as weights given as an array."""

    def __init__(self, base: Source, given: Mapping[str, Any]) -> None:
        self.names = (*base.names, *given)
        self.paths, self._base = base.paths, base
        self._extra = Memory(given)

    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns."""
        found: dict[str, Column] = {}
        for source in (self._base, self._extra):
            if own := [name for name in names if name in source.names]:
                found |= dict(zip(own, source.load(own).columns, strict=True))
        columns = tuple(found[name] for name in names)
        require_same_length(columns)
        if isinstance(self._base, Memory):
            _require_same_index(ChainMap(self._extra.given, self._base.given), names)  # type: ignore[arg-type]
        return Batch(columns, range(len(columns[0].values)))

    def preview(self) -> tuple[Column, ...]:
        """Return the first rows of the base's columns."""
        return self._base.preview()

    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how a next step asks for the base's columns."""
        return self._base.arguments(names)

    def notes(self, names: Sequence[str]) -> tuple[str, ...]:
        """Return the base's notes."""
        return self._base.notes([name for name in names if name in self._base.names])

    def lines(self, positions: Sequence[int]) -> list[int] | None:
        """Return the base's lines."""
        return self._base.lines(positions)

    def row_labels(self, positions: Sequence[int]) -> list[str] | None:
        """Return the base's labels."""
        return self._base.row_labels(positions)


def table_in_memory(data: Any) -> Memory:
    """Wrap a dataframe, a mapping, a list of records or a structured array."""
    if isinstance(data, Mapping):
        return Memory({str(name): column for name, column in data.items()})
    if fields := getattr(getattr(data, "dtype", None), "names", None):
        return Memory({name: data[name] for name in fields})
    if isinstance(data, list) and data and all(isinstance(row, Mapping) for row in data):
        keys = dict.fromkeys(key for row in data for key in row)
        return Memory({str(key): [row.get(key) for row in data] for key in keys})
    if library_of(data) == "pandas" and hasattr(data, "columns"):
        return _PandasFrame(data)
    if hasattr(data, "column_names") and hasattr(data, "columns"):
        return Memory(dict(zip(distinct_names(data.column_names), data.columns, strict=True)))
    if hasattr(data, "__arrow_c_stream__"):
        import polars as pl

        return Memory(pl.DataFrame(data).to_dict())
    raise DataError(f"The data is a {type(data).__name__}. Give a dataframe, a mapping or a path.")


class _PandasFrame(Memory):
    """A pandas dataframe. One that is all floats comes out at once, if all of it is asked for."""

    def __init__(self, frame: Any) -> None:
        super().__init__(_PandasColumns(frame))

    def load(self, names: Sequence[str]) -> Batch:
        frame = getattr(self.given, "frame", None)  # A pickle has none.
        whole = len(names) > 2 and tuple(names) == self.names
        if frame is None or not whole or set(frame.dtypes) != {np.dtype(np.float64)}:
            return super().load(names)
        columns = np.asfortranarray(frame.to_numpy()).T
        return Batch(tuple(map(Column, names, columns)), range(len(frame)))


class _PandasColumns(Mapping[str, Any]):
    """Taking a column from pandas is slow, so take only those that are asked for."""

    def __init__(self, frame: Any) -> None:
        self.frame = frame
        names = distinct_names([str(name) for name in frame.columns.tolist()])
        self._places = {name: place for place, name in enumerate(names)}
        self._taken: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._taken:
            self._taken[name] = self.frame.iloc[:, self._places[name]]
        return self._taken[name]

    def __iter__(self) -> Any:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


def require_same_length(columns: Sequence[Column]) -> None:
    """Raise a `DataError` unless all columns have the same number of rows."""
    first = columns[0]
    for column in columns:
        if len(column.values) != len(first.values):
            raise DataError(
                f"The lengths differ: {first.name!r} has {len(first.values):,} values and "
                f"{column.name!r} has {len(column.values):,}. Give one of each for every row."
            )


def _require_same_index(given: Mapping[str, Any], names: Sequence[str]) -> None:
    indexes = [(name, given[name].index) for name in names if hasattr(given.get(name), "iloc")]
    for name, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            raise DataError(
                f"The pandas indexes of {indexes[0][0]!r} and {name!r} differ, so it is "
                "unclear which values pair up. Match them by label with x.align(y), "
                "or by position with .to_numpy()."
            )
