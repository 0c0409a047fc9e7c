"""The one kind of column that the rest of covary sees, and batches of such columns."""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from covary.errors import DataError, Option

Floats = NDArray[np.float64]
Kind = Literal["number", "date", "duration", "ordinal", "text"]

MICROSECONDS_A_DAY = 86_400_000_000


class Column(NamedTuple):
    """A named column. Row i stands for the exact number (origin + values[i])·unit.

    That number counts days for a duration, and days since 1970-01-01 for a date. In an
    ordinal or text column values[i] is a position in `labels`, and an ordinal's origin is 1.
    """

    name: str
    values: NDArray[Any]  # Any real dtype; NaN where missing. Never written to.
    kind: Kind = "number"
    origin: Fraction | int = 0
    unit: Fraction | int = 1
    labels: tuple[str, ...] = ()
    originals: NDArray[Any] | None = None  # For ranking, where floats might tie unequal values.

    @property
    def rank_keys(self) -> NDArray[Any]:
        """Values that sort and tie exactly as the user's own do."""
        return self.values if self.originals is None else self.originals

    def missing(self) -> NDArray[np.bool_]:
        """Return which rows have no value."""
        return np.asarray(np.isnan(self.values))

    def take(self, rows: Any) -> "Column":
        """Return the rows chosen by a slice, a mask or positions."""
        originals = None if self.originals is None else self.originals[rows]
        return self._replace(values=self.values[rows], originals=originals)

    def copy(self) -> "Column":
        """Return a column that shares no memory with the user's data."""
        originals = None if self.originals is None else self.originals.copy()
        name, values, kind, origin, unit, labels, _ = self
        return Column(name, values.copy(), kind, origin, unit, labels, originals)

    def floats(self) -> Floats:
        """Return the numbers themselves, rounded to floats. To keep digits, use `relative`."""
        if not self.origin and self.unit == 1:
            return np.asarray(self.values, dtype=np.float64)
        return self.relative(Fraction(0))

    def relative(self, centre: Fraction, scale: Fraction | int = 1) -> Floats:
        """Return (number - centre)/scale, losing no digits to a large offset."""
        shift = centre / self.unit - self.origin
        rounded = float(shift)
        offsets: Floats = np.subtract(self.values, rounded, dtype=np.float64)
        if rest := float(shift - Fraction(rounded)):
            offsets -= rest
        offsets /= float(Fraction(scale) / self.unit)
        return offsets

    def exact(self, value: float) -> Fraction:
        """Return the number that one of `values` stands for."""
        return (Fraction(float(value)) + self.origin) * self.unit

    def label(self, value: float) -> str:
        """Return one of `values` as the user would write it."""
        if self.labels:
            return self.labels[int(value)]
        if self.values.dtype.kind == "b":
            return str(bool(value)).lower()
        number = self.exact(value)
        if self.kind == "date":
            return date_text(number)
        whole = number.denominator == 1 and abs(number) < 2**64
        return str(number) if whole else repr(float(number))

    def logged(self) -> "Column":
        """Return the natural logarithm. The caller has checked that all values are positive."""
        numbers = self.floats()
        low = float(np.fmin.reduce(numbers, initial=math.inf))
        high = float(np.fmax.reduce(numbers, initial=0.0))
        if not low <= high < 1.01 * low:
            return Column(self.name, np.log(numbers), originals=self.originals)
        # Close values share the leading digits of their logs, so those go in the origin.
        logs = np.log1p(self.relative(Fraction(low), Fraction(low)))
        origin = Fraction(Decimal(low).ln(Context(prec=40)))
        return Column(self.name, logs, origin=origin, originals=self.originals)

    def ordered(self, order: Sequence[str]) -> "Column":
        """Return a text column as an ordinal one. Letter case and outer spaces do not count."""
        places = {folded_label(label): place for place, label in enumerate(order)}
        codes = np.array([*(places.get(folded_label(label), -1) for label in self.labels), np.nan])
        values = codes[np.nan_to_num(self.values, nan=-1).astype(np.intp)]
        if (unplaced := values < 0).any():
            label = self.label(self.values[unplaced.argmax()])
            raise DataError(
                f"{self.name!r} holds {label!r}, which the given order leaves out. Add it, give "
                "each column its own order, or drop it from a file with ",
                Option("missing", [label]),
                ".",
            )
        return Column(self.name, values, "ordinal", origin=1, labels=tuple(order))


class Batch(NamedTuple):
    """Some rows of some columns, and where in the user's input each row stood, from 0."""

    columns: tuple[Column, ...]
    positions: range | NDArray[np.intp]

    def take(self, keep: NDArray[np.bool_]) -> "Batch":
        """Return the rows where `keep` holds."""
        if keep.all():
            return self
        rows = keep.nonzero()[0]
        return Batch(tuple(column.take(rows) for column in self.columns), self.positions_of(rows))

    def complete(self) -> "Batch":
        """Return the rows that have a value in every column."""
        gaps = [column.missing() for column in self.columns if column.values.dtype.kind == "f"]
        return self.take(~np.logical_or.reduce(gaps)) if gaps else self

    def positions_of(self, rows: Any) -> NDArray[np.intp]:
        """Return the positions in the user's input of some rows of this batch."""
        places = np.asarray(rows, dtype=np.intp)
        if isinstance(self.positions, range):
            return places + self.positions.start
        return self.positions[places]


def date_text(days: Fraction | float) -> str:
    """Return a number of days since 1970 as an ISO date, with the time if it is not midnight."""
    moment = np.datetime64(round(Fraction(days) * MICROSECONDS_A_DAY), "us")
    return str(np.datetime_as_string(moment, unit="auto")).replace("T", " ")


def folded_label(label: str) -> str:
    """Return a label as it is matched to an order."""
    return label.strip().casefold()
