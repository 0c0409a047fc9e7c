"""The main job: one look at two columns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from covary.display import numbers
from covary.display.charts import Scatter
from covary.display.document import Detail, Document, Facts, Heading, Node, Paragraph, Text
from covary.stats.correlation import Correlation, correlation_of
from covary.stats.correlation.pearson import Question
from covary.stats.correlation.wording import summary
from covary.stats.fitting import Fit, fit_of
from covary.stats.groups import Groups
from covary.stats.page_parts import apa_nodes, diagnostic_nodes
from covary.stats.pair import Pair, PairOptions, open_pair
from covary.stats.pair_result import PairResult
from covary.stats.verdict import Finding
from covary.stats.verdict.evidence import Form
from covary.stats.verdict.judgement import Verdict, judge
from covary.stats.verdict.picture import in_full

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, repr=False, eq=False)
class Analysis(PairResult):
    """The verdict on a scatter plot, with both correlations and the line.

    `pearson` and `fit` are of all rows, outliers included. Ordered categories have neither.
    """

    KEYS = (
        "sentence", "form", "direction", "strength", "findings", "pearson", "spearman", "fit",
        "groups",
    )  # fmt: skip

    pair: Pair
    pearson: Correlation | None
    spearman: Correlation
    fit: Fit | None
    groups: Groups | None  # Those of `by`, or of a column that was found to change the story.
    verdict: Verdict
    groups_asked_for: bool

    @property
    def n(self) -> int:  # type: ignore[override]
        """The number of complete pairs."""
        return self.spearman.n

    @property
    def sentence(self) -> str:
        """The answer in one sentence, with the coefficient to trust."""
        return self.verdict.sentence

    @property
    def form(self) -> Form:
        """The relation once any flaw is allowed for. "none" means that there is no evidence."""
        return self.verdict.form

    @property
    def direction(self) -> str:
        """The way that y goes as x rises: "positive", "negative", or "none" if no one way."""
        return self.verdict.direction

    @property
    def strength(self) -> str:
        """The size of the coefficient to trust: "trivial", "weak", "moderate" or "strong"."""
        return self.verdict.strength

    @property
    def findings(self) -> list[Finding]:
        """What to know before quoting a number, the weightiest first. Sound data has none."""
        return list(self.verdict.findings)

    def chart(self) -> Scatter:
        """Return the scatter plot with its line or curve, its outliers and its groups."""
        return in_full(self.verdict.picture.sketch(), self.pair, self.verdict.outliers, self.groups)

    def plotted_fit(self) -> Fit:
        """Return the line, which ordered categories do not have."""
        self.pair.require_measurements()
        assert self.fit is not None
        return self.fit

    def to_frame(self) -> "pl.DataFrame":
        """Return each row with its fitted value and residual, and any outlier flagged."""
        flags = {row: "outlier" for finding in self.findings for row in finding.rows}
        return self.plotted_fit().to_frame(flags)

    def document(self) -> Document:
        """Describe the relation on one screen. A page adds the checks and the residuals."""
        plot = Detail(lambda: [self.chart()], instead=[self.verdict.picture.sketch()])
        nodes: list[Node] = [Paragraph(self.sentence, "lead"), plot]
        facts = self._facts()
        table = self.groups.nodes() if self.groups else []
        # The table of groups has the line of all rows, so a screen that shows it need not.
        shown = [Facts(facts[:2]), *table] if self.groups_asked_for else [Facts(facts)]
        nodes.append(Detail(lambda: [Facts(facts), *table], instead=shown))
        nodes += [finding.advice for finding in self.findings]
        nodes += [self.small_print(), Detail(self._details)]
        return Document(f"{self.y_name} against {self.x_name}", nodes)

    def _facts(self) -> list[tuple[str, Text]]:
        facts: list[tuple[str, Text]] = [
            (result.title, summary(result)) for result in (self.pearson, self.spearman) if result
        ]
        if self.fit is None:
            return facts
        line, share = f" {self.fit.equation}", f" {numbers.coefficient(self.fit.r_squared)}"
        if len(self.findings) > 1:  # Each line of the screen counts.
            return [*facts, ("Line", f"{line}   R²{share}")]
        return [*facts, ("Line", line), ("R²", share)]

    def _details(self) -> list[Node]:
        nodes: list[Node] = [Heading("Assumptions"), self.verdict.checks]
        nodes += diagnostic_nodes(self.fit) if self.fit else []
        trusted = self.pearson if self.pearson and not self.verdict.ranked else self.spearman
        if self.groups and self.groups.within and any(f.kind == "reversal" for f in self.findings):
            trusted = self.groups.within
        return nodes + apa_nodes(trusted)


def analyze(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    by: Any = None,
    **options: Unpack[PairOptions],
) -> Analysis:
    """Say how two columns are related, and whether their correlation can be trusted.

    Rows with a missing value are dropped and counted. No other row is ever left out.

    Args:
        x: A column, or the name of one in `data`.
        y: The same.
        data: A dataframe, a mapping or the path of a file.
        by: A column, or its name, to look within the groups of. Without it, the other columns
            of `data` are searched for one that reverses the association or explains it away.
        **options: `where`, `exclude`, `order`, `log`, `changes`, and the options of `read`.

    Raises:
        DataError: If a column is constant, infinite or unordered text, or pairs are too few.

    >>> result = analyze(range(12), [0, 1, 2, 3, 4, 5, 6, 7, 8, 30, 10, 11])
    >>> result.form, [(finding.kind, finding.rows) for finding in result.findings]
    ('linear', [('outliers', [9])])
    """
    return analysis_of(open_pair(x, y, data, options), by)


def analysis_of(pair: Pair, by: Any = None, *, exact: bool = True) -> Analysis:
    """Analyse an open pair. `exact` is whether few ranks get their exact, slower test."""
    with pair.held():
        pearson = correlation_of(pair)
        spearman = correlation_of(pair, "spearman", Question(exact=exact))
        line = None if "ordinal" in (pair.x.kind, pair.y.kind) else fit_of(pair)
        verdict = judge(pearson, spearman, line, by)
    measured = pearson if line else None
    return Analysis(pair, measured, spearman, line, verdict.groups, verdict, by is not None)
