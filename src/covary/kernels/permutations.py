"""The exact distributions of rank statistics over all pairings of x with y, ties included."""

from collections import Counter
from functools import cache, lru_cache
from math import comb, gcd, prod

import numpy as np
from numpy.typing import NDArray

# The values that a statistic takes, rising, and a whole number in proportion to each one's chance.
Distribution = tuple[NDArray[np.int64], NDArray[np.int64]]

MAX_ROWS = 17  # 17! is below 2^53, so floats count exactly.
_CACHED_ROWS = 256


@lru_cache(maxsize=64)
def product_sum_distribution(x: tuple[int, ...], y: tuple[int, ...]) -> Distribution:
    """Return the distribution of Σ xᵢ·yᵢ for sorted whole scores.

    Each half of x is paired with every subset of y by dynamic programming. The halves
    meet where their subsets are complements, and there the two sums are convolved.
    """
    if subset_count(x) < subset_count(y):
        x, y = y, x
    x_step, y_step = _step(x), _step(y)
    constant = y[0] * sum(x) + x[0] * sum(y) - len(x) * x[0] * y[0]
    xs = [(value - x[0]) // x_step for value in x]
    sizes = Counter((value - y[0]) // y_step for value in y)
    values, counts = np.array(list(sizes)), np.array(list(sizes.values()))
    # A row counts each value's copies in a subset. Its complement is as far from the end.
    subsets = np.indices(counts + 1, dtype=np.int8).reshape(len(counts), -1).T
    first, first_starts = _pairings(xs[: len(xs) // 2], values, subsets)
    second, second_starts = _pairings(xs[len(xs) // 2 :], values, subsets)
    second, starts = second[::-1], first_starts + second_starts[::-1]

    least = int(starts.min())
    ways = np.zeros(int(starts.max()) - least + first.shape[1] + second.shape[1])
    for start in np.unique(starts):
        rows = starts == start
        (a, a_start), (b, b_start) = _trimmed(first[rows]), _trimmed(second[rows])
        for place, row in enumerate(a.T @ b, start - least + a_start + b_start):
            ways[place : place + len(row)] += row
    sums = ways.nonzero()[0]
    return (sums + least) * x_step * y_step + constant, ways[sums].astype(np.int64)


def _pairings(
    xs: list[int], values: NDArray[np.int64], subsets: NDArray[np.int8]
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """For each subset as large as xs, count its orderings by Σ x·y, from a start of its own."""
    strides = np.cumprod([1, *(subsets[-1, :0:-1] + 1).tolist()])[::-1]
    sizes = subsets.sum(axis=1)
    # Sums of centred scores span the fewest columns.
    x_middle, y_middle = xs[len(xs) // 2], int(values[-1]) // 2
    row_of = np.zeros(len(subsets), dtype=np.intp)
    members = np.array([0])
    table, start = np.ones((1, 1), dtype=np.float32), 0  # 9! is below 2^24.
    for size, x in enumerate(sorted(xs, key=lambda x: abs(x - x_middle)), 1):
        shifts = (x - x_middle) * (values - y_middle)
        grown = (sizes == size).nonzero()[0]
        row_of[grown] = np.arange(len(grown))
        wider = np.zeros((len(grown), table.shape[1] + np.ptp(shifts)), dtype=np.float32)
        for top in range(0, len(grown), _CACHED_ROWS):
            some, rows = grown[top : top + _CACHED_ROWS], wider[top : top + _CACHED_ROWS]
            for value, shift in enumerate((shifts - shifts.min()).tolist()):
                holding = subsets[some, value].nonzero()[0]
                smaller = row_of[some[holding] - strides[value]]
                rows[holding, shift : shift + table.shape[1]] += table[smaller]
        used = np.flatnonzero(wider.any(axis=0))
        table, members = wider[:, used[0] : used[-1] + 1], grown
        start += shifts.min() + used[0]
    shared = start + y_middle * (sum(xs) - len(xs) * x_middle)
    return table, shared + x_middle * (subsets[members] @ values)


def _trimmed(table: NDArray[np.float32]) -> tuple[NDArray[np.float64], int]:
    used = np.flatnonzero(table.any(axis=0))
    return table[:, used[0] : used[-1] + 1].astype(np.float64), int(used[0])


def subset_count(scores: tuple[int, ...]) -> int:
    """Return how many subsets tied scores have, which sets the cost of a distribution."""
    return prod(count + 1 for count in Counter(scores).values())


def _step(scores: tuple[int, ...]) -> int:
    return gcd(*(score - scores[0] for score in scores))


@lru_cache(maxsize=64)
def concordance_distribution(x_sizes: tuple[int, ...], y_sizes: tuple[int, ...]) -> Distribution:
    """Return the distribution of Kendall's score, given the sizes of the tie groups in order.

    Each group of x, lowest first, draws its rows from the groups of y that are left. A
    polynomial in the score is held in one integer, 64 bits to a coefficient.
    """
    after = [sum(x_sizes[group + 1 :]) for group in range(len(x_sizes))]

    @cache
    def ways(group: int, need: int, passed: tuple[int, ...], ahead: tuple[int, ...]) -> int:
        if not need:
            return ways(group + 1, x_sizes[group + 1], (), passed + ahead) if after[group] else 1
        size, higher, total = ahead[0], sum(ahead[1:]), 0
        for drawn in range(max(0, need - higher), min(need, size) + 1):
            # A drawn row agrees with the rows left above it and disagrees with those below.
            score = drawn * (higher - (need - drawn) - sum(passed) + after[group])
            left = (*passed, size - drawn) if drawn < size else passed
            total += comb(size, drawn) * ways(group, need - drawn, left, ahead[1:]) << 64 * score
        return total

    offset = sum(size * later for size, later in zip(x_sizes, after, strict=True))
    packed = ways(0, x_sizes[0], (), y_sizes).to_bytes(8 * (2 * offset + 1), "little")
    counts = np.frombuffer(packed, dtype="<i8")
    scores = counts.nonzero()[0]
    return scores - offset, counts[scores]
