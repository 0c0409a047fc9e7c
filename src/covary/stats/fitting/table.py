"""A fit as a table, with a line for each row that it used."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np
import polars as pl

from covary.inputs.column import MICROSECONDS_A_DAY, Column, Floats
from covary.inputs.names import distinct_names
from covary.stats.distributions import critical_t
from covary.stats.fitting.fitted import Fit, RowValues

_RARE = 0.001  # The chance that a sound row's residual is flagged.
_HIGH_LEVERAGE = 3  # Times the mean leverage.


def table_of(fit: Fit, flags: Mapping[int, str] | None) -> pl.DataFrame:
    """Return x and y under their own names, then fitted, residual, leverage and flags."""
    values = fit.row_values()
    rows, leverage = values.points.rows, values.leverage
    x, y = rows.columns[:2]
    if flags is None:
        words = _usual_flags(fit, values, leverage)
    else:
        positions = pl.Series(rows.positions_of(np.arange(fit.n)))
        words = positions.replace_strict(dict(flags), default=None, return_dtype=pl.String)
    added = {
        "fitted": _moments(values.fitted * MICROSECONDS_A_DAY)
        if y.kind == "date"
        else values.fitted,
        "residual": values.residuals,
        "leverage": leverage,
        "flags": words,
    }
    *_, x_name, y_name = distinct_names([*added, x.name, y.name])
    return pl.DataFrame({x_name: _as_given(x), y_name: _as_given(y)} | added)


def _usual_flags(fit: Fit, values: RowValues, leverage: Floats) -> pl.Series:
    codes = 2 * (leverage > _HIGH_LEVERAGE * fit.family.size / fit.n)
    if fit.df > 1:
        # With r² = e²/(s²(1 - h)), the residual studentised without its own row has
        # t² = r²(df - 1)/(df - r²). This is t² > critical², solved for e²/s².
        critical = critical_t(_RARE, fit.df - 1) ** 2
        limit = np.maximum(1 - leverage, 1e-12) * fit.df * critical / (fit.df - 1 + critical)
        rounding = 4 * np.spacing(np.abs(values.fitted))
        codes += (np.abs(values.scaled_residuals) > np.sqrt(limit)) & (
            np.abs(values.residuals) > rounding
        )
    words = [None, "large residual", "high leverage", "large residual, high leverage"]
    return pl.Series(words).gather(codes)


def _as_given(column: Column) -> pl.Series:
    """Return dates as dates, and whole numbers without rounding them to floats."""
    if column.kind == "date":
        start = round(column.origin * column.unit * MICROSECONDS_A_DAY)
        since = column.relative(
            Fraction(start, MICROSECONDS_A_DAY), Fraction(1, MICROSECONDS_A_DAY)
        )
        moments = _moments(since, start)
        return moments.dt.date() if (moments == moments.dt.truncate("1d")).all() else moments
    whole = column.rank_keys
    exact = whole.dtype.kind in "iu" and column.exact(column.values[0]) == int(whole[0])
    return pl.Series(whole if exact and column.unit == 1 else column.floats())


def _moments(microseconds: Floats, start: int = 0) -> pl.Series:
    ticks = pl.Series(microseconds).round().cast(pl.Int64, strict=False)
    return (ticks + start).cast(pl.Datetime("us"))
