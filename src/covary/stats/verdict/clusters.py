"""Do the points fall into separate clumps, or round a ring?"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from covary.inputs.column import Floats
from covary.stats.verdict.cloud import (
    LOPSIDED,
    Cloud,
    Places,
    centred,
    correlation,
    reaches,
    variance,
)
from covary.stats.verdict.curve import knot_counts
from covary.stats.verdict.trend import Regression, Trend

FEWEST_ROWS = 14
# A smaller clump than this is a handful of outliers.
FEWEST_MEMBERS, LEAST_SHARE = 5, 0.1
# The eye sees a gap where the density falls to this share of the lower peak beside it.
VALLEY_DEPTH = 1 / 3
# A valley this many standard errors deep arises in under 1 of 200 even clouds.
VALLEY_SCORE = 4.6
# The chance that even points leave an empty stretch as wide as one that parts clumps.
GAP_ALPHA = 0.01
# The two sides lie this many of their own SDs apart. The thin end of a long tail lies about one.
LEAST_DISTANCE = 2.0
# Cutting an even spread in two explains 75% of its variance; clumps must beat that by this/√n.
SPLIT_MARGIN = 0.6
# One story beats another outright if it leaves under this share of its residual variance.
CLEAR_ADVANTAGE = 0.7
# Seen along x or y alone, clumps overlap more, so a shallower valley will do.
SHALLOW_DEPTH = 0.7
# Clumps with under this share of x's variance inside them are the set levels of an experiment.
# They count only if, at this false-alarm rate, they stray from one line.
SET_LEVELS, OFFSET_ALPHA = 0.03, 0.01
# Groups that lie along separate lines matter if r within them is this much larger than overall.
LEAST_BLUR = 0.2
# The radius of a filled disc varies by 35% of its mean, and that of a ring by less than this.
RING_VARIATION = 0.25
# Angles are bunched if Rayleigh's statistic passes this score (1 ring in 400) and this share of n.
BUNCHED_SCORE, BUNCHED_SHARE = 8.0, 0.25

_TURNS = np.array([(math.cos(k * math.pi / 12), math.sin(k * math.pi / 12)) for k in range(12)])
_BINS, _WINDOWS = 61, (5, 9, 15)
_EDGES = np.linspace(-0.1001, 1.1001, _BINS + 1)


class Cut(NamedTuple):
    """The boundary a·x + b·y = c."""

    a: float
    b: float
    c: float

    def beyond(self, x: Floats, y: Floats) -> Floats:
        """Return how far past the boundary each point lies."""
        return self.a * x + self.b * y - self.c


class Clusters(NamedTuple):
    """Each point's clump, the clearest boundary, and the points less their clump's mean."""

    labels: Places
    cut: Cut | None  # None if another column drew them.
    x: Floats
    y: Floats

    @classmethod
    def of(cls, cloud: Cloud, labels: Places, cut: Cut | None = None) -> "Clusters":
        """Return the clumps with these labels, which count from 0."""
        x, y, sizes = cloud.x.values, cloud.y.values, np.bincount(labels)
        return cls(labels, cut, *(v - (np.bincount(labels, v) / sizes)[labels] for v in (x, y)))

    @property
    def total(self) -> int:
        """How many clumps there are."""
        return int(self.labels.max()) + 1

    @property
    def within(self) -> float:
        """The correlation within the clumps."""
        return correlation(self.x, self.y)


def is_ring(cloud: Cloud) -> bool:
    """Say whether the points keep their distance from the centre, all the way round."""
    n = len(cloud)
    if not _can_clump(cloud):
        return False
    x, y = centred(cloud.x.values), centred(cloud.y.values)
    u, v = _whitening(x, y) / _sds(x, y) @ np.array([x, y])
    radius = np.sqrt(u * u + v * v)
    variation = math.sqrt(variance(radius)) / radius.mean()
    if variation >= min(RING_VARIATION, 0.354 - 0.65 / math.sqrt(n)):
        return False
    # Rayleigh's test: k clumps round the centre line up when their angles are multiplied by k.
    waves = np.exp(1j * np.outer(np.arange(1, 9), np.arctan2(v, u))).mean(axis=1)
    return bool(np.abs(waves).max() ** 2 < max(BUNCHED_SCORE / n, BUNCHED_SHARE))


def find_clusters(cloud: Cloud) -> Clusters | None:
    """Cut the cloud along its valleys, and return the clumps if they tell the better story."""
    if not _can_clump(cloud):
        return None
    x, y = cloud.x.values, cloud.y.values
    fewest = _fewest_members(cloud)
    labels, cuts, pending = np.zeros(len(x), dtype=np.intp), [], [0]
    while pending:
        members = labels == (label := pending.pop())
        if cut := _best_cut(x[members], y[members], fewest, (cloud.x.step, cloud.y.step)):
            cuts.append(cut)
            labels[members & (cut.beyond(x, y) > 0)] = len(cuts)
            pending += [label, len(cuts)]
    if not cuts:
        return None
    clusters = Clusters.of(cloud, labels, cuts[0])
    return clusters if _tells_more(cloud, clusters) else None


def find_layers(cloud: Cloud, labels: Places) -> Clusters | None:
    """Return known groups as clumps, if they lie along separate lines that r over all blurs."""
    if len(cloud) < FEWEST_ROWS or np.bincount(labels).min() < _fewest_members(cloud):
        return None
    layers = Clusters.of(cloud, labels)
    if abs(layers.within) - abs(correlation(cloud.x.values, cloud.y.values)) < LEAST_BLUR:
        return None
    left = variance(layers.y) * (1 - layers.within**2) * len(cloud)
    # Slicing one even band into k leaves 1/k² of its variance, so true layers must leave less.
    return layers if left < Trend.through(cloud).fit.rss / layers.total**2 else None


def _fewest_members(cloud: Cloud) -> int:
    return max(FEWEST_MEMBERS, math.ceil(LEAST_SHARE * len(cloud)))


def _can_clump(cloud: Cloud) -> bool:
    lumpy = any(v.discrete or v.pile is not None for v in (cloud.x, cloud.y))
    return len(cloud) >= FEWEST_ROWS and not lumpy


def _tells_more(cloud: Cloud, clusters: Clusters) -> bool:
    """Say whether the clumps describe the points better than a line or a smooth curve does."""
    x, y, members = cloud.x.values, cloud.y.values, np.eye(clusters.total)[clusters.labels]
    apart = Regression(np.hstack([members, members * clusters.x[:, None]]), y)
    line = Trend.through(cloud).fit
    smooth = min(Trend.through(cloud, size).fit.variance for size in [2, *knot_counts(cloud)])
    if apart.variance < CLEAR_ADVANTAGE * smooth:
        return True
    if smooth < CLEAR_ADVANTAGE * apart.variance:
        return False
    stray = apart.pvalue_against(line) < OFFSET_ALPHA
    if stray and Regression(np.column_stack([members, clusters.x]), y).variance < smooth:
        return True
    # A curve can pass through any row of clumps. Then it takes gaps in both x and y.
    order = np.argsort(members.T @ x / members.sum(axis=0))
    neighbours = [(members[:, a] > 0, members[:, b] > 0) for a, b in pairwise(order)]
    return (stray or clusters.x.var() > SET_LEVELS * x.var()) and all(
        _dips(v[a | b], v[a].mean(), v[b].mean(), SHALLOW_DEPTH)
        for v in (x, y)
        for a, b in neighbours
    )


def _dips(values: Floats, low: float, high: float, depth: float, at: float | None = None) -> bool:
    """Say whether the values thin out between two centres: midway, unless a place is given."""
    places = np.array([low, (low + high) / 2 if at is None else at, high])
    first, valley, last = (np.abs(values - places[:, None]) <= abs(high - low) / 6).sum(axis=1)
    return bool(valley <= depth * min(first, last))


def _sds(x: Floats, y: Floats) -> Floats:
    return np.sqrt([variance(x), variance(y)])


def _whitening(x: Floats, y: Floats) -> Floats:
    """Return the map from z-scores to uncorrelated ones: along and across the cloud."""
    r = correlation(x, y)
    along, across = (max(2 + 2 * signed, 2e-12) ** -0.5 for signed in (r, -r))
    return np.array([[along, along], [across, -across]])


def _best_cut(x: Floats, y: Floats, fewest: int, steps: tuple[float, float]) -> Cut | None:
    if len(x) < max(2 * fewest, FEWEST_ROWS) or not (np.ptp(x) and np.ptp(y)):
        return None
    directions = np.concatenate([_TURNS[::3], _TURNS @ _whitening(x, y)]) / _sds(x, y)
    views = np.sort(directions @ np.array([x, y]), axis=1)
    # Rounding leaves gaps of its own, so a valley must be wider than they are.
    narrowest = 1.5 * np.abs(directions) @ steps
    found = (
        _halving(views[:4], fewest, narrowest)
        or _deepest_valley(views, fewest, narrowest)
        or _widest_gap(views[:4], fewest, narrowest)
    )
    if found is None:
        return None
    view, place = views[found[0]], found[1]
    low, high = view[view <= place], view[view > place]
    if not len(high) or high.mean() - low.mean() < LEAST_DISTANCE * max(low.std(), high.std()):
        return None
    near, far = reaches(max(low, -high[::-1], key=len))
    if far >= LOPSIDED * near:  # It trails off towards the others, which are only its tail.
        return None
    a, b = directions[found[0]].tolist()
    return Cut(a, b, place)


def _halving(views: Floats, fewest: int, narrowest: Floats) -> tuple[int, float] | None:
    """Find two clumps by the variance between them, which shows in fewer rows than a valley."""
    n = views.shape[1]
    left = np.arange(fewest, n - fewest + 1)
    deviations = views - views.sum(axis=1, keepdims=True) / n
    variances = (deviations * deviations).sum(axis=1, keepdims=True) / n + 1e-300
    shares = deviations.cumsum(axis=1)[:, left - 1] ** 2 / (left * (n - left)) / variances
    best, place = divmod(int(shares.argmax()), len(left))
    if shares[best, place] < 0.75 + SPLIT_MARGIN / math.sqrt(n):
        return None
    view, size = views[best], left[place]
    low, cut, high = view[:size].mean(), view[size - 1 : size + 1].mean(), view[size:].mean()
    clear = (high - low) / 3 > narrowest[best] and _dips(view, low, high, VALLEY_DEPTH, cut)
    return (best, float(cut)) if clear else None


def _widest_gap(views: Floats, fewest: int, narrowest: Floats) -> tuple[int, float] | None:
    """Find an empty stretch, which parts several clumps of only a few rows each."""
    n = views.shape[1]
    gaps = np.diff(views)[:, fewest - 1 : n - fewest]
    shares = gaps / (views[:, -1:] - views[:, :1] + 1e-300)
    best, place = divmod(int(shares.argmax()), gaps.shape[1])
    share, gap = shares[best, place], gaps[best, place]
    rare = gaps.shape[1] * (1 - share) ** (n - 2) < GAP_ALPHA
    wide = share > _WINDOWS[0] / _BINS and gap > narrowest[best]
    return (best, float(views[best, fewest - 1 + place] + gap / 2)) if rare and wide else None


def _deepest_valley(views: Floats, fewest: int, narrowest: Floats) -> tuple[int, float] | None:
    """Slide windows along each view, for a count far below the peaks on both sides."""
    n = views.shape[1]
    low, high = views[:, n // 50], views[:, -1 - n // 50]
    edges = low[:, None] + (high - low)[:, None] * _EDGES
    below = np.array([view.searchsorted(row) for view, row in zip(views, edges, strict=True)])
    deepest, found = VALLEY_SCORE, None
    for window in _WINDOWS:
        counts = below[:, window:] - below[:, :-window]
        before = below[:, window // 2 :][:, : counts.shape[1]]
        peaks = np.minimum(
            np.maximum.accumulate(counts, axis=1),
            np.maximum.accumulate(counts[:, ::-1], axis=1)[:, ::-1],
        )
        clear = (counts <= VALLEY_DEPTH * peaks) & (np.minimum(before, n - before) >= fewest)
        if not clear.any():
            continue
        clear &= (edges[:, window] - edges[:, 0] > narrowest)[:, None]
        # The root of a count has a standard error of ½.
        scores = np.where(clear, math.sqrt(2) * (np.sqrt(peaks) - np.sqrt(counts + 0.25)), 0)
        best, place = divmod(int(scores.argmax()), counts.shape[1])
        if scores[best, place] > deepest:
            deepest, found = scores[best, place], (best, float(edges[best, place + window // 2]))
    return found
