"""Is the scatter about the trend as wide in one place as in another?"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from covary.inputs.column import Floats
from covary.stats.correlation.critical import critical_r
from covary.stats.verdict.cloud import correlation
from covary.stats.verdict.normality import find_shape
from covary.stats.verdict.trend import Regression, Trend

# Below this many points a funnel cannot be told from chance.
FEWEST_ROWS = 12
# False-alarm rates for a funnel, and for the rarer bow tie or bulge.
FUNNEL_ALPHA, BOW_TIE_ALPHA = 0.01, 0.002
# Skewed noise tilts the line and the sizes of its residuals together, so those rates are cut.
SKEWED_CAUTION = 10
# Below this ratio of SDs the usual intervals stay near their level. Rounding alone
# makes a discrete y look uneven, so it must show more.
LEAST_RATIO, LEAST_DISCRETE_RATIO = 1.6, 2.0
# Residuals count up to this many SDs, so that one outlier cannot pass for a funnel.
CAP = 3.0


class Spread(NamedTuple):
    """The SD about the trend at each x, in order of x."""

    x: Floats
    sd: Floats
    ratio: float  # Of the widest to the narrowest, between the 10th and 90th percentiles of x.
    funnel: bool  # Whether it widens towards one end, and not towards both or the middle.

    def at(self, x: Floats) -> Floats:
        """Return the SD at other values of x."""
        # The SD is smooth in the normal score of x, so a few dozen places along that will do.
        shares = special.ndtr(np.linspace(-4, 4, 33))
        places = np.unique((shares * len(self.x)).astype(np.intp))
        return np.asarray(np.interp(x, self.x[places], self.sd[places]))


def find_spread(trend: Trend) -> Spread | None:
    """Return how the scatter varies, if it varies enough to matter."""
    cloud, fit = trend.cloud, trend.fit
    if fit.n < FEWEST_ROWS or len(cloud.y.levels) <= 2:
        return None
    shrinkage = np.where(fit.kept, 1 - fit.leverage, 1 + fit.leverage).clip(1e-6)
    sizes = np.abs(fit.residuals) / np.sqrt(shrinkage) / trend.sd
    capped, along = sizes.clip(max=CAP), cloud.x.ranks - 0.5
    least = LEAST_DISCRETE_RATIO if cloud.y.discrete else LEAST_RATIO
    patterns = [(along, FUNNEL_ALPHA), (np.abs(along), BOW_TIE_ALPHA)]
    for place, rate in sorted(patterns, key=lambda pattern: -abs(correlation(pattern[0], capped))):
        if not _related(place, capped, rate):
            continue
        shape = find_shape(fit.residuals[fit.kept])
        alpha = rate / SKEWED_CAUTION if shape and shape.skewed else rate
        if (
            _related(place, capped, alpha)
            and _related(place[fit.kept], capped[fit.kept], 2 * alpha)
            and _ratio(place, capped) >= least
        ):
            return _modelled(trend, sizes, funnel=place is along)
    return None


def _related(place: Floats, sizes: Floats, alpha: float) -> bool:
    return abs(correlation(place, sizes)) > critical_r(len(sizes), alpha=alpha)


def _ratio(place: Floats, sizes: Floats) -> float:
    slope = correlation(place, sizes) * sizes.std() / place.std()
    narrow, wide = sorted(sizes.mean() + slope * (np.quantile(place, [0.1, 0.9]) - place.mean()))
    return float(wide / narrow) if narrow > 0 else math.inf


def _modelled(trend: Trend, sizes: Floats, *, funnel: bool) -> Spread:
    """Fit ln SD to the normal score of x, by the scoring steps of a gamma regression."""
    x = trend.cloud.x
    design = np.vander(special.ndtri(x.ranks), 2 if funnel and len(sizes) < 50 else 3)
    logs = np.zeros(len(sizes))
    for _ in range(8):
        working = logs + (sizes / np.exp(logs) * math.sqrt(math.pi / 2)).clip(max=CAP + 1) - 1
        logs = working - Regression(design, working).residuals
    order = np.argsort(x.values)
    sd = np.maximum(trend.sd * np.exp(logs[order]), trend.cloud.y.step / 2)
    central = sd[len(sd) // 10 : len(sd) - len(sd) // 10]
    return Spread(x.values[order], sd, float(central.max() / central.min()), funnel)
