import mpmath
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import covary

POINTS = st.lists(st.tuples(st.integers(-1000, 1000), st.integers(-1000, 1000)), min_size=3)


def varying(points):
    x, y = np.array(points, dtype=float).T
    assume(np.ptp(x) and np.ptp(y))
    return x, y


@pytest.mark.parametrize("n", [4, 30, 5000])
@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_agrees_with_scipy(n, alternative):
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    y = 0.1 * x + noise
    ours = covary.correlate(x, y, alternative=alternative, confidence_level=0.9)
    theirs = stats.pearsonr(x, y, alternative=alternative)
    assert (ours.estimate, ours.pvalue) == approx(tuple(theirs), rel=1e-10, abs=0)
    assert ours.interval == approx(tuple(theirs.confidence_interval(0.9)), rel=1e-10)
    assert ours.covariance == approx(np.cov(x, y)[0, 1], rel=1e-12)


@given(POINTS)
def test_r_is_within_one_and_symmetric(points):
    x, y = varying(points)
    r = covary.correlate(x, y).estimate
    assert -1 <= r <= 1
    assert covary.correlate(y, x).estimate == r


@given(POINTS, st.integers(-(10**12), 10**12), st.sampled_from([1e-170, 0.5, 3, 1e170]))
def test_r_has_no_units(points, shift, scale):
    x, y = varying(points)
    r = covary.correlate(x, y).estimate
    assert covary.correlate(x + shift, y * scale).estimate == approx(r, abs=1e-12)
    assert covary.correlate(-x, y).estimate == approx(-r, abs=1e-15)


def test_r_of_zero_does_not_rule_out_a_curve():
    result = covary.correlate([-2, -1, 0, 1, 2], [4, 1, 0, 1, 4])
    assert (result.estimate, result.direction, result.pvalue) == (0, "none", 1)


@pytest.mark.parametrize(
    ("r", "word"), [(0.099, "trivial"), (0.101, "weak"), (-0.401, "moderate"), (0.701, "strong")]
)
def test_strength_bands(r, word):
    x, across = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
    assert covary.correlate(x, r * x + (1 - r * r) ** 0.5 * across).strength == word


def test_null_other_than_zero_uses_fishers_z():
    x, noise = np.random.default_rng(0).normal(size=(2, 40))
    result = covary.correlate(x, x + noise, null=0.5, alternative="greater")
    z = (np.arctanh(np.corrcoef(x, x + noise)[0, 1]) - np.arctanh(0.5)) * 37**0.5
    assert (result.statistic, result.pvalue) == approx((z, stats.norm.sf(z)), rel=1e-12)


@pytest.mark.parametrize(("n", "slope"), [(200, 100), (3000, 1), (200_000, 0.1)])
def test_log_of_a_p_below_the_smallest_float(n, slope):
    x, noise = np.random.default_rng(0).normal(size=(2, n))
    result = covary.correlate(x, slope * x + noise)
    t, df = mpmath.mpf(result.statistic), n - 2

    def log_density(s):
        return -(df + 1) / 2 * mpmath.log1p(s * s / df)

    width = (df + t * t) / (df * t)
    area = mpmath.quad(
        lambda s: mpmath.exp(log_density(s) - log_density(t)), [t, t + 9 * width, t + 99 * width]
    )
    log_p = log_density(t) + mpmath.log(2 * area / mpmath.sqrt(df) / mpmath.beta(df / 2, 0.5))
    assert result.pvalue == 0
    assert result.log10_pvalue == approx(float(log_p / mpmath.log(10)), rel=1e-9)
    assert f"e{int(np.floor(result.log10_pvalue))} " in str(result)


def test_robust_interval_is_the_jackknife_where_that_is_wider():
    x, noise = np.random.default_rng(3).normal(size=(2, 60))
    y = x + np.exp(x) * noise
    z = np.arctanh([np.corrcoef(np.delete(x, i), np.delete(y, i))[0, 1] for i in range(60)])
    margin = stats.t.ppf(0.975, 58) * np.sqrt(59 * z.var())
    expected = np.tanh(np.arctanh(np.corrcoef(x, y)[0, 1]) + np.array([-margin, margin]))
    assert covary.correlate(x, y, errors="robust").interval == approx(expected, rel=1e-10)


@pytest.mark.parametrize(
    "options",
    [{"method": "pierson"}, {"alternative": "both"}, {"confidence_level": 95}, {"null": 1}],
)
def test_wrong_options_are_named(options):
    with pytest.raises(covary.OptionError, match=next(iter(options))):
        covary.correlate([1, 2, 3], [1, 3, 2], **options)
