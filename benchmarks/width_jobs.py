"""The jobs and the kinds of input that benchmarks/width.py times.

Each job takes a number of rows and a scratch folder, and returns covary's call and the peer's.
Both return the same number, or the peer returns None where its job is only a like one.
"""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import statsmodels.api as sm
from scipy import optimize, stats
from statsmodels.robust.resistant_linear_model import RLMDetSMM

import covary


def sample(n):
    rng = np.random.default_rng(n)
    x = rng.uniform(1, 10, n)
    return x, 20 + 2 * x + rng.normal(0, 2, n)


def _gappy(values):
    return np.where(np.arange(len(values)) % 20 == 3, np.nan, values)


def _complete(x, y):
    keep = ~(np.isnan(x) | np.isnan(y))
    return x[keep], y[keep]


def _as_floats(*columns):
    return _complete(*(column.to_numpy(float, na_value=np.nan) for column in columns))


def _as_given(x, y):
    return x, y


# How to make each kind from floats, and what a SciPy user must first do with it.
INPUTS = {
    "floats": (_as_given, _as_given),
    "integers": (lambda *xy: [(1000 * v).astype(np.int64) for v in xy], _as_given),
    "float32": (lambda *xy: [v.astype(np.float32) for v in xy], _as_given),
    "strided views": (lambda x, y: np.column_stack([x, y, x]).T[:2], _as_given),
    "heavy ties": (lambda x, y: (x.round(), y.round()), _as_given),
    "sorted, skewed": (lambda x, y: (np.exp(np.sort(x)), np.exp(y[np.argsort(x)] / 3)), _as_given),
    "timestamps": (
        lambda x, y: (np.datetime64("2024-01-01", "ns") + (x * 1e15).astype("m8[ns]"), y),
        lambda x, y: (x.astype(np.int64) / 86_400e9, y),
    ),
    "5% missing": (lambda x, y: (_gappy(x), y), _complete),
    "lists": (lambda x, y: (x.tolist(), y.tolist()), _as_given),
    "nullable pandas": (
        lambda x, y: (
            pd.Series(_gappy((1000 * x).round()), dtype="Int64"),
            pd.Series(y, dtype="Float64"),
        ),
        _as_floats,
    ),
    "chunked Arrow": (
        lambda *xy: [pa.chunked_array(np.array_split(v, 5)) for v in xy],
        lambda x, y: (x.to_numpy(), y.to_numpy()),
    ),
}


def on_input(kind, ours, theirs):
    def job(n, _folder):
        make, prepare = INPUTS[kind]
        x, y = make(*sample(n))
        return lambda: ours(x, y), lambda: theirs(*prepare(x, y))

    return job


def _tested(method):
    def call(x, y):
        result = covary.correlate(x, y, method=method, exact=False)
        return result.estimate if result.pvalue is not None else None

    return call


def _line(x, y):
    line = covary.fit(x, y)
    return line.slope if line.pvalues else None


def _ols(x, y, degree=1, **options):
    result = sm.OLS(y, np.vander(x, degree + 1, increasing=True)).fit(**options)
    return result if len(result.bse) else None


def _compare_by_hand(x, y):
    pairs = [(x, y, k) for k in range(1, 5)] + [(np.log(x), y, 1)]
    for a, b, degree in [*pairs, (x, np.log(y), 1), (np.log(x), np.log(y), 1)]:
        assert np.isfinite(_ols(a, b, degree).bic)
    for curve in (lambda x, a, b: a * b**x, lambda x, a, b: a * x**b):
        optimize.curve_fit(curve, x, y, [20, 1.1])


def _robust_by_hand(x, y):
    sm.RLM(y, sm.add_constant(x), M=sm.robust.norms.TukeyBiweight()).fit()


def _mm_estimate(x, y):
    RLMDetSMM(y, sm.add_constant(x)).fit()


def _battery(x, y):
    line = _ols(x, y)
    stats.pearsonr(x, y), stats.spearmanr(x, y), stats.jarque_bera(line.resid)
    sm.stats.het_breuschpagan(line.resid, line.model.exog)
    sm.stats.linear_reset(line, power=3, use_f=True)


