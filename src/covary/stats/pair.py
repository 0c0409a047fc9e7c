"""Two columns and the way back to them: what every result about a pair is made from."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple, TypedDict

import numpy as np

from covary.display.spelling import counted
from covary.errors import DataError, Option
from covary.inputs.column import Batch, Column
from covary.inputs.opening import add_columns, open_columns
from covary.inputs.orders import Stated
from covary.inputs.selection import EVERYTHING, Selection
from covary.inputs.source import SMALL_ROWS, Source
from covary.kernels.sums import Sums
from covary.stats.recipe import Recipe, loses_digits

_NO_VALUES = np.empty(0)
_PLAIN = Recipe()
# Past this, compiled wide sums cost little beside reading, and can spare a second reading.
_LONG_STREAM_ROWS = 12_000_000


class PairOptions(TypedDict, total=False):
    """The options of every call on a pair: those that choose rows, those of `read`, and Dask's."""

    where: str | None
    exclude: Iterable[int] | int | None
    order: Stated
    log: str | None
    changes: bool
    sheet: str | int | None
    missing: Iterable[str | float] | str | float | None
    decimal: str | None
    dates: str | None
    encoding: str | None
    client: Any


_SELECTING = frozenset(Selection._fields)


def open_pair(x: Any, y: Any, data: Any, options: PairOptions) -> "Pair":
    """Return the pair that a call's arguments stand for."""
    if not options:
        return Pair(*open_columns(x, y, data))
    if unknown := options.keys() - PairOptions.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    selecting: dict[str, Any] = {key: v for key, v in options.items() if key in _SELECTING}
    reading = {key: value for key, value in options.items() if key not in _SELECTING}
    return Pair(*open_columns(x, y, data, **reading), Selection.checked(**selecting))


class Tally(NamedTuple):
    """What a pass over some rows finds. Tallies of parts merge into the tally of the whole."""

    sums: Sums
    read: int  # Rows in the input.
    chosen: int  # Rows left by the selection, complete or not.
    columns: tuple[Column, ...]  # For their names, kinds and labels.

    def merge(self, other: "Tally") -> "Tally":
        """Return the tally of both parts."""
        columns = (self if self.sums.n else other).columns
        counts = self.read + other.read, self.chosen + other.chosen
        return Tally(self.sums + other.sums, *counts, columns)


@dataclass(frozen=True)
class _Pass:
    """The work done on each batch of a source that streams."""

    selection: Selection
    condition_names: tuple[str, ...]
    recipe: Recipe

    def __call__(self, batch: Batch) -> Tally:
        chosen = self.selection.apply(batch, self.condition_names)
        return _tally(self.recipe, chosen, len(batch.positions))


def _tally(recipe: Recipe, chosen: Batch, read: int) -> Tally:
    columns = tuple([Column(c.name, _NO_VALUES, c.kind, labels=c.labels) for c in chosen.columns])
    return Tally(recipe.sums(chosen), read, len(chosen.positions), columns)


