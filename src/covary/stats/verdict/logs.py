"""Would logarithms make the picture simple?"""

import math
from typing import NamedTuple

import numpy as np

from covary.inputs.column import Column
from covary.inputs.selection import logs_of
from covary.stats.correlation import correlation_of
from covary.stats.pair import Pair
from covary.stats.verdict.cloud import LOPSIDED, reaches, sample_places
from covary.stats.verdict.part import pair_of
from covary.stats.verdict.reading import read

# Over a narrower range of values than this factor, a logarithm is nearly a straight line.
LEAST_RANGE = 3.0
# Logs suit a column that reaches at least this many times as far above its median as below.
LEAST_LEAN = 1.3
# Logs that leave some flaw are no help if they also take this much off r.
MOST_LOST = 0.1
# Choosing among three scales takes fewer rows than finding a flaw does.
_TRIAL_ROWS = 1_000

_PLACES = {"x": (0,), "y": (1,), "both": (0, 1)}


class Logs(NamedTuple):
    """Which columns to take logs of, r after that, and whether no flaw of shape is left."""

    which: str
    r: float
    cures: bool


def find_logs(pair: Pair, x: Column, y: Column) -> Logs | None:
    """Return the logs that give a straight, even band, or else those that undo a strong skew."""
    if pair.selection.changes or pair.selection.log:
        return None
    able = [_spans_magnitudes(column) for column in (x, y)]
    sample = sample_places(len(x.values), _TRIAL_ROWS)
    columns = [x.take(sample), y.take(sample)]
    if any(column.values.min() == column.values.max() for column in columns):
        return None
    leans = [_lean(column) if able[k] else 0 for k, column in enumerate(columns)]
    lopsided = {k for k in (0, 1) if leans[k] >= LOPSIDED}
    least_r = abs(correlation_of(pair_of(*columns)).estimate) - MOST_LOST
    merits = {}
    for which, places in _PLACES.items():
        if all(able[k] for k in places) and max(leans[k] for k in places) >= LEAST_LEAN:
            logged = logs_of(columns, places)
            cures, covers = read(*logged).straight_and_even, lopsided <= set(places)
            r = abs(correlation_of(pair_of(*logged)).estimate)
            if cures or (lopsided and covers and r >= least_r):
                merits[which] = cures, covers, r
    if not merits:
        return None
    which = max(merits, key=merits.__getitem__)
    all_rows = pair_of(*logs_of((x, y), _PLACES[which]))
    return Logs(which, correlation_of(all_rows).estimate, merits[which][0])


def _spans_magnitudes(column: Column) -> bool:
    if column.kind not in ("number", "duration"):
        return False
    low, high = column.exact(column.values.min()), column.exact(column.values.max())
    return 0 < low < high / LEAST_RANGE


def _lean(column: Column) -> float:
    """Return how many times as far a column reaches above its median as below."""
    below, above = reaches(np.sort(column.floats()))
    return above / below if below else math.inf if above else 0
