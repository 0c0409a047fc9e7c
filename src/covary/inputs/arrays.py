"""Columns from NumPy arrays and Python sequences."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covary.errors import DataError
from covary.inputs.column import Column, Kind

Mask = NDArray[np.bool_]

_EXACT_IN_A_FLOAT = 2**53
_SECOND = Fraction(1, 86_400)
_SECONDS_A_TICK = {"W": 604_800, "D": 86_400, "h": 3600, "m": 60, "s": 1}
_DAYS_A_TICK = {unit: count * _SECOND for unit, count in _SECONDS_A_TICK.items()} | {
    unit: _SECOND / 1000**k for k, unit in enumerate(("ms", "us", "ns", "ps", "fs", "as"), 1)
}
_MISSING_TYPES = {"NoneType", "NAType", "NaTType", "MaskedConstant"}


def from_sequence(name: str, items: Sequence[Any]) -> Column:
    """Convert a list or tuple of numbers, dates or text."""
    if _all_add_as_floats(items) and (column := _as_floats(name, items)):
        return column
    types = set(map(type, items))
    if types <= {float, np.float64, type(None)}:
        return Column(name, np.fromiter(items, np.float64, len(items)))
    if types <= {int, bool} and (array := np.array(items)).dtype.kind in "iub":
        return from_array(name, array)
    if all(issubclass(kind, list | tuple | np.ndarray) for kind in types) and all(
        np.shape(item) == (1,) for item in items
    ):
        return from_sequence(name, [item[0] for item in items])
    return _from_objects(name, items, types)


def _all_add_as_floats(items: Sequence[Any]) -> bool:
    """Adding a list up is four times as quick as looking at each item's type."""
    try:
        return bool(items) and type(items[0]) is float and type(sum(items)) is float
    except (TypeError, ValueError, OverflowError):
        return False


def _as_floats(name: str, items: Sequence[Any]) -> Column | None:
    """Convert a mix of floats and integers, unless an integer might not survive it."""
    with suppress(OverflowError):
        floats = np.fromiter(items, np.float64, len(items))
        if max(np.fmax.reduce(floats), -np.fmin.reduce(floats)) < _EXACT_IN_A_FLOAT:
            return Column(name, floats)
    return None


def from_array(name: str, array: NDArray[Any], missing: Mask | None = None) -> Column:
    """Convert an array of any dtype. Floats and most integers are used without a copy."""
    if type(array) is not np.ndarray:
        if isinstance(array, np.ma.MaskedArray):
            missing = np.ma.getmaskarray(array).reshape(-1)
        array = np.asarray(array)
    if array.ndim != 1:
        if array.ndim != 2 or array.shape[1] != 1:
            raise DataError(f"{name!r} has the shape {array.shape}. Give a single column.")
        array = array[:, 0]
    if missing is not None and not missing.any():
        missing = None
    kind = array.dtype.kind
    if kind in "iu" and array.itemsize == 8:
        return _from_integers(name, array, missing)
    if kind in "fiub" and array.itemsize <= 8:
        return Column(name, _with_gaps(array, missing))
    if kind in "Mm":
        return _from_times(name, array, missing)
    if kind in "cV":
        raise DataError(f"{name!r} holds {array.dtype} values. Give a column of real numbers.")
    return from_sequence(
        name, (array if missing is None else np.ma.array(array, mask=missing)).tolist()
    )


def from_codes(name: str, codes: NDArray[Any], labels: Sequence[Any], *, ordered: bool) -> Column:
    """Convert categories, given as positions in `labels`: negative or NaN where missing."""
    gaps = codes < 0
    values = _with_gaps(codes, gaps if gaps.any() else None)
    column = Column(name, values, "text", labels=tuple(map(str, labels)))
    return column._replace(kind="ordinal", origin=1) if ordered else column


def _with_gaps(array: NDArray[Any], missing: Mask | None) -> NDArray[Any]:
    return array if missing is None else np.where(missing, np.float64("nan"), array)


def _from_integers(name: str, array: NDArray[Any], missing: Mask | None) -> Column:
    present = array if missing is None else array[~missing]
    low, high = (int(present.min()), int(present.max())) if len(present) else (0, 0)
    if max(-low, high) <= _EXACT_IN_A_FLOAT:
        return Column(name, _with_gaps(array, missing))
    if not _is_far_from_zero(low, high):
        return Column(name, _with_gaps(array.astype(np.float64), missing), originals=array)
    origin = (low + high + 1) // 2
    offsets = (array - origin).view(np.int64)  # Unsigned differences wrap to the right value.
    return Column(name, _with_gaps(offsets, missing), origin=origin, originals=array)


