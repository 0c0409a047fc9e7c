"""The `correlate` call."""

from typing import Any, Literal, Unpack

from covary.errors import Option, OptionError, require_choice, require_probability
from covary.stats.correlation.jackknife import RobustCorrelation
from covary.stats.correlation.pearson import Coefficient, Correlation, Question
from covary.stats.correlation.ranked import kendall, spearman
from covary.stats.distributions import ALTERNATIVES, Alternative
from covary.stats.pair import Pair, PairOptions, open_pair

Method = Literal["pearson", "spearman", "kendall"]
METHODS = ("pearson", "spearman", "kendall")
Errors = Literal["classical", "robust"]
ERRORS = ("classical", "robust")

_USUAL_QUESTION = Question()


def correlate(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    method: Method = "pearson",
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
    null: float = 0.0,
    control: Any = None,
    errors: Errors = "classical",
    exact: bool = True,
    **options: Unpack[PairOptions],
) -> Correlation:
    """Return the correlation of two columns, with its test and interval.

    Rows with a missing value are dropped and counted. Two pairs give ±1 and no p-value.

    Args:
        x: A column, or the name of one in `data`.
        y: The same.
        data: A dataframe, a mapping or the path of a file.
        method: Pearson's r, Spearman's ρ or Kendall's τ-b.
        alternative: "two-sided", or "greater" or "less" for a one-sided test and interval.
        confidence_level: The level of the interval.
        null: The coefficient under the null hypothesis.
        control: Columns to hold fixed, by name or as values: one, a list or a dataframe. Text
            counts as categories. It gives the partial r or ρ.
        errors: "robust" for an interval and p of r that hold under unequal spread and heavy
            tails. Those of the rank methods hold already.
        exact: False to approximate a rank method's p-value even for 17 pairs or fewer.
        **options: `where`, `exclude`, `order`, `log`, `changes`, and the options of `read`.

    Raises:
        DataError: If a column is constant, infinite or unordered text, or pairs are too few.

    >>> result = correlate([1, 3, 4, 5, 8], [4, 2, 1, 0, 0])
    >>> round(result.estimate, 4), round(result.pvalue, 4), result.strength
    (-0.8889, 0.0437, 'strong')
    """
    require_choice("method", method, METHODS)
    require_choice("alternative", alternative, ALTERNATIVES)
    require_choice("errors", errors, ERRORS)
    require_probability("confidence_level", confidence_level)
    if not -1 < null < 1:
        raise OptionError(Option("null", null), " must lie strictly between -1 and 1.")
    pair = open_pair(x, y, data, options)
    question = Question(alternative, confidence_level, null, exact)
    if control is not None and not (isinstance(control, list | tuple) and not control):
        from covary.stats.correlation.partial import partial

        return partial(pair, control, method, question, errors)
    if method == "pearson":
        pair.require_measurements()
    return correlation_of(pair, method, question, errors)


def correlation_of(
    pair: Pair,
    method: Method = "pearson",
    question: Question = _USUAL_QUESTION,
    errors: Errors = "classical",
) -> Correlation:
    """Return the correlation of an open pair. Pearson's r scores ordered categories from 1."""
    if method != "pearson":
        return (spearman if method == "spearman" else kendall)(pair, question)
    pair.checked_sums()
    sums = pair.sums()
    if errors == "classical":
        return Correlation(pair, sums, Coefficient.from_sums(sums), question)
    robust = RobustCorrelation(pair, sums, Coefficient.from_sums(sums), question)
    robust.interval  # noqa: B018 - The second pass is made now, while the rows are at hand.
    return robust
