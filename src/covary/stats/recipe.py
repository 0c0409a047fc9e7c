"""Which sums to take from a batch of rows."""

from typing import NamedTuple

import numpy as np

from covary.errors import DataError
from covary.inputs.column import Batch, Column, Floats
from covary.inputs.orders import AN_ORDER
from covary.inputs.selection import infinity_error, logs_of
from covary.kernels.summation import InfiniteValueError, power_sums
from covary.kernels.sums import Sums

WEIGHT_POWERS = {"1/x": 1, "1/x^2": 2}


class Recipe(NamedTuple):
    """The sums that a statistic needs. It can be pickled, so a worker can follow it."""

    degree: int = 1
    wide: bool = False
    logged: tuple[int, ...] = ()  # The places, 0 for x and 1 for y, to take logs of.
    weights: str | None = None  # One of WEIGHT_POWERS, or "column" for the batch's third.

    def sums(self, batch: Batch) -> Sums:
        """Return the sums of a batch of x, y and any other columns, over its complete rows."""
        x, y, *others = batch.columns
        require_numbers(x)
        require_numbers(y)
        weights = self.weights_of(batch)
        if others or weights is not None:
            unused = [column.missing() for column in others]
            unused += [] if weights is None else [~(weights > 0)]
            if (gaps := np.logical_or.reduce(unused)).any():
                x = x._replace(values=np.where(gaps, np.nan, x.values))
        if self.logged:
            x, y = logs_of((x, y), self.logged)
        return column_sums(x, y, weights, degree=self.degree, wide=self.wide)

    def weights_of(self, batch: Batch) -> Floats | None:
        """Return each row's weight, or None if rows count alike."""
        if self.weights is None:
            return None
        x, y = batch.columns[:2]
        if self.weights in WEIGHT_POWERS:
            weights = formula_weights(self.weights, x)
        else:
            if batch.columns[2].labels or batch.columns[2].kind == "date":
                raise DataError(f"The weights {batch.columns[2].name!r} must be numbers.")
            weights = batch.columns[2].floats()
        if (unfit := (weights < 0) | np.isinf(weights)).any():
            if (unfit := unfit & ~x.missing() & ~y.missing()).any():
                name = self.weights if self.weights in WEIGHT_POWERS else batch.columns[2].name
                cause = "negative" if weights[unfit][0] < 0 else "infinite"
                raise DataError(
                    f"The weight {name!r} is {cause} where {x.name!r} is "
                    f"{x.label(x.values[unfit][0])}. Weights must be finite and not negative: "
                    "correct that row, leave it out or use other weights."
                )
            weights = np.where(np.isinf(weights), np.nan, weights)
        return weights


def formula_weights(formula: str, x: Column) -> Floats:
    """Return 1/x or 1/x²."""
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / x.floats() ** WEIGHT_POWERS[formula]


def column_sums(
    x: Column, y: Column, weights: Floats | None = None, *, degree: int = 1, wide: bool = False
) -> Sums:
    """Return the power sums of the numbers that two columns stand for."""
    try:
        sums = power_sums(x.values, y.values, weights, degree=degree, wide=wide)
    except InfiniteValueError:
        in_x = (np.isinf(x.values) & ~y.missing()).any()
        raise infinity_error((x if in_x else y).name) from None
    return sums.mapped(x.origin, x.unit, y.origin, y.unit)


def require_numbers(column: Column) -> None:
    """Refuse a column of text that has no order."""
    if column.kind == "text" and column.labels:
        shown = ", ".join(repr(label[:40]) for label in column.labels[:3])
        raise DataError(
            f"{column.name!r} holds text ({shown}{', …' if len(column.labels) > 3 else ''}), "
            "not numbers. If its values have an order, state it, lowest first, as in ",
            AN_ORDER,
            ".",
        )


def loses_digits(sums: Sums, *, intercept: bool = False) -> bool:
    """Say whether plain sums leave r, 1 - r² or the intercept a small difference of large terms.

    Plain sums are good to 16 digits. A small fit may lose 2 of them and a small correlation 3.
    The allowance grows with the cost of the wide pass, to 5 digits at a million rows.
    """
    if sums.wide:
        return False
    limit = min(max(sums.n // 10, 100 if intercept else 1000), 10**5)
    sxx, syy = sums.sxx, sums.syy
    for centred, raw in ((sxx, sums.powers[2]), (syy, sums.squares)):
        if 100 * centred.numerator * raw.denominator < raw.numerator * centred.denominator:
            return True
    explained, total = sums.r_squared
    if (total - explained) * limit < total or explained * sums.n * limit**2 < total:
        return True
    if intercept and sxx:
        along_line = sums.slope * sums.mean_x
        return abs(sums.mean_y - along_line) * limit < abs(along_line)
    return False
