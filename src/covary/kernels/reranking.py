"""Rank each pair of columns over the rows that both have, sorting each column only once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covary.kernels.compiler import Loop
from covary.kernels.lanes import Floats
from covary.kernels.moments import Codes
from covary.kernels.ranks import Ranks, dense_ranks, tied_ranks
from covary.kernels.threads import in_threads

_NUMPY_SECONDS_PER_PAIR, _NUMPY_SECONDS_PER_ROW = 25e-6, 10e-9
_CELLS_A_TASK = 1 << 21
_THREADED_ROWS = 10_000


class RankedColumns:
    """For each column, each row's place among its distinct values: from 1, or 0 in a gap."""

    def __init__(self, keys: Sequence[NDArray[Any]], gaps: Sequence[NDArray[np.bool_]]) -> None:
        self.rows = len(keys[0])
        self.places = np.zeros((len(keys), self.rows), dtype=np.uint32)
        self.sizes = np.zeros((len(keys), self.rows + 1), dtype=np.uint32)  # Rows at each place.
        gap_rows = [gap.nonzero()[0] for gap in gaps]
        self.gap_rows = np.concatenate(gap_rows)
        self.gap_starts = np.cumsum([0, *map(len, gap_rows)])
        self.counts = self.rows - np.diff(self.gap_starts)

        def number(column: int) -> int:
            present = ~gaps[column] if len(gap_rows[column]) else slice(None)
            places, examples = dense_ranks(keys[column][present])
            self.places[column, present] = places + 1
            self.sizes[column, 1 : len(examples) + 1] = np.bincount(places)
            return len(examples)

        worthwhile = self.rows >= _THREADED_ROWS
        self.distinct = np.array(in_threads(number, range(len(keys)), worthwhile=worthwhile))

    def ranks(self, left: int, right: int) -> tuple[Ranks, Ranks]:
        """Return the doubled ranks of two columns over their shared rows."""
        shared = (self.places[left] > 0) & (self.places[right] > 0)
        x, y = (_doubled(self.places[column][shared]) for column in (left, right))
        return x, y

    def centred_sums(self, left: Codes, right: Codes) -> Floats:
        """Return n, Sxx, Sxy and Syy of each pair's doubled ranks: exact to 200,000 rows."""
        sums = np.empty((len(left), 4))
        whole = self.counts == self.rows
        plain = whole[left] & whole[right]
        if np.count_nonzero(plain) > len(whole):
            slots = whole.cumsum() - 1
            ranks = np.array(
                [_doubled(places) - (self.rows + 1.0) for places in self.places[whole]]
            )
            products, i, j = ranks @ ranks.T, slots[left[plain]], slots[right[plain]]
            sums[plain, 0] = self.rows
            sums[plain, 1:] = np.transpose([products[i, i], products[i, j], products[j, j]])
        else:
            plain[:] = False
        sums[~plain] = self._reranked(left[~plain], right[~plain])
        return sums.T

    def _reranked(self, left: Codes, right: Codes) -> Floats:
        sums, pairs = np.empty((len(left), 4)), np.column_stack([left, right])
        each = _NUMPY_SECONDS_PER_PAIR + self.rows * _NUMPY_SECONDS_PER_ROW
        if len(pairs) and _rerank.pays(len(pairs) * each):
            step = max(1, _CELLS_A_TASK // self.rows)
            tables = self.places, self.sizes, self.distinct, self.gap_rows, self.gap_starts
            in_threads(
                lambda start: _rerank(*tables, pairs[start:][:step], sums[start:][:step]),
                range(0, len(pairs), step),
            )
            return sums
        for pair, (i, j) in zip(sums, pairs.tolist(), strict=True):
            x, y = (ranks - (len(ranks) + 1.0) for ranks in self.ranks(i, j))
            pair[:] = len(x), x @ x, x @ y, y @ y
        return sums


def _doubled(places: Ranks) -> Ranks:
    return tied_ranks(np.bincount(places)).take(places)


@Loop
def _rerank(
    places: Ranks,
    sizes: Ranks,
    distinct: Codes,
    gap_rows: Codes,
    gap_starts: Codes,
    pairs: Codes,
    sums: Floats,
) -> None:
    """Take the other column's gaps from the counts, and make a table of centred ranks from them.

    The table gives a gap 0, so the sum of products needs no test for one.
    """
    rows = places.shape[1]
    tables = np.empty((2, rows + 1), dtype=np.int32)
    for pair in range(len(pairs)):
        for side in range(2):
            own, other = pairs[pair, side], pairs[pair, 1 - side]
            table, own_places = tables[side, : distinct[own] + 1], places[own]
            for place in range(len(table)):
                table[place] = sizes[own, place]
            for row in gap_rows[gap_starts[other] : gap_starts[other + 1]]:
                table[own_places[row]] -= 1
            table[0] = 0
            n = table.sum()
            below, squares = -n, 0.0
            for place in range(len(table)):
                size = np.int64(table[place])
                rank = below + size
                table[place], below = rank, rank + size
                squares += float(rank * rank) * size
            table[0] = 0
            sums[pair, 0], sums[pair, 1 + 2 * side] = n, squares
        x, y, products = places[pairs[pair, 0]], places[pairs[pair, 1]], 0.0
        for row in range(rows):
            products += np.int64(tables[0, x[row]]) * tables[1, y[row]]
        sums[pair, 2] = products
