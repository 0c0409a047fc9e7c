"""Spearman's ρ and Kendall's τ-b in every group at once, and within the groups together."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from covary.inputs.column import Floats
from covary.kernels.grouped import group_moments
from covary.kernels.kendall import concordance
from covary.kernels.moments import Codes, totals
from covary.kernels.ranks import Ranks, rank_columns
from covary.stats.coding import compactly_coded
from covary.stats.correlation import Correlation
from covary.stats.correlation.partial import Controlled, from_spread
from covary.stats.correlation.pearson import Coefficient, Question
from covary.stats.correlation.ranked import Kendall, pair_ranks
from covary.stats.many_tests import make_exact, r_pvalues, z_pvalues
from covary.stats.pair import Pair

_SHORT_GROUP = 64  # Up to this size, comparing every pair of rows beats a sort for each group.


class Coefficients(NamedTuple):
    """The coefficient and p-value of each group, and the coefficient within them all."""

    estimates: Floats
    pvalues: Floats
    within: Correlation | None
    approximate: bool = False  # Whether small groups went without their exact tests.


@dataclass(frozen=True, repr=False, eq=False)
class KendallWithin(Controlled, Kendall):
    """Kendall's τ-b over the pairs of rows that share a group."""

    def _z_error(self) -> float:
        return self.score_sd / self.divisor


class _Ranked(NamedTuple):
    """Rows sorted by group, with their doubled ranks inside the group."""

    codes: Codes
    sizes: Codes
    x: Ranks
    y: Ranks

    def rows(self, group: int, starts: Codes) -> tuple[Ranks, Ranks]:
        rows = slice(starts[group], starts[group] + self.sizes[group])
        return self.x[rows], self.y[rows]

    @property
    def starts(self) -> Codes:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    def over_ties(self, ranks: Ranks, term: Callable[..., Floats], *arguments: int) -> Floats:
        """Add up a function of the size of each set of tied ranks, for each group."""
        sizes = np.bincount(self.starts[self.codes] + ranks // 2 - 1)
        places = (sizes > 1).nonzero()[0]
        return totals(self.codes[places], term(sizes[places], *arguments), len(self.sizes))


def ranked_coefficients(pair: Pair, method: str) -> Coefficients:
    """Return the rank coefficients of a pair whose third column gives the groups."""
    coding = compactly_coded(pair.rows().columns[2])
    overall = pair_ranks(pair)
    rows = _within_groups(coding.codes, *overall)
    if method == "kendall":
        found = _kendall(pair, rows)
    else:
        spread = group_moments(coding.codes, coding.count, *overall).spread
        within = from_spread(pair, "spearman", spread.total(), coding.count - 1)
        found = Coefficients(*_spearman(rows), within)
    starts = rows.starts
    exact = make_exact(found.pvalues, rows.sizes, lambda group: rows.rows(group, starts), method)
    return found._replace(approximate=not exact)


def _within_groups(codes: Codes, x: Ranks, y: Ranks) -> _Ranked:
    words = codes.astype(np.uint64) << np.uint64(32)
    order = np.sort(words | np.arange(len(codes), dtype=np.uint64)).astype(np.uint32)
    words, sizes = words[order], np.bincount(codes)
    before = (2 * (sizes.cumsum() - sizes)).astype(np.uint32).repeat(sizes)
    x, y = rank_columns(words | x[order], words | y[order])
    return _Ranked(codes[order], sizes, x - before, y - before)


def _spearman(rows: _Ranked) -> tuple[Floats, Floats]:
    rho, unexplained = group_moments(
        rows.codes, len(rows.sizes), rows.x, rows.y
    ).spread.correlation()
    pvalues = r_pvalues(rho, unexplained, rows.sizes)
    if (perfect := (unexplained == 0) & (rows.sizes > 2)).any():
        # t is infinite for a perfect order, yet a shuffle can still hit on one.
        ways = rows.over_ties(rows.x, lambda size: special.gammaln(size + 1))
        chance = np.exp(ways - special.gammaln(rows.sizes + 1))
        sides = np.where(_unmirrored(rows, perfect & (ways > 0)), 1, 2)
        pvalues[perfect] = (sides * chance)[perfect]
    return rho, pvalues


def _unmirrored(rows: _Ranked, wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Say which of the wanted groups have ties in x that rule out the opposite order."""
    kept = wanted[rows.codes]
    codes, ranks = rows.codes[kept], rows.x[kept]
    before = 2 * rows.starts[codes]
    own, opposite = before + ranks, before + 2 * (rows.sizes[codes] + 1) - ranks
    counts = np.bincount(own, minlength=opposite.max(initial=0) + 1)
    return totals(codes, counts[own] != counts[opposite], len(wanted)) > 0


@np.errstate(all="ignore")
def _kendall(pair: Pair, rows: _Ranked) -> Coefficients:
    """The variance is that of `score_variance`, and the groups' scores are independent."""
    scores, variances, untied = _scores(rows), np.zeros(len(rows.sizes)), {}
    for size, factor in ((2, 1), (3, 2 / 3)):
        sets = special.comb(rows.sizes, size).round()
        x, y = (sets - rows.over_ties(r, special.comb, size).round() for r in (rows.x, rows.y))
        variances += np.where(sets > 0, factor * x * y / sets, 0.0)
        untied[size] = x, y
    x, y = untied[2]
    pvalues = z_pvalues(np.where(rows.sizes > 2, scores / np.sqrt(variances), np.nan))
    within = None
    if variances.any():
        score, squared_divisor = int(scores.sum()), int(x.sum()) * int(y.sum())
        within = KendallWithin(
            pair,
            pair.checked_sums(),
            Coefficient.from_square(score**2, squared_divisor, negative=score < 0),
            Question(),
            score,
            math.sqrt(squared_divisor),
            math.sqrt(variances.sum()),
            used_up=len(rows.sizes) - 1,
        )
    return Coefficients(scores / np.sqrt(x * y), pvalues, within)


def _scores(rows: _Ranked) -> Floats:
    """Return concordant pairs less discordant ones, for each group."""
    short = rows.sizes <= _SHORT_GROUP
    kept = short[rows.codes]
    codes, x, y = rows.codes[kept], rows.x[kept].astype(np.int16), rows.y[kept].astype(np.int16)
    by_row = np.zeros(len(codes), np.int16)
    for lag in range(1, rows.sizes[short].max(initial=0)):
        agreement = np.sign((x[lag:] - x[:-lag]) * (y[lag:] - y[:-lag]))
        by_row[lag:] += agreement * (codes[lag:] == codes[:-lag])
    scores, starts = totals(codes, by_row, len(short)), rows.starts
    for group in np.flatnonzero(~short).tolist():
        scores[group] = concordance(*rows.rows(group, starts)).score
    return scores
