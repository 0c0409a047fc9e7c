"""Differences between successive rows, free of the rounding that subtraction would lay bare."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covary.inputs.column import Column, Floats

_EXACT_POWERS_OF_TEN = range(23)
_EPSILON = float(np.finfo(np.float64).eps)


def differences(column: Column) -> Column:
    """Return each row less the one before.

    >>> differences(Column("x", np.array([0.1, 0.2, 0.3, 0.5]))).values.tolist()
    [0.1, 0.1, 0.2]
    """
    ticks, per_unit = _in_ticks(column.values)
    steps = _levelled(np.diff(ticks), _size(ticks)) / per_unit
    kind = "duration" if column.kind == "date" else column.kind
    return Column(column.name, steps, kind, unit=column.unit)


@np.errstate(all="ignore")
def log_differences(column: Column) -> Column:
    """Return the log of each row over the one before, or NaN beside a row that has no log."""
    ticks, per_unit = _in_ticks(column.values)
    sizes = ticks + float(column.origin * per_unit)
    sizes[sizes <= 0] = np.nan
    growth, ratios = np.diff(ticks) / sizes[:-1], sizes[1:] / sizes[:-1]
    steps = np.where(abs(ratios - 1) < 0.5, np.log1p(growth), np.log(ratios))
    return Column(column.name, _levelled(steps, 1.0))


def _in_ticks(values: NDArray[Any]) -> tuple[Floats, int]:
    """Return floats that were typed as decimals as whole numbers, and how many of those make 1."""
    floats = np.asarray(values, dtype=np.float64)
    if values.dtype.kind == "f" and (size := _size(floats)):
        places = np.finfo(values.dtype).precision - 1 - math.floor(math.log10(size))
        if places in _EXACT_POWERS_OF_TEN:
            ticks = np.round(floats * 10.0**places)
            if np.array_equal((ticks / 10.0**places).astype(values.dtype), values, equal_nan=True):
                return ticks, 10 ** int(places)
    return floats, 1


def _levelled(steps: Floats, size: float) -> Floats:
    """Make steps equal if only the rounding of values of this size tells them apart."""
    low, high = np.fmin.reduce(steps, initial=math.inf), np.fmax.reduce(steps, initial=-math.inf)
    if low < high and high - low <= min(4 * _EPSILON * size, 1e-6 * abs(low)):
        return np.where(np.isnan(steps), np.nan, low)
    return steps


def _size(values: Floats) -> float:
    return float(np.fmax.reduce(np.abs(values), initial=0.0))
