"""Look among a table's other columns for one that reverses an association or explains it away."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from covary.display.document import Call, Text
from covary.errors import DataError, Option
from covary.inputs.column import Batch, Column
from covary.inputs.source import PREVIEW_ROWS
from covary.stats.coding import compactly_coded
from covary.stats.groups.api import groups_of
from covary.stats.groups.restating import is_bands_of, is_score_of
from covary.stats.groups.result import LEAST_SIZE, Groups
from covary.stats.groups.story import story_of
from covary.stats.groups.sums import sums_by_group
from covary.stats.groups.wording import story_sentence
from covary.stats.pair import Pair
from covary.stats.pair_result import next_call

MOST_CANDIDATES = 12
MOST_LEVELS = 20
_LEAST_ROWS_A_LEVEL = 4  # On average. With fewer, the column is closer to a label than a group.
_LEAST_COVERAGE = 0.5  # A column with more gaps speaks of other rows than the pair does.
_SEARCH_ALPHA = 0.01  # Shared among the columns tried.
_WORTH_A_LOOK = 0.5  # A column must take at least half off r to get the full tests.


class ThirdVariable(NamedTuple):
    """The groups of a third column. If they change the story: the finding and its next step."""

    groups: Groups | None = None
    text: Text | None = None
    call: Call | None = None


class _Variable(str):
    """The name of a variable in the user's own code, which a next step writes without quotes."""

    def __repr__(self) -> str:
        return str(self)


def third_variable(pair: Pair, by: Any = None) -> ThirdVariable:
    """Return the groups of `by`, or else those of the column that most changes the story."""
    if by is not None:
        result = groups_of(pair, by)
        return _told(pair, result, result.by if isinstance(by, str | int) else _Variable("by"))
    if len(pair.source.names) <= len(set(pair.names)) or abs(r := _pooled_r(pair)) < LEAST_SIZE:
        return ThirdVariable()
    rows = pair.rows()
    screened = [_screened(rows, column, r) for column in candidate_columns(pair, rows)]
    tried = [candidate for candidate in screened if candidate is not None]
    for left, name, banded in sorted(tried):
        if left < _WORTH_A_LOOK:
            with suppress(DataError):
                result = groups_of(pair, name)
                if _convincing(result, _SEARCH_ALPHA / len(tried), banded):
                    return _told(pair, result, name)
    return ThirdVariable()


def _told(pair: Pair, result: Groups, by: str) -> ThirdVariable:
    if (story := story_of(result)) is None:
        return ThirdVariable(result)
    call = next_call(pair, "groups", Option("by", by))
    return ThirdVariable(result, story_sentence(result, story), call)


def _pooled_r(pair: Pair) -> float:
    sums = pair.sums()
    explained, total = sums.r_squared
    return float(np.sqrt(explained / total)) * (-1 if sums.sxy < 0 else 1) if total else 0.0


def candidate_columns(pair: Pair, rows: Batch) -> Iterator[Column]:
    """Yield, for these rows of a pair, the other columns whose first rows show few values."""
    if names := _candidates(pair):
        yield from _columns(pair, names, rows)


def _candidates(pair: Pair) -> list[str]:
    """Return the columns whose first rows show few values: text first, then in table order."""
    ranked = []
    with suppress(DataError):
        for column in pair.source.preview():
            levels = len(np.unique(column.values[~column.missing()]))
            # A table stored in the order of its groups may show only the first of them.
            least = 1 if len(column.values) >= PREVIEW_ROWS else 2
            if column.name not in pair.names and least <= levels <= MOST_LEVELS:
                ranked.append(((not column.labels, levels == 1), column.name))
    return [name for _, name in sorted(ranked, key=lambda item: item[0])][:MOST_CANDIDATES]


def _columns(pair: Pair, names: list[str], rows: Batch) -> Iterator[Column]:
    """Yield those of the columns that can be read, for these rows. One read usually does."""
    try:
        columns = pair.source.load([pair.names[0], *names]).columns[1:]
    except DataError:
        for name in names if len(names) > 1 else ():
            yield from _columns(pair, [name], rows)
        return
    whole = isinstance(rows.positions, range)
    for column in columns:
        yield column.take(slice(rows.positions[0], None) if whole else rows.positions)


def _screened(rows: Batch, column: Column, r: float) -> tuple[float, str, bool] | None:
    """Return the share of r left within a column's groups, its name, and whether it is bands.

    Return None if it makes no useful groups.
    """
    batch = Batch((*rows.columns[:2], column), rows.positions).complete()
    n = len(batch.positions)
    if n < _LEAST_COVERAGE * len(rows.positions) or (sums := sums_by_group(batch)) is None:
        return None
    if not 2 <= len(sums.moments.n) <= min(MOST_LEVELS, n / _LEAST_ROWS_A_LEVEL):
        return None
    left = float(sums.moments.spread.total().correlation()[0][0]) / r
    if left != left:
        return None
    if left >= _WORTH_A_LOOK:
        return left, column.name, False
    x, y, _ = batch.columns
    codes = compactly_coded(batch.columns[2]).codes
    if is_score_of(x, y, codes):
        return None
    return left, column.name, is_bands_of(x, codes) or is_bands_of(y, codes)


def _convincing(result: Groups, alpha: float, banded: bool) -> bool:
    """An unasked finding must be large too. Bands only count if every one of them reverses r."""
    story, within = story_of(result, alpha), result.within
    if story != "reversed" or within is None:
        return story is not None and not banded
    agreeing = result.coefficients.estimates * result.pooled.estimate > 0
    return abs(within.estimate) >= LEAST_SIZE and not (banded and agreeing.any())
