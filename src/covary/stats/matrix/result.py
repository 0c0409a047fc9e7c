"""The result of `matrix`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covary.display.charts import Heatmap
from covary.display.document import Document, Text
from covary.display.spelling import spell
from covary.inputs.column import Floats
from covary.inputs.orders import Order
from covary.inputs.source import Source
from covary.kernels.moments import Codes
from covary.stats.matrix.adjusting import adjusted
from covary.stats.matrix.entries import Survey
from covary.stats.matrix.leaders import Leader
from covary.stats.result import Result, plain

_TITLES = {"pearson": "Pearson's r", "spearman": "Spearman's ρ", "kendall": "Kendall's τ-b"}


@dataclass(frozen=True, repr=False, eq=False)
class Matrix(Result):
    """The correlations of many columns. The square arrays follow the order of `names`.

    They hold NaN where a pair has no coefficient, and with a target, for pairs without it.
    """

    KEYS = ("method", "adjust", "target", "rows", "names", "skipped", "leaders", "note")

    source: Source
    names: list[str]
    categories: list[str]  # The names whose entries are η.
    reasons: dict[str, Text]
    target: str | None
    method: str
    adjust: str
    survey: Survey
    leaders: dict[str, Leader]
    orders: dict[str, Order]  # The stated order of each column that took one.
    mapped: bool = True  # Whether a terminal shows the heat map. A page always does.

    @property
    def rows(self) -> int:
        """The number of rows in the table, complete or not."""
        return self.survey.rows

    @property
    def skipped(self) -> dict[str, str]:
        """The columns that give no coefficient, each with the reason."""
        return {name: spell(reason) for name, reason in self.reasons.items()}

    @property
    def title(self) -> str:
        """The name of the coefficient."""
        return _TITLES[self.method]

    @cached_property
    def estimates(self) -> Floats:
        """The coefficients."""
        ones = [np.nan if name in self.reasons else 1.0 for name in self.names]
        return self._square(self.survey.entries.estimates, ones, np.nan)

    @cached_property
    def counts(self) -> Codes:
        """The number of complete rows of each pair."""
        return self._square(self.survey.entries.n, self.survey.counts, 0)

    @cached_property
    def pvalues(self) -> Floats:
        """The two-sided p-values, not adjusted. The diagonal holds NaN."""
        return self._square(self.survey.entries.pvalues, np.nan, np.nan)

    @cached_property
    def adjusted_pvalues(self) -> Floats:
        """The p-values, adjusted for the number of pairs tested."""
        return self._square(self._adjusted, np.nan, np.nan)

    @cached_property
    def table(self) -> Any:
        """A Polars dataframe with a row for each pair, the strongest first."""
        import polars as pl

        columns = self.strongest()
        names = pl.Series(self.names, dtype=pl.String)
        table = pl.DataFrame(columns, nan_to_null=True).with_columns(
            x=names.gather(columns["x"]), y=names.gather(columns["y"])
        )
        if self.target is None:
            return table
        eta = pl.col("x").is_in(self.categories) | pl.col("y").is_in(self.categories)
        verdicts = [getattr(self.leaders.get(name), "sentence", None) for name in table["x"]]
        return table.with_columns(
            measure=pl.when(eta).then(pl.lit("eta")).otherwise(pl.lit(self.method)),
            verdict=pl.Series(verdicts, dtype=pl.String),
        )

    @property
    def note(self) -> str:
        """Whatever was skipped or assumed, and why any entry is missing."""
        from covary.stats.matrix.wording import note

        return spell(note(self)).strip()

    def strongest(self, most: int | None = None) -> dict[str, Any]:
        """Return the table as arrays, with x and y as places in `names`. A target is y."""
        left, right, n, estimates, pvalues = self.survey.entries
        x, y = (left, right) if self.target is None else (right, left)
        order = np.argsort(-np.abs(estimates), kind="stable")[:most]
        columns = {"x": x, "y": y, "n": n, "estimate": estimates, "pvalue": pvalues}
        columns["adjusted_pvalue"] = self._adjusted
        return {name: values[order] for name, values in columns.items()}

    def chart(self) -> Heatmap:
        """Return the heat map, with related columns together; for a target, strongest first."""
        if self.target is not None:
            ranking = self.strongest()
            usable = ~np.isnan(ranking["estimate"])
            names = [self.names[place] for place in ranking["x"][usable]]
            title = self.title + (", or η for categories" if self.categories else "")
            title = "η" if self.target in self.categories else title
            return Heatmap(title, names, [self.target], ranking["estimate"][usable, None])
        kept = np.flatnonzero(self.estimates.diagonal() == 1)
        kept = kept[_related_together(self.estimates[np.ix_(kept, kept)])]
        names = [self.names[place] for place in kept]
        return Heatmap(self.title, names, names, self.estimates[np.ix_(kept, kept)])

    def to_frame(self) -> Any:
        """Return the table."""
        return self.table

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data that is valid as strict JSON."""
        squares = ("estimates", "counts", "pvalues", "adjusted_pvalues")
        return super().to_dict() | self._plain(squares) | {"table": plain(self.table.to_dicts())}

    def document(self) -> Document:
        """Describe the strongest pairs, the heat map and the command to look at one pair."""
        from covary.stats.matrix.wording import describe

        return describe(self)

    @cached_property
    def _adjusted(self) -> Floats:
        return adjusted(self.survey.entries.pvalues, self.adjust)

    def _square(self, values: Any, diagonal: Any, absent: float) -> NDArray[Any]:
        left, right = self.survey.entries[:2]
        count = len(self.names)
        cells = np.full(count * count, absent, dtype=values.dtype)
        cells[left * count + right] = cells[right * count + left] = values
        cells[:: count + 1] = diagonal
        return cells.reshape(count, count)


def _related_together(estimates: Floats) -> list[int]:
    """Order columns as Prim's algorithm reaches them, which keeps single-linkage clusters whole."""
    sizes = np.abs(np.nan_to_num(estimates))
    np.fill_diagonal(sizes, 0)
    order, closeness = [int(sizes.max(axis=1).argmax())], np.zeros(len(sizes))
    while len(order) < len(sizes):
        np.maximum(closeness, sizes[order[-1]], out=closeness)
        closeness[order] = -1
        order.append(int(closeness.argmax()))
    return order
