"""Spearman's ρ and Kendall's τ-b, with exact permutation tests for small samples."""

import math
from abc import abstractmethod
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from covary.errors import DataError
from covary.kernels import permutations, ranks
from covary.kernels.kendall import Concordance, Counts, concordance, tied_pairs
from covary.kernels.summation import power_sums
from covary.stats.correlation.critical import r_test
from covary.stats.correlation.pearson import Coefficient, Correlation, Question
from covary.stats.distributions import Test, critical_t, t_test
from covary.stats.exact import to_float
from covary.stats.pair import Pair
from covary.stats.recipe import loses_digits

Scores = tuple[int, ...]


@dataclass(frozen=True, repr=False, eq=False)
class RankCorrelation(Correlation):
    """A coefficient that is a whole-number score over a divisor that no pairing changes."""

    score: int
    divisor: float
    sorted_ranks: tuple[Scores, Scores] | None = field(default=None, kw_only=True)

    @abstractmethod
    def _distribution(self, x: Scores, y: Scores) -> permutations.Distribution:
        """Return the distribution of the score over all pairings of these doubled ranks."""

    @abstractmethod
    def _approximate_test(self) -> Test: ...

    @abstractmethod
    def _least_step(self) -> float:
        """Return how much one swap of neighbours takes off a perfect order without ties."""

    def _z(self) -> float:
        """A perfect order is no proof of one: put it half a swap away, where z is finite."""
        if self.coefficient.unexplained:
            return super()._z()
        return math.copysign(math.log(4 / self._least_step() - 1) / 2, self.estimate)

    def _approximate_critical_value(self) -> float | None:
        # A perfect order has its exact p, which the critical value of t could contradict.
        contradicts = not self.coefficient.unexplained and (self.pvalue or 0) > self.alpha
        return None if contradicts else super()._critical_value()

    def _test_against_zero(self) -> Test:
        approximate = self._approximate_test()
        if self.sorted_ranks is None:
            return approximate
        scores, ways = self._extremeness(*self.sorted_ranks)
        p = int(ways[scores >= self._facing(self.score)].sum()) / int(ways.sum())
        return approximate._replace(name="exact permutation", pvalue=p, log10_pvalue=math.log10(p))

    def _critical_value(self) -> float | None:
        if self.sorted_ranks is None:
            return self._approximate_critical_value()
        scores, ways = self._extremeness(*self.sorted_ranks)
        allowed = self.alpha * int(ways.sum())
        rare = [score for score in np.unique(scores) if ways[scores >= score].sum() <= allowed]
        return int(rare[0]) / self.divisor if rare else None

    def _extremeness(self, x: Scores, y: Scores) -> permutations.Distribution:
        scores, ways = self._distribution(x, y)
        return self._facing(scores), ways

    def _facing(self, score: Counts | int) -> Counts:
        """Turn scores so that larger ones favour the alternative."""
        turn = {"two-sided": np.abs, "greater": np.positive, "less": np.negative}
        return turn[self.alternative](score)


@dataclass(frozen=True, repr=False, eq=False)
class Spearman(RankCorrelation):
    """Pearson's r of the average ranks. Its sums are those of the doubled ranks."""

    method = "spearman"
    title = "Spearman's ρ"

    log_chance_of_order: float  # If the order is perfect: ln of a shuffle's chance to match it.
    mirrored: bool  # Whether the ties allow the opposite order too.

    @property
    def covariance(self) -> float | None:
        """The covariance of the ranks."""
        return to_float(self.sums.sxy / (4 * (self.n - 1)))

    def _distribution(self, x: Scores, y: Scores) -> permutations.Distribution:
        products, ways = permutations.product_sum_distribution(x, y)
        return products - self.n * (self.n + 1) ** 2, ways

    def _approximate_test(self) -> Test:
        test = r_test(*self.coefficient, self.free_rows - 2, self.alternative, "t approximation")
        if test.log10_pvalue is not None:
            return test
        # t is infinite for a perfect order, yet a shuffle can still hit on one.
        sides = 2 if self.alternative == "two-sided" and self.mirrored else 1
        log10 = (self.log_chance_of_order + math.log(sides)) / math.log(10)
        return test._replace(name="exact permutation", pvalue=10**log10, log10_pvalue=log10)

    def _least_step(self) -> float:
        return 12 / (self.n**3 - self.n)

    def _z_error(self) -> float | None:
        return spearman_z_error(super()._z_error(), self.estimate)


