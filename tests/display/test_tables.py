import csv
import datetime
import io

import openpyxl
import polars as pl
import pytest

from covary import DataError
from covary.display.tables import SHEET_ROWS, write_table

TEXTS = ["=SUM(A1)", "{=A1}", "@x", "-2+3", "-2.5", "-", "http://example.org", 'a,"b"']


def written(table, extension):
    file = io.BytesIO()
    write_table(table, file, extension)
    return io.BytesIO(file.getvalue())


def test_text_stays_text_in_a_sheet():
    sheet = openpyxl.load_workbook(written(pl.DataFrame({"=1+1": TEXTS}), "xlsx")).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=1+1", *TEXTS]
    ]


def test_csv_guards_text_that_a_spreadsheet_would_run():
    table = pl.DataFrame(
        {"=1+1": TEXTS, "n": [-1.5] * 8}, schema_overrides={"=1+1": pl.Categorical}
    )
    rows = list(csv.reader(io.TextIOWrapper(written(table, "csv"), "utf-8")))
    assert [row[0] for row in rows] == ["'=1+1", "'=SUM(A1)", "{=A1}", "'@x", "'-2+3", *TEXTS[4:]]
    assert rows[1][1] == "-1.5"


def test_a_sheet_keeps_dates_and_what_its_numbers_cannot_hold():
    days = [datetime.date(2024, 2, 29), datetime.date(1850, 1, 2)]
    table = pl.DataFrame(
        {"day": days[:1] * 2, "x": days, "X": [2**60 + 1, 7], "r": [float("nan"), 0.25]}
    )
    assert list(openpyxl.load_workbook(written(table, "xlsx")).active.values) == [
        ("day", "x", "X", "r"),
        (datetime.datetime(2024, 2, 29), "2024-02-29", "1152921504606846977", None),
        (datetime.datetime(2024, 2, 29), "1850-01-02", 7, 0.25),
    ]


def test_too_many_rows_for_a_sheet_are_refused():
    with pytest.raises(DataError, match=r"\.csv or \.parquet"):
        written(pl.DataFrame({"x": range(SHEET_ROWS + 1)}), "xlsx")
