"""The commands on groups of rows and on many columns."""

from typing import Annotated

from typer import Option

import covary
from covary.cli.basics import Method
from covary.cli.data_options import PairData
from covary.cli.grouping import with_option_sets
from covary.cli.output import Output


@with_option_sets
def groups(
    *,
    by: Annotated[str, Option(metavar="COLUMN", help="The column whose values make the groups.")],
    method: Method = "pearson",
    data: PairData,
    output: Output,
) -> None:
    """The correlation and the line in each group, pooled, and within the groups."""
    output.deliver(covary.groups(**data.arguments(), by=by, method=method))


def matrix() -> None:
    """Every pair of columns."""
