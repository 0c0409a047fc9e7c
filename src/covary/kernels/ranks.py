"""Average ranks, doubled so that they are whole numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from covary.kernels.compiler import Loop
from covary.kernels.threads import in_threads

Ranks = NDArray[np.uint32]
Words = NDArray[np.uint64]

MAX_ROWS = 2**31 - 1  # Twice a rank must fit in 32 bits.

_NUMPY_SECONDS_PER_ROW = 25e-9
_THREADED_ROWS = 20_000
_COMPILED_ROWS = 2_000
_SIGN = np.uint64(1 << 63)
# With up to 2^14 distinct values, counting them in a hash table is quicker than sorting.
_TABLE_BITS = 16
_FEW_VALUES = 1 << (_TABLE_BITS - 2)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hash.
_LONGEST_PROBE = 64


def rank_columns(*columns: NDArray[Any]) -> list[Ranks]:
    """Rank each column, a column to a thread."""
    return in_threads(doubled_ranks, columns, worthwhile=len(columns[0]) >= _THREADED_ROWS)


def doubled_ranks(values: NDArray[Any]) -> Ranks:
    """Return twice the rank of each value, from 1; ties share their mean. There is no NaN.

    >>> doubled_ranks(np.array([4.0, 2.0, 1.0, 0.0, 0.0])).tolist()
    [10, 8, 6, 3, 3]
    """
    sortable = len(values) >= _COMPILED_ROWS and values.dtype.kind != "O" and values.itemsize <= 8
    if sortable and _pack.pays(len(values) * _NUMPY_SECONDS_PER_ROW):
        keys = _sort_keys(values)
        ranks = _ranks_by_counting(keys)
        return _ranks_by_packed_sort(keys) if ranks is None else ranks
    order = values.argsort()
    ordered = values[order]
    ranks = np.empty(len(values), dtype=np.uint32)
    steps = ordered[1:] != ordered[:-1]
    if np.count_nonzero(steps) == len(steps):
        ranks[order] = np.arange(2, 2 * len(values) + 1, 2, dtype=np.uint32)
    else:
        edges = np.concatenate(([True], steps, [True])).nonzero()[0]
        counts = edges[1:] - edges[:-1]
        ranks[order] = tied_ranks(counts).repeat(counts)
    return ranks


def dense_ranks(values: NDArray[Any]) -> tuple[Ranks, NDArray[np.intp]]:
    """Number the distinct values from 0, in order. Return each row's number, and a row of each.

    >>> dense_ranks(np.array([4.0, 2.0, 4.0, 0.5]))[0].tolist()
    [2, 1, 2, 0]
    """
    ranks = doubled_ranks(values)
    ranks >>= 1
    table = np.zeros(len(values) + 1, dtype=np.uint32)
    table[ranks] = np.arange(1, len(values) + 1, dtype=np.uint32)
    used = table.nonzero()[0]
    examples = table[used].astype(np.intp) - 1
    table[used] = np.arange(len(used))
    return table.take(ranks), examples


def tied_ranks(counts: NDArray[Any]) -> Ranks:
    """Return the doubled rank of each distinct value, given their counts in rising order."""
    ranks: Ranks = (2 * counts.cumsum() - counts + 1).astype(np.uint32)
    return ranks


def _sort_keys(values: NDArray[Any]) -> Words:
    """Return unsigned integers that sort as the values do."""
    if values.dtype.kind in "ub":
        return values.astype(np.uint64)
    if values.dtype.kind == "i":
        return values.astype(np.int64, copy=False).view(np.uint64) ^ _SIGN
    keys: Words = np.add(values, 0.0, dtype=np.float64).view(np.uint64)  # Adding 0 turns -0 into 0.
    _order_float_bits(keys)
    return keys


@Loop
def _order_float_bits(keys: Words) -> None:
    for row in range(len(keys)):
        keys[row] = ~keys[row] if keys[row] & _SIGN else keys[row] | _SIGN


def _ranks_by_counting(keys: Words) -> Ranks | None:
    """Rank a column of few distinct values. Return None if it has many."""
    table = np.empty(1 << _TABLE_BITS, dtype=np.uint64)
    counts = np.zeros(len(table), dtype=np.uint32)
    ranks = np.empty(len(keys), dtype=np.uint32)
    if not _count(keys, table, counts, ranks):
        return None
    used = counts.nonzero()[0]
    used = used[table[used].argsort()]
    counts[used] = tied_ranks(counts[used])
    _look_up(ranks, counts)
    return ranks


@Loop
def _count(keys: Words, table: Words, counts: Ranks, cells: Ranks) -> bool:
    distinct = 0
    for row in range(len(keys)):
        key = keys[row]
        cell = np.uint16((key ^ key >> np.uint64(32)) * _GOLDEN_RATIO >> np.uint64(48))
        probes = 0
        while counts[cell] and table[cell] != key and probes < _LONGEST_PROBE:
            cell = np.uint16(cell + 1)
            probes += 1
        if not counts[cell]:
            table[cell] = key
            distinct += 1
        if distinct > _FEW_VALUES or probes == _LONGEST_PROBE:
            return False
        counts[cell] += 1
        cells[row] = cell
    return True


@Loop
def _look_up(cells: Ranks, table: Ranks) -> None:
    for row in range(len(cells)):
        cells[row] = table[cells[row]]


def _ranks_by_packed_sort(keys: Words) -> Ranks:
    """Sort words that hold a key's leading bits and its row, which beats an argsort."""
    row_bits = np.uint64(len(keys).bit_length())
    least = keys.min()
    spare_bits = np.uint64(64 - int(keys.max() - least).bit_length())
    words = np.empty_like(keys)
    _pack(keys, least, spare_bits, row_bits, words)
    words.sort()
    ranks = np.empty(len(keys), dtype=np.uint32)
    doubtful = np.empty(len(keys), dtype=np.uint32)
    places = doubtful[: _assign(words, keys, row_bits, ranks, doubtful)]
    # Runs that differ only in the bits cut off are ranked by their whole keys, all at once.
    rows = (words[places] & (np.uint64(1) << row_bits) - np.uint64(1)).astype(np.intp)
    rows = rows[keys[rows].argsort()]
    _assign_sorted(rows, keys, places, ranks)
    return ranks


@Loop
def _pack(keys: Words, least: int, spare_bits: int, row_bits: int, words: Words) -> None:
    for row in range(len(keys)):
        words[row] = (keys[row] - least) << spare_bits >> row_bits << row_bits | np.uint64(row)


@Loop
def _assign(words: Words, keys: Words, row_bits: int, ranks: Ranks, doubtful: Ranks) -> int:
    """Rank each run of equal leading bits as a tie; list the places of runs that are not."""
    row_mask = (np.uint64(1) << row_bits) - np.uint64(1)
    start = found = 0
    while start < len(words):
        first, stop, tied = words[start], start + 1, True
        while stop < len(words) and (words[stop] ^ first) <= row_mask:
            tied &= keys[words[stop] & row_mask] == keys[first & row_mask]
            stop += 1
        for place in range(start, stop):
            ranks[words[place] & row_mask] = start + stop + 1
            if not tied:
                doubtful[found] = place
                found += 1
        start = stop
    return found


@Loop
def _assign_sorted(rows: NDArray[np.intp], keys: Words, places: Ranks, ranks: Ranks) -> None:
    start = 0
    for stop in range(1, len(rows) + 1):
        if stop == len(rows) or keys[rows[stop]] != keys[rows[start]]:
            for tied in range(start, stop):
                ranks[rows[tied]] = places[start] + places[stop - 1] + 2
            start = stop
