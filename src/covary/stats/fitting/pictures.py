"""The caption of a fit's figure, and the charts of its residuals."""

from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from covary.display import numbers
from covary.display.charts import Axis, Curve, Scatter
from covary.errors import DataError
from covary.stats.pair_result import axis_of

if TYPE_CHECKING:
    from covary.stats.fitting.fitted import Fit, RowValues

MOST_SQUARES = 1_000
_QUANTILES = 400  # Past this many rows the middle ones, which overlap anyway, are thinned.
_TAIL = 50


def caption_of(fit: "Fit") -> list[str]:
    """Return the lines that a figure of the fit carries: its equation and R²."""
    scale = "" if fit.r_squared_scale == "y" else f" (on {fit.r_squared_scale})"
    share = [] if fit.r_squared is None else [f"R² = {numbers.coefficient(fit.r_squared)}{scale}"]
    return [fit.equation, *share]


def chart_of(fit: "Fit", kind: str) -> Scatter:
    """Return the chart of "residuals", "quantiles" or "squares"."""
    if kind == "squares":
        return squares_chart(fit)
    return (residual_chart if kind == "residuals" else quantile_chart)(fit, fit.row_values())


def residual_chart(fit: "Fit", values: "RowValues") -> Scatter:
    """Return the residuals against x, on the scale on which the fit takes them to be even."""
    x, y = values.points.rows.columns[:2]
    if fit.family.errors_on_log or fit.weights:
        name = "Weighted residual" if fit.weights else "Residual"
        name += f" of ln({y.name})" if fit.family.errors_on_log else ""
        residuals = values.scaled_residuals * (fit.residual_sd or 1)
    else:
        name = f"Residual of {y.name}" + (" (days)" if y.kind in ("date", "duration") else "")
        residuals = values.residuals
    along = x.floats()
    return Scatter(
        axis_of(x),
        Axis(name),
        along,
        residuals,
        Curve(np.array([along.min(), along.max()]), np.zeros(2)),
        title="Residual plot",
        note="A good fit leaves an even band about zero, with no bend and no funnel.",
    )


def quantile_chart(fit: "Fit", values: "RowValues") -> Scatter:
    """Return the sorted residuals against normal quantiles, at the positions of R's `qqnorm`."""
    from scipy.special import ndtr, ndtri

    if not fit.residual_sd:
        raise DataError("The fit is exact, so it has no residuals to set against a normal curve.")
    n = fit.n
    ranks = np.arange(min(n, _QUANTILES))
    if n > _QUANTILES:
        middle = n * ndtr(np.linspace(-1, 1, _QUANTILES - 2 * _TAIL) * ndtri(1 - _TAIL / n))
        ranks = np.unique([*range(_TAIL), *middle.astype(np.intp), *range(n - _TAIL, n)])
    shift = 3 / 8 if n <= 10 else 1 / 2
    normal = ndtri((ranks + 1 - shift) / (n + 1 - 2 * shift))
    thinned = f" {len(ranks)} of the {n:,} are shown, with both tails." if len(ranks) < n else ""
    return Scatter(
        Axis("Normal quantile"),
        Axis("Residual ÷ residual SD"),
        normal,
        np.sort(values.scaled_residuals)[ranks],
        Curve(normal[[0, -1]], normal[[0, -1]]),
        title="Normal quantile plot",
        note=f"Normal residuals keep close to the line.{thinned}",
    )


def squares_chart(fit: "Fit") -> Scatter:
    """Return the points and the curve, with the square of each residual."""
    if fit.n > MOST_SQUARES:
        raise DataError(
            f"Squares are drawn for up to {MOST_SQUARES:,} rows, and there are {fit.n:,}. "
            "Plot the residuals instead."
        )
    chart, residuals = fit.chart(), fit.residuals
    total = sum(Fraction(residual) ** 2 for residual in residuals.tolist())
    # The curve passes through each x, so that every square stands exactly on it.
    curve = fit.curve(np.union1d(fit.curve().x, chart.x))
    return chart._replace(
        curve=Curve(curve.x, curve.y),
        caption=[fit.equation, f"Sum of the squares = {numbers.number(total)}"],
        squares=True,
    )
