"""The correlation ratio η between a column of numbers and a column of categories."""

from collections.abc import Sequence

import numpy as np

from covary.inputs.column import Batch, Column
from covary.kernels.ranks import doubled_ranks
from covary.stats.distributions import f_pvalue
from covary.stats.groups.sums import GroupSums, sums_by_group
from covary.stats.matrix.choosing import LABELS_ROWS, Choice, too_many_levels
from covary.stats.matrix.entries import Entries, Survey


def category_sums(
    numeric: Sequence[Column],
    categories: Sequence[Column],
    target: str | None,
    ranked: bool = False,
) -> list[GroupSums | None]:
    """Sum the numbers in each category, for each pair of the target with the other kind."""
    sums = []
    for i, j in _mixed_pairs([c.name for c in numeric], len(categories), target):
        batch = Batch((numeric[i], categories[j]), range(len(numeric[i].values))).complete()
        numbers, by = batch.columns
        if ranked:
            numbers = Column(numbers.name, doubled_ranks(numbers.rank_keys))
        sums.append(sums_by_group(batch._replace(columns=(numbers, numbers, by))))
    return sums


def with_categories(
    survey: Survey, choice: Choice, sums: Sequence[GroupSums | None], target: str | None
) -> Survey:
    """Add the entries of the categories, whose places follow those of the numeric columns."""
    if not choice.categories:
        return survey
    rows, reasons, most_levels = [], dict(survey.reasons), [0] * len(choice.categories)
    counts = np.append(survey.counts, np.zeros(len(choice.categories), dtype=np.int64))
    pairs = _mixed_pairs(choice.numeric, len(choice.categories), target)
    for (i, j), groups in zip(pairs, sums, strict=True):
        place, n = len(choice.numeric) + j, int(groups.moments.n.sum()) if groups else 0
        levels = len(groups.moments.n) if groups else 0
        usable = levels > 1 and not too_many_levels(levels, n) and choice.numeric[i] not in reasons
        ends = (i, place) if choice.numeric[i] == target else (place, i)
        rows.append((*ends, n, *(_eta(groups) if groups and usable else (np.nan, np.nan))))
        counts[place], most_levels[j] = max(counts[place], n), max(most_levels[j], levels)
    for name, levels, n in zip(
        choice.categories, most_levels, counts[len(choice.numeric) :], strict=True
    ):
        if levels < 2 or too_many_levels(levels, n):
            reasons[name] = "is constant" if levels < 2 else LABELS_ROWS
    more = zip(survey.entries, zip(*rows, strict=True), strict=True)
    entries = Entries(*(np.append(old, new) for old, new in more))
    return survey._replace(entries=entries, counts=counts, reasons=reasons)


def _mixed_pairs(numeric: list[str], categories: int, target: str | None) -> list[tuple[int, int]]:
    if target is not None and target not in numeric[:1]:
        return [(place, 0) for place in range(len(numeric))]
    return [(0, place) for place in range(categories)]


@np.errstate(all="ignore")
def _eta(groups: GroupSums) -> tuple[float, float]:
    """Return η = √(SS between/SS total), and the p-value of the one-way analysis of variance."""
    moments, zeros = groups.moments, np.zeros(len(groups.moments.n))
    within = moments.spread.total().run[0]
    between = moments._replace(run=zeros, rise=zeros, scatter=zeros).total().run[0]
    df_above, df_below = len(zeros) - 1, int(moments.n.sum()) - len(zeros)
    f = (between / within) ** 2 * df_below / df_above
    return float(between / np.hypot(between, within)), f_pvalue(f, df_above, df_below)
