"""The whole of `analyze` against SciPy's Spearman alone."""

import numpy as np
from scipy import stats

import covary
from benchmarks.timing import race


def shapes(n):
    rng = np.random.default_rng(2027)
    x, noise = rng.normal(size=(2, n))
    return {
        "sound": (x, x + noise),
        "one outlier": (x, np.where(np.arange(n) == n // 3, 30, x + noise)),
        "a funnel": (x, x + np.exp(x / 2) * noise),
        "growth": (x, np.exp(x / 2 + noise / 5)),
        "two walks": (x.cumsum(), noise.cumsum()),
    }


def rows():
    for shape, (x, y) in shapes(10**6).items():
        yield from race(
            f"analyze, 10⁶ rows, {shape}",
            lambda x=x, y=y: covary.analyze(x, y).spearman.estimate,
            {"SciPy spearmanr alone": (lambda x=x, y=y: stats.spearmanr(x, y).statistic, 0.5)},
            rounds=3,
        )
