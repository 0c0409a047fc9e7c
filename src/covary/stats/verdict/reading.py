"""Run the checks in an order that gives one cause one finding."""

from dataclasses import dataclass, field, replace

import numpy as np

from covary.inputs.column import Column, Floats
from covary.stats.verdict import outliers
from covary.stats.verdict.cloud import Cloud, Places, Ruler, Variable, sample_places
from covary.stats.verdict.clusters import Clusters, find_clusters, is_ring
from covary.stats.verdict.curve import find_trend, is_monotonic
from covary.stats.verdict.normality import Shape, find_shape
from covary.stats.verdict.serial import Drift, find_drift, form_beneath, is_clock
from covary.stats.verdict.spread import Spread, find_spread
from covary.stats.verdict.suspects import resistant_trend
from covary.stats.verdict.trend import LEAST_SCATTER, Trend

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
    decisive = outliers.find_decisive(xs, ys)
    rest = Cloud.of(xs, ys, np.setdiff1d(cloud.places, decisive)) if len(decisive) else cloud
    if rest.flat:
        return Reading(rest, decisive)
    reading = _read_measurements(xs, ys, rest, timed=is_clock(xs, dates=x.kind == "date"))
    if len(decisive) and not reading.curve and decisive[0] not in reading.outliers:
        return replace(reading, outliers=np.append(decisive, reading.outliers))
    return reading


def _read_order(cloud: Cloud) -> Reading:
    """Steps of no known size can show a turn, but no other bend and no distance."""
    if cloud.flat:
        return Reading(cloud)
    trend = find_trend(Cloud(Variable(cloud.x.ranks), Variable(cloud.y.ranks), cloud.places))
    return Reading(cloud, curve=trend if trend.curved and not is_monotonic(trend) else None)


def _read_measurements(x: Floats, y: Floats, cloud: Cloud, *, timed: bool) -> Reading:
    if (
        len(cloud.y.levels) == 2
        and cloud.y.discrete
        and min(np.unique_counts(cloud.y.values)[1]) > 1
    ):
        return _read_order(cloud)
    if is_ring(cloud):
        return Reading(cloud, ring=True)
    clusters, drift = find_clusters(cloud), find_drift(cloud, timed=timed)
    if clusters and drift:
        # Clumps stored one after another look like a drift, and a drift leaves clumps.
        within = Cloud(Variable(clusters.x), Variable(clusters.y), cloud.places)
        if timed or (drift.wanders and (len(cloud) < 50 or find_drift(within, timed=False))):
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
    exact = trend.fit.variance < (10 * LEAST_SCATTER) ** 2
    spread = None if exact else find_spread(trend)
    apart = outliers.find_outliers(x, y, trend, spread, rough=cloud.y.pile is not None)
    if trend.curved:
        return Reading(cloud, apart, trend, spread=spread)
    if spread or exact or cloud.y.discrete:
        return Reading(cloud, apart, spread=spread)
    kept = ~np.isin(cloud.places, apart)
    return Reading(cloud, apart, shape=find_shape(trend.refitted(kept).fit.residuals[kept]))
