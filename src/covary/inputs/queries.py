"""The values at which a user asks for a prediction."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np

from covary.errors import DataError
from covary.inputs.column import Column
from covary.inputs.forks import needs_polars
from covary.inputs.selection import infinity_error
from covary.inputs.series import to_column


def query_column(asked: Any, like: Column) -> tuple[Column, bool]:
    """Return the values as a column of the same kind as `like`, and whether there was just one.

    Dates may be given as text, if it reads one way only.
    """
    scalar = (
        isinstance(asked, str) or not isinstance(asked, Iterable) or getattr(asked, "ndim", 1) == 0
    )
    if scalar:
        asked = [asked[()] if isinstance(asked, np.ndarray) else asked]
    if like.kind == "date" and isinstance(asked, list | tuple):
        asked = [_date(value) if isinstance(value, str) else value for value in asked]
    column = to_column(like.name, asked)
    if column.labels:
        raise DataError(f"{column.labels[0]!r} is not a value that {like.name!r} can take.")
    if (column.kind == "date") != (like.kind == "date") and not column.missing().all():
        wanted = "dates, such as 2024-12-31" if like.kind == "date" else "numbers"
        raise DataError(f"Give values of {like.name!r} as {wanted}.")
    if np.isinf(column.values).any():
        raise infinity_error(like.name)
    return column, scalar


def _date(text: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return _date_as_in_a_file(text)


@needs_polars
def _date_as_in_a_file(text: str) -> datetime:
    import polars as pl

    from covary.inputs.files.dates import read_dates

    readings = {read_dates(pl.Series([text.strip()]), order)[0] for order in ("dmy", "mdy")}
    if len(dates := readings - {None}) != 1:
        raise DataError(f"{text!r} is not a clear date. Write it as 2024-12-31.")
    date: datetime = dates.pop()
    return date
