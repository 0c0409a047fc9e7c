import math
from itertools import permutations

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx
from scipy import stats

import covary


def coefficients_of_every_pairing(x, y, method):
    orders = np.array(list(permutations(range(len(x)))))
    if method == "spearman":
        a, b = (stats.zscore(stats.rankdata(column)) for column in (x, y))
        return b[orders] @ a / len(x)
    first, second = np.triu_indices(len(x), 1)
    a, b = np.sign(x[first] - x[second]), np.sign(y[orders[:, first]] - y[orders[:, second]])
    return b @ a / np.sqrt((a @ a) * (b[0] @ b[0]))


@pytest.mark.parametrize("method", ["spearman", "kendall"])
@pytest.mark.parametrize("seed", range(36))
def test_exact_p_agrees_with_full_enumeration(method, seed):
    n, rng = 3 + seed % 6, np.random.default_rng(seed)
    x, y = (np.append(rng.integers(0, rng.choice([2, 4, 9, 999]), n - 2), [0, 1]) for _ in "xy")
    every = coefficients_of_every_pairing(x, y, method)
    sides = {"two-sided": np.abs(every), "greater": every, "less": -every}
    for alternative, facing in sides.items():
        result = covary.correlate(x, y, method=method, alternative=alternative)
        assert result.estimate == approx(every[0], abs=1e-14)
        assert result.pvalue == approx(np.mean(facing >= facing[0] - 1e-12), rel=1e-12)
        rare = [v for v in np.unique(facing.round(12)) if np.mean(facing >= v - 1e-9) <= 0.05]
        assert result.critical_value == (approx(rare[0]) if rare else None)


@pytest.mark.parametrize("method", ["spearman", "kendall"])
def test_exact_p_at_the_largest_size(method):
    # Only the tied rows can trade places and keep a perfect order, and the ties are lopsided.
    x = [1, 1, *range(2, 17)]
    result = covary.correlate(x, x, method=method)
    assert (result.estimate, result.pvalue) == (1, approx(2 / math.factorial(17), rel=1e-12))
    assert "approximation" in covary.correlate([*x, 0], [*x, 9], method=method).test
    assert "approximation" in covary.correlate(x, [*x[1:], 9], method=method, exact=False).test


def test_kendall_without_ties_agrees_with_scipys_exact_test():
    x, y = np.random.default_rng(0).normal(size=(2, 17))
    expected = stats.kendalltau(x, y, method="exact").pvalue
    assert covary.correlate(x, y, method="kendall").pvalue == approx(expected, rel=1e-10)


@pytest.mark.parametrize("places", [0, 9])
@pytest.mark.parametrize("n", [40, 3000])
def test_large_samples_agree_with_scipy(n, places):
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    x, y = x.round(places), (0.1 * x + noise).round(places)
    expected = {
        "spearman": stats.spearmanr(x, y),
        "kendall": stats.kendalltau(x, y, method="asymptotic"),
    }
    for method, theirs in expected.items():
        ours = covary.correlate(x, y, method=method)
        assert (ours.estimate, ours.pvalue) == approx(tuple(theirs), rel=1e-10, abs=0)
        assert ours.interval[0] < ours.estimate < ours.interval[1]


def test_a_perfect_order_of_many_rows_still_has_a_chance():
    result = covary.correlate(range(20), np.exp(range(20)), method="spearman")
    assert result.pvalue == approx(2 / math.factorial(20), rel=1e-12)


WORDS, ORDER = ["low", "high", "mid", None, "low", "mid"], ["low", "mid", "high"]


@pytest.mark.parametrize(
    ("column", "order"),
    [
        (WORDS, ORDER),
        (WORDS, "Low, MID,high"),
        (pd.Series(pd.Categorical(WORDS, ORDER, ordered=True)), None),
        (pl.Series(WORDS, dtype=pl.Enum(ORDER)), None),
        (pa.array(pd.Categorical(WORDS, ORDER, ordered=True)), None),
    ],
)
def test_ordinal_data_ranks_in_its_order(column, order):
    result = covary.correlate(column, [1, 9, 3, 0, 4, 5], method="kendall", order=order)
    assert result.estimate == approx(stats.kendalltau([0, 2, 1, 0, 1], [1, 9, 3, 4, 5]).statistic)
    assert result.dropped == 1
    with pytest.raises(covary.DataError, match="spearman"):
        covary.correlate(column, range(6), order=order)


def test_each_column_may_have_its_own_scale(run, tmp_path):
    scales = [["no", "neutral", "yes"], ["awful", "bad", "neutral", "good"]]
    codes = {"a": [0, 1, 2, 2, 0, 1], "b": [0, 2, 3, 1, 1, 3]}
    words = {k: [scale[v] for v in codes[k]] for k, scale in zip(codes, scales, strict=True)}
    rho = approx(stats.spearmanr(*codes.values()).statistic)
    assert covary.correlate(*words.values(), method="spearman", order=scales).estimate == rho
    pl.DataFrame({"who": list("uvwxyz"), **words}).write_csv(path := str(tmp_path / "survey.csv"))
    orders = ["--order", ",".join(scales[0]), "--order", ",".join(scales[1])]
    assert run(path, "a", "b", *orders, "--json").json["spearman"]["estimate"] == rho
    ranked = covary.matrix(path, method="spearman", order=scales[::-1])
    assert (ranked.estimates[0, 1], list(ranked.skipped)) == (rho, ["who"])
    assert f"order={scales}" in " ".join(str(ranked).split())


def test_an_order_must_hold_every_category():
    with pytest.raises(covary.DataError, match="'mid'"):
        covary.correlate(WORDS, range(6), method="spearman", order="low,high")


@pytest.mark.parametrize("method", ["spearman", "kendall"])
def test_a_perfect_order_of_few_pairs_proves_little(method):
    x, y = [1, 2, 3, 4, 5], [2, 4, 6, 8, 9]
    result = covary.correlate(x, y, method=method, null=0.9)
    assert result.pvalue > 0.05
    assert result.interval[0] < 0.9 < result.interval[1] == 1
