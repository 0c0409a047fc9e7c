"""Catch codes for missing, such as -99.99 and 9999, before they pass for measurements."""

import math
from typing import Any, NamedTuple

import polars as pl

from covary.inputs.files.table import Lines

_CODES = [
    sign * float("9" * whole + "." + "9" * fraction)
    for whole in range(1, 13)
    for fraction in range(7)
    for sign in (-1, 1)
    if (whole > 1 or sign < 0) and whole + fraction < 16
]


class Extremes(NamedTuple):
    """The runs of nines in a column, with the line of each, and the range of all else."""

    nines: dict[float, int]
    low: float = math.inf
    high: float = -math.inf

    @classmethod
    def of(cls, numbers: pl.Series, lines: Lines) -> "Extremes":
        """Return the extremes of some rows."""
        kind = pl.Float32() if numbers.dtype == pl.Float32 else pl.Float64()
        codes, nines = _CODES_AS[kind], {}
        low, high = _range(numbers)
        if low in codes or high in codes:  # Nines with a real value beyond them are not far out.
            numbers = numbers.cast(kind)
            coded = numbers.is_in(pl.Series(list(codes), dtype=numbers.dtype).implode())
            rows = coded.arg_true()
            for row in rows.gather(numbers.gather(rows).arg_unique()):
                nines[codes[numbers[row]]] = int(lines[row])
            low, high = _range(numbers.filter(~coded))
        return cls(nines, low, high) if low <= high else cls(nines)

    def merge(self, later: "Extremes") -> "Extremes":
        """Return the extremes of both parts."""
        return Extremes(
            later.nines | self.nines, min(self.low, later.low), max(self.high, later.high)
        )

    def suspects(self) -> list[float]:
        """Return the nines that lie far outside the rest."""
        return [code for code in self.nines if self.low <= self.high and self._is_far(code)]

    def _is_far(self, code: float) -> bool:
        spread = self.high - self.low
        if code > 0:
            return code > 2 * self.high and code - self.high > 2 * spread
        if code > -10:  # Often a real value, so it must be alone below zero, and far below.
            return self.low >= 0 and self.low - code > spread
        return self.low >= 0 or (code < 2 * self.low and self.low - code > spread)


def _range(numbers: pl.Series) -> tuple[float, float]:
    ends: Any = (numbers.min(), numbers.max()) if numbers.count() else (math.inf, -math.inf)
    return float(ends[0]), float(ends[1])


# As each type holds them. Where two come out the same, the shorter is meant.
_CODES_AS: dict[pl.DataType, dict[Any, float]] = {
    kind: dict(zip(pl.Series(_CODES[::-1]).cast(kind).to_list(), _CODES[::-1], strict=True))
    for kind in (pl.Float32(), pl.Float64())
}
