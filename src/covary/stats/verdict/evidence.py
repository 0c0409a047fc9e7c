"""The figures that go with a reading, each worked out only if a sentence needs it."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from covary.display.charts import Curve
from covary.errors import DataError
from covary.inputs.column import Batch, Column
from covary.stats.correlation import Correlation, correlation_of, critical_r
from covary.stats.exact import square_root
from covary.stats.fitting import Fit, comparison_of
from covary.stats.groups import candidate_columns
from covary.stats.pair import Pair
from covary.stats.verdict.cloud import Ruler, sample_places
from covary.stats.verdict.curve import LEAST_GAIN, given_back, is_monotonic
from covary.stats.verdict.logs import Logs, find_logs
from covary.stats.verdict.part import pair_of
from covary.stats.verdict.reading import Reading, rulers_of
from covary.stats.verdict.trend import Trend

Form = Literal["linear", "curved", "none"]

ALPHA = 0.05
# Below this size a correlation is trivial, however significant.
LEAST_R = 0.1
# From this size on a correlation is moderate.
MODERATE = 0.4
# A family describes a curve if it takes up this share of what a line misses and a spline finds.
# A cubic or quartic must take up more, since one that falls short swings wildly.
ADEQUATE_SHARE, SUPPLE_SHARE = 0.5, 0.8
# A column names the clusters if it leaves this share of a blind guess's mistakes, with no more
# than so many groups to spare.
MOST_MISSED, SPARE_LEVELS = 0.25, 2
# Families are ranked on a sample above this many rows, since some are fitted by iteration.
COMPARED_ROWS = 20_000
_CURVE_POINTS = 200


class Explained(NamedTuple):
    """R² in y itself: of a line, of the preferred family and of a smooth curve."""

    line: float
    family: float
    smooth: float


@dataclass(frozen=True, eq=False)
class Evidence:
    """A pair, its complete rows, how they read, and the coefficients of them all."""

    pair: Pair
    rows: Batch
    reading: Reading
    pearson: Correlation
    spearman: Correlation

    @property
    def ordinal(self) -> bool:
        """Whether either column holds ordered categories."""
        return "ordinal" in (self.pair.x.kind, self.pair.y.kind)

    @cached_property
    def rulers(self) -> tuple[Ruler, Ruler]:
        """The scales that lead from the reading back to the columns."""
        return rulers_of(*self.rows.columns[:2])

    @cached_property
    def bulk(self) -> tuple[Column, Column]:
        """The two columns without any outliers."""
        keep = np.ones(self.pearson.n, dtype=bool)
        keep[self.reading.outliers] = False
        x, y = self.rows.take(keep).columns[:2]
        return x, y

    @cached_property
    def without_outliers(self) -> Correlation | None:
        """Pearson's r of the bulk, or None if one of its columns is constant."""
        if not len(self.reading.outliers):
            return self.pearson
        with suppress(DataError):
            return correlation_of(pair_of(*self.bulk))
        return None

    @cached_property
    def robust(self) -> Correlation:
        """Pearson's r of the bulk, with an interval that needs no even, normal scatter."""
        return correlation_of((self.without_outliers or self.pearson).pair, errors="robust")

    @cached_property
    def logs(self) -> Logs | None:
        """The logarithms that would simplify the picture."""
        return find_logs(self.pair, *self.bulk)

    @cached_property
    def cluster_column(self) -> str | None:
        """Another column of the table whose groups tell the clusters apart."""
        clusters, places = self.reading.clusters, self.reading.cloud.places
        assert clusters is not None
        # Guessing the largest cluster for every row is wrong this often.
        blind = len(places) - np.bincount(clusters.labels).max()
        found = []
        for column in candidate_columns(self.pair, self.rows):
            levels, codes = np.unique(column.values[places], return_inverse=True)
            counts = np.zeros((len(levels), clusters.total))
            np.add.at(counts, (codes, clusters.labels), 1)
            wrong = len(places) - counts.max(axis=1).sum()
            if wrong <= MOST_MISSED * blind and len(levels) <= clusters.total + SPARE_LEVELS:
                found.append((wrong, len(levels), column.name))
        return min(found)[2] if found else None

    @cached_property
    def monotonic(self) -> bool:
        """Whether the points follow a curve that keeps to one direction."""
        return self.reading.curve is not None and is_monotonic(self.reading.curve)

    @cached_property
    def family(self) -> Fit | None:
        """The curve that `compare` prefers for the bulk, if the points bend and it has one."""
        if self.reading.curve is None or self.ordinal or self.reading.cloud.y.binary:
            return None
        sample = sample_places(len(self.bulk[0].values), COMPARED_ROWS)
        with suppress(DataError):
            best = comparison_of(pair_of(*(column.take(sample) for column in self.bulk)))[0]
            return None if best.model == "line" else best
        return None

    @cached_property
    def smooth(self) -> Trend:
        """The smooth curve through all but the outliers, suspects that went unnamed included."""
        cloud, curve = self.reading.cloud, self.reading.curve
        assert curve is not None
        if self.ordinal or cloud.y.binary:  # It was fitted to ranks.
            return curve
        return Trend.through(cloud, curve.spline.size, cloud.without(self.reading.outliers))

    @cached_property
    def smooth_curve(self) -> Curve:
        """The smooth curve in the columns' own units."""
        (across, up), (first, *_, last) = self.rulers, self.smooth.spline.knots
        x = np.linspace(first, last, _CURVE_POINTS)[:: 1 if across.spread > 0 else -1]
        return Curve(across.restore(x), up.restore(self.smooth.at(x)), name="Smooth curve")

    @cached_property
    def explained(self) -> Explained:
        """How much of the bulk's variation in y each description of a curve accounts for."""
        curve = self.smooth
        line, family = Trend.through(curve.cloud, 2, curve.fit.kept).r_squared, -math.inf
        if best := self.family:
            line, family = correlation_of(best.pair).estimate ** 2, best.r_squared or 0.0
            if best.scale == "log":
                sd = square_root(best.pair.sums().syy / best.n) or math.inf
                with np.errstate(over="ignore"):
                    family = 1 - float(np.mean((best.residuals / sd) ** 2))
        return Explained(line, family, max(line, curve.r_squared))

    @cached_property
    def follows(self) -> bool:
        """Whether the preferred family takes up enough of the bend to stand for it."""
        line, family, smooth = self.explained
        if self.family is None or self.family.degree <= 2:
            return family - line >= ADEQUATE_SHARE * (smooth - line)
        x, y = self.smooth_curve[:2]
        # It may also swing between the data, in a turn that the smooth curve does not make.
        swing = given_back(self.family.curve(x).y) - given_back(y)
        steady = not self.monotonic or swing <= self.smooth.sd * abs(float(self.rulers[1].spread))
        return bool(steady and family - line >= SUPPLE_SHARE * (smooth - line))

    @property
    def slight(self) -> bool:
        """Whether the points bend, but so little that r still measures how closely they go."""
        cloud = self.reading.cloud
        if not self.monotonic or cloud.x.lopsided or cloud.y.lopsided:
            return False
        line, family, smooth = self.explained
        return max(family, smooth) - line < LEAST_GAIN * line

    @property
    def ranked(self) -> bool:
        """Whether Spearman's ρ is the coefficient to trust."""
        bent = self.monotonic and not self.slight
        return bool(self.ordinal or bent or self.reading.shape or self.reading.trailing)

    @cached_property
    def size(self) -> float:
        """The coefficient that measures the relation once any flaw is allowed for."""
        reading = self.reading
        if reading.clusters:
            across, up = self.rulers
            return reading.clusters.within * (1 if across.spread * up.spread > 0 else -1)
        if reading.curve:
            rho = self.spearman.estimate
            return math.copysign(max(abs(rho), math.sqrt(self.smooth.r_squared)), rho)
        if self.ranked:
            return self.spearman.estimate
        return self.without_outliers.estimate if self.without_outliers else 0.0

    @cached_property
    def significant(self) -> bool:
        """Whether `size` is more than chance would give."""
        reading = self.reading
        if reading.clusters:
            free = len(reading.cloud) - reading.clusters.total + 1
            return abs(self.size) > critical_r(free, alpha=ALPHA)
        if reading.sloped is not None:
            return reading.sloped
        tested = self.spearman if self.ranked else self.without_outliers
        if reading.spread and not self.ranked:
            # One far point can swamp the robust error of a relation that the ranks show plainly.
            return _rejects(self.robust) or (_rejects(tested) and _rejects(self.spearman))
        return _rejects(tested)

    @property
    def form(self) -> Form:
        """The form of the relation that remains once any flaw is allowed for."""
        if self.reading.curve or self.reading.ring:
            return "curved"
        return "linear" if self.significant and abs(self.size) >= LEAST_R else "none"

    @property
    def direction(self) -> str:
        """The way that y goes as x rises: "positive", "negative" or "none"."""
        turns = self.form == "curved" and not self.monotonic
        if self.form == "none" or (turns and abs(self.spearman.estimate) < MODERATE):
            return "none"
        return "positive" if self.size > 0 else "negative"


def _rejects(result: Correlation | None) -> bool:
    return result is not None and result.pvalue is not None and result.pvalue < ALPHA
