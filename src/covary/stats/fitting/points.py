"""The rows of a fit, on the scales that its model makes straight."""

from collections.abc import Iterator
from typing import NamedTuple

from covary.inputs.column import Batch, Column, Floats
from covary.inputs.selection import logs_of
from covary.stats.pair import Pair
from covary.stats.recipe import Recipe

_BLOCK_ROWS = 2**15


class Points(NamedTuple):
    """The rows that count, their x and y after the recipe's logs, and their weights."""

    rows: Batch
    x: Column
    y: Column
    weights: Floats | None

    def blocks(self) -> Iterator["Points"]:
        """Yield runs of rows that are short enough to be worked on in the cache."""
        for start in range(0, len(self.x.values), _BLOCK_ROWS):
            run = slice(start, start + _BLOCK_ROWS)
            rows = Batch(tuple(c.take(run) for c in self.rows.columns), self.rows.positions[run])
            weights = None if self.weights is None else self.weights[run]
            yield Points(rows, self.x.take(run), self.y.take(run), weights)


def points_of(pair: Pair, recipe: Recipe) -> Points:
    """Return the rows that the recipe's sums are over."""
    rows = pair.rows()
    weights = recipe.weights_of(rows)
    if weights is not None:
        rows, weights = rows.take(weights > 0), weights[weights > 0]
    x, y = logs_of(rows.columns[:2], recipe.logged)
    return Points(rows, x, y, weights)
