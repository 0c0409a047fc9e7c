"""The t-test of r and its critical value, from n and r alone."""

import math
from dataclasses import dataclass

from covary.display import numbers
from covary.display.document import Document, Facts, Node, Paragraph
from covary.errors import DataError, require_choice, require_probability
from covary.stats.distributions import ALTERNATIVES, Alternative, Test, critical_t, t_test
from covary.stats.result import Result

SIDES = {
    "two-sided": "two-sided",
    "greater": "one-sided, for a positive correlation",
    "less": "one-sided, for a negative correlation",
}


def critical_r(n: int, *, alpha: float = 0.05, alternative: Alternative = "two-sided") -> float:
    """Return the size that r must reach, from n pairs, to be significant at level alpha.

    It is t/√(t² + n - 2) for the critical t, and is positive for either one-sided test.

    >>> round(critical_r(8), 7)
    0.7067344
    """
    require_probability("alpha", alpha)
    require_choice("alternative", alternative, ALTERNATIVES)
    if not 3 <= n < 2**63 or n != int(n):
        raise DataError(f"A test of r needs a whole number of pairs, at least 3, not {n}.")
    t = critical_t(alpha, int(n) - 2, alternative)
    return t / math.hypot(t, math.sqrt(n - 2)) if math.isfinite(t) else 1.0


def r_test(r: float, unexplained: float, df: int, alternative: Alternative, name: str) -> Test:
    """Test r by t = r·√(df/(1 - r²)). `unexplained` is 1 - r², not taken from a rounded r."""
    t = r * math.sqrt(df / unexplained) if unexplained else math.copysign(math.inf, r)
    return t_test(name, t, df, alternative)


def signed(critical: float, alternative: Alternative, digits: int = 4) -> str:
    """Write a critical size with the sign or signs that the alternative gives it."""
    text = numbers.number(-critical if alternative == "less" else critical, digits)
    return f"±{text}" if alternative == "two-sided" else text


@dataclass(frozen=True, repr=False)
class StatedR(Result):
    """The critical r for n pairs and, if a problem states an r, the test of that r."""

    KEYS = (
        "n", "df", "alpha", "alternative", "critical_value", "critical_t",
        "estimate", "statistic", "pvalue", "log10_pvalue", "significant",
    )  # fmt: skip

    n: int
    estimate: float | None = None
    alpha: float = 0.05
    alternative: Alternative = "two-sided"

    def __post_init__(self) -> None:
        """Refuse an impossible n or r at once."""
        critical_r(self.n, alpha=self.alpha, alternative=self.alternative)
        if self.estimate is not None and not -1 <= self.estimate <= 1:
            raise DataError(f"r must lie between -1 and 1, not {self.estimate}.")

    @property
    def df(self) -> int:
        """The degrees of freedom."""
        return self.n - 2

    @property
    def critical_value(self) -> float:
        """The size that r must reach."""
        return critical_r(self.n, alpha=self.alpha, alternative=self.alternative)

    @property
    def critical_t(self) -> float:
        """The size that t must reach."""
        return critical_t(self.alpha, self.df, self.alternative)

    @property
    def statistic(self) -> float | None:
        """The t statistic of the stated r."""
        return self._test.statistic

    @property
    def pvalue(self) -> float | None:
        """The p-value of the stated r."""
        return self._test.pvalue

    @property
    def log10_pvalue(self) -> float | None:
        """The base-10 logarithm of the p-value."""
        return self._test.log10_pvalue

    @property
    def significant(self) -> bool | None:
        """Whether the stated r is significant."""
        return None if self.pvalue is None else self.pvalue <= self.alpha

    @property
    def _test(self) -> Test:
        if (r := self.estimate) is None:
            return Test("none")
        return r_test(r, (1 - r) * (1 + r), self.df, self.alternative, "t")

    def document(self) -> Document:
        """Describe the critical values and any decision."""
        setting = f"{self.n:,} pairs at α = {self.alpha:g} ({SIDES[self.alternative]})"
        critical = signed(self.critical_value, self.alternative, 7)
        facts = [
            ("Critical r", critical),
            ("Critical t", f"{signed(self.critical_t, self.alternative, 8)} on {self.df:,} df"),
        ]
        lead = f"For {setting}, r is significant beyond {critical}."
        if self.estimate is not None:
            lead = (
                f"r = {self.estimate:g} is {'' if self.significant else 'not '}significant for "
                f"{setting}: {'' if self.significant else 'do not '}reject the hypothesis of "
                "no linear correlation."
            )
            facts.append(("t", numbers.number(self.statistic, 6)))
            facts.append(("p", numbers.pvalue(self.pvalue, self.log10_pvalue)))
        nodes: list[Node] = [Paragraph(lead, "lead"), Facts(facts)]
        return Document("Critical r", nodes)
