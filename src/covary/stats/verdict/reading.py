"""Run the checks in an order that gives one cause one finding."""

from dataclasses import dataclass, field, replace

import numpy as np

from covary.inputs.column import Column, Floats
from covary.stats.verdict import outliers
from covary.stats.verdict.cloud import Cloud, Places, Ruler, Variable, sample_places
from covary.stats.verdict.clusters import Clusters, find_clusters, is_ring
from covary.stats.verdict.curve import bends_when_weighted, find_trend, is_monotonic, lags_behind
from covary.stats.verdict.normality import Shape, find_shape
from covary.stats.verdict.serial import Drift, find_drift, form_beneath, is_clock, remembers
from covary.stats.verdict.spread import Spread, find_spread
from covary.stats.verdict.suspects import resistant_trend
from covary.stats.verdict.trend import Trend

# With fewer pairs than this, any pattern could be chance.
FEWEST_ROWS = 5


@dataclass(frozen=True, eq=False)
class Reading:
    """What the checks saw, in numbers. Whatever is None was not seen."""

    cloud: Cloud
    outliers: Places = field(default_factory=lambda: outliers.NONE)
    curve: Trend | None = None
    ring: bool = False
    clusters: Clusters | None = None
    drift: Drift | None = None
    sloped: bool | None = None  # Whether a slope is left under a drift, if that was tested.
    spread: Spread | None = None
    shape: Shape | None = None

    @property
    def straight_and_even(self) -> bool:
        """Whether a line describes the points well, any outliers and drift aside."""
        return not (self.curve or self.ring or self.clusters or self.spread or self.shape)

    @property
    def trailing(self) -> bool:
        """Whether both columns trail off and no even band results: far points are the rule."""
        return self.cloud.lopsided and bool(self.spread or self.shape)


def rulers_of(x: Column, y: Column) -> tuple[Ruler, Ruler]:
    """Return the scales on which two columns are read."""
    sample = sample_places(len(x.values))
    return Ruler.of(x, sample), Ruler.of(y, sample)


def read(x: Column, y: Column) -> Reading:
    """Read the scatter plot of two complete columns that vary."""
    across, up = rulers_of(x, y)
    xs, ys = across.measure(x), up.measure(y)
    cloud = Cloud.of(xs, ys, sample_places(len(xs)))
    if len(xs) < FEWEST_ROWS:
        return Reading(cloud)
    if x.kind == "ordinal" or y.kind == "ordinal":
        return _read_order(cloud)
    coded = _union(outliers.find_coded(xs), outliers.find_coded(ys))
    decisive = outliers.NONE if len(coded) else outliers.find_decisive(xs, ys, cloud.places)
    if len(cloud.y.levels) == 2 and not cloud.y.binary and not len(decisive):
        decisive = outliers.find_decisive(ys, xs, cloud.places)
    aside = _union(coded, decisive)
    rest = Cloud.of(xs, ys, cloud.places[cloud.without(aside)]) if len(aside) else cloud
    if rest.flat or len(rest) < FEWEST_ROWS - 1:
        return Reading(rest, aside)
    reading = _read_measurements(xs, ys, rest, dates=x.kind == "date")
    # A remote x is at home on a curve, or among values that trail off.
    aside = coded if reading.curve or reading.trailing else aside
    return replace(reading, outliers=_union(aside, reading.outliers))


def _union(*rows: Places) -> Places:
    return np.unique(np.concatenate(rows)) if any(map(len, rows)) else outliers.NONE


def _read_order(cloud: Cloud) -> Reading:
    """Steps of no known size can show a turn, but no other bend and no distance."""
    if cloud.flat:
        return Reading(cloud)
    trend = find_trend(Cloud(Variable(cloud.x.ranks), Variable(cloud.y.ranks), cloud.places))
    return Reading(cloud, curve=trend if trend.curved and not is_monotonic(trend) else None)


def _read_measurements(x: Floats, y: Floats, cloud: Cloud, *, dates: bool) -> Reading:
    if cloud.y.binary:
        return _read_order(cloud)
    if is_ring(cloud):
        return Reading(cloud, ring=True)
    clusters = find_clusters(cloud)
    drift = find_drift(cloud, timed=is_clock(x, dates=dates), dates=dates)
    # Clumps stored one after another look like a drift, and a drift leaves clumps.
    if clusters and drift and drift.wanders and remembers(clusters.x, clusters.y):
        clusters = None
    if clusters:
        return Reading(cloud, clusters=clusters)
    if drift and drift.wanders:
        return _read_series(x, y, cloud, drift)
    return replace(_read_scatter(x, y, cloud), drift=drift)


def _read_series(x: Floats, y: Floats, cloud: Cloud, drift: Drift) -> Reading:
    form = form_beneath(cloud, drift)
    trend = find_trend(cloud) if form == "curved" else resistant_trend(cloud)
    wild = outliers.find_outliers(x, y, trend, None, rough=True)
    return Reading(cloud, wild, trend if trend.curved else None, drift=drift, sloped=form != "none")


def _read_scatter(x: Floats, y: Floats, cloud: Cloud) -> Reading:
    trend = find_trend(cloud)
    reading = _read_about(x, y, trend)
    # Uneven scatter can pass its widest points off as suspects, and a bend appear without them.
    kept = cloud.without(reading.outliers)
    if trend.curved and reading.spread and not bends_when_weighted(trend, kept, reading.spread):
        reading = _read_about(x, y, resistant_trend(cloud))
    if reading.trailing and not outliers.towers(x, y, reading.outliers):
        return replace(reading, outliers=outliers.NONE)
    return reading


def _read_about(x: Floats, y: Floats, trend: Trend) -> Reading:
    cloud, curve = trend.cloud, trend if trend.curved else None
    if trend.exact or (curve and lags_behind(curve)):
        return Reading(cloud, outliers.find_outliers(x, y, trend, None, rough=True), curve)
    spread, piled = find_spread(trend), cloud.y.pile is not None
    apart = outliers.find_outliers(x, y, trend, spread, rough=piled)
    if curve or (spread and not piled):
        return Reading(cloud, apart, curve, spread=spread)
    kept = cloud.without(apart)
    shape = find_shape(Trend.through(cloud, 2, kept).fit.residuals[kept], of=cloud.y)
    return Reading(cloud, apart, spread=None if shape else spread, shape=shape)
