"""Each command as a whole process, beside a script that does a like job with the usual tools."""

import json
import tempfile
from pathlib import Path

from benchmarks.timing import COMMAND, Row, best_times, in_new_process, output_of
from benchmarks.width import SIZES
from benchmarks.width_jobs import table_file

SCIPY = "from scipy import stats; "
SCRIPTS = {
    "analyze x y": SCIPY + "print(stats.linregress(d.x, d.y), stats.spearmanr(d.x, d.y))",
    "correlate x y": SCIPY + "print(stats.pearsonr(d.x, d.y))",
    "fit x y": SCIPY + "print(stats.linregress(d.x, d.y))",
    "compare x y": (
        "import numpy as np, statsmodels.api as sm; "
        "print([sm.OLS(d.y, np.vander(d.x, k)).fit().bic for k in range(2, 6)])"
    ),
    "groups x y --by g": SCIPY + "print([stats.linregress(p.x, p.y) for _, p in d.groupby('g')])",
    "matrix": "print(d.corr(numeric_only=True))",
}


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for words, script in SCRIPTS.items():
            name, *rest = words.split()
            for size, n in SIZES.items():
                path = str(table_file(n, Path(folder), "csv"))
                command = (COMMAND, name, path, *rest)
                code = f"import pandas; d = pandas.read_csv({path!r}); {script}"
                assert json.loads(output_of(*command, "--json")).get("n", n) == n
                calls = [lambda c=command: output_of(*c), lambda c=code: in_new_process(c)]
                ours, theirs = best_times(calls, rounds=2, budget=3)
                yield Row(f"`covary {name}`, {size} rows", ours, "A pandas script", theirs, 1)
