import json
import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import covary
from covary.inputs.examples import EXAMPLES
from covary.kernels import compiler
from tests.stats.batched import Batched

PENGUINS = EXAMPLES["penguins"].path
METHODS = ("pearson", "spearman", "kendall")


def table(rows=200, columns=6, missing=0.1, seed=2):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1)) * rng.random(columns)
    values[:, ::2] = values[:, ::2].round()
    values[:, 2:][rng.random((rows, columns - 2)) < missing] = np.nan
    return pd.DataFrame(values, columns=[f"c{k}" for k in range(columns)])


def awkward():
    rng = np.random.default_rng(6)
    a, b, c = rng.normal(size=(3, 120))
    late = np.arange(120) >= 80
    return {
        "a": a,
        "offset": 1e12 + a + b,
        "tiny": 1e-170 * (a + c),
        "huge": np.where(np.arange(120) % 7, 1e170 * b, np.nan),
        "ticks": (100 * (b + c)).astype(np.int64) + 2**61,
        "late": np.where(late, c, np.nan),
        "early": np.where(late, np.nan, b),
        "flat when late": np.where(late, 0.1, a + b),
        "far when late": np.where(late, 1e9 + c + a, a),
        "multiple": 3 * a + 1,
        "nearly": a + 1e-5 * b,
        "two rows": np.where(np.arange(120) < 2, a, np.nan),
        "five rows": np.where(np.arange(120) < 5, c, np.nan),
        "truth": a + c > 0,
        "day": np.datetime64("2024-01-01") + (30 * c).astype("m8[D]"),
    }


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("patience", [-1, np.inf], ids=["compiled", "numpy"])
def test_matches_pandas(method, missing, patience, monkeypatch):
    monkeypatch.setattr(compiler, "PATIENCE", patience)
    frame = table(missing=missing)
    result = covary.matrix(frame, method=method)
    assert result.names == list(frame)
    np.testing.assert_allclose(result.estimates, frame.corr(method), rtol=1e-12, atol=1e-15)
    np.testing.assert_array_equal(result.counts, frame.notna().T @ frame.notna().astype(int))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("target", [None, "late"])
def test_each_entry_is_what_correlate_gives(method, target):
    data = awkward()
    result = covary.matrix(data, method=method, target=target)
    assert len(result.table) == (14 if target else 105)
    for x, y, n, estimate, pvalue in result.table[:, :5].rows():
        try:
            expected = covary.correlate(x, y, data=data, method=method)
        except covary.DataError:
            assert (estimate, pvalue) == (None, None), (x, y)
            continue
        assert n == expected.n
        assert estimate == pytest.approx(expected.estimate, rel=1e-12, abs=1e-15), (x, y)
        assert pvalue == (expected.pvalue and pytest.approx(expected.pvalue, 1e-8, 1e-300)), (x, y)
    assert "No coefficient for" in result.note


def test_many_pvalues_match_the_t_distribution():
    result = covary.matrix(table(2000, 60))
    r, n = (square[np.triu_indices(60, 1)] for square in (result.estimates, result.counts))
    expected = 2 * stats.t.sf(np.abs(r) * np.sqrt((n - 2) / (1 - r * r)), n - 2)
    np.testing.assert_allclose(result.pvalues[np.triu_indices(60, 1)], expected, rtol=1e-11)


@pytest.mark.parametrize(("ours", "theirs"), [("holm", "holm"), ("bh", "fdr_bh")])
def test_adjustments_match_statsmodels(ours, theirs):
    found = covary.matrix(table(40).assign(flat=1), adjust=ours).table
    assert found["estimate"].abs().is_sorted(descending=True, nulls_last=True)
    found = found.drop_nulls()
    expected = multipletests(found["pvalue"].to_numpy(), method=theirs)[1]
    np.testing.assert_allclose(found["adjusted_pvalue"], expected, rtol=1e-13)


@pytest.mark.parametrize("method", METHODS)
def test_unusable_columns_are_listed_and_stop_nothing(method):
    data = {"a": [1, 2, 3, 4], "b": [1, 3, 2, 4], "flat": [0.1] * 4, "none": [None] * 4}
    data |= {"wild": np.array([1, 2, np.inf, 4]), "word": list("abab"), "odd": [{}] * 4}
    result = covary.matrix(data, method=method)
    assert result.skipped == {
        "flat": "is constant",
        "none": "has no values",
        "wild": "holds infinity",
        "word": "holds text",
        "odd": "'odd' holds dict values. Give a column of real numbers or dates.",
    }
    assert np.isfinite(result.estimates).sum() == 4
    assert result.chart().row_names == ["a", "b"]
    json.dumps(result.to_dict(), allow_nan=False)
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_ordered_categories_are_ranked_in_their_order():
    size = pl.Series(["low", "high", "mid", "low", None], dtype=pl.Enum(["low", "mid", "high"]))
    data = {"size": size, "a": [1, 9, 4, 2, 7], "b": [5, 1, 2, 3, 4]}
    expected = stats.spearmanr([1, 3, 2, 1], [1, 9, 4, 2]).statistic
    assert covary.matrix(data, method="spearman").estimates[0, 1] == pytest.approx(expected)
    assert covary.matrix(data).skipped == {"size": "needs a rank method"}


