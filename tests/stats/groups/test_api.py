import json
import pickle
from datetime import date, timedelta
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import covary
from covary.inputs.examples import EXAMPLES
from tests.stats.batched import Batched

PENGUINS = EXAMPLES["penguins"].path
BILL = ("bill_length_mm", "bill_depth_mm")
PEERS = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}


def sample(n=900, groups=6, seed=1):
    rng = np.random.default_rng(seed)
    g = rng.integers(groups, size=n)
    x = rng.normal(size=n) + g
    return x, (0.5 + g / 20) * x - g + rng.normal(size=n), g


def exact_line(x, y):
    x, y = ([Fraction(v) for v in values.tolist()] for values in (x, y))
    mx, my = sum(x) / len(x), sum(y) / len(y)
    sxx, syy = sum((a - mx) ** 2 for a in x), sum((b - my) ** 2 for b in y)
    sxy = sum((a - mx) * (b - my) for a, b in zip(x, y, strict=True))
    return float(sxy / sxx), float(sxy**2 / (sxx * syy)), float(1 - sxy**2 / (sxx * syy))


def test_penguins_match_the_analysis_of_covariance():
    result = covary.groups(*BILL, "species", data=PENGUINS)
    birds = pd.read_csv(PENGUINS)
    parallel = smf.ols("bill_depth_mm ~ bill_length_mm + species", birds).fit()
    separate = smf.ols("bill_depth_mm ~ bill_length_mm * species", birds).fit()

    assert result.table["group"].to_list() == ["Adelie", "Chinstrap", "Gentoo"]
    assert result.table["estimate"].round(2).to_list() == [0.39, 0.65, 0.64]
    assert (round(result.pooled.estimate, 3), round(result.within.estimate, 3)) == (-0.235, 0.528)
    assert (result.n, result.dropped, result.within.df, result.reversed) == (342, 2, 338, True)
    assert result.within.pvalue == pytest.approx(parallel.pvalues[BILL[0]], rel=1e-10, abs=0)
    assert result.slopes_pvalue == pytest.approx(separate.compare_f_test(parallel)[1], rel=1e-10)


@pytest.mark.parametrize("method", PEERS)
@pytest.mark.parametrize("groups", [6, 45])
def test_each_group_matches_scipy(method, groups):
    x, y, g = sample(2400, groups)
    x, y = x.round(1), y.round(1)
    table = covary.groups(x, y, g, method=method).table
    assert table.columns == ["group", "n", "estimate", "pvalue", "slope", "intercept"]
    assert len(table) == groups
    for group, n, *found in table.rows():
        rows = g == group
        expected = *PEERS[method](x[rows], y[rows]), *stats.linregress(x[rows], y[rows])[:2]
        assert n == rows.sum()
        np.testing.assert_allclose(found, expected, rtol=1e-9)


@pytest.mark.parametrize("method", ["spearman", "kendall"])
def test_small_groups_get_exact_rank_tests(method):
    # Of the 4! orders, one agrees perfectly and one disagrees perfectly.
    table = covary.groups([1, 2, 3, 4] * 2, range(8), list("aaaabbbb"), method=method).table
    assert table["pvalue"].to_list() == pytest.approx([2 / 24] * 2)


