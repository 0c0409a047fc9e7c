"""The `matrix` call."""

from collections.abc import Iterable
from typing import Any

from covary.errors import DataError, Option, OptionError, require_choice
from covary.inputs.orders import Order, Stated, orders_of
from covary.inputs.selection import Selection
from covary.inputs.source import Source
from covary.stats.correlation.api import METHODS, Method
from covary.stats.matrix.adjusting import OTHER_NAMES, TITLES, Adjustment
from covary.stats.matrix.choosing import (
    Choice,
    Reasons,
    choose,
    culprit_of,
    open_table,
    require_a_pair,
)
from covary.stats.matrix.entries import Survey
from covary.stats.matrix.leaders import judged
from covary.stats.matrix.pearson import pearson_survey
from covary.stats.matrix.ranked import ranked_survey
from covary.stats.matrix.result import Matrix
from covary.stats.pair import PairOptions


def matrix(
    data: Any,
    *,
    columns: Iterable[str | int] | str | None = None,
    target: str | int | None = None,
    method: Method = "pearson",
    adjust: Adjustment | None = "holm",
    order: Stated = None,
    **reading: Any,
) -> Matrix:
    """Return the correlation of every pair of columns, each over its own complete rows.

    A column that is constant or unusable is listed in `.skipped`, and stops nothing.

    Args:
        data: A dataframe, a mapping, a 2-D array or the path of a file.
        columns: The columns to use, by name or by position from 1. By default, all.
        target: A column to rank the others against, text columns included (by the correlation
            ratio η). The leaders get the verdict of `analyze`.
        method: Pearson's r, Spearman's ρ or Kendall's τ-b.
        adjust: How p allows for the number of tests: "holm", "bh" (Benjamini-Hochberg) or "none".
        order: For a rank method, words from lowest to highest, or a list of such lists. Each
            column of words takes the one that it fits.
        **reading: The options of `read`, and `client` for a Dask cluster.

    Raises:
        DataError: If fewer than two columns can be used, or there are more than 2,000.

    >>> result = matrix({"a": [1, 2, 3, 4], "b": [1, 3, 2, 4], "c": [4, 3, 2, 1]})
    >>> result.estimates.round(2).tolist()
    [[1.0, 0.8, -1.0], [0.8, 1.0, -0.8], [-1.0, -0.8, 1.0]]
    """
    if unknown := reading.keys() - (PairOptions.__annotations__.keys() - set(Selection._fields)):
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    require_choice("method", method, METHODS)
    adjustment = OTHER_NAMES.get(str(adjust).lower(), str(adjust).lower())
    require_choice("adjust", adjustment, TITLES)
    if (orders := orders_of(order)) and method == "pearson":
        raise OptionError(
            "Words in order can only be ranked: add ", Option("method", "spearman"), "."
        )
    columns = [columns] if isinstance(columns, str | int) else columns
    columns = None if columns is None else list(columns)
    source = open_table(data, wanted=[target, *(columns or ())], **reading)
    target = None if target is None else source.find(target)
    choice, survey = _surveyed(source, columns, target, method, orders)
    loaded = choice.batch.columns if choice.batch else ()
    taken = {
        column.name: column.labels
        for column in loaded
        if column.kind == "ordinal" and column.labels in orders
    }

    names, found = [*choice.numeric, *choice.categories], {**survey.reasons, **choice.skipped}
    reasons = {name: found[name] for name in source.names if name in found}
    require_a_pair(len(names) - len(survey.reasons), target, reasons)
    leaders = (
        {} if target is None else judged(source, names, len(choice.numeric), survey.entries, taken)
    )
    return Matrix(
        source,
        names,
        choice.categories,
        reasons,
        target,
        method,
        adjustment,
        survey,
        leaders,
        taken,
    )


def _surveyed(
    source: Source,
    columns: list[str | int] | None,
    target: str | None,
    method: str,
    orders: tuple[Order, ...],
) -> tuple[Choice, Survey]:
    """Make the pass. If a stream refuses a column midway, make it again without that one."""
    refused: Reasons = {}
    while True:
        try:
            choice = choose(source, columns, target, refused, orders, ranked=method != "pearson")
            if method == "pearson":
                return choice, pearson_survey(source, choice, target)
            return choice, ranked_survey(choice, target, method)
        except DataError as error:
            name = culprit_of(error, source.names)
            if name is None or name in refused or not source.streams:
                raise
            refused[name] = list(error.args)
