"""The commands on groups of rows and on many columns."""

from typing import Annotated, Literal

from typer import Option

import covary
from covary.cli.basics import Method
from covary.cli.data_options import File, Orders, PairData, Reading, split_orders
from covary.cli.grouping import with_option_sets
from covary.cli.output import Output
from covary.errors import OptionError


@with_option_sets
def groups(
    *,
    by: Annotated[str, Option(metavar="COLUMN", help="The column whose values make the groups.")],
    method: Method = "pearson",
    data: PairData,
    output: Output,
) -> None:
    """The correlation and the line in each group, and overall."""
    output.deliver(covary.groups(**data.arguments(), by=by, method=method))


@with_option_sets
def matrix(
    *,
    file: File = None,
    columns: Annotated[
        list[str] | None, Option(metavar="NAMES", help="Use only these columns: a,b,c.")
    ] = None,
    target: Annotated[
        str | None, Option(metavar="COLUMN", help="Rank the other columns against this one.")
    ] = None,
    method: Method = "pearson",
    adjust: Annotated[
        Literal["holm", "bh", "none"],
        Option(help="Allow for the number of tests: Holm or Benjamini-Hochberg."),
    ] = "holm",
    order: Orders = None,
    reading: Reading,
    output: Output,
) -> None:
    """Correlate every pair of columns, or each with a target."""
    if file is None:
        raise OptionError("Give the FILE whose columns are to be correlated.")
    source = reading.open(file)
    names = columns and [
        name for text in columns for name in ([text] if text in source.names else text.split(","))
    ]
    output.deliver(
        covary.matrix(
            source,
            columns=names or None,
            target=target,
            method=method,
            adjust=adjust,
            order=split_orders(order),
        )
    )
