"""The commands that show the working, and set homework."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

import covary
from covary.cli.basics import Alternative
from covary.cli.data_options import PairData
from covary.cli.grouping import with_option_sets
from covary.cli.output import Output
from covary.errors import OptionError

if TYPE_CHECKING:
    from covary.stats.steps.api import Handout

Topic = Annotated[
    Literal["pearson", "covariance", "spearman", "line", "test", "derivation"],
    Option(
        help="r from the five sums or the covariance, Spearman's rho, the line, the test of r, "
        "or least squares derived from parabolas."
    ),
]
Format = Annotated[
    Literal["text", "markdown", "latex"], Option("--format", help="What to print it as.")
]


@with_option_sets
def steps(
    *,
    topic: Topic = "pearson",
    alpha: Annotated[float, Option(metavar="LEVEL", help="The significance level.")] = 0.05,
    alternative: Alternative = "two-sided",
    predict: Annotated[
        float | None, Option(metavar="X", help="With --topic line, predict y at this x.")
    ] = None,
    notation: Format = "text",
    data: PairData,
    output: Output,
) -> None:
    """The hand calculation, in exact fractions."""
    result = covary.steps(
        **data.arguments(), topic=topic, alpha=alpha, alternative=alternative, predict=predict
    )
    _deliver(result, notation, output)


@with_option_sets
def exercise(
    *,
    topic: Topic = "pearson",
    seed: Annotated[
        int | None, Option(metavar="N", help="The same seed gives the same exercise.")
    ] = None,
    solutions: Annotated[bool, Option("--solutions", help="Add the worked solution.")] = False,
    notation: Format = "text",
    output: Output,
) -> None:
    """Homework with small whole numbers."""
    _deliver(covary.exercise(topic=topic, seed=seed, solutions=solutions), notation, output)


def _deliver(result: "Handout", notation: str, output: Output) -> None:
    if notation == "text":
        output.deliver(result)
    elif output.as_json:
        raise OptionError(f"Give --json or --format {notation}, not both.")
    else:
        output.save(result)
        # These are files, whatever the terminal's encoding.
        text = result.to_latex() if notation == "latex" else result.to_markdown()
        typer.echo(text.encode(), nl=False)
