"""What a pass over many columns finds: the entries, and the columns that can give none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from covary.inputs.column import Floats
from covary.kernels.moments import Codes


class Entries(NamedTuple):
    """Pairs of columns, by their places among the names, and what each pair gives or NaN."""

    left: Codes
    right: Codes
    n: Codes
    estimates: Floats
    pvalues: Floats


class Survey(NamedTuple):
    """The entries, with the number of rows and of values in each column."""

    entries: Entries
    rows: int
    counts: Codes
    reasons: dict[str, str]  # Why a column gives no coefficient at all.
    approximate: bool = False  # Whether small samples went without their exact tests.


def pairs_of(count: int, *, targeted: bool) -> tuple[Codes, Codes]:
    """Return every pair of so many columns, or with a target, which is first, only its pairs."""
    if targeted:
        return np.zeros(count - 1, dtype=np.intp), np.arange(1, count)
    left, right = (np.arange(count)[:, None] < np.arange(count)).nonzero()
    return left, right


def reasons_of(
    names: Sequence[str], counts: Codes, constant: Codes, infinite: Codes
) -> dict[str, str]:
    """Return why some columns can have no coefficient."""
    causes = (
        ("is constant", constant),
        ("has no values", counts == 0),
        ("holds infinity", infinite),
    )
    found = {place: reason for reason, holds in causes for place in np.flatnonzero(holds).tolist()}
    return {names[place]: found[place] for place in sorted(found)}
