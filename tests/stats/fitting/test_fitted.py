import json
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

import covary
from benchmarks.accuracy import correct_digits, covary_answer, nist_sets

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 9, 40)
Y = np.exp(0.3 * X + RNG.normal(0, 0.2, 40))
W = RNG.uniform(0.5, 3, 40)


def design(x, degree=1, intercept=True):
    return np.vander(x, degree + 1, increasing=True)[:, 0 if intercept else 1 :]


@pytest.mark.parametrize("degree", [1, 2, 4])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weights", [None, "column", "1/x", "1/x^2"])
@pytest.mark.parametrize("errors", ["classical", "robust"])
def test_polynomials_agree_with_statsmodels(degree, intercept, weights, errors):
    at = np.array([0.5, 2, 3, 4, 5, 6])
    w, new_w = {
        None: (np.ones(40), 1),
        "column": (W, W.mean()),
        "1/x": (1 / X, 1 / at),
        "1/x^2": (X**-2, at**-2),
    }[weights]
    ours = covary.fit(
        X, Y, degree=degree, intercept=intercept, errors=errors, confidence_level=0.9,
        weights=W if weights == "column" else weights,
    )  # fmt: skip
    model = sm.WLS(Y, design(X, degree, intercept), weights=w)
    theirs = model.fit(cov_type="HC3" if errors == "robust" else "nonrobust", use_t=True)
    assert ours.coefficients == approx(theirs.params, rel=1e-8)
    assert ours.standard_errors == approx(theirs.bse, rel=1e-8)
    assert ours.pvalues == approx(theirs.pvalues, rel=1e-7, abs=0)
    assert np.array(ours.intervals) == approx(theirs.conf_int(0.1), rel=1e-7)
    assert (ours.r_squared, ours.residual_sd**2) == approx((theirs.rsquared, theirs.scale))
    assert ours.residuals == approx(theirs.resid, abs=1e-9)
    expected = theirs.get_prediction(design(at, degree, intercept), weights=new_w)
    predicted = ours.predict(at)
    assert np.transpose(predicted.confidence) == approx(expected.conf_int(alpha=0.1))
    assert np.transpose(predicted.prediction) == approx(expected.conf_int(obs=True, alpha=0.1))
    assert predicted.extrapolated.tolist() == [True] + [False] * 5


@pytest.mark.parametrize(
    ("model", "fx", "fy", "back", "factors"),
    [
        ("exponential", np.array, np.log, np.exp, [True, True]),
        ("power", np.log, np.log, np.exp, [True, False]),
        ("logarithmic", np.log, np.array, np.array, [False, False]),
    ],
)
def test_log_models_are_lines_on_logs(model, fx, fy, back, factors):
    ours, theirs = covary.fit(X, Y, model=model), sm.OLS(fy(Y), design(fx(X))).fit()
    assert ours.coefficients == approx(np.where(factors, np.exp(theirs.params), theirs.params))
    ends = theirs.conf_int().T
    assert np.transpose(ours.intervals) == approx(np.where(factors, np.exp(ends), ends))
    assert ours.r_squared == approx(theirs.rsquared)
    assert ours.r_squared_scale == ("ln y" if factors[0] else "y")
    assert ours.residuals == approx(Y - back(theirs.fittedvalues))
    expected = back(theirs.get_prediction(design(fx([3.0]))).conf_int(obs=True)[0])
    assert ours.predict(3).prediction == approx(expected)


@given(
    st.lists(st.tuples(st.integers(-99, 99), st.integers(-99, 99)), min_size=3), st.floats(-1, 1)
)
def test_the_four_properties_of_the_line(points, nudge):
    x, y = np.array(points, dtype=float).T
    assume(np.ptp(x))
    line = covary.fit(x, y)
    residuals = line.residuals
    assert line.predict(x.mean()).estimate == approx(y.mean(), abs=1e-9)
    assert residuals.sum() == approx(0, abs=1e-9)
    assert residuals @ x == approx(0, abs=1e-7)
    for moved in (residuals + nudge, residuals + nudge * x):
        assert moved @ moved >= residuals @ residuals - 1e-7


def test_nist_sets_to_the_digits_asked(reference_data):
    for name, (x, y, certified) in nist_sets(reference_data).items():
        digits = correct_digits(covary_answer(x, y, certified), certified)
        assert digits >= (8 if name == "danwood" else 13), name


def test_a_near_perfect_line_of_many_rows_keeps_its_digits():
    x = np.arange(200_000)
    line = covary.fit(x, 10**3 * x + np.tile([1, -1, -1, 1], 50_000) + 3)
    assert line.coefficients == (3, 10**3)
    assert line.residual_sd == approx((200_000 / 199_998) ** 0.5, rel=1e-12)


