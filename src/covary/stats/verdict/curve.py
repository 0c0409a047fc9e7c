"""Does the trend bend?"""

import math
from functools import cache
from itertools import combinations

import numpy as np

from covary.inputs.column import Floats
from covary.stats.distributions import f_pvalue
from covary.stats.verdict.cloud import Cloud, Mask, Places, correlation, distinct, shares_below
from covary.stats.verdict.spread import Spread
from covary.stats.verdict.suspects import resistant_trend
from covary.stats.verdict.trend import Regression, Trend

# For each number of knots: the fewest points to try it on, and its false-alarm rate.
# One bend is the commonest departure, so it gets half of the budget.
SPLINES = {3: (5, 0.01), 5: (12, 0.005), 8: (40, 0.003), 14: (70, 0.001), 24: (200, 0.001)}
# Under uneven scatter a bend must also pass a weighted test, at this level.
WEIGHTED_ALPHA = 0.005
# A bend smaller than this many SDs of the scatter is hardly visible, and costs a line little.
LEAST_BEND = 0.25
# One that adds less than this to R² leaves r a fair summary, so it must be plainer.
LEAST_GAIN, PLAIN_BEND = 0.03, 0.32
# A fainter bend still counts where it outweighs the slope, lest r = 0 be read as no relation.
FAINT_BEND = 0.15
# Triples that turn one way must outnumber the others by this share of all, and by BALANCE_ROWS/n.
# Noise about a line does that under 1 time in 300.
LEAST_BALANCE, BALANCE_ROWS, FEWEST_TURNING = 0.55, 7.0, 6
_TURNING_POINTS = 20
# Residuals that correlate this well with those at the next x are misfit, not scatter.
MISFIT = 0.4
# Suspects this many SDs beyond the other x are too far off to be the end of their curve.
REACH = 0.5
# A curve that gives back less than this share of its range is still rising, or falling.
# Less will do for a turn that stands three SDs clear of the scatter.
LEAST_TURN, LEAST_CLEAR_TURN = 0.2, 0.08
# Heights that correlate this well with their own sorted order only wobble on their way.
IN_ORDER = 0.85


def find_trend(cloud: Cloud) -> Trend:
    """Return the line through the bulk of the points, or the curve if they bend."""
    line = resistant_trend(cloud)
    kept = line.fit.kept
    if size := _knots_needed(cloud, kept):
        return _resistant_curve(cloud, size)
    if _turns_steadily(cloud) and (sizes := knot_counts(cloud)):
        return resistant_trend(cloud, sizes[-1])
    if kept.all():
        return line
    # The line may have set aside the very points that show the bend.
    x = cloud.x.values
    margin = REACH * x[kept].std()
    near = (x >= x[kept].min() - margin) & (x <= x[kept].max() + margin)
    if (near & ~kept).any() and (size := _knots_needed(cloud, near)):
        return min(line, Trend.through(cloud, size, near), key=lambda trend: trend.cost)
    return line


def knot_counts(cloud: Cloud, kept: Mask | None = None) -> list[int]:
    """Return the sizes of the splines that these points can support."""
    x = cloud.x.values if kept is None else cloud.x.values[kept]
    levels = len(cloud.x.levels if len(x) == len(cloud) else distinct(np.sort(x)))
    sizes = {min(size, levels) for size, (fewest, _) in SPLINES.items() if len(x) >= fewest}
    return sorted(sizes - {1, 2})


def is_monotonic(curve: Trend) -> bool:
    """Say whether a curve keeps to one direction, its loosely held ends aside."""
    x = np.quantile(curve.cloud.x.values[curve.fit.kept], np.linspace(0.03, 0.97, 48))
    heights = curve.at(x)
    turn = given_back(heights)
    share = turn / (np.ptp(heights) or 1)
    if share > LEAST_CLEAR_TURN and turn > 3 * curve.sd:
        return False
    return bool(share <= LEAST_TURN or abs(correlation(heights, np.sort(heights))) > IN_ORDER)


def given_back(heights: Floats) -> float:
    """Return the farthest that a curve goes against its main direction."""
    return float(min((np.maximum.accumulate(h) - h).max() for h in (heights, -heights)))


