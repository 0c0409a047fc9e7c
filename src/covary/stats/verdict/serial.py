"""Are neighbouring rows so alike that the correlation itself is in doubt?"""

import math
from typing import NamedTuple

import numpy as np

from covary.inputs.column import Floats
from covary.stats.correlation.critical import critical_r
from covary.stats.verdict.cloud import Cloud, correlation, median, normal_scores, variance
from covary.stats.verdict.curve import knot_counts
from covary.stats.verdict.trend import Regression, Spline, Trend

FEWEST_ROWS = 12
# Standard errors of the residuals' lag-1 correlation: a false alarm in 1 of 200.
LEAST_SCORE = 2.58
# And those of a flexible curve, in order of x: the surer it is that x is time, the fewer.
DATED_SCORE, TIMED_SCORE, SORTED_SCORE = 1.65, 2.2, 5.0
# The product of the lag-1 correlations of x and of the residuals. At this size the rows
# are worth little more than half their number (Bartlett 1935).
LEAST_MEMORY = 0.3
# Successive changes correlate at 0 in a walk, at -½ in noise about a level (as in a sorted
# file) and near 1 along a smooth curve without noise.
NOISY_CHANGES, SMOOTH_CHANGES = -0.35, 0.7
# A relation that keeps this share of its r in the changes, or this r, is not owed to the order.
KEPT_SHARE, KEPT_R = 0.5, 0.2
# Independent walks are worth 5 to 10 rows at any length. So few leave any r in doubt.
FEW_WORTH = 15
# Two columns that both follow the order this closely, and no more, only share a trend.
SHARED_TREND = 0.8
# The median step is 2/3 of the typical one in a walk, and under this share in a file of runs.
JUMPY = 0.4
# A spline leaves a walk more than this share of a line's residual variance, and a formula less.
EXACT_SHARE = 0.005
# A column that steps back no more often than this, and by a long way, is sorted within groups.
MOST_RESETS = 0.2
# Steps of a clock differ by less than this share: months do, by a tenth.
EVEN_STEPS = 0.15
# False-alarm rates of a slope and of a bend, once the memory is taken out.
SLOPE_ALPHA, BEND_ALPHA = 0.05, 0.005
# About a line, a walk's lag-1 correlation falls short of 1 by this over n; about a bend, half more.
LAG_SHORTFALL = 10


class Drift(NamedTuple):
    """Memory from row to row."""

    lag: float  # The correlation of each residual with the one before.
    worth: int  # How many independent rows would tell as much.
    timed: bool  # Whether x is the clock itself.
    wanders: bool  # Whether the drift makes bends, clumps and funnels of its own.


def is_clock(x: Floats, *, dates: bool) -> bool:
    """Say whether x runs one way, as dates or in even steps."""
    if not _runs_one_way(x):
        return False
    steps = np.abs(np.diff(x))
    usual = median(steps[:1000])
    return dates or bool(np.mean(np.abs(steps - usual) <= EVEN_STEPS * usual) >= 0.8)


def find_drift(cloud: Cloud, *, timed: bool = False, dates: bool = False) -> Drift | None:
    """Return the drift, if there is one that matters. `timed` says that x is a clock."""
    x, y, n = cloud.x.values, cloud.y.values, len(cloud)
    if n < FEWEST_ROWS or Trend.through(cloud).exact:
        return None
    if _runs_one_way(x):
        return _along(cloud, timed=timed, dates=dates)
    if _runs_one_way(y):
        return _along(Cloud(cloud.y, cloud.x, cloud.places), timed=False, dates=False)
    if _is_sort_key(x) or _is_sort_key(y):
        return None
    return _between(cloud)


def _between(cloud: Cloud) -> Drift | None:
    """Judge two columns, neither of which gives the order of the rows."""
    x, y, n = cloud.x.values, cloud.y.values, len(cloud)
    # Runs of one category are how a table is arranged: a few values cannot wander.
    if cloud.x.discrete or (x_lag := _lag(x)) < LEAST_MEMORY:
        return None
    r, chance = correlation(cloud.x.ranks, cloud.y.ranks), critical_r(n)
    steps = np.diff(x), np.diff(y) * math.copysign(1, r)
    of_changes = max(correlation(*steps), correlation(*map(normal_scores, steps)))
    lost = abs(r) > chance and of_changes < min(KEPT_SHARE * abs(r), max(KEPT_R, chance))
    residuals = Trend.through(cloud).fit.residuals
    memory = x_lag * (lag := _lag(residuals))
    # A bend, met in order, also leaves runs of like residuals. A curve takes those away.
    if (
        lag >= LEAST_SCORE / math.sqrt(n)
        and memory >= LEAST_MEMORY
        and _lag(_flexible(cloud, n / 10).residuals) >= 1 / math.sqrt(n)
    ):
        worth = _worth(n, memory)
        walks = (_lag(np.diff(residuals)) + _lag(np.diff(x))) / 2 > NOISY_CHANGES
        doubtful = (lost or abs(r) < critical_r(worth)) and not any(map(_is_jumpy, steps))
        if walks and (worth <= FEW_WORTH or doubtful):
            return Drift(lag, worth, timed=False, wanders=True)
        if lost and of_changes < chance:
            return Drift(lag, worth, timed=False, wanders=False)
    shared = min(x_lag, _lag(y))
    if lost and abs(of_changes) < chance and shared >= SHARED_TREND:
        return Drift(shared, _worth(n, shared**2), timed=False, wanders=False)
    return None


