"""The `steps` call and its result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, Unpack

from covary.display.document import Document, Node, Paragraph
from covary.errors import Option, OptionError, require_choice, require_probability
from covary.inputs.column import Column
from covary.stats.correlation.pearson import Question
from covary.stats.distributions import ALTERNATIVES, Alternative
from covary.stats.exact import to_float
from covary.stats.pair import Pair, PairOptions, open_pair
from covary.stats.pair_result import PairResult
from covary.stats.result import Result
from covary.stats.steps import derivation, line, pearson, significance, spearman
from covary.stats.steps.points import MAX_DIGITS, as_written, exact_points
from covary.stats.steps.sheet import Sheet

Topic = Literal["pearson", "covariance", "spearman", "line", "test", "derivation"]

# Each topic's title, and the function that works it.
TOPICS: dict[str, tuple[str, Callable[[Sheet], None]]] = {
    "pearson": ("Pearson's r from the five sums", pearson.from_sums),
    "covariance": ("Pearson's r from the covariance", pearson.from_deviations),
    "spearman": ("Spearman's ρ from the ranks", spearman.from_ranks),
    "line": ("The least-squares line", line.least_squares),
    "test": ("The test of r", significance.t_test_of_r),
    "derivation": ("Least squares from first principles", derivation.from_parabolas),
}


class Handout(Result):
    """A result that may be pasted into notes or typeset."""

    def to_markdown(self) -> str:
        """Return Markdown, with formulas between `$$`, as GitHub, Jupyter and Pandoc read it."""
        from covary.display.markdown import markdown

        return markdown(self.document())

    def to_latex(self) -> str:
        """Return a whole LaTeX document."""
        from covary.display.latex import latex

        return latex(self.document())


@dataclass(frozen=True, repr=False, eq=False)
class Steps(PairResult, Handout):
    """A hand calculation, with the figures that it reaches."""

    KEYS = ("topic", "values", "exact")

    pair: Pair
    n: int
    topic: str
    figures: Mapping[str, Fraction | float | None]
    working: Sequence[Node]

    @property
    def values(self) -> dict[str, float | None]:
        """Each figure by name, as a float."""
        return {k: to_float(v) if isinstance(v, Fraction) else v for k, v in self.figures.items()}

    @property
    def exact(self) -> dict[str, Fraction]:
        """Those of the figures that are exact fractions."""
        return {name: value for name, value in self.figures.items() if isinstance(value, Fraction)}

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as plain data, with each fraction as text such as "-77/134"."""
        return super().to_dict() | {"exact": {k: str(v) for k, v in self.exact.items()}}

    def document(self) -> Document:
        """Say what x and y stand for, then show the working."""
        roles = {"x": self.pair.x, "y": self.pair.y}
        legend = " ".join(filter(None, (_stands_for(*role) for role in roles.items())))
        opening = [Paragraph(legend)] if legend else []
        closing = [self.small_print()] if self.note else []
        return Document(TOPICS[self.topic][0], [*opening, *self.working, *closing])


def steps(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    topic: Topic = "pearson",
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
    predict: float | None = None,
    **options: Unpack[PairOptions],
) -> Steps:
    """Work a statistic by hand, in exact fractions, taking 0.1 as one tenth.

    Args:
        x: A column, or the name of one in `data`.
        y: The same.
        data: A dataframe, a mapping or the path of a file.
        topic: "pearson" (r from the five sums), "covariance" (r from deviations), "spearman",
            "line", "test" (the t-test of r) or "derivation" (the line from parabolas).
        alpha: The significance level, for "test", "spearman" and the intervals of "line".
        alternative: "two-sided", "greater" or "less", for "test" and "spearman".
        predict: An x at which to use the line, for "line".
        **options: `where`, `exclude`, `order`, `log`, `changes`, and the options of `read`.

    Raises:
        DataError: Past 10,000 pairs, or 40 digits in a column, and where `correlate` would.

    >>> steps([1, 3, 4, 5, 8], [4, 2, 1, 0, 0], topic="line").exact["slope"]
    Fraction(-77, 134)
    """
    require_choice("topic", topic, TOPICS)
    require_choice("alternative", alternative, ALTERNATIVES)
    require_probability("alpha", alpha)
    require_probability("alpha", 1 - (1 - alpha))
    if predict is not None and topic != "line":
        raise OptionError(Option("predict", predict), " goes with ", Option("topic", "line"), ".")
    if predict and not 10**-MAX_DIGITS < abs(predict) < 10**MAX_DIGITS:
        raise OptionError(Option("predict", predict), f" must fit in {MAX_DIGITS} digits.")
    at = None if predict is None else as_written(predict)
    return steps_of(open_pair(x, y, data, options), topic, Question(alternative, 1 - alpha), at)


def steps_of(
    pair: Pair,
    topic: str,
    question: Question,
    predict: Fraction | None,
    *,
    with_errors: bool = True,
) -> Steps:
    """Work a topic on an open pair."""
    if topic != "spearman":
        pair.require_measurements()
    points = exact_points(pair, constant_y=topic in ("line", "derivation"))
    sheet = Sheet(pair, points, question, predict, with_errors)
    TOPICS[topic][1](sheet)
    return Steps(pair, points.n, topic, sheet.figures, sheet.nodes)


def _stands_for(symbol: str, column: Column) -> str:
    unit = {"date": ", in days since 1970-01-01", "duration": ", in days"}.get(column.kind, "")
    return f"{symbol} is {column.name}{unit}." if unit or column.name != symbol else ""
