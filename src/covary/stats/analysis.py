"""The main job: one look at two columns."""

from dataclasses import dataclass
from typing import Any, Unpack

from covary.display import numbers
from covary.display.document import Document, Facts, Node, Paragraph
from covary.stats.correlation import Correlation, correlation_of
from covary.stats.correlation.wording import summary
from covary.stats.fitting import Fit, fit_of
from covary.stats.pair import Pair, PairOptions, open_pair
from covary.stats.pair_result import PairResult


@dataclass(frozen=True, repr=False, eq=False)
class Analysis(PairResult):
    """Both correlations and the line, summed up in a sentence."""

    KEYS = ("sentence", "direction", "strength", "pearson", "spearman", "fit")

    pair: Pair
    pearson: Correlation
    spearman: Correlation
    fit: Fit

    @property
    def n(self) -> int:  # type: ignore[override]
        """The number of complete pairs."""
        return self.pearson.n

    @property
    def direction(self) -> str:
        """The sign of the relation: "positive", "negative" or "none"."""
        return self.pearson.direction

    @property
    def strength(self) -> str:
        """The size of the relation: "trivial", "weak", "moderate" or "strong"."""
        return self.pearson.strength

    @property
    def sentence(self) -> str:
        """The answer in one sentence."""
        size = "no" if self.direction == "none" else f"a {self.strength} {self.direction}"
        return f"{self.x_name} and {self.y_name} have {size} linear correlation."

    def document(self) -> Document:
        """Describe the relation on one screen."""
        facts = [(result.title, summary(result)) for result in (self.pearson, self.spearman)]
        facts += [("Line", f" {self.fit.equation}")]
        facts += [("R²", f" {numbers.coefficient(self.fit.r_squared)}")]
        nodes: list[Node] = [Paragraph(self.sentence, "lead"), self.fit.chart(), Facts(facts)]
        return Document(f"{self.y_name} against {self.x_name}", [*nodes, self.small_print()])


def analyze(
    x: Any = None, y: Any = None, *, data: Any = None, **options: Unpack[PairOptions]
) -> Analysis:
    """Say how two columns are related."""
    pair = open_pair(x, y, data, options)
    with pair.held():
        return Analysis(pair, correlation_of(pair), correlation_of(pair, "spearman"), fit_of(pair))
