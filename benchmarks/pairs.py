"""The headline jobs on two columns in memory, and the command's start-up."""

import json
import tracemalloc

import numpy as np
import polars as pl
from scipy import stats

import covary
from benchmarks.timing import COMMAND, Row, best_times, in_new_process, output_of, race
from covary.inputs.examples import EXAMPLES
from covary.kernels.permutations import product_sum_distribution

LOOP = """
import time
import numpy as np
{setup}
x, y = np.random.default_rng(0).normal(size=(2, 100))
print({call}.pvalue)
start = time.perf_counter()
for _ in range(2000):
    {call}.pvalue
print((time.perf_counter() - start) / 2000)
"""


def related(n):
    rng = np.random.default_rng(2027)
    x = rng.normal(10, 2, n)
    return x, 3 + 0.5 * x + rng.normal(size=n)


def rows():
    yield from pearson_and_line()
    for n, size in ((10**6, "10⁶"), (10**7, "10⁷")):
        x, y = related(n)
        yield from spearman(f"Spearman, {size} rows", x, y)
        yield from spearman(f"Spearman, {size} rows, heavy ties", x.round(1), y.round(1))
    yield from curves_and_exact_tests()
    yield from small_jobs()


def pearson_and_line():
    x, y = related(2 * 10**7)
    frame = pl.DataFrame({"x": x, "y": y})
    gappy = np.where(np.random.default_rng(1).random(len(x)) < 0.01, np.nan, x)
    slope = pl.cov("x", "y") / pl.col("x").var()

    def bare_product():
        x @ y

    jobs = {
        "Pearson": (
            lambda x: covary.correlate(x, y).estimate,
            {
                "Polars": (lambda: frame.select(pl.corr("x", "y")).item(), 2),
                "SciPy": (lambda: stats.pearsonr(x, y).statistic, 20),
            },
        ),
        "Line": (
            lambda x: covary.fit(x, y).slope,
            {
                "Polars, slope only": (lambda: frame.select(slope).item(), 2),
                "SciPy": (lambda: stats.linregress(x, y).slope, 10),
            },
        ),
    }
    for job, (ours, peers) in jobs.items():
        peers["A bare `x @ y`"] = (bare_product, None)
        yield from race(f"{job}, 2·10⁷ rows", lambda ours=ours: ours(x), peers, rounds=6)
        gaps, whole = best_times([lambda f=ours: f(gappy), lambda f=ours: f(x)], rounds=6)
        yield Row(f"{job}, 1% missing", gaps, "covary, none missing", whole, 1 / 1.5)
        tracemalloc.start()
        ours(gappy)
        assert tracemalloc.get_traced_memory()[1] < x.nbytes / 100, "the input was copied"
        tracemalloc.stop()


def spearman(job, x, y):
    frame = pl.DataFrame({"x": x, "y": y})
    peers = {
        "Polars": (lambda: frame.select(pl.corr("x", "y", method="spearman")).item(), 4),
        "SciPy": (lambda: stats.spearmanr(x, y).statistic, 10),
    }
    return race(job, lambda: covary.correlate(x, y, method="spearman").estimate, peers)


def curves_and_exact_tests():
    x, y = related(10**7)
    y += 0.01 * x**3 - 0.2 * x**2
    yield from race(
        "Cubic, 10⁷ rows",
        lambda: covary.fit(x, y, model="cubic").coefficients,
        {"`numpy.polyfit`": (lambda: np.polyfit(x, y, 3)[::-1], 10)},
    )
    x, y = related(10**6)
    yield from race(
        "Kendall, 10⁶ rows",
        lambda: covary.correlate(x, y, method="kendall").estimate,
        {"SciPy": (lambda: stats.kendalltau(x, y).statistic, 3)},
    )

    def exact_p():
        # One tie in each column is the worst case: half ranks, and hardly fewer subsets.
        product_sum_distribution.cache_clear()
        tied_x, tied_y = np.append(x[:16], x[0]), np.append(y[:16], y[5])
        return covary.correlate(tied_x, tied_y, method="spearman").pvalue

    yield Row("Exact Spearman p, 17 pairs with ties", *best_times([exact_p], 3), "The limit", 2, 1)


def small_jobs():
    loops = [
        LOOP.format(setup="import covary", call="covary.correlate(x, y)"),
        LOOP.format(setup="from scipy.stats import pearsonr", call="pearsonr(x, y)"),
    ]
    runs = np.array([[in_new_process(loop).split() for loop in loops] for _ in range(5)], float)
    np.testing.assert_allclose(runs[0, 0, 0], runs[0, 1, 0], rtol=1e-9)
    ours, theirs = runs[:, :, 1].min(axis=0)
    yield Row("Pearson with p, 100 rows, looped in a new process", ours, "SciPy", theirs, 2)

    penguins = EXAMPLES["penguins"]
    command = (COMMAND, str(penguins.path), penguins.x, penguins.y)
    script = (
        "import pandas; from scipy.stats import linregress\n"
        f"d = pandas.read_csv({str(penguins.path)!r})[[{penguins.x!r}, {penguins.y!r}]].dropna()\n"
        "print(linregress(*d.to_numpy().T).slope)"
    )
    slope = json.loads(output_of(*command, "--json"))["fit"]["slope"]
    np.testing.assert_allclose(slope, float(in_new_process(script)), rtol=1e-9)
    ours, theirs = best_times([lambda: output_of(*command), lambda: in_new_process(script)])
    yield Row("`covary penguins.csv X Y`, whole process", ours, "pandas and SciPy", theirs, 1)
