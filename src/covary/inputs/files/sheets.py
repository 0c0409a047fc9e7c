"""Tables in xlsx, xls and ods workbooks."""

import io
import zipfile
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import ParseError

import fastexcel
import polars as pl
from python_calamine import CalamineError

from covary.errors import DataError, Option
from covary.inputs.files.content import MAX_HELD_BYTES, Content, readable
from covary.inputs.files.grid import Grid
from covary.inputs.files.headings import holds_names
from covary.inputs.files.layout import Layout, find_layout
from covary.inputs.files.merges import filled_down, may_hide_merges, merges_in
from covary.inputs.files.numbers import EITHER_WAY
from covary.inputs.files.options import ReadOptions
from covary.inputs.files.rows import Edges
from covary.inputs.files.table import LineError, Table
from covary.inputs.files.text import held_table
from covary.inputs.names import fold

MAX_CELLS = 50_000_000
_DAMAGE = (
    fastexcel.FastExcelError,
    CalamineError,
    ParseError,
    zipfile.BadZipFile,
    NotImplementedError,
)


def open_workbook(content: Content, options: ReadOptions, wanted: Sequence[str]) -> Table:
    """Return the table on the sheet asked for, else the one with these names, else the largest."""
    name, data = content.name, content.whole()
    try:
        with readable(name, *_DAMAGE):
            _require_small(name, data)
            book = fastexcel.read_excel(data)
            found = {}
            for sheet in _candidates(name, book.sheet_names, options.sheet):
                grid = _grid(name, book, sheet, options.decimal or ".")
                if grid and (layout := find_layout(grid, "", wanted)):
                    found[sheet] = grid, layout
        sheet = _chosen(name, {sheet: layout for sheet, (_, layout) in found.items()}, wanted)
        stored, layout = found[sheet]
        with readable(name, *_DAMAGE):
            merges = merges_in(data, sheet) if may_hide_merges(stored, layout) else []
        grid = filled_down(stored, layout, merges, wanted) if merges else stored
        table = held_table(name, grid.after(layout.start), layout, options, Edges())
    except LineError as error:
        raise error.located(name) from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which cannot be imported.
            raise
        raise DataError(f"{name!r} is damaged or cut short.") from None
    if grid is not stored:
        table.assumed += ("A merged cell counts in each of its rows.",)
    if len(book.sheet_names) > 1:
        table.sheet = sheet
        if options.sheet is None:
            table.assumed = (f"Sheet {sheet!r}, one of {len(book.sheet_names)}.", *table.assumed)
    return table


def _require_small(name: str, data: bytes) -> None:
    if data.startswith(b"PK"):
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
            raise DataError(f"{name!r} is a zip archive, not a workbook. Unpack it first.")
        if sum(member.file_size for member in members) > MAX_HELD_BYTES:
            raise DataError(f"{name!r} unpacks to over 1 GB, the limit. Save it as CSV.")


def _candidates(name: str, sheets: list[str], asked: str | int | None) -> list[str]:
    if asked is None:
        return sheets
    text = str(asked)
    matches = [s for s in sheets if s == text] or [s for s in sheets if fold(s) == fold(text)]
    matches = matches or [sheet for place, sheet in enumerate(sheets, 1) if str(place) == text]
    if not matches:
        listed = ", ".join(map(repr, sheets))
        raise DataError(f"{name!r} has no sheet {asked!r}. Its sheets are {listed}.")
    return matches[:1]


def _chosen(name: str, layouts: dict[str, Layout], wanted: Sequence[str]) -> str:
    if not layouts:
        raise DataError(f"{name!r} holds no table.")
    named = [sheet for sheet, layout in layouts.items() if holds_names(layout.names, wanted)]
    named = [sheet for sheet in named if layouts[sheet].values] or named
    if len(named) > 1:
        raise DataError(
            f"{name!r} has those columns on the sheets {', '.join(map(repr, named))}. "
            "Choose one, as in ",
            Option("sheet", named[0]),
            ".",
        )
    largest = max(layout.values for layout in layouts.values())
    return named[0] if named else next(s for s, v in layouts.items() if 3 * v.values >= largest)


def _grid(name: str, book: Any, sheet: str, decimal: str) -> Grid | None:
    """Return a sheet as text, in which its numbers keep every digit and can be read one way."""

    def load(kind: str) -> pl.DataFrame:
        cells = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind)
        if cells.width * cells.height > MAX_CELLS:
            raise DataError(f"{name!r} has a sheet of over {MAX_CELLS:,} cells. Save it as CSV.")
        return cells.to_polars()  # type: ignore[no-any-return]

    text = load("string")
    if text.is_empty():
        return None
    # As text, fastexcel rounds a number to nine decimals. As a float, it also parses text cells.
    # Only as booleans does it tell the two apart, which matters if any cell has a comma.
    floats = load("float")
    commas = decimal == "," or any(column.str.contains(r"\d,\d").any() for column in text)
    stored = load("boolean") if commas else floats
    columns = []
    for written, number, typed in zip(text, floats, stored, strict=True):
        is_number = typed.is_not_null() & written.str.contains(r"^-?(?:0|[1-9]\d*)(?:\.\d+)?$")
        is_number &= number.abs() < 2**53  # Beyond that the text has all its digits.
        columns.append(
            _in_full(number.cast(pl.String), decimal).zip_with(
                is_number.fill_null(value=False), written
            )
        )
    return Grid.of(pl.DataFrame(columns))


def _in_full(numbers: pl.Series, decimal: str) -> pl.Series:
    """Write stored numbers with this mark, and 1.234 as 1.2340, which is no thousand."""
    numbers = numbers.str.strip_suffix(".0").str.replace(EITHER_WAY, "${0}0")
    return numbers.str.replace(".", decimal, literal=True)
