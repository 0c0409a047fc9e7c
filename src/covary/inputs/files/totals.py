"""Find the rows that sum up other rows."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covary.inputs.column import Floats

_TOTAL = (
    r"(?:(?:grand|sub)[- ]?)?total(?:s|e|es)?|totaal|sum|summe|(?:ins)?gesamt|σ|合計|合计|итого"
)
_AVERAGE = r"average|avg|mean|median|overall|mittelwert|moyenne"
_STATISTIC = (
    r"min|max|minimum|maximum|range|count|n|sd|se|sem|std|st(?:d|andard)?\.? ?(?:dev|err)\w*"
    r"|var|variance|cv|r|r2|r²|correl\w*|slope|intercept|all"
)
_ENDING = r"\.?(?: ?\(.*\)| général| general)? ?[:=*]?$"
# A cell that may label a summary: it has one of the words, or is the name of a statistic.
LABEL = rf"(?i)\b(?:{_TOTAL}|{_AVERAGE})\b|^all |^(?:{_STATISTIC}){_ENDING}"
# The same, as bytes to look for in a large block before any of it is split.
HINTS = ("otal", "OTAL", "otaal", "Sum", "SUM", "esamt", "Average", "AVERAGE", "Mean", "MEAN")

_is_summary = re.compile(rf"(?i)(?:{_TOTAL}|{_AVERAGE}){_ENDING}").match
_is_statistic = re.compile(rf"(?i)(?:{_STATISTIC}){_ENDING}").match
_is_certain = re.compile(r"(?i)(?:grand|sub)[- ]?totals?\b").match
_ROUNDED, _EXACT = 2e-3, 1e-11  # How closely a sum must match. Published terms are often rounded.
_MANY = 5  # A sum of so many terms does not come out right by chance.


def summary_rows(
    numbers: Floats, labels: Mapping[int, str], apart: NDArray[np.bool_], first: bool, last: bool
) -> set[int]:
    """Return the rows that are totals, subtotals or statistics.

    Arithmetic decides wherever it can, so that Total Wine and Max stay in the data.

    Args:
        numbers: The numeric cells of a block's rows, NaN where missing.
        labels: For rows that may be summaries, the cell that says so: "" if it is left blank.
        apart: Which rows are set apart, by a gap above or by a label where a number belongs.
        first: Whether the block opens the table.
        last: Whether it closes the table.
    """
    count = len(numbers)
    found = {row for row, label in labels.items() if _is_certain(label)}
    found |= _closing_rows(count, labels, apart) if last else set()
    found |= {0} if first and _is_summary(labels.get(0, "")) else set()
    suspects = sorted(row for row, label in labels.items() if not _is_statistic(label))
    sums = _Sums(numbers, [*found, *suspects])
    for before, row, after in zip([-1, *suspects], suspects, [*suspects[1:], count], strict=False):
        slack = _ROUNDED if labels[row] else _EXACT
        parts = ((before + 1, row), (row + 1, after), (0, count))
        if any(sums.confirm(row, *part, slack) for part in parts):
            found.add(row)
    # A real row with such a label is one of the terms of the total.
    sums = _Sums(numbers, list(found))
    rest = [
        row for row in (*range(min(count, 1)), *range(max(0, count - 9), count)) if row not in found
    ]
    for row in {rest[0], rest[-1]} if rest else ():
        if (last if row else first) and sums.confirm_end(row, first and last, labels.get(row)):
            found.add(row)
    # Rows with a label that has added up elsewhere, though their terms lie in another block.
    if not (first and last) and 2 * len(found) > len(suspects) > 2:
        found |= {suspects[0], suspects[-1]}
    return found


def is_total_label(label: str) -> bool:
    """Say whether a label is just the word for a total or an average."""
    return bool(_is_summary(label))


def _closing_rows(count: int, labels: Mapping[int, str], apart: NDArray[np.bool_]) -> set[int]:
    start = count
    while _is_summary(label := labels.get(start - 1, "")) or _is_statistic(label):
        start -= 1
    clear = [row for row in range(start, count) if _is_summary(labels[row]) or apart[row]]
    if len({labels[row] for row in range(start, count)}) < count - start and start < count - 9:
        return set()  # A long run with one label is a category.
    return set(range(clear[0], count)) if clear and clear[0] > 0 else set()


class _Sums:
    """Sums of runs of rows, but for some that are set aside."""

    def __init__(self, numbers: Floats, aside: list[int]) -> None:
        self.numbers, self._aside = numbers, aside

    @cached_property
    def terms(self) -> Floats:
        terms = np.clip(self.numbers, -1e300, 1e300)
        terms[np.isnan(terms)] = 0
        terms[self._aside] = 0
        return terms

    @cached_property
    def one_signed(self) -> Any:
        return (self.terms.min(axis=0) >= 0) | (self.terms.max(axis=0) <= 0)

    @cached_property
    def _of_all(self) -> tuple[Floats, Floats]:
        return self._of(self.terms)

    @staticmethod
    def _of(terms: Floats) -> tuple[Floats, Floats]:
        return terms.sum(axis=0), (terms != 0).sum(axis=0)

    def _over(self, row: int, start: int, stop: int) -> tuple[Floats, Floats]:
        whole = stop - start == len(self.terms)
        sums, counts = self._of_all if whole else self._of(self.terms[start:stop])
        if start <= row < stop:
            sums, counts = sums - self.terms[row], counts - (self.terms[row] != 0)
        return sums, counts

    def _terms_matched(
        self, row: int, start: int, stop: int, slack: float, among: Any = True
    ) -> Floats:
        """Return, for each column whose sum the row has, how many terms that sum has."""
        sums, counts = self._over(row, start, stop)
        close = abs(self.numbers[row] - sums) < slack * abs(sums)
        matched: Floats = counts[close & (counts > 1) & among]
        return matched

    def confirm(self, row: int, start: int, stop: int, slack: float) -> bool:
        """Say whether a row that looks like a total is the sum of these rows."""
        if stop - start < 2:
            return stop > start and slack > _EXACT and self._repeats(row, start)
        matched = self._terms_matched(row, start, stop, slack)
        most = 2 * len(matched) > max(2, np.isfinite(self.numbers[row]).sum())
        # One column will do if its terms have one sign, so that no ordinary row is as large.
        exactly = self._terms_matched(row, start, stop, _EXACT, among=self.one_signed)
        return most or any(exactly >= (2 if self.numbers.shape[1] == 1 else _MANY))

    def _repeats(self, row: int, other: int) -> bool:
        filled = np.isfinite(self.numbers[row])
        return bool(filled.any() and (self.numbers[row] == self.terms[other])[filled].all())

    def confirm_end(self, row: int, whole: bool, label: str | None) -> bool:
        """Say whether the first or last row, whatever its label, is the total of the others."""
        count, filled = len(self.numbers), np.isfinite(self.numbers[row])
        if not whole:  # The other terms are out of sight, but the row outweighs all that are here.
            sums = abs(self.terms).sum(axis=0) - abs(self.terms[row])
            outweighs = np.count_nonzero((abs(self.numbers[row]) > sums) & (sums > 0))
            return count > 100 and int(outweighs) >= (2 if label is None else 1)
        if label is not None and self.confirm(row, 0, count, _ROUNDED if label else _EXACT):
            return True
        matched = self._terms_matched(row, 0, count, _EXACT)
        if np.count_nonzero(matched >= _MANY) >= max(2, filled.sum() / 3):
            return True
        if len(matched) < max(2, filled.sum()) or matched.min() < 3:
            return False
        # If y is a multiple of x, as in 1 2 3 6 and 2 4 6 12, two sums are one coincidence.
        shares = self.terms[:, filled] / self.numbers[row, filled]
        return bool(np.ptp(shares, axis=1).max() > 1e-9)
