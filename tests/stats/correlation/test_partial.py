import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import covary


@pytest.fixture
def data():
    rng = np.random.default_rng(8)
    z, w, a, b = rng.normal(size=(4, 200))
    site, day = rng.integers(6, size=(2, 200))
    frame = pd.DataFrame({"z": z, "w": w, "x": z + site + a, "y": w - z + day + 0.3 * a + b})
    return frame.assign(
        site=[f"s{k}" for k in site],
        day=[f"d{k}" for k in day],
        region=[f"r{k // 2}" for k in site],
    )


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("control", [["z"], ["z", "w"], ["site"], ["site", "z", "day"]], ids=str)
def test_matches_the_t_test_of_a_regression(data, control, method):
    data.loc[::17, "z"] = np.nan
    result = covary.correlate("x", "y", data=data, control=control, method=method)
    rows = data[["x", "y", *control]].dropna()
    if method == "spearman":
        rows = rows.assign(**rows.select_dtypes("number").rank())
    model = smf.ols(f"y ~ x + {' + '.join(control)}", rows).fit()
    t, df = model.tvalues["x"], model.df_resid

    assert (result.n, result.dropped, result.df) == (len(rows), 200 - len(rows), df)
    assert result.estimate == pytest.approx(t / np.sqrt(t * t + df), rel=1e-11)
    assert result.pvalue == pytest.approx(model.pvalues["x"], rel=1e-9)
    assert pickle.loads(pickle.dumps(result)).to_dict()["control"] == control
    assert " held fixed, x and y" in str(result)


def test_controls_may_be_given_in_any_form(data):
    x, y, both = data.x, data.y, data[["z", "w"]]
    expected = covary.correlate("x", "y", data=data, control=("z", "w")).estimate
    for control in (both, both.to_numpy(), [data.z, data.w], both.to_dict("list")):
        assert covary.correlate(x, y, control=control).estimate == expected
    assert covary.correlate("x", "y", data=data, control=["z", data.w]).estimate == expected
    for name in ("z", "site"):
        expected = covary.correlate("x", "y", data=data, control=name).estimate
        assert covary.correlate(x, y, control=data[name].tolist()).estimate == expected


def test_redundant_controls_cost_no_degrees_of_freedom(data):
    data = data.assign(twice=2 * data.z + 1, one=1.0)
    plain = covary.correlate("x", "y", data=data, control=["z", "site"])
    padded = covary.correlate("x", "y", data=data, control=["z", "twice", "one", "region", "site"])
    assert padded.df == plain.df == 200 - 2 - 1 - 5
    assert padded.estimate == pytest.approx(plain.estimate, rel=1e-12)


def test_offsets_and_scales_change_nothing(data):
    x, y, z = ((100 * data[name]).round().astype(np.int64) for name in "xyz")
    moved = covary.correlate(x + 2**60, y * 2.0**-560, control=z + 1e15)
    assert moved.estimate == pytest.approx(covary.correlate(x, y, control=z).estimate, rel=1e-13)


def test_many_levels_need_no_dummy_matrix():
    rng = np.random.default_rng(0)
    level = np.arange(100_000) // 2
    x, y = rng.normal(size=(2, 100_000)) + level
    result = covary.correlate(x, y, control=pd.Series(level.astype(str)))
    dx, dy = x[::2] - x[1::2], y[::2] - y[1::2]
    assert result.estimate == pytest.approx(dx @ dy / np.sqrt((dx @ dx) * (dy @ dy)), rel=1e-9)
    assert result.df == 49_999


def test_refusals(data):
    def refused(error, match, x="x", **options):
        with pytest.raises(error, match=match):
            covary.correlate(x, "y", data=data, **options)

    refused(covary.DataError, "'x' is determined by 'x'", control="x")
    refused(covary.DataError, "determined", x=0.1 * data.z - data.w + 1e6, control=["z", "w"])
    refused(covary.DataError, "determined", x=data.site.map(hash) / 7, control="site")
    refused(covary.DataError, "Too few", control=[f"id{k // 200}{k}" for k in [*range(199), 0]])
    refused(covary.DataError, "infinity", control=np.where(data.z > 0, np.inf, 1))
    refused(covary.DataError, "no column 'zz'", control=["zz", "w"])
    refused(covary.OptionError, "no partial form", control="z", method="kendall")
    refused(covary.OptionError, "does not apply", control="z", errors="robust")
