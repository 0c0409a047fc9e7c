"""Each column's way of writing its values."""

from datetime import date, datetime
from decimal import Decimal

import polars as pl
import pytest

import covary
from covary import DataError, OptionError
from covary.inputs.files import open_file


@pytest.fixture
def column(write):
    """Read cells as the column v of a file that is split by tabs."""

    def read(cells, **options):
        rows = [f"{2**k}\t{cell}\n" for k, cell in enumerate(cells.split("|"))]
        return open_file(write("k\tv\n" + "".join(rows)), **options).frame(["v"])["v"].to_list()

    return read


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1,5|2,25|-3|1,234", [1.5, 2.25, -3, 1.234]),
        ("1,234|1,234,567|12", [1234, 1234567, 12]),
        ("1.234|1.234,5|12", [1234, 1234.5, 12]),
        ("1.234|5.678|2.125", [1.234, 5.678, 2.125]),
        ("0,123|4,567", [0.123, 4.567]),
        ("1 234,5|12\u202f345|7", [1234.5, 12345, 7]),
        ("1'234.5|12,34,567", [1234.5, 1234567]),
        ("$1,200|-$3|$-4|($5.50)|$ -|6", [1200, -3, -4, -5.5, 0, 6]),
        ("1,5 €|2 €", [1.5, 2]),
        ("12%|-3.5 %|+4%|0", [12, -3.5, 4, 0]),
        ("−4|(5)|6-|+0", [-4, -5, -6, 0]),
        ("１２|1e3|1.5D+02|.5|3.", [12, 1000, 150, 0.5, 3]),
        ("12 p|13 ep|14*|15 (e)|: c", [12, 13, 14, 15, None]),
        ("1|NA|?|***|---|#DIV/0!|nan|n/a|.|2", [1, *[None] * 8, 2]),
        ("TRUE|false|NA|True", [True, False, None, True]),
        ("2|true|0|FALSE", [2, 1, 0, 0]),
        ("1|refused|3", [1, None, 3]),
        ("None|mild|NA|-", ["None", "mild", None, "-"]),
        ("9007199254740993|9007199254740995|NA", [2**53 + 1, 2**53 + 3, None]),
        (f"{10**25 + 1}|{10**25 + 2}", [10**25 + 1, 10**25 + 2]),
        ("1700000000.000000001|1700000000.5", [Decimal("1700000000.000000001"), 1700000000.5]),
        ("1000000000.1234568|1000000000.7", [1000000000.1234568, 1000000000.7]),
    ],
)
def test_reads_numbers(column, cells, values):
    assert column(cells) == values


@pytest.mark.parametrize(
    "cells",
    [
        "2024-01-31|2024-02-01",
        "2024/1/31|2024/2/1",
        "31/01/2024|01/02/2024",
        "1/31/24|2/1/2024",
        "31.01.2024|1.2.2024",
        "31 Jan 2024|1 February 2024",
        "31-JAN-24|01Feb2024",
        "January 31st, 2024|Thu, Feb 1, 2024",
        "2024-01-31|Feb 2024",
        "2024-01-31|2024M02",
        "2024 Jan 31|2024 FEB",
        "2024-01-31T00:00:00Z|2024-02-01 01:00+01:00",
        "1/31/2024 12:00 AM|2/1/2024 12:00:00 am",
    ],
)
def test_reads_dates(column, cells):
    assert column(cells) == [datetime(2024, 1, 31), datetime(2024, 2, 1)]


def test_read_gives_days_as_dates(write):
    assert covary.read(write("d,v\n2024-Q2,1\n2024-Q3,5\n"))["d"][0] == date(2024, 4, 1)


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "<0.5",
            "BDL",
            "inf",
            "-Infinity",
            "12O",
            "1_000",
            "1e999",
            "0x10",
            "12²",
            "1.2.3",
            "3-4",
        ),
        *("1,5", "12 (3)", "5 k", "2 bn", "50%", "two", "--5", "(-5)", "1,23,4"),
    ],
)
def test_refuses_a_cell_that_stands_for_a_value(column, cell):
    cells = f"1.5|2.5|{cell}|4.5"
    with pytest.raises(DataError, match="line 4: 'v' holds") as refusal:
        column(cells)
    assert f"missing=[{cell!r}]" in str(refusal.value)
    assert column(cells, missing=cell) == [1.5, 2.5, None, 4.5]


