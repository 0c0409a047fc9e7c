"""Fit y = a·exp(c·x) by least squares on y itself. With ln x for x, it is the power curve."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from covary.errors import DataError, Option
from covary.inputs.column import Column, Floats
from covary.kernels.products import inner
from covary.kernels.sums import Sums
from covary.kernels.threads import in_threads
from covary.stats.exact import logarithm
from covary.stats.fitting.least_squares import Solution, solve
from covary.stats.fitting.points import Points
from covary.stats.recipe import column_sums
from covary.stats.roots import root_outward

# Rates are per width of x. Past this one the square of the curve leaves the floats.
_STEEPEST_RATE = 300.0
_TRIAL_RATES = np.sinh(np.linspace(-5.5, 5.5, 45))
_TRIAL_ROWS = 2_000
_BLOCK_ROWS = 1 << 15


def solve_exponential(points: Points, sums: Sums) -> Solution:
    """Return ln of the curve, with the covariance that its Jacobian gives.

    For a given rate the best a has a closed form, so only the rate is searched for
    (variable projection: Golub and Pereyra 1973).
    """
    size = max(abs(sums.y.low), abs(sums.y.high)) or Fraction(1)
    t = points.x.relative(sums.x.low + sums.x.width / 2, sums.x.width)
    y = points.y.relative(Fraction(0), size)
    heaviest = 1.0 if points.weights is None else float(points.weights.max())
    w = np.ones(len(y)) if points.weights is None else points.weights / heaviest

    rows = _Rows(t, y, w)
    rate = 0.0 if sums.y.constant else rows.best_rate()
    if rate is None or (a := rows.factor(rate)) <= 0:
        raise DataError(
            f"The fit does not converge: no curve above zero comes closest to {points.y.name!r}. "
            "Try another model, such as ",
            Option("model", "quadratic"),
            ".",
        )
    curve = a * np.exp(rate * t)
    # In terms of ln of the curve, each row weighs as the square of its fitted value.
    logs = Column(points.y.name, rate * t, origin=logarithm(Fraction(a) * size))
    unit = size**2 * Fraction(heaviest)
    line = column_sums(points.x, logs, np.maximum(w * curve**2, 1e-300), wide=True)
    df = sums.n - 2
    ss_residual = Fraction(inner(w, (y - curve) ** 2)) * unit if df else Fraction(0)
    return replace(
        solve(line.reweighted(unit)),
        ss_residual=ss_residual,
        ss_total=sums.syy,
        variance=ss_residual / df if df else None,
    )


class _Rows:
    """Rows with t from -1/2 to 1/2 and y at most 1 in size, fitted by a·exp(rate·t)."""

    def __init__(self, t: Floats, y: Floats, w: Floats) -> None:
        self.t, self.y, self.w = t, y, w
        self._known: dict[float, list[float]] = {}

    def best_rate(self) -> float | None:
        """Climb from a first guess to where the squared error is least."""
        start, step = self._first_guess()
        steepest = math.copysign(_STEEPEST_RATE, self._gradient(start))
        rate = (
            root_outward(self._gradient, start, step, steepest) if self._gradient(start) else start
        )
        if rate is None:
            return None
        # If a curve that rests on one end does as well, rounding made a limit look like a peak.
        limit = math.copysign(_STEEPEST_RATE, rate)
        return (
            rate if abs(rate) < 1 or self._misfit(rate) < self._misfit(limit) * (1 - 1e-9) else None
        )

    def _first_guess(self) -> tuple[float, float]:
        """Return a rate that suits a sample of the rows, and about how far off it may be."""
        stride = len(self.t) // _TRIAL_ROWS + 1
        t, y, w = (np.ascontiguousarray(values[::stride]) for values in (self.t, self.y, self.w))
        if stride > 10 and (rate := _Rows(t, y, w).best_rate()) is not None:
            return rate, 0.02
        trials = np.exp(np.outer(_TRIAL_RATES, t))
        sizes = np.sqrt(np.einsum("ij,ij,j->i", trials, trials, w))
        return float(_TRIAL_RATES[(np.einsum("ij,j", trials, w * y) / sizes).argmax()]), 0.25

    def factor(self, rate: float) -> float:
        """Return the best a for a rate."""
        with_y, _, squares, _ = self._sums(rate)
        return with_y / squares

    def _gradient(self, rate: float) -> float:
        """Return the slope, by rate, of the root of the explained sum of squares."""
        with_y, with_y_by_t, squares, squares_by_t = self._sums(rate)
        return (with_y_by_t - with_y * (squares_by_t / squares)) / math.sqrt(squares)

    def _misfit(self, rate: float) -> float:
        return inner(self.w, (self.y - self.factor(rate) * np.exp(rate * self.t)) ** 2)

    def _sums(self, rate: float) -> list[float]:
        """Return Σ w·e·y and Σ w·e², each also times t, for e = exp(rate·t)."""

        def block_sums(start: int) -> list[float]:
            t, y, w = (values[start : start + _BLOCK_ROWS] for values in (self.t, self.y, self.w))
            curve = np.exp(rate * t)
            weighted = w * curve
            with_y, squares = weighted * y, np.multiply(weighted, curve, out=curve)
            return [with_y.sum(), inner(with_y, t), squares.sum(), inner(squares, t)]

        if rate not in self._known:
            starts = range(0, len(self.t), _BLOCK_ROWS)
            blocks = in_threads(block_sums, starts, worthwhile=len(starts) > 8)
            self._known[rate] = [math.fsum(parts) for parts in zip(*blocks, strict=True)]
        return self._known[rate]
