"""Solve for a polynomial from power sums, exactly, in polynomials orthogonal over the data.

With such a basis the coefficients are independent, so nothing needs inverting and every
variance is a sum of squares (Forsythe 1957).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np

from covary.inputs.column import Column, Floats
from covary.inputs.source import SMALL_ROWS
from covary.kernels.sums import ROUNDING_BITS, Sums
from covary.stats.exact import fraction_root, square_root

Polynomial = Sequence[Fraction]  # Coefficients, constant first.

_ZERO, _ONE = Fraction(0), Fraction(1)
# A basis polynomial that keeps less than this share of its power's sum of squares leaves
# under 13 of the sums' 29 digits.
_LEAST_SHARE = 10**16
# Coefficients this much larger than the data cancel too far to evaluate in floats.
_LARGEST_FLOAT_COEFFICIENT = 1e5


class IllConditionedError(ArithmeticError):
    """x has too few distinct values, or is too uneven, for sums of this precision."""


@dataclass(frozen=True, eq=False)
class Solution:
    """y = Σ gainₖ·basisₖ(u), where u = x - sums.x.centre."""

    sums: Sums
    basis: Sequence[Polynomial]
    norms: Sequence[Fraction]  # Σ w·basisₖ(u)²
    gains: Sequence[Fraction]
    ss_residual: Fraction
    ss_total: Fraction
    df: int
    variance: Fraction | None  # Of an error of weight 1; None if no row is to spare.
    # The covariance of the gainₖ·√normₖ, over the variance. None stands for the identity.
    sandwich: Floats | None = None

    def about(self, centre: Fraction) -> list[Fraction]:
        """Return the coefficients in powers of x - centre."""
        return shifted(self._polynomial, centre - self.sums.x.centre)

    def variances_about(self, centre: Fraction) -> list[Fraction] | None:
        """Return the variance of each coefficient of `about`."""
        if self.variance is None:
            return None
        shift = centre - self.sums.x.centre
        moved = [shifted(q, shift) for q in self.basis]
        inverse_norms = [1 / norm for norm in self.norms]
        variances = []
        for power in range(len(self._polynomial)):
            loads = [q[power] if power < len(q) else _ZERO for q in moved]
            if self.sandwich is None:
                total = _dot(loads, loads, inverse_norms)
            else:
                scaled = np.array(
                    [a / fraction_root(norm) for a, norm in zip(loads, self.norms, strict=True)]
                )
                total = scaled @ np.frompyfunc(Fraction, 1, 1)(self.sandwich) @ scaled
            variances.append(self.variance * max(total, _ZERO))
        return variances

    def place(self, x: Column) -> Any:
        """Return t = u/(the width of x), the variable in which the curve is evaluated."""
        centre, width = self.sums.x.centre, self.sums.x.width
        delicate = max(map(abs, self.local_polynomial)) > _LARGEST_FLOAT_COEFFICIENT
        if delicate and len(x.values) <= SMALL_ROWS and np.isfinite(x.values).all():
            return np.array([(x.exact(value) - centre) / width for value in x.values.tolist()])
        return x.relative(centre, width)

    def height(self, t: Any) -> Any:
        """Return the curve at t, as (y - sums.y.centre)/y_unit."""
        return _evaluate(self._local[0], t)

    def orthonormal(self, t: Any) -> Floats:
        """Return the basis at t, scaled to a weighted mean square of 1, shaped (size, rows)."""
        return np.array([_evaluate(q, t) for q in self._local[1:]])

    def mean_error(self, t: Any) -> Any:
        """Return the standard error of `height`."""
        basis = self.orthonormal(t)
        spread = basis * (basis if self.sandwich is None else self.sandwich @ basis)
        return np.sqrt(np.maximum(spread.sum(axis=0), 0)) * self.error(self.sums.weight)

    def error(self, weight: Fraction) -> float:
        """Return the standard deviation of an error of this weight, in `y_unit`s."""
        return square_root((self.variance or 0) / weight / self.y_unit**2) or 0.0

    @cached_property
    def y_unit(self) -> Fraction:
        """The size of y: the unit of `height`, in which no square overflows."""
        return self.sums.y.width or abs(self.sums.y.centre) or _ONE

    @cached_property
    def local_polynomial(self) -> Floats:
        """The coefficients of `height` in t."""
        return np.array(self._local[0], dtype=np.float64)

    @cached_property
    def _polynomial(self) -> list[Fraction]:
        by_power = zip_longest(*self.basis, fillvalue=_ZERO)
        return [_dot(self.gains, values) for values in by_power]

    @cached_property
    def _local(self) -> list[list[Fraction]]:
        """The curve, then each basis polynomial, in t."""
        curve = [self._polynomial[0] - self.sums.y.centre, *self._polynomial[1:]]
        sizes = [self.y_unit, *(fraction_root(norm / self.sums.weight) for norm in self.norms)]
        width = self.sums.x.width
        return [
            [value * width**power / size for power, value in enumerate(q)]
            for q, size in zip([curve, *self.basis], sizes, strict=True)
        ]


def solve(sums: Sums, *, intercept: bool = True, exact: bool = False) -> Solution:
    """Return the least-squares polynomial of the sums' degree. `exact` sums carry no rounding."""
    degree, centre = len(sums.cross) - 1, sums.y.centre
    start = [_ONE] if intercept else [sums.x.centre, _ONE]  # 1, or x itself.
    basis: list[Polynomial]
    if intercept:
        basis = [start, [-sums.powers[1] / sums.weight, _ONE]]
        norms, gains = [sums.weight, sums.sxx], [sums.mean_y, sums.slope]
        ss_total = sums.syy
        ss_residual = ss_total - gains[1] * sums.sxy
    else:
        basis, norms, gains = [], [], []
        ss_residual = ss_total = sums.squares + centre * (2 * sums.cross[0] + centre * sums.weight)

    while len(basis) < degree + intercept:
        q = _next_in_basis(basis, norms, sums) if basis else start
        # q is orthogonal to all lower powers, so only its leading one counts against it.
        leading = [*[_ZERO] * len(basis), *start]
        norm = _inner(leading, q, sums.powers)
        if norm <= (0 if exact else sums.powers[2 * len(q) - 2] / _LEAST_SHARE):
            raise IllConditionedError
        projection = _dot(q, sums.cross) + (0 if intercept else centre * _dot(q, sums.powers))
        basis.append(q)
        norms.append(norm)
        gains.append(projection / norm)
        ss_residual -= projection * gains[-1]

    df = sums.n - len(basis)
    if not df or ss_residual * 2**ROUNDING_BITS <= sums.squares:
        ss_residual = _ZERO
    variance = ss_residual / df if df else None
    return Solution(sums, basis, norms, gains, ss_residual, ss_total, df, variance)


