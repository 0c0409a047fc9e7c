"""Read a fit forwards, from x to y, and backwards, from y to x."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from covary.display import numbers
from covary.display.document import Document, Node, Paragraph, Table
from covary.display.spelling import listing
from covary.errors import DataError, Option, OptionError
from covary.inputs.column import Column, Floats, date_text
from covary.inputs.queries import query_column
from covary.kernels.sums import Span
from covary.stats.exact import exponential
from covary.stats.recipe import WEIGHT_POWERS, formula_weights
from covary.stats.result import Result
from covary.stats.roots import root_outward

if TYPE_CHECKING:
    from covary.stats.fitting.fitted import Fit

Band = tuple[Floats, Floats]

_ROWS_SHOWN = 20
_FARTHEST = 1e9  # In widths of the data: past this an interval counts as unbounded.


@dataclass(frozen=True, repr=False, eq=False)
class Prediction(Result):
    """The fitted y at some x: scalars for a scalar, arrays for an array."""

    KEYS = ("x", "estimate", "confidence", "prediction", "extrapolated")

    fit: "Fit"
    x: Any
    estimate: Any
    confidence: tuple[Any, Any] | None  # For the mean of y at x.
    prediction: tuple[Any, Any] | None  # For one new point.
    extrapolated: Any

    def document(self) -> Document:
        """Tabulate the predictions, with a warning for any outside the range of x."""
        fit, level = self.fit, numbers.level(self.fit.confidence_level)
        header = [fit.x_name, f"predicted {fit.y_name}"]
        columns = [
            _texts(fit.pair.x, self.x, 15),
            _texts(fit.pair.y, self.estimate, _y_digits(fit)),
        ]
        for title, band in (("the mean", self.confidence), ("a new point", self.prediction)):
            if band:
                header.append(f"{level} for {title}")
                columns.append(_interval_texts(fit.pair.y, band, self.estimate))
        return _table("Prediction", fit, header, columns, columns[0], self.extrapolated)


@dataclass(frozen=True, repr=False, eq=False)
class Inverse(Result):
    """The x at which a fit gives some y. An end of the interval is None if it is unbounded."""

    KEYS = ("y", "estimate", "interval", "extrapolated")

    fit: "Fit"
    y: Any
    estimate: Any
    interval: tuple[Any, Any] | None
    extrapolated: Any

    def document(self) -> Document:
        """Tabulate the values of x, with a warning for any outside the range of the data."""
        fit, span = self.fit, self.fit.sums.x
        digits = 4 if fit.family.log_x else numbers.digits_to_resolve(span.high, span.width / 10)
        header = [fit.y_name, f"estimated {fit.x_name}"]
        columns = [_texts(fit.pair.y, self.y, 15), _texts(fit.pair.x, self.estimate, digits)]
        if self.interval:
            header.append(f"{numbers.level(fit.confidence_level)} interval")
            columns.append(_interval_texts(fit.pair.x, self.interval, self.estimate))
        return _table("Inverse prediction", fit, header, columns, columns[1], self.extrapolated)


def predict(fit: "Fit", x: Any, weights: Any = None) -> Prediction:
    """Return the prediction at x: a number, a date or a column of them."""
    column, scalar = query_column(x, fit.pair.x)
    if weights is not None:
        weights = query_column(weights, Column("weights", np.empty(0)))[0].floats()
        if len(weights) not in (1, len(column.values)) or not (weights > 0).all():
            raise DataError("Give one positive weight, or one for each new point.")
    estimate, confidence, prediction = bands(fit, column, weights)
    t = _straightened(fit, column).relative(fit.sums.x.low, fit.sums.x.width)
    return Prediction(
        fit,
        _shaped(column.floats(), scalar),
        _shaped(estimate, scalar),
        _shaped_band(confidence, scalar),
        _shaped_band(prediction, scalar),
        _shaped(_outside(t), scalar),
    )


@np.errstate(all="ignore")  # Far from the data a curve may overflow, and is then None.
def bands(
    fit: "Fit", x: Column, weights: Floats | None = None
) -> tuple[Floats, Band | None, Band | None]:
    """Return the curve at x, then its confidence and prediction bands."""
    solution = fit.solution
    t = solution.place(_straightened(fit, x))
    height = solution.height(t)
    estimate = fit.y_at(height)
    if solution.variance is None:
        return estimate, None, None
    of_mean, of_point = solution.mean_error(t), _point_error(fit, x, weights)
    if fit.family.nonlinear:
        unit = float(solution.y_unit)
        of_mean = of_mean * estimate
        reaches = (
            fit.critical_t * unit * of_mean,
            fit.critical_t * unit * np.hypot(of_mean, of_point),
        )
        confidence, prediction = ((estimate - reach, estimate + reach) for reach in reaches)
    else:
        reaches = fit.critical_t * of_mean, fit.critical_t * np.hypot(of_mean, of_point)
        confidence, prediction = ((fit.y_at(height - r), fit.y_at(height + r)) for r in reaches)
    return estimate, confidence, prediction


def _point_error(fit: "Fit", x: Column, weights: Floats | None) -> Any:
    """Return the standard deviation of a new point's error, in the solution's unit of y."""
    mean_weight = fit.sums.weight / fit.n
    if weights is None and fit.recipe.weights in WEIGHT_POWERS:
        weights = formula_weights(fit.recipe.weights, x)
    error = fit.solution.error(mean_weight)
    return error if weights is None else error * np.sqrt(float(mean_weight) / weights)


def _straightened(fit: "Fit", x: Column) -> Column:
    if not fit.family.log_x:
        return x
    if (x.floats() <= 0).any():
        raise DataError(f"A {fit.family.noun} has no value where {x.name!r} is zero or negative.")
    return x.logged()


def inverse(fit: "Fit", y: Any, replicates: int = 1) -> Inverse:
    """Return x for each y, and the x at which y would leave the prediction band (Fieller)."""
    if replicates < 1:
        raise OptionError(Option("replicates", replicates), " must be at least 1.")
    column, scalar = query_column(y, fit.pair.y)
    branch = _Branch(fit, replicates)
    if fit.family.log_y and (column.floats() <= 0).any():
        raise DataError(f"The {fit.family.noun} is above zero everywhere, so it never gives that.")
    straightened = column.logged() if fit.family.log_y else column
    heights = straightened.relative(fit.solution.sums.y.centre, fit.solution.y_unit)
    found = [branch.solve(*pair) for pair in zip(heights, column.floats(), strict=True)]
    t, low, high = np.array(found, dtype=np.float64).reshape(-1, 3).T
    (start, end), has_errors = branch.data, fit.solution.variance is not None
    return Inverse(
        fit,
        _shaped(column.floats(), scalar),
        _shaped(branch.x_at(t), scalar),
        _shaped_band((branch.x_at(low), branch.x_at(high)) if has_errors else None, scalar),
        _shaped(_outside((t - start) / (end - start)), scalar),
    )


class _Branch:
    """The stretch of a curve that holds the data and on which it only rises or only falls."""

    def __init__(self, fit: "Fit", replicates: int) -> None:
        self.fit, self.replicates = fit, replicates
        self.span: Span = fit.solution.sums.x
        self.data = [
            float((x - self.span.centre) / self.span.width)
            for x in (fit.sums.x.low, fit.sums.x.high)
        ]
        curve = np.polynomial.Polynomial(fit.solution.local_polynomial).trim(1e-14)
        if curve.degree() < 1:
            raise DataError(f"The fit is flat, so {fit.y_name!r} says nothing of {fit.x_name!r}.")
        gradient = curve.deriv()
        turns = [float(root.real) for root in gradient.roots() if not root.imag]
        turns = [t for t in turns if gradient(t - 1e-6) * gradient(t + 1e-6) < 0]
        start, end = self.data[0] + 1e-9, self.data[1] - 1e-9
        if inside := [t for t in turns if start < t < end]:
            raise DataError(
                f"The {fit.family.noun} is not monotonic over the data: it turns where "
                f"{fit.x_name!r} is {_texts(fit.pair.x, self.x_at(np.array(inside)), 4)[0]}, so "
                "one y may have two x. Fit one side of the turn, or choose another model."
            )
        self.ends = (
            max((t for t in turns if t <= start), default=-_FARTHEST),
            min((t for t in turns if t >= end), default=_FARTHEST),
        )
        self.rising = curve(end) > curve(start)

    def x_at(self, t: Any) -> Any:
        x = float(self.span.centre) + t * float(self.span.width)
        with np.errstate(over="ignore"):
            return np.exp(x) if self.fit.family.log_x else x

    def solve(self, height: float, y: float) -> tuple[float | None, ...]:
        """Return t at which the curve has this height, and the ends of its interval."""
        if math.isnan(height):
            return None, None, None
        middle = sum(self.data) / 2

        def miss(t: float) -> float:
            return float(self.fit.solution.height(t) - height)

        end = self.ends[bool((miss(middle) < 0) == self.rising)]
        t = root_outward(miss, middle, 0.5, end) if miss(middle) else middle
        if t is None:
            noun, x_name, y_name = self.fit.family.noun, self.fit.x_name, self.fit.y_name
            goal = f"{y_name!r} reaches {numbers.number(float(y))}"
            if abs(end) == _FARTHEST:
                raise DataError(f"On this {noun}, {goal} only far beyond any {x_name!r} seen.")
            raise DataError(f"The {noun} turns back before {goal}, so no {x_name!r} gives it.")
        if not self.fit.solution.variance:
            return t, t, t

        def excess(at: float) -> float:
            return self._excess(at, miss(at), y)

        ends = [root_outward(excess, t, 1e-3, end) for end in self.ends]
        # A line's slope is then not significant, and the band holds y again on the other side.
        family = self.fit.family
        if None in ends and family.degree == 1 and not family.nonlinear:
            return t, None, None
        return t, *ends

    @np.errstate(all="ignore")
    def _excess(self, t: float, miss: float, y: float) -> float:
        """Return how far y lies outside the prediction band at t."""
        fit, solution = self.fit, self.fit.solution
        x = Column(fit.x_name, np.array([self.x_at(t)]))
        of_mean = float(solution.mean_error(np.array([t]))[0])
        of_point = float(np.nan_to_num(np.ravel(_point_error(fit, x, None))[0]))
        if fit.family.nonlinear:
            estimate = min(float(fit.y_at(solution.height(t))), 1e150)
            miss, of_mean = (estimate - y) / float(solution.y_unit), of_mean * estimate
        return abs(miss) - fit.critical_t * math.hypot(of_mean, of_point / self.replicates**0.5)


def _outside(share: Floats) -> Any:
    """Say which shares of the range of x fall outside it by more than rounding."""
    return np.abs(share - 0.5) > 0.5 + 1e-12


def _shaped(values: Any, scalar: bool) -> Any:
    if not scalar:  # A new array, so that none is shared with the caller.
        return values if values.dtype == bool else np.where(np.isinf(values), np.nan, values)
    value = values[0].item()
    return value if math.isfinite(value) else None


def _shaped_band(band: Band | None, scalar: bool) -> tuple[Any, Any] | None:
    return band and (_shaped(band[0], scalar), _shaped(band[1], scalar))


def _y_digits(fit: "Fit") -> int:
    span = fit.sums.y
    return 4 if fit.family.errors_on_log else numbers.digits_to_resolve(span.high, span.width / 10)


def _shown(values: Any) -> list[float | None]:
    first = np.atleast_1d(np.asarray(values, dtype=np.float64))[:_ROWS_SHOWN]
    return [value if math.isfinite(value) else None for value in first.tolist()]


def _moment(days: float) -> str:
    return date_text(Fraction(round(days * 86_400), 86_400)) if abs(days) < 1e8 else numbers.ABSENT


def _texts(like: Column, values: Any, digits: int) -> list[str]:
    dates = like.kind == "date"
    return [
        _moment(v) if dates and v is not None else numbers.number(v, digits) for v in _shown(values)
    ]


def _interval_texts(like: Column, band: tuple[Any, Any], estimates: Any) -> list[str]:
    write = _moment if like.kind == "date" else None
    return [
        numbers.ABSENT if estimate is None else numbers.interval((low, high), write)
        for estimate, low, high in zip(*map(_shown, (estimates, *band)), strict=True)
    ]


def x_range_text(fit: "Fit") -> str:
    """Return the range of x in the data, as "1 to 8"."""
    ends = [exponential(x) if fit.family.log_x else x for x in (fit.sums.x.low, fit.sums.x.high)]
    digits = 6 if fit.family.log_x else numbers.digits_to_resolve(ends[1], fit.sums.x.width / 10)
    return " to ".join(_texts(fit.pair.x, ends, digits))


def _table(
    title: str, fit: "Fit", header: list[str], columns: list[list[str]], xs: list[str], outside: Any
) -> Document:
    outside = np.atleast_1d(outside)
    nodes: list[Node] = [Table(header, list(zip(*columns, strict=True)), text_columns=0)]
    if len(outside) > _ROWS_SHOWN:
        nodes.append(Paragraph(f"The first {_ROWS_SHOWN} of {len(outside):,} values.", "note"))
    if outside.any():
        named = [x for x, beyond in zip(xs, outside, strict=False) if beyond]
        which = f"{fit.x_name} = {listing(named)}" if named else f"some {fit.x_name}"
        warning = (
            f"Warning: {which} {'lie' if len(named) > 1 else 'lies'} outside the range of the "
            f"data ({x_range_text(fit)}). The pattern may not hold there."
        )
        nodes.append(Paragraph(warning, "warning"))
    return Document(title, nodes)
