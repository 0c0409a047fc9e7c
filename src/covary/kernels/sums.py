"""The power sums of two columns: all that Pearson's r and a polynomial fit depend on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import comb
from operator import mul

Exact = Fraction | int
Real = Fraction | float

# Wide sums are good to about 2^-96, so a share of one below 2^-93 is mere rounding.
ROUNDING_BITS = 93


class Span:
    """Where a column lies: its least and greatest values, and the centre of its sums."""

    __slots__ = ("_origin", "_points", "_unit")

    def __init__(
        self, low: Real, centre: Real, high: Real, origin: Exact = 0, unit: Exact = 1
    ) -> None:
        """Each point stands for (point + origin)·unit, which is worked out only if asked for."""
        self._points, self._origin, self._unit = (low, centre, high), origin, unit

    @property
    def low(self) -> Fraction:
        """The least value."""
        return self._exact(self._points[0])

    @property
    def centre(self) -> Fraction:
        """The value that the sums are taken about."""
        return self._exact(self._points[1])

    @property
    def high(self) -> Fraction:
        """The greatest value."""
        return self._exact(self._points[2])

    @property
    def width(self) -> Fraction:
        """The greatest value less the least."""
        return self.high - self.low

    @property
    def constant(self) -> bool:
        """Whether all values are the same."""
        return self._points[0] == self._points[2]

    def reaches(self, size: float) -> bool:
        """Say whether any value is this far from the origin."""
        return self._points[0] <= -size or self._points[2] >= size

    def mapped(self, origin: Exact, unit: Exact) -> "Span":
        """Return the span of (value + origin)·unit."""
        if self._origin or self._unit != 1:
            return Span(self.low, self.centre, self.high, origin, unit)
        return Span(*self._points, origin, unit)

    def _exact(self, point: Real) -> Fraction:
        value = Fraction(*point.as_integer_ratio())
        return (value + self._origin) * self._unit if self._origin or self._unit != 1 else value


@dataclass(frozen=True, eq=False)
class Sums:
    """Weighted sums of powers of u = x - x.centre and v = y - y.centre, over n rows.

    They are exact fractions, so moving the centre or merging two parts adds no error to
    that of the pass that made them: about 1e-16 of each sum, or 1e-29 if they are `wide`.
    """

    n: int
    x: Span
    y: Span
    powers: tuple[Fraction, ...]  # Σ w·uᵏ for k up to twice the degree
    cross: tuple[Fraction, ...]  # Σ w·uᵏ·v for k up to the degree
    squares: Fraction  # Σ w·v²
    wide: bool

    @classmethod
    def empty(cls, degree: int = 1) -> "Sums":
        """Return the sums of no rows."""
        zero = Fraction(0)
        span = Span(zero, zero, zero)
        return cls(0, span, span, (zero,) * (2 * degree + 1), (zero,) * (degree + 1), zero, True)

    @classmethod
    def exactly(
        cls, x: Sequence[Fraction], y: Sequence[Fraction], weights: Sequence[Exact], degree: int = 1
    ) -> "Sums":
        """Sum some rows with no rounding at all. This is for few rows: it is slow."""
        powers, cross, terms = [], [], [Fraction(weight) for weight in weights]
        squares = sum((w * b * b for w, b in zip(terms, y, strict=True)), Fraction(0))
        for k in range(2 * degree + 1):
            powers.append(sum(terms, Fraction(0)))
            if k <= degree:
                cross.append(sum(map(mul, terms, y), Fraction(0)))
            terms = list(map(mul, terms, x))
        spans = Span(min(x), 0, max(x)), Span(min(y), 0, max(y))
        return cls(len(x), *spans, tuple(powers), tuple(cross), squares, True).about(x[0], y[0])

    @property
    def weight(self) -> Fraction:
        """Σ w, which is n without weights."""
        return self.powers[0]

    @cached_property
    def mean_x(self) -> Fraction:
        """The weighted mean of x."""
        return self.x.centre + self.powers[1] / self.weight

    @cached_property
    def mean_y(self) -> Fraction:
        """The weighted mean of y."""
        return self.y.centre + self.cross[0] / self.weight

    @cached_property
    def sxx(self) -> Fraction:
        """Σ w·(x - mean x)²."""
        return _less_share(self.powers[2], self.powers[1], self.powers[1], self.weight)

    @cached_property
    def sxy(self) -> Fraction:
        """Σ w·(x - mean x)·(y - mean y)."""
        return _less_share(self.cross[1], self.powers[1], self.cross[0], self.weight)

    @cached_property
    def syy(self) -> Fraction:
        """Σ w·(y - mean y)²."""
        return _less_share(self.squares, self.cross[0], self.cross[0], self.weight)

    @cached_property
    def slope(self) -> Fraction:
        """Sxy/Sxx."""
        return self.sxy / self.sxx

    @cached_property
    def r_squared(self) -> tuple[int, int]:
        """Sxy²/(Sxx·Syy) as two whole numbers, not reduced."""
        sxx, sxy, syy = self.sxx, self.sxy, self.syy
        above = sxy.numerator**2 * sxx.denominator * syy.denominator
        return above, sxy.denominator**2 * sxx.numerator * syy.numerator

    def about(self, x_centre: Fraction, y_centre: Fraction) -> "Sums":
        """Return the sums of the same rows about another centre."""
        across, up = self.x.centre - x_centre, self.y.centre - y_centre
        powers = _shifted(self.powers, across)
        cross = _shifted(self.cross, across)
        return replace(
            self,
            x=Span(self.x.low, x_centre, self.x.high),
            y=Span(self.y.low, y_centre, self.y.high),
            powers=powers,
            cross=tuple(total + up * power for total, power in zip(cross, powers, strict=False)),
            squares=self.squares + up * (2 * self.cross[0] + up * self.weight),
        )

    def mapped(self, x_origin: Exact, x_unit: Exact, y_origin: Exact, y_unit: Exact) -> "Sums":
        """Return the sums of (x + x_origin)·x_unit and (y + y_origin)·y_unit. Units are > 0."""
        if not x_origin and not y_origin and x_unit == y_unit == 1:
            return self
        return Sums(
            self.n,
            self.x.mapped(x_origin, x_unit),
            self.y.mapped(y_origin, y_unit),
            _scaled(self.powers, 1, x_unit),
            _scaled(self.cross, y_unit, x_unit),
            self.squares * y_unit**2,
            self.wide,
        )

    def up_to(self, degree: int) -> "Sums":
        """Return those of the sums that a lower degree needs."""
        return replace(self, powers=self.powers[: 2 * degree + 1], cross=self.cross[: degree + 1])

    def reweighted(self, factor: Fraction) -> "Sums":
        """Return the sums with every weight multiplied by a factor."""
        return replace(
            self,
            powers=tuple(total * factor for total in self.powers),
            cross=tuple(total * factor for total in self.cross),
            squares=self.squares * factor,
        )

    def __add__(self, other: "Sums") -> "Sums":
        """Merge the sums of two sets of rows."""
        if not (self.n and other.n):
            return self if self.n else other
        other = other.about(self.x.centre, self.y.centre)
        return Sums(
            self.n + other.n,
            _joined(self.x, other.x),
            _joined(self.y, other.y),
            tuple(a + b for a, b in zip(self.powers, other.powers, strict=True)),
            tuple(a + b for a, b in zip(self.cross, other.cross, strict=True)),
            self.squares + other.squares,
            self.wide and other.wide,
        )


def _less_share(total: Fraction, a: Fraction, b: Fraction, weight: Fraction) -> Fraction:
    """Return total - a·b/weight, reducing the fraction once instead of three times."""
    above = a.numerator * b.numerator * weight.denominator
    below = a.denominator * b.denominator * weight.numerator
    return Fraction(total.numerator * below - above * total.denominator, total.denominator * below)


def _scaled(totals: Sequence[Fraction], factor: Exact, unit: Exact) -> tuple[Fraction, ...]:
    """Multiply each sum of uᵏ by factor·unitᵏ."""
    return tuple(
        Fraction(
            total.numerator * factor.numerator * unit.numerator**k,
            total.denominator * factor.denominator * unit.denominator**k,
        )
        for k, total in enumerate(totals)
    )


def _shifted(totals: Sequence[Fraction], shift: Fraction) -> tuple[Fraction, ...]:
    """Turn sums of uᵏ into sums of (u + shift)ᵏ, by the binomial theorem."""
    return tuple(
        sum((comb(k, j) * shift ** (k - j) * totals[j] for j in range(k)), totals[k])
        for k in range(len(totals))
    )


def _joined(a: Span, b: Span) -> Span:
    return Span(min(a.low, b.low), a.centre, max(a.high, b.high))