@pytest.mark.parametrize(
    "cells",
    [
        "$1|$2|€3",
        "10%|20%|0.3",
        "13/01/2024|14/01/2024|01/15/2024",
        "2024-01-02|2024-01-03|2024-02-30",
    ],
)
def test_refuses_a_second_convention(column, cells):
    with pytest.raises(DataError, match="line 4"):
        column(cells)


@pytest.mark.parametrize(
    ("cells", "option", "readings"),
    [
        ("1,234|5,678", "decimal", {".": 1234, ",": 1.234}),
        ("1.250|998", "decimal", {".": 1.25, ",": 1250}),
        (
            "01/02/2024|03/02/2024",
            "dates",
            {"dmy": datetime(2024, 2, 1), "mdy": datetime(2024, 1, 2)},
        ),
    ],
)
def test_asks_when_nothing_settles_it(column, cells, option, readings):
    with pytest.raises(DataError, match=f"nothing in the file says which. Give {option}="):
        column(cells)
    for way, first in readings.items():
        assert column(cells, **{option: way})[0] == first


def test_another_column_can_settle_it(write):
    assert covary.read(write("a;b\n1.234;0,5\n2.000;1,5\n"))["a"].to_list() == [1234, 2000]
    assert covary.read(write("a,b\n1/2/2024,1/13/2024\n3/4/2024,1/14/2024\n"))["a"][0].day == 2


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ("315.7|420.1|-99.99", "-99.99"),
        ("-999|-999|-999|-999|3|4", "-999"),
        ("1|5|3|99", "99"),
        ("0|52000|8000|-999", "-999"),
        ("-12,5|20,1|9999,9", "9999.9"),
    ],
)
def test_nines_never_slip_in(column, cells, code):
    with pytest.raises(DataError, match="probably a code for missing") as refusal:
        column(cells)
    assert f"--missing {code}, or keep it with --missing none" in refusal.value.shell()
    assert float(code) in column(cells, missing="none")
    assert float(code) not in column(cells, missing=float(code))


@pytest.mark.parametrize(
    "cells", ["70|75|72|99", "5|999|1500", "-80|-99|40", "1.5|2.5|9.99", "-9|3|25"]
)
def test_nines_among_their_like_are_values(column, cells):
    assert column(cells) == [float(cell) for cell in cells.split("|")]


def test_a_second_code_is_caught_once_the_first_is_named(column):
    with pytest.raises(DataError, match=r"missing=\['-999', '99'\]"):
        column("1|2|-999|99", missing=-999)


@pytest.mark.parametrize("kind", ["parquet", "excel", "json", "ndjson"])
@pytest.mark.parametrize("dtype", [pl.Float64, pl.Float32])
def test_nines_in_typed_formats(tmp_path, kind, dtype):
    path = tmp_path / "table"
    code = -99.99 if kind == "parquet" or dtype == pl.Float64 else -999
    frame = pl.DataFrame({"x": [1, 2, 4, 8], "y": pl.Series([24.5, code, 26, 25], dtype=dtype)})
    getattr(frame, f"write_{kind}")(path := path.with_suffix(".xlsx"))
    with pytest.raises(DataError, match=f"'y' holds {code}"):
        covary.correlate("x", "y", data=path)
    assert covary.correlate("x", "y", data=path, missing=code).n == 3


def test_trouble_in_another_column_stops_nothing(write):
    path = write("x,y,z\n1,2,<0.5\n2,5,3\n4,6,4\n")
    assert covary.correlate("x", "y", data=path).n == 3
    with pytest.warns(UserWarning, match="Left 'z' as text.*line 2"):
        assert covary.read(path).row(0) == (1, 2, "<0.5")


def test_long_decimals_keep_their_slope(write):
    rows = "".join(f"1700000000.00000000{k},{k * k}\n" for k in (1, 2, 3))
    assert covary.fit("t", "y", data=write("t,y\n" + rows)).slope == pytest.approx(4e9, rel=1e-14)


@pytest.mark.parametrize(
    "option", [{"decimal": ";"}, {"dates": "ydm"}, {"encoding": "rot13"}, {"sheet": 1}]
)
def test_wrong_options(column, option):
    with pytest.raises(OptionError):
        column("1|2", **option)
