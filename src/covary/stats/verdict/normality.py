"""Is the scatter about the trend roughly normal?"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from covary.inputs.column import Floats
from covary.stats.verdict.cloud import Variable, centred, correlation, variance

# Below this many points the test has next to no power.
FEWEST_ROWS = 12
# To raise a finding, and to doubt that the farthest points are outliers.
ALPHA, LENIENT_ALPHA = 0.005, 0.02
# Milder shapes, such as Student's t on 10 df, leave r's test and interval about right.
LEAST_SKEW, LEAST_KURTOSIS = 0.9, 1.5
# A sample's kurtosis is erratic, so it must pass that by this many standard errors.
KURTOSIS_ERRORS = 1.5
# A few values are never normal. They matter only when most rows sit at one end.
LEAST_DISCRETE_SKEW = 1.5
# With this share of y at its floor or ceiling, the rows are of two kinds, whatever the moments.
LEAST_PILE = 1 / 3


class Shape(NamedTuple):
    """The skewness and excess kurtosis of some residuals."""

    skew: float
    kurtosis: float

    @property
    def skewed(self) -> bool:
        """Whether one long tail is the trouble, and not two."""
        return abs(self.skew) >= LEAST_SKEW and self.kurtosis < 4 * self.skew**2


def find_shape(
    residuals: Floats, *, lenient: bool = False, of: Variable | None = None
) -> Shape | None:
    """Return the shape of the residuals (`of` this y), if it is far from normal."""
    if len(residuals) < FEWEST_ROWS or not (sd := math.sqrt(variance(residuals))):
        return None
    z = centred(residuals) / sd
    squares = z * z
    shape = Shape(float(squares @ z) / len(z), float(squares @ squares) / len(z) - 3)
    allowance = 0 if lenient else KURTOSIS_ERRORS * math.sqrt(24 / len(z))
    large = abs(shape.skew) >= LEAST_SKEW or shape.kurtosis >= LEAST_KURTOSIS + allowance
    if of and of.discrete:
        large = abs(shape.skew) >= LEAST_DISCRETE_SKEW
    elif of and of.pile is not None:
        large |= bool(of.pile.mean() >= LEAST_PILE)
    return shape if large and shapiro_francia(z) < (LENIENT_ALPHA if lenient else ALPHA) else None


def shapiro_francia(values: Floats) -> float:
    """Return the p-value of the normal plot's straightness, by Royston's (1993) formula."""
    n = len(values)
    expected = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    misfit = max(1 - correlation(np.sort(values), expected) ** 2, 1e-300)
    u, v = math.log(n), math.log(math.log(n))
    mean, sd = -1.2725 + 1.0521 * (v - u), 1.0308 - 0.26758 * (v + 2 / u)
    return float(special.ndtr((mean - math.log(misfit)) / sd))