def test_a_perfect_order_among_many_groups_is_not_certain():
    g = np.arange(8400) // 4  # Too many groups for exact tests.
    table = covary.groups(np.arange(8400), np.arange(8400) ** 2, g, method="spearman").table
    assert table["pvalue"].to_list() == pytest.approx([2 / 24] * 2100)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_perfect_order_counts_its_reverse_only_if_the_ties_allow_one(sign):
    # By counting: 1 of the 20 places for a lone value gives |ρ| = 1. With a lone value at each
    # end, 2 of the 20·19 placings do. With 15 and 5 alike, 1 of C(20, 5) = 15,504 does.
    x = np.array([0] * 19 + [1] + [0] + [1] * 18 + [2] + [0] * 15 + [1] * 5)
    table = covary.groups(x, sign * x, np.arange(60) // 20, method="spearman").table
    assert table["pvalue"].to_list() == pytest.approx([1 / 20, 2 / 380, 1 / 15_504], rel=1e-12)


def test_kendall_within_counts_only_pairs_that_share_a_group():
    x, y, g = (values.round() for values in sample(150, 3))
    same = g[:, None] == g
    dx, dy = np.sign(x[:, None] - x)[same], np.sign(y[:, None] - y)[same]
    within = covary.groups(x, y, g, method="kendall").within
    assert within.estimate == pytest.approx(dx @ dy / np.sqrt((dx @ dx) * (dy @ dy)), rel=1e-14)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_within_is_the_partial_correlation(method):
    within = covary.groups(*BILL, "species", data=PENGUINS, method=method).within
    partial = covary.correlate(*BILL, data=PENGUINS, method=method, control="species")
    for name in ("estimate", "pvalue", "interval", "covariance", "df"):
        assert getattr(within, name) == pytest.approx(getattr(partial, name), rel=1e-11, abs=0)


@pytest.mark.parametrize(
    "place",
    [
        lambda v, g: v + np.array([0, 1e9, -1e13])[g],
        lambda v, g: v * np.array([1e-170, 1, 1e170])[g],
        lambda v, g: (10 * v).astype(np.int64) + np.array([-(2**63) + 999, 7, 2**63 - 999])[g],
    ],
    ids=["offsets", "scales", "int64"],
)
def test_groups_keep_their_digits_wherever_they_lie(place):
    x, y, g = sample(300, 3)
    x, y = place(x, g), place(y, g)
    for group, _, r, _, slope, _ in covary.groups(x, y, g).table.rows():
        expected = exact_line(x[g == group], y[g == group])[:2]
        np.testing.assert_allclose((slope, r * r), expected, rtol=1e-13)


def test_a_nearly_perfect_line_and_a_wild_first_row_keep_their_digits():
    x, noise, g = sample(40, 2)
    x[0] = 1e3
    y = 3 * x + 1e-5 * noise
    for group, n, _, p, _, _ in covary.groups(x, y, g).table.rows():
        _, explained, unexplained = exact_line(x[g == group], y[g == group])
        t = np.sqrt((n - 2) * explained / unexplained)
        assert p == pytest.approx(2 * stats.t.sf(t, n - 2), rel=1e-6, abs=0)


def test_exactly_parallel_lines_do_not_differ():
    x, _, g = sample()
    result = covary.groups(x, 0.1 * x + g, g)
    assert result.slopes_pvalue == 1
    assert result.table["estimate"].to_list() == [1.0] * 6


@pytest.mark.parametrize("method", PEERS)
def test_small_and_constant_groups_are_listed(method):
    x = [1, 1, 2, 0.1, 0.1, 0.1, 1, 2, 3, 1, 2, 3, 4]
    y = [5, 1, 3, 1, 2, 4, 1e9 + 0.1, 1e9 + 0.1, 1e9 + 0.1, 2, 1, 4, 3]
    g = ["one", *["two"] * 2, *["upright"] * 3, *["flat"] * 3, *["sound"] * 4]
    result = covary.groups(x, y, g, method=method)
    rows = {row[0]: row[1:] for row in result.table.rows()}
    assert rows["one"] == (1, None, None, None, None)
    assert rows["two"] == pytest.approx((2, 1, None, 2, -1))
    assert rows["upright"] == (3, None, None, None, None)
    assert rows["flat"] == (3, None, None, 0, 1e9 + 0.1)
    text = " ".join(str(result).split())
    assert "to test in one and two. x is constant in upright. y is constant in flat." in text


@pytest.mark.parametrize("method", PEERS)
def test_nothing_varies_within_groups(method):
    result = covary.groups([1, 1, 2, 2], [1, 2, 3, 5], list("aabb"), method=method)
    assert (result.within, result.reversed) == (None, False)
    assert "nothing can be said" in result.sentence


@pytest.mark.parametrize(
    "keys",
    [
        pl.Series([-3, 40], dtype=pl.Int8),
        pl.Series([7, 10**12]),
        pl.Series([2**62, 2**62 + 1]),
        pl.Series([0.5, 2.0]),
        pl.Series([False, True]),
        pl.Series(["01", "1"]),
        pl.Series(["low", "high"], dtype=pl.Enum(["low", "mid", "high"])),
        pl.Series([date(2024, 1, 31), date(2024, 2, 29)]),
        pl.Series([timedelta(hours=1), timedelta(days=2)]),
    ],
    ids=lambda keys: str(keys.dtype),
)
def test_groups_keep_their_values_and_type(keys):
    x, y, g = sample(20, 2)
    result = covary.groups(x, y, keys.gather(g))
    assert result.table["group"].dtype == keys.dtype
    assert result.table["group"].to_list() == keys.to_list()
    json.dumps(result.to_dict(), allow_nan=False)


def test_rows_without_a_group_are_dropped():
    result = covary.groups(range(6), [1, 3, 2, 9, 5, 4], [7, 7, None, 8, 8, 8])
    assert (result.n, result.dropped) == (5, 1)
    assert result.table["group"].dtype == pl.Int64


def test_ten_thousand_groups_print_one_screen():
    result = covary.groups(*sample(90_000, 10_000))
    assert len(str(result).splitlines()) <= 24
    assert pickle.loads(pickle.dumps(result)).table.equals(result.table)


@pytest.mark.parametrize("key", [pl.String, pl.Int64])
def test_a_stream_gives_the_same_table_in_one_pass(key):
    x, y, g = sample(600, 12)
    ticks = (1000 * x).astype(np.int64) + 2**60  # So each batch has an origin of its own.
    frame = pl.DataFrame({"x": ticks, "y": y, "g": g}).sort("g").cast({"g": key})
    frame = frame.with_columns(g=pl.when(pl.int_range(600) >= 70).then("g"))
    source = Batched(*frame.iter_slices(50))
    streamed = covary.groups("x", "y", "g", data=source, where="y < 2")
    whole = covary.groups("x", "y", "g", data=frame, where="y < 2")

    assert source.passes == 1
    assert streamed.table[:, :2].equals(whole.table[:, :2])
    np.testing.assert_allclose(streamed.table[:, 2:], whole.table[:, 2:], rtol=1e-11)
    assert streamed.within.estimate == pytest.approx(whole.within.estimate, rel=1e-13)
    assert streamed.dropped == whole.dropped > 0


def test_refusals():
    with pytest.raises(covary.OptionError, match="by="):
        covary.groups([1, 2, 3], [1, 3, 2])
    with pytest.raises(covary.DataError, match="lengths differ"):
        covary.groups([1, 2, 3], [1, 3, 2], ["a", "b"])
    with pytest.raises(covary.DataError, match="infinity"):
        covary.groups([1, 2, np.inf], [1, 3, 2], list("aaa"))
    with pytest.raises(covary.DataError, match="Too few pairs"):
        covary.groups([1, 2, 3], [1, 3, 2], [None] * 3)


def test_the_command(run):
    screen = run("groups", PENGUINS, *BILL, "--by", "species").out
    assert "reverses within the groups of species" in screen
    assert len(screen.splitlines()) <= 24
    found = run("groups", PENGUINS, *BILL, "--by", "species", "--json").json
    assert [row["n"] for row in found["table"]] == [151, 68, 123]
    assert found["within"]["control"] == ["species"]
    assert run("groups", PENGUINS, *BILL).status == 2
