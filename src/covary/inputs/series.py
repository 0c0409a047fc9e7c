"""Columns from anything column-like. A library is only touched if the user brought it."""

from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from typing import Any

import numpy as np

from covary.errors import DataError
from covary.inputs.arrays import from_array, from_codes, from_sequence
from covary.inputs.column import MICROSECONDS_A_DAY, Column
from covary.inputs.forks import needs_polars


def library_of(thing: object) -> str:
    """Return "pandas" or "polars" if `thing` comes from that library, else ""."""
    for kind in type(thing).__mro__:
        if (library := kind.__module__.partition(".")[0]) in ("pandas", "polars"):
            return library
    return ""


def to_column(name: str, thing: Any) -> Column:
    """Convert a list, an array, a Series, an Arrow array or a one-column dataframe."""
    if isinstance(thing, np.ndarray):
        return from_array(name, thing)
    if isinstance(thing, list | tuple):
        return from_sequence(name, thing)
    library = library_of(thing)
    if library == "pandas":
        return _from_pandas(name, only_column(name, thing))
    if library == "polars":
        return from_polars(name, only_column(name, thing))
    if hasattr(thing, "__arrow_c_array__") or hasattr(thing, "__arrow_c_stream__"):
        return _from_arrow(name, only_column(name, thing))
    if hasattr(thing, "__array__"):
        return from_array(name, np.asarray(thing))
    if isinstance(thing, Iterable) and not isinstance(thing, str | bytes | Mapping | Set):
        return from_sequence(name, list(thing))
    raise DataError(f"{name!r} is a {type(thing).__name__}. Give a list, an array or a Series.")


def only_column(name: str, thing: Any) -> Any:
    """Return the single column of a dataframe, and anything else as it is."""
    if not hasattr(type(thing), "columns") and not hasattr(type(thing), "iterrows"):
        return thing
    if (count := len(thing.columns)) != 1:
        raise DataError(f"{name!r} is a table of {count} columns. Give a single column.")
    if library_of(thing) == "pandas":
        return thing.iloc[:, 0]
    return thing.to_series() if library_of(thing) == "polars" else thing.column(0)


def _from_pandas(name: str, series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return from_array(name, series.to_numpy())
    array = getattr(series, "array", series)
    if hasattr(array, "categories"):
        if array.ordered or array.categories.dtype.kind not in "fiub":
            return from_codes(name, array.codes, array.categories, ordered=array.ordered)
        return from_array(name, np.asarray(array))
    if hasattr(dtype, "pyarrow_dtype") or getattr(dtype, "storage", "") == "pyarrow":
        return _from_arrow(name, array.__arrow_array__())
    if dtype.kind in "fiub" and hasattr(dtype, "numpy_dtype"):
        values = array.to_numpy(dtype.numpy_dtype, na_value=dtype.type(0))
        return from_array(name, values, array.isna())
    if getattr(dtype, "tz", None):
        return from_array(name, array.tz_convert(None).to_numpy())
    if hasattr(array, "to_timestamp"):
        return from_array(name, array.to_timestamp().to_numpy())
    return from_sequence(name, array.tolist())


@needs_polars
def _through_polars(name: str, array: Any) -> Column:
    import polars as pl

    if getattr(getattr(array, "type", None), "ordered", False):
        array = array.combine_chunks() if hasattr(array, "chunks") else array
        codes = pl.Series(array.indices).to_numpy()
        return from_codes(name, codes, array.dictionary.to_pylist(), ordered=True)
    return from_polars(name, pl.Series(array))


def _from_arrow(name: str, array: Any) -> Column:
    kind = str(getattr(array, "type", ""))
    if kind in ("double", "float") or (kind.startswith(("int", "uint")) and not array.null_count):
        return from_array(name, array.to_numpy(zero_copy_only=False))
    return _through_polars(name, array)


def from_polars(name: str, series: Any) -> Column:
    """Convert a Polars Series. An Enum is ordered; a Categorical is not."""
    import polars as pl

    dtype = series.dtype
    if dtype in (pl.String, pl.Categorical):
        from covary.inputs.labels import codes_and_labels

        return from_codes(name, *codes_and_labels(series), ordered=False)
    if dtype == pl.Enum:
        codes, labels = series.to_physical().to_numpy(), series.dtype.categories.to_list()
        return from_codes(name, codes, labels, ordered=True)
    if dtype == pl.Time:
        return from_polars(name, series.cast(pl.Duration("ns")))
    if dtype.is_float() or dtype.is_temporal():
        return from_array(name, series.to_numpy())
    if dtype == pl.Boolean or (dtype.is_integer() and "128" not in str(dtype)):
        if not series.has_nulls():
            return from_array(name, series.to_numpy())
        filled = series.fill_null(strategy="zero")
        return from_array(name, filled.to_numpy(), series.is_null().to_numpy())
    if dtype.is_decimal():
        ticks = series.to_physical()
        narrowed = ticks.cast(pl.Int64, strict=False)
        column = from_polars(name, narrowed if narrowed.count() == ticks.count() else ticks)
        return column._replace(unit=Fraction(1, 10**dtype.scale))
    return from_sequence(name, series.to_list())


def to_polars(column: Column) -> Any:
    """Return a column as a Polars Series of text, dates or numbers, null where missing."""
    import polars as pl

    values = pl.Series(column.name, column.values, nan_to_null=True)
    if column.labels:
        return pl.Series(column.name, column.labels).gather(values.cast(pl.UInt32))
    if column.kind == "date":
        if column.unit == 1:
            return values.cast(pl.Int32).cast(pl.Date)
        tick = column.unit * MICROSECONDS_A_DAY
        ticks = _whole_numbers(column, values)
        return (ticks * tick.numerator // tick.denominator).cast(pl.Datetime("us"))
    if column.unit == 1 and not column.origin and column.originals is None:
        return values
    floats, keys = column.floats(), column.rank_keys
    # The originals of logarithms only rank them.
    if keys.dtype.kind in "iu" and (np.isclose(keys, floats, 1e-14, 0) | column.missing()).all():
        return _whole_numbers(column, values)
    return pl.Series(column.name, floats, nan_to_null=True)


def _whole_numbers(column: Column, values: Any) -> Any:
    import polars as pl

    if column.originals is None:
        return values.cast(pl.Int64)
    return pl.Series(column.name, column.originals).set(values.is_null(), None)
