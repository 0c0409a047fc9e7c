"""The sums of each group, which merge across batches as the pooled sums do."""

from dataclasses import dataclass, fields
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from covary.inputs.column import Batch, Column, Floats
from covary.inputs.series import from_polars
from covary.kernels.drivers import Numbers
from covary.kernels.grouped import group_moments
from covary.kernels.moments import Codes, Moments, Restating, Spread, first_rows
from covary.kernels.sums import Sums
from covary.stats.coding import coded, key_series
from covary.stats.recipe import Recipe

_EXACT_IN_A_FLOAT = 2**53
_LOW_BITS = 1 << 32


class GroupSums(NamedTuple):
    """The groups that have a complete row, in order, and their moments.

    The moments are of the columns' stored values; `x` and `y` give their origins and units.
    """

    keys: Column
    moments: Moments
    x: Column
    y: Column

    @property
    def spread(self) -> Spread:
        """The centred sums in the user's units."""
        run, rise, scatter = self.moments.spread
        across, up = float(self.x.unit), float(self.y.unit)
        return Spread(run * across, rise * up, scatter * up)

    @property
    def means(self) -> tuple[Floats, Floats]:
        """The means of x and y in the user's units."""
        moments = self._restated(Column("", np.empty(0)), Column("", np.empty(0)))
        return moments.x_centre + moments.x_offset, moments.y_centre + moments.y_offset

    def merge(self, other: "GroupSums") -> "GroupSums":
        """Return the sums of both batches, matching groups by their values."""
        import polars as pl

        both = [key_series(part.keys).to_frame("key") for part in (self, other)]
        coding = coded(from_polars(self.keys.name, pl.concat(both, how="vertical_relaxed")["key"]))
        moments = Moments.joined(self.moments, other._restated(self.x, self.y))
        merged = moments.combined(coding.codes.astype(np.intp), coding.count)
        return self._replace(keys=coding.keys, moments=merged).filled()

    def filled(self) -> "GroupSums":
        """Leave out the groups that have no rows."""
        used = self.moments.n.nonzero()[0]
        return self._replace(keys=self.keys.take(used), moments=self.moments.take(used))

    def _restated(self, x: Column, y: Column) -> Moments:
        """Return the moments for the origins and units of other columns."""
        return self.moments.restated(restating(self.x, x), restating(self.y, y))


def restating(old: Column, new: Column) -> Restating:
    """Return the map from one column's stored values to those of another origin and unit."""
    ratio = Fraction(old.unit, new.unit)
    return Restating.exactly(ratio, old.origin * ratio - new.origin)


def emptied(column: Column) -> Column:
    """Return the name, kind, origin and unit of a column, without its rows."""
    return Column(column.name, np.empty(0), column.kind, column.origin, column.unit)


def sums_by_group(batch: Batch) -> GroupSums | None:
    """Return the sums of a batch of x, y and the groups, or None if no row has a group."""
    x, y, by = batch.columns
    if by.values.dtype.kind == "f" and (gaps := by.missing()).any():
        x, y, by = batch.take(~gaps).columns
        by = _whole_again(by)
    if not len(by.values):
        return None
    coding = coded(by)
    (xs, x_bases), (ys, y_bases) = (_local(c, coding.codes, coding.count) for c in (x, y))
    moments = group_moments(coding.codes, coding.count, xs, ys)
    if x_bases is not None:
        moments = moments._replace(x_centre=x_bases, x_offset=moments.x_centre + moments.x_offset)
    if y_bases is not None:
        moments = moments._replace(y_centre=y_bases, y_offset=moments.y_centre + moments.y_offset)
    return GroupSums(coding.keys, moments, emptied(x), emptied(y)).filled()


@dataclass(frozen=True, eq=False)
class GroupedSums(Sums):
    """The pooled sums, with those of the groups beside them."""

    groups: GroupSums

    @classmethod
    def of(cls, pooled: Sums, groups: GroupSums) -> "GroupedSums":
        """Put the two together."""
        return cls(**{f.name: getattr(pooled, f.name) for f in fields(Sums)}, groups=groups)

    def __add__(self, other: Sums) -> Sums:
        """Merge the sums of two batches. One without complete rows has plain sums."""
        if not isinstance(other, GroupedSums):
            return self
        return GroupedSums.of(super().__add__(other), self.groups.merge(other.groups))


class GroupedRecipe(Recipe):
    """Sums the groups of the third column too, so that one pass over a file gives both."""

    __slots__ = ()

    def sums(self, batch: Batch) -> Sums:
        """Return `GroupedSums`, unless the sums are to be wide or no row is complete."""
        x, y, by = batch.columns
        gapless = by.values.dtype.kind != "f"
        pooled = super().sums(batch._replace(columns=(x, y)) if gapless else batch)
        groups = sums_by_group(batch) if pooled.n and not self.wide else None
        return pooled if groups is None else GroupedSums.of(pooled, groups)


def _whole_again(by: Column) -> Column:
    """Integers are stored as floats if some are missing. Without those rows, turn them back."""
    values = by.values
    whole = (np.abs(values) <= _EXACT_IN_A_FLOAT).all() and (values == np.rint(values)).all()
    return by._replace(values=values.astype(np.int64)) if whole else by


def _local(column: Column, codes: Codes, count: int) -> tuple[Numbers, Floats | None]:
    """Integers too far apart for floats are taken from a base in each group. Return both."""
    if column.originals is None or column.originals.dtype.kind == "O" or column.origin % 1:
        return column.values, None
    if not np.fmax.reduce(np.abs(column.values), initial=0) > _EXACT_IN_A_FLOAT:
        return column.values, None
    ticks = (column.originals - int(column.origin)).view(np.int64)
    present = np.flatnonzero(~column.missing())
    bases = ticks[present[first_rows(codes[present], count)]] // 2048 * 2048  # A float holds it.
    (high, low), (base_high, base_low) = np.divmod(ticks, _LOW_BITS), np.divmod(bases, _LOW_BITS)
    local = (high - base_high[codes]) * float(_LOW_BITS) + (low - base_low[codes])
    return np.where(column.missing(), np.nan, local), bases.astype(np.float64)