def test_a_target_ranks_text_by_eta():
    found = covary.matrix(PENGUINS, target="body_mass_g").table
    birds = pd.read_csv(PENGUINS).dropna(subset="body_mass_g")
    f, p = stats.f_oneway(*(mass for _, mass in birds.groupby("species").body_mass_g))
    assert found["x"].to_list()[:2] == ["flipper_length_mm", "species"]
    assert found["measure"].to_list()[:2] == ["pearson", "eta"]
    assert found.row(1)[2:5] == pytest.approx((342, np.sqrt(2 * f / (2 * f + 339)), p), 1e-10, 0)
    turned = covary.matrix(PENGUINS, target="species").table.filter(x="body_mass_g")
    assert turned["estimate"].item() == found["estimate"][1]


def test_a_leader_that_rests_on_one_row_says_so():
    rng = np.random.default_rng(1)
    y, fluke, noise = rng.normal(size=(3, 60))
    y[0] = fluke[0] = 40
    data = {"y": y, "fluke": fluke, "noise": noise, "id": [f"row {k}" for k in range(60)]}
    result = covary.matrix(data, target="y")
    assert result.leaders["fluke"].findings == ("outliers",)
    assert list(result.skipped) == ["id"]
    assert "covary.analyze('fluke', 'y', data=data)" in str(result)


def test_related_columns_sit_together():
    rng = np.random.default_rng(0)
    factors = dict(zip("abc", rng.normal(size=(3, 300)), strict=True))
    data = {
        f"{f}{k}": (-1) ** k * factors[f] + rng.normal(size=300) for k in range(3) for f in "abc"
    }
    families = "".join(name[0] for name in covary.matrix(data).chart().row_names)
    assert all(3 * family in families for family in "abc")


@pytest.mark.parametrize("target", [None, "a", "kind"])
def test_a_stream_gives_the_same_entries(target, monkeypatch):
    monkeypatch.setattr("covary.stats.matrix.leaders.LEADERS", 0)
    steps = np.arange(120) // 40
    more = {"kind": steps.astype(str), "steps": steps, "flat": np.full(120, 2**60)}
    frame = pl.DataFrame(awkward() | more)
    source = Batched(*frame.iter_slices(40), frame.clear())
    source.given = frame.to_dict()
    streamed, whole = (covary.matrix(data, target=target) for data in (source, frame))
    assert (source.passes, streamed.skipped) == (1, whole.skipped)
    np.testing.assert_array_equal(streamed.counts, whole.counts)
    np.testing.assert_allclose(streamed.estimates, whole.estimates, rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize("parts", [1, 2], ids=["small file", "stream"])
def test_a_column_that_a_file_refuses_is_skipped(parts, tmp_path):
    frame = table(missing=0).astype({"c3": object})
    frame.loc[190, "c3"] = "<0.5"
    paths = [tmp_path / f"{part}.csv" for part in range(parts)]
    for path, rows in zip(paths, np.array_split(frame.index, parts), strict=True):
        frame.loc[rows].to_csv(path, index=False)
    result = covary.matrix(paths if parts > 1 else paths[0])
    assert "<0.5" in result.skipped["c3"]
    np.testing.assert_allclose(result.estimates, frame.drop(columns="c3").corr(), rtol=1e-12)


def test_an_array_is_a_table():
    values = table(missing=0).to_numpy().copy(order="C")
    result = covary.matrix(values, columns=[1, 3, 4])
    np.testing.assert_allclose(result.estimates, np.corrcoef(values[:, [0, 2, 3]].T), rtol=1e-12)


def test_refusals():
    def refused(match, data, error=covary.DataError, **options):
        with pytest.raises(error, match=match):
            covary.matrix(data, **options)

    refused("up to 2,000 columns", np.zeros((3, 2001)))
    refused("'b' is constant", {"a": [1, 2], "b": [1, 1]})
    refused("target cannot be used", table().assign(flat=1), target="flat")
    refused("lengths differ", {"a": [1, 2], "b": [1, 2, 3]})
    refused("no rows", {"a": [], "b": []})
    refused("not known", table(), covary.OptionError, adjust="sidak")
    refused("unexpected keyword", table(), TypeError, were="a > 1")


def test_the_command(run):
    found = run("matrix", PENGUINS, "--columns", "3,4,body_mass_g", "--json").json
    names = ["bill_length_mm", "bill_depth_mm", "body_mass_g"]
    expected = pd.read_csv(PENGUINS)[names].corr()
    assert {(row["x"], row["y"]) for row in found["table"]} == set(combinations(names, 2))
    np.testing.assert_allclose(found["estimates"], expected, rtol=1e-12)
    assert "flipper_length_mm body_mass_g" in run("matrix", PENGUINS).out
    assert run("matrix").status == 2


def test_nearly_identical_columns_keep_their_digits():
    rng = np.random.default_rng(3)
    values = rng.normal(size=(500, 1)) + rng.normal(size=(500, 5)) * [0, 1e-2, 1e-5, 1e-9, 0]
    result = covary.matrix(values * [1, 1, 1, 1, -0.3])
    expected = [abs(covary.correlate(values[:, 0], other).estimate) for other in values.T]
    np.testing.assert_allclose(np.abs(result.estimates[0]), expected, rtol=1e-14)
    assert result.estimates[0, 4] == -1
    assert not result.pvalues[0, 1:].any()
