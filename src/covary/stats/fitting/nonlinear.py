"""Fit y = a·exp(c·x) by least squares on y itself. With ln x for x, it is the power curve."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from covary.errors import DataError, Option
from covary.inputs.column import Column, Floats
from covary.kernels.sums import Sums
from covary.stats.exact import logarithm
from covary.stats.fitting.least_squares import Solution, solve
from covary.stats.fitting.points import Points
from covary.stats.recipe import column_sums
from covary.stats.roots import root_outward

# Rates are per width of x. Past this one the square of the curve leaves the floats.
_STEEPEST_RATE = 300.0
_TRIAL_RATES = np.sinh(np.linspace(-5.5, 5.5, 45))
_TRIAL_ROWS = 2_000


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

    rate = 0.0 if sums.y.constant else _best_rate(t, y, w)
    curve = np.exp((rate or 0.0) * t)
    a = float((w * y) @ curve / ((w * curve) @ curve))
    if rate is None or a <= 0:
        raise DataError(
            f"The fit does not converge: no curve above zero comes closest to {points.y.name!r}. "
            "Try another model, such as ",
            Option("model", "quadratic"),
            ".",
        )
    curve *= a
    # In terms of ln of the curve, each row weighs as the square of its fitted value.
    logs = Column(points.y.name, rate * t, origin=logarithm(Fraction(a) * size))
    unit = size**2 * Fraction(heaviest)
    line = column_sums(points.x, logs, np.maximum(w * curve**2, 1e-300), wide=True)
    df = sums.n - 2
    ss_residual = Fraction(float(w @ (y - curve) ** 2)) * unit if df else Fraction(0)
    return replace(
        solve(line.reweighted(unit)),
        ss_residual=ss_residual,
        ss_total=sums.syy,
        variance=ss_residual / df if df else None,
    )


def _best_rate(t: Floats, y: Floats, w: Floats) -> float | None:
    """Climb from the best of some trial rates to where the explained sum of squares peaks."""
    some = slice(None, None, len(t) // _TRIAL_ROWS + 1)
    trials = np.exp(np.outer(_TRIAL_RATES, t[some]))
    start = float(_TRIAL_RATES[np.argmax(trials @ (w * y)[some] / np.sqrt(trials**2 @ w[some]))])
    weighted = w * y

    def gradient(rate: float) -> float:
        curve = np.exp(rate * t - abs(rate) / 2)
        squares = w * curve * curve
        curve *= weighted
        return float(curve @ (t - squares @ t / squares.sum()))

    uphill = gradient(start)
    rate = (
        root_outward(gradient, start, 0.1, math.copysign(_STEEPEST_RATE, uphill))
        if uphill
        else start
    )
    if rate is None:
        return None

    def misfit(rate: float) -> float:
        curve = np.exp(rate * t - abs(rate) / 2)
        return float(w @ (y - curve * (weighted @ curve / (w @ curve**2))) ** 2)

    # If a curve that rests on one end does as well, rounding has made a limit look like a peak.
    return rate if misfit(rate) < misfit(math.copysign(_STEEPEST_RATE, rate)) * (1 - 1e-9) else None
