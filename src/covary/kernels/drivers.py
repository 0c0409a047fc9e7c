"""Run the terms of the power sums over all rows, in NumPy or compiled, on threads."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covary.kernels import terms
from covary.kernels.lanes import LANES, Floats, sum_wide
from covary.kernels.terms import BLOCK_ROWS, COUNT, SUMS, X_RANGE, Y_RANGE, Frame
from covary.kernels.threads import in_threads

Numbers = NDArray[Any]  # Any real dtype whose values a float64 holds.

# Up to this many rows each has a lane to itself, and nothing is compiled.
FEW_ROWS = 1024
_TASK_BLOCKS = 16
_NUMPY_SECONDS_PER_ROW_AND_SLOT = {False: 0.5e-9, True: 4e-9}  # By whether the sums are wide.


@np.errstate(all="ignore")  # A bad guess of the scale overflows, and shows in the ranges.
def slot_totals(
    x: Numbers, y: Numbers, weights: Numbers | None, frame: Frame, degree: int | None
) -> list[float]:
    """Return the total of each slot: of the plain terms for degree None, else of the wide ones."""
    wide = degree is not None
    slots = SUMS + (5 if degree is None else 2 * (3 * degree + 3))
    if len(x) <= FEW_ROWS:
        lanes = np.empty((slots, len(x)))
        _run_block(x, y, weights, frame, degree, lanes)
        return _collapse(lanes, wide)

    loop = terms.wide_loop if wide else terms.plain_loop
    compiled = loop.pays(len(x) * slots * _NUMPY_SECONDS_PER_ROW_AND_SLOT[wide])
    blocks = aligned_zeros((-(-len(x) // BLOCK_ROWS), slots, LANES))
    blocks[:, X_RANGE:Y_RANGE], blocks[:, Y_RANGE:COUNT] = frame.x_centre, frame.y_centre

    def task(first: int) -> None:
        rows = slice(first * BLOCK_ROWS, (first + _TASK_BLOCKS) * BLOCK_ROWS)
        run = _run_compiled if compiled else _run_in_numpy
        some_weights = None if weights is None else weights[rows]
        run(x[rows], y[rows], some_weights, frame, degree, blocks[first : first + _TASK_BLOCKS])

    in_threads(task, range(0, len(blocks), _TASK_BLOCKS))
    return _collapse(blocks.transpose(1, 0, 2).reshape(slots, -1), wide)


def _collapse(lanes: Floats, wide: bool) -> list[float]:
    """Reduce an array (slots, lanes) to one total for each slot, in a fixed order."""
    totals: list[float] = np.add.reduce(lanes, axis=1).tolist()
    for slot in (X_RANGE, Y_RANGE):
        lows, highs = lanes[slot], lanes[slot + 1]
        totals[slot], totals[slot + 1] = lows.item(lows.argmin()), highs.item(highs.argmax())
    if wide:
        high, low = sum_wide((lanes[SUMS::2].T, lanes[SUMS + 1 :: 2].T))
        totals[SUMS::2], totals[SUMS + 1 :: 2] = high.tolist(), low.tolist()
    return totals


def _run_compiled(
    x: Numbers, y: Numbers, weights: Numbers | None, frame: Frame, degree: int | None, out: Floats
) -> None:
    x, y, out = one_type(x), one_type(y), out.reshape(len(out), -1)
    if degree is None:
        terms.plain_loop(x, y, frame, out)
    else:
        weights = one_type(np.ones(LANES) if weights is None else weights)
        terms.wide_loop(x, y, weights, degree, frame, out)


@np.errstate(all="ignore")  # Each thread has a state of its own.
def _run_in_numpy(
    x: Numbers, y: Numbers, weights: Numbers | None, frame: Frame, degree: int | None, out: Floats
) -> None:
    # Once it has freed this much, glibc stops giving each temporary back to the system.
    np.empty(32 * BLOCK_ROWS)
    for number, block in enumerate(out):
        rows = slice(number * BLOCK_ROWS, (number + 1) * BLOCK_ROWS)
        _run_block(
            x[rows], y[rows], None if weights is None else weights[rows], frame, degree, block
        )


def _run_block(
    x: Numbers, y: Numbers, weights: Numbers | None, frame: Frame, degree: int | None, out: Floats
) -> None:
    lanes = out.shape[1]
    x, y = _in_lanes(x, lanes), _in_lanes(y, lanes)
    if degree is None:
        terms.plain_terms(x, y, frame, out, 0)
    else:
        weights = np.ones(x.shape) if weights is None else _in_lanes(weights, lanes)
        terms.wide_terms(x, y, weights, degree, frame, out, {})


def _in_lanes(values: Numbers, lanes: int) -> Floats:
    """Shape values as (rows, lanes), or leave them flat if they make just one row."""
    if gap := -len(values) % lanes:
        values = np.concatenate([values, np.full(gap, np.nan)], dtype=np.float64)
    floats = np.asarray(values, dtype=np.float64)
    return floats if len(floats) == lanes else floats.reshape(-1, lanes)


def aligned_zeros(shape: tuple[int, ...]) -> Floats:
    """Start on a 64-byte cache line: a vector stored across two lines takes twice as long."""
    size = math.prod(shape)
    cells = np.zeros(size + 8)
    return cells[-cells.ctypes.data % 64 // 8 :][:size].reshape(shape)


def one_type(values: Numbers, dtype: Any = np.float64) -> Numbers:
    """Numba compiles anew for each dtype, layout and read-only flag, so give it only one."""
    view = np.ascontiguousarray(values, dtype=dtype).view()
    view.flags.writeable = False
    return view
