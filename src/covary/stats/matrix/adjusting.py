"""Adjust p-values for how many tests were made."""

from typing import Literal

import numpy as np

from covary.inputs.column import Floats

Adjustment = Literal["holm", "bh", "none"]
TITLES = {"holm": "Holm", "bh": "Benjamini-Hochberg", "none": ""}
OTHER_NAMES = {"fdr": "bh", "fdr_bh": "bh", "benjamini-hochberg": "bh"}  # As in R and statsmodels.


def adjusted(pvalues: Floats, adjustment: str) -> Floats:
    """Return adjusted p-values. NaN marks a test that was not made, and does not count.

    >>> adjusted(np.array([0.04, np.nan, 0.01, 0.03]), "holm").tolist()
    [0.06, nan, 0.03, 0.06]
    """
    result = pvalues.copy()
    tests = np.count_nonzero(pvalues >= 0)
    order = np.argsort(pvalues)[:tests]
    rising, ranks = pvalues[order], np.arange(1, tests + 1)
    if adjustment == "holm":
        result[order] = np.maximum.accumulate(rising * ranks[::-1])
    elif adjustment == "bh":
        result[order] = np.minimum.accumulate((rising * tests / ranks)[::-1])[::-1]
    return np.minimum(result, 1)
