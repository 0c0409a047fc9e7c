"""Files larger than the memory allowed, and a cluster. Needs 4 GB in the temporary folder."""

import json
import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import covary
from benchmarks.files import sample
from benchmarks.timing import COMMAND, Row

CSV_BYTES = 2 * 10**9
PARQUET_ROWS = 10**8
PIECE_ROWS = 10**6
MEMORY_TARGET_MB = 600
ROUNDS = 3

_POLARS = """
import sys, polars as pl
scan = pl.scan_csv if sys.argv[1].endswith("csv") else pl.scan_parquet
x, y = pl.col("x"), pl.col("y")
query = scan(sys.argv[1]).select(r=pl.corr(x, y), b=pl.cov(x, y) / x.var(), x=x.mean(), y=y.mean())
r, b, x, y = query.collect(engine="streaming").row(0)
print([r * r, b, y - b * x])
"""
_DUCKDB = """
import sys, duckdb
duckdb.execute("set enable_progress_bar = false")
query = f"select regr_r2(y, x), regr_slope(y, x), regr_intercept(y, x) from '{sys.argv[1]}'"
print(list(duckdb.sql(query).fetchall()[0]))
"""
# A child starts with its parent's peak memory, so a small parent stands between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print([seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6])
"""


def write_csv(path, size):
    piece = sample(PIECE_ROWS).write_csv().encode()
    header, _, body = piece.partition(b"\n")
    with path.open("wb") as file:
        file.write(header + b"\n")
        while file.tell() < size:
            file.write(body)


def write_parquet(path, rows):
    pl.concat([sample(PIECE_ROWS).lazy().select("x", "y")] * (rows // PIECE_ROWS)).sink_parquet(
        path
    )


def measured(*command):
    """Return R², the slope and the intercept, then the seconds and the peak in MB."""
    words = [sys.executable, "-S", "-c", _MEASURE, *command]
    output = subprocess.run(words, check=True, capture_output=True, text=True).stdout
    answer, _, cost = output.strip().rpartition("\n")
    if isinstance(answer := json.loads(answer), dict):
        answer = [answer[key] for key in ("r_squared", "slope", "intercept")]
    return [*answer, *json.loads(cost)]


def streamed(job, path):
    """Race whole processes, start-up included. The target is against the faster peer."""
    ours = COMMAND, "fit", path, "x", "y", "--json"
    commands = ours, *((sys.executable, "-c", script, path) for script in (_POLARS, _DUCKDB))
    runs = np.array([[measured(*command) for command in commands] for _ in range(ROUNDS)])
    np.testing.assert_allclose(runs[0, 1:, :3], runs[0, [0, 0], :3], rtol=1e-6)
    seconds, peaks = runs[:, :, 3].min(axis=0), runs[:, :, 4].max(axis=0)
    for copy in range(10):
        path.with_stem(f"copy-{copy}").hardlink_to(path)
    larger = measured(COMMAND, "fit", path.with_stem("copy-*"), "x", "y", "--json")[4]
    missed = "" if peaks[0] < MEMORY_TARGET_MB else f", missing the target of {MEMORY_TARGET_MB}"
    job += f": {peaks[0]:.0f} MB at peak{missed} ({larger:.0f} MB on ten such files)"
    for peer, taken, peak in zip(("Polars", "DuckDB"), seconds[1:], peaks[1:], strict=True):
        target = 1 / 1.5 if taken == seconds[1:].min() else None
        yield Row(job, seconds[0], f"{peer}, {peak:,.0f} MB", taken, target)


def on_workers(path, count):
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=count,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            env={"POLARS_MAX_THREADS": "1", "COVARY_THREADS": "1"},
            silence_logs=logging.ERROR,
        ) as cluster,
        Client(cluster) as client,
    ):
        times = []
        for _ in range(2):  # The first loads the libraries.
            start = time.perf_counter()
            slope = covary.fit("x", "y", data=path, client=client).slope
            times.append(time.perf_counter() - start)
    return slope, min(times)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        write_parquet(path := Path(folder, "full.parquet"), PARQUET_ROWS)
        yield from streamed("r and the line, 10⁸ rows of Parquet", path)
    with tempfile.TemporaryDirectory() as folder:
        write_csv(path := Path(folder, "full.csv"), CSV_BYTES)
        yield from streamed("r and the line, 2 GB of CSV", path)
        runs = np.array([[on_workers(path, count) for count in (2, 1)] for _ in range(ROUNDS)])
    assert np.ptp(runs[:, :, 0]) == 0
    two, one = runs[:, :, 1].min(axis=0)
    yield Row("The same on two Dask workers, a thread each", two, "one worker", one, 1.6)