def _groups(n, _folder):
    x, y = sample(n)
    labels = np.array([f"site {k}" for k in range(max(2, min(n // 50, 1000)))], dtype=object)
    frame = pd.DataFrame({"x": x, "y": y, "g": labels[np.arange(n) % len(labels)]})
    return (
        lambda: covary.groups("x", "y", "g", data=frame).table["estimate"].sum(),
        lambda: frame.groupby("g").corr()["y"].iloc[::2].sum(),
    )


def _partial(n, _folder):
    (x, y), z = sample(n), np.random.default_rng(1).normal(size=n)
    return (
        lambda: covary.correlate(x, y, control=z).estimate,
        lambda: stats.pearsonr(_ols(z, x).resid, _ols(z, y).resid).statistic,
    )


def _matrix(n, _folder):
    frame = pd.DataFrame(np.random.default_rng(n).normal(size=(n, 6)), columns=list("abcdef"))
    return lambda: covary.matrix(frame).estimates[0, 1], lambda: frame.corr().iloc[0, 1]


def _predict(n, _folder):
    x, y = sample(n)
    return (
        lambda: covary.fit(x, y).predict(x).prediction[0][0],
        lambda: _ols(x, y).get_prediction().conf_int(obs=True)[0, 0],
    )


def table_file(n, folder, suffix):
    x, y = sample(n)
    frame = pl.DataFrame({"x": x.round(4), "y": y.round(4), "z": x.round(1) % 1})
    frame = frame.with_columns(g=pl.format("site {}", pl.int_range(n) % 2))
    path = folder / f"table{n}.{suffix}"
    if not path.exists():
        frame.write_csv(path) if suffix == "csv" else frame.write_excel(path)
    return path


def _read(suffix, reader):
    def job(n, folder):
        path = table_file(n, folder, suffix)
        return lambda: covary.read(path)["y"].sum(), lambda: reader(path)["y"].sum()

    return job


def _on_floats(ours, theirs):
    return on_input("floats", ours, theirs)


PAIR_JOBS = {
    "Pearson": (_tested("pearson"), lambda x, y: stats.pearsonr(x, y).statistic),
    "Spearman": (_tested("spearman"), lambda x, y: stats.spearmanr(x, y).statistic),
}

# Each job, with its peer's name and the most rows that it is timed at.
JOBS = {
    **{
        f"{name}, {kind}": (on_input(kind, *calls), "SciPy", 10**7)
        for name, calls in PAIR_JOBS.items()
        for kind in INPUTS
    },
    "Kendall": (
        _on_floats(
            _tested("kendall"), lambda x, y: stats.kendalltau(x, y, method="asymptotic").statistic
        ),
        "SciPy",
        10**7,
    ),
    "Partial r": (_partial, "statsmodels", 10**7),
    "Line": (_on_floats(_line, lambda x, y: stats.linregress(x, y).slope), "SciPy", 10**7),
    "Line, robust errors": (
        _on_floats(
            lambda x, y: covary.fit(x, y, errors="robust").standard_errors[1],
            lambda x, y: _ols(x, y, cov_type="HC3").bse[1],
        ),
        "statsmodels",
        10**7,
    ),
    "Line, predictions": (_predict, "statsmodels", 10**7),
    "Cubic": (
        _on_floats(
            lambda x, y: covary.fit(x, y, degree=3).standard_errors[3],
            lambda x, y: _ols(x, y, 3).bse[3],
        ),
        "statsmodels",
        10**7,
    ),
    "Power, on logs": (
        _on_floats(
            lambda x, y: covary.fit(x, y, model="power").coefficients[1],
            lambda x, y: stats.linregress(np.log(x), np.log(y)).slope,
        ),
        "SciPy",
        10**7,
    ),
    "Power, nonlinear": (
        _on_floats(
            lambda x, y: covary.fit(x, y, model="power", scale="original").coefficients[1],
            lambda x, y: optimize.curve_fit(lambda x, a, b: a * x**b, x, y, [20, 0.3])[0][1],
        ),
        "SciPy",
        10**7,
    ),
    "Robust line": (
        _on_floats(lambda x, y: covary.fit(x, y, model="robust").slope, _mm_estimate),
        "statsmodels",
        10**5,
    ),
    "Robust line, against an M-estimate": (
        _on_floats(lambda x, y: covary.fit(x, y, model="robust").slope, _robust_by_hand),
        "statsmodels",
        10**7,
    ),
    "`compare`": (
        _on_floats(lambda x, y: covary.compare(x, y).best, _compare_by_hand),
        "statsmodels",
        10**7,
    ),
    "`analyze`": (
        _on_floats(lambda x, y: covary.analyze(x, y).form, _battery),
        "statsmodels",
        10**7,
    ),
    "`groups`, text keys": (_groups, "pandas", 10**7),
    "`matrix`, 6 columns": (_matrix, "pandas", 10**7),
    "`critical_r`": (
        lambda n, _: (
            lambda: covary.critical_r(n),
            lambda: (t := stats.t.isf(0.025, n - 2)) / np.sqrt(t * t + n - 2),
        ),
        "SciPy",
        10**7,
    ),
    "`read`, CSV": (_read("csv", pd.read_csv), "pandas", 10**7),
    "`read`, xlsx": (_read("xlsx", pd.read_excel), "pandas", 10**5),
}
