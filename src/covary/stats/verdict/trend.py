"""Least squares on natural cubic splines: with two knots a line, with more a smooth curve."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covary.inputs.column import Floats
from covary.stats.distributions import f_pvalue
from covary.stats.verdict.cloud import Cloud, Mask

# Scatter below this share of y's spread is the rounding of the arithmetic.
LEAST_SCATTER = 1e-7
# Directions of a design this much weaker than its strongest hold only rounding.
_RANK_TOLERANCE = 1e-12


class Spline:
    """The curves through any heights at fixed knots, straight beyond the outer two."""

    def __init__(self, x: Floats, size: int) -> None:
        """Spread `size` knots evenly among the distinct values of x."""
        levels = np.unique(x)
        self.knots = np.interp(np.linspace(0, len(levels) - 1, size), range(len(levels)), levels)
        self.size, self._widths = size, np.diff(self.knots)
        # Second derivatives at the knots, from the heights (Green and Silverman 1994, §2.1).
        h = self._widths
        slopes = np.diff(np.eye(size), axis=0) / h[:, None]
        self.bending = np.zeros((size, size))
        if size > 2:
            bands = np.diag((h[:-1] + h[1:]) / 3) + np.diag(h[1:-1] / 6, 1)
            bands += np.diag(h[1:-1] / 6, -1)
            self.bending[1:-1] = np.linalg.solve(bands, np.diff(slopes, axis=0))

    def at(self, x: Floats, heights: Floats) -> Floats:
        """Return at each x the curve with these heights, or a row of curves for a matrix."""
        if self.size == 2:
            along = (x - self.knots[0]) / self._widths[0]
            return np.asarray(heights[0] + np.multiply.outer(along, heights[1] - heights[0]))
        piece = np.searchsorted(self.knots[1:-1], x)
        shape = (-1,) + (1,) * (heights.ndim - 1)
        width = self._widths[piece].reshape(shape)
        along = (x - self.knots[piece]).reshape(shape) / width
        bends = self.bending @ heights
        total = np.zeros(())
        for share, knot in ((1 - along, piece), (along, piece + 1)):
            inside = share.clip(0, 1)
            sag = (inside * inside * inside - share) * width * width / 6
            total = total + share * heights[knot] + sag * bends[knot]
        return total

    def design(self, x: Floats) -> Floats:
        """Return the design matrix, whose coefficients are the heights at the knots."""
        return self.at(x, np.eye(self.size))


class Regression:
    """Least squares over the kept rows of a design, with what it says of every row."""

    def __init__(self, design: Floats, y: Floats, kept: Mask | None = None) -> None:
        self.design, self.y = design, y
        self.kept = np.ones(len(y), dtype=bool) if kept is None else kept
        used = design[self.kept]
        gram = used.T @ used
        sizes = np.sqrt(gram.diagonal()) + 1e-150
        strengths, directions = np.linalg.eigh(gram / sizes / sizes[:, None])
        real = strengths > _RANK_TOLERANCE * strengths[-1]
        # root·rootᵀ is the inverse of the Gram matrix.
        self.root = directions[:, real] / np.sqrt(strengths[real]) / sizes[:, None]
        self.coefficients: Floats = self.root @ (self.root.T @ (y[self.kept] @ used))
        self.residuals: Floats = y - design @ self.coefficients
        self.n, self.size = len(used), int(real.sum())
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
        basis = design @ self.root
        leverage: Floats = np.einsum("ij,ij->i", basis, basis)
        return leverage


@dataclass(frozen=True, eq=False)
class Trend:
    """A line or smooth curve through the kept points of a cloud."""

    cloud: Cloud
    spline: Spline
    fit: Regression

    @classmethod
    def through(cls, cloud: Cloud, size: int = 2, kept: Mask | None = None) -> "Trend":
        """Fit a spline with so many knots. If the kept x are all alike, it is level."""
        x = cloud.x.values
        spline = Spline(x if kept is None or not np.ptp(x[kept]) else x[kept], size)
        return cls(cloud, spline, Regression(spline.design(x), cloud.y.values, kept))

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

    @property
    def r_squared(self) -> float:
        """The share of the kept points' variation that the trend accounts for."""
        total = float(self.fit.y[self.fit.kept].var()) * self.fit.n
        return max(0.0, 1 - self.fit.rss / total) if total else 0.0

    @property
    def cost(self) -> float:
        """Schwarz's criterion, with each point set aside charged as two terms and a bit."""
        n, fit = len(self.cloud), self.fit
        aside = (n - fit.n) * (2 * math.log(n) + 2)
        return n * math.log(fit.rss) + fit.size * math.log(n) + aside
