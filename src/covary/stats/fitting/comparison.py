"""Rank the families of curves by BIC."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack, overload

from covary.display import numbers
from covary.display.charts import Panels
from covary.display.document import Advice, Detail, Document, Facts, Node, Paragraph, Table
from covary.display.spelling import listing
from covary.errors import DataError, Option, OptionError, require_choice
from covary.stats.fitting.api import fit_of
from covary.stats.fitting.fitted import Fit
from covary.stats.fitting.models import FAMILIES, Model
from covary.stats.fitting.pictures import caption_of
from covary.stats.pair import Pair, PairOptions, open_pair
from covary.stats.pair_result import PairResult, next_call

if TYPE_CHECKING:
    import polars as pl

COMPARED = ("line", "logarithmic", "exponential", "power", "quadratic", "cubic", "quartic")
# A lead in BIC below this is "not worth more than a bare mention" (Kass and Raftery 1995).
CLEAR_LEAD = 2.0
_LEADERS_DRAWN = 3


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(PairResult, Sequence[Fit]):
    """A sequence of fits, best first."""

    KEYS = ("best", "tied", "left_out")

    pair: Pair
    fits: tuple[Fit, ...]
    left_out: Mapping[str, str]  # Why each other family could not be ranked.

    @overload
    def __getitem__(self, index: int) -> Fit: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Fit]: ...
    def __getitem__(self, index: int | slice) -> Fit | Sequence[Fit]:
        """Return the fit, or the fits, at that rank."""
        return self.fits[index]

    def __len__(self) -> int:
        """Return how many families were ranked."""
        return len(self.fits)

    @property
    def n(self) -> int:  # type: ignore[override]
        """The number of complete pairs."""
        return self[0].n

    @property
    def best(self) -> str:
        """The family with the lowest BIC."""
        return self[0].model

    @property
    def tied(self) -> tuple[str, ...]:
        """The other families that the data cannot tell from the best."""
        return tuple(fit.model for fit in self[1:] if fit.bic - self[0].bic < CLEAR_LEAD)

    def to_dict(self) -> dict[str, Any]:
        """Return the ranking as plain data, with each fit and its BIC under "fits"."""
        return super().to_dict() | {"fits": [fit.to_dict() | {"bic": fit.bic} for fit in self]}

    def chart(self) -> Panels:
        """Return the leading curves, each through the same points."""
        points, charts = self[0].chart(), []
        for rank, fit in enumerate(self[:_LEADERS_DRAWN], 1):
            lag = f"ΔBIC {fit.bic - self[0].bic:,.1f}" if rank > 1 else "best"
            title = f"{rank}. {fit.model.capitalize()} ({lag})"
            charts.append(points._replace(curve=fit.curve(), caption=caption_of(fit), title=title))
        return Panels(charts)

    def plotted_fit(self) -> Fit:
        """Return the best fit."""
        return self[0]

    def to_frame(self) -> "pl.DataFrame":
        """Return a row for each family, best first."""
        import polars as pl

        names = ("model", "equation", "bic", "r_squared", "r_squared_scale", "residual_sd", "df")
        table = pl.DataFrame({name: [getattr(fit, name) for fit in self] for name in names})
        return table.insert_column(3, (table["bic"] - self[0].bic).alias("delta_bic"))

    def document(self) -> Document:
        """Describe the ranking, and how clear it is."""
        leader = self[0]
        lead = f"The {leader.family.noun} describes {self.y_name} against {self.x_name} best"
        if self.tied:
            rivals = [f"the {FAMILIES[name].noun}" for name in self.tied]
            lead += f", but the data cannot tell it from {listing(rivals, 'or')}"
        rows = [
            (
                fit.model,
                fit.equation.removeprefix(f"{self.y_name} = "),
                f"{fit.bic - leader.bic:,.1f}",
                numbers.coefficient(fit.r_squared),
                fit.r_squared_scale,
            )
            for fit in self
        ]
        nodes: list[Node] = [
            Paragraph(f"{lead}.", "lead"),
            Detail(lambda: [self.chart()]),
            Table(["model", f"{self.y_name} =", "ΔBIC", "R²", "on"], rows, text_columns=2),
        ]
        if self.left_out:
            nodes.append(Facts([(f"No {name}", why) for name, why in self.left_out.items()]))
        why = "BIC weighs closeness against the number of coefficients; R² alone favours more."
        nodes += [
            Advice(why, next_call(self.pair, "fit", *fit_options(leader))),
            self.small_print(),
        ]
        return Document(f"Curves for {self.y_name} against {self.x_name}", nodes)


def fit_options(fit: Fit) -> list[Option]:
    """Return the options that make `fit` give this curve."""
    return [Option("model", fit.model)] + [Option("scale", "original")] * fit.family.nonlinear


def compare(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    models: Iterable[str] | str | None = None,
    **options: Unpack[PairOptions],
) -> Comparison:
    """Fit every family that the data allows, and rank them by BIC, best first.

    Exponential and power curves are tried on both scales, and stand with the better one.

    Args:
        x: A column, or the name of one in `data`.
        y: The same.
        data: A dataframe, a mapping or the path of a file.
        models: The families to try. By default the line, the logarithmic, exponential and
            power curves, and the polynomials up to the quartic.
        **options: `where`, `exclude`, `log`, `changes`, and the options of `read`.

    >>> compare([1, 2, 3, 4, 5, 6], [2.1, 3.9, 8.2, 15.8, 32.5, 63.0]).best
    'exponential'
    """
    if isinstance(models, str):
        models = [name.strip() for name in models.split(",")]
    names = COMPARED if models is None else tuple(dict.fromkeys(models))
    if not names:
        raise OptionError(Option("models", []), " names no family.")
    for name in names:
        require_choice("models", name, COMPARED)
    pair = open_pair(x, y, data, options)
    with pair.held():
        pair.require_measurements()
        return comparison_of(pair, names)


def comparison_of(pair: Pair, names: Sequence[str] = COMPARED) -> Comparison:
    """Rank families on an open pair."""
    fits, left_out = [], {}
    with pair.held():
        # The highest degree goes first, since its sums serve the lower ones too.
        for name in sorted(names, key=lambda name: -FAMILIES[name].degree):
            if obstacle := _obstacle(pair, FAMILIES[name]):
                left_out[name] = obstacle
                continue
            try:
                fits.append(_on_better_scale(pair, FAMILIES[name]))
            except DataError as error:
                left_out[name] = str(error).partition(". ")[0]
    left_out = {name: left_out[name] for name in names if name in left_out}
    if not fits:
        causes = "; ".join(f"{name}: {why}" for name, why in left_out.items())
        raise DataError(f"No family can be ranked ({causes}).")
    fits.sort(key=lambda fit: (round(fit.bic, 6), names.index(fit.model)))
    return Comparison(pair, tuple(fits), left_out)


def _obstacle(pair: Pair, model: Model) -> str:
    sums = pair.checked_sums()
    # A polynomial with one row to spare nearly always looks best, by chance alone.
    if sums.n < (needed := model.size + min(model.degree, 2)):
        return f"it takes {needed} pairs to judge it"
    for logged, column, span in ((model.log_x, pair.x, sums.x), (model.log_y, pair.y, sums.y)):
        if logged and column.kind == "date":
            return f"{column.name} holds dates, which have no logarithm"
        if logged and span.low <= 0:
            return f"{column.name} has values of zero or less, which have no logarithm"
    return ""


def _on_better_scale(pair: Pair, model: Model) -> Fit:
    fits = [fit_of(pair, model)]
    if model.log_y:
        with suppress(DataError):
            fits.append(fit_of(pair, model._replace(errors_on_log=False)))
    return min(fits, key=lambda fit: round(fit.bic, 6))
