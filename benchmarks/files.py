"""Reading files through the command, against a Polars script. Start-up is taken off both."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.timing import Row

ROWS = 5_000_000
ROUNDS = 5

# Each prints its answer, and then how long it took once its libraries were loaded.
_TIMED = """
import sys, time
{imports}
start = time.perf_counter()
try:
    {job}
finally:
    print(time.perf_counter() - start, file=sys.stderr)
"""
_COMMAND = _TIMED.format(
    imports="import covary.cli.basics, covary.inputs.files.large, covary.inputs.files.text\n"
    "import covary.stats.correlation, covary.stats.pair_result, scipy.special",
    job="covary.cli.main(['correlate', sys.argv[1], 'x', 'y', '--json'])",
)
_POLARS = _TIMED.format(
    imports="import polars as pl",
    job="print(pl.read_csv(sys.argv[1]).select(pl.corr('x', 'y')).item())",
)


def sample(rows, seed=0):
    """Return a table with an id, two measurements and a category."""
    rng = np.random.default_rng(seed)
    x = rng.normal(50, 10, rows)
    y = 2 * x + rng.normal(0, 15, rows)
    site = pl.Series(["north", "south", "east"]).gather(rng.integers(0, 3, rows))
    return pl.DataFrame({"id": np.arange(rows), "x": x.round(4), "y": y.round(4), "site": site})


def _run(script, path):
    done = subprocess.run(
        [sys.executable, "-c", script, path], check=True, capture_output=True, text=True
    )
    answer = json.loads(done.stdout)
    return answer["estimate"] if isinstance(answer, dict) else answer, float(done.stderr)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        clean, untidy = Path(folder, "clean.csv"), Path(folder, "untidy.csv")
        table = sample(ROWS)
        table.write_csv(clean)
        with untidy.open("wb") as file:
            file.write(b"Readings by site\nExported 31.01.2024\n\n")
            table.write_csv(file, separator=";", decimal_comma=True)
            file.write(b"\nSource: the field office\n")
        jobs = (_COMMAND, clean), (_POLARS, clean), (_COMMAND, untidy)
        answers, seconds = np.array([[_run(*job) for job in jobs] for _ in range(ROUNDS)]).T
    np.testing.assert_allclose(answers, answers[1, 0], rtol=1e-10)
    ours, theirs, untidily = seconds.min(axis=1)
    yield Row("r from a clean CSV, 5·10⁶ rows", ours, "Polars", theirs, 1 / 1.5)
    yield Row("The same with titles and decimal commas", untidily, "the clean one", ours, 1 / 2)
