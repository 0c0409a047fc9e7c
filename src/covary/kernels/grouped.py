"""One threaded pass over the rows, giving the moments of each group."""

import numpy as np

from covary.kernels.compiler import Loop, inlined
from covary.kernels.double_double import Value
from covary.kernels.drivers import FEW_ROWS, Numbers, aligned_zeros, one_type
from covary.kernels.lanes import Floats
from covary.kernels.moments import SAFE_SQUARES, Codes, Moments, first_rows
from covary.kernels.threads import in_threads

# A group's eight cells fill one cache line: two centres, the count, then the five terms.
_X, _Y, _COUNT, _SUMS, _CELLS = 0, 1, 2, 3, 8
_LEAST_BLOCK_ROWS = 1 << 16
_BLOCK_ROWS_A_GROUP = 128  # Fewer, and merging the blocks would cost more than summing them.
_PIECE_ROWS = 1 << 16
_NUMPY_SECONDS_PER_ROW = 25e-9


def group_moments(codes: Codes, count: int, x: Numbers, y: Numbers) -> Moments:
    """Sum over the rows where neither x nor y is NaN. Codes lie below `count`; there are rows.

    The result has the same bits on any number of threads, compiled or not.
    """
    compiled = len(x) > FEW_ROWS and _add_rows.pays(len(x) * _NUMPY_SECONDS_PER_ROW)
    blocks = -(-len(x) // max(_LEAST_BLOCK_ROWS, _BLOCK_ROWS_A_GROUP * count))
    size = -(-len(x) // blocks)

    @np.errstate(all="ignore")
    def summarise(start: int) -> Moments:
        rows = codes[start : start + size], x[start : start + size], y[start : start + size]
        table = aligned_zeros((count, _CELLS))
        (_fill_compiled if compiled else _fill_in_numpy)(table, *rows)
        return _centred(table, *rows)

    return Moments.merged(*in_threads(summarise, range(0, len(x), size)))


@inlined
def _terms(u: Value, v: Value) -> tuple[Value, ...]:
    return u, v, u * u, u * v, v * v


@Loop
def _add_rows(table: Floats, codes: Codes, x: Floats, y: Floats) -> None:
    """Centre each group on its first complete row, and add up the terms about that."""
    for row in range(len(codes)):
        if x[row] == x[row] and y[row] == y[row]:
            group = np.uint64(codes[row])
            if table[group, _COUNT] == 0:
                table[group, _X], table[group, _Y] = x[row], y[row]
            terms = _terms(x[row] - table[group, _X], y[row] - table[group, _Y])
            table[group, _COUNT] += 1
            for slot in range(_CELLS - _SUMS):
                table[group, _SUMS + slot] += terms[slot]


def _fill_compiled(table: Floats, codes: Codes, x: Numbers, y: Numbers) -> None:
    for start in range(0, len(x), _PIECE_ROWS):  # Any change of dtype then stays in the cache.
        rows = slice(start, start + _PIECE_ROWS)
        _add_rows(table, one_type(codes[rows], np.intp), one_type(x[rows]), one_type(y[rows]))


def _fill_in_numpy(table: Floats, codes: Codes, x: Numbers, y: Numbers) -> None:
    codes, x, y = _complete(codes, x, y, True)
    if len(codes):
        first = first_rows(codes, len(table))
        table[:, _X], table[:, _Y] = x[first], y[first]
        table[:, _COUNT] = np.bincount(codes, minlength=len(table))
        for slot, term in enumerate(_terms(x - x[first][codes], y - y[first][codes]), _SUMS):
            table[:, slot] = np.bincount(codes, term, len(table))


def _complete(codes: Codes, x: Numbers, y: Numbers, wanted: Value) -> tuple[Codes, Floats, Floats]:
    keep = wanted & (x == x) & (y == y)
    rows = slice(None) if keep.all() else keep
    return codes[rows].astype(np.intp, copy=False), one_type(x[rows]), one_type(y[rows])


def _centred(table: Floats, codes: Codes, x: Numbers, y: Numbers) -> Moments:
    """Turn sums into moments. Where that would lose digits, take them from the rows instead."""
    sums = table.T.copy()
    moments, uu, vv = Moments.from_sums(*sums), sums[-3], sums[-1]
    least, most = SAFE_SQUARES
    sound = (np.minimum(uu, vv) > least) & (np.maximum(uu, vv) < most)
    doubtful = ~(sound & moments.keeps_digits(uu, vv)) & (moments.n > 1)
    if doubtful.any():
        codes, x, y = _complete(codes, x, y, doubtful[codes])
        moments.put(doubtful, Moments.of_rows(x, y).combined(codes, len(table)).take(doubtful))
    return moments
