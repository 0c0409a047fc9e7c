"""The rows of a fit, on the scales that its model makes straight."""

from typing import NamedTuple

from covary.inputs.column import Batch, Column, Floats
from covary.inputs.selection import logs_of
from covary.stats.pair import Pair
from covary.stats.recipe import Recipe


class Points(NamedTuple):
    """The rows that count, their x and y after the recipe's logs, and their weights."""

    rows: Batch
    x: Column
    y: Column
    weights: Floats | None


def points_of(pair: Pair, recipe: Recipe) -> Points:
    """Return the rows that the recipe's sums are over."""
    rows = pair.rows()
    weights = recipe.weights_of(rows)
    if weights is not None:
        rows, weights = rows.take(weights > 0), weights[weights > 0]
    x, y = logs_of(rows.columns[:2], recipe.logged)
    return Points(rows, x, y, weights)
