"""Choose and transform the rows of a pair: `where`, `exclude`, `order`, `log` and `changes`."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from covary.errors import DataError, Option, OptionError, require_choice
from covary.inputs.changes import differences, log_differences
from covary.inputs.column import Batch, Column
from covary.inputs.forks import needs_polars
from covary.inputs.orders import Order, Stated, ordered_pair, orders_of
from covary.inputs.series import to_polars
from covary.inputs.source import Source

_LOGGED = {None: (), "x": (0,), "y": (1,), "both": (0, 1)}


class Selection(NamedTuple):
    """What to do to the rows before any statistic, in the order of these fields."""

    where: str | None = None
    exclude: tuple[int, ...] = ()
    order: tuple[Order, ...] = ()
    log: str | None = None
    changes: bool = False

    @classmethod
    def checked(
        cls,
        where: str | None = None,
        exclude: Iterable[int] | int | None = None,
        order: Stated = None,
        log: str | None = None,
        changes: bool = False,
    ) -> "Selection":
        """Return the selection that these options ask for."""
        require_choice("log", log, _LOGGED)
        if not isinstance(where, str | None):
            raise OptionError(
                "Give the condition as SQL text, as in ", Option("where", "age > 30"), "."
            )
        return cls(where or None, _positions(exclude), orders_of(order), log, bool(changes))

    def needs(self, source: Source) -> dict[str, str]:
        """Map each name in the `where` condition to the source's column."""
        if self.where is None:
            return {}
        if not (names := self._condition().meta.root_names()):
            raise self._unusable("it names no column")
        return {name: source.find(name) for name in names}

    def title(self, name: str, place: int) -> str:
        """Return the name of x (place 0) or y (place 1) after its transforms."""
        name = f"ln({name})" if place in _LOGGED[self.log] else name
        return f"change in {name}" if self.changes else name

    def apply(self, batch: Batch, condition_names: Sequence[str] = ()) -> Batch:
        """Select from a batch of x, y, any other columns, and last those of the condition."""
        if self == EVERYTHING:
            return batch
        count = len(batch.columns) - len(condition_names)
        keep = np.ones(len(batch.positions), dtype=bool)
        if self.where:
            keep &= self._matches(dict(zip(condition_names, batch.columns[count:], strict=True)))
        if self.exclude:
            keep &= ~np.isin(batch.positions_of(np.arange(len(keep))), self.exclude)
        batch = Batch(batch.columns[:count], batch.positions).take(keep)
        pair, others = list(batch.columns[:2]), batch.columns[2:]
        if self.order:
            pair = ordered_pair(pair, self.order)
        unlogged, pair = pair, logs_of(pair, _LOGGED[self.log])
        if self.changes:
            for column in pair:
                _require_differences(column)
            pair = [
                log_differences(column) if place in _LOGGED[self.log] else differences(column)
                for place, column in enumerate(unlogged)
            ]
            others = tuple(column.take(slice(1, None)) for column in others)
            batch = batch._replace(positions=batch.positions[1:])
        titled = (c._replace(name=self.title(c.name, place)) for place, c in enumerate(pair))
        return Batch((*titled, *others), batch.positions)

    def _condition(self) -> Any:
        import polars as pl

        try:
            return pl.sql_expr(str(self.where))
        except pl.exceptions.PolarsError as error:
            raise self._unusable(error) from None

    @needs_polars
    def _matches(self, columns: dict[str, Column]) -> Any:
        import polars as pl

        frame = pl.DataFrame({name: to_polars(column) for name, column in columns.items()})
        try:
            matches = frame.sql(f"SELECT ({self.where}) AS matches FROM self").to_series()
        except pl.exceptions.PolarsError as error:
            raise self._unusable(error) from None
        if matches.dtype != pl.Boolean:
            raise self._unusable("it must be true or false for each row")
        return matches.fill_null(value=False).to_numpy()

    def _unusable(self, cause: object) -> DataError:
        return DataError(
            Option("where", self.where),
            f" cannot be applied: {str(cause).splitlines()[0]}. Write a SQL condition, with "
            "text in single quotes and any name that has spaces in double quotes.",
        )


EVERYTHING = Selection()


def logs_of(pair: Sequence[Column], places: Sequence[int]) -> list[Column]:
    """Take the log of x (place 0), y (place 1) or both. Incomplete rows need not be positive."""
    columns = list(pair)
    for place in places:
        column = columns[place]
        if column.kind not in ("number", "duration"):
            held = "dates" if column.kind == "date" else "categories"
            raise DataError(f"{column.name!r} holds {held}, which have no logarithm.")
        if (unfit := column.floats() <= 0).any():
            if (count := np.count_nonzero(unfit & ~pair[1 - place].missing())) > 0:
                raise DataError(
                    f"{column.name!r} is zero or negative in {count:,} of its rows, and a "
                    "logarithm needs positive values. Leave those rows out or use no logarithm."
                )
            column = column._replace(values=np.where(unfit, np.nan, column.values))
        columns[place] = column.logged()
    return columns


def _require_differences(column: Column) -> None:
    if column.labels:
        raise DataError(f"{column.name!r} holds categories, which have no differences.")
    if np.isinf(column.values).any():
        raise infinity_error(column.name)


def infinity_error(name: str) -> DataError:
    """Return the error for a column that holds an infinite value."""
    return DataError(f"{name!r} holds infinity. Correct that value or mark it as missing.")


def _positions(exclude: Iterable[int] | int | None) -> tuple[int, ...]:
    if exclude is None:
        return ()
    rows = np.array(list(exclude) if isinstance(exclude, Iterable) else [exclude])
    if rows.dtype.kind == "b":
        raise DataError("Give the rows to exclude as positions, such as numpy.flatnonzero(mask).")
    if len(rows) and (rows.dtype.kind not in "iu" or rows.min() < 0):
        raise DataError("Rows to exclude are whole numbers: positions from 0, or lines of a file.")
    return tuple(np.unique(rows).tolist())