def test_very_uneven_x_is_solved_exactly():
    x = [*range(8), 10**7]
    curve = covary.fit(x, [2 - 3 * v + Fraction(v, 2) ** 2 for v in x], degree=4)
    assert curve.coefficients == (2, -3, 0.25, 0, 0)
    assert curve.predict(4).estimate == approx(-6)


@pytest.mark.parametrize("size", [1e-170, 1e170])
def test_extreme_scales(size):
    plain, scaled = covary.fit(X, Y, degree=3), covary.fit(X * size, Y * size, degree=3)
    assert scaled.pvalues == approx(plain.pvalues)
    assert scaled.coefficients[3] is None
    assert np.divide(scaled.predict(2 * size).prediction, size) == approx(
        plain.predict(2).prediction
    )
    assert "e" in scaled.equation


def test_constant_y_has_a_flat_line_and_no_r_squared():
    line = covary.fit([1, 2, 3], [0.7] * 3)
    assert (line.coefficients, line.r_squared, line.equation) == ((0.7, 0), None, "y = 0.7")
    assert "constant" in str(line)
    json.dumps(line.to_dict(), allow_nan=False)


def test_a_zero_or_missing_weight_drops_its_row():
    line = covary.fit([1, 2, 3, 4, 5], [1, 2, 3, 99, -99], weights=[1, 2, 3, 0, None])
    assert (line.coefficients, line.n, line.dropped, len(line.residuals)) == ((0, 1), 3, 2, 3)


def test_lack_of_fit_agrees_with_statsmodels():
    x = X.round()
    means = sm.WLS(Y, (x[:, None] == np.unique(x)) * 1.0, weights=W).fit()
    f, p, df = means.compare_f_test(sm.WLS(Y, design(x), weights=W).fit())
    test = covary.fit(x, Y, weights=W).lack_of_fit
    assert (test.statistic, test.pvalue, test.df[0]) == approx((f, p, df))
    assert covary.fit(X, Y).lack_of_fit is None


@pytest.mark.parametrize(
    ("x", "y", "options", "cause"),
    [
        ([1, 1, 2, 2], [1, 2, 3, 4], {"degree": 2}, "3 distinct values"),
        ([0, 1, 2], [1, 2, 3], {"model": "power"}, "zero or negative"),
        ([1, 2, 3], [1, 2, 3], {"weights": [1, -1, 1]}, "negative"),
        ([0, 1, 2], [1, 2, 3], {"weights": "1/x"}, "infinite"),
        ([1, 2, 3], [1, 2, 3], {"weights": [1, 2]}, "lengths differ"),
        ([1, 2, 3, 4], [0, 0, 0, 1], {"model": "exponential", "scale": "original"}, "converge"),
        ([-1e308, 0, 1e308], [1, 3, 2], {"model": "robust"}, "larger units"),
        ([1, 1, 1, 2], [1, 2, 3, 4], {"errors": "robust"}, "One row alone"),
    ],
)
def test_bad_input_names_its_cause(x, y, options, cause):
    with pytest.raises(covary.DataError, match=cause):
        covary.fit(x, y, **options)


def test_the_rounding_of_decimals_is_no_coefficient():
    line = covary.fit([1, 2, 3, 4, 5], [0.1, 0.2, 0.3, 0.4, 0.5])
    assert (line.intercept, line.pvalues[0]) == (0, None)
    curve = covary.fit([1, 2, 3, 4, 5], [2, 4, 8, 16, 32], model="exponential")
    assert (curve.coefficients[0], curve.pvalues[0]) == (1, None)
    assert covary.fit(range(5), [1 + 10**15 * k for k in range(5)]).intercept == 1


def test_a_steep_power_is_explained_by_the_percent():
    curve = covary.fit([1000, 1010, 1020.1], [1, 2, 4], model="power")
    assert "Each 1% more in x goes with 2" in " ".join(str(curve).split())


def test_dates_are_no_weights():
    days = np.datetime64("2024-01-01") + np.arange(3)
    with pytest.raises(covary.DataError, match="must be numbers"):
        covary.fit([1, 2, 4], [1, 3, 2], weights=days)


def test_robust_errors_of_many_rows_agree_with_statsmodels():
    x, noise, w = np.random.default_rng(0).uniform(1, 5, (3, 70_000))
    ours = covary.fit(x, x * noise, weights=w, errors="robust")
    theirs = sm.WLS(x * noise, sm.add_constant(x), weights=w).fit(cov_type="HC3")
    assert ours.standard_errors == approx(theirs.bse, rel=1e-9)
