"""Recognise groups that were made from x and y themselves, and so are no third variable."""

import numpy as np

from covary.inputs.column import Column, Floats
from covary.kernels.moments import Codes

_TRUE_GAP = 0.125  # Of the groups' usual width. Bands cut from one range lie closer than this.
# A cut runs through the crowd, where clusters that just touch thin out: the outer 15% of a normal
# cluster's width holds about 5% of its rows, and that of a band 15%.
_EDGE, _CROWDED = 0.15, 0.1


def is_bands_of(column: Column, codes: Codes) -> bool:
    """Say whether the groups are adjoining ranges of a column, as age bands are of age."""
    values = np.asarray(column.values, dtype=np.float64)
    return _adjoining(values, codes, _step(values))


@np.errstate(all="ignore")
def is_score_of(x: Column, y: Column, codes: Codes) -> bool:
    """Say whether the groups are the values or bands of x + y or x - y, as grades are of marks.

    Holding such a score fixed makes a correlation out of nothing.
    """
    xs, ys = x.floats(), y.floats()
    step = min(_step(xs), _step(ys))
    return _adjoining(xs + ys, codes, step) or _adjoining(xs - ys, codes, step)


def _adjoining(values: Floats, codes: Codes, step: float) -> bool:
    lows, highs = np.full(codes.max() + 1, np.inf), np.full(codes.max() + 1, -np.inf)
    np.minimum.at(lows, codes, values)
    np.maximum.at(highs, codes, values)
    order = np.lexsort((highs, lows))
    gaps = lows[order][1:] - highs[order][:-1]
    widest_gap = max(_TRUE_GAP * float(np.median(highs - lows)), 1.01 * step)
    if gaps.min() < 0 or np.median(gaps) > widest_gap:
        return False
    margin, sizes = _EDGE * (highs - lows)[codes], np.bincount(codes)
    at_top = np.bincount(codes, values >= highs[codes] - margin) / sizes
    at_bottom = np.bincount(codes, values <= lows[codes] + margin) / sizes
    return bool(np.mean([at_top[order[:-1]], at_bottom[order[1:]]]) >= _CROWDED)


def _step(values: Floats) -> float:
    """Return the least difference between values: bands of whole years lie a year apart."""
    return float(np.diff(np.unique(values)).min(initial=np.inf))
