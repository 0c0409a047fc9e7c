"""Which rows stand apart from the rest? Every row is looked at, not only the sample."""

import math
from itertools import pairwise

import numpy as np

from covary.inputs.column import Floats
from covary.kernels.products import inner
from covary.stats.distributions import critical_t
from covary.stats.verdict.cloud import SAMPLE_ROWS, Places, Variable, correlation, median
from covary.stats.verdict.normality import find_shape
from covary.stats.verdict.spread import Spread
from covary.stats.verdict.suspects import BULK, distance_limit
from covary.stats.verdict.trend import Trend

NONE = np.empty(0, dtype=np.intp)

# Outliers lie beyond a gap of this many times the mean step of the tail below them.
# An exponential tail leaves such a gap 1 time in 30, and a normal one almost never.
LEAST_GAP = 3.5
_TAIL_ROWS = 20
_BLOCK_ROWS = 8_192  # So that the working arrays stay in the cache.
# They are also this many times as far out as the next row; more, if the scatter is
# uneven, or long-tailed even without them. The top two of a lognormal sample seldom differ more.
LEAST_FACTOR, LEAST_ROUGH_FACTOR, LEAST_TAIL_FACTOR = 1.25, 2.5, 4.0
# Short of this many SDs, or of so wide a gap, a row is worth naming only if it moves r this much.
PLAIN_DISTANCE, PLAIN_GAP, LEAST_SHIFT = 5.0, 4.5, 0.03
# Rows decide the result if their x is remote, and they move r by about one word of strength.
# Remote is this many SDs from the others, at this false-alarm rate, beyond a gap of so many SDs.
REMOTE, REMOTE_ALPHA, REMOTE_GAP, SHIFT = 6.0, 0.001, 2.0, 0.35
# Several rows together may lie nearer, if they move r more still.
APART, APART_GAP, GREAT_SHIFT = 3.3, 1.2, 0.5
# Among skewed values far points are the rule. One counts if y is this many times as far from the
# median as any other, though so many rows have an x farther out.
TOWERING, FEWEST_FARTHER = 3.0, 3
# A code stands out only against this many real values.
FEWEST_UNCODED = 10
# More rows than these are a cluster or a tail.
MOST_REMOTE_SHARE, MOST_REMOTE = 0.2, 12


def find_coded(values: Floats) -> Places:
    """Return the rows that repeat one extreme value far from all others, as a code does."""
    for end in (values.min(), values.max()):
        if 1 < np.count_nonzero(coded := values == end) < len(values) - FEWEST_UNCODED:
            others = values[~coded]
            far = np.abs(others - end).min() > REMOTE * others.std()
            if far and not Variable(others[:SAMPLE_ROWS]).discrete:
                return np.flatnonzero(coded)
    return NONE


def find_decisive(x: Floats, y: Floats, sample: Places) -> Places:
    """Return the few rows, if any, whose remote x alone makes or breaks the correlation."""
    n = len(x)
    most = min(max(1, int(MOST_REMOTE_SHARE * n)), MOST_REMOTE)
    away = np.abs(x - median(x[sample]))
    order = np.argpartition(-away, most)
    farthest = order[: most + 1][np.argsort(-away[order[: most + 1]], kind="stable")]
    limit = max(REMOTE, critical_t(REMOTE_ALPHA / n, n - 2))
    # The others' sum of squares, about the median: it cannot cancel as that about the mean can.
    others = away[order[most + 1 :]]
    squares = inner(others, others) + (away[farthest[::-1]] ** 2).cumsum()[::-1]
    for count, (nearest, beside) in enumerate(pairwise(away[farthest].tolist()), 1):
        sd = math.sqrt(squares[count] / (n - count - 1))
        if nearest > APART * sd and nearest - beside > APART_GAP * sd:
            rows = farthest[:count]
            if not sd:
                return rows if count == 1 else NONE
            remote = nearest > limit * sd and nearest - beside > REMOTE_GAP * sd
            if (remote or count > 1) and _shift(x, y, rows) >= (SHIFT if remote else GREAT_SHIFT):
                return rows
    return NONE


