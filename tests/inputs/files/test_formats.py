"""Formats, encodings and published files."""

import bz2
import gzip
import json
import lzma
import os
import threading
import zipfile
from datetime import datetime

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import covary
from covary import DataError
from covary.inputs.files import content, open_bytes

TEXT = "größe,y\n1,4\n3,2\n4,−1\n"
ROWS = [(1, 4), (3, 2), (4, -1)]


def test_published_files_give_their_answers(reference_data):
    cases = json.loads((reference_data / "wild/manifest.json").read_text(encoding="utf-8"))
    assert len(cases) >= 14
    for case in cases:
        arguments = {"data": reference_data / "wild" / case["file"], **case["options"]}
        result = covary.correlate(case["x"], case["y"], **arguments)
        assert (result.n, result.estimate) == (case["n"], pytest.approx(case["r"], rel=1e-12))
        if case["slope"] is not None:
            slope = covary.fit(case["x"], case["y"], **arguments).slope
            assert slope == pytest.approx(case["slope"], rel=1e-11)


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("−", "–").encode("cp1252"),
        TEXT.replace("\n", "\r").encode(),
        gzip.compress(TEXT.encode()),
        bz2.compress(TEXT.encode()),
        lzma.compress(TEXT.encode()),
    ],
    ids=["marked", "utf-16", "cp1252", "cr", "gzip", "bzip2", "xz"],
)
def test_encodings_and_compression(write, data):
    frame = covary.read(write(data))
    assert (frame.columns, frame.rows()) == (["größe", "y"], ROWS)


def test_another_encoding_by_name(write):
    path = write("身長,y\n1,4\n3,2\n".encode("shift_jis"))
    assert covary.read(path, encoding="shift_jis").columns == ["身長", "y"]


def test_names_match_whatever_their_case_or_form(write):
    assert covary.correlate("GRO\u0308SSE", " Y", data=write(TEXT)).x_name == "größe"


@pytest.mark.parametrize("orient", ["records", "columns", "split", "table"])
def test_json_as_pandas_writes_it(write, orient):
    text = pd.DataFrame(ROWS, columns=["x", "y"]).to_json(orient=orient)
    assert covary.read(write(text)).select("x", "y").rows() == ROWS


@pytest.mark.parametrize(
    "text",
    [
        '{"x": [1.234, 9007199254740993], "in.y": [1, null]}',
        '{"page": 1, "rows": [{"x": 1.234, "in": {"y": 1}}, {"x": 9007199254740993}]}',
        '```json\n{"x": "1.234", "in": {"y": 1}}\n\n{"x": 9007199254740993, "in": null}\n```\n',
        '[["x", "in.y"], [1.234, 1], [9007199254740993, "NA"]]',
    ],
)
def test_json_keeps_every_digit(write, text):
    x, y = covary.read(write(text))
    assert ([str(v) for v in x], y.to_list()) == (["1.234", "9007199254740993.000"], [1, None])


@pytest.fixture
def workbook(tmp_path):
    def build(**sheets):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "d/m/yy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for line, row in enumerate(rows, 2):
                    sheet.write_row(line, 1, row)
        return str(tmp_path / "book.xlsx")

    return build


def test_a_sheet_keeps_its_digits_dates_and_row_numbers(workbook, run):
    rows = [(datetime(2024, 2, k), v) for k, v in enumerate([1.234e-15, 1 / 3, 1.234, 1e20], 1)]
    path = workbook(Data=[["Title"], ["day", "v"], *rows])
    assert covary.read(path).rows() == [(day.date(), value) for day, value in rows]
    assert run("correlate", path, "--exclude", "5", "--json").json["exclude"] == [0]


def test_text_and_stored_numbers_in_one_column(workbook):
    path = workbook(Data=[["x", "y"], [1, "1,5"], [2, 1.234], [4, "2.000"], [8, "2,5"]])
    assert covary.read(path, decimal=",")["y"].to_list() == [1.5, 1.234, 2000, 2.5]
    with pytest.raises(DataError, match="decimal"):
        covary.correlate("x", "y", data=path)


