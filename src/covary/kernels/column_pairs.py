"""The moments of many pairs of columns, each over the rows that both have."""

from collections.abc import Sequence

import numpy as np

from covary.kernels.drivers import Numbers
from covary.kernels.grouped import group_moments
from covary.kernels.lanes import Floats
from covary.kernels.moments import SAFE_SQUARES, Codes, Moments

_SAMPLE_ROWS = 15
_CELLS_AT_ONCE = 1 << 20
# Of √(1 - r²): below the first r is ±1 to 14 digits, and below the second p is 0 past these rows.
_PERFECT, _CLOSE, _CERTAIN_ROWS = 1e-7, 0.1, 350


def pair_moments(columns: Sequence[Numbers], left: Codes, right: Codes) -> Moments:
    """Return the moments of each pair (left[k], right[k]), by a pass over its own rows."""
    rows = len(columns[0])
    step = max(1, _CELLS_AT_ONCE // rows)
    parts = []
    for start in range(0, len(left), step):
        x, y = ([columns[k] for k in side[start : start + step].tolist()] for side in (left, right))
        codes = np.arange(len(x)).repeat(rows)
        parts.append(group_moments(codes, len(x), np.concatenate(x), np.concatenate(y)))
    return Moments.joined(*parts)


class Centred:
    """Columns less a middle value of their own, scaled if need be, with zeros in their gaps.

    An infinite column is taken as all gaps. There is at least one row.
    """

    @np.errstate(all="ignore")
    def __init__(self, columns: Sequence[Numbers]) -> None:
        self.columns, count, rows = columns, len(columns), len(columns[0])
        self.centres, self.scales = _middle_values(columns), np.ones(count)
        self.counts = np.full(count, rows)
        self.constant, self.infinite = np.zeros((2, count), dtype=bool)
        self.values = np.empty((count + 1, rows))
        self.values[-1] = 1  # So that the products hold each column's total too.
        self._present: dict[int, Numbers] = {}
        least, most = SAFE_SQUARES
        for place, (column, centred) in enumerate(zip(columns, self.values, strict=False)):
            np.subtract(column, self.centres[place], out=centred)
            if not least < np.einsum("i,i", centred, centred) < most:
                self._tidy(place, centred)

    def _tidy(self, place: int, centred: Floats) -> None:
        gaps = np.isnan(centred)
        if np.isinf(self.columns[place]).any():
            self.infinite[place] = gaps[:] = True
        if gaps.any():
            centred[gaps], self._present[place] = 0, ~gaps
            self.counts[place] -= np.count_nonzero(gaps)
        size = max(centred.max(), -centred.min())
        self.constant[place] = size == 0
        self.scales[place] = np.ldexp(1.0, np.frexp(size)[1] - 1)
        centred /= self.scales[place]

    @np.errstate(all="ignore")
    def moments(self, left: Codes, right: Codes) -> Moments:
        """Return the pairs' moments from matrix products, or from rows if those lose digits.

        Call it only once: if there are gaps, it squares `values` in place.
        """
        products = self.values @ self.values.T
        counts, totals, squares = self._over_shared_rows(products)
        across, back = left * len(self.columns) + right, right * len(self.columns) + left
        n, u, uu = counts.take(across), totals.take(across), squares.take(across)
        v, vv, uv = totals.take(back), squares.take(back), products.take(across + left)
        found = Moments.from_sums(self.centres[left], self.centres[right], n, u, v, uu, uv, vv)

        sound = found.keeps_digits(uu, vv)
        if len(close := np.flatnonzero(~sound & (n > _CERTAIN_ROWS))):
            sound[close] = _settle_close_pairs(found, close, uu[close], vv[close])
        for side, own in ((left, uu), (right, vv)):
            sound &= (own > SAFE_SQUARES[0]) | self.constant[side]
        doubtful = np.flatnonzero(~sound & (n > 0))
        if (self.scales != 1).any():
            x_scale, y_scale = self.scales[left], self.scales[right]
            for field in (found.x_offset, found.run):
                field *= x_scale
            for field in (found.y_offset, found.rise, found.scatter):
                field *= y_scale
        if len(doubtful):
            found.put(doubtful, pair_moments(self.columns, left[doubtful], right[doubtful]))
        return found

    def _over_shared_rows(self, products: Floats) -> tuple[Floats, Floats, Floats]:
        """Return n, Σu and Σu² of column i over the rows that column j has, at [i, j]."""
        count, values = len(self.columns), self.values[:-1]
        whole = (self.counts.astype(np.float64), products[:-1, -1], products.diagonal()[:-1])
        counts, totals, squares = (own.repeat(count).reshape(count, count) for own in whole)
        if self._present:
            gappy = list(self._present)
            present = np.array(list(self._present.values()), dtype=np.float64)
            counts[:, gappy] = self.counts[gappy]
            counts[np.ix_(gappy, gappy)] = present @ present.T
            totals[:, gappy] = values @ present.T
            squares[:, gappy] = np.square(values, out=values) @ present.T
        return counts, totals, squares


def _settle_close_pairs(found: Moments, close: Codes, uu: Floats, vv: Floats) -> Codes:
    """Accept pairs that lost only the digits of 1 - r², as neighbouring bands of a spectrum do.

    r itself is still right, and with so many rows p is too small for a float either way.
    """
    pairs = found.take(close)
    scatter = np.where(pairs.scatter > _PERFECT * np.abs(pairs.rise), pairs.scatter, 0.0)
    found.scatter[close] = scatter
    sizes = np.hypot(pairs.rise, scatter)
    return pairs._replace(scatter=sizes).keeps_digits(uu, vv) & (scatter < _CLOSE * sizes)


def _middle_values(columns: Sequence[Numbers]) -> Floats:
    """Return the median of a few values of each column, which is itself one of its values."""
    step = len(columns[0]) // _SAMPLE_ROWS + 1
    samples = np.sort(np.array([column[::step] for column in columns], dtype=np.float64))
    middles: Floats = samples[np.arange(len(columns)), (samples == samples).sum(axis=1) // 2]
    for place in np.flatnonzero(np.isnan(middles)).tolist():
        values = columns[place][~np.isnan(columns[place])]
        middles[place] = values[len(values) // 2] if len(values) else 0.0
    return middles