def find_outliers(
    x: Floats, y: Floats, trend: Trend, spread: Spread | None, *, rough: bool = False
) -> Places:
    """Return the rows beyond a clear gap in their distances from the trend, farthest first."""
    misses = np.empty(len(x))
    for start in range(0, len(x), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        misses[block] = (y[block] - trend.at(x[block])) / (
            spread.at(x[block]) if spread else trend.sd
        )
    limit = distance_limit(len(x), trend.fit.df)
    sizes = np.abs(misses)
    if trend.cloud.y.discrete:
        limit = max(limit, PLAIN_DISTANCE)
    if not (count := int(np.count_nonzero(sizes > limit))):
        return NONE
    count = min(count + _TAIL_ROWS + 1, len(x))
    rows = np.argpartition(-sizes, count - 1)[:count]
    distances = sizes[rows] / np.sqrt(1 + trend.fit.leverage_of(trend.spline.design(x[rows])))
    order = np.argsort(-distances, kind="stable")
    rows, distances = rows[order], distances[order]
    for size, gap in _gaps(distances, limit, most=int((1 - BULK) * len(x))):
        group, factor = rows[:size], distances[size - 1] / max(distances[size], 1e-300)
        if factor < LEAST_ROUGH_FACTOR and (rough or spread):
            continue
        if factor < LEAST_TAIL_FACTOR and _in_long_tail(misses, group, trend):
            continue
        plain = distances[0] >= PLAIN_DISTANCE and gap >= PLAIN_GAP
        if not plain and _shift(x, y, group) < LEAST_SHIFT:
            continue
        return group[_off_curve(x[group], y[group], trend)] if trend.curved else group
    return NONE


def towers(x: Floats, y: Floats, rows: Places) -> bool:
    """Say whether outliers of skewed columns are no mere tail: y is extreme, and x is not."""
    if not len(rows):
        return False
    inside = np.count_nonzero(np.abs(x) > np.abs(x[rows]).max()) >= FEWEST_FARTHER
    return bool(inside and np.abs(y[rows]).min() >= TOWERING * np.abs(np.delete(y, rows)).max())


def _gaps(distances: Floats, limit: float, most: int) -> list[tuple[int, float]]:
    """Return each number of rows that a clear gap sets apart, largest first, with that gap."""
    beyond = distances[: min(most, np.count_nonzero(distances > limit))]
    sizes = 1 + np.flatnonzero(beyond >= LEAST_FACTOR * distances[1 : len(beyond) + 1])
    clear = []
    for size in sizes[::-1].tolist():
        tail = distances[size : size + min(_TAIL_ROWS, max(2, (len(distances) - size) // 2))]
        # Rényi: in an exponential tail, the k-th gap from the top is 1/k of the mean excess.
        step = max((tail - tail[-1]).mean(), 1e-9) / min(size, 2) ** 0.5
        if (gap := float((distances[size - 1] - tail[0]) / step)) >= LEAST_GAP:
            clear.append((size, gap))
    return clear


def _in_long_tail(misses: Floats, group: Places, trend: Trend) -> bool:
    """Say whether the other rows already have a long tail on the side where these lie."""
    shape = find_shape(misses[trend.cloud.places[trend.cloud.without(group)]], lenient=True)
    return shape is not None and (not shape.skewed or max(misses[group] * shape.skew) > 0)


def _off_curve(x: Floats, y: Floats, curve: Trend) -> Places:
    """Return the points that also break with their neighbours. A spline lags a steep end."""
    kept = curve.fit.kept
    order = np.argsort(curve.cloud.x.values[kept])
    known_x, known_y = curve.cloud.x.values[kept][order], curve.fit.y[kept][order]
    # Past either end, the curve may go on as steeply as it likes the way it was heading.
    inner = len(order) // 10 + 1
    heading = curve.at(known_x[[0, -1]]) - curve.at(known_x[[inner, -1 - inner]])
    first, last = np.copysign(np.inf, heading)
    heights = np.concatenate([[first], known_y, [last]])
    left = heights[np.searchsorted(known_x, x, "left")]
    right = heights[np.searchsorted(known_x, x, "right") + 1]
    beyond = np.abs(y - y.clip(np.minimum(left, right), np.maximum(left, right)))
    return np.flatnonzero(beyond > np.abs(y - curve.at(x)) / 2)


def _shift(x: Floats, y: Floats, rows: Places) -> float:
    return abs(correlation(x, y) - correlation(np.delete(x, rows), np.delete(y, rows)))
