"""Number the rows of a Polars text column by its sorted labels."""

from concurrent.futures import ThreadPoolExecutor
from secrets import randbits
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

_HASHED_ROWS = 200_000
_SAMPLE_ROWS = 100_000
_MOST_HASHED_LABELS = 30_000
_SLOTS = 1 << 20
_PIECE_ROWS = 1 << 17


def codes_and_labels(text: pl.Series) -> tuple[NDArray[Any], list[str]]:
    """Return each row's position in the labels, which is negative for a null, and the labels."""
    if len(text) >= _HASHED_ROWS:
        # An even stride would miss most of the labels of a panel, which come round in turn.
        rows = np.sort(np.random.default_rng(0).integers(len(text), size=_SAMPLE_ROWS))
        known = text.gather(rows).unique().drop_nulls()
        if 0 < len(known) <= _MOST_HASHED_LABELS:
            return _by_hash(text, known.gather(known.cast(pl.String).arg_sort()))
    labels = _sorted_labels(text)
    return _codes(text, labels), labels.to_list()


def _by_hash(text: pl.Series, known: pl.Series) -> tuple[NDArray[Any], list[str]]:
    """Look rows up by a 64-bit hash, many times faster than by their text.

    The seed is random, so whatever the text, two labels are confused less than once in 10⁸
    columns. Rows that the table lacks are then matched by their text.
    """
    seed, count = randbits(63), len(known)
    hashes = known.hash(seed).to_numpy()
    # A hash's low bits give its slot, and XOR with the slot leaves a code only if the rest agree.
    table = np.zeros(_SLOTS, dtype=np.uint64)
    table[hashes % _SLOTS] = hashes ^ np.arange(count, dtype=np.uint64)
    codes: NDArray[Any] = np.empty(len(text), dtype=np.int16)

    def look_up(start: int) -> NDArray[np.intp]:
        own = text.slice(start, _PIECE_ROWS).hash(seed).to_numpy()
        found = table.take(own.view(np.int64) & (_SLOTS - 1))
        found ^= own
        codes[start : start + _PIECE_ROWS] = found
        return np.flatnonzero(found >= count) + start

    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        missed = np.concatenate(list(pool.map(look_up, range(0, len(text), _PIECE_ROWS))))
    rest = text.gather(missed)
    labels = _sorted_labels(pl.concat([known, rest]))
    if len(labels) > count:
        codes[missed] = 0
        codes = _codes(known, labels).take(codes)
    codes[missed] = _codes(rest, labels)
    return codes, labels.to_list()


def _sorted_labels(text: pl.Series) -> pl.Series:
    return text.unique().drop_nulls().cast(pl.String).sort()


def _codes(text: pl.Series, labels: pl.Series) -> NDArray[np.int32]:
    positions = text.cast(pl.String).cast(pl.Enum(labels)).to_physical().cast(pl.Int32)
    return positions.fill_null(-1).to_numpy()