def shifted(polynomial: Polynomial, shift: Fraction) -> list[Fraction]:
    """Return the coefficients of p(u + shift), by repeated synthetic division."""
    result = list(polynomial)
    for done in range(len(result) - 1):
        for power in range(len(result) - 2, done - 1, -1):
            result[power] = _dot((result[power], shift), (_ONE, result[power + 1]))
    return result


def _next_in_basis(basis: list[Polynomial], norms: list[Fraction], sums: Sums) -> Polynomial:
    """Return u times the last polynomial, less its share of the last two."""
    raised = [_ZERO, *basis[-1]]
    q = list(raised)
    for earlier, norm in zip(basis[-2:], norms[-2:], strict=True):
        share = _inner(raised, earlier, sums.powers) / norm
        for power, value in enumerate(earlier):
            q[power] -= share * value
    return q


def _inner(p: Polynomial, q: Polynomial, powers: Sequence[Fraction]) -> Fraction:
    """Return Σ w·p(u)·q(u)."""
    return _dot(p, [_dot(q, powers[k:]) if a else _ZERO for k, a in enumerate(p)])


def _dot(*factors: Sequence[Fraction]) -> Fraction:
    """Return Σ aₖ·bₖ·… over the shortest sequence, reducing the fraction only once."""
    above, below = 0, 1
    for term in zip(*factors, strict=False):
        numerator = denominator = 1
        for factor in term:
            numerator *= factor.numerator
            denominator *= factor.denominator
        if numerator:
            above, below = above * denominator + numerator * below, below * denominator
    return Fraction(above, below)


def _evaluate(polynomial: Polynomial, t: Any) -> Any:
    """Evaluate by Horner's rule: exactly if t holds fractions."""
    exact = getattr(t, "dtype", None) == np.object_
    total = t * 0
    for value in reversed(polynomial):
        total *= t
        total += value if exact else float(value)
    return total.astype(np.float64) if exact else total
