"""A fitted line or curve."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from covary.display.charts import Curve, Scatter
from covary.display.document import Document
from covary.inputs.column import Column, Floats
from covary.kernels.sums import Sums
from covary.stats import exact
from covary.stats.distributions import Test, critical_t, t_test
from covary.stats.fitting import equation, lack_of_fit, pictures, prediction
from covary.stats.fitting.least_squares import Solution
from covary.stats.fitting.models import Model
from covary.stats.fitting.points import Points, points_of
from covary.stats.pair import Pair
from covary.stats.pair_result import PairResult, scatter_of
from covary.stats.recipe import Recipe

if TYPE_CHECKING:
    import polars as pl

Number = float | None
_CURVE_POINTS = 200


class RowValues(NamedTuple):
    """What a fit says of each row that it used."""

    points: Points
    fitted: Floats
    residuals: Floats  # y - fitted, in the units of y.
    scaled_residuals: Floats  # On the fit's own scale, weighted, over the residual SD.
    basis: Floats  # An orthonormal basis of the weighted design, shaped (size, rows).

    @property
    def leverage(self) -> Floats:
        """The diagonal of the hat matrix."""
        leverage: Floats = np.einsum("in,in->n", self.basis, self.basis)
        return leverage


@dataclass(frozen=True, repr=False, eq=False)
class Fit(PairResult):
    """A line or curve with its inference. A number that does not exist or overflows is None."""

    KEYS = (
        "model", "degree", "equation", "coefficients", "standard_errors", "intervals", "pvalues",
        "log10_pvalues", "slope", "intercept", "r_squared", "r_squared_scale", "residual_sd", "df",
        "centroid", "forms", "scale", "weights", "errors", "confidence_level",
    )  # fmt: skip

    pair: Pair
    family: Model
    recipe: Recipe
    sums: Sums  # Of all rows that count, after the recipe's logs.
    solution: Solution
    confidence_level: float

    @property
    def n(self) -> int:  # type: ignore[override]
        """The number of rows that count."""
        return self.sums.n

    @property
    def model(self) -> str:
        """The name of the family."""
        return self.family.name

    @property
    def degree(self) -> int:
        """The degree of a polynomial, else 1."""
        return self.family.degree

    @property
    def scale(self) -> str:
        """Where the squared error is least: "log" for ln y, "original" for y."""
        return "log" if self.family.errors_on_log else "original"

    @property
    def weights(self) -> str | None:
        """The weights' formula or the name of their column."""
        return self.pair.names[2] if self.recipe.weights == "column" else self.recipe.weights

    @property
    def errors(self) -> str:
        """The kind of standard errors: "classical" or "robust"."""
        return "classical" if self.solution.sandwich is None else "robust"

    @cached_property
    def coefficients(self) -> tuple[Number, ...]:
        """The coefficients, constant first: (a, b) for a·bˣ, a·xᵇ and a + b·ln x."""
        return tuple(exact.to_float(self._unlogged(k, value)) for k, value in self._linear.items())

    @property
    def standard_errors(self) -> tuple[Number, ...]:
        """The standard error of each coefficient."""
        return tuple(map(self._standard_error, self._linear))

    @property
    def intervals(self) -> tuple[tuple[Number, Number] | None, ...]:
        """The confidence interval of each coefficient."""
        return tuple(map(self._interval, self._linear))

    @property
    def pvalues(self) -> tuple[Number, ...]:
        """The two-sided p-value of each coefficient: against 1 for a factor, else against 0."""
        return tuple(test.pvalue for test in self._tests)

    @property
    def log10_pvalues(self) -> tuple[Number, ...]:
        """The base-10 logarithm of each p-value."""
        return tuple(test.log10_pvalue for test in self._tests)

    @property
    def slope(self) -> Number:
        """The slope of a straight line, per day if x holds dates. None for a curve."""
        return self.coefficients[-1] if self.family.straight else None

    @property
    def intercept(self) -> Number:
        """The constant of a line or polynomial."""
        if self.family.log_x or self.family.log_y:
            return None
        return self.coefficients[0] if self.family.intercept else 0.0

    @property
    def r_squared(self) -> Number:
        """1 - SSres/SStot, on the scale that `r_squared_scale` names. None for a constant y."""
        total = self.solution.ss_total
        return exact.to_float(1 - self.solution.ss_residual / total) if total else None

    @property
    def r_squared_scale(self) -> str:
        """What R² is a share of: "y" or "ln y", and whether uncentred or weighted."""
        words = ["ln y" if self.family.errors_on_log else "y"]
        words += [] if self.family.intercept else ["uncentred"]
        words += ["weighted"] if self.recipe.weights or self.model == "robust" else []
        return ", ".join(words)

    @property
    def df(self) -> int:
        """The residual degrees of freedom."""
        return self.solution.df

    @property
    def residual_sd(self) -> Number:
        """√(SSres/df), on the same scale as R²."""
        return exact.square_root(self.solution.variance)

    @property
    def centroid(self) -> tuple[float, float] | None:
        """The means of x and y, through which a least-squares line passes."""
        if not (self.family.straight and self.family.intercept):
            return None
        return float(self.solution.sums.mean_x), float(self.solution.sums.mean_y)

    @cached_property
    def equation(self) -> str:
        """The equation, with the digits to reproduce the fit to 1/1000 of the range of y."""
        return equation.written(self)

    @property
    def forms(self) -> dict[str, str] | None:
        """A line's equation as "ax+b", "a+bx" and "point-slope". None for a curve."""
        return equation.line_forms(self) if self.centroid else None

    @property
    def residuals(self) -> Floats:
        """The residual, y less its fitted value, of each row used. This reads the rows again."""
        return self.row_values().residuals

    @property
    def fitted(self) -> Floats:
        """The fitted value of each row used."""
        return self.row_values().fitted

    @cached_property
    def lack_of_fit(self) -> lack_of_fit.LackOfFit | None:
        """The F-test of the curve against the means at repeated x, or None if there is none."""
        return lack_of_fit.of(self)

    @cached_property
    def bic(self) -> float:
        """Schwarz's criterion, for the density of y itself whatever the scale. Lower is better."""
        # Below this share of y's sum of squares, residuals are only the rounding of y.
        floor = (
            self.sums.syy + self.n * (self.sums.mean_y**2 + self.family.errors_on_log)
        ) / 10**30
        above, below = max(self.solution.ss_residual, floor).as_integer_ratio()
        fit = self.n * (math.log(above) - math.log(below * self.n)) if above else -math.inf
        jacobian = 2 * self.n * float(self.sums.mean_y) if self.family.errors_on_log else 0
        return fit + jacobian + self.family.size * math.log(self.n)

    def predict(self, x: Any, *, weights: Any = None) -> prediction.Prediction:
        """Return y at x, with intervals for the mean and for a new point.

        `weights` are those of the new points. They default to the fit's formula, or to the
        mean of its column of weights.

        >>> from covary import fit
        >>> round(fit([1, 3, 4, 5, 8], [4, 2, 1, 0, 0]).predict(6).estimate, 6)
        0.365672
        """
        return prediction.predict(self, x, weights)

    def inverse(self, y: Any, *, replicates: int = 1) -> prediction.Inverse:
        """Return the x at which the curve gives y, the mean of so many readings.

        Raises:
            DataError: If the curve is not monotonic over the data, or never reaches y.
        """
        return prediction.inverse(self, y, replicates)

    def row_values(self, points: Points | None = None) -> RowValues:
        """Pass over the rows again, or some, for their fitted values, residuals and leverage."""
        points, solution = points or points_of(self.pair, self.recipe), self.solution
        centre, unit = solution.sums.y.centre, solution.y_unit
        t = solution.place(points.x)
        height = solution.height(t)
        fitted = self.y_at(height)
        if self.family.log_y:
            residuals = points.rows.columns[1].floats() - fitted
        if self.family.nonlinear:
            misses, leans = residuals, fitted
        else:
            misses, leans = (points.y.relative(centre, unit) - height) * float(unit), 1.0
            residuals = residuals if self.family.log_y else misses
        root = 1.0 if points.weights is None else np.sqrt(points.weights)
        basis = solution.orthonormal(t) * (root * leans / exact.square_root(solution.sums.weight))
        return RowValues(points, fitted, residuals, misses * root / (self.residual_sd or 1), basis)

    def y_at(self, height: Any) -> Any:
        """Turn the solution's heights into values of y."""
        y = float(self.solution.sums.y.centre) + height * float(self.solution.y_unit)
        with np.errstate(over="ignore"):
            return np.exp(y) if self.family.log_y else y

    def curve(self, x: Floats | None = None) -> Curve:
        """Return the curve and its bands at some x, by default across the data."""
        if x is None:
            x = np.linspace(float(self.sums.x.low), float(self.sums.x.high), _CURVE_POINTS)
            x = np.exp(x) if self.family.log_x else x
        return Curve(x, *prediction.bands(self, Column(self.x_name, x)), self.confidence_level)

    def chart(self) -> Scatter:
        """Return the scatter plot with the curve."""
        scatter = scatter_of(points_of(self.pair, self.recipe).rows)
        return scatter._replace(curve=self.curve(), caption=pictures.caption_of(self))

    def plotted_fit(self) -> "Fit":
        """Return this fit."""
        return self

    def to_frame(self, flags: Mapping[int, str] | None = None) -> "pl.DataFrame":
        """Return x, y, fitted, residual, leverage and flags for each row used.

        `flags` gives a word for some positions in the input. Without it, rows are flagged for a
        "large residual" (studentised, p < 0.001) or "high leverage" (3 times the mean).
        """
        from covary.stats.fitting.table import table_of

        return table_of(self, flags)

    def document(self) -> Document:
        """Describe the equation, what it means, and how sure it is."""
        from covary.stats.fitting.wording import describe

        return describe(self)

    def to_dict(self) -> dict[str, Any]:
        """Return the fit as plain data; for small data, with residuals and lack of fit."""
        per_row = ("lack_of_fit", "residuals") if self.pair.small else ()
        return super().to_dict() | self._plain(per_row)

    @property
    def critical_t(self) -> float:
        """How many standard errors an interval reaches to each side."""
        return critical_t(1 - self.confidence_level, self.df)

    def _why_dropped(self) -> str:
        return super()._why_dropped() + (" or no weight" if self.recipe.weights else "")

    @cached_property
    def _linear(self) -> dict[int, Fraction]:
        """The fitted coefficients of the polynomial behind the curve, by power."""
        values = dict(enumerate(self.solution.about(Fraction(0))))
        if not self.solution.ss_residual:
            values = {k: v * (not self._is_rounding(k, v)) for k, v in values.items()}
        return values if self.family.intercept else {k: v for k, v in values.items() if k}

    def _is_rounding(self, power: int, value: Fraction) -> bool:
        """Say whether a term of an exact fit comes only from storing decimals such as 0.1."""
        x, y = self.solution.sums.x, self.solution.sums.y
        largest_term = abs(value) * max(-x.low, x.high) ** power
        return largest_term < y.width / 2**47 and 2 * abs(value) < 1  # A whole number is meant.

    def _unlogged(self, power: int, value: Fraction) -> Fraction | None:
        return exact.exponential(value) if self.family.is_factor(power) else value

    @cached_property
    def _variances(self) -> dict[int, Fraction | None]:
        variances = self.solution.variances_about(Fraction(0))
        return {power: variances[power] if variances else None for power in self._linear}

    @cached_property
    def _tests(self) -> list[Test]:
        return [_test(self._distance(k), self._variances[k], self.df) for k in self._linear]

    def _distance(self, power: int) -> Fraction:
        """Return how far a coefficient is from its null value, on the scale of its variance."""
        value = self._linear[power]
        if self.family.is_factor(power) and self.family.nonlinear:
            factor = exact.exponential(value)  # Its interval is symmetric, so its test is too.
            return 1 - 1 / factor if factor else value
        return value

    def _standard_error(self, power: int) -> Number:
        variance = self._variances[power]
        if variance is None or not self.family.is_factor(power):
            return exact.square_root(variance)
        factor = exact.exponential(self._linear[power])
        return exact.square_root(factor and variance * factor**2)  # The delta method.

    def _interval(self, power: int) -> tuple[Number, Number] | None:
        value, variance = self._linear[power], self._variances[power]
        estimate = self._unlogged(power, value)
        if variance is None or estimate is None or exact.to_float(estimate) is None:
            return None
        margin = exact.fraction_root(variance) * Fraction(self.critical_t)
        if self.family.is_factor(power) and self.family.nonlinear:
            return exact.to_float(estimate * (1 - margin)), exact.to_float(estimate * (1 + margin))
        low, high = (self._unlogged(power, end) for end in (value - margin, value + margin))
        return exact.to_float(low), exact.to_float(high)


def _test(value: Fraction, variance: Fraction | None, df: int) -> Test:
    """Test a coefficient against 0."""
    if variance is None or not (value or variance):
        return Test("none")
    above, below = (
        value.numerator**2 * variance.denominator,
        value.denominator**2 * variance.numerator,
    )
    size = exact.root_of_ratio(above, below) if below else None
    t = (math.inf if above > below else 0.0) if size is None else size
    return t_test("t", -t if value.numerator < 0 else t, df)
