"""Partial correlation: what is left of r or ρ when other columns are held fixed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from covary.display.document import Document, Paragraph
from covary.display.spelling import counted, listing
from covary.errors import DataError, Option, OptionError
from covary.inputs.column import Column, Floats
from covary.inputs.memory import table_in_memory
from covary.inputs.selection import infinity_error
from covary.kernels.moments import Spread
from covary.kernels.projection import MOST_CROSSED_LEVELS, Projection
from covary.kernels.ranks import doubled_ranks
from covary.kernels.summation import power_sums
from covary.kernels.sums import Span, Sums
from covary.stats.coding import compactly_coded
from covary.stats.correlation.pearson import Coefficient, Correlation, Question
from covary.stats.correlation.ranked import spearman_z_error
from covary.stats.pair import Pair


@dataclass(frozen=True, repr=False, eq=False)
class Controlled(Correlation):
    """A correlation with the pair's further columns held fixed."""

    used_up: int = field(kw_only=True)  # The degrees of freedom that those columns take.

    @property
    def control(self) -> tuple[str, ...]:
        """The names of the columns held fixed."""
        return self.pair.names[2:]

    @property
    def free_rows(self) -> int:
        """The number of pairs, less those that the controls have used up."""
        return self.n - self.used_up

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data, with the columns held fixed."""
        return super().to_dict() | {"control": list(self.control)}

    def document(self) -> Document:
        """Describe the coefficient, saying first what was held fixed."""
        title, (lead, *rest) = super().document()
        held = f"{listing(self.control)} held fixed"
        if isinstance(lead, Paragraph):
            spans = lead.text if isinstance(lead.text, list) else [lead.text]
            lead = lead._replace(text=[f"With {held}, ", *spans])
        return Document(f"{title}, with {held}", [lead, *rest])


@dataclass(frozen=True, repr=False, eq=False)
class PartialPearson(Controlled):
    """Pearson's r of the residuals of x and y. Its sums are those of the residuals."""

    title = "Partial r"


@dataclass(frozen=True, repr=False, eq=False)
class PartialSpearman(Controlled):
    """Pearson's r of the residuals of the ranks."""

    method = "spearman"
    title = "Partial ρ"

    def _z_error(self) -> float | None:
        return spearman_z_error(super()._z_error(), self.estimate)


_KINDS = {"pearson": PartialPearson, "spearman": PartialSpearman}


def partial(pair: Pair, control: Any, method: str, question: Question, errors: str) -> Correlation:
    """Return the correlation of x and y after least squares has taken the controls from both."""
    if method == "kendall":
        raise OptionError(
            "Kendall's τ has no partial form. Hold columns fixed with ",
            Option("method", "spearman"),
            ", or use groups for τ within the values of one column.",
        )
    if errors != "classical":
        raise OptionError(Option("errors", errors), " does not apply to a partial correlation.")
    pair = pair.including(*_controls(control, pair))
    with pair.held():
        if method == "pearson":
            pair.require_measurements()
        pair.checked_sums()
        x, y, *controls = pair.rows().columns
    ranked = method == "spearman"
    projection = _projection(controls, ranked)
    if len(x.values) - projection.rank < 2:
        raise DataError(
            f"Too few pairs: holding {listing([repr(c.name) for c in controls])} fixed takes "
            f"{counted(projection.rank + 2, 'complete row')}, and there are {len(x.values):,}."
        )
    (xs, x_unit), (ys, y_unit) = (_left_over(c, projection, controls, ranked) for c in (x, y))
    sums = power_sums(xs, ys, wide=True).mapped(0, x_unit, 0, y_unit)
    coefficient = Coefficient.from_sums(sums)
    return _KINDS[method](pair, sums, coefficient, question, used_up=projection.rank - 1)


def from_spread(pair: Pair, method: str, within: Spread, used_up: int) -> Correlation | None:
    """Return the correlation within groups, or None if x or y is constant in every one."""
    r, unexplained = (float(values[0]) for values in within.correlation())
    if r != r:
        return None
    unit = Fraction(1, 2) if method == "spearman" else 1  # Ranks are doubled.
    run, rise, scatter = (Fraction(values[0]) * unit for values in within)
    n, zero = pair.checked_sums().n, Fraction(0)
    spans = Span(-run, 0, run), Span(-abs(rise) - scatter, 0, abs(rise) + scatter)
    powers, cross = (Fraction(n), zero, run**2), (zero, run * rise)
    sums = Sums(n, *spans, powers, cross, rise**2 + scatter**2, wide=True)
    return _KINDS[method](pair, sums, Coefficient(r, unexplained), Question(), used_up=used_up)


def _controls(control: Any, pair: Pair) -> list[tuple[str, Any]]:
    """Return a role and a name or values for each column that `control` stands for."""
    if isinstance(control, Mapping) or hasattr(type(control), "columns"):
        return list(table_in_memory(control).given.items())
    if isinstance(control, np.ndarray) and control.ndim == 2:
        control = list(control.T)
    several = isinstance(control, list | tuple) and _are_columns(control, pair.source.names)
    return [("control", column) for column in (control if several else [control])]


def _are_columns(items: list[Any] | tuple[Any, ...], names: tuple[str, ...]) -> bool:
    """Tell a list of columns from one column's values. Categories repeat; names do not."""
    if all(isinstance(item, str) for item in items):
        return len(set(items)) == len(items) or set(items) <= set(names)
    return any(isinstance(item, Iterable) and not isinstance(item, str) for item in items)


def _projection(controls: list[Column], ranked: bool) -> Projection:
    categories = ("text",) if ranked else ("text", "ordinal")
    factors = [compactly_coded(column) for column in controls if column.kind in categories]
    factors.sort(key=lambda factor: -factor.count)
    if (crossed := sum(factor.count for factor in factors[1:])) > MOST_CROSSED_LEVELS:
        raise DataError(
            f"Besides {factors[0].keys.name!r}, the controls have {crossed:,} categories, and the "
            f"limit is {MOST_CROSSED_LEVELS:,}. Hold fewer columns fixed."
        )
    projection = Projection(len(controls[0].values), [factor.codes for factor in factors])
    for column in controls:
        if column.kind not in categories:
            projection.include(_scaled(column, ranked)[0])
    return projection


def _left_over(
    column: Column, projection: Projection, controls: list[Column], ranked: bool
) -> tuple[Floats, Fraction]:
    values, unit = _scaled(column, ranked)
    residuals = projection.residuals(values)
    if residuals is None:
        raise DataError(
            f"{column.name!r} is determined by {listing([repr(c.name) for c in controls])}: with "
            "that held fixed, nothing is left of it to correlate. Hold other columns fixed."
        )
    return residuals, unit


def _scaled(column: Column, ranked: bool) -> tuple[Floats, Fraction]:
    """Return values or ranks, scaled exactly to about 1, and what 1 then stands for."""
    if np.isinf(column.values).any():
        raise infinity_error(column.name)
    stored = doubled_ranks(column.rank_keys) if ranked else column.values
    values = np.asarray(stored, dtype=np.float64)
    exponent = int(np.frexp(max(values.max(), -values.min()))[1])
    unit = Fraction(1, 2) if ranked else column.unit
    return np.ldexp(values, -exponent), unit * Fraction(2) ** exponent
