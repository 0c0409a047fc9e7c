"""F-tests between one line, parallel lines and a line for each group."""

from typing import NamedTuple

import numpy as np

from covary.kernels.moments import Moments, Spread
from covary.stats.distributions import f_pvalue

_ROUNDING = 1e-26  # A share of Syy this small is the rounding of exact lines.


class FTest(NamedTuple):
    """A test of a richer model, and the share of the variation in y that it adds."""

    statistic: float
    df_above: int
    df_below: int
    pvalue: float
    share: float


def slopes_test(moments: Moments) -> FTest | None:
    """Test parallel lines against a line for each group. The share is of Syy within groups."""
    spread, lines = moments.spread, int(np.count_nonzero(moments.run))
    size = float(spread.total().y_size[0])
    if not size:
        return None
    gained = _unexplained(spread._replace(scatter=np.zeros(len(moments.n))).total(), size)
    df_below = int(moments.n.sum()) - len(moments.n) - lines
    return _f_test(gained, lines - 1, _unexplained(spread, size), df_below)


def levels_pvalue(moments: Moments) -> float:
    """Test one line against parallel lines, of y on x and of x on y. Return the larger p.

    Both are small only if the groups say something about each column that the other does not.
    """
    within, whole = moments.spread.total(), moments.total().spread
    levels = len(moments.n)
    pvalues = []
    for part, total in ((within.y_size, whole.y_size), (within.run, whole.run)):
        left = float((part[0] / total[0]) ** 2 * within.correlation()[1][0])
        gained = float(whole.correlation()[1][0]) - left
        test = _f_test(gained, levels - 1, left, int(moments.n.sum()) - levels - 1)
        pvalues.append(test.pvalue if test else 1.0)
    return max(pvalues)


def _unexplained(spread: Spread, size: float) -> float:
    return float(((spread.scatter / size) ** 2).sum())


def _f_test(gained: float, df_above: int, left: float, df_below: int) -> FTest | None:
    if df_above < 1 or df_below < 1:
        return None
    gained = gained if gained > _ROUNDING else 0.0
    statistic = gained / df_above / (max(left, _ROUNDING) / df_below)
    return FTest(statistic, df_above, df_below, f_pvalue(statistic, df_above, df_below), gained)
