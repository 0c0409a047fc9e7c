"""The analyses of built-in examples, with their credit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from covary.display.charts import Chart, Panels
from covary.display.document import Document, Heading, Node, Paragraph
from covary.errors import OptionError
from covary.inputs.examples import Example
from covary.stats.analysis import Analysis
from covary.stats.fitting import Fit
from covary.stats.result import Result

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, repr=False, eq=False)
class Showcase(Result):
    """One example, or several from the same source."""

    analyses: Mapping[Example, Analysis]

    def to_dict(self) -> dict[str, Any]:
        """Return the one analysis, or each of several under its example's name."""
        named = {example.name: analysis.to_dict() for example, analysis in self.analyses.items()}
        return named if len(named) > 1 else next(iter(named.values()))

    def chart(self) -> Chart:
        """Return the one scatter plot, or all of them side by side, each with its line."""
        if len(self.analyses) == 1:
            return self._only().chart()
        charts = []
        for example, analysis in self.analyses.items():
            line = analysis.plotted_fit().chart()
            charts.append(
                analysis.chart()._replace(
                    title=example.title, curve=line.curve, caption=line.caption
                )
            )
        return Panels(charts)

    def plotted_fit(self) -> Fit:
        """Return the line of the one example."""
        return self._only().plotted_fit()

    def to_frame(self) -> "pl.DataFrame":
        """Return the rows of the one example."""
        return self._only().to_frame()

    def _only(self) -> Analysis:
        (example, analysis), *others = self.analyses.items()
        if others:
            raise OptionError(f"This takes one example, such as {example.name}, not several.")
        return analysis

    def document(self) -> Document:
        """Describe each analysis in turn, then say whom the data comes from."""
        nodes: list[Node] = []
        for example, analysis in self.analyses.items():
            nodes += [Heading(example.title)] if len(self.analyses) > 1 else []
            nodes += analysis.document().nodes
        credit = [Paragraph(example.credit, "note")] if example.credit else []
        return Document(example.title if len(self.analyses) == 1 else "Examples", [*nodes, *credit])
