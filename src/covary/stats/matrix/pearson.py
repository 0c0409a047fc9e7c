"""Pearson's r of many pairs, from sums that merge across batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from covary.errors import DataError
from covary.inputs.column import Batch, Column
from covary.inputs.source import Source
from covary.kernels.column_pairs import Centred, pair_moments
from covary.kernels.moments import Codes, Moments, Restating
from covary.stats.groups.sums import GroupSums, emptied, restating
from covary.stats.many_tests import r_pvalues
from covary.stats.matrix.choosing import Choice
from covary.stats.matrix.entries import Entries, Survey, pairs_of, reasons_of
from covary.stats.matrix.eta import category_sums, with_categories
from covary.stats.recipe import require_numbers

# Rows are taken in blocks, to bound the working memory without making merges the main cost.
_BLOCK_CELLS, _LEAST_BLOCK_ROWS = 1 << 23, 1 << 14


class Totals(NamedTuple):
    """What some rows give: for each numeric column, for each pair, and for each set of groups."""

    rows: int
    columns: list[Column]  # For their origins and units.
    counts: Codes
    levels: list[object]  # A column's one value, None if it has none, or _VARIES.
    infinite: Codes
    pairs: Moments
    categories: list[GroupSums | None]


_VARIES = "varies"


@dataclass(frozen=True)
class _Pass:
    """The work done on each batch, and the merging of what it finds."""

    numeric: int  # How many of the columns are; categories follow them.
    target: str | None

    def __call__(self, batch: Batch) -> Totals | None:
        return reduce(self.merge, map(self._totals, self._blocks(batch)), None)

    def pairs(self, columns: list[Column]) -> tuple[Codes, Codes]:
        if self.target is not None and columns[0].name != self.target:
            return pairs_of(1, targeted=True)
        return pairs_of(self.numeric, targeted=self.target is not None)

    def _blocks(self, batch: Batch) -> Iterator[list[Column]]:
        rows, step = len(batch.positions), max(_LEAST_BLOCK_ROWS, _BLOCK_CELLS // self.numeric)
        if 0 < rows <= step:
            yield list(batch.columns)
            return
        for start in range(0, rows, step):
            yield [column.take(slice(start, start + step)) for column in batch.columns]

    def _totals(self, columns: list[Column]) -> Totals:
        numeric = columns[: self.numeric]
        for column in numeric:
            require_numbers(column)
        values, (left, right) = [column.values for column in numeric], self.pairs(numeric)
        centred = Centred(values)
        levels: list[object] = [_VARIES] * len(numeric)
        for place in np.flatnonzero(centred.constant):
            filled = centred.counts[place] > 0
            levels[place] = numeric[place].exact(centred.centres[place]) if filled else None
        if not len(left):
            pairs = Moments.of_rows(np.empty(0), np.empty(0))
        elif self.target is None:
            pairs = centred.moments(left, right)
        else:
            pairs = pair_moments(values, left, right)
        categories = category_sums(numeric, columns[self.numeric :], self.target)
        frames, rows = list(map(emptied, numeric)), len(values[0])
        return Totals(rows, frames, centred.counts, levels, centred.infinite, pairs, categories)

    def merge(self, a: Totals | None, b: Totals | None) -> Totals | None:
        if a is None or b is None:
            return b if a is None else a
        levels = [
            q if p is None else p if q is None or p == q else _VARIES
            for p, q in zip(a.levels, b.levels, strict=True)
        ]
        categories = [
            p.merge(q) if p and q else p or q
            for p, q in zip(a.categories, b.categories, strict=True)
        ]
        pairs = a.pairs.merged(self._restated(b, a.columns))
        counts, infinite = a.counts + b.counts, a.infinite | b.infinite
        return Totals(a.rows + b.rows, a.columns, counts, levels, infinite, pairs, categories)

    def _restated(self, totals: Totals, columns: list[Column]) -> Moments:
        both = list(zip(totals.columns, columns, strict=True))
        if all((old.origin, old.unit) == (new.origin, new.unit) for old, new in both):
            return totals.pairs
        maps = np.array([restating(old, new) for old, new in both]).transpose(1, 2, 0)
        x, y = (Restating(*maps[:, :, side]) for side in self.pairs(columns))
        return totals.pairs.restated(x, y)


def pearson_survey(source: Source, choice: Choice, target: str | None) -> Survey:
    """Return Pearson's r for the pairs of numeric columns, and η for categories."""
    work = _Pass(len(choice.numeric), target)
    if choice.batch is None:
        parts = source.summarise([*choice.numeric, *choice.categories], work, placed=False)
        totals = reduce(work.merge, parts, None)
    else:
        totals = work(choice.batch)
    if totals is None:
        raise DataError("The table has no rows.")
    left, right = work.pairs(totals.columns)
    r, unexplained = totals.pairs.spread.correlation()
    r[(totals.pairs.n < 2) | totals.infinite[left] | totals.infinite[right]] = np.nan
    n = totals.pairs.n.astype(np.int64)
    entries = Entries(left, right, n, r, r_pvalues(r, unexplained, n))
    constant = np.array([level != _VARIES for level in totals.levels])
    reasons = reasons_of(choice.numeric, totals.counts, constant, totals.infinite)
    survey = Survey(entries, totals.rows, totals.counts, reasons)
    return with_categories(survey, choice, totals.categories, target)
