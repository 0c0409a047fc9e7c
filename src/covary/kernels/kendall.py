"""Count the concordant and discordant pairs of rows, in O(n log n)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from covary.kernels.compiler import Loop, inlined
from covary.kernels.ranks import Ranks, Words
from covary.kernels.threads import in_threads

Counts = NDArray[np.int64]

_NUMPY_SECONDS_PER_ROW = 150e-9
_PAIRWISE_ROWS = 128  # Up to here, comparing every pair is quickest.
_THREADED_ROWS = 20_000


class Concordance(NamedTuple):
    """Concordant pairs less discordant ones, and the sizes of the groups of ties in x and y."""

    score: int
    x_ties: Counts  # Only groups of two or more.
    y_ties: Counts


def concordance(x: Ranks, y: Ranks) -> Concordance:
    """Count by Knight's (1966) method: sort by x then y, and count the inversions of y."""
    n = len(x)
    words = np.left_shift(x, 32, dtype=np.uint64)
    words |= y
    words.sort()
    y_by_x = words.astype(np.uint32)

    jobs: list[Callable[[], Any]] = [
        lambda: _inversions(y_by_x),
        lambda: (_ties(words >> np.uint64(32)), _ties(np.sort(y)), _ties(words)),
    ]
    discordant, (x_ties, y_ties, joint_ties) = in_threads(
        lambda job: job(), jobs, worthwhile=n >= _THREADED_ROWS
    )
    untied = n * (n - 1) // 2 - tied_pairs(x_ties) - tied_pairs(y_ties) + tied_pairs(joint_ties)
    return Concordance(untied - 2 * discordant, x_ties, y_ties)


def tied_pairs(sizes: Counts) -> int:
    """Return how many pairs of rows fall within groups of these sizes."""
    return int(sizes @ (sizes - 1)) // 2 if len(sizes) else 0


def _ties(ordered: Ranks | Words) -> Counts:
    same = np.zeros(len(ordered) + 1, dtype=bool)
    np.equal(ordered[1:], ordered[:-1], out=same[1:-1])
    if not np.count_nonzero(same):
        return np.empty(0, np.int64)
    edges = (same[1:] != same[:-1]).nonzero()[0]
    return np.asarray(edges[1::2] - edges[::2] + 1, dtype=np.int64)


def _inversions(ranks: Ranks) -> int:
    """Count the pairs of rows in which the earlier has the greater rank."""
    n = len(ranks)
    if n > _PAIRWISE_ROWS and _count_inversions.pays(n * _NUMPY_SECONDS_PER_ROW):
        words = (n >> 6) + 1
        tables = np.zeros(words, np.uint64), np.zeros(words + 1, np.uint32)
        return int(_count_inversions(_distinct_places(ranks), *tables))
    return _inversions_by_merging(ranks)


def _inversions_by_merging(ranks: Ranks) -> int:
    """Merge sort: the inversions between two halves are how far the right one's rows move."""
    width = len(ranks) if len(ranks) <= _PAIRWISE_ROWS else 16
    size = width << ((len(ranks) - 1) // width).bit_length()
    keys = np.full(size, np.iinfo(np.int64).max - 1)
    keys[: len(ranks)] = ranks.astype(np.int64) << 1
    if size < 2**28:
        keys = np.minimum(keys, 2**30).astype(np.int32)
    runs = keys.reshape(-1, width)
    later = np.arange(width)[:, None] < np.arange(width)
    total = int(np.count_nonzero((runs[:, :, None] > runs[:, None, :]) & later))
    while width < size:
        runs = keys.reshape(-1, 2 * width)
        runs[:, width:] |= 1
        runs.sort()
        places = int((runs & 1).sum(axis=0) @ np.arange(2 * width))
        total += len(runs) * width * (3 * width - 1) // 2 - places
        keys &= ~1
        width *= 2
    return total


def _distinct_places(ranks: Ranks) -> Ranks:
    """Number the rows from 0 by rank, ties in row order, which adds no inversion."""
    places = np.empty_like(ranks)
    _spread_ties(ranks, np.zeros(len(ranks) + 1, np.uint32), places)
    return places


@Loop
def _spread_ties(ranks: Ranks, starts: Ranks, places: Ranks) -> None:
    for rank in ranks:
        starts[rank >> 1] += 1
    total = 0
    for rank in range(len(starts)):
        starts[rank], total = total, total + starts[rank]
    for row in range(len(ranks)):
        places[row] = starts[ranks[row] >> 1]
        starts[ranks[row] >> 1] += 1


@inlined
def _count_bits(word: np.uint64) -> np.int64:
    """Count by the usual sideways addition, which LLVM turns into one instruction."""
    word -= word >> np.uint64(1) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + (
        word >> np.uint64(2) & np.uint64(0x3333333333333333)
    )
    word = word + (word >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64(word * np.uint64(0x0101010101010101) >> np.uint64(56))


@Loop
def _count_inversions(places: Ranks, seen: Words, tree: Ranks) -> np.int64:
    """Keep a bit for each place seen, and a Fenwick tree of how many each word holds."""
    total = np.int64(0)
    for row in range(len(places)):
        word, bit = np.int64(places[row] >> 6), np.uint64(1) << np.uint64(places[row] & 63)
        below = _count_bits(seen[word] & bit - np.uint64(1))
        seen[word] |= bit
        node = word
        while node:
            below += tree[node]
            node &= node - 1
        node = word + 1
        while node < len(tree):
            tree[node] += 1
            node += node & -node
        total += row - below
    return total
