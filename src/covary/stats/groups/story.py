"""Whether the groups change what the pooled coefficient says."""

from typing import Literal

from covary.stats.groups.ancova import levels_pvalue
from covary.stats.groups.result import ALPHA, LEAST_SIZE, Groups

Story = Literal["reversed", "explained"]

_MOST_LEFT = 1 / 3  # Of the pooled r, once it is explained away: a ninth of its r².
_SLOPES_ALPHA = 0.01
_SLOPES_SHARE = 0.04  # Separate slopes matter if they explain as much as an r of 0.2 does.


def story_of(result: Groups, alpha: float = ALPHA) -> Story | None:
    """Say if the groups reverse the association or explain it away, on evidence at `alpha`."""
    pooled, within = result.pooled, result.within
    if within is None or within.pvalue is None or pooled.pvalue is None:
        return None
    if result.reversed and within.pvalue <= alpha:
        return "reversed"
    size = abs(pooled.estimate)
    low, high = within.interval or (-1, 1)
    explained = (
        size >= LEAST_SIZE
        and pooled.pvalue <= ALPHA
        and abs(within.estimate) <= _MOST_LEFT * size
        and (abs(within.estimate) < LEAST_SIZE or within.pvalue > ALPHA)
        and not low <= pooled.estimate <= high
        and not _slopes_cancel(result)
        and levels_pvalue(result.sums.moments) <= alpha
    )
    return "explained" if explained else None


def _slopes_cancel(result: Groups) -> bool:
    """Say whether r within groups is small only because their slopes point different ways."""
    test = result.slopes_test
    return test is not None and test.pvalue <= _SLOPES_ALPHA and test.share >= _SLOPES_SHARE
