"""The correlation and the line in each of many groups."""

import duckdb
import numpy as np
import polars as pl

import covary
from benchmarks.timing import race

QUERY = "select g, count(*), corr(y, x), regr_slope(y, x), regr_intercept(y, x) from t group by g"


def rows():
    rng = np.random.default_rng(2027)
    g = rng.integers(10**4, size=5 * 10**6)
    x = rng.normal(10, 2, len(g))
    frame = pl.DataFrame({"g": g, "x": x, "y": g / 100 + 0.5 * x + rng.normal(size=len(g))})
    yield from grouped("integer", frame)
    yield from grouped("text", frame.with_columns(g=pl.format("site {}", "g")))


def grouped(kind, frame):
    database = duckdb.connect()
    database.execute("create table t as select * from frame")  # Its own storage is its fastest.
    slope = pl.cov("x", "y") / pl.col("x").var()
    by_polars = frame.lazy().group_by("g").agg(r=pl.corr("x", "y"), slope=slope).sort("g")
    peers = {
        "DuckDB": (lambda: database.sql(f"{QUERY} order by g").pl()[:, 2], 2),
        "Polars": (lambda: by_polars.collect()["r"], None),
    }
    return race(
        f"Groups, 5·10⁶ rows in 10⁴ groups, {kind} keys",
        lambda: covary.groups("x", "y", "g", data=frame).table["estimate"],
        peers,
    )
