"""The two-sided tests of many coefficients at once. NaN marks a test that cannot be made."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from scipy import special

from covary.display import numbers
from covary.inputs.column import Floats
from covary.kernels import permutations
from covary.kernels.ranks import Ranks
from covary.stats.correlation.api import Method, correlate

SYMBOLS = {"pearson": "r", "spearman": "ρ", "kendall": "τ"}

# Exact tests are made for all small samples or for none. Each limit is some seconds of work.
MOST_EXACT_TESTS = 2_000
_MOST_SUBSETS = {"spearman": 800_000, "kendall": 50_000_000}

# √((s/2)/sinh(s/2)) in powers of s². Within these bounds the next term is below 1e-15.
_SERIES = (1, -1 / 48, 1 / 2560, -61 / 7741440, 1261 / 7431782400)
_SERIES_LEAST_DF, _SERIES_MOST_W = 300, 0.15
_SERIES_LEAST_TESTS = 1_000


@np.errstate(all="ignore")
def r_pvalues(r: Floats, unexplained: Floats, n: Any) -> Floats:
    """Test each r by t = r·√(df/(1 - r²)) on df = n - 2. `unexplained` is 1 - r²."""
    df = np.where(n > 2, n - 2.0, np.nan)
    pvalues, rest = np.empty(len(r)), np.ones(len(r), dtype=bool)
    if len(r) >= _SERIES_LEAST_TESTS and (df >= _SERIES_LEAST_DF).any():
        w = np.log1p(r * r / unexplained)
        pvalues = _by_series(w, df / 2 - 0.25)
        rest = ~((df >= _SERIES_LEAST_DF) & ((w <= _SERIES_MOST_W) | (pvalues == 0)))
    t = np.abs(r[rest]) * np.sqrt(df[rest] / unexplained[rest])
    pvalues[rest] = 2 * special.stdtr(df[rest], -t)
    return pvalues


def _by_series(w: Floats, a: Floats) -> Floats:
    """Return p for w = -ln(1 - r²) and a = (df - ½)/2, several times faster than `stdtr`.

    p is in proportion to the integral from w up of e^(-a·s)/√sinh(s/2). Term by term that gives
    incomplete gamma functions Γ(2k + ½, a·w), each of which follows from the one before.
    """
    z = a * w
    root, shrink = np.sqrt(z), 1 / (a * a)
    tail, edge = special.erfc(root), np.exp(-z) * root / np.sqrt(np.pi)
    above, below, whole, scale = tail.copy(), np.ones(len(w)), 1.0, shrink
    for k, coefficient in enumerate(_SERIES[1:]):
        for order in (2 * k + 0.5, 2 * k + 1.5):
            tail, edge, whole = order * tail + edge, edge * z, order * whole
        above += coefficient * scale * tail
        below += coefficient * whole * scale
        scale = scale * shrink
    return np.asarray(above / below)


def z_pvalues(z: Floats) -> Floats:
    """Test each z against the normal curve."""
    return np.asarray(2 * special.ndtr(-np.abs(z)))


def make_exact(
    pvalues: Floats, n: Any, ranks_of: Callable[[int], tuple[Ranks, Ranks]], method: str
) -> bool:
    """Give small samples the exact p of `correlate`. Return False if that would take too long."""
    small = np.flatnonzero((n <= permutations.MAX_ROWS) & (pvalues >= 0)).tolist()
    if len(small) > MOST_EXACT_TESTS:
        return False
    samples = {place: ranks_of(place) for place in small}
    ties = {place: tuple(tuple(sorted(r.tolist())) for r in samples[place]) for place in small}
    cost = sum(min(map(permutations.subset_count, pattern)) for pattern in set(ties.values()))
    if cost > _MOST_SUBSETS[method]:
        return False
    for place in sorted(small, key=ties.__getitem__):  # Like ties share a cached distribution.
        pvalues[place] = correlate(*samples[place], method=cast(Method, method)).pvalue
    return True


def pvalue_text(p: float) -> str:
    """Write a p-value that may be too small for a float."""
    return "< 1e-300" if p < 1e-300 else numbers.pvalue(p)
