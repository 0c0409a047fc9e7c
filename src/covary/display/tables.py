"""Write a table as CSV, xlsx or Parquet, such that a spreadsheet takes no text for a formula."""

import io
import math
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import polars as pl

from covary.errors import DataError

SHEET_ROWS = 1_048_575  # Under the header.
_SHEET_DIGITS = 15
_SHEET_YEARS = 1901, 9999
_FORMULA = r"^(\s*[=+\-@][\s\S])"
_SIGNED_NUMBER = r"^[+\-]\d*\.?\d+$"


def write_table(table: pl.DataFrame, file: BinaryIO, extension: str) -> None:
    """Write a table in the format of this extension."""
    if extension == "parquet":
        try:
            table.write_parquet(file)
        except pl.exceptions.ComputeError as error:  # How Polars reports a full disk.
            raise OSError(str(error)) from None
    elif extension == "csv":
        _write_csv(_with_plain_types(table), file)
    else:
        with TemporaryDirectory() as scratch:
            file.write(_workbook(_with_plain_types(table), scratch))


def _with_plain_types(table: pl.DataFrame) -> pl.DataFrame:
    """Return categories as text and durations as days."""
    return table.with_columns(
        pl.col(pl.Categorical, pl.Enum).cast(pl.String),
        pl.col(pl.Duration).dt.total_days(fractional=True),
    )


def _write_csv(table: pl.DataFrame, file: BinaryIO) -> None:
    """CSV has no types, so text that starts like a formula gets an apostrophe before it."""

    def guarded(text: pl.Expr) -> pl.Expr:
        safe = text.str.contains(_SIGNED_NUMBER)
        return pl.when(safe).then(text).otherwise(text.str.replace(_FORMULA, "'$1"))

    header = pl.DataFrame({"name": table.columns}).select(guarded(pl.col("name")))
    header.transpose().write_csv(file, include_header=False)
    table.with_columns(guarded(pl.col(pl.String))).write_csv(file, include_header=False)


def _workbook(table: pl.DataFrame, scratch: str) -> bytes:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if table.height > SHEET_ROWS:
        raise DataError(
            f"A sheet holds {SHEET_ROWS:,} rows, and the table has {table.height:,}. "
            "Write it as .csv or .parquet."
        )
    table = table.with_columns(
        dates.dt.to_string()
        for dates in table.select(pl.col(pl.Date, pl.Datetime))
        if not dates.dt.year().is_between(*_SHEET_YEARS).all()
    )
    file = io.BytesIO()
    book = Workbook(file, {"constant_memory": True, "remove_timezone": True, "tmpdir": scratch})
    sheet = book.add_worksheet()
    # XlsxWriter's `write` would look for formulas and links in text.
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
    moments = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss"}
    styles = [moments.get(kind.base_type()) for kind in table.dtypes]
    formats = [style and book.add_format({"num_format": style}) for style in styles]
    for place, (name, style) in enumerate(zip(table.columns, styles, strict=True)):
        sheet.set_column(place, place, min(40, 2 + max(11, len(name), len(style or ""))))
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
    for line, row in enumerate(table.iter_rows(), 1):
        for place, value in enumerate(row):
            sheet.write(line, place, _cell(value), formats[place])
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None
    return file.getvalue()


def _cell(value: Any) -> Any:
    """Return a value as it is, or as text if a sheet would change it."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int) and abs(value) >= 10**_SHEET_DIGITS:
        return str(value)
    return value if value != "" else None
