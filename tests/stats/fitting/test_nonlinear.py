import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

import covary

CURVES = {"exponential": lambda x, a, b: a * b**x, "power": lambda x, a, b: a * x**b}


@pytest.mark.parametrize("model", CURVES)
@pytest.mark.parametrize("b", [0.6, 1.8])
@pytest.mark.parametrize("weighted", [False, True])
def test_agrees_with_curve_fit(model, b, weighted):
    rng = np.random.default_rng(0)
    x, w = rng.uniform(0.2, 8, 50), rng.uniform(1, 4, 50) if weighted else np.ones(50)
    y = CURVES[model](x, 3, b) + rng.normal(0, 0.3, 50)
    best, covariance = optimize.curve_fit(
        CURVES[model], x, y, [3, b], w**-0.5, xtol=1e-14, ftol=1e-14
    )
    ours = covary.fit(x, y, model=model, scale="original", weights=w if weighted else None)
    assert ours.coefficients == approx(best, rel=1e-6)
    assert ours.standard_errors == approx(np.sqrt(np.diag(covariance)), rel=1e-5)
    residuals = y - CURVES[model](x, *best)
    total = w @ (y - np.average(y, weights=w)) ** 2
    assert ours.r_squared == approx(1 - w @ residuals**2 / total)
    gradient = optimize.approx_fprime(best, lambda p: CURVES[model](4.0, *p))
    margin = stats.t.ppf(0.975, 48) * np.sqrt(gradient @ covariance @ gradient)
    assert np.ptp(ours.predict(4).confidence) == approx(2 * margin, rel=1e-4)


def test_an_exact_curve_in_calendar_years():
    years = np.arange(2000, 2012)
    curve = covary.fit(years, 2.0 ** (years - 2000), model="exponential", scale="original")
    assert curve.coefficients == (None, approx(2, rel=1e-12))
    assert curve.predict(2013).estimate == approx(8192, rel=1e-11)


def test_a_factor_is_tested_on_the_scale_of_its_interval():
    x, y = np.arange(1.0, 6), [1, 1, 3, 4, 9]
    (a, _), covariance = optimize.curve_fit(lambda x, a, b: a * x**b, x, y)
    expected = 2 * stats.t.sf(abs(a - 1) / covariance[0, 0] ** 0.5, 3)
    assert covary.fit(x, y, model="power", scale="original").pvalues[0] == approx(
        expected, rel=1e-3
    )