def remembers(x: Floats, y: Floats) -> bool:
    """Say whether rows resemble their neighbours even after their clump's mean is taken off."""
    return min(_lag(x), _lag(y)) >= LEAST_MEMORY


def _worth(n: int, memory: float) -> int:
    """Return how many independent rows would tell as much (Bartlett 1935)."""
    return max(3, round(n * (1 - memory) / (1 + memory)))


def _along(cloud: Cloud, *, timed: bool, dates: bool) -> Drift | None:
    """Judge rows that come in order of x, where only noise that no curve follows can drift."""
    n, residuals = len(cloud), Trend.through(cloud).fit.residuals
    if (lag := _lag(residuals)) < max(LEAST_SCORE / math.sqrt(n), LEAST_MEMORY):
        return None
    curve = _flexible(cloud, max(5, n / 6))
    score = DATED_SCORE if dates else TIMED_SCORE if timed else SORTED_SCORE
    # Each knot takes about 1/n from the lag-1 correlation of independent residuals.
    if _lag(curve.residuals) < score / math.sqrt(n) - curve.size / n:
        return None
    slopes = np.diff(cloud.y.values) / np.diff(cloud.x.values)
    exact = _lag(slopes) > SMOOTH_CHANGES or curve.rss < EXACT_SHARE * (residuals @ residuals)
    if exact and (not dates or curve.variance < 1e-6):
        return None
    return Drift(lag, _worth(n, lag), timed, wanders=True)


def _flexible(cloud: Cloud, most_knots: float) -> Regression:
    return Trend.through(cloud, max([2, *(k for k in knot_counts(cloud) if k <= most_knots)])).fit


def form_beneath(cloud: Cloud, drift: Drift) -> str:
    """Return the form that is left in v[t] - c·v[t-1] (Cochrane and Orcutt 1949)."""
    x, y = cloud.x.values, cloud.y.values

    def fitted(size: int, lag: float) -> Regression:
        design = Spline(cloud.x.levels, size).design(x) if size > 1 else np.ones((len(x), 1))
        if not drift.timed:  # A trend in time that both share is no relation between them.
            design = np.column_stack([design, cloud.places / len(x)])
        carried = min(1.0, lag + LAG_SHORTFALL / len(x))
        return Regression(design[1:] - carried * design[:-1], y[1:] - carried * y[:-1])

    if len(cloud.x.levels) > 2:
        lag = _lag(Trend.through(cloud, 3).fit.residuals) + LAG_SHORTFALL / 2 / len(x)
        if fitted(3, lag).pvalue_against(fitted(2, lag)) < BEND_ALPHA:
            return "curved"
    line = fitted(2, drift.lag)
    agrees = (line.coefficients[1] - line.coefficients[0]) * correlation(x, y) > 0
    return (
        "linear" if agrees and line.pvalue_against(fitted(1, drift.lag)) < SLOPE_ALPHA else "none"
    )


def _is_jumpy(steps: Floats) -> bool:
    return bool(median(np.abs(steps)) < JUMPY * steps.std())


def _runs_one_way(values: Floats) -> bool:
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


def _is_sort_key(values: Floats) -> bool:
    """Say whether a column is sorted, or sorted within groups: many small steps, few resets."""
    steps = np.diff(values)
    back, on = sorted((-steps[steps < 0], steps[steps > 0]), key=len)
    return len(back) == 0 or (len(back) <= MOST_RESETS * len(on) and back.sum() > on.sum() / 3)


def _lag(values: Floats) -> float:
    """Return the lag-1 correlation of the normal scores, as 1 - (Durbin and Watson's d)/2."""
    scores = normal_scores(values)
    steps, total = scores[1:] - scores[:-1], variance(scores) * len(scores)
    return float(1 - steps @ steps / total / 2) if total > 1e-9 else 0.0
