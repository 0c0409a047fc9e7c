"""Fit a trend to the bulk of the points, setting aside those that it cannot account for."""

import math
from functools import lru_cache

import numpy as np

from covary.inputs.column import Floats
from covary.stats.distributions import critical_t
from covary.stats.verdict.cloud import Cloud, Mask, median
from covary.stats.verdict.trend import Trend

# The search starts from this share of the points, so a quarter of them may be wrong.
BULK = 0.75
# The chance that any point of a sound sample is set aside.
ALPHA = 0.007
# Nearer than this many SDs, a point is never worth a remark.
LEAST_DISTANCE = 4.0
# Trimming settles within a few rounds (Rousseeuw and Van Driessen 2006).
_TRIMMING_ROUNDS = 3


def resistant_trend(cloud: Cloud, size: int = 2) -> Trend:
    """Return the trend with so many knots that leaves out the suspects.

    It grows from several starts, since outliers that mask each other can capture any one:
    the points nearest the trend, those with the most central x and, for a line, central y.
    """
    whole = Trend.through(cloud, size)
    count = max(math.ceil(BULK * len(cloud)), 2 * size)
    if count >= len(cloud):
        return whole
    x, y = cloud.x.values, cloud.y.values
    central = Trend.through(cloud, size, _least(np.abs(x - median(x)), count))
    nearest = whole
    for _ in range(_TRIMMING_ROUNDS):
        nearest = nearest.refitted(_least(np.abs(nearest.fit.residuals), count))
    starts = [nearest, central]
    if not whole.curved:
        level = whole.refitted(_least(np.abs(y - median(y)), count))
        starts[1:] = [s.refitted(_least(np.abs(s.fit.residuals), count)) for s in (central, level)]
    grown = [Trend.through(cloud, size, _readmit(start)) for start in starts]
    return min(grown, key=lambda trend: trend.cost)


@lru_cache(maxsize=1024)
def distance_limit(n: int, df: int, aside: int = 1) -> float:
    """Return the SDs beyond which a point is suspect: more, if several were picked as worst."""
    return max(LEAST_DISTANCE, critical_t(ALPHA / n / min(aside, 4) ** 2, max(df, 1)))


def _readmit(trend: Trend) -> Mask:
    """Take plausible points back: the better half at a time, or all once none of them is far."""
    while len(aside := (~trend.fit.kept).nonzero()[0]):
        fit = trend.fit
        errors = trend.sd * np.sqrt(1 + fit.leverage_of(fit.design[aside]))
        distances = np.abs(fit.residuals[aside]) / errors
        plausible = np.count_nonzero(distances < distance_limit(len(fit.y), fit.df, len(aside)))
        if not plausible:
            break
        near, kept = distances < LEAST_DISTANCE, fit.kept.copy()
        clear = np.count_nonzero(near) == plausible
        kept[aside[near if clear else _least(distances, (int(plausible) + 1) // 2)]] = True
        if kept.all():
            return kept
        trend = trend.refitted(kept)
    return trend.fit.kept


def _least(values: Floats, count: int) -> Mask:
    """Return the `count` smallest values, and any that tie with the last but for rounding."""
    return np.asarray(values <= np.partition(values, count - 1)[count - 1] * (1 + 1e-6))
