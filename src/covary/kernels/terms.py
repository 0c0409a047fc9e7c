"""What one row adds to the power sums, and the compiled loops over the rows.

The terms are in u = x·scale - centre·scale and likewise v for y. Each scale is a power of
two, so scaling is exact. An incomplete row is moved to the centre, where it adds nothing.
"""

from typing import Any, NamedTuple

import numpy as np

from covary.kernels.compiler import Loop, inlined
from covary.kernels.double_double import Value, exact_sum, times
from covary.kernels.lanes import (
    LANES,
    Floats,
    add,
    add_wide,
    each_lane,
    hold,
    pick,
    prefetch,
    recall,
    stretch,
)

# The slots of the totals: least and greatest x, the same for y, the count, then the sums.
X_RANGE, Y_RANGE, COUNT, SUMS = 0, 2, 4, 5
_HELD_U, _HELD_POWER, _HELD_CROSS = 0, 2, 4

BLOCK_ROWS = 1 << 16
# The plain loop waits on memory, so it asks this far ahead for each cache line of 8 rows.
_ROWS_AHEAD, _LINE_ROWS = 768, 8


class Frame(NamedTuple):
    """The shift and the scales that bring the data near 1. The centres are data values."""

    x_centre: float
    x_scale: float
    y_centre: float
    y_scale: float
    weight_scale: float


@inlined
def _admit(x: Value, y: Value, keep: Value, frame: Frame, totals: Floats, lane: int) -> Value:
    x, y = pick(keep, x, frame.x_centre), pick(keep, y, frame.y_centre)
    stretch(totals, X_RANGE, lane, x)
    stretch(totals, Y_RANGE, lane, y)
    add(totals, COUNT, lane, keep)
    return x * frame.x_scale, y * frame.y_scale


@inlined
def plain_terms(x: Value, y: Value, frame: Frame, totals: Floats, lane: int) -> None:
    """Add v², then u and u², then v and uv, in ordinary floats."""
    u, v = _admit(x, y, (x == x) & (y == y), frame, totals, lane)
    u -= frame.x_centre * frame.x_scale
    v -= frame.y_centre * frame.y_scale
    add(totals, SUMS, lane, v * v)
    add(totals, SUMS + 1, lane, u)
    add(totals, SUMS + 2, lane, u * u)
    add(totals, SUMS + 3, lane, v)
    add(totals, SUMS + 4, lane, u * v)


@inlined
def wide_terms(
    x: Floats, y: Floats, w: Floats, degree: int, frame: Frame, totals: Floats, held: Any
) -> None:
    """Add w·v², w·uᵏ up to twice the degree and w·uᵏ·v up to the degree, in double-double."""
    for lane in each_lane(x):
        keep = (x[lane] == x[lane]) & (y[lane] == y[lane]) & (w[lane] > 0)
        u, v = _admit(x[lane], y[lane], keep, frame, totals, lane)
        v = exact_sum(v, -frame.y_centre * frame.y_scale)
        weight = pick(keep, w[lane], 0.0) * frame.weight_scale
        power = (weight, weight * 0.0)
        cross = times(power, v)
        hold(held, _HELD_U, lane, exact_sum(u, -frame.x_centre * frame.x_scale))
        hold(held, _HELD_POWER, lane, power)
        hold(held, _HELD_CROSS, lane, cross)
        add_wide(totals, SUMS, lane, times(cross, v))
    slot = SUMS + 2
    for series, highest in ((_HELD_POWER, 2 * degree), (_HELD_CROSS, degree)):
        for lane in each_lane(x):
            add_wide(totals, slot, lane, recall(held, series, lane))
        for _ in range(highest):
            slot += 2
            for lane in each_lane(x):
                term = times(recall(held, series, lane), recall(held, _HELD_U, lane))
                hold(held, series, lane, term)
                add_wide(totals, slot, lane, term)
        slot += 2


@Loop
def plain_loop(x: Floats, y: Floats, frame: Frame, totals: Floats) -> None:
    """Add each row's plain terms to the totals of its block."""
    # Four rows of a lane are read before any is added, so its totals are stored only once.
    whole = len(x) - len(x) % (4 * LANES)
    for start in range(0, whole, 4 * LANES):
        xs, ys, block = x[start:], y[start:], totals[start // BLOCK_ROWS]
        for row in range(_ROWS_AHEAD, _ROWS_AHEAD + 4 * LANES, _LINE_ROWS):
            prefetch(xs, row)
            prefetch(ys, row)
        for lane in range(LANES):
            x0, x1, x2, x3 = xs[lane], xs[lane + LANES], xs[lane + 2 * LANES], xs[lane + 3 * LANES]
            y0, y1, y2, y3 = ys[lane], ys[lane + LANES], ys[lane + 2 * LANES], ys[lane + 3 * LANES]
            plain_terms(x0, y0, frame, block, lane)
            plain_terms(x1, y1, frame, block, lane)
            plain_terms(x2, y2, frame, block, lane)
            plain_terms(x3, y3, frame, block, lane)
    for row in range(whole, len(x)):
        plain_terms(x[row], y[row], frame, totals[-1], row % LANES)


@Loop
def wide_loop(x: Floats, y: Floats, w: Floats, degree: int, frame: Frame, totals: Floats) -> None:
    """Add each row's wide terms to the totals of its block."""
    held = np.empty((_HELD_CROSS + 2) * LANES)
    for start in range(0, len(x), LANES):
        stop, block = start + LANES, totals[start // BLOCK_ROWS]
        weights = w[start % len(w) :]  # Without weights, one row of ones serves them all.
        wide_terms(x[start:stop], y[start:stop], weights, degree, frame, block, held)
