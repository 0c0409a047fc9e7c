"""How a column writes its values: decided once from a sample, then applied to every block."""

from typing import Literal, NamedTuple

import polars as pl

from covary.errors import Option
from covary.inputs.files import dates, numbers
from covary.inputs.files.grid import matching
from covary.inputs.files.options import KEEP, ReadOptions
from covary.inputs.files.table import LineError
from covary.inputs.files.vocabulary import (
    CURRENCY,
    DATE,
    FLAG,
    MISSING,
    MISSING_TEXT,
    NUMBER,
    STAND_IN,
    TRUTH,
    quoted,
)

Kind = Literal["number", "date", "truth", "text", "verbatim"]

_CELLS_JUDGED = 2_000


class UnsettledError(LineError):
    """A cell that can be read two ways, where nothing so far says which."""


class Parsed(NamedTuple):
    """A column's values in one block."""

    values: pl.Series
    words: tuple[str, ...] = ()  # The distinct words that were dropped.
    notes: tuple[str, ...] = ()  # What was assumed, with {} for the names of the columns.


class Spelling(NamedTuple):
    """The plan for one column. Errors give the row in the block, from 0, as their line."""

    name: str
    options: ReadOptions
    kind: Kind
    decimal: str | None = None  # None until some cell settles it.
    order: str | None = None  # Of day and month.
    unit: str | None = None  # The percent or currency sign, "" for none; None until a number.
    plain: str | None = None  # The decimal mark, if any, if Polars alone could read the sample.
    separator: str = ""  # The file's, which hints at its conventions.

    def settled(self, cells: pl.Series) -> "Spelling":
        """Fill in what is still open from these cells, refusing any that could go either way."""
        if self.kind == "date" and self.order is None:
            order, open_cells = dates.order_of(cells)
            if order is None and len(open_cells):
                cause = "could have the day or the month first"
                raise self._unsettled(cells, open_cells[0], cause, "dates", "dmy", "mdy")
            return self._replace(order=order)
        if self.kind == "number" and self.decimal is None:
            marks = numbers.marks_of(cells)
            if marks.decimal is None and len(marks.either) and not self._are_points(cells, marks):
                cause = "could be thousands or a decimal"
                raise self._unsettled(cells, marks.either[0], cause, "decimal", ".", ",")
            return self._replace(decimal=marks.decimal or ("." if len(marks.either) else None))
        return self

    def _are_points(self, cells: pl.Series, marks: numbers.Marks) -> bool:
        """1.234 is a decimal, unless semicolons, or 998 beside 1.250, point the other way."""
        if self.separator == ";" or marks.either.str.contains(",").any():
            return False
        padded = marks.either.str.contains(r"\.\d\d0").any()
        return self.separator == "," or not (padded and cells.str.contains(r"^-?\d{2,3}$").any())

    def _unsettled(
        self, cells: pl.Series, cell: str, cause: str, name: str, *ways: str
    ) -> LineError:
        return UnsettledError(
            cells.index_of(cell) or 0,
            f"{quoted(cell)} in {self.name!r} {cause}, and nothing in the file says which. Give ",
            Option(name, ways[0]),
            " or ",
            Option(name, ways[1]),
            ".",
        )

    def read(self, cells: pl.Series) -> Parsed:
        """Return the values of a block's cells. Those that the format has typed stay so."""
        if self.kind == "verbatim":
            return Parsed(cells.cast(pl.String))
        if cells.dtype != pl.String:
            if _stored_kind(cells) != self.kind and cells.count():
                raise LineError(0, f"{self.name!r} holds {cells.dtype}, unlike in the first file.")
            comma = ("Decimal commas in {}.",) if self.plain == "," else ()
            return Parsed(self._without_codes(cells), notes=comma)
        if self.options.codes:
            cells = _blanked(cells, cells.is_in(self.options.codes))
        if self.kind == "text":
            kept = KEEP in self.options.missing
            return Parsed(cells if kept else _blanked(cells, matching(cells, MISSING_TEXT)))
        if self.kind == "truth":
            truths = _blanked(cells, ~cells.str.contains(TRUTH)).str.to_lowercase() == "true"
            return Parsed(truths, self._dropped_words(cells, truths))
        settled = self.settled(cells)
        return settled._dates(cells) if self.kind == "date" else settled._numbers(cells)

    def _dates(self, cells: pl.Series) -> Parsed:
        times = dates.read_dates(cells, self.order)
        first = {"dmy": "day", "mdy": "month"}.get(self.order or "")
        notes = [f"Dates in {{}} have the {first} first."] if first else []
        if cells.head(_CELLS_JUDGED).str.contains(dates.SHORT_YEAR).any():
            notes.append("Two-digit years in {} are 1970 to 2069.")
        return Parsed(times, self._dropped_words(cells, times), tuple(notes))

    def _numbers(self, cells: pl.Series) -> Parsed:
        text, floats = numbers.standard(cells, self.decimal or ".")
        words = self._dropped_words(cells, floats)
        values = self._without_codes(numbers.exact(text, floats))
        notes = []
        if self.decimal == "," and cells.head(_CELLS_JUDGED).str.contains("[.,]").any():
            notes.append("Decimal commas in {}.")
        if self.unit or not (text == cells).all():
            written = _blanked(cells, values.is_null())
            self._require_one_unit(written, floats)
            notes += ["Percentages in {} are out of 100."] if self.unit == "%" else []
            notes += ["Ignored the flags in {}."] if written.str.contains(FLAG).any() else []
        return Parsed(values, words, tuple(notes))

    def _require_one_unit(self, cells: pl.Series, floats: pl.Series) -> None:
        """A bare number may stand among amounts of money, but 0.5 among percentages is unclear."""
        if not self.unit and not cells.str.contains(f"%|{CURRENCY}").any():
            return
        units = _units(cells)
        usual = self.unit or units.filter(units != "")[0]
        if self.unit == "" and usual == "%":
            usual = ""
        strays = (units != usual) & (floats != 0) & ((units != "") | (usual == "%"))
        if strays.any():
            row = strays.arg_true()[0]
            others = f"are in {usual}" if usual else "have no such sign"
            raise self._refusal(row, cells[row], f"while its other numbers {others}")

    def _without_codes(self, values: pl.Series) -> pl.Series:
        if not self.options.codes or not values.dtype.is_numeric():
            return values
        codes = pl.Series(self.options.codes)
        as_numbers = numbers.standard(codes, self.decimal or ".")[1]
        as_numbers = as_numbers.fill_null(codes.cast(pl.Float64, strict=False))
        kind = pl.Float32 if values.dtype == pl.Float32 else pl.Float64
        return _blanked(values, values.cast(kind).is_in(as_numbers.cast(kind).implode()))

    def _dropped_words(self, cells: pl.Series, values: pl.Series) -> tuple[str, ...]:
        """Return the words among the values, refusing any cell that stands for a value."""
        if values.count() == cells.count():
            return ()
        unread = cells.filter(values.is_null()).drop_nulls().unique(maintain_order=True)
        unread = unread.filter(~unread.str.contains(MISSING))
        meant = unread.filter(unread.str.contains(r"\d") | unread.str.contains(STAND_IN))
        if len(meant):
            raise self._refusal(cells.index_of(meant[0]) or 0, meant[0], self._cause(meant.head(1)))
        return tuple(unread.head(4))

    def _cause(self, cell: pl.Series) -> str:
        if self.kind == "date":
            first = {"dmy": " with the day first", "mdy": " with the month first"}
            return f"which is not a date{first.get(self.order or '', '')}"
        if self.kind == "number" and numbers.marks_of(cell).decimal not in (None, self.decimal):
            return f"but is being read with a decimal {'comma' if self.decimal == ',' else 'point'}"
        return f"which cannot be read as {'a number' if self.kind == 'number' else 'true or false'}"

    def _refusal(self, row: int, cell: str, cause: str) -> LineError:
        return LineError(
            row,
            f"{self.name!r} holds {quoted(cell)}, {cause}. Correct it, or drop such cells with ",
            self.options.also_missing(cell[:200]),
            ".",
        )


