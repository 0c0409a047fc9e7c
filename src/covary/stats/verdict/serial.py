"""Are neighbouring rows so alike that the correlation itself is in doubt?"""

import math
from typing import NamedTuple

import numpy as np

from covary.inputs.column import Floats
from covary.stats.correlation.critical import critical_r
from covary.stats.distributions import f_pvalue
from covary.stats.verdict.cloud import Cloud, correlation, normal_scores
from covary.stats.verdict.curve import knot_counts
from covary.stats.verdict.trend import Regression, Spline, Trend

FEWEST_ROWS = 12
# Standard errors of the residuals' lag-1 correlation: a false alarm in 1 of 200.
LEAST_SCORE = 2.58
# The product of the lag-1 correlations of x and of the residuals. At this size the rows
# are worth little more than half their number (Bartlett 1935).
LEAST_MEMORY = 0.3
# Successive changes correlate at 0 in a walk, at -½ in noise about a level (as in a sorted
# file) and near 1 along a smooth curve without noise.
NOISY_CHANGES, SMOOTH_CHANGES = -0.35, 0.7
# A relation that keeps this share of its r in the changes is not owed to the order.
KEPT_SHARE = 0.5
# Steps of a clock differ by less than this share: months do, by a tenth.
EVEN_STEPS = 0.15
# False-alarm rates of a slope and of a bend, once the memory is taken out.
SLOPE_ALPHA, BEND_ALPHA = 0.05, 0.002


class Drift(NamedTuple):
    """Memory from row to row."""

    lag: float  # The correlation of each residual with the one before.
    timed: bool  # Whether x is the clock itself.
    wanders: bool  # Whether the drift makes bends, clumps and funnels of its own.


def is_clock(x: Floats, *, dates: bool) -> bool:
    """Say whether x runs one way, as dates or in even steps."""
    steps = np.diff(x) * np.sign(x[-1] - x[0])
    if not (steps > 0).all():
        return False
    usual = np.median(steps[:1000])
    return dates or bool(np.mean(np.abs(steps - usual) <= EVEN_STEPS * usual) >= 0.8)


def find_drift(cloud: Cloud, *, timed: bool) -> Drift | None:
    """Return the drift, if there is one that matters."""
    x, y, n = cloud.x.values, cloud.y.values, len(cloud)
    if n < FEWEST_ROWS or (not timed and (_sorted(x) or _sorted(y))):
        return None
    line = Trend.through(cloud)
    lag = _lag(normal_scores(line.fit.residuals))
    memory = lag * _lag(normal_scores(x))
    if lag < LEAST_SCORE / math.sqrt(n) or memory < LEAST_MEMORY:
        return None
    # A bend, met in order, also leaves runs of like residuals. A curve takes those away.
    size = max([2, *(size for size in knot_counts(cloud) if size <= n / (6 if timed else 10))])
    misses = Trend.through(cloud, size).fit.residuals
    expected = -size / n if timed else 0
    if _lag(normal_scores(misses)) < expected + (LEAST_SCORE if timed else 1) / math.sqrt(n):
        return None
    roughness = [_lag(normal_scores(np.diff(values))) for values in (line.fit.residuals, x)]
    if timed:
        smooth = _lag(normal_scores(np.diff(misses))) > SMOOTH_CHANGES and misses.std() < 0.05
        return None if smooth else Drift(lag, timed, wanders=True)
    wanders = np.mean(roughness) > NOISY_CHANGES
    r = correlation(cloud.x.ranks, cloud.y.ranks)
    of_changes = correlation(normal_scores(np.diff(x)), normal_scores(np.diff(y)))
    worth = max(3, round(n * (1 - memory) / (1 + memory)))
    lost = of_changes * np.sign(r) < KEPT_SHARE * abs(r) and abs(r) > critical_r(n)
    if lost or (wanders and abs(r) < critical_r(worth) and abs(of_changes) < KEPT_SHARE):
        return Drift(lag, timed, bool(wanders))
    return None


def form_beneath(cloud: Cloud, drift: Drift) -> str:
    """Return the form that is left in v[t] - c·v[t-1] (Cochrane and Orcutt 1949)."""
    # The lag-1 correlation of a walk falls short of 1 by about 5/n, or 10/n about a line.
    carried = min(1.0, drift.lag + 10 / len(cloud))
    x = cloud.x.values
    designs = [np.ones((len(x), 1))]
    designs += [Spline(x, size).design(x) for size in (2, 3) if size <= len(cloud.x.levels)]
    level, line, *curve = (
        Regression(d[1:] - carried * d[:-1], cloud.y.values[1:] - carried * cloud.y.values[:-1])
        for d in designs
    )
    if curve and _improves(line, curve[0], BEND_ALPHA):
        return "curved"
    return "linear" if _improves(level, line, SLOPE_ALPHA) else "none"


def _improves(simple: Regression, fuller: Regression, alpha: float) -> bool:
    return f_pvalue(max(0, simple.rss - fuller.rss) / fuller.variance, 1, fuller.df) < alpha


def _sorted(values: Floats) -> bool:
    """Say whether a column was the sort key, perhaps within groups. Its changes mean nothing."""
    steps = np.diff(values)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(min(rises, falls) == 0)


def _lag(scores: Floats) -> float:
    """Return the lag-1 correlation, as 1 less half of Durbin and Watson's statistic."""
    steps, total = np.diff(scores), scores.var() * len(scores)
    return float(1 - steps @ steps / total / 2) if total else 0.0
