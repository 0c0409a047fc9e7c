"""Least squares on natural cubic splines: with two knots a line, with more a smooth curve."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covary.inputs.column import Floats
from covary.stats.distributions import f_pvalue
from covary.stats.verdict.cloud import Cloud, Mask, Places, distinct, quantiles_of, variance

# Scatter below this share of y's spread is the rounding of the arithmetic.
LEAST_SCATTER = 1e-7
# Directions of a design this much weaker than its strongest hold only rounding.
_RANK_TOLERANCE = 1e-12


class Spline:
    """The curves through any heights at fixed knots, straight beyond the outer two."""

    def __init__(self, levels: Floats, size: int) -> None:
        """Spread `size` knots evenly among the sorted, distinct values of x."""
        self.size = size
        self.knots = np.array(quantiles_of(levels, *(k / (size - 1) for k in range(size))))
        self._widths = self.knots[1:] - self.knots[:-1]

    @cached_property
    def bending(self) -> Floats:
        """The map from heights to second derivatives (Green and Silverman 1994, §2.1)."""
        h, inner, unit = self._widths, self.size - 2, np.eye(self.size)
        slopes = (unit[1:] - unit[:-1]) / h[:, None]
        bands = np.zeros((inner, inner))
        bands.flat[:: inner + 1] = (h[:-1] + h[1:]) / 3
        bands.flat[1 :: inner + 1] = bands.flat[inner :: inner + 1] = h[1:-1] / 6
        bending = np.zeros((self.size, self.size))
        bending[1:-1] = np.linalg.solve(bands, slopes[1:] - slopes[:-1])
        return bending

    def at(self, x: Floats, heights: Floats) -> Floats:
        """Return at each x the curve with these heights."""
        if self.size == 2:
            slope = (heights[1] - heights[0]) / self._widths[0]
            return np.asarray(heights[0] + (x - self.knots[0]) * slope)
        knots, shares, sags = self._weights(x)
        bends = self.bending @ heights
        return np.asarray((shares * heights[knots] + sags * bends[knots]).sum(axis=0))

    def design(self, x: Floats) -> Floats:
        """Return the design matrix, whose coefficients are the heights at the knots."""
        if self.size == 2:
            along = (x - self.knots[0]) / self._widths[0]
            return np.array([1 - along, along]).T
        knots, shares, sags = self._weights(x)
        cells, of_bends = knots * len(x) + np.arange(len(x)), np.zeros((self.size, len(x)))
        of_bends.ravel()[cells] = sags
        columns = self.bending.T @ of_bends
        columns.ravel()[cells] += shares
        return columns.T

    def _weights(self, x: Floats) -> tuple[Places, Floats, Floats]:
        """Return the knots on both sides of each x, and the weights of their heights and bends."""
        piece = self.knots[1:-1].searchsorted(x)
        width = self._widths[piece]
        along = (x - self.knots[piece]) / width
        shares = np.array([1 - along, along])
        inside = np.minimum(np.maximum(shares, 0), 1)
        sags = (inside * inside * inside - shares) * (width * width / 6)
        return np.array([piece, piece + 1]), shares, sags


class Regression:
    """Least squares over the kept rows of a design, with what it says of every row."""

    def __init__(self, design: Floats, y: Floats, kept: Mask | None = None) -> None:
        self.design, self.y = design, y
        self.kept = np.ones(len(y), dtype=bool) if kept is None else kept
        self.n = int(np.count_nonzero(self.kept))
        used = design.T if self.n == len(y) else design.T * self.kept
        self.root = _inverse_root(used @ design)
        self.coefficients: Floats = self.root @ (used @ y @ self.root)
        self.residuals: Floats = y - design @ self.coefficients
        self.size: int = self.root.shape[1]
        self.df = self.n - self.size
        misses = self.residuals[self.kept]
        self.rss = max(float(misses @ misses), self.n * LEAST_SCATTER**2)
        self.variance = self.rss / max(self.df, 1)

    @cached_property
    def leverage(self) -> Floats:
        """The variance of each row's fitted value, over that of the noise."""
        return self.leverage_of(self.design)

    def pvalue_against(self, simpler: "Regression") -> float:
        """Return the p-value of the F-test that this fit is no better than one nested in it."""
        terms = max(self.size - simpler.size, 1)
        return f_pvalue(max(0, simpler.rss - self.rss) / terms / self.variance, terms, self.df)

    def leverage_of(self, design: Floats) -> Floats:
        """Return the leverage of other rows."""
        basis = self.root.T @ design.T
        leverage: Floats = (basis * basis).sum(axis=0)
        return leverage


