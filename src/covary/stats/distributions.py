"""Tails and quantiles of Student's t and the normal curve, which is t with `df` None."""

import math
from typing import Literal, NamedTuple

from scipy import special

Alternative = Literal["two-sided", "greater", "less"]
ALTERNATIVES = ("two-sided", "greater", "less")

_SMALLEST_TRUSTED_TAIL = 1e-290


class Test(NamedTuple):
    """The outcome of a test, and which test it was."""

    name: str
    statistic: float | None = None
    df: int | None = None
    pvalue: float | None = None
    log10_pvalue: float | None = None


def t_test(name: str, t: float, df: int | None, alternative: Alternative = "two-sided") -> Test:
    """Test a statistic, which may be infinite, against t or the normal curve."""
    sides = 2 if alternative == "two-sided" else 1
    lower = -abs(t) if sides == 2 else -t if alternative == "greater" else t
    tail = float(special.ndtr(lower) if df is None else special.stdtr(float(df), lower))
    if math.isinf(t):
        return Test(name, None, df, sides * tail, 0.0 if tail else None)
    if tail > _SMALLEST_TRUSTED_TAIL:
        return Test(name, t, df, sides * tail, math.log10(sides * tail))
    log_tail = float(special.log_ndtr(lower)) if df is None else _log_t_tail(-lower, df)
    log_p = log_tail + math.log(sides)
    return Test(name, t, df, math.exp(log_p), log_p / math.log(10))


def _log_t_tail(t: float, df: int) -> float:
    """Return ln P(T > t) for a tiny tail: ½·I_x(df/2, ½) with x = df/(df + t²).

    Uses DLMF 8.17.8 after Pfaff's transformation, whose terms fall at once for any df.
    """
    a, odds = df / 2, df / t / t  # The odds are x/(1 - x).
    log_x = -math.log1p(t / df * t) if t < 1e150 else math.log(df) - 2 * math.log(t)
    term = series = 1.0
    for k in range(1000):
        term *= -(0.5 + k) / (a + 1 + k) * odds
        series += term
        if abs(term) < 1e-17:
            break
    front = a * log_x + 0.5 * math.log1p(odds) - math.log(a) - float(special.betaln(a, 0.5))
    return front + math.log(series / 2)


def critical_t(alpha: float, df: int | None, alternative: Alternative = "two-sided") -> float:
    """Return the size that a statistic must reach to be significant at level alpha."""
    tail = alpha / 2 if alternative == "two-sided" else alpha
    return -float(special.ndtri(tail) if df is None else special.stdtrit(df, tail))


def f_pvalue(f: float, df_above: int, df_below: int) -> float:
    """Return the chance of an F ratio at least this large."""
    return float(special.fdtrc(df_above, df_below, f))