def lags_behind(curve: Trend) -> bool:
    """Say whether the residuals are the spline's own misfit: alike from one x to the next."""
    order = np.argsort(curve.cloud.x.values, kind="stable")
    misses = shares_below(curve.fit.residuals[order])
    return not curve.cloud.x.discrete and correlation(misses[1:], misses[:-1]) > MISFIT


def bends_when_weighted(curve: Trend, kept: Mask, spread: Spread) -> bool:
    """Say whether a bend remains once each point counts by the scatter where it lies."""
    x = curve.cloud.x.values
    weights = 1 / spread.at(x)
    line, bent = (
        Regression(design * weights[:, None], curve.fit.y * weights, kept)
        for design in (Trend.through(curve.cloud, 2, kept).fit.design, curve.fit.design)
    )
    return bent.pvalue_against(line) < WEIGHTED_ALPHA


def _turns_steadily(cloud: Cloud) -> bool:
    """Say whether nearly all triples of points turn the same way (Abrevaya and Jiang 2005).

    This sees a curve whose end is so steep that least squares rests on a point or two.
    """
    levels = cloud.x.levels
    if len(levels) < FEWEST_TURNING:
        return False
    count = min(len(levels), _TURNING_POINTS)
    x = levels[np.rint(np.arange(count) * ((len(levels) - 1) / (count - 1))).astype(np.intp)]
    y = cloud.y.values[(cloud.x.values == x[:, None]).argmax(axis=1)]
    a, b, c = _triples(count)
    before, after = (y[b] - y[a]) / (x[b] - x[a]), (y[c] - y[b]) / (x[c] - x[b])
    real = np.abs(after - before) > 1e-6 * np.abs(before)
    balance = np.sign(after - before) @ real / len(real)
    return bool(abs(balance) >= min(1, max(LEAST_BALANCE, BALANCE_ROWS / len(x))))


@cache
def _triples(count: int) -> Places:
    return np.array(list(combinations(range(count), 3))).T


def _resistant_curve(cloud: Cloud, size: int) -> Trend:
    """Choose the size again once outliers are out, since they blur the finer bends."""
    curve = resistant_trend(cloud, size)
    better = _knots_needed(cloud, curve.fit.kept)
    return curve if better in (0, size) else resistant_trend(cloud, better)


def _knots_needed(cloud: Cloud, kept: Mask) -> int:
    """Return the size of the best spline if any shows a real bend, else 0."""
    line = Trend.through(cloud, 2, kept)
    curves = [Trend.through(cloud, size, kept) for size in knot_counts(cloud, kept)]
    if not any(_bends(line, curve) for curve in curves):
        return 0
    return min(curves, key=lambda curve: _information(curve.fit)).spline.size


def _information(fit: Regression) -> float:
    """Return Schwarz's criterion, with Hurvich and Tsai's correction for few points."""
    return fit.n * (math.log(fit.rss) + math.log(fit.n) * fit.size / max(fit.df - 2, 0.5))


def _bends(line: Trend, curve: Trend) -> bool:
    fit, terms = curve.fit, curve.fit.size - 2
    if terms < 1:
        return False
    gain = line.fit.rss - fit.rss
    bend = math.sqrt(max(0, gain / fit.variance - terms) / fit.n)
    extra = curve.r_squared - line.r_squared
    least = (
        FAINT_BEND if extra > line.r_squared else LEAST_BEND if extra > LEAST_GAIN else PLAIN_BEND
    )
    if bend < least:
        return False
    alpha = next(alpha for size, (_, alpha) in SPLINES.items() if size >= curve.spline.size)
    return (
        fit.pvalue_against(line.fit) < alpha
        and f_pvalue(_robust_wald(curve) / terms, terms, fit.df) < alpha
    )


def _robust_wald(curve: Trend) -> float:
    """Test the second derivatives with HC3 errors, which uneven scatter does not fool."""
    fit, bending = curve.fit, curve.spline.bending[1:-1]
    misses = (fit.residuals / (1 - fit.leverage).clip(1e-6))[fit.kept]
    loads = fit.design[fit.kept] @ (fit.root @ fit.root.T @ bending.T) * misses[:, None]
    sizes = np.sqrt((loads * loads).sum(axis=0)) + 1e-100
    bends, loads = bending @ fit.coefficients / sizes, loads / sizes
    return float(bends @ np.linalg.solve(loads.T @ loads + 1e-12 * np.eye(len(bends)), bends))
