"""Running totals kept in fixed lanes, so that NumPy and compiled loops agree bit for bit.

Row i of a block always goes to lane i mod LANES, and each lane adds its rows in order.
Each operation has two forms. The compiled one takes one row, and a flat array with LANES
cells to a slot. The NumPy one takes a block shaped (rows, lanes), or one flat row, and an array
(slots, lanes).
Compiled indexes are unsigned: the check for a negative one keeps a loop from vectorising.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covary.kernels.compiler import compiled_as, inlined
from covary.kernels.double_double import Value, Wide, plus

Floats = NDArray[np.float64]

LANES = 16


@compiled_as(lambda values: range(np.uint64(len(values))))
def each_lane(_values: Floats) -> Iterable[Any]:
    """Return the indexes that visit every lane: NumPy takes them all at once."""
    return (...,)


def prefetch(_values: Floats, _row: int) -> None:
    """Hint that a row will be read soon. It may lie past the end. Compiled, this is one opcode."""


@compiled_as(lambda keep, value, stand_in: value if keep else stand_in)
def pick(keep: Value, value: Value, stand_in: float) -> Value:
    """Return `value` where `keep` holds, else `stand_in`."""
    return value if np.count_nonzero(keep) == keep.size else np.where(keep, value, stand_in)


@inlined
def _cell(slot: int, lane: int) -> np.uint64:
    return np.uint64(slot * LANES) + np.uint64(lane)


def _add_row(totals: Floats, slot: int, lane: int, term: Value) -> None:
    totals[_cell(slot, lane)] += term


@compiled_as(_add_row)
def add(totals: Floats, slot: int, _lane: int, term: Value) -> None:
    """Add a term to the total in `slot`."""
    totals[slot] = term if term.ndim == 1 else np.einsum("ij->j", term, dtype=np.float64)


def _add_wide_row(totals: Floats, slot: int, lane: int, term: Wide) -> None:
    high, low = _cell(slot, lane), _cell(slot + 1, lane)
    totals[high], totals[low] = plus((totals[high], totals[low]), term)


@compiled_as(_add_wide_row)
def add_wide(totals: Floats, slot: int, _lane: int, term: Wide) -> None:
    """Add a double-double term to the total in `slot` and the slot after it."""
    totals[slot], totals[slot + 1] = term if term[0].ndim == 1 else sum_wide(term)


def sum_wide(terms: Wide) -> Wide:
    """Add up double-double terms along the first axis, in order."""
    high, low = terms
    if len(high) == 1:
        return high[0], low[0]
    running = np.add.accumulate(high)
    _, errors = plus((running[:-1], 0.0), (high[1:], low[1:]))
    errors[0] += low[0]
    return running[-1], np.add.reduce(errors)


def _stretch_row(totals: Floats, slot: int, lane: int, value: float) -> None:
    low, high = _cell(slot, lane), _cell(slot + 1, lane)
    totals[low] = value if value < totals[low] else totals[low]
    totals[high] = value if value > totals[high] else totals[high]


@compiled_as(_stretch_row)
def stretch(totals: Floats, slot: int, _lane: int, value: Value) -> None:
    """Keep the least value in `slot` and the greatest in the slot after it."""
    if value.ndim == 1:
        totals[slot] = totals[slot + 1] = value
    else:
        totals[slot], totals[slot + 1] = value.min(), value.max()


def _hold_row(held: Floats, slot: int, lane: int, value: Wide) -> None:
    held[_cell(slot, lane)], held[_cell(slot + 1, lane)] = value


@compiled_as(_hold_row)
def hold(held: Any, slot: int, _lane: int, value: Wide) -> None:
    """Put a double-double value aside for a later loop. In NumPy `held` is a dict."""
    held[slot] = value


@compiled_as(lambda held, slot, lane: (held[_cell(slot, lane)], held[_cell(slot + 1, lane)]))
def recall(held: Any, slot: int, _lane: int) -> Value:
    """Return the value that `hold` put aside."""
    return held[slot]
