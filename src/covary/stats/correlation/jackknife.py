"""An interval for Pearson's r that holds under unequal spread and heavy tails."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covary.inputs.column import Floats
from covary.kernels.products import inner
from covary.stats.correlation.pearson import Correlation
from covary.stats.distributions import Test, critical_t


@dataclass(frozen=True, repr=False, eq=False)
class RobustCorrelation(Correlation):
    """Pearson's r, with the larger of Fisher's and the jackknife's standard errors of z."""

    errors = "robust"

    def _test_against_zero(self) -> Test:
        return self._z_test()

    def _z_test(self, name: str = "jackknife t") -> Test:
        return super()._z_test(name)

    def _z_df(self) -> int:
        return self.free_rows - 2

    def _z_error(self) -> float | None:
        fisher = super()._z_error()
        if fisher is None or not self.coefficient.unexplained:
            return fisher
        return max(fisher, self._jackknife_error) if math.isfinite(self._jackknife_error) else None

    def _critical_value(self) -> float | None:
        error = self._z_error()
        return error and math.tanh(error * critical_t(self.alpha, self._z_df(), self.alternative))

    @cached_property
    def _jackknife_error(self) -> float:
        x, y = self.pair.rows().columns[:2]
        sums = self.sums
        return jackknife_error(
            x.relative(sums.mean_x, sums.x.width), y.relative(sums.mean_y, sums.y.width)
        )


def jackknife_error(x: Floats, y: Floats) -> float:
    """Return the jackknife's standard error of atanh r for centred columns: NaN if it has none.

    Leaving a row out takes n/(n - 1) times its product from each centred sum. sinh z is
    slope·√(Sxx/SSres), which unlike r loses no digits near ±1.
    """
    n, sxx = len(x), inner(x, x)
    slope = inner(x, y) / sxx
    residuals = y - slope * x
    with np.errstate(divide="ignore", invalid="ignore"):
        xx = sxx - n / (n - 1) * x * x
        tilt = -n / (n - 1) * x * residuals / xx
        left = inner(residuals, residuals) - n / (n - 1) * residuals**2 - tilt**2 * xx
        z = np.arcsinh((slope + tilt) * np.sqrt(xx / left))
        return math.sqrt((n - 1) * z.var()) if xx.min() > 1e-12 * sxx else math.nan