def _inverse_root(gram: Floats) -> Floats:
    """Return R such that R·Rᵀ inverts a Gram matrix, in the directions that it truly has."""
    if len(gram) == 2:  # Most fits are lines, whose directions are the diagonals.
        (first, cross), (_, second) = gram.tolist()
        a, b = math.sqrt(first), math.sqrt(second)
        if a * b and 1 - abs(cosine := cross / (a * b)) > 2 * _RANK_TOLERANCE:
            along, across = (2 + 2 * cosine) ** -0.5, (2 - 2 * cosine) ** -0.5
            return np.array([[along / a, across / a], [along / b, -across / b]])
    sizes = np.sqrt(gram.diagonal()) + 1e-150
    strengths, directions = np.linalg.eigh(gram / sizes / sizes[:, None])
    weak = strengths.searchsorted(_RANK_TOLERANCE * strengths[-1], "right")
    return np.asarray(directions[:, weak:] / np.sqrt(strengths[weak:]) / sizes[:, None])


@dataclass(frozen=True, eq=False)
class Trend:
    """A line or smooth curve through the kept points of a cloud."""

    cloud: Cloud
    spline: Spline
    fit: Regression

    @classmethod
    def through(cls, cloud: Cloud, size: int = 2, kept: Mask | None = None) -> "Trend":
        """Fit a spline with so many knots. If the kept x are all alike, it is level."""
        kept = None if kept is None or kept.all() else kept
        if (key := (size, None if kept is None else kept.tobytes())) not in cloud.fits:
            x = cloud.x.values
            levels = cloud.x.levels if kept is None else distinct(np.sort(x[kept]))
            spline = Spline(levels if len(levels) > 1 else cloud.x.levels, size)
            cloud.fits[key] = spline, Regression(spline.design(x), cloud.y.values, kept)
        return cls(cloud, *cloud.fits[key])

    def refitted(self, kept: Mask) -> "Trend":
        """Return the same kind of trend through other points."""
        return Trend(self.cloud, self.spline, Regression(self.fit.design, self.fit.y, kept))

    def at(self, x: Floats) -> Floats:
        """Return the height of the trend."""
        return self.spline.at(x, self.fit.coefficients)

    @property
    def curved(self) -> bool:
        """Whether this is more than a line."""
        return self.spline.size > 2

    @property
    def exact(self) -> bool:
        """Whether the kept points lie on the trend, but for rounding."""
        return self.fit.variance < (10 * LEAST_SCATTER) ** 2

    @property
    def sd(self) -> float:
        """The scatter about the trend. Rounded values cannot show less than half a step."""
        return max(math.sqrt(self.fit.variance), self.cloud.y.step / 2)

    @cached_property
    def r_squared(self) -> float:
        """The share of the kept points' variation that the trend accounts for."""
        total = variance(self.fit.y[self.fit.kept]) * self.fit.n
        return max(0.0, 1 - self.fit.rss / total) if total else 0.0

    @property
    def cost(self) -> float:
        """Schwarz's criterion, with each point set aside charged as two terms and a bit."""
        n, fit = len(self.cloud), self.fit
        aside = (n - fit.n) * (2 * math.log(n) + 2)
        return n * math.log(fit.rss) + fit.size * math.log(n) + aside
