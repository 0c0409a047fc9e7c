"""The commands on one pair of columns."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

import covary
from covary.cli.data_options import PairData
from covary.cli.grouping import with_option_sets
from covary.cli.output import Output

if TYPE_CHECKING:
    from covary.stats.result import Result

Alternative = Annotated[
    Literal["two-sided", "greater", "less"], Option(help="The alternative hypothesis.")
]
Level = Annotated[float, Option(metavar="LEVEL", help="The level of the intervals.")]
Errors = Annotated[
    Literal["classical", "robust"],
    Option(help="robust: intervals that hold under unequal spread and heavy tails."),
]
Method = Annotated[Literal["pearson", "spearman", "kendall"], Option(help="The coefficient.")]
Model = Literal[
    "line", "quadratic", "cubic", "quartic", "polynomial",
    "exponential", "power", "logarithmic", "robust",
]  # fmt: skip


@with_option_sets
def analyze(
    *,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Also look within the groups of this column.")
    ] = None,
    data: PairData,
    output: Output,
) -> None:
    """The verdict, the scatter plot, the correlations and the line.

    With no X and Y, and more than two columns of numbers, it lists the strongest pairs.
    """
    arguments = data.arguments()
    if arguments["x"] is None and len(arguments["data"].numeric_names()) > 2:
        chosen = by, data.where, data.exclude, data.order, data.log, data.changes
        if not any(chosen):
            return output.deliver(replace(covary.matrix(arguments["data"]), mapped=False))
    return output.deliver(covary.analyze(**arguments, by=by))


@with_option_sets
def correlate(
    *,
    method: Method = "pearson",
    alternative: Alternative = "two-sided",
    confidence_level: Level = 0.95,
    null: Annotated[float, Option(metavar="R", help="The coefficient to test against.")] = 0.0,
    control: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Hold this column fixed. Repeat it for more."),
    ] = None,
    errors: Errors = "classical",
    exact: Annotated[bool, Option(help="Exact rank tests, for up to 17 pairs.")] = True,
    data: PairData,
    output: Output,
) -> None:
    """One correlation coefficient, with its test and interval."""
    result = covary.correlate(
        **data.arguments(),
        method=method,
        alternative=alternative,
        confidence_level=confidence_level,
        null=null,
        control=control or None,
        errors=errors,
        exact=exact,
    )
    output.deliver(result)


@with_option_sets
def fit(
    *,
    model: Annotated[Model, Option(help="The family of the curve.")] = "line",
    degree: Annotated[int | None, Option(metavar="N", help="A polynomial's degree.")] = None,
    intercept: Annotated[bool, Option(help="Without one, go through the origin.")] = True,
    weights: Annotated[
        str | None, Option(metavar="COLUMN", help="A column of weights, or 1/x, or 1/x^2.")
    ] = None,
    scale: Annotated[
        Literal["log", "original"] | None,
        Option(help="Fit an exponential or power curve to ln y (the default) or to y itself."),
    ] = None,
    predict: Annotated[
        list[str] | None, Option(metavar="X", help="Predict y at these values of x.")
    ] = None,
    inverse: Annotated[
        list[str] | None, Option(metavar="Y", help="Read x back from these values of y.")
    ] = None,
    replicates: Annotated[
        int, Option(metavar="N", help="How many readings each --inverse value is the mean of.")
    ] = 1,
    confidence_level: Level = 0.95,
    errors: Errors = "classical",
    data: PairData,
    output: Output,
) -> None:
    """A line or a curve, with predictions in either direction.

    The TI-83's LinReg, QuadReg, CubicReg, QuartReg, ExpReg, PwrReg and LnReg are the models line,
    quadratic, cubic, quartic, exponential, power and logarithmic.
    """
    result = covary.fit(
        **data.arguments(),
        model=model,
        degree=degree,
        intercept=intercept,
        weights=weights,
        scale=scale,
        confidence_level=confidence_level,
        errors=errors,
    )
    extras: dict[str, Result] = {}
    if predict:
        extras["predict"] = result.predict(_asked(predict, result.pair.x.kind, data))
    if inverse:
        extras["inverse"] = result.inverse(
            _asked(inverse, result.pair.y.kind, data), replicates=replicates
        )
    output.deliver(result, **extras)


def _asked(texts: list[str], kind: str, data: PairData) -> Any:
    from covary.inputs.typed import typed_values

    numbers = (value for text in texts for value in typed_values(text, data.reading.decimal))
    values = texts if kind == "date" else list(numbers)
    return values[0] if len(values) == 1 else values


@with_option_sets
def compare(
    *,
    models: Annotated[
        list[str] | None, Option(metavar="NAMES", help="The families to try: line,power.")
    ] = None,
    data: PairData,
    output: Output,
) -> None:
    """Rank the families of curves, best first."""
    output.deliver(covary.compare(**data.arguments(), models=",".join(models) if models else None))


@with_option_sets
def critical_r(
    *,
    n: Annotated[int, Argument(metavar="N", help="The number of pairs.")],
    r: Annotated[float | None, Option("--r", metavar="R", help="An r to test.")] = None,
    alpha: Annotated[float, Option(metavar="LEVEL", help="The significance level.")] = 0.05,
    alternative: Alternative = "two-sided",
    output: Output,
) -> None:
    """The critical r for N pairs, and the test of a stated r."""
    from covary.stats.correlation import StatedR

    output.deliver(StatedR(n, r, alpha, alternative))


@with_option_sets
def demo(
    *,
    name: Annotated[
        str,
        Argument(
            metavar="NAME",
            help="penguins, five-points, three-points, anscombe, or anscombe-1 to anscombe-4.",
        ),
    ] = "penguins",
    output: Output,
) -> None:
    """Analyse a built-in example."""
    from covary.inputs.examples import find_examples
    from covary.stats.showcase import Showcase

    analyses = {
        example: covary.analyze(example.x, example.y, data=example.address)
        for example in find_examples(name)
    }
    output.deliver(Showcase(analyses))
