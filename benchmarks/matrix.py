"""The correlations of many columns, with their p-values."""

import numpy as np
import pandas as pd
from scipy import special

import covary
from benchmarks.timing import race


def table(columns, missing):
    rng = np.random.default_rng(2027)
    shared = rng.normal(size=(20_000, 1)) * rng.normal(0, 0.5, columns)
    values = rng.normal(10, 2, shared.shape) + shared
    return pd.DataFrame(np.where(rng.random(values.shape) < missing, np.nan, values))


def ours(frame, method):
    result = covary.matrix(frame, method=method)
    assert result.pvalues[0, 1] <= 1
    return result.estimates + 2  # So that the check of agreement is absolute.


def corrcoef_with_pvalues(values):
    r, df = np.corrcoef(values, rowvar=False), len(values) - 2
    upper = np.abs(r[np.triu_indices(len(r), 1)])
    assert special.stdtr(df, -upper * np.sqrt(df / (1 - upper**2)))[0] <= 1
    return r + 2


def rows():
    gappy, whole, narrow = table(300, 0.05), table(300, 0), table(40, 0.05)
    values = whole.to_numpy()
    yield from race(
        "Pearson matrix, 20,000 × 300, 5% missing",
        lambda: ours(gappy, "pearson"),
        {"pandas": (lambda: gappy.corr() + 2, 10)},
    )
    yield from race(
        "Pearson matrix, 20,000 × 300, complete",
        lambda: ours(whole, "pearson"),
        {
            "`numpy.corrcoef`, without p": (lambda: np.corrcoef(values, rowvar=False) + 2, 1),
            "The same, with p from SciPy": (lambda: corrcoef_with_pvalues(values), 1),
        },
    )
    yield from race(
        "Spearman matrix, 20,000 × 40, 5% missing",
        lambda: ours(narrow, "spearman"),
        {"pandas": (lambda: narrow.corr("spearman") + 2, 10)},
    )
