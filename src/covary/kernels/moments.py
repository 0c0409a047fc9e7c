"""The means and the spread of x and y in each of many groups, in a form that merges."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from covary.kernels.lanes import Floats

Codes = NDArray[Any]  # For each row or part, the number of its group, from 0.

# Scatter about a line that is this small a share of the line's own rise is mere rounding.
_ROUNDING = 1e-14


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
        rise = np.bincount(codes, share * self.rise, count)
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

    @np.errstate(all="ignore")
    def combined(self, codes: Codes, count: int) -> "Moments":
        """Merge the parts that share a code. There is at least one part, and none is empty."""
        n, first = np.bincount(codes, self.n, count), first_rows(codes, count)
        means, gaps = [], []
        for centres, offsets in ((self.x_centre, self.x_offset), (self.y_centre, self.y_offset)):
            centre = centres[first]
            gap = (centres - centre[codes]) + offsets
            offset = np.bincount(codes, self.n / n[codes] * gap, count)
            means += [centre, offset]
            gaps.append((gap - offset[codes]) * np.sqrt(self.n))
        between = (*gaps, np.zeros(len(codes)))
        both = Spread(*map(np.concatenate, zip(self.spread, between, strict=True)))
        return Moments(n, *means, *both.combined(np.tile(codes, 2), count))

    def total(self) -> "Moments":
        """Merge all groups into one."""
        return self.combined(np.zeros(len(self.n), np.intp), 1)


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
    return np.asarray(scale * np.sqrt(np.bincount(codes, squares, count)))
