import array
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import covary

Y = [4, 2, 1, 0, 0]
X, GAPPY = [1, 3, 4, 5, 8], [1, 3, 4, 5, 8, None]
BIG = 2**62
SLOPE = -77 / 134


def shifted(by):
    return [None if v is None else by + v for v in GAPPY]


def days(start):
    return [None if v is None else start + timedelta(days=v) for v in GAPPY]


WHOLE = [
    tuple(X),
    array.array("h", X),
    [[v] for v in X],
    *(np.array(X, dtype) for dtype in ("u1", ">i8", "f2", "f4", ">f8", "g", "O")),
    np.array([8, 5, 4, 3, 1.0])[::-1],
    pd.Index(X),
    pd.DataFrame({"a": X}),
    pl.DataFrame({"a": X}),
    pa.table({"a": X}),
    pd.Categorical(X),
    pl.Series(X, dtype=pl.Int128),
]
WITH_A_GAP = [
    GAPPY,
    [*X, float("nan")],
    [*X, pd.NA],
    shifted(BIG),
    [*shifted(BIG)[:5], float("nan")],
    shifted(10**30),
    shifted(Decimal("123456789012345678901.1")),
    shifted(Fraction(1, 3)),
    np.ma.array([*X, -99], mask=[0] * 5 + [1]),
    np.ma.array([*X, -99], mask=[0] * 5 + [1], dtype=object),
    *(pd.Series(GAPPY, dtype=t) for t in ("Int8", "Float32", "object", "int64[pyarrow]")),
    pd.Series(pd.array(shifted(2**63), dtype="UInt64")),
    pd.Series(GAPPY, dtype="Sparse[float]"),
    pl.Series(shifted(BIG)),
    pl.Series(shifted(Decimal("0.25"))),
    pa.chunked_array([GAPPY[:2], GAPPY[2:]]),
    pa.array(shifted(BIG)),
    days(date(2024, 1, 1)),
    days(datetime(2024, 1, 1, 6, tzinfo=timezone(timedelta(hours=2)))),
    days(timedelta(0)),
    list(pd.Series(days(datetime(2024, 1, 1)))),
    np.array(days(date(2024, 1, 1)), dtype="M8[ns]"),
    pd.Series(days(datetime(2024, 1, 1, tzinfo=UTC))),
    pd.Series(days(date(2024, 1, 1)), dtype="period[D]"),
    pl.Series(days(date(2024, 1, 1))),
    pl.Series(days(datetime(2024, 1, 1, tzinfo=UTC))),
    pl.Series(days(timedelta(0))),
    pa.array(days(date(2024, 1, 1))),
]


@pytest.mark.parametrize("x", WHOLE + WITH_A_GAP, ids=lambda x: type(x).__name__)
def test_every_kind_of_column_gives_the_same_line(x):
    y = [*Y, 7][: len(x)]
    line = covary.fit(x, y)
    assert (line.n, line.dropped) == (5, len(x) - 5)
    assert line.slope == approx(SLOPE, rel=4e-16, abs=0)  # Squares of nanoseconds are rounded.
    assert line.residuals[0] == approx(4 - 434 / 134)
    assert covary.correlate(x, y, method="spearman").pvalue == 1 / 30


def test_ranks_come_from_the_original_values():
    x = [-BIG, 0, 1, BIG, BIG + 1]
    for column in (x, np.array(x), [Decimal(v) for v in x]):
        assert covary.correlate(column, range(5), method="kendall").estimate == 1


@pytest.mark.parametrize(
    "data",
    [
        {"a": X, "B b": Y},
        pd.DataFrame({"a": X, "B b": Y}, index=list("vwxyz")),
        pl.DataFrame({"a": X, "B b": Y}),
        pa.table({"a": X, "B b": Y}),
        np.rec.fromarrays([X, Y], names=["a", "B b"]),
        [{"a": a, "B b": b} for a, b in zip(X, Y, strict=True)],
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_kind_of_table(data):
    assert covary.fit("a", "b  B", data=data).equation == "B b = -0.5746*a + 3.813"
    assert covary.fit(data=data).slope == SLOPE


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([1, 2], "lengths differ"),
        ([2, 2, 2], "constant"),
        ([1, 2, np.inf], "infinity"),
        ([1, 2, Decimal("Infinity")], "infinity"),
        ([1, 2, 10**400], "too large"),
        ([1, None, None], "Too few pairs"),
        ([None] * 3, "Too few pairs"),
        (["a", "b", "c"], "holds text"),
        (pd.Series(["a", None, "c"]), "holds text"),
        (pl.Series(["a", "b", "c"], dtype=pl.Categorical), "holds text"),
        ([1, 2, "3"], "holds text"),
        ([1j, 2, 3], "real numbers"),
        (np.ones((3, 2)), "single column"),
        (pd.DataFrame({"a": [1, 2, 3], "b": 1}), "single column"),
        ({1, 2, 3}, "Give a list"),
        (5, "Give a list"),
    ],
)
@pytest.mark.parametrize("call", [covary.correlate, covary.fit, covary.analyze, covary.compare])
def test_bad_columns_name_the_cause(call, x, cause):
    with pytest.raises(covary.DataError, match=cause):
        call(x, [1, 3, 2])


def test_empty_columns():
    with pytest.raises(covary.DataError, match="Too few pairs"):
        covary.correlate([], [])


@pytest.mark.parametrize("count", [60, 80])
def test_huge_integers_leave_the_small_ones_their_digits(count):
    curve = covary.fit(range(count), [2**k for k in range(count)], model="exponential")
    assert curve.coefficients == approx((1, 2), rel=1e-13)


@pytest.mark.parametrize("tenth", [Decimal("0.1"), Decimal("0.1000000000000000000001")])
def test_a_decimal_zero_stays_zero(tenth):
    x, y = [k * tenth for k in range(6)], [1, 3, 2, 7, 4, 9]
    with pytest.raises(covary.DataError, match="zero or negative"):
        covary.fit(x, y, model="logarithmic")
    assert covary.fit(range(6), y, weights=x).n == 5


def test_a_condition_on_decimals_holds_at_its_edge():
    data = {"x": [Decimal(k) / 10 for k in (1, 2, 3, 4, 7, 11)], "y": [1, 3, 2, 7, 4, 9]}
    assert covary.fit("x", "y", data=data, where="x <= 0.3").n == 3
    assert covary.fit("x", "y", data=data, where="x >= 0.2").n == 5


def test_a_condition_on_huge_integers_is_exact():
    data = {"x": [1, 2, 4, 3], "y": [1, 3, 2, 5], "id": [0, 2**60, 2**60 + 1, 2**60 + 2]}
    assert covary.fit("x", "y", data=data, where=f"id <> {2**60 + 1}").n == 3


@pytest.mark.parametrize("x", [[1000, 1001, 1003], [2**60, 2**60 + 2**40, 2**61], [1, 9, 2**60]])
def test_the_table_of_a_fit_on_logs_holds_logs(x):
    table = covary.fit(x, [1, 3, 2], log="x").to_frame()
    assert table["ln(x)"].to_list() == approx(np.log(x).tolist(), rel=1e-15)
