"""The result of `groups`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from covary.display import charts
from covary.display.document import Document, Node
from covary.inputs.column import Floats
from covary.stats.coding import compactly_coded, key_series
from covary.stats.correlation import Correlation
from covary.stats.correlation.partial import from_spread
from covary.stats.exact import to_float
from covary.stats.groups.ancova import FTest, slopes_test
from covary.stats.groups.ranked import Coefficients
from covary.stats.groups.sums import GroupSums
from covary.stats.many_tests import r_pvalues
from covary.stats.pair import Pair
from covary.stats.pair_result import PairResult, scatter_of
from covary.stats.result import plain

ALPHA = 0.05
LEAST_SIZE = 0.1  # A smaller coefficient is "trivial", and has no direction to reverse.
_MOST_LINES_DRAWN, _POINTS_A_LINE = 12, 200
_INTERCEPT_ROUNDING = 4 * np.finfo(np.float64).eps


class Lines(NamedTuple):
    """The least-squares line of each group: NaN where it has none."""

    slopes: Floats
    intercepts: Floats


@dataclass(frozen=True, repr=False, eq=False)
class Groups(PairResult):
    """A correlation in each group, over all rows, and within the groups."""

    KEYS = ("by", "method", "sentence", "reversed", "pooled", "within", "slopes_pvalue")

    pair: Pair
    sums: GroupSums
    pooled: Correlation
    ranked: Coefficients | None

    @property
    def n(self) -> int:  # type: ignore[override]
        """The number of complete rows."""
        return self.pooled.n

    @property
    def by(self) -> str:
        """The name of the column that gives the groups."""
        return self.pair.names[2]

    @property
    def method(self) -> str:
        """Which coefficient this is."""
        return self.pooled.method

    @property
    def sizes(self) -> Any:
        """The number of complete rows in each group."""
        return self.sums.moments.n.astype(np.int64)

    @cached_property
    def within(self) -> Correlation | None:
        """The correlation with the group held fixed: None if x or y never varies in a group."""
        if self.ranked:
            return self.ranked.within
        return from_spread(self.pair, "pearson", self.sums.spread.total(), len(self.sizes) - 1)

    @property
    def reversed(self) -> bool:
        """Whether a significant r within groups opposes a pooled r of size 0.1 or more."""
        within, pooled = self.within, self.pooled.estimate
        if within is None or within.pvalue is None:
            return False
        return within.pvalue <= ALPHA and abs(pooled) >= LEAST_SIZE and within.estimate * pooled < 0

    @cached_property
    def slopes_test(self) -> FTest | None:
        """The F-test of one slope for all groups against a slope for each."""
        return slopes_test(self.sums.moments) if self.measured else None

    @property
    def slopes_pvalue(self) -> float | None:
        """The p-value for a difference between the groups' slopes, if that can be tested."""
        return self.slopes_test.pvalue if self.slopes_test else None

    @property
    def measured(self) -> bool:
        """Whether x and y have units, so that lines mean something."""
        return not (self.pair.x.labels or self.pair.y.labels)

    @cached_property
    def coefficients(self) -> Coefficients:
        """The coefficient and the p-value of each group: NaN where it has none."""
        if self.ranked:
            return self.ranked
        r, unexplained = self.sums.moments.spread.correlation()
        return Coefficients(r, r_pvalues(r, unexplained, self.sizes), self.within)

    @cached_property
    @np.errstate(all="ignore")
    def lines(self) -> Lines:
        """The slope and the intercept of each group."""
        spread, (mean_x, mean_y) = self.sums.spread, self.sums.means
        slopes = spread.slope if self.measured else np.full(len(mean_x), np.nan)
        intercepts = mean_y - spread.rise * (mean_x / spread.run) + 0 * slopes
        intercepts[np.abs(intercepts) < _INTERCEPT_ROUNDING * np.abs(mean_y)] = 0.0
        slopes[(slopes == 0) & (spread.rise != 0)] = np.nan  # Too small for a float.
        return Lines(*(np.where(np.isfinite(v), v, np.nan) for v in (slopes, intercepts)))

    @cached_property
    def table(self) -> Any:
        """A Polars dataframe with a row for each group, in order of its value."""
        import polars as pl

        columns = {"group": key_series(self.sums.keys), **self._numbers}
        return pl.DataFrame(columns, nan_to_null=True)

    @property
    def sentence(self) -> str:
        """The answer in one sentence."""
        from covary.stats.groups.wording import sentence

        return sentence(self)

    def label(self, group: int) -> str:
        """Return the value of the group at this place in the table, as text."""
        keys = self.sums.keys
        if keys.kind == "number" and keys.unit == 1 and keys.rank_keys.dtype.kind in "iu":
            return str(keys.rank_keys[group])
        return keys.label(keys.values[group])

    def to_frame(self) -> Any:
        """Return the table."""
        return self.table

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data that is valid as strict JSON."""
        table = self.table
        if self.sums.keys.kind in ("date", "duration"):
            table = table.with_columns(group=np.array(list(map(self.label, range(len(table))))))
        return super().to_dict() | {"table": plain(table.to_dicts())}

    def chart(self) -> charts.Scatter:
        """Return the scatter plot, with each group's points marked and its line drawn."""
        rows = self.pair.rows()
        scatter, coding = scatter_of(rows), compactly_coded(rows.columns[2])
        drawn = range(coding.count if coding.count <= _MOST_LINES_DRAWN else 0)
        curves = [self._curve(group, scatter.x[coding.codes == group]) for group in drawn]
        labels = list(map(self.label, range(coding.count)))
        groups = charts.Groups(self.by, labels, coding.codes, curves)
        return scatter._replace(curve=self._pooled_curve(scatter.x), groups=groups)

    def nodes(self) -> list[Node]:
        """Return a short table of the groups, with the pooled and within-group rows."""
        from covary.stats.groups.wording import table_nodes

        return table_nodes(self)

    def document(self) -> Document:
        """Describe the groups, and how they compare with the whole."""
        from covary.stats.groups.wording import describe

        return describe(self)

    @property
    def _numbers(self) -> dict[str, Any]:
        estimates, pvalues = self.coefficients[:2]
        line = {"slope": self.lines.slopes, "intercept": self.lines.intercepts}
        return {"n": self.sizes, "estimate": estimates, "pvalue": pvalues} | line

    def _curve(self, group: int, x: Floats) -> charts.Curve | None:
        mean_x, mean_y = (means[group] for means in self.sums.means)
        return _line(x, mean_x, mean_y, self.lines.slopes[group])

    def _pooled_curve(self, x: Floats) -> charts.Curve | None:
        sums = self.pair.sums()
        slope = to_float(sums.slope) if self.measured else None
        return _line(x, float(sums.mean_x), float(sums.mean_y), slope, "All rows")


def _line(
    x: Floats, mean_x: float, mean_y: float, slope: float | None, name: str = ""
) -> charts.Curve | None:
    if slope is None or np.isnan(slope):
        return None
    along = np.linspace(x.min(), x.max(), _POINTS_A_LINE)
    return charts.Curve(along, mean_y + slope * (along - mean_x), name=name)
