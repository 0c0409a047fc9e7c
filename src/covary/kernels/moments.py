"""The means and the spread of x and y in each of many groups, in a form that merges."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from covary.kernels.double_double import Wide, exact_sum, plus, times
from covary.kernels.lanes import Floats

Codes = NDArray[Any]  # For each row or part, the number of its group, from 0.

# Scatter about a line that is this small a share of the line's own rise is mere rounding.
_ROUNDING = 1e-14
_MOST_LOST = 1e3
SAFE_SQUARES = (1e-200, 1e200)  # Sums in this range have neither overflowed nor underflowed.


class Restating(NamedTuple):
    """The map from v to v·ratio + shift, in double-double."""

    ratio: Wide
    shift: Wide

    @classmethod
    def exactly(cls, ratio: Fraction, shift: Fraction) -> "Restating":
        """Round two fractions to double-double."""
        return cls(*((float(v), float(v - Fraction(float(v)))) for v in (ratio, shift)))

    def applied(self, value: Wide) -> Wide:
        """Return the image of a value."""
        scaled = value if np.all(self.ratio[0] == 1) else times(exact_sum(*value), self.ratio)
        return exact_sum(*plus(scaled, self.shift))


class Spread(NamedTuple):
    """Centred sums as their triangular factor: Sxx = run², Sxy = run·rise, SSres = scatter².

    Unlike the sums, these cannot overflow, and they keep 1 - r² when r is near ±1.
    """

    run: Floats
    rise: Floats
    scatter: Floats

    @property
    def y_size(self) -> Floats:
        """√Syy."""
        return np.hypot(self.rise, self.scatter)

    @property
    @np.errstate(all="ignore")
    def slope(self) -> Floats:
        """Sxy/Sxx: NaN where x is constant."""
        return self.rise / self.run

    @np.errstate(all="ignore")
    def correlation(self) -> tuple[Floats, Floats]:
        """Return r and 1 - r²: NaN where x or y is constant."""
        size = np.where(self.run > 0, self.y_size, np.nan)
        scatter = np.where(self.scatter > _ROUNDING * size, self.scatter, 0.0)
        return self.rise / size, (scatter / size) ** 2

    @np.errstate(all="ignore")
    def combined(self, codes: Codes, count: int) -> "Spread":
        """Add up the centred sums of the parts that share a code."""
        run = _norms(codes, count, self.run)
        share = np.where(self.run == 0, 0.0, self.run / run[codes])
        rise = totals(codes, share * self.rise, count)
        return Spread(
            run, rise, _norms(codes, count, self.scatter, self.rise - share * rise[codes])
        )

    def total(self) -> "Spread":
        """Add up the centred sums of all groups."""
        return self.combined(np.zeros(len(self.run), np.intp), 1)


class Moments(NamedTuple):
    """For each group its count, its means and its `Spread`.

    A mean is a centre, which is a value of that group, plus an offset. So a group keeps its
    digits wherever it lies, and a constant group has no spread at all.
    """

    n: Floats
    x_centre: Floats
    x_offset: Floats
    y_centre: Floats
    y_offset: Floats
    run: Floats
    rise: Floats
    scatter: Floats

    @classmethod
    def of_rows(cls, x: Floats, y: Floats) -> "Moments":
        """Return each row as a group of its own."""
        zeros = np.zeros(len(x))
        return cls(zeros + 1, x, zeros, y, zeros, zeros, zeros, zeros)

    @classmethod
    @np.errstate(all="ignore")
    def from_sums(cls, *sums: Floats) -> "Moments":
        """Take the centres of x and y, n, and the sums of u, v, u², uv and v² about the centres."""
        x_centre, y_centre, n, u, v, uu, uv, vv = sums
        x_offset, y_offset = u / n, v / n
        run = np.sqrt(uu - u * x_offset)
        rise = np.where(run > 0, (uv - u * y_offset) / run, 0.0)
        residual = np.where((n > 2) | (run == 0), vv - v * y_offset - rise**2, 0.0)
        return cls(n, x_centre, x_offset, y_centre, y_offset, run, rise, np.sqrt(residual))

    @classmethod
    def joined(cls, *parts: "Moments") -> "Moments":
        """Return the groups of all parts, one after another."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def spread(self) -> Spread:
        """The centred sums."""
        return Spread(self.run, self.rise, self.scatter)

    def take(self, groups: Any) -> "Moments":
        """Return some of the groups."""
        return Moments(*(field[groups] for field in self))

    def put(self, groups: Any, other: "Moments") -> None:
        """Overwrite some of the groups."""
        for field, better in zip(self, other, strict=True):
            field[groups] = better

    def keeps_digits(self, uu: Floats, vv: Floats) -> NDArray[np.bool_]:
        """Say which groups lost at most three digits of these sums of squares in centring."""
        scatter = np.where((self.n == 2) & (self.run > 0), self.rise, self.scatter)
        return np.asarray((uu <= _MOST_LOST * self.run**2) & (vv <= _MOST_LOST * scatter**2))

    def restated(self, x: Restating, y: Restating) -> "Moments":
        """Return the moments of other multiples of x and y, measured from other origins."""
        x_mean = x.applied((self.x_centre, self.x_offset))
        y_mean = y.applied((self.y_centre, self.y_offset))
        across, up = x.ratio[0], y.ratio[0]
        spread = self.run * across, self.rise * up, self.scatter * up
        return Moments(self.n, *x_mean, *y_mean, *spread)

    @np.errstate(all="ignore")
    def combined(self, codes: Codes, count: int) -> "Moments":
        """Merge the parts that share a code. There is at least one part, and none is empty."""
        n, first = totals(codes, self.n, count), first_rows(codes, count)
        means, gaps = [], []
        for centres, offsets in ((self.x_centre, self.x_offset), (self.y_centre, self.y_offset)):
            centre = centres[first]
            gap = (centres - centre[codes]) + offsets
            offset = totals(codes, self.n / n[codes] * gap, count)
            means += [centre, offset]
            gaps.append((gap - offset[codes]) * np.sqrt(self.n))
        between = (*gaps, np.zeros(len(codes)))
        both = Spread(*map(np.concatenate, zip(self.spread, between, strict=True)))
        return Moments._make([n, *means, *both.combined(np.tile(codes, 2), count)])

    def merged(self, *others: "Moments") -> "Moments":
        """Merge the moments of the same groups over other rows. A group may be empty in any."""
        whole = Moments.joined(self, *others)
        filled = whole.n.nonzero()[0]
        if not others or not len(filled):
            return self
        return whole.take(filled).combined(filled % len(self.n), len(self.n))

    def total(self) -> "Moments":
        """Merge all groups into one."""
        return self.combined(np.zeros(len(self.n), np.intp), 1)


def totals(codes: Codes, terms: Any, count: int) -> Floats:
    """Add up the terms of each group, in order."""
    return np.asarray(np.bincount(codes, terms, count), dtype=np.float64)


def first_rows(codes: Codes, count: int) -> NDArray[np.intp]:
    """Return where each code first occurs. One that never does gets the last row."""
    first = np.full(count, len(codes) - 1)
    np.minimum.at(first, codes, np.arange(len(codes)))
    return first


def _norms(codes: Codes, count: int, *terms: Floats) -> Floats:
    """Return the root of each group's sum of squares, scaled so that nothing overflows."""
    largest = np.zeros(count)
    for term in terms:
        np.maximum.at(largest, codes, np.abs(term))
    scale = np.ldexp(0.5, np.frexp(largest)[1])
    scales = scale[codes]
    squares = sum((term / scales) ** 2 for term in terms)
    return np.asarray(scale * np.sqrt(totals(codes, squares, count)))