def spelling_of(cells: pl.Series, options: ReadOptions, separator: str) -> Spelling:
    """Return what a sample shows of a column at a glance, with marks and order still open."""
    spelling = Spelling(cells.name, options, "number", options.decimal, options.dates)
    spelling = spelling._replace(separator=separator)
    if cells.dtype != pl.String:
        return spelling._replace(kind=_stored_kind(cells))
    cells = cells.drop_nulls()
    cells = cells.gather_every(len(cells) // _CELLS_JUDGED + 1)
    if cells.cast(pl.Float64, strict=False).count() == len(cells):
        return spelling._replace(unit="" if len(cells) else None)
    cells = cells.filter(~cells.str.contains(MISSING) & ~cells.is_in(options.codes))
    if len(cells) and not cells.str.contains(rf"\d|{TRUTH}").any():
        return spelling._replace(kind="text")
    dated = cells.str.contains(DATE)  # 31.01.2024 has the look of a number too.
    numeric = cells.str.contains(NUMBER) & ~dated
    truths = cells.str.contains(TRUTH)
    if numeric.any():
        numeric |= truths | cells.str.contains(STAND_IN)
    looks: dict[Kind, pl.Series] = {"number": numeric, "date": dated, "truth": truths}
    kind = max(looks, key=lambda look: int(looks[look].sum()))
    if 2 * looks[kind].sum() < len(cells):
        return spelling._replace(kind="text")
    units = _units(cells.filter(cells.str.contains(NUMBER))).mode().sort()
    return spelling._replace(kind=kind, unit=units[-1] if len(units) else None)


def _stored_kind(cells: pl.Series) -> Kind:
    if cells.dtype in (pl.Date, pl.Datetime):
        return "date"
    numeric = cells.dtype.is_numeric() or cells.dtype == pl.Null
    return "number" if numeric else "truth" if cells.dtype == pl.Boolean else "text"


def _units(cells: pl.Series) -> pl.Series:
    return _blanked(cells.str.extract(f"(%|{CURRENCY})").fill_null(""), cells.is_null())


def _blanked(cells: pl.Series, where: pl.Series) -> pl.Series:
    if not where.any():
        return cells
    return (
        pl.select(pl.when(~where.fill_null(value=False)).then(cells)).to_series().alias(cells.name)
    )
