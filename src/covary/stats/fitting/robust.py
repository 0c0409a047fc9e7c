"""A line that up to half of the rows cannot capture: Yohai's (1987) MM-estimate."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from covary.errors import DataError
from covary.inputs.column import Floats
from covary.kernels.products import inner
from covary.kernels.sums import Sums
from covary.stats.fitting.least_squares import Solution, solve
from covary.stats.fitting.points import Points
from covary.stats.recipe import column_sums

Line = tuple[float, float]  # Intercept and slope.

# Tukey's biweight cut-offs: for a scale with 50% breakdown, and for 85% efficiency, which
# resists leverage points better than 95% does (Maronna, Martin and Yohai 2006, 5.9).
_SCALE_CUTOFF = 1.5476
_LINE_CUTOFF = 3.44
_TRIAL_LINES, _TRIAL_ROWS, _FINALISTS = 500, 400, 3
_SCALE_ROWS = 20_000
_MOST_STEPS = 300
_ROUNDING = 1e-12  # A scale below this share of the typical value means an exact fit.


def solve_robust(points: Points, sums: Sums) -> Solution:
    """Return the weighted least-squares line at the MM-estimate's own weights."""
    x = points.x.relative(sums.x.centre, sums.x.width)
    y = points.y.relative(sums.y.centre, sums.y.width or 1)
    root = np.ones(len(x)) if points.weights is None else np.sqrt(points.weights)
    sample = _spread_sample(x, y, root, _SCALE_ROWS)
    floor = _ROUNDING * (float(np.median(np.abs(sample[1] * sample[2]))) or 1e-100)
    line, scale = _s_estimate(*sample, floor)
    cutoff = _LINE_CUTOFF * scale
    for _ in range(_MOST_STEPS):
        line, before = _reweighted(line, x, y, root, cutoff), line
        if abs(line[0] - before[0]) + abs(line[1] - before[1]) <= 1e-9 * scale:
            break
    share = _share(_residuals(line, x, y, root), cutoff)
    trust = (1 - share) ** 2
    kept = column_sums(points.x, points.y, trust * root**2, wide=True)
    if kept.n < 2 or kept.x.constant:
        raise DataError(
            f"Most rows share one value of {points.x.name!r}, so no robust line can be found. "
            "Use the ordinary line."
        )
    solution = solve(kept.reweighted(Fraction(sums.n / float(trust.sum()))))
    df = sums.n - 2
    if (scale <= floor or not solution.ss_residual) and kept.n < sums.n:
        # The robust scale is zero, yet some rows are off the line: no error or R² would be true.
        return replace(solution, df=df, variance=None, ss_total=Fraction(0))
    # Huber's asymptotic variance: the mean of ψ² over the squared mean of ψ′.
    steepness = max(float(np.mean((1 - share) * (1 - 5 * share))), 1 / sums.n)
    spread = Fraction(cutoff * inner(share, trust**2) ** 0.5 / steepness) * sums.y.width
    variance = (spread**2 / df if solution.ss_residual else Fraction(0)) if df else None
    return replace(solution, df=df, variance=variance)


def _spread_sample(x: Floats, y: Floats, root: Floats, size: int) -> tuple[Floats, Floats, Floats]:
    """Return the rows in order of x, or a fixed sample of them if they are many."""
    if len(x) > size:
        rows = np.random.default_rng(0).choice(len(x), size, replace=False)
        x, y, root = x[rows], y[rows], root[rows]
    order = np.lexsort((y, x))
    return x[order], y[order], root[order]


def _s_estimate(x: Floats, y: Floats, root: Floats, floor: float) -> tuple[Line, float]:
    """Return the line whose residuals have the least robust scale, and that scale."""
    xs, ys, roots = _spread_sample(x, y, root, _TRIAL_ROWS)
    if len(xs) * (len(xs) - 1) <= 2 * _TRIAL_LINES:
        first, second = np.triu_indices(len(xs), 1)
    else:
        first, second = np.random.default_rng(0).integers(len(xs), size=(2, _TRIAL_LINES))
    apart = xs[first] != xs[second]
    first, second = first[apart], second[apart]
    slopes = np.append((ys[second] - ys[first]) / (xs[second] - xs[first]), 0.0)
    intercepts = np.append(ys[first] - slopes[:-1] * xs[first], np.median(ys))
    sizes = np.multiply.outer(slopes, xs)
    sizes += intercepts[:, None]
    sizes -= ys
    sizes *= roots
    np.square(sizes, out=sizes).sort()  # Sorting short rows is quicker than partitioning them.
    trimmed = sizes[:, : len(xs) // 2 + 2].sum(axis=1)

    def refined(scale: float, line: Line, tolerance: float) -> tuple[float, Line]:
        for _ in range(_MOST_STEPS):
            rest = 1 - _share(_residuals(line, x, y, root), _SCALE_CUTOFF * scale)
            loss = (len(x) - inner(rest * rest, rest)) / (0.5 * max(len(x) - 2, 1))
            scale, before = max(scale * max(loss, 0) ** 0.5, floor), scale
            line = _reweighted(line, x, y, root, _SCALE_CUTOFF * scale)
            if abs(scale - before) <= tolerance * scale:
                break
        return scale, line

    finalists = []
    for trial in np.argsort(trimmed, kind="stable")[:_FINALISTS]:
        line = (float(intercepts[trial]), float(slopes[trial]))
        scale = max(float(np.median(np.abs(_residuals(line, x, y, root)))) / 0.6745, floor)
        finalists.append(refined(scale, line, 1e-3))
    scale, line = refined(*min(finalists), 1e-7)
    return line, scale


def _residuals(line: Line, x: Floats, y: Floats, root: Floats) -> Floats:
    return (y - line[0] - line[1] * x) * root


def _share(residuals: Floats, cutoff: float) -> Floats:
    """Return each squared residual as a share of the squared cut-off, at most 1."""
    return np.square(np.minimum(np.abs(residuals), cutoff) / cutoff)


def _reweighted(line: Line, x: Floats, y: Floats, root: Floats, cutoff: float) -> Line:
    """Return the least-squares line under the biweights of a line's residuals."""
    weights = ((1 - _share(_residuals(line, x, y, root), cutoff)) * root) ** 2
    if not (total := weights.sum()):
        return line
    mean_x, mean_y = inner(weights, x) / total, inner(weights, y) / total
    across = x - mean_x
    weights *= across
    if not (sxx := inner(weights, across)):
        return line
    slope = inner(weights, y - mean_y) / sxx
    return float(mean_y - slope * mean_x), slope
