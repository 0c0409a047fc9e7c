"""Pearson's r, and what the rank coefficients share with it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from covary.display.charts import Scatter
from covary.display.document import Document
from covary.kernels.sums import ROUNDING_BITS, Sums
from covary.stats.correlation.critical import critical_r, r_test
from covary.stats.distributions import Alternative, Test, critical_t, t_test
from covary.stats.exact import root_of_ratio, to_float
from covary.stats.pair import Pair
from covary.stats.pair_result import PairResult, scatter_of

if TYPE_CHECKING:
    import polars as pl

# The size of r below which each word applies, as first courses teach it.
STRENGTH_BANDS = ((0.1, "trivial"), (0.4, "weak"), (0.7, "moderate"), (math.inf, "strong"))


class Question(NamedTuple):
    """What is asked of a coefficient."""

    alternative: Alternative = "two-sided"
    confidence_level: float = 0.95
    null: float = 0.0
    exact: bool = True  # Whether a small sample's ranks get the exact test.


class Coefficient(NamedTuple):
    """A coefficient r, and 1 - r² from before r was rounded."""

    estimate: float
    unexplained: float

    @classmethod
    def from_square(cls, explained: int, total: int, *, negative: bool) -> "Coefficient":
        """Return the coefficient whose square is explained/total."""
        if (total - explained) << ROUNDING_BITS <= total:
            return cls(-1.0 if negative else 1.0, 0.0)
        size = root_of_ratio(explained, total) or 0.0
        return cls(-size if negative else size, (total - explained) / total)

    @classmethod
    def from_sums(cls, sums: Sums) -> "Coefficient":
        """Return r = Sxy/√(Sxx·Syy)."""
        return cls.from_square(*sums.r_squared, negative=sums.sxy.numerator < 0)

    @property
    def z(self) -> float:
        """Fisher's z = atanh r, from 1 - r² so that it stays right near ±1."""
        size = abs(self.estimate)
        if size < 0.5:
            return math.atanh(self.estimate)
        z = math.log1p(size) - math.log(self.unexplained) / 2 if self.unexplained else math.inf
        return math.copysign(z, self.estimate)


def strength_of(r: float) -> str:
    """Return the word for the size of a correlation."""
    return next(word for limit, word in STRENGTH_BANDS if abs(r) < limit)


@dataclass(frozen=True, repr=False, eq=False)
class Correlation(PairResult):
    """A correlation coefficient with its test and interval, each worked out when asked for."""

    KEYS = (
        "method", "estimate", "direction", "strength", "covariance", "test", "statistic", "df",
        "pvalue", "log10_pvalue", "critical_value", "interval", "confidence_level",
        "alternative", "null", "errors",
    )  # fmt: skip
    method: ClassVar[str] = "pearson"
    title: ClassVar[str] = "Pearson's r"
    errors: ClassVar[str] = "classical"

    pair: Pair
    sums: Sums
    coefficient: Coefficient
    question: Question

    @property
    def n(self) -> int:  # type: ignore[override]
        """The number of complete pairs."""
        return self.sums.n

    @property
    def estimate(self) -> float:
        """The coefficient, from -1 to 1."""
        return self.coefficient.estimate

    @property
    def direction(self) -> str:
        """The sign of the coefficient: "positive", "negative" or "none"."""
        return "positive" if self.estimate > 0 else "negative" if self.estimate < 0 else "none"

    @property
    def strength(self) -> str:
        """The size of the coefficient: "trivial", "weak", "moderate" or "strong"."""
        return strength_of(self.estimate)

    @property
    def covariance(self) -> float | None:
        """Sxy/(n - 1)."""
        return to_float(self.sums.sxy / (self.n - 1))

    @property
    def alternative(self) -> Alternative:
        """The alternative hypothesis."""
        return self.question.alternative

    @property
    def confidence_level(self) -> float:
        """The level of the interval. The critical value is for alpha = 1 - this."""
        return self.question.confidence_level

    @property
    def null(self) -> float:
        """The coefficient under the null hypothesis."""
        return self.question.null

    @property
    def test(self) -> str:
        """Which test gave the p-value."""
        return self._outcome.name

    @property
    def statistic(self) -> float | None:
        """The test's t or z, or None if it is infinite or there is no test."""
        return self._outcome.statistic

    @property
    def df(self) -> int | None:
        """The degrees of freedom of t, or None for a z."""
        return self._outcome.df

    @property
    def pvalue(self) -> float | None:
        """The p-value, or None if there are too few pairs for a test."""
        return self._outcome.pvalue

    @property
    def log10_pvalue(self) -> float | None:
        """The base-10 logarithm of p, which is right even where p is too small for a float."""
        return self._outcome.log10_pvalue

    @property
    def alpha(self) -> float:
        """The significance level that goes with the confidence level."""
        return round(1 - self.confidence_level, 16)

    @property
    def critical_value(self) -> float | None:
        """The size at which the coefficient differs significantly from 0, if there is one."""
        return None if self.null or self.free_rows < 3 else self._critical_value()

    @property
    def interval(self) -> tuple[float, float] | None:
        """The confidence interval, by Fisher's z. It is one-sided if the test is."""
        if self.free_rows < 3:
            return None
        if (error := self._z_error()) is None:
            return -1.0, 1.0
        margin = critical_t(self.alpha, self._z_df(), self.alternative) * error
        z = self._z()
        return (
            -1.0 if self.alternative == "less" else min(math.tanh(z - margin), self.estimate),
            1.0 if self.alternative == "greater" else max(math.tanh(z + margin), self.estimate),
        )

    @property
    def free_rows(self) -> int:
        """The number of pairs, less any that other columns have used up."""
        return self.n

    def chart(self) -> Scatter:
        """Return the scatter plot, with the coefficient."""
        from covary.stats.correlation.wording import caption

        return scatter_of(self.pair.rows())._replace(caption=caption(self))

    def to_frame(self) -> "pl.DataFrame":
        """Return the coefficient, its interval and its test as one row."""
        import polars as pl

        low, high = self.interval or (None, None)
        row = {"x": self.x_name, "y": self.y_name, "method": self.method, "n": self.n}
        row |= {"estimate": self.estimate, "low": low, "high": high}
        row |= self._plain(("confidence_level", "test", "statistic", "df", "pvalue", "alternative"))
        return pl.DataFrame([row])

    def document(self) -> Document:
        """Describe the coefficient, its test and its interval."""
        from covary.stats.correlation.wording import describe

        return describe(self)

    @cached_property
    def _outcome(self) -> Test:
        if self.free_rows < 3:
            return Test("none")
        return self._z_test() if self.question.null else self._test_against_zero()

    def _test_against_zero(self) -> Test:
        return r_test(*self.coefficient, self.free_rows - 2, self.alternative, "t")

    def _z_test(self, name: str = "Fisher z") -> Test:
        if (error := self._z_error()) is None:
            return Test("none")
        z = (self._z() - math.atanh(self.null)) / error
        return t_test(name, z, self._z_df(), self.alternative)

    def _z(self) -> float:
        return self.coefficient.z

    def _z_error(self) -> float | None:
        """Return the standard error of Fisher's z, or None if there are too few pairs."""
        return 1 / math.sqrt(self.free_rows - 3) if self.free_rows > 3 else None

    def _z_df(self) -> int | None:
        return None

    def _critical_value(self) -> float | None:
        return critical_r(self.free_rows, alpha=self.alpha, alternative=self.alternative)