def spearman_z_error(fisher: float | None, rho: float) -> float | None:
    """Widen Fisher's standard error of z for ranks, as Bonett and Wright (2000) do."""
    return fisher and fisher * math.sqrt(1 + rho**2 / 2)


@dataclass(frozen=True, repr=False, eq=False)
class Kendall(RankCorrelation):
    """Concordant pairs less discordant ones, over the pairs that are not tied."""

    method = "kendall"
    title = "Kendall's τ-b"

    score_sd: float

    @property
    def covariance(self) -> None:
        """τ has no covariance."""
        return None

    def _distribution(self, x: Scores, y: Scores) -> permutations.Distribution:
        sizes = (tuple(Counter(scores).values()) for scores in (x, y))
        return permutations.concordance_distribution(*sizes)

    def _approximate_test(self) -> Test:
        return t_test("normal approximation", self.score / self.score_sd, None, self.alternative)

    def _approximate_critical_value(self) -> float | None:
        critical = critical_t(self.alpha, None, self.alternative) * self.score_sd / self.divisor
        return critical if critical <= 1 else None

    def _least_step(self) -> float:
        return 4 / (self.n**2 - self.n)

    def _z_error(self) -> float | None:
        # Fieller, Hartley and Pearson (1957).
        return math.sqrt(0.437 / (self.n - 4)) if self.n > 4 else None


def spearman(pair: Pair, question: Question) -> Spearman:
    """Return Spearman's ρ of a pair."""
    x, y = pair_ranks(pair)
    sums = power_sums(x, y)
    if loses_digits(sums):
        sums = power_sums(x, y, wide=True)
    coefficient = Coefficient.from_sums(sums)
    chance, mirrored = 0.0, True
    if not coefficient.unexplained:
        sizes = np.unique(x, return_counts=True)[1]
        chance = sum(map(math.lgamma, sizes[sizes > 1] + 1)) - math.lgamma(len(x) + 1)
        mirrored = np.array_equal(sizes, sizes[::-1])
    score, divisor = round(sums.sxy), math.sqrt(sums.sxx * sums.syy)
    kept = _kept_for_exact_test(x, y, question)
    return Spearman(
        pair, sums, coefficient, question, score, divisor, chance, mirrored, sorted_ranks=kept
    )


def kendall(pair: Pair, question: Question) -> Kendall:
    """Return Kendall's τ-b of a pair."""
    x, y = pair_ranks(pair)
    counts, n = concordance(x, y), len(x)
    pairs = n * (n - 1) // 2
    squared_divisor = (pairs - tied_pairs(counts.x_ties)) * (pairs - tied_pairs(counts.y_ties))
    return Kendall(
        pair,
        pair.checked_sums(),
        Coefficient.from_square(counts.score**2, squared_divisor, negative=counts.score < 0),
        question,
        counts.score,
        math.sqrt(squared_divisor),
        math.sqrt(score_variance(n, counts)),
        sorted_ranks=_kept_for_exact_test(x, y, question),
    )


def score_variance(n: int, counts: Concordance) -> float:
    """Return the variance of Kendall's score over all pairings (Kendall 1970, chapter 4).

    It is written in the pairs and triples of rows that are not all tied, where nothing cancels.
    """
    variance = 0.0
    for size, factor in ((2, 1), (3, 2 / 3)):
        if total := math.comb(n, size):
            x, y = (total - _tied_sets(ties, size) for ties in (counts.x_ties, counts.y_ties))
            variance += factor * (x * y / total)
    return variance


def _tied_sets(ties: Counts, size: int) -> int:
    if not len(ties):
        return 0
    sizes, groups = np.unique(ties, return_counts=True)
    return sum(g * math.comb(s, size) for s, g in zip(sizes.tolist(), groups.tolist(), strict=True))


def pair_ranks(pair: Pair) -> list[ranks.Ranks]:
    """Return the doubled ranks of x and y over the complete rows, refusing what r refuses."""
    with pair.held():
        sums = pair.checked_sums()
        rows = pair.chosen() if sums.n == pair.chosen_count else pair.rows()
    if sums.n > ranks.MAX_ROWS:
        raise DataError(f"Ranks are limited to {ranks.MAX_ROWS:,} rows. Pearson's r has no limit.")
    return ranks.rank_columns(*(column.rank_keys for column in rows.columns[:2]))


def _kept_for_exact_test(
    x: ranks.Ranks, y: ranks.Ranks, question: Question
) -> tuple[Scores, Scores] | None:
    if not question.exact or len(x) > permutations.MAX_ROWS:
        return None
    return tuple(sorted(x.tolist())), tuple(sorted(y.tolist()))
