"""The `fit` call, and the choice of solver."""

from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from typing import Any, Unpack

import numpy as np

from covary.errors import DataError, Option, OptionError, require_choice, require_probability
from covary.kernels.sums import Sums
from covary.stats.correlation.api import ERRORS, Errors
from covary.stats.fitting.fitted import Fit
from covary.stats.fitting.least_squares import IllConditionedError, Solution, solve
from covary.stats.fitting.models import LINE, Model, ModelName, Scale, model_named
from covary.stats.fitting.nonlinear import solve_exponential
from covary.stats.fitting.points import points_of
from covary.stats.fitting.robust import solve_robust
from covary.stats.pair import Pair, PairOptions, open_pair
from covary.stats.recipe import WEIGHT_POWERS, Recipe

_LARGEST_VALUE = 1e300  # Beyond it, the ends of an interval or a plot would overflow.


def fit(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    model: ModelName = "line",
    degree: int | None = None,
    intercept: bool = True,
    weights: Any = None,
    scale: Scale | None = None,
    confidence_level: float = 0.95,
    errors: Errors = "classical",
    **options: Unpack[PairOptions],
) -> Fit:
    """Fit a line or a curve of y on x.

    Rows with a missing value are dropped and counted. As many points as coefficients give the
    exact curve, with no error estimates.

    Args:
        x: A column, or the name of one in `data`.
        y: The same.
        data: A dataframe, a mapping or the path of a file.
        model: "line", "quadratic", "cubic", "quartic", "polynomial", "exponential" (a·bˣ),
            "power" (a·xᵇ), "logarithmic" (a + b·ln x), or "robust" for a line that resists
            outliers.
        degree: The degree of a polynomial, up to 10.
        intercept: False to go through the origin.
        weights: A column or its name, "1/x" or "1/x^2". They multiply squared residuals and
            are relative. A zero or missing weight drops its row.
        scale: "original" to make an exponential or power curve's squared error least in y
            itself. By default it is least in ln y, as on a graphing calculator.
        confidence_level: The level of all intervals.
        errors: "robust" for HC3 standard errors, which hold under unequal spread.
        **options: `where`, `exclude`, `log`, `changes`, and the options of `read`.

    Raises:
        DataError: If x has too few distinct values, a value has no logarithm, a weight is
            negative or the fit does not converge.

    >>> fit([3, 5, 7], [1, 6, 8]).equation
    'y = 1.75*x - 3.75'
    """
    chosen = model_named(model, degree=degree, intercept=intercept, scale=scale)
    require_choice("errors", errors, ERRORS)
    require_probability("confidence_level", confidence_level)
    if model == errors == "robust":
        raise OptionError(Option("errors", errors), " is for least squares, not the robust line.")
    pair = open_pair(x, y, data, options)
    if isinstance(weights, str) and (formula := _formula(weights)) in WEIGHT_POWERS:
        weights = formula
    elif weights is not None:
        pair, weights = pair.including(("weights", weights)), "column"
    result = fit_of(pair, chosen, weights, confidence_level, errors)
    pair.require_measurements()
    return result


def fit_of(
    pair: Pair,
    model: Model = LINE,
    weights: str | None = None,
    confidence_level: float = 0.95,
    errors: Errors = "classical",
) -> Fit:
    """Fit a model to an open pair, scoring ordered categories from 1."""
    logged = (0,) * model.log_x + (1,) * model.errors_on_log
    recipe = Recipe(model.degree, not model.intercept, logged, weights)
    iterative = model.nonlinear or model.name == "robust"
    with pair.held() if iterative else nullcontext():
        sums = pair.sums(recipe, intercept=not iterative)
        for place, span in enumerate((sums.x, sums.y)):
            if span.reaches(_LARGEST_VALUE):
                name = (pair.x, pair.y)[place].name
                raise DataError(f"{name!r} has values past ±1e300. Give it in larger units.")
        if iterative:
            solver = solve_exponential if model.nonlinear else solve_robust
            solution = solver(points_of(pair, recipe), sums)
        else:
            solution = _least_squares(pair, recipe, sums, model)
    result = Fit(pair, model, recipe, sums, solution, confidence_level)
    return _with_sandwich(result) if errors == "robust" else result


def _formula(weights: str) -> str:
    return (
        weights.lower().replace(" ", "").replace("**", "^").replace("²", "^2").replace("x2", "x^2")
    )


def _least_squares(pair: Pair, recipe: Recipe, sums: Sums, model: Model) -> Solution:
    try:
        if sums.n >= model.size:
            return solve(sums, intercept=model.intercept)
    except IllConditionedError:
        pass
    _, x, y, weights = points_of(pair, recipe)
    usable = x.values if model.intercept else x.values[x.floats() != 0]
    if (distinct := len(np.unique(usable))) < model.size:
        raise DataError(
            f"A {model.noun} needs {model.size} distinct values of {x.name!r}, and there are "
            f"only {distinct}. Choose a lower degree."
        )
    if not pair.small:
        raise DataError(
            f"{x.name!r} is spread too unevenly for a {model.noun} to keep its digits. "
            "Choose a lower degree, or take logs with ",
            Option("log", "x"),
            ".",
        )
    xs, ys = ([column.exact(value) for value in column.values.tolist()] for column in (x, y))
    ws = [Fraction(1)] * sums.n if weights is None else list(map(Fraction, weights.tolist()))
    return solve(Sums.exactly(xs, ys, ws, model.degree), intercept=model.intercept, exact=True)


def _with_sandwich(result: Fit) -> Fit:
    """Return the fit with MacKinnon and White's (1985) HC3 covariance."""
    solution = result.solution
    if not solution.variance:
        return result
    sandwich: Any = 0
    for rows in map(result.row_values, points_of(result.pair, result.recipe).blocks()):
        if (leverage := rows.leverage).max() > 1 - 1e-10:
            raise DataError(
                "One row alone fixes part of this fit, so its robust errors do not exist. "
                "Leave that row out, or use the classical errors."
            )
        loads = rows.basis * (rows.scaled_residuals / (1 - leverage))
        sandwich += np.einsum("in,jn", loads, loads)
    return replace(result, solution=replace(solution, sandwich=sandwich))
