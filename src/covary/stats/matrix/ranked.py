"""Spearman's ρ and Kendall's τ-b of many pairs, each ranked over its own complete rows."""

import math

import numpy as np

from covary.errors import DataError
from covary.kernels import ranks
from covary.kernels.kendall import concordance, tied_pairs
from covary.kernels.moments import Codes
from covary.kernels.reranking import RankedColumns
from covary.kernels.threads import in_threads
from covary.stats.correlation import correlate
from covary.stats.correlation.ranked import score_variance
from covary.stats.many_tests import make_exact, r_pvalues, z_pvalues
from covary.stats.matrix.choosing import Choice
from covary.stats.matrix.entries import Entries, Survey, pairs_of, reasons_of
from covary.stats.matrix.eta import category_sums, with_categories

_THREADED_ROWS = range(2_000, 20_000)  # Past these, each pair uses threads of its own.


def ranked_survey(choice: Choice, target: str | None, method: str) -> Survey:
    """Return a rank coefficient for the pairs of ordered columns, and η of ranks for text."""
    assert choice.batch is not None
    rows, count = len(choice.batch.positions), len(choice.numeric)
    if not 0 < rows <= ranks.MAX_ROWS:
        raise DataError(f"Ranks take from 1 to {ranks.MAX_ROWS:,} rows, not {rows:,}.")
    numeric, categories = choice.batch.columns[:count], choice.batch.columns[count:]
    infinite = np.array([np.isinf(column.values).any() for column in numeric])
    gaps = [column.missing() | lost for column, lost in zip(numeric, infinite, strict=True)]
    columns = RankedColumns([column.rank_keys for column in numeric], gaps)

    paired = count if target is None or target == choice.numeric[0] else 1
    left, right = pairs_of(paired, targeted=target is not None)
    entries = (_spearman if method == "spearman" else _kendall)(columns, left, right)
    exact = make_exact(
        entries.pvalues, entries.n, lambda k: columns.ranks(left[k], right[k]), method
    )
    reasons = reasons_of(choice.numeric, columns.counts, columns.distinct == 1, infinite)
    survey = Survey(entries, rows, columns.counts, reasons, not exact)
    sums = category_sums(numeric, categories, target, ranked=True)
    return with_categories(survey, choice, sums, target)


@np.errstate(all="ignore")
def _spearman(columns: RankedColumns, left: Codes, right: Codes) -> Entries:
    n, sxx, sxy, syy = columns.centred_sums(left, right)
    rho = np.clip(sxy / np.sqrt(sxx * syy), -1, 1)
    pvalues = r_pvalues(rho, np.maximum(1 - sxy / sxx * (sxy / syy), 0), n)
    # t is infinite for a perfect order, yet a shuffle can still hit on one.
    perfect = np.flatnonzero((np.abs(rho) == 1) & (n > 2))
    known: dict[tuple[float, ...], float | None] = {}
    for pair in perfect.tolist():
        untied = sxx[pair] == (n[pair] ** 3 - n[pair]) / 3
        if (kind := (n[pair],) if untied else (n[pair], pair)) not in known:
            shared = columns.ranks(left[pair], right[pair])
            known[kind] = correlate(*shared, method="spearman", exact=False).pvalue
        pvalues[pair] = known[kind]
    return Entries(left, right, n.astype(np.int64), rho, pvalues)


def _kendall(columns: RankedColumns, left: Codes, right: Codes) -> Entries:
    def counted(pair: int) -> tuple[int, float, float]:
        x, y = columns.ranks(left[pair], right[pair])
        if (n := len(x)) < 2:
            return n, math.nan, math.nan
        counts, pairs = concordance(x, y), n * (n - 1) // 2
        squared_divisor = (pairs - tied_pairs(counts.x_ties)) * (pairs - tied_pairs(counts.y_ties))
        if not squared_divisor:
            return n, math.nan, math.nan
        z = counts.score / math.sqrt(score_variance(n, counts)) if n > 2 else math.nan
        return n, counts.score / math.sqrt(squared_divisor), z

    found = in_threads(counted, range(len(left)), worthwhile=columns.rows in _THREADED_ROWS)
    n, tau, z = np.reshape(found, (-1, 3)).T
    return Entries(left, right, n.astype(np.int64), np.clip(tau, -1, 1), z_pvalues(z))
