"""Number the distinct values of a column, so that they can serve as groups."""

from typing import Any, NamedTuple

import numpy as np

from covary.inputs.column import Column
from covary.inputs.series import to_polars
from covary.kernels.moments import Codes
from covary.kernels.ranks import dense_ranks

_SPARE_CODES = 1024


class Coding(NamedTuple):
    """Each row's place among `keys`, which are sorted. Some keys may have no rows."""

    codes: Codes
    keys: Column

    @property
    def count(self) -> int:  # type: ignore[override]
        """How many keys there are."""
        return len(self.keys.values)


def coded(column: Column) -> Coding:
    """Number the values of a column that has rows and no missing value."""
    values = column.values
    if column.labels:
        codes = values.astype(np.intp) if values.dtype.kind == "f" else values
        return Coding(codes, column._replace(values=np.arange(len(column.labels))))
    if values.dtype.kind in "iub" and column.originals is None:
        low, high = int(values.min()), int(values.max())
        low = 0 if 0 <= low <= _SPARE_CODES else low
        if high - low <= len(values) // 2 + _SPARE_CODES:  # The values themselves will do.
            codes = np.subtract(values, low, dtype=np.intp) if low else values
            keys = np.arange(low, high + 1).astype(values.dtype)
            codes = codes.view(np.uint8) if codes.dtype.kind == "b" else codes
            return Coding(codes, column._replace(values=keys))
    codes, examples = dense_ranks(column.rank_keys)
    return Coding(codes, column.take(examples))


def compactly_coded(column: Column) -> Coding:
    """Do as `coded` does, leaving out the keys that have no rows."""
    codes, keys = coded(column)
    used = np.bincount(codes.astype(np.intp, copy=False), minlength=len(keys.values)) > 0
    return Coding((used.cumsum() - 1)[codes], keys.take(used))


def key_series(keys: Column) -> Any:
    """Return keys as a Polars Series of the user's own values and type."""
    import polars as pl

    if keys.kind == "ordinal":
        return to_polars(keys).cast(pl.Enum(keys.labels))
    if keys.kind == "duration":
        microseconds = np.rint(keys.floats() * 86_400e6).astype(np.int64)
        return pl.Series(keys.name, microseconds).cast(pl.Duration("us"))
    return to_polars(keys)
