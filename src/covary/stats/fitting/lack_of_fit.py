"""Where x values repeat, test the curve against the mean of y at each of them."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from covary.stats.distributions import f_pvalue

if TYPE_CHECKING:
    from covary.stats.fitting.fitted import Fit


class LackOfFit(NamedTuple):
    """The F ratio of the means' misses to the scatter among repeats, and its p-value."""

    statistic: float
    df: tuple[int, int]
    pvalue: float


def of(fit: "Fit") -> LackOfFit | None:
    """Return the test, or None without repeats that differ and a distinct x to spare."""
    if fit.model == "robust" or not fit.solution.variance:
        return None
    rows = fit.row_values()
    distinct, first, level = np.unique(rows.points.x.values, return_index=True, return_inverse=True)
    df_means, df_repeats = len(distinct) - fit.family.size, fit.n - len(distinct)
    y = rows.points.y.values
    if df_means < 1 or (y == y[first][level]).all():
        return None
    weights = np.ones(fit.n) if rows.points.weights is None else rows.points.weights
    root = np.sqrt(weights / weights.max())
    means = np.bincount(level, root * rows.scaled_residuals) / np.bincount(level, root**2)
    misses = root * means[level]
    pure_error = float(np.sum((rows.scaled_residuals - misses) ** 2))
    if not pure_error:
        return None
    f = float(np.sum(misses**2)) / df_means / (pure_error / df_repeats)
    return LackOfFit(f, (df_means, df_repeats), f_pvalue(f, df_means, df_repeats))
