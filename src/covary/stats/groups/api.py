"""The `groups` call."""

from contextlib import nullcontext
from typing import Any, Unpack, cast

from covary.errors import Option, OptionError, require_choice
from covary.stats.correlation import correlation_of
from covary.stats.correlation.api import METHODS, Method
from covary.stats.groups.ranked import ranked_coefficients
from covary.stats.groups.result import Groups
from covary.stats.groups.sums import GroupedRecipe, GroupedSums
from covary.stats.pair import Pair, PairOptions, open_pair


def groups(
    x: Any = None,
    y: Any = None,
    by: Any = None,
    *,
    data: Any = None,
    method: Method = "pearson",
    **options: Unpack[PairOptions],
) -> Groups:
    """Return the correlation and the line in each group, pooled, and within the groups.

    Rows that lack x, y or a group are dropped and counted. A group that is too small or
    constant stays in the table, with null for what it cannot give.

    Args:
        x: A column, or the name of one in `data`.
        y: The same.
        by: The same. Each of its values makes a group.
        data: A dataframe, a mapping or the path of a file.
        method: Pearson's r, Spearman's ρ or Kendall's τ-b. The lines are always least squares.
        **options: `where`, `exclude`, `order`, `log`, `changes`, and the options of `read`.

    >>> result = groups([1, 2, 3, 6, 7, 8], [3, 2, 1, 8, 7, 6], ["a", "a", "a", "b", "b", "b"])
    >>> round(result.pooled.estimate, 3), result.within.estimate, result.reversed
    (0.807, -1.0, True)
    """
    require_choice("method", method, METHODS)
    if by is None:
        raise OptionError("Name the column that gives the groups, as in ", Option("by", "sex"), ".")
    result = groups_of(open_pair(x, y, data, options), by, method)
    if method == "pearson":
        result.pair.require_measurements()
    return result


def groups_of(pair: Pair, by: Any, method: Method = "pearson") -> Groups:
    """Return the groups of an open pair. Pearson's r scores ordered categories from 1."""
    pair = pair.including(("by", by))
    with nullcontext() if pair.source.streams and method == "pearson" else pair.held():
        # The recipe equals the plain one, so the pooled coefficient reuses this pass.
        sums = cast(GroupedSums, pair.checked_sums(GroupedRecipe()))
        ranked = None if method == "pearson" else ranked_coefficients(pair, method)
        return Groups(pair, sums.groups, correlation_of(pair, method), ranked)