class Pair:
    """x, y and any columns that go with them. A row counts if it has a value in them all.

    A small pair keeps a copy of its rows. A large one reads them again when asked, and checks
    that they still give the sums of the first pass.
    """

    def __init__(
        self, source: Source, names: tuple[str, ...], selection: Selection = EVERYTHING
    ) -> None:
        self.source, self.names, self.selection = source, names, selection
        self._needs = selection.needs(source)
        self._kept: tuple[Batch, int] | None = None
        self._holding = False
        self._tallies: dict[Recipe, Tally] = {}

    def including(self, *columns: tuple[str, Any]) -> "Pair":
        """Return this pair with more columns: for each its role, and its name or its values."""
        source, names = add_columns(self.source, columns)
        return Pair(source, (*self.names, *names), self.selection)

    def sums(self, recipe: Recipe = _PLAIN, *, intercept: bool = False) -> Sums:
        """Return the sums of the complete rows: wide ones, if plain ones would lose digits.

        For a fit, say so by `intercept`, which needs its digits too.
        """
        sums = self.checked_sums(recipe, constant_y=True)
        if loses_digits(sums, intercept=intercept):
            return self._tallied(recipe._replace(wide=True)).sums
        return sums

    def checked_sums(self, recipe: Recipe = _PLAIN, *, constant_y: bool = False) -> Sums:
        """Return the sums as the recipe has them, refusing too few rows or a constant column."""
        sums = self._tallied(recipe).sums
        if sums.n < 2:
            raise self._too_few_rows(sums.n)
        if sums.x.constant or (sums.y.constant and not constant_y):
            raise DataError(
                f"{(self.x if sums.x.constant else self.y).name!r} is constant: it has the same "
                "value in every complete row, so nothing can vary with it. "
                "Use a column that varies."
            )
        return sums

    def rows(self) -> Batch:
        """Return the chosen rows that are complete."""
        return self.chosen().complete()

    def chosen(self) -> Batch:
        """Return the rows that the selection leaves, complete or not."""
        return self._load()[0]

    @contextmanager
    def held(self) -> Iterator["Pair"]:
        """Keep large rows in memory during a block that makes several passes."""
        already, self._holding = self._holding, True
        try:
            yield self
        finally:
            self._holding = already
            if not already and self._kept and len(self._kept[0].positions) > SMALL_ROWS:
                self._kept = None

    @property
    def x(self) -> Column:
        """The name, kind and labels of x, without its values."""
        return self._first_tally.columns[0]

    @property
    def y(self) -> Column:
        """The name, kind and labels of y, without its values."""
        return self._first_tally.columns[1]

    @property
    def chosen_count(self) -> int:
        """How many rows the selection leaves, complete or not."""
        return self._first_tally.chosen

    @property
    def left_out(self) -> int:
        """How many rows the selection leaves out."""
        return self._first_tally.read - self._first_tally.chosen

    def source_notes(self) -> tuple[str, ...]:
        """Return what was skipped or assumed in reading the columns."""
        return self.source.notes(self._names_read)

    @property
    def small(self) -> bool:
        """Whether there are few enough rows to pass over them again just to print."""
        tally = self._first_tally
        return (tally.read if self.source.streams else tally.chosen) <= SMALL_ROWS

    def __getstate__(self) -> dict[str, Any]:
        """Take along the rows of a short stream, since printing uses them."""
        if self.source.streams and self._tallies and self.small:
            with suppress(DataError):
                self._load()
        return self.__dict__

    def require_measurements(self) -> None:
        """Refuse ordered categories, whose steps have no size."""
        for column in self._first_tally.columns[:2]:
            if column.kind == "ordinal":
                raise DataError(
                    f"{column.name!r} holds ordered categories, which can be ranked but not "
                    "measured. Correlate them with ",
                    Option("method", "spearman"),
                    ", or give them as numbers.",
                )

    @property
    def _first_tally(self) -> Tally:
        return next(iter(self._tallies.values()), None) or self._tallied(_PLAIN)

    def _tallied(self, recipe: Recipe) -> Tally:
        for known, tally in self._tallies.items() if recipe.degree > 1 else ():
            if known.degree > recipe.degree and known._replace(degree=recipe.degree) == recipe:
                return tally._replace(sums=tally.sums.up_to(recipe.degree))
        if recipe not in self._tallies:
            whole = self._kept or self._holding or self.selection.changes
            if whole or not self.source.streams:
                tally = _tally(recipe, *self._load())
            else:
                wide = recipe.wide or self.source.rough_rows > _LONG_STREAM_ROWS
                work = _Pass(self.selection, tuple(self._needs), recipe._replace(wide=wide))
                placed = bool(self.selection.exclude)
                tallies = self.source.summarise(self._names_read, work, placed=placed)
                tally = reduce(Tally.merge, tallies)
            if self.selection.exclude and self.selection.exclude[-1] >= tally.read:
                raise DataError(f"A row to exclude lies past the end of the {tally.read:,} rows.")
            self._tallies[recipe] = tally
        return self._tallies[recipe]

    @property
    def _names_read(self) -> tuple[str, ...]:
        return (*self.names, *self._needs.values())

    def _load(self) -> tuple[Batch, int]:
        if self._kept:
            return self._kept
        whole = self.source.load(self._names_read)
        batch, read = self.selection.apply(whole, tuple(self._needs)), len(whole.positions)
        if self._tallies:
            recipe, first = next(iter(self._tallies.items()))
            if not _same_sums(first.sums, recipe.sums(batch)):
                raise DataError("The data has changed since this result was made. Run it again.")
        if len(batch.positions) <= SMALL_ROWS:
            batch = Batch(tuple([column.copy() for column in batch.columns]), batch.positions)
            self._kept = batch, read
        elif self._holding:
            self._kept = batch, read
        return batch, read

    def _too_few_rows(self, n: int) -> DataError:
        tally = self._first_tally
        causes = [f"{tally.read - tally.chosen:,} left out"] if tally.read > tally.chosen else []
        weighted = any(recipe.weights for recipe in self._tallies)
        lacking = "a missing value" + " or no weight" * weighted
        causes += [f"{tally.chosen - n:,} with {lacking}"] if tally.chosen > n else []
        why = f" ({', '.join(causes)})" if causes else ""
        return DataError(
            f"Too few pairs: {self.x.name!r} and {self.y.name!r} have {counted(n, 'complete row')}"
            f"{why}, and at least 2 are needed."
        )


def _same_sums(a: Sums, b: Sums) -> bool:
    """Compare to 11 digits, since sums of batches and of the whole differ in the last few."""
    if a.n != b.n or not a.n:
        return a.n == b.n
    b = b.about(a.x.centre, a.y.centre)
    uu, vv = a.powers[2], a.squares
    checks = [
        (a.powers[1] - b.powers[1], a.weight * uu),
        (a.cross[0] - b.cross[0], a.weight * vv),
        (a.cross[1] - b.cross[1], uu * vv),
        (uu - b.powers[2], uu * uu),
        (vv - b.squares, vv * vv),
    ]
    return all(change**2 * 10**22 <= size for change, size in checks)