def write_merged_xlsx(path):
    with xlsxwriter.Workbook(path) as book:
        sheet, plain = book.add_worksheet(), book.add_format()
        sheet.write_row(1, 2, ["dose", "reading", "mean"])
        for row, dose in ((2, 1), (4, 2), (6, 5)):
            sheet.write_column(row, 3, [3 * dose, 3 * dose + 2])
            sheet.merge_range(row, 2, row + 1, 2, dose, plain)
            sheet.merge_range(row, 4, row + 1, 4, 3 * dose + 1, plain)


def write_merged_ods(path):
    def cell(value, rows=1):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        start = f'<table:table-cell table:number-rows-spanned="{rows}" office:value-type={kind}>'
        return f"{start}<text:p>{value}</text:p></table:table-cell>"

    rows, covered = [cell("dose") + cell("reading") + cell("mean")], "<table:covered-table-cell/>"
    for dose in (1, 2, 5):
        rows.append(cell(dose, 2) + cell(3 * dose) + cell(3 * dose + 1, 2))
        rows.append(covered + cell(3 * dose + 2) + covered)
    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    body = f'<table:table-row table:number-rows-repeated="3">{margin}</table:table-row>'
    body += "".join(f"<table:table-row>{margin}{row}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="S">{body}</table:table>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:document {spaces}>{table}</office:document>")


@pytest.mark.parametrize("write_merged", [write_merged_xlsx, write_merged_ods])
def test_a_merged_dose_goes_with_each_of_its_readings(write_merged, tmp_path):
    write_merged(path := tmp_path / "book")
    assert covary.read(path)["dose"].to_list() == [1, 1, 2, 2, 5, 5]
    line = covary.fit("dose", "reading", data=path)
    assert (line.n, line.slope, "merged" in line.note) == (6, 3, True)
    assert covary.fit("dose", "mean", data=path).n == 3


def test_the_default_sheet_has_the_named_columns(workbook):
    table = [["x", "y"], *ROWS]
    path = workbook(Notes=[["Read me"]], Other=[["a", "b"], *ROWS, *ROWS], Mine=table)
    assert "Sheet 'Mine'" in covary.correlate("x", "y", data=path).note
    assert covary.read(path).columns == ["a", "b"]
    assert covary.read(path, sheet="mine").equals(covary.read(path, sheet=3))
    with pytest.raises(DataError, match="Its sheets are 'Notes', 'Other', 'Mine'"):
        covary.read(path, sheet="Yours")
    with pytest.raises(DataError, match=r"sheets 'A', 'B'.*sheet='A'"):
        covary.correlate("x", "y", data=workbook(A=table, B=table))


def test_parquet_text_follows_the_rules(tmp_path):
    pl.DataFrame({"^x.*$": [" 1,5", "NA"], "y": [1, 2]}).write_parquet(tmp_path / "t[1]")
    assert covary.read(tmp_path / "t[1]").rows() == [(1.5, 1), (None, 2)]


def test_a_path_that_exists_is_no_glob(write):
    write("x,y\n7,7\n8,9\n", "run1.csv")
    assert covary.read(write(TEXT, "run[1].csv")).rows() == ROWS


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[TEXT.encode()], daemon=True).start()
    assert len(covary.fit(data=pipe).residuals) == 3


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (bytes(range(256)), "binary"),
        (gzip.compress(TEXT.encode())[:-9], "cut short"),
        (b"PK\x03\x04" + bytes(50), "cut short"),
        (b"PAR1" + bytes(50), "cut short"),
        (b'[{"x": 1, "y": 2},\n{"x": 3', "line 2: the JSON is damaged or cut short"),
        (b"[" * 100_000, "nested too deeply"),
        (b"<!DOCTYPE html><p>1,2", "web page"),
        (b"1," * 30_000, "30,001 columns, and the limit is 20,000"),
        (b"x,y\n" + b"1" * 2**24, "longer than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_clear_message(data, message):
    with pytest.raises(DataError, match=message):
        open_bytes(data, "upload")


def test_what_must_be_held_whole_has_a_limit(write, monkeypatch):
    monkeypatch.setattr(content, "MAX_HELD_BYTES", 1000)
    with pytest.raises(DataError, match="the limit for what must be read whole"):
        covary.read(write(gzip.compress(json.dumps([{"x": 1}] * 200).encode())))


def test_a_missing_file_or_a_folder(tmp_path):
    for path, message in (("none.csv", "no file"), ("*.csv", "none that matches"), ("", "folder")):
        with pytest.raises(DataError, match=message):
            covary.read(tmp_path / path)
