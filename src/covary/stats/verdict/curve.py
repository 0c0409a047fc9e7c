"""Does the trend bend?"""

import math

import numpy as np

from covary.stats.distributions import f_pvalue
from covary.stats.verdict.cloud import Cloud, Mask
from covary.stats.verdict.suspects import resistant_trend
from covary.stats.verdict.trend import Regression, Trend

# For each number of knots: the fewest points to try it on, and its false-alarm rate.
# One bend is the commonest departure, so it gets half of the budget.
SPLINES = {3: (6, 0.01), 5: (12, 0.005), 8: (40, 0.003), 14: (70, 0.001), 24: (200, 0.001)}
# A bend smaller than this many SDs of the scatter is hardly visible, and costs a line little.
LEAST_BEND = 0.25
# A fainter bend still counts where it outweighs the slope, lest r = 0 be read as no relation.
FAINT_BEND = 0.15
# Suspects this many SDs beyond the other x are too far off to be the end of their curve.
REACH = 0.5
# A curve that gives back less than this share of its range is still rising, or falling.
# Less will do for a turn that stands three SDs clear of the scatter.
LEAST_TURN, LEAST_CLEAR_TURN = 0.2, 0.08


def find_trend(cloud: Cloud) -> Trend:
    """Return the line through the bulk of the points, or the curve if they bend."""
    line = resistant_trend(cloud)
    kept = line.fit.kept
    if size := _knots_needed(cloud, kept):
        return _resistant_curve(cloud, size)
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
    levels = len(np.unique(x))
    sizes = {min(size, levels) for size, (fewest, _) in SPLINES.items() if len(x) >= fewest}
    return sorted(sizes - {1, 2})


def is_monotonic(curve: Trend) -> bool:
    """Say whether a curve keeps to one direction, its loosely held ends aside."""
    x = np.quantile(curve.cloud.x.values[curve.fit.kept], np.linspace(0.03, 0.97, 48))
    heights = curve.at(x)
    turn = min((np.maximum.accumulate(h) - h).max() for h in (heights, -heights))
    share = LEAST_CLEAR_TURN if turn > 3 * curve.sd else LEAST_TURN
    return bool(turn <= share * np.ptp(heights))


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
    """Return the corrected Akaike criterion."""
    return fit.n * math.log(fit.rss) + 2 * fit.n * (fit.size + 1) / max(fit.df - 2, 0.5)


def _bends(line: Trend, curve: Trend) -> bool:
    fit, terms = curve.fit, curve.fit.size - 2
    if terms < 1:
        return False
    gain = line.fit.rss - fit.rss
    bend = math.sqrt(max(0, gain / fit.variance - terms) / fit.n)
    outweighs_slope = curve.r_squared > 2 * line.r_squared
    if bend < (FAINT_BEND if outweighs_slope else LEAST_BEND):
        return False
    alpha = next(alpha for size, (_, alpha) in SPLINES.items() if size >= curve.spline.size)
    ratio = min(gain / fit.variance, _robust_wald(curve)) / terms
    return f_pvalue(ratio, terms, fit.df) < alpha


def _robust_wald(curve: Trend) -> float:
    """Test the second derivatives with HC3 errors, which uneven scatter does not fool."""
    fit, bending = curve.fit, curve.spline.bending[1:-1]
    misses = (fit.residuals / (1 - fit.leverage).clip(1e-6))[fit.kept]
    loads = fit.design[fit.kept] @ (fit.root @ fit.root.T @ bending.T) * misses[:, None]
    sizes = np.sqrt((loads * loads).sum(axis=0)) + 1e-100
    bends, loads = bending @ fit.coefficients / sizes, loads / sizes
    return float(bends @ np.linalg.solve(loads.T @ loads + 1e-12 * np.eye(len(bends)), bends))
