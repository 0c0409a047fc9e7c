"""The rows of a pair as exact fractions: the numbers that the user wrote."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from covary.errors import DataError
from covary.inputs.column import Column
from covary.kernels.sums import Sums
from covary.stats.correlation.pearson import Coefficient
from covary.stats.pair import Pair

MAX_ROWS = 10_000
MAX_DIGITS = 40  # From a column's largest place value to its smallest.


@dataclass(frozen=True)
class Points:
    """Exact x and y, and what every topic works out from them."""

    x: list[Fraction]
    y: list[Fraction]

    @property
    def n(self) -> int:
        """The number of points."""
        return len(self.x)

    @cached_property
    def sums(self) -> Sums:
        """The exact sums."""
        return Sums.exactly(self.x, self.y, [1] * self.n)

    @cached_property
    def totals(self) -> tuple[Fraction, Fraction, Fraction, Fraction, Fraction]:
        """The five sums: Σx, Σy, Σxy, Σx² and Σy²."""
        raw = self.sums.about(Fraction(0), Fraction(0))
        return raw.powers[1], raw.cross[0], raw.cross[1], raw.powers[2], raw.squares

    @property
    def coefficient(self) -> Coefficient:
        """Pearson's r."""
        return Coefficient.from_sums(self.sums)

    @property
    def r_squared(self) -> Fraction:
        """The exact square of r."""
        return Fraction(*self.sums.r_squared)


def exact_points(pair: Pair, *, constant_y: bool) -> Points:
    """Return the complete rows of a pair, refusing more than anyone could work by hand."""
    if (n := pair.checked_sums(constant_y=constant_y).n) > MAX_ROWS:
        raise DataError(
            f"Worked steps are limited to {MAX_ROWS:,} pairs, and there are {n:,}. "
            "Choose fewer rows, or use correlate or fit, which have no limit."
        )
    x, y = _exact_columns(pair)
    for name, values, may_be_constant in ((pair.x.name, x, False), (pair.y.name, y, constant_y)):
        if not may_be_constant and min(values) == max(values):
            raise DataError(f"{name!r} is constant, but for rounding. Use a column that varies.")
        finest = math.lcm(*{value.denominator for value in values})
        if finest * max(Fraction(1), max(values), -min(values)) >= 10**MAX_DIGITS:
            raise DataError(
                f"Writing {name!r} out in full takes more than {MAX_DIGITS} digits, which is the "
                "limit for worked steps. Round or rescale it, or use correlate or fit."
            )
    return Points(x, y)


def as_written(value: object) -> Fraction:
    """Return a number at its shortest decimal spelling, so that 0.1 is one tenth."""
    return Fraction({"True": "1", "False": "0"}.get(str(value), str(value)))


def _exact_columns(pair: Pair) -> list[list[Fraction]]:
    if not pair.selection.changes:
        rows = pair.rows()
        return [[written(column, value) for value in column.values] for column in rows.columns[:2]]
    # Differences of floats are not the differences of their spellings: 0.3 - 0.1 is not 0.2.
    levels = Pair(pair.source, pair.names, pair.selection._replace(changes=False)).chosen()
    gaps = levels.columns[0].missing() | levels.columns[1].missing()
    ends = [(a, b) for a, b in pairwise((~gaps).nonzero()[0]) if b == a + 1]
    return [
        [written(column, column.values[b]) - written(column, column.values[a]) for a, b in ends]
        for column in levels.columns[:2]
    ]


def written(column: Column, value: object) -> Fraction:
    """Return the number that one of a column's values was written as."""
    offset = as_written(value)
    if column.rank_keys.dtype.kind == "O":  # These may have been fractions, such as a third.
        simple = offset.limit_denominator(10**6)
        offset = simple if float(simple) == value else offset
    return (offset + column.origin) * column.unit
