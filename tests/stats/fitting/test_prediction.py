import json
from datetime import date

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import covary

RNG = np.random.default_rng(0)
X = np.repeat([1.0, 2, 4, 8, 12], 3)
Y = 0.5 + 2 * X + 0.05 * X**2 + RNG.normal(0, 0.2, 15)


@pytest.mark.parametrize("replicates", [1, 3])
def test_inverse_of_a_line_is_fiellers_interval(replicates):
    line = stats.linregress(X, Y)
    sxx = 15 * X.var()
    reach = (stats.t.ppf(0.975, 13) * line.stderr) ** 2 * sxx
    gap, b = 10 - Y.mean(), line.slope
    quadratic = [b * b - reach / sxx, -2 * b * gap, gap**2 - reach * (1 / replicates + 1 / 15)]
    result = covary.fit(X, Y).inverse(10, replicates=replicates)
    assert result.estimate == approx((10 - line.intercept) / b, rel=1e-13)
    assert result.interval == approx(X.mean() + np.sort(np.roots(quadratic)), rel=1e-10)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "quadratic", "weights": "1/x"},
        {"model": "cubic"},
        {"intercept": False},
        {"model": "exponential"},
        {"model": "power"},
        {"model": "power", "scale": "original"},
        {"model": "logarithmic"},
        {"model": "robust"},
    ],
)
def test_inverse_undoes_predict(options):
    curve = covary.fit(X, Y, **options)
    result = curve.inverse([9, 20])
    low, high = result.interval
    assert curve.predict(result.estimate).estimate == approx([9, 20], rel=1e-12)
    assert curve.predict(low).prediction[1] == approx([9, 20], rel=1e-9)
    assert curve.predict(high).prediction[0] == approx([9, 20], rel=1e-9)


def test_inverse_refuses_a_curve_that_turns():
    with pytest.raises(covary.DataError, match="not monotonic"):
        covary.fit([1, 2, 3, 4, 5], [1, 4, 5, 4, 2], model="quadratic").inverse(3)
    with pytest.raises(covary.DataError, match="turns back"):
        covary.fit([1, 2, 3, 4], [1, 4, 6, 7], model="quadratic").inverse(20)


def test_a_slope_that_may_be_zero_bounds_nothing():
    result = covary.fit([1, 2, 3, 4], [1, 3, 1, 2]).inverse(1.8)
    assert result.interval == (None, None)
    assert "unbounded" in str(result)


def test_a_warning_only_outside_the_range():
    curve = covary.fit(X, Y, model="power")
    assert curve.predict([1, 12, 12.001]).extrapolated.tolist() == [False, False, True]
    assert "outside the range of the data (1 to 12)" in " ".join(str(curve.predict(20)).split())
    assert "outside" not in str(curve.predict(5))
    assert curve.inverse(1000).extrapolated is True


def test_dates_in_and_out():
    line = covary.fit([date(2024, 1, day) for day in (1, 2, 4)], [10, 12, 16])
    assert line.equation == "y = 2*(x - 2024-01-01) + 10"
    assert line.predict("2024-01-11").estimate == line.predict(date(2024, 1, 11)).estimate == 30
    assert (
        line.predict("11 Jan 2024").estimate == line.predict("Jan 2024").estimate + 10 * line.slope
    )
    with pytest.raises(covary.DataError, match="not a clear date"):
        line.predict("11/01/2024")
    assert "2024-01-03" in str(line.inverse(14))
    with pytest.raises(covary.DataError, match="dates"):
        line.predict(5)


def test_a_slope_that_could_be_zero_bounds_no_inverse():
    line = covary.fit([1, 2, 3, 4, 5, 6], [1, 1.1, 0.9, 1.2, 0.8, 1.3])
    assert line.predict(-100).prediction[1] > 3
    assert line.inverse(3).interval == (None, None)


def test_arrays_are_copies_and_hold_nan_for_what_overflows():
    asked = np.array([1.0, 1e4])
    prediction = covary.fit([1, 2, 3, 4], [2, 4.1, 8, 17], model="exponential").predict(asked)
    asked[:] = 0
    assert prediction.x.tolist() == [1, 1e4]
    assert np.isnan(prediction.estimate).tolist() == [False, True]


@pytest.mark.parametrize("asked", ["0,4", "1,000", "$1,000", "1,000,000", "1.000,5"])
def test_a_comma_that_could_be_part_of_a_number_is_refused(run, asked):
    status, _, err = run("fit", "demo:five-points", "--predict", asked)
    assert (status, "could split values" in err) == (1, True)


def test_values_asked_for_follow_the_stated_decimal_mark(run):
    out = run("fit", "--x", "1 2 3", "--y", "2 4 6", "--decimal", ",", "--predict", "0,4", "--json")
    assert json.loads(out[1])["predict"]["estimate"] == approx(0.8)