def _is_far_from_zero(low: int, high: int) -> bool:
    """Only then does an origin gain digits. Otherwise it would cost the small values theirs."""
    return high - low < min(abs(low), abs(high))


def _from_times(name: str, array: NDArray[Any], missing: Mask | None) -> Column:
    kind: Kind = "date" if array.dtype.kind == "M" else "duration"
    tick, multiple = np.datetime_data(array.dtype)
    if tick not in _DAYS_A_TICK:  # Months and years vary in length.
        array, tick, multiple = array.astype(f"{array.dtype.kind}8[D]"), "D", 1
    gaps = np.isnat(array) if missing is None else np.isnat(array) | missing
    column = _from_integers(name, array.view(np.int64), gaps if gaps.any() else None)
    return column._replace(kind=kind, unit=_DAYS_A_TICK[tick] * multiple)


def _from_objects(name: str, items: Sequence[Any], types: set[type]) -> Column:
    absent = {kind for kind in types if kind.__name__ in _MISSING_TYPES}
    if types <= {int, float, bool, type(None)} and (column := _as_floats(name, items)):
        return column
    items = [None if type(item) in absent or _is_nan(item) else item for item in items]
    types = set(map(type, items)) - {type(None)}
    if all(issubclass(kind, timedelta | np.timedelta64) for kind in types) and types:
        return _from_times(name, np.array([_as_time(item) for item in items], dtype="m8"), None)
    if all(issubclass(kind, Real | Decimal | np.bool_) for kind in types):
        return _from_exact_numbers(name, items)
    if all(issubclass(kind, date | np.datetime64) for kind in types):
        return _from_times(name, np.array([_as_time(item) for item in items], dtype="M8"), None)
    if not any(issubclass(kind, str) for kind in types):
        names = " and ".join(sorted(kind.__name__ for kind in types))
        raise DataError(f"{name!r} holds {names} values. Give a column of real numbers or dates.")
    labels = sorted({str(item) for item in items if item is not None})
    places = {label: place for place, label in enumerate(labels)}
    codes = np.array([-1 if item is None else places[str(item)] for item in items])
    return from_codes(name, codes, labels, ordered=False)


def _is_nan(item: Any) -> bool:
    if isinstance(item, Decimal):
        return item.is_nan()
    return isinstance(item, float | np.generic) and bool(item != item)


def _as_time(item: Any) -> Any:
    if hasattr(item, "to_numpy"):  # pandas' scalars keep their nanoseconds this way.
        return item.to_numpy()
    if isinstance(item, datetime) and item.tzinfo:
        return item.astimezone(UTC).replace(tzinfo=None)
    return item


def _from_exact_numbers(name: str, items: Sequence[Any]) -> Column:
    """Count in a common unit, or else take off an origin before rounding, to keep the digits."""
    try:
        ratios = [None if item is None else _ratio(item) for item in items]
        scale = math.lcm(*{ratio[1] for ratio in ratios if ratio})
        whole = [ratio[0] * (scale // ratio[1]) if ratio else None for ratio in ratios]
        present = sorted(number for number in whole if number is not None) or [0]
        low, high = present[0], present[-1]
        if max(-low, high, scale) <= _EXACT_IN_A_FLOAT:
            return Column(name, np.array(whole, dtype=np.float64), unit=Fraction(1, scale))
        middle = present[len(present) // 2] if _is_far_from_zero(low, high) else 0
        values = [math.nan if number is None else (number - middle) / scale for number in whole]
        origin = Fraction(middle, scale)
        float(origin)  # Overflows if the origin is too large for a float.
    except OverflowError:
        raise DataError(
            f"{name!r} holds infinity, or a number too large for a float. "
            "Correct that value or mark it as missing."
        ) from None
    originals = np.array([number or 0 for number in whole], dtype=object)
    return Column(name, np.array(values, dtype=np.float64), origin=origin, originals=originals)


def _ratio(number: Any) -> tuple[int, int]:
    if isinstance(number, np.integer | np.bool_):
        return int(number), 1
    above, below = number.as_integer_ratio()
    return above, below
